/* storage.h - from an address to the memory behind it: regions, named buffers and bounds. */
#ifndef ASCSIM_SIM_STORAGE_H
#define ASCSIM_SIM_STORAGE_H

#include "sim/machine.h"

/* NULL if the address is in no allocation. */
RegionUse *storage_region(Launch *launch, uint64_t address);

/* Enters the kernel's own buffers, and names the regions that the arguments point into. */
void storage_begin(Launch *launch);

/* The address of a buffer that the program names as it runs. */
uint64_t storage_name_buffer(Launch *launch, Buffer buffer);

/* The address's handle if it stands for a buffer in this memory, else 0. */
static inline uint32_t storage_handle(const Launch *launch, uint64_t address, Memory memory)
{
    uint32_t handle = local_handle(address);
    return handle && handle <= launch->buffers.len &&
                   launch->buffers.at[handle - 1].buffer.memory == memory
               ? handle
               : 0;
}

/* 0 for the memory of a core that the block lacks. */
static inline uint64_t storage_size(const Core *core, const RegionUse *gm, Memory memory)
{
    const Core *owner = core->owners[memory];
    if (memory == MEM_GM)
        return gm->region->size;
    return owner ? core->launch->family->memory[owner->kind][memory_at_home(memory)] : 0;
}

static inline bool storage_holds(const Core *core, const Span *span, const RegionUse *gm)
{
    return (gm || span->memory != MEM_GM) && span->start >= 0 &&
           span_end(span) <= (int64_t)storage_size(core, gm, span->memory);
}

/* Reports a span that leaves its memory, its tensor or its buffer. Returns whether the access can
 * be carried out all the same. */
bool storage_check(Core *core, Place place, Pipe pipe, const Span *span, RegionUse *gm,
                   uint32_t handle);

/* An offset on chip that is so far out that no span can be made of it. */
static inline bool offset_is_wild(int64_t offset)
{
    return offset > INT32_MAX || offset < INT32_MIN;
}

void report_wild_address(Launch *launch, Place place, Pipe pipe, uint64_t address, Memory memory);

static inline Defined *storage_defined(Core *core, const RegionUse *gm, Memory memory)
{
    return gm && memory == MEM_GM ? &gm->region->defined
                                  : &core->owners[memory]->defined[memory_at_home(memory)];
}

#endif
