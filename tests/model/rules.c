#include "tests/model/rules.h"

bool is_scalar_load(const Step *step)
{
    return step->kind == STEP_WORK && step->pipe == PIPE_S && step->reads.len > 0;
}

bool same_flag(const Step *a, const Step *b)
{
    return a->core == b->core && a->from == b->from && a->to == b->to && a->id == b->id;
}

bool signal_reaches(const TracedCore *sender, unsigned mode, const TracedCore *receiver)
{
    bool same_kind = sender->kind == receiver->kind, same_block = sender->block == receiver->block;
    if (mode == 0)
        return same_kind;
    if (mode >= INTRA_BLOCK)
        return same_block && !same_kind && sender->sub + receiver->sub == mode - INTRA_BLOCK;
    return same_block && (mode == 1 ? same_kind && sender->kind == CORE_AIV : !same_kind);
}

size_t previous_like(const Trace *trace, size_t i)
{
    const Step *steps = trace->steps.at;
    for (size_t j = i; j-- > trace->cores.at[steps[i].core].first;)
        if (steps[j].kind == steps[i].kind && steps[j].id == steps[i].id)
            return j;
    return i;
}

/* A blocking lock waits for the earlier releases of its id, but not for the latest ones if its own
 * pipe made them. */
bool lock_awaits(const Trace *trace, size_t lock, size_t j)
{
    const Step *steps = trace->steps.at;
    if (steps[lock].mode != 0 || steps[j].kind != STEP_UNLOCK || steps[j].id != steps[lock].id)
        return false;
    for (; j < lock; j++)
        if (steps[j].kind == STEP_UNLOCK && steps[j].id == steps[lock].id &&
            steps[j].pipe != steps[lock].pipe)
            return true;
    return false;
}

bool signal_can_stand_for(const Trace *trace, size_t i, size_t j)
{
    const Step *step = &trace->steps.at[j];
    return step->kind == STEP_WORK ||
           (step->kind == STEP_AWAIT && step->core == trace->steps.at[i].core);
}

bool holds_pipe(const Step *step)
{
    if (step->kind == STEP_WORK)
        return step->serial;
    return step->kind != STEP_SET && step->kind != STEP_SIGNAL && step->kind != STEP_UNLOCK;
}

bool steps_conflict(const Step *a, const Step *b)
{
    if (a->core == b->core) {
        if (a->pipe == PIPE_S && b->pipe == PIPE_S)
            return false;
        if (a->large_mad && b->pipe == PIPE_M)
            return false;
        if (a->unit_flag && b->unit_flag && a->pipe != b->pipe)
            return false;
    }
    bool commute = a->atomic && a->atomic == b->atomic;
    return extents_meet(&a->writes, &b->reads) || extents_meet(&a->reads, &b->writes) ||
           (!commute && extents_meet(&a->writes, &b->writes));
}

/* A later vector instruction of the same trip reads just what 16 or more repeats wrote. */
static bool is_long_chain(const Step *a, const Step *b)
{
    if (a->core != b->core || a->pipe != PIPE_V || b->pipe != PIPE_V || a->insn >= b->insn ||
        a->writes.len != 1 || extents_meet(&a->reads, &b->writes))
        return false;
    Extent made = a->writes.at[0];
    vec_each (read, &b->reads)
        if (read->start == made.start && read->end == made.end)
            return made.end - made.start >= 16 * 256;
    return false;
}

Race race_between(const Trace *trace, size_t first, size_t second, bool load_first)
{
    const Step *a = &trace->steps.at[first], *b = &trace->steps.at[second];
    if (is_long_chain(a, b))
        return (Race){first, second, ASC_NOTE};
    /* A load that follows a write in the program is meant to see it, even if it never can. */
    bool overwritten = load_first && (a->core != b->core || is_scalar_load(a));
    return (Race){first, second, overwritten ? ASC_WARNING : ASC_ERROR};
}

static bool is_legal(const Trace *trace, const Step *step)
{
    const Kernel *kernel = trace->kernel;
    CoreKind kind = trace->cores.at[step->core].kind;
    unsigned pipes = kernel->family->pipes[kind];
    bool both_kinds = kernel_cores(kernel->kind, CORE_AIC) && kernel_cores(kernel->kind, CORE_AIV);
    bool on_a_queue = step->pipe != PIPE_S && pipes >> step->pipe & 1;
    if (step->insn->op == OP_set_intra_block || step->insn->op == OP_wait_intra_block)
        return kernel->kind == KERNEL_MIX_1_2 && pipes >> step->pipe & 1;
    switch (step->kind) {
    case STEP_SET:
    case STEP_WAIT:
        return step->from != step->to && pipes >> step->from & pipes >> step->to & 1;
    case STEP_BARRIER:
        return on_a_queue && !(kernel->family == &family_950 && step->pipe == PIPE_V);
    case STEP_SIGNAL:
        return kernel_is_mixed(kernel->kind) && on_a_queue && step->mode < SIGNAL_MODES &&
               (step->mode != 2 || both_kinds) && (step->mode != 1 || kind == CORE_AIV);
    case STEP_AWAIT:
        return kernel_is_mixed(kernel->kind) && pipes >> step->pipe & 1;
    case STEP_LOCK:
    case STEP_UNLOCK:
        return pipes >> step->pipe & 1;
    default:
        return true;
    }
}

static void judge_flags(Verdict *verdict, const Trace *trace, const TracedCore *core)
{
    int surplus[PIPE_COUNT][PIPE_COUNT][8] = {0}; /* of sets over waits */
    const Step *first = trace->steps.at + core->first, *end = trace->steps.at + core->end;
    for (const Step *step = first; step < end; step++) {
        if (step->kind == STEP_SET && ++surplus[step->from][step->to][step->id] > 1)
            verdict->set_twice = true;
        if (step->kind == STEP_WAIT)
            surplus[step->from][step->to][step->id]--;
        /* A second set cannot finish before a wait, which a PIPE_ALL here holds back. */
        for (const Step *set = first; set < step && step->kind == STEP_DRAIN; set++)
            if (set->kind == STEP_SET && surplus[set->from][set->to][set->id] > 1)
                verdict->deadlock = true;
    }
    for (const Step *step = first; step < end; step++)
        if (step->kind == STEP_SET && surplus[step->from][step->to][step->id] > 0)
            verdict->left_set = true;
}

static bool misuses_mutex(const Trace *trace, const TracedCore *core)
{
    const Step *held[MUTEXES] = {0};
    int count = 0;
    for (const Step *step = trace->steps.at + core->first; step < trace->steps.at + core->end;
         step++) {
        if (step->kind != STEP_LOCK && step->kind != STEP_UNLOCK)
            continue;
        if (step->id >= MUTEXES || (step->kind == STEP_LOCK) != !held[step->id])
            return true;
        const Step *lock = held[step->id];
        if (lock && (lock->pipe != step->pipe || lock->mode != step->mode))
            return true;
        held[step->id] = lock ? NULL : step;
        count += lock ? -1 : 1;
    }
    return count > 0;
}

static void judge_counters(Verdict *verdict, const Trace *trace, const TracedCore *receiver)
{
    unsigned modes[SIGNAL_IDS] = {0}, awaits[SIGNAL_IDS] = {0};
    for (size_t i = receiver->first; i < receiver->end; i++)
        if (trace->steps.at[i].kind == STEP_AWAIT)
            awaits[trace->steps.at[i].id]++;
    vec_each (sender, &trace->cores) {
        unsigned signals[SIGNAL_IDS] = {0};
        for (size_t i = sender->first; i < sender->end; i++) {
            const Step *step = &trace->steps.at[i];
            if (step->kind != STEP_SIGNAL || !signal_reaches(sender, step->mode, receiver))
                continue;
            modes[step->id] |= 1U << step->mode;
            verdict->undefined |= modes[step->id] != 1U << step->mode;
            verdict->counter_left |= ++signals[step->id] > awaits[step->id];
        }
    }
}

Verdict judge_protocol(const Trace *trace)
{
    Verdict verdict = {0};
    vec_each (step, &trace->steps)
        if (!is_legal(trace, step))
            return (Verdict){.illegal = true};
    vec_each (core, &trace->cores) {
        verdict.misused |= misuses_mutex(trace, core);
        judge_flags(&verdict, trace, core);
        judge_counters(&verdict, trace, core);
    }
    return verdict;
}
