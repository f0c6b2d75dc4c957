/* buffers.h - TBuf, and the pools that lend part of a TPipe's memory to queues and TBufs. */
#ifndef ASCSIM_BASIC_API_BUFFERS_H
#define ASCSIM_BASIC_API_BUFFERS_H

#include "queue.h"

namespace ascsim {

template <HardEvent... Events> __aicore__ inline void wait_for_one_of(HardEvent event, TEventID id)
{
    (void)((event == Events && (WaitFlag<Events>(id), true)) || ...);
}

/* Takes the flags that FreeTensor has left set. */
__aicore__ inline void wait_for_freed(TBufType *buffers, uint32_t count)
{
    if constexpr (on_950 && on_vector)
        return;
#pragma nounroll
    for (uint32_t i = 0; i < count; i++) {
        TBufType &buffer = buffers[i];
        if (buffer.state != TBufState::FREE || buffer.freeBufEvtID == INVALID_TEVENTID)
            continue;
        if ASCEND_IS_AIV
            wait_for_one_of<HardEvent::V_MTE2, HardEvent::MTE3_V, HardEvent::MTE3_MTE2>(
                buffer.freeBufEvt, buffer.freeBufEvtID);
        else
            wait_for_one_of<HardEvent::MTE1_MTE2, HardEvent::M_MTE1, HardEvent::FIX_M,
                            HardEvent::M_MTE2, HardEvent::FIX_MTE1, HardEvent::MTE3_MTE2>(
                buffer.freeBufEvt, buffer.freeBufEvtID);
        release_id(buffer.freeBufEvt, buffer.freeBufEvtID);
        buffer.freeBufEvtID = INVALID_TEVENTID;
    }
}

} // namespace ascsim

namespace AscendC {

/* Scratch memory: one buffer, and no flags at all. */
template <TPosition Position = TPosition::LCM> class TBuf {
public:
    __aicore__ TBuf() {}

    template <typename T> __aicore__ LocalTensor<T> Get()
    {
        if (!buffer_)
            ASCSIM_MISUSE("a TBuf is used before InitBuffer");
        return ascsim::tensor_of<T>(buffer_, Position);
    }

    template <typename T> __aicore__ LocalTensor<T> Get(uint32_t size)
    {
        return GetWithOffset<T>(size, 0);
    }

    template <typename T>
    __aicore__ LocalTensor<T> GetWithOffset(uint32_t size, uint32_t byteOffset)
    {
        LocalTensor<T> tensor = Get<T>();
        tensor.address_.bufferAddr += byteOffset;
        tensor.SetSize(size);
        return tensor;
    }

    /* Code written for a queue may be handed a TBuf, and then synchronises nothing. */
    template <typename T> __aicore__ LocalTensor<T> AllocTensor() { return Get<T>(); }
    template <typename T> __aicore__ LocalTensor<T> DeQue() { return Get<T>(); }
    template <typename T> __aicore__ void EnQue(const LocalTensor<T> &) {}
    template <typename T> __aicore__ void FreeTensor(LocalTensor<T> &) {}
    __aicore__ bool EnQue(TBufHandle) { return true; }
    __aicore__ TBufHandle DeQue() { return TBufHandle(buffer_); }
    __aicore__ void FreeBuffer(TBufHandle) {}
    __aicore__ void FreeAllEvent() {}

    template <typename T> __aicore__ TBufState GetState(const LocalTensor<T> &) const
    {
        return TBufState::FREE;
    }

    __aicore__ TBuffAddr GetBufferAddr(TBufHandle buffer)
    {
        return ascsim::address_of((TBufType *)buffer, Position);
    }

    __aicore__ void InitStartBufHandle(TBufHandle buffer, uint8_t, uint32_t)
    {
        buffer_ = (TBufType *)buffer;
    }

    template <typename Pool>
    __aicore__ void InitBufHandle(Pool *, uint32_t, TBufHandle buffer, uint32_t offset,
                                  uint32_t bytes)
    {
        ascsim::check_fits(GetPhyType(Position), offset, ascsim::whole_blocks(bytes));
        *(TBufType *)buffer = ascsim::new_buffer(offset, ascsim::whole_blocks(bytes));
    }

private:
    TBufType *buffer_ = nullptr;
};

constexpr uint32_t defaultBufIDSize = 4;

/* The state of a pool. Users' pools reach its members by these names. */
template <uint32_t Capacity = defaultBufIDSize> struct TBufPoolImpl {
    /* On a vector core of the 950 a pool also has mutexes for its queues, a bit for each. */
    __aicore__ void Open(uint32_t offset, uint32_t bytes, uint32_t mutexes = 0)
    {
        startAddr_ = maxAddr_ = offset;
        maxLen_ = bytes;
        bufIdPool_ = availableIdMask_ = mutexes;
    }

    __aicore__ uint32_t Take(uint32_t bytes)
    {
        uint32_t offset = maxAddr_;
        maxAddr_ += ascsim::whole_blocks(bytes);
        if (maxLen_ && maxAddr_ - startAddr_ > maxLen_)
            ascsim::op("trap", ascsim::Rule::out_of_bounds,
                       "allocating {} bytes at offset {} overflows a pool of {} bytes", bytes,
                       offset - startAddr_, maxLen_);
        return offset;
    }

    /* On A2 the pool also forgets its memory, and goes on from offset 0 until it is given more. */
    __aicore__ void Reset()
    {
        ascsim::wait_for_freed(buf_, curBufSize_);
        if constexpr (ascsim::on_950 && ascsim::on_vector) {
            PipeBarrier<PIPE_MTE2>();
            PipeBarrier<PIPE_MTE3>();
        }
        ascsim::on_950 ? Open(startAddr_, maxLen_, bufIdPool_) : Open(0, 0);
        curBufSize_ = 0;
    }

    TBufType buf_[Capacity];
    uint32_t startAddr_ = 0, maxAddr_ = 0, maxLen_ = 0, bufIdPool_ = 0, availableIdMask_ = 0;
    uint8_t curBufSize_ = 0;
};

} // namespace AscendC

/* The members that make a class a pool. */
#define EXTERN_IMPL_BUFPOOL(Pool, Position, Capacity)                        \
public:                                                                      \
    static constexpr AscendC::TPosition poolPos = Position;                  \
    static constexpr int bufIDSize = Capacity;                               \
    static constexpr bool isTbufPool = true;                                 \
    __aicore__ ~Pool()                                                       \
    {                                                                        \
        ascsim::wait_for_freed(tBufPoolImpl.buf_, tBufPoolImpl.curBufSize_); \
    }                                                                        \
    __aicore__ void Init()                                                   \
    {                                                                        \
        tBufPoolImpl.curBufSize_ = 0, tBufPoolImpl.Open(0, 0);               \
    }                                                                        \
    __aicore__ void Reset()                                                  \
    {                                                                        \
        tBufPoolImpl.Reset();                                                \
    }                                                                        \
    __aicore__ AscendC::TBufHandle GetBufHandle(uint8_t index)               \
    {                                                                        \
        return AscendC::TBufHandle(tBufPoolImpl.buf_ + index);               \
    }                                                                        \
    __aicore__ uint32_t GetCurAddr()                                         \
    {                                                                        \
        return tBufPoolImpl.maxAddr_;                                        \
    }                                                                        \
    __aicore__ void SetCurAddr(uint32_t offset)                              \
    {                                                                        \
        tBufPoolImpl.maxAddr_ = offset;                                      \
    }                                                                        \
    __aicore__ uint8_t GetCurBufSize()                                       \
    {                                                                        \
        return tBufPoolImpl.curBufSize_;                                     \
    }                                                                        \
    __aicore__ void SetCurBufSize(uint8_t count)                             \
    {                                                                        \
        tBufPoolImpl.curBufSize_ = count;                                    \
    }                                                                        \
    AscendC::TBufPoolImpl<Capacity> tBufPoolImpl;                            \
                                                                             \
private:                                                                     \
    friend class AscendC::TPipe

namespace ascsim {

template <typename Pool, typename Other>
__aicore__ inline bool share_memory(Pool &pool, uint32_t bytes, Other &other)
{
    static_assert(GetPhyType(Pool::poolPos) == GetPhyType(Other::poolPos),
                  "pools share memory only if they lie in the same one");
    if (whole_blocks(bytes) > other.tBufPoolImpl.maxLen_)
        op("trap", Rule::out_of_bounds, "a pool of {} bytes cannot share one of {} bytes", bytes,
           other.tBufPoolImpl.maxLen_);
    pool.tBufPoolImpl.Open(other.tBufPoolImpl.startAddr_, other.tBufPoolImpl.maxLen_,
                           other.tBufPoolImpl.bufIdPool_);
    return true;
}

} // namespace ascsim

namespace AscendC {

template <TPosition Position, uint32_t Capacity = defaultBufIDSize> class TBufPool {
    EXTERN_IMPL_BUFPOOL(TBufPool, Position, Capacity);

public:
    __aicore__ TBufPool() {}

    template <typename Queue>
    __aicore__ bool InitBuffer(Queue &queue, uint8_t count, uint32_t bytes)
    {
        uint32_t first = GetCurBufSize();
        if (first + count > Capacity)
            ASCSIM_MISUSE("this TBufPool has at most {} buffers", Capacity);
        queue.InitStartBufHandle(GetBufHandle(first), count, bytes);
        uint32_t others = ascsim::taken_mutexes;
        if (tBufPoolImpl.bufIdPool_)
            ascsim::taken_mutexes = ~tBufPoolImpl.availableIdMask_ & ~(1U << ascsim::library_mutex);
        for (uint32_t i = 0; i < count; i++)
            queue.InitBufHandle(this, i, GetBufHandle(first + i), tBufPoolImpl.Take(bytes), bytes);
        if (tBufPoolImpl.bufIdPool_) {
            tBufPoolImpl.availableIdMask_ &= ~ascsim::taken_mutexes;
            ascsim::taken_mutexes = others;
        }
        SetCurBufSize(first + count);
        return true;
    }

    template <TPosition Where> __aicore__ bool InitBuffer(TBuf<Where> &scratch, uint32_t bytes)
    {
        return InitBuffer(scratch, 1, bytes);
    }

    template <typename Pool> __aicore__ bool InitBufPool(Pool &pool, uint32_t bytes)
    {
        pool.tBufPoolImpl.Open(tBufPoolImpl.Take(bytes), ascsim::whole_blocks(bytes),
                               tBufPoolImpl.availableIdMask_);
        return true;
    }

    template <typename Pool, typename Other>
    __aicore__ bool InitBufPool(Pool &pool, uint32_t bytes, Other &shared)
    {
        return ascsim::share_memory(pool, bytes, shared);
    }
};

} // namespace AscendC

#endif
