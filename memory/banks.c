#include "memory/banks.h"

/* Whatever the strides, the groups recur after as many repeats as there are groups. */
enum { GROUPS = 16, BANK_SHIFT = 16, MOST_TURNS = (MAX_SOURCES + 1) * REPEAT_SIZE / BLOCK };

/* The reads, or the writes, of one repeat. */
typedef struct {
    uint16_t wanted[MOST_TURNS]; /* a bit for each group that needs more than so many turns */
    unsigned turns;
    uint64_t banks;
} Demand;

static void want_blocks(Demand *demand, uint64_t address, unsigned count)
{
    uint32_t run = (uint32_t)low_bits(count) << address / BLOCK % GROUPS;
    uint16_t groups = (uint16_t)(run | run >> GROUPS);
    demand->banks |= (uint64_t)groups << GROUPS * bit_field(address, BANK_SHIFT, 2);
    for (unsigned turn = 0; groups; turn++) {
        if (turn == demand->turns)
            demand->wanted[demand->turns++] = 0;
        uint16_t taken = demand->wanted[turn] & groups;
        demand->wanted[turn] |= groups;
        groups = taken;
    }
}

static void want_stream(Demand *demand, const Stream *stream, uint32_t repeat, unsigned lanes)
{
    if (stream->memory != MEM_UB)
        return;
    uint64_t start = (uint64_t)stream_start(stream, 0, repeat);
    unsigned blocks = MIN(ceil_div(stream_bytes(stream, lanes), BLOCK), REPEAT_SIZE / BLOCK);
    if (stream->block == BLOCK || stream->block == 0)
        want_blocks(demand, start, stream->block ? blocks : 1);
    else
        for (uint64_t i = 0; i < blocks; i++)
            want_blocks(demand, start + i * stream->block, 1);
}

static bool same_walk(const Stream *a, const Stream *b)
{
    return a->start == b->start && a->block == b->block && a->repeat == b->repeat;
}

/* A source that stands still is read once, and so are two that are the same. */
static void want_sources(Demand *reads, const Sweep *sweep, uint32_t repeat, unsigned lanes)
{
    for (const Stream *src = sweep->src; src < sweep->src + sweep->sources; src++)
        if ((repeat == 0 || src->repeat != 0) && (src == sweep->src || !same_walk(src, src - 1)))
            want_stream(reads, src, repeat, lanes);
    if (sweep->reads_dst)
        want_stream(reads, &sweep->dst, repeat, lanes);
}

BankUse banks_of(const Sweep *sweep)
{
    LaneMask mask = sweep->repeats == 1 ? sweep->last_mask : sweep->mask;
    if (sweep->repeats == 0 || !mask)
        return (BankUse){1, 0};
    /* The first repeat is unlike the others, so a long instruction is judged without it. */
    uint32_t first = sweep->repeats > GROUPS, end = MIN(sweep->repeats, first + GROUPS);
    unsigned lanes = lanes_end(mask), turns = 0, clashes = 0;
    uint64_t written = 0;
    for (uint32_t repeat = 0; repeat < end; repeat++) {
        Demand reads, writes;
        reads.turns = writes.turns = 0;
        reads.banks = writes.banks = 0;
        want_sources(&reads, sweep, repeat, lanes);
        want_stream(&writes, &sweep->dst, repeat, lanes);
        if (repeat >= first) {
            turns += MAX(1, MAX(reads.turns, writes.turns));
            clashes += (reads.banks & written) != 0;
        }
        written = sweep->dst.fold ? 0 : writes.banks; /* results of many lanes are gathered first */
    }
    return (BankUse){(double)turns / (end - first), (double)clashes / (end - first)};
}
