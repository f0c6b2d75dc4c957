/* execute.c - any bytes as a program for either family, which is built and run.
 *
 * Three bytes choose the kernel and the launch. Then each instruction takes four bytes, for its row
 * of the table, its types and a label, and two for each operand: how hostile it is, and its value.
 * Most operands are plain, or the first instruction would fault and no other would run. */
#include "isa/builder.h"
#include "isa/vf_verify.h"
#include "tools/fuzz/fuzz.h"

#include <string.h>

enum { REGISTERS = 4, LABELS = 4, PRIVATE_SIZE = 256, BUFFER_SIZE = 512, LONGEST_STRING = 24 };

static const Tensor tensors[] = {
    {REGION_FIRST_GM, DT_F16, {1, {8192}}, FILL_RANDOM, {0}},
    {REGION_FIRST_GM + 1, DT_S32, {1, {4096}}, FILL_ZEROS, {0}},
    {REGION_FIRST_GM + 2, DT_U8, {1, {1001}}, FILL_UNDEF, {0}},
};

enum { TENSORS = COUNT_OF(tensors) };

/* The labels of a core's code, or of a vector function. */
typedef struct {
    Operand at[LABELS];
    unsigned placed;
} Labels;

typedef struct {
    Bytes rest; /* of the input */
    Builder *b;
    const Family *family;
    CoreKind core;
    Operand buffers[MEM_COUNT], registers[REGISTER_FILES][REGISTERS];
    Labels outer, inner;
    bool in_function;
    Operand function_end;
} Maker;

/* Zeros after the end. */
static uint64_t take(Maker *m, size_t bytes)
{
    uint64_t value = 0;
    bytes = MIN(bytes, m->rest.len);
    memcpy(&value, m->rest.at, bytes);
    m->rest = (Bytes){m->rest.at + bytes, m->rest.len - bytes};
    return value;
}

static unsigned count_words(const char *words)
{
    unsigned count = 1;
    for (; *words; words++)
        count += *words == ' ';
    return count;
}

/* Operands */

static Operand some_register(const Maker *m, RegisterFile file, unsigned value)
{
    return m->registers[file][value % REGISTERS];
}

/* Region 0 is null, and the last has no stated size. */
static uint64_t flat_base(unsigned which)
{
    which %= TENSORS + 4;
    return flat_address(which <= TENSORS ? REGION_FIRST_GM + which : which - TENSORS - 1, 0);
}

static uint64_t plain_address(const Maker *m, Memory memory, unsigned value)
{
    if (memory == MEM_GM)
        return flat_base(value) + value / 8 * 32;
    return value & 0x80 ? m->buffers[memory].value + value % 16 * 32 : value % 32 * 512;
}

static uint64_t address_near_end(const Maker *m, Memory memory, unsigned value)
{
    const Tensor *tensor = &tensors[value % TENSORS];
    uint64_t end =
        memory == MEM_GM
            ? flat_address(tensor->region, shape_bytes(&tensor->shape, tensor->type))
            : MAX(m->family->memory[CORE_AIC][memory], m->family->memory[CORE_AIV][memory]);
    return end - ((uint64_t)(value % 16) << value / 16 % 10);
}

/* The mode registers are fields of about 16 bits. */
static uint64_t small_fields(unsigned value)
{
    uint64_t word = 0;
    for (unsigned i = 0; i < 4; i++)
        word |= (bit_field(value, 2 * i, 2) + 1) << 16 * i;
    return word;
}

/* MEM_COUNT if the operand is no address. */
static Memory memory_of(Opcode op, unsigned i)
{
    const ArgInfo *info = &ops[op].form->args[i];
    if (info->kind == ARG_ADDRESS)
        return op_memory(op, i);
    if (strcmp(info->name, "address") != 0)
        return MEM_COUNT;
    return ends_with(ops[op].name, "_ub")    ? MEM_UB
           : ends_with(ops[op].name, "_ssb") ? MEM_SSB
                                             : MEM_GM;
}

static uint64_t plain_value(const Maker *m, Opcode op, unsigned i, unsigned value)
{
    const ArgInfo *info = &ops[op].form->args[i];
    if (memory_of(op, i) != MEM_COUNT)
        return plain_address(m, memory_of(op, i), value);
    if (ops[op].form->id == FORM_ID_Set)
        return small_fields(value);
    if (info->preset != REQUIRED && value % 2 == 0)
        return (uint64_t)info->preset;
    if (info->kind == ARG_CHOICE)
        return value / 2 % count_words(info->unit);
    uint64_t small = value & 0x80 ? (value / 2 % 8 + 1) * 16 : value / 2 % 8;
    return info->greatest == UINT64_MAX ? small : small % (info->greatest + 1);
}

static Operand some_value(Maker *m, Opcode op, unsigned i, unsigned manner, unsigned value)
{
    const ArgInfo *info = &ops[op].form->args[i];
    uint64_t power = (1ULL << value % 64) + value / 64 - 2;
    bool is_option = ops[op].group == GROUP_REGISTER &&
                     (info->kind == ARG_CHOICE || strcmp(info->name, "part") == 0);
    // clang-format off
    switch (is_option ? 0 : manner % 24) {
    case 1: case 2: return some_register(m, FILE_SCALAR, value);
    case 3:  return constant(value);
    case 4:  return constant(power & info->greatest);
    case 5:  return constant(-power & info->greatest);
    case 6:  return constant(info->greatest + 1 - value % 4);
    case 7:  return constant(plain_value(m, op, i, value) + manner / 24);
    case 8:  return constant(plain_value(m, op, i, manner) + power);
    case 9:  return constant(take(m, sizeof(uint64_t)) & info->greatest);
    case 10: return constant(memory_of(op, i) == MEM_COUNT ? 0 : address_near_end(m, memory_of(op, i), value));
    default: return constant(plain_value(m, op, i, value));
    }
    // clang-format on
}

static Operand some_string(Maker *m, unsigned value)
{
    static const char *const formats[] = {"{} {}{}{}", "%d %5u %#llx %c", "%s %-9.3s", "%.2f %e%%"};
    char text[LONGEST_STRING + 1] = "";
    for (unsigned i = 0; value & 0x80 && i < value % LONGEST_STRING; i++)
        text[i] = (char)take(m, 1);
    return builder_string(m->b, *text ? text : formats[value % COUNT_OF(formats)]);
}

static Operand some_operand(Maker *m, Opcode op, unsigned i)
{
    const ArgInfo *info = &ops[op].form->args[i];
    unsigned manner = take(m, 1), value = take(m, 1);
    if (info->kind == ARG_LABEL)
        return (m->in_function ? &m->inner : &m->outer)->at[value % LABELS];
    if (info->kind == ARG_STRING)
        return some_string(m, value);
    if (info->kind == ARG_MASK && info->preset != REQUIRED && manner % 2 == 0)
        return constant(0);
    if (info->kind == ARG_RESULT || arg_file(info->kind) != FILE_SCALAR)
        return some_register(m, arg_file(info->kind), value);
    return some_value(m, op, i, manner, value);
}

/* Instructions */

static Labels labels_new(Maker *m)
{
    Labels labels = {0};
    for (unsigned i = 0; i < LABELS; i++)
        labels.at[i] = builder_label(m->b);
    return labels;
}

static void place_labels(Maker *m, unsigned count)
{
    Labels *labels = m->in_function ? &m->inner : &m->outer;
    for (; count > 0 && labels->placed < LABELS; count--)
        builder_place(m->b, labels->at[labels->placed++]);
}

static void set_in_function(Maker *m, bool inside)
{
    if (inside && !m->in_function) {
        EMIT(m->b, OP_vf_begin, DT_NONE, m->function_end = builder_label(m->b));
        m->inner = labels_new(m);
    } else if (!inside && m->in_function) {
        place_labels(m, LABELS);
        builder_emit(m->b, OP_vf_end, DT_NONE, DT_NONE, NULL, 0);
        builder_place(m->b, m->function_end);
    }
    m->in_function = inside;
}

static Opcode some_op(Maker *m)
{
    Opcode legal[OP_COUNT];
    unsigned count = 0;
    for (Opcode op = 0; op < OP_COUNT; op++)
        if (ops[op].cores >> m->core & 1 && ops[op].families >> m->family->id & 1)
            legal[count++] = op;
    return count ? legal[take(m, 2) % count] : OP_ret;
}

static void choose_types(Opcode op, unsigned value, DType *type, DType *from)
{
    if (ops[op].types[0] == '*') {
        *type = DT_S8 + value % DT_F64;
        *from = DT_S8 + value / DT_F64 % DT_F64;
    } else if (ops[op].types[0]) {
        int length;
        const char *suffix = word_at(ops[op].types, value % count_words(ops[op].types), &length);
        size_t first = strcspn(suffix, ". ");
        *type = dtype_named(suffix, first);
        *from = suffix[first] == '.' ? dtype_named(suffix + first + 1, length - first - 1) : *type;
    }
}

static void add_instruction(Maker *m)
{
    Opcode op = some_op(m);
    DType type = DT_NONE, from = DT_NONE;
    choose_types(op, take(m, 1), &type, &from);
    unsigned marks = take(m, 1);
    Loc loc = {"k.s", "", ops[op].name, builder_position(m->b) + 1, 1, 0, false};
    builder_at(m->b, marks & 2 ? 0 : builder_loc(m->b, loc), marks & INSN_TENSOR_API);
    set_in_function(m, op == OP_vf_begin || ops[op].group == GROUP_REGISTER ||
                           (m->in_function && op != OP_vf_end && vf_may_hold(op)));
    place_labels(m, marks >= 0xc0);
    if (ops[op].group == GROUP_FUNCTION)
        return;
    Operand args[MAX_OPERANDS];
    for (unsigned i = 0; i < ops[op].form->count; i++)
        args[i] = some_operand(m, op, i);
    builder_emit(m->b, op, type, from, args, ops[op].form->count);
}

static void add_code(Maker *m, CoreKind core, Bytes bytes)
{
    m->rest = bytes;
    builder_begin(m->b, m->core = core);
    builder_store(m->b, builder_private(m->b, PRIVATE_SIZE, 8), "text", 4);
    for (RegisterFile file = 0; file < REGISTER_FILES; file++)
        for (unsigned i = 0; i < REGISTERS; i++)
            m->registers[file][i] = builder_register(m->b);
    m->registers[FILE_SCALAR][REGISTERS - 1] = (Operand){OPERAND_REGISTER, 1}; /* a tensor */
    m->outer = labels_new(m);
    while (m->rest.len > 0)
        add_instruction(m);
    set_in_function(m, false);
    place_labels(m, LABELS);
}

/* The kernel */

static void declare(Maker *m, Pool *pool)
{
    Preset *preset = &builder_kernel(m->b)->preset;
    for (unsigned i = 0; i <= TENSORS; i++)
        builder_param(m->b, (Param){.name = format(pool, "p%u", i)});
    for (unsigned i = 0; i < TENSORS; i++) {
        uint64_t address = flat_address(tensors[i].region, 0);
        vec_push(pool, &preset->tensors, tensors[i]);
        preset->args[i] = (Bytes){pool_copy(pool, &address, sizeof address), sizeof address};
    }
    for (Memory memory = MEM_UB; memory < MEM_SPR; memory++)
        if (m->family->memory[CORE_AIC][memory] || m->family->memory[CORE_AIV][memory])
            m->buffers[memory] = builder_buffer(m->b, (Buffer){"named", memory, 0, BUFFER_SIZE});
}

static void observe(void *context, const AscSlice *slice)
{
    (void)context;
    require(slice->start <= slice->end && *slice->name, "a slice has a name and a length");
}

static AscOptions some_options(Maker *m)
{
    unsigned mode = take(m, 1);
    return (AscOptions){.no_timing = mode % 8 == 1,
                        .jitter_seed = mode % 8 == 2,
                        .observer = mode % 8 == 3 ? observe : NULL,
                        .shuffle = mode / 8 % 8 == 1,
                        .shuffle_seed = mode,
                        .no_values = mode / 8 % 8 == 2,
                        .threads = mode / 64 == 1 ? 2 : 1};
}

void fuzz(Pool *pool, Bytes input)
{
    Maker m = {.rest = input};
    unsigned shape = take(&m, 1), flags = take(&m, 1);
    AscOptions options = some_options(&m);
    m.family = shape % 2 ? &family_950 : &family_a2;
    m.b = builder_new(pool, "k", m.family);
    Kernel *kernel = builder_kernel(m.b);
    kernel->kind = shape / 2 % KERNEL_KINDS;
    kernel->auto_sync = flags & 1;
    kernel->dcache_flush = flags & 2;
    kernel->preset.blocks = flags / 4 % 4;
    kernel->language = flags / 16 % LANGUAGES;
    declare(&m, pool);

    Bytes code = m.rest;
    bool has_cube = kernel_cores(kernel->kind, CORE_AIC);
    bool has_vector = kernel_cores(kernel->kind, CORE_AIV);
    size_t split = !has_cube ? 0 : has_vector ? code.len / 2 : code.len;
    if (has_cube)
        add_code(&m, CORE_AIC, (Bytes){code.at, split});
    if (has_vector)
        add_code(&m, CORE_AIV, (Bytes){code.at + split, code.len - split});
    launch_briefly(pool, builder_finish(m.b, "k"), options);
}
