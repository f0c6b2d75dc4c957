#include "sim/holds.h"

#include "sim/shuffle.h"
#include "sim/timing.h"

/* What one access waits for, and what waits for it. */
typedef struct {
    Vec(const Precedence *) awaited, awaiting;
    bool is_made, gave_up, is_stopped;
} Hold;

struct Holds {
    Map by_access;
    Fifo(Hold *) stopped; /* at some time, in that order */
    Deeds due;            /* late effects to apply before the next */
};

typedef struct {
    uint32_t core, seq, pipe, pc;
} Key;

static Key key_of(Deed access)
{
    return (Key){access.core, access.seq, access.pipe, access.pipe == PIPE_S ? access.pc : 0};
}

static Hold *find(const Launch *launch, Deed access)
{
    Key key = key_of(access);
    const uint64_t *hold = map_find(&launch->holds->by_access, &key, sizeof key);
    return hold ? (Hold *)(uintptr_t)*hold : NULL;
}

static Hold *find_or_add(Holds *holds, Deed access)
{
    Key key = key_of(access);
    uint64_t *hold = map_slot(&holds->by_access, &key, sizeof key);
    if (!*hold)
        *hold = (uintptr_t)NEW(holds->by_access.pool, Hold);
    return (Hold *)(uintptr_t)*hold;
}

static bool only_effect_can_wait(const Precedence *p)
{
    return p->first.core == p->second.core && deed_precedes(&p->second, &p->first) &&
           (p->second.pipe == p->first.pipe || p->second.pipe == PIPE_S);
}

Holds *holds_new(Launch *launch)
{
    if (!launch->inquiry || launch->inquiry->imposed.len == 0)
        return NULL;
    Holds *holds = NEW(launch->pool, Holds);
    holds->by_access.pool = launch->pool;
    vec_each (p, &launch->inquiry->imposed) {
        Hold *first = find_or_add(holds, p->first), *second = find_or_add(holds, p->second);
        vec_push(launch->pool, &first->awaiting, p);
        vec_push(launch->pool, &second->awaited, p);
    }
    return holds;
}

static bool awaits_any(const Launch *launch, const Hold *hold, bool with_effect_only)
{
    if (!hold || hold->gave_up)
        return false;
    vec_each (p, &hold->awaited)
        if (only_effect_can_wait(*p) == with_effect_only && !find(launch, (*p)->first)->is_made)
            return true;
    return false;
}

bool holds_stop(Launch *launch, Deed access)
{
    Hold *hold = find(launch, access);
    if (!awaits_any(launch, hold, false))
        return false;
    if (!hold->is_stopped)
        fifo_push(launch->pool, &launch->holds->stopped, hold);
    return hold->is_stopped = true;
}

bool holds_delay(const Launch *launch, Deed access)
{
    return awaits_any(launch, find(launch, access), true);
}

void holds_time(Core *core, Deed access)
{
    const Hold *hold = find(core->launch, access);
    if (!hold)
        return;
    vec_each (p, &hold->awaited)
        if (!only_effect_can_wait(*p))
            timing_await(core, access.pipe, &(*p)->first);
    if (access.pipe == PIPE_S && hold->awaiting.len > 0)
        timing_mark_access(core);
}

void holds_pass(Core *core, Deed access)
{
    Launch *launch = core->launch;
    Deeds *due = &launch->holds->due;
    vec_each (late, due)
        shuffle_release(launch, late);
    due->len = 0;
    Hold *hold = find(launch, access);
    if (!hold || hold->is_made)
        return;
    hold->is_made = true;
    launch->progress++;
    if (access.pipe == PIPE_S)
        holds_time(core, access);
    vec_each (p, &hold->awaiting) {
        const Deed *second = &(*p)->second;
        bool is_late = only_effect_can_wait(*p) && shuffle_is_holding(launch, second);
        launch->inquiry->obeyed += is_late || !find(launch, *second)->is_made;
        if (is_late && !holds_delay(launch, *second))
            vec_push(launch->pool, due, *second);
    }
}

bool holds_give_up(Launch *launch)
{
    while (fifo_count(&launch->holds->stopped) > 0) {
        Hold *hold = *fifo_front(&launch->holds->stopped);
        fifo_pop(&launch->holds->stopped);
        if (!hold->is_made)
            return hold->gave_up = true;
    }
    return false;
}
