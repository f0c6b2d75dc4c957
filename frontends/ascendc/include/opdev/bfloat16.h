/* bfloat16.h - CANN's bfloat16 for host code, in any C++ compiler. */
#ifndef ASCSIM_OPDEV_BFLOAT16_H
#define ASCSIM_OPDEV_BFLOAT16_H

#include "short_float.h"

namespace op {

struct bfloat16 : ascsim::ShortFloat<bfloat16, 8> {
    struct from_bits_t {};
    uint16_t value = 0;

    bfloat16() = default;
    constexpr bfloat16(uint16_t bits, from_bits_t) : value(bits) {}
    template <typename T, typename = decltype(static_cast<double>(T()))>
    bfloat16(const T &number) : value(encode(static_cast<double>(number)))
    {}

    static constexpr from_bits_t from_bits() { return {}; }
    static bfloat16 round_to_bfloat16(float number) { return number; }
    operator float() const { return decode(value); }
};

} // namespace op

#endif
