/* cube_inner.h - names from the inner layer of the vendor's library, which kernels call too. */
#ifndef ASCSIM_BASIC_API_CUBE_INNER_H
#define ASCSIM_BASIC_API_CUBE_INNER_H

#include "cube_image.h"

namespace AscendC {

/* Where LoadData3DParamsV2Pro has its fields. */
constexpr uint64_t LOAD_M_EXTENSION = 16, LOAD_K_START_POSITION = 32, LOAD_M_START_POSITION = 48;
constexpr uint64_t LOAD_STRIDE_H = 8, LOAD_FILTER_W = 16, LOAD_FILTER_H = 24;
constexpr uint64_t LOAD_DILATION_FILTER_W = 32, LOAD_DILATION_FILTER_H = 40;

#define ASCSIM_INNER(inner, name)                                                \
    template <typename T, typename... Rest>                                      \
    __aicore__ inline void inner(const LocalTensor<T> &dst, const Rest &...rest) \
    {                                                                            \
        name(dst, rest...);                                                      \
    }
ASCSIM_INNER(FillImpl, Fill)
ASCSIM_INNER(InitConstValueImpl, Fill)
ASCSIM_INNER(LoadDataImpl, LoadData)
ASCSIM_INNER(LoadDataWithTransposeImpl, LoadDataWithTranspose)
ASCSIM_INNER(MmadImpl, Mmad)
#undef ASCSIM_INNER

template <typename T, const IsResetLoad3dConfig &Config, typename U>
__aicore__ inline void LoadDataImpl(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                    const LoadData3DParamsV2<U> &p)
{
    LoadData<T, Config>(dst, src, p);
}

__aicore__ inline void SetLoadDataRepeatCal(const LoadDataRepeatParam &p)
{
    SetLoadDataRepeat(p);
}

__aicore__ inline void SetLoadDataBoundaryCal(uint32_t bytes)
{
    SetLoadDataBoundary(bytes);
}

} // namespace AscendC

#endif
