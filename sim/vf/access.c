/* access.c - moves the bytes of one register to or from UB, with whether they are defined. */
#include "sim/storage.h"
#include "sim/undefined.h"
#include "sim/vf/state.h"

VfAccess *access_new(Vf *vf, const VfStep *s, AccessKind kind, uint64_t address, ByteSet bytes)
{
    vec_reserve(vf->unit.pool, &vf->accesses, vf->accesses.len + 1);
    VfAccess *access = &vf->accesses.at[vf->accesses.len++];
    int64_t offset = local_offset(address);
    *access = (VfAccess){.bytes = bytes,
                         .step = s,
                         .address = offset,
                         .handle = storage_handle(vf->core->launch, address, MEM_UB),
                         .table = NO_TABLE,
                         .kind = kind,
                         .knows = vf->after_barriers[kind],
                         .barrier = vf->barrier,
                         .barrier_number = vf->barrier_number};
    if (offset_is_wild(offset)) {
        if (set_any(bytes))
            report_wild_address(vf->core->launch, step_place(vf, s), PIPE_V, address, MEM_UB);
        access->bytes = NO_BYTES;
        access->address = 0;
    }
    return access;
}

int64_t *access_table(Vf *vf, VfAccess *access, unsigned pitch, unsigned size)
{
    access->table = (uint32_t)vf->offsets.len;
    access->pitch = (uint8_t)pitch;
    access->size = (uint8_t)size;
    access->bytes = set_and(access->bytes, set_comb(pitch, 0, size));
    vec_reserve(vf->unit.pool, &vf->offsets, vf->offsets.len + VF_BYTES / pitch);
    vf->offsets.len += VF_BYTES / pitch;
    return vf->offsets.at + access->table;
}

bool access_next_stretch(const Vf *vf, const VfAccess *access, Stretch *stretch)
{
    unsigned at = set_find(&access->bytes, stretch->at + stretch->length, true);
    if (at == VF_BYTES)
        return false;
    *stretch = (Stretch){at, set_find(&access->bytes, at, false) - at, access->address + at};
    if (access->table != NO_TABLE) {
        unsigned within = at & (access->pitch - 1U);
        stretch->length = MIN(stretch->length, access->size - within);
        stretch->offset = access->address + within +
                          vf->offsets.at[access->table + (at >> __builtin_ctz(access->pitch))];
    }
    return true;
}

Range access_bounds(const Vf *vf, const VfAccess *access)
{
    if (!access->handle)
        return (Range){0, vf->core->defined[MEM_UB].size};
    const Buffer *buffer = &vf->core->launch->buffers.at[access->handle - 1].buffer;
    return (Range){buffer->offset, (uint64_t)buffer->offset + buffer->size};
}

static Span span_of_stretch(const VfAccess *access, const Stretch *stretch)
{
    return span_of(MEM_UB, kind_stores(access->kind) ? ACCESS_WRITE : ACCESS_READ,
                   (uint64_t)stretch->offset, stretch->length);
}

/* A stretch outside UB is a fault whether or not it is used, and is dropped. */
static bool check_stretch(Vf *vf, VfAccess *access, const Stretch *stretch, const Span *span)
{
    if (stretch->offset >= 0 &&
        stretch->offset + stretch->length <= (int64_t)vf->core->defined[MEM_UB].size)
        return true;
    storage_check(vf->core, step_place(vf, access->step), PIPE_V, span, NULL, access->handle);
    access->bytes = set_minus(access->bytes, set_range(stretch->at, stretch->length));
    return false;
}

static void note_knowledge(Vf *vf, VfAccess *access, Ancestry ancestry)
{
    uint32_t *stores = &access->knows.below[VECTOR_STORE];
    *stores = MAX(*stores, ancestry.stores);
    access->latest_load = ancestry.load;
    for (AccessKind kind = 0; kind < ACCESS_KINDS; kind++) {
        uint32_t *latest = &vf->latest[access->kind].below[kind];
        *latest = MAX(*latest, access->knows.below[kind]);
    }
}

static uint32_t origin_of_load(Vf *vf, const VfAccess *access, const Span *span)
{
    StepNote *note = note_of(vf, access->step);
    if (!note->origin)
        note->origin = undefined_read(vf->core, access->step->pc, span, access->handle);
    return note->origin;
}

static void add_undefined(ByteSet *set, const Stretch *stretch, const uint8_t *shadow)
{
    unsigned i = 0;
    for (uint64_t word; i + sizeof word <= stretch->length; i += sizeof word) {
        memcpy(&word, shadow + i, sizeof word);
        if (word == UINT64_MAX)
            words_add(set->word, stretch->at + i, sizeof word);
        for (unsigned k = 0; word && word != UINT64_MAX && k < sizeof word; k++)
            words_add(set->word, stretch->at + i + k, shadow[i + k] != 0);
    }
    for (; i < stretch->length; i++)
        words_add(set->word, stretch->at + i, shadow[i] != 0);
}

/* Leaves only what lies in the named buffer to be judged. */
static void cut_overread(Vf *vf, VfAccess *access, VfRegister *r)
{
    int64_t inside = MAX((int64_t)access_bounds(vf, access).end - access->address, 0);
    ByteSet past =
        inside < VF_BYTES ? set_minus(access->bytes, set_range(0, (unsigned)inside)) : NO_BYTES;
    if (!set_any(past))
        return;
    access->bytes = set_minus(access->bytes, past);
    r->undefined = set_or(r->undefined, past);
    Span span = span_of(MEM_UB, ACCESS_READ, (uint64_t)(access->address + inside),
                        set_find(&past, (unsigned)inside, false) - (uint64_t)inside);
    r->origin = origin_of_load(vf, access, &span);
}

void access_load(Vf *vf, VfAccess *access, uint32_t out, bool overreads)
{
    VfUnit *unit = &vf->unit;
    const VfStep *s = access->step;
    Defined *defined = &vf->core->defined[MEM_UB];
    VfRegister *r = &unit->registers[out];
    access->number = next_flow_number(unit);
    Flow *flow = flow_new(unit, s, FLOW_LOAD, out);
    flow->in[0] = access->index;
    flow->mask = s->mask;
    if (access->table != NO_TABLE) {
        flow->reads = flow->writes = set_widen(access->bytes, access->pitch);
        flow->size = access->pitch;
    }
    flow_follow(unit, flow);
    note_knowledge(vf, access, r->ancestry);
    r->ancestry = (Ancestry){access->number, access->knows.below[VECTOR_STORE]};

    if (!set_is_all(access->bytes))
        memset(&r->value, 0, sizeof r->value);
    for (Stretch stretch = {0}; access_next_stretch(vf, access, &stretch);) {
        Span span = span_of_stretch(access, &stretch);
        if (!check_stretch(vf, access, &stretch, &span))
            continue;
        memcpy(r->value.u8 + stretch.at, vf->core->memories.base[MEM_UB] + stretch.offset,
               stretch.length);
        if (defined_all(defined, &span))
            continue;
        r->origin = origin_of_load(vf, access, &span);
        defined_expose(defined, &span);
        add_undefined(&r->undefined, &stretch, defined->shadow + stretch.offset);
    }
    if (overreads)
        cut_overread(vf, access, r);
}

static uint32_t settled_origin(Vf *vf, const VfStep *s, uint32_t origin)
{
    if (origin < ORIGIN_UNWRITTEN)
        return origin;
    return undefined_register(vf->core,
                              origin == ORIGIN_UNWRITTEN ? s->pc : origin - ORIGIN_UNWRITTEN - 1);
}

void vf_doubt(Vf *vf, const VfStep *s, uint32_t slot, const char *use)
{
    undefined_decides(vf->core, s->pc, settled_origin(vf, s, vf->unit.registers[slot].origin), use);
}

static void store_shadow(Defined *defined, const Span *span, const Stretch *stretch,
                         const ByteSet *undefined)
{
    defined_expose(defined, span);
    for (unsigned i = 0; i < stretch->length; i++)
        defined->shadow[stretch->offset + i] = set_has(undefined, stretch->at + i) ? 0xff : 0;
    defined_absorb(defined, span);
}

void access_store(Vf *vf, VfAccess *access, uint32_t in, ByteSet unsure)
{
    VfUnit *unit = &vf->unit;
    const VfStep *s = access->step;
    const VfRegister *r = &unit->registers[in], *mask = &unit->registers[s->mask];
    Defined *defined = &vf->core->defined[MEM_UB];
    access->number = next_flow_number(unit);
    Flow *flow = flow_new(unit, s, FLOW_STORE, SLOT_ZERO);
    flow->reads = access->bytes;
    flow->in[0] = in;
    flow->mask = s->mask;
    flow->in[1] = access->index;
    note_knowledge(vf, access, flow_ancestry(unit, flow));

    ByteSet undefined = set_and(set_or(r->undefined, unsure), access->bytes);
    if (set_any(undefined))
        access->origin = settled_origin(vf, s, set_any(unsure) ? mask->origin : r->origin);
    for (Stretch stretch = {0}; access_next_stretch(vf, access, &stretch);) {
        Span span = span_of_stretch(access, &stretch);
        if (!check_stretch(vf, access, &stretch, &span))
            continue;
        memcpy(vf->core->memories.base[MEM_UB] + stretch.offset, r->value.u8 + stretch.at,
               stretch.length);
        if (access->origin)
            store_shadow(defined, &span, &stretch, &undefined);
        else
            defined_set(defined, &span);
    }
}
