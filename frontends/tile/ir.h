/* ir.h - the tile IR: a kernel as structured code over regions of buffers.
 *
 * Expressions never change once made, so they may be shared. Statements belong to one block, and
 * passes rewrite blocks in place. A variable or buffer is known from its declaration to the end of
 * the kernel, whatever block declared it. Everything lives in the kernel's pool. */
#ifndef ASCSIM_FRONTENDS_TILE_IR_H
#define ASCSIM_FRONTENDS_TILE_IR_H

#include "base/map.h"
#include "frontends/tile/tile.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct TileOp TileOp;
typedef Vec(const Expr *) Exprs;
typedef Vec(Stmt *) Block;

/* name=value or name=(value, ...): what a language has to say to its passes. */
typedef struct {
    const char *name;
    Exprs values;
} Attr;

typedef Vec(Attr) Attrs;

typedef struct {
    const char *name; /* unique; the user's name, and maybe a dot and a number */
    uint32_t id;      /* variables and buffers are numbered together, from 0 */
    DType type;
    bool is_mutable;
    const Expr *value; /* of a `let` */
} Var;

/* A Memory, or one of these. The last two stand for a memory that a pass has yet to infer. */
typedef unsigned Space;
enum { SPACE_PRIVATE = MEM_COUNT, SPACE_SHARED, SPACE_FRAGMENT };
#define SPACE_WORDS MEMORY_WORDS " UB1 private shared fragment"

/* Of the last two dimensions. In a fractal layout the first letter is the order of the fractals and
 * the second the order within one; Z is by rows and N by columns. */
typedef enum { LAYOUT_ND, LAYOUT_DN, LAYOUT_NZ, LAYOUT_ZN, LAYOUT_ZZ, LAYOUT_NN } TileLayout;
#define LAYOUT_WORDS "nd dn nz zn zz nn"

/* An array. A parameter or a buffer with a constant address or none has storage of its own. Any
 * other is a view: its address, shape and strides are worked out where it is declared. */
typedef struct {
    const char *name;
    uint32_t id, loc;
    Space space;
    DType type;
    Exprs shape;
    Exprs strides; /* in elements, for LAYOUT_ND; none if the buffer is dense */
    TileLayout layout;
    const Expr *address; /* NULL until memory is planned */
    bool is_param;
    Attrs attrs;
} Array;

typedef enum {
    EXPR_CONSTANT,
    EXPR_VAR,
    EXPR_OP,      /* a scalar instruction on its args; or a vector one, for a pass to vectorise */
    EXPR_ELEMENT, /* array[args]: a load, or as an operand the start of something */
    EXPR_ADDRESS, /* &array[args] */
    EXPR_REGION,  /* array[args +: extents]; only as an operand */
    EXPR_WORD,    /* a string; only as an operand */
} ExprKind;

struct Expr {
    ExprKind kind;
    DType type;
    uint64_t bits;
    const Var *var;
    Opcode op;
    Array *array;
    Exprs args, extents;
    const char *word;
    unsigned height; /* of the tree, which is limited so that recursion is safe */
};

typedef enum {
    STMT_LET,    /* declares var = args[0] */
    STMT_SET,    /* var = args[0], for a mutable one */
    STMT_BUFFER, /* declares the array */
    STMT_STORE,  /* args[0] = args[1] */
    STMT_CALL,   /* op(args), in the order of its operands; NULL where one is left out */
    STMT_FOR,    /* var from args[0] up to (or down to) args[1] by args[2], each evaluated once */
    STMT_WHILE,  /* args[0] */
    STMT_IF,     /* args[0], body, other */
    STMT_SCOPE,  /* word: "aic" and "aiv" run on that core only; others are for passes */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,
} StmtKind;

struct Stmt {
    StmtKind kind;
    uint32_t loc;
    Var *var;
    Array *array;
    const TileOp *op;
    const char *word;
    Exprs args;
    Attrs attrs; /* of a loop or scope */
    Block body, other;
};

typedef struct {
    Var *var; /* one of the two */
    Array *array;
} TileParam;

typedef struct {
    Pool *pool;
    const char *name, *origin;
    const Family *family;
    Language language;
    KernelKind kind;
    Attrs attrs;
    Vec(TileParam) params;
    Block body;
    Vec(Loc) locs; /* location i is at[i - 1] */

    const TileOptions *options;
    Text *remarks;
    uint32_t ids; /* of variables and buffers so far */
    Map names;
    Map ops;         /* by name, those that have been looked up */
    unsigned passes; /* that have run */
} TileKernel;

/* Whether the scheduler is to do all sync and placing. */
bool tile_is_scheduled(const TileKernel *k);

/* Messages. `loc` may be 0. */
_Noreturn void tile_error(const TileKernel *k, uint32_t loc, const char *format, ...)
    PRINTF_LIKE(3);
_Noreturn void tile_unsupported(const TileKernel *k, uint32_t loc, const char *format, ...)
    PRINTF_LIKE(3);
void tile_remark(const TileKernel *k, uint32_t loc, const char *format, ...) PRINTF_LIKE(3);

/* The user's own frame, or NULL. */
const Loc *tile_user_loc(const TileKernel *k, uint32_t loc);

/* The location of what a pass adds at `loc`. Findings quote the phrase: "inside T.gemm_v0". */
uint32_t tile_made_loc(TileKernel *k, uint32_t loc, const char *phrase);

/* Both make the name unique. */
Var *var_new(TileKernel *k, const char *name, DType type);
Array *array_new(TileKernel *k, const char *name, Space space, DType type, uint32_t loc);

Array *array_copy(TileKernel *k, const Array *array); /* another, with the same description */

/* The name as the user wrote it. */
const char *user_name(const TileKernel *k, const char *name);
const char *space_name(const TileKernel *k, Space space);

/* NULL if absent. The number and the word fail unless the attribute is one. */
const Exprs *attr_find(const Attrs *attrs, const char *name);
int64_t attr_number(const TileKernel *k, const Attrs *attrs, const char *name, int64_t otherwise);
const char *attr_word(const TileKernel *k, const Attrs *attrs, const char *name,
                      const char *otherwise);
void attr_set(TileKernel *k, Attrs *attrs, const char *name, const Expr *value);
void attr_remove(TileKernel *k, Attrs *attrs, const char *name);

#define EXPRS(k, ...) \
    exprs_of(k, (const Expr *const[]){__VA_ARGS__}, COUNT_OF(((const Expr *const[]){__VA_ARGS__})))
Exprs exprs_of(const TileKernel *k, const Expr *const *items, size_t count);

/* Statements. op.h makes calls. */
Stmt *stmt_new(TileKernel *k, StmtKind kind, uint32_t loc);
Stmt *stmt_let(TileKernel *k, uint32_t loc, const char *name, const Expr *value);
Stmt *stmt_var(TileKernel *k, uint32_t loc, const char *name, const Expr *value);
Stmt *stmt_set(TileKernel *k, uint32_t loc, Var *var, const Expr *value);
Stmt *stmt_buffer(TileKernel *k, Array *array);
Stmt *stmt_for(TileKernel *k, uint32_t loc, const char *name, const Expr *trips); /* from 0, by 1 */
Stmt *stmt_if(TileKernel *k, uint32_t loc, const Expr *condition);
Stmt *stmt_scope(TileKernel *k, uint32_t loc, const char *word);
bool is_scope(const Stmt *stmt, const char *word);

/* Returns the statement. */
Stmt *block_add(TileKernel *k, Block *block, Stmt *stmt);
void block_append(TileKernel *k, Block *block, const Block *more);

/* Each declares a name at the end of the block, and returns what it stands for. */
const Expr *block_let(TileKernel *k, Block *block, uint32_t loc, const char *name,
                      const Expr *value);
Array *block_buffer(TileKernel *k, Block *block, uint32_t loc, const char *name, Space space,
                    DType type, Exprs shape);

#endif
