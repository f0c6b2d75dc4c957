/* simd_avx512.c - the kernels for x86-64 hosts with AVX-512 F, BW, DQ and VL. */
#ifdef __x86_64__
#define LANES 16
#define TARGET __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl")))
#include "pipes/kernels/vectors.h"

#include <immintrin.h>

INLINE Words widen_octets(Octets octets)
{
    return (Words)_mm512_cvtepu8_epi32((__m128i)octets);
}

INLINE Words widen_halves(Halves halves)
{
    return (Words)_mm512_cvtepu16_epi32((__m256i)halves);
}

INLINE Octets low_octets(Words words)
{
    return (Octets)_mm512_cvtepi32_epi8((__m512i)words);
}

INLINE Halves low_halves(Words words)
{
    return (Halves)_mm512_cvtepi32_epi16((__m512i)words);
}

INLINE Floats from_half(Halves halves)
{
    return _mm512_cvtph_ps((__m256i)halves);
}

INLINE Halves to_half(Floats values)
{
    return (Halves)_mm512_maskz_cvtps_ph(UINT16_MAX, values, _MM_FROUND_TO_NEAREST_INT);
}

INLINE Floats multiply_add(Floats a, Floats b, Floats c, bool exact)
{
    (void)exact;
    return _mm512_fmadd_ps(a, b, c);
}

INLINE Floats square_root(Floats values)
{
    return _mm512_sqrt_ps(values);
}

INLINE unsigned lane_bits(Ints truths)
{
    return _mm512_movepi32_mask((__m512i)truths);
}

#include "pipes/kernels/kernels.h"

const Simd simd_avx512 = KERNELS("avx512");
#endif
