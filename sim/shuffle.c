#include "sim/shuffle.h"

#include "sim/holds.h"
#include "sim/logbook.h"

enum { MAX_HELD = 2048, EAGER_ONE_IN = 8 };

typedef struct {
    uint32_t seq;
    Clock known;
    Task task;
    Memories memories;
    uint8_t *target; /* of a scalar store, which has no task */
    uint64_t value;
    unsigned size;
} Effect;

typedef Vec(Effect *) Effects; /* in program order */

typedef struct Backlog {
    Core *core;
    Effects lanes[LANES];
} Backlog;

struct Shuffle {
    uint64_t random;
    size_t held;
    Vec(Backlog *) backlogs;
};

Shuffle *shuffle_new(Launch *launch)
{
    Shuffle *shuffle = NEW(launch->pool, Shuffle);
    shuffle->random = mix64(launch->options.shuffle_seed);
    return shuffle;
}

static size_t below(Shuffle *shuffle, size_t bound)
{
    return mix64(shuffle->random++) % bound;
}

static void settle(Launch *launch, const Core *core, const Clock *known);

static void apply(Backlog *backlog, unsigned lane, size_t i)
{
    Launch *launch = backlog->core->launch;
    Effects *effects = &backlog->lanes[lane];
    Effect *effect = effects->at[i];
    memmove(effects->at + i, effects->at + i + 1, (--effects->len - i) * sizeof(Effect *));
    launch->shuffle->held--;
    settle(launch, backlog->core, &effect->known);
    if (effect->target)
        memcpy(effect->target, &effect->value, effect->size);
    else
        effect_apply(launch->device->workspace, &effect->task, &effect->memories);
    clock_drop(&effect->known);
    pool_release(effect);
}

static size_t count_up_to(const Effects *effects, uint32_t seq)
{
    size_t count = 0;
    while (count < effects->len && effects->at[count]->seq <= seq)
        count++;
    return count;
}

/* Any of the first `count`, except that scalar stores keep their order. */
static void apply_one(Backlog *backlog, unsigned lane, size_t count)
{
    const Launch *launch = backlog->core->launch;
    bool in_order = lane_pipe(lane) == PIPE_S || launch->holds;
    apply(backlog, lane, in_order ? 0 : below(launch->shuffle, count));
}

static void apply_up_to(Backlog *backlog, const Lanes *limits)
{
    Shuffle *shuffle = backlog->core->launch->shuffle;
    for (;;) {
        unsigned due[LANES], count = 0;
        for (unsigned lane = 0; lane < LANES; lane++)
            if (backlog->lanes[lane].len > 0 && backlog->lanes[lane].at[0]->seq <= limits->at[lane])
                due[count++] = lane;
        if (count == 0)
            return;
        unsigned lane = due[below(shuffle, count)];
        apply_one(backlog, lane, count_up_to(&backlog->lanes[lane], limits->at[lane]));
    }
}

static void settle(Launch *launch, const Core *core, const Clock *known)
{
    size_t count = launch->shuffle->backlogs.len, first = count ? below(launch->shuffle, count) : 0;
    for (size_t i = 0; i < count; i++) {
        Backlog *backlog = launch->shuffle->backlogs.at[(first + i) % count];
        if (backlog->core == core || known->remote)
            apply_up_to(backlog, clock_lanes(known, core->id, backlog->core->id));
    }
}

static void hold(Core *core, unsigned lane, const Effect *effect)
{
    Launch *launch = core->launch;
    Shuffle *shuffle = launch->shuffle;
    if (!core->backlog) {
        core->backlog = NEW(launch->pool, Backlog);
        core->backlog->core = core;
        vec_push(launch->pool, &shuffle->backlogs, core->backlog);
    }
    Effect *held = pool_copy(launch->pool, effect, sizeof *effect);
    held->known = clock_copy(&core->pipes[lane_pipe(lane)].clock);
    Effects *effects = &core->backlog->lanes[lane];
    vec_push(launch->pool, effects, held);
    if (++shuffle->held > MAX_HELD || (!launch->holds && below(shuffle, EAGER_ONE_IN) == 0))
        apply_one(core->backlog, lane, effects->len);
}

/* Under holds, what is ordered after a late effect is late too, or it would force that one. */
bool shuffle_delays(const Core *core, const Record *access)
{
    const Launch *launch = core->launch;
    if (!launch->holds)
        return true;
    const Lanes *known = &core->pipes[lane_pipe(access->lane)].clock.own;
    for (unsigned lane = 0; core->backlog && lane < LANES; lane++)
        if (core->backlog->lanes[lane].len > 0 &&
            core->backlog->lanes[lane].at[0]->seq <= known->at[lane])
            return true;
    return holds_delay(launch, deed_of_record(access));
}

void shuffle_task(Core *core, const Order *order, const Task *task, const Memories *memories)
{
    hold(core, order->pipe, &(Effect){.seq = order->seq, .task = *task, .memories = *memories});
}

// NOLINTNEXTLINE(readability-non-const-parameter): the target is written later
void shuffle_store(Core *core, const Record *store, uint8_t *target, uint64_t value, unsigned size)
{
    hold(core, store->lane,
         &(Effect){.seq = store->seq, .target = target, .value = value, .size = size});
}

void shuffle_settle(Core *core, Pipe pipe)
{
    settle(core->launch, core, &core->pipes[pipe].clock);
}

void shuffle_settle_with_own(Core *core, Pipe pipe)
{
    Clock known = core->pipes[pipe].clock;
    for (unsigned lane = 0; lane < LANES; lane++)
        if (lane_pipe(lane) == pipe)
            known.own.at[lane] = UINT32_MAX;
    settle(core->launch, core, &known);
}

static void apply_lane(Launch *launch, uint32_t core, unsigned lane, uint32_t seq)
{
    Lanes limits = {0};
    limits.at[lane] = seq;
    vec_each (backlog, &launch->shuffle->backlogs)
        if ((*backlog)->core->id == core)
            apply_up_to(*backlog, &limits);
}

void shuffle_require(Launch *launch, const Record *record)
{
    if (launch->shuffle)
        apply_lane(launch, record->core, record->lane, record->seq);
}

bool shuffle_is_holding(const Launch *launch, const Deed *access)
{
    const Core *core = launch_core(launch, access->core);
    for (unsigned lane = 0; core && core->backlog && lane < LANES; lane++)
        vec_each (effect, &core->backlog->lanes[lane])
            if (lane_pipe(lane) == access->pipe && (*effect)->seq == access->seq)
                return true;
    return false;
}

void shuffle_release(Launch *launch, const Deed *access)
{
    for (unsigned lane = 0; lane < LANES; lane++)
        if (lane_pipe(lane) == access->pipe)
            apply_lane(launch, access->core, lane, access->seq);
}

void shuffle_drain(Launch *launch, Core *core)
{
    Shuffle *shuffle = launch->shuffle;
    Lanes all;
    memset(&all, 0xff, sizeof all);
    if (core && core->backlog)
        apply_up_to(core->backlog, &all);
    while (!core && shuffle->held > 0) {
        Backlog *backlog = shuffle->backlogs.at[below(shuffle, shuffle->backlogs.len)];
        unsigned lane = (unsigned)below(shuffle, LANES);
        if (backlog->lanes[lane].len > 0)
            apply_one(backlog, lane, backlog->lanes[lane].len);
    }
}
