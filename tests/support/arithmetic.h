/* arithmetic.h - the documented arithmetic on single elements, for reference loops. It rests on
 * doubles and isa/number.h, and shares nothing with the SIMD kernels. */
#ifndef ASCSIM_TESTS_ARITHMETIC_H
#define ASCSIM_TESTS_ARITHMETIC_H

#include "isa/number.h"
#include "tests/support/rig.h"

#include <math.h>

static inline bool saturates(const Task *task)
{
    return !modes_flag(&task->modes, CTRL_NO_SATURATION);
}

/* In saturation mode a 16-bit float has no infinity, and 0 for NaN. */
static inline uint64_t saturated(DType type, uint64_t bits)
{
    double value = number_to_double(type, bits), limit = type == DT_F16 ? 65504 : 0x1.fep127;
    if ((type != DT_F16 && type != DT_BF16) || isfinite(value))
        return bits;
    return isnan(value) ? 0 : number_from_double(type, copysign(limit, value), ROUND_RINT);
}

static inline uint64_t float_bits(DType type, double value, bool saturate)
{
    uint64_t bits = number_from_double(type, value, ROUND_RINT);
    return saturate ? saturated(type, bits) : bits;
}

static inline double rounded_to(DType type, double value, bool saturate)
{
    return number_to_double(type, float_bits(type, value, saturate));
}

static inline double maximum(double a, double b)
{
    if (isnan(a) || isnan(b))
        return NAN;
    return a > b || (a == b && signbit(b)) ? a : b;
}

static inline double minimum(double a, double b)
{
    return -maximum(-a, -b);
}

/* The order of the sorting instructions: a NaN lies beyond the infinity of its sign. */
static inline bool outranks(double a, double b)
{
    int a_beyond = !isnan(a)    ? 0
                   : signbit(a) ? -1
                                : 1,
        b_beyond = !isnan(b)    ? 0
                   : signbit(b) ? -1
                                : 1;
    return a > b || a_beyond > b_beyond;
}

/* Of two 4-bit elements, the first is in the low half of their byte. */
static inline uint64_t element_get(const Rig *rig, Memory memory, uint64_t bit, unsigned bits)
{
    return rig_get(rig, memory, bit / 8, ceil_div(bits, 8)) >> bit % 8 & low_bits(bits);
}

static inline void element_put(Rig *rig, Memory memory, uint64_t bit, unsigned bits, uint64_t value)
{
    uint64_t size = ceil_div(bits, 8), own = low_bits(bits) << bit % 8;
    rig_put(rig, memory, bit / 8, size,
            (rig_get(rig, memory, bit / 8, size) & ~own) | (value << bit % 8 & own));
}

static inline double value_at(const Rig *rig, Memory memory, uint64_t offset, DType type)
{
    return number_to_double(type, rig_get(rig, memory, offset, dtype_size(type)));
}

/* Writes bytes: to GM through the atomic operation, if one is set. */
static inline void reference_write(Rig *rig, const Task *task, Memory memory, uint64_t offset,
                                   const uint8_t *bytes, size_t size)
{
    DType type = memory == MEM_GM ? modes_atomic_type(&task->modes) : DT_NONE;
    size_t step = MAX(dtype_size(type), 1);
    for (size_t at = 0; at < size; at += step) {
        size_t part = MIN(step, size - at);
        uint64_t bits = 0;
        memcpy(&bits, bytes + at, part);
        if (type != DT_NONE) {
            double a = number_to_double(type, rig_get(rig, memory, offset + at, part));
            double b = number_to_double(type, bits);
            const double results[] = {a + b, maximum(a, b), minimum(a, b)};
            double result = results[modes_atomic_op(&task->modes)];
            bits =
                dtype_is_float(type) ? float_bits(type, result, false) : (uint64_t)(int64_t)result;
        }
        rig_put(rig, memory, offset + at, part, bits);
    }
}

#endif
