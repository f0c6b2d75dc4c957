/* initialize.h - calls that make data from nothing in several steps. Cube cores skip them. */
#ifndef ASCSIM_BASIC_API_INITIALIZE_H
#define ASCSIM_BASIC_API_INITIALIZE_H

#include "copy.h"
#include "elementwise.h"
#include "pipe.h"

namespace ascsim {

template <typename T> __aicore__ inline T index_value(T first, int32_t index)
{
    if constexpr (std::is_integral_v<T>)
        return T(first + index);
    else
        return T(float(first) + float(index));
}

#if ASCSIM_950
template <typename T> __aicore__ inline void write_indices(Repeats repeats, Stream dst, T first)
{
    repeats.each<T>([&](uint32_t i, const vector_bool &lanes) {
        Register<T> indices;
        vci(indices, index_value(first, i * per_repeat<T>));
        dst.store(indices, i, lanes);
    });
}
#else
/* Carries a sequence on: the `count` elements at `next` are those at `previous` plus `step`. */
template <typename T>
__aicore__ inline void continue_indices(const LocalTensor<T> &next, const LocalTensor<T> &previous,
                                        uint32_t step, Lanes count, uint16_t block_stride = 1)
{
    Adds(next, previous, T(step), count, 1, {block_stride, block_stride, 8, 8});
}

/* The scalar unit writes the first block, and each further block comes from the one before. */
template <typename T>
__aicore__ inline void first_repeat_of_indices(const LocalTensor<T> &dst, T first, uint32_t count,
                                               uint16_t block_stride)
{
    constexpr uint32_t block = per_block<T>;
    for (uint32_t i = 0; i < Std::min(count, block); i++)
        dst.SetValue(i, index_value(first, i));
    hand_over<HardEvent::S_V>();
    for (uint32_t done = block; done < count; done += block) {
        continue_indices(dst[done * block_stride], dst[(done - block) * block_stride], block,
                         Std::min(count - done, block));
        PipeBarrier<PIPE_V>();
    }
}

template <typename T>
__aicore__ inline void later_repeats_of_indices(const LocalTensor<T> &dst, Lanes mask,
                                                uint32_t repeats, uint16_t block_stride,
                                                uint8_t repeat_stride)
{
    uint32_t pitch = repeat_stride * per_block<T>;
    for (uint32_t i = 1; i < repeats; i++) {
        continue_indices(dst[i * pitch], dst[(i - 1) * pitch], per_repeat<T>, mask, block_stride);
        PipeBarrier<PIPE_V>();
    }
}
#endif

/* Fills GM from the part of UB that the TPipe has left. Nothing waits for the copies. */
template <typename T>
__aicore__ inline void fill_gm(const GlobalTensor<T> &dst, uint64_t count, T value,
                               uint32_t largest_piece)
{
    LocalTensor<T> pattern;
    PopStackBuffer<T, TPosition::LCM>(pattern);
    uint32_t piece = Std::min(pattern.GetSize(), largest_piece);
    if (piece == 0)
        op("trap", Rule::out_of_bounds, "no UB is left to fill GM from");
    Duplicate(pattern, value, piece);
    hand_over<HardEvent::V_MTE3>();
    for (uint64_t done = 0; done < count; done += piece) {
        uint32_t length = Std::min(count - done, uint64_t(piece)) * sizeof(T);
        DataCopyPad(dst[done], pattern, DataCopyExtParams(1, length, 0, 0, 0));
    }
}

} // namespace ascsim

namespace AscendC {

/* first, first + 1, and so on. */

#if ASCSIM_950
template <typename T>
__aicore__ inline void CreateVecIndex(LocalTensor<T> dst, T first, uint32_t count)
{
    using namespace ascsim;
    write_indices(counted(count), {at(dst)}, first);
}

template <typename T>
__aicore__ inline void CreateVecIndex(LocalTensor<T> &dst, T first, ascsim::Lanes mask,
                                      uint8_t repeats, uint16_t blockStride, uint8_t repeatStride)
{
    using namespace ascsim;
    write_indices(masked(mask, repeats), {at(dst), blockStride, repeatStride}, first);
}
#else
template <typename T>
__aicore__ inline void CreateVecIndex(LocalTensor<T> dst, T first, uint32_t count)
{
    using namespace ascsim;
    uint32_t whole = count / per_repeat<T>, rest = count % per_repeat<T>;
    first_repeat_of_indices(dst, first, whole ? per_repeat<T> : rest, 1);
    later_repeats_of_indices(dst, per_repeat<T>, whole, 1, DEFAULT_REPEAT_STRIDE);
    if (whole && rest)
        continue_indices(dst[count - rest], dst[count - rest - per_repeat<T>], per_repeat<T>, rest);
}

template <typename T>
__aicore__ inline void CreateVecIndex(LocalTensor<T> &dst, T first, uint64_t mask, uint8_t repeats,
                                      uint16_t blockStride, uint8_t repeatStride)
{
    ascsim::first_repeat_of_indices(dst, first, mask, blockStride);
    ascsim::later_repeats_of_indices(dst, mask, repeats, blockStride, repeatStride);
}

template <typename T>
__aicore__ inline void CreateVecIndex(LocalTensor<T> &dst, T first, uint64_t mask[],
                                      uint8_t repeats, uint16_t blockStride, uint8_t repeatStride)
{
    using namespace ascsim;
    for (uint32_t lane = 0; lane < per_repeat<T>; lane++) {
        uint32_t in_block = lane % per_block<T>;
        if (mask[lane / 64] >> lane % 64 & 1)
            dst.SetValue((lane - in_block) * blockStride + in_block, index_value(first, lane));
    }
    hand_over<HardEvent::S_V>();
    later_repeats_of_indices(dst, mask, repeats, blockStride, repeatStride);
}
#endif

template <typename T>
__aicore__ inline void InitOutput(GlobalTensor<T> dst, uint32_t count, T value = 0)
{
    if ASCEND_IS_AIV
        ascsim::fill_gm(dst, count, value, MAX_REPEAT_TIMES * ascsim::per_block<T>);
}

template <typename T>
__aicore__ inline void InitGlobalMemory(GlobalTensor<T> &dst, uint64_t count, T value)
{
    if ASCEND_IS_AIV {
        ascsim::fill_gm(dst, count, value, MAX_REPEAT_TIMES * ascsim::per_repeat<T>);
        PipeBarrier<PIPE_MTE3>();
    }
}

} // namespace AscendC

#endif
