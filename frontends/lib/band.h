/* band.h - formulas over the rows of a matrix and their statistics, in f32, written once for two
 * ways of running them.
 *
 * In memory, as on A2, a band is as many rows as the scratch memory holds: a tile is a value for
 * each of their elements, and a statistic a block for each. In the registers of the 950 it is one
 * row and needs no scratch memory: a tile is 64 columns, and lasts only while they are in hand.
 *
 *     EACH_BAND (b, scratch) {
 *         BAND_FOLD (b, OP_vmax)
 *             band_take(b, band_load(b, src, b->tile[0]));
 *         band_result(b, b->statistic[0]);
 *         BAND_PASS (b) {
 *             BAND_OP(b, vsub, b->tile[0], band_load(b, src, b->tile[0]), b->statistic[0]);
 *             band_store(b, dst, b->tile[0]);
 *         }
 *     }
 *
 * Steps are ordered among themselves, with no barrier before the first or after the last. */
#ifndef ASCSIM_FRONTENDS_LIB_BAND_H
#define ASCSIM_FRONTENDS_LIB_BAND_H

#include "frontends/lib/statistics.h"

typedef enum {
    ARRAY_ROWS,    /* the matrix, by rows */
    ARRAY_NZ,      /* the matrix, by groups of 16 columns */
    ARRAY_COLUMNS, /* one row, which stands for all */
    ARRAY_BLOCKS,  /* a statistic */
    ARRAY_PACKED,
} ArrayLayout;

typedef struct {
    Operand address;
    DType type; /* f32 or f16; in registers also bf16. To load, also s32 */
    ArrayLayout layout;
} Array;

static inline Array rows_array(DType type, Operand address)
{
    return (Array){address, type, ARRAY_ROWS};
}

static inline Array packed_array(DType type, Operand address)
{
    return (Array){address, type, ARRAY_PACKED};
}

enum { BAND_TILES = 4, BAND_STATISTICS = 8, NZ_GROUP = 16 };

typedef struct {
    Coder *c;
    bool in_registers;
    Grid grid;
    Operand pitch;   /* elements from one row of a matrix to the next */
    Operand counted; /* the columns that folds take */
    Operand nz_rows; /* in a group of columns */

    /* What it needs room for in memory. Folds and packed f16 overwrite the last tile, unless they
     * are kept apart. Rows that do not fit may go in pieces, and then tiles do not last either. */
    unsigned tiles, statistics;
    bool folds_apart, in_pieces;

    /* The rest is set as it goes. In registers, an address is a register. */
    Rows tile[BAND_TILES], statistic[BAND_STATISTICS], totals;
    Grid step, part; /* the most that is in hand at a time, and what is now */
    Operand row, column, lanes;
    Opcode fold;
    bool has_started;
} Band;

/* Over the whole grid, in registers if there are any, and with no room asked for yet. */
Band band_over(Coder *c, Grid grid, Operand pitch);

/* Too little scratch memory is an error finding. */
#define EACH_BAND(b, scratch)                            \
    CODE_IF ((b)->c, band_plan(b, scratch))              \
        CODE_BLOCK ((b)->c, band_body, band_function(b)) \
            CODE_BLOCK ((b)->c, band_loop, band_rows(b))
#define BAND_PASS(b) CODE_BLOCK ((b)->c, band_pass, band_columns(b))
#define BAND_FOLD(b, op) CODE_BLOCK ((b)->c, band_pass, band_fold(b, op))
Operand band_plan(Band *b, Scratch scratch);
CodeBlock band_function(Band *b);
CodeBlock band_rows(Band *b);
CodeBlock band_columns(Band *b);
CodeBlock band_fold(Band *b, Opcode op);

/* Whether a tile keeps its value from one pass to the next. */
static inline bool band_keeps(const Band *b)
{
    return !b->in_registers && !b->in_pieces;
}

/* Whether instructions on memory can take the array as it is. */
static inline bool array_is_plain(Array array)
{
    return array.type == DT_F32 && array.layout != ARRAY_NZ && array.layout != ARRAY_PACKED;
}

/* The part in hand of a plain array in memory, and otherwise `slot`. So the first names the place
 * in which to work out what will be stored, and the second fills the slot if it is returned. */
Rows band_home(Band *b, Array array, Rows slot);
Rows band_load(Band *b, Array array, Rows slot);
void band_store(Band *b, Array array, Rows value);

/* Where a result is worked out: in its own place if it can be, or else in the first tile. */
static inline Rows band_work(Band *b, Array result)
{
    return band_home(b, result, b->tile[0]);
}

/* dst, then the one or two sources. Only a tile can come of a tile. */
void band_apply(Band *b, Opcode op, Operand scalar, const Rows *operands);
#define BAND_OP(b, name, ...) band_apply(b, OP_##name, number(0), (const Rows[3]){__VA_ARGS__})
#define BAND_BY(b, name, dst, src, scalar) \
    band_apply(b, OP_##name, scalar, (const Rows[3]){dst, src})

/* Once in the body of a fold, and once after it. */
void band_take(Band *b, Rows value);
void band_result(Band *b, Rows statistic);

/* band_registers.c: the same steps in registers. */
void band_load_register(Band *b, Array array, Operand data);
void band_store_register(Band *b, Array array, Operand data);
void band_apply_registers(Band *b, Opcode op, Operand scalar, const Rows *operands);

/* Of the first element in hand. */
Operand band_address(const Band *b, Array array);

#endif
