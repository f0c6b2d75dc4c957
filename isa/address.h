/* address.h - what the 64 bits of an address mean.
 *
 * A flat address names GM, or through two windows a core's private memory and its UB:
 *
 *     63  60 59        40 39                 0
 *     | hint | region    | offset             |
 *
 * Each allocation is a region of its own with a terabyte of nothing around it, so an overrun is
 * charged to the tensor that it left, and a saved launch replays at the same addresses.
 *
 * An on-chip address is a byte offset. Its upper half may carry the handle of the named buffer
 * that it was derived from; arithmetic keeps the handle, so each access knows its buffer. */
#ifndef ASCSIM_ISA_ADDRESS_H
#define ASCSIM_ISA_ADDRESS_H

#include "base/util.h"

enum {
    REGION_NULL,
    REGION_PRIVATE, /* the core's own constants, variables and stack */
    REGION_UB,      /* UB, for pointers that have lost their address space */
    REGION_FIRST_GM = 0x10,
    REGION_LIMIT = 1 << 20,
};

enum { REGION_SHIFT = 40, CACHE_HINT_SHIFT = 60 };

#define MAX_REGION_SIZE GIB(256)

static inline uint64_t flat_address(uint32_t region, uint64_t offset)
{
    return ((uint64_t)region << REGION_SHIFT) + offset;
}

static inline int64_t flat_offset(uint64_t address)
{
    return sign_extend(address, REGION_SHIFT);
}

static inline uint32_t flat_region(uint64_t address)
{
    uint64_t base = address - (uint64_t)flat_offset(address);
    return (uint32_t)bit_field(base, REGION_SHIFT, CACHE_HINT_SHIFT - REGION_SHIFT);
}

/* The hint with which a copy goes past L2. Any other is taken as the normal mode. */
enum { HINT_BYPASS_L2 = 4 };

static inline unsigned flat_hint(uint64_t address)
{
    return (unsigned)((address - (uint64_t)flat_offset(address)) >> CACHE_HINT_SHIFT);
}

/* Handles count from 1, starting with the kernel's own table of buffers. */
enum { BUFFER_TAG = 0x0b000000, BUFFER_LIMIT = 1 << 24 };

static inline uint64_t buffer_address(uint32_t handle, uint64_t offset)
{
    return ((uint64_t)(BUFFER_TAG + handle) << 32) + offset;
}

/* 0 if the address carries no handle. */
static inline uint32_t local_handle(uint64_t address)
{
    uint32_t handle = (uint32_t)((address - (uint64_t)sign_extend(address, 32)) >> 32) - BUFFER_TAG;
    return handle < BUFFER_LIMIT ? handle : 0;
}

static inline int64_t local_offset(uint64_t address)
{
    return local_handle(address) ? sign_extend(address, 32) : (int64_t)address;
}

#endif
