/* queue.h - TQueBind, TQue and TSCM.
 *
 * A queue joins the pipe that produces its buffers to the pipe that consumes them, by two events:
 *
 *     AllocTensor   waits for `emptied`, if the buffer has been freed before
 *     EnQue         sets `filled`
 *     DeQue         waits for `filled`
 *     FreeTensor    sets `emptied`
 *
 * Each set takes the lowest free id, and its wait gives the id back. A queue of depth 0 instead
 * keeps two ids for each buffer, and starts with `emptied` set. No call holds up the scalar unit.
 *
 * On a vector core of the 950 each buffer has a mutex instead. Every call locks it and unlocks it
 * at once: on the pipe that would wait, blocking, and on the one that would set, passing. */
#ifndef ASCSIM_BASIC_API_QUEUE_H
#define ASCSIM_BASIC_API_QUEUE_H

#include "mutex.h"

namespace AscendC {

class TPipe;

struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

constexpr TQueConfig GetTQueConfig(bool nd2nz, bool nz2nd, bool scmBlockGroup, uint32_t bufferLen,
                                   uint32_t bufferNumber, uint32_t consumerSize,
                                   const TPosition consumers[], bool enableStaticEvtId,
                                   bool enableLoopQueue)
{
    TQueConfig config = {nd2nz,        nz2nd, scmBlockGroup,     bufferLen,      bufferNumber,
                         consumerSize, {},    enableStaticEvtId, enableLoopQueue};
    for (uint32_t i = 0; i < consumerSize; i++)
        config.consumer[i] = consumers[i];
    return config;
}

constexpr TQueConfig GetTQueConfig(int32_t mask)
{
    return {bool(mask & 1), bool(mask & 2), bool(mask & 4)};
}

constexpr TQueConfig GetTQueConfig(const TQueConfig *config)
{
    return *config;
}

} // namespace AscendC

namespace ascsim {

namespace mm {
__aicore__ void await_l1_release(); /* the Matmul library's */
}

struct Path {
    TPosition src, dst;
};

/* What a TQue at a position connects. */
constexpr Path path_through(TPosition position)
{
    switch (position) {
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::VECIN:
    case TPosition::TSCM:
        return {TPosition::GM, position};
    case TPosition::A2:
    case TPosition::B2:
    case TPosition::C2:
    case TPosition::C2PIPE2GM:
        return {TPosition::A1, position};
    case TPosition::CO1:
    case TPosition::CO2:
    case TPosition::VECOUT:
        return {position, TPosition::GM};
    case TPosition::SPM:
        return {TPosition::VECOUT, TPosition::GM};
    default:
        return {position, position};
    }
}

struct QueueEvents {
    HardEvent filled, emptied;
};

constexpr QueueEvents queue_events(TPosition src, TPosition dst)
{
    Hardware from = GetPhyType(src), to = GetPhyType(dst);
    bool to_cube = to == Hardware::L0A || to == Hardware::L0B;
    if (from == Hardware::GM && to == Hardware::UB)
        return {HardEvent::MTE2_V, HardEvent::V_MTE2};
    if (from == Hardware::GM && to == Hardware::L1)
        return {HardEvent::MTE2_MTE1, HardEvent::MTE1_MTE2};
    if (from == Hardware::GM && to_cube)
        return {HardEvent::MTE2_M, HardEvent::M_MTE2};
    if (from == Hardware::UB && to == Hardware::GM)
        return {HardEvent::V_MTE3, HardEvent::MTE3_V};
    if (from == Hardware::UB && to == Hardware::L1)
        return {HardEvent::MTE3_MTE1, HardEvent::MTE1_MTE3};
    if (from == Hardware::UB && to == Hardware::UB)
        return {HardEvent::MTE2_MTE3, HardEvent::MTE3_MTE2};
    if (from == Hardware::L1 && (to_cube || to == Hardware::BIAS))
        return {HardEvent::MTE1_M, HardEvent::M_MTE1};
    if (from == Hardware::L1 && to == Hardware::FIXBUF)
        return {HardEvent::MTE1_FIX, HardEvent::FIX_MTE1};
    if (from == Hardware::L0C)
        return {HardEvent::M_FIX, HardEvent::FIX_M};
    return {HardEvent::MAX, HardEvent::MAX};
}

template <HardEvent Event> __aicore__ inline TEventID set_new_flag()
{
    TEventID id = take_id(Event);
    SetFlag<Event>(id);
    return id;
}

template <HardEvent Event> __aicore__ inline void wait_if_pending(TEventID &id)
{
    if (id == INVALID_TEVENTID)
        return;
    WaitFlag<Event>(id);
    release_id(Event, id);
    id = INVALID_TEVENTID;
}

__aicore__ inline TBufType new_buffer(uint32_t offset, uint32_t bytes)
{
    return {TBufState::FREE, HardEvent::MAX, INVALID_TEVENTID, INVALID_TEVENTID, offset, bytes, -1};
}

__aicore__ inline TBuffAddr address_of(TBufType *buffer, TPosition position)
{
    return {buffer->dataLen, named_address(position, buffer->address, buffer->dataLen),
            TBufHandle(buffer), uint8_t(position)};
}

template <typename T>
__aicore__ inline LocalTensor<T> tensor_of(TBufType *buffer, TPosition position)
{
    LocalTensor<T> tensor;
    tensor.SetAddr(address_of(buffer, position));
    return tensor;
}

} // namespace ascsim

#define ASCSIM_MISUSE(...) ascsim::op("trap", ascsim::Rule::queue_misuse, __VA_ARGS__)
/* The same, where the vendor's library carries on with a defined effect. */
#define ASCSIM_MISUSE_AND_GO_ON(text) ascsim::op("report", ascsim::Rule::queue_misuse, text)
#define ASCSIM_NEEDS_DEPTH(call) static_assert(Depth != 0, #call " needs a depth other than 0")

namespace AscendC {

template <TPosition Src, TPosition Dst, int32_t Depth, auto Config = 0> class TQueBind {
public:
    __aicore__ TQueBind() {}

    template <typename T> __aicore__ LocalTensor<T> AllocTensor()
    {
        ASCSIM_NEEDS_DEPTH(AllocTensor with no argument);
        if constexpr (by_message && ascsim::on_950 && ascsim::on_vector &&
                      GetPhyType(Src) == Hardware::UB)
            ascsim::mm::await_l1_release();
        TBufType *buffer = Occupy();
        if constexpr (GetTQueConfig(Config).enableLoopQueue && !by_mutex)
            WaitForOtherQueue(buffer);
        Await<emptied>(buffer, buffer->freeBufEvtID);
        return ascsim::tensor_of<T>(buffer, position);
    }

    template <typename T> __aicore__ void AllocTensor(LocalTensor<T> &tensor)
    {
        static_assert(Depth == 0, "AllocTensor in place needs a depth of 0");
        TBufType *buffer = Occupy();
        Await<emptied>(buffer, buffer->freeBufEvtID);
        tensor.SetAddr(ascsim::address_of(buffer, position));
    }

    template <typename T> __aicore__ bool EnQue(const LocalTensor<T> &tensor)
    {
        return Push<filled>(tensor.GetBufferHandle());
    }

    __aicore__ bool EnQue(TBufHandle buffer) { return Push<filled>(buffer); }

    template <TPosition From, TPosition To, typename T>
    __aicore__ bool EnQue(const LocalTensor<T> &tensor)
    {
        return Push<EventBetween<From, To>()>(tensor.GetBufferHandle());
    }

    template <typename T> __aicore__ LocalTensor<T> DeQue()
    {
        return ascsim::tensor_of<T>(Pop<filled>(), position);
    }

    __aicore__ TBufHandle DeQue() { return TBufHandle(Pop<filled>()); }

    template <TPosition From, TPosition To, typename T> __aicore__ LocalTensor<T> DeQue()
    {
        return ascsim::tensor_of<T>(Pop<EventBetween<From, To>()>(), position);
    }

    template <typename T> __aicore__ void DeQue(LocalTensor<T> &tensor)
    {
        static_assert(Depth == 0, "DeQue in place needs a depth of 0");
        TBufType *buffer = (TBufType *)tensor.GetBufferHandle();
        if (!Owns(buffer) || buffer->state != TBufState::ENQUE)
            ASCSIM_MISUSE("DeQue of a tensor that is not in this queue");
        buffer->state = TBufState::DEQUE;
        Await<filled>(buffer, buffer->enQueEvtID);
    }

    template <typename T> __aicore__ void FreeTensor(LocalTensor<T> &tensor)
    {
        FreeBuffer(tensor.GetBufferHandle());
    }

    __aicore__ void FreeBuffer(TBufHandle handle)
    {
        TBufType *buffer = (TBufType *)handle;
        if (!buffer)
            ASCSIM_MISUSE("FreeTensor of a tensor that did not come from any queue");
        if (!Owns(buffer))
            ASCSIM_MISUSE_AND_GO_ON("FreeTensor of a tensor that did not come from this queue");
        if (buffer->state == TBufState::FREE)
            ASCSIM_MISUSE("FreeTensor of a tensor that is already free");
        buffer->state = TBufState::FREE;
        buffer->freeBufEvt = emptied;
        Announce<emptied>(buffer, buffer->freeBufEvtID);
    }

    __aicore__ void FreeAllEvent()
    {
        ASCSIM_NEEDS_DEPTH(FreeAllEvent);
        if constexpr (by_mutex && ascsim::on_cube)
            ascsim::hand_over_mutex<PIPE_MTE1, PIPE_MTE2>(ascsim::library_mutex);
        for (uint32_t i = 0; i < count_; i++)
            ascsim::wait_if_pending<emptied>(buffers_[i].freeBufEvtID);
    }

    __aicore__ int32_t GetTensorCountInQue()
    {
        ASCSIM_NEEDS_DEPTH(counting the tensors of a queue);
        return queued_;
    }

    __aicore__ bool VacantInQue() { return GetTensorCountInQue() < Depth; }
    __aicore__ bool HasTensorInQue() { return GetTensorCountInQue() > 0; }

    __aicore__ bool HasIdleBuffer()
    {
        ASCSIM_NEEDS_DEPTH(HasIdleBuffer);
        for (uint32_t i = 0; i < count_; i++)
            if (buffers_[i].state == TBufState::FREE)
                return true;
        return false;
    }

    template <typename T> __aicore__ TBufState GetState(const LocalTensor<T> &tensor) const
    {
        TBufType *buffer = (TBufType *)tensor.GetBufferHandle();
        return buffer ? buffer->state : TBufState::FREE;
    }

    __aicore__ TBuffAddr GetBufferAddr(TBufHandle buffer)
    {
        return ascsim::address_of((TBufType *)buffer, position);
    }

    /* For pools, which keep the buffers themselves. */

    __aicore__ void InitStartBufHandle(TBufHandle first, uint8_t count, uint32_t)
    {
        buffers_ = (TBufType *)first;
        count_ = count;
        cursor_ = head_ = queued_ = 0;
    }

    template <typename Pool>
    __aicore__ void InitBufHandle(Pool *, uint32_t, TBufHandle buffer, uint32_t offset,
                                  uint32_t bytes)
    {
        ascsim::check_fits(GetPhyType(position), offset, ascsim::whole_blocks(bytes));
        *(TBufType *)buffer = ascsim::new_buffer(offset, ascsim::whole_blocks(bytes));
        Prepare(*(TBufType *)buffer);
    }

private:
    friend class TPipe;

    static constexpr TPosition position = GetPhyType(Dst) == Hardware::GM ? Src : Dst;
    static constexpr HardEvent filled = ascsim::queue_events(Src, Dst).filled;
    static constexpr HardEvent emptied = ascsim::queue_events(Src, Dst).emptied;

    static constexpr bool by_mutex =
        ascsim::on_950 && (ascsim::on_vector || (GetTQueConfig(Config).enableStaticEvtId &&
                                                 GetPhyType(position) == Hardware::L1));

    /* What a vector core puts in L1, the Matmul library's messages order. */
    static constexpr bool by_message =
        position == TPosition::TSCM && (ascsim::on_vector || GetPhyType(Src) == Hardware::UB);

    template <HardEvent Event> __aicore__ static void Announce(TBufType *buffer, TEventID &id)
    {
        if constexpr (by_message)
            return;
        else if constexpr (by_mutex)
            ascsim::touch_mutex<ascsim::events[int(Event)].from>(buffer->bufId, true);
        else if constexpr (Depth == 0)
            SetFlag<Event>(id);
        else
            id = ascsim::set_new_flag<Event>();
    }

    template <HardEvent Event> __aicore__ static void Await(TBufType *buffer, TEventID &id)
    {
        if constexpr (by_message)
            return;
        else if constexpr (by_mutex)
            ascsim::touch_mutex<ascsim::events[int(Event)].to>(buffer->bufId, false);
        else if constexpr (Depth == 0)
            WaitFlag<Event>(id);
        else
            ascsim::wait_if_pending<Event>(id);
    }

    template <TPosition From, TPosition To> static constexpr HardEvent EventBetween()
    {
        ASCSIM_NEEDS_DEPTH(naming positions in EnQue or DeQue);
        constexpr Hardware from = GetPhyType(From), to = GetPhyType(To);
        static_assert(from <= Hardware::UB && to <= Hardware::UB &&
                          (from == Hardware::UB || to == Hardware::UB),
                      "the positions must be VECIN, VECOUT or VECCALC, and at most one GM");
        return ascsim::queue_events(From, To).filled;
    }

    __aicore__ static void Prepare(TBufType &buffer)
    {
        if constexpr (filled == HardEvent::MAX) {
            ascsim::op("unsupported", "a queue between these positions");
        } else if constexpr (by_mutex && !by_message) {
            buffer.bufId = AllocMutexID();
        } else if constexpr (Depth == 0 && !by_message) {
            buffer.freeBufEvt = emptied;
            buffer.enQueEvtID = ascsim::take_id(filled);
            buffer.freeBufEvtID = ascsim::set_new_flag<emptied>();
        }
    }

    /* Takes over `count` buffers that the TPipe has laid out. */
    __aicore__ void Attach(TBufType *buffers, uint32_t count)
    {
        InitStartBufHandle(TBufHandle(buffers), count, 0);
        for (uint32_t i = 0; i < count; i++)
            Prepare(buffers[i]);
    }

    /* The queues of a loop pass buffers on to each other. */
    __aicore__ bool Owns(TBufType *buffer) const
    {
        if constexpr (GetTQueConfig(Config).enableLoopQueue)
            return buffer != nullptr;
        return (uint64_t)buffer - (uint64_t)buffers_ < count_ * sizeof(TBufType);
    }

    /* The next free buffer, round robin. */
    __aicore__ TBufType *Occupy()
    {
#pragma nounroll
        for (uint32_t tried = 0; tried < count_; tried++) {
            TBufType *buffer = &buffers_[cursor_];
            cursor_ = cursor_ + 1 == count_ ? 0 : cursor_ + 1;
            if (buffer->state == TBufState::FREE) {
                buffer->state = TBufState::OCCUPIED;
                return buffer;
            }
        }
        if (count_ == 0)
            ASCSIM_MISUSE("AllocTensor before InitBuffer has given the queue any buffer");
        ASCSIM_MISUSE("AllocTensor would spin for ever: all {} buffers of the queue are in use",
                      count_);
        return buffers_;
    }

    /* For a buffer that was last freed by the queue at the other end of a loop. */
    __aicore__ void WaitForOtherQueue(TBufType *buffer)
    {
        if (buffer->freeBufEvtID == INVALID_TEVENTID || buffer->freeBufEvt == emptied)
            return;
        if constexpr (emptied == HardEvent::V_MTE2) {
            ascsim::wait_if_pending<HardEvent::MTE3_V>(buffer->freeBufEvtID);
            ascsim::hand_over<HardEvent::MTE3_MTE2>();
        } else {
            ascsim::wait_if_pending<HardEvent::V_MTE2>(buffer->freeBufEvtID);
        }
    }

    template <HardEvent Event> __aicore__ bool Push(TBufHandle handle)
    {
        TBufType *buffer = (TBufType *)handle;
        if (!buffer)
            ASCSIM_MISUSE("EnQue of a tensor that did not come from any queue");
        if (!Owns(buffer))
            ASCSIM_MISUSE_AND_GO_ON("EnQue of a tensor that did not come from this queue");
        if (buffer->state == TBufState::FREE)
            ASCSIM_MISUSE("EnQue of a tensor that has been freed");
        if (buffer->state == TBufState::ENQUE)
            ASCSIM_MISUSE("EnQue of a tensor that is already in the queue");
        buffer->state = TBufState::ENQUE;
        if constexpr (Depth != 0) {
            if (queued_ == Depth)
                ASCSIM_MISUSE("EnQue on a full queue: its depth is {}", Depth);
            entries_[(head_ + queued_++) % Depth] = buffer;
        }
        Announce<Event>(buffer, buffer->enQueEvtID);
        return true;
    }

    template <HardEvent Event> __aicore__ TBufType *Pop()
    {
        ASCSIM_NEEDS_DEPTH(DeQue with no argument);
        if (queued_ == 0)
            ASCSIM_MISUSE("DeQue of an empty queue");
        TBufType *buffer = entries_[head_ % Depth];
        head_ = (head_ + 1) % Depth;
        queued_--;
        if (buffer->state == TBufState::ENQUE)
            buffer->state = TBufState::DEQUE;
        Await<Event>(buffer, buffer->enQueEvtID);
        return buffer;
    }

    TBufType *buffers_ = nullptr;
    uint32_t count_ = 0, cursor_ = 0;
    TBufType *entries_[Depth ? Depth : 1]; /* a ring */
    uint32_t head_ = 0, queued_ = 0;
};

template <TPosition Position, int32_t Depth, auto Config = 0>
class TQue : public TQueBind<ascsim::path_through(Position).src, ascsim::path_through(Position).dst,
                             Depth, Config> {};

template <TPosition Source, int32_t Depth = 1, auto Config = 0>
using TSCM = TQueBind<Source, TPosition::TSCM, Depth, Config>;

} // namespace AscendC

#undef ASCSIM_NEEDS_DEPTH

#endif
