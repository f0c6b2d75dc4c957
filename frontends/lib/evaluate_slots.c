/* evaluate_slots.c - a formula as instructions from UB to UB. */
#include "frontends/lib/evaluate.h"
#include "frontends/lib/vector.h"
#include "isa/layout.h"

enum { IN_DST = -1 };

/* Planning */

/* Whether the step at `now` can write where an earlier one left its value. */
static bool gives_way(const Node *held, const Node *node, size_t now)
{
    return !held || held->last_use < now ||
           (held->last_use == now && dtypes[held->type].bits == dtypes[node->type].bits &&
            held->is_uniform == node->is_uniform);
}

/* Finds the grain, and returns the position of the last step that reads a source. */
static size_t survey_sources(Plan *plan)
{
    size_t last_read = 0;
    for (size_t i = 0; i < plan->steps.len; i++) {
        const Node *node = plan->steps.at[i];
        unsigned bits = MIN(dtypes[node->type].bits, dtypes[node->from].bits);
        plan->grain = MAX(plan->grain, BLOCK * 8 / bits);
        for (size_t a = 0; a < COUNT_OF(node->args) && node->args[a]; a++)
            last_read = node->args[a]->op == OP_vf_vlds ? i : last_read;
    }
    return last_read;
}

Plan plan_term(Term result, bool apart)
{
    Pool *pool = result.f->c->pool;
    Plan plan = {.steps = term_steps(result), .size = 1, .grain = 1};
    size_t count = plan.steps.len, last_read = survey_sources(&plan);
    plan.places = NEW_ARRAY(pool, int, count);
    const Node **held = NEW_ARRAY(pool, const Node *, count + 1) - IN_DST;
    for (size_t i = 0; i + 1 < count; i++) {
        const Node *node = plan.steps.at[i];
        bool suits_dst = (apart || i >= MAX(last_read, 1)) &&
                         dtypes[node->type].bits == dtypes[result.type].bits && !node->is_uniform;
        int place = suits_dst ? IN_DST : 0;
        while (!gives_way(held[place], node, i))
            place++;
        held[place] = node;
        plan.places[i] = place;
        plan.slots = MAX(plan.slots, place + 1);
        plan.size = MAX(plan.size, place == IN_DST ? 0 : dtype_size(node->type));
    }
    plan.places[count - 1] = IN_DST;
    return plan;
}

int64_t plan_scratch(const Plan *plan, int64_t count)
{
    uint64_t slot = round_up((uint64_t)MAX(count, 1), (uint64_t)plan->grain);
    return plan->slots * plan->size * (int64_t)slot;
}

Operand plan_fits(Coder *c, const Plan *plan, Scratch scratch)
{
    return plan->slots ? scratch_suffices(c, scratch, number(plan_scratch(plan, 1))) : number(1);
}

/* Writing */

typedef struct {
    Coder *c;
    const Plan *plan;
    Operand slots, pitch, room; /* the address; the elements of a row of a slot, and of a slot */
    Operand row, column;        /* where the piece starts */
    Grid grid;
    Rows dst;
    int64_t counted; /* in the counter mode, the lanes that it counts for each element; else 0 */
} Piece;

static VecOp instruction(const Node *node)
{
    static const Opcode opcodes[OP_COUNT] = {
        [OP_vf_vadd] = OP_vadd,  [OP_vf_vadds] = OP_vadds,     [OP_vf_vsub] = OP_vsub,
        [OP_vf_vmul] = OP_vmul,  [OP_vf_vmuls] = OP_vmuls,     [OP_vf_vdiv] = OP_vdiv,
        [OP_vf_vmax] = OP_vmax,  [OP_vf_vmaxs] = OP_vmaxs,     [OP_vf_vabs] = OP_vabs,
        [OP_vf_vmin] = OP_vmin,  [OP_vf_vmins] = OP_vmins,     [OP_vf_vexp] = OP_vexp,
        [OP_vf_vln] = OP_vln,    [OP_vf_vsqrt] = OP_vsqrt,     [OP_vf_vand] = OP_vand,
        [OP_vf_vor] = OP_vor,    [OP_vf_vnot] = OP_vnot,       [OP_vf_vshls] = OP_vshl,
        [OP_vf_vshrs] = OP_vshr, [OP_vf_vtrc] = OP_vconv,      [OP_vf_vcvt] = OP_vconv,
        [OP_vf_vmov] = OP_vcopy, [OP_vf_vdups] = OP_vector_dup};
    Opcode op = opcodes[node->op];
    if (op == OP_vand || op == OP_vor || op == OP_vnot)
        return (VecOp){.op = op, DT_U16};
    if (op == OP_vcopy)
        return (VecOp){.op = op, bits_type(node->type)};
    return (VecOp){op, node->type, node->from, node->scalar, node->option};
}

static Rows within_piece(const Piece *p, Rows rows, DType type)
{
    return rows_from(p->c, rows, p->row, code_bytes(p->c, p->column, type));
}

static Rows slot_for(const Piece *p, const Node *node, int place)
{
    Coder *c = p->c;
    Operand address = code_step(c, p->slots, p->room, number(place * p->plan->size));
    return (Rows){address, node->is_uniform ? number(0) : code_bytes(c, p->pitch, node->type),
                  false};
}

static bool is_in_slot(const Piece *p, const Node *node)
{
    for (size_t i = 0; i < p->plan->steps.len; i++)
        if (p->plan->steps.at[i] == node)
            return p->plan->places[i] != IN_DST && !node->is_uniform;
    return false;
}

static void stop_counting(Piece *p)
{
    if (p->counted)
        vec_count_end(p->c);
    p->counted = 0;
}

/* Slots are alike in their padding, so a step between them takes all their rows as one. */
static void write_step(Piece *p, const Node *node)
{
    Coder *c = p->c;
    VecOp op = instruction(node);
    int64_t lanes = MAX(dtypes[node->type].bits / dtypes[op.type].bits, 1);
    Rows operands[3] = {node->rows};
    bool in_slots = is_in_slot(p, node);
    for (size_t i = 0; i < 2 && node->args[i]; i++) {
        const Node *arg = node->args[i];
        operands[1 + i] = arg->op == OP_vf_vlds ? within_piece(p, arg->rows, arg->type) : arg->rows;
        in_slots = in_slots && is_in_slot(p, arg);
    }
    if (!in_slots && !is_known_as(p->grid.rows, 1)) {
        Operand rows = node->is_uniform ? number(1) : p->grid.rows;
        stop_counting(p);
        vec_apply(c, op, (Grid){rows, code_mul(c, p->grid.columns, number(lanes))}, operands);
        return;
    }
    Operand count = code_step(c, p->grid.columns, code_sub(c, p->grid.rows, number(1)), p->pitch);
    if (p->counted != lanes)
        vec_count_begin(c, code_mul(c, count, number(lanes)));
    p->counted = lanes;
    vec_counted(c, op, operands);
}

static void write_piece(Piece *p)
{
    const Plan *plan = p->plan;
    Rows dst = within_piece(p, p->dst, (*vec_last(&plan->steps))->type);
    for (size_t i = 0; i < plan->steps.len; i++) {
        Node *node = plan->steps.at[i];
        node->rows = plan->places[i] == IN_DST ? dst : slot_for(p, node, plan->places[i]);
        if (i > 0)
            vec_order(p->c);
        write_step(p, node);
    }
    stop_counting(p);
}

void evaluate_in_slots(Coder *c, const Plan *plan, Grid grid, Rows dst, Scratch scratch)
{
    Operand width = code_max(c, grid.columns, number(1));
    Operand height = code_max(c, grid.rows, number(1));
    Piece p = {.c = c, plan, scratch.address, width, .dst = dst};
    if (plan->slots) {
        Operand most = code_div(c, scratch.bytes, number(plan->slots * plan->size));
        most = code_round_down(c, most, plan->grain);
        width = p.pitch = code_min(c, code_round_up(c, width, plan->grain), most);
        height = is_known_as(height, 1) ? height : code_min(c, height, code_div(c, most, width));
        p.room = code_mul(c, height, width);
    }
    CODE_FOR (c, row, number(0), grid.rows, height)
        CODE_FOR (c, column, number(0), grid.columns, width) {
            p.row = row.index;
            p.column = column.index;
            p.grid = (Grid){is_known_as(height, 1) ? height
                                                   : code_share(c, row.index, grid.rows, height),
                            code_share(c, column.index, grid.columns, width)};
            CODE_IF (c, code_or(c, row.index, column.index))
                vec_order(c);
            write_piece(&p);
        }
}
