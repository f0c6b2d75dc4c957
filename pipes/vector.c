/* vector.c - the vector instructions that give one result for each lane. */
#include "isa/number.h"
#include "pipes/convert.h"
#include "pipes/repeats.h"
#include "pipes/shadow.h"

#include <string.h>

/* The shadow of any arithmetic. The context is the sweep. */
static void spread_undefined(const Job *job, const Batch *batch, void *context)
{
    const Sweep *sweep = context;
    Shadow inputs[MAX_SOURCES + 1];
    unsigned count = 0, bits = dtypes[job->task->type].bits;
    for (; count < sweep->sources; count++)
        inputs[count] = (Shadow){batch->src[count], dtypes[job->task->from].bits};
    if (sweep->reads_dst)
        inputs[count++] = (Shadow){batch->dst, bits};
    shadow_combine(batch->dst, bits, inputs, count, batch->lanes);
}

/* The shadow of and and or is exact to the bit: a defined 0, or 1, decides the result alone. */
static void mask_undefined(const Job *job, const Batch *batch, void *context)
{
    const Sweep *sweep = context;
    for (size_t lane = 0; lane < batch->lanes; lane++) {
        if (!batch_enables(batch, lane))
            continue;
        uint16_t doubtful = 0, decided = 0, undefined, value;
        for (unsigned i = 0; i < 2; i++) {
            int64_t address = stream_unit(&sweep->src[i], batch->repeat, lane);
            memcpy(&undefined, batch->src[i] + lane * sizeof value, sizeof value);
            memcpy(&value, job->values->base[MEM_UB] + address, sizeof value);
            doubtful |= undefined;
            decided |= ~undefined & (job->task->op == OP_vand ? ~value : value);
        }
        memcpy(batch->dst + lane * sizeof value, &(uint16_t){doubtful & ~decided}, sizeof value);
    }
}

static void copy_lanes(const Job *job, const Batch *batch, void *context)
{
    (void)context;
    memmove(batch->dst, batch->src[0], batch->lanes * dtype_size(job->task->type));
}

static void duplicate(const Job *job, const Batch *batch, void *context)
{
    (void)context;
    unsigned size = dtype_size(job->task->type);
    fill_pattern(batch->dst, batch->lanes * size, pattern_of(job->task->args.VecDup.scalar, size));
}

static void calculate(const Job *job, const Batch *batch, void *how)
{
    job->simd->map(how, batch->dst, batch->src[0], batch->src[1], batch->lanes);
}

static Arithmetic arithmetic_of(const Job *job)
{
    /* The scalar forms are the binary ones with a constant for src1. */
    static const uint16_t binary_forms[OP_COUNT] = {[OP_vadds] = OP_vadd,
                                                    [OP_vmuls] = OP_vmul,
                                                    [OP_vmaxs] = OP_vmax,
                                                    [OP_vmins] = OP_vmin,
                                                    [OP_vaxpy] = OP_vmla};
    const Task *task = job->task;
    Opcode op = task->op;
    bool shifts = op == OP_vshl || op == OP_vshr;
    bool own_bit = task->family == FAMILY_950 && !dtype_is_float(task->type);
    return (Arithmetic){.op = binary_forms[op] ? (Opcode)binary_forms[op] : op,
                        .type = task->type,
                        .from = task->from,
                        .saturate = own_bit ? modes_flag(&task->modes, CTRL_SATURATE_INTEGERS)
                                            : job_saturates(job),
                        .round = shifts && task->args.VecShift.round,
                        .scalar = shifts ? task->args.VecShift.shift : task->args.VecScalar.scalar};
}

/* Unless it rounds, a shift only moves bits about. */
static bool shadow_shifts_along(const Task *task)
{
    return task->op == OP_vshl || (task->op == OP_vshr && !task->args.VecShift.round);
}

void run_elementwise(const Job *job)
{
    Sweep sweep;
    sweep_elementwise(&sweep, job->task);
    Opcode op = job->task->op;
    if (op == OP_vcopy || (job->shadow && op == OP_vnot)) {
        for_each_batch(job, &sweep, copy_lanes, NULL);
    } else if (job->shadow && !shadow_shifts_along(job->task)) {
        for_each_batch(job, &sweep,
                       op == OP_vand || op == OP_vor ? mask_undefined : spread_undefined, &sweep);
    } else if (op == OP_vector_dup) {
        for_each_batch(job, &sweep, duplicate, NULL);
    } else {
        Arithmetic how = arithmetic_of(job);
        for_each_batch(job, &sweep, calculate, &how);
    }
}

static void convert(const Job *job, const Batch *batch, void *how)
{
    const Task *task = job->task;
    bool may_overflow =
        dtype_is_float(task->from) || dtypes[task->from].bits > dtypes[task->type].bits;
    if (modes_flag(&task->modes, CTRL_CONVERSIONS_WRAP) && !dtype_is_float(task->type) &&
        may_overflow)
        convert_wrapping(how, batch->dst, batch->src[0], batch->lanes);
    else
        job->simd->convert(how, batch->dst, batch->src[0], batch->lanes);
}

static void dequantise(const Job *job, const Batch *batch, void *how)
{
    job->simd->quantise(how, batch->dst, batch->src[0], batch->lanes);
}

void run_convert(const Job *job)
{
    const Task *task = job->task;
    Sweep sweep;
    sweep_elementwise(&sweep, task);
    if (job->shadow) {
        for_each_batch(job, &sweep, spread_undefined, &sweep);
    } else if (task->type == DT_F16 && task->from == DT_S32) {
        Quantisation how = {.to = DT_F16, .from = DT_S32, .saturate = job_saturates(job)};
        float scale = (float)number_to_double(DT_F16, bit_field(task->modes.deqscale, 0, 16));
        for (size_t i = 0; i < SIMD_GRAIN; i++)
            how.scale[i] = scale;
        for_each_batch(job, &sweep, dequantise, &how);
    } else {
        Conversion how = {task->type, task->from, (Rounding)task->args.VecConvert.round,
                          job_saturates(job)};
        for_each_batch(job, &sweep, convert, &how);
    }
}

/* An integer that overflows before it is converted saturates. */
static void calculate_and_convert(const Job *job, const Batch *batch, void *context)
{
    (void)context;
    const Task *task = job->task;
    Opcode op = task->op == OP_vmulconv       ? OP_vmul
                : task->op == OP_vaddreluconv ? OP_vaddrelu
                                              : OP_vsubrelu;
    Arithmetic first = {op, task->from, task->from,
                        .saturate = job_saturates(job) || task->from == DT_S16};
    uint8_t *results = job_scratch(job, SCRATCH_A, batch->lanes * dtype_size(task->from));
    job->simd->map(&first, results, batch->src[0], batch->src[1], batch->lanes);
    job->simd->convert(&(Conversion){task->type, task->from, ROUND_NONE, job_saturates(job)},
                       batch->dst, results, batch->lanes);
}

void run_fused(const Job *job)
{
    Sweep sweep;
    sweep_elementwise(&sweep, job->task);
    for_each_batch(job, &sweep, job->shadow ? spread_undefined : calculate_and_convert, &sweep);
}

typedef struct {
    Sweep sweep;
    uint64_t words[SIMD_GRAIN]; /* or their shadow */
} Dequantisation;

static void scale_to_bytes(const Job *job, const Batch *batch, void *context)
{
    Dequantisation *with = context;
    if (job->shadow) {
        spread_undefined(job, batch, &with->sweep);
        for (size_t lane = 0; lane < batch->lanes; lane++)
            batch->dst[lane] |= with->words[lane % SIMD_GRAIN] ? UINT8_MAX : 0;
        return;
    }
    Quantisation how = {.to = job->task->type, .from = DT_F32};
    for (size_t lane = 0; lane < SIMD_GRAIN; lane++)
        quantisation_decode(&how, lane, with->words[lane]);
    uint8_t *wide = job_scratch(job, SCRATCH_A, batch->lanes * sizeof(float));
    job->simd->convert(&(Conversion){.to = DT_F32, .from = DT_S16}, wide, batch->src[0],
                       batch->lanes);
    job->simd->quantise(&how, batch->dst, wide, batch->lanes);
}

void run_dequantise(const Job *job)
{
    const Task *task = job->task;
    Dequantisation with;
    sweep_elementwise(&with.sweep, task);
    for (size_t lane = 0; lane < SIMD_GRAIN; lane++)
        with.words[lane] = job->shadow ? 0 : task->modes.deqscale;
    if (task->args.VecDequantise.per_lane && with.sweep.repeats > 0)
        memcpy(with.words, job_at(job, MEM_UB, lane_words_address(task)), sizeof with.words);
    for_each_batch(job, &with.sweep, scale_to_bytes, &with);
}

static Relation relation_of(Opcode op)
{
#define FORMS_OF(name, relation) \
    [OP_vcmpv_##name] = (relation), [OP_vcmpvs_##name] = (relation), [OP_vcmp_##name] = (relation)
    static const uint8_t relations[OP_COUNT] = {
        FORMS_OF(lt, RELATION_LT), FORMS_OF(gt, RELATION_GT), FORMS_OF(eq, RELATION_EQ),
        FORMS_OF(le, RELATION_LE), FORMS_OF(ge, RELATION_GE), FORMS_OF(ne, RELATION_NE)};
#undef FORMS_OF
    return (Relation)relations[op];
}

/* The shadow of a bit stream is exact to the bit, so a lane's neighbours do not taint it. */
static void compare_to(const Job *job, const Batch *batch, uint8_t *bits)
{
    const Task *task = job->task;
    if (job->shadow) {
        unsigned width = dtypes[task->type].bits;
        Shadow inputs[] = {{batch->src[0], width}, {batch->src[1], width}};
        shadow_combine(bits, 1, inputs, batch->src[1] ? 2 : 1, batch->lanes);
    } else {
        job->simd->compare(relation_of(task->op), task->type, bits, batch->src[0], batch->src[1],
                           task->args.VecScalar.scalar, batch->lanes);
    }
}

static void compare(const Job *job, const Batch *batch, void *context)
{
    (void)context;
    compare_to(job, batch, batch->dst);
}

/* For a mask that enables only some bits of a byte. */
static void compare_and_merge(const Job *job, const Batch *batch, void *context)
{
    (void)context;
    LaneMask old = 0, bits = 0;
    memcpy(&old, batch->dst, batch->lanes / 8);
    compare_to(job, batch, (uint8_t *)&bits);
    bits = (bits & batch->mask) | (old & ~batch->mask);
    memcpy(batch->dst, &bits, batch->lanes / 8);
}

void run_compare(const Job *job)
{
    Sweep sweep;
    sweep_compare(&sweep, job->task);
    for_each_batch(job, &sweep, sweep.reads_dst ? compare_and_merge : compare, NULL);
}

typedef struct {
    Sweep sweep;
    uint32_t scalar;  /* in mode scalar: the value for a 0 bit, or its shadow */
    bool bits_astray; /* in mode tensor: the address of the bits is undefined */
} Selection;

static void select_values(const Job *job, const Batch *batch, void *context)
{
    const Selection *selection = context;
    job->simd->select(job->task->type, batch->dst, batch->src[0], batch->src[1], batch->src[2],
                      selection->scalar, batch->lanes);
}

static bool selection_is_defined(const Selection *selection, const Batch *batch, size_t size)
{
    return !selection->bits_astray && selection->scalar == 0 &&
           !shadow_any(batch->src[0], batch->lanes / 8) && !shadow_any(batch->src[1], size) &&
           !(batch->src[2] && shadow_any(batch->src[2], size));
}

/* A lane is undefined if its bit is, or the side that the bit chooses. */
static void select_undefined(const Job *job, const Batch *batch, void *context)
{
    const Selection *selection = context;
    unsigned width = dtypes[job->task->type].bits;
    if (selection_is_defined(selection, batch, batch->lanes * width / 8)) {
        memset(batch->dst, 0, batch->lanes * width / 8);
        return;
    }
    const Stream *stream = &selection->sweep.src[0];
    const uint8_t *bits =
        job->values->base[stream->memory] + stream_start(stream, 0, batch->repeat);
    for (size_t lane = 0; lane < batch->lanes; lane++) {
        if (!batch_enables(batch, lane))
            continue;
        const uint8_t *side = batch->src[bits[lane / 8] >> lane % 8 & 1 ? 1 : 2];
        bool undefined = side ? shadow_get((Shadow){side, width}, lane) : selection->scalar != 0;
        undefined |= selection->bits_astray || shadow_get((Shadow){batch->src[0], 1}, lane);
        shadow_set(batch->dst, width, lane, undefined);
    }
}

void run_select(const Job *job)
{
    uint64_t mode = job->task->args.VecSelect.mode;
    const uint8_t *cmpmask = job_at(job, MEM_SPR, SPR_CMPMASK);
    Selection selection = {.bits_astray = job->shadow && mode == SELECT_TENSOR &&
                                          shadow_any(cmpmask, sizeof(uint32_t))};
    if (mode == SELECT_SCALAR)
        memcpy(&selection.scalar, cmpmask, dtype_size(job->task->type));
    sweep_select(&selection.sweep, job->task, job->values);
    for_each_batch(job, &selection.sweep, job->shadow ? select_undefined : select_values,
                   &selection);
}
