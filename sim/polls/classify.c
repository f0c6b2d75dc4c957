/* classify.c - whether a loop waits for another core to change a word of GM or the SSBuffer.
 *
 * Such a loop reads the same address on every trip, directly or through a copy to UB, and its exit
 * depends on what it read. A loop that walks through memory, adds up what it reads, compares it
 * with a trip counter, or sends results to a new place each trip, is doing work and not waiting.
 * One that moves on to another word only when it likes what it read may be either, which shows as
 * it runs. */
#include "sim/polls/loop.h"

enum { LONGEST_LEAD_IN = 64 };

/* What a value depends on, within one loop. */
enum { FROM_SHARED = 1, FROM_COUNTER = 2 };

static bool is_branch(const Insn *insn)
{
    return ops[insn->op].form->id == FORM_ID_Branch;
}

static bool member_reads(const Member *member, int variable)
{
    for (unsigned i = 0; i <= MAX_OPERANDS; i++)
        if (member->read[i] == variable)
            return true;
    return false;
}

static unsigned marks_read(const Loop *loop, const Member *member)
{
    unsigned marks = 0;
    for (unsigned i = 0; i <= MAX_OPERANDS; i++)
        if (member->read[i] != NO_VARIABLE)
            marks |= loop->variables.at[member->read[i]].marks;
    return marks;
}

/* Whether a trip can read the value that the trip before left. */
static bool is_carried(const Loop *loop, int variable)
{
    bool seen[LARGEST_LOOP] = {true};
    int stack[LARGEST_LOOP] = {0}, depth = 1;
    while (depth > 0) {
        const Member *member = &loop->members.at[stack[--depth]];
        if (member_reads(member, variable))
            return true;
        uint32_t next[2];
        unsigned n =
            member->written == variable ? 0 : flow_successors(loop->program, member->pc, next);
        while (n-- > 0) {
            int i = loop->member_at[next[n]];
            if (i >= 0 && !seen[i])
                seen[stack[depth++] = i] = true;
        }
    }
    return false;
}

static void clear_marks(Loop *loop)
{
    for (size_t i = 0; i < loop->variables.len; i++)
        loop->variables.at[i].marks = 0;
}

/* As opposed to picking among values or testing them, which a flag or a running maximum does. */
static bool moves_on(const Insn *insn)
{
    static const bool picks[OP_COUNT] = {
        [OP_mov] = true, [OP_cvt] = true, [OP_and] = true, [OP_or] = true,
        [OP_xor] = true, [OP_sel] = true, [OP_min] = true, [OP_max] = true};
    return !picks[insn->op] && ops[insn->op].form->id != FORM_ID_Compare && !is_private(insn);
}

/* Whether the variable is computed from its own last value, by way of arithmetic or an address. */
static bool counts(Loop *loop, int variable)
{
    enum { REACHED = 1, MOVED = 2 };
    clear_marks(loop);
    loop->variables.at[variable].marks = REACHED;
    for (bool grew = true; grew;) {
        grew = false;
        vec_each (member, &loop->members) {
            unsigned marks = member->written == NO_VARIABLE ? 0 : marks_read(loop, member);
            if (!marks)
                continue;
            marks |= moves_on(member->insn) ? MOVED : 0;
            grew |= (marks & ~loop->variables.at[member->written].marks) != 0;
            loop->variables.at[member->written].marks |= marks;
        }
    }
    return loop->variables.at[variable].marks & MOVED;
}

static unsigned operand_depends(const Loop *loop, const Member *member, unsigned operand)
{
    return member->read[operand] == NO_VARIABLE ? 0
                                                : loop->variables.at[member->read[operand]].depends;
}

static unsigned member_depends(const Loop *loop, const Member *member)
{
    if (member->insn->op == OP_ld_ub)
        return FROM_SHARED;
    if (member->insn->op == OP_get_sys_cnt)
        return FROM_COUNTER;
    unsigned depends = 0;
    for (unsigned i = 0; i <= MAX_OPERANDS; i++)
        depends |= operand_depends(loop, member, i);
    return may_read_shared(member->insn) && !(depends & FROM_COUNTER) ? FROM_SHARED : depends;
}

static void spread(Loop *loop, unsigned kind)
{
    for (bool grew = true; grew;) {
        grew = false;
        vec_each (member, &loop->members) {
            if (member->written == NO_VARIABLE)
                continue;
            Variable *variable = &loop->variables.at[member->written];
            unsigned gained = member_depends(loop, member) & kind & ~variable->depends;
            grew |= gained != 0;
            variable->depends |= gained;
        }
    }
}

/* Counters come first, since a read at a moving address is one too. */
static void trace_dependences(Loop *loop)
{
    for (int v = 0; v < (int)loop->variables.len; v++)
        if (loop->variables.at[v].writers > 0 && is_carried(loop, v) && counts(loop, v))
            loop->variables.at[v].depends = FROM_COUNTER;
    spread(loop, FROM_COUNTER);
    spread(loop, FROM_SHARED);
}

/* How many ways on from the member reach the next trip without meeting an exit. */
static unsigned ways_round(const Loop *loop, const Member *member)
{
    uint32_t next[2];
    unsigned ways = 0;
    for (unsigned n = flow_successors(loop->program, member->pc, next); n-- > 0;) {
        int i = loop->member_at[next[n]];
        ways += i == 0 || (i > 0 && loop->members.at[i].skips_exits);
    }
    return ways;
}

static void find_skips(Loop *loop)
{
    for (bool grew = true; grew;) {
        grew = false;
        vec_each (member, &loop->members)
            if (!member->skips_exits && !member->exits && ways_round(loop, member) > 0)
                grew = member->skips_exits = true;
    }
}

/* An exit, or a branch that decides whether one is met, as the first test of `a && b` does. */
static bool decides_exit(const Loop *loop, const Member *member)
{
    return member->exits || (is_branch(member->insn) && ways_round(loop, member) == 1);
}

/* Marks what the exits depend on, or else one variable. A variable with several writers depends on
 * the branches too. */
static void slice(Loop *loop, int variable)
{
    clear_marks(loop);
    vec_each (member, &loop->members)
        member->in_slice = false;
    if (variable != NO_VARIABLE)
        loop->variables.at[variable].marks = 1;
    bool branches = false, copies = false;
    for (bool grew = true; grew;) {
        grew = false;
        vec_each (member, &loop->members) {
            Variable written = member->written == NO_VARIABLE ? (Variable){0}
                                                              : loop->variables.at[member->written];
            bool needed = (variable == NO_VARIABLE && decides_exit(loop, member)) ||
                          written.marks ||
                          (branches && is_branch(member->insn) && !member->exits) ||
                          (copies && copies_in(member->insn));
            if (member->in_slice || !needed)
                continue;
            grew = member->in_slice = true;
            branches |= written.writers > 1;
            copies |= member->insn->op == OP_ld_ub;
            for (unsigned i = 0; i <= MAX_OPERANDS; i++)
                if (member->read[i] != NO_VARIABLE)
                    loop->variables.at[member->read[i]].marks = 1;
        }
    }
}

static bool is_poll_read(const Loop *loop, const Member *member)
{
    return member->in_slice && may_read_shared(member->insn) &&
           !loop->program->steps[member->pc].poll_loop &&
           (member->steers || !(operand_depends(loop, member, 1) & FROM_COUNTER));
}

/* Whether what the read gives decides, other than by ending the loop, where the next trip reads. */
static bool steers(Loop *loop, const Member *read)
{
    if (!read->in_slice || !may_read_shared(read->insn) ||
        !(operand_depends(loop, read, 1) & FROM_COUNTER))
        return false;
    slice(loop, read->read[1]);
    bool steering = read->in_slice;
    slice(loop, NO_VARIABLE);
    return steering;
}

/* Whether what was read meets a trip counter as a number, as in `i < gm[0]` or `sum += gm[0]`. */
static bool mixes_with_counter(const Loop *loop, const Member *member)
{
    Opcode op = member->insn->op;
    bool logical = op == OP_and || op == OP_or || op == OP_xor || op == OP_sel;
    if (!member->in_slice || logical ||
        !(is_branch(member->insn) || ops[op].group == GROUP_ARITHMETIC))
        return false;
    unsigned first = !is_branch(member->insn);
    unsigned a = operand_depends(loop, member, first), b = operand_depends(loop, member, first + 1);
    return (a & FROM_SHARED && b & FROM_COUNTER) || (b & FROM_SHARED && a & FROM_COUNTER);
}

static bool same_source(const Insn *a, const Insn *b)
{
    return a->op == b->op && same_operand(a->args[1], b->args[1]) &&
           same_operand(a->args[2], b->args[2]);
}

/* The first trip is often written or compiled ahead of the loop: `if (!flag) do {} while (!flag)`.
 */
static void mark_lead_in(const Loop *loop, const Insn *read)
{
    Pcs queue = {0}, loads = {0};
    vec_push(loop->pool, &queue, loop->members.at[0].pc);
    for (size_t i = 0; i < queue.len && i < LONGEST_LEAD_IN; i++) {
        vec_each (pc, &loop->predecessors[queue.at[i]]) {
            const Insn *insn = &loop->program->insns[*pc];
            if (loop->member_at[*pc] >= 0 || does_work(insn) || insn->op == OP_st_dev ||
                insn->op == OP_st_atomic || insn->op == OP_st_ssb || copies_out(insn))
                continue;
            if (insn->op == OP_ld_ub && copies_in(read))
                vec_push(loop->pool, &loads, *pc);
            if (!same_source(insn, read)) {
                vec_push(loop->pool, &queue, *pc);
                continue;
            }
            vec_push(loop->pool, &loads, *pc);
            vec_each (load, &loads) {
                loop->program->steps[*load].polls = true;
                loop->program->steps[*load].quick = QUICK_NONE;
            }
        }
    }
}

static bool is_loaded(const Loop *loop, int variable)
{
    for (size_t depth = 0; depth < loop->members.len && variable != NO_VARIABLE; depth++) {
        const Member *writer = NULL;
        vec_each (member, &loop->members)
            writer = member->written == variable ? member : writer;
        if (!writer || (writer->insn->op != OP_mov && writer->insn->op != OP_cvt))
            return writer && ops[writer->insn->op].form->id == FORM_ID_Load &&
                   !is_private(writer->insn);
        variable = writer->read[1];
    }
    return false;
}

static bool exits_on_equality(const Loop *loop, const Member *member)
{
    Opcode op = member->insn->op;
    return (op == OP_beq || op == OP_bne) &&
           (loop->member_at[member->insn->args[2].value] < 0) == (op == OP_beq) &&
           (is_loaded(loop, member->read[0]) || is_loaded(loop, member->read[1]));
}

void loop_mark(const Loop *loop, Pool *pool)
{
    Program *program = loop->program;
    PollLoop poll = {.header = loop->members.at[0].pc, .exact = true};
    bool stores = false;
    vec_each (member, &loop->members) {
        Opcode op = member->insn->op;
        poll.counts |= member->exits && member_depends(loop, member) & FROM_COUNTER;
        poll.computes |= ops[op].pipe == PIPE_V;
        poll.moves |= member->steers;
        poll.exact &= !member->exits || exits_on_equality(loop, member);
        poll.invalidates |= op == OP_dcci;
        stores |= (ops[op].form->id == FORM_ID_Store && !is_private(member->insn)) ||
                  copies_out(member->insn);
        Step *step = &program->steps[member->pc];
        if (is_poll_read(loop, member))
            mark_lead_in(loop, member->insn);
        step->polls |= is_poll_read(loop, member) || (member->in_slice && op == OP_ld_ub);
        step->quick = QUICK_NONE;
        if (!step->poll_loop)
            step->poll_loop = (uint32_t)program->poll_loops.len + 1;
    }
    poll.endless = !poll.counts && !poll.moves && !poll.computes && !stores;
    vec_push(pool, &program->poll_loops, poll);
}

bool loop_waits(Loop *loop)
{
    find_skips(loop);
    slice(loop, NO_VARIABLE);
    bool exit_reads = false;
    vec_each (member, &loop->members)
        exit_reads |= member->in_slice && may_read_shared(member->insn);
    if (!exit_reads)
        return false;
    trace_dependences(loop);
    vec_each (member, &loop->members)
        member->steers = steers(loop, member);
    bool polls = false;
    vec_each (member, &loop->members) {
        bool sends_results = copies_out(member->insn) && operand_depends(loop, member, 0);
        if (sends_results || mixes_with_counter(loop, member))
            return false;
        polls |= is_poll_read(loop, member);
    }
    return polls;
}
