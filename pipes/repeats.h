/* repeats.h - the one loop over a vector instruction's repeats, masks and strides. It hands packed
 * operands to a body, which states only the arithmetic. */
#ifndef ASCSIM_PIPES_REPEATS_H
#define ASCSIM_PIPES_REPEATS_H

#include "pipes/job.h"

/* One repeat, or several whole ones that lie packed in memory. A body may compute every lane:
 * those that the mask disables hold arbitrary values, and their results are dropped. */
typedef struct {
    uint8_t *dst;                    /* holds the old values if the sweep reads them */
    const uint8_t *src[MAX_SOURCES]; /* NULL after the last */
    size_t lanes;                    /* a multiple of SIMD_GRAIN */
    LaneMask mask;   /* all ones for several repeats, which a reduction never gets */
    uint32_t repeat; /* the first */
} Batch;

typedef void Body(const Job *job, const Batch *batch, void *context);

void for_each_batch(const Job *job, const Sweep *sweep, Body *body, void *context);

static inline bool batch_enables(const Batch *batch, size_t lane)
{
    return batch->mask >> lane % MAX_LANES & 1;
}

#endif
