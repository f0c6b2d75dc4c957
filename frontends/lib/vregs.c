#include "frontends/lib/vregs.h"

#include "isa/number.h"
#include "isa/sweep.h"

#include <math.h>
#include <string.h>

Operand vreg_emit(Coder *c, Opcode op, DType type, DType from, const Operand *args, size_t count)
{
    Operand all[MAX_OPERANDS] = {builder_register(c->b)};
    memcpy(all + 1, args, count * sizeof *args);
    builder_emit(c->b, op, type, from, all, count + 1);
    return all[0];
}

Opcode vreg_opcode(Opcode op)
{
#define TWIN(name) [OP_##name] = OP_vf_##name
    static const Opcode twins[] = {TWIN(vadd),  TWIN(vsub),  TWIN(vmul), TWIN(vdiv),
                                   TWIN(vmax),  TWIN(vmin),  TWIN(vexp), TWIN(vln),
                                   TWIN(vsqrt), TWIN(vadds), TWIN(vmuls)};
#undef TWIN
    return twins[op];
}

Operand vreg_first(Coder *c, DType type, Operand count)
{
    return VREG(c, plt, vf_width(type), code_max(c, count, number(0)));
}

Operand vreg_relay(Coder *c, Operand data, unsigned to, unsigned from)
{
    for (; from < to; from *= 2)
        data = VREG_FROM(c, OP_vf_vunpack, integer_of_size(2 * from, false),
                         integer_of_size(from, false), data);
    for (; from > to; from /= 2)
        data = VREG_FROM(c, OP_vf_vpack, vf_width(integer_of_size(from / 2, false)),
                         vf_width(integer_of_size(from, false)), data);
    return data;
}

Operand vreg_load_element(Coder *c, DType type, Operand address)
{
    return VREG(c, vlds, vf_width(type), address, number(0), number(VF_LOAD_BRC));
}

Operand vreg_load_bytes(Coder *c, Operand address)
{
    Operand ahead = VREG(c, vldas, DT_NONE, address);
    return VREG(c, vldus, DT_NONE, ahead, address);
}

void vreg_store_bytes(Coder *c, Operand address, Operand data, Operand size)
{
    Operand held = builder_register(c->b), at = code_variable(c, address);
    EMIT(c->b, OP_vf_vstus, DT_NONE, data, held, at, size, number(VF_POST_UPDATE));
    EMIT(c->b, OP_vf_vstas, DT_NONE, held, at);
}

/* It may be narrower than the lanes, since a mask turns on only the low end of each. */
static DType index_type(DType type)
{
    return dtype_size(type) == 1 ? DT_U16 : dtype_size(type) == 8 ? DT_U64 : DT_U32;
}

/* Moves `*address` back to the start of its block, and the indices on by as much. */
static Operand from_block(Coder *c, DType type, Operand *address, Operand indices)
{
    Operand skew = code_and(c, *address, number(BLOCK - 1));
    *address = code_sub(c, *address, skew);
    return VREG(c, vadds, index_type(type), indices, code_div(c, skew, number(dtype_size(type))));
}

Operand vreg_gather(Coder *c, DType type, Operand address, Operand indices, Operand mask)
{
    indices = from_block(c, type, &address, indices);
    return VREG_FROM(c, OP_vf_vgather2, vf_width(type), index_type(type), address, indices, mask);
}

void vreg_scatter(Coder *c, DType type, Operand address, Operand indices, Operand mask,
                  Operand data)
{
    indices = from_block(c, type, &address, indices);
    EMIT_PAIR(c->b, OP_vf_vscatter, vf_width(type), index_type(type), data, address, indices, mask);
}

static uint64_t neutral_bits(Opcode op, DType type)
{
    if (dtype_is_float(type)) {
        double extreme = op == OP_vmax ? -INFINITY : INFINITY;
        return number_from_double(type,
                                  op == OP_vadd   ? 0
                                  : op == OP_vmul ? 1
                                                  : extreme,
                                  ROUND_NONE);
    }
    uint64_t all = low_bits(dtypes[type].bits);
    uint64_t greatest = dtypes[type].class == CLASS_SIGNED ? all >> 1 : all;
    return op == OP_vmin ? greatest : op == OP_vmax ? all ^ greatest : op == OP_vmul;
}

Operand vreg_neutral(Coder *c, Opcode op, DType type)
{
    return VREG(c, vdups, vf_width(type), constant(neutral_bits(op, type)));
}

void vreg_accumulate(Coder *c, Opcode op, DType type, Operand total, Operand term, Operand lanes)
{
    Operand mask = vreg_first(c, type, lanes);
    EMIT(c->b, vreg_opcode(op), type, total, total, term, mask, number(VF_MERGING));
}

Operand vreg_fold(Coder *c, Opcode op, DType type, Operand total)
{
    Opcode whole = op == OP_vadd ? OP_vf_vcadd : op == OP_vmax ? OP_vf_vcmax : OP_vf_vcmin;
    if (op != OP_vmul && op_takes_types(whole, type, type))
        return VREG(c, vdup, vf_width(type), VREG_FROM(c, whole, type, type, total));
    for (unsigned lanes = VF_BYTES / dtype_size(type); lanes > 1; lanes /= 2) {
        Operand odd = builder_register(c->b);
        Operand even = VREG(c, vdintlv, vf_width(type), odd, total, total);
        total = VREG_FROM(c, vreg_opcode(op), type, type, even, odd);
    }
    return total;
}
