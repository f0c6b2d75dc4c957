/* masks.c - comparisons, and what is chosen by them. In UB a mask has a bit for each element. */
#include "frontends/tile/a950/lowerings.h"
#include "frontends/tile/a950/regs.h"

static Operand relation_of(const Lowering *l, const Stmt *call)
{
    return number(call_choice(l->k, call, "mode", "eq ne lt le gt ge", VF_EQ));
}

static Mesh bits_of(Lowering *l, const Expr *region, const Mesh *shape)
{
    Mesh bytes = mesh_of(l, region), bits = mesh_dense(l->c, bytes, shape);
    bool has_rows = bytes.rank == shape->rank && region->kind == EXPR_REGION;
    for (size_t d = 0; d + 1 < shape->rank && has_rows; d++) {
        Operand own = bytes.axes[d].extent, wanted = shape->axes[d].extent;
        has_rows = !is_known(own) || !is_known(wanted) || own.value == wanted.value;
    }
    for (size_t d = 0; d + 1 < shape->rank && has_rows; d++)
        bits.axes[d].stride = code_mul(l->c, bytes.axes[d].stride, number(dtypes[bytes.type].bits));
    bits.type = DT_NONE;
    return bits;
}

enum { DATA, BITS };

/* Lanes of a byte are too narrow to take their bits from a register, or to add them up. */
static Regs prepare(Lowering *l, const Stmt *call, Mesh *meshes, size_t count)
{
    for (size_t i = BITS + 1; i < count; i++)
        if (meshes[i].type != meshes->type)
            tile_error(l->k, l->loc, "the operands of %s must have one type, not %s and %s",
                       call->op->name, dtypes[meshes->type].name, dtypes[meshes[i].type].name);
    meshes_arrange(l->c, meshes, count, 2, 1);
    for (size_t i = 1; i < meshes->rank; i++) {
        Operand stride = mesh_axis(&meshes[BITS], i).stride;
        lower_demand(l, code_eq(l->c, code_and(l->c, stride, number(7)), number(0)),
                     "the rows of a mask must start at whole bytes, not {} bits apart", stride);
    }
    Regs regs = regs_new(l, call, meshes->type, meshes, count);
    regs.width = MAX(regs.width, 2);
    return regs;
}

static Operand bits_address(Regs *r, const Mesh *bits)
{
    return code_add(r->c, mesh_piece(r->c, bits, 1, r->row), code_div(r->c, r->column, number(8)));
}

/* A mask can be stored only whole. So that no byte beyond a row is written, each lane gets the
 * value of its bit instead, and each block of lanes is added up. */
void a950_compare(Lowering *l, const Stmt *call)
{
    Mesh a = mesh_of(l, call_arg(call, "a"));
    Mesh meshes[] = {a, bits_of(l, call->args.at[0], &a),
                     mesh_source(l, call_arg(call, "b"), &a, a.type)};
    Regs regs = prepare(l, call, meshes, COUNT_OF(meshes)), *r = &regs;
    unsigned width = MIN(r->width, 4), per_block = BLOCK / width;
    DType type = integer_of_size(width, false), bits = vf_width(type);
    CODE_VECTOR_FUNCTION (l->c) {
        Operand lanes = VF(r, vci, integer_of_size(width, true), number(0));
        Operand places = VF(r, vand, bits, lanes, regs_constant(r, type, per_block - 1));
        Operand values = VF(r, vshl, type, regs_constant(r, type, 1), places);
        CODE_BLOCK (l->c, rows, regs_rows(r, meshes))
            CODE_BLOCK (l->c, columns, regs_columns(r, mesh_axis(meshes, 0).extent)) {
                Operand x = regs_load(r, &meshes[DATA]), y = regs_load(r, &meshes[2]);
                Operand set = VF(r, vcmp, a.type, x, y, relation_of(l, call), r->mask);
                set = r->width > width ? VF(r, ppack, DT_NONE, set) : set;
                Operand sums = VF_FROM(r, OP_vf_vcgadd, DT_U32, type, values, set);
                vreg_store_bytes(r->c, bits_address(r, &meshes[BITS]),
                                 vreg_relay(r->c, sums, per_block / 8, 4),
                                 mesh_bytes(l->c, &meshes[BITS], regs_count(r)));
            }
    }
}

void a950_select(Lowering *l, const Stmt *call)
{
    Mesh dst = mesh_of(l, call->args.at[0]);
    Mesh meshes[] = {dst, bits_of(l, call_arg(call, "mask"), &dst),
                     mesh_source(l, call_arg(call, "a"), &dst, dst.type),
                     mesh_source(l, call_arg(call, "b"), &dst, dst.type)};
    Regs regs = prepare(l, call, meshes, COUNT_OF(meshes)), *r = &regs;
    bool is_cyclic = call_number(l->k, call, "cyclic", 0) != 0;
    if (is_cyclic && (meshes->rank > 1 || r->width != dtype_size(dst.type)))
        tile_unsupported(l->k, l->loc, "a cyclic select of bytes, or of rows that do not adjoin");
    CODE_VECTOR_FUNCTION (l->c)
        CODE_BLOCK (l->c, rows, regs_rows(r, meshes))
            CODE_BLOCK (l->c, columns, regs_columns(r, mesh_axis(meshes, 0).extent)) {
                Operand bytes = vreg_load_bytes(r->c, is_cyclic ? meshes[BITS].address
                                                                : bits_address(r, &meshes[BITS]));
                Operand set = VF(r, movvp, r->width == 2 ? DT_B16 : DT_B32, bytes);
                set = r->width == 8 ? VF(r, punpack, DT_NONE, set) : set;
                Operand x = regs_load(r, &meshes[2]), y = regs_load(r, &meshes[3]);
                regs_store(r, meshes, VF(r, vsel, regs_type(r), x, y, set));
            }
}

/* The operand as one element for each row of `shape`, from its start. */
static Mesh one_for_each_row(Lowering *l, const Expr *region, const Mesh *shape)
{
    Mesh mesh = mesh_of(l, region);
    mesh.rank = 2;
    mesh.axes[0] = (Axis){shape->axes[0].extent, number(1)};
    mesh.axes[1] = (Axis){number(1), number(0)};
    return mesh;
}

void a950_find(Lowering *l, const Stmt *call)
{
    Coder *c = l->c;
    Mesh dst = mesh_matrix(l, call->args.at[0]), src = mesh_matrix(l, call_arg(call, "src"));
    Mesh sizes = one_for_each_row(l, call_arg(call, "sizes"), &src);
    Mesh values = one_for_each_row(l, call_arg(call, "values"), &src);
    if (dtype_size(dst.type) != 4 || dtype_size(sizes.type) != 4 || dtype_size(src.type) > 4 ||
        dtype_size(values.type) > 4)
        tile_error(l->k, l->loc, "find gives 32-bit numbers, for elements of at most that size");
    Operand first = code_snapshot(c, lower_option(l, call, "first", 0));
    Regs regs = regs_new(l, call, DT_S32, &dst, 1), *r = &regs;
    CODE_VECTOR_FUNCTION (c)
        CODE_BLOCK (c, rows, regs_rows(r, &src)) {
            Operand value = regs_load(r, &values), found = regs_constant(r, DT_U32, 0);
            Operand held = builder_register(c->b), out = mesh_piece(c, &dst, 1, r->row);
            builder_emit(c->b, OP_vf_sprclr, DT_NONE, DT_NONE, NULL, 0);
            CODE_BLOCK (c, columns, regs_columns(r, src.axes[1].extent)) {
                Operand x =
                    regs_convert(r, regs_load(r, &src), values.type, src.type, ROUND_RINT, false);
                Operand set = VF(r, vcmp, values.type, x, value, relation_of(l, call), r->mask);
                Operand places = regs_positions(r, DT_S32, first, src.axes[1].extent);
                EMIT(c->b, OP_vf_vstur, DT_NONE, VF(r, vsqz, DT_B32, places, set, number(true)),
                     held, out, number(VF_POST_UPDATE));
                EMIT(c->b, OP_vf_vadds, DT_U32, found, found, number(4), set, number(VF_MERGING));
            }
            EMIT(c->b, OP_vf_vstar, DT_NONE, held, out);
            r->column = number(0);
            regs_store(r, &sizes, VF(r, vcadd, DT_U32, found));
        }
}
