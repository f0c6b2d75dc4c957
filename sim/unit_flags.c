#include "sim/unit_flags.h"

#include "sim/findings.h"

typedef struct UnitFlag {
    bool full;
    /* A flip does not show that its instruction is over, but does show that it has started. So
     * what its pipe had waited for is finished. */
    Clock started;
} UnitFlag;

typedef bool Visitor(Core *core, const Order *order, UnitFlag *flag);

static size_t flag_count(const Core *core)
{
    return core->launch->family->memory[core->kind][MEM_L0C] / UNIT_FLAG_BYTES;
}

void unit_flags_reset(Core *core)
{
    if (!core->unit_flags)
        core->unit_flags = NEW_ARRAY(core->pool, UnitFlag, flag_count(core));
    for (UnitFlag *flag = core->unit_flags; flag < core->unit_flags + flag_count(core); flag++) {
        clock_drop(&flag->started);
        *flag = (UnitFlag){0};
    }
    core->unit_flag_pc = 0;
}

/* Stops at the first block for which the visitor returns false. */
static bool visit(Core *core, const Order *order, Visitor *visitor)
{
    vec_each (span, &core->launch->footprint.spans) {
        if (span->memory != MEM_L0C)
            continue;
        span_each_run (at, span)
            for (uint64_t i = at / UNIT_FLAG_BYTES; i * UNIT_FLAG_BYTES < at + span->length; i++)
                if (!visitor(core, order, &core->unit_flags[i]))
                    return false;
    }
    return true;
}

static bool is_ready(Core *core, const Order *order, UnitFlag *flag)
{
    if (flag->full != (order->pipe == PIPE_FIX))
        return false;
    clock_join(core->pool, &core->pipes[order->pipe].clock, &flag->started);
    return true;
}

static bool flip(Core *core, const Order *order, UnitFlag *flag)
{
    clock_drop(&flag->started);
    *flag = (UnitFlag){order->pipe == PIPE_M, clock_copy(&core->pipes[order->pipe].clock)};
    return true;
}

bool unit_flags_try_wait(Core *core, const Order *order)
{
    return visit(core, order, is_ready);
}

void unit_flags_flip(Core *core, const Order *order)
{
    visit(core, order, flip);
    if (order->pipe == PIPE_M)
        core->unit_flag_pc = order->pc;
}

void unit_flags_check_end(Core *core)
{
    bool full = false;
    for (size_t i = 0; i < flag_count(core); i++)
        full |= core->unit_flags[i].full;
    if (!full || core->launch->ending != ASC_FINISHED)
        return;
    Finding *f =
        report_error(core->launch, RULE_FLAG_LEFT_SET, (Place){core->id, core->unit_flag_pc, 0},
                     PIPE_M, "unit flags of L0C are still set when the kernel ends");
    if (f)
        finding_advise(
            f, "give unit flag 3 to the last mad of a sum only, and to the fixpipe that drains it");
}
