/* tensor.h - the shapes that the tiling functions of the high-level API take. */
#ifndef ASCSIM_GRAPH_TENSOR_H
#define ASCSIM_GRAPH_TENSOR_H

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class Shape {
public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t> &dims) : dims_(dims) {}

    size_t GetDimNum() const { return dims_ == UNKNOWN_RANK ? 0 : dims_.size(); }
    int64_t GetDim(size_t index) const { return index < dims_.size() ? dims_[index] : 0; }
    std::vector<int64_t> GetDims() const { return dims_; }

    graphStatus SetDim(size_t index, int64_t value)
    {
        if (index >= dims_.size())
            return GRAPH_FAILED;
        dims_[index] = value;
        return GRAPH_SUCCESS;
    }

    /* -1 if a dimension is unknown; 0 if there are none, or the product overflows. */
    int64_t GetShapeSize() const
    {
        int64_t size = !dims_.empty();
        for (int64_t dim : dims_) {
            if (dim == UNKNOWN_DIM || dim == UNKNOWN_DIM_NUM)
                return UNKNOWN_DIM;
            if (__builtin_mul_overflow(size, dim, &size))
                return 0;
        }
        return size;
    }

private:
    std::vector<int64_t> dims_;
};

} // namespace ge

#endif
