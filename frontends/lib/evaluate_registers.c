/* evaluate_registers.c - a formula as a vector function. Every lane is computed, and only the store
 * is masked. Elements of 4 bits go in pairs, a pair to every four bytes. */
#include "frontends/lib/evaluate.h"
#include "frontends/lib/vregs.h"

enum { PAIR_LANE = 4 };

typedef struct {
    Coder *c;
    unsigned width; /* of a lane */
    Operand row, column;
    Map values; /* the register of each node */
} Sweep;

static bool is_paired(DType type)
{
    return dtypes[type].bits == 4;
}

static Operand address_in(const Sweep *s, Rows rows, DType type)
{
    return rows_from(s->c, rows, s->row, code_bytes(s->c, s->column, type)).address;
}

/* How many times wider a lane is than the element, if an aligned access bridges that; else 0. */
static unsigned spread_of(const Sweep *s, DType type)
{
    unsigned spread = s->width / dtype_size(type);
    return !is_paired(type) && (spread <= 2 || s->width == 4) ? spread : 0;
}

static Operand load(const Sweep *s, const Node *source)
{
    static const VfLoadDist dists[] = {[1] = VF_LOAD_NORM, VF_LOAD_UNPACK, [4] = VF_LOAD_UNPACK4};
    DType type = source->type;
    Operand address = address_in(s, source->rows, type);
    if (source->rows.is_block || spread_of(s, type))
        return VREG(s->c, vlds, vf_width(type), address, number(0),
                    number(source->rows.is_block ? VF_LOAD_BRC : dists[spread_of(s, type)]));
    return vreg_relay(s->c, vreg_load_bytes(s->c, address), is_paired(type) ? PAIR_LANE : s->width,
                      dtype_size(type));
}

static void store(const Sweep *s, Rows dst, DType type, Operand data, Operand count)
{
    static const VfStoreDist dists[] = {[1] = VF_STORE_NORM, VF_STORE_PACK, [4] = VF_STORE_PACK4};
    Coder *c = s->c;
    Operand address = address_in(s, dst, type);
    DType lane = vf_width(integer_of_size(s->width, false));
    if (spread_of(s, type)) {
        Operand mask = VREG(c, plt, lane, count);
        EMIT(c->b, OP_vf_vsts, lane, data, address, mask, number(0),
             number(dists[spread_of(s, type)]));
    } else {
        data = vreg_relay(c, data, dtype_size(type), is_paired(type) ? PAIR_LANE : s->width);
        vreg_store_bytes(c, address, data, code_bytes(c, count, type));
    }
}

static Operand convert(const Sweep *s, const Node *node, Operand data)
{
    Coder *c = s->c;
    bool saturates = dtypes[node->type].bits <= 8 || !dtype_is_float(node->type);
    if (is_paired(node->type))
        data = vreg_relay(c, data, 2, s->width);
    data = VREG_FROM(c, OP_vf_vcvt, node->type, node->from, data, number(VF_ALL_LANES),
                     number(VF_ZEROING), number(node->option), number(saturates));
    return is_paired(node->from) ? vreg_relay(c, data, s->width, 2) : data;
}

static Operand compute(const Sweep *s, const Node *node, const Operand *args)
{
    Coder *c = s->c;
    Opcode op = node->op;
    DType type = op_takes_types(op, node->type, node->type) ? node->type : vf_width(node->type);
    Operand all = number(VF_ALL_LANES), zeroing = number(VF_ZEROING), option = number(node->option);
    Operand keep = number(VF_KEEP_SUBNORMALS);
    if (op == OP_vf_vmula) {
        Operand sum = VREG(c, vmov, vf_width(type), args[2]);
        EMIT(c->b, op, type, sum, args[0], args[1]);
        return sum;
    }
    switch (ops[op].form->id) {
    case FORM_ID_VfConvert:
        return convert(s, node, args[0]);
    case FORM_ID_VfFill:
        return VREG(c, vdups, vf_width(type), node->scalar);
    case FORM_ID_VfUnary:
        return VREG_FROM(c, op, type, type, args[0]);
    case FORM_ID_VfFunction:
        return VREG_FROM(c, op, type, type, args[0], all, zeroing, keep);
    case FORM_ID_VfRound:
        return VREG_FROM(c, op, type, type, args[0], all, zeroing, option);
    case FORM_ID_VfScalar:
    case FORM_ID_VfShift:
        return VREG_FROM(c, op, type, type, args[0], node->scalar);
    case FORM_ID_VfDivide:
        return VREG_FROM(c, op, type, type, args[0], args[1], all, zeroing, keep);
    case FORM_ID_VfCompare:
        return VREG_FROM(c, op, type, type, args[0], args[1], option);
    case FORM_ID_VfCompareScalar:
        return VREG_FROM(c, op, type, type, args[0], node->scalar, option);
    case FORM_ID_VfSelect:
        return VREG_FROM(c, op, type, type, args[0], args[1], args[2]);
    default:
        return VREG_FROM(c, op, type, type, args[0], args[1]);
    }
}

static Operand value_of(Sweep *s, const Node *node)
{
    const uint64_t *known = map_find(&s->values, &node, sizeof node);
    if (known)
        return (Operand){OPERAND_REGISTER, *known};
    Operand args[COUNT_OF(node->args)] = {0};
    for (size_t i = 0; i < COUNT_OF(args) && node->args[i]; i++)
        args[i] = value_of(s, node->args[i]);
    Operand value = node->op == OP_vf_vlds ? load(s, node) : compute(s, node, args);
    *map_slot(&s->values, &node, sizeof node) = value.value;
    return value;
}

static unsigned widest(const Nodes *steps)
{
    unsigned width = 1;
    vec_each (step, steps) {
        width = MAX(width, dtype_size((*step)->type));
        for (size_t i = 0; i < COUNT_OF((*step)->args) && (*step)->args[i]; i++)
            width = MAX(width, dtype_size((*step)->args[i]->type));
    }
    return width;
}

void evaluate_in_registers(Term result, Grid grid, Rows dst)
{
    Coder *c = result.f->c;
    Nodes steps = term_steps(result);
    Sweep s = {c, widest(&steps), .values.pool = c->pool};
    Operand lanes = number(VF_BYTES / s.width);
    CODE_VECTOR_FUNCTION (c) {
        vec_each (step, &steps)
            if ((*step)->op == OP_vf_vdups)
                value_of(&s, *step);
        CODE_FOR (c, row, number(0), grid.rows, number(1))
            CODE_FOR (c, column, number(0), grid.columns, lanes) {
                s.row = row.index;
                s.column = column.index;
                Operand value = number(0);
                vec_each (step, &steps)
                    value = value_of(&s, *step);
                store(&s, dst, result.type, value,
                      code_share(c, column.index, grid.columns, lanes));
            }
    }
}
