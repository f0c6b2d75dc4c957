/* matmul_tiling.h - the host's classes that work out a TCubeTiling.
 * They gather a problem, which the host library solves: its choices are not the vendor's. */
#ifndef ASCSIM_TILING_MATMUL_TILING_H
#define ASCSIM_TILING_MATMUL_TILING_H

#include "matmul_problem.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

/* Hosts count on getting these along with the vendor's header. */
#include <iostream>
#include <map>
#include <string>

namespace optiling {

#define ASCSIM_AS_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)
BEGIN_TILING_DATA_DEF(TCubeTiling)
ASCSIM_CUBE_TILING_FIELDS(ASCSIM_AS_FIELD)
END_TILING_DATA_DEF
#undef ASCSIM_AS_FIELD

} // namespace optiling

namespace matmul_tiling {

constexpr int32_t UINT8_BYTES = 1, INT8_BYTES = 1, FP16_BYTES = 2, FP32_BYTES = 4;
constexpr int32_t C0_SIZE = 16, C0_BYTE_SIZE = 32, BITS_PER_BYTE = 8;

// clang-format off
enum class DataType : int32_t {
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64,
    DT_UINT64, DT_DOUBLE, DT_BOOL, DT_STRING, DT_DUAL_SUB_INT8, DT_DUAL_SUB_UINT8, DT_COMPLEX64,
    DT_COMPLEX128, DT_QINT8, DT_QINT16, DT_QINT32, DT_QUINT8, DT_QUINT16, DT_RESOURCE,
    DT_STRING_REF, DT_DUAL, DT_VARIANT, DT_BF16, DT_UNDEFINED, DT_INT4, DT_UINT1, DT_INT2, DT_UINT2,
    DT_BFLOAT16, DT_HIFLOAT8, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT8_E8M0,
    DT_FLOAT4_E1M2, DT_MAX,
};
enum class TPosition : int32_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, SPM, TSCM, MAX,
    LCM = VECCALC, SHM = SPM,
};
enum class CubeFormat : int32_t {
    ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND,
};
// clang-format on
enum class TilingPolicy : int32_t { FIXED_A_TSCM, FIXED_B_TSCM, FIXED_A_B_TSCM, NO_POLICY };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

// clang-format off
#define ASCSIM_TYPES(X)                                                                          \
    X(INT64, 64) X(UINT64, 64) X(FLOAT, 32) X(INT32, 32) X(UINT32, 32) X(FLOAT16, 16) X(BF16, 16) \
    X(BFLOAT16, 16) X(INT16, 16) X(UINT16, 16) X(INT8, 8) X(UINT8, 8) X(HIFLOAT8, 8)             \
    X(FLOAT8_E4M3FN, 8) X(FLOAT8_E5M2, 8) X(FLOAT8_E8M0, 8) X(INT4, 4) X(FLOAT4_E2M1, 4)         \
    X(FLOAT4_E1M2, 4)
// clang-format on
#define ASCSIM_AS_BITS(name, bits) {DataType::DT_##name, bits},
#define ASCSIM_AS_BYTES(name, bits) {DataType::DT_##name, (bits + 7) / 8},
inline const std::map<DataType, uint32_t> DTYPE_BIT_TAB = {ASCSIM_TYPES(ASCSIM_AS_BITS)};
inline const std::map<DataType, uint32_t> DTYPE_BYTE_TAB = {ASCSIM_TYPES(ASCSIM_AS_BYTES)};
#undef ASCSIM_AS_BYTES
#undef ASCSIM_AS_BITS
#undef ASCSIM_TYPES

struct SysTilingTempBufSize {
    int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};

struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
    MatmulConfigParams(int32_t type = 1, bool l1CacheUb = false,
                       ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                       MatrixTraverse traverse = MatrixTraverse::NOSET, bool vecNd2Nz = false)
        : mmConfigType(type), enableL1CacheUB(l1CacheUb), scheduleType(schedule),
          traverse(traverse), enVecND2NZ(vecNd2Nz)
    {}

    int32_t mmConfigType;
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;
};

/* Setters return 0, or -1 for a bad argument. An argument of -1 leaves a choice to the library. */
class MatmulApiTilingBase {
public:
    MatmulApiTilingBase() : MatmulApiTilingBase(platform_ascendc::PlatformAscendC(nullptr)) {}

    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC &platform)
        : MatmulApiTilingBase(Describe(platform))
    {}

    explicit MatmulApiTilingBase(const PlatformInfo &chip) : chip_(chip)
    {
        problem_.a.bits = problem_.b.bits = problem_.c.bits = problem_.bias.bits = 32;
        problem_.cores = 1;
        problem_.l0a = chip.l0ASize ? int32_t(chip.l0ASize) : 65536;
        problem_.l0b = chip.l0BSize ? int32_t(chip.l0BSize) : 65536;
        SetBufferSpace();
    }

    virtual ~MatmulApiTilingBase() = default;

    int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool transposed = false)
    {
        return Describe(problem_.a, position, format, type, transposed);
    }

    int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool transposed = false)
    {
        return Describe(problem_.b, position, format, type, transposed);
    }

    int32_t SetCType(TPosition position, CubeFormat format, DataType type)
    {
        return Describe(problem_.c, position, format, type, false);
    }

    int32_t SetBiasType(TPosition position, CubeFormat format, DataType type)
    {
        return Describe(problem_.bias, position, format, type, false);
    }

    /* Room for the scales is left wherever they come from. */
    int32_t SetScaleAType(TPosition, CubeFormat, bool = false)
    {
        return Set(problem_.scaled, true);
    }
    int32_t SetScaleBType(TPosition, CubeFormat, bool = true) { return Set(problem_.scaled, true); }

    int32_t SetMadType(MatrixMadType type)
    {
        return Set(problem_.scaled, type == MatrixMadType::MXMODE);
    }

    int32_t SetDequantType(DequantType type)
    {
        return Set(problem_.quant_vector, type == DequantType::TENSOR);
    }

    int32_t EnableBias(bool enable = false) { return Set(tiling_.isBias, enable); }
    int32_t SetBias(bool enable = false) { return EnableBias(enable); }
    int32_t SetSparse(bool sparse = false) { return Set(problem_.sparse, sparse); }
    int32_t SetBatchNum(int32_t count) { return Set(tiling_.BatchNum, count); }

    int32_t SetTraverse(MatrixTraverse traverse)
    {
        return Set(problem_.order, int32_t(traverse) - 1);
    }

    virtual int32_t SetShape(int32_t m, int32_t n, int32_t k)
    {
        return SetAxes(&AscsimMatmulAxis::length, m, n, k);
    }

    int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }

    int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb)
    {
        return Set(tiling_.M, m) + Set(tiling_.N, n) + Set(tiling_.Ka, ka) + Set(tiling_.Kb, kb);
    }

#define ASCSIM_LAYOUT_SETTER(matrix, rows, columns)                                    \
    int32_t Set##matrix##Layout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) \
    {                                                                                  \
        tiling_.matrix##LayoutInfoB = b;                                               \
        tiling_.matrix##LayoutInfo##rows = s;                                          \
        tiling_.matrix##LayoutInfoN = n;                                               \
        tiling_.matrix##LayoutInfoG = g;                                               \
        return Set(tiling_.matrix##LayoutInfo##columns, d);                            \
    }
    ASCSIM_LAYOUT_SETTER(A, S, D)
    ASCSIM_LAYOUT_SETTER(B, S, D)
    ASCSIM_LAYOUT_SETTER(C, S1, S2)
#undef ASCSIM_LAYOUT_SETTER

    int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k)
    {
        int32_t batches = batchA > batchB ? batchA : batchB;
        return SetALayout(batchA, m, 1, 1, k) + SetBLayout(batchB, n, 1, 1, k) +
               SetCLayout(batches, m, 1, 1, n) + SetBatchNum(batches);
    }

    int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1)
    {
        return m && n && k ? SetAxes(&AscsimMatmulAxis::base, m, n, k) : -1;
    }

    int32_t SetSplitRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1,
                          int32_t minM = -1, int32_t minN = -1, int32_t minK = -1)
    {
        return SetAxes(&AscsimMatmulAxis::most_base, maxM, maxN, maxK) +
               SetAxes(&AscsimMatmulAxis::least_base, minM, minN, minK);
    }

    int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t table = -1)
    {
        if (l1 < -1 || l0c < -1 || ub < -1 || table < -1)
            return -1;
        bool is_950 = chip_.socVersion == platform_ascendc::SocVersion::ASCEND950;
        problem_.l1 = l1 < 0 ? int32_t(chip_.l1Size) : l1;
        problem_.l0c = l0c < 0 ? int32_t(chip_.l0CSize) : l0c;
        problem_.ub = ub < 0 ? int32_t(chip_.ubSize) : ub;
        return Set(problem_.bias_table, table >= 0 ? table : is_950 ? 4096 : 1024);
    }

    /* The vendor documents this as reserved. Whatever fits twice is double-buffered. */
    int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }

    void SetMatmulConfigParams(const MatmulConfigParams &params)
    {
        problem_.three_by_three = params.scheduleType == ScheduleType::N_BUFFER_33;
        problem_.outer_product = params.scheduleType == ScheduleType::OUTER_PRODUCT;
        if (params.traverse != MatrixTraverse::NOSET)
            SetTraverse(params.traverse);
    }

    void SetMatmulConfigParams(int32_t type = 1, bool l1CacheUb = false,
                               ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                               MatrixTraverse traverse = MatrixTraverse::NOSET,
                               bool vecNd2Nz = false)
    {
        SetMatmulConfigParams({type, l1CacheUb, schedule, traverse, vecNd2Nz});
    }

    /* These tilings do not allow for that option. */
    bool EnableL1BankConflictOptimise() { return false; }

    int32_t GetBaseM() const { return tiling_.baseM ? tiling_.baseM : problem_.m.base; }
    int32_t GetBaseN() const { return tiling_.baseN ? tiling_.baseN : problem_.n.base; }
    int32_t GetBaseK() const { return tiling_.baseK ? tiling_.baseK : problem_.k.base; }

    virtual int64_t GetTiling(AscendC::tiling::TCubeTiling &tiling)
    {
        if (!Solve())
            return -1;
        memcpy((void *)&tiling, &tiling_, sizeof tiling);
        return 0;
    }

    virtual int64_t GetTiling(optiling::TCubeTiling &tiling)
    {
        if (!Solve())
            return -1;
#define ASCSIM_AS_CALL(name) tiling.set_##name(tiling_.name);
        ASCSIM_CUBE_TILING_FIELDS(ASCSIM_AS_CALL)
#undef ASCSIM_AS_CALL
        return 0;
    }

protected:
    template <typename T, typename U> static int32_t Set(T &field, U value)
    {
        field = value;
        return 0;
    }

    int32_t SetAxes(int32_t AscsimMatmulAxis::*field, int32_t m, int32_t n, int32_t k)
    {
        return Set(problem_.m.*field, m) + Set(problem_.n.*field, n) + Set(problem_.k.*field, k);
    }

    int32_t CountCores(int32_t &all, int32_t &down, int32_t &across) const
    {
        if (!tiling_.usedCoreNum)
            return -1;
        all = tiling_.usedCoreNum;
        down = (solved_.m.length - 1) / tiling_.singleCoreM + 1;
        across = (solved_.n.length - 1) / tiling_.singleCoreN + 1;
        return 0;
    }

    AscsimMatmulProblem problem_ = {};
    AscsimCubeTiling tiling_ = {};

private:
    static PlatformInfo Describe(const platform_ascendc::PlatformAscendC &platform)
    {
        using platform_ascendc::CoreMemType;
        PlatformInfo chip = {platform.GetSocVersion()};
        platform.GetCoreMemSize(CoreMemType::L1, chip.l1Size);
        platform.GetCoreMemSize(CoreMemType::L0_C, chip.l0CSize);
        platform.GetCoreMemSize(CoreMemType::UB, chip.ubSize);
        platform.GetCoreMemSize(CoreMemType::L0_A, chip.l0ASize);
        platform.GetCoreMemSize(CoreMemType::L0_B, chip.l0BSize);
        return chip;
    }

    static int32_t Describe(AscsimMatmulMatrix &matrix, TPosition position, CubeFormat format,
                            DataType type, bool transposed)
    {
        auto bits = DTYPE_BIT_TAB.find(type);
        matrix = {bits == DTYPE_BIT_TAB.end() ? 0 : int32_t(bits->second),
                  position == TPosition::TSCM || position == TPosition::A1 ||
                      position == TPosition::B1,
                  position >= TPosition::VECIN && position <= TPosition::VECCALC,
                  transposed != (format == CubeFormat::COLUMN_MAJOR)};
        return 0;
    }

    /* Either of the shape and the original shape stands in for the other. */
    static void Complete(int32_t &length, int32_t &original)
    {
        length = length > 0 ? length : original;
        original = original > 0 ? original : length;
    }

    bool Solve()
    {
        solved_ = problem_;
        Complete(solved_.m.length, tiling_.M);
        Complete(solved_.n.length, tiling_.N);
        Complete(solved_.k.length, tiling_.Ka);
        Complete(solved_.k.length, tiling_.Kb);
        solved_.bias.bits *= tiling_.isBias;
        tiling_.batchM = tiling_.batchN = tiling_.singleBatchM = tiling_.singleBatchN = 1;
        const char *fault = ascsim_host_matmul_tiling(&solved_, &tiling_);
        if (fault)
            fprintf(stderr, "ascsim: GetTiling: %s\n", fault);
        return !fault;
    }

    PlatformInfo chip_;
    AscsimMatmulProblem solved_ = {};
};

class MatmulApiTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t SetDim(int32_t cores) { return Set(problem_.cores, cores); }
    void EnableMultiCoreSplitK(bool enable) { problem_.splits_k = enable; }
    void SetSplitK(bool enable) { EnableMultiCoreSplitK(enable); }

    virtual int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1)
    {
        return SetAxes(&AscsimMatmulAxis::single, m, n, k);
    }

    virtual int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1,
                                   int32_t minM = -1, int32_t minN = -1, int32_t minK = -1)
    {
        return SetAxes(&AscsimMatmulAxis::most_single, maxM, maxN, maxK) +
               SetAxes(&AscsimMatmulAxis::least_single, minM, minN, minK);
    }

    int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k)
    {
        return SetAxes(&AscsimMatmulAxis::single_multiple, m, n, k);
    }

    int32_t GetSingleShape(int32_t &m, int32_t &n, int32_t &k)
    {
        m = tiling_.singleCoreM;
        n = tiling_.singleCoreN;
        k = tiling_.singleCoreK;
        return tiling_.usedCoreNum ? 0 : -1;
    }

    int32_t GetCoreNum(int32_t &all, int32_t &down, int32_t &across)
    {
        return CountCores(all, down, across);
    }
};

class BatchMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t GetCoreNum(int32_t &all, int32_t &down, int32_t &across, int32_t &batchDown,
                       int32_t &batchAcross)
    {
        batchDown = batchAcross = 1;
        return CountCores(all, down, across);
    }
};

} // namespace matmul_tiling

#define ASCSIM_BUFFER_SIZES(name)                                                             \
    inline int32_t name(optiling::TCubeTiling &t, matmul_tiling::SysTilingTempBufSize &sizes) \
    {                                                                                         \
        sizes = {t.get_shareUbSize(), t.get_shareL1Size(), t.get_shareL0CSize()};             \
        return 0;                                                                             \
    }                                                                                         \
    inline int32_t name##V2(AscendC::tiling::TCubeTiling &t,                                  \
                            matmul_tiling::SysTilingTempBufSize &sizes)                       \
    {                                                                                         \
        sizes = {t.shareUbSize, t.shareL1Size, t.shareL0CSize};                               \
        return 0;                                                                             \
    }
ASCSIM_BUFFER_SIZES(MatmulGetTmpBufSize)
ASCSIM_BUFFER_SIZES(MultiCoreMatmulGetTmpBufSize)
ASCSIM_BUFFER_SIZES(BatchMatmulGetTmpBufSize)
#undef ASCSIM_BUFFER_SIZES

#endif
