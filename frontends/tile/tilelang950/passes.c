#include "frontends/tile/tilelang950/passes.h"

#include "frontends/tile/languages.h"
#include "frontends/tile/passes.h"

static void lower_nothing(Lowering *l, const Stmt *call)
{
    (void)l, (void)call;
}

/* tl950.renew tells the scheduler that the region's old content is no longer needed. */
// clang-format off
static const TileOp tl950_ops[] = {
    {"tl950.copy", "dst:w src:r dual:v? transpose:v? pad:v? unit_flag:v? subblock:v?", PIPE_BY_PATH,
     NULL, 0, NULL},
    {"tl950.gemm", "c:u a:r b:r transpose_a:v transpose_b:v init:v unit_flag:v?", PIPE_M,
     NULL, 0, NULL},
    {"tl950.reduce", "dst:u src:r kind:k axis:v clear:v", PIPE_V, NULL, 0, NULL},
    {"tl950.map",    "dst:w formula:k sources:x*",        PIPE_V, tl950_map, 0, NULL},
    {"tl950.renew",  "dst:w",                             PIPE_S, lower_nothing, 0, NULL},
    {0},
};
// clang-format on

const TileOp *const tl950_tables[] = {tl950_ops, NULL};

/* A block has two vector cores only if the kernel can tell them apart. */
static KernelKind kind_of(TileKernel *k)
{
    bool cube = false, vector = false, signals = false;
    int64_t sids = attr_number(k, &k->attrs, "sids", 0);
    Block all = block_all(k, &k->body);
    vec_each (at, &all) {
        const Array *array = (*at)->kind == STMT_BUFFER ? (*at)->array : NULL;
        bool is_dual = is_call(*at, "tl950.copy") && call_number(k, *at, "dual", 0);
        if (is_dual && sids == 1)
            tile_error(k, (*at)->loc, "T.dual_copy needs two vector cores");
        sids = sids ? sids : is_dual || is_scope(*at, "aiv") ? 2 : 0;
        vector |= array && array->space == MEM_UB;
        cube |=
            is_scope(*at, "aic") || (array && array_is_on_chip(array) && array->space != MEM_UB);
        signals |= call_opcode(*at) == OP_ffts_cross_core_sync;
    }
    if (sids || (cube && vector))
        return sids == 2 ? KERNEL_MIX_1_2 : KERNEL_MIX_1_1;
    if (signals)
        return cube ? KERNEL_MIX_1_0 : KERNEL_MIX_0_1;
    return cube ? KERNEL_AIC : KERNEL_AIV;
}

/* Upstream's kernels may have the second vector core call its flag k what the cube core calls it.
 */
static void wrap_flag_ids(TileKernel *k, const Stmt *scope)
{
    enum { IDS = 16 };
    Block all = block_all(k, &scope->body);
    vec_each (at, &all)
        if (call_opcode(*at) == OP_set_intra_block || call_opcode(*at) == OP_wait_intra_block)
            call_set_arg(*at, "id", OP_INT(k, rem, call_arg(*at, "id"), IDS));
}

static bool has_registers(TileKernel *k, const Stmt *scope)
{
    Block all = block_all(k, &scope->body);
    vec_each (stmt, &all)
        if (call_opcode(*stmt) != OP_COUNT && ops[call_opcode(*stmt)].group == GROUP_REGISTER)
            return true;
    return false;
}

/* Whether the nodes name only the function's own variables. */
static bool are_own(TileKernel *k, const Stmt *function, Exprs nodes)
{
    Block inside = block_all(k, &function->body);
    vec_each (node, &nodes) {
        const Var *var = (*node)->var;
        bool is_known = !var;
        vec_each (stmt, &inside)
            is_known = is_known || (*stmt)->var == var;
        if (!is_known)
            return false;
    }
    return true;
}

static bool always_goes_one_way(TileKernel *k, const Stmt *function)
{
    Block inside = block_all(k, &function->body);
    vec_each (stmt, &inside)
        if ((*stmt)->kind != STMT_CALL && !are_own(k, function, stmt_nodes(k, *stmt)))
            return false;
    return true;
}

static size_t writes_of(const Accesses *accesses, const Array *buffer)
{
    size_t count = 0;
    vec_each (access, accesses)
        count += access->buffer == buffer && access->writes;
    return count;
}

/* What a store of registers covers is not known. But a buffer that this function alone writes, in
 * the same places each time and before it reads any, carries nothing from one run to the next. */
static void renew_results(TileKernel *k, Stmt *function, const Accesses *everywhere)
{
    Accesses own = tl_block_accesses(k, &function->body);
    Block body = {0};
    vec_each (first, &own) {
        bool renews =
            first->writes && writes_of(&own, first->buffer) == writes_of(everywhere, first->buffer);
        vec_each (other, &own)
            if (other->buffer == first->buffer)
                renews = renews && other >= first && are_own(k, function, expr_nodes(k, other->at));
        if (renews)
            block_add(k, &body,
                      CALL(k, function->loc, "tl950.renew", region_whole(k, first->buffer)));
    }
    block_append(k, &body, &function->body);
    function->body = body;
}

static void lower_vector_blocks(TileKernel *k)
{
    Accesses everywhere = tl_block_accesses(k, &k->body);
    Block all = block_all(k, &k->body);
    vec_each (at, &all) {
        if (!is_scope(*at, "vf"))
            continue;
        if (has_registers(k, *at)) {
            if (always_goes_one_way(k, *at))
                renew_results(k, *at, &everywhere);
        } else {
            tl950_vectorize(k, *at);
            (*at)->word = "task";
        }
    }
    all = block_all(k, &k->body);
    vec_each (stmt, &all)
        if (attr_find(&(*stmt)->attrs, "parallel"))
            tile_unsupported(k, (*stmt)->loc,
                             "T.Parallel outside T.SimtVF and T.SimdVF, or beside T.simd,");
}

/* A fill may be meant to outlast later, shorter writes. Upstream then fills each version; here the
 * buffer keeps one unless every iteration fills it. */
static void mark_filled(TileKernel *k)
{
    Block all = block_all(k, &k->body);
    vec_each (at, &all) {
        if (!is_call(*at, "fill"))
            continue;
        Attrs *attrs = &tl_root(k, (*at)->args.at[0]->array)->attrs;
        int64_t versions = attr_number(k, attrs, "versions", 0);
        attr_set(k, attrs, "filled", expr_int(k, 1));
        attr_remove(k, attrs, "versions");
        if (versions)
            attr_set(k, attrs, "max_versions", expr_int(k, versions));
    }
}

static void expand(TileKernel *k, void *bounds, Stmt *stmt, Block *out)
{
    if (is_scope(stmt, "aiv"))
        wrap_flag_ids(k, stmt);
    if (is_call(stmt, "tl950.copy"))
        tl950_copy(bounds, stmt, out);
    else if (is_call(stmt, "tl950.gemm"))
        tl950_gemm(k, stmt, out);
    else if (is_call(stmt, "tl950.reduce"))
        tl950_reduce(k, stmt, out);
    else
        block_add(k, out, stmt);
}

/* The scheduler wants buffers declared outside the tasks and conditions that use them. */
static void take_storage(TileKernel *k, void *declarations, Stmt *stmt, Block *out)
{
    bool is_storage = stmt->kind == STMT_BUFFER && !array_is_view(stmt->array);
    block_add(k, is_storage ? declarations : out, stmt);
}

static void drop_hints(TileKernel *k, void *context, Stmt *stmt, Block *out)
{
    (void)context;
    if (!is_call(stmt, "assume_no_conflict") && !is_call(stmt, "assume_conflict"))
        block_add(k, out, stmt);
}

void tl950_passes(TileKernel *k)
{
    k->kind = kind_of(k);
    tl950_floor_divisions(k);
    tl950_lay_out(k);
    tile_pass_done(k, "InferLayouts");
    lower_vector_blocks(k);
    tile_pass_done(k, "LowerParallel");

    mark_filled(k);
    Bounds bounds = bounds_of(k);
    Block declarations = {0};
    block_rewrite(k, &k->body, expand, &bounds);
    block_rewrite(k, &k->body, take_storage, &declarations);
    block_append(k, &declarations, &k->body);
    k->body = declarations;
    if (!tile_is_scheduled(k))
        block_rewrite(k, &k->body, drop_hints, NULL);
    tile_pass_done(k, "LowerTileOps");
}
