/* model.h - the state of the timing model, which the files of sim/timing/ share.
 *
 *     feed.c       turns what a core tells into events, and buffers them
 *     schedule.c   puts blocks on processors, and lets those go on in order of time
 *     pipeline.c   takes one processor's events through its scalar unit and pipes
 *     units.c      unit flags
 *     signals.c    what processors wait for from each other
 *     traffic.c    copies to and from GM, which share L2 and bandwidth
 *     slices.c     tells the observer
 *     explain.c    sums up */
#ifndef ASCSIM_SIM_TIMING_MODEL_H
#define ASCSIM_SIM_TIMING_MODEL_H

#include "memory/l2.h"
#include "sim/timing.h"
#include "sim/timing/path.h"

#include <math.h>

/* Events */

typedef enum {
    EVENT_WORK,
    EVENT_SET,
    EVENT_WAIT,
    EVENT_BARRIER,
    EVENT_DRAIN,
    EVENT_LOCK,
    EVENT_UNLOCK,
    EVENT_CROSS_SET,
    EVENT_CROSS_WAIT,
    EVENT_STORE, /* a scalar store reaches GM, where a poll may see it */
    EVENT_POLL,
    EVENT_HOLD, /* as a poll, on any pipe and for any access */
    EVENT_END,
} EventKind;

enum { AUTOMATIC_FLAG = FLAG_IDS, UNIT_BLOCKS = 256, UNIT_WORDS = UNIT_BLOCKS / 64 };

/* A write to GM by the order `seq` of a core. */
typedef struct {
    uint32_t core, seq;
    Pipe pipe;
} WriteId;

/* The GM side of a copy. */
typedef struct {
    L2Stamp *stamps; /* of its region; NULL if the event is no such copy */
    uint64_t start, length, stride[SPAN_DIMS];
    uint32_t region, count[SPAN_DIMS];
    float rate;
    bool writes, bypasses_l2;
} Transfer;

/* What only some events have. */
typedef struct Detail {
    Transfer transfer;
    char *operands; /* for the observer */
    union {
        uint64_t unit_blocks[UNIT_WORDS]; /* of L0C, if the work has a unit flag */
        WriteId awaited;
        struct Detail *next_spare;
    };
} Detail;

typedef struct {
    uint8_t kind, pipe, id;
    uint8_t peer : 4;   /* a flag's other pipe, or the mode between cores */
    bool automatic : 1; /* it is no instruction, and has no number of its own */
    bool alone : 1;     /* work that starts only when its pipe is empty */
    bool has_unit_flag : 1, flips : 1;
    uint32_t pc, seq;
    float scalar; /* the cycles of the scalar unit since the last event */
    union {
        float gap;     /* of work */
        uint32_t turn; /* on a mutex */
    };
    float latency;
    Detail *detail;
} Event;

enum { PAGE_EVENTS = 64 };

typedef struct Page {
    struct Page *next;
    Event events[PAGE_EVENTS];
} Page;

/* The events of one core of one block that the model has yet to take. */
typedef struct Timer {
    uint32_t core;
    Page *first, *last;
    unsigned head, tail; /* within those pages */
    size_t count;
    uint64_t counted; /* instructions that the events so far account for */
    double stalls;    /* of the scalar unit since then */
    double last_reading;
    bool mask_written;
    struct Processor *processor; /* NULL until its block has a place */
} Timer;

/* Processors: the physical cores */

typedef struct {
    Event event;
    Moment dispatched;
} Pending;

/* How far the requests of a transfer have got. */
typedef struct {
    uint32_t run[SPAN_DIMS];
    uint64_t offset; /* within that run */
    bool run_missed;
    uint8_t run_shares; /* lines that hit, and that a misaligned run has only part of */
} Cursor;

/* A copy to or from GM that is under way. */
typedef struct {
    Event event;
    Moment start;
    double next;      /* when it makes its next requests */
    double miss_cost; /* the latency that misses add */
    Cursor cursor;
} Flight;

typedef struct {
    Moment ready, done; /* to start the next instruction; with all that it has started */
    Fifo(Pending) queue;
    uint64_t taken;               /* from the queue so far */
    Moment left[MAX_QUEUE_DEPTH]; /* when each of the latest was */
    Flight flight;
    double busy;
} Track;

typedef Fifo(Moment) Moments;

typedef struct {
    Moments arrived, sent[CROSS_MODES];
} CrossFlag;

/* As in sim/mutexes.h, with the moment of a release for what it knows. */
typedef struct {
    uint32_t served;
    Pipe releaser;
    Moment released, handed_over;
} TimedMutex;

typedef struct {
    uint64_t full[UNIT_WORDS];
    Moment flipped[UNIT_BLOCKS];
    double last_flip;
} UnitFlags;

typedef struct Processor {
    Timing *timing;
    CoreKind kind;
    uint32_t number; /* within its kind */
    struct Slot *slot;
    Timer *timer;  /* NULL between blocks */
    uint32_t core; /* that it is running, or ran last */
    uint32_t seq;  /* of the last event that the scalar unit has reached */
    Track tracks[PIPE_COUNT];
    unsigned queued, flying; /* a bit for each pipe */
    unsigned asleep;         /* likewise: none but a set can let it go on */
    unsigned listening;      /* likewise: it waits for another processor */
    bool stalled;            /* the scalar unit needs more than the next event to go on */
    bool overfills;          /* its next event may go to a full queue */
    bool woken;              /* it was stalled, and should look again */
    Moments flags[PIPE_COUNT][PIPE_COUNT][FLAG_IDS + 1];
    Vec(Moments *) flags_used;
    CrossFlag cross[COUNTERS];
    TimedMutex mutexes[MUTEX_IDS];
    UnitFlags *unit_flags; /* of a cube core */
    double total;
} Processor;

/* The processors that run one block. */
typedef struct Slot {
    Processor *processors;
    unsigned running;
    double since;
    Moment free;
} Slot;

/* What they share */

/* Bandwidth, first come first served. */
typedef struct {
    double rate, free;
    double needed; /* bytes so far, without any waste */
} Channel;

enum { RECENT_READS = 1024, RECENT_WRITES = 4096 };

typedef struct {
    const L2Stamp *line;
    const Processor *reader;
    double from, until;
} RecentRead;

typedef struct {
    L2 cache;
    Channel gm, l2;
    double now;  /* of the latest request */
    double load; /* the share of the recent past in which GM was busy */
    RecentRead reads[RECENT_READS];
} Traffic;

typedef struct {
    WriteId id;
    Moment end;
} RecentWrite;

/* Cycles lost at one instruction, summed over the cores. */
typedef enum { LOSS_WAIT, LOSS_CONFLICTS, LOSS_MISALIGNED, LOSSES } Loss;

typedef struct {
    double cycles[LOSSES];
    uint8_t pipe;
    bool waits_for_core;
} Ledger;

struct Timing {
    Launch *launch;
    Pool *pool;
    const Rates *rates;
    uint64_t jitter;

    Fifo(Timer *) waiting; /* for a slot */
    Vec(Timer *) spare_timers;
    Page *spare_pages;
    Detail *spare_details;
    size_t buffered; /* bytes of pages and details in use */

    Processor *processors;
    Slot *slots;
    uint32_t processor_count, slot_count, block_cores;
    uint32_t placed;            /* blocks */
    double *due;                /* for each processor, when it next needs its turn */
    uint32_t *earliest, leaves; /* a tournament over those */
    bool impatient;             /* does not wait for cores that have yet to tell more */

    Traffic traffic;
    RecentWrite *writes; /* if the kernel polls; under holds, of all work */
    Path path;
    Moment end;
    Ledger *ledgers; /* by instruction_index() */
    double computing[CORE_KINDS];
    uint64_t unnumbered; /* slices so far that are of no order */
    Text text;
};

static inline uint32_t instruction_index(CoreKind kind, uint32_t pc)
{
    return pc * CORE_KINDS + kind;
}

/* A site on the critical path is an instruction, or the scalar work that leads up to it. */
static inline uint32_t site_index(CoreKind kind, uint32_t pc, bool scalar)
{
    return 2 * instruction_index(kind, pc) + scalar;
}

static inline Ledger *ledger_of(const Processor *p, const Event *event)
{
    return &p->timing->ledgers[instruction_index(p->kind, event->pc)];
}

static inline size_t instruction_count(const Launch *launch)
{
    size_t longest = MAX(launch->programs[CORE_AIC].length, launch->programs[CORE_AIV].length);
    return (longest + 1) * CORE_KINDS;
}

/* `p` is each processor. */
#define timing_each_processor(p, timing)      \
    for (Processor *p = (timing)->processors; \
         p < (timing)->processors + (timing)->processor_count; p++)

/* feed.c */
static inline const Event *timer_front(const Timer *timer)
{
    return timer->count ? &timer->first->events[timer->head] : NULL;
}

void timer_pop(Timing *timing, Timer *timer);
void timer_release(Timing *timing, Timer *timer);
void detail_release(Timing *timing, Detail *detail);

/* schedule.c */
void schedule_init(Timing *timing);
void schedule_advance(Timing *timing);                      /* as far as is certain */
void schedule_catch_up(Timing *timing, const Timer *timer); /* until its events are all timed */
void schedule_finish(Timing *timing);
void schedule_wake(Processor *p); /* another processor has done what it may be waiting for */
void schedule_leave(Processor *p, Moment end);

/* pipeline.c */
void pipeline_start(Processor *p, Timer *timer, Moment start);
void pipeline_run(Processor *p);
void pipeline_land(Processor *p, Pipe pipe);  /* the pipe's copy has made its last request */
void pipeline_give_up(Processor *p);          /* on a wait that nothing will end */
bool pipeline_lacks_room(const Processor *p); /* and is stalled for no other reason */
void pipeline_keep_moments(const Processor *p);

/* units.c */
bool units_are_known(const UnitFlags *flags, const Event *event);
Moment units_allow(const UnitFlags *flags, const Event *event, Moment start);
void units_flip(UnitFlags *flags, const Event *event, double start, Moment last);

/* signals.c */
void moments_push(Pool *pool, Moments *moments, Moment moment);
void signal_send(Processor *p, const Event *event, Moment sent);
void signal_written(Processor *p, const Event *event, Moment end);
bool signal_take(Processor *p, const Event *event, Moment *arrival); /* false if it has to wait */
void signal_wake_polls(Timing *timing);

/* traffic.c */
void traffic_init(Timing *timing);
bool traffic_request(Processor *p, Flight *flight); /* whether those were its last requests */

/* slices.c */
typedef enum { STAGE_ITSELF, STAGE_SCALAR, STAGE_FULL_QUEUE, STAGE_UNIT_FLAG } Stage;

char *slice_operands(Timing *timing, const Work *work, const Footprint *footprint);
void slice_tell(const Processor *p, const Event *event, Stage stage, uint32_t step, double start,
                double end);

/* explain.c */
void explain_launch(Timing *timing, Pool *pool, AscResult *result);

#endif
