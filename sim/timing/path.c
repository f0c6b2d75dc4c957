#include "sim/timing/path.h"

#include <string.h>

enum { FIRST_SIZE = 256, STAYS = 2 };

void path_init(Path *path, Pool *pool, size_t sites, size_t steps_between_folds)
{
    *path = (Path){.pool = pool,
                   .steps = NEW(pool, PathStep),
                   .holds = NEW(pool, uint8_t),
                   .size = 1,
                   .allowed = steps_between_folds,
                   .least_allowed = steps_between_folds,
                   .totals = NEW_ARRAY(pool, double, sites),
                   .sites = NEW_ARRAY(pool, uint32_t, sites)};
}

static void release(Path *path, uint32_t step)
{
    path->steps[step].before = path->free;
    path->free = step;
}

void path_grow(Path *path)
{
    uint32_t size = path->size + path->size / 2 + FIRST_SIZE;
    path->steps = pool_resize(path->pool, path->steps, size, sizeof(PathStep));
    path->holds = pool_resize(path->pool, path->holds, size, 1);
    memset(path->holds + path->size, 0, size - path->size);
    for (uint32_t step = size; step-- > path->size;)
        release(path, step);
    path->size = size;
}

void path_keep(Path *path, Moment moment)
{
    uint32_t step = moment.step;
    for (; step && !path->holds[step]; step = path->steps[step].before)
        path->holds[step] = 1;
    path->holds[step] = path->holds[moment.step] = STAYS;
}

/* Folds the steps between `last` and the next one back that stays. */
static void fold_stretch(Path *path, PathStep *last)
{
    size_t count = 0;
    uint32_t end = last->before;
    for (double until = last->since; path->holds[end] == 1; end = path->steps[end].before) {
        const PathStep *step = &path->steps[end];
        path->holds[end] = 0;
        if (step->since >= until)
            continue;
        if (path->totals[step->site] == 0)
            path->sites[count++] = step->site;
        path->totals[step->site] += until - step->since;
        until = step->since;
    }
    for (const uint32_t *site = path->sites; site < path->sites + count; site++) {
        PathStep *step = &path->steps[last->before];
        path->holds[last->before] = 1;
        step->site = *site;
        step->since = last->since - path->totals[*site];
        path->totals[*site] = 0;
        last = step;
    }
    last->before = end;
}

void path_fold(Path *path)
{
    path->holds[0] = STAYS;
    for (uint32_t step = 1; step < path->size; step++)
        if (path->holds[step] == STAYS)
            fold_stretch(path, &path->steps[step]);
    size_t kept = 0;
    path->free = 0;
    for (uint32_t step = path->size; step-- > 1;) {
        if (path->holds[step])
            kept++;
        else
            release(path, step);
    }
    memset(path->holds, 0, path->size);
    path->allowed = MAX(path->least_allowed, kept);
}

const double *path_totals(Path *path, Moment end)
{
    double until = end.at;
    for (uint32_t at = end.step; at; at = path->steps[at].before) {
        const PathStep *step = &path->steps[at];
        path->totals[step->site] += MAX(0, until - step->since);
        until = MIN(until, step->since);
    }
    return path->totals;
}
