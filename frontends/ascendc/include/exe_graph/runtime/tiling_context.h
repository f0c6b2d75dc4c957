/* tiling_context.h - what an operator's inference and tiling functions are called with.
 *
 * An index is of one of two sorts. That of GetInputShape counts the tensors that are there, so an
 * absent input shifts those after it. That of the Required, Optional and Dynamic calls counts the
 * inputs of the definition. */
#ifndef ASCSIM_EXE_GRAPH_RUNTIME_TILING_CONTEXT_H
#define ASCSIM_EXE_GRAPH_RUNTIME_TILING_CONTEXT_H

#include "exe_graph/runtime/tensor.h"
#include "platform/platform_infos_def.h"

namespace gert {

class AnchorInstanceInfo {
public:
    AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}
    size_t GetInstanceStart() const { return start_; }
    size_t GetInstanceNum() const { return count_; }

private:
    size_t start_, count_;
};

} // namespace gert

namespace ascsim {

/* The inputs or the outputs of a call. */
struct Side {
    std::vector<gert::Tensor *> tensors; /* an absent output keeps its place, with a null */
    std::vector<gert::AnchorInstanceInfo> anchors;

    gert::Tensor *at(size_t i) const { return i < tensors.size() ? tensors[i] : nullptr; }
    gert::Tensor *at(size_t i, size_t member) const
    {
        bool exists = anchor(i) && member < anchors[i].GetInstanceNum();
        return exists ? at(anchors[i].GetInstanceStart() + member) : nullptr;
    }
    const gert::AnchorInstanceInfo *anchor(size_t i) const
    {
        return i < anchors.size() ? &anchors[i] : nullptr;
    }
};

} // namespace ascsim

/* The four ways to name an input, for a getter that is `of(tensor)`. */
#define ASCSIM_INPUT_GETTERS(Result, What, of)                  \
    Result GetInput##What(size_t i) const                       \
    {                                                           \
        return of(node_->inputs.at(i));                         \
    }                                                           \
    Result GetRequiredInput##What(size_t i) const               \
    {                                                           \
        return of(node_->inputs.at(i, 0));                      \
    }                                                           \
    Result GetOptionalInput##What(size_t i) const               \
    {                                                           \
        return of(node_->inputs.at(i, 0));                      \
    }                                                           \
    Result GetDynamicInput##What(size_t i, size_t member) const \
    {                                                           \
        return of(node_->inputs.at(i, member));                 \
    }

namespace gert {

class ComputeNodeInfo {
public:
    const char *GetNodeType() const { return type; }
    const char *GetNodeName() const { return type; }
    size_t GetInputsNum() const { return inputs.tensors.size(); }
    size_t GetOutputsNum() const { return outputs.tensors.size(); }
    size_t GetIrInputsNum() const { return inputs.anchors.size(); }
    size_t GetIrOutputsNum() const { return outputs.anchors.size(); }
    const AnchorInstanceInfo *GetInputInstanceInfo(size_t i) const { return inputs.anchor(i); }
    const AnchorInstanceInfo *GetOutputInstanceInfo(size_t i) const { return outputs.anchor(i); }
    const CompileTimeTensorDesc *GetInputTdInfo(size_t i) const { return inputs.at(i); }
    const CompileTimeTensorDesc *GetOutputTdInfo(size_t i) const { return outputs.at(i); }
    const RuntimeAttrs *GetAttrs() const { return &attributes; }

    const char *type;
    ascsim::Side inputs, outputs;
    RuntimeAttrs attributes;
};

class ExtendedKernelContext {
public:
    explicit ExtendedKernelContext(const ComputeNodeInfo *node) : node_(node) {}

    const ComputeNodeInfo *GetComputeNodeInfo() const { return node_; }
    const char *GetNodeType() const { return node_->type; }
    const char *GetNodeName() const { return node_->type; }
    const char *GetKernelType() const { return node_->type; }
    const char *GetKernelName() const { return node_->type; }
    size_t GetComputeNodeInputNum() const { return node_->GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return node_->GetOutputsNum(); }
    auto GetIrInputInstanceInfo(size_t i) const { return node_->inputs.anchor(i); }
    auto GetIrOutputInstanceInfo(size_t i) const { return node_->outputs.anchor(i); }
    const RuntimeAttrs *GetAttrs() const { return &node_->attributes; }

    ASCSIM_INPUT_GETTERS(const CompileTimeTensorDesc *, Desc, )
    const CompileTimeTensorDesc *GetOutputDesc(size_t i) const { return node_->outputs.at(i); }

protected:
    const ComputeNodeInfo *node_;
};

class InferShapeContext : public ExtendedKernelContext {
    static Shape *shape_of(Tensor *t) { return t ? &t->MutableOriginShape() : nullptr; }

public:
    using ExtendedKernelContext::ExtendedKernelContext;
    ASCSIM_INPUT_GETTERS(const Shape *, Shape, shape_of)
    ASCSIM_INPUT_GETTERS(const Tensor *, Tensor, )
    Shape *GetOutputShape(size_t i) const { return shape_of(node_->outputs.at(i)); }
};

class InferDataTypeContext : public ExtendedKernelContext {
    static ge::DataType type_of(Tensor *t) { return t ? t->GetDataType() : ge::DT_UNDEFINED; }

public:
    using ExtendedKernelContext::ExtendedKernelContext;
    ASCSIM_INPUT_GETTERS(ge::DataType, DataType, type_of)
    ge::DataType GetOutputDataType(size_t i) const { return type_of(node_->outputs.at(i)); }

    ge::graphStatus SetOutputDataType(size_t i, ge::DataType type)
    {
        if (!node_->outputs.at(i))
            return ge::GRAPH_PARAM_INVALID;
        node_->outputs.at(i)->SetDataType(type);
        return ge::GRAPH_SUCCESS;
    }
};

/* Shapes are always known here, so the functions that take this are compiled and never called. */
class InferShapeRangeContext : public ExtendedKernelContext {
public:
    ASCSIM_INPUT_GETTERS(const Range<Shape> *, ShapeRange, none<Shape>)
    ASCSIM_INPUT_GETTERS(const TensorRange *, TensorRange, none<Tensor>)
    Range<Shape> *GetOutputShapeRange(size_t) { return nullptr; }

private:
    template <typename T> static Range<T> *none(Tensor *) { return nullptr; }
};

class TilingParseContext : public ExtendedKernelContext {
public:
    TilingParseContext(const ComputeNodeInfo *node, void *info)
        : ExtendedKernelContext(node), info_(info)
    {}

    const char *GetCompiledJson() const { return "{}"; }
    template <typename T> T *GetCompiledInfo() const { return (T *)info_; }
    fe::PlatFormInfos *GetPlatformInfo() const { return &platform_; }

private:
    void *info_;
    mutable fe::PlatFormInfos platform_;
};

class TilingData {
public:
    size_t GetCapacity() const { return words_.size() * sizeof words_[0]; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }
    void *GetData() { return words_.data(); }
    const void *GetData() const { return words_.data(); }

    void *Expand(size_t size)
    {
        if (size_ > GetCapacity() || size > GetCapacity() - size_)
            return nullptr;
        size_ += size;
        return (char *)GetData() + size_ - size;
    }

    template <typename T> ge::graphStatus Append(const T &value) { return Append(&value, 1); }
    template <typename T> ge::graphStatus Append(const T *values, size_t count)
    {
        void *room = count <= GetCapacity() ? Expand(count * sizeof(T)) : nullptr;
        if (room)
            memcpy(room, values, count * sizeof(T));
        return room ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
    }

private:
    std::vector<uint64_t> words_ = std::vector<uint64_t>(1 << 15);
    size_t size_ = 0;
};

#define ASCSIM_SETTING(Type, Name, initial) \
private:                                    \
    Type Name##_ = initial;                 \
                                            \
public:                                     \
    Type Get##Name() const                  \
    {                                       \
        return Name##_;                     \
    }                                       \
    ge::graphStatus Set##Name(Type value)   \
    {                                       \
        Name##_ = value;                    \
        return ge::GRAPH_SUCCESS;           \
    }

class TilingContext : public ExtendedKernelContext {
    static const StorageShape *shape_of(Tensor *t) { return t ? &t->GetShape() : nullptr; }

public:
    TilingContext(const ComputeNodeInfo *node, const void *info)
        : ExtendedKernelContext(node), info_(info)
    {}

    ASCSIM_INPUT_GETTERS(const StorageShape *, Shape, shape_of)
    ASCSIM_INPUT_GETTERS(const Tensor *, Tensor, )
    const StorageShape *GetOutputShape(size_t i) const { return shape_of(node_->outputs.at(i)); }

    const void *GetCompileInfo() const { return info_; }
    template <typename T> const T *GetCompileInfo() const { return (const T *)info_; }
    fe::PlatFormInfos *GetPlatformInfo() const { return &platform_; }
    int32_t GetDeterministic() const { return 0; }
    int32_t GetDeterministicLevel() const { return 0; }

    ASCSIM_SETTING(uint64_t, TilingKey, 0)
    ASCSIM_SETTING(uint32_t, BlockDim, 0)
    ASCSIM_SETTING(uint32_t, AicpuBlockDim, 0)
    ASCSIM_SETTING(uint32_t, ScheduleMode, 0)
    ASCSIM_SETTING(uint32_t, LocalMemorySize, 0)
    ASCSIM_SETTING(uint32_t, DynUBufSize, 0)
    ASCSIM_SETTING(int32_t, TilingCond, 0)
    ASCSIM_SETTING(bool, NeedAtomic, false)
    bool NeedAtomic() const { return GetNeedAtomic(); }
    uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }

    TilingData *GetRawTilingData() { return &data_; }
    template <typename T> T *GetTilingData()
    {
        if (sizeof(T) > data_.GetCapacity())
            return nullptr;
        data_.SetDataSize(sizeof(T));
        return (T *)data_.GetData();
    }

    size_t GetWorkspaceNum() const { return workspace_count_; }
    size_t *GetWorkspaceSizes(size_t count)
    {
        if (count > workspaces_.size())
            return nullptr;
        workspace_count_ = count;
        return workspaces_.data();
    }

private:
    const void *info_;
    mutable fe::PlatFormInfos platform_;
    TilingData data_;
    std::array<size_t, 16> workspaces_ = {};
    size_t workspace_count_ = 0;
};

} // namespace gert

#undef ASCSIM_SETTING
#undef ASCSIM_INPUT_GETTERS

#endif
