/* emit_expand.c - fills in a pattern of emit_parts.h with an instruction's operands. */
#include "isa/emit_parts.h"

#include "isa/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* One operand of one instruction. */
typedef struct {
    const Emitter *e;
    Text *out;
    const Insn *insn;
    unsigned index;
    Operand operand;
    ArgKind kind;
} Use;

/* Types */

// clang-format off
static const struct {
    const char *element, *vector;
} type_names[DT_COUNT] = {
    [DT_NONE] = {"void", "u8"},
    [DT_S8]  = {"int8_t", "s8"},    [DT_U8]  = {"uint8_t", "u8"},    [DT_B8]  = {"uint8_t", "u8"},
    [DT_S16] = {"int16_t", "s16"},  [DT_U16] = {"uint16_t", "u16"},  [DT_B16] = {"uint16_t", "u16"},
    [DT_S32] = {"int32_t", "s32"},  [DT_U32] = {"uint32_t", "u32"},  [DT_B32] = {"uint32_t", "u32"},
    [DT_S64] = {"int64_t", "s64"},  [DT_U64] = {"uint64_t", "u64"},  [DT_B64] = {"uint64_t", "u64"},
    [DT_F16] = {"half", "f16"},     [DT_BF16] = {"bfloat16_t", "bf16"},
    [DT_F32] = {"float", "f32"},    [DT_F64] = {"double", "u64"},    [DT_S4] = {"void", "s4x2"},
    [DT_E4M3] = {"float8_e4m3_t", "f8e4m3"},     [DT_E5M2] = {"float8_e5m2_t", "f8e5m2"},
    [DT_HIF8] = {"hifloat8_t", "hif8"},          [DT_E8M0] = {"float8_e8m0_t", "f8e8m0"},
    [DT_E2M1] = {"float4_e2m1x2_t", "f4e2m1x2"}, [DT_E1M2] = {"float4_e1m2x2_t", "f4e1m2x2"},
};

static const char *const spaces[MEM_COUNT] = {
    [MEM_GM] = "__gm__",  [MEM_UB] = "__ubuf__", [MEM_L1] = "__cbuf__", [MEM_L0A] = "__ca__",
    [MEM_L0B] = "__cb__", [MEM_L0C] = "__cc__",  [MEM_FB] = "__fbuf__",
};
// clang-format on

const char *c_type(DType type)
{
    return type_names[type].element;
}

DType unsigned_type(DType type)
{
    unsigned size = dtype_size(type);
    return size == 8 ? DT_U64 : size == 4 ? DT_U32 : size == 2 ? DT_U16 : DT_U8;
}

/* The intrinsics that feed the cube unit are declared for the types that it computes with. */
static DType moved_type(const Insn *insn, DType type)
{
    const OpInfo *op = &ops[insn->op];
    if (op->cores != 1U << CORE_AIC || op->form->id == FORM_ID_CopyInStrided)
        return type;
    return type == DT_B8 ? DT_S8 : type == DT_B16 ? DT_F16 : type == DT_B32 ? DT_F32 : type;
}

static DType usual_type(const Use *u)
{
    const char *name = ops[u->insn->op].form->args[u->index].name;
    bool is_first =
        u->kind == ARG_RESULT || u->kind == ARG_TYPED || u->kind == ARG_DATA_OUT ||
        (u->kind == ARG_ADDRESS && (u->index == 0 || ops[u->insn->op].group == GROUP_REGISTER)) ||
        (u->insn->op == OP_vf_vscatter && strcmp(name, "a") == 0);
    return moved_type(u->insn, is_first ? u->insn->type : u->insn->from);
}

/* Numbers */

void put_register(const Emitter *e, uint64_t index)
{
    text_printf(e->out, "%c%" PRIu64, e->shadowed && e->shadowed[index] ? 'v' : 'r', index);
}

void put_string(Text *out, const char *text)
{
    text_puts(out, "\"");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c < ' ' || *c > '~' || *c == '?')
            text_printf(out, *c == '\n' ? "\\n" : "\\%03o", *c);
        else
            text_printf(out, "%s%c", strchr("\"\\", *c) ? "\\" : "", *c);
    text_puts(out, "\"");
}

/* Hardware knows nothing of the handles that addresses carry here. */
static uint64_t without_handle(const Emitter *e, uint64_t value)
{
    uint32_t handle = local_handle(value);
    return handle && handle <= e->kernel->buffers.len ? (uint64_t)local_offset(value) : value;
}

static void put_number(Text *out, uint64_t value)
{
    enum { SMALL = 1 << 15 }; /* so that the product of two fits an int */
    if (value < SMALL)
        text_printf(out, "%" PRIu64, value);
    else if (flat_region(value) == REGION_PRIVATE && flat_offset(value) >= 0 && !flat_hint(value))
        text_printf(out, "(OWN + %" PRId64 ")", flat_offset(value));
    else
        text_printf(out, value <= INT32_MAX ? "%" PRIu64 "ULL" : "0x%" PRIx64 "ULL", value);
}

static void put_bits(const Use *u)
{
    if (u->operand.kind == OPERAND_REGISTER)
        put_register(u->e, u->operand.value);
    else
        put_number(u->out, without_handle(u->e, u->operand.value));
}

static void put_wide(const Use *u)
{
    text_puts(u->out, u->operand.kind == OPERAND_CONSTANT ? "(uint64_t)" : "");
    put_bits(u);
}

static void put_value(const Use *u, DType type)
{
    bool is_constant = u->operand.kind == OPERAND_CONSTANT;
    double value =
        is_constant && dtype_is_float(type) ? number_to_double(type, u->operand.value) : NAN;
    if (isfinite(value) && (type == DT_F16 || type == DT_F32)) {
        text_printf(u->out, "%s%#.9gf", type == DT_F16 ? "(half)" : "", value);
        return;
    }
    if (dtype_is_float(type))
        text_printf(u->out, "value_of<%s>(", c_type(type));
    else if (is_constant || type != DT_U64)
        text_printf(u->out, "(%s)", c_type(type));
    put_bits(u);
    text_puts(u->out, dtype_is_float(type) ? ")" : "");
}

static void put_unsigned(const Use *u)
{
    put_value(u, unsigned_type(usual_type(u)));
}

static void put_float(const Use *u)
{
    DType type = usual_type(u);
    text_puts(u->out, type == DT_BF16 ? "value_of<float>(" : type == DT_F16 ? "(float)" : "(");
    if (type == DT_BF16)
        put_wide(u);
    else
        put_value(u, type);
    text_puts(u->out, type == DT_BF16 ? " << 16)" : type == DT_F16 ? "" : ")");
}

static void put_count(const Use *u)
{
    if (u->operand.kind == OPERAND_CONSTANT) {
        put_number(u->out, u->operand.value % 64);
    } else {
        put_bits(u);
        text_puts(u->out, " % 64");
    }
}

/* The library's structures hold a repeat stride in a byte. */
static void put_byte(const Use *u)
{
    if (u->operand.kind == OPERAND_CONSTANT && u->operand.value > UINT8_MAX)
        expand(u->e, u->insn, "!a repeat stride above 255 on the 950");
    put_value(u, DT_U8);
}

/* For a call that has no such operand. */
static void put_once(const Use *u)
{
    if (!is_known_as(u->operand, 1))
        expand(u->e, u->insn, "!more than one repeat of this on the 950");
}

/* Addresses */

static Use use_of(const Emitter *e, const Insn *insn, unsigned index)
{
    return (Use){e, e->out, insn, index, insn->args[index], ops[insn->op].form->args[index].kind};
}

static void put_term(const Use *u, const char *name, const char *factor)
{
    int index = operand_named(u->insn->op, name, strlen(name));
    if (index < 0 || is_known_as(u->insn->args[index], 0))
        return;
    Use term = use_of(u->e, u->insn, (unsigned)index);
    text_printf(u->out, " + %s", factor);
    put_bits(&term);
}

/* The address with the offsets that apply before the access. */
static void put_sum(const Use *u)
{
    int post = operand_named(u->insn->op, "post", strlen("post"));
    Text *out = u->out;
    size_t start = out->len;
    text_puts(out, "(");
    put_wide(u);
    size_t alone = out->len;
    if (post < 0 || is_known_as(u->insn->args[post], 0)) {
        put_term(u, "offset", "");
        put_term(u, "repeat_stride", "32 * ");
    }
    if (out->len > alone) {
        text_puts(out, ")");
    } else {
        out->len = start;
        put_wide(u);
    }
}

/* Hardware takes a cache hint as an operand, if at all. */
static void put_gm(const Use *u)
{
    text_puts(u->out, u->e->origins.has_hints ? "(" : "");
    put_sum(u);
    text_puts(u->out, u->e->origins.has_hints ? " << 4 >> 4)" : "");
}

static void put_hint(const Use *u)
{
    if (u->e->origins.has_hints)
        put_wide(u);
    text_puts(u->out, u->e->origins.has_hints ? " >> 60" : "0");
}

static void put_pointer(const Use *u, DType type)
{
    Memory memory = op_memory(u->insn->op, u->index);
    if (spaces[memory])
        text_printf(u->out, "(%s %s *)", spaces[memory], c_type(type));
    (memory == MEM_GM ? put_gm : put_sum)(u);
}

static void put_tensor(const Use *u)
{
    DType type = usual_type(u);
    text_printf(u->out, "tensor_at<%s>(",
                type == DT_S4 ? "AscendC::int4b_t" : c_type(type ? type : DT_U8));
    put_bits(u);
    text_puts(u->out, ")");
}

/* A string for %s is printed from where the C array lies. */
static void put_printed(const Use *u)
{
    bool is_own = origin_of(&u->e->origins, u->operand).windows == IN_PRIVATE;
    text_puts(u->out, is_own ? "(uint64_t)own - OWN + " : "");
    put_wide(u);
}

/* Conversions. Their intrinsics have only the options that can matter for their types. */

static bool lists_suffix(const char *words, const Insn *insn)
{
    char pair[16];
    int length =
        snprintf(pair, sizeof pair, "%s.%s", dtypes[insn->type].name, dtypes[insn->from].name);
    return word_index(words, pair, (size_t)length) >= 0;
}

static const char *conversion_options(const Insn *insn)
{
    unsigned to = dtypes[insn->type].bits, from = dtypes[insn->from].bits;
    bool to_float = dtype_is_float(insn->type), from_float = dtype_is_float(insn->from);
    if (to > from && (to_float || !from_float))
        return "";
    if (!to_float && !from_float)
        return "$(saturate ?RS_DISABLE RS_ENABLE), ";
#define ROUND "ROUND_$(round ?R R F C A Z O H), "
    if (lists_suffix("s32.f16 f32.s64 e2m1.bf16 e1m2.bf16 f16.s16 f32.s32 bf16.f16", insn))
        return ROUND;
    return lists_suffix("f16.bf16", insn) ? "$(saturate ?RS_DISABLE RS_ENABLE), " ROUND
                                          : ROUND "$(saturate ?RS_DISABLE RS_ENABLE), ";
#undef ROUND
}

static void fill_in(const Emitter *e, const Insn *insn, const char *pattern);

static void put_conversion_options(const Use *u)
{
    unsigned to = dtypes[u->insn->type].bits, from = dtypes[u->insn->from].bits;
    fill_in(u->e, u->insn, conversion_options(u->insn));
    if (to != from)
        fill_in(u->e, u->insn,
                MAX(to, from) == 2 * MIN(to, from) ? "PART_$(part ?EVEN ODD), " : "PART_P$part, ");
}

/* Operands */

static void put_as(const Use *u, DType type)
{
    if (u->kind == ARG_ADDRESS)
        put_pointer(u, type);
    else if (arg_file(u->kind) == FILE_DATA)
        text_printf(u->out, "(vector_%s &)d%" PRIu64, type_names[type].vector, u->operand.value);
    else
        put_value(u, type);
}

static void put_signed(const Use *u)
{
    put_as(u, unsigned_type(usual_type(u)) - (DT_U8 - DT_S8));
}

static void put_usual(const Use *u)
{
    RegisterFile file = arg_file(u->kind);
    if (u->kind == ARG_STRING)
        put_string(u->out, u->e->kernel->strings.at[u->operand.value]);
    else if (u->kind == ARG_LABEL)
        text_printf(u->out, "L%" PRIu64, u->operand.value);
    else if (file == FILE_MASK && u->operand.kind == OPERAND_CONSTANT)
        text_puts(u->out, "all");
    else if (file == FILE_MASK || file == FILE_UNALIGNED)
        text_printf(u->out, "%c%" PRIu64, file == FILE_MASK ? 'p' : 'u', u->operand.value);
    else if (file == FILE_DATA || u->kind == ARG_ADDRESS || u->kind == ARG_TYPED ||
             u->kind == ARG_SOURCE)
        put_as(u, usual_type(u));
    else
        put_bits(u);
}

static void put_word(const Use *u, const char *words)
{
    int length;
    const char *word = word_at(words, u->operand.value, &length);
    if (!word)
        expand(u->e, u->insn, "!an operand that is out of range");
    for (int i = 0; i < length; i++)
        if (word[i] == '#' || word[i] == '=')
            fill_in(u->e, u->insn, word[i] == '#' ? "$W" : "$F");
        else if (word[i] != '~')
            text_append(u->out, word + i, 1);
}

static const struct {
    const char *name;
    void (*put)(const Use *);
} ways[] = {
    {"bits", put_bits},
    {"wide", put_wide},
    {"unsigned", put_unsigned},
    {"signed", put_signed},
    {"float", put_float},
    {"count", put_count},
    {"byte", put_byte},
    {"sum", put_sum},
    {"gm", put_gm},
    {"hint", put_hint},
    {"tensor", put_tensor},
    {"printed", put_printed},
    {"once", put_once},
    {"options", put_conversion_options},
};

static void put_in_way(const Use *u, const char *how)
{
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        if (strcmp(how, ways[i].name) == 0) {
            ways[i].put(u);
            return;
        }
    if (how[0] == '?')
        put_word(u, how + 1);
    else
        put_as(u, dtype_named(how, strlen(how)));
}

/* Patterns */

int operand_named(Opcode op, const char *name, size_t length)
{
    const Form *form = ops[op].form;
    for (unsigned i = 0; i < form->count; i++)
        if (strlen(form->args[i].name) == length && memcmp(form->args[i].name, name, length) == 0)
            return (int)i;
    return -1;
}

static size_t name_length(const char *at)
{
    size_t length = 0;
    while (islower((unsigned char)at[length]) || isdigit((unsigned char)at[length]) ||
           at[length] == '_')
        length++;
    return length;
}

static unsigned index_of(const Insn *insn, const char *name)
{
    int index = name_length(name) ? operand_named(insn->op, name, name_length(name)) : 0;
    if (index < 0)
        fail(ASC_UNSUPPORTED, "%s has no operand for its pattern's $%s", ops[insn->op].name, name);
    return (unsigned)index;
}

/* `at` follows a dollar sign. Returns what follows the hole. */
static const char *fill_hole(const Emitter *e, const Insn *insn, const char *at)
{
    if (*at == 'W') {
        put_number(e->out, dtypes[insn->type].bits);
        return at + 1;
    }
    if (isupper((unsigned char)*at)) {
        DType type = *at == 'T' || *at == 'S' ? insn->type : insn->from;
        text_puts(e->out, *at == 'S' || *at == 'R' ? dtypes[type].name : c_type(type));
        return at + 1;
    }
    if (*at == '(') {
        Use use = use_of(e, insn, index_of(insn, at + 1));
        const char *how = at + name_length(at + 1) + 2, *end = strchr(how, ')');
        put_in_way(&use, pool_copy(e->pool, how, (size_t)(end - how)));
        return end + 1;
    }
    const char *end = at + name_length(at);
    bool with_rest = starts_with(end, "...");
    unsigned first = index_of(insn, at), limit = with_rest ? ops[insn->op].form->count : first + 1;
    for (unsigned i = first; i < limit; i++) {
        Use use = use_of(e, insn, i);
        text_puts(e->out, i > first ? ", " : "");
        put_usual(&use);
    }
    return end + (with_rest ? strlen("...") : 0);
}

static void fill_in(const Emitter *e, const Insn *insn, const char *pattern)
{
    const char *name = ops[insn->op].name;
    for (const char *at = pattern; *at;)
        if (*at == '$')
            at = fill_hole(e, insn, at + 1);
        else if (*at++ == '@')
            text_puts(e->out, name + (starts_with(name, "vf_") ? strlen("vf_") : 0));
        else
            text_append(e->out, at - 1, 1);
}

/* Words must be constants, so an operand that is chosen at run time becomes a switch. */
static bool expand_as_switch(const Emitter *e, const Insn *insn, const char *pattern)
{
    for (const char *at = pattern; (at = strstr(at, "$(")); at++) {
        unsigned index = index_of(insn, at + 2);
        const char *how = at + name_length(at + 2) + 3;
        if (*how != '?' || insn->args[index].kind != OPERAND_REGISTER)
            continue;
        const char *words = pool_copy(e->pool, how + 1, strcspn(how + 1, ")"));
        Insn known = *insn;
        known.args = pool_copy(e->pool, insn->args, ops[insn->op].form->count * sizeof(Operand));
        text_puts(e->out, "switch (");
        put_register(e, insn->args[index].value);
        text_puts(e->out, ") { ");
        int length;
        for (uint64_t value = 0; word_at(words, value, &length); value++) {
            known.args[index] = (Operand){OPERAND_CONSTANT, value};
            text_printf(e->out, "case %" PRIu64 ": ", value);
            expand(e, &known, pattern);
            text_puts(e->out, " break; ");
        }
        text_puts(e->out, e->shadowed ? "}" : "default: trap(); }");
        return true;
    }
    return false;
}

void expand(const Emitter *e, const Insn *insn, const char *pattern)
{
    if (pattern[0] == '!') {
        const Loc *loc = kernel_user_loc(e->kernel, insn->loc);
        const char *place = loc && loc->file[0]
                                ? format(e->pool, "%s:%" PRIu32, loc->file, loc->line)
                                : e->kernel->name;
        fail(ASC_UNSUPPORTED, "%s: %s: CCE C cannot say %s", place, ops[insn->op].name,
             pattern + 1);
    }
    if (!expand_as_switch(e, insn, pattern))
        fill_in(e, insn, pattern);
}
