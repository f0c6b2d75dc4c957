/* formulas.c - the element-wise operations that take several instructions. */
#include "frontends/lib/functions.h"
#include "frontends/tile/ops/elementwise.h"

/* The storage that an array lies in; NULL if that is not plain to see. */
static const Array *storage_of(const Array *array)
{
    while (array && array_is_view(array))
        array = array->address->kind == EXPR_ADDRESS ? array->address->array : NULL;
    return array;
}

static bool may_be_in_place(const Stmt *call)
{
    const Array *dst = storage_of(call->args.at[DST]->array);
    const Array *src = storage_of(call->args.at[A]->array);
    return !dst || !src || dst == src;
}

static DType lane_type(const Stmt *call)
{
    return call->op->variant == FUNCTION_XOR ? DT_U16 : type_of(call);
}

static size_t sources_of(Function function)
{
    return function >= FUNCTION_POW ? 2 : 1;
}

/* A piece of this size keeps the start of each instruction a small part of its time. */
enum { PIECE = 1024 };

/* Never more than the vendor's routine is given, unless no piece would fit in that. */
int64_t formula_scratch(const TileKernel *k, const Stmt *call)
{
    Function function = (Function)call->op->variant;
    if ((function == FUNCTION_ROUND && type_of(call) == DT_F32) ||
        (function == FUNCTION_SILU && !may_be_in_place(call)))
        return 0;
    int64_t count = count_limit(k, call->args.at[DST]);
    count = count < 0 ? PIECE : count;
    int64_t bytes = count * dtype_size(type_of(call));
    int64_t usual = function == FUNCTION_XOR || function == FUNCTION_ROUND ? bytes : 2 * bytes;
    int64_t values = sources_of(function) == 2 ? value_scratch(call) : 0;
    return MAX(
        function_scratch(k->pool, function, lane_type(call), 1) + values,
        MIN(usual / BLOCK * BLOCK, function_scratch(k->pool, function, lane_type(call), PIECE)));
}

static void formula(const Slab *s, const void *context)
{
    (void)context;
    Lowering *l = s->l;
    const Stmt *call = s->call;
    Function function = (Function)call->op->variant;
    Scratch scratch = lower_scratch(l, call);
    DType type = lane_type(call);
    Rounding rounding =
        (Rounding)(call_choice(l->k, call, "mode", "rint floor ceil away trunc", 0) + ROUND_RINT);
    Rows rows[3] = {s->rows[DST]};
    for (size_t i = 1; i <= sources_of(function); i++)
        rows[i] = source_rows(s, i, call->args.at[i], &scratch);
    if (function == FUNCTION_ROUND && type == DT_F32)
        vec_apply(l->c, (VecOp){OP_vconv, type, .option = rounding}, s->grid, rows);
    else if (function == FUNCTION_SILU && !may_be_in_place(call))
        vec_logistic(l->c, type, s->grid, rows[DST], rows[A], rows[A]);
    else
        vec_function(l->c, function, type, rounding, as_lanes(s, type), rows, scratch);
}

void lower_formula(Lowering *l, const Stmt *call)
{
    Function function = (Function)call->op->variant;
    need_source_types(l, call, sources_of(function),
                      function == FUNCTION_XOR   ? INTEGER_TYPES
                      : function == FUNCTION_POW ? FLOAT_TYPES " s32"
                                                 : FLOAT_TYPES);
    Nest nest = nest_of_sources(l->k, call, sources_of(function), sources_of(function) == 2);
    if (nest_is_column(&nest, A) || nest_is_column(&nest, B))
        tile_error(l->k, l->loc, "%s cannot repeat a column; broadcast it first", call->op->name);
    run_in_ub(l, call, &nest, formula, NULL);
}

int64_t sigmoid_scratch(const TileKernel *k, const Stmt *call)
{
    (void)k;
    (void)call;
    return BLOCK;
}

static void sigmoid(const Slab *s, const void *context)
{
    (void)context;
    DType type = type_of(s->call);
    Rows one = vec_constant(s->l->c, type, lower_scratch(s->l, s->call).address,
                            typed_number(s->l, type, 1));
    vec_logistic(s->l->c, type, s->grid, s->rows[DST], s->rows[A], one);
}

void lower_sigmoid(Lowering *l, const Stmt *call)
{
    need_source_types(l, call, 1, FLOAT_TYPES);
    run_plain(l, call, 1, sigmoid, NULL);
}
