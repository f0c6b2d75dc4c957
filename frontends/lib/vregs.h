/* vregs.h - register instructions, for the body of a vector function of the 950.
 * All lanes of a function have one width, and a narrower element lies at the low end of its lane.
 */
#ifndef ASCSIM_FRONTENDS_LIB_VREGS_H
#define ASCSIM_FRONTENDS_LIB_VREGS_H

#include "frontends/lib/rows.h"
#include "isa/vf_modes.h"

static inline bool has_vregs(const Coder *c)
{
    return c->family == &family_950;
}

static inline DType integer_of_size(unsigned size, bool is_signed)
{
    static const DType types[][2] = {
        {DT_U8, DT_S8}, {DT_U16, DT_S16}, {DT_U32, DT_S32}, {DT_U64, DT_S64}};
    return types[__builtin_ctz(size)][is_signed];
}

/* Emits an instruction, and returns the new register that it writes. */
Operand vreg_emit(Coder *c, Opcode op, DType type, DType from, const Operand *args, size_t count);
#define VREG_FROM(c, op, type, from, ...)                        \
    vreg_emit(c, op, type, from, (const Operand[]){__VA_ARGS__}, \
              COUNT_OF(((const Operand[]){__VA_ARGS__})))
#define VREG(c, name, type, ...) VREG_FROM(c, OP_vf_##name, type, type, __VA_ARGS__)

/* The register instruction that does the work of an element-wise one of A2. */
Opcode vreg_opcode(Opcode op);

/* A mask of the first lanes; the count may be out of range. */
Operand vreg_first(Coder *c, DType type, Operand count);

/* From lanes of `from` bytes to lanes of `to`, side by side at the start of a register. */
Operand vreg_relay(Coder *c, Operand data, unsigned to, unsigned from);

/* The element at `address`, in every lane. */
Operand vreg_load_element(Coder *c, DType type, Operand address);

/* The start of a register, at any address. */
Operand vreg_load_bytes(Coder *c, Operand address);
void vreg_store_bytes(Coder *c, Operand address, Operand data, Operand size);

/* Each element lies at the low end of a lane of 32 or 64 bits, with its u32 or u64 index in the
 * same lane of `indices`. The indices of bytes must fit in 16 bits. */
Operand vreg_gather(Coder *c, DType type, Operand address, Operand indices, Operand mask);
void vreg_scatter(Coder *c, DType type, Operand address, Operand indices, Operand mask,
                  Operand data);

/* A reduction by vadd, vmul, vmax or vmin: a register that changes nothing; one more term, in its
 * first lanes; and the result, in every lane. */
Operand vreg_neutral(Coder *c, Opcode op, DType type);
void vreg_accumulate(Coder *c, Opcode op, DType type, Operand total, Operand term, Operand lanes);
Operand vreg_fold(Coder *c, Opcode op, DType type, Operand total);

#endif
