/* dialect.h - TileLang's operations, and what its passes can see of a statement. */
#ifndef ASCSIM_FRONTENDS_TILE_TILELANG_DIALECT_H
#define ASCSIM_FRONTENDS_TILE_TILELANG_DIALECT_H

#include "frontends/tile/linear.h"
#include "frontends/tile/walk.h"

typedef struct Expander Expander;

enum {
    TL_SAME_SIZE = 1, /* dst and the sources must have as many elements */
    TL_HALVED = 2,    /* threads=2 halves its count */
    TL_BY_SRC = 4,    /* its count is that of src, not dst */
    TL_TO_END = 8,    /* it has no count, and runs to the end of src's buffer */
};

typedef struct {
    void (*expand)(Expander *x, const Stmt *call);
    const char *core;
    unsigned traits;
    const char *sizes_tmp; /* an operand */
    int64_t quarters;
} TlOp;

/* NULL unless the statement is a call of tl.SOMETHING. */
const TlOp *tl_op(const Stmt *stmt);

/* As the user wrote it: "T.tile.add". */
const char *tl_name(const TileKernel *k, const Stmt *call);

/* The operand whose elements a vector operation counts. */
const char *tl_counted(const Stmt *call);

/* A remark, made once however often a pass has copied the statement. */
void tl_note(const TileKernel *k, uint32_t loc, const char *text);

/* The buffer with storage that an array lies in. */
Array *tl_root(const TileKernel *k, Array *array);

typedef struct {
    Array *buffer;  /* a root */
    const Expr *at; /* a region or an element */
    bool reads, writes;
    bool is_operand; /* and not a load or store of the scalar unit */
} Access;

typedef Vec(Access) Accesses;

/* Of the statement itself; and of all in a block, in order. */
Accesses tl_accesses(const TileKernel *k, const Stmt *stmt);
Accesses tl_block_accesses(TileKernel *k, const Block *block);

/* Whether nothing outside the loop touches the buffer. */
bool tl_is_local(TileKernel *k, const Stmt *loop, const Array *buffer);

/* The kind of core that has the call's first on-chip operand; CORE_KINDS if there is none. */
CoreKind tl_side(const Stmt *call);

/* The GM operand of a copy, if its name has "workspace" in it; else NULL. */
Array *tl_workspace(const TileKernel *k, const Stmt *stmt);

/* To the real compiler a variable of T.alloc_var is a buffer too. */
bool tl_loads(const TileKernel *k, const Expr *expr);

/* Whether it is a `let` that the real compiler keeps. It writes out the others at each use. */
bool tl_is_binding(const Stmt *stmt);

/* In bytes from the start of the root. */
const Expr *tl_offset(const TileKernel *k, const Expr *region);
const Expr *tl_bytes(const TileKernel *k, DType type, const Expr *count);

/* From the same start, with these extents in the last dimensions and 1 in the others. */
const Expr *tl_resized(const TileKernel *k, const Expr *start, Exprs extents);

/* Of a list, counting from 0 for the last; 1 if the list is too short. */
const Expr *tl_last(const TileKernel *k, const Exprs *sizes, size_t back);

/* Likewise, of the shape of the buffer that a region lies in. */
const Expr *tl_dimension(const TileKernel *k, const Expr *region, size_t back);

/* A copy of the list with one item replaced. */
Exprs tl_with(const TileKernel *k, Exprs list, size_t index, const Expr *item);

/* Fails unless the value is a constant. */
int64_t tl_number(const TileKernel *k, const Stmt *stmt, const Expr *value, const char *what);

const Expr *tl_trips(const TileKernel *k, const Stmt *loop);

/* Declares it before all else. Not while the kernel's body is being rewritten. */
void tl_declare(TileKernel *k, Array *array);

/* A buffer in UB, still to be declared. */
Array *tl_temporary(TileKernel *k, const char *name, DType type, Exprs shape, uint32_t loc);

/* Moves a root to the start of a new one, which takes over its name and address and is returned. */
Array *tl_rehouse(TileKernel *k, Array *array, Exprs shape);

/* Makes room for several copies of a root, one after another. */
void tl_add_versions(TileKernel *k, Array *buffer, int64_t versions);

/* Has the block use one of them. An element that is an operand follows only in the operations
 * that `scalars` lists, as in "tl.add tl.mul". */
void tl_use_version(TileKernel *k, Block *block, Array *buffer, const Expr *version,
                    const char *scalars);

#endif
