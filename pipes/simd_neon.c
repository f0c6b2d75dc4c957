/* simd_neon.c - the kernels for 64-bit Arm hosts, all of which have NEON. */
#ifdef __aarch64__
#define LANES 4
#define TARGET
#define VECTOR_REGISTERS 32
#include "pipes/kernels/vectors.h"

#include <arm_neon.h>

INLINE Words widen_octets(Octets octets)
{
    return widen_halves((Halves)vget_low_u16(vmovl_u8(vcreate_u8((uint32_t)octets))));
}

INLINE Words widen_halves(Halves halves)
{
    return (Words)vmovl_u16((uint16x4_t)halves);
}

INLINE Octets low_octets(Words words)
{
    uint16x4_t halves = (uint16x4_t)low_halves(words);
    return (Octets)vget_lane_u32(vreinterpret_u32_u8(vmovn_u16(vcombine_u16(halves, halves))), 0);
}

INLINE Halves low_halves(Words words)
{
    return (Halves)vmovn_u32((uint32x4_t)words);
}

INLINE Floats from_half(Halves halves)
{
    return (Floats)vcvt_f32_f16(vreinterpret_f16_u16((uint16x4_t)halves));
}

INLINE Halves to_half(Floats values)
{
    return (Halves)vreinterpret_u16_f16(vcvt_f16_f32((float32x4_t)values));
}

INLINE Floats multiply_add(Floats a, Floats b, Floats c, bool exact)
{
    (void)exact;
    return (Floats)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
}

INLINE Floats square_root(Floats values)
{
    return (Floats)vsqrtq_f32((float32x4_t)values);
}

INLINE unsigned lane_bits(Ints truths)
{
    return vaddvq_u32((uint32x4_t)((Words)truths & (Words){1, 2, 4, 8}));
}

#include "pipes/kernels/kernels.h"

const Simd simd_neon = KERNELS("neon");
#endif
