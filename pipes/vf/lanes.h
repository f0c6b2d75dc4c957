/* lanes.h - the elements of a register as numbers that the host can compute with. */
#ifndef ASCSIM_PIPES_VF_LANES_H
#define ASCSIM_PIPES_VF_LANES_H

#include "pipes/vf/unit.h"

/* Bits of CTRL that only vector functions heed. */
enum {
    CTRL_GLOBAL_SATURATION = 60,
};

enum { MAX_FLOATS = VF_BYTES / 2 };

/* Whether arithmetic keeps its results finite. */
static inline bool saturates_floats(const VfUnit *unit, DType type)
{
    return type == DT_F16 && !modes_flag(unit->modes, CTRL_NO_SATURATION);
}

/* For integers that lanes_to_words has extended. */
static inline bool word_is_less(uint64_t a, uint64_t b, bool with_sign)
{
    return with_sign ? (int64_t)a < (int64_t)b : a < b;
}

/* The low `size` bytes of `bits` in every lane. */
void lanes_fill(Vector *vector, uint64_t bits, unsigned size);

/* Operand b, or the scalar spread over `room`. */
const Vector *second_operand(const VfUnit *unit, const VfStep *s, Vector *room);

/* Every lane, extended as its type says; and the low ends of the first `count`. */
void lanes_to_words(uint64_t *restrict words, const Vector *restrict vector, DType type);
void lanes_from_words(Vector *restrict vector, const uint64_t *restrict words, unsigned size,
                      unsigned count);

/* Every lane of f16, bf16 or f32. */
void lanes_to_floats(const VfUnit *unit, float *floats, const Vector *vector, DType type);
void lanes_from_floats(const VfUnit *unit, Vector *vector, const float *floats, DType type);

/* Copies `count` elements between places that are so many bytes apart. */
void lanes_copy(uint8_t *to, unsigned to_step, const uint8_t *from, unsigned from_step,
                unsigned size, unsigned count);

/* Subnormal floats become zeros of the same sign. */
void lanes_flush(Vector *vector, DType type);

#endif
