/* permute_950.h - Interleave, DeInterleave and Scatter, which only the 950 has. */
#ifndef ASCSIM_BASIC_API_PERMUTE_950_H
#define ASCSIM_BASIC_API_PERMUTE_950_H

#include "sweep_950.h"

namespace ascsim {

/* `count` is of the woven elements. The others may start anywhere in a block. */
template <typename T>
__aicore__ inline void interleave(uint64_t woven, uint64_t a, uint64_t b, uint32_t count)
{
    constexpr uint32_t width = register_bytes / sizeof(T);
    __VEC_SCOPE__
    for (uint32_t done = 0; done < count; done += 2 * width) {
        Register<T> parts[2];
        vector_align from_a, from_b;
        vector_bool lanes;
        op("vf_vldas", &from_a, a + done / 2 * sizeof(T));
        op("vf_vldus", &parts[0], &from_a, a + done / 2 * sizeof(T));
        op("vf_vldas", &from_b, b + done / 2 * sizeof(T));
        op("vf_vldus", &parts[1], &from_b, b + done / 2 * sizeof(T));
        op<bits_of<T>>("vf_vintlv", &parts[0], &parts[1], &parts[0], &parts[1]);
        op<bits_of<T>>("vf_plt", &lanes, count - done);
        Stream{woven + done * sizeof(T)}.store(parts[0], 0, lanes);
        op<bits_of<T>>("vf_plt", &lanes, count - Std::min(count, done + width));
        Stream{woven + done * sizeof(T)}.store(parts[1], 1, lanes);
    }
}

template <typename T>
__aicore__ inline void deinterleave(uint64_t even, uint64_t odd, uint64_t woven, uint32_t count)
{
    constexpr uint32_t width = register_bytes / sizeof(T);
    __VEC_SCOPE__
    for (uint32_t done = 0; done < count / 2; done += width) {
        Register<T> parts[2];
        vector_align rest;
        uint32_t bytes = Std::min(count / 2 - done, width) * sizeof(T);
        auto store = [&](const Register<T> &part, uint64_t address) {
            op("vf_vstus", &part, &rest, address, bytes);
            op("vf_vstas", &rest, address + bytes);
        };
        op<bits_of<T>>("vf_vlds2", &parts[0], &parts[1], woven + 2 * done * sizeof(T));
        store(parts[0], even + done * sizeof(T));
        store(parts[1], odd + done * sizeof(T));
    }
}

/* The offsets count bytes, and the instruction wants indices as wide as the elements. */
template <typename T>
__aicore__ inline void scatter(uint64_t base, Stream src, uint64_t offsets, Repeats repeats)
{
    constexpr uint32_t width = register_bytes / sizeof(T);
    using Index = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
    if constexpr (sizeof(T) == 1 || sizeof(T) == 8)
        op("unsupported", "Scatter of elements of 8 or 64 bits");
    else
        repeats.each<T>([&](uint32_t i, const vector_bool &lanes) {
            Register<uint32_t> index, more;
            op<bits<32>>("vf_vlds", &index, offsets + i * width * sizeof(uint32_t));
            op<uint32_t>("vf_vshrs", &index, &index, sizeof(T) / 2);
            if constexpr (sizeof(T) == 2) {
                op<bits<32>>("vf_vlds", &more, offsets + i * width * sizeof(uint32_t),
                             register_bytes);
                op<uint32_t>("vf_vshrs", &more, &more, 1);
                op<bits<16>>("vf_vdintlv", &index, &more, &index, &more);
            }
            Register<T> values = loaded<T>(src, i, lanes);
            op<bits_of<T>, Index>("vf_vscatter", &values, base, &index, &lanes);
        });
}

} // namespace ascsim

namespace AscendC {

template <typename T>
__aicore__ inline void Interleave(const LocalTensor<T> &first, const LocalTensor<T> &second,
                                  const LocalTensor<T> &a, const LocalTensor<T> &b, int32_t count)
{
    using namespace ascsim;
    interleave<T>(at(first), at(a), at(b), count);
    interleave<T>(at(second), at(a[count / 2]), at(b[count / 2]), count);
}

template <typename T>
__aicore__ inline void DeInterleave(const LocalTensor<T> &even, const LocalTensor<T> &odd,
                                    const LocalTensor<T> &src, int32_t count)
{
    ascsim::deinterleave<T>(ascsim::at(even), ascsim::at(odd), ascsim::at(src), count);
}

template <typename T>
__aicore__ inline void DeInterleave(const LocalTensor<T> &even, const LocalTensor<T> &odd,
                                    const LocalTensor<T> &first, const LocalTensor<T> &second,
                                    int32_t count)
{
    DeInterleave(even, odd, first, count);
    DeInterleave(even[count / 2], odd[count / 2], second, count);
}

template <typename T>
__aicore__ inline void Scatter(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                               const LocalTensor<uint32_t> &offsets, uint32_t base, uint32_t count)
{
    using namespace ascsim;
    scatter<T>(at(dst) + base, {at(src)}, at(offsets), counted(count));
}

template <typename T>
__aicore__ inline void Scatter(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                               const LocalTensor<uint32_t> &offsets, uint32_t base,
                               ascsim::Lanes mask, uint8_t repeats, uint8_t srcRepStride)
{
    using namespace ascsim;
    scatter<T>(at(dst) + base, {at(src), 1, srcRepStride}, at(offsets), masked(mask, repeats));
}

} // namespace AscendC

#endif
