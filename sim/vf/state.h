/* state.h - a vector function as it runs, which the files of sim/vf/ share.
 *
 * Loads and stores take effect at once and are noted. They are judged when the function ends and
 * it is known which bytes of each load were used: first against each other (hazards.c), and then,
 * merged into runs, against the rest of the kernel (ledger.c). */
#ifndef ASCSIM_SIM_VF_STATE_H
#define ASCSIM_SIM_VF_STATE_H

#include "pipes/vf/unit.h"
#include "sim/flow.h"
#include "sim/vf/function.h"
#include "sim/vf/vf.h"

/* The four kinds that mem_bar tells apart. */
typedef enum { VECTOR_LOAD, VECTOR_STORE, SCALAR_LOAD, SCALAR_STORE, ACCESS_KINDS } AccessKind;

static inline bool kind_stores(AccessKind kind)
{
    return kind == VECTOR_STORE || kind == SCALAR_STORE;
}

/* For each kind, the number below which its accesses are known to have finished. */
typedef struct {
    uint32_t below[ACCESS_KINDS];
} Finished;

enum { NO_TABLE = UINT32_MAX };

/* One load or store of one register. Its number is that of its flow. */
typedef struct {
    ByteSet bytes; /* of the register */
    const VfStep *step;
    int64_t address;
    uint32_t handle;
    uint32_t table;      /* where the offsets of its lanes start; with none it is contiguous */
    uint8_t pitch, size; /* with a table: of a lane, and of its element */
    uint32_t index;      /* the slot that those offsets come from, lane by lane */
    AccessKind kind;
    uint32_t number;
    uint32_t origin;      /* of a store's undefined bytes */
    uint32_t latest_load; /* that a store comes from */
    Finished knows;
    const VfStep *barrier; /* the last before it, if any */
    uint32_t barrier_number;
} VfAccess;

/* Bytes that lie together both in the register and in UB. */
typedef struct {
    unsigned at, length;
    int64_t offset;
} Stretch;

/* What is left of an access in one row of UB, which is as long as a register. */
typedef struct {
    ByteSet bytes;   /* that no later access stands for */
    ByteSet outside; /* of a load: the first to read what was there before the function */
    const VfStep *step;
    AccessKind kind;
    uint32_t handle, origin, number, retired;
    uint32_t next; /* the older mark in the row, from 1 */
} Mark;

/* An unaligned register. A store's bytes are at the start of the slot's data. */
typedef struct {
    uint64_t address; /* that a load is prepared for, or where the held bytes end */
    unsigned held;
    const VfStep *step; /* the last to use it */
} Unaligned;

/* What is kept for each step during one call. */
typedef struct {
    uint32_t origin;  /* of the undefined bytes that it loads */
    uint32_t descent; /* where its column of flows_descent starts, from 1 */
} StepNote;

typedef struct Vf {
    VfUnit unit; /* first, as effects are given only this */
    const bool *outer;
    VfFunction **functions; /* by the pc of vf_begin, once it has been reached */
    struct Ledger *ledger;
    Vec(uint64_t) scalars;
    Vec(VfRegister) registers;
    Vec(Unaligned) unaligned; /* by slot */
    Vec(StepNote) notes;

    Core *core;
    const Order *order;
    const VfFunction *function;
    Vec(VfAccess) accesses; /* that are yet to be judged */
    Vec(int64_t) offsets;
    Vec(uint32_t) descents;
    Finished after_barriers[ACCESS_KINDS]; /* what the next access of each kind knows */
    Finished latest[ACCESS_KINDS];         /* what those so far knew */
    const VfStep *barrier;
    uint32_t barrier_number;
    bool wrote_ar;
} Vf;

static inline Vf *vf_of(VfUnit *unit)
{
    return (Vf *)unit;
}

static inline Place step_place(const Vf *vf, const VfStep *s)
{
    return (Place){vf->core->id, s->pc, vf->order->seq};
}

static inline StepNote *note_of(const Vf *vf, const VfStep *s)
{
    return &vf->notes.at[s - vf->function->steps];
}

/* transfers.c */
VfEffect vf_load, vf_load_pair, vf_load_blocks, vf_prime, vf_load_unaligned, vf_gather,
    vf_gather_blocks, vf_load_mask, vf_store, vf_store_pair, vf_store_blocks, vf_store_unaligned,
    vf_store_squeezed, vf_flush, vf_flush_squeezed, vf_scatter, vf_store_mask,
    vf_store_mask_unaligned, vf_clear_ar, vf_load_scalar, vf_store_scalar;

/* Reports the bytes that unaligned registers still hold when the function ends. */
void vf_check_flushed(Vf *vf);

/* access.c */

/* Notes an access of the given bytes at an on-chip address. It is valid until the next. */
VfAccess *access_new(Vf *vf, const VfStep *s, AccessKind kind, uint64_t address, ByteSet bytes);

/* Makes the access one of lanes, and returns their offsets from its address, to be filled in. */
int64_t *access_table(Vf *vf, VfAccess *access, unsigned pitch, unsigned size);

/* With `overreads`, bytes past the end of the named buffer are no mistake, but undefined. */
void access_load(Vf *vf, VfAccess *access, uint32_t out, bool overreads);

/* Whether the bytes in `unsure` are stored at all depends on undefined bits of the mask. */
void access_store(Vf *vf, VfAccess *access, uint32_t in, ByteSet unsure);

/* Moves on to the access's next stretch, starting from a zeroed one; false after the last. */
bool access_next_stretch(const Vf *vf, const VfAccess *access, Stretch *stretch);

/* The access's named buffer, or else all of UB. */
Range access_bounds(const Vf *vf, const VfAccess *access);

/* Reports that an undefined register decides `use`. */
void vf_doubt(Vf *vf, const VfStep *s, uint32_t slot, const char *use);

/* hazards.c */
VfEffect vf_barrier;

/* The access has touched `bytes` of UB, as did the mark, and one of the two is a store. */
void hazard_check(Vf *vf, const Mark *earlier, const VfAccess *later, Range bytes);

/* ledger.c */
struct Ledger *ledger_new(Pool *pool, uint64_t ub_size);

/* Judges the accesses so far against each other, and forgets them and their flows. */
void ledger_take(Vf *vf, bool more);

/* Enters all that the function touched in the history, and leaves the ledger empty. */
void ledger_close(Vf *vf);

#endif
