#include "pipes/vf/lanes.h"

#include <string.h>

void lanes_fill(Vector *vector, uint64_t bits, unsigned size)
{
    uint64_t word = (bits & low_bits(8 * size)) * set_comb(8 * size, 0, 1).word[0];
    for (unsigned i = 0; i < COUNT_OF(vector->u64); i++)
        vector->u64[i] = word;
}

const Vector *second_operand(const VfUnit *unit, const VfStep *s, Vector *room)
{
    if (!s->scalar)
        return vector_at(unit, s->b);
    lanes_fill(room, unit->scalars[s->scalar], s->size);
    return room;
}

void lanes_to_words(uint64_t *restrict words, const Vector *restrict vector, DType type)
{
#define EXTEND(lanes)                                      \
    for (unsigned i = 0; i < COUNT_OF(vector->lanes); i++) \
        words[i] = (uint64_t)(int64_t)vector->lanes[i];    \
    return
    // clang-format off
    switch (dtype_is_signed(type) ? -dtypes[type].bits : dtypes[type].bits) {
    case -8:  EXTEND(s8); // NOLINT(bugprone-signed-char-misuse): they are numbers
    case 8:   EXTEND(u8);
    case -16: EXTEND(s16);
    case 16:  EXTEND(u16);
    case -32: EXTEND(s32);
    case 32:  EXTEND(u32);
    default:  EXTEND(u64);
    }
    // clang-format on
#undef EXTEND
}

void lanes_from_words(Vector *restrict vector, const uint64_t *restrict words, unsigned size,
                      unsigned count)
{
    lanes_copy(vector->u8, size, (const uint8_t *)words, sizeof *words, size, count);
}

void lanes_to_floats(const VfUnit *unit, float *floats, const Vector *vector, DType type)
{
    if (type == DT_F32)
        memcpy(floats, vector, sizeof *vector);
    else
        unit->simd->convert(&(Conversion){.to = DT_F32, .from = type}, floats, vector, MAX_FLOATS);
}

void lanes_from_floats(const VfUnit *unit, Vector *vector, const float *floats, DType type)
{
    /* f32 takes this way too, so that a NaN has the same bits on every host. */
    Conversion how = {type, DT_F32, ROUND_NONE, saturates_floats(unit, type)};
    unit->simd->convert(&how, vector, floats, VF_BYTES / dtype_size(type));
}

void lanes_copy(uint8_t *to, unsigned to_step, const uint8_t *from, unsigned from_step,
                unsigned size, unsigned count)
{
#define COPY(bytes)                                              \
    for (; count > 0; count--, to += to_step, from += from_step) \
        memcpy(to, from, bytes);                                 \
    return
    // clang-format off
    switch (size) {
    case 1:  COPY(1);
    case 2:  COPY(2);
    case 4:  COPY(4);
    case 8:  COPY(8);
    default: COPY(size);
    }
    // clang-format on
#undef COPY
}

void lanes_flush(Vector *vector, DType type)
{
    if (type == DT_F32)
        for (unsigned i = 0; i < COUNT_OF(vector->u32); i++)
            vector->u32[i] &= vector->u32[i] & 0x7f800000 ? UINT32_MAX : 0x80000000;
    else
        for (unsigned i = 0; i < COUNT_OF(vector->u16); i++)
            vector->u16[i] &= vector->u16[i] & 0x7c00 ? UINT16_MAX : 0x8000;
}
