/* emit_sync.c - places the automatic sync that a vector core is owed, without running it.
 *
 * Along every path this follows the tensor accesses that the other side of each handover does not
 * yet know to be finished. An access that may conflict with one of them gets the handover first.
 * Accesses may conflict unless they are to different memories, or to named buffers that lie apart.
 */
#include "isa/emit_parts.h"
#include "isa/task.h"

#include <string.h>

/* Those to S come first, as each also orders what S dispatches afterwards. */
const Handover handovers[HANDOVERS] = {
    {PIPE_V, PIPE_S},    {PIPE_MTE2, PIPE_S}, {PIPE_MTE3, PIPE_S}, {PIPE_S, PIPE_V},
    {PIPE_S, PIPE_MTE2}, {PIPE_S, PIPE_MTE3}, {PIPE_V, PIPE_V},
};

enum { AREA_UB, AREA_GM, AREA_RESULTS, AREAS };

/* Sets of buffers, as in an Origin. */
typedef struct {
    uint64_t read[AREAS], written[AREAS];
} Touched;

typedef struct {
    Touched by[HANDOVERS];
    bool reached;
} Pending;

typedef struct {
    const Origins *origins;
    const Code *code;
    Touched *touched; /* by each instruction */
    Pending *pending; /* before each */
    bool *is_target;
    uint8_t *placed;
    bool changed;
} Placer;

/* What instructions touch */

static void touch(Touched *t, unsigned area, bool writes, uint64_t buffers)
{
    (writes ? t->written : t->read)[area] |= area == AREA_UB && buffers ? buffers : UINT64_MAX;
}

static void touch_for_scalar(Touched *t, const Origins *origins, const Insn *insn)
{
    FormId form = ops[insn->op].form->id;
    if (insn->op == OP_get_acc_val || insn->op == OP_get_max_min_cnt ||
        insn->op == OP_get_rsvd_cnt || insn->op == OP_get_vms4_sr)
        touch(t, AREA_RESULTS, false, 0);
    if (insn->op == OP_dcci || form == FORM_ID_Atomic || form == FORM_ID_Swap)
        touch(t, AREA_GM, true, 0);
    if ((form != FORM_ID_Load && form != FORM_ID_Store) || insn->op == OP_ld_ssb ||
        insn->op == OP_st_ssb)
        return;
    Origin origin = origin_of_access(origins, insn);
    if (origin.windows & IN_UB)
        touch(t, AREA_UB, form == FORM_ID_Store, origin.buffers);
    if (origin.windows & IN_GM)
        touch(t, AREA_GM, form == FORM_ID_Store, 0);
}

static void touch_for_pipe(Touched *t, const Origins *origins, const Insn *insn)
{
    const Form *form = ops[insn->op].form;
    for (unsigned i = 0; i < form->count; i++)
        if (form->args[i].kind == ARG_ADDRESS)
            touch(t, op_memory(insn->op, i) == MEM_GM ? AREA_GM : AREA_UB,
                  strcmp(form->args[i].name, "dst") == 0,
                  origin_of(origins, insn->args[i]).buffers);
    if (form->id == FORM_ID_TransposeLists || insn->op == OP_vf_begin)
        touch(t, AREA_UB, true, 0);
    if (form->id == FORM_ID_VecSelect)
        touch(t, AREA_UB, false, 0); /* CMPMASK may hold an address */
    if (insn->op == OP_vconv_deq && !is_known_as(insn->args[POSITION(VecDequantise, per_lane)], 0))
        touch(t, AREA_UB, false, 0); /* and so may DEQSCALE */
    static const bool uses_results[FORM_COUNT] = {
        [FORM_ID_VecSum] = true,    [FORM_ID_VecExtreme] = true, [FORM_ID_VecCompare] = true,
        [FORM_ID_VecSelect] = true, [FORM_ID_SetCmpMask] = true, [FORM_ID_GetCmpMask] = true,
        [FORM_ID_Pack] = true,      [FORM_ID_Merge] = true,
    };
    if (uses_results[form->id])
        touch(t, AREA_RESULTS, true, 0);
}

static Touched touched_by(const Origins *origins, const Insn *insn)
{
    Touched t = {0};
    if (insn->flags & INSN_TENSOR_API && ops[insn->op].pipe == PIPE_S)
        touch_for_scalar(&t, origins, insn);
    else if (insn->flags & INSN_TENSOR_API)
        touch_for_pipe(&t, origins, insn);
    return t;
}

static bool conflict(const Touched *a, const Touched *b)
{
    uint64_t shared = 0;
    for (int area = 0; area < AREAS; area++)
        shared |= (a->written[area] & (b->read[area] | b->written[area])) |
                  (a->read[area] & b->written[area]);
    return shared != 0;
}

/* Returns whether that added anything. */
static bool add_touched(Touched *to, const Touched *from)
{
    Touched before = *to;
    for (int area = 0; area < AREAS; area++) {
        to->read[area] |= from->read[area];
        to->written[area] |= from->written[area];
    }
    return memcmp(&before, to, sizeof before) != 0;
}

/* One instruction */

static void hand_over(Pending *pending, uint64_t from, uint64_t to)
{
    for (int h = 0; h < HANDOVERS; h++)
        if (from == PIPE_ALL ||
            (handovers[h].from == from && (handovers[h].to == to || to == PIPE_S)))
            pending->by[h] = (Touched){0};
}

/* Of the kernel's own flags, only a wait that directly follows its set is counted. */
static void heed_own_sync(const Placer *p, uint32_t pc, Pending *pending)
{
    const Insn *insn = &p->code->insns.at[pc];
    if (insn->op == OP_pipe_barrier && is_known(insn->args[0]))
        hand_over(pending, insn->args[0].value, insn->args[0].value);
    if (insn->op != OP_wait_flag || pc == 0 || p->is_target[pc] || insn[-1].op != OP_set_flag)
        return;
    for (int i = 0; i < 3; i++)
        if (!same_operand(insn->args[i], insn[-1].args[i]) || (i < 2 && !is_known(insn->args[i])))
            return;
    hand_over(pending, insn->args[0].value, insn->args[1].value);
}

static Pending pending_after(Placer *p, uint32_t pc)
{
    Pending pending = p->pending[pc];
    Pipe pipe = ops[p->code->insns.at[pc].op].pipe;
    bool keeps_order = p->origins->kernel->family->serial_pipes >> pipe & 1;
    for (int h = 0; h < HANDOVERS; h++) {
        bool is_needless = handovers[h].from == pipe && keeps_order;
        if (handovers[h].to == pipe && !is_needless && conflict(&pending.by[h], &p->touched[pc]))
            p->placed[pc] |= 1U << h;
        if (p->placed[pc] >> h & 1)
            hand_over(&pending, handovers[h].from, handovers[h].to);
    }
    for (int h = 0; h < HANDOVERS; h++)
        if (handovers[h].from == pipe)
            add_touched(&pending.by[h], &p->touched[pc]);
    heed_own_sync(p, pc, &pending);
    return pending;
}

/* Paths */

static void flow_to(Placer *p, uint64_t pc, const Pending *pending)
{
    p->changed |= !p->pending[pc].reached;
    p->pending[pc].reached = true;
    for (int h = 0; h < HANDOVERS; h++)
        p->changed |= add_touched(&p->pending[pc].by[h], &pending->by[h]);
}

/* What is pending at any ret is kept past the last instruction, and goes on after every call. */
static void follow(Placer *p, uint32_t pc)
{
    const Insn *insn = &p->code->insns.at[pc];
    const Form *form = ops[insn->op].form;
    size_t returned = p->code->insns.len;
    Pending pending = pending_after(p, pc);
    if (form->id == FORM_ID_Jump || form->id == FORM_ID_Branch)
        flow_to(p, insn->args[form->count - 1].value, &pending);
    if (insn->op == OP_ret)
        flow_to(p, returned, &pending);
    else if (insn->op == OP_call)
        flow_to(p, pc + 1, &p->pending[returned]);
    else if (form->id != FORM_ID_Jump && insn->op != OP_trap && insn->op != OP_unsupported)
        flow_to(p, pc + 1, &pending);
}

uint8_t *sync_place(Pool *pool, const Origins *origins, const Code *code)
{
    size_t count = code->insns.len;
    Placer p = {origins,
                code,
                NEW_ARRAY(pool, Touched, count),
                NEW_ARRAY(pool, Pending, count + 1),
                NEW_ARRAY(pool, bool, count),
                NEW_ARRAY(pool, uint8_t, count),
                true};
    for (uint32_t pc = 0; pc < count; pc++) {
        const Insn *insn = &code->insns.at[pc];
        p.touched[pc] = touched_by(origins, insn);
        for (unsigned i = 0; i < ops[insn->op].form->count; i++)
            if (insn->args[i].kind == OPERAND_LABEL)
                p.is_target[insn->args[i].value] = true;
    }
    for (p.pending[0].reached = true; p.changed;) {
        p.changed = false;
        for (uint32_t pc = 0; pc < count; pc++)
            if (p.pending[pc].reached)
                follow(&p, pc);
    }
    return p.placed;
}
