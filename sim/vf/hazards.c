/* hazards.c - order within a vector function. Its accesses to UB overtake each other, unless a
 * barrier of their kinds stands between them, they name the same register, or the later one stores
 * what comes from the earlier. Scalar accesses keep their own order. */
#include "sim/findings.h"
#include "sim/vf/state.h"
#include "sim/wording.h"

#include <ctype.h>

enum {
    VLD = 1 << VECTOR_LOAD,
    VST = 1 << VECTOR_STORE,
    LD = 1 << SCALAR_LOAD,
    ST = 1 << SCALAR_STORE
};

/* The kinds that each barrier waits for, and those that it holds back. */
static const struct {
    uint8_t from, to;
} barriers[VF_BARRIERS] = {
    [VF_VST_VLD] = {VST, VLD},
    [VF_VLD_VST] = {VLD, VST},
    [VF_VST_VST] = {VST, VST},
    [VF_VST_LD] = {VST, LD},
    [VF_VST_ST] = {VST, ST},
    [VF_VLD_ST] = {VLD, ST},
    [VF_ST_VLD] = {ST, VLD},
    [VF_ST_VST] = {ST, VST},
    [VF_LD_VST] = {LD, VST},
    [VF_VV_ALL] = {VLD | VST, VLD | VST},
    [VF_VS_ALL] = {VLD | VST, LD | ST},
    [VF_SV_ALL] = {LD | ST, VLD | VST},
};

void vf_barrier(VfUnit *unit, const VfStep *s)
{
    Vf *vf = vf_of(unit);
    vf->barrier = s;
    vf->barrier_number = next_flow_number(unit);
    for (AccessKind to = 0; to < ACCESS_KINDS; to++) {
        uint32_t *below = vf->after_barriers[to].below;
        for (AccessKind from = 0; from < ACCESS_KINDS; from++) {
            if (!(barriers[s->choice].to >> to & barriers[s->choice].from >> from & 1))
                continue;
            for (AccessKind kind = 0; kind < ACCESS_KINDS; kind++)
                below[kind] = MAX(below[kind], vf->latest[from].below[kind]);
            below[from] = vf->barrier_number;
        }
    }
}

static bool is_scalar(AccessKind kind)
{
    return kind == SCALAR_LOAD || kind == SCALAR_STORE;
}

/* The registers that an access loads or stores. */
static void list_registers(const VfStep *s, uint32_t slots[3])
{
    slots[0] = s->dst ? s->dst : s->a;
    slots[1] = s->insn->op == OP_vf_vsts2 ? s->b : s->dst1;
    slots[2] = s->ureg;
}

static bool share_a_register(const VfStep *a, const VfStep *b)
{
    uint32_t first[3], second[3];
    list_registers(a, first);
    list_registers(b, second);
    for (int i = 0; i < 3; i++)
        if (first[i] && (first[i] == second[0] || first[i] == second[1] || first[i] == second[2]))
            return true;
    return false;
}

/* One instruction's loads are taken to finish in order, so a later one stands for an earlier. */
static bool descends_from(Vf *vf, const VfAccess *store, const Mark *load)
{
    VfUnit *unit = &vf->unit;
    if (load->retired == store->number || store->latest_load < load->number)
        return load->retired == store->number;
    if (load->number <= unit->forgotten)
        return true; /* too long ago to tell */
    StepNote *note = note_of(vf, load->step);
    if (!note->descent) {
        note->descent = (uint32_t)vf->descents.len + 1;
        vec_reserve(unit->pool, &vf->descents, vf->descents.len + unit->flows.len);
        flows_descent(unit, load->step->pc, vf->descents.at + vf->descents.len);
        vf->descents.len += unit->flows.len;
    }
    return vf->descents.at[note->descent - 1 + store->number - unit->forgotten - 1] >= load->number;
}

static bool is_ordered(Vf *vf, const Mark *earlier, const VfAccess *later)
{
    if (earlier->number < later->knows.below[earlier->kind] ||
        (is_scalar(earlier->kind) && is_scalar(later->kind)) ||
        share_a_register(earlier->step, later->step))
        return true;
    return !kind_stores(earlier->kind) && (earlier->retired < later->knows.below[VECTOR_STORE] ||
                                           descends_from(vf, later, earlier));
}

static const char *spell_mem_bar(const Launch *launch, AccessKind from, AccessKind to)
{
    static const char *const types[] = {"VEC_LOAD", "VEC_STORE", "SCALAR_LOAD", "SCALAR_STORE"};
    static const char *const words[] = {"VLD", "VST", "LD", "ST"};
    Language language = launch->kernel->language;
    if (language == LANGUAGE_ASCENDC)
        return format(launch->pool, "LocalMemBar<MemType::%s, MemType::%s>()", types[from],
                      types[to]);
    char *kind = format(launch->pool, "%s_%s", words[from], words[to]);
    for (char *c = kind; *c && language == LANGUAGE_ASSEMBLY; c++)
        *c = (char)tolower(*c);
    return format(launch->pool,
                  language == LANGUAGE_ASSEMBLY       ? "vf_mem_bar %s"
                  : language == LANGUAGE_PYPTO        ? "vf.mem_bar(mode=pl.MemBarMode.%s)"
                  : language == LANGUAGE_TILELANG_950 ? "T.simd.mem_bar(\"%s\")"
                                                      : "mem_bar(%s)",
                  kind);
}

static void add_site(Finding *f, const Vf *vf, const VfStep *s, AccessKind kind, Range bytes)
{
    finding_site(f, step_place(vf, s), PIPE_V, kind_stores(kind) ? "write" : "read", "%s %s",
                 kind_stores(kind) ? "stores to" : "loads",
                 bytes_name(f->launch, MEM_UB, NULL, (int64_t)bytes.start, (int64_t)bytes.end));
}

void hazard_check(Vf *vf, const Mark *earlier, const VfAccess *later, Range bytes)
{
    static const char *const names[] = {"load", "store", "scalar load", "scalar store"};
    if (is_ordered(vf, earlier, later))
        return;
    Launch *launch = vf->core->launch;
    Place place = step_place(vf, later->step);
    Hazard hazard = hazard_of(kind_stores(earlier->kind), !kind_stores(later->kind));
    bool after_later_load = earlier->kind == VECTOR_LOAD && later->latest_load > earlier->number;
    Finding *f = finding_open(launch, RULE_RACE_IN_PIPE, after_later_load ? ASC_WARNING : ASC_ERROR,
                              place, step_place(vf, earlier->step), hazard);
    if (!f)
        return;
    f->hazard = hazard_name(hazard);
    f->memory = memory_name(MEM_UB);
    f->buffer = storage_name(launch, NULL, later->handle ? later->handle : earlier->handle);
    finding_say(f, "a %s %s %s can overtake an earlier %s in the same vector function",
                names[later->kind], kind_stores(later->kind) ? "to" : "from",
                name_or_memory(f->buffer, MEM_UB), names[earlier->kind]);
    add_site(f, vf, earlier->step, earlier->kind, bytes);
    add_site(f, vf, later->step, later->kind, bytes);
    if (later->barrier && later->barrier_number > earlier->number)
        finding_between(f, step_place(vf, later->barrier), PIPE_V, "barrier",
                        "orders other kinds of access");
    if (after_later_load)
        finding_detail(f, "the store waits for a later load, which is enough if loads finish in "
                          "order; that is not documented\n");
    finding_advise(f, "before %s, %s", place_name(launch, place, place),
                   spell_mem_bar(launch, earlier->kind, later->kind));
}
