/* operator.h - the graph engine's view of an operator. Functions such as that of SetCheckSupport
 * take one, and are compiled with the rest of the host code; but nothing here builds a graph, so
 * no Operator can be made and they are never called. */
#ifndef ASCSIM_GRAPH_OPERATOR_H
#define ASCSIM_GRAPH_OPERATOR_H

#include "graph/tensor.h"

namespace ge {

class TensorDesc {
public:
    explicit TensorDesc(Shape shape = {}, Format format = FORMAT_ND, DataType type = DT_FLOAT)
        : shape_(shape), format_(format), type_(type)
    {}

    Shape GetShape() const { return shape_; }
    Shape GetOriginShape() const { return shape_; }
    Format GetFormat() const { return format_; }
    Format GetOriginFormat() const { return format_; }
    DataType GetDataType() const { return type_; }
    void SetShape(const Shape &shape) { shape_ = shape; }
    void SetFormat(Format format) { format_ = format; }
    void SetDataType(DataType type) { type_ = type; }

private:
    Shape shape_;
    Format format_;
    DataType type_;
};

class Operator {
public:
    Operator() = delete;

#define ASCSIM_UNREACHED(Result, Name) \
    template <typename... Values> Result Name(Values &&...) const { __builtin_trap(); }
    ASCSIM_UNREACHED(TensorDesc, GetInputDesc)
    ASCSIM_UNREACHED(TensorDesc, GetInputDescByName)
    ASCSIM_UNREACHED(TensorDesc, GetDynamicInputDesc)
    ASCSIM_UNREACHED(TensorDesc, GetOutputDesc)
    ASCSIM_UNREACHED(TensorDesc, GetOutputDescByName)
    ASCSIM_UNREACHED(size_t, GetInputsSize)
    ASCSIM_UNREACHED(size_t, GetOutputsSize)
    ASCSIM_UNREACHED(graphStatus, GetAttr)
    ASCSIM_UNREACHED(graphStatus, GetName)
    ASCSIM_UNREACHED(graphStatus, GetOpType)
#undef ASCSIM_UNREACHED
};

} // namespace ge

#endif
