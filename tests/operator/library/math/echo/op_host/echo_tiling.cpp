#include "../op_kernel/echo_tiling.h"
#include "../op_kernel/echo_key.h"
#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling_base/platform_facts.h"
#include "util/math_util.h"

using library::PlatformFacts;

static ge::graphStatus Parse(gert::TilingParseContext *context)
{
    context->GetCompiledInfo<PlatformFacts>()->Read(context->GetPlatformInfo());
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Tile(gert::TilingContext *context)
{
    const PlatformFacts *facts = context->GetCompileInfo<PlatformFacts>();
    OP_CHECK_NULL_WITH_CONTEXT(context, facts);
    const gert::RuntimeAttrs *attrs = context->GetAttrs();
    int64_t depth = *attrs->GetAttrPointer<int64_t>(0);
    OP_CHECK_IF(depth < 0, OP_LOGE(context, "depth is %ld", depth), return ge::GRAPH_FAILED);
    const gert::Shape &x = context->GetInputShape(0)->GetOriginShape();
    auto axes = attrs->GetListInt(4);
    auto pair = attrs->GetListListInt(5)->Get(1);
    *context->GetTilingData<EchoTiling>() = {{
        (int64_t)facts->cubes,
        (int64_t)facts->vectors,
        (int64_t)facts->ub,
        x[0] * 1000 + x[1],
        context->GetOptionalInputDesc(1) != nullptr,
        context->GetInputShape(1)->GetStorageShape().GetShapeSize(), /* of bias, or of lengths */
        context->GetRequiredInputTensor(2)->GetData<int64_t>()[1],
        (int64_t)(*attrs->GetFloat(1) * 100),
        attrs->GetStr(3)[strlen(attrs->GetStr(3)) - 1],
        axes->GetData()[axes->GetSize() - 1],
        ((const int64_t *)pair->GetData())[pair->GetSize() - 1],
        Ops::Base::CeilAlign<int64_t>(x[1], 7),
    }};
    context->SetBlockDim(1);
    context->GetWorkspaceSizes(1)[0] = 0;
    ASCENDC_TPL_SEL_PARAM(context, context->GetInputDesc(0)->GetDataType(), depth,
                          *attrs->GetBool(2));
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Echo).Tiling(Tile).TilingParse<PlatformFacts>(Parse);
