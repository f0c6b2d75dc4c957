/* allocator.h - LocalMemAllocator, which hands out one memory from offset 0, with no padding
 * between tensors and no flags. */
#ifndef ASCSIM_BASIC_API_ALLOCATOR_H
#define ASCSIM_BASIC_API_ALLOCATOR_H

#include "tensor.h"

namespace AscendC {

template <Hardware Memory = Hardware::UB> class LocalMemAllocator {
    static_assert(Memory != Hardware::GM && Memory != Hardware::MAX,
                  "LocalMemAllocator needs an on-chip memory");

public:
    __aicore__ LocalMemAllocator() {}

    __aicore__ uint32_t GetCurAddr() const { return next_; }

    template <TPosition Position, typename T> __aicore__ LocalTensor<T> Alloc(uint32_t size)
    {
        static_assert(GetPhyType(Position) == Memory, "the position is not in this memory");
        return LocalTensor<T>(Position, Take(ascsim::bytes_of<T>(size)), size);
    }

    template <TPosition Position, typename T, uint32_t Size> __aicore__ LocalTensor<T> Alloc()
    {
        return Alloc<Position, T>(Size);
    }

    template <typename T> __aicore__ LocalTensor<T> Alloc(uint32_t size)
    {
        return Alloc<GetDefaultPosition(Memory), T>(size);
    }

    template <typename T, uint32_t Size> __aicore__ LocalTensor<T> Alloc()
    {
        return Alloc<T>(Size);
    }

    template <typename Trait, typename LayoutType,
              typename = Std::enable_if_t<is_layout_v<LayoutType>>>
    __aicore__ LocalTensor<Trait> Alloc(const LayoutType &layout)
    {
        static_assert(GetPhyType(Trait::tPos) == Memory, "the position is not in this memory");
        return LocalTensor<Trait>(Take(ascsim::bytes_of<Trait>(layout.GetSize())), layout);
    }

    template <typename Trait> __aicore__ LocalTensor<Trait> Alloc()
    {
        return Alloc<Trait>(typename Trait::LiteLayoutType());
    }

private:
    __aicore__ uint32_t Take(uint32_t bytes)
    {
        ascsim::check_fits(Memory, next_, bytes);
        next_ += bytes;
        return next_ - bytes;
    }

    uint32_t next_ = 0;
};

} // namespace AscendC

#endif
