/* utilities.h - helpers that the vendor does not document, but that are public and that kernels
 * use. */
#ifndef ASCSIM_BASIC_API_UTILITIES_H
#define ASCSIM_BASIC_API_UTILITIES_H

#include "system.h"

namespace AscendC {

union NotNumUnion {
    float f;
    uint32_t i;
};

union HalfUnion {
    half f;
    uint16_t i;
};

/* A count of elements, as instructions of the most repeats, further repeats, and a tail. */
struct IntriInfo {
    uint32_t c0Count = 0, repeat = 0, repeatRounding = 0, repeatRemaining = 0, tail = 0;
};

class AscendCUtils {
public:
    static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
    static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
    static constexpr int32_t GetC0Count(int32_t elementSize) { return GetC0Size() / elementSize; }
    static constexpr int32_t GetDefaultBlockNum() { return DEFAULT_BLK_NUM; }

    template <bool isInt4 = false>
    static constexpr IntriInfo CalIntriInfo(uint32_t elementSize, uint32_t count,
                                            uint32_t repeatStride = DEFAULT_BLK_NUM)
    {
        uint32_t inBlock = isInt4 ? GetC0Size() * INT4_TWO : GetC0Count(elementSize);
        uint32_t lanes = repeatStride * inBlock, repeats = count / lanes;
        return {inBlock, repeats, repeats / MAX_REPEAT_TIMES, repeats % MAX_REPEAT_TIMES,
                count % lanes};
    }

    template <typename T, bool isSetMask = true>
    __aicore__ static void SetMask(uint64_t high, uint64_t low)
    {
        if constexpr (isSetMask)
            SetVectorMask<T>(high, low);
    }

    template <typename T, bool isSetMask = true> __aicore__ static void SetMask(int32_t count)
    {
        if constexpr (isSetMask)
            SetVectorMask<T>(count);
    }

    template <bool isSetMask = true> __aicore__ static void ResetMask()
    {
        SetMask<half, isSetMask>(FULL_MASK, FULL_MASK);
    }

    template <typename T> __aicore__ static void SetMaskCount() { set_mask_count(); }
    template <typename T> __aicore__ static void SetMaskNorm() { set_mask_norm(); }
    __aicore__ static int64_t GetRsvdCnt() { return get_rsvd_cnt(); }

    __aicore__ static void SetOverflow(uint64_t toInfinity)
    {
        ascsim::set_ctrl_bit(ascsim::Ctrl::no_saturation, toInfinity == 1);
    }

    template <typename T>
    __aicore__ static __ubuf__ T *GetTemporaryBufferAddr(int32_t offset, int32_t)
    {
        return (__ubuf__ T *)uint64_t(offset);
    }

    template <typename T> __aicore__ static void FreeTemporaryBuffer(__ubuf__ T *) {}
};

} // namespace AscendC

#endif
