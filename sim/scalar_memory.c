#include "sim/scalar_memory.h"

#include "isa/alu.h"
#include "sim/core.h"
#include "sim/crew.h"
#include "sim/dispatch.h"
#include "sim/findings.h"
#include "sim/polls.h"
#include "sim/races.h"
#include "sim/scalar_cache.h"
#include "sim/shuffle.h"
#include "sim/storage.h"
#include "sim/timing.h"
#include "sim/undefined.h"
#include "sim/values.h"

/* Where a load or a store goes. */
typedef struct {
    Span span;
    RegionUse *gm;
    uint32_t handle;
    bool cached;
    uint8_t *bytes; /* NULL if it cannot be carried out */
} Target;

static const Insn *current(const Core *core)
{
    return &core->program->insns[core->pc];
}

static bool is_private(const Core *core, uint64_t address)
{
    return (current(core)->op == OP_ld || current(core)->op == OP_st) &&
           flat_region(address) == REGION_PRIVATE;
}

static uint8_t *private_bytes(Core *core, uint64_t address, unsigned size)
{
    uint64_t offset = (uint64_t)flat_offset(address);
    if (offset <= core->private_size && size <= core->private_size - offset)
        return core->private + offset;
    report_error(core->launch, RULE_OUT_OF_BOUNDS, here(core), PIPE_S,
                 "a scalar access lies outside the core's stack and variables");
    core_fault(core);
    return NULL;
}

/* MEM_GM for an instruction that takes a flat address. */
static Memory memory_named_by(Opcode op)
{
    return op == OP_ld_ub || op == OP_st_ub     ? MEM_UB
           : op == OP_ld_ssb || op == OP_st_ssb ? MEM_SSB
                                                : MEM_GM;
}

/* A cube core with no vector cores has no more of the SSBuffer than a vector core alone. */
static bool check_ssb_share(Core *core, const Span *span)
{
    uint32_t share = core->launch->family->memory[CORE_AIV][MEM_SSB];
    if (span->memory != MEM_SSB || core->owners[MEM_UB] || span_end(span) <= share)
        return true;
    report_error(core->launch, RULE_OUT_OF_BOUNDS, here(core), PIPE_S,
                 "a cube core that runs alone has only %u bytes of the SSBuffer", (unsigned)share);
    return false;
}

static Target target_of(Core *core, uint64_t address, Access access)
{
    Launch *launch = core->launch;
    const Insn *insn = current(core);
    Memory named = memory_named_by(insn->op);
    bool local = named != MEM_GM, flat = insn->op == OP_ld || insn->op == OP_st;
    Memory memory = flat && flat_region(address) == REGION_UB ? MEM_UB : named;
    int64_t offset = local ? local_offset(address) : flat_offset(address);
    Target t = {span_of(memory, access, (uint64_t)offset, dtype_size(insn->type)),
                memory == MEM_GM ? storage_region(launch, address) : NULL,
                local ? storage_handle(launch, address, memory) : 0, flat && memory == MEM_GM,
                NULL};
    launch->tick++;
    if (memory == MEM_GM ? !t.gm : offset_is_wild(offset)) {
        report_wild_address(launch, here(core), PIPE_S, address, memory);
        core_fault(core);
    } else if (memory == MEM_UB && core->kind == CORE_AIC) {
        report_error(launch, RULE_OUT_OF_BOUNDS, here(core), PIPE_S,
                     "the scalar unit of a cube core cannot reach UB");
    } else if (check_ssb_share(core, &t.span) &&
               storage_check(core, here(core), PIPE_S, &t.span, t.gm, t.handle)) {
        t.bytes = (t.gm ? t.gm->region->bytes : core->memories.base[memory]) + offset;
    }
    return t;
}

/* The region through which a poll can see the access, if any. */
static RegionUse *pollable(Core *core, const Target *t)
{
    if (!core->launch->polls)
        return NULL;
    return t->span.memory == MEM_SSB ? polls_ssbuffer(core) : t->gm;
}

/* Scalar accesses between two dispatches share the number of the next, as no sync can part them. */
static Record record_for(Core *core, const Target *t)
{
    bool reads = t->span.access == ACCESS_READ;
    uint32_t flags = (current(core)->flags & INSN_TENSOR_API ? IS_TENSOR_API : 0) |
                     (!t->cached ? 0
                      : reads    ? IS_CACHED
                                 : IS_CACHED | IS_DIRTY);
    if (pollable(core, t))
        flags |= !reads ? IS_SIGNAL : core->program->steps[core->pc].polls ? IS_POLL : 0;
    return (Record){.core = core->id,
                    .seq = core->seq + 1,
                    .pc = core->pc,
                    .buffer = t->handle,
                    .flags = flags,
                    .kind = reads ? RECORD_READ : RECORD_WRITE,
                    .lane = t->gm ? LANE_SCALAR_GM : PIPE_S};
}

static void enter(Core *core, const Target *t, const Record *record)
{
    if (t->cached) {
        scalar_cache_access(core, t->gm, &t->span, record);
        return;
    }
    Accessor by = {core, *record, t->gm ? t->gm : pollable(core, t), NULL};
    races_access(&by, &t->span);
    races_settle(&by);
    timing_scalar(core, t->gm                       ? SCALAR_UNCACHED_ACCESS
                        : record->flags & IS_SIGNAL ? SCALAR_SSB_SIGNAL
                                                    : SCALAR_UB_ACCESS);
}

static void set_result(Core *core, uint64_t value, Taint taint)
{
    core->slots[core->program->steps[core->pc].slot[0]] = value;
    taint_result(core, taint);
}

static void load_from(Core *core, const Target *t)
{
    uint64_t value = 0;
    if (!t->bytes) {
        set_result(core, value, (Taint){0});
        return;
    }
    Record record = record_for(core, t);
    /* A poll of the SSBuffer tells for itself whether the value that it is shown was written. */
    Taint taint = record.flags & IS_POLL && !t->gm
                      ? (Taint){0}
                      : undefined_load(core, &t->span, t->gm, t->handle);
    enter(core, t, &record);
    crew_catch_up(core);
    if (core->launch->shuffle)
        shuffle_settle_with_own(core, PIPE_S);
    memcpy(&value, t->bytes, t->span.length);
    if (record.flags & IS_POLL)
        polls_loaded(core, pollable(core, t), &t->span,
                     t->gm && t->cached ? scalar_cache_line(core, t->gm, &t->span) : NULL,
                     (uint8_t *)&value);
    else if (core->program->steps[core->pc].polls && t->span.memory == MEM_UB)
        polls_loaded_copy(core, &t->span);
    set_result(core, value, taint);
}

/* The compiler's automatic sync can be added only behind work that has run. So an access that may
 * be owed some lets the pipes catch up first, and is then run again. */
static bool must_wait(Core *core)
{
    if (core->launch->holds && dispatch_hold(core))
        return true;
    return core->queued && core->launch->auto_sync && core->kind == CORE_AIV &&
           current(core)->flags & INSN_TENSOR_API && !core->program->steps[core->pc].poll_loop &&
           !dispatch_await(core, PIPE_ALL);
}

void scalar_load(Core *core)
{
    uint64_t address = operand(core, 1) + operand(core, 2), value = 0;
    if (!is_private(core, address)) {
        if (must_wait(core))
            return;
        Target t = target_of(core, address, ACCESS_READ);
        load_from(core, &t);
        return;
    }
    unsigned size = dtype_size(current(core)->type);
    const uint8_t *bytes = private_bytes(core, address, size);
    Taint taint = {0, core->private_origin};
    if (bytes)
        memcpy(&value, bytes, size);
    if (bytes && core->private_taint)
        memcpy(&taint.bits, core->private_taint + (bytes - core->private), size);
    set_result(core, value, taint);
}

void scalar_read_register(Core *core, unsigned spr)
{
    Target t = {.span = span_of(MEM_SPR, ACCESS_READ, spr, sizeof(uint64_t))};
    if (must_wait(core))
        return;
    if (core->kind == CORE_AIV && spr_is_interlocked(spr)) {
        if (!dispatch_await(core, PIPE_V))
            return;
        timing_implied_sync(core, PIPE_V, PIPE_S);
    }
    core->launch->tick++;
    if (core->kind == CORE_AIV)
        t.bytes = core->memories.base[MEM_SPR] + spr;
    load_from(core, &t);
}

static void store_private(Core *core, uint64_t address, uint64_t value, Taint taint)
{
    unsigned size = dtype_size(current(core)->type);
    uint8_t *bytes = private_bytes(core, address, size);
    if (!bytes)
        return;
    memcpy(bytes, &value, size);
    if (taint.bits) {
        core->private_origin = taint.origin;
        if (!core->private_taint)
            core->private_taint = pool_alloc(core->pool, core->private_size, 1);
    }
    if (core->private_taint)
        memcpy(core->private_taint + (bytes - core->private), &taint.bits, size);
}

static void enter_store(Core *core, const Target *t, Record *record, Taint taint)
{
    record->origin = taint.bits ? taint.origin : 0;
    if (t->gm && core->launch->values)
        values_before_write(core->launch->values, t->gm->region, false);
    enter(core, t, record);
    crew_catch_up(core);
    undefined_store(core, &t->span, t->gm, taint);
}

static void put_now(Core *core, const Target *t, const Record *record, uint64_t value)
{
    if (record->flags & IS_SIGNAL) {
        RegionUse *polled = pollable(core, t);
        polls_signal(core, polled, &t->span, record);
        memcpy(polled->region->bytes + t->span.start, &value, t->span.length);
    }
    memcpy(t->bytes, &value, t->span.length);
}

void scalar_store(Core *core)
{
    uint64_t address = operand(core, 1) + operand(core, 2), value = operand(core, 0);
    Taint taint = operand_taint(core, 0);
    taint.bits &= low_bits(dtypes[current(core)->type].bits);
    if (is_private(core, address)) {
        store_private(core, address, value, taint);
        return;
    }
    if (must_wait(core))
        return;
    Target t = target_of(core, address, ACCESS_WRITE);
    if (!t.bytes)
        return;
    Record record = record_for(core, &t);
    enter_store(core, &t, &record, taint);
    if (core->launch->shuffle && !(record.flags & IS_SIGNAL) && shuffle_delays(core, &record)) {
        shuffle_store(core, &record, t.bytes, value, (unsigned)t.span.length);
        return;
    }
    if (core->launch->shuffle)
        shuffle_settle_with_own(core, PIPE_S);
    put_now(core, &t, &record, value);
}

static AtomicOp atomic_op_of(Opcode op)
{
    return op == OP_atom_max                         ? ATOMIC_MAX
           : op == OP_atom_min                       ? ATOMIC_MIN
           : op == OP_atom_add || op == OP_st_atomic ? ATOMIC_ADD
                                                     : ATOMIC_SWAP;
}

static uint64_t updated(Core *core, uint64_t old, uint64_t value)
{
    static const Opcode by_atomic[] = {
        [ATOMIC_ADD] = OP_add, [ATOMIC_MAX] = OP_max, [ATOMIC_MIN] = OP_min};
    const Insn *insn = current(core);
    AtomicOp op = atomic_op_of(insn->op);
    if (op != ATOMIC_SWAP)
        alu_compute(&(Insn){.op = by_atomic[op], .type = insn->type, .from = insn->type}, old,
                    value, 0, &value);
    bool differs =
        insn->op == OP_atom_cas && (old ^ operand(core, 2)) & low_bits(dtypes[insn->type].bits);
    return differs ? old : value;
}

/* False if the instruction is no more than a store, which is then done. */
static bool store_adds(Core *core)
{
    DType type = atomic_type_at(core->modes.st_atomic_cfg, 0);
    if (type == DT_NONE)
        scalar_store(core);
    else if (type != current(core)->type)
        report_error(core->launch, RULE_ILLEGAL_OPERAND, here(core), PIPE_S,
                     "st_atomic stores %s, but set_st_atomic_cfg names %s",
                     dtypes[current(core)->type].name, dtypes[type].name);
    return type == current(core)->type;
}

/* Its result depends on the order in which cores arrive, as the system counter does. */
void scalar_update(Core *core)
{
    const Insn *insn = current(core);
    bool stores = insn->op == OP_st_atomic;
    if ((stores && !store_adds(core)) || must_wait(core))
        return;
    unsigned given = stores ? 0 : ops[insn->op].form->count - 1;
    Target t = target_of(core, operand(core, 1) + (stores ? operand(core, 2) : 0), ACCESS_WRITE);
    uint64_t old = 0;
    Taint old_taint = {0};
    if (t.bytes) {
        Record record = record_for(core, &t);
        if (insn->op != OP_atom_exch)
            old_taint = undefined_load(core, &t.span, t.gm, 0);
        record.kind = RECORD_ATOMIC;
        record.atomic = (uint8_t)(insn->type * 4 + atomic_op_of(insn->op));
        enter_store(core, &t, &record, old_taint.bits ? old_taint : operand_taint(core, given));
        if (core->launch->shuffle)
            shuffle_settle_with_own(core, PIPE_S);
        memcpy(&old, t.bytes, t.span.length);
        put_now(core, &t, &record, updated(core, old, operand(core, given)));
    }
    if (!stores)
        set_result(core, old, old_taint.bits ? old_taint : counter_taint(core));
}
