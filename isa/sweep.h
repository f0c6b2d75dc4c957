/* sweep.h - how a vector instruction walks over its operands: which lanes of how many repeats it
 * enables, and where each operand keeps them. Masks and strides are interpreted only here. */
#ifndef ASCSIM_ISA_SWEEP_H
#define ASCSIM_ISA_SWEEP_H

#include "isa/footprint.h"
#include "isa/layout.h"

enum {
    REPEAT_SIZE = 8 * BLOCK, /* bytes of the widest operand */
    MAX_LANES = 128,
    MAX_SOURCES = 3,
    MAX_COUNTED = 1 << 20, /* more elements than any UB holds */
};

typedef unsigned __int128 LaneMask;

static inline LaneMask first_lanes(unsigned count)
{
    return count >= MAX_LANES ? ~(LaneMask)0 : ((LaneMask)1 << count) - 1;
}

/* One past the highest lane of a mask that is not empty. */
static inline unsigned lanes_end(LaneMask mask)
{
    uint64_t high = mask >> 64;
    return high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)mask);
}

static inline unsigned lowest_lane(LaneMask mask)
{
    uint64_t low = (uint64_t)mask;
    return low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(mask >> 64));
}

/* Removes the lowest run of enabled lanes from a mask, and gives its bounds. */
static inline void take_run(LaneMask *mask, unsigned *first, unsigned *end)
{
    LaneMask carried = *mask + (*mask & -*mask);
    *first = lowest_lane(*mask);
    *end = carried ? lowest_lane(carried) : MAX_LANES;
    *mask &= carried;
}

/* An operand. It has a unit of `size` bytes for every 2^fold lanes: usually an element for each
 * lane, but a byte for 8 lanes of a bit stream, or a result for all the lanes reduced into it. */
typedef struct {
    int64_t start;
    uint32_t block, repeat, pass; /* strides in bytes */
    uint8_t size, fold;
    uint8_t operand, alignment; /* as in a Span */
    uint8_t forced;             /* so many lanes count as enabled, whatever the mask says */
    uint8_t filled;             /* bytes of each block: all, or half */
    Memory memory;
} Stream;

typedef struct {
    LaneMask mask, last_mask; /* of every repeat but the last, and of the last */
    uint32_t lanes;           /* in a whole repeat */
    uint32_t repeats;         /* 0 if the instruction does nothing */
    uint32_t passes;          /* over all the repeats; 1, but for vcopy in counter mode */
    uint32_t total;           /* the enabled lanes of a pass if none is skipped on the way, or 0 */
    bool too_long;            /* the count is above MAX_COUNTED, and `repeats` is 0 */
    bool reads_dst, reduces;
    unsigned sources;
    Stream dst, src[MAX_SOURCES];
} Sweep;

void sweep_elementwise(Sweep *sweep, const Task *task); /* conversions too */
void sweep_reduce(Sweep *sweep, const Task *task);
void sweep_compare(Sweep *sweep, const Task *task);

typedef enum { SELECT_CMPMASK, SELECT_SCALAR, SELECT_TENSOR } SelectMode;

/* The sources are the bits, src0 and, unless the mode is scalar, src1. Only mode tensor reads
 * `memories`, for the address of the bits; if it is NULL, that address is 0. */
void sweep_select(Sweep *sweep, const Task *task, const Memories *memories);

/* Here a lane is what moves in one piece: an element, a block or a sorted record. The one source
 * of a gather is its offsets; those of a sort are the scores and the indices. */
void sweep_broadcast(Sweep *sweep, const Task *task);
void sweep_gather(Sweep *sweep, const Task *task);
void sweep_sort(Sweep *sweep, const Task *task);

/* The words of a vconv_deq that has one for each of a block's 16 lanes. */
static inline int64_t lane_words_address(const Task *task)
{
    return (int64_t)bit_field(task->modes.deqscale, 0, 14) * BLOCK;
}

static inline LaneMask sweep_mask(const Sweep *sweep, uint32_t repeat)
{
    return repeat == sweep->repeats - 1 ? sweep->last_mask : sweep->mask;
}

/* What the first `lanes` lanes take up if they are packed. */
static inline size_t stream_bytes(const Stream *stream, size_t lanes)
{
    return ((lanes + (1U << stream->fold) - 1) >> stream->fold) * stream->size;
}

/* Whether the enabled lanes lie packed from the stream's start, as one run of bytes. */
static inline bool stream_is_dense(const Sweep *sweep, const Stream *stream)
{
    return sweep->total != 0 && sweep->passes == 1 && stream->block == stream->filled &&
           !stream->forced &&
           (sweep->repeats == 1 || stream->repeat == stream_bytes(stream, sweep->lanes));
}

static inline int64_t stream_start(const Stream *stream, uint32_t pass, uint32_t repeat)
{
    return stream->start + (int64_t)pass * stream->pass + (int64_t)repeat * stream->repeat;
}

/* The address of a lane that has a unit to itself, in a stream that fills its blocks. */
static inline int64_t stream_unit(const Stream *stream, uint32_t repeat, size_t lane)
{
    size_t position = lane * stream->size;
    return stream_start(stream, 0, repeat) +
           (int64_t)(position / BLOCK * stream->block + position % BLOCK);
}

/* The bytes of one repeat that a mask enables, as runs in the order of their lanes. */
typedef struct {
    uint32_t offset;   /* from the start of the repeat in memory */
    uint16_t position; /* the offset that it would have if the repeat were packed */
    uint16_t length;
} Piece;

typedef struct {
    unsigned count;
    Piece at[MAX_LANES / 2 + REPEAT_SIZE / BLOCK];
} Pieces;

void stream_pieces(Pieces *pieces, const Stream *stream, LaneMask mask);

/* Whether the mask enables some of the lanes that share a unit, but not all. */
bool stream_splits_units(const Stream *stream, LaneMask mask);

#endif
