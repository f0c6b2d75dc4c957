#include "sim/modes.h"

#include "isa/layout.h"
#include "sim/findings.h"
#include "sim/timing.h"

#define LEFT(mode) (1U << LASTING_##mode)

/* A mask that is merely not full is left behind by ordinary library calls, so it has no remedy. */
static const struct {
    const char *name, *remedy;
} lasting[LASTING_MODES] = {
    [LASTING_ATOMIC] = {"atomic mode", "switch it off (DisableDmaAtomic)"},
    [LASTING_MASK_MODE] = {"counter mask mode", "restore the normal mode (SetMaskNorm)"},
    [LASTING_MASK] = {"vector mask", NULL},
    [LASTING_LOOP_TO_UB] = {"loop mode of copies to UB", "switch it off (ResetLoopModePara)"},
    [LASTING_LOOP_TO_GM] = {"loop mode of copies to GM", "switch it off (ResetLoopModePara)"},
    [LASTING_LOOP_TO_L1] = {"loop mode of copies to L1", "set both of its sizes to 1"},
};

uint32_t physical_core(const Core *core)
{
    const Launch *launch = core->launch;
    return core->id / BLOCK_CORES % launch->capacity *
               kernel_cores(launch->kernel->kind, core->kind) +
           id_subblock(core->id);
}

static Modes *leftover_of(const Core *core)
{
    return &core->launch->device->leftovers[core->kind][physical_core(core)];
}

static unsigned unusual(const Modes *modes)
{
    return ((modes->mask[0] & modes->mask[1]) != UINT64_MAX ? LEFT(MASK) : 0) |
           (modes_flag(modes, CTRL_MASK_COUNT) ? LEFT(MASK_MODE) : 0) |
           (modes_atomic_type(modes) ? LEFT(ATOMIC) : 0) |
           (modes->loop_to_ub.size != LOOP_ONCE ? LEFT(LOOP_TO_UB) : 0) |
           (modes->loop_to_gm.size != LOOP_ONCE ? LEFT(LOOP_TO_GM) : 0) |
           (modes->loop_to_l1.size != LOOP_ONCE ? LEFT(LOOP_TO_L1) : 0);
}

void modes_enter(Core *core)
{
    const Modes *left = leftover_of(core);
    uint64_t leaking = low_bits(5) << CTRL_ATOMIC_TYPE | (uint64_t)1 << CTRL_MASK_COUNT;
    core->modes = MODES_AT_RESET;
    memcpy(core->modes.mask, left->mask, sizeof left->mask);
    core->modes.ctrl |= left->ctrl & leaking;
    core->modes.loop_to_ub = left->loop_to_ub;
    core->modes.loop_to_gm = left->loop_to_gm;
    core->modes.loop_to_l1 = left->loop_to_l1;
    core->inherited = unusual(&core->modes);
}

static void report_left_on(Core *core, LastingMode mode)
{
    Place place = {core->id, core->mode_pcs[mode], 0};
    Finding *f = finding_open(core->launch, RULE_MODE_LEAK, ASC_WARNING, place, place, mode);
    if (!f)
        return;
    finding_say(f,
                "%s is still on when the kernel ends, and the next kernel on this core inherits it",
                lasting[mode].name);
    finding_site(f, place, PIPE_S, "", "switches it on");
    finding_advise(f, "%s before the kernel ends", lasting[mode].remedy);
}

void modes_leave(Core *core)
{
    unsigned left = core->faulted ? 0 : unusual(&core->modes) & ~core->inherited;
    for (LastingMode mode = 0; mode < LASTING_MODES; mode++)
        if (left >> mode & 1 && lasting[mode].remedy)
            report_left_on(core, mode);
    *leftover_of(core) = core->faulted ? MODES_AT_RESET : core->modes;
}

static void put_ctrl(Modes *modes, unsigned first, unsigned count, uint64_t value)
{
    modes->ctrl = (modes->ctrl & ~(low_bits(count) << first)) | value << first;
}

static void set_atomic_type(Modes *modes, DType type)
{
    for (uint64_t code = 0; code < 8; code++) {
        put_ctrl(modes, CTRL_ATOMIC_TYPE, 3, code);
        if (modes_atomic_type(modes) == type)
            return;
    }
}

static void set_addresses(Core *core)
{
    uint16_t *entries = &core->modes.va[operand(core, 0) % VA_REGISTERS * VA_ENTRIES];
    for (unsigned i = 0; i < VA_ENTRIES; i++)
        entries[i] = va_entry(local_offset(operand(core, 1 + i)));
}

static unsigned set_register(Core *core, Opcode op)
{
    uint64_t *target = modes_register(&core->modes, op);
    if (!target)
        fail(ASC_UNSUPPORTED, "the simulator does not implement %s", ops[op].name);
    *target = operand(core, 0);
    return op == OP_set_loop_size_outtoub   ? LEFT(LOOP_TO_UB)
           : op == OP_set_loop_size_ubtoout ? LEFT(LOOP_TO_GM)
           : op == OP_set_loop_size_outtol1 ? LEFT(LOOP_TO_L1)
                                            : 0;
}

/* Returns the lasting modes that the instruction decides. */
static unsigned apply(Core *core, const Insn *insn)
{
    Modes *modes = &core->modes;
    switch (insn->op) {
    case OP_set_vector_mask:
        modes->mask[1] = operand(core, 0);
        modes->mask[0] = operand(core, 1);
        timing_scalar(core, SCALAR_MASK_WRITE);
        return LEFT(MASK);
    case OP_set_mask_norm:
    case OP_set_mask_count:
        put_ctrl(modes, CTRL_MASK_COUNT, 1, insn->op == OP_set_mask_count);
        return LEFT(MASK_MODE);
    case OP_nd_dma_dci:
        modes->lattice_drops++;
        return 0;
    case OP_set_atomic_none:
    case OP_set_atomic:
        set_atomic_type(modes, insn->type);
        return LEFT(ATOMIC);
    case OP_set_atomic_add:
    case OP_set_atomic_max:
    case OP_set_atomic_min:
        put_ctrl(modes, CTRL_ATOMIC_OP, 2,
                 insn->op == OP_set_atomic_add   ? ATOMIC_ADD
                 : insn->op == OP_set_atomic_max ? ATOMIC_MAX
                                                 : ATOMIC_MIN);
        return 0;
    case OP_set_ctrl: {
        unsigned before = unusual(modes);
        modes->ctrl = operand(core, 0);
        return before ^ unusual(modes);
    }
    case OP_set_va_reg_sb:
        set_addresses(core);
        return 0;
    default:
        return set_register(core, insn->op);
    }
}

void modes_set(Core *core)
{
    unsigned decided = apply(core, &core->program->insns[core->pc]);
    core->inherited &= ~decided;
    for (; decided; decided &= decided - 1)
        core->mode_pcs[__builtin_ctz(decided)] = core->pc;
}

static unsigned loop_used(const Task *task)
{
    const LoopMode *loop = loop_mode_of(task);
    return loop == &task->modes.loop_to_ub   ? LEFT(LOOP_TO_UB)
           : loop == &task->modes.loop_to_gm ? LEFT(LOOP_TO_GM)
           : loop                            ? LEFT(LOOP_TO_L1)
                                             : 0;
}

static unsigned modes_used(const Task *task)
{
    const OpInfo *op = &ops[task->op];
    if (op->pipe != PIPE_V)
        return (op->memories[0] == MEM_GM ? LEFT(ATOMIC) : 0) | loop_used(task);
    switch (op->form->id) {
    case FORM_ID_Copy:
    case FORM_ID_SetCmpMask:
    case FORM_ID_GetCmpMask:
    case FORM_ID_Broadcast:
    case FORM_ID_GatherBlocks:
    case FORM_ID_Sort:
    case FORM_ID_Merge:
    case FORM_ID_Transpose:
    case FORM_ID_TransposeLists:
        return 0;
    case FORM_ID_Pack:
        return LEFT(MASK_MODE);
    default:
        return starts_with(op->name, "vcmpv") ? LEFT(MASK_MODE) : LEFT(MASK) | LEFT(MASK_MODE);
    }
}

void modes_check_use(Core *core, const Task *task)
{
    unsigned leaked = core->inherited & modes_used(task);
    if (!leaked)
        return;
    Finding *f = report_error(core->launch, RULE_MODE_LEAK, here(core), ops[task->op].pipe,
                              "%s uses the %s that an earlier kernel or block left on this core",
                              ops[task->op].name, lasting[__builtin_ctz(leaked)].name);
    if (f)
        finding_advise(
            f, "reset the modes when the kernel starts (InitSocState, or construct a TPipe)");
}
