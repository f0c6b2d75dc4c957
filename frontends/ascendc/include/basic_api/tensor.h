/* tensor.h - GlobalTensor and LocalTensor.
 *
 * A LocalTensor's address carries the handle of the buffer that it came from (isa/address.h).
 * Slices and calls pass it on, so that findings name the user's variable and know its bounds. */
#ifndef ASCSIM_BASIC_API_TENSOR_H
#define ASCSIM_BASIC_API_TENSOR_H

#include "../kernel_tiling/data_format.h"
#include "layout.h"

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

/* The first two arguments of a ShapeInfo. */
#define ASCENDC_SHAPE(dims, ...) \
    dims, (const uint32_t[])     \
    {                            \
        __VA_ARGS__              \
    }

namespace AscendC {

using TBufHandle = uint8_t *;
using TEventID = int8_t;
using TTagType = int32_t;
constexpr TEventID INVALID_TEVENTID = -1;

enum class HardEvent : uint8_t;
enum class TBufState : uint8_t { FREE, OCCUPIED, ENQUE, DEQUE };

/* One buffer of a TPipe; a TBufHandle points at it. */
struct TBufType {
    TBufState state;
    HardEvent freeBufEvt;
    TEventID enQueEvtID, freeBufEvtID; /* of the flags that are set and not yet waited for */
    uint32_t address, dataLen;
    TTagType usertag;
    uint8_t bufId; /* its mutex, if its queue uses them */
};

struct TBuffAddr {
    uint32_t dataLen = 0;
    uint64_t bufferAddr = 0;
    TBufHandle bufferHandle = nullptr;
    uint8_t logicPos = 0;
};

struct ShapeInfo {
    ShapeInfo() = default;

    __aicore__ ShapeInfo(uint8_t dims, const uint32_t sizes[], uint8_t originalDims,
                         const uint32_t originalSizes[], DataFormat format)
        : shapeDim(dims), originalShapeDim(originalDims), dataFormat(format)
    {
        for (int i = 0; i < dims; i++)
            shape[i] = sizes[i];
        for (int i = 0; i < originalDims; i++)
            originalShape[i] = originalSizes[i];
    }

    __aicore__ ShapeInfo(uint8_t dims, const uint32_t sizes[], DataFormat format = DataFormat::ND)
        : ShapeInfo(dims, sizes, dims, sizes, format)
    {}

    uint8_t shapeDim = 0, originalShapeDim = 0;
    uint32_t shape[K_MAX_SHAPE_DIM], originalShape[K_MAX_SHAPE_DIM];
    DataFormat dataFormat;
};

__aicore__ inline uint64_t GetShapeSize(const ShapeInfo &info)
{
    uint64_t size = 1;
    for (int i = 0; i < info.shapeDim; i++)
        size *= info.shape[i];
    return size;
}

enum class CacheMode {
    CACHE_MODE_DISABLE,
    CACHE_MODE_NORMAL,
    CACHE_MODE_LAST,
    CACHE_MODE_PERSISTENT = 4,
};
enum class CacheRwMode { READ = 1, WRITE, RW };

} // namespace AscendC

namespace ascsim {

/* The address of an allocation, named after the user's variable. */
__aicore__ inline uint64_t named_address(TPosition position, uint32_t offset, uint32_t size)
{
    Hardware memory = GetPhyType(position);
    return capacity(memory) ? op("buffer", memory, offset, whole_blocks(size), "") : offset;
}

__aicore__ inline void check_fits(Hardware memory, uint64_t offset, uint64_t size)
{
    if (capacity(memory) && offset + size > capacity(memory))
        op("trap", Rule::out_of_bounds,
           "allocating {} bytes at offset {} overflows a memory of {} bytes", size, offset,
           capacity(memory));
}

/* Scalar accesses to an element. They are instructions rather than dereferences so that the
 * optimiser neither merges nor moves them. */
template <typename T, Hardware Memory> struct Element {
    using Word = word_for<T>;
    static_assert(sizeof(Word) == sizeof(T), "an element has 1, 2, 4 or 8 bytes");

    __aicore__ static T get(uint64_t base, int64_t index)
    {
        if constexpr (Memory == Hardware::GM)
            return from_bits<T>(op<Word>("ld", base + index * sizeof(T)));
        else
            return from_bits<T>(op<Word>("ld_ub", base + index * sizeof(T)));
    }

    __aicore__ static void set(uint64_t base, int64_t index, T value)
    {
        if constexpr (Memory == Hardware::GM)
            op<Word>("st", to_bits(value), base + index * sizeof(T));
        else
            op<Word>("st_ub", to_bits(value), base + index * sizeof(T));
    }
};

template <Hardware Memory> struct Element<int4b_t, Memory> {
    using Byte = Element<uint8_t, Memory>;

    __aicore__ static int4b_t get(uint64_t base, int64_t index)
    {
        return Byte::get(base, index >> 1) >> 4 * (index & 1);
    }

    __aicore__ static void set(uint64_t base, int64_t index, int4b_t value)
    {
        int shift = 4 * (index & 1);
        uint8_t neighbour = Byte::get(base, index >> 1) & 0xf0 >> shift;
        Byte::set(base, index >> 1, neighbour | value.storage << shift);
    }
};

/* What a tensor has besides its address, if its type is a TensorTrait. */
template <typename T> class WithTrait {};

template <typename T, TPosition Position, typename LayoutType>
class WithTrait<TensorTrait<T, Position, LayoutType>> {
    using Trait = TensorTrait<T, Position, LayoutType>;

public:
    __aicore__ Trait &GetTensorTrait() { return trait_; }
    __aicore__ const Trait &GetTensorTrait() const { return trait_; }
    __aicore__ void SetTensorTrait(const Trait &trait) { trait_ = trait; }
    __aicore__ auto GetLayout() const { return trait_.GetLayout(); }
    __aicore__ auto GetShape() const { return trait_.GetShape(); }
    __aicore__ auto GetStride() const { return trait_.GetStride(); }

private:
    Trait trait_;
};

/* The right-hand side of dst = a + b; see operators.h. */
template <typename Operation, typename T> struct Formula;

} // namespace ascsim

namespace AscendC {

template <typename Type> class GlobalTensor : public ascsim::WithTrait<Type> {
    using T = PrimT<Type>;

public:
    using PrimType = T;

    __aicore__ GlobalTensor() {}

    __aicore__ void SetGlobalBuffer(__gm__ T *buffer)
    {
        address_ = buffer;
        if (cacheMode_ != CacheMode::CACHE_MODE_NORMAL)
            SetL2CacheHint(cacheMode_);
    }

    __aicore__ void SetGlobalBuffer(__gm__ T *buffer, uint64_t size)
    {
        SetGlobalBuffer(buffer);
        bufferSize_ = size;
    }

    __aicore__ const __gm__ T *GetPhyAddr() const { return address_; }

    __aicore__ __gm__ T *GetPhyAddr(uint64_t offset) const
    {
        return (__gm__ T *)((uint64_t)address_ + ascsim::bytes_of<T>(offset));
    }

    __aicore__ GlobalTensor operator[](uint64_t offset) const
    {
        GlobalTensor slice = *this;
        slice.address_ = GetPhyAddr(offset);
        return slice;
    }

    __aicore__ void SetAddr(uint64_t offset) { address_ = GetPhyAddr(offset); }

    template <typename U> __aicore__ GlobalTensor<U> ReinterpretCast() const
    {
        static_assert(ascsim::on_950 || sizeof(U) == 0, "only the 950 reinterprets a GlobalTensor");
        GlobalTensor<U> view;
        view.SetGlobalBuffer((__gm__ PrimT<U> *)address_,
                             ascsim::elements_in<U>(ascsim::bytes_of<T>(bufferSize_)));
        view.cacheMode_ = cacheMode_;
        return view;
    }

    __aicore__ T GetValue(uint64_t index) const
    {
        return ascsim::Element<T, Hardware::GM>::get((uint64_t)address_, index);
    }

    __aicore__ void SetValue(uint64_t index, T value)
    {
        ascsim::Element<T, Hardware::GM>::set((uint64_t)address_, index, value);
    }

    __aicore__ __gm__ T &operator()(uint64_t index) const { return address_[index]; }

    __aicore__ uint64_t GetSize() const { return bufferSize_; }
    __aicore__ void SetShapeInfo(const ShapeInfo &info) { shapeInfo_ = info; }
    __aicore__ ShapeInfo GetShapeInfo() const { return shapeInfo_; }

    /* It changes only the time that copies take, and travels in the top bits of the address. */
    template <CacheRwMode = CacheRwMode::RW> __aicore__ void SetL2CacheHint(CacheMode mode)
    {
        constexpr uint64_t shift = 60, bypass = 4;
        uint64_t hint = mode == CacheMode::CACHE_MODE_DISABLE ? bypass : 0;
        address_ = (__gm__ T *)((uint64_t)address_ << (64 - shift) >> (64 - shift) | hint << shift);
        cacheMode_ = mode;
    }

    __gm__ T *address_ = nullptr;
    uint64_t bufferSize_ = 0;
    ShapeInfo shapeInfo_;
    CacheMode cacheMode_ = CacheMode::CACHE_MODE_NORMAL;
};

template <typename Type> class LocalTensor : public ascsim::WithTrait<Type> {
    using T = PrimT<Type>;

public:
    using PrimType = T;

    __aicore__ LocalTensor() {}

    __aicore__ LocalTensor(TPosition position, uint32_t offset, uint32_t size)
    {
        address_.dataLen = ascsim::bytes_of<T>(size);
        address_.bufferAddr = ascsim::named_address(position, offset, address_.dataLen);
        address_.logicPos = uint8_t(position);
    }

    /* For a TensorTrait, which has the position. */
    template <typename LayoutType, typename = std::enable_if_t<is_layout_v<LayoutType>>>
    __aicore__ LocalTensor(uint32_t offset, const LayoutType &layout)
        : LocalTensor(Type::tPos, offset, layout.GetSize())
    {
        if constexpr (__is_same(LayoutType, typename Type::LiteLayoutType))
            this->SetTensorTrait(layout);
    }

    template <typename Trait = Type, typename = std::enable_if_t<is_tensorTrait_v<Trait>>>
    __aicore__ LocalTensor(uint32_t offset)
        : LocalTensor(Type::tPos, offset, Type::LiteLayoutType::size)
    {}

    __aicore__ void SetAddr(const TBuffAddr &address) { address_ = address; }

    /* The position is set apart from this, so the tensor has no name and no bounds. */
    __aicore__ void InitBuffer(uint32_t offset, uint32_t size)
    {
        address_.bufferAddr = offset;
        SetSize(size);
    }

    __aicore__ uint64_t GetPhyAddr(uint32_t offset = 0) const
    {
        return uint32_t(address_.bufferAddr + ascsim::bytes_of<T>(offset));
    }

    /* Offsets wrap at 32 bits, so x[-8] steps back. */
    __aicore__ LocalTensor operator[](uint32_t offset) const
    {
        int32_t bytes = ascsim::bytes_of<T>(offset);
        LocalTensor slice = *this;
        slice.address_.bufferAddr += bytes;
        slice.address_.dataLen -= bytes;
        return slice;
    }

    template <typename U> __aicore__ LocalTensor<U> ReinterpretCast() const
    {
        LocalTensor<U> view;
        view.SetAddr(address_);
        if constexpr (is_tensorTrait_v<Type> && is_tensorTrait_v<U>)
            view.SetTensorTrait(this->GetLayout());
        return view;
    }

    template <typename U> __aicore__ void SetAddrWithOffset(LocalTensor<U> &src, uint32_t offset)
    {
        address_ = src.address_;
        address_.bufferAddr += offset * sizeof(PrimT<U>);
    }

    __aicore__ T GetValue(uint32_t index) const
    {
        if (!ScalarCanReach())
            return T(0);
        return ascsim::Element<T, Hardware::UB>::get(address_.bufferAddr, int32_t(index));
    }

    template <typename Value> __aicore__ void SetValue(uint32_t index, Value value) const
    {
        if (ScalarCanReach())
            ascsim::Element<T, Hardware::UB>::set(address_.bufferAddr, int32_t(index), T(value));
    }

    __aicore__ __ubuf__ T &operator()(uint32_t index) const
    {
        return *(__ubuf__ T *)(*this)[index].address_.bufferAddr;
    }

    template <typename Operation, typename U>
    __aicore__ void operator=(const ascsim::Formula<Operation, U> &formula)
    {
        formula.store_in(*this);
    }

    __aicore__ int32_t GetPosition() const { return address_.logicPos; }
    __aicore__ uint32_t GetSize() const { return ascsim::elements_in<T>(address_.dataLen); }
    __aicore__ void SetSize(uint32_t size) { address_.dataLen = ascsim::bytes_of<T>(size); }
    __aicore__ uint32_t GetLength() const { return address_.dataLen; }
    __aicore__ void SetBufferLen(uint32_t bytes) { address_.dataLen = bytes; }
    __aicore__ TBufHandle GetBufferHandle() const { return address_.bufferHandle; }
    __aicore__ void SetUserTag(TTagType tag) { ((TBufType *)GetBufferHandle())->usertag = tag; }
    __aicore__ TTagType GetUserTag() const { return ((TBufType *)GetBufferHandle())->usertag; }
    __aicore__ void SetShapeInfo(const ShapeInfo &info) { shapeInfo_ = info; }
    __aicore__ ShapeInfo GetShapeInfo() const { return shapeInfo_; }

    TBuffAddr address_;
    ShapeInfo shapeInfo_;

private:
    /* A cube core skips accesses to UB, so that both kinds can share code. */
    __aicore__ bool ScalarCanReach() const
    {
        bool in_ub = GetPhyType(TPosition(address_.logicPos)) == Hardware::UB;
        if (!in_ub)
            ascsim::op("report", ascsim::Rule::illegal_operand,
                       "GetValue and SetValue need a tensor in UB");
        return in_ub && ascsim::on_vector;
    }
};

} // namespace AscendC

namespace ascsim {

/* A tensor as an operand. */
template <typename T> __aicore__ inline uint64_t at(const LocalTensor<T> &tensor)
{
    return tensor.address_.bufferAddr;
}

template <typename T> __aicore__ inline uint64_t at(const GlobalTensor<T> &tensor)
{
    return (uint64_t)tensor.address_;
}

/* An operand as a tensor. */
template <typename T>
__aicore__ inline LocalTensor<T> local_at(uint64_t address, TPosition position)
{
    LocalTensor<T> tensor;
    tensor.SetAddr({0, address, nullptr, uint8_t(position)});
    return tensor;
}

template <typename T>
__aicore__ inline GlobalTensor<T> global_at(uint64_t address, uint64_t size = 0)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T *)address, size);
    return tensor;
}

/* The first bytes of the top of UB, which calls use for themselves. */
template <typename T> __aicore__ inline LocalTensor<T> reserved_scratch(uint32_t bytes)
{
    LocalTensor<T> scratch;
    scratch.SetAddr({bytes,
                     on_950 || !on_vector
                         ? TMP_UB_OFFSET
                         : op("buffer", Hardware::UB, TMP_UB_OFFSET, bytes, "the API's scratch"),
                     nullptr, uint8_t(TPosition::VECCALC)});
    return scratch;
}

/* For overloads that take a tensor, which may have a trait, and one of its elements. */
template <typename Trait, typename U>
using if_element = std::enable_if_t<__is_same(PrimT<Trait>, U), bool>;

template <typename T> __aicore__ inline LocalTensor<PrimT<T>> plain(const LocalTensor<T> &tensor)
{
    return tensor.template ReinterpretCast<PrimT<T>>();
}

template <typename T> __aicore__ inline Hardware memory_of(const GlobalTensor<T> &)
{
    return Hardware::GM;
}

template <typename T> __aicore__ inline Hardware memory_of(const LocalTensor<T> &tensor)
{
    return GetPhyType(TPosition(tensor.GetPosition()));
}

} // namespace ascsim

/* A call whose tensors lie in memories that it does not connect. */
#define ASCSIM_NO_PATH(call, paths) \
    ascsim::op("report", ascsim::Rule::illegal_operand, #call " goes only " paths)

/* An instruction that the 950 lacks. That is a compile error where the tensor's position is known,
 * and otherwise a finding. */
#define ASCSIM_NOT_ON_950(tensor, instruction)                         \
    (!ascsim::on_950 || __builtin_constant_p(tensor.address_.logicPos) \
         ? instruction                                                 \
         : ascsim::op("report", ascsim::Rule::illegal_operand, "the 950 lacks this path"))

#endif
