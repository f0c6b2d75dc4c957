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

/* Adds the bytes of a span, in as few runs as it can. Counts left at 0 stand for 1. */
void footprint_add(Footprint *footprint, Span *span);

/* Adds one run as it is. */
static inline void footprint_add_run(Footprint *footprint, Span run)
{
    run.count[0] = run.count[1] = run.count[2] = 1;
    vec_push(footprint->pool, &footprint->spans, run);
}

/* Bytes of a register or table that no operand points at. */
static inline void footprint_add_implicit(Footprint *footprint, Access access, Memory memory,
                                          int64_t start, uint64_t length)
{
    footprint_add_run(footprint, (Span){.start = start,
                                        .length = length,
                                        .memory = memory,
                                        .access = access,
                                        .operand = NO_OPERAND,
                                        .alignment = 1});
}

/* `length` bytes at an address operand, with the alignment that its memory asks for. */
Span operand_span(const Task *task, unsigned operand, Access access, uint64_t length);

static inline void span_repeat(Span *span, unsigned dim, uint64_t count, uint64_t stride)
{
    span->count[dim] = (uint32_t)count;
    span->stride[dim] = stride;
}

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
