#include "frontends/tile/a950/mesh.h"

#include "frontends/tile/linear.h"

#include <inttypes.h>
#include <string.h>

static bool is_one(Axis axis)
{
    return is_known_as(axis.extent, 1);
}

static bool differ(Operand a, Operand b)
{
    return is_known(a) && is_known(b) && a.value != b.value;
}

/* A view that is not made from an array is taken at its word. */
static bool starts_block(const TileKernel *k, const Expr *region)
{
    const Array *array = region->array;
    int64_t unit = BLOCK * 8 / dtypes[array->type].bits;
    Linear offset = linear_of(k, region_offset(k, region));
    bool is_derived = array->address && array->address->kind == EXPR_ADDRESS;
    return linear_divide(&offset, unit) && (!is_derived || starts_block(k, array->address));
}

Mesh mesh_of(Lowering *l, const Expr *region)
{
    const Array *array = region->array;
    const char *name = user_name(l->k, array->name);
    if (array_is_fractal(array))
        tile_unsupported(l->k, l->loc, "this use of %s, which lies in fractals", name);
    if (array->shape.len >= MAX_AXES)
        tile_unsupported(l->k, l->loc, "%s, which has more than %d dimensions", name, MAX_AXES - 1);
    Mesh mesh = {array, array->type, code_snapshot(l->c, lower_address(l, region)),
                 starts_block(l->k, region), .rank = array->shape.len};
    for (size_t d = 0; d < mesh.rank; d++) {
        const Expr *extent = region_extent(l->k, region, d);
        int64_t known;
        mesh.axes[d].extent = linear_is_number(l->k, extent, &known)
                                  ? number(known)
                                  : code_snapshot(l->c, lower_index(l, extent));
        mesh.axes[d].stride = code_snapshot(l->c, lower_index(l, array_stride(l->k, array, d)));
    }
    return mesh;
}

static void drop_axis(Mesh *mesh, size_t d)
{
    memmove(&mesh->axes[d], &mesh->axes[d + 1], (--mesh->rank - d) * sizeof(Axis));
}

Mesh mesh_matrix(Lowering *l, const Expr *region)
{
    Mesh mesh = mesh_of(l, region);
    for (size_t d = 0; mesh.rank > 2 && d < mesh.rank;)
        if (is_one(mesh.axes[d]))
            drop_axis(&mesh, d);
        else
            d++;
    if (mesh.rank > 2)
        tile_error(l->k, l->loc, "this part of %s must have at most two dimensions",
                   user_name(l->k, mesh.array->name));
    Axis rows = mesh_axis(&mesh, 1), columns = mesh_axis(&mesh, 0);
    mesh.rank = 2;
    mesh.axes[0] = rows;
    mesh.axes[1] = columns;
    return mesh;
}

/* Each of these two gives `fitted` its strides, or returns false. */

static bool fit_in_order(Mesh *fitted, const Mesh *mesh)
{
    size_t own = 0;
    for (size_t d = 0;; d++) {
        while (own < mesh->rank && is_one(mesh->axes[own]))
            own++;
        if (d == fitted->rank)
            return own == mesh->rank;
        Axis *axis = &fitted->axes[d];
        if (!is_one(*axis) && (own == mesh->rank || differ(axis->extent, mesh->axes[own].extent)))
            return false;
        axis->stride = is_one(*axis) ? number(0) : mesh->axes[own++].stride;
    }
}

static bool fit_from_end(Mesh *fitted, const Mesh *mesh, bool repeats)
{
    for (size_t i = 0; i < MAX(fitted->rank, mesh->rank); i++) {
        Axis own = mesh_axis(mesh, i);
        if (differ(own.extent, mesh_axis(fitted, i).extent) && !(repeats && is_one(own)))
            return false;
        if (i < fitted->rank)
            fitted->axes[fitted->rank - 1 - i].stride = is_one(own) ? number(0) : own.stride;
    }
    return true;
}

static Mesh with_extents(Mesh mesh, const Mesh *shape)
{
    mesh.rank = shape->rank;
    for (size_t d = 0; d < mesh.rank; d++)
        mesh.axes[d] = (Axis){shape->axes[d].extent, number(0)};
    return mesh;
}

Mesh mesh_dense(Coder *c, Mesh mesh, const Mesh *shape)
{
    mesh = with_extents(mesh, shape);
    Operand stride = number(1);
    for (size_t d = mesh.rank; d-- > 0;) {
        mesh.axes[d].stride = stride;
        stride = d ? code_mul(c, stride, mesh.axes[d].extent) : stride;
    }
    return mesh;
}

static bool is_dense(Coder *c, Mesh mesh)
{
    meshes_arrange(c, &mesh, 1, 1, 1);
    return mesh.rank == 1;
}

static const char *extents_text(const Lowering *l, const Mesh *mesh)
{
    Text text = {.pool = l->k->pool};
    for (size_t d = 0; d < mesh->rank; d++) {
        Operand extent = mesh->axes[d].extent;
        text_printf(&text, "%s%s", d ? ", " : "",
                    is_known(extent) ? format(text.pool, "%" PRId64, (int64_t)extent.value) : "?");
    }
    return text_string(&text);
}

Mesh mesh_fit(Lowering *l, Mesh mesh, const Mesh *shape, bool repeats)
{
    Mesh fitted = with_extents(mesh, shape);
    if (fit_in_order(&fitted, &mesh) || fit_from_end(&fitted, &mesh, repeats))
        return fitted;
    if (!is_dense(l->c, mesh) || differ(mesh_pieces(l->c, &mesh, 0), mesh_pieces(l->c, shape, 0)))
        tile_error(l->k, l->loc, "the extents [%s] of %s do not fit the [%s] of %s",
                   extents_text(l, &mesh), user_name(l->k, mesh.array->name),
                   extents_text(l, shape), user_name(l->k, shape->array->name));
    return mesh_dense(l->c, mesh, shape);
}

Mesh mesh_source(Lowering *l, const Expr *source, const Mesh *shape, DType type)
{
    if (source->kind == EXPR_REGION)
        return mesh_fit(l, mesh_of(l, source), shape, true);
    return with_extents((Mesh){.type = type, code_snapshot(l->c, lower_as(l, source, type))},
                        shape);
}

static void swap_axes(Mesh *mesh, size_t a, size_t b)
{
    Axis first = mesh->axes[a];
    mesh->axes[a] = mesh->axes[b];
    mesh->axes[b] = first;
}

void mesh_transpose(Mesh *mesh)
{
    size_t found[2], count = 0;
    for (size_t d = mesh->rank; d-- > 0 && count < 2;)
        if (!is_one(mesh->axes[d]))
            found[count++] = d;
    if (count == 2)
        swap_axes(mesh, found[0], found[1]);
}

static bool are_adjacent(const Mesh *meshes, size_t count, size_t d)
{
    for (size_t i = 0; i < count; i++)
        if (!is_known_as(meshes[i].axes[d].stride, 1))
            return false;
    return true;
}

/* Whether axis d goes on where the next one ends. */
static bool can_join(const Mesh *meshes, size_t count, size_t d)
{
    for (size_t i = 0; i < count; i++) {
        Axis outer = meshes[i].axes[d], inner = meshes[i].axes[d + 1];
        bool is_fixed = is_known(inner.stride) && (is_known(inner.extent) || !inner.stride.value);
        if (meshes[i].is_fractal || !is_fixed ||
            !is_known_as(outer.stride, (int64_t)(inner.extent.value * inner.stride.value)))
            return false;
    }
    return is_known(meshes->axes[d + 1].extent);
}

void meshes_arrange(Coder *c, Mesh *meshes, size_t count, size_t adjacent, size_t rank)
{
    for (size_t d = meshes->rank; d-- > 0;)
        for (size_t i = is_one(meshes->axes[d]) ? 0 : count; i < count; i++)
            drop_axis(&meshes[i], d);
    size_t inner = meshes->rank;
    while (inner > 0 && !are_adjacent(meshes, adjacent, inner - 1))
        inner--;
    for (Mesh *mesh = meshes; mesh < meshes + count; mesh++) {
        if (inner)
            swap_axes(mesh, inner - 1, mesh->rank - 1);
        else
            mesh->axes[mesh->rank++] = (Axis){number(1), number(mesh->array != NULL)};
    }
    for (size_t d = meshes->rank - 1; d-- > 0 && meshes->rank > rank;) {
        if (!can_join(meshes, count, d))
            continue;
        Operand extent = code_mul(c, meshes->axes[d].extent, meshes->axes[d + 1].extent);
        for (size_t i = 0; i < count; i++) {
            drop_axis(&meshes[i], d);
            meshes[i].axes[d].extent = extent;
        }
    }
}

Operand mesh_pieces(Coder *c, const Mesh *mesh, size_t inner)
{
    Operand count = number(1);
    for (size_t i = inner; i < mesh->rank; i++)
        count = code_mul(c, code_max(c, count, number(0)), mesh_axis(mesh, i).extent);
    return count;
}

Operand mesh_piece(Coder *c, const Mesh *mesh, size_t inner, Operand index)
{
    Operand address = mesh->address;
    for (size_t i = inner; i < mesh->rank; i++) {
        Axis axis = mesh_axis(mesh, i);
        bool is_last = i + 1 == mesh->rank;
        address = code_step(c, address, is_last ? index : code_rem(c, index, axis.extent),
                            mesh_bytes(c, mesh, axis.stride));
        index = is_last ? index : code_div(c, index, axis.extent);
    }
    return address;
}

Operand mesh_bytes(Coder *c, const Mesh *mesh, Operand count)
{
    int64_t bits = mesh->type ? dtypes[mesh->type].bits : 1;
    return bits < 8 ? code_ceil_div(c, count, 8 / bits) : code_mul(c, count, number(bits / 8));
}

bool mesh_rows_are_aligned(Coder *c, const Mesh *mesh)
{
    bool aligned = mesh->is_aligned;
    for (size_t i = 1; i < mesh->rank && aligned; i++) {
        Operand stride = mesh_axis(mesh, i).stride;
        aligned = is_known(stride) && mesh_bytes(c, mesh, stride).value % BLOCK == 0;
    }
    return aligned;
}

void lower_demand(Lowering *l, Operand condition, const char *text, Operand value)
{
    const char *hole = strstr(text, "{}");
    if (is_known_as(condition, 0) && is_known(value))
        tile_error(l->k, l->loc, "%.*s%" PRId64 "%s", (int)(hole - text), text,
                   (int64_t)value.value, hole + 2);
    CODE_UNLESS (l->c, condition)
        code_report(l->c, "illegal_operand", text, value, value);
}
