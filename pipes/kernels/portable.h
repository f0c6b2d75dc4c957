/* portable.h - the functions that vectors.h leaves to a path, with no special instructions. */
#ifndef ASCSIM_PIPES_KERNELS_PORTABLE_H
#define ASCSIM_PIPES_KERNELS_PORTABLE_H

#include "pipes/kernels/vectors.h"

enum { HALF_SHIFT = 23 - 10, HALF_REBIAS = (127 - 15) << 23, HALF_INFINITY = 0x7c00 };

INLINE Words widen_octets(Octets octets)
{
    return CONVERT(CONVERT(octets, Halves), Words);
}

INLINE Words widen_halves(Halves halves)
{
    return CONVERT(halves, Words);
}

INLINE Octets low_octets(Words words)
{
    return CONVERT(CONVERT(words, Halves), Octets);
}

INLINE Halves low_halves(Words words)
{
    return CONVERT(words, Halves);
}

INLINE Floats from_half(Halves halves)
{
    Words bits = CONVERT(halves, Words);
    Ints rest = (Ints)(bits & 0x7fff);
    Ints normal = (rest << HALF_SHIFT) + HALF_REBIAS + ((rest >= HALF_INFINITY) & HALF_REBIAS);
    Floats subnormal = CONVERT(rest, Floats) * 0x1p-24F;
    return with_sign_of(choose(rest < 0x400, subnormal, (Floats)normal), (Floats)(bits << 16));
}

INLINE Halves to_half(Floats values)
{
    Floats size = magnitude(values);
    Words bits = (Words)size;
    Words normal = (bits - HALF_REBIAS + 0xfff + (bits >> HALF_SHIFT & 1)) >> HALF_SHIFT;
    /* The last place of 0.5 is worth the least subnormal, so the addition does the rounding. */
    Words subnormal = (Words)(size + 0.5F) - (Words)all_floats(0.5F);
    Ints half = choose_ints(size < 0x1p-14F, (Ints)subnormal, (Ints)normal);
    half = choose_ints(size < 0x1p16F, half, HALF_INFINITY | (is_nan(size) & 0x200));
    return CONVERT((Words)half | ((Words)values >> 16 & 0x8000), Halves);
}

INLINE Floats multiply_add(Floats a, Floats b, Floats c, bool exact)
{
    if (exact)
        return a * b + c;
    for (int i = 0; i < LANES; i++)
        c[i] = fmaf(a[i], b[i], c[i]);
    return c;
}

INLINE Floats square_root(Floats values)
{
    for (int i = 0; i < LANES; i++)
        values[i] = sqrtf(values[i]);
    return values;
}

INLINE unsigned lane_bits(Ints truths)
{
    unsigned bits = 0;
    for (int i = 0; i < LANES; i++)
        bits |= (unsigned)truths[i] & 1U << i;
    return bits;
}

#endif
