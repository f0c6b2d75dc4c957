/* config.h - the template arguments of Matmul: matrix types, configurations, callbacks, policies.
 */
#ifndef ASCSIM_ADV_API_MATMUL_CONFIG_H
#define ASCSIM_ADV_API_MATMUL_CONFIG_H

#include "kernel_operator.h"
#include "kernel_tiling/kernel_tiling.h"

enum class CubeFormat {
    ND,
    NZ,
    ZN,
    ZZ,
    NN,
    ND_ALIGN,
    SCALAR,
    VECTOR,
    COLUMN_MAJOR,
    ROW_MAJOR = ND
};
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class DecompressionMode { DECOMP_NONE }; /* the others are for other chips */
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
    ITERATE_MODE_NORMAL = 1,
    ITERATE_MODE_ALL = 2,
    ITERATE_MODE_BATCH = 4,
    ITERATE_MODE_N_BATCH = 8,
    ITERATE_MODE_DEFAULT = 0xff,
};

constexpr uint32_t SHARED_CO1_BUFFER_SIZE = 64 * 1024;

/* Kernels list the fields in this order. Many only tune or trim the vendor's code. */
struct MatmulConfig {
    bool doNorm, doBasicBlock, doMultiDataLoad;
    uint32_t basicM, basicN, basicK;
    bool intrinsicsCheck, isNBatch, enVecND2NZ, doSpecialBasicBlock;
    uint32_t doMTE2Preload, singleCoreM, singleCoreN, singleCoreK, stepM, stepN;
    uint32_t baseMN, singleCoreMN;
    bool enUnitFlag = true, isPerTensor, hasAntiQuantOffset, doIBShareNorm, doSpecialMDL;
    bool enableInit = true;
    BatchMode batchMode;
    bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true;
    bool enableSetTail = true, enableQuantVector = true, enableSetDefineData = true;
    uint8_t iterateMode = ITERATE_MODE_DEFAULT;
    bool enableReuse = true, enableUBReuse, enableL1CacheUB, intraBlockPartSum = false;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType;
    bool enableDoubleCache, isBiasBatch = true, enableStaticPadZeros = false;
    bool isPartialOutput = false, enableMixDualMaster = false, isA2B2Shared = false;
    bool isEnableChannelSplit = false, enableKdimReorderLoad = false, isCO1Shared = false;
    uint32_t sharedCO1BufferSize = SHARED_CO1_BUFFER_SIZE;
    BatchOutMode bmmOutMode = SINGLE_BATCH;
    bool enableL1BankConflictOptimise = false, enableRelu = false;
    DecompressionMode decompMode = DecompressionMode::DECOMP_NONE;
};

struct MatmulShapeParams {
    uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;
};

struct MatmulQuantParams {
    bool isPerTensor, hasAntiQuantOffset;
};

struct MatmulBatchParams {
    bool isNBatch;
    BatchMode batchMode;
    bool isBiasBatch = true;
    BatchOutMode bmmOutMode = SINGLE_BATCH;
};

struct MatmulFuncParams {
    bool intrinsicsCheck, enVecND2NZ, enableDoubleCache, enableL1CacheUB;
    uint32_t doMTE2Preload;
    IterateOrder iterateOrder;
    ScheduleType scheduleType;
    bool enableReuse = true, enableUBReuse, isPartialOutput = false, isA2B2Shared = false;
    bool isEnableChannelSplit = false, enableKdimReorderLoad = false;
    bool enableL1BankConflictOptimise = false, enableRelu = false;
    DecompressionMode decompMode = DecompressionMode::DECOMP_NONE;
};

struct MatmulBiasParams {
    bool enableSetBias = true;
};

struct MatrixOffset {
    int32_t offset, row, col, height, width;
};

namespace ascsim::mm {

constexpr MatmulConfig config_with(bool MatmulConfig::*scheme, bool checks, bool loops,
                                   bool by_vector, BatchMode batches, bool unit_flag)
{
    MatmulConfig c = {};
    c.*scheme = c.enableUBReuse = true;
    c.intrinsicsCheck = checks;
    c.isNBatch = loops;
    c.enVecND2NZ = by_vector;
    c.batchMode = batches;
    c.enUnitFlag = unit_flag;
    return c;
}

constexpr void apply(MatmulConfig &c, const MatmulShapeParams &p)
{
    c.singleCoreM = p.singleCoreM, c.singleCoreN = p.singleCoreN, c.singleCoreK = p.singleCoreK;
    c.basicM = p.basicM, c.basicN = p.basicN, c.basicK = p.basicK;
}

constexpr void apply(MatmulConfig &c, const MatmulQuantParams &p)
{
    c.isPerTensor = p.isPerTensor, c.hasAntiQuantOffset = p.hasAntiQuantOffset;
}

constexpr void apply(MatmulConfig &c, const MatmulBatchParams &p)
{
    c.isNBatch = p.isNBatch, c.batchMode = p.batchMode;
    c.isBiasBatch = p.isBiasBatch, c.bmmOutMode = p.bmmOutMode;
}

constexpr void apply(MatmulConfig &c, const MatmulFuncParams &p)
{
    c.intrinsicsCheck = p.intrinsicsCheck, c.enVecND2NZ = p.enVecND2NZ;
    c.enableDoubleCache = p.enableDoubleCache, c.enableL1CacheUB = p.enableL1CacheUB;
    c.doMTE2Preload = p.doMTE2Preload, c.iterateOrder = p.iterateOrder;
    c.scheduleType = p.scheduleType, c.enableReuse = p.enableReuse;
    c.enableUBReuse = p.enableUBReuse, c.isPartialOutput = p.isPartialOutput;
    c.isA2B2Shared = p.isA2B2Shared, c.isEnableChannelSplit = p.isEnableChannelSplit;
    c.enableKdimReorderLoad = p.enableKdimReorderLoad, c.enableRelu = p.enableRelu;
    c.enableL1BankConflictOptimise = p.enableL1BankConflictOptimise;
}

constexpr void apply(MatmulConfig &c, const MatmulBiasParams &p)
{
    c.enableSetBias = p.enableSetBias;
}

constexpr MatmulConfig mdl_config(bool MatmulConfig::*scheme, bool checks, bool loops,
                                  uint32_t preload, bool by_vector, MatmulQuantParams quant)
{
    MatmulConfig c = config_with(scheme, checks, loops, by_vector, BatchMode::NONE, false);
    c.doMTE2Preload = preload;
    apply(c, quant);
    return c;
}

} // namespace ascsim::mm

constexpr MatmulConfig GetNormalConfig(bool checks = false, bool loops = false,
                                       bool byVector = false,
                                       BatchMode batches = BatchMode::BATCH_LESS_THAN_L1,
                                       bool reuse = true, IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                                       bool unitFlag = true, bool dualMaster = false,
                                       BatchOutMode output = SINGLE_BATCH)
{
    MatmulConfig c =
        ascsim::mm::config_with(&MatmulConfig::doNorm, checks, loops, byVector, batches, unitFlag);
    c.enableReuse = reuse, c.iterateOrder = order, c.scheduleType = schedule;
    c.enableMixDualMaster = dualMaster, c.bmmOutMode = output;
    return c;
}

constexpr MatmulConfig GetMDLConfig(bool checks = false, bool loops = false, uint32_t preload = 0,
                                    bool byVector = false, bool perTensor = false,
                                    bool hasOffset = false, bool unitFlag = false,
                                    bool reuse = true, bool reuseUb = true, bool l1CacheUb = false,
                                    bool dualMaster = false, bool reorderK = false,
                                    bool avoidConflicts = false)
{
    MatmulConfig c = ascsim::mm::mdl_config(&MatmulConfig::doMultiDataLoad, checks, loops, preload,
                                            byVector, {perTensor, hasOffset});
    c.enUnitFlag = unitFlag, c.enableReuse = reuse, c.enableUBReuse = reuseUb;
    c.enableL1CacheUB = l1CacheUb, c.enableMixDualMaster = dualMaster;
    c.enableKdimReorderLoad = reorderK, c.enableL1BankConflictOptimise = avoidConflicts;
    return c;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool checks = false, bool loops = false,
                                           uint32_t preload = 0, bool byVector = false,
                                           bool perTensor = false, bool hasOffset = false)
{
    return ascsim::mm::mdl_config(&MatmulConfig::doSpecialMDL, checks, loops, preload, byVector,
                                  {perTensor, hasOffset});
}

constexpr MatmulConfig GetBasicConfig(uint32_t m, uint32_t n, uint32_t k, bool checks = false,
                                      bool loops = false,
                                      BatchMode batches = BatchMode::BATCH_LESS_THAN_L1)
{
    MatmulConfig c =
        ascsim::mm::config_with(&MatmulConfig::doBasicBlock, checks, loops, false, batches, false);
    ascsim::mm::apply(c, MatmulShapeParams{0, 0, 0, m, n, k});
    return c;
}

constexpr MatmulConfig GetSpecialBasicConfig(uint32_t m, uint32_t n, uint32_t k, uint32_t singleM,
                                             uint32_t singleN, uint32_t singleK, uint32_t stepM,
                                             uint32_t stepN, bool checks = false,
                                             bool loops = false,
                                             BatchMode batches = BatchMode::BATCH_LESS_THAN_L1)
{
    MatmulConfig c = ascsim::mm::config_with(&MatmulConfig::doSpecialBasicBlock, checks, loops,
                                             false, batches, false);
    ascsim::mm::apply(c, MatmulShapeParams{singleM, singleN, singleK, m, n, k});
    c.stepM = stepM, c.stepN = stepN;
    return c;
}

constexpr MatmulConfig GetIBShareNormConfig(bool checks = false, bool loops = false,
                                            bool byVector = false,
                                            BatchMode batches = BatchMode::BATCH_LESS_THAN_L1,
                                            bool doubleCache = false, bool unitFlag = true)
{
    MatmulConfig c = ascsim::mm::config_with(&MatmulConfig::doIBShareNorm, checks, loops, byVector,
                                             batches, unitFlag);
    c.enableDoubleCache = doubleCache;
    return c;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig(), CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();

template <MatmulConfigMode Mode, typename... Params>
constexpr MatmulConfig GetMMConfig(const Params &...params)
{
    constexpr MatmulConfig by_mode[] = {GetNormalConfig(), GetMDLConfig(), GetSpecialMDLConfig(),
                                        GetIBShareNormConfig()};
    MatmulConfig c = by_mode[int(Mode)];
    (ascsim::mm::apply(c, params), ...);
    return c;
}

/* A field that is -1 comes from the TCubeTiling at run time. */
#define ASCSIM_AS_MEMBER(name) int32_t name = -1;
struct MatmulApiStaticTiling {
    ASCSIM_CUBE_TILING_FIELDS(ASCSIM_AS_MEMBER)
    MatmulConfig cfg = GetNormalConfig();
};
#undef ASCSIM_AS_MEMBER

namespace AscendC {

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig &config)
{
    return config;
}

constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling &tiling)
{
    return tiling.cfg;
}

template <TPosition Position, CubeFormat Format, typename Type, bool MayTranspose = false,
          LayoutMode Layout = LayoutMode::NONE, bool Shared = false,
          TPosition Source = TPosition::GM>
struct MatmulType {
    using T = Type;
    static constexpr TPosition pos = Position, srcPos = Source;
    static constexpr CubeFormat format = Format;
    static constexpr LayoutMode layout = Layout;
    static constexpr bool isTrans = MayTranspose, ibShare = Shared;
};

template <TPosition Position, TPosition IndexPosition, CubeFormat Format, typename Type,
          bool MayTranspose = false, LayoutMode Layout = LayoutMode::NONE, bool Shared = false>
struct SparseMatmulType : MatmulType<Position, Format, Type, MayTranspose, Layout, Shared> {
    static constexpr TPosition indexPosition = IndexPosition;
};

template <TPosition Position, TPosition ScalePosition, CubeFormat Format, typename Type,
          bool MayTranspose = false, TPosition Source = TPosition::GM,
          CubeFormat ScaleFormat = Format, bool MayTransposeScale = MayTranspose,
          TPosition ScaleSource = Source>
struct MatmulTypeWithScale
    : MatmulType<Position, Format, Type, MayTranspose, LayoutMode::NONE, false, Source> {
    static constexpr TPosition scalePosition = ScalePosition, srcScalePos = ScaleSource;
    static constexpr CubeFormat scaleFormat = ScaleFormat;
    static constexpr bool isScaleTrans = MayTransposeScale;
};

template <typename Matrix, typename = void> struct HasSparseIndex : std::false_type {};
template <typename Matrix>
struct HasSparseIndex<Matrix, std::void_t<decltype(Matrix::indexPosition)>> : std::true_type {};

template <typename Matrix, typename = void> struct HasScalePosition : std::false_type {};
template <typename Matrix>
struct HasScalePosition<Matrix, std::void_t<decltype(Matrix::scalePosition)>> : std::true_type {};

/* The type in which products of T are summed. */
template <typename T> struct GetMmDstType {
    using Type = std::conditional_t<ascsim::is_any<T, int8_t, uint8_t, int4b_t>, int32_t, float>;
};

#define ASCSIM_POSITION_TEST(name, memory)               \
    constexpr bool name(TPosition position)              \
    {                                                    \
        return GetPhyType(position) == Hardware::memory; \
    }
ASCSIM_POSITION_TEST(PhyPosIsGM, GM)
ASCSIM_POSITION_TEST(PhyPosIsUB, UB)
ASCSIM_POSITION_TEST(PhyPosIsL1, L1)
ASCSIM_POSITION_TEST(PhyPosIsL0C, L0C)
#undef ASCSIM_POSITION_TEST

/* What the callback that takes a tile out of L0C is told. */
struct DataCopyOutParams {
    uint8_t quantMode = 0;
    uint16_t cBurstNum = 0, burstLen = 0, srcStride = 0;
    uint32_t dstStride = 0;
    uint16_t oriNSize = 0;
    bool enUnitFlag = false;
    uint64_t quantScalar = 0;
    int curM = 0, curN = 0;
    uint64_t cbufWorkspaceAddr = 0;
};

} // namespace AscendC

namespace matmul = AscendC;

namespace ascsim::mm {

using CopyOut = void(const __gm__ void *gm, const LocalTensor<int8_t> &l0c, const void *params,
                     uint64_t info, uint64_t data);
using CopyIn = void(const LocalTensor<int8_t> &l1, const __gm__ void *gm, int row, int column,
                    int height, int width, uint64_t info, uint64_t data);

enum class Policy { whole, upper, lower, split_m, split_n };

} // namespace ascsim::mm

namespace AscendC {

template <ascsim::mm::CopyOut *Out = nullptr, ascsim::mm::CopyIn *InA = nullptr,
          ascsim::mm::CopyIn *InB = nullptr>
struct MatmulCallBackFunc {
    static constexpr ascsim::mm::CopyOut *DataCopyOutPtr = Out;
    static constexpr ascsim::mm::CopyIn *CopyA1Ptr = InA, *CopyB1Ptr = InB;
};

#define MATMUL_POLICY_TEMPLATE_OF(name) template <const auto &, typename...> class name
#define MATMUL_POLICY_DEFAULT_OF(policy) \
    MATMUL_POLICY_TEMPLATE_OF(MATMUL_POLICY) = AscendC::Impl::Detail::policy

namespace Impl::Detail {

/* The parts that a policy of the user's can replace in the vendor's class. Ours has none. */
#define ASCSIM_POLICY_PARTS(X) \
    X(Scheduler)               \
    X(BatchScheduler)          \
    X(BiasScheduler)           \
    X(CopyCubeInA) X(CopyCubeInB) X(CopyCubeOut) X(CubeInBufferA) X(CubeInBufferB) X(CubeOutBuffer)

#define ASCSIM_AS_VOID(part) using part = void;
#define ASCSIM_POLICY(name, which)                                                   \
    template <const auto &Config, typename Impl, typename A, typename B, typename C, \
              typename Bias>                                                         \
    struct name {                                                                    \
        static constexpr ascsim::mm::Policy policy = ascsim::mm::Policy::which;      \
        using UserDefDataType = uint64_t;                                            \
        ASCSIM_POLICY_PARTS(ASCSIM_AS_VOID)                                          \
    };
ASCSIM_POLICY(MatmulPolicy, whole)
ASCSIM_POLICY(MatmulWithScalePolicy, whole)
ASCSIM_POLICY(NBuffer33MatmulPolicy, whole)
ASCSIM_POLICY(TrianUpperMatmulPolicy, upper)
ASCSIM_POLICY(TrianLowerMatmulPolicy, lower)
ASCSIM_POLICY(SplitMMatmulPolicy, split_m)
ASCSIM_POLICY(SplitNMatmulPolicy, split_n)
#undef ASCSIM_POLICY
#undef ASCSIM_AS_VOID

} // namespace Impl::Detail
} // namespace AscendC

#endif
