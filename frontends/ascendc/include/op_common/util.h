/* util.h - the arithmetic, platform queries and shape inference that operator libraries share. */
#ifndef ASCSIM_OP_COMMON_UTIL_H
#define ASCSIM_OP_COMMON_UTIL_H

#include "op_common/log.h"
#include "tiling/platform/platform_ascendc.h"

namespace Ops::Base {

template <typename T> T FloorDiv(T value, T unit)
{
    return unit ? value / unit : value;
}

template <typename T> T CeilDiv(T value, T unit)
{
    return unit ? value / unit + (value % unit != 0 && (value > 0) == (unit > 0)) : value;
}

template <typename T> T FloorAlign(T value, T unit)
{
    return FloorDiv(value, unit) * unit;
}

template <typename T> T CeilAlign(T value, T unit)
{
    return CeilDiv(value, unit) * unit;
}

template <typename T> bool IsFloatEqual(T a, T b)
{
    return std::fabs(a - b) <= std::numeric_limits<T>::epsilon();
}

#define ASCSIM_QUERY(Name, section, key)                                 \
    template <typename Context> uint32_t Get##Name(Context *)            \
    {                                                                    \
        return (uint32_t)fe::PlatFormInfos::ascsim_number(section, key); \
    }
ASCSIM_QUERY(AivCoreNum, "SoCInfo", "vector_core_cnt")
ASCSIM_QUERY(AicCoreNum, "SoCInfo", "cube_core_cnt")
ASCSIM_QUERY(UbBlockSize, "AICoreSpec", "ubblock_size")
ASCSIM_QUERY(VRegSize, "AICoreSpec", "vector_reg_width")
#undef ASCSIM_QUERY

template <typename Context> uint32_t GetUbSize(Context *context)
{
    uint64_t size;
    platform_ascendc::PlatformAscendC(context->GetPlatformInfo())
        .GetCoreMemSize(platform_ascendc::CoreMemType::UB, size);
    return (uint32_t)size;
}

inline bool IsUnknownRank(const gert::Shape &shape)
{
    return shape == gert::Shape{ge::UNKNOWN_DIM_NUM};
}

inline bool IsUnknownShape(const gert::Shape &shape)
{
    return shape.GetDimNum() > 0 &&
           std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) > 0;
}

inline void SetUnknownRank(gert::Shape &shape)
{
    shape = {ge::UNKNOWN_DIM_NUM};
}

inline void SetUnknownShape(int64_t rank, gert::Shape &shape)
{
    for (shape = {}; rank > 0; rank--)
        shape.AppendDim(ge::UNKNOWN_DIM);
}

inline const gert::Shape &EnsureNotScalar(const gert::Shape &shape)
{
    static const gert::Shape one = {1};
    return shape.IsScalar() ? one : shape;
}

inline bool BroadcastShape(const gert::Shape *a, const gert::Shape *b, gert::Shape *result)
{
    if (a->GetDimNum() < b->GetDimNum())
        std::swap(a, b);
    gert::Shape wide = *a;
    for (size_t i = 0, skipped = a->GetDimNum() - b->GetDimNum(); i < b->GetDimNum(); i++) {
        int64_t &dim = wide[skipped + i], other = (*b)[i];
        if (dim != 1 && other != 1 && dim != other)
            return false;
        dim = dim == 1 ? other : dim;
    }
    *result = wide;
    return true;
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext *context, size_t inputs)
{
    gert::Shape shape;
    for (size_t i = 0; i < inputs; i++)
        if (!context->GetInputShape(i) ||
            !BroadcastShape(&shape, context->GetInputShape(i), &shape))
            return ge::GRAPH_FAILED;
    for (size_t i = 0; context->GetOutputShape(i); i++)
        *context->GetOutputShape(i) = shape;
    return ge::GRAPH_SUCCESS;
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext *context)
{
    return InferShape4Broadcast(context, 2);
}

inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext *context)
{
    return InferShape4Broadcast(context, 1);
}

} // namespace Ops::Base

#endif
