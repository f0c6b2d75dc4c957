/* pipe.h - TPipe, which gives queues their memory and event ids.
 *
 * A core may have one TPipe at a time, so its state is the core's and not the object's. That keeps
 * the address of the user's kernel object from escaping, and its members in registers. */
#ifndef ASCSIM_BASIC_API_PIPE_H
#define ASCSIM_BASIC_API_PIPE_H

#include "buffers.h"
#include "copy.h"
#include "system.h"

namespace ascsim {

struct PipeState {
    static constexpr uint32_t max_buffers = QBUF_MAX_LEN;

    bool live;
    uint32_t next_offset[int(Hardware::MAX)];
    uint32_t buffer_count;
    uint32_t tscm_bytes; /* that TSCM queues have taken from the top of L1 */
    uint64_t spill;      /* the GM of InitSpmBuffer */

    /* For Matmul objects, which share L1 and L0C: where their part of each starts, plus one, and
     * the ids of MTE1_MTE2 and FIX_M that they have left set. */
    uint32_t shared_start[2];
    uint8_t left_set[2];
};

inline __BLOCK_LOCAL__ PipeState pipe_state;
inline __BLOCK_LOCAL__ TBufType pipe_buffers[PipeState::max_buffers];
inline __BLOCK_LOCAL__ TPipe *current_pipe;

} // namespace ascsim

namespace AscendC {

class TPipe {
public:
    __aicore__ TPipe()
    {
        if (ascsim::pipe_state.live)
            ASCSIM_MISUSE_AND_GO_ON("a second TPipe is made before the first is destroyed");
        InitSocState();
        Init();
    }

    __aicore__ ~TPipe()
    {
        if (!destroyed_)
            Destroy();
    }

    __aicore__ void Init()
    {
        Clear();
        /* The Matmul library counts on these, for L0A, L0B and the bias table. */
        if ASCEND_IS_AIC {
            ascsim::set_new_flag<HardEvent::M_MTE1>();
            ascsim::set_new_flag<HardEvent::M_MTE1>();
            ascsim::set_new_flag<HardEvent::M_MTE1>();
        }
        ascsim::current_pipe = this;
        ascsim::pipe_state.live = true;
        destroyed_ = false;
    }

    __aicore__ void DestroyWithoutPipeAll()
    {
        WaitForFreedBuffers();
        if ASCEND_IS_AIC {
            for (TEventID id = 0; id < 3; id++) {
                WaitFlag<HardEvent::M_MTE1>(id);
                ReleaseEventID<HardEvent::M_MTE1>(id);
            }
        }
        ascsim::taken_mutexes = 0;
        ascsim::pipe_state.live = false;
        destroyed_ = true;
    }

    __aicore__ void Destroy()
    {
        DestroyWithoutPipeAll();
        PipeBarrier<PIPE_ALL>();
    }

    /* Unlike Destroy, this is no barrier between all pipes. */
    __aicore__ static void Reset()
    {
        WaitForFreedBuffers();
        if constexpr (ascsim::on_950 && ascsim::on_vector) {
            ascsim::hand_over_mutex<PIPE_V, PIPE_MTE3>(0);
            PipeBarrier<PIPE_MTE2>();
            PipeBarrier<PIPE_MTE3>();
        }
        ascsim::taken_mutexes = 0;
        InitSocState();
        Clear();
    }

    template <TPosition Src, TPosition Dst, int32_t Depth, auto Config>
    __aicore__ static bool InitBuffer(TQueBind<Src, Dst, Depth, Config> &queue, uint8_t count,
                                      uint32_t bytes)
    {
        TBufType *first = ascsim::pipe_buffers + ascsim::pipe_state.buffer_count;
        if constexpr (Dst == TPosition::TSCM)
            AllocateShared(count, ascsim::whole_blocks(bytes), GetTQueConfig(Config).scmBlockGroup);
        else
            for (uint32_t i = 0; i < count; i++)
                Allocate(TQueBind<Src, Dst, Depth, Config>::position, bytes);
        queue.Attach(first, count);
        return true;
    }

    /* With an offset and a size for each buffer. */
    template <TPosition Src, TPosition Dst, int32_t Depth, auto Config, typename... Offset,
              typename... Size>
    __aicore__ static bool InitBuffer(TQueBind<Src, Dst, Depth, Config> &queue,
                                      const Std::tuple<Offset, Size> &...places)
    {
        static_assert(sizeof...(places) > 0, "a queue needs a buffer");
        constexpr TPosition position = TQueBind<Src, Dst, Depth, Config>::position;
        TBufType *first = ascsim::pipe_buffers + ascsim::pipe_state.buffer_count;
        (Place(position, Std::get<0>(places), Std::get<1>(places)), ...);
        queue.Attach(first, sizeof...(places));
        return true;
    }

    template <TPosition Position>
    __aicore__ static bool InitBuffer(TBuf<Position> &scratch, uint32_t bytes)
    {
        /* Libraries ask for more of the cube's small memories than there is, and use what fits. */
        constexpr Hardware memory = GetPhyType(Position);
        constexpr uint32_t capacity = memory > Hardware::L1 ? ascsim::capacity(memory) : 0;
        uint32_t start = ascsim::pipe_state.next_offset[int(memory)];
        if (start < capacity)
            bytes = Std::min(bytes, capacity - start);
        scratch.InitStartBufHandle(TBufHandle(Allocate(Position, bytes)), 1, bytes);
        return true;
    }

    template <typename Pool> __aicore__ static bool InitBufPool(Pool &pool, uint32_t bytes)
    {
        constexpr Hardware memory = GetPhyType(Pool::poolPos);
        uint32_t &next = ascsim::pipe_state.next_offset[int(memory)];
        ascsim::check_fits(memory, next, ascsim::whole_blocks(bytes));
        uint32_t mutexes = 0;
        if constexpr (ascsim::on_950 && ascsim::on_vector && memory == Hardware::UB)
            for (int i = 0; i < Pool::bufIDSize; i++)
                mutexes |= 1U << AllocMutexID();
        pool.tBufPoolImpl.Open(next, ascsim::whole_blocks(bytes), mutexes);
        next += ascsim::whole_blocks(bytes);
        return true;
    }

    template <typename Pool, typename Other>
    __aicore__ static bool InitBufPool(Pool &pool, uint32_t bytes, Other &shared)
    {
        return ascsim::share_memory(pool, bytes, shared);
    }

    template <TPosition Position, typename T>
    __aicore__ static LocalTensor<T> GetAbsAddr(int32_t offset, int32_t size)
    {
        return LocalTensor<T>(Position, offset, size);
    }

    template <TPosition Position>
    __aicore__ static TBuffAddr GetAbsAddr(int32_t offset, int32_t bytes)
    {
        return GetAbsAddr<Position, uint8_t>(offset, bytes).address_;
    }

    /* Spilling UB to GM. Each copy is ordered against the other pipes, before and after. */

    template <typename T> __aicore__ static void InitSpmBuffer(const GlobalTensor<T> &gm, int32_t)
    {
        ascsim::pipe_state.spill = ascsim::at(gm);
    }

    __aicore__ static void InitSpmBuffer(int32_t)
    {
        ascsim::op("report", ascsim::Rule::illegal_operand, "this chip spills only to a workspace");
    }

    template <typename T>
    __aicore__ static void WriteSpmBuffer(const LocalTensor<T> &src, const DataCopyParams &p,
                                          int32_t offset = 0)
    {
        ascsim::hand_over<HardEvent::V_MTE3>();
        ascsim::hand_over<HardEvent::MTE2_MTE3>();
        DataCopy(Spill<T>()[offset], src, p);
        ascsim::hand_over<HardEvent::MTE3_MTE2>();
        ascsim::hand_over<HardEvent::MTE3_V>();
    }

    template <typename T>
    __aicore__ static void ReadSpmBuffer(const LocalTensor<T> &dst, const DataCopyParams &p,
                                         int32_t offset = 0)
    {
        ascsim::hand_over<HardEvent::V_MTE2>();
        DataCopy(dst, Spill<T>()[offset], p);
        ascsim::hand_over<HardEvent::MTE2_V>();
        ascsim::hand_over<HardEvent::MTE2_MTE3>();
    }

    template <typename T>
    __aicore__ static void WriteSpmBuffer(const LocalTensor<T> &src, int32_t count,
                                          int32_t offset = 0)
    {
        WriteSpmBuffer(src, OneBurst(src, count), offset);
    }

    template <typename T>
    __aicore__ static void ReadSpmBuffer(const LocalTensor<T> &dst, int32_t count,
                                         int32_t offset = 0)
    {
        ReadSpmBuffer(dst, OneBurst(dst, count), offset);
    }

    template <HardEvent Event> __aicore__ static TEventID AllocEventID()
    {
        return ascsim::take_id(Event);
    }

    template <HardEvent Event> __aicore__ static void ReleaseEventID(TEventID id)
    {
        ascsim::release_id(Event, id);
    }

    __aicore__ static MutexID AllocMutexID() { return AscendC::AllocMutexID(); }
    __aicore__ static void ReleaseMutexID(MutexID id) { AscendC::ReleaseMutexID(id); }

    /* The id that AllocEventID would take, without taking it. */
    __aicore__ static TEventID FetchEventID(HardEvent event)
    {
        return ascsim::lowest_free_id(event);
    }

    template <HardEvent Event> __aicore__ static TEventID FetchEventID()
    {
        return FetchEventID(Event);
    }

private:
    __aicore__ static void Clear()
    {
        __builtin_memset(ascsim::pipe_state.next_offset, 0, sizeof ascsim::pipe_state.next_offset);
        __builtin_memset(ascsim::taken_ids, 0, sizeof ascsim::taken_ids);
        ascsim::pipe_state.buffer_count = ascsim::pipe_state.tscm_bytes = 0;
        for (int i = 0; i < 2; i++)
            ascsim::pipe_state.shared_start[i] = ascsim::pipe_state.left_set[i] = 0;
    }

    __aicore__ static TBufType *Place(TPosition position, uint32_t offset, uint64_t bytes)
    {
        if (ascsim::pipe_state.buffer_count == ascsim::PipeState::max_buffers)
            ASCSIM_MISUSE("a TPipe has at most {} buffers", ascsim::PipeState::max_buffers);
        ascsim::check_fits(GetPhyType(position), offset, bytes);
        TBufType *buffer = &ascsim::pipe_buffers[ascsim::pipe_state.buffer_count++];
        *buffer = ascsim::new_buffer(offset, bytes);
        return buffer;
    }

    /* Each memory is handed out from offset 0, in whole blocks. */
    __aicore__ static TBufType *Allocate(TPosition position, uint32_t bytes)
    {
        uint32_t &next = ascsim::pipe_state.next_offset[int(GetPhyType(position))];
        TBufType *buffer = Place(position, next, ascsim::whole_blocks(bytes));
        next += buffer->dataLen;
        return buffer;
    }

    /* From the top of L1, with buffers for each vector core unless they are a group. */
    __aicore__ static void AllocateShared(uint32_t count, uint32_t bytes, bool group)
    {
        ascsim::pipe_state.tscm_bytes += (group ? 1 : GetTaskRatio()) * count * bytes;
        if (ascsim::pipe_state.tscm_bytes > TOTAL_L1_SIZE)
            ascsim::op("trap", ascsim::Rule::out_of_bounds, "TSCM queues of {} bytes overflow L1",
                       ascsim::pipe_state.tscm_bytes);
        uint32_t start = TOTAL_L1_SIZE - ascsim::pipe_state.tscm_bytes;
        for (uint32_t i = 0; i < count; i++)
            Place(TPosition::TSCM, start + ((group ? 0 : GetSubBlockIdx() * count) + i) * bytes,
                  bytes);
    }

    __aicore__ static void WaitForFreedBuffers()
    {
        ascsim::wait_for_freed(ascsim::pipe_buffers, ascsim::pipe_state.buffer_count);
        if ASCEND_IS_AIC {
            WaitForEach<HardEvent::MTE1_MTE2>(ascsim::pipe_state.left_set[0]);
            WaitForEach<HardEvent::FIX_M>(ascsim::pipe_state.left_set[1]);
        }
    }

    template <HardEvent Event> __aicore__ static void WaitForEach(uint8_t &ids)
    {
        for (; ids; ids &= ids - 1)
            WaitFlag<Event>(__builtin_ctz(ids));
    }

    template <typename T> __aicore__ static GlobalTensor<T> Spill()
    {
        GlobalTensor<T> gm;
        gm.SetGlobalBuffer((__gm__ PrimT<T> *)ascsim::pipe_state.spill);
        return gm;
    }

    /* A count of 0 stands for the tensor's shape. */
    template <typename T>
    __aicore__ static DataCopyParams OneBurst(const LocalTensor<T> &tensor, int32_t count)
    {
        uint32_t elements = count ? count : GetShapeSize(tensor.GetShapeInfo());
        return DataCopyParams(1, ascsim::whole_blocks<T>(elements), 0, 0);
    }

    bool destroyed_;
};

/* All of UB that the TPipe has not handed out, less a message for the Matmul library. */
template <typename T, TPosition Position>
__aicore__ inline bool PopStackBuffer(LocalTensor<T> &rest)
{
    static_assert(GetPhyType(Position) == Hardware::UB, "PopStackBuffer takes memory from UB");
    constexpr uint32_t end = TOTAL_UB_SIZE - 128;
    uint32_t start = Std::min(ascsim::pipe_state.next_offset[int(Hardware::UB)], end);
    rest = LocalTensor<T>(Position, start, ascsim::elements_in<T>(end - start));
    return true;
}

template <TPosition Position>
__aicore__ inline bool PopStackBuffer(TBuf<Position> &scratch, TBufType &buffer)
{
    LocalTensor<uint8_t> rest;
    PopStackBuffer<uint8_t, Position>(rest);
    buffer = ascsim::new_buffer(rest.GetPhyAddr(), rest.GetSize());
    scratch.InitStartBufHandle(TBufHandle(&buffer), 1, rest.GetSize());
    return true;
}

} // namespace AscendC

__aicore__ inline AscendC::TPipe *GetTPipePtr()
{
    return ascsim::current_pipe;
}

#undef ASCSIM_MISUSE
#undef ASCSIM_MISUSE_AND_GO_ON

#endif
