#include "frontends/tile/a950/matrix.h"

static bool holds_scales(const Array *array)
{
    return array->layout == LAYOUT_ZZ || array->layout == LAYOUT_NN;
}

static Operand fixed(Lowering *l, const Expr *value)
{
    return code_snapshot(l->c, lower_index(l, value));
}

static Operand corner_address(Lowering *l, const Expr *region)
{
    Exprs starts = exprs_of(l->k, region->args.at, region->args.len);
    starts.at[starts.len - 1] = starts.at[starts.len - 2] = expr_int(l->k, 0);
    return lower_address(l, element_of(l->k, region->array, starts));
}

Matrix matrix_of(Lowering *l, const Expr *region, const Expr *pitch)
{
    Coder *c = l->c;
    const Array *array = region->array;
    const char *name = user_name(l->k, array->name);
    bool scales = holds_scales(array);
    if (!array_is_fractal(region->array) || (scales && array->type != DT_E8M0))
        tile_error(l->k, l->loc, "%s must have the layout nz or zn here", name);
    size_t rank = array->shape.len;
    for (size_t d = 0; d + 2 < rank; d++)
        if (!expr_is(region_extent(l->k, region, d), 1))
            tile_unsupported(l->k, l->loc, "several matrices of %s at once", name);

    Matrix m = {array, scales ? DT_B16 : array->type, .c0 = scales ? FRACTAL_ROWS : array_c0(array),
                .is_flipped = array->layout == LAYOUT_ZN || array->layout == LAYOUT_ZZ};
    size_t down = rank - (m.is_flipped ? 1 : 2), across = rank - (m.is_flipped ? 2 : 1);
    int64_t each = scales ? 2 : 1;
    m.rows = code_ceil_div(c, fixed(l, region_extent(l->k, region, down)), each);
    m.columns = fixed(l, region_extent(l->k, region, across));
    m.pitch = code_ceil_div(c, fixed(l, pitch ? pitch : array->shape.at[down]), each);
    m.pitch = pitch || scales ? m.pitch : code_round_up(c, m.pitch, FRACTAL_ROWS);

    Operand row = code_div(c, lower_index(l, region->args.at[down]), number(each));
    Operand column = lower_index(l, region->args.at[across]);
    lower_demand(l, code_eq(c, code_rem(c, column, number(m.c0)), number(0)),
                 format(l->k->pool, "this part of %s starts at {}, inside a fractal", name),
                 column);
    row = code_step(c, row, code_div(c, column, number(m.c0)), m.pitch);
    m.address =
        code_step(c, corner_address(l, region), row, number(m.c0 * dtypes[m.type].bits / 8));
    return m;
}

Mesh matrix_groups(Coder *c, const Matrix *m)
{
    Axis groups = {code_ceil_div(c, m->columns, m->c0), code_mul(c, m->pitch, number(m->c0))};
    Axis elements = {code_mul(c, m->rows, number(m->c0)), number(1)};
    return (Mesh){m->array, m->type, m->address, true, 2, .axes = {groups, elements}};
}

Mesh matrix_rows(const Matrix *m)
{
    Axis rows = {m->rows, number(m->c0)}, columns = {m->columns, number(1)};
    return (Mesh){m->array, m->type, m->address, true, 2, {rows, columns}, true, m->pitch};
}

static Mesh in_pairs(Lowering *l, Mesh mesh)
{
    Axis last = mesh_axis(&mesh, 0);
    if (!is_known_as(last.extent, 2) || !is_known_as(last.stride, 1) || mesh.rank < 3)
        tile_error(l->k, l->loc, "the scales in %s need a last axis of 2",
                   user_name(l->k, mesh.array->name));
    mesh.type = DT_B16;
    mesh.rank--;
    for (size_t d = 0; d < mesh.rank; d++)
        mesh.axes[d].stride = code_div(l->c, mesh.axes[d].stride, number(2));
    return mesh;
}

Mesh matrix_partner(Lowering *l, const Matrix *m, const Expr *region, bool transposed)
{
    Mesh mesh = mesh_of(l, region), shape = matrix_rows(m);
    if (holds_scales(m->array))
        mesh = in_pairs(l, mesh);
    if (m->is_flipped != transposed)
        mesh_transpose(&mesh);
    return mesh_fit(l, mesh, &shape, false);
}
