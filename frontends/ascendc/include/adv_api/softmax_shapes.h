/* softmax_shapes.h - the shapes, options and tilings of the softmaxes, and how a call passes them
 * on. */
#ifndef ASCSIM_ADV_API_SOFTMAX_SHAPES_H
#define ASCSIM_ADV_API_SOFTMAX_SHAPES_H

#include "../kernel_tiling/softmax_plan.h"
#include "row_operands.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
    constexpr SoftmaxConfig(bool checks, uint32_t m = 0, uint32_t k = 0,
                            SoftmaxMode form = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(checks), oriSrcM(m), oriSrcK(k), mode(form)
    {}

    bool isCheckTiling;
    uint32_t oriSrcM, oriSrcK;
    SoftmaxMode mode;
};

inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

struct SoftMaxParams {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
    uint32_t loopCnt = 1, splitMeanCnt = 8;
    float alpha = 0.9375;
};

struct LastAxisShapeND {
    uint32_t m, k;
};

constexpr uint8_t SOFTMAX_BASIC_TILE_NUM = 8;
constexpr uint32_t FLOAT_NUM_PER_BLK = 8, HALF_NUM_PER_BLK = 16, SOFTMAX_SHAPE_NZ_BASIC_COUNT = 16;

} // namespace AscendC

namespace ascsim {

/* The indices are constants, so that the tensor can stay in registers. */
template <typename Sizes> __aicore__ inline LastAxisShapeND as_matrix(const Sizes &sizes, int rank)
{
    LastAxisShapeND shape = {1, 1};
#pragma unroll
    for (int i = 0; i < K_MAX_SHAPE_DIM; i++)
        if (i < rank)
            shape = {shape.m * shape.k, sizes[i]};
    return shape;
}

} // namespace ascsim

namespace AscendC {

__aicore__ inline LastAxisShapeND GetLastAxisShapeND(const ShapeInfo &info)
{
    return ascsim::as_matrix(info.shape, info.shapeDim);
}

__aicore__ inline LastAxisShapeND GetLastAxisOriginShapeND(const ShapeInfo &info)
{
    return ascsim::as_matrix(info.originalShape, info.originalShapeDim);
}

} // namespace AscendC

namespace ascsim {

struct Softmax {
    enum : unsigned {
        nz = 1,
        statistics = 2,
        packed = 4,
        divides = 8,
        logarithm = 16,
        updates = 32,
        own_max = 64,
        front = 128,
    };

    struct Statistics {
        uint64_t sum, max, rescale, old_sum, old_max, own_max;
    };

    /* The shape is the given one, or else the source's. As in the vendor's library, the tiling
     * counts only if it is for that shape. */
    template <typename T, typename Tiling>
    __aicore__ Softmax(const LocalTensor<T> &to, const LocalTensor<T> &from, const Tiling &tiling,
                       SoftMaxShapeInfo info, bool is_nz, uint32_t constant_k = 0)
        : dst(at(to)), src(at(from))
    {
        if (info.srcM == 0 || info.srcK == 0) {
            LastAxisShapeND all = GetLastAxisShapeND(from.GetShapeInfo());
            LastAxisShapeND used = GetLastAxisOriginShapeND(from.GetShapeInfo());
            info = {all.m, all.k, used.m, used.k};
        }
        bool is_planned = tiling.srcK == info.srcK && tiling.srcM == info.srcM;
        plan = {info.srcM, info.srcK, per_block<T>};
        rows = is_planned && !is_nz ? info.srcM : info.oriSrcM;
        counted = constant_k ? constant_k : info.oriSrcK;
        split = is_planned ? tiling.splitM : 0;
    }

    /* `row_floats` is what the vendor's tiling plans for each row. */
    template <typename T, typename U, unsigned Options, typename... More>
    __aicore__ ASCSIM_TRANSPARENT void run(const char *name, const Scratch &scratch,
                                           uint32_t row_floats, More... more) const
    {
        ASCSIM_ONLY(a softmax, T, half, float);
        static_assert(is_any<U, T, float>,
                      "the maximum and the sum are float, or of the data's type");
        if (counted == 0 || counted > plan.k || plan.k % per_block<T> != 0)
            refuse_call("srcK is {} and oriSrcK {}, but a row is whole blocks of which at least "
                        "one element counts",
                        plan.k, counted);
        else
            routine_in<T, U>(planned_part(scratch, split * row_floats), name, Options, rows, plan.k,
                             counted, plan.m, dst, src, more...);
    }

    template <typename T, typename U, unsigned Options>
    __aicore__ void softmax(const Scratch &scratch, uint32_t row_floats, Statistics s = {}) const
    {
        run<T, U, Options>("softmax", scratch, row_floats, s.sum, s.max, s.rescale, s.old_sum,
                           s.old_max, s.own_max);
    }

    uint64_t dst, src;
    SoftmaxPlan plan;
    uint32_t rows, counted, split;
};

template <const SoftmaxConfig &Config>
inline constexpr uint32_t constant_k = Config.oriSrcM ? Config.oriSrcK : 0;

} // namespace ascsim

namespace AscendC {

/* Tilings made in a kernel. The size of the scratch memory is in bytes for the first, and in floats
 * for the others. */

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo &info, uint32_t dataSize,
                                                 uint32_t statisticSize, uint32_t bytes,
                                                 bool isUpdate = false, bool isBasicBlock = false,
                                                 bool isDataFormatNZ = false,
                                                 bool isFlashOutputBrc = false)
{
    ascsim::SoftmaxPlan plan = {info.srcM, info.srcK, ONE_BLK_SIZE / statisticSize};
    uint32_t each = plan.flash_v2(isDataFormatNZ ? 2 : dataSize, isBasicBlock);
    return plan.tiling(plan.split(bytes / sizeof(float), each, isBasicBlock,
                                  isFlashOutputBrc ? ONE_BLK_SIZE / dataSize : 8));
}

constexpr bool SoftMaxTilingFunc(uint32_t floats, const SoftMaxShapeInfo &info,
                                 SoftMaxTiling &tiling, uint32_t dataSize, uint32_t statisticSize,
                                 bool isBasicBlock = false, bool isDataFormatNZ = false)
{
    ascsim::SoftmaxPlan plan = {info.srcM, info.srcK, ONE_BLK_SIZE / statisticSize};
    uint32_t each = dataSize == 2 || isDataFormatNZ ? plan.plain() : plan.plain() - plan.k;
    tiling = plan.tiling(plan.split(floats, each, isBasicBlock));
    return true;
}

constexpr bool SoftMaxFlashTilingFunc(uint32_t floats, const LastAxisShapeND &shape,
                                      SoftMaxTiling &tiling, uint32_t perBlock,
                                      bool isUpdate = false, bool isBasicBlock = false)
{
    ascsim::SoftmaxPlan plan = {shape.m, shape.k, perBlock};
    tiling = plan.tiling(plan.split(floats, plan.flash(isUpdate), isBasicBlock));
    return true;
}

constexpr bool SoftMaxGradTilingFunc(uint32_t floats, const LastAxisShapeND &shape,
                                     SoftMaxTiling &tiling, uint32_t perBlock, bool isFront = false,
                                     bool isBasicBlock = false, bool isDataFormatNZ = false)
{
    ascsim::SoftmaxPlan plan = {shape.m, shape.k, perBlock};
    uint32_t each = plan.gradient(isFront && !isDataFormatNZ);
    tiling = plan.tiling(plan.split(floats, each, isBasicBlock && isFront));
    return true;
}

} // namespace AscendC

#endif
