/* tile.c - writes one stage of the DSL as loops over tiles in UB.
 *
 * A tile spans the last two axes. A task is one tile's place along the axes that are kept, and the
 * blocks share the tasks. If the reduced axes do not fit in one tile, each reduction sweeps them,
 * computing its source anew, and so does what is stored of full size. */
#include "frontends/tile/tbe/tbe.h"

#include "isa/number.h"

#include <math.h>
#include <string.h>

enum { LARGEST_TILE = 16384, SMALL_TILE = 2048, SMALLEST_TILE = 128 }; /* elements */

/* Axes that no tensor tells apart count as one. */
typedef struct {
    unsigned bit; /* of one of the stage's axes; 0 for an axis that is only there to make two */
    int64_t size, tile;
    Cut cut;
} Axis;

typedef struct {
    TileKernel *k;
    const Stage *stage;
    Axis axes[MAX_AXES + 2];
    unsigned rank;
    int64_t pitch, sweep; /* the elements of a row in UB; the tiles along the reduced axes */
    const Expr **values;  /* by position among the uses: the region that holds it, or NULL */
    Block *out;
    int64_t bytes; /* that the buffers need, with two versions of those that meet GM */
} Tiler;

static bool belong_together(const Stage *stage, unsigned pair)
{
    bool together = (stage->reduced & pair) == 0 || (stage->reduced & pair) == pair;
    vec_each (use, &stage->uses)
        together &= ((*use)->axes & pair) == 0 || ((*use)->axes & pair) == pair;
    return together;
}

static void merge_axes(Tiler *t)
{
    t->axes[t->rank++] = (Axis){.size = 1};
    t->axes[t->rank++] = (Axis){.size = 1};
    for (unsigned axis = 0; axis < t->stage->rank; axis++) {
        if (axis == 0 || !belong_together(t->stage, 3U << (axis - 1)))
            t->axes[t->rank++] = (Axis){1U << axis, .size = 1};
        t->axes[t->rank - 1].size *= t->stage->shape[axis];
    }
}

static bool is_reduced(const Tiler *t, const Axis *axis)
{
    return axis->bit & t->stage->reduced;
}

static int64_t tiles_along(const Tiler *t, bool reduced)
{
    int64_t count = 1;
    for (const Axis *axis = t->axes; axis < t->axes + t->rank; axis++)
        if (is_reduced(t, axis) == reduced)
            count *= (int64_t)ceil_div((uint64_t)axis->size, (uint64_t)axis->tile);
    return count;
}

/* Whole rows if they fit, but no more of a kept axis than leaves a task for every block. */
static void choose_tile(Tiler *t, int64_t elements)
{
    Axis *rows = &t->axes[t->rank - 2], *columns = rows + 1;
    uint64_t grain = 8, blocks = (uint64_t)MAX(attr_number(t->k, &t->k->attrs, "blocks", 1), 1);
    vec_each (use, &t->stage->uses)
        grain = MAX(grain, BLOCK / dtype_size((*use)->tensor->type));
    for (Axis *axis = t->axes; axis < t->axes + t->rank; axis++)
        axis->tile = 1;
    columns->tile = MIN(columns->size, elements);
    bool is_across = is_reduced(t, rows) || rows->size == 1;
    while (is_across && !is_reduced(t, columns) && (uint64_t)tiles_along(t, false) < blocks &&
           columns->tile > SMALLEST_TILE && columns->tile * rows->size > SMALL_TILE)
        columns->tile = (int64_t)round_up((uint64_t)columns->tile / 2, BLOCK);
    t->pitch = (int64_t)round_up((uint64_t)columns->tile, grain);
    rows->tile = MAX(MIN(rows->size, elements / t->pitch), 1);
    while (!is_across && (uint64_t)tiles_along(t, false) < blocks && rows->tile > 1 &&
           rows->tile * t->pitch > SMALL_TILE)
        rows->tile = (rows->tile + 1) / 2;
    t->sweep = tiles_along(t, true);
}

static void cut_axes(Tiler *t, const Expr *counter, bool reduced)
{
    for (Axis *axis = t->axes + t->rank; axis-- > t->axes;)
        if (is_reduced(t, axis) == reduced)
            axis->cut = tbe_cut(t->k, t->out, t->stage->loc, &counter, axis->size, axis->tile);
}

static void add_call(Tiler *t, Stmt *call)
{
    t->bytes += call->op->scratch ? call->op->scratch(t->k, call) : 0;
    block_add(t->k, t->out, call);
}

#define ADD(t, loc, ...) add_call(t, CALL((t)->k, loc, __VA_ARGS__))

/* For a tensor along those axes. A column is packed. */
static const Expr *new_tile(Tiler *t, const Array *like, unsigned axes)
{
    TileKernel *k = t->k;
    const Axis *rows = &t->axes[t->rank - 2], *columns = rows + 1;
    const Expr *all =
        tbe_buffer(k, t->out, t->stage->loc, user_name(k, like->name), MEM_UB, like->type,
                   axes & rows->bit ? rows->tile : 1, axes & columns->bit ? t->pitch : 1);
    t->bytes += array_bytes(k, all->array) + BLOCK;
    return tbe_corner(k, all, axes & rows->bit ? rows->cut.extent : expr_int(k, 1),
                      axes & columns->bit ? columns->cut.extent : expr_int(k, 1));
}

static const Expr *in_gm(Tiler *t, Array *tensor, unsigned axes, const Expr *tile)
{
    TileKernel *k = t->k;
    Exprs shape = {0}, starts = {0}, extents = {0};
    for (const Axis *axis = t->axes; axis < t->axes + t->rank; axis++) {
        bool has = axes & axis->bit;
        vec_push(k->pool, &shape, expr_int(k, has ? axis->size : 1));
        vec_push(k->pool, &starts, has ? axis->cut.start : expr_int(k, 0));
        vec_push(k->pool, &extents, has ? axis->cut.extent : expr_int(k, 1));
    }
    Array *view = array_view(k, region_whole(k, tensor), tensor->type, shape, t->stage->loc);
    block_add(k, t->out, stmt_buffer(k, view));
    t->bytes += array_bytes(k, tile->array);
    return region_of(k, view, starts, extents);
}

/* A broadcast is left undone for as long as the operations can repeat their operand. */
static bool is_full(const Tiler *t, const Expr *tile, unsigned axes)
{
    const Axis *rows = &t->axes[t->rank - 2], *columns = rows + 1;
    return expr_is(tile->array->shape.at[0], axes & rows->bit ? rows->tile : 1) &&
           expr_is(tile->array->shape.at[1], axes & columns->bit ? t->pitch : 1);
}

static const Expr **slot_of(const Tiler *t, const Use *use)
{
    size_t i = 0;
    while (t->stage->uses.at[i] != use)
        i++;
    return &t->values[i];
}

static const Expr *value_of(Tiler *t, const Use *use);

static const Expr *full_value(Tiler *t, const Use *use)
{
    const Expr *value = value_of(t, use);
    if (is_full(t, value, use->axes))
        return value;
    const Expr *full = new_tile(t, use->tensor, use->axes);
    ADD(t, use->node->loc, "broadcast", full, value);
    return full;
}

/* A tile, or the number that the node has in that place. */
static const Expr *argument(Tiler *t, const Use *use, size_t i, bool may_repeat)
{
    const Use *operand = use->operands[i];
    return !operand     ? use->node->args.at[i]
           : may_repeat ? value_of(t, operand)
                        : full_value(t, operand);
}

static const Expr *mapped(Tiler *t, const Use *use)
{
    enum { NAME = 1, A, B, MODE };
    const Stmt *node = use->node;
    const char *name = node->args.at[NAME]->word;
    bool repeats = use->operands[A] && use->operands[B] &&
                   word_index("add sub mul div max min", name, strlen(name)) >= 0;
    bool is_binary =
        word_index("add sub mul div max min and or xor pow shl shr", name, strlen(name)) >= 0;
    if (!is_binary)
        call_choice(t->k, node, "op",
                    "fill copy cast round exp ln abs neg not relu sqrt rsqrt reciprocal", 0);
    if (is_binary != (node->args.at[B] != NULL) ||
        (!is_binary && (strcmp(name, "fill") == 0) == !!use->operands[A]))
        tile_error(t->k, node->loc, "these are not the operands of %s", name);
    const Expr *b = argument(t, use, B, repeats);
    const Expr *a = argument(t, use, A, repeats && is_full(t, b, use->axes));
    const Expr *dst = new_tile(t, use->tensor, use->axes);
    Stmt *call = b ? CALL(t->k, node->loc, name, dst, a, b) : CALL(t->k, node->loc, name, dst, a);
    if (node->args.at[MODE] && tile_operand_index(call->op, "mode") >= 0)
        call_set_arg(call, "mode", node->args.at[MODE]);
    add_call(t, call);
    return dst;
}

/* With its padding a tile is contiguous, so that one run of bits serves all its rows. */
static const Expr *padded(const Tiler *t, const Expr *tile)
{
    return tile->kind == EXPR_REGION
               ? tbe_corner(t->k, tile, tile->extents.at[0], tile->array->shape.at[1])
               : tile;
}

static const Expr *chosen(Tiler *t, const Use *use)
{
    enum { MODE = 1, LEFT, RIGHT, A, B };
    const Expr *args[B + 1];
    for (size_t i = LEFT; i <= B; i++)
        args[i] = padded(t, argument(t, use, i, false));
    const Expr *dst = new_tile(t, use->tensor, use->axes);
    int64_t bytes = array_bytes(t->k, dst->array) / dtype_size(dst->type) / 8 + BLOCK;
    const Expr *bits = tbe_buffer(t->k, t->out, use->node->loc, "bits", MEM_UB, DT_U8, 1, bytes);
    t->bytes += bytes;
    ADD(t, use->node->loc, "compare", bits, args[LEFT], args[RIGHT], use->node->args.at[MODE]);
    ADD(t, use->node->loc, "select", padded(t, dst), bits, args[A], args[B]);
    return dst;
}

static const struct {
    const char *reduce, *combine;
    double neutral;
} reductions[] = {
    {"reduce_sum", "add", 0},
    {"reduce_prod", "mul", 1},
    {"reduce_max", "max", -INFINITY},
    {"reduce_min", "min", INFINITY},
};

static int reduction_of(const Tiler *t, const Use *use)
{
    return call_choice(t->k, use->node, "op", "sum prod max min", 0);
}

static const Expr *reduced_tile(Tiler *t, const Use *use)
{
    const Expr *value = full_value(t, use->operands[1]);
    unsigned axes = use->operands[1]->axes;
    for (int64_t d = 0; d < 2; d++) {
        const Axis *axis = &t->axes[t->rank - 2 + d];
        if (!is_reduced(t, axis))
            continue;
        axes &= ~axis->bit;
        const Expr *dst = new_tile(t, use->tensor, axes);
        ADD(t, use->node->loc, reductions[reduction_of(t, use)].reduce, dst, value,
            expr_int(t->k, d));
        value = dst;
    }
    return value;
}

/* What follows goes into a loop over the reduced axes, until `t->out` is set back. */
static void begin_sweep(Tiler *t, uint32_t loc)
{
    Stmt *loop = block_add(t->k, t->out, stmt_for(t->k, loc, "part", expr_int(t->k, t->sweep)));
    t->out = &loop->body;
    cut_axes(t, expr_var(t->k, loop->var), true);
    for (size_t i = 0; i < t->stage->uses.len; i++)
        if (t->stage->uses.at[i]->axes & t->stage->reduced)
            t->values[i] = NULL;
}

static const Expr *reduced(Tiler *t, const Use *use)
{
    if (t->sweep == 1)
        return reduced_tile(t, use);
    TileKernel *k = t->k;
    uint32_t loc = use->node->loc;
    const Expr *total = new_tile(t, use->tensor, use->axes);
    uint64_t neutral =
        number_from_double(total->type, reductions[reduction_of(t, use)].neutral, ROUND_RINT);
    ADD(t, loc, "fill", total, expr_constant(k, total->type, neutral));
    Block *outer = t->out;
    begin_sweep(t, loc);
    const Expr *part = reduced_tile(t, use);
    ADD(t, loc, reductions[reduction_of(t, use)].combine, total, total, part);
    t->out = outer;
    return total;
}

static const Expr *loaded(Tiler *t, const Use *use)
{
    const Expr *dst = new_tile(t, use->source, use->axes),
               *src = in_gm(t, use->source, use->axes, dst);
    ADD(t, t->stage->loc, "copy", dst, src);
    return dst;
}

static const Expr *value_of(Tiler *t, const Use *use)
{
    const Expr **slot = slot_of(t, use);
    if (*slot)
        return *slot;
    NodeKind kind = use->node ? (NodeKind)use->node->op->variant : 0;
    bool reduces = kind == NODE_REDUCE && use->operands[1]->axes != use->axes;
    return *slot = !use->node            ? loaded(t, use)
                   : kind == NODE_MAP    ? mapped(t, use)
                   : kind == NODE_CHOOSE ? chosen(t, use)
                   : reduces             ? reduced(t, use)
                                         : value_of(t, use->operands[1]);
}

static bool is_swept(const Tiler *t, const Use *use)
{
    return t->sweep > 1 && use->axes & t->stage->reduced;
}

static void store(Tiler *t, const Use *use)
{
    const Expr *src = full_value(t, use), *dst = in_gm(t, use->tensor, use->axes, src);
    ADD(t, use->node ? use->node->loc : t->stage->loc, "copy", dst, src);
}

static void write_tasks(Tiler *t, Block *out)
{
    const Expr *task;
    bool stores_in_sweep = false;
    t->values = NEW_ARRAY(t->k->pool, const Expr *, t->stage->uses.len);
    t->bytes = 0;
    t->out = tbe_share(t->k, out, t->stage->loc, tiles_along(t, false), &task);
    cut_axes(t, task, false);
    if (t->sweep == 1)
        cut_axes(t, task, true);
    vec_each (use, &t->stage->uses) {
        stores_in_sweep |= is_swept(t, *use) && (*use)->is_stored;
        if (is_swept(t, *use))
            continue;
        value_of(t, *use);
        if ((*use)->is_stored)
            store(t, *use);
    }
    if (stores_in_sweep)
        begin_sweep(t, t->stage->loc);
    vec_each (use, &t->stage->uses)
        if (is_swept(t, *use) && (*use)->is_stored)
            store(t, *use);
}

/* The largest tile with which everything fits side by side. At the smallest, it is left to the
 * scheduler to share memory. */
void tbe_tile(TileKernel *k, const Stage *stage, Block *out)
{
    Tiler t = {.k = k, stage};
    merge_axes(&t);
    for (int64_t elements = LARGEST_TILE;; elements /= 2) {
        Block tasks = {0};
        choose_tile(&t, elements);
        write_tasks(&t, &tasks);
        if (t.bytes <= space_capacity(k, MEM_UB) || elements == SMALLEST_TILE) {
            block_append(k, out, &tasks);
            return;
        }
    }
}
