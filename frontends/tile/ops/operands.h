/* operands.h - the sizes, scratch memory and checks that most operations need. */
#ifndef ASCSIM_FRONTENDS_TILE_OPS_OPERANDS_H
#define ASCSIM_FRONTENDS_TILE_OPS_OPERANDS_H

#include "frontends/lib/rows.h"
#include "frontends/tile/lower.h"

enum { DST, SRC }; /* the first two operands of nearly every operation */

static inline const char *region_name(const TileKernel *k, const Expr *region)
{
    return user_name(k, region->array->name);
}

/* Of a dimension or a whole region: the value, never negative; and the most that it can be, or -1
 * if nothing limits it. */
Operand lower_extent(Lowering *l, const Expr *extent);
Operand lower_count(Lowering *l, const Expr *region);
int64_t extent_limit(const TileKernel *k, const Expr *region, size_t dimension);
int64_t count_limit(const TileKernel *k, const Expr *region);

/* The scratch memory with which to repeat a column across `dst`. */
int64_t spread_scratch(const TileKernel *k, const Expr *dst);

/* The call's `tmp`. Fails unless it is as large as the operation's row asks. */
Scratch lower_scratch(Lowering *l, const Stmt *call);

static inline bool is_region(const Expr *arg)
{
    return arg && arg->kind == EXPR_REGION;
}

/* For an operand that may be a value: NULL if it is. */
static inline const Expr *region_or_null(const Expr *arg)
{
    return is_region(arg) ? arg : NULL;
}

#define FLOAT_TYPES "f16 f32"
#define ARITHMETIC_TYPES "f16 f32 s16 s32"
#define WORD_TYPES "f16 bf16 f32 s16 u16 s32 u32"

/* These fail at the user's line. `types` is a list of names. */
void need_type(const TileKernel *k, const Stmt *call, DType type, const char *types);
void need_same_type(const TileKernel *k, const Stmt *call, const Expr *a, const Expr *b);
void need_ub(const TileKernel *k, const Stmt *call);                  /* for all its regions */
void need_layout(const Lowering *l, const Expr *region, Space space); /* that of the space */
_Noreturn void refuse_shapes(const TileKernel *k, const Stmt *call);

#endif
