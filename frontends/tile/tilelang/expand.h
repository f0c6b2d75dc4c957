/* expand.h - from TileLang's operations to core ones, as its templates and code generator do it.
 * They know an operand only by where it starts, so each is given a view of the shape they assume.
 */
#ifndef ASCSIM_FRONTENDS_TILE_TILELANG_EXPAND_H
#define ASCSIM_FRONTENDS_TILE_TILELANG_EXPAND_H

#include "frontends/tile/tilelang/bounds.h"

enum { REPEAT_BYTES = 256 };

struct Expander {
    TileKernel *k;
    Bounds bounds;
    Block *out;
    uint32_t loc;    /* of the call in hand */
    CoreKind core;   /* CORE_KINDS outside any scope */
    Array *scratch;  /* for what the real compiler's own scratch cannot hold */
    Array *stage[2]; /* all of L0A and L0B, which gemm_v0 helps itself to */
};

Stmt *tl_emit(Expander *x, Stmt *stmt);
#define EMIT_CALL(x, name, ...) tl_emit(x, CALL((x)->k, (x)->loc, name, __VA_ARGS__))

/* Names the value, unless it is a constant. */
const Expr *tl_let(Expander *x, const char *name, const Expr *value);

/* The location of what the call does unasked. */
uint32_t tl_inside(Expander *x, const Stmt *call);

/* Hidden sync, which is left out for the scheduler. The second is a set and its wait. */
void tl_hide(Expander *x, Stmt *sync);
void tl_hand_over(Expander *x, const Stmt *call, Pipe from, Pipe to, int64_t id);

/* Each declares a view from the start of the region, and returns all of it. The first does without
 * if it can. A pitch is in elements. */
const Expr *tl_flat(Expander *x, const Expr *start, const Expr *count);
const Expr *tl_retyped(Expander *x, const Expr *start, DType type, const Expr *count);
const Expr *tl_rows(Expander *x, const Expr *start, const Expr *rows, const Expr *columns,
                    const Expr *pitch);

/* The elements in whole blocks that hold so many. */
const Expr *tl_padded(const TileKernel *k, DType type, const Expr *count);

/* Gives a core call the `tmp` of ours, or other scratch if that is too small. */
void tl_lend_tmp(Expander *x, Stmt *core, const Stmt *call);

/* Emits a core call for ours, with scratch. */
Stmt *tl_emit_core(Expander *x, const Stmt *call, const char *name, Exprs args);

/* The elements that a vector call works on; and those from a region's start to its buffer's end. */
const Expr *tl_count(const TileKernel *k, const Stmt *call);
const Expr *tl_rest(const TileKernel *k, const Expr *region);

const Expr *tl_word(const TileKernel *k, const char *words, int index);

typedef void Expansion(Expander *x, const Stmt *call);

/* expand.c */
Expansion tl_sync_all, tl_cross_set, tl_cross_wait, tl_deq_scale, tl_print, tl_dump, tl_clean_cache;

/* expand_copy.c and expand_cube.c */
Expansion tl_move, tl_cube_move, tl_gemm, tl_mma;

/* expand_vector.c */
Expansion tl_elementwise, tl_arithmetic, tl_indices, tl_cast, tl_compare, tl_select, tl_reduce,
    tl_total, tl_row_sums, tl_broadcast, tl_transpose, tl_by_row;

/* expand_lanes.c */
Expansion tl_brcb, tl_by_block, tl_fill_lanes, tl_gather, tl_gather_mask, tl_sort, tl_init_sort,
    tl_same;

/* The part of a copy's GM operand that lies within its tensor, in its last two dimensions that
 * have an extent. */
typedef struct {
    const Expr *rows, *columns;
    size_t row_dimension; /* SIZE_MAX if there is none */
} Clipped;

Clipped tl_clip(Expander *x, const Expr *gm);

/* Whether it is smaller, or else larger, than the tile. */
const Expr *tl_is_tail(const TileKernel *k, const Clipped *clipped, const Expr *rows,
                       const Expr *columns);

/* The rows that the templates take an on-chip operand of a copy to have. */
const Expr *tl_tile_rows(const TileKernel *k, const Expr *region);

#endif
