/* edit_kernel.c - edits of compiled code, where control flow stands in for the syntax. */
#include "tools/fix/edit.h"

#include "base/util.h"

/* Where control can go next, stepping over calls and vector functions. Returns how many places. */
static unsigned successors(const Code *code, size_t pc, size_t next[2])
{
    const Insn *insn = &code->insns.at[pc];
    unsigned count = 0;
    bool jumps = insn->op == OP_jmp || insn->op == OP_vf_begin;
    if (jumps || ops[insn->op].form->id == FORM_ID_Branch)
        next[count++] = insn->args[ops[insn->op].form->count - 1].value;
    if (!jumps && insn->op != OP_ret && insn->op != OP_trap && insn->op != OP_unsupported)
        next[count++] = pc + 1;
    return count;
}

enum { UNREACHED, CLEAR, SET };

/* Returns the flag's state after those of the two points that are at an instruction, or UNREACHED
 * if it is set twice or waited for in vain. */
static int pass_points(int state, size_t pc, Point set, Point wait)
{
    for (Side side = BEFORE; side <= AFTER; side++) {
        if (state && set.statement->start == pc && set.side == side)
            state = state == CLEAR ? SET : UNREACHED;
        if (state && wait.statement->start == pc && wait.side == side)
            state = state == SET ? CLEAR : UNREACHED;
    }
    return state;
}

/* The flag's state ahead of each instruction outside subroutines; NULL if it is not one state. */
static int *follow_flag(Pool *pool, const Code *code, Point set, Point wait, int initial)
{
    int *states = NEW_ARRAY(pool, int, code->insns.len);
    Vec(size_t) pending = {0};
    vec_push(pool, &pending, 0);
    for (states[0] = initial; pending.len > 0;) {
        size_t pc = pending.at[--pending.len], next[2];
        int state = pass_points(states[pc], pc, set, wait);
        if (!state || (code->insns.at[pc].op == OP_ret && state != initial))
            return NULL;
        for (unsigned i = successors(code, pc, next); i-- > 0;) {
            if (states[next[i]] && states[next[i]] != state)
                return NULL;
            if (!states[next[i]])
                vec_push(pool, &pending, next[i]);
            states[next[i]] = state;
        }
    }
    return states;
}

bool flag_alternates(Pool *pool, const Kernel *kernel, Point set, Point wait, bool starts_set)
{
    Pool *scope = pool_new(pool);
    const Code *code = &kernel->code[set.statement->block];
    const int *states = follow_flag(scope, code, set, wait, starts_set ? SET : CLEAR);
    bool alternates = states && states[set.statement->start] && states[wait.statement->start];
    pool_free(scope);
    return alternates;
}

/* Rewriting */

typedef struct {
    Pool *pool;
    const Code *old;
    Code *code;
    CoreKind core;
    const Edits *edits;
} Rewriter;

/* Adds what goes on that side of an instruction, or of the whole code if `is_whole`. Returns
 * whether there is any such edit. */
static bool add_edits(const Rewriter *r, size_t pc, Side side, bool is_whole)
{
    bool any = false;
    vec_each (edit, r->edits) {
        const Statement *s = edit->at.statement;
        if (s->block != r->core || edit->at.side != side ||
            (s->kind == STATEMENT_LOOP) != is_whole ||
            (!is_whole && pc != (side == AFTER ? s->end - 1 : s->start)))
            continue;
        any = true;
        if (edit->sync.kind == SYNC_NONE)
            continue;
        Insn insn = sync_insn(r->pool, edit->sync);
        insn.loc = r->old->insns.at[is_whole ? pc : s->start].loc;
        insn.flags = r->old->insns.at[pc].flags;
        vec_push(r->pool, &r->code->insns, insn);
    }
    return any;
}

static void rewrite(const Rewriter *r)
{
    static const Statement nowhere = {.start = SIZE_MAX};
    const Point none = {&nowhere, BEFORE};
    const int *is_outermost = follow_flag(r->pool, r->old, none, none, CLEAR);
    size_t length = r->old->insns.len;
    size_t *starts = NEW_ARRAY(r->pool, size_t, length), *own = NEW_ARRAY(r->pool, size_t, length);
    add_edits(r, 0, BEFORE, true);
    for (size_t pc = 0; pc < length; pc++) {
        Insn insn = r->old->insns.at[pc];
        starts[pc] = r->code->insns.len;
        add_edits(r, pc, BEFORE, false);
        if (insn.op == OP_ret && is_outermost[pc])
            add_edits(r, pc, AFTER, true);
        own[pc] = r->code->insns.len;
        if (ops[insn.op].group != GROUP_SYNC) /* it may have a label */
            insn.args = pool_copy(r->pool, insn.args, ops[insn.op].form->count * sizeof(Operand));
        if (!add_edits(r, pc, INSTEAD, false))
            vec_push(r->pool, &r->code->insns, insn);
        add_edits(r, pc, AFTER, false);
    }
    /* A vector function's label is what follows its end, even if that is new. */
    vec_each (insn, &r->code->insns)
        for (Operand *arg = insn->args; arg < insn->args + ops[insn->op].form->count; arg++)
            if (arg->kind == OPERAND_LABEL)
                arg->value = insn->op == OP_vf_begin ? own[arg->value - 1] + 1 : starts[arg->value];
}

Kernel *kernel_edited(Pool *pool, const Kernel *kernel, const Edits *edits)
{
    Kernel *edited = pool_copy(pool, kernel, sizeof *kernel);
    for (CoreKind core = 0; core < CORE_KINDS; core++) {
        Code *code = &edited->code[core];
        code->insns.at = NULL;
        code->insns.len = code->insns.cap = 0;
        if (kernel->code[core].insns.len > 0)
            rewrite(&(Rewriter){pool, &kernel->code[core], code, core, edits});
    }
    return edited;
}
