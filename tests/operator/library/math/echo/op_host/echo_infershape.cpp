#include "register/op_impl_registry.h"

static ge::graphStatus InferShape(gert::InferShapeContext *context)
{
    *context->GetOutputShape(0) = {*context->GetRequiredInputTensor(2)->GetData<int64_t>()};
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferType(gert::InferDataTypeContext *context)
{
    return context->SetOutputDataType(0, ge::DT_INT64);
}

IMPL_OP_INFERSHAPE(Echo).InferShape(InferShape).InferDataType(InferType);
