/* loop.h - a loop of the program, as loops.c finds it and classify.c judges it. */
#ifndef ASCSIM_SIM_POLLS_LOOP_H
#define ASCSIM_SIM_POLLS_LOOP_H

#include "base/map.h"
#include "sim/flow.h"

enum { LARGEST_LOOP = 1000, NO_VARIABLE = -1 };

typedef Vec(uint32_t) Pcs;

/* An instruction of the loop. A variable is a register or a fixed place in private memory. */
typedef struct {
    uint32_t pc;
    const Insn *insn;
    int written, read[MAX_OPERANDS + 1];
    bool exits, in_slice, steers;
    bool skips_exits; /* it can lead to the next trip without meeting an exit */
} Member;

typedef struct {
    unsigned writers, depends, marks;
} Variable;

typedef struct {
    Pool *pool;
    Program *program;
    const Pcs *predecessors;
    int *member_at;      /* by pc, or -1 */
    Vec(Member) members; /* the header first */
    Vec(Variable) variables;
    Map variable_numbers;
} Loop;

static inline bool is_private(const Insn *insn)
{
    return (insn->op == OP_ld || insn->op == OP_st) && insn->args[1].kind == OPERAND_CONSTANT &&
           flat_region(insn->args[1].value) == REGION_PRIVATE;
}

static inline bool copies_in(const Insn *insn)
{
    return insn->op == OP_copy_gm_to_ubuf || insn->op == OP_copy_gm_to_ubuf_align ||
           insn->op == OP_copy_gm_to_ubuf_align_v2;
}

/* All of these have the address as operand 1. */
static inline bool may_read_shared(const Insn *insn)
{
    return (insn->op == OP_ld && !is_private(insn)) || insn->op == OP_ld_dev ||
           insn->op == OP_ld_ssb || copies_in(insn);
}

static inline bool copies_out(const Insn *insn)
{
    return insn->op == OP_copy_ubuf_to_gm || insn->op == OP_copy_ubuf_to_gm_align ||
           insn->op == OP_copy_ubuf_to_gm_align_v2;
}

static inline bool does_work(const Insn *insn)
{
    if (ops[insn->op].group == GROUP_PIPE)
        return !copies_in(insn) && !copies_out(insn) && ops[insn->op].pipe != PIPE_V;
    return insn->op == OP_ffts_cross_core_sync || insn->op == OP_wait_flag_dev ||
           insn->op == OP_set_intra_block || insn->op == OP_wait_intra_block || insn->op == OP_call;
}

/* Whether the loop polls. If so, `loop_mark` adds it to the program's poll loops. */
bool loop_waits(Loop *loop);
void loop_mark(const Loop *loop, Pool *pool);

#endif
