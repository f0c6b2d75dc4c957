/* path.h - the critical path, in bounded memory.
 *
 * Every moment that the model computes remembers the step that led to it, and every step the one
 * that it had to wait for. So the steps form a tree, and the way back from the last moment is the
 * critical path. Now and then the branches that lead to no moment still in use are dropped, and
 * each stretch without a fork is folded into one step for each site. */
#ifndef ASCSIM_SIM_TIMING_PATH_H
#define ASCSIM_SIM_TIMING_PATH_H

#include "base/util.h"
#include "base/vec.h"

/* A zeroed Moment is the start of the launch. */
typedef struct {
    double at;
    uint64_t step; /* a whole word, or copying a moment that was just made stalls the host */
} Moment;

static inline Moment later(Moment a, Moment b)
{
    return b.at > a.at ? b : a;
}

typedef struct {
    double since; /* it lasts from here until the next step on the path begins */
    uint64_t slice;
    uint32_t before, site;
} PathStep;

typedef struct {
    Pool *pool;
    PathStep *steps;
    uint8_t *holds; /* for each step, while folding: 0, 1, or 2 if it must stay */
    uint32_t size;
    uint32_t free;  /* a list through `before` */
    size_t allowed; /* steps until it is time to fold */
    size_t least_allowed;
    double *totals; /* for each site, while folding */
    uint32_t *sites;
} Path;

void path_init(Path *path, Pool *pool, size_t sites, size_t steps_between_folds);
void path_grow(Path *path);

static inline uint32_t path_step(Path *path, Moment cause, uint32_t site, uint64_t slice)
{
    if (!path->free)
        path_grow(path);
    uint32_t step = path->free;
    path->free = path->steps[step].before;
    path->steps[step] = (PathStep){cause.at, slice, cause.step, site};
    path->allowed -= path->allowed > 0;
    return step;
}

/* To fold, name every moment that is still in use and then call path_fold. */
void path_keep(Path *path, Moment moment);
void path_fold(Path *path);

/* The cycles of each site on the way to `end`. Nothing can be folded afterwards. */
const double *path_totals(Path *path, Moment end);

#endif
