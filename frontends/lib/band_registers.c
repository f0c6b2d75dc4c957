/* band_registers.c - the steps on a band, in a vector function. Only stores and folds are masked:
 * what the other lanes hold is never used. */
#include "frontends/lib/band.h"
#include "frontends/lib/vregs.h"

/* How far each of the columns in hand lies from the first. */
static Operand nz_indices(Band *b)
{
    enum { GROUP_BITS = 4 };
    Coder *c = b->c;
    Operand lane = VREG(c, vci, DT_S32, number(0));
    Operand gap = code_mul(c, code_sub(c, b->nz_rows, number(1)), number(NZ_GROUP));
    Operand group = VREG(c, vshrs, DT_S32, lane, number(GROUP_BITS));
    return VREG(c, vadd, DT_S32, lane, VREG(c, vmuls, DT_S32, group, gap));
}

static Operand load_lanes(Band *b, Array array)
{
    Coder *c = b->c;
    Operand address = band_address(b, array);
    if (array.layout == ARRAY_BLOCKS || array.layout == ARRAY_PACKED)
        return vreg_load_element(c, array.type, address);
    if (array.layout == ARRAY_NZ) {
        Operand mask = vreg_first(c, DT_F32, b->part.columns);
        return vreg_gather(c, array.type, address, nz_indices(b), mask);
    }
    return VREG(c, vlds, vf_width(array.type), address, number(0),
                number(dtype_size(array.type) == 2 ? VF_LOAD_UNPACK : VF_LOAD_NORM));
}

void band_load_register(Band *b, Array array, Operand data)
{
    Operand lanes = load_lanes(b, array);
    if (array.type == DT_F32)
        EMIT(b->c->b, OP_vf_vmov, DT_B32, data, lanes);
    else
        EMIT_PAIR(b->c->b, OP_vf_vcvt, DT_F32, array.type, data, lanes, number(VF_ALL_LANES),
                  number(VF_ZEROING), number(nearest_rounding(DT_F32, array.type)));
}

void band_store_register(Band *b, Array array, Operand data)
{
    Coder *c = b->c;
    Operand address = band_address(b, array);
    if (array.type != DT_F32)
        data = VREG_FROM(c, OP_vf_vcvt, array.type, DT_F32, data, number(VF_ALL_LANES),
                         number(VF_ZEROING), number(ROUND_RINT));
    if (array.layout == ARRAY_PACKED) {
        EMIT(c->b, OP_vf_vsts, vf_width(array.type), data, address, number(VF_ALL_LANES), number(0),
             number(VF_STORE_FIRST));
        return;
    }
    Operand block = number(BLOCK / dtype_size(array.type));
    Operand mask = vreg_first(c, DT_F32, array.layout == ARRAY_BLOCKS ? block : b->part.columns);
    if (array.layout == ARRAY_NZ)
        vreg_scatter(c, array.type, address, nz_indices(b), mask, data);
    else
        EMIT(c->b, OP_vf_vsts, DT_B32, data, address, mask, number(0),
             number(array.type == DT_F32 ? VF_STORE_NORM : VF_STORE_PACK));
}

void band_apply_registers(Band *b, Opcode op, Operand scalar, const Rows *operands)
{
    Coder *c = b->c;
    Operand dst = operands[0].address, src = operands[1].address;
    FormId form = ops[op].form->id;
    if (op == OP_vrsqrt) {
        Operand one = VREG(c, vdups, DT_F32, float_number(1)), root = VREG(c, vsqrt, DT_F32, src);
        EMIT(c->b, OP_vf_vdiv, DT_F32, dst, one, root);
    } else if (form == FORM_ID_VecUnary) {
        EMIT(c->b, vreg_opcode(op), DT_F32, dst, src);
    } else {
        EMIT(c->b, vreg_opcode(op), DT_F32, dst, src,
             form == FORM_ID_VecScalar ? scalar : operands[2].address);
    }
}
