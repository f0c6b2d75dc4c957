/* Sums doubles each tensor of a list, and adds to a total in place. Its mode makes it go wrong. */
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Steps)
TILING_DATA_FIELD_DEF(uint8_t, unused);
TILING_DATA_FIELD_DEF_ARR(uint16_t, 2, factors);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(StepsOp, Steps)

BEGIN_TILING_DATA_DEF(SumsTiling)
TILING_DATA_FIELD_DEF(uint8_t, count);
TILING_DATA_FIELD_DEF_STRUCT(Steps, steps);
TILING_DATA_FIELD_DEF(uint8_t, step);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softmax);
TILING_DATA_FIELD_DEF(int32_t, last);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Sums, SumsTiling)

BEGIN_TILING_DATA_DEF(ShortTiling)
TILING_DATA_FIELD_DEF(int32_t, addend);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Sums_20, ShortTiling)

static ge::graphStatus Tile(gert::TilingContext *context)
{
    std::string mode = context->GetAttrs()->GetStr(0);
    if (mode == "crash")
        abort();
    if (mode == "exit")
        exit(7);
    gert::TilingData *raw = context->GetRawTilingData();
    SumsTiling tiling;
    tiling.SetDataPtr(raw->GetData());
    const uint16_t factors[] = {9, 2};
    tiling.set_count(context->GetIrInputInstanceInfo(0)->GetInstanceNum());
    tiling.steps.set_factors(factors);
    tiling.set_step(1);
    tiling.softmax.set_srcK(30);
    tiling.set_last(400);
    raw->SetDataSize(mode == "unsized" ? 0 : tiling.GetDataSize());
    if (mode == "short") {
        ShortTiling other;
        other.set_addend(5);
        other.SaveToBuffer(raw->GetData(), raw->GetCapacity());
        raw->SetDataSize(other.GetDataSize());
    }
    context->SetTilingKey(mode == "short" ? 20 : mode == "unknown" ? 30 : 10);
    context->SetBlockDim(mode == "idle" ? 0 : 1);
    context->GetWorkspaceSizes(1)[0] = (16 << 20) + (mode == "cramped" ? 0 : 4);
    return ge::GRAPH_SUCCESS;
}

} // namespace optiling

namespace ops {

struct Sums : OpDef {
    explicit Sums(const char *name) : OpDef(name)
    {
        Input("x").ParamType(DYNAMIC).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Input("total").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Output("y").ParamType(DYNAMIC).Follow("x");
        Output("total").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Attr("mode").AttrType(OPTIONAL).String("");
        AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};
OP_ADD(Sums);

} // namespace ops
