/* registers.h - the instructions of a vector function, and the ways between UB and its registers.
 * All lanes of a function have one width, and a narrower element lies at the low end of its lane.
 */
#ifndef ASCSIM_FRONTENDS_LIB_REGISTERS_H
#define ASCSIM_FRONTENDS_LIB_REGISTERS_H

#include "frontends/lib/rows.h"
#include "isa/vf_modes.h"

static inline DType integer_of_size(unsigned size, bool is_signed)
{
    static const DType types[][2] = {
        {DT_U8, DT_S8}, {DT_U16, DT_S16}, {DT_U32, DT_S32}, {DT_U64, DT_S64}};
    return types[__builtin_ctz(size)][is_signed];
}

/* Emits an instruction and returns the new register that it writes. */
Operand register_from(Coder *c, Opcode op, DType type, DType from, const Operand *args,
                      size_t count);
#define REGISTER_FROM(c, op, type, from, ...)                        \
    register_from(c, op, type, from, (const Operand[]){__VA_ARGS__}, \
                  COUNT_OF(((const Operand[]){__VA_ARGS__})))
#define REGISTER(c, name, type, ...) REGISTER_FROM(c, OP_vf_##name, type, type, __VA_ARGS__)

/* From lanes of `from` bytes to lanes of `to`, side by side at the start of a register. */
Operand register_relay(Coder *c, Operand data, unsigned to, unsigned from);

/* The start of a register, at any address. */
Operand register_load_bytes(Coder *c, Operand address);
void register_store_bytes(Coder *c, Operand address, Operand data, Operand size);

#endif
