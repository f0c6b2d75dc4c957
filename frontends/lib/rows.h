/* rows.h - how the library routines are told of their data. Any number may be a run-time value.
 *
 * A routine writes instructions through a Coder. It orders them among themselves, adds no sync
 * between pipes, and does nothing for a count of 0. Its caller has checked the types. */
#ifndef ASCSIM_FRONTENDS_LIB_ROWS_H
#define ASCSIM_FRONTENDS_LIB_ROWS_H

#include "frontends/lib/coder.h"

typedef struct {
    Operand rows, columns; /* neither is negative */
} Grid;

typedef struct {
    Operand address, stride; /* bytes from one row to the next */
    bool is_block;           /* a row is one block, which stands for each of its blocks */
} Rows;

/* Aligned memory in UB, whose content matters neither before nor after. */
typedef struct {
    Operand address, bytes;
} Scratch;

/* As EMIT, for an instruction with two types. */
#define EMIT_PAIR(b, op, type, from, ...)                           \
    builder_emit(b, op, type, from, (const Operand[]){__VA_ARGS__}, \
                 COUNT_OF(((const Operand[]){__VA_ARGS__})))

static inline Grid one_row(Operand columns)
{
    return (Grid){number(1), columns};
}

static inline Rows row_at(Operand address)
{
    return (Rows){address, number(0), false};
}

/* Of so many elements, rounded up to a whole byte. */
static inline Operand code_bytes(Coder *c, Operand count, DType type)
{
    unsigned bits = dtypes[type].bits;
    return bits < 8 ? code_ceil_div(c, count, 8 / bits) : code_mul(c, count, number(bits / 8));
}

/* The rows from that one on, without their first bytes. */
static inline Rows rows_from(Coder *c, Rows rows, Operand row, Operand bytes)
{
    rows.address = code_step(c, rows.address, row, rows.stride);
    rows.address = rows.is_block ? rows.address : code_add(c, rows.address, bytes);
    return rows;
}

/* Removes whole blocks from the front of the scratch memory, and returns their address. */
static inline Operand scratch_take(Coder *c, Scratch *scratch, Operand bytes)
{
    Operand address = scratch->address;
    *scratch = (Scratch){code_add(c, address, bytes), code_sub(c, scratch->bytes, bytes)};
    return address;
}

/* Whether there are so many bytes; if not, that is an error finding. */
static inline Operand scratch_suffices(Coder *c, Scratch scratch, Operand bytes)
{
    Operand suffices = code_le(c, bytes, scratch.bytes);
    CODE_UNLESS (c, suffices)
        code_report(c, "illegal_operand",
                    "the call needs a temporary buffer of at least {} bytes, and has {}", bytes,
                    scratch.bytes);
    return suffices;
}

static inline Operand code_is_multiple(Coder *c, Operand value, int64_t power_of_two)
{
    return code_eq(c, code_and(c, value, number(power_of_two - 1)), number(0));
}

static inline Operand code_is_within(Coder *c, Operand value, int64_t greatest)
{
    return code_and(c, code_le(c, number(0), value), code_le(c, value, number(greatest)));
}

/* How much of a range that is cut into steps belongs to the one at `index`. */
static inline Operand code_share(Coder *c, Operand index, Operand end, Operand step)
{
    return code_min(c, step, code_sub(c, end, index));
}

/* The type that moves elements of this width, which is 8, 16 or 32 bits. */
static inline DType bits_type(DType type)
{
    return dtype_size(type) == 1 ? DT_B8 : dtype_size(type) == 2 ? DT_B16 : DT_B32;
}

#endif
