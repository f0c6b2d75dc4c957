/* tidy.c - tightens translated code, since every instruction costs a simulated cycle. The
 * translation relies on it: it computes each address and comparison even where the user of the
 * value folds it in, and ends every block with a jump. */
#include "frontends/ascendc/lower/ir.h"
#include "frontends/ascendc/lower/steps.h"

enum { MOVE_WINDOW = 64 }; /* how far back to look for the source of a move */

typedef struct {
    Step *at, *end;
    uint32_t *reads, *writes; /* for each register */
    uint32_t *references;     /* for each label */
    Step **labels;
} Tidier;

static Operand *target(const Step *step)
{
    return &step->args[step->count - 1];
}

static void tally(Tidier *t, const Step *step, int change)
{
    for (unsigned i = 0; step->kind == STEP_INSTRUCTION && i < step->count; i++) {
        Operand arg = step->args[i];
        if (arg.kind == OPERAND_LABEL)
            t->references[arg.value] += change;
        else if (arg.kind == OPERAND_REGISTER)
            (i == 0 && writes_scalar(step) ? t->writes : t->reads)[arg.value] += change;
    }
}

static void delete_step(Tidier *t, Step *step)
{
    tally(t, step, -1);
    step->kind = STEP_DELETED;
}

static void drop_unused_results(Tidier *t)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (Step *step = t->end - 1; step > t->at; step--) /* the first is a label */
            if (writes_scalar(step) && !t->reads[step->args[0].value] &&
                (ops[step->op].group == GROUP_ARITHMETIC || op_is_invariant(step->op))) {
                delete_step(t, step);
                changed = true;
            }
    }
}

/* Both stop at the ret that ends the code. */
static Step *next_step(Step *step)
{
    do
        step++;
    while (step->kind == STEP_DELETED);
    return step;
}

static Step *next_instruction(Step *step)
{
    do
        step++;
    while (step->kind != STEP_INSTRUCTION);
    return step;
}

static Step *destination(const Tidier *t, const Step *jump)
{
    return next_instruction(t->labels[target(jump)->value]);
}

static void retarget(Tidier *t, Step *jump, Operand label)
{
    t->references[target(jump)->value]--;
    t->references[label.value]++;
    *target(jump) = label;
}

static void invert(Step *branch)
{
    static const Opcode opposites[OP_COUNT] = {
        [OP_beq] = OP_bne, [OP_bne] = OP_beq, [OP_blt] = OP_ble, [OP_ble] = OP_blt};
    Operand first = branch->args[0];
    branch->op = opposites[branch->op];
    if (branch->op == OP_blt || branch->op == OP_ble) {
        branch->args[0] = branch->args[1];
        branch->args[1] = first;
    }
}

static void shorten_jumps(Tidier *t)
{
    for (Step *step = t->at; step < t->end; step++) {
        if (!is_jump(step))
            continue;
        if (is_op(destination(t, step), OP_jmp))
            retarget(t, step, *target(destination(t, step)));
        Step *next = next_step(step);
        if (is_branch(step) && is_op(next, OP_jmp) &&
            destination(t, step) == next_instruction(next)) {
            invert(step);
            retarget(t, step, *target(next));
            delete_step(t, next);
        }
        if (destination(t, step) == next_instruction(step))
            delete_step(t, step);
    }
}

/* Whether a label follows, and nothing jumps to the instruction after it. */
static bool unused_label_follows(const Tidier *t, Step *step)
{
    for (Step *label = next_step(step); label->kind == STEP_LABEL; label = next_step(label))
        if (t->references[label->args[0].value])
            return false;
    return next_step(step)->kind == STEP_LABEL;
}

/* A jump back to a loop's test becomes a copy of the test, which saves a cycle each time round.
 * Not if the body opens with a loop: the two would become one, and a poll would pass for work. */
static void repeat_loop_tests(Pool *pool, Tidier *t)
{
    for (Step *jump = t->at; jump < t->end; jump++) {
        if (!is_op(jump, OP_jmp))
            continue;
        Step *test = destination(t, jump);
        if (!is_branch(test) || destination(t, test) != next_instruction(jump) ||
            !unused_label_follows(t, test))
            continue;
        tally(t, jump, -1);
        *jump = *test;
        jump->args = pool_copy(pool, test->args, test->count * sizeof(Operand));
        *target(jump) = next_step(test)->args[0];
        invert(jump);
        tally(t, jump, 1);
    }
}

static void drop_unreachable(Tidier *t)
{
    bool reachable = true;
    for (Step *step = t->at; step < t->end - 1; step++) {
        if (step->kind == STEP_LABEL && t->references[step->args[0].value])
            reachable = true;
        else if (step->kind == STEP_LABEL || !reachable)
            delete_step(t, step);
        else if (is_op(step, OP_jmp) || is_op(step, OP_ret) || is_op(step, OP_trap))
            reachable = false;
    }
}

static bool mentions(const Step *step, Operand reg)
{
    for (unsigned i = 0; i < step->count; i++)
        if (step->args[i].kind == OPERAND_REGISTER && step->args[i].value == reg.value)
            return true;
    return false;
}

/* Computes a value straight into the register that it would only be moved to. */
static void absorb_move(Tidier *t, Step *move)
{
    Operand to = move->args[0], from = move->args[1];
    if (from.kind != OPERAND_REGISTER || t->reads[from.value] != 1 || t->writes[from.value] != 1)
        return;
    for (ptrdiff_t back = 1; back <= MIN(move - t->at, MOVE_WINDOW); back++) {
        Step *step = move - back;
        if (step->kind == STEP_DELETED)
            continue;
        if (writes_scalar(step) && step->args[0].value == from.value) {
            delete_step(t, move);
            tally(t, step, -1);
            step->args[0] = to;
            tally(t, step, 1);
            return;
        }
        if (step->kind == STEP_LABEL || ops[step->op].group == GROUP_CONTROL || mentions(step, to))
            return;
    }
}

static Tidier survey(Pool *pool, const Steps *steps, Builder *b)
{
    size_t registers = builder_register(b).value, labels = builder_label(b).value;
    Tidier t = {
        .at = steps->at,
        .end = steps->at + steps->len,
        .reads = NEW_ARRAY(pool, uint32_t, registers),
        .writes = NEW_ARRAY(pool, uint32_t, registers),
        .references = NEW_ARRAY(pool, uint32_t, labels),
        .labels = NEW_ARRAY(pool, Step *, labels),
    };
    vec_each (step, steps) {
        tally(&t, step, 1);
        if (step->kind == STEP_LABEL)
            t.labels[step->args[0].value] = step;
    }
    return t;
}

void steps_finish(Pool *pool, Steps *steps, Builder *b)
{
    vec_push(pool, steps, (Step){.op = OP_ret});
    Tidier t = survey(pool, steps, b);
    drop_unused_results(&t);
    shorten_jumps(&t);
    repeat_loop_tests(pool, &t);
    drop_unreachable(&t);
    shorten_jumps(&t);
    for (Step *step = t.at; step < t.end; step++)
        if (is_op(step, OP_mov) && step->type == DT_S64)
            absorb_move(&t, step);

    /* The builder adds the last ret again if anything reaches it. */
    for (const Step *step = t.at; step < t.end - 1; step++) {
        builder_at(b, step->loc, step->flags);
        if (step->kind == STEP_LABEL)
            builder_place(b, step->args[0]);
        else if (step->kind == STEP_INSTRUCTION && step->routine)
            routine_write(pool, b, step->routine, step->type, step->from, step->args);
        else if (step->kind == STEP_INSTRUCTION)
            builder_emit(b, step->op, step->type, step->from, step->args, step->count);
    }
}
