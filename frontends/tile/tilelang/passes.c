#include "frontends/tile/tilelang/passes.h"

#include "frontends/tile/languages.h"
#include "frontends/tile/passes.h"

#include <string.h>

static bool is_on(const TileKernel *k, const char *attribute)
{
    return attr_number(k, &k->attrs, attribute, 0) != 0;
}

bool tl_is_pto(const TileKernel *k)
{
    return strcmp(attr_word(k, &k->attrs, "target", ""), "pto") == 0;
}

static void run(TileKernel *k, void (*pass)(TileKernel *k), const char *name)
{
    pass(k);
    tile_pass_done(k, name);
}

/* Findings name the pass that was to order the pipes, or the cores, or to place the buffers. */
static void name_passes(TileKernel *k)
{
    bool syncs_cores = is_on(k, "cv_combine") && is_on(k, "cv_sync");
    const char *names =
        format(k->pool, "%s %s %s", is_on(k, "auto_sync") ? "TL_ASCEND_AUTO_SYNC" : "-",
               syncs_cores ? "TL_ASCEND_AUTO_CV_SYNC" : "-",
               is_on(k, "memory_planning") ? "TL_ASCEND_MEMORY_PLANNING" : "-");
    if (strcmp(names, "- - -") != 0)
        attr_set(k, &k->attrs, "sync_pass", expr_word(k, names));
}

static void order_and_place(TileKernel *k)
{
    run(k, tl_pipeline_across_cores, "CrossCorePipeline");
    if (is_on(k, "cv_combine"))
        run(k, tl_combine, "CombineCV");
    if (is_on(k, "cv_combine") && is_on(k, "cv_sync"))
        run(k, tl_sync_cores, "CrossCoreSync");
    else if (is_on(k, "cv_sync"))
        tl_note(k, 0, "TL_ASCEND_AUTO_CV_SYNC does nothing without TL_ASCEND_AUTO_CV_COMBINE");
    run(k, tl_pipeline, "SoftwarePipeline");
    run(k, tl_unroll, "Unroll");
    run(k, tl_plan_memory, "MemoryPlanning");
    if (is_on(k, "auto_sync"))
        run(k, tl_sync_pipes, "SyncInsert");
    if (!attr_find(&k->attrs, "cce_auto_sync"))
        attr_set(k, &k->attrs, "cce_auto_sync", expr_int(k, 1));
    name_passes(k);
}

/* One core's work is written after the other's, so only the pairing of their copies says what the
 * kernel means. The scheduler keeps the flags. */
static void order_cores(TileKernel *k)
{
    run(k, tl_combine, "CombineCV");
    run(k, tl_sync_cores, "CrossCoreSync");
}

void tilelang_passes(TileKernel *k)
{
    size_t own_params = k->params.len;
    int64_t threads = attr_number(k, &k->attrs, "threads", 0);
    k->kind = threads == 1 ? KERNEL_MIX_1_1 : KERNEL_MIX_1_2;
    if (tl_is_pto(k))
        tl_note(k, 0,
                "target=\"pto\" is checked as the Ascend C target lowers it, which may differ");
    run(k, tl_normalize, "Normalize");
    run(k, tl_infer_memories, "InferBufferScope");
    if (!tile_is_scheduled(k))
        run(k, tl_add_tmp, "InjectTmpBuffer");
    if (threads == 2)
        run(k, tl_split_vid, "VidReduction");
    run(k, tl_simplify, "Simplify");
    run(k, tl_vectorize, "LowerParallel");
    run(k, tl_add_workspaces, "WorkspaceReduction");
    if (attr_number(k, &k->attrs, "safe_memory", 1))
        run(k, tl_guard_accesses, "SafeMemoryAccess");
    if (!tile_is_scheduled(k))
        order_and_place(k);
    else if (is_on(k, "cv_combine") && is_on(k, "cv_sync") && tl_reads_ahead(k))
        order_cores(k);
    tl_expand(k);
    tl_join_reshaped(k);
    tl_seal_workspaces(k, own_params);
    tile_pass_done(k, "Expand");
}
