#include "tests/support/rig.h"

#include "isa/number.h"
#include "isa/sweep.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

Rig rig_new(size_t size)
{
    Rig rig = {.size = size};
    for (Memory memory = 0; memory < MEM_COUNT; memory++)
        rig.memories.base[memory] = pool_alloc(pool, size, 1);
    return rig;
}

void rig_copy(Rig *to, const Rig *from)
{
    for (Memory memory = 0; memory < MEM_COUNT; memory++)
        memcpy(to->memories.base[memory], from->memories.base[memory], from->size);
}

uint64_t random_bits(void)
{
    static uint64_t counter;
    return mix64(counter++);
}

uint64_t random_below(uint64_t limit)
{
    return random_bits() % limit;
}

static uint64_t random_element(DType type)
{
    static const double specials[] = {0,       -0.0,     1,         -1,     0.5,     -1.5,  2.5,
                                      NAN,     INFINITY, -INFINITY, 65504,  -65504,  65520, 0x1p-24,
                                      0x1p-25, 0x1p-149, 0x1p127,   0x1p31, -0x1p31, 32767, -32768};
    uint64_t kind = random_below(64);
    if (kind < 3 || dtypes[type].class == CLASS_BITS || type == DT_S4)
        return random_bits();
    if (kind < 5)
        return number_from_double(type, specials[random_below(COUNT_OF(specials))], ROUND_RINT);
    double value = (double)sign_extend(random_bits(), 1 + random_below(26));
    return number_from_double(
        type, dtype_is_float(type) ? ldexp(value, -(int)random_below(24)) : value, ROUND_RINT);
}

/* Making elements is slow, so each memory is a random window on a stock that is made once. */
void rig_scramble(Rig *rig, DType type)
{
    static uint8_t stock[DT_COUNT][4 * RIG_SIZE];
    static bool stocked[DT_COUNT];
    size_t size = MAX(dtype_size(type), 1);
    for (size_t at = 0; !stocked[type] && at < sizeof stock[type]; at += size)
        memcpy(&stock[type][at], &(uint64_t){random_element(type)}, size);
    stocked[type] = true;
    for (Memory memory = 0; memory < MEM_COUNT; memory++)
        for (size_t at = 0; at < rig->size; at += RIG_SIZE)
            memcpy(rig->memories.base[memory] + at,
                   &stock[type][8 * random_below(3 * RIG_SIZE / 8)], RIG_SIZE);
}

/* Check logs every assertion that holds, which is too slow for these. */
static uint8_t *rig_at(const Rig *rig, Memory memory, uint64_t offset, size_t size)
{
    if (offset > rig->size - size)
        ck_abort_msg("%s 0x%" PRIx64 " is outside the rig", memory_name(memory), offset);
    return rig->memories.base[memory] + offset;
}

uint64_t rig_get(const Rig *rig, Memory memory, uint64_t offset, size_t size)
{
    uint64_t bits = 0;
    memcpy(&bits, rig_at(rig, memory, offset, size), size);
    return bits;
}

void rig_put(Rig *rig, Memory memory, uint64_t offset, size_t size, uint64_t bits)
{
    memcpy(rig_at(rig, memory, offset, size), &bits, size);
}

bool rig_admits(const Rig *rig, const Footprint *footprint)
{
    vec_each (span, &footprint->spans)
        if (span->start < 0 || span_end(span) > (int64_t)rig->size)
            return false;
    return footprint->illegal[0] == '\0';
}

void assert_rigs_equal(const Rig *actual, const Rig *expected, const Task *task)
{
    for (Memory memory = 0; memory < MEM_COUNT; memory++) {
        const uint8_t *got = actual->memories.base[memory],
                      *wanted = expected->memories.base[memory];
        if (memcmp(got, wanted, actual->size) == 0)
            continue;
        size_t at = 0;
        while (got[at] == wanted[at])
            at++;
        at -= at % 4;
        ck_abort_msg("%s: %s %zu holds %08" PRIx64 ", not %08" PRIx64, task_text(task),
                     memory_name(memory), at, rig_get(actual, memory, at, 4),
                     rig_get(expected, memory, at, 4));
    }
}

static const struct {
    const char *name;
    size_t offset;
} mode_words[] = {
    {"mask", offsetof(Modes, mask[0])},
    {"mask_high", offsetof(Modes, mask[1])},
    {"ctrl", offsetof(Modes, ctrl)},
    {"deqscale", offsetof(Modes, deqscale)},
    {"mov_pad_val", offsetof(Modes, mov_pad_val)},
    {"nd_para", offsetof(Modes, nd_para)},
    {"quant_pre", offsetof(Modes, quant_pre)},
    {"fpc", offsetof(Modes, fpc)},
};

static void set_by_name(Task *task, const char *name, const char *text)
{
    const Form *form = ops[task->op].form;
    uint64_t value = strtoull(text, NULL, 0);
    for (unsigned i = 0; i < form->count; i++) {
        if (strcmp(form->args[i].name, name) != 0)
            continue;
        bool is_word = form->args[i].kind == ARG_CHOICE;
        task->args.at[i] =
            is_word ? (uint64_t)word_index(form->args[i].unit, text, strlen(text)) : value;
        return;
    }
    if (strcmp(name, "saturate") == 0) {
        task->modes.ctrl &= ~(value << CTRL_NO_SATURATION);
        return;
    }
    if (strcmp(name, "count") == 0) {
        task->modes.ctrl |= (uint64_t)1 << CTRL_MASK_COUNT;
        name = "mask";
    }
    size_t i = 0;
    while (i < COUNT_OF(mode_words) && strcmp(mode_words[i].name, name) != 0)
        i++;
    if (i == COUNT_OF(mode_words))
        ck_abort_msg("%s has no operand %s", ops[task->op].name, name);
    memcpy((char *)&task->modes + mode_words[i].offset, &value, sizeof value);
}

/* "f16" or "f16.f32", up to a space. */
static void set_types(Task *task, const char *suffix)
{
    size_t length = strcspn(suffix, ". ");
    task->type = task->from = dtype_named(suffix, length);
    if (suffix[length] == '.')
        task->from = dtype_named(suffix + length + 1, strcspn(suffix + length + 1, " "));
}

Task task_of(const char *text)
{
    size_t length = strcspn(text, ". ");
    Task task = {.op = op_named(text, length), .modes = MODES_AT_RESET};
    if (text[length] == '.')
        set_types(&task, text + length + 1);
    if (task.op == OP_COUNT || !op_takes_types(task.op, task.type, task.from))
        ck_abort_msg("no such instruction: %s", text);
    for (unsigned i = 0; i < ops[task.op].form->count; i++)
        task.args.at[i] = (uint64_t)MAX(ops[task.op].form->args[i].preset, 0);
    char *rest = pool_string(pool, text);
    strsep(&rest, " ");
    while (rest) {
        const char *name = strsep(&rest, "=");
        set_by_name(&task, name, strsep(&rest, " "));
    }
    return task;
}

const char *task_text(const Task *task)
{
    const Form *form = ops[task->op].form;
    Text text = {.pool = pool};
    text_printf(&text, "%s.%s.%s", ops[task->op].name, dtypes[task->type].name,
                dtypes[task->from].name);
    for (unsigned i = 0; i < form->count; i++)
        text_printf(&text, " %s=%" PRId64, form->args[i].name, (int64_t)task->args.at[i]);
    for (size_t i = 0; i < COUNT_OF(mode_words); i++) {
        uint64_t value;
        memcpy(&value, (const char *)&task->modes + mode_words[i].offset, sizeof value);
        text_printf(&text, " %s=0x%" PRIx64, mode_words[i].name, value);
    }
    return text_string(&text);
}

static uint64_t random_word_index(const char *words)
{
    uint64_t count = 1;
    for (; *words; words++)
        count += *words == ' ';
    return random_below(count);
}

static uint64_t random_field(const ArgInfo *info, bool plain)
{
    static const uint64_t limits[] = {4, 4, 18, 18, 18, 70, 70, 70};
    if (info->preset != REQUIRED && random_below(10) < (plain ? 9 : 3))
        return (uint64_t)info->preset;
    if (random_below(40) == 0)
        return info->greatest;
    return random_below(MIN(limits[random_below(COUNT_OF(limits))], info->greatest + 1));
}

/* Often at or near the previous address, so that operands overlap. */
static uint64_t random_address(uint64_t previous)
{
    uint64_t kind = random_below(40);
    if (kind == 0)
        return (uint64_t)sign_extend(random_bits(), 40);
    if (kind < 3)
        return random_below(RIG_SIZE / 2);
    if (kind < 12)
        return previous + (kind < 8 ? 0 : BLOCK * random_below(12));
    return BLOCK * random_below(RIG_SIZE / 2 / BLOCK);
}

static void randomise_mask(Modes *modes)
{
    LaneMask prefix = first_lanes(random_below(MAX_LANES));
    uint64_t kind = random_below(8);
    for (int i = 0; i < 2 && kind < 4; i++) {
        const uint64_t masks[] = {(uint64_t)(prefix >> 64 * i), random_bits(),
                                  random_bits() % 256 * 0x0101010101010101,
                                  low_bits(random_below(65)) << random_below(64)};
        modes->mask[i] = masks[kind];
    }
    if (kind == 4 || kind == 5) {
        modes->ctrl |= (uint64_t)1 << CTRL_MASK_COUNT;
        modes->mask[0] = random_below(20) ? random_below(kind == 4 ? 700 : 40) << random_below(5)
                                          : random_bits() >> random_below(64);
    }
}

static uint64_t random_quant_word(void)
{
    uint64_t scale = random_bits() & 0x807fffff;
    return random_bits() << 32 | scale | (112 + random_below(20)) << 23;
}

static Modes random_modes(void)
{
    Modes modes = MODES_AT_RESET;
    modes.ctrl ^= (uint64_t)(random_below(4) == 0) << CTRL_NO_SATURATION;
    modes.ctrl |= random_below(4) << CTRL_HF32;
    if (random_below(3) == 0)
        modes.ctrl |= random_below(32) << CTRL_ATOMIC_TYPE;
    randomise_mask(&modes);
    modes.deqscale = random_element(DT_F16);
    modes.mov_pad_val = random_bits();
    modes.nd_para = random_below(20)
                        ? random_below(4) | random_below(4) << 16 | random_below(2000) << 32
                        : random_bits();
    modes.quant_pre = random_quant_word();
    modes.fpc = random_bits() & ~(uint64_t)0xf000;
    return modes;
}

Task random_task(Opcode op)
{
    Task task = {.op = op, .modes = random_modes()};
    int length;
    if (ops[op].types[0])
        set_types(&task, word_at(ops[op].types, random_word_index(ops[op].types), &length));
    bool plain = random_below(2);
    uint64_t address = 0;
    for (unsigned i = 0; i < ops[op].form->count; i++) {
        const ArgInfo *info = &ops[op].form->args[i];
        if (info->kind == ARG_ADDRESS)
            task.args.at[i] = address = random_address(address);
        else if (info->kind == ARG_FIELD)
            task.args.at[i] = random_field(info, plain && strcmp(info->name, "repeat") != 0);
        else if (info->kind == ARG_CHOICE)
            task.args.at[i] = random_word_index(info->unit);
        else
            task.args.at[i] = random_element(task.from);
    }
    return task;
}

static bool is_runnable(Footprint *footprint, const Task *task, Rig *rig)
{
    if (footprint_depends_on_data(task))
        rig_put(rig, MEM_SPR, SPR_CMPMASK, 4, BLOCK * random_below(RIG_SIZE / BLOCK));
    footprint_of(footprint, task, &rig->memories);
    return footprint->spans.len > 0 && rig_admits(rig, footprint);
}

Task random_runnable_task(Opcode op, Rig *rig)
{
    Footprint footprint = {.pool = pool};
    Task task;
    do
        task = random_task(op);
    while (!is_runnable(&footprint, &task, rig));
    uint64_t cmpmask = rig_get(rig, MEM_SPR, SPR_CMPMASK, 4);
    rig_scramble(rig, task.from);
    if (footprint_depends_on_data(&task))
        rig_put(rig, MEM_SPR, SPR_CMPMASK, 4, cmpmask);
    for (size_t at = 0; ops[op].pipe == PIPE_FIX && at < RIG_SIZE / 4; at += 8)
        rig_put(rig, MEM_FB, at, 8, random_quant_word());
    return task;
}

Opcode first_pipe_op(void)
{
    Opcode op = 0;
    while (ops[op].group != GROUP_PIPE)
        op++;
    return op;
}

void check_against(void (*reference)(Rig *, const Task *), Opcode op, unsigned trials)
{
    Workspace *workspace = workspace_new(pool);
    Rig actual = rig_new(RIG_SIZE), expected = rig_new(RIG_SIZE);
    for (unsigned i = 0; i < trials; i++) {
        Task task = random_runnable_task(op, &actual);
        rig_copy(&expected, &actual);
        reference(&expected, &task);
        effect_apply(workspace, &task, &actual.memories);
        assert_rigs_equal(&actual, &expected, &task);
    }
}
