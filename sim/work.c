#include "sim/work.h"

#include "sim/crew.h"
#include "sim/findings.h"
#include "sim/modes.h"
#include "sim/nddma_cache.h"
#include "sim/polls.h"
#include "sim/races.h"
#include "sim/shuffle.h"
#include "sim/storage.h"
#include "sim/timing.h"
#include "sim/undefined.h"
#include "sim/unit_flags.h"
#include "sim/values.h"
#include "sim/vf/vf.h"
#include "sim/wording.h"

#include <inttypes.h>

enum {
    LARGE_MAD_FRACTALS = 10,
    /* What costs the host about as much as one scalar instruction. */
    BYTES_OF_EFFORT = 256,
};

/* A wild address is reported only if the task touches it: a count of zero makes it harmless. */
static void resolve_address(Core *core, Work *work, unsigned i, Memory memory)
{
    uint64_t address = work->task.args.at[i];
    int64_t offset = memory == MEM_GM ? flat_offset(address) : local_offset(address);
    if (memory == MEM_GM) {
        work->gm = storage_region(core->launch, address);
        work->bypasses_l2 = flat_hint(address) == HINT_BYPASS_L2;
    }
    work->handles[i] = memory == MEM_GM ? 0 : storage_handle(core->launch, address, memory);
    work->task.args.at[i] = (uint64_t)offset;
    bool wild = memory == MEM_GM ? !work->gm : offset_is_wild(offset);
    if (wild) {
        work->wild |= 1U << i;
        work->wild_address = address;
        work->task.args.at[i] = 0;
    }
}

/* For a choice, or a number that is out of range. */
static bool check_field(Core *core, const OpInfo *op, const ArgInfo *info, uint64_t value)
{
    int length;
    if (info->kind == ARG_CHOICE && word_at(info->unit, value, &length))
        return true;
    if (info->kind == ARG_CHOICE)
        report_error(core->launch, RULE_ILLEGAL_OPERAND, here(core), op->pipe,
                     "%s of %s is %" PRId64 ", which is none of: %s", info->name, op->name,
                     (int64_t)value, info->unit);
    else
        report_error(core->launch, RULE_ILLEGAL_OPERAND, here(core), op->pipe,
                     "%s of %s is %" PRId64 ", outside %" PRIu64 "..%" PRIu64, info->name, op->name,
                     (int64_t)value, info->least, info->greatest);
    return false;
}

/* A pipe that does not exist is for the rules of sync to report. */
void work_check_choices(Core *core)
{
    const OpInfo *op = &ops[core->program->insns[core->pc].op];
    for (unsigned i = 0; i < op->form->count; i++) {
        const ArgInfo *info = &op->form->args[i];
        if (info->kind == ARG_CHOICE && strcmp(info->unit, PIPE_WORDS) != 0)
            check_field(core, op, info, operand(core, i));
    }
}

bool work_prepare(Core *core, Work *work)
{
    const Insn *insn = &core->program->insns[core->pc];
    const OpInfo *op = &ops[insn->op];
    work->task.op = insn->op;
    work->task.family = core->launch->family->id;
    work->task.type = insn->type;
    work->task.from = insn->from;
    work->task.modes = core->modes;
    work->gm = NULL;
    work->wild = 0;
    if (insn->op == OP_vf_begin) {
        work->task.args.at[0] = (uintptr_t)vf_capture(core);
        return true;
    }
    work->origin = core->taints ? undefined_scalar_operand(core) : 0;
    bool valid = true;
    const Step *step = &core->program->steps[core->pc];
    const uint64_t *slots = core->slots;
    const ArgInfo *info = op->form->args;
    for (unsigned i = 0, addresses = 0, count = op->form->count; i < count; i++, info++) {
        uint64_t value = work->task.args.at[i] = slots[step->slot[i]];
        if (info->kind == ARG_ADDRESS)
            resolve_address(core, work, i, op->memories[addresses++]);
        else if (info->kind == ARG_CHOICE ? value != 0
                                          : value < info->least || value > info->greatest)
            valid &= check_field(core, op, info, value);
    }
    if (core->inherited)
        modes_check_use(core, &work->task);
    return valid;
}

RARE static void report_misaligned(Core *core, const Order *order, const Work *work,
                                   const Span *span)
{
    Launch *launch = core->launch;
    Place place = order_place(core, order);
    Finding *f = finding_open(launch, RULE_MISALIGNED, ASC_ERROR, place, place, span->operand);
    if (!f)
        return;
    const OpInfo *op = &ops[work->task.op];
    uint64_t address = work->task.args.at[span->operand];
    f->memory = memory_name(span->memory);
    f->buffer =
        storage_name(launch, span->memory == MEM_GM ? work->gm : NULL, work_handle(work, span));
    finding_say(f, "%s is used at an address that is not a multiple of %u bytes",
                name_or_memory(f->buffer, span->memory), span->alignment);
    finding_site(f, place, order->pipe, span->access == ACCESS_READ ? "read" : "write",
                 "%s of %s is %s 0x%04" PRIx64, op->form->args[span->operand].name, op->name,
                 f->memory, address);
    finding_advise(f, "move it %" PRIu64 " bytes down or %" PRIu64 " up", address % span->alignment,
                   span->alignment - address % span->alignment);
}

RARE static void report_tolerated(Launch *launch, Place place, Pipe pipe, const char *what)
{
    Finding *f = finding_open(launch, RULE_ILLEGAL_OPERAND, ASC_WARNING, place, place, 0);
    if (!f)
        return;
    finding_say(f, "%s", what);
    finding_site(f, place, pipe, "", "%s", "");
    finding_detail(f, "the vendor's manual forbids this, but its own tile library relies on each "
                      "repeat being read before it is written, as it is here");
}

/* Drops the spans that cannot be carried out. Returns whether the effect can be. */
static bool check_spans(Core *core, const Order *order, const Work *work, Footprint *footprint)
{
    Place place = order_place(core, order);
    size_t kept = 0;
    for (size_t i = 0; i < footprint->spans.len; i++) {
        const Span *span = &footprint->spans.at[i];
        if (span->operand != NO_OPERAND && work->wild >> span->operand & 1) {
            report_wild_address(core->launch, place, order->pipe, work->wild_address, span->memory);
            continue;
        }
        if (span->operand != NO_OPERAND &&
            work->task.args.at[span->operand] & (span->alignment - 1U))
            report_misaligned(core, order, work, span);
        if (storage_check(core, place, order->pipe, span, work->gm, work_handle(work, span)) &&
            kept++ < i)
            footprint->spans.at[kept - 1] = *span;
    }
    bool whole = kept == footprint->spans.len;
    footprint->spans.len = kept;
    if (footprint->gravity == GRAVITY_TOLERATED)
        report_tolerated(core->launch, place, order->pipe, footprint->illegal);
    else if (footprint->gravity)
        report_error(core->launch, RULE_ILLEGAL_OPERAND, place, order->pipe, "%s",
                     footprint->illegal);
    return whole && footprint->gravity != GRAVITY_IMPOSSIBLE;
}

static uint32_t task_flags(const Core *core, const Order *order, const Task *task)
{
    uint32_t flags = core->program->insns[order->pc].flags & INSN_TENSOR_API ? IS_TENSOR_API : 0;
    if (unit_flag_of(task) >= UNIT_FLAG_KEEP)
        flags |= HAS_UNIT_FLAG;
    if (ops[task->op].form->id == FORM_ID_Mad &&
        task->args.Mad.m / 16 * (task->args.Mad.n / 16) >= LARGE_MAD_FRACTALS)
        flags |= IS_LARGE_MAD;
    return flags;
}

/* Returns the record of the last span, which is a write if the task has any. */
static Record enter_accesses(Core *core, const Order *order, const Work *work, uint32_t origin,
                             uint32_t flags)
{
    const Task *task = &work->task;
    PipeState *pipe = &core->pipes[order->pipe];
    Accessor by = {core,
                   {.core = core->id,
                    .seq = order->seq,
                    .pc = order->pc,
                    .nth = ++pipe->tasks,
                    .lane = order->pipe},
                   work->gm,
                   NULL};
    flags |= task_flags(core, order, task);
    DType atomic_type = modes_atomic_type(&task->modes);
    vec_each (span, &core->launch->footprint.spans) {
        Record *record = &by.record;
        bool reads = span->access == ACCESS_READ;
        bool atomic = !reads && span->memory == MEM_GM && atomic_type;
        record->kind = reads ? RECORD_READ : atomic ? RECORD_ATOMIC : RECORD_WRITE;
        record->atomic = atomic ? (uint8_t)(atomic_type * 4 + modes_atomic_op(&task->modes)) : 0;
        record->start = (uint64_t)span->start;
        record->length = (uint32_t)MIN(span_end(span) - span->start, UINT32_MAX);
        record->buffer = work_handle(work, span);
        record->origin = reads ? 0 : origin;
        record->flags = flags | (span_runs(span) == 1 ? IS_CONTIGUOUS : 0) |
                        (span->access == ACCESS_UPDATE ? IS_UPDATE : 0);
        if (span->memory != MEM_GM)
            record->flags &= ~(uint32_t)(IS_POLL | IS_SIGNAL);
        if (flags & IS_SKIPPED && span_steers(span, task))
            record->flags &= ~(uint32_t)IS_SKIPPED;
        races_access(&by, span);
        core->pipe_effort += span_runs(span) * ceil_div(span->length, BYTES_OF_EFFORT);
    }
    races_settle(&by);
    return by.record;
}

/* Under --no-values. A poll may see any signal, and values may decide which bytes are undefined. */
static bool may_skip(Core *core, const Order *order, const Work *work, uint32_t origin,
                     uint32_t gm_flags)
{
    Values *values = core->launch->values;
    bool decides = gm_flags || (origin && effect_propagation_needs_values(&work->task));
    bool skipped = !decides && !values_needed(values, order_place(core, order));
    if (work->gm && ops[work->task.op].memories[0] == MEM_GM)
        values_before_write(values, work->gm->region, skipped);
    return skipped;
}

/* Work that had to queue has been timed already. */
static inline void note_done(Core *core, const Order *order, const Work *work,
                             const Footprint *footprint)
{
    core->pipes[order->pipe].last = order->seq;
    core->pipes[order->pipe].last_pc = order->pc;
    if (order->seq == core->seq && !(core->queued >> order->pipe & 1))
        timing_order(core, order, work, footprint);
}

static void carry_out(Core *core, const Order *order, const Work *work, const Memories *memories,
                      bool possible)
{
    Launch *launch = core->launch;
    uint32_t gm_flags = launch->polls && work->gm ? polls_classify(core, order, work) : 0;
    if (work->task.op == OP_nddma_out_to_ub)
        nddma_cache_read(core, order, work);
    undefined_check_offsets(core, order, work);
    uint32_t origin = possible ? undefined_origin(core, order, work) : 0;
    bool skipped = launch->values && may_skip(core, order, work, origin, gm_flags);
    Record last = enter_accesses(core, order, work, origin, gm_flags | (skipped ? IS_SKIPPED : 0));
    /* A steered effect must see the data that its footprint was checked with. */
    bool at_once = !launch->shuffle || !shuffle_delays(core, &last) || last.kind == RECORD_ATOMIC ||
                   gm_flags || origin || footprint_depends_on_data(&work->task);
    if (launch->shuffle && at_once)
        shuffle_settle(core, order->pipe);
    if (gm_flags & IS_SIGNAL)
        polls_signal(core, work->gm, vec_last(&launch->footprint.spans), &last);
    if (origin && effect_propagation_needs_values(&work->task))
        crew_catch_up(core);
    undefined_propagate(core, work, memories, origin);
    if (possible && launch->crew)
        crew_post(core, &work->task, memories);
    else if (possible && !skipped && at_once)
        effect_apply(launch->device->workspace, &work->task, memories);
    else if (possible && !skipped)
        shuffle_task(core, order, &work->task, memories);
    if (possible && gm_flags & IS_POLL)
        polls_copied(core, order, work);
    note_done(core, order, work, possible ? &launch->footprint : NULL);
}

/* A vector function checks its own accesses. */
static bool run_function(Core *core, const Order *order, const Work *work)
{
    crew_catch_up(core);
    vf_run(core, order, work_call(work));
    note_done(core, order, work, &(Footprint){0});
    return true;
}

static bool run(Core *core, const Order *order, const Work *work, bool forced)
{
    if (work->task.op == OP_vf_begin)
        return run_function(core, order, work);
    Launch *launch = core->launch;
    Memories memories = core->memories;
    memories.base[MEM_GM] = work->gm ? work->gm->region->bytes : NULL;
    memories.ub_size = launch->family->memory[CORE_AIV][MEM_UB];
    if (launch->shuffle && footprint_depends_on_data(&work->task))
        shuffle_settle_with_own(core, order->pipe);
    if (launch->crew && footprint_depends_on_data(&work->task))
        crew_catch_up(core);
    launch->tick++;
    footprint_of(&launch->footprint, &work->task, &memories);
    bool possible = check_spans(core, order, work, &launch->footprint);

    uint64_t unit_flag = unit_flag_of(&work->task);
    if (unit_flag >= UNIT_FLAG_KEEP && !forced && !unit_flags_try_wait(core, order))
        return false;
    carry_out(core, order, work, &memories, possible);
    if (unit_flag == UNIT_FLAG_FLIP)
        unit_flags_flip(core, order);
    return true;
}

void work_queued(Core *core, const Order *order, const Work *work)
{
    if (work->task.op == OP_vf_begin) {
        timing_order(core, order, work, &(Footprint){0});
        return;
    }
    Footprint *footprint = &core->launch->footprint;
    footprint_of(footprint, &work->task, NULL); /* what steers it may be yet to come */
    bool possible = !work->wild && footprint->gravity != GRAVITY_IMPOSSIBLE;
    vec_each (span, &footprint->spans)
        possible &= storage_holds(core, span, work->gm);
    timing_order(core, order, work, possible ? footprint : NULL);
}

bool work_try(Core *core, const Order *order, const Work *work)
{
    return run(core, order, work, false);
}

void work_force(Core *core, const Order *order, const Work *work)
{
    run(core, order, work, true);
}
