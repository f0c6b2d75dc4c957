#include "frontends/lib/registers.h"

#include <string.h>

Operand register_from(Coder *c, Opcode op, DType type, DType from, const Operand *args,
                      size_t count)
{
    Operand all[MAX_OPERANDS] = {builder_register(c->b)};
    memcpy(all + 1, args, count * sizeof *args);
    builder_emit(c->b, op, type, from, all, count + 1);
    return all[0];
}

Operand register_relay(Coder *c, Operand data, unsigned to, unsigned from)
{
    for (; from < to; from *= 2)
        data = REGISTER_FROM(c, OP_vf_vunpack, integer_of_size(2 * from, false),
                             integer_of_size(from, false), data);
    for (; from > to; from /= 2)
        data = REGISTER_FROM(c, OP_vf_vpack, vf_width(integer_of_size(from / 2, false)),
                             vf_width(integer_of_size(from, false)), data);
    return data;
}

Operand register_load_bytes(Coder *c, Operand address)
{
    Operand ahead = REGISTER(c, vldas, DT_NONE, address);
    return REGISTER(c, vldus, DT_NONE, ahead, address);
}

void register_store_bytes(Coder *c, Operand address, Operand data, Operand size)
{
    Operand held = builder_register(c->b), at = code_variable(c, address);
    EMIT(c->b, OP_vf_vstus, DT_NONE, data, held, at, size, number(VF_POST_UPDATE));
    EMIT(c->b, OP_vf_vstas, DT_NONE, held, at);
}
