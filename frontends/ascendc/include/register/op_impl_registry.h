/* op_impl_registry.h - the functions of each operator, as IMPL_OP and its kin register them. */
#ifndef ASCSIM_REGISTER_OP_IMPL_REGISTRY_H
#define ASCSIM_REGISTER_OP_IMPL_REGISTRY_H

#include "exe_graph/runtime/tiling_context.h"

namespace ascsim {

struct Implementation {
    ge::graphStatus (*infer_shape)(gert::InferShapeContext *);
    ge::graphStatus (*infer_type)(gert::InferDataTypeContext *);
    ge::graphStatus (*tiling)(gert::TilingContext *);
    ge::graphStatus (*parse)(gert::TilingParseContext *);
    void *(*make_info)();
    uint64_t reads_values; /* a bit for each input */
};

inline Implementation &implementation_of(const std::string &type)
{
    static std::map<std::string, Implementation> all;
    return all[type];
}

} // namespace ascsim

namespace gert {

class OpImplRegisterV2 {
    using Self = OpImplRegisterV2;
    using Indices = std::initializer_list<int32_t>;

public:
    using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext *);
    using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext *);
    using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext *);
    using TilingKernelFunc = ge::graphStatus (*)(TilingContext *);
    using TilingParseFunc = ge::graphStatus (*)(TilingParseContext *);

    explicit OpImplRegisterV2(const char *type) : to_(&ascsim::implementation_of(type)) {}

    Self &InferShape(InferShapeKernelFunc function) { return set(to_->infer_shape, function); }
    Self &InferDataType(InferDataTypeKernelFunc function) { return set(to_->infer_type, function); }
    Self &Tiling(TilingKernelFunc function, size_t = 0) { return set(to_->tiling, function); }

    template <typename Info> Self &TilingParse(TilingParseFunc function)
    {
        to_->make_info = []() -> void * { return new Info(); };
        return set(to_->parse, function);
    }

    Self &InputsDataDependency(Indices inputs)
    {
        for (int32_t index : inputs)
            to_->reads_values |= index >= 0 && index < 64 ? UINT64_C(1) << index : 0;
        return *this;
    }

    Self &TilingInputsDataDependency(Indices inputs, Indices = {})
    {
        return InputsDataDependency(inputs);
    }

    Self &InferOutDataTypeSameWithFirstInput()
    {
        return InferDataType([](InferDataTypeContext *context) {
            for (size_t i = 0; i < context->GetComputeNodeOutputNum(); i++)
                context->SetOutputDataType(i, context->GetInputDataType(0));
            return ge::GRAPH_SUCCESS;
        });
    }

    ascsim::Implementation &ascsim_implementation() { return *to_; }

    /* These matter only in a graph. */
    Self &InferShapeRange(InferShapeRangeKernelFunc) { return *this; }
    Self &OutputShapeDependOnCompute(Indices) { return *this; }
    Self &HostInputs(Indices) { return *this; }
    template <typename Function> Self &GenSimplifiedKey(Function) { return *this; }
    template <typename... Default> Self &PrivateAttr(const char *, Default...) { return *this; }

private:
    template <typename T> Self &set(T &slot, T value)
    {
        slot = value;
        return *this;
    }

    ascsim::Implementation *to_;
};

using OpImplKernelRegistry = OpImplRegisterV2;

enum TilingPlacement : int32_t { TILING_ON_HOST, TILING_ON_AICPU };

} // namespace gert

#define ASCSIM_IMPL_OP_NUMBERED(type, number) \
    static ::gert::OpImplRegisterV2 ascsim_impl_##number = ::gert::OpImplRegisterV2(type)
#define ASCSIM_IMPL_OP(type, number) ASCSIM_IMPL_OP_NUMBERED(type, number)

#define IMPL_OP(type) ASCSIM_IMPL_OP(#type, __COUNTER__)
#define IMPL_OP_OPTILING IMPL_OP
#define IMPL_OP_INFERSHAPE IMPL_OP

/* The same tiling for the AI CPU, which only a graph uses. */
#define DEVICE_IMPL_OP_OPTILING(type) ASCSIM_IMPL_OP(#type " on the device", __COUNTER__)

#endif
