#include "tests/model/mutate.h"

#include <inttypes.h>

typedef struct {
    Pool *pool;
    const Family *family;
    const Code *code;
    unsigned pipes;     /* that this kind of core has */
    const Step **steps; /* for each instruction, the first step that it made, or NULL */
    Mutation site;      /* the core and the instruction in hand */
    Mutations *all;
} Lister;

static void add(Lister *l, MutationKind kind, size_t past, unsigned operand, uint64_t value)
{
    vec_push(l->pool, l->all, (Mutation){kind, l->site.core, l->site.insn, past, operand, value});
}

/* Sync cannot enter a vector function, so it moves past the whole of one. */
static size_t far_end(const Lister *l, size_t i, int direction)
{
    bool inside = l->steps[i]->pipe == PIPE_V && ops[l->code->insns.at[i].op].group != GROUP_PIPE;
    while (inside && ops[l->code->insns.at[i].op].group != GROUP_FUNCTION)
        i += direction;
    return i;
}

static void add_moves(Lister *l, Pipe pipe, int direction)
{
    bool nearest = true;
    for (size_t i = l->site.insn; i < l->code->insns.len; i += direction) {
        const Step *work = l->steps[i];
        if (!work || work->kind != STEP_WORK)
            continue;
        i = far_end(l, i, direction);
        if (nearest || work->pipe == pipe)
            add(l, MUTATE_MOVE, i, 0, 0);
        if (work->pipe == pipe)
            return;
        nearest = false;
    }
}

/* `values` has a bit for each value to try. */
static void add_misdirections(Lister *l, unsigned operand, unsigned values)
{
    for (unsigned value = 0; values >> value; value++)
        if (values >> value & 1)
            add(l, MUTATE_MISDIRECT, 0, operand, value);
}

static void add_operand_changes(Lister *l, const Step *step)
{
    unsigned other_queues = l->pipes & ~(1U << PIPE_S | 1U << step->pipe);
    unsigned third_pipes = l->pipes & ~(1U << step->from | 1U << step->to);
    unsigned other_pipes = l->pipes & ~(1U << step->pipe);
    FormId form = ops[step->insn->op].form->id;
    if (form == FORM_ID_IntraSet || form == FORM_ID_IntraBlock || form == FORM_ID_Mutex) {
        add(l, MUTATE_RENUMBER, 0, 1, 0);
        add_misdirections(l, 0, other_pipes);
        return;
    }
    switch (step->kind) {
    case STEP_SET:
    case STEP_WAIT:
        add(l, MUTATE_RENUMBER, 0, 2, 0);
        add_misdirections(l, 0, third_pipes);
        add_misdirections(l, 1, third_pipes);
        break;
    case STEP_BARRIER:
    case STEP_DRAIN:
        add_misdirections(l, 0, other_queues);
        break;
    case STEP_DSB: /* from all, ddr or ub to ddr or ub */
        add_misdirections(
            l, 0, (step->memories >> MEM_UB & 1) << 1 | (step->memories >> MEM_GM & 1) << 2);
        break;
    case STEP_SIGNAL:
        add(l, MUTATE_RENUMBER, 0, 2, 0);
        add_misdirections(l, 0, other_queues);
        add_misdirections(l, 1, 7 & ~(1U << step->mode));
        break;
    case STEP_AWAIT:
        add(l, MUTATE_RENUMBER, 0, 0, 0);
        add_misdirections(l, 1, l->family == &family_950 ? other_pipes : 0);
        break;
    default:
        break;
    }
}

static void list_core(Pool *pool, const Trace *trace, CoreKind core, Mutations *all)
{
    const Code *code = &trace->kernel->code[core];
    Lister l = {pool,
                trace->kernel->family,
                code,
                trace->kernel->family->pipes[core],
                NEW_ARRAY(pool, const Step *, code->insns.len),
                {.core = core},
                all};
    for (size_t i = trace->steps.len; i-- > 0;) {
        const Step *step = &trace->steps.at[i];
        if (trace->cores.at[step->core].kind == core)
            l.steps[step->insn - code->insns.at] = step;
    }
    for (; l.site.insn < code->insns.len; l.site.insn++) {
        const Step *step = l.steps[l.site.insn];
        if (!step || ops[step->insn->op].group != GROUP_SYNC)
            continue;
        add(&l, MUTATE_DELETE, 0, 0, 0);
        add_moves(&l, step->pipe, -1);
        add_moves(&l, step->pipe, 1);
        add_operand_changes(&l, step);
    }
}

Mutations mutations_of(Pool *pool, const Trace *trace)
{
    Mutations all = {0};
    for (CoreKind core = 0; core < CORE_KINDS; core++)
        list_core(pool, trace, core, &all);
    return all;
}

/* Returns the copy's operands. */
static Operand *append(Pool *pool, Code *code, Insn insn)
{
    insn.args = pool_copy(pool, insn.args, ops[insn.op].form->count * sizeof(Operand));
    vec_push(pool, &code->insns, insn);
    return insn.args;
}

/* An id may be known only at run time. */
static Operand neighbouring_id(Pool *pool, Code *code, const Insn *insn, Operand id)
{
    if (id.kind == OPERAND_CONSTANT)
        return (Operand){OPERAND_CONSTANT, id.value ^ 1};
    Operand args[] = {{OPERAND_REGISTER, code->registers++}, id, {OPERAND_CONSTANT, 1}};
    append(pool, code, (Insn){OP_xor, DT_S64, DT_S64, insn->flags, insn->loc, args});
    return args[0];
}

static void append_changed(Pool *pool, Code *code, const Insn *insn, const Mutation *mutation)
{
    Operand operand = {OPERAND_CONSTANT, mutation->value};
    if (mutation->kind == MUTATE_RENUMBER)
        operand = neighbouring_id(pool, code, insn, insn->args[mutation->operand]);
    append(pool, code, *insn)[mutation->operand] = operand;
}

Kernel *mutate(Pool *pool, const Kernel *kernel, const Mutation *mutation)
{
    Kernel *mutant = pool_copy(pool, kernel, sizeof *kernel);
    const Code *old = &kernel->code[mutation->core];
    const Insn *target = &old->insns.at[mutation->insn];
    Code *code = &mutant->code[mutation->core];
    code->insns.at = NULL;
    code->insns.len = code->insns.cap = 0;

    size_t *places = NEW_ARRAY(pool, size_t, old->insns.len);
    for (size_t i = 0; i < old->insns.len; i++) {
        bool passed = mutation->kind == MUTATE_MOVE && i == mutation->past;
        places[i] = code->insns.len;
        if (passed && i < mutation->insn)
            append(pool, code, *target);
        if (i != mutation->insn)
            append(pool, code, old->insns.at[i]);
        else if (mutation->kind == MUTATE_RENUMBER || mutation->kind == MUTATE_MISDIRECT)
            append_changed(pool, code, target, mutation);
        if (passed && i > mutation->insn)
            append(pool, code, *target);
    }
    vec_each (insn, &code->insns)
        for (unsigned i = 0; i < ops[insn->op].form->count; i++)
            if (insn->args[i].kind == OPERAND_LABEL)
                insn->args[i].value = insn->op == OP_vf_begin ? places[insn->args[i].value - 1] + 1
                                                              : places[insn->args[i].value];
    kernel_verify(mutant, "the mutant");
    return mutant;
}

static const char *describe_insn(Pool *pool, const Kernel *kernel, const Insn *insn)
{
    const Loc *loc = kernel_user_loc(kernel, insn->loc);
    return format(pool, "%s of line %" PRIu32, ops[insn->op].name, loc ? loc->line : 0);
}

const char *mutation_describe(Pool *pool, const Kernel *kernel, const Mutation *mutation)
{
    const Insn *insns = kernel->code[mutation->core].insns.at, *insn = &insns[mutation->insn];
    int length;
    const char *verb = word_at(MUTATION_WORDS, mutation->kind, &length);
    Text text = {.pool = pool};
    text_printf(&text, "%.*s %s (%s instruction %zu)", length, verb,
                describe_insn(pool, kernel, insn), core_kind_name(mutation->core), mutation->insn);
    if (mutation->kind == MUTATE_MOVE)
        text_printf(&text, " past %s", describe_insn(pool, kernel, &insns[mutation->past]));
    if (mutation->kind == MUTATE_MISDIRECT)
        text_printf(&text, " to %s=%" PRIu64, ops[insn->op].form->args[mutation->operand].name,
                    mutation->value);
    return text_string(&text);
}
