/* gather.c - the operations that move elements to other places within UB. */
#include "frontends/tile/a950/lowerings.h"
#include "frontends/tile/a950/regs.h"

void a950_broadcast(Lowering *l, const Stmt *call)
{
    Mesh dst = mesh_of(l, call->args.at[0]);
    a950_move(l, call, (Mesh[]){dst, mesh_source(l, call->args.at[1], &dst, dst.type)});
}

void a950_transpose(Lowering *l, const Stmt *call)
{
    Mesh dst = mesh_of(l, call->args.at[0]), src = mesh_of(l, call->args.at[1]);
    mesh_transpose(&src);
    a950_move(l, call, (Mesh[]){dst, mesh_fit(l, src, &dst, false)});
}

void a950_gather_every(Lowering *l, const Stmt *call)
{
    Coder *c = l->c;
    Mesh dst = mesh_matrix(l, call->args.at[0]), src = mesh_matrix(l, call->args.at[1]);
    int64_t step = call_number(l->k, call, "step", 1), first = call_number(l->k, call, "first", 0);
    if (step < 1 || step > INT16_MAX || first < 0 || first >= step)
        tile_error(l->k, l->loc,
                   "gather_every needs a small positive step, and a first column below it");
    Axis *columns = &src.axes[1];
    src.address = code_step(c, src.address, number(first), mesh_bytes(c, &src, columns->stride));
    src.is_aligned = src.is_aligned && first == 0;
    columns->extent = code_ceil_div(c, code_sub(c, columns->extent, number(first)), step);
    columns->stride = code_mul(c, columns->stride, number(step));
    for (size_t d = 0; d < 2; d++)
        dst.axes[d].extent = src.axes[d].extent =
            code_min(c, dst.axes[d].extent, src.axes[d].extent);
    a950_move(l, call, (Mesh[]){dst, src});
}

/* `dense` is gone over in order, and `indexed` is where the indices point. */
static void by_index(Lowering *l, const Stmt *call, const Expr *dense, const Expr *indexed,
                     bool stores)
{
    Mesh data = mesh_of(l, dense), table = mesh_of(l, indexed);
    Mesh meshes[] = {data, mesh_source(l, call_arg(call, "indices"), &data, DT_U32)};
    unsigned size = dtype_size(data.type), given = dtype_size(meshes[1].type);
    unsigned width = size == 1 ? 2 : size == 2 ? MIN(given, 4) : size;
    if (dtypes[table.type].bits != 8 * size || dtype_is_float(meshes[1].type) || given < 2 ||
        given > width)
        tile_error(l->k, l->loc, "%s cannot move %s to %s by indices of %s", call->op->name,
                   dtypes[call->args.at[1]->array->type].name,
                   dtypes[call->args.at[0]->array->type].name, dtypes[meshes[1].type].name);
    meshes_arrange(l->c, meshes, COUNT_OF(meshes), 1, 1);
    DType type = vf_width(data.type), index = integer_of_size(width, false);
    Regs regs = regs_new(l, call, index, &(Mesh){.array = table.array}, 1), *r = &regs;
    CODE_VECTOR_FUNCTION (l->c)
        CODE_BLOCK (l->c, rows, regs_rows(r, meshes))
            CODE_BLOCK (l->c, columns, regs_columns(r, mesh_axis(meshes, 0).extent)) {
                Operand indices = regs_load(r, &meshes[1]);
                if (stores) {
                    Operand args[] = {regs_load(r, meshes), table.address, indices, r->mask};
                    builder_emit(l->b, OP_vf_vscatter, type, index, args, COUNT_OF(args));
                } else {
                    regs_store(
                        r, meshes,
                        VF_FROM(r, OP_vf_vgather2, type, index, table.address, indices, r->mask));
                }
            }
}

void a950_gather_elements(Lowering *l, const Stmt *call)
{
    by_index(l, call, call->args.at[0], call->args.at[1], false);
}

void a950_scatter_elements(Lowering *l, const Stmt *call)
{
    by_index(l, call, call->args.at[1], call->args.at[0], true);
}

void a950_gather_by_block(Lowering *l, const Stmt *call)
{
    Coder *c = l->c;
    Mesh dst = mesh_matrix(l, call->args.at[0]), src = mesh_of(l, call->args.at[1]);
    Mesh offsets = mesh_matrix(l, call_arg(call, "offsets"));
    if (dtype_size(offsets.type) != 4)
        tile_error(l->k, l->loc, "the offsets of %s must have 32 bits", call->op->name);
    Regs regs = regs_new(l, call, dst.type, &dst, 1), *r = &regs;
    CODE_VECTOR_FUNCTION (c)
        CODE_BLOCK (c, rows, regs_rows(r, &dst))
            CODE_BLOCK (c, columns, regs_columns(r, dst.axes[1].extent)) {
                Operand blocks = code_div(c, mesh_bytes(c, &dst, r->column), number(BLOCK));
                Operand list = code_step(c, mesh_piece(c, &offsets, 1, r->row), blocks, number(4));
                regs_store(
                    r, &dst,
                    VF(r, vgatherb, DT_NONE, src.address, vreg_load_bytes(r->c, list), r->mask));
            }
}
