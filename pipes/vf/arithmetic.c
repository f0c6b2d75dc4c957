/* arithmetic.c - the instructions whose every lane depends on the same lane of their sources. */
#include "isa/number.h"
#include "pipes/vf/lanes.h"

#include <math.h>
#include <string.h>

/* One instruction's operands, with a scalar spread out as `b`. */
typedef struct {
    const VfUnit *unit;
    Opcode op;
    DType type;
    unsigned count;
    const Vector *a, *b, *dst;
} Operands;

static Opcode binary_form(Opcode op)
{
    static const uint16_t forms_of[OP_COUNT] = {
        [OP_vf_vadds] = OP_vf_vadd,    [OP_vf_vmuls] = OP_vf_vmul, [OP_vf_vmaxs] = OP_vf_vmax,
        [OP_vf_vmins] = OP_vf_vmin,    [OP_vf_vshls] = OP_vf_vshl, [OP_vf_vshrs] = OP_vf_vshr,
        [OP_vf_vlrelu] = OP_vf_vprelu, [OP_vf_vaxpy] = OP_vf_vmula};
    return forms_of[op] ? (Opcode)forms_of[op] : op;
}

/* By the kernel of the A2 instruction `op`, so that both chips give the same bits. */
static void map(const Operands *x, Opcode op, Vector *result, const Vector *a, const Vector *b)
{
    Arithmetic how = {op, x->type, x->type, .saturate = saturates_floats(x->unit, x->type)};
    x->unit->simd->map(&how, result->u8, a->u8, b->u8, x->count);
}

/* a * b + c of 16-bit floats, rounded to odd, so that rounding it again to 16 bits is as good as
 * rounding once. The product is exact, but a sum of bf16 may need more digits than a double has. */
static float sticky_sum(double product, double term)
{
    double sum = product + term, kept = sum - product;
    double lost = (product - (sum - kept)) + (term - kept);
    float rounded = (float)sum;
    double rest = (sum - rounded) + lost;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    if (isfinite(rounded) && rest != 0)
        bits = (bits - ((rest < 0) != (sum < 0))) | 1;
    memcpy(&rounded, &bits, sizeof bits);
    return rounded;
}

static void fuse(const Operands *x, Vector *result, const Vector *factor, const Vector *term)
{
    float a[MAX_FLOATS], b[MAX_FLOATS], c[MAX_FLOATS];
    lanes_to_floats(x->unit, a, x->a, x->type);
    lanes_to_floats(x->unit, b, factor, x->type);
    lanes_to_floats(x->unit, c, term, x->type);
    for (unsigned i = 0; i < x->count; i++)
        c[i] = x->type == DT_F32 ? fmaf(a[i], b[i], c[i]) : sticky_sum((double)a[i] * b[i], c[i]);
    lanes_from_floats(x->unit, result, c, x->type);
}

static void round_floats(const Operands *x, Vector *result, Rounding rounding)
{
    float values[MAX_FLOATS];
    Conversion how = {DT_F32, DT_F32, rounding ? rounding : ROUND_RINT, false};
    lanes_to_floats(x->unit, values, x->a, x->type);
    x->unit->simd->convert(&how, values, values, x->count);
    lanes_from_floats(x->unit, result, values, x->type);
}

static void map_flushed(const Operands *x, Opcode op, Vector *result)
{
    Vector a = *x->a, b = *x->b;
    lanes_flush(&a, x->type);
    lanes_flush(&b, x->type);
    map(x, op, result, &a, &b);
    lanes_flush(result, x->type);
}

static void compute_floats(const Operands *x, const VfStep *s, Vector *result)
{
    static const uint16_t kernels[OP_COUNT] = {
        [OP_vf_vadd] = OP_vadd, [OP_vf_vsub] = OP_vsub,   [OP_vf_vmul] = OP_vmul,
        [OP_vf_vdiv] = OP_vdiv, [OP_vf_vmax] = OP_vmax,   [OP_vf_vmin] = OP_vmin,
        [OP_vf_vexp] = OP_vexp, [OP_vf_vln] = OP_vln,     [OP_vf_vsqrt] = OP_vsqrt,
        [OP_vf_vabs] = OP_vabs, [OP_vf_vrelu] = OP_vrelu, [OP_vf_vprelu] = OP_vlrelu};
    FormId form = ops[x->op].form->id;
    if (x->op == OP_vf_vmula) {
        fuse(x, result, x->b, x->dst);
    } else if (x->op == OP_vf_vmadd) {
        fuse(x, result, x->dst, x->b);
    } else if (x->op == OP_vf_vtrc) {
        round_floats(x, result, (Rounding)s->choice);
    } else if (x->op == OP_vf_vneg) {
        lanes_fill(result, number_from_double(x->type, -1, ROUND_NONE), s->size);
        map(x, OP_vmul, result, x->a, result);
    } else if (x->op == OP_vf_vabsdif) {
        map(x, OP_vsub, result, x->a, x->b);
        map(x, OP_vabs, result, result, result);
    } else if ((form == FORM_ID_VfFunction || form == FORM_ID_VfDivide) &&
               s->choice == VF_FLUSH_SUBNORMALS) {
        map_flushed(x, (Opcode)kernels[x->op], result);
    } else {
        map(x, (Opcode)kernels[x->op], result, x->a, x->b);
    }
}

static uint64_t divide(uint64_t a, uint64_t b, bool with_sign, bool remainder)
{
    if (b == 0)
        return UINT64_MAX;
    if (!with_sign)
        return remainder ? a % b : a / b;
    if (b == UINT64_MAX) /* the one quotient that can overflow */
        return remainder ? 0 : -a;
    return (uint64_t)(remainder ? (int64_t)a % (int64_t)b : (int64_t)a / (int64_t)b);
}

static uint64_t magnitude(uint64_t word)
{
    return (int64_t)word < 0 ? -word : word;
}

static uint64_t shift_right(uint64_t a, uint64_t places, bool with_sign)
{
    return with_sign ? (uint64_t)((int64_t)a >> MIN(places, 63)) : places < 64 ? a >> places : 0;
}

/* Sums and products of up to 32 bits are exact in a word. */
static void saturate_words(uint64_t *words, const Operands *x)
{
    unsigned bits = dtypes[x->type].bits;
    bool with_sign = dtype_is_signed(x->type), can_be_negative = with_sign || x->op == OP_vf_vsub;
    uint64_t greatest = low_bits(bits - with_sign), least = with_sign ? ~greatest : 0;
    for (unsigned i = 0; i < x->count; i++)
        words[i] = word_is_less(words[i], least, can_be_negative)      ? least
                   : word_is_less(greatest, words[i], can_be_negative) ? greatest
                                                                       : words[i];
}

static void compute_integers(const Operands *x, const VfStep *s, Vector *result)
{
    uint64_t a[VF_BYTES], b[VF_BYTES], d[VF_BYTES];
    bool sign = dtype_is_signed(x->type);
    lanes_to_words(a, x->a, x->type);
    lanes_to_words(b, x->b, x->type);
    lanes_to_words(d, x->dst, x->type);
#define EACH(expression)                    \
    for (unsigned i = 0; i < x->count; i++) \
        d[i] = (expression);                \
    break
    // clang-format off
    switch (x->op) {
    case OP_vf_vabs:    EACH(magnitude(a[i]));
    case OP_vf_vneg:    EACH(-a[i]);
    case OP_vf_vrelu:   EACH((int64_t)a[i] < 0 ? 0 : a[i]);
    case OP_vf_vadd:    EACH(a[i] + b[i]);
    case OP_vf_vsub:    EACH(a[i] - b[i]);
    case OP_vf_vmul:    EACH(a[i] * b[i]);
    case OP_vf_vdiv:    EACH(divide(a[i], b[i], sign, false));
    case OP_vf_vmod:    EACH(divide(a[i], b[i], sign, true));
    case OP_vf_vmax:    EACH(word_is_less(a[i], b[i], sign) ? b[i] : a[i]);
    case OP_vf_vmin:    EACH(word_is_less(a[i], b[i], sign) ? a[i] : b[i]);
    case OP_vf_vshl:    EACH(b[i] < 64 ? a[i] << b[i] : 0);
    case OP_vf_vshr:    EACH(shift_right(a[i], b[i], sign));
    case OP_vf_vabsdif: EACH(magnitude(a[i] - b[i]));
    default:            EACH(a[i] * b[i] + d[i]);
    }
    // clang-format on
#undef EACH
    if ((x->op == OP_vf_vadd || x->op == OP_vf_vsub || x->op == OP_vf_vmul) && s->size < 8 &&
        modes_flag(x->unit->modes, CTRL_SATURATE_INTEGERS))
        saturate_words(d, x);
    lanes_from_words(result, d, s->size, x->count);
}

static void compute_bits(const Operands *x, Vector *restrict result)
{
    const uint64_t *a = x->a->u64, *b = x->b->u64;
#define EACH(expression)                                 \
    for (unsigned i = 0; i < COUNT_OF(result->u64); i++) \
        result->u64[i] = (expression);                   \
    break
    // clang-format off
    switch (x->op) {
    case OP_vf_vnot: EACH(~a[i]);
    case OP_vf_vand: EACH(a[i] & b[i]);
    case OP_vf_vor:  EACH(a[i] | b[i]);
    case OP_vf_vxor: EACH(a[i] ^ b[i]);
    default:         EACH(a[i]);
    }
    // clang-format on
#undef EACH
}

void vf_lanewise(VfUnit *unit, const VfStep *s)
{
    Vector room, result;
    Opcode op = s->insn->op;
    Operands x = {unit,
                  binary_form(op),
                  s->insn->type,
                  VF_BYTES / s->size,
                  vector_at(unit, s->a),
                  second_operand(unit, s, &room),
                  vector_at(unit, s->dst)};
    if (op == OP_vf_vshls || op == OP_vf_vshrs) /* a count need not fit in a lane */
        lanes_fill(&room, MIN(unit->scalars[s->scalar] & UINT16_MAX, 64), s->size);
    Flow *flow = flow_by_lanes(unit, s, s->size);
    if (x.op == OP_vf_vmula || x.op == OP_vf_vmadd)
        flow->in[2] = s->dst;
    if (unit->skips_values) {
        flow_follow(unit, flow);
        return;
    }
    if (dtypes[x.type].class == CLASS_BITS)
        compute_bits(&x, &result);
    else if (dtype_is_float(x.type))
        compute_floats(&x, s, &result);
    else
        compute_integers(&x, s, &result);
    flow_commit(unit, flow, &result);
}

void vf_fill(VfUnit *unit, const VfStep *s)
{
    Vector room;
    flow_commit(unit, flow_by_lanes(unit, s, s->size), second_operand(unit, s, &room));
}

void vf_range(VfUnit *unit, const VfStep *s)
{
    DType type = s->insn->type;
    unsigned count = VF_BYTES / s->size;
    uint64_t start = unit->scalars[s->scalar] & low_bits(8 * s->size), words[VF_BYTES];
    double first = number_to_double(type, start);
    for (unsigned i = 0; i < count; i++) {
        unsigned rise = s->choice ? count - 1 - i : i;
        words[i] = dtype_is_float(type) ? number_from_double(type, first + rise, ROUND_RINT)
                                        : start + rise;
    }
    Vector result;
    lanes_from_words(&result, words, s->size, count);
    flow_commit(unit, flow_by_lanes(unit, s, s->size), &result);
}

void vf_select(VfUnit *unit, const VfStep *s)
{
    Flow *flow = flow_by_lanes(unit, s, s->size);
    flow->in[1] = SLOT_ZERO;
    flow->rest = s->b;
    flow_commit(unit, flow, vector_at(unit, s->a));
}

/* Writes a mask that has at most the first bit of each active lane. */
static void commit_mask(VfUnit *unit, Flow *flow, uint32_t out, ByteSet bits)
{
    flow->out = out;
    vector_at(unit, out)->mask = set_and(bits, flow->writes);
    flow_follow(unit, flow);
    VfRegister *mask = &unit->registers[out];
    mask->undefined = set_and(mask->undefined, set_comb(flow->size, 0, 1));
}

void vf_carry(VfUnit *unit, const VfStep *s)
{
    const Vector *a = vector_at(unit, s->a), *b = vector_at(unit, s->b);
    bool subtracts = s->insn->op == OP_vf_vsubc || s->insn->op == OP_vf_vsubcs;
    ByteSet carries = NO_BYTES;
    Vector result;
    for (unsigned i = 0; i < COUNT_OF(result.u32); i++) {
        bool in = s->carry_in ? set_has(&vector_at(unit, s->carry_in)->mask, 4 * i) : subtracts;
        uint64_t sum = (uint64_t)a->u32[i] + (subtracts ? ~b->u32[i] : b->u32[i]) + in;
        result.u32[i] = (uint32_t)sum;
        words_add(carries.word, 4 * i, (unsigned)(sum >> 32));
    }
    /* Either result may replace a source of the other. */
    Flow *flow = flow_by_lanes(unit, s, s->size);
    flow->in[2] = s->carry_in;
    flow->out = SLOT_TEMP;
    flow_commit(unit, flow, &result);
    flow = flow_by_lanes(unit, s, s->size);
    flow->in[2] = s->carry_in;
    commit_mask(unit, flow, s->carry, carries);
    flow_copy(unit, s, s->dst, SLOT_TEMP);
}

void vf_multiply_wide(VfUnit *unit, const VfStep *s)
{
    uint64_t a[VF_BYTES / 4], b[VF_BYTES / 4];
    Vector low, high;
    lanes_to_words(a, vector_at(unit, s->a), s->insn->type);
    lanes_to_words(b, vector_at(unit, s->b), s->insn->type);
    for (unsigned i = 0; i < COUNT_OF(a); i++) {
        low.u32[i] = (uint32_t)(a[i] * b[i]);
        high.u32[i] = (uint32_t)(a[i] * b[i] >> 32);
    }
    Flow *flow = flow_by_lanes(unit, s, s->size);
    flow->out = SLOT_TEMP;
    flow_commit(unit, flow, &low);
    flow = flow_by_lanes(unit, s, s->size);
    flow->out = s->dst1;
    flow_commit(unit, flow, &high);
    flow_copy(unit, s, s->dst, SLOT_TEMP);
}

/* How two numbers compare, as one bit each; a NaN has the last. */
enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNORDERED = 8 };

static void order_floats(const VfUnit *unit, uint8_t *orders, const Vector *x, const Vector *y,
                         DType type)
{
    float a[MAX_FLOATS], b[MAX_FLOATS];
    lanes_to_floats(unit, a, x, type);
    lanes_to_floats(unit, b, y, type);
    for (unsigned i = 0; i < VF_BYTES / dtype_size(type); i++)
        orders[i] = (a[i] < b[i]) * IS_LESS + (a[i] == b[i]) * IS_EQUAL +
                    (a[i] > b[i]) * IS_GREATER + isunordered(a[i], b[i]) * IS_UNORDERED;
}

static void order_integers(uint8_t *orders, const Vector *x, const Vector *y, DType type)
{
    uint64_t a[VF_BYTES], b[VF_BYTES];
    lanes_to_words(a, x, type);
    lanes_to_words(b, y, type);
    for (unsigned i = 0; i < VF_BYTES / dtype_size(type); i++)
        orders[i] = a[i] == b[i]                                      ? IS_EQUAL
                    : word_is_less(a[i], b[i], dtype_is_signed(type)) ? IS_LESS
                                                                      : IS_GREATER;
}

void vf_compare(VfUnit *unit, const VfStep *s)
{
    static const uint8_t accepted[] = {
        [VF_EQ] = IS_EQUAL,           [VF_NE] = 0xff & ~IS_EQUAL, [VF_LT] = IS_LESS,
        [VF_LE] = IS_LESS | IS_EQUAL, [VF_GT] = IS_GREATER,       [VF_GE] = IS_GREATER | IS_EQUAL};
    Vector room;
    const Vector *a = vector_at(unit, s->a), *b = second_operand(unit, s, &room);
    uint8_t orders[VF_BYTES] = {0};
    if (dtype_is_float(s->insn->type))
        order_floats(unit, orders, a, b, s->insn->type);
    else
        order_integers(orders, a, b, s->insn->type);
    ByteSet bits = NO_BYTES;
    for (unsigned i = 0, at = 0; at < VF_BYTES; i++, at += s->size)
        bits.word[at / 64] |= (uint64_t)((orders[i] & accepted[s->choice]) != 0) << at % 64;
    commit_mask(unit, flow_by_lanes(unit, s, s->size), s->dst, bits);
}
