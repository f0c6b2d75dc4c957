/* tensor_list.h - an argument that is a list of tensors.
 *
 * In 64-bit words: the offset in bytes of the tensors' addresses; for each tensor, its rank and
 * above that the length of the list or its index, and then its shape; and the addresses. */
#ifndef ASCSIM_BASIC_API_TENSOR_LIST_H
#define ASCSIM_BASIC_API_TENSOR_LIST_H

#include "tensor.h"

namespace AscendC {

template <typename T> class TensorDesc {
public:
    __aicore__ TensorDesc() {}

    __aicore__ void SetShapeAddr(uint64_t *shape) { shape_ = shape; }
    __aicore__ uint64_t GetDim() { return rank_; }
    __aicore__ uint64_t GetIndex() { return index_; }
    __aicore__ uint64_t GetShape(uint32_t dim) { return shape_[dim]; }
    __aicore__ __gm__ T *GetDataPtr() { return data_; }

    /* The vendor's gives the tensor its size in bytes. */
    __aicore__ GlobalTensor<T> GetDataObj()
    {
        uint32_t size = sizeof(T);
        for (uint32_t dim = 0; dim < rank_; dim++)
            size *= shape_[dim];
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data_, size);
        return tensor;
    }

private:
    friend class ListTensorDesc;

    uint32_t rank_ = 0, index_ = 0;
    uint64_t *shape_ = nullptr;
    __gm__ T *data_ = nullptr;
};

class ListTensorDesc {
public:
    __aicore__ ListTensorDesc() {}

    /* The length and the number of shapes are only for the vendor's debugging mode. */
    __aicore__ ListTensorDesc(__gm__ void *list, uint32_t = UINT32_MAX, uint32_t = UINT32_MAX)
    {
        Init(list);
    }

    __aicore__ void Init(__gm__ void *list, uint32_t = UINT32_MAX, uint32_t = UINT32_MAX)
    {
        __gm__ uint64_t *words = (__gm__ uint64_t *)list;
        shapes_ = words + 1;
        addresses_ = words + words[0] / sizeof(uint64_t);
        rank_ = uint32_t(shapes_[0]);
        count_ = shapes_[0] >> 32;
        if (count_ == 0)
            count_ = (*(addresses_ - ShapeWords()) >> 32) + 1;
    }

    __aicore__ uint32_t GetSize() { return count_; }

    template <typename T> __aicore__ __gm__ T *GetDataPtr(uint32_t index)
    {
        return (__gm__ T *)addresses_[index];
    }

    template <typename T> __aicore__ void GetDesc(TensorDesc<T> &desc, uint32_t index)
    {
        desc.rank_ = rank_;
        desc.index_ = index;
        desc.data_ = GetDataPtr<T>(index);
        for (uint32_t dim = 0; dim < rank_; dim++)
            desc.shape_[dim] = shapes_[index * ShapeWords() + 1 + dim];
    }

private:
    __aicore__ uint32_t ShapeWords() const { return 1 + Std::max(rank_, 1U); }

    __gm__ uint64_t *shapes_ = nullptr, *addresses_ = nullptr;
    uint32_t rank_ = 0, count_ = 0;
};

} // namespace AscendC

#endif
