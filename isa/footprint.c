/* footprint.c - the dispatch to each kind of instruction, and the coalescing of spans. */
#include "isa/footprint_parts.h"
#include "isa/permute.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static FootprintOf *const handlers[OP_COUNT] = {
#define PIPE_OP(name, pipe, cores, form, memories, types, effect, description) \
    [OP_##name] = footprint_##effect,
#include "isa/pipe_ops.def"
};

void footprint_of(Footprint *footprint, const Task *task, const Memories *memories)
{
    footprint->spans.len = 0;
    footprint->illegal[0] = '\0';
    footprint->gravity = GRAVITY_NONE;
    handlers[task->op](footprint, task, memories);
}

bool footprint_depends_on_data(const Task *task)
{
    switch (task->op) {
    case OP_vsel:
        return task->args.VecSelect.mode == SELECT_TENSOR;
    case OP_vreducev2:
        return task->args.Pack.pattern == PATTERN_TENSOR;
    case OP_vmrgsort4:
        return task->args.Merge.suspend;
    default:
        return task->op == OP_vgather || task->op == OP_vgatherb;
    }
}

bool span_steers(const Span *span, const Task *task)
{
    if (span->access != ACCESS_READ || !footprint_depends_on_data(task))
        return false;
    switch (task->op) {
    case OP_vsel:
        return span->memory == MEM_SPR;
    case OP_vreducev2:
        return span->operand == POSITION(Pack, src1);
    case OP_vmrgsort4:
        return true;
    default:
        return span->operand == POSITION(Gather, offsets);
    }
}

void footprint_forbid(Footprint *footprint, const char *format, ...)
{
    if (footprint->gravity == GRAVITY_IMPOSSIBLE)
        return;
    footprint->gravity = GRAVITY_IMPOSSIBLE;
    va_list args;
    va_start(args, format);
    vsnprintf(footprint->illegal, sizeof footprint->illegal, format, args);
    va_end(args);
}

Span *add_operand_run(Footprint *footprint, const Task *task, unsigned operand, Access access,
                      uint64_t length)
{
    static const uint16_t alignments[MEM_COUNT] = {
        [MEM_GM] = 1,        [MEM_UB] = BLOCK,    [MEM_L1] = BLOCK, [MEM_L0A] = FRACTAL,
        [MEM_L0B] = FRACTAL, [MEM_L0C] = L0C_ROW, [MEM_BT] = 64,    [MEM_MXA] = BLOCK,
        [MEM_MXB] = BLOCK,   [MEM_FB] = 128};
    /* Only mad's bias comes after operands of another kind. */
    Memory memory = operand < MAX_ADDRESSES ? ops[task->op].memories[operand] : MEM_BT;
    bool finer = task->family == FAMILY_950 && (memory == MEM_BT || memory == MEM_FB);
    Span *span = add_run(footprint, access, operand == 0 ? task_target(task) : memory,
                         (int64_t)task->args.at[operand], length);
    span->operand = operand;
    span->alignment = alignments[memory] >> finer;
    return span;
}

/* Folds a run into a span of like runs if it is the next of them. */
static bool continues(Span *span, int64_t start, uint64_t length)
{
    uint64_t distance = (uint64_t)(start - span->start);
    if (length != span->length ||
        (span->count[0] > 1 && distance != span->count[0] * span->stride[0]))
        return false;
    span_repeat(span, 0, span->count[0] + 1, span->count[0] > 1 ? span->stride[0] : distance);
    return true;
}

void add_scattered(Footprint *footprint, const Task *task, unsigned operand, unsigned alignment,
                   const Scattered *bytes)
{
    size_t first = footprint->spans.len;
    Span *span = NULL;
    for (int64_t start, end = bytes->marks.origin; marks_next_run(&bytes->marks, &start, &end);)
        if (!span || !continues(span, start, (uint64_t)(end - start))) {
            span = add_operand_run(footprint, task, operand, ACCESS_READ, (uint64_t)(end - start));
            span->start = start;
        }
    if (bytes->far.end > bytes->far.start)
        add_operand_run(footprint, task, operand, ACCESS_READ, bytes->far.end - bytes->far.start)
            ->start = bytes->far.start;
    for (size_t i = first; i < footprint->spans.len; i++)
        footprint->spans.at[i].alignment = alignment;
}

typedef struct {
    uint64_t count, stride;
} Dim;

/* The dimensions that reach new bytes, by rising stride. Returns how many there are. */
static unsigned sorted_dims(Dim dims[SPAN_DIMS], const Span *span)
{
    unsigned used = 0;
    for (unsigned d = 0; d < SPAN_DIMS; d++) {
        if (span->count[d] <= 1 || span->stride[d] == 0)
            continue;
        unsigned at = used++;
        for (; at > 0 && dims[at - 1].stride > span->stride[d]; at--)
            dims[at] = dims[at - 1];
        dims[at] = (Dim){span->count[d], span->stride[d]};
    }
    return used;
}

/* Folds a dimension into one of the span's first `kept` if it only continues that one. */
static bool extend_dim(Span *span, unsigned kept, Dim dim)
{
    for (unsigned d = 0; d < kept; d++) {
        uint64_t steps = dim.stride / span->stride[d];
        uint64_t count = span->count[d] + (dim.count - 1) * steps;
        if (dim.stride % span->stride[d] == 0 && steps <= span->count[d] && count <= UINT32_MAX) {
            span->count[d] = count;
            return true;
        }
    }
    return false;
}

static void coalesce(Span *span)
{
    Dim dims[SPAN_DIMS];
    unsigned used = sorted_dims(dims, span), kept = 0;
    for (unsigned d = 0; d < SPAN_DIMS; d++) {
        span->count[d] = 1;
        span->stride[d] = 0;
    }
    for (unsigned d = 0; d < used; d++) {
        if (dims[d].stride <= span->length) {
            span->length += (dims[d].count - 1) * dims[d].stride;
        } else if (!extend_dim(span, kept, dims[d])) {
            span->count[kept] = dims[d].count;
            span->stride[kept++] = dims[d].stride;
        }
    }
}

/* Joins a span to one of the same operand and shape whose runs it continues. */
static bool extend_runs(Span *span, const Span *next)
{
    if (span->operand != next->operand || span->memory != next->memory ||
        span->access != next->access || next->start < span->start ||
        next->start > span->start + (int64_t)span->length ||
        memcmp(span->count, next->count, sizeof span->count) != 0 ||
        memcmp(span->stride, next->stride, sizeof span->stride) != 0)
        return false;
    span->length = MAX(span->length, (uint64_t)(next->start - span->start) + next->length);
    coalesce(span);
    return true;
}

void footprint_coalesce(Footprint *footprint)
{
    Span *span = vec_last(&footprint->spans);
    coalesce(span);
    if (footprint->spans.len > 1 && extend_runs(span - 1, span))
        footprint->spans.len--;
}
