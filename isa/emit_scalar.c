/* emit_scalar.c - scalar arithmetic, loads and stores as plain C. Every register is a uint64_t
 * that holds the bits of its value, as in the simulator. */
#include "isa/emit_parts.h"

#define ROUNDED(suffix, operand) \
    "__builtin_$(round ?rint rint floor ceil round trunc rint)" suffix "(" operand ")"

/* Integers. What wraps is computed in 64 unsigned bits, where C defines it. */

// clang-format off
static const char *const on_integers[OP_COUNT] = {
    [OP_add] = "$(a wide) + $(b bits)",  [OP_sub] = "$(a wide) - $(b bits)",
    [OP_mul] = "$(a wide) * $(b bits)",  [OP_neg] = "-$(a bits)",
    [OP_and] = "$(a bits) & $(b bits)",  [OP_or]  = "$(a bits) | $(b bits)",
    [OP_xor] = "$(a bits) ^ $(b bits)",  [OP_shl] = "$(a wide) << $(b count)",
    [OP_div] = "$a / $b",                [OP_rem] = "$a % $b",
    [OP_min] = "$b < $a ? $b : $a",      [OP_max] = "$b > $a ? $b : $a",
    [OP_seq] = "$a == $b",               [OP_sne] = "$a != $b",
    [OP_slt] = "$a < $b",                [OP_sle] = "$a <= $b",
    [OP_abs] = "$a > 0 ? $(a bits) : -$(a bits)",
    [OP_clz] = "$a ? __builtin_clzll($(a unsigned)) - (64 - $W) : $W",
    [OP_ctz] = "$a ? __builtin_ctzll($(a unsigned)) : $W",
    [OP_popcnt] = "__builtin_popcountll($(a unsigned))",
};

/* The hardware computes with neither f16 nor bf16, so they pass through float. */
#define ON_FLOATS(suffix) { \
    [OP_add] = "$(a float) + $(b float)",   [OP_sub] = "$(a float) - $(b float)", \
    [OP_mul] = "$(a float) * $(b float)",   [OP_div] = "$(a float) / $(b float)", \
    [OP_seq] = "$(a float) == $(b float)",  [OP_sne] = "$(a float) != $(b float)", \
    [OP_slt] = "$(a float) < $(b float)",   [OP_sle] = "$(a float) <= $(b float)", \
    [OP_rem] = "__builtin_fmod" suffix "($(a float), $(b float))", \
    [OP_min] = "__builtin_fmin" suffix "($(a float), $(b float))", \
    [OP_max] = "__builtin_fmax" suffix "($(a float), $(b float))", \
    [OP_fma] = "__builtin_fma" suffix "($(a float), $(b float), $(c float))", \
    [OP_sqrt] = "__builtin_sqrt" suffix "($(a float))", \
    [OP_round] = ROUNDED(suffix, "$(a float)"), \
}
// clang-format on

static const char *const on_floats[OP_COUNT] = ON_FLOATS("f");
static const char *const on_doubles[OP_COUNT] = ON_FLOATS("");

static const char *integer_expression(const Insn *insn)
{
    bool has_sign = dtype_is_signed(insn->type);
    if (insn->op == OP_abs && !has_sign)
        return "$(a bits)";
    if (insn->op == OP_shr)
        return has_sign ? "(int64_t)$a >> $(b count)" : "(uint64_t)$a >> $(b count)";
    if (insn->op == OP_mulhi && dtype_size(insn->type) < 8)
        return "(uint64_t)$a * (uint64_t)$b >> $W";
    if (insn->op == OP_mulhi)
        return has_sign ? "high_half($(a bits), $(b bits), true)"
                        : "high_half($(a bits), $(b bits), false)";
    return on_integers[insn->op];
}

/* Each of these gives a whole statement. */

static const char *assign_bits(const Emitter *e, DType type, const char *expression)
{
    if (dtype_size(type) == 8)
        return format(e->pool, "$result = %s;", expression);
    return format(e->pool, "$result = (%s)(%s);", c_type(unsigned_type(type)), expression);
}

static const char *bits_of_float(const Emitter *e, DType type, const char *expression)
{
    return type == DT_BF16 ? format(e->pool, "bf16_of((float)(%s))", expression)
                           : format(e->pool, "bits_of((%s)(%s))", c_type(type), expression);
}

static const char *float_statement(const Emitter *e, const Insn *insn)
{
    const char *expression = (insn->type == DT_F64 ? on_doubles : on_floats)[insn->op];
    if (insn->op == OP_neg)
        return "$result = $(a unsigned) ^ (uint64_t)1 << ($W - 1);";
    if (insn->op == OP_abs)
        return "$result = $(a unsigned) & ~((uint64_t)1 << ($W - 1));";
    if (ops[insn->op].form->id != FORM_ID_Compare)
        expression = bits_of_float(e, insn->type, expression);
    return format(e->pool, "$result = %s;", expression);
}

/* Conversions */

static const char *to_integer(const Emitter *e, const Insn *insn)
{
    unsigned bits = dtypes[insn->type].bits;
    const char *limits = dtype_is_signed(insn->type)
                             ? format(e->pool, "INT%u_MIN, INT%u_MAX", bits, bits)
                             : format(e->pool, "0, UINT%u_MAX", bits);
    const char *whole =
        insn->from == DT_F64 ? ROUNDED("", "$(a float)") : ROUNDED("f", "$(a float)");
    return assign_bits(e, insn->type, format(e->pool, "saturated<$T>(%s, %s)", whole, limits));
}

static const char *to_float(const Emitter *e, const Insn *insn)
{
    const char *exact = dtype_is_float(insn->from) ? "$(a float)" : "$a";
    const char *nearest = bits_of_float(e, insn->type, exact);
    Operand round = insn->args[2];
    bool is_widening = dtype_size(insn->type) > dtype_size(insn->from) || insn->type == insn->from;
    if (is_widening || (round.kind == OPERAND_CONSTANT && round.value <= ROUND_RINT))
        return format(e->pool, "$result = %s;", nearest);
    if (round.kind != OPERAND_CONSTANT || round.value == ROUND_AWAY ||
        (!dtype_is_float(insn->from) && dtype_size(insn->from) == 8))
        return "!a scalar conversion to a float with this rounding";
    const char *wide = dtype_is_float(insn->from) && insn->from != DT_F64 ? "float" : "double";
    return format(e->pool,
                  "{ %s exact = %s; $result = %s; $result = directed($result, (%s)$(result float), "
                  "exact, $(round ?- - 'f' 'c' - 't' 'o')); }",
                  wide, exact, nearest, wide);
}

static const char *conversion(const Emitter *e, const Insn *insn)
{
    if (dtype_is_float(insn->type))
        return to_float(e, insn);
    return dtype_is_float(insn->from) ? to_integer(e, insn) : assign_bits(e, insn->type, "$a");
}

/* Loads and stores */

static const char *access_in(const Emitter *e, const Insn *insn, unsigned window)
{
    const char *type = c_type(unsigned_type(insn->type)), *address = "$(address sum)";
    bool loads = ops[insn->op].form->id == FORM_ID_Load;
    if (window == IN_PRIVATE)
        return loads ? format(e->pool, "$result = read_own<%s>(own, %s);", type, address)
                     : format(e->pool, "write_own<%s>(own, %s, $(value bits));", type, address);
    bool is_flat = insn->op == OP_ld || insn->op == OP_st;
    const char *space = window == IN_GM ? "__gm__" : "__ubuf__";
    if (insn->op == OP_ld_ssb || insn->op == OP_st_ssb)
        space = "__ssbuf__";
    else if (window == IN_GM)
        address = "$(address gm)";
    else if (is_flat)
        address = "(uint64_t)(uint32_t)$(address sum)";
    if (insn->op == OP_ld_dev)
        return format(e->pool, "$result = ld_dev((__gm__ %s *)%s, 0);", type, address);
    if (insn->op == OP_st_dev)
        return format(e->pool, "st_dev($(value unsigned), (__gm__ %s *)%s, 0);", type, address);
    const char *place = format(e->pool, "*(volatile %s %s *)%s", space, type, address);
    return loads ? format(e->pool, "$result = %s;", place)
                 : format(e->pool, "%s = $(value unsigned);", place);
}

static const char *access(const Emitter *e, const Insn *insn)
{
    unsigned windows = origin_of_access(&e->origins, insn).windows;
    Text pattern = {.pool = e->pool};
    for (unsigned window = IN_UB; window; window >>= 1) {
        if (!(windows & window))
            continue;
        bool is_last = !(windows & (window - 1));
        if (!is_last)
            text_printf(&pattern, "if ($(address sum) >> %d == %d) ", REGION_SHIFT,
                        window == IN_UB ? REGION_UB : REGION_PRIVATE);
        text_printf(&pattern, "%s%s", access_in(e, insn, window), is_last ? "" : " else ");
    }
    return text_string(&pattern);
}

const char *scalar_pattern(const Emitter *e, const Insn *insn)
{
    FormId form = ops[insn->op].form->id;
    if (form == FORM_ID_Load || form == FORM_ID_Store)
        return access(e, insn);
    if (ops[insn->op].group != GROUP_ARITHMETIC)
        return NULL;
    if (insn->op == OP_mov)
        return assign_bits(e, insn->type, "$(a bits)");
    if (insn->op == OP_sel)
        return assign_bits(e, insn->type, "$condition ? $(a bits) : $(b bits)");
    if (insn->op == OP_cvt)
        return conversion(e, insn);
    if (dtype_is_float(insn->type))
        return float_statement(e, insn);
    if (form == FORM_ID_Compare)
        return format(e->pool, "$result = %s;", integer_expression(insn));
    return assign_bits(e, insn->type, integer_expression(insn));
}
