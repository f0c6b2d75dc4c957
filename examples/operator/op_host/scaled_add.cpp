/* z = alpha * x + y, with y optional: the definition, shape inference and tiling.
 *
 *     ascsim run examples/operator --arg 'x=f32[100,37]' --arg 'y=f32[100,37]' --arg alpha=0.5
 *     ascsim run examples/operator examples/operator/cases.json */
#include "register/op_def_registry.h"
#include "scaled_add_tiling.h"
#include "tiling/platform/platform_ascendc.h"

#include <algorithm>

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext *context)
{
    constexpr uint32_t GRAIN = 256; /* elements, so that no two cores share a cache line */
    constexpr uint32_t BUFFERS = 6; /* three queues of two */
    const gert::Shape &shape = context->GetInputShape(0)->GetStorageShape();
    const gert::StorageShape *y = context->GetOptionalInputShape(1);
    if (shape.GetShapeSize() == 0 || (y && y->GetStorageShape() != shape))
        return ge::GRAPH_FAILED;

    platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    uint64_t ubSize;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubSize);
    uint32_t elementSize = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
    uint32_t total = shape.GetShapeSize(), stride = platform.GetCoreNumAiv() * GRAIN;
    uint32_t blockLength = (total + stride - 1) / stride * GRAIN;

    ScaledAddTiling tiling;
    tiling.set_totalLength(total);
    tiling.set_blockLength(blockLength);
    tiling.set_tileLength(
        std::min<uint32_t>(blockLength, ubSize / BUFFERS / elementSize / GRAIN * GRAIN));
    tiling.set_alpha(*context->GetAttrs()->GetFloat(0));
    gert::TilingData *raw = context->GetRawTilingData();
    tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    raw->SetDataSize(tiling.GetDataSize());

    context->SetBlockDim((total + blockLength - 1) / blockLength);
    context->SetTilingKey(y ? 2 : 1);
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

} // namespace optiling

static ge::graphStatus InferShape(gert::InferShapeContext *context)
{
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

namespace ops {

class ScaledAdd : public OpDef {
public:
    explicit ScaledAdd(const char *name) : OpDef(name)
    {
        const std::vector<ge::DataType> types = {ge::DT_FLOAT16, ge::DT_FLOAT};
        const std::vector<ge::Format> formats = {ge::FORMAT_ND, ge::FORMAT_ND};
        Input("x").ParamType(REQUIRED).DataType(types).Format(formats);
        Input("y").ParamType(OPTIONAL).DataType(types).Format(formats);
        Output("z").ParamType(REQUIRED).DataType(types).Format(formats);
        Attr("alpha").AttrType(OPTIONAL).Float(1);
        SetInferShape(InferShape);
        AICore().SetTiling(optiling::Tile);
        AICore().AddConfig("ascend910b").AddConfig("ascend910_93").AddConfig("ascend950");
    }
};

OP_ADD(ScaledAdd);

} // namespace ops
