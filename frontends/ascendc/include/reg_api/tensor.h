/* tensor.h - the nouns of the 950's register-level API: RegTensor, masks and the options of calls.
 *
 * The API works on pointers, so automatic sync leaves all of reg_api/ alone. */
#ifndef ASCSIM_REG_API_TENSOR_H
#define ASCSIM_REG_API_TENSOR_H

#include "../basic_api/types.h"

namespace AscendC {

template <auto Function, typename... Arguments>
__aicore__ ASCSIM_TRANSPARENT void VF_CALL(Arguments &&...arguments)
{
    asc_vf_call<Function>(arguments...);
}

/* Every algorithm is correctly rounded here. Those that end in FTZ_FALSE keep subnormals. */
#define ASCSIM_ALGORITHMS(Name) \
    enum class Name##Algo{INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE};
ASCSIM_ALGORITHMS(Exp)
ASCSIM_ALGORITHMS(Ln)
ASCSIM_ALGORITHMS(Log)
ASCSIM_ALGORITHMS(Log2)
ASCSIM_ALGORITHMS(Log10)
#undef ASCSIM_ALGORITHMS

enum class DivAlgo {
    INTRINSIC,
    DIFF_COMPENSATION,
    PRECISION_1ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_FALSE,
    PRECISION_1ULP_FTZ_FALSE
};
enum class SqrtAlgo {
    INTRINSIC,
    FAST_INVERSE,
    PRECISION_1ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_FALSE,
    PRECISION_1ULP_FTZ_FALSE
};
enum class SpecialPurposeReg { AR };

namespace Reg {

enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class HighLowPart { LOWEST, HIGHEST };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class HistogramsBinType { BIN0, BIN1 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class PairReduce { SUM };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
using ReduceType = AscendC::ReduceType;

// clang-format off
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF };
enum class MaskDist { DIST_NORM = NORM, DIST_US = US, DIST_DS = DS, DIST_PACK = PK };
enum class LoadDist {
    DIST_NORM = NORM,           DIST_BLK = BLK,               DIST_UNPACK4_B8 = UNPK4_B8,
    DIST_BRC_B8 = BRC_B8,       DIST_BRC_B16 = BRC_B16,       DIST_BRC_B32 = BRC_B32,
    DIST_US_B8 = US_B8,         DIST_US_B16 = US_B16,
    DIST_DS_B8 = DS_B8,         DIST_DS_B16 = DS_B16,
    DIST_E2B_B16 = E2B_B16,     DIST_E2B_B32 = E2B_B32,
    DIST_UNPACK_B8 = UNPK_B8,   DIST_UNPACK_B16 = UNPK_B16,   DIST_UNPACK_B32 = UNPK_B32,
    DIST_DINTLV_B8 = DINTLV_B8, DIST_DINTLV_B16 = DINTLV_B16, DIST_DINTLV_B32 = DINTLV_B32,
};
enum class StoreDist {
    DIST_NORM = NORM,           DIST_PACK4_B32 = PK4_B32,
    DIST_NORM_B8 = NORM_B8,     DIST_NORM_B16 = NORM_B16,     DIST_NORM_B32 = NORM_B32,
    DIST_PACK_B16 = PK_B16,     DIST_PACK_B32 = PK_B32,       DIST_PACK_B64 = PK_B64,
    DIST_INTLV_B8 = INTLV_B8,   DIST_INTLV_B16 = INTLV_B16,   DIST_INTLV_B32 = INTLV_B32,
    DIST_FIRST_ELEMENT_B8 = ONEPT_B8, DIST_FIRST_ELEMENT_B16 = ONEPT_B16, DIST_FIRST_ELEMENT_B32 = ONEPT_B32,
};
// clang-format on

struct CastTrait {
    RegLayout layoutMode = RegLayout::UNKNOWN;
    SatMode satMode = SatMode::UNKNOWN;
    MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
    RoundMode roundMode = RoundMode::UNKNOWN;
};

#define ASCSIM_SPECIFIC_MODE(Name, ...)                      \
    struct Name##SpecificMode {                              \
        MaskMergeMode mrgMode = MaskMergeMode::ZEROING;      \
        __VA_ARGS__ Name##Algo algo = Name##Algo::INTRINSIC; \
    };
ASCSIM_SPECIFIC_MODE(Exp)
ASCSIM_SPECIFIC_MODE(Ln)
ASCSIM_SPECIFIC_MODE(Log)
ASCSIM_SPECIFIC_MODE(Log2)
ASCSIM_SPECIFIC_MODE(Log10)
ASCSIM_SPECIFIC_MODE(Div, bool precisionMode = false;)
ASCSIM_SPECIFIC_MODE(Sqrt, bool precisionMode = false;)
#undef ASCSIM_SPECIFIC_MODE

struct DefaultType {};

struct RegTrait {
    int REG_NUM = 1;
};

inline constexpr RegTrait RegTraitNumOne = {1}, RegTraitNumTwo = {2};

/* With two registers, the first has the low halves of 64 elements and the second the high ones. */
template <typename T, const RegTrait &Trait = RegTraitNumOne> struct RegTensor {
    using ActualT = T;
    using RegType = ascsim::Register<T>;
    static constexpr RegTrait trait = Trait;
    static constexpr int REG_NUM = Trait.REG_NUM;
    static_assert(REG_NUM == 1 || sizeof(T) == 8, "only 64-bit elements take two registers");

    __aicore__ RegTensor() {}
    __aicore__ operator RegType &() { return reg[0]; }

    RegType reg[REG_NUM];
};

using MaskReg = vector_bool;
using AddrReg = vector_address;
using UnalignReg = vector_align;
using UnalignRegForLoad = vector_align;
using UnalignRegForStore = vector_align;

} // namespace Reg

namespace MicroAPI = Reg;

} // namespace AscendC

namespace ascsim {

template <typename R> inline constexpr bool is_double = sizeof(R) == 2 * sizeof(vector_bool);

/* For the first template argument of a call, which says nothing that the register does not. */
template <typename T, typename R>
using if_holds =
    std::enable_if_t<is_any<T, Reg::DefaultType, element_of<R>> && !__is_same(element_of<R>, Bit)>;

constexpr vf_mode_t merging(Reg::MaskMergeMode mode)
{
    return mode == Reg::MaskMergeMode::MERGING ? MODE_MERGING : MODE_ZEROING;
}

template <typename Specific> constexpr vf_mode_t merging(const Specific *mode)
{
    return merging(mode->mrgMode);
}

template <typename Algorithm> constexpr bool keeps_subnormals_with(Algorithm algorithm)
{
    if constexpr (is_any<Algorithm, DivAlgo, SqrtAlgo>)
        if (algorithm == Algorithm::PRECISION_0ULP_FTZ_FALSE)
            return true;
    return algorithm == Algorithm::PRECISION_1ULP_FTZ_FALSE;
}

constexpr unsigned relation(CMPMODE mode)
{
    constexpr unsigned in_order_of_cmpmode[] = {2, 4, 0, 3, 5, 1};
    return in_order_of_cmpmode[int(mode)];
}

constexpr vf_round_t rounding(RoundMode mode)
{
    return mode == RoundMode::CAST_NONE || mode == RoundMode::UNKNOWN ? ROUND_R : vf_round_t(mode);
}

/* The 64 elements of a pair of registers, or of one with 32-bit elements, as 64-bit lanes of two.
 */
template <typename R> struct Widened {
    using T = element_of<R>;

    __aicore__ Widened() {}

    __aicore__ explicit Widened(const R &whole)
    {
        using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
        using Narrow = std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>;
        if constexpr (is_double<R>) {
            op<bits<32>>("vf_vintlv", &half[0], &half[1], &whole.reg[0], &whole.reg[1]);
        } else {
            op<Wide, Narrow>("vf_vunpack", &half[0], &whole, LOWER);
            op<Wide, Narrow>("vf_vunpack", &half[1], &whole, HIGHER);
        }
    }

    __aicore__ void store_in(R &whole)
    {
        Register<T> unused;
        if constexpr (is_double<R>)
            op<bits<32>>("vf_vdintlv", &whole.reg[0], &whole.reg[1], &half[0], &half[1]);
        else
            op<bits<32>>("vf_vdintlv", &whole, &unused, &half[0], &half[1]);
    }

    Register<T> half[2];
};

template <> struct Widened<vector_bool> {
    __aicore__ explicit Widened(const vector_bool &whole)
    {
        punpack(half[0], whole, LOWER);
        punpack(half[1], whole, HIGHER);
    }

    __aicore__ void store_in(vector_bool &whole)
    {
        ppack(half[0], half[0], LOWER);
        ppack(half[1], half[1], HIGHER);
        op("vf_por", &whole, &half[0], &half[1]);
    }

    vector_bool half[2];
};

/* Calls work(dst, operands...), for each half if any of them is a pair of registers. */
template <typename Work, typename Dst, typename... Operands>
__aicore__ inline void lanewise(Work work, Dst &dst, const Operands &...operands)
{
    if constexpr (!(is_double<Dst> || ... || is_double<Operands>)) {
        work(dst, operands...);
    } else {
        Widened<Dst> result(dst);
        [&](const auto &...wide) {
            work(result.half[0], wide.half[0]...);
            work(result.half[1], wide.half[1]...);
        }(Widened<Operands>(operands)...);
        result.store_in(dst);
    }
}

template <typename... R> __aicore__ inline void need_single_registers()
{
    if constexpr ((is_double<R> || ...))
        op("unsupported", "this call with RegTraitNumTwo");
}

} // namespace ascsim

/* Gives a call a second name, where its template arguments are these. */
#define ASCSIM_LIST(...) __VA_ARGS__
#define ASCSIM_ALIAS(Old, parameters, ...)                   \
    template <ASCSIM_LIST parameters, typename... Arguments> \
    __aicore__ inline void Old(Arguments &&...arguments)     \
    {                                                        \
        __VA_ARGS__(arguments...);                           \
    }

#endif
