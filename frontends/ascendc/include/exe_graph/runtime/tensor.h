/* tensor.h - shapes, tensors and attributes, as an operator's host functions see them. */
#ifndef ASCSIM_EXE_GRAPH_RUNTIME_TENSOR_H
#define ASCSIM_EXE_GRAPH_RUNTIME_TENSOR_H

#include "graph/tensor.h"
#include "securec.h"

/* More than is needed here: operators lean on what the vendor's headers include. */
#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

namespace gert {

class Shape {
public:
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

    Shape() = default;
    Shape(const std::initializer_list<int64_t> &dims)
    {
        for (int64_t dim : dims)
            AppendDim(dim);
    }

    size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank) { rank_ = rank; }
    bool IsScalar() const { return rank_ == 0; }
    void SetScalar() { rank_ = 0; }

    int64_t GetDim(size_t index) const { return index < kMaxDimNum ? dims_[index] : INT64_MIN; }
    const int64_t &operator[](size_t index) const { return dims_[index]; }
    int64_t &operator[](size_t index) { return dims_[index]; }

    void SetDim(size_t index, int64_t value)
    {
        if (index >= kMaxDimNum)
            return;
        dims_[index] = value;
        rank_ = std::max(rank_, index + 1);
    }

    Shape &AppendDim(int64_t value)
    {
        SetDim(rank_, value);
        return *this;
    }

    int64_t GetShapeSize() const
    {
        int64_t size = 1;
        for (size_t i = 0; i < rank_; i++)
            if (__builtin_mul_overflow(size, GetDim(i), &size))
                return kInvalidDimValue;
        return size;
    }

    bool operator!=(const Shape &other) const { return !(*this == other); }
    bool operator==(const Shape &other) const
    {
        return rank_ == other.rank_ && std::equal(dims_, dims_ + rank_, other.dims_);
    }

private:
    size_t rank_ = 0;
    int64_t dims_[kMaxDimNum] = {};
};

class StorageShape {
public:
    StorageShape() = default;
    StorageShape(const std::initializer_list<int64_t> &origin,
                 const std::initializer_list<int64_t> &storage)
        : origin_(origin), storage_(storage)
    {}

    const Shape &GetOriginShape() const { return origin_; }
    const Shape &GetStorageShape() const { return storage_; }
    const Shape &GetShape() const { return origin_; }
    Shape &MutableOriginShape() { return origin_; }
    Shape &MutableStorageShape() { return storage_; }

    bool operator!=(const StorageShape &other) const { return !(*this == other); }
    bool operator==(const StorageShape &other) const
    {
        return origin_ == other.origin_ && storage_ == other.storage_;
    }

private:
    Shape origin_, storage_;
};

struct ExpandDimsType {};

class StorageFormat {
public:
    StorageFormat() = default;
    StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType &)
        : origin_(origin), storage_(storage)
    {}

    ge::Format GetOriginFormat() const { return origin_; }
    ge::Format GetStorageFormat() const { return storage_; }
    void SetOriginFormat(ge::Format format) { origin_ = format; }
    void SetStorageFormat(ge::Format format) { storage_ = format; }

private:
    ge::Format origin_ = ge::FORMAT_ND, storage_ = ge::FORMAT_ND;
};

class CompileTimeTensorDesc {
public:
    ge::DataType GetDataType() const { return type_; }
    const StorageFormat &GetFormat() const { return format_; }
    ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
    ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
    void SetDataType(ge::DataType type) { type_ = type; }
    void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }
    void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }

protected:
    ge::DataType type_ = ge::DT_UNDEFINED;
    StorageFormat format_;
};

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };
using TensorAddress = void *;

/* Only an input that is declared value-dependent has data. */
class Tensor : public CompileTimeTensorDesc {
public:
    Tensor() = default;
    Tensor(const StorageShape &shape, const StorageFormat &format, TensorPlacement placement,
           ge::DataType type, TensorAddress data)
        : shape_(shape), placement_(placement), data_(data)
    {
        format_ = format;
        type_ = type;
    }
    Tensor(const StorageShape &shape, const StorageFormat &format, ge::DataType type)
        : Tensor(shape, format, kTensorPlacementEnd, type, nullptr)
    {}

    const StorageShape &GetShape() const { return shape_; }
    StorageShape &GetShape() { return shape_; }
    const Shape &GetOriginShape() const { return shape_.GetOriginShape(); }
    const Shape &GetStorageShape() const { return shape_.GetStorageShape(); }
    Shape &MutableOriginShape() { return shape_.MutableOriginShape(); }
    Shape &MutableStorageShape() { return shape_.MutableStorageShape(); }
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    size_t GetSize() const { return (size_t)ge::GetSizeInBytes(GetShapeSize(), type_); }

    TensorPlacement GetPlacement() const { return placement_; }
    const void *GetAddr() const { return data_; }
    void *GetAddr() { return data_; }
    template <typename T> const T *GetData() const { return (const T *)data_; }
    template <typename T> T *GetData() { return (T *)data_; }

private:
    StorageShape shape_;
    TensorPlacement placement_ = kTensorPlacementEnd;
    void *data_ = nullptr;
};

template <typename T> class Range {
public:
    Range() = default;
    Range(T *least, T *greatest) : least_(least), greatest_(greatest) {}
    explicit Range(T *only) : Range(only, only) {}
    T *GetMin() const { return least_; }
    T *GetMax() const { return greatest_; }
    void SetMin(T *least) { least_ = least; }
    void SetMax(T *greatest) { greatest_ = greatest; }

private:
    T *least_ = nullptr, *greatest_ = nullptr;
};

using TensorRange = Range<Tensor>;

class ContinuousVector {
public:
    ContinuousVector(void *items, size_t size) : items_(items), size_(size) {}
    size_t GetSize() const { return size_; }
    size_t GetCapacity() const { return size_; }
    const void *GetData() const { return items_; }
    void *MutableData() { return items_; }

private:
    void *items_;
    size_t size_;
};

template <typename T> class TypedContinuousVector : public ContinuousVector {
public:
    const T *GetData() const { return (const T *)ContinuousVector::GetData(); }
    T *MutableData() { return (T *)ContinuousVector::MutableData(); }
};

class ContinuousVectorVector {
public:
    size_t GetSize() const { return ascsim_rows.size(); }
    const ContinuousVector *Get(size_t i) const
    {
        return i < GetSize() ? &ascsim_rows[i] : nullptr;
    }

    std::vector<ContinuousVector> ascsim_rows;
};

class RuntimeAttrs {
public:
    size_t GetAttrNum() const { return ascsim_values.size(); }
    template <typename T> const T *GetAttrPointer(size_t i) const
    {
        return i < GetAttrNum() ? (const T *)ascsim_values[i] : nullptr;
    }

    const int64_t *GetInt(size_t i) const { return GetAttrPointer<int64_t>(i); }
    const float *GetFloat(size_t i) const { return GetAttrPointer<float>(i); }
    const bool *GetBool(size_t i) const { return GetAttrPointer<bool>(i); }
    const char *GetStr(size_t i) const { return GetAttrPointer<char>(i); }
    auto GetListInt(size_t i) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(i); }
    auto GetListFloat(size_t i) const { return GetAttrPointer<TypedContinuousVector<float>>(i); }
    auto GetListBool(size_t i) const { return GetAttrPointer<TypedContinuousVector<bool>>(i); }
    auto GetListListInt(size_t i) const { return GetAttrPointer<ContinuousVectorVector>(i); }

    std::vector<const void *> ascsim_values;
};

} // namespace gert

#endif
