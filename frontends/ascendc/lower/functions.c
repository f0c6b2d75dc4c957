/* functions.c - makes vector functions of what lies between the markers vf_begin and vf_end.
 *
 * To LLVM the markers are plain calls. So the blocks of a function may lie anywhere, a function may
 * stand inside another, and code after one may use values from within it, which the scalar unit
 * never sees. This pass gathers each function's code, and computes such values again after it. */
#include "frontends/ascendc/lower/translate.h"

typedef struct {
    Translator *t;
    Steps *all;
    size_t registers;
    size_t *position; /* of each label */
    int *depth;       /* of each step within the function being gathered; 0 outside it */
    Steps hoisted, body;
    const Step *end;
} Gatherer;

static bool function_can_hold(Opcode op)
{
    return ops[op].group == GROUP_REGISTER || ops[op].group == GROUP_ARITHMETIC || op == OP_ld ||
           op == OP_st || op == OP_ld_ub || op == OP_st_ub || op == OP_print ||
           op == OP_unsupported;
}

static void add_step(Translator *t, Step step)
{
    vec_push(t->pool, t->out, step);
}

/* Finding the body */

static void mark_body(Gatherer *g, size_t begin)
{
    typedef struct {
        size_t at;
        int depth;
    } Path;
    Vec(Path) paths = {0};
    vec_push(g->t->pool, &paths, (Path){begin + 1, 1});
    while (paths.len) {
        for (Path path = paths.at[--paths.len]; !g->depth[path.at]; path.at++) {
            const Step *step = &g->all->at[path.at];
            g->depth[path.at] = path.depth;
            path.depth += is_op(step, OP_vf_begin) - is_op(step, OP_vf_end);
            if (is_jump(step))
                vec_push(g->t->pool, &paths,
                         (Path){g->position[step->args[step->count - 1].value], path.depth});
            if (!path.depth || is_op(step, OP_jmp) || is_op(step, OP_ret) || is_op(step, OP_trap))
                break;
        }
    }
}

/* A mask that is made only to be assigned is made in its destination. */
static bool absorb_assignment(Steps *body, const Step *move)
{
    if (!is_op(move, OP_vf_pmov) || move->count != 2)
        return false;
    Step *maker = vec_last(body);
    while (maker > body->at && writes_scalar(maker))
        maker--;
    bool makes = is_op(maker, OP_vf_plt) || is_op(maker, OP_vf_pset) || is_op(maker, OP_vf_movp);
    if (!makes || maker->args[0].value != move->args[1].value)
        return false;
    maker->args[0] = move->args[0];
    return true;
}

static size_t count_mentions(const Steps *steps, Operand reg)
{
    size_t count = 0;
    vec_each (step, steps)
        for (unsigned i = 0; step->kind == STEP_INSTRUCTION && i < step->count; i++)
            count += step->args[i].kind == OPERAND_REGISTER && step->args[i].value == reg.value;
    return count;
}

/* A function reaches only UB, so what it reads of the kernel's own variables is read for it. */
static bool is_read_ahead(const Gatherer *g, const Step *step)
{
    if (!is_op(step, OP_ld))
        return step->kind == STEP_INSTRUCTION && op_is_invariant(step->op);
    const Kernel *kernel = builder_kernel(g->t->b);
    Operand base = step->args[1];
    if (base.kind == OPERAND_CONSTANT)
        return flat_region(base.value) == REGION_PRIVATE;
    return base.value < kernel->params.len && kernel->params.at[base.value].kind == PARAM_STRUCT;
}

static bool is_private_store(const Step *step)
{
    return is_op(step, OP_st) && step->args[1].kind == OPERAND_CONSTANT &&
           flat_region(step->args[1].value) == REGION_PRIVATE;
}

static void take_step(Gatherer *g, const Step *step, int depth, Operand exit)
{
    Translator *t = g->t;
    t->out = &g->body;
    t->loc = step->loc;
    if (is_op(step, OP_vf_begin) || (is_op(step, OP_vf_end) && depth > 1))
        return;
    if (is_op(step, OP_vf_end) && !g->end) {
        g->end = step;
        STEP(t, OP_jmp, DT_NONE, exit);
    } else if (is_op(step, OP_vf_end)) {
        emit_unsupported(t, "a jump out of __VEC_SCOPE__");
    } else if (is_op(step, OP_dump) || is_op(step, OP_trap) || is_op(step, OP_report)) {
        emit_unsupported(t, "dumping or trapping in a vector function");
    } else if (is_private_store(step)) {
        emit_unsupported(t, "writing an array or an object's member in a vector function");
    } else if (is_read_ahead(g, step)) {
        vec_push(t->pool, &g->hoisted, *step);
    } else if (step->kind == STEP_INSTRUCTION && !is_jump(step) && !function_can_hold(step->op)) {
        reject(t, "this needs the instruction %s, which a vector function cannot hold",
               ops[step->op].name);
    } else if (!is_op(step, OP_vf_pmov) || count_mentions(g->all, step->args[1]) != 2 ||
               !absorb_assignment(&g->body, step)) {
        add_step(t, *step);
    }
}

/* Values that outlive the function */

static bool want_sources(const Step *step, bool *wanted)
{
    bool changed = false;
    for (unsigned i = writes_scalar(step); step->kind == STEP_INSTRUCTION && i < step->count; i++)
        if (step->args[i].kind == OPERAND_REGISTER) {
            changed |= !wanted[step->args[i].value];
            wanted[step->args[i].value] = true;
        }
    return changed;
}

static bool is_repeated(const Step *step, const bool *wanted, bool with_jumps)
{
    return writes_scalar(step) ? wanted[step->args[0].value]
                               : with_jumps && (is_jump(step) || step->kind == STEP_LABEL);
}

static void want_all_sources(const Steps *body, bool *wanted, bool with_jumps)
{
    for (bool changed = true; changed;) {
        changed = false;
        vec_each (step, body)
            changed |= is_repeated(step, wanted, with_jumps) && want_sources(step, wanted);
    }
}

/* Straight code will do if each value has one definition, which comes before its uses and cannot
 * fault. */
static bool needs_jumps(const Gatherer *g, const bool *wanted)
{
    bool *seen = NEW_ARRAY(g->t->pool, bool, g->registers);
    vec_each (step, &g->body) {
        if (!is_repeated(step, wanted, false))
            continue;
        if (seen[step->args[0].value] || step->op == OP_div || step->op == OP_rem)
            return true;
        want_sources(step, seen);
        seen[step->args[0].value] = true;
    }
    return false;
}

static Step with_new_labels(Translator *t, Step step, Map *labels)
{
    step.args = pool_copy(t->pool, step.args, step.count * sizeof(Operand));
    Operand *last = &step.args[step.count - 1];
    if (last->kind == OPERAND_LABEL) {
        uint64_t *slot = map_slot(labels, &last->value, sizeof last->value);
        *slot = *slot ? *slot : builder_label(t->b).value + 1;
        last->value = *slot - 1;
    }
    return step;
}

/* The registers are still as the function found them, so its scalar code can simply run again. */
static void repeat_scalar_code(Gatherer *g)
{
    Translator *t = g->t;
    bool *wanted = NEW_ARRAY(t->pool, bool, g->registers);
    for (size_t i = 0; i < g->all->len; i++)
        if (!g->depth[i])
            want_sources(&g->all->at[i], wanted);
    want_all_sources(&g->body, wanted, false);
    bool with_jumps = needs_jumps(g, wanted);
    want_all_sources(&g->body, wanted, with_jumps);
    Map labels = {.pool = t->pool};
    vec_each (step, &g->body) {
        if (!is_repeated(step, wanted, with_jumps))
            continue;
        t->loc = step->loc;
        if (step->op == OP_ld_ub || step->op == OP_ld)
            emit_unsupported(t, "using a value after the vector function that loaded it");
        else
            add_step(t, with_new_labels(t, *step, &labels));
    }
}

/* Putting it together */

static Gatherer gatherer_for(Translator *t, Steps *all)
{
    Gatherer g = {.t = t, .all = all, .registers = builder_register(t->b).value};
    g.position = NEW_ARRAY(t->pool, size_t, builder_label(t->b).value);
    g.depth = NEW_ARRAY(t->pool, int, all->len);
    for (size_t i = 0; i < all->len; i++)
        if (all->at[i].kind == STEP_LABEL)
            g.position[all->at[i].args[0].value] = i;
    return g;
}

/* Emits the function that begins there, and a jump to `rest`, which is to follow its marker. */
static void emit_function(Gatherer *g, const Step *begin, Steps *out, Operand rest)
{
    Translator *t = g->t;
    Operand exit = builder_label(t->b), after = builder_label(t->b);
    Operand entry = builder_label(t->b);
    t->out = &g->body;
    STEP(t, OP_jmp, DT_NONE, entry);
    for (size_t i = 0; i < g->all->len; i++) {
        if (&g->all->at[i] == begin)
            emit_label(t, entry);
        else if (g->depth[i])
            take_step(g, &g->all->at[i], g->depth[i], exit);
    }
    emit_label(t, exit);

    t->out = out;
    t->loc = begin->loc;
    if (!g->end)
        reject(t, "this vector function never ends");
    vec_each (step, &g->hoisted)
        add_step(t, *step);
    STEP(t, OP_vf_begin, DT_NONE, after);
    vec_each (step, &g->body)
        add_step(t, *step);
    add_step(t, *g->end);
    emit_label(t, after);
    repeat_scalar_code(g);
    STEP(t, OP_jmp, DT_NONE, rest);
}

static void gather_function(Translator *t, Steps *all, size_t begin)
{
    Gatherer g = gatherer_for(t, all);
    mark_body(&g, begin);
    Steps function = {0}, result = {0};
    Operand rest = builder_label(t->b);
    emit_function(&g, &all->at[begin], &function, rest);
    t->out = &result;
    for (size_t i = 0; i < all->len; i++) {
        if (i == begin)
            vec_each (step, &function)
                add_step(t, *step);
        else if (&all->at[i] == g.end)
            emit_label(t, rest);
        else if (!g.depth[i])
            add_step(t, all->at[i]);
    }
    pool_release(all->at);
    pool_release(g.depth);
    *all = result;
}

/* A marker that is inside no other. One that has been dealt with has its label. */
static size_t next_outermost(Translator *t, Steps *all)
{
    Gatherer g = gatherer_for(t, all);
    for (size_t i = 0; i < all->len; i++)
        if (is_op(&all->at[i], OP_vf_begin) && all->at[i].count == 0 && !g.depth[i])
            mark_body(&g, i);
    size_t i = 0;
    while (i < all->len && !(is_op(&all->at[i], OP_vf_begin) && !all->at[i].count && !g.depth[i]))
        i++;
    pool_release(g.depth);
    return i;
}

void gather_vector_functions(Translator *t, Steps *all)
{
    t->flags = 0;
    for (size_t begin; (begin = next_outermost(t, all)) < all->len;)
        gather_function(t, all, begin);
}
