/* passes.h - the passes of the TileLang-Ascend compiler. Each does what the real one does, its
 * mistakes included, so that a verdict on our kernel holds for the real one. */
#ifndef ASCSIM_FRONTENDS_TILE_TILELANG_PASSES_H
#define ASCSIM_FRONTENDS_TILE_TILELANG_PASSES_H

#include "frontends/tile/tilelang/dialect.h"

bool tl_is_pto(const TileKernel *k);

/* Does what the Python calls do at once, and moves the declarations of buffers to the top. */
void tl_normalize(TileKernel *k);

void tl_infer_memories(TileKernel *k);
void tl_add_tmp(TileKernel *k);

/* Under threads=2, gives each vector core half of the work. */
void tl_split_vid(TileKernel *k);

void tl_simplify(TileKernel *k);
void tl_vectorize(TileKernel *k);

/* Routes copies between the cores through new parameters, which have a row for each block. Once no
 * pass needs that, the second function declares just one row of those from `first` on. */
void tl_add_workspaces(TileKernel *k);
void tl_seal_workspaces(TileKernel *k, size_t first);

void tl_guard_accesses(TileKernel *k);
void tl_pipeline_across_cores(TileKernel *k);

/* The second is for a kernel that the first has split. */
void tl_combine(TileKernel *k);
void tl_sync_cores(TileKernel *k);

/* Whether a workspace is read before it is written, in the order of the source. */
bool tl_reads_ahead(TileKernel *k);

void tl_pipeline(TileKernel *k);

/* Unrolls the loops that are marked or run once, simplifies, and drops what does nothing. */
void tl_unroll(TileKernel *k);

void tl_plan_memory(TileKernel *k);

/* The bytes that the planner sets aside for a buffer. */
int64_t tl_room(const TileKernel *k, const Array *buffer);

void tl_sync_pipes(TileKernel *k);

/* Two shapes of one size and type at one annotated address are a way to reshape, not a reuse. */
void tl_join_reshaped(TileKernel *k);

/* Replaces TileLang's operations with core ones. */
void tl_expand(TileKernel *k);

#endif
