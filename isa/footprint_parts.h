/* footprint_parts.h - what the files that work out footprints share. */
#ifndef ASCSIM_ISA_FOOTPRINT_PARTS_H
#define ASCSIM_ISA_FOOTPRINT_PARTS_H

#include "base/error.h"
#include "isa/marks.h"
#include "isa/sweep.h"

/* A function for each name in the effect column of pipe_ops.def. */
typedef void FootprintOf(Footprint *footprint, const Task *task, const Memories *memories);
FootprintOf footprint_copy, footprint_copy_padded, footprint_nd2nz, footprint_load2d,
    footprint_load_transpose, footprint_load_window, footprint_load3d, footprint_fill,
    footprint_bias, footprint_mad, footprint_fixpipe, footprint_elementwise, footprint_convert,
    footprint_reduce, footprint_compare, footprint_select, footprint_move_cmpmask,
    footprint_broadcast, footprint_gather, footprint_pack, footprint_sort, footprint_merge,
    footprint_transpose, footprint_transpose_lists, footprint_lattice, footprint_load_sparse,
    footprint_dequantise;
#define footprint_fused footprint_elementwise

/* Adds one run. Spans are built where they will stay, because copying one costs as much as making
 * it. The pointer is good until the next is added. */
static inline Span *add_run(Footprint *footprint, Access access, Memory memory, int64_t start,
                            uint64_t length)
{
    vec_reserve(footprint->pool, &footprint->spans, footprint->spans.len + 1);
    Span *span = &footprint->spans.at[footprint->spans.len++];
    span->start = start;
    span->length = length;
    for (int d = 0; d < SPAN_DIMS; d++) {
        span->count[d] = 1;
        span->stride[d] = 0;
    }
    span->memory = memory;
    span->access = access;
    span->operand = NO_OPERAND;
    span->alignment = 1;
    return span;
}

/* A run at an address operand, with the alignment that its memory asks for. */
Span *add_operand_run(Footprint *footprint, const Task *task, unsigned operand, Access access,
                      uint64_t length);

static inline void span_repeat(Span *span, unsigned dim, uint64_t count, uint64_t stride)
{
    span->count[dim] = (uint32_t)count;
    span->stride[dim] = stride;
}

/* Whether a span's runs have more bytes than its extent, so that some must coincide. */
static inline bool piles_up(const Span *span)
{
    uint64_t runs = (uint64_t)span->count[0] * span->count[1] * span->count[2];
    return runs > 1 && runs > (uint64_t)(span_end(span) - span->start) / span->length;
}

/* After span_repeat(): rewrites the newest span, and perhaps the one before, in fewer runs. */
void footprint_coalesce(Footprint *footprint);

/* Keeps the first reason given. */
void footprint_forbid(Footprint *footprint, const char *format, ...) PRINTF_LIKE(2);

/* The lowest byte of some spans, and one past the highest. */
typedef struct {
    int64_t start, end;
} Extent;

static inline Extent extent_at(int64_t start, uint64_t length)
{
    return (Extent){start, start + (int64_t)length};
}

static inline bool extents_meet(Extent a, Extent b)
{
    return MAX(a.start, b.start) < MIN(a.end, b.end);
}

/* Bytes that are read in no regular order, above an operand's address. Of those too far above it
 * for any memory, the last are enough to show the mistake. */
typedef struct {
    Marks marks;
    Extent far;
} Scattered;

static inline void scattered_begin(Scattered *bytes, int64_t origin)
{
    marks_begin(&bytes->marks, origin);
    bytes->far = (Extent){0};
}

static inline void scattered_add(Scattered *bytes, int64_t start, uint64_t length)
{
    if (start + (int64_t)length > bytes->marks.origin + MARKS_EXTENT)
        bytes->far = extent_at(start, length);
    else
        marks_add(&bytes->marks, start, length);
}

void add_scattered(Footprint *footprint, const Task *task, unsigned operand, unsigned alignment,
                   const Scattered *bytes);

/* False if the instruction touches nothing. */
bool sweep_is_active(Footprint *footprint, const Task *task, const Sweep *sweep);

Extent add_stream(Footprint *footprint, const Sweep *sweep, const Stream *stream, Access access);

/* Adds all the operands, and checks how they overlap. */
void add_sweep(Footprint *footprint, const Task *task, const Sweep *sweep);

/* Forbids what the hardware does not define about a source that lies within dst's extent. */
void check_overlap(Footprint *footprint, const Task *task, const Sweep *sweep, const Stream *src,
                   Extent dst);

#endif
