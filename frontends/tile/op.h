/* op.h - tile operations. A row of a table defines one: its operands, its pipe and its lowering.
 * Passes know an operation only by that row.
 *
 * Operands are written "dst:w a:r b:x relu:v?", a name and a role each:
 *
 *     r, w, u   a region that is read, written in full, or updated
 *     t         a region of scratch memory, whose content matters neither before nor after
 *     v, k      a value; a string
 *     x         a region that is read, or a value
 *     a         anything; a region counts as updated
 *
 * A `?` makes an operand optional, and a `*` lets the last one repeat any number of times. In the
 * place of a region, an element is the start of something whose extent is not stated.
 *
 * Each instruction is an operation too, as isa.MNEMONIC, with the operands of its form and then
 * `type` and `source_type`. It takes a region for an address, a string for a choice and a mutable
 * variable for a result. That is how sync is written: isa.set_flag("MTE2", "V", 0). */
#ifndef ASCSIM_FRONTENDS_TILE_OP_H
#define ASCSIM_FRONTENDS_TILE_OP_H

#include "frontends/tile/array.h"

typedef struct Lowering Lowering;

/* The pipe of a copy or a fill, which follows from the memories of its first two operands. */
#define PIPE_BY_PATH PIPE_ALL

struct TileOp {
    const char *name, *operands;
    Pipe pipe;
    void (*lower)(Lowering *l, const Stmt *call); /* NULL if a pass must replace the call */
    int variant;                                  /* for a lowering that serves several rows */
    int64_t (*scratch)(const TileKernel *k, const Stmt *call); /* the bytes of its `t` operand */
};

/* A table ends with a row of zeros, and a list of tables with NULL. The first of a name wins. */
extern const TileOp *const a2_tables[], *const a950_tables[];

typedef struct {
    const char *name;
    int length;
    char role;
    bool optional, repeats;
} TileOperand;

/* Returns false past the last. */
bool tile_operand(const TileOp *op, size_t index, TileOperand *operand);
int tile_operand_index(const TileOp *op, const char *name); /* -1 if there is none */

/* Operands that are left out at the end are NULL, as those given as NULL are. */
Stmt *stmt_call(TileKernel *k, uint32_t loc, const char *name, Exprs args);
#define CALL(k, loc, name, ...) stmt_call(k, loc, name, EXPRS(k, __VA_ARGS__))

/* isa.set_flag or isa.wait_flag; and isa.pipe_barrier. */
Stmt *stmt_flag(TileKernel *k, uint32_t loc, Opcode op, Pipe from, Pipe to, const Expr *id);
Stmt *stmt_barrier(TileKernel *k, uint32_t loc, Pipe pipe);

bool is_call(const Stmt *stmt, const char *name);

/* The instruction of an isa. call; OP_COUNT for any other statement. */
Opcode call_opcode(const Stmt *stmt);
bool is_sync(const Stmt *stmt);

/* NULL if the operand is left out, or if the operation has none of that name. */
const Expr *call_arg(const Stmt *call, const char *name);
void call_set_arg(Stmt *call, const char *name, const Expr *value);

/* These fail unless the operand is a constant, or one of the words, whose position is returned. */
int64_t call_number(const TileKernel *k, const Stmt *call, const char *name, int64_t otherwise);
int call_choice(const TileKernel *k, const Stmt *call, const char *name, const char *words,
                int otherwise);

/* r, w, u or t if argument i stands for a region, else 0. */
char call_access(const Stmt *call, size_t i);

/* PIPE_S for sync, whatever pipes it names. */
Pipe call_pipe(const Stmt *call);

/* A bit for each CoreKind that can carry out the statement itself, its body aside. */
unsigned stmt_cores(const TileKernel *k, const Stmt *stmt);
enum { BOTH_CORES = 1 << CORE_AIC | 1 << CORE_AIV };

#endif
