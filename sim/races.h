/* races.h - judges each access against the history of its bytes.
 *
 * Two accesses race if their bytes overlap, one writes, and the later does not know the earlier to
 * have finished. The same comparison finds stale cache lines and clobbered buffers. */
#ifndef ASCSIM_SIM_RACES_H
#define ASCSIM_SIM_RACES_H

#include "sim/machine.h"

typedef enum {
    RECORD_READ,
    RECORD_WRITE,
    RECORD_ATOMIC,
    RECORD_LINE,      /* the rest of a dirty cache line, which its write-back will overwrite */
    RECORD_CLOBBERED, /* a write that was overwritten through another buffer */
} RecordKind;

enum {
    IS_TENSOR_API = 1 << 0,
    IS_CACHED = 1 << 1, /* a scalar access through the data cache */
    IS_DIRTY = 1 << 2,  /* and not yet written back */
    HAS_UNIT_FLAG = 1 << 3,
    IS_LARGE_MAD = 1 << 4, /* which hardware orders against the next mad */
    IS_CONTIGUOUS = 1 << 5,
    IS_UPDATE = 1 << 6,     /* a write that also reads */
    IS_POLL = 1 << 7,       /* a read in a poll loop */
    IS_SIGNAL = 1 << 8,     /* a write that a poll can acquire from */
    FOLLOWS_WRITE = 1 << 9, /* it reads or replaces a write that it is ordered after */
    WAS_READ = 1 << 10,     /* before it was clobbered */
    IS_SKIPPED = 1 << 11,   /* under --no-values, it neither needs nor gives values */
};

static inline bool record_is_scalar(const Record *record)
{
    return lane_pipe(record->lane) == PIPE_S;
}

static inline bool record_writes(const Record *record)
{
    return record->kind == RECORD_WRITE || record->kind == RECORD_ATOMIC;
}

static inline Place record_place(const Record *record)
{
    return (Place){record->core, record->pc, record->seq};
}

typedef enum {
    CONFLICT_NONE,
    CONFLICT_RACE,
    CONFLICT_UNFLUSHED,  /* the earlier store may still be in its core's cache */
    CONFLICT_STALE_LINE, /* the later load may hit a line filled before the earlier write */
    CONFLICT_SHARED_LINE,
    CONFLICT_CLOBBER, /* the later read gets what `third` wrote over the earlier write */
} ConflictKind;

typedef struct {
    ConflictKind kind;
    Record earlier, later, third; /* in the order in which they ran */
    Memory memory;
    RegionUse *gm;
    Range bytes;
    uint32_t fill_pc; /* of the later access's cache line */
    Lanes heard;      /* what the later access knew of the earlier one's core */
    Place signal; /* the last write by that core that a poll here ended on, if its seq is not 0 */
    AscSeverity severity;
    const char *caveat; /* why a race is less than an error */
} Conflict;

/* One instruction's accesses. */
typedef struct {
    Core *core;
    Record record;
    RegionUse *gm;
    const Line *line; /* that a cached access hits, or NULL */
} Accessor;

/* Whether hardware keeps the scalar unit and pipe V in order on this byte of MEM_SPR. */
static inline bool spr_is_interlocked(uint64_t offset)
{
    return offset >= SPR_RSVD_CNT;
}

typedef struct Races Races;

Races *races_new(Launch *launch);

/* Enters a span, which must lie within its memory, with `accessor->record` as it stands. */
void races_access(const Accessor *accessor, const Span *span);

/* Call after an instruction's last span: adds any automatic sync, and reports what remains. */
void races_settle(const Accessor *accessor);

/* Under --no-values: the instruction at `reader` needs the values of bytes with this past. `gm` is
 * NULL if they are on chip. */
void races_require_values(Launch *launch, Records past, const RegionUse *gm, Place reader);

/* The core's dirty bytes in the span have been written back. */
void races_write_back(Core *core, RegionUse *gm, const Span *span, uint32_t seq);

/* Reports what could only be judged once the launch was over. */
void races_finish(Launch *launch);

/* race_report.c. `core` made the later access, and is NULL once the launch is over. */
void report_race(Launch *launch, Core *core, const Conflict *conflict);
void report_atomic_order(Launch *launch, const Conflict *conflict);
void report_either_signal(Launch *launch, const Conflict *conflict);
void report_cache(Launch *launch, const Conflict *conflict);
void report_clobber(Launch *launch, const Conflict *conflict);

#endif
