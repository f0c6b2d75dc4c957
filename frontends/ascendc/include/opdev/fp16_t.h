/* fp16_t.h - CANN's half-precision number for host code, in any C++ compiler. */
#ifndef ASCSIM_OPDEV_FP16_T_H
#define ASCSIM_OPDEV_FP16_T_H

#include "short_float.h"

namespace op {

struct fp16_t : ascsim::ShortFloat<fp16_t, 5> {
    uint16_t val = 0;

    fp16_t() = default;
    constexpr fp16_t(uint16_t bits) : val(bits) {}
    template <typename T, typename = decltype(static_cast<double>(T()))>
    fp16_t(const T &number) : val(encode(static_cast<double>(number)))
    {}

    /* Unlike the constructor, this takes a uint16_t for a number. */
    template <typename T> fp16_t &operator=(const T &number)
    {
        val = encode(static_cast<double>(number));
        return *this;
    }

    operator float() const { return decode(val); }
    float toFloat() const { return *this; }
    double toDouble() const { return toFloat(); }
};

} // namespace op

#endif
