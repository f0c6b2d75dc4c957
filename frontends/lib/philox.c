/* philox.c - the Philox 4x32 generator of Salmon, Moraes, Dror and Shaw, in the 950's registers.
 * Each lane has a counter of its own, which gives four numbers. */
#include "frontends/lib/math_routines.h"
#include "frontends/lib/vregs.h"

enum { WORDS = 4, LANES = VF_BYTES / 4 };

typedef struct {
    Operand at[WORDS];
} Words;

static Operand spread(Coder *c, Operand word)
{
    return VREG(c, vdups, DT_B32, code_and(c, word, constant(UINT32_MAX)));
}

/* The counter, plus `first` and the lane's number. */
static Words counters(Coder *c, const Operand *counter, Operand first)
{
    Words sum;
    Operand addend = VREG(c, vci, DT_S32, first), zero = spread(c, number(0));
    Operand carry = VREG(c, pset, DT_B32, number(VF_PAT_ALLF));
    for (size_t i = 0; i < WORDS; i++) {
        sum.at[i] = builder_register(c->b);
        Operand word = spread(c, counter[i]);
        carry = VREG(c, vaddcs, DT_U32, sum.at[i], word, i ? zero : addend, carry);
    }
    return sum;
}

static Words scrambled(Coder *c, Words x, const Operand *key, int64_t round)
{
    static const uint32_t multipliers[] = {0xd2511f53, 0xcd9e8d57};
    static const uint32_t key_steps[] = {0x9e3779b9, 0xbb67ae85};
    Words y;
    for (size_t i = 0; i < 2; i++) {
        Operand high = builder_register(c->b), multiplier = spread(c, number(multipliers[1 - i]));
        y.at[2 * i + 1] = VREG(c, vmull, DT_U32, high, x.at[2 - 2 * i], multiplier);
        high = VREG(c, vxor, DT_B32, high, x.at[2 * i + 1]);
        Operand own_key = spread(c, code_add(c, key[i], number(round * key_steps[i])));
        y.at[2 * i] = VREG(c, vxor, DT_B32, high, own_key);
    }
    return y;
}

static Words in_order(Coder *c, Words x)
{
    for (int pass = 0; pass < 2; pass++) {
        Words y;
        for (size_t i = 0; i < 2; i++) {
            y.at[2 * i + 1] = builder_register(c->b);
            y.at[2 * i] = VREG(c, vintlv, DT_B32, y.at[2 * i + 1], x.at[i], x.at[i + 2]);
        }
        x = y;
    }
    return x;
}

/* The low 23 bits, as a fraction. */
static Operand as_fraction(Coder *c, Operand word)
{
    Operand low = VREG(c, vand, DT_B32, word, spread(c, number(0x7fffff)));
    Operand from_one = VREG(c, vor, DT_B32, low, spread(c, number(0x3f800000)));
    return VREG(c, vadds, DT_F32, from_one, constant(0xbf800000));
}

/* The rows adjoin in dst, and lie STRIDE numbers apart in the sequence. */
void write_philox(const RoutineCall *call)
{
    enum { DST, ROUNDS, ROWS, COLUMNS, STRIDE, KEY, COUNTER = KEY + 2 };
    Coder *c = call->c;
    const Operand *args = call->args;
    CODE_VECTOR_FUNCTION (c)
        CODE_FOR (c, row, number(0), args[ROWS], number(1))
            CODE_FOR (c, column, number(0), args[COLUMNS], number(WORDS * LANES)) {
                Operand place = code_step(c, column.index, row.index, args[STRIDE]);
                Words x = counters(c, args + COUNTER, code_div(c, place, number(WORDS)));
                for (int64_t round = 0; round < (int64_t)args[ROUNDS].value; round++)
                    x = scrambled(c, x, args + KEY, round);
                x = in_order(c, x);
                for (int64_t i = 0; i < WORDS; i++) {
                    Operand first = code_add(c, column.index, number(i * LANES));
                    Operand count = code_share(c, first, args[COLUMNS], number(LANES));
                    Operand index = code_step(c, first, row.index, args[COLUMNS]);
                    CODE_IF (c, code_lt(c, number(0), count))
                        vreg_store_bytes(c, code_step(c, args[DST], index, number(4)),
                                         call->type == DT_F32 ? as_fraction(c, x.at[i]) : x.at[i],
                                         code_mul(c, count, number(4)));
                }
            }
}
