/* convert.c - from any element type to any other, in registers. Where no instruction does that, the
 * way leads through types that hold the value exactly, so that it is rounded only once.
 * lib/term.c takes other ways, which must also suit A2. */
#include "frontends/tile/a950/regs.h"

static bool is_instruction(DType to, DType from)
{
    return op_takes_types(OP_vf_vcvt, to, from);
}

static bool has_same_bits(DType to, DType from)
{
    return to == from ||
           (!dtype_is_float(to) && !dtype_is_float(from) && dtypes[to].bits == dtypes[from].bits);
}

static DType next_from_float(DType to, DType from)
{
    bool by_bf16 = dtypes[from].bits < 16 ? is_instruction(DT_BF16, from)
                                          : dtype_is_float(to) && is_instruction(to, DT_BF16);
    if (by_bf16 && is_instruction(DT_BF16, from))
        return DT_BF16;
    if (from != DT_F32)
        return DT_F32;
    return dtypes[to].bits == 64 || to == DT_U32 ? DT_S64 : DT_S32;
}

static DType next_from_integer(DType to, DType from)
{
    unsigned bits = dtypes[from].bits;
    if (from == DT_U64)
        return DT_S64;
    if (dtypes[from].class != CLASS_SIGNED)
        return integer_of_size(2 * dtype_size(from), true);
    if (bits == 16 && dtypes[to].bits == 8 && !dtype_is_float(to))
        return DT_F16;
    if (bits < 32)
        return bits == 16 ? DT_S32 : DT_S16;
    if (dtype_is_float(to))
        return DT_F32;
    return bits == 64 ? DT_S32 : dtypes[to].bits == 64 ? DT_S64 : DT_S16;
}

static DType next_type(DType to, DType from)
{
    if (has_same_bits(to, from) || is_instruction(to, from))
        return to;
    return dtype_is_float(from) ? next_from_float(to, from) : next_from_integer(to, from);
}

enum { MAX_STEPS = 6 };

unsigned conversion_width(DType to, DType from)
{
    unsigned width = dtype_size(from);
    for (int i = 0; i < MAX_STEPS && from != to; i++) {
        from = next_type(to, from);
        width = MAX(width, dtype_size(from));
    }
    return width;
}

static Operand step(Regs *r, Operand data, DType to, DType from, Rounding rounding, bool saturate)
{
    if (has_same_bits(to, from))
        return data;
    if (!is_instruction(to, from)) {
        Operand low = VF(r, vdups, vf_width(to), constant(low_bits(dtypes[from].bits)));
        return VF(r, vand, vf_width(to), data, low, r->mask);
    }
    return VF_FROM(r, OP_vf_vcvt, to, from, data, r->mask, number(VF_ZEROING), number(rounding),
                   number(saturate));
}

Operand regs_convert(Regs *r, Operand data, DType to, DType from, Rounding rounding, bool saturate)
{
    DType type = from;
    bool in_pairs = to != from && MIN(dtypes[to].bits, dtypes[from].bits) == 4;
    for (int i = 0; type != to; i++) {
        if (i == MAX_STEPS || (in_pairs && r->width != 2))
            tile_error(r->l->k, r->l->loc, "the 950 cannot convert %s to %s", dtypes[from].name,
                       dtypes[to].name);
        DType next = next_type(to, type);
        data = step(r, data, next, type, rounding, saturate);
        type = next;
    }
    return data;
}
