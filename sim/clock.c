#include "sim/clock.h"

#include <string.h>

typedef struct {
    uint32_t core;
    Lanes lanes;
} Known;

struct Remote {
    uint32_t refs, count;
    Known cores[]; /* in rising order */
};

static Remote *remote_new(Pool *pool, size_t room)
{
    Remote *remote = pool_alloc(pool, 1, sizeof(Remote) + room * sizeof(Known));
    remote->refs = 1;
    return remote;
}

Remote *remote_retain(Remote *remote)
{
    if (remote)
        remote->refs++;
    return remote;
}

void remote_release(Remote *remote)
{
    if (remote && --remote->refs == 0)
        pool_release(remote);
}

static Remote *merged(Pool *pool, const Remote *a, const Remote *b)
{
    Remote *both = remote_new(pool, (size_t)a->count + b->count);
    for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
        bool from_a = j == b->count || (i < a->count && a->cores[i].core <= b->cores[j].core);
        Known *known = &both->cores[both->count++];
        *known = from_a ? a->cores[i++] : b->cores[j++];
        if (from_a && j < b->count && b->cores[j].core == known->core)
            lanes_join(&known->lanes, &b->cores[j++].lanes);
    }
    return both;
}

static bool equal(const Remote *a, const Remote *b)
{
    return a->count == b->count && memcmp(a->cores, b->cores, a->count * sizeof(Known)) == 0;
}

void remote_join(Pool *pool, Remote **remote, Remote *other)
{
    if (!other || other == *remote)
        return;
    Remote *both = *remote ? merged(pool, *remote, other) : NULL;
    if (!both || equal(both, other)) { /* sharing makes the next join a pointer comparison */
        remote_release(both);
        both = remote_retain(other);
    }
    remote_release(*remote);
    *remote = both;
}

const Lanes *remote_lanes(const Remote *remote, uint32_t core)
{
    static const Lanes unknown;
    for (uint32_t low = 0, high = remote ? remote->count : 0; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (remote->cores[middle].core == core)
            return &remote->cores[middle].lanes;
        if (remote->cores[middle].core < core)
            low = middle + 1;
        else
            high = middle;
    }
    return &unknown;
}

uint32_t lanes_dispatched(const Lanes *lanes)
{
    uint32_t latest = 0;
    for (int i = 0; i < LANES; i++)
        latest = MAX(latest, lanes->at[i]);
    return latest;
}

Remote *clock_export(Pool *pool, const Clock *clock, uint32_t self)
{
    Remote *remote = remote_new(pool, 1);
    remote->cores[remote->count++] = (Known){self, clock->own};
    remote_join(pool, &remote, clock->remote);
    return remote;
}

void clock_import(Pool *pool, Clock *clock, uint32_t self, Remote *remote)
{
    lanes_join(&clock->own, remote_lanes(remote, self));
    remote_join(pool, &clock->remote, remote);
}
