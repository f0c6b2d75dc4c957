/* transfers.c - each load and store, as plain accesses and moves between registers. */
#include "sim/findings.h"
#include "sim/storage.h"
#include "sim/vf/state.h"
#include "sim/wording.h"

#include <inttypes.h>

enum { MASK_BYTES = VF_BYTES / 8 };

#define illegal(vf, s, ...) \
    report_error((vf)->core->launch, RULE_ILLEGAL_OPERAND, step_place(vf, s), PIPE_V, __VA_ARGS__)

static void check_alignment(Vf *vf, const VfStep *s, uint64_t address, unsigned alignment)
{
    Launch *launch = vf->core->launch;
    Place place = step_place(vf, s);
    unsigned excess = address & (alignment - 1);
    Finding *f = excess ? finding_open(launch, RULE_MISALIGNED, ASC_ERROR, place, place, 0) : NULL;
    if (!f)
        return;
    f->memory = memory_name(MEM_UB);
    f->buffer = storage_name(launch, NULL, storage_handle(launch, address, MEM_UB));
    finding_say(f, "%s is used at an address that is not a multiple of %u bytes",
                name_or_memory(f->buffer, MEM_UB), alignment);
    finding_site(f, place, PIPE_V, s->dst ? "read" : "write", "%s is at UB 0x%04" PRIx64,
                 s->dst ? "the load" : "the store", (uint64_t)local_offset(address));
    finding_advise(f, "move it %u bytes down or %u up%s", excess, alignment - excess,
                   alignment == BLOCK ? ", or use an unaligned access" : "");
}

static uint64_t aligned_address(Vf *vf, const VfStep *s, unsigned alignment)
{
    uint64_t address = vf_address(s, vf->unit.scalars);
    check_alignment(vf, s, address, alignment);
    return address;
}

/* Into `out`, and past a register's length into the slot after it. */
static void load_run(Vf *vf, const VfStep *s, uint32_t out, uint64_t address, unsigned length)
{
    bool starts_inside = false;
    for (unsigned at = 0; at < length; at += VF_BYTES) {
        VfAccess *access =
            access_new(vf, s, VECTOR_LOAD, address + at, set_range(0, MIN(length, VF_BYTES)));
        Range bounds = access_bounds(vf, access);
        starts_inside |= (uint64_t)access->address - bounds.start < bounds.end - bounds.start;
        access_load(vf, access, out++, starts_inside);
    }
}

static void store_run(Vf *vf, const VfStep *s, uint32_t in, uint64_t address, unsigned length)
{
    access_store(vf, access_new(vf, s, VECTOR_STORE, address, set_range(0, length)), in, NO_BYTES);
}

static Route load_route(VfLoadDist dist, unsigned size)
{
    Route route = route_of(VF_BYTES / size, size, 0, size);
    switch (dist) {
    case VF_LOAD_BRC:
        return route_of(route.count, size, 0, 0);
    case VF_LOAD_BLK:
        return route_of(VF_BYTES / BLOCK, BLOCK, 0, 0);
    case VF_LOAD_DS:
        return route_of(route.count, size, 0, 2 * size);
    case VF_LOAD_US:
    case VF_LOAD_E2B:
        route.repeats = dist == VF_LOAD_US ? 1 : (uint8_t)__builtin_ctz(BLOCK / size);
        return route;
    default:
        route.pitch *= dist == VF_LOAD_UNPACK ? 2 : 4;
        route.count = VF_BYTES / route.pitch;
        return route;
    }
}

void vf_load(VfUnit *unit, const VfStep *s)
{
    Vf *vf = vf_of(unit);
    if (s->choice == VF_LOAD_NORM) {
        load_run(vf, s, s->dst, aligned_address(vf, s, BLOCK), VF_BYTES);
        return;
    }
    Route route = load_route((VfLoadDist)s->choice, s->size);
    unsigned length = route.step ? (route.count >> route.repeats) * route.step : route.size;
    load_run(vf, s, SLOT_TEMP, aligned_address(vf, s, MIN(length, BLOCK)), length);
    move_data(unit, s, s->dst, SLOT_TEMP, length > VF_BYTES ? SLOT_TEMP + 1 : SLOT_ZERO, route);
}

static const uint32_t two_temps[] = {SLOT_TEMP, SLOT_TEMP + 1};

void vf_load_pair(VfUnit *unit, const VfStep *s)
{
    Vf *vf = vf_of(unit);
    load_run(vf, s, SLOT_TEMP, aligned_address(vf, s, BLOCK), 2 * VF_BYTES);
    move_woven(unit, s, move_data, true, (uint32_t[]){s->dst, s->dst1}, two_temps);
}

void vf_store_pair(VfUnit *unit, const VfStep *s)
{
    Vf *vf = vf_of(unit);
    uint64_t address = aligned_address(vf, s, BLOCK);
    move_woven(unit, s, move_data, false, two_temps, (uint32_t[]){s->a, s->b});
    store_run(vf, s, SLOT_TEMP, address, VF_BYTES);
    store_run(vf, s, SLOT_TEMP + 1, address + VF_BYTES, VF_BYTES);
}

/* The lanes that undefined bits of the mask may or may not make active. */
static ByteSet unsure_bytes(const VfUnit *unit, const VfStep *s, unsigned size)
{
    return set_active(unit->registers[s->mask].undefined, size);
}

void vf_store(VfUnit *unit, const VfStep *s)
{
    Vf *vf = vf_of(unit);
    if (s->choice == VF_STORE_FIRST) {
        store_run(vf, s, s->a, aligned_address(vf, s, s->size), s->size);
        return;
    }
    ByteSet unsure = unsure_bytes(unit, s, s->size);
    ByteSet bytes = set_or(active_bytes(unit, s, s->size), unsure);
    uint32_t in = s->a;
    if (s->choice != VF_STORE_NORM) {
        unsigned kept = s->size / (s->choice == VF_STORE_PACK ? 2 : 4);
        Route route = route_of(VF_BYTES / s->size, kept, 0, s->size);
        move_data(unit, s, in = SLOT_TEMP, s->a, SLOT_ZERO, route);
        bytes = set_is_all(bytes) ? set_range(0, route.count * kept)
                                  : route_forward(&route, bytes, NO_BYTES);
        unsure = set_any(unsure) ? route_forward(&route, unsure, NO_BYTES) : unsure;
    }
    uint64_t address = vf_address(s, unit->scalars);
    check_alignment(vf, s, address, set_any(bytes) ? BLOCK : 1);
    access_store(vf, access_new(vf, s, VECTOR_STORE, address, bytes), in, unsure);
}

static VfAccess *strided_access(Vf *vf, const VfStep *s, AccessKind kind, ByteSet bytes)
{
    VfAccess *access = access_new(vf, s, kind, aligned_address(vf, s, BLOCK), bytes);
    int64_t *offsets = access_table(vf, access, BLOCK, BLOCK);
    int64_t stride = (int64_t)(vf->unit.scalars[s->block_stride] & UINT16_MAX) * BLOCK;
    for (int64_t block = 0; block < VF_BYTES / BLOCK; block++)
        offsets[block] = block * stride;
    return access;
}

void vf_load_blocks(VfUnit *unit, const VfStep *s)
{
    ByteSet blocks = set_widen(active_bytes(unit, s, s->size), BLOCK);
    access_load(vf_of(unit), strided_access(vf_of(unit), s, VECTOR_LOAD, blocks), s->dst, false);
}

void vf_store_blocks(VfUnit *unit, const VfStep *s)
{
    ByteSet unsure = unsure_bytes(unit, s, s->size);
    ByteSet bytes = set_or(active_bytes(unit, s, s->size), unsure);
    access_store(vf_of(unit), strided_access(vf_of(unit), s, VECTOR_STORE, bytes), s->a, unsure);
}

/* Lanes of `pitch` bytes, each with an element of `size` at so many `units` from the address as
 * its index says. A lane whose index is undefined is reported and left out. */
static VfAccess *indexed_access(Vf *vf, const VfStep *s, AccessKind kind, unsigned pitch,
                                unsigned size, unsigned index_size, unsigned units)
{
    const Vector *index = vector_at(&vf->unit, s->b);
    VfAccess *access = access_new(vf, s, kind, aligned_address(vf, s, BLOCK),
                                  set_active(vector_at(&vf->unit, s->mask)->mask, pitch));
    int64_t *offsets = access_table(vf, access, pitch, size);
    Route route = route_of(VF_BYTES / pitch, pitch, 0, index_size);
    route.span = index_size;
    for (unsigned lane = 0; lane < route.count; lane++) {
        uint64_t value = 0;
        memcpy(&value, index->u8 + (size_t)lane * index_size, index_size);
        offsets[lane] = (int64_t)MIN(value, UINT32_MAX) * units;
    }
    access->index = SLOT_TEMP;
    flow_follow(&vf->unit, flow_by_route(&vf->unit, s, SLOT_TEMP, s->b, SLOT_ZERO, route));
    ByteSet astray = set_and(access->bytes, vf->unit.registers[SLOT_TEMP].undefined);
    if (set_any(astray))
        vf_doubt(vf, s, SLOT_TEMP, "an address");
    access->bytes = set_minus(access->bytes, astray);
    return access;
}

static VfAccess *element_access(Vf *vf, const VfStep *s, AccessKind kind)
{
    unsigned index_size = dtype_size(s->insn->from);
    return indexed_access(vf, s, kind, MAX(s->size, index_size), s->size, index_size, s->size);
}

void vf_gather(VfUnit *unit, const VfStep *s)
{
    access_load(vf_of(unit), element_access(vf_of(unit), s, VECTOR_LOAD), s->dst, false);
}

void vf_scatter(VfUnit *unit, const VfStep *s)
{
    Vf *vf = vf_of(unit);
    if (set_any(unsure_bytes(unit, s, MAX(s->size, dtype_size(s->insn->from)))))
        vf_doubt(vf, s, s->mask, "which lanes are stored");
    access_store(vf, element_access(vf, s, VECTOR_STORE), s->a, NO_BYTES);
}

void vf_gather_blocks(VfUnit *unit, const VfStep *s)
{
    Vf *vf = vf_of(unit);
    VfAccess *access = indexed_access(vf, s, VECTOR_LOAD, BLOCK, BLOCK, sizeof(uint32_t), 1);
    for (Stretch stretch = {0}; access_next_stretch(vf, access, &stretch);)
        check_alignment(vf, s, (uint64_t)stretch.offset, BLOCK);
    access_load(vf, access, s->dst, false);
}

/* Masks lie in memory as they do in a register, but there a bit stands for a byte. */

void vf_load_mask(VfUnit *unit, const VfStep *s)
{
    Vf *vf = vf_of(unit);
    unsigned length = (unsigned[]){MASK_BYTES, MASK_BYTES / 2, 2 * MASK_BYTES}[s->choice];
    load_run(vf, s, SLOT_TEMP, aligned_address(vf, s, MIN(length, BLOCK)), length);
    for (unsigned half = 0; half * MASK_BYTES < length; half++) {
        uint32_t out = s->choice == VF_MASK_LOAD_NORM ? s->dst : SLOT_TEMP + 1 + half;
        Route route = route_of(MASK_BYTES, 8, half * MASK_BYTES, 1);
        route.span = 1;
        memcpy(vector_at(unit, out), vector_at(unit, SLOT_TEMP)->u8 + route.first, MASK_BYTES);
        flow_follow(unit, flow_by_route(unit, s, out, SLOT_TEMP, SLOT_ZERO, route));
    }
    Route route = route_of(VF_BYTES, 1, 0, s->choice == VF_MASK_LOAD_DS ? 2 : 1);
    route.repeats = s->choice == VF_MASK_LOAD_US;
    if (s->choice != VF_MASK_LOAD_NORM)
        move_bits(unit, s, s->dst, SLOT_TEMP + 1, route.repeats ? SLOT_ZERO : SLOT_TEMP + 2, route);
}

/* Puts every nth bit of the mask at the start of SLOT_TEMP as data, and returns its length. */
static unsigned mask_as_data(VfUnit *unit, const VfStep *s, unsigned nth)
{
    move_bits(unit, s, SLOT_TEMP + 1, s->a, SLOT_ZERO, route_of(VF_BYTES / nth, 1, 0, nth));
    Route route = route_of(MASK_BYTES / nth, 1, 0, 8);
    route.span = 8;
    flow_commit(unit, flow_by_route(unit, s, SLOT_TEMP, SLOT_TEMP + 1, SLOT_ZERO, route),
                vector_at(unit, SLOT_TEMP + 1));
    return route.count;
}

void vf_store_mask(VfUnit *unit, const VfStep *s)
{
    Vf *vf = vf_of(unit);
    unsigned length = mask_as_data(unit, s, s->choice == VF_MASK_STORE_PACK ? 2 : 1);
    store_run(vf, s, SLOT_TEMP, aligned_address(vf, s, length), length);
}

/* Unaligned accesses */

static int64_t block_of(uint64_t address)
{
    return local_offset(address) & -(int64_t)BLOCK;
}

void vf_prime(VfUnit *unit, const VfStep *s)
{
    vf_of(unit)->unaligned.at[s->ureg] = (Unaligned){vf_address(s, unit->scalars), 0, s};
}

void vf_load_unaligned(VfUnit *unit, const VfStep *s)
{
    Vf *vf = vf_of(unit);
    Unaligned *ureg = &vf->unaligned.at[s->ureg];
    uint64_t address = vf_address(s, unit->scalars);
    Finding *f =
        address % BLOCK && (!ureg->step || block_of(ureg->address) != block_of(address))
            ? illegal(vf, s,
                      "the unaligned register is not prepared for a load from UB 0x%04" PRIx64,
                      (uint64_t)local_offset(address))
            : NULL;
    if (f)
        finding_advise(f, "prepare it for this address first, unless the last load ended there");
    load_run(vf, s, s->dst, address, VF_BYTES);
    *ureg = (Unaligned){address + (s->post ? unit->scalars[s->offset] : VF_BYTES), 0, s};
}

static void report_lost(Vf *vf, Unaligned *ureg)
{
    int64_t end = local_offset(ureg->address);
    Finding *f =
        illegal(vf, ureg->step, "the last %u bytes of an unaligned store never reach %s",
                ureg->held, bytes_name(vf->core->launch, MEM_UB, NULL, end - ureg->held, end));
    if (f)
        finding_advise(f, "after the last store of a run, flush the unaligned register at the "
                          "address where the run ends");
    ureg->held = 0;
}

void vf_check_flushed(Vf *vf)
{
    for (size_t slot = 0; slot < vf->unit.slots; slot++)
        if (vf->unaligned.at[slot].held)
            report_lost(vf, &vf->unaligned.at[slot]);
}

/* Stores the held bytes, which must end at the address. */
static void flush(Vf *vf, const VfStep *s, uint64_t address)
{
    Unaligned *ureg = &vf->unaligned.at[s->ureg];
    if (ureg->held && local_offset(ureg->address) != local_offset(address))
        report_lost(vf, ureg);
    if (ureg->held)
        store_run(vf, s, s->ureg, ureg->address - ureg->held, ureg->held);
    ureg->held = 0;
}

static void store_unaligned(Vf *vf, const VfStep *s, uint32_t in, uint64_t address, unsigned length)
{
    VfUnit *unit = &vf->unit;
    Unaligned *ureg = &vf->unaligned.at[s->ureg];
    unsigned tail = MIN((address + length) % BLOCK, length);
    if (tail < length || local_offset(ureg->address) != local_offset(address))
        flush(vf, s, address);
    if (tail < length)
        store_run(vf, s, in, address, length - tail);
    if (tail > 0) {
        Route route = route_of(tail, 1, length - tail, 1);
        route.begin = ureg->held;
        move_data(unit, s, SLOT_TEMP + 2, in, SLOT_ZERO, route);
        Flow *flow = flow_new(unit, s, FLOW_LANES, s->ureg);
        flow->in[0] = SLOT_TEMP + 2;
        flow->rest = ureg->held ? s->ureg : SLOT_ZERO;
        flow->reads = flow->writes = set_range(ureg->held, tail);
        flow_commit(unit, flow, vector_at(unit, SLOT_TEMP + 2));
    }
    *ureg = (Unaligned){address + length, ureg->held + tail, s};
}

void vf_store_unaligned(VfUnit *unit, const VfStep *s)
{
    uint64_t length = unit->scalars[s->scalar];
    if (length > VF_BYTES)
        illegal(vf_of(unit), s, "an unaligned store of %" PRId64 " bytes is outside 0..%d",
                (int64_t)length, VF_BYTES);
    else
        store_unaligned(vf_of(unit), s, s->a, unit->scalars[s->address], (unsigned)length);
}

void vf_store_mask_unaligned(VfUnit *unit, const VfStep *s)
{
    unsigned length = mask_as_data(unit, s, s->size);
    store_unaligned(vf_of(unit), s, SLOT_TEMP, aligned_address(vf_of(unit), s, length), length);
}

void vf_flush(VfUnit *unit, const VfStep *s)
{
    flush(vf_of(unit), s, vf_address(s, unit->scalars));
}

/* What AR holds when a kernel starts is not documented. */
static void warn_of_stale_ar(Vf *vf, const VfStep *s)
{
    Place place = step_place(vf, s);
    Finding *f =
        finding_open(vf->core->launch, RULE_UNINITIALIZED_READ, ASC_WARNING, place, place, 0);
    if (!f)
        return;
    finding_say(f, "AR is added to an address before this kernel has cleared it");
    finding_site(f, place, PIPE_V, "read", "takes AR to be 0");
    finding_advise(f, "clear AR before the first squeeze");
}

static uint64_t read_ar(Vf *vf, const VfStep *s)
{
    uint64_t value;
    Span span = span_of(MEM_SPR, ACCESS_READ, SPR_RSVD_CNT, sizeof value);
    if (!vf->wrote_ar && !defined_all(&vf->core->defined[MEM_SPR], &span))
        warn_of_stale_ar(vf, s);
    memcpy(&value, vf->core->memories.base[MEM_SPR] + SPR_RSVD_CNT, sizeof value);
    return value;
}

static void write_ar(Vf *vf, uint64_t value)
{
    memcpy(vf->core->memories.base[MEM_SPR] + SPR_RSVD_CNT, &value, sizeof value);
    vf->wrote_ar = true;
}

void vf_clear_ar(VfUnit *unit, const VfStep *s)
{
    (void)s;
    write_ar(vf_of(unit), 0);
}

void vf_store_squeezed(VfUnit *unit, const VfStep *s)
{
    Vf *vf = vf_of(unit);
    uint64_t ar = read_ar(vf, s);
    if (unit->squeezed > VF_BYTES) {
        illegal(vf, s, "no squeeze that keeps its size comes before this store");
        return;
    }
    store_unaligned(vf, s, s->a, unit->scalars[s->address] + ar, unit->squeezed);
    if (s->post)
        write_ar(vf, ar + unit->squeezed);
    unit->squeezed = UINT32_MAX;
}

void vf_flush_squeezed(VfUnit *unit, const VfStep *s)
{
    Vf *vf = vf_of(unit);
    flush(vf, s, unit->scalars[s->address] + read_ar(vf, s));
}

/* Scalar accesses */

static VfAccess *scalar_access(Vf *vf, const VfStep *s, AccessKind kind)
{
    uint64_t address = vf_address(s, vf->unit.scalars);
    bool flat = s->insn->op == OP_ld || s->insn->op == OP_st;
    if (flat && flat_region(address) != REGION_UB) {
        illegal(vf, s, "a vector function can access no memory but UB");
        return access_new(vf, s, kind, 0, NO_BYTES);
    }
    return access_new(vf, s, kind, flat ? (uint64_t)flat_offset(address) : address,
                      set_range(0, s->size));
}

void vf_load_scalar(VfUnit *unit, const VfStep *s)
{
    access_load(vf_of(unit), scalar_access(vf_of(unit), s, SCALAR_LOAD), SLOT_TEMP, false);
    unit->scalars[s->dst] = vector_at(unit, SLOT_TEMP)->u64[0];
    flow_follow(unit, flow_by_route(unit, s, s->dst, SLOT_TEMP, SLOT_ZERO, ROUTE_MIX));
}

void vf_store_scalar(VfUnit *unit, const VfStep *s)
{
    Flow *flow = flow_new(unit, s, FLOW_LANES, SLOT_TEMP);
    flow->in[0] = s->scalar;
    flow_commit(unit, flow, &(Vector){.u64 = {unit->scalars[s->scalar]}});
    access_store(vf_of(unit), scalar_access(vf_of(unit), s, SCALAR_STORE), SLOT_TEMP, NO_BYTES);
}
