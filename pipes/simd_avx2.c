/* simd_avx2.c - the kernels for x86-64 hosts with AVX2, FMA and F16C. */
#ifdef __x86_64__
#define LANES 8
#define TARGET __attribute__((target("avx2,fma,f16c")))
#include "pipes/kernels/vectors.h"

#include <immintrin.h>

INLINE Words widen_octets(Octets octets)
{
    return (Words)_mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)octets));
}

INLINE Words widen_halves(Halves halves)
{
    return (Words)_mm256_cvtepu16_epi32((__m128i)halves);
}

INLINE Octets low_octets(Words words)
{
    __m128i halves = (__m128i)low_halves(words & UINT8_MAX);
    return (Octets)_mm_cvtsi128_si64(_mm_packus_epi16(halves, halves));
}

INLINE Halves low_halves(Words words)
{
    __m256i low = (__m256i)(words & UINT16_MAX);
    return (Halves)_mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1));
}

INLINE Floats from_half(Halves halves)
{
    return _mm256_cvtph_ps((__m128i)halves);
}

INLINE Halves to_half(Floats values)
{
    return (Halves)_mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT);
}

INLINE Floats multiply_add(Floats a, Floats b, Floats c, bool exact)
{
    (void)exact;
    return _mm256_fmadd_ps(a, b, c);
}

INLINE Floats square_root(Floats values)
{
    return _mm256_sqrt_ps(values);
}

INLINE unsigned lane_bits(Ints truths)
{
    return (unsigned)_mm256_movemask_ps((__m256)truths);
}

#include "pipes/kernels/kernels.h"

const Simd simd_avx2 = KERNELS("avx2");
#endif
