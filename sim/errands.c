#include "sim/errands.h"

typedef struct {
    uint32_t first_seq;
    const Insn *source;
} Errand;

typedef Vec(Errand) Errands;

void errand_begin(Core *core, uint64_t mark)
{
    Launch *launch = core->launch;
    const Program *asking = &launch->programs[CORE_AIV];
    launch->errands.pool = launch->pool;
    uint64_t *slot = map_slot(&launch->errands, &core->id, sizeof core->id);
    if (!*slot)
        *slot = (uintptr_t)NEW(launch->pool, Errands);
    Errands *errands = (Errands *)(uintptr_t)*slot;
    const Insn *source = mark - 1 < asking->length ? &asking->insns[mark - 1] : NULL;
    if (errands->len == 0 || vec_last(errands)->source != source)
        vec_push(launch->pool, errands, ((Errand){++core->seq, source}));
}

const Insn *errand_source(const Launch *launch, Place place)
{
    const uint64_t *slot = map_find(&launch->errands, &place.core, sizeof place.core);
    if (!slot)
        return NULL;
    const Errands *errands = (const Errands *)(uintptr_t)*slot;
    size_t begun = place.seq ? 0 : errands->len;
    for (size_t end = errands->len; begun < end;) {
        size_t middle = (begun + end) / 2;
        if (errands->at[middle].first_seq <= place.seq)
            begun = middle + 1;
        else
            end = middle;
    }
    return begun ? errands->at[begun - 1].source : NULL;
}
