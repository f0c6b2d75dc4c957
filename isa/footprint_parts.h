/* footprint_parts.h - what the files that work out footprints share. */
#ifndef ASCSIM_ISA_FOOTPRINT_PARTS_H
#define ASCSIM_ISA_FOOTPRINT_PARTS_H

#include "base/error.h"
#include "isa/sweep.h"

/* A function for each name in the effect column of pipe_ops.def. */
typedef void FootprintOf(Footprint *footprint, const Task *task, const Memories *memories);
FootprintOf footprint_copy, footprint_copy_padded, footprint_nd2nz, footprint_load2d,
    footprint_load_transpose, footprint_fill, footprint_bias, footprint_mad, footprint_fixpipe,
    footprint_elementwise, footprint_convert, footprint_reduce, footprint_compare, footprint_select,
    footprint_move_cmpmask;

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

/* After span_repeat(): rewrites the newest span, and perhaps the one before, in fewer runs. */
void footprint_coalesce(Footprint *footprint);

/* Keeps the first reason given. */
void footprint_forbid(Footprint *footprint, const char *format, ...) PRINTF_LIKE(2);

/* The lowest byte of some spans, and one past the highest. */
typedef struct {
    int64_t start, end;
} Extent;

/* Forbids what the hardware does not define about a source that lies within dst's extent. */
void check_overlap(Footprint *footprint, const Task *task, const Sweep *sweep, const Stream *src,
                   Extent dst);

#endif
