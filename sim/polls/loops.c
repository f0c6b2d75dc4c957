/* loops.c - finds the loops in a program's control flow, and gathers those that may be polls. */
#include "sim/polls/loop.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LATCHES = 8 };

static int variable_for(Loop *loop, uint64_t key)
{
    uint64_t *number = map_slot(&loop->variable_numbers, &key, sizeof key);
    if (!*number) {
        vec_push(loop->pool, &loop->variables, (Variable){0});
        *number = loop->variables.len;
    }
    return (int)*number - 1;
}

static void add_member(Loop *loop, uint32_t pc)
{
    const Insn *insn = &loop->program->insns[pc];
    Member member = {.pc = pc, .insn = insn, .written = NO_VARIABLE};
    for (unsigned i = 0; i <= MAX_OPERANDS; i++) {
        bool used = i < ops[insn->op].form->count && insn->args[i].kind == OPERAND_REGISTER;
        member.read[i] = used ? variable_for(loop, insn->args[i].value) : NO_VARIABLE;
    }
    if (insn_has_result(insn)) {
        member.written = member.read[0];
        member.read[0] = NO_VARIABLE;
    }
    if (is_private(insn))
        *(insn->op == OP_st ? &member.written : &member.read[MAX_OPERANDS]) =
            variable_for(loop, insn->args[1].value + insn->args[2].value);
    if (member.written != NO_VARIABLE)
        loop->variables.at[member.written].writers++;
    loop->member_at[pc] = (int)loop->members.len;
    vec_push(loop->pool, &loop->members, member);
}

/* The header, and all that reaches a latch without passing it. False if this cannot be a poll. */
static bool gather(Loop *loop, uint32_t header, const Pcs *latches)
{
    add_member(loop, header);
    vec_each (latch, latches)
        if (loop->member_at[*latch] < 0)
            add_member(loop, *latch);
    bool reads = false;
    for (size_t i = 0; i < loop->members.len; i++) {
        uint32_t pc = loop->members.at[i].pc;
        if (does_work(loop->members.at[i].insn) || i == LARGEST_LOOP || (i > 0 && pc == 0))
            return false;
        reads |= may_read_shared(loop->members.at[i].insn) && !loop->program->steps[pc].poll_loop;
        for (size_t j = 0; i > 0 && j < loop->predecessors[pc].len; j++)
            if (loop->member_at[loop->predecessors[pc].at[j]] < 0)
                add_member(loop, loop->predecessors[pc].at[j]);
    }
    vec_each (member, &loop->members) {
        uint32_t next[2];
        for (unsigned n = flow_successors(loop->program, member->pc, next); n-- > 0;)
            member->exits |=
                loop->member_at[next[n]] < 0 && loop->program->insns[next[n]].op != OP_trap;
    }
    return reads;
}

/* A depth-first walk. Fills in predecessors and latches, and lists headers innermost first. */
static Pcs find_headers(const Program *program, Pool *pool, Pcs *predecessors, Pcs *latches)
{
    enum { UNSEEN, OPEN, DONE };
    uint8_t *state = NEW_ARRAY(pool, uint8_t, program->length);
    uint8_t *followed = NEW_ARRAY(pool, uint8_t, program->length);
    Pcs stack = {0}, headers = {0};
    vec_push(pool, &stack, 0);
    state[0] = OPEN;
    while (stack.len > 0) {
        uint32_t pc = *vec_last(&stack), next[2];
        if (followed[pc] == flow_successors(program, pc, next)) {
            state[pc] = DONE;
            stack.len--;
            if (latches[pc].len > 0)
                vec_push(pool, &headers, pc);
            continue;
        }
        uint32_t to = next[followed[pc]++];
        vec_push(pool, &predecessors[to], pc);
        if (state[to] == OPEN) {
            vec_push(pool, &latches[to], pc);
        } else if (state[to] == UNSEEN) {
            state[to] = OPEN;
            vec_push(pool, &stack, to);
        }
    }
    return headers;
}

static bool try_loop(Loop loop, Pool *pool, uint32_t header, Pcs latches)
{
    loop.pool = loop.variable_numbers.pool = pool_new(loop.pool);
    bool polls = gather(&loop, header, &latches) && loop_waits(&loop);
    if (polls)
        loop_mark(&loop, pool);
    vec_each (member, &loop.members)
        loop.member_at[member->pc] = -1;
    pool_free(loop.pool);
    return polls;
}

static int by_pc(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* A poll at the top of a working loop shares its header, so the earlier latches are also tried
 * without the later, and then each by itself. */
static void try_header(const Loop *loop, Pool *pool, uint32_t header, Pcs latches)
{
    qsort(latches.at, latches.len, sizeof *latches.at, by_pc);
    for (size_t count = latches.len; count > 0; count = MIN(count - 1, MOST_LATCHES))
        if (try_loop(*loop, pool, header, (Pcs){latches.at, count, count}))
            return;
    for (size_t i = 1; i < MIN(latches.len, MOST_LATCHES); i++)
        if (try_loop(*loop, pool, header, (Pcs){latches.at + i, 1, 1}))
            return;
}

void flow_find_polls(Program *program, Pool *pool)
{
    if (program->length == 0)
        return;
    Pool *scope = pool_new(pool);
    Pcs *predecessors = NEW_ARRAY(scope, Pcs, program->length);
    Pcs *latches = NEW_ARRAY(scope, Pcs, program->length);
    Loop loop = {.pool = scope,
                 .program = program,
                 .predecessors = predecessors,
                 .member_at = NEW_ARRAY(scope, int, program->length)};
    memset(loop.member_at, 0xff, program->length * sizeof(int));
    Pcs headers = find_headers(program, scope, predecessors, latches);
    vec_each (header, &headers)
        try_header(&loop, pool, *header, latches[*header]);
    pool_free(scope);
}
