/* activations.h - the element-wise activation functions. A gated one activates its second source.
 */
#ifndef ASCSIM_ADV_API_ACTIVATIONS_H
#define ASCSIM_ADV_API_ACTIVATIONS_H

#include "formula.h"

namespace AscendC {

/* These compute in float and divide exactly, whatever the two switches say. */
#define ASCSIM_GELU(Name)                                                                        \
    ASCSIM_COUNTED(Name, (typename T, bool highPrecision = false, bool highPerformance = false), \
                   ASCSIM_X, ASCSIM_IN_FLOAT(Name, #Name, x))
ASCSIM_GELU(Gelu)
ASCSIM_GELU(FasterGelu)
ASCSIM_GELU(FasterGeluV2)
#undef ASCSIM_GELU

// clang-format off
ASCSIM_COUNTED_OR_WHOLE(Sigmoid, ASCSIM_USUAL, ASCSIM_X, x,
    ASCSIM_ONLY(Sigmoid, T, half, float);
    ascsim::formula<T>("Sigmoid", tmp, count, dst, x))

ASCSIM_COUNTED_OR_WHOLE(GeGLU, ASCSIM_USUAL, ASCSIM_X_Y, x, ASCSIM_IN_FLOAT(GeGLU, "GeGLU", x, y))

ASCSIM_COUNTED_OR_WHOLE(SwiGLU, ASCSIM_USUAL, (const LocalTensor<T> &x, const LocalTensor<T> &y, float beta), x,
    ASCSIM_IN_FLOAT(SwiGLU, "SwiGLU", x, y, -beta))

ASCSIM_COUNTED(ReGlu, ASCSIM_USUAL, ASCSIM_X_Y,
    ASCSIM_ONLY(ReGlu, T, half, bfloat16_t, float);
    ascsim::formula<float>("ReGlu", tmp, count, dst, x, y))
// clang-format on

template <typename T, bool isReuseSource = false>
__aicore__ inline void Swish(const LocalTensor<T> &dst, const LocalTensor<T> &x, uint32_t count,
                             T beta)
{
    ASCSIM_ONLY(Swish, T, half, float);
    ascsim::formula<T>("Swish", {}, count, dst, x, T(-float(beta)));
}

template <typename T, bool isReuseSource = false>
__aicore__ inline void Silu(const LocalTensor<T> &dst, const LocalTensor<T> &x, uint32_t count)
{
    ASCSIM_ONLY(Silu, T, half, float);
    ascsim::formula<T>("Swish", {}, count, dst, x, T(-1));
}

} // namespace AscendC

#endif
