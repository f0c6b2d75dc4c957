/* model.h - the kernel as the scheduler sees it, and the passes that share that view.
 *
 * The kernel is a tree of units. A task is work for one pipe; a nest is a loop, whose body is a
 * list of units; and the root is the list of the kernel itself. Conditions are guards inside units,
 * so the sync between units always runs, and is balanced whatever they decide. */
#ifndef ASCSIM_FRONTENDS_TILE_SCHEDULE_MODEL_H
#define ASCSIM_FRONTENDS_TILE_SCHEDULE_MODEL_H

#include "frontends/tile/schedule/cover.h"
#include "frontends/tile/schedule/problem.h"
#include "frontends/tile/schedule/signals.h"

typedef struct Unit Unit;
typedef Vec(Unit *) Units;

/* A pipe of one kind of core. */
typedef unsigned Lane;
enum { LANES = CORE_KINDS * PIPE_COUNT };

static inline Lane lane_of(CoreKind core, Pipe pipe)
{
    return core * PIPE_COUNT + pipe;
}

static inline CoreKind lane_core(Lane lane)
{
    return (CoreKind)(lane / PIPE_COUNT);
}

static inline Pipe lane_pipe(Lane lane)
{
    return (Pipe)(lane % PIPE_COUNT);
}

enum { MAX_VERSIONS = 8 };

/* What dependences are about: buffers that overlap and so move together, a tensor, or a scalar. */
typedef struct {
    const char *name;
    Space space; /* SPACE_PRIVATE for all that program order alone takes care of */
    const Var *var;
    Arrays arrays;
    int64_t bytes;
    bool is_pinned;     /* its address matters */
    bool is_shared;     /* other cores reach it too */
    bool per_subblock;  /* of a scalar: the two vector cores may disagree about it */
    Units owners;       /* the nests whose iterations take its versions in turn */
    int versions, most; /* `most` is what the source asks for, or 0 */
    bool is_fixed;      /* it asks for exactly that many */
} Storage;

static inline bool is_buffer_storage(const Storage *storage)
{
    return storage->arrays.len > 0 && storage->space != MEM_GM && storage->space < MEM_COUNT;
}

typedef struct {
    Storage *storage;
    Unit *unit; /* a task; or a nest, for its bounds and guards */
    bool writes, by_scalar;
    Extent extent;     /* with no region, all of the storage */
    const Array *grid; /* the buffer whose indices the region's are, if it never moves */
} Access;

typedef Vec(const Access *) Accesses;

enum { BY_VERSION = -1 }; /* a distance of as many iterations as the storage has versions */

typedef struct {
    const Access *first, *second;
    Unit *from, *to; /* the units of the list that hold them */
    int64_t distance;
    bool needs_sync; /* and not just this order */
} Dependence;

/* Lane `to` waits before unit `before` for what lane `from` did up to unit `after`, `distance`
 * iterations earlier. If the lanes are the same, it is a barrier. */
typedef struct {
    Unit *list;
    size_t after, before;
    Lane from, to;
    int64_t distance;
    int ring; /* how many ids it takes in turn */
    int id;   /* the first; or NO_ID, if it has to make do with a pair just before `before` */
} Sync;

enum { NO_ID = -1 };

static inline bool is_cross(const Sync *sync)
{
    return lane_core(sync->from) != lane_core(sync->to);
}

struct Unit {
    Unit *parent;
    unsigned depth; /* how many loops are around its list; for a task, around it */
    size_t index;   /* in its parent's list */
    Stmt *scope;    /* its statement in the IR */
    Stmt *work;     /* within that and its guards: the loop, or what the task does */
    Exprs guards;

    unsigned cores; /* a bit for each CoreKind */
    Pipe pipe;
    bool is_signal;       /* sync between cores that the user wrote */
    const Stmt *unsynced; /* the scope that switches sync off around it */
    int64_t latency, gap;
    int stage;
    Accesses accesses; /* of all that it holds */
    Block before, after;

    /* Of the root and nests */
    Block prelude; /* the definitions that depend on nothing but loop counters */
    Units units;
    Block coda; /* what ends each iteration */
    Vec(Dependence) dependences;
    Vec(Sync *) syncs;
    int last_stage;
    Var *clock; /* counts its iterations, on and on through all its runs */
    int64_t interval, bound;
    SolverOutcome outcome;
};

typedef struct {
    TileKernel *k;
    Pool *pool;
    const Chip *chip;
    bool orders_cores;         /* the order between cube and vector cores is ours to keep */
    bool forces_conflicts;     /* some hint makes a dependence between different buffers */
    uint32_t user_ids;         /* a bit for each cross-core id that the user's sync may take */
    int spare_ids[CORE_KINDS]; /* cross-core ids for sync that has none, by the core that sets */
    Unit *root;
    Units nests; /* inner ones first, then the root */
    Units tasks;
    Vec(Storage *) storages;
    Map storage_by_id; /* of variables and buffers */
    Map homes;         /* by a variable's id, the unit in whose iterations it changes */
    Map grids;         /* by a view's id, the view outside all loops that it is a copy of */
} Scheduler;

static inline bool is_list(const Unit *unit)
{
    return !unit->parent || unit->work->kind == STMT_FOR;
}

/* interleave.c: where a cube scope and a vector scope stand side by side and signal each other,
 * merges them so that each wait follows its set; if their loops and flags allow. */
void interleave_cores(TileKernel *k);

/* discard.c */
void discard_sync(Scheduler *s);

/* groups.c: turns buffers that the user rotates by hand into one with versions. */
void collapse_groups(Scheduler *s);

/* control.c */
bool is_one_task(const Stmt *stmt); /* a scope that is not looked into */
void normalize_control_flow(Scheduler *s);
void restore_while_loops(Scheduler *s);

/* hints.c */
void normalize_hints(Scheduler *s);
typedef enum { NO_PROMISE, PROMISED_APART, PROMISED_CONFLICT } Promise;
Promise promise_about(const Scheduler *s, const Unit *list, const Access *a, const Access *b,
                      bool across);

/* units.c */
void materialize_units(Scheduler *s);
void write_units(Scheduler *s); /* back into the IR */

/* The innermost list in whose iterations the value changes; NULL if it can change at any time. */
const Unit *expr_home(const Scheduler *s, const Expr *expr);

/* storage.c */
void find_storages(Scheduler *s);
Storage *storage_of(const Scheduler *s, uint32_t id);
Storage *storage_new(Scheduler *s, const char *name, Space space);
int64_t array_offset(const Array *array); /* within its storage */

/* Positions in program order. */
typedef struct {
    size_t first, last;
} Life;

static inline bool lives_meet(Life a, Life b)
{
    return a.first <= b.last && b.first <= a.last;
}

/* sharing.c: share_memory gives the loose buffers addresses, and moves them to `placed`. */
Life life_of(TileKernel *k, const Block *all, const Array *buffer);
bool fit_side_by_side(const TileKernel *k, const Arrays *placed, const Arrays *loose);
void share_memory(const Scheduler *s, Arrays *placed, Arrays *loose, bool by_life);

/* accesses.c */
void find_accesses(Scheduler *s);
uint32_t access_lanes(const Access *access); /* a bit for each */

/* meetings.c: narrows the window, of iterations of the list after `a`, to those in which `b` may
 * touch the same bytes. Returns whether any is left. The window is just 0, or starts after that. */
typedef struct {
    int64_t first, last;
} Window;

bool may_meet(const Scheduler *s, const Unit *list, const Access *a, const Access *b,
              Window *window);

/* dependences.c */
void find_dependences(Scheduler *s, Unit *list);
int64_t dependence_distance(const Dependence *d);
bool has_barrier(const TileKernel *k, Pipe pipe); /* the other pipes keep their own order */
bool needs_barrier(const Scheduler *s, const Access *first, Pipe pipe);

/* versions.c */
void annotate_eligible(Scheduler *s);
void prepare_versions(Scheduler *s);
void materialize_versions(Scheduler *s);
bool is_owner(const Storage *storage, const Unit *nest);

/* latency.c */
void estimate_latency(Scheduler *s);
int64_t typical_trips(const Scheduler *s, const Unit *nest);

/* order.c */
void choose_order(Scheduler *s);

/* cores.c */
void assign_cores(Scheduler *s);
void resolve_cores(Scheduler *s);

/* sync.c finds what is needed, ids.c gives it ids, and flags.c writes it. */
void choose_sync(Scheduler *s, Unit *list);
enum { FLAG_IDS = 8, SPARE_ID = FLAG_IDS - 1 };
void assign_ids(Scheduler *s);
const Unit *outermost_nest(const Unit *nest);
void write_sync(Scheduler *s);

/* stages.c */
void lower_scheduled(Scheduler *s);

/* summary.c */
void summarize(const Scheduler *s);

#endif
