/* machine.h - the state of a launch in progress, which the files of sim/ share.
 *
 * The scalar unit of a core interprets its program and dispatches orders to the pipes. An order
 * whose pipe is free is carried out at once; only a pipe that waits gathers a queue. Cores take
 * turns in a fixed order, each until it blocks or its turn ends. None of this depends on simulated
 * time, and the verdict depends on none of it: races are judged by clocks (clock.h). */
#ifndef ASCSIM_SIM_MACHINE_H
#define ASCSIM_SIM_MACHINE_H

#include "base/fifo.h"
#include "base/map.h"
#include "memory/dcache.h"
#include "memory/history.h"
#include "sim/clock.h"
#include "sim/device.h"
#include "sim/program.h"

enum {
    FLAG_IDS = 8,
    MUTEX_IDS = 32,
    CROSS_IDS = 16,
    CROSS_MODES = 3,
    MODE_INTRA_BLOCK = CROSS_MODES, /* the vendor's mode 4, which needs no rounds */
    COUNTERS = 3 * CROSS_IDS,       /* those of modes 0 to 2, then those of MODE_INTRA_BLOCK */
    COUNTER_LIMIT = 15,
    FIRST_ROOM = 32,
    RECENT_SYNCS = 256,
    RECENT_ACCESSES = 16
};

/* Every block has cores of its own as far as order goes, even where it follows another on one
 * physical core. Core 3b is the cube core of block b, and 3b + 1 and 3b + 2 its vector cores. */
enum { BLOCK_CORES = 3 };

static inline CoreKind id_kind(uint32_t core)
{
    return core % BLOCK_CORES == 0 ? CORE_AIC : CORE_AIV;
}

/* 1 for the second vector core of a block, and 0 for the others. */
static inline unsigned id_subblock(uint32_t core)
{
    return core % BLOCK_CORES == 2;
}

static inline bool id_is_used(KernelKind kind, uint32_t core)
{
    return id_subblock(core) < kernel_cores(kind, id_kind(core));
}

typedef struct {
    uint32_t core, pc;
    uint32_t seq; /* of the order that it dispatched or that follows it; 0 if no one execution is
                     meant */
} Place;

/* The modes that a core keeps from one kernel to the next. */
typedef enum {
    LASTING_ATOMIC,
    LASTING_MASK_MODE,
    LASTING_MASK,
    LASTING_LOOP_TO_UB,
    LASTING_LOOP_TO_GM,
    LASTING_LOOP_TO_L1,
    LASTING_MODES
} LastingMode;

/* A GM region that this launch has met, or what stands for an SSBuffer in polls. */
typedef struct RegionUse {
    Region *region;
    History *history;
    const char *name;
    Memory memory;
    Range polled;     /* holds every byte that a poll has read */
    bool has_garbage; /* undefined bytes were written to it */
} RegionUse;

typedef enum {
    ORDER_WORK,
    ORDER_SET,
    ORDER_WAIT,
    ORDER_BARRIER,
    ORDER_DRAIN, /* PIPE_ALL, or the end of the block */
    ORDER_CROSS_SET,
    ORDER_CROSS_WAIT,
    ORDER_LOCK,
    ORDER_UNLOCK,
    ORDER_DUMP,  /* the scalar unit lets the pipes catch up, and learns nothing by it */
    ORDER_RETRY, /* the scalar unit goes on at `pc` once pipe `to`, or ALL, has caught up */
    ORDER_HELD,  /* the scalar unit runs its access again once that is no longer held (holds.h) */
    ORDER_ROOM,  /* the scalar unit waits for room in the queue of pipe `to` */
} OrderKind;

typedef struct {
    Task task;
    uint32_t handles[MAX_OPERANDS]; /* the buffer that each address came from */
    RegionUse *gm;
    bool bypasses_l2;
    unsigned wild; /* a bit for each operand whose address points nowhere */
    uint64_t wild_address;
    uint32_t origin; /* if its scalar operand is undefined, why */
} Work;

static inline uint32_t work_handle(const Work *work, const Span *span)
{
    return span->operand == NO_OPERAND ? 0 : work->handles[span->operand];
}

/* What the scalar unit hands to a pipe, or to itself if it has to wait. */
typedef struct {
    OrderKind kind;
    uint8_t pipe, from, to, id, mode;
    uint8_t meant_for; /* the place in the block of the one core that takes a signal, or 0 */
    uint32_t pc, seq;
    uint32_t turn; /* among the orders on its mutex, or the sets or the waits on its counter */
} Order;

typedef struct {
    Order order;
    Clock dispatched; /* what the scalar unit knew */
    Work *work;
} Queued;

typedef struct {
    Clock clock;
    uint32_t last, last_pc; /* the latest task that has run */
    uint32_t tasks;         /* how many have */
    Fifo(Queued) queue;
} PipeState;

typedef struct {
    Fifo(Clock) raised;       /* of each set that has fired and awaits its wait */
    uint64_t surplus;         /* sets beyond those whose clocks are kept */
    uint64_t sets, waits;     /* dispatched */
    uint32_t set_pc, set_seq; /* of the last set dispatched */
} Flag;

/* A set between cores. */
typedef struct {
    Remote *known;
    Place place;
    Pipe pipe;
    bool stray; /* it reached this core only because the hardware cannot address the other alone */
} Signal;

typedef Fifo(Signal) Signals;

typedef struct {
    uint32_t pc, seq;
    Pipe pipe;
} Wait;

/* A set between cores that has fired, or with a seq of 0 the place for one. */
typedef struct {
    Order order;
    Remote *known;
    Lanes covered; /* of its own core */
    Lanes awaited; /* of that, the last accesses and waits for other cores */
} Firing;

/* The latest numbers at which a lane did some one kind of thing. */
typedef struct {
    uint32_t at[RECENT_ACCESSES], count;
} Trail;

static inline void trail_add(Trail *trail, uint32_t seq)
{
    if (trail->count == 0 || trail->at[(trail->count - 1) % RECENT_ACCESSES] != seq)
        trail->at[trail->count++ % RECENT_ACCESSES] = seq;
}

/* The last number up to `seq`, 0 if none; or if that is too long ago to tell, `seq`. */
static inline uint32_t trail_last(const Trail *trail, uint32_t seq)
{
    for (uint32_t i = trail->count; i-- > trail->count - MIN(trail->count, RECENT_ACCESSES);)
        if (trail->at[i % RECENT_ACCESSES] <= seq)
            return trail->at[i % RECENT_ACCESSES];
    return trail->count > RECENT_ACCESSES ? seq : 0;
}

typedef struct {
    Signals arrived;
    Signals sent[CROSS_MODES]; /* awaiting the other participants' sets */
    uint64_t sets, raises, waits;
    uint32_t set_turns, wait_turns; /* dispatched */
    Wait latest_waits[COUNTER_LIMIT + 1];
    Fifo(Firing) early; /* from the set whose turn it is, to the last that has fired before it */
    Place last_set;     /* by this core */
    Lanes last_awaited; /* by that set */
    unsigned mode;      /* of the last round received */
} Counter;

/* Bits of a scalar value that the verdict cannot rest on. */
typedef struct {
    uint64_t bits;
    uint32_t origin;
} Taint;

typedef enum { CORE_RUNNING, CORE_PARKED, CORE_ENDING, CORE_DONE } CoreState;

typedef struct Launch Launch;

typedef struct Core {
    Launch *launch;
    Pool *pool;
    CoreKind kind;
    Program *program;
    uint32_t id;
    CoreState state;
    bool faulted;

    /* The scalar unit */
    uint32_t pc;
    uint64_t *slots; /* registers, then constants */
    Vec(uint32_t) returns;
    uint8_t *private;
    uint64_t private_size;
    Modes modes;
    unsigned inherited;               /* modes that another launch left, and this one has not set */
    uint32_t mode_pcs[LASTING_MODES]; /* where each was last set */
    uint64_t executed, dispatched;
    uint64_t pipe_effort; /* of its tasks and vector functions, in scalar instructions */
    Taint *taints;        /* for each slot; NULL until the first is tainted */
    uint8_t *private_taint;
    uint32_t private_origin;

    /* Order */
    uint32_t seq;
    PipeState pipes[PIPE_COUNT];
    unsigned queued; /* a bit for each pipe with a queue */
    uint32_t room;   /* in each queue, for now */
    uint32_t ahead;  /* the number of an order, up to which the scalar unit lets no pipe catch up */
    Flag flags[PIPE_COUNT][PIPE_COUNT][FLAG_IDS];
    Vec(Flag *) flags_used;
    Counter counters[COUNTERS];
    struct Mutex *mutexes; /* NULL until one is used */
    struct UnitFlag *unit_flags;
    uint32_t unit_flag_pc; /* of the last mad that filled any */
    Order recent[RECENT_SYNCS];
    uint64_t recent_count;
    Trail accesses[LANES], cross_waits[LANES]; /* the latter not of S, which all else follows */
    uint32_t last_gm_store;                    /* by the scalar unit */
    Lanes barriered; /* how far each pipe has been through a barrier of its own */
    Remote *hinted;  /* known only if such a barrier also holds up the scalar unit */
    struct Poller *poller;
    struct Backlog *backlog; /* effects that --shuffle is holding back */

    /* Memory */
    struct Core *owners[MEM_COUNT]; /* the core of the block that holds each memory, or NULL */
    Memories memories;
    History *history[MEM_COUNT];
    Defined defined[MEM_COUNT];
    uint64_t dirty_end[MEM_COUNT];
    Dcache dcache;
    Vec(Clock) fills;               /* what the scalar unit knew when it filled each line */
    struct NddmaCache *nddma_cache; /* NULL until it is used */

    struct Timer *timer;
} Core;

/* A block that has started. */
typedef struct {
    Core *cores[BLOCK_CORES]; /* NULL where the kernel has none */
    uint32_t block;
} Group;

typedef struct {
    Buffer buffer;
    bool was_read;
} NamedBuffer;

/* Where a value that cannot be relied on came from: a read of bytes that were never written, or
 * with no bytes, the system counter or the result of an atomic. */
typedef struct {
    Place place;
    Memory memory;
    const RegionUse *gm;
    uint32_t handle;
    Range bytes;
} Origin;

/* Such a value has decided something. */
typedef struct {
    uint32_t origin;
    Place place;
    const char *use;
} Doubt;

struct Launch {
    Pool *pool;
    AscDevice *device;
    const Kernel *kernel;
    const Family *family;
    AscOptions options;
    bool auto_sync, dcache_flush;
    uint32_t blocks;
    const void *const *args;
    Program programs[CORE_KINDS];

    uint32_t capacity; /* blocks that the chip holds at once */
    uint32_t started;
    Vec(Group) groups; /* in block order, while any of their cores runs */
    Fifo(Core *) spare[CORE_KINDS];
    uint32_t cores_made[CORE_KINDS];
    bool *signalled; /* by block: a core outside it may have learned of its work */
    bool *sealed;    /* by block: it has ended, and none has */
    uint64_t progress;
    uint64_t tick; /* counts the instructions that can have findings */

    Vec(RegionUse *) regions;
    Vec(NamedBuffer) buffers; /* handle h is at[h - 1] */
    Map buffer_handles;
    Map errands;         /* by core; see errands.h */
    Vec(Origin) origins; /* origin i is at[i - 1] */
    Map origin_numbers;
    Vec(Doubt) doubts;
    Footprint footprint;
    Vec(Work *) spare_work;

    struct Findings *findings;
    struct Races *races;
    struct Values *values;   /* NULL unless values are being skipped */
    struct Polls *polls;     /* NULL if the kernel has no poll loop */
    struct Shuffle *shuffle; /* NULL unless asked for */
    struct Inquiry *inquiry; /* likewise */
    struct Holds *holds;     /* NULL unless the inquiry imposes an order */
    struct Crew *crew;       /* NULL on one thread */
    bool met_other_block;    /* the access just checked must follow what some other block did */
    struct Timing *timing;
    Text *outputs;  /* by core; NULL until one prints */
    size_t printed; /* bytes, by all cores */
    uint64_t instructions;
    AscEnding ending;
    bool was_stopped; /* by its watcher */
};

static inline const Insn *place_insn(const Launch *launch, Place place)
{
    return &launch->programs[id_kind(place.core)].insns[place.pc];
}

static inline Place here(const Core *core)
{
    return (Place){core->id, core->pc, 0};
}

static inline Place order_place(const Core *core, const Order *order)
{
    return (Place){core->id, order->pc, order->seq};
}

/* The id on the timeline of an order, or of the scalar instructions just before it. */
static inline uint64_t slice_id(uint32_t core, uint32_t seq, bool scalar)
{
    return ((uint64_t)core << 32 | seq) << 1 | scalar;
}

/* Operand i of the instruction that the scalar unit is at. */
static inline uint64_t operand(const Core *core, unsigned i)
{
    return core->slots[core->program->steps[core->pc].slot[i]];
}

static inline bool core_can_step(const Core *core)
{
    return core->state == CORE_RUNNING && !(core->queued >> PIPE_S & 1);
}

/* Whether the pipe finishes each instruction before it starts the next. */
static inline bool pipe_is_serial(const Core *core, Pipe pipe)
{
    return core->launch->family->serial_pipes >> pipe & 1;
}

/* The counters of a core that chips of the family have. */
static inline unsigned family_counters(const Family *family)
{
    return family->has_intra_block ? COUNTERS : CROSS_IDS;
}

/* `core` is each core of the launch that has started and whose block has not ended. */
#define launch_each_core(core, launch)                                                         \
    for (size_t n_ = 0; n_ < (launch)->groups.len * BLOCK_CORES; n_++)                         \
        for (Core *core = (launch)->groups.at[n_ / BLOCK_CORES].cores[n_ % BLOCK_CORES]; core; \
             (core) = NULL)

/* NULL unless the core has started and its block has not ended. */
static inline Core *launch_core(const Launch *launch, uint32_t id)
{
    vec_each (group, &launch->groups)
        if (group->block == id / BLOCK_CORES)
            return group->cores[id % BLOCK_CORES];
    return NULL;
}

#endif
