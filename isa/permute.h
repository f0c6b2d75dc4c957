/* permute.h - where the vector instructions that rearrange UB find and put their elements, as far
 * as a sweep cannot say. Some of that depends on the data, which `ub` then holds. */
#ifndef ASCSIM_ISA_PERMUTE_H
#define ASCSIM_ISA_PERMUTE_H

#include "isa/sweep.h"

#include <string.h>

/* The address that a lane of a gather reads. */
static inline int64_t gathered_from(const Task *task, const Sweep *sweep, const uint8_t *ub,
                                    uint32_t repeat, unsigned lane)
{
    uint32_t offset;
    memcpy(&offset, ub + stream_unit(&sweep->src[0], repeat, lane), sizeof offset);
    return (int64_t)task->args.Gather.src + offset;
}

enum { PATTERN_TENSOR };

/* vreducev2. In counter mode a repeat may have any number of lanes. */
typedef struct {
    uint32_t repeats; /* 0 if it looks at nothing */
    uint32_t lanes;
    bool too_long; /* there are more than MAX_COUNTED lanes in all */
    Stream src, bits;
    uint64_t pattern; /* of every 64 lanes; 0 if the bits decide */
} Packing;

Packing packing_of(const Task *task);

/* A bit for each of up to 64 lanes from `first`, a multiple of 64. */
uint64_t packing_choice(const Packing *packing, const uint8_t *ub, uint32_t repeat, uint32_t first);
uint32_t packing_count(const Packing *packing, const uint8_t *ub, uint32_t repeat);

/* A record has its score in the low end and its index in the upper four bytes. */
enum { SORTED_LANES = 32, SORT_RECORD = 8, MERGE_LISTS = 4 };

/* Rises with the score. The two zeros are equal, and a NaN lies beyond the infinity of its sign. */
static inline int32_t score_rank(DType type, const uint8_t *score)
{
    uint16_t half;
    uint32_t bits;
    if (type == DT_F16)
        bits = (uint32_t)*(uint16_t *)memcpy(&half, score, sizeof half) << 16;
    else
        memcpy(&bits, score, sizeof bits);
    int32_t size = (int32_t)(bits & INT32_MAX);
    if (size > (type == DT_F16 ? 0x7c000000 : 0x7f800000))
        size = INT32_MAX;
    return bits >> 31 ? -size : size;
}

/* One repeat of vmrgsort4, in progress. Addresses are those of each list's next record. */
typedef struct {
    DType type;
    bool suspends;
    unsigned lists;
    uint32_t total; /* records in all the lists */
    uint32_t left[MERGE_LISTS];
    int64_t at[MERGE_LISTS];
} Merge;

Merge merge_of(const Task *task, uint32_t repeat);

/* Gives the address of the next record of the result. False once there is none. */
bool merge_take(Merge *merge, const uint8_t *ub, int64_t *address);

/* scatter_vnchwconv. Of each block it uses `length` bytes, from the address here. */
typedef struct {
    bool valid; /* every entry of the four registers is a block */
    uint32_t repeats, length;
    int64_t dst[FRACTAL_ROWS], src[FRACTAL_ROWS];
    uint32_t dst_repeat, src_repeat;
} BlockLists;

BlockLists block_lists_of(const Task *task);

#endif
