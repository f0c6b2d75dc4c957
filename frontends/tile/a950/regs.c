#include "frontends/tile/a950/regs.h"

/* From this stride on, the indices of a register's elements need more than 16 bits. */
enum { FAR_STRIDE = 512 };

static bool is_gathered(const Mesh *mesh)
{
    Operand stride = mesh_axis(mesh, 0).stride;
    return !is_known(stride) || stride.value > 1;
}

static unsigned index_size(const Mesh *mesh)
{
    Operand stride = mesh_axis(mesh, 0).stride;
    unsigned size = dtype_size(mesh->type);
    bool is_near = is_known(stride) && stride.value < FAR_STRIDE;
    return size == 1 || (size == 2 && is_near) ? 2 : MAX(size, 4);
}

Regs regs_new(Lowering *l, const Stmt *call, DType type, const Mesh *meshes, size_t count)
{
    unsigned width = dtype_size(type);
    for (const Mesh *mesh = meshes; mesh < meshes + count; mesh++) {
        if (mesh->array && mesh->array->space != MEM_UB)
            tile_error(l->k, l->loc, "%s works in UB, but %s lies in %s", call->op->name,
                       user_name(l->k, mesh->array->name), space_name(l->k, mesh->array->space));
        if (!mesh->type)
            continue;
        unsigned own = mesh == meshes ? conversion_width(mesh->type, type)
                                      : conversion_width(type, mesh->type);
        width = MAX(width, MAX(own, is_gathered(mesh) ? index_size(mesh) : 0));
    }
    return (Regs){l, l->c, call, width, number(0), number(0), number(0), number(VF_ALL_LANES)};
}

CodeBlock regs_rows(Regs *r, const Mesh *shape)
{
    CodeBlock loop =
        code_loop(r->c, DT_S64, number(0), mesh_pieces(r->c, shape, 1), number(1), false);
    r->row = loop.index;
    r->column = number(0);
    return loop;
}

CodeBlock regs_columns(Regs *r, Operand columns)
{
    int64_t lanes = VF_BYTES / r->width;
    CodeBlock loop = code_loop(r->c, DT_S64, number(0), columns, number(lanes), false);
    if (!loop.open)
        return loop;
    bool are_full = is_known(columns) && columns.value % (uint64_t)lanes == 0;
    r->column = loop.index;
    r->left = are_full ? number(lanes) : code_sub(r->c, columns, loop.index);
    r->mask = are_full ? number(VF_ALL_LANES) : VF(r, plt, regs_type(r), r->left);
    return loop;
}

Operand regs_emit(Regs *r, Opcode op, DType type, DType from, const Operand *args, size_t count)
{
    if (type && !op_takes_types(op, type, from))
        tile_error(r->l->k, r->l->loc, "%s cannot work on %s on the 950", r->call->op->name,
                   dtypes[from].name);
    return vreg_emit(r->c, op, type, from, args, count);
}

Operand regs_constant(Regs *r, DType type, double value)
{
    return VF(r, vdups, vf_width(type), lower_as(r->l, expr_float(r->l->k, value), type));
}

Operand regs_first(Regs *r, Operand count)
{
    return VF(r, plt, regs_type(r), code_max(r->c, count, number(0)));
}

Operand regs_count(Regs *r)
{
    return code_min(r->c, r->left, number(VF_BYTES / r->width));
}

Operand regs_positions(Regs *r, DType type, Operand first, Operand columns)
{
    Operand start = code_add(r->c, code_step(r->c, first, r->row, columns), r->column);
    return VF(r, vci, type, code_convert(r->c, type, DT_S64, start));
}

/* Elements of 4 bits go in pairs, which take two lanes. */
static unsigned lane_size(const Regs *r, const Mesh *mesh)
{
    return dtypes[mesh->type].bits == 4 ? 2 * r->width : r->width;
}

/* Whether a single aligned instruction can move the elements between UB and their lanes. */
static bool moves_at_once(const Regs *r, const Mesh *mesh)
{
    unsigned size = dtype_size(mesh->type), lane = lane_size(r, mesh);
    return (lane <= 2 * size || lane == 4) && mesh_rows_are_aligned(r->c, mesh);
}

static Operand gathered(Regs *r, const Mesh *mesh, Operand row)
{
    Coder *c = r->c;
    Operand stride = mesh_axis(mesh, 0).stride;
    unsigned size = dtype_size(mesh->type), lane = index_size(mesh);
    if (size == 1)
        lower_demand(r->l, code_lt(c, stride, number(FAR_STRIDE)),
                     "bytes that lie {} apart cannot be gathered", stride);
    Operand address = code_step(c, row, r->column, mesh_bytes(c, mesh, stride));
    Operand skipped = code_and(c, address, number(BLOCK - 1));
    DType type = integer_of_size(lane, true);
    Operand index = VF(r, vmuls, type, VF(r, vci, type, number(0)), stride);
    index = VF(r, vadds, type, index, code_div(c, skipped, number(size)));
    Operand mask = lane == r->width ? r->mask : VF(r, plt, vf_width(type), regs_count(r));
    Operand data = VF_FROM(r, OP_vf_vgather2, vf_width(mesh->type), integer_of_size(lane, false),
                           code_sub(c, address, skipped), index, mask);
    return vreg_relay(r->c, data, r->width, lane);
}

static Operand fractal_address(Regs *r, const Mesh *mesh, Operand row)
{
    return code_step(r->c, row, mesh_bytes(r->c, mesh, r->column), mesh->pitch);
}

Frequency load_frequency(const Mesh *mesh)
{
    if (!mesh->array)
        return FOR_ALL;
    return is_known_as(mesh_axis(mesh, 0).stride, 0) ? FOR_ROW : FOR_REGISTER;
}

Operand regs_load(Regs *r, const Mesh *mesh)
{
    DType type = vf_width(mesh->type);
    if (!mesh->array)
        return VF(r, vdups, type, mesh->address);
    Operand row = mesh_piece(r->c, mesh, 1, r->row);
    if (is_known_as(mesh_axis(mesh, 0).stride, 0))
        return VF(r, vlds, type, row, number(0), number(VF_LOAD_BRC));
    if (is_gathered(mesh))
        return gathered(r, mesh, row);
    if (mesh->is_fractal)
        return VF(r, vsldb, type, fractal_address(r, mesh, row), r->mask, mesh->pitch);
    unsigned size = dtype_size(mesh->type), lane = lane_size(r, mesh);
    Operand offset = mesh_bytes(r->c, mesh, r->column);
    if (!moves_at_once(r, mesh))
        return vreg_relay(r->c, vreg_load_bytes(r->c, code_add(r->c, row, offset)), lane, size);
    VfLoadDist dist = lane == size       ? VF_LOAD_NORM
                      : lane == 2 * size ? VF_LOAD_UNPACK
                                         : VF_LOAD_UNPACK4;
    return VF(r, vlds, type, row, offset, number(dist));
}

void regs_store(Regs *r, const Mesh *mesh, Operand data)
{
    Coder *c = r->c;
    unsigned size = dtype_size(mesh->type), lane = lane_size(r, mesh);
    Operand row = mesh_piece(c, mesh, 1, r->row), offset = mesh_bytes(c, mesh, r->column);
    VfStoreDist dist = lane == size       ? VF_STORE_NORM
                       : lane == 2 * size ? VF_STORE_PACK
                                          : VF_STORE_PACK4;
    if (mesh->is_fractal)
        EMIT(c->b, OP_vf_vsstb, regs_type(r), data, fractal_address(r, mesh, row), r->mask,
             mesh->pitch);
    else if (is_known_as(mesh_axis(mesh, 0).extent, 1))
        EMIT(c->b, OP_vf_vsts, vf_width(mesh->type), data, row, number(VF_ALL_LANES), number(0),
             number(VF_STORE_FIRST));
    else if (moves_at_once(r, mesh))
        EMIT(c->b, OP_vf_vsts, vf_width(integer_of_size(lane, false)), data, row, r->mask, offset,
             number(dist));
    else
        vreg_store_bytes(r->c, code_add(c, row, offset), vreg_relay(r->c, data, size, lane),
                         mesh_bytes(c, mesh, regs_count(r)));
}
