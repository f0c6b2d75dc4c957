/* runs.h - walks the contiguous runs of a span. */
#ifndef ASCSIM_MEMORY_RUNS_H
#define ASCSIM_MEMORY_RUNS_H

#include "isa/footprint.h"

typedef struct {
    uint64_t start, end;
} Range;

/* `at` is the start of each run in turn. The span must lie within its memory. */
#define span_each_run(at, span)                                                           \
    for (uint64_t k_ = 0; k_ < (span)->count[2]; k_++)                                    \
        for (uint64_t j_ = 0; j_ < (span)->count[1]; j_++)                                \
            for (uint64_t i_ = 0, at = (uint64_t)(span)->start + j_ * (span)->stride[1] + \
                                       k_ * (span)->stride[2];                            \
                 i_ < (span)->count[0]; i_++, (at) += (span)->stride[0])

static inline Span span_of(Memory memory, Access access, uint64_t start, uint64_t length)
{
    return (Span){(int64_t)start, length, {1, 1, 1}, {0}, memory, access, NO_OPERAND, 1};
}

static inline uint64_t span_runs(const Span *span)
{
    return (uint64_t)span->count[0] * span->count[1] * span->count[2];
}

#endif
