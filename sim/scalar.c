#include "sim/scalar.h"

#include "sim/alu.h"
#include "sim/core.h"
#include "sim/dispatch.h"
#include "sim/findings.h"
#include "sim/modes.h"
#include "sim/polls.h"
#include "sim/scalar_memory.h"
#include "sim/storage.h"
#include "sim/undefined.h"
#include "sim/wording.h"

#include <inttypes.h>

enum { MAX_CALL_DEPTH = 1 << 16 };

static uint64_t load_sized(const uint8_t *at, unsigned unused_bits)
{
    uint64_t word;
    memcpy(&word, at, sizeof word); /* private memory has room past its end */
    return word << unused_bits >> unused_bits;
}

static void store_sized(uint8_t *at, unsigned unused_bits, uint64_t value)
{
    uint64_t mask = UINT64_MAX >> unused_bits, word = (load_sized(at, 0) & ~mask) | (value & mask);
    memcpy(at, &word, sizeof word);
}

/* Runs quick steps until it meets another kind or has run `count`. Returns how many it ran. */
static uint64_t run_quick(Core *core, uint64_t count)
{
    const Step *steps = core->program->steps, *s = &steps[core->pc];
    uint64_t *r = core->slots, left = count, offset;

    // clang-format off
#define R(i) r[s->slot[i]]
#define HIGH(i) (R(i) << s->unused_bits) /* compares as the value does, signed or not */
#define PUT(value) R(0) = (uint64_t)(value) << s->unused_bits >> s->unused_bits; s++; continue
#define JUMP_IF(condition, i) s = (condition) ? &steps[s->slot[i]] : s + 1; continue
#define PRIVATE_OFFSET (offset = R(1) + R(2) - flat_address(REGION_PRIVATE, 0))
#define IS_PRIVATE (PRIVATE_OFFSET < core->private_size && offset + 8 - s->unused_bits / 8 <= core->private_size)
    for (; left > 0; left--) {
        switch ((Quick)s->quick) {
        case QUICK_MOV:  PUT(R(1));
        case QUICK_SEXT: PUT(sign_extend(R(1), 64U - s->unused_source_bits));
        case QUICK_ADD:  PUT(R(1) + R(2));
        case QUICK_SUB:  PUT(R(1) - R(2));
        case QUICK_MUL:  PUT(R(1) * R(2));
        case QUICK_AND:  PUT(R(1) & R(2));
        case QUICK_OR:   PUT(R(1) | R(2));
        case QUICK_XOR:  PUT(R(1) ^ R(2));
        case QUICK_SHL:  PUT(R(1) << R(2) % 64);
        case QUICK_SHR:  PUT(HIGH(1) >> s->unused_bits >> R(2) % 64);
        case QUICK_SAR:  PUT((int64_t)HIGH(1) >> s->unused_bits >> R(2) % 64);
        case QUICK_SEQ:  PUT(HIGH(1) == HIGH(2));
        case QUICK_SNE:  PUT(HIGH(1) != HIGH(2));
        case QUICK_SLT:  PUT((int64_t)HIGH(1) < (int64_t)HIGH(2));
        case QUICK_SLTU: PUT(HIGH(1) < HIGH(2));
        case QUICK_SEL:  PUT(R(1) ? R(2) : R(3));
        case QUICK_JMP:  JUMP_IF(true, 0);
        case QUICK_BEQ:  JUMP_IF(HIGH(0) == HIGH(1), 2);
        case QUICK_BNE:  JUMP_IF(HIGH(0) != HIGH(1), 2);
        case QUICK_BLT:  JUMP_IF((int64_t)HIGH(0) < (int64_t)HIGH(1), 2);
        case QUICK_BLTU: JUMP_IF(HIGH(0) < HIGH(1), 2);
        case QUICK_BLE:  JUMP_IF((int64_t)HIGH(0) <= (int64_t)HIGH(1), 2);
        case QUICK_BLEU: JUMP_IF(HIGH(0) <= HIGH(1), 2);
        case QUICK_LD:
            if (!IS_PRIVATE)
                break;
            PUT(load_sized(core->private + offset, s->unused_bits));
        case QUICK_ST:
            if (!IS_PRIVATE)
                break;
            store_sized(core->private + offset, s->unused_bits, R(0));
            s++;
            continue;
        case QUICK_ALU:
            if (!alu_compute(&core->program->insns[s - steps], R(1), R(2), R(3), &R(0)))
                break;
            s++;
            continue;
        case QUICK_NONE:
            break;
        }
        break;
    }
#undef R
#undef HIGH
#undef PUT
#undef JUMP_IF
#undef PRIVATE_OFFSET
#undef IS_PRIVATE
    // clang-format on
    core->pc = (uint32_t)(s - steps);
    return count - left;
}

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

static void report_from_program(Core *core)
{
    static const Rule rules[] = {RULE_ASSERTION,       RULE_SCALAR_FAULT,  RULE_QUEUE_MISUSE,
                                 RULE_ILLEGAL_OPERAND, RULE_OUT_OF_BOUNDS, RULE_ILLEGAL_SYNC,
                                 RULE_MISALIGNED};
    Rule rule = rules[operand(core, 0) < COUNT_OF(rules) ? operand(core, 0) : 0];
    core->launch->tick++;
    Finding *f = finding_open(core->launch, rule, ASC_ERROR, here(core), here(core),
                              core->program->steps[core->pc].slot[1]);
    if (!f)
        return;
    const char *text = string_operand(core, 1), *hole;
    for (unsigned i = 2; i < 5 && (hole = strstr(text, "{}")); i++, text = hole + 2)
        finding_say(f, "%.*s%" PRId64, (int)(hole - text), text, (int64_t)operand(core, i));
    finding_say(f, "%s", text);
    finding_site(f, here(core), PIPE_S, "", "%s", "");
}

static _Noreturn void give_up(const Core *core)
{
    const Loc *loc = place_loc(core->launch, here(core));
    fail(ASC_UNSUPPORTED, "%s:%" PRIu32 ": %s is not supported",
         loc ? loc->file : core->launch->kernel->name, loc ? loc->line : core->pc,
         string_operand(core, 0));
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
        dispatch_drain(core);
        return core->pc;
    case OP_trap:
    case OP_report:
        report_from_program(core);
        if (insn->op == OP_trap)
            core_fault(core);
        return core->pc + 1;
    case OP_unsupported:
        give_up(core);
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
    else if (ops[insn->op].form->id == FORM_ID_Load)
        scalar_load(core);
    else
        scalar_store(core);
}

static uint64_t system_counter(Core *core)
{
    const Launch *launch = core->launch;
    taint_result(core, counter_taint(core));
    return (uint64_t)(core->timer.ready[PIPE_S] * launch->family->counter_mhz /
                      launch->device->chip->mhz);
}

static void run_system(Core *core, const Insn *insn)
{
    const Launch *launch = core->launch;
    uint64_t *result = result_of(core);
    // clang-format off
    switch (insn->op) {
    case OP_get_block_idx:   *result = core->id / BLOCK_CORES; break;
    case OP_get_block_num:   *result = launch->blocks; break;
    case OP_get_subblockid:  *result = core->id % BLOCK_CORES == 2; break;
    case OP_get_subblockdim: *result = kernel_cores(launch->kernel->kind, core->kind); break;
    case OP_get_coreid:      *result = physical_core(core); break;
    case OP_get_sys_cnt:     *result = system_counter(core); break;
    case OP_get_ctrl:        *result = core->modes.ctrl; break;
    case OP_get_acc_val:     scalar_read_register(core, SPR_ACC_VAL); break;
    case OP_get_max_min_cnt: scalar_read_register(core, SPR_MAX_MIN_CNT); break;
    case OP_get_rsvd_cnt:    scalar_read_register(core, SPR_RSVD_CNT); break;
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
        dispatch_sync(core);
        break;
    case GROUP_PIPE:
        core->launch->tick++;
        dispatch_work(core);
        break;
    }
    core->pc = next;
    if (s->poll_loop)
        polls_stepped(core, s->poll_loop);
}

void scalar_run(Core *core, uint64_t count)
{
    double cycles = core->launch->family->rates.scalar_op;
    for (uint64_t end = core->executed + count; core->executed < end && core_can_step(core);) {
        bool is_quick = core->program->steps[core->pc].quick && !core->taints;
        uint64_t ran = 1 + (is_quick ? run_quick(core, end - core->executed) : 0);
        core->executed += ran;
        timer_scalar(&core->timer, (double)ran * cycles);
        step(core);
    }
}
