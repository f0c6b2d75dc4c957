/* wording.h - names things as the user knows them, and spells advice in the user's language.
 * The strings last as long as the launch. */
#ifndef ASCSIM_SIM_WORDING_H
#define ASCSIM_SIM_WORDING_H

#include "sim/machine.h"

const Loc *place_loc(const Launch *launch, Place place); /* the user's own frame, or NULL */

/* "line 23", or "util.h:23" if that is not the file of `from`. */
const char *place_name(const Launch *launch, Place place, Place from);

/* The same, but if both places are one line of a helper, the call that tells them apart. */
const char *place_name_apart(const Launch *launch, Place place, Place other, Place from);

/* Ends the launch with no verdict (base/error.h), naming the user's file and line. */
_Noreturn void fail_at(const Launch *launch, Place place, AscStatus status, const char *why, ...)
    PRINTF_LIKE(4);

const char *core_name(const Launch *launch, uint32_t core);

/* The GM tensor or the named buffer; "" if the bytes have no name. */
const char *storage_name(const Launch *launch, const RegionUse *gm, uint32_t handle);

/* The name, or failing that the memory. */
static inline const char *name_or_memory(const char *name, Memory memory)
{
    return *name ? name : memory_name(memory);
}

/* "UB 0x0000..0x0fff", or for GM "x+0x0000..0x0fff". */
const char *bytes_name(const Launch *launch, Memory memory, const RegionUse *gm, int64_t start,
                       int64_t end);

/* For what a compiler added, a phrase such as "inside T.gemm_v0"; else "". */
const char *place_maker(const Launch *launch, Place place);

/* What the user writes for each kind of sync in the kernel's language. */
const char *spell_pair(const Launch *launch, Pipe from, Pipe to);
const char *spell_barrier(const Launch *launch, Pipe pipe);
const char *spell_dsb(const Launch *launch);
const char *spell_uncached_store(const Launch *launch);
const char *spell_dcci(const Launch *launch);
const char *spell_cross_set(const Launch *launch, unsigned mode, Pipe pipe);
const char *spell_cross_wait(const Launch *launch, unsigned mode, Pipe pipe);
const char *spell_sync_all(const Launch *launch, bool mixed);
const char *spell_mutex(const Launch *launch, Pipe first, Pipe second); /* or NULL */

#endif
