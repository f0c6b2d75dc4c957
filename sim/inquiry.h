/* inquiry.h - a launch that is run to learn more than its verdict: what each core did, and which
 * executions each finding is about. It can also be made to run racing accesses in a given order.
 * Witnesses, repairs and advice on needless sync are built on it. */
#ifndef ASCSIM_SIM_INQUIRY_H
#define ASCSIM_SIM_INQUIRY_H

#include "sim/device.h"

typedef enum {
    DEED_ACCESS, /* a pipe instruction, a vector function, or a scalar load or store */
    DEED_SET,
    DEED_WAIT,
    DEED_BARRIER,
    DEED_DRAIN,
    DEED_LOCK,
    DEED_UNLOCK,
    DEED_SIGNAL, /* a set or a wait between cores */
} DeedKind;

/* One execution of an instruction. Scalar accesses have the number of the order after them. */
typedef struct {
    uint32_t core, seq, pc;
    uint8_t kind, core_kind, pipe;
    uint8_t from, to, id; /* of a flag; a mutex has only an id */
} Deed;

typedef Vec(Deed) Deeds;

typedef struct {
    Deed first, second;
} Precedence;

typedef Vec(Precedence) Precedences;

typedef struct {
    Deed places[2];    /* where it was seen and what else it involves; only their cores and pcs */
    Precedences pairs; /* the first few thousand conflicting accesses, each as they ran */
} Grounds;

typedef struct Inquiry {
    Pool *pool;
    Precedences imposed; /* each is obeyed if the sync allows, in the values and in the timing */
    bool wants_deeds;

    Vec(Grounds) grounds; /* for each finding that has a place */
    Vec(Deeds) deeds;     /* for each core, in program order; of a long launch, only the start */
    size_t deed_count;
    size_t obeyed;            /* of those imposed */
    uint64_t automatic_syncs; /* that the vendor's compiler had to add */
} Inquiry;

/* As device_launch. */
AscResult *device_inquire(Pool *pool, AscDevice *device, const Kernel *kernel, uint32_t blocks,
                          const void *const *args, const AscOptions *options, Inquiry *inquiry);

/* Whether two accesses are one execution. Those of a vector function all count as one. */
static inline bool deeds_are_one(const Deed *a, const Deed *b)
{
    return a->core == b->core && a->seq == b->seq && a->pipe == b->pipe &&
           (a->pipe != PIPE_S || a->pc == b->pc);
}

/* Whether two accesses of one core stand that way round in its program. */
static inline bool deed_precedes(const Deed *a, const Deed *b)
{
    return a->seq < b->seq || (a->seq == b->seq && a->pipe == PIPE_S);
}

#endif
