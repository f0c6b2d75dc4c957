/* reduction.h - reductions of the rows or columns of a matrix, and running sums. */
#ifndef ASCSIM_ADV_API_REDUCTION_H
#define ASCSIM_ADV_API_REDUCTION_H

#include "row_operands.h"

namespace AscendC {

/* A letter for each axis: R is reduced, and A stays. */
namespace Pattern::Reduce {
// clang-format off
struct R {}; struct AR {}; struct ARA {}; struct ARAR {}; struct ARARA {}; struct ARARAR {};
struct ARARARA {}; struct ARARARAR {}; struct ARARARARA {}; struct RA {}; struct RAR {};
struct RARA {}; struct RARAR {}; struct RARARA {}; struct RARARAR {}; struct RARARARA {};
// clang-format on
} // namespace Pattern::Reduce

struct SumParams {
    uint32_t outter = 1, inner, n;
};

struct MeanParams {
    uint32_t outter = 1, inner, n;
};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
    bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};

inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct CumSumInfo {
    uint32_t outter = 0, inner = 0;
};

} // namespace AscendC

namespace ascsim {

enum : unsigned { reduces_rows = 1, reduces_in_place = 2, reduces_to_mean = 4 };

/* Rows are padded to blocks on A2, and adjoin on the 950, whatever srcInnerPad says. */
template <typename Axes, unsigned Options, typename T>
__aicore__ ASCSIM_TRANSPARENT void reduce_matrix(const char *name, const LocalTensor<T> &dst,
                                                 const LocalTensor<T> &src, const Scratch &scratch,
                                                 const uint32_t shape[])
{
    static_assert(is_any<Axes, Pattern::Reduce::AR, Pattern::Reduce::RA>,
                  "the pattern is AR or RA");
    routine_in<T>(scratch, name, Options | is_any<Axes, Pattern::Reduce::AR> * reduces_rows,
                  shape[0], shape[1], on_950 ? shape[1] : AlignUp(shape[1], per_block<T>), at(dst),
                  at(src));
}

} // namespace ascsim

namespace AscendC {

#define ASCSIM_REDUCTION(call, name, options, ...)                                           \
    template <typename T, typename pattern, bool isReuseSource = false>                      \
    __aicore__ inline void call(const LocalTensor<T> &dst, const LocalTensor<T> &src,        \
                                const ascsim::Scratch &scratch, const uint32_t shape[],      \
                                bool srcInnerPad)                                            \
    {                                                                                        \
        ASCSIM_ONLY(call, T, __VA_ARGS__);                                                   \
        ascsim::reduce_matrix<pattern, options | isReuseSource * ascsim::reduces_in_place>(  \
            name, dst, src, scratch, shape);                                                 \
    }                                                                                        \
    template <typename T, typename pattern, bool isReuseSource = false>                      \
    __aicore__ inline void call(const LocalTensor<T> &dst, const LocalTensor<T> &src,        \
                                const uint32_t shape[], bool srcInnerPad)                    \
    {                                                                                        \
        call<T, pattern, isReuseSource>(dst, src, ascsim::free_stack(), shape, srcInnerPad); \
    }
#define ASCSIM_WIDE_INTEGERS int32_t, uint32_t, int64_t, uint64_t
#define ASCSIM_ORDERED \
    half, float ASCSIM_OR_950(bfloat16_t, int8_t, uint8_t, int16_t, uint16_t, ASCSIM_WIDE_INTEGERS)

ASCSIM_REDUCTION(ReduceSum, "reduce_sum", 0, float ASCSIM_OR_950(ASCSIM_WIDE_INTEGERS))
ASCSIM_REDUCTION(ReduceMean, "reduce_sum", ascsim::reduces_to_mean, float)
ASCSIM_REDUCTION(ReduceProd, "reduce_product", 0, float)
ASCSIM_REDUCTION(ReduceMax, "reduce_max", 0, ASCSIM_ORDERED)
ASCSIM_REDUCTION(ReduceMin, "reduce_min", 0, ASCSIM_ORDERED)
ASCSIM_REDUCTION(ReduceAny, "reduce_max", 0, uint8_t, float)
ASCSIM_REDUCTION(ReduceAll, "reduce_min", 0, uint8_t, float)

#undef ASCSIM_ORDERED
#undef ASCSIM_WIDE_INTEGERS
#undef ASCSIM_REDUCTION

template <typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
__aicore__ inline void Sum(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                           const ascsim::Scratch &scratch, const SumParams &p)
{
    ASCSIM_ONLY(Sum, T, half, float);
    ascsim::routine_in<T>(scratch, "sum", ascsim::reduces_rows, p.outter, p.n, p.inner,
                          ascsim::at(dst), ascsim::at(src));
}

template <typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
__aicore__ inline void Sum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const SumParams &p)
{
    Sum(dst, src, ascsim::free_stack(), p);
}

template <typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false,
          int32_t reduceDim = -1>
__aicore__ inline void Mean(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                            const ascsim::Scratch &scratch, const MeanParams &p)
{
    ASCSIM_ONLY(Mean, T, half, float);
    static_assert(ascsim::is_any<accType, T, float>, "accType is float, or the data's type");
    ascsim::routine_in<T, accType>(scratch, "sum", ascsim::reduces_rows | ascsim::reduces_to_mean,
                                   p.outter, p.n, p.inner, ascsim::at(dst), ascsim::at(src));
}

template <typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false,
          int32_t reduceDim = -1>
__aicore__ inline void Mean(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                            const MeanParams &p)
{
    Mean<T, accType>(dst, src, ascsim::free_stack(), p);
}

template <typename T, bool isReuseSource = false>
__aicore__ inline void ReduceXorSum(const LocalTensor<T> &dst, const LocalTensor<T> &src0,
                                    const LocalTensor<T> &src1, const ascsim::Scratch &scratch,
                                    uint32_t count)
{
    using ascsim::at;
    ASCSIM_ONLY(ReduceXorSum, T, int16_t);
    ascsim::routine_in<T>(scratch, "xor_sum", count, at(dst), at(src0), at(src1));
}

template <typename T, bool isReuseSource = false>
__aicore__ inline void ReduceXorSum(const LocalTensor<T> &dst, const LocalTensor<T> &src0,
                                    const LocalTensor<T> &src1, uint32_t count)
{
    ReduceXorSum(dst, src0, src1, ascsim::free_stack(), count);
}

template <typename T, const CumSumConfig &config = defaultCumSumConfig>
__aicore__ inline void CumSum(const LocalTensor<T> &dst, const LocalTensor<T> &lastRow,
                              const LocalTensor<T> &src, const ascsim::Scratch &scratch,
                              const CumSumInfo &info)
{
    ASCSIM_ONLY(CumSum, T, half, float);
    ascsim::routine_in<T>(scratch, "running_sum", config.isLastAxis * ascsim::reduces_rows,
                          info.outter, info.inner, info.inner, ascsim::at(dst), ascsim::at(src));
    if constexpr (config.outputLastRow)
        ascsim::move_rows(scratch, 1, info.inner, lastRow, {}, dst,
                          {(info.outter - 1) * info.inner});
    PipeBarrier<PIPE_V>();
}

template <typename T, const CumSumConfig &config = defaultCumSumConfig>
__aicore__ inline void CumSum(const LocalTensor<T> &dst, const LocalTensor<T> &lastRow,
                              const LocalTensor<T> &src, const CumSumInfo &info)
{
    CumSum<T, config>(dst, lastRow, src, ascsim::free_stack(), info);
}

} // namespace AscendC

#endif
