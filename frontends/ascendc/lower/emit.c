/* emit.c - adds steps to the block being translated. */
#include "frontends/ascendc/lower/translate.h"

#include <inttypes.h>
#include <string.h>

static unsigned known_width(const Translator *t, Operand a)
{
    if (a.kind == OPERAND_CONSTANT)
        return a.value ? 64 - (unsigned)__builtin_clzll(a.value) : 0;
    const uint64_t *width = map_find(&t->widths, &a.value, sizeof a.value);
    return width ? (unsigned)*width : 64;
}

/* Integer instructions read only as many bits as their type has, so they need no cut first. */
static Operand uncut(const Translator *t, Operand a, DType type)
{
    const uint64_t *whole =
        a.kind == OPERAND_REGISTER ? map_find(&t->cuts, &a.value, sizeof a.value) : NULL;
    if (!whole || dtype_is_float(type) || dtypes[type].bits > known_width(t, a))
        return a;
    return (Operand){OPERAND_REGISTER, *whole};
}

void emit_step(Translator *t, Opcode op, DType type, DType from, const Operand *args, size_t count)
{
    Operand *copy = NEW_ARRAY(t->pool, Operand, count);
    bool is_scalar = ops[op].group <= GROUP_MEMORY && op != OP_shl && op != OP_shr;
    for (size_t i = 0; i < count; i++)
        copy[i] = is_scalar && ops[op].form->args[i].kind == ARG_TYPED ? uncut(t, args[i], type)
                                                                       : args[i];
    vec_push(
        t->pool, t->out,
        (Step){STEP_INSTRUCTION, op, type, from, t->loc, t->flags, (unsigned)count, copy, NULL});
}

static unsigned result_width(const Translator *t, Opcode op, DType type, const Operand *args)
{
    if (op_is_invariant(op))
        return INVARIANT_BITS;
    if (ops[op].form->id == FORM_ID_Compare)
        return 1;
    unsigned width = type ? dtypes[type].bits : 64;
    if (op == OP_and)
        return MIN(width, MIN(known_width(t, args[0]), known_width(t, args[1])));
    return width;
}

Operand emit_result(Translator *t, Opcode op, DType type, DType from, const Operand *args,
                    size_t count)
{
    Operand all[MAX_OPERANDS + 1] = {builder_register(t->b)};
    for (size_t i = 0; i < count; i++)
        all[i + 1] = args[i];
    emit_step(t, op, type, from, all, count + 1);
    unsigned width = result_width(t, op, type, all + 1);
    if (width < 64)
        *map_slot(&t->widths, &all[0].value, sizeof all[0].value) = width;
    return all[0];
}

void emit_label(Translator *t, Operand label)
{
    Operand *itself = pool_copy(t->pool, &label, sizeof label);
    vec_push(t->pool, t->out, (Step){.kind = STEP_LABEL, .count = 1, .args = itself});
}

void emit_move(Translator *t, Operand to, Operand from)
{
    STEP(t, OP_mov, DT_S64, to, from);
}

void emit_fault(Translator *t, const char *text)
{
    static const char rule[] = "scalar_fault";
    int choice = word_index(ops[OP_trap].form->args[0].unit, rule, strlen(rule));
    STEP(t, OP_trap, DT_NONE, constant((uint64_t)choice), builder_string(t->b, text));
}

void emit_unsupported(Translator *t, const char *what)
{
    STEP(t, OP_unsupported, DT_NONE, builder_string(t->b, what));
}

void reject(const Translator *t, const char *format, ...)
{
    Text cause = {.pool = t->pool};
    va_list args;
    va_start(args, format);
    text_vprintf(&cause, format, args);
    va_end(args);
    const Loc *loc = kernel_user_loc(builder_kernel(t->b), t->loc);
    if (!loc)
        fail(ASC_BAD_INPUT, "%s: error: %s", t->module->source, text_string(&cause));
    fail(ASC_BAD_INPUT, "%s:%" PRIu32 ":%" PRIu32 ": error: %s\n%5" PRIu32 " | %s", loc->file,
         loc->line, loc->column, text_string(&cause), loc->line, loc->text);
}

static bool fold(Opcode op, uint64_t a, uint64_t b, uint64_t *result)
{
    switch (op) { // clang-format off
    case OP_add: *result = a + b; return true;
    case OP_sub: *result = a - b; return true;
    case OP_mul: *result = a * b; return true;
    case OP_and: *result = a & b; return true;
    case OP_or:  *result = a | b; return true;
    case OP_xor: *result = a ^ b; return true;
    case OP_shl: *result = a << b % 64; return true;
    case OP_shr: *result = a >> b % 64; return true;
    case OP_rem: *result = b ? a % b : 0; return b != 0;
    default: return false;
    } // clang-format on
}

Operand word_op(Translator *t, Opcode op, Operand a, Operand b)
{
    uint64_t folded;
    if (a.kind == OPERAND_CONSTANT && b.kind == OPERAND_CONSTANT &&
        fold(op, a.value, b.value, &folded))
        return constant(folded);
    bool zero_is_neutral = op == OP_add || op == OP_or || op == OP_xor;
    if (zero_is_neutral && is_known_as(a, 0))
        return b;
    if ((zero_is_neutral || op == OP_sub || op == OP_shl || op == OP_shr) && is_known_as(b, 0))
        return a;
    if (op == OP_mul && (is_known_as(a, 0) || is_known_as(b, 1)))
        return a;
    if (op == OP_mul && is_known_as(b, 0))
        return b;
    return COMPUTE(t, op, op == OP_add || op == OP_sub || op == OP_mul ? DT_S64 : DT_U64, a, b);
}

Operand cut(Translator *t, Operand a, unsigned bits)
{
    if (known_width(t, a) <= bits)
        return a;
    Operand low = word_op(t, OP_and, a, constant(low_bits(bits)));
    if (low.kind == OPERAND_REGISTER)
        *map_slot(&t->cuts, &low.value, sizeof low.value) = a.value;
    return low;
}

Operand convert(Translator *t, DType to, DType from, Operand a, Rounding rounding)
{
    return emit_result(t, OP_cvt, to, from, (const Operand[]){a, constant(rounding)}, 2);
}

Operand extend_sign(Translator *t, Operand a, unsigned bits)
{
    if (bits == 64 || known_width(t, a) < bits)
        return a;
    if (a.kind == OPERAND_CONSTANT)
        return constant((uint64_t)sign_extend(a.value, bits));
    if (integer_type(bits, true))
        return convert(t, DT_S64, integer_type(bits, true), a, ROUND_NONE);
    if (bits == 1)
        return COMPUTE(t, OP_neg, DT_S64, a);
    Operand spare = constant(64 - bits);
    return COMPUTE(t, OP_shr, DT_S64, word_op(t, OP_shl, a, spare), spare);
}

DType integer_type(unsigned bits, bool is_signed)
{
    for (DType type = DT_S8; type <= DT_U64; type++)
        if (dtypes[type].bits == bits && (dtypes[type].class == CLASS_SIGNED) == is_signed)
            return type;
    return DT_NONE;
}
