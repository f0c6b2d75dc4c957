/* dependences.c - which accesses in a list must be kept in order, and over what distance. */
#include "frontends/tile/schedule/guards.h"
#include "frontends/tile/schedule/model.h"

/* Sync over a shorter distance also holds over a longer one, and takes fewer ids. */
enum { FARTHEST = 4, LARGE_MAD_FRACTALS = 10 };

#define NEVER INT64_MAX

static Unit *unit_holding(const Unit *list, const Access *access)
{
    Unit *unit = access->unit;
    while (unit->parent != list)
        unit = unit->parent;
    return unit;
}

static bool meet_within(const Scheduler *s, const Unit *list, const Access *a, const Access *b,
                        Window *window)
{
    Promise promise = promise_about(s, list, a, b, window->first > 0);
    if (promise != NO_PROMISE)
        return promise == PROMISED_CONFLICT;
    return a->storage == b->storage && may_meet(s, list, a, b, window);
}

static int64_t least_distance(const Scheduler *s, const Unit *list, const Access *a,
                              const Access *b);

/* Whether the sync in a nest orders `a` before every later `b`, also in its later runs. */
static bool is_kept_by(const Scheduler *s, const Unit *nest, const Access *a, const Access *b)
{
    if (!is_list(nest) || a->unit == nest || b->unit == nest)
        return false;
    const Unit *inner = unit_holding(nest, a);
    if (inner == unit_holding(nest, b) && is_kept_by(s, inner, a, b))
        return true;
    return least_distance(s, nest, a, b) <= 1;
}

static bool exclude_each_other(const TileKernel *k, const Unit *a, const Unit *b)
{
    vec_each (x, &a->guards)
        vec_each (y, &b->guards)
            if (are_opposite(k, *x, *y))
                return true;
    return false;
}

static int64_t least_distance(const Scheduler *s, const Unit *list, const Access *a,
                              const Access *b)
{
    Window now = {0, 0}, later = {1, UNBOUNDED};
    const Unit *from = unit_holding(list, a), *to = unit_holding(list, b);
    if (from->index < to->index && !exclude_each_other(s->k, from, to) &&
        meet_within(s, list, a, b, &now))
        return 0;
    if (!list->parent || !meet_within(s, list, a, b, &later))
        return NEVER;
    return is_owner(a->storage, list) ? BY_VERSION : MIN(later.first, FARTHEST);
}

static bool uses_unit_flag(const Access *access)
{
    const Stmt *work = access->unit->work;
    const Expr *flag = work->kind == STMT_CALL ? call_arg(work, "unit_flag") : NULL;
    return access->storage->space == MEM_L0C && flag && !expr_is(flag, 0);
}

static bool order_is_enough(const Access *a, const Access *b)
{
    return a->storage->space == SPACE_PRIVATE ||
           (a->unit->unsynced && a->unit->unsynced == b->unit->unsynced) ||
           (uses_unit_flag(a) && uses_unit_flag(b) && a->unit->pipe != b->unit->pipe);
}

static bool could_conflict(const Scheduler *s, const Access *a, const Access *b)
{
    bool ours = s->orders_cores && !a->unit->is_signal && !b->unit->is_signal;
    bool in_step = a->storage->space == SPACE_PRIVATE && (a->unit->is_signal || b->unit->is_signal);
    return (a->writes || b->writes) && (a->storage == b->storage || s->forces_conflicts) &&
           (ours || (in_step && s->orders_cores) || a->unit->cores & b->unit->cores);
}

void find_dependences(Scheduler *s, Unit *list)
{
    vec_each (first, &list->accesses) {
        vec_each (second, &list->accesses) {
            const Access *a = *first, *b = *second;
            if (a->unit == list || b->unit == list || !could_conflict(s, a, b))
                continue;
            Dependence d = {
                a, b, unit_holding(list, a), unit_holding(list, b), 0, !order_is_enough(a, b)};
            if (d.from == d.to && (!d.needs_sync || is_kept_by(s, d.from, a, b)))
                continue;
            d.distance = least_distance(s, list, a, b);
            if (d.distance != NEVER)
                vec_push(s->pool, &list->dependences, d);
        }
    }
}

int64_t dependence_distance(const Dependence *d)
{
    int64_t distance = d->distance == BY_VERSION ? d->first->storage->versions : d->distance;
    return distance + d->to->stage - d->from->stage;
}

bool has_barrier(const TileKernel *k, Pipe pipe)
{
    return pipe != PIPE_S && (pipe != PIPE_V || k->family->id != FAMILY_950);
}

bool needs_barrier(const Scheduler *s, const Access *first, Pipe pipe)
{
    if (!has_barrier(s->k, pipe))
        return false;
    const Expr *c = is_call(first->unit->work, "mma") ? first->unit->work->args.at[0] : NULL;
    size_t rank = c ? c->args.len : 0;
    int64_t m, n;
    return rank < 2 || !first->extent.is_dense ||
           !expr_is_number(region_extent(s->k, c, rank - 2), &m) ||
           !expr_is_number(region_extent(s->k, c, rank - 1), &n) ||
           (m / FRACTAL_ROWS) * (n / FRACTAL_ROWS) < LARGE_MAD_FRACTALS;
}
