/* inner.h - the layer beneath the vendor's API, which takes pointers. It is not documented, but
 * kernels call it. Here it lies on top: each name wraps its pointers and makes the public call. */
#ifndef ASCSIM_BASIC_API_INNER_H
#define ASCSIM_BASIC_API_INNER_H

#include "cast.h"
#include "copy_layouts.h"
#include "cross_core.h"
#include "reduce.h"
#include "transpose.h"

namespace ascsim {

template <typename T> __aicore__ inline LocalTensor<T> wrapped(__ubuf__ T *address)
{
    return local_at<T>(uint64_t(address), TPosition::VECCALC);
}

template <typename T> __aicore__ inline GlobalTensor<T> in_gm(__gm__ T *address)
{
    return global_at<T>(uint64_t(address));
}

template <typename T> __aicore__ inline T wrapped(T other)
{
    return other;
}

} // namespace ascsim

namespace AscendC {

#define ASCSIM_COPY(Inner, Call, To, to, From, from, Params)                                    \
    template <typename T> __aicore__ inline void Inner(To T *dst, From T *src, const Params &p) \
    {                                                                                           \
        Call(ascsim::to(dst), ascsim::from(src), p);                                            \
    }
ASCSIM_COPY(DataCopyGM2UBImpl, DataCopy, __ubuf__, wrapped, __gm__, in_gm, DataCopyParams)
ASCSIM_COPY(DataCopyUB2GMImpl, DataCopy, __gm__, in_gm, __ubuf__, wrapped, DataCopyParams)
ASCSIM_COPY(DataCopyUB2UBImpl, DataCopy, __ubuf__, wrapped, __ubuf__, wrapped, DataCopyParams)
ASCSIM_COPY(DataCopyPadUB2GMImpl, DataCopyPad, __gm__, in_gm, __ubuf__, wrapped, DataCopyParams)
ASCSIM_COPY(DataCopyPadUB2GMImpl, DataCopyPad, __gm__, in_gm, __ubuf__, wrapped, DataCopyExtParams)
#undef ASCSIM_COPY

#define ASCSIM_COPY_PADDED(Params, Padding)                                                      \
    template <typename T>                                                                        \
    __aicore__ inline void DataCopyPadGm2UBImpl(__ubuf__ T *dst, __gm__ T *src, const Params &p, \
                                                const Padding &pad)                              \
    {                                                                                            \
        DataCopyPad(ascsim::wrapped(dst), ascsim::in_gm(src), p, pad);                           \
    }
ASCSIM_COPY_PADDED(DataCopyParams, DataCopyPadParams)
ASCSIM_COPY_PADDED(DataCopyExtParams, DataCopyPadExtParams<T>)
#undef ASCSIM_COPY_PADDED

#define ASCSIM_VECTOR(Call)                                                 \
    template <typename T, bool isSetMask = true, typename... Rest>          \
    __aicore__ inline void Call##Impl(__ubuf__ T *dst, Rest... rest)        \
    {                                                                       \
        if constexpr (isSetMask)                                            \
            Call<T>(ascsim::wrapped(dst), ascsim::wrapped(rest)...);        \
        else                                                                \
            Call<T, false>(ascsim::wrapped(dst), ascsim::wrapped(rest)...); \
    }
// clang-format off
ASCSIM_VECTOR(Add)  ASCSIM_VECTOR(Sub)  ASCSIM_VECTOR(Mul)  ASCSIM_VECTOR(Div)
ASCSIM_VECTOR(Max)  ASCSIM_VECTOR(Min)  ASCSIM_VECTOR(Adds) ASCSIM_VECTOR(Muls)
ASCSIM_VECTOR(Maxs) ASCSIM_VECTOR(Mins) ASCSIM_VECTOR(Abs)  ASCSIM_VECTOR(Relu)
ASCSIM_VECTOR(Sqrt) ASCSIM_VECTOR(Copy) ASCSIM_VECTOR(Duplicate)
ASCSIM_VECTOR(Brcb) ASCSIM_VECTOR(Transpose)
#undef ASCSIM_VECTOR

template <typename To, typename From, typename... Rest>
                // clang-format on
                __aicore__ inline void CastImpl(__ubuf__ To *dst, __ubuf__ From *src, Rest... rest)
{
    Cast(ascsim::wrapped(dst), ascsim::wrapped(src), rest...);
}

#define ASCSIM_SAME(Inner, Call)   \
    __aicore__ inline auto Inner() \
    {                              \
        return Call();             \
    }
ASCSIM_SAME(GetBlockIdxImpl, GetBlockIdx)
ASCSIM_SAME(GetSubBlockIdxImpl, GetSubBlockIdx)
ASCSIM_SAME(GetSubBlockNumImpl, GetSubBlockNum)
ASCSIM_SAME(GetTaskRationImpl, GetTaskRatio)
ASCSIM_SAME(SetAtomicNoneImpl, DisableDmaAtomic)
#undef ASCSIM_SAME

template <HardEvent Event> __aicore__ inline void SetFlagImpl(int32_t id)
{
    SetFlag<Event>(id);
}

template <pipe_t Pipe> __aicore__ inline void PipeBarrierImpl()
{
    PipeBarrier<Pipe>();
}

template <bool OwnKindOnly = true> __aicore__ inline void SyncAllImpl()
{
    SyncAll<OwnKindOnly>();
}

/* Hints, and the hooks of a debugging mode; see system.h for why code needs no preload. */

__aicore__ inline void PreLoad(int64_t) {}
__aicore__ inline void Barrier() {}
__aicore__ inline void OOMInit() {}
template <typename T> __aicore__ inline void OOMCheckAddrRange(__gm__ T *, uint64_t) {}
template <typename T> __aicore__ inline void OOMCheckTensorListRange(__gm__ T *, int) {}

} // namespace AscendC

#define PRELOAD(length) AscendC::PreLoad(length)

#endif
