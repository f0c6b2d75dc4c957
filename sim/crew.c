#include "sim/crew.h"

#include <pthread.h>
#include <signal.h>

enum {
    MAX_THREADS = 64,
    STRANDS = 64,
    MAX_PENDING = 1 << 14,
    CORES_A_THREAD = 4,       /* of each kind, for blocks whose effects are behind */
    WORTH_POSTING = 4 << 10,  /* bytes of one effect */
    WORTH_WAKING = 1 << 20,   /* bytes that are pending */
    WORTH_STARTING = 8 << 20, /* bytes so far */
    HELPING_TURN = 64,        /* effects, before this thread looks whether it can go on */
    LOCK_TRIES = 1000,
};

typedef struct Job {
    struct Job *next;
    uint64_t ticket, bytes;
    bool follows_all;
    Task task;
    Memories memories;
} Job;

typedef struct {
    Job *first, *last; /* the first stays here until it is done */
    bool is_taken;
} Strand;

typedef struct {
    struct Crew *crew;
    pthread_t thread;
    Pool *pool; /* a root, as no pool may be shared between threads */
    Workspace *workspace;
} Worker;

struct Crew {
    Launch *launch;
    Worker workers[MAX_THREADS];
    unsigned wanted, started;
    uint64_t bytes_so_far;
    Job *fresh; /* made ahead, since nothing may fail under the lock */

    pthread_mutex_t lock; /* of all that follows */
    pthread_cond_t has_work, has_progress;
    Strand strands[STRANDS];
    Job *spare;
    uint64_t tickets, pending, pending_bytes;
    unsigned sleepers;
    bool is_awaited, is_over;
    AscError failure;
};

static Strand *strand_of(const Core *core)
{
    return &core->launch->crew->strands[core->id / BLOCK_CORES % STRANDS];
}

/* The lock is held for far less time than it takes to sleep and be woken. */
static void lock(Crew *crew)
{
    for (int i = 0; i < LOCK_TRIES; i++)
        if (pthread_mutex_trylock(&crew->lock) == 0)
            return;
    pthread_mutex_lock(&crew->lock);
}

/* Applying. These hold the lock, but for the effect itself. */

static Strand *oldest_strand(Crew *crew, bool must_be_free)
{
    Strand *oldest = NULL;
    for (Strand *s = crew->strands; s < crew->strands + STRANDS; s++)
        if (s->first && !(must_be_free && (s->is_taken || s->first->follows_all)) &&
            (!oldest || s->first->ticket < oldest->first->ticket))
            oldest = s;
    return oldest;
}

static bool can_go_on(Crew *crew, const Strand *strand)
{
    return strand->first && (!strand->first->follows_all || strand == oldest_strand(crew, false));
}

static Strand *next_strand(Crew *crew)
{
    Strand *oldest = oldest_strand(crew, false);
    return !oldest || !oldest->is_taken ? oldest : oldest_strand(crew, true);
}

typedef struct {
    Workspace *workspace;
    const Job *job;
} Application;

static void apply(void *context)
{
    const Application *a = context;
    effect_apply(a->workspace, &a->job->task, &a->job->memories);
}

static void apply_some(Crew *crew, Strand *strand, Workspace *workspace, uint64_t most)
{
    strand->is_taken = true;
    for (; most > 0 && can_go_on(crew, strand); most--) {
        Job *job = strand->first;
        pthread_mutex_unlock(&crew->lock);
        AscError error;
        guard(&error, apply, &(Application){workspace, job});
        lock(crew);
        if (error.status != ASC_OK)
            crew->failure = error;
        strand->first = job->next;
        job->next = crew->spare;
        crew->spare = job;
        crew->pending--;
        crew->pending_bytes -= job->bytes;
    }
    strand->is_taken = false;
    if (crew->is_awaited)
        pthread_cond_signal(&crew->has_progress);
    if (crew->sleepers > 0 && crew->pending_bytes >= WORTH_WAKING)
        pthread_cond_signal(&crew->has_work);
}

static void *work(void *context)
{
    Worker *worker = context;
    Crew *crew = worker->crew;
    lock(crew);
    while (!crew->is_over) {
        Strand *strand = next_strand(crew);
        if (strand) {
            apply_some(crew, strand, worker->workspace, UINT64_MAX);
            continue;
        }
        crew->sleepers++;
        pthread_cond_wait(&crew->has_work, &crew->lock);
        crew->sleepers--;
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

/* The launch's own thread works rather than waits. `wanted` may be NULL. */
static void help(Crew *crew, Strand *wanted)
{
    Strand *strand =
        wanted && !wanted->is_taken && can_go_on(crew, wanted) ? wanted : next_strand(crew);
    if (strand) {
        apply_some(crew, strand, crew->launch->device->workspace, HELPING_TURN);
        return;
    }
    crew->is_awaited = true;
    pthread_cond_wait(&crew->has_progress, &crew->lock);
    crew->is_awaited = false;
}

static void await_all(Crew *crew)
{
    while (crew->pending > 0)
        help(crew, NULL);
}

static void unlock_or_fail(Crew *crew)
{
    bool has_failed = crew->failure.status != ASC_OK;
    AscError failure;
    if (has_failed)
        failure = crew->failure;
    pthread_mutex_unlock(&crew->lock);
    if (has_failed)
        fail_with(&failure);
}

/* The threads */

void crew_dismiss(Launch *launch)
{
    Crew *crew = launch->crew;
    if (!crew)
        return;
    lock(crew);
    await_all(crew);
    crew->is_over = true;
    pthread_cond_broadcast(&crew->has_work);
    pthread_mutex_unlock(&crew->lock);
    for (unsigned i = 0; i < crew->started; i++)
        pthread_join(crew->workers[i].thread, NULL);
    for (unsigned i = 0; i < crew->wanted; i++)
        pool_free(crew->workers[i].pool);
    launch->crew = NULL;
}

Crew *crew_new(Launch *launch)
{
    unsigned threads = MIN(launch->options.threads, MIN(launch->blocks + 1, MAX_THREADS));
    if (threads < 2 || launch->shuffle || launch->values || launch->polls)
        return NULL;
    Crew *crew = NEW(launch->pool, Crew);
    crew->launch = launch;
    crew->wanted = threads - 1;
    crew->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    crew->has_work = crew->has_progress = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    return crew;
}

/* Signals are left to the program's own threads. If none can be started, this one does it all. */
static void start_threads(Crew *crew)
{
    for (Worker *worker = crew->workers; worker < crew->workers + crew->wanted; worker++) {
        *worker = (Worker){.crew = crew, .pool = pool_new(NULL)};
        worker->workspace = workspace_new(worker->pool);
    }
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    for (Worker *worker = crew->workers;
         crew->started < crew->wanted && pthread_create(&worker->thread, NULL, work, worker) == 0;
         worker++)
        crew->started++;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

/* Posting */

static uint64_t footprint_bytes(const Footprint *footprint)
{
    uint64_t bytes = 0;
    vec_each (span, &footprint->spans)
        bytes += span->length * span_runs(span);
    return bytes;
}

static bool is_at_work(const Launch *launch)
{
    return launch->crew && launch->crew->started > 0;
}

/* False if it is quicker to apply it here. */
static bool enqueue(Core *core, const Job *job)
{
    Crew *crew = core->launch->crew;
    Strand *strand = strand_of(core);
    while (crew->pending >= MAX_PENDING)
        help(crew, NULL);
    bool must_wait = strand->first || (job->follows_all && crew->pending > 0);
    if (!must_wait && job->bytes < WORTH_POSTING)
        return false;
    Job **source = crew->spare ? &crew->spare : &crew->fresh, *posted = *source;
    *source = posted->next;
    *posted = *job;
    posted->ticket = crew->tickets++;
    *(strand->first ? &strand->last->next : &strand->first) = posted;
    strand->last = posted;
    crew->pending++;
    crew->pending_bytes += job->bytes;
    if (crew->sleepers > 0 && !strand->is_taken && crew->pending_bytes >= WORTH_WAKING)
        pthread_cond_signal(&crew->has_work);
    return true;
}

void crew_post(Core *core, const Task *task, const Memories *memories)
{
    Launch *launch = core->launch;
    Crew *crew = launch->crew;
    uint64_t bytes = footprint_bytes(&launch->footprint);
    if (!crew->workers->pool && bytes >= WORTH_POSTING &&
        (crew->bytes_so_far += bytes) >= WORTH_STARTING)
        start_threads(crew);
    bool is_posted = false;
    if (is_at_work(launch)) {
        crew->fresh = crew->fresh ? crew->fresh : NEW(launch->pool, Job);
        lock(crew);
        is_posted =
            enqueue(core, &(Job){NULL, 0, bytes, launch->met_other_block, *task, *memories});
        unlock_or_fail(crew);
    }
    launch->met_other_block = false;
    if (!is_posted)
        effect_apply(launch->device->workspace, task, memories);
}

void crew_catch_up(Core *core)
{
    Launch *launch = core->launch;
    if (launch->met_other_block)
        crew_finish(launch);
    if (!is_at_work(launch))
        return;
    lock(launch->crew);
    while (strand_of(core)->first)
        help(launch->crew, strand_of(core));
    unlock_or_fail(launch->crew);
}

void crew_finish(Launch *launch)
{
    launch->met_other_block = false;
    if (!is_at_work(launch))
        return;
    lock(launch->crew);
    await_all(launch->crew);
    unlock_or_fail(launch->crew);
}

bool crew_still_needs(const Core *core)
{
    const Launch *launch = core->launch;
    if (!is_at_work(launch) ||
        launch->cores_made[core->kind] >= CORES_A_THREAD * (launch->crew->started + 1) *
                                              kernel_cores(launch->kernel->kind, core->kind))
        return false;
    lock(launch->crew);
    bool is_behind = strand_of(core)->first != NULL;
    pthread_mutex_unlock(&launch->crew->lock);
    return is_behind;
}
