#include "sim/scalar.h"

#include "isa/alu.h"
#include "sim/core.h"
#include "sim/dispatch.h"
#include "sim/errands.h"
#include "sim/findings.h"
#include "sim/modes.h"
#include "sim/output.h"
#include "sim/polls.h"
#include "sim/scalar_cache.h"
#include "sim/scalar_memory.h"
#include "sim/storage.h"
#include "sim/sync.h"
#include "sim/timing.h"
#include "sim/undefined.h"
#include "sim/wording.h"
#include "sim/work.h"

#include <inttypes.h>

/* Of one turn, however large its instructions: the limit and Ctrl-C are heeded between turns. */
enum { MOST_PIPE_EFFORT = 1 << 22 };

enum { MAX_CALL_DEPTH = 1 << 16 };

static uint64_t *result_of(Core *core)
{
    return &core->slots[core->program->steps[core->pc].slot[0]];
}

static const char *string_operand(const Core *core, unsigned i)
{
    return core->launch->kernel->strings.at[core->program->steps[core->pc].slot[i]];
}

static void fault(Core *core, const char *message)
{
    core->launch->tick++;
    report_error(core->launch, RULE_SCALAR_FAULT, here(core), PIPE_S, "%s", message);
    core_fault(core);
}

/* The last choice, `rounded`, is a length that the library rounds down, and only a warning. */
static void report_from_program(Core *core)
{
    static const Rule rules[] = {RULE_ASSERTION,       RULE_SCALAR_FAULT,  RULE_QUEUE_MISUSE,
                                 RULE_ILLEGAL_OPERAND, RULE_OUT_OF_BOUNDS, RULE_ILLEGAL_SYNC,
                                 RULE_MISALIGNED,      RULE_MISALIGNED};
    AscSeverity severity = operand(core, 0) == COUNT_OF(rules) - 1 ? ASC_WARNING : ASC_ERROR;
    Rule rule = rules[operand(core, 0) < COUNT_OF(rules) ? operand(core, 0) : 0];
    core->launch->tick++;
    Finding *f = finding_open(core->launch, rule, severity, here(core), here(core),
                              core->program->steps[core->pc].slot[1]);
    if (!f)
        return;
    const char *text = string_operand(core, 1), *hole;
    for (unsigned i = 2; i < 5 && (hole = strstr(text, "{}")); i++, text = hole + 2)
        finding_say(f, "%.*s%" PRId64, (int)(hole - text), text, (int64_t)operand(core, i));
    finding_say(f, "%s", text);
    finding_site(f, here(core), PIPE_S, "", "%s", "");
}

/* Returns where to go on. */
static uint32_t run_control(Core *core, const Insn *insn)
{
    const uint32_t *slot = core->program->steps[core->pc].slot;
    switch (insn->op) {
    case OP_jmp:
        return slot[0];
    case OP_call:
        if (core->returns.len == MAX_CALL_DEPTH)
            fault(core, "calls are nested too deeply");
        else
            vec_push(core->pool, &core->returns, core->pc + 1);
        return slot[0];
    case OP_ret:
        if (core->returns.len > 0)
            return core->returns.at[--core->returns.len];
        core->state = CORE_ENDING;
        sync_drain(core);
        return core->pc;
    case OP_trap:
    case OP_report:
        report_from_program(core);
        if (insn->op == OP_trap)
            core_fault(core);
        return core->pc + 1;
    case OP_print:
        output_print(core, core->pc, core->slots, core->program->steps[core->pc].slot);
        return core->pc + 1;
    case OP_unsupported:
        fail_at(core->launch, here(core), ASC_UNSUPPORTED, "%s is not supported",
                string_operand(core, 0));
    default:
        return alu_branches(insn, operand(core, 0), operand(core, 1)) ? slot[2] : core->pc + 1;
    }
}

static uint64_t name_buffer(Core *core)
{
    uint64_t memory = operand(core, 1), offset = (uint64_t)local_offset(operand(core, 2)),
             size = operand(core, 3);
    if (memory >= MEM_COUNT || offset > INT32_MAX || size > INT32_MAX)
        return offset; /* any access through it is out of bounds anyway */
    return storage_name_buffer(core->launch, (Buffer){string_operand(core, 4), (Memory)memory,
                                                      (uint32_t)offset, (uint32_t)size});
}

static void run_memory(Core *core, const Insn *insn)
{
    if (insn->op == OP_buffer)
        *result_of(core) = name_buffer(core);
    else if (insn->op == OP_dcci)
        scalar_dcci(core);
    else if (insn->op == OP_dc_preload)
        scalar_preload(core);
    else if (insn->op == OP_dump)
        dispatch_dump(core);
    else if (ops[insn->op].form->id == FORM_ID_Load)
        scalar_load(core);
    else if (insn->op == OP_st_atomic || ops[insn->op].form->id != FORM_ID_Store)
        scalar_update(core);
    else
        scalar_store(core);
}

static uint64_t system_counter(Core *core)
{
    const Launch *launch = core->launch;
    taint_result(core, counter_taint(core));
    return (uint64_t)(timing_now(core) * launch->family->counter_mhz / launch->device->chip->mhz);
}

static void run_system(Core *core, const Insn *insn)
{
    const Launch *launch = core->launch;
    uint64_t *result = result_of(core);
    // clang-format off
    switch (insn->op) {
    case OP_get_block_idx:   *result = core->id / BLOCK_CORES; break;
    case OP_get_block_num:   *result = launch->blocks; break;
    case OP_get_subblockid:  *result = id_subblock(core->id); break;
    case OP_get_subblockdim: *result = kernel_cores(launch->kernel->kind, core->kind); break;
    case OP_get_coreid:      *result = physical_core(core); break;
    case OP_get_place:       *result = core->pc + 1; break;
    case OP_act_for:         errand_begin(core, operand(core, 0)); break;
    case OP_get_sys_cnt:     *result = system_counter(core); break;
    case OP_get_ctrl:        *result = core->modes.ctrl; break;
    case OP_get_st_atomic_cfg: *result = core->modes.st_atomic_cfg; break;
    case OP_get_acc_val:     scalar_read_register(core, SPR_ACC_VAL); break;
    case OP_get_max_min_cnt: scalar_read_register(core, SPR_MAX_MIN_CNT); break;
    case OP_get_rsvd_cnt:    scalar_read_register(core, SPR_RSVD_CNT); break;
    case OP_get_vms4_sr:     scalar_read_register(core, SPR_VMS4_SR); break;
    default: fail(ASC_UNSUPPORTED, "the simulator does not implement %s", ops[insn->op].name);
    }
    // clang-format on
}

/* Runs one instruction of any kind. */
static void step(Core *core)
{
    Step *s = &core->program->steps[core->pc];
    const Insn *insn = &core->program->insns[core->pc];
    uint32_t next = core->pc + 1;
    s->reached = true;
    if (core->taints)
        undefined_step(core);
    if (s->has_open_choice)
        work_check_choices(core);
    switch (ops[insn->op].group) {
    case GROUP_ARITHMETIC:
        if (!alu_compute(insn, operand(core, 1), operand(core, 2), operand(core, 3),
                         result_of(core)))
            fault(core, "integer division by zero");
        break;
    case GROUP_CONTROL:
        next = run_control(core, insn);
        break;
    case GROUP_MEMORY:
        run_memory(core, insn);
        break;
    case GROUP_SYSTEM:
        run_system(core, insn);
        break;
    case GROUP_MODE:
        modes_set(core);
        break;
    case GROUP_SYNC:
        core->launch->tick++;
        sync_dispatch(core);
        break;
    case GROUP_PIPE:
        core->launch->tick++;
        dispatch_work(core);
        break;
    case GROUP_FUNCTION:
    case GROUP_REGISTER: /* the verifier lets control reach only vf_begin */
        dispatch_work(core);
        next = s->slot[0];
        break;
    }
    core->pc = next;
    if (s->poll_loop)
        polls_stepped(core, s->poll_loop);
}

void scalar_run(Core *core, uint64_t count)
{
    uint64_t start = core->executed, end = start + count;
    uint64_t too_much = core->pipe_effort + MIN(core_effort_left(core), MOST_PIPE_EFFORT);
    while (core->executed < end && core->pipe_effort <= too_much && core_can_step(core)) {
        if (core->program->steps[core->pc].quick && !core->taints)
            core->executed += scalar_run_quick(core, end - core->executed);
        /* The time depends on what the other cores do meanwhile, so they get their turn first. */
        if (core->program->insns[core->pc].op == OP_get_sys_cnt && core->executed > start)
            return;
        core->executed++;
        step(core);
    }
}
