/* intrinsics.c - the llvm.* functions that clang's built-ins and the optimiser produce. */
#include "frontends/ascendc/lower/translate.h"
#include "isa/number.h"

#include <math.h>
#include <string.h>

typedef struct Intrinsic Intrinsic;

typedef struct {
    Translator *t;
    LLVMValueRef ir;
    const Intrinsic *rule;
    Operand a, b, c;
    unsigned bits; /* of the first argument */
    DType type;    /* its float type, or the machine's integer type if there is one */
} Call;

struct Intrinsic {
    const char *name;
    Value (*translate)(const Call *call);
    Opcode op;
    int variant; /* a sign, a rounding, a direction or a unit */
};

enum { UNSIGNED, SIGNED };

/* No effect, or an effect on memory */

static Value nothing(const Call *c)
{
    return zeros(c->t, LLVMTypeOf(c->ir));
}

static Value identity(const Call *c)
{
    return operand_value(c->t, c->ir, 0);
}

static Value trap(const Call *c)
{
    emit_fault(c->t, "the kernel called __builtin_trap");
    return nothing(c);
}

static Pointer pointer_argument(const Call *c, unsigned index)
{
    LLVMAttributeRef align =
        LLVMGetCallSiteEnumAttribute(c->ir, index + 1, ir_attribute_kind("align"));
    uint64_t alignment = align ? LLVMGetEnumAttributeValue(align) : 1;
    return pointer_to(c->t, LLVMGetOperand(c->ir, index), (unsigned)MIN(alignment, 8));
}

static Value copy(const Call *c)
{
    Pointer to = pointer_argument(c, 0);
    emit_copy(c->t, to, pointer_argument(c, 1), c->c, c->rule->variant);
    return nothing(c);
}

static Value fill(const Call *c)
{
    emit_fill(c->t, pointer_argument(c, 0), c->b, c->c);
    return nothing(c);
}

/* Integers */

static Value integer(const Call *c)
{
    return scalar(c->t, integer_op(c->t, c->rule->op, c->bits, c->rule->variant, c->a, c->b));
}

static Value magnitude(const Call *c)
{
    if (c->type)
        return scalar(c->t, COMPUTE(c->t, OP_abs, c->type, c->a));
    return scalar(c->t, COMPUTE(c->t, OP_abs, DT_S64, extend_sign(c->t, c->a, c->bits)));
}

static Value count_bits(const Call *c)
{
    Translator *t = c->t;
    Opcode op = c->rule->op;
    if (c->type)
        return scalar(t, COMPUTE(t, op, c->type, c->a));
    Operand stop = constant(op == OP_ctz ? (uint64_t)1 << c->bits : 0);
    Operand count = COMPUTE(t, op, DT_U64, word_op(t, OP_or, c->a, stop));
    return scalar(t, word_op(t, OP_sub, count, constant(op == OP_clz ? 64 - c->bits : 0)));
}

/* Swaps ever smaller halves, down to the unit. */
static Value reverse(const Call *c)
{
    Translator *t = c->t;
    Operand word = c->a;
    for (unsigned half = 32; half >= (unsigned)c->rule->variant; half /= 2) {
        Operand mask = constant(UINT64_MAX / (((uint64_t)1 << half) + 1));
        Operand up = word_op(t, OP_shl, word_op(t, OP_and, word, mask), constant(half));
        Operand down = word_op(t, OP_and, word_op(t, OP_shr, word, constant(half)), mask);
        word = word_op(t, OP_or, up, down);
    }
    return scalar(t, word_op(t, OP_shr, word, constant(64 - c->bits)));
}

/* The far operand moves in two steps, so that no count reaches the width. */
static Value funnel_shift(const Call *c)
{
    Translator *t = c->t;
    Opcode op = c->rule->op, back = op == OP_shl ? OP_shr : OP_shl;
    Operand count = word_op(t, OP_rem, c->c, constant(c->bits));
    Operand rest = word_op(t, OP_sub, constant(c->bits - 1), count);
    Operand near = word_op(t, op, op == OP_shl ? c->a : c->b, count);
    Operand far = op == OP_shl ? c->b : c->a;
    if (rest.kind == OPERAND_CONSTANT && rest.value < 63)
        far = word_op(t, back, far, constant(rest.value + 1));
    else
        far = word_op(t, back, word_op(t, back, far, constant(1)), rest);
    return scalar(t, cut(t, word_op(t, OP_or, near, far), c->bits));
}

static Operand overflow_of_words(Translator *t, Opcode op, bool is_signed, Operand a, Operand b,
                                 Operand result)
{
    if (op == OP_mul) {
        Operand high = COMPUTE(t, OP_mulhi, is_signed ? DT_S64 : DT_U64, a, b);
        Operand usual = is_signed ? COMPUTE(t, OP_shr, DT_S64, result, constant(63)) : constant(0);
        return COMPUTE(t, OP_sne, DT_U64, high, usual);
    }
    if (!is_signed)
        return COMPUTE(t, OP_slt, DT_U64, op == OP_add ? result : a, b);
    Operand fell = op == OP_add ? COMPUTE(t, OP_slt, DT_S64, result, a)
                                : COMPUTE(t, OP_slt, DT_S64, a, result);
    return word_op(t, OP_xor, fell, COMPUTE(t, OP_slt, DT_S64, b, constant(0)));
}

/* At the top of a word, an integer of any width overflows when the word does. */
static Value with_overflow(const Call *c)
{
    Translator *t = c->t;
    Opcode op = c->rule->op;
    bool is_signed = c->rule->variant;
    Operand spare = constant(64 - c->bits), a = word_op(t, OP_shl, c->a, spare);
    Operand b = op != OP_mul ? word_op(t, OP_shl, c->b, spare)
                : is_signed  ? extend_sign(t, c->b, c->bits)
                             : c->b;
    Operand result = word_op(t, op, a, b);
    Operand overflow = overflow_of_words(t, op, is_signed, a, b, result);
    return pair(t, word_op(t, OP_shr, result, spare), overflow);
}

static Value saturating(const Call *c)
{
    Translator *t = c->t;
    Operand limit = constant(c->rule->op == OP_add ? low_bits(c->bits) : 0);
    if (c->rule->variant == SIGNED) {
        Operand is_negative = word_op(t, OP_shr, c->a, constant(c->bits - 1));
        limit = word_op(t, OP_add, is_negative, constant(low_bits(c->bits - 1)));
    }
    const Operand *checked = with_overflow(c).parts;
    return scalar(t, COMPUTE(t, OP_sel, DT_S64, checked[1], limit, checked[0]));
}

static Value three_way(const Call *c)
{
    Translator *t = c->t;
    LLVMIntPredicate less = c->rule->variant == SIGNED ? LLVMIntSLT : LLVMIntULT;
    Operand above = compare_integers(t, less, c->bits, c->b, c->a).parts[0];
    Operand below = compare_integers(t, less, c->bits, c->a, c->b).parts[0];
    return scalar(t, integer_op(t, OP_sub, scalar_bits(LLVMTypeOf(c->ir)), false, above, below));
}

/* Floats */

static Value direct(const Call *c)
{
    Operand args[] = {c->a, c->b, c->c};
    size_t count = ops[c->rule->op].form->count - 1;
    return scalar(c->t, emit_result(c->t, c->rule->op, c->type, c->type, args, count));
}

/* To a whole number of the same type, or to an integer. */
static Value rounded(const Call *c)
{
    Translator *t = c->t;
    Rounding rounding = (Rounding)c->rule->variant;
    if (float_type(LLVMTypeOf(c->ir)))
        return scalar(t, COMPUTE(t, OP_round, c->type, c->a, constant(rounding)));
    Operand whole = convert(t, DT_S64, c->type, c->a, rounding);
    return scalar(t, cut(t, whole, scalar_bits(LLVMTypeOf(c->ir))));
}

static Value copy_sign(const Call *c)
{
    Translator *t = c->t;
    Operand sign = word_op(t, OP_and, c->b, constant((uint64_t)1 << (c->bits - 1)));
    return scalar(t, word_op(t, OP_or, cut(t, c->a, c->bits - 1), sign));
}

/* Each class is a range of bit patterns. */
static Value classify(const Call *c)
{
    Translator *t = c->t;
    uint64_t sign = (uint64_t)1 << (c->bits - 1);
    uint64_t infinity = number_from_double(c->type, INFINITY, ROUND_NONE);
    uint64_t normal = infinity & -infinity, quiet = infinity + normal / 2;
    const uint64_t ranges[][2] = {
        {infinity + 1, quiet - 1},
        {quiet, sign - 1},
        {sign + infinity, sign + infinity},
        {sign + normal, sign + infinity - 1},
        {sign + 1, sign + normal - 1},
        {sign, sign},
        {0, 0},
        {1, normal - 1},
        {normal, infinity - 1},
        {infinity, infinity},
    };
    Operand result = constant(0);
    for (unsigned i = 0; i < COUNT_OF(ranges); i++) {
        if (!(c->b.value >> i & 1))
            continue;
        bool is_nan = i < 2;
        Operand bits = is_nan ? cut(t, c->a, c->bits - 1) : c->a;
        Operand above = word_op(t, OP_sub, bits, constant(ranges[i][0]));
        Operand within = COMPUTE(t, OP_sle, DT_U64, above, constant(ranges[i][1] - ranges[i][0]));
        result = word_op(t, OP_or, result, within);
    }
    return scalar(t, result);
}

// clang-format off
#define PLAIN(name, translate, variant) {name, translate, OP_COUNT, variant}
#define BOTH_SIGNS(name, translate, op) {"u" name, translate, op, UNSIGNED}, {"s" name, translate, op, SIGNED}

static const Intrinsic intrinsics[] = {
    PLAIN("lifetime", nothing, 0),     PLAIN("invariant", nothing, 0),  PLAIN("assume", nothing, 0),
    PLAIN("dbg", nothing, 0),          PLAIN("donothing", nothing, 0),  PLAIN("prefetch", nothing, 0),
    PLAIN("sideeffect", nothing, 0),   PLAIN("var.annotation", nothing, 0),
    PLAIN("stacksave", nothing, 0),    PLAIN("stackrestore", nothing, 0),
    PLAIN("experimental.noalias.scope.decl", nothing, 0),
    PLAIN("expect", identity, 0),      PLAIN("ptr.annotation", identity, 0),
    PLAIN("trap", trap, 0),            PLAIN("debugtrap", trap, 0),
    PLAIN("memcpy", copy, false),      PLAIN("memmove", copy, true),    PLAIN("memset", fill, 0),

    BOTH_SIGNS("min", integer, OP_min),           BOTH_SIGNS("max", integer, OP_max),
    BOTH_SIGNS("add.sat", saturating, OP_add),    BOTH_SIGNS("sub.sat", saturating, OP_sub),
    BOTH_SIGNS("add.with.overflow", with_overflow, OP_add),
    BOTH_SIGNS("sub.with.overflow", with_overflow, OP_sub),
    BOTH_SIGNS("mul.with.overflow", with_overflow, OP_mul),
    BOTH_SIGNS("cmp", three_way, OP_COUNT),
    {"ptrmask", integer, OP_and, UNSIGNED},       PLAIN("abs", magnitude, 0),
    {"ctlz", count_bits, OP_clz, 0},   {"cttz", count_bits, OP_ctz, 0}, {"ctpop", count_bits, OP_popcnt, 0},
    {"fshl", funnel_shift, OP_shl, 0}, {"fshr", funnel_shift, OP_shr, 0},
    PLAIN("bswap", reverse, 8),        PLAIN("bitreverse", reverse, 1),

    {"fabs", direct, OP_abs, 0},       {"sqrt", direct, OP_sqrt, 0},
    {"minnum", direct, OP_min, 0},     {"maxnum", direct, OP_max, 0},
    {"fma", direct, OP_fma, 0},        {"fmuladd", direct, OP_fma, 0},
    PLAIN("copysign", copy_sign, 0),   PLAIN("is.fpclass", classify, 0),
    PLAIN("floor", rounded, ROUND_FLOOR),     PLAIN("ceil", rounded, ROUND_CEIL),
    PLAIN("trunc", rounded, ROUND_TRUNC),     PLAIN("round", rounded, ROUND_AWAY),
    PLAIN("lround", rounded, ROUND_AWAY),     PLAIN("llround", rounded, ROUND_AWAY),
    PLAIN("rint", rounded, ROUND_RINT),       PLAIN("lrint", rounded, ROUND_RINT),
    PLAIN("llrint", rounded, ROUND_RINT),     PLAIN("nearbyint", rounded, ROUND_RINT),
    PLAIN("roundeven", rounded, ROUND_RINT),
};
// clang-format on

/* The name is followed by the types that it is overloaded on. */
static const Intrinsic *intrinsic_named(const char *name)
{
    for (const Intrinsic *rule = intrinsics; rule < intrinsics + COUNT_OF(intrinsics); rule++)
        if (starts_with(name, rule->name) && strchr(".", name[strlen(rule->name)]))
            return rule;
    return NULL;
}

Value translate_intrinsic(Translator *t, LLVMValueRef call)
{
    const char *name = ir_name(ir_callee(call)) + strlen("llvm.");
    Call c = {.t = t, .ir = call, .rule = intrinsic_named(name)};
    if (!c.rule) {
        emit_unsupported(t, format(t->pool, "the scalar built-in function %s", name));
        return nothing(&c);
    }
    unsigned count = c.rule->translate == nothing ? 0 : LLVMGetNumArgOperands(call);
    if (count > 0) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, 0));
        c.bits = scalar_bits(type);
        c.type = float_type(type) ? float_type(type) : integer_type(c.bits, true);
        c.a = operand(t, call, 0);
    }
    c.b = count > 1 ? operand(t, call, 1) : constant(0);
    c.c = count > 2 ? operand(t, call, 2) : constant(0);
    return c.bits > 64 ? refuse(t, call) : c.rule->translate(&c);
}
