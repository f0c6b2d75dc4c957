#include "sim/mutexes.h"

#include "sim/dispatch.h"
#include "sim/findings.h"

typedef struct {
    bool fired;
    Pipe pipe;
    Clock clock;
} Release;

typedef struct Mutex {
    Order last;  /* dispatched; a lock if the mutex is held */
    bool nested; /* it has been, so its releases cannot be matched */
    uint32_t turns, served;
    Fifo(Release) early; /* for each turn from `served` to the last that has come early */
    Pipe releaser;       /* of the last release served */
    Clock known;         /* to all releases served */
    Clock handed_over;   /* to those before the releaser's own */
} Mutex;

static Mutex *mutex_of(const Core *core, const Order *order)
{
    return &core->mutexes[order->id];
}

/* `other` is the lock that the order does not fit, if there is one. */
static Finding *report_misuse(Core *core, const Order *order, const Order *other)
{
    Place place = order_place(core, order), first = other ? order_place(core, other) : place;
    Finding *f = finding_open(core->launch, RULE_MUTEX_MISUSE, ASC_ERROR, place, first, 0);
    if (f && other)
        finding_site(f, first, other->pipe, "wait", "%s locks it", pipe_name(other->pipe));
    return f;
}

static void report_nesting(Core *core, const Order *lock, const Order *held)
{
    Finding *f = report_misuse(core, lock, held);
    if (!f)
        return;
    finding_say(f, "mutex %u is locked again before it is released", lock->id);
    finding_site(f, order_place(core, lock), lock->pipe, "wait",
                 "%s locks it too; that is undefined, and can hang", pipe_name(lock->pipe));
    finding_advise(f, "release the mutex between the two locks, or give one of them another id");
}

static void check_release(Core *core, const Order *release, const Order *held)
{
    bool fits = held && held->pipe == release->pipe && held->mode == release->mode;
    Finding *f = fits ? NULL : report_misuse(core, release, held);
    if (!f)
        return;
    finding_say(f, "mutex %u is released %s", release->id,
                !held                         ? "but is not locked"
                : held->pipe != release->pipe ? "on another pipe than it was locked on"
                                              : "in another mode than it was locked in");
    finding_site(f, order_place(core, release), release->pipe, "set", "%s releases it",
                 pipe_name(release->pipe));
    finding_advise(f, "put a lock before each release, with the same id, pipe and mode");
}

static const Order *holder(const Mutex *mutex)
{
    return mutex->last.kind == ORDER_LOCK ? &mutex->last : NULL;
}

void mutex_dispatched(Core *core, Order *order)
{
    if (!core->mutexes)
        core->mutexes = NEW_ARRAY(core->pool, Mutex, MUTEX_IDS);
    Mutex *mutex = mutex_of(core, order);
    if (order->kind == ORDER_LOCK && holder(mutex)) {
        report_nesting(core, order, holder(mutex));
        mutex->nested = true;
    } else if (order->kind == ORDER_UNLOCK && !mutex->nested) {
        check_release(core, order, holder(mutex));
    }
    order->turn = mutex->turns;
    mutex->turns += mutex_takes_turn(order);
    mutex->last = *order;
}

static void serve(Core *core, Mutex *mutex, Release *release)
{
    if (release->pipe != mutex->releaser)
        clock_join(core->pool, &mutex->handed_over, &mutex->known);
    mutex->releaser = release->pipe;
    clock_join(core->pool, &mutex->known, &release->clock);
    clock_drop(&release->clock);
}

/* Ends the present turn, and those of any releases that have come early. */
static void pass_turn(Core *core, Mutex *mutex)
{
    mutex->served++;
    while (fifo_count(&mutex->early) > 0) {
        fifo_pop(&mutex->early);
        if (fifo_count(&mutex->early) == 0 || !fifo_front(&mutex->early)->fired)
            return;
        serve(core, mutex, fifo_front(&mutex->early));
        mutex->served++;
    }
}

bool mutex_try_lock(Core *core, const Order *order)
{
    Mutex *mutex = mutex_of(core, order);
    if (order->turn != mutex->served)
        return false;
    clock_join(core->pool, &core->pipes[order->pipe].clock,
               order->pipe == mutex->releaser ? &mutex->handed_over : &mutex->known);
    pass_turn(core, mutex);
    return true;
}

void mutex_release(Core *core, const Order *order)
{
    Mutex *mutex = mutex_of(core, order);
    Release release = {true, order->pipe, pipe_publish(core, order->pipe, order->seq)};
    uint32_t ahead = order->turn - mutex->served;
    if (ahead == 0) {
        serve(core, mutex, &release);
        pass_turn(core, mutex);
        return;
    }
    while (fifo_count(&mutex->early) <= ahead)
        fifo_push(core->pool, &mutex->early, (Release){0});
    fifo_front(&mutex->early)[ahead] = release;
}

const Order *mutex_awaited(const Core *core, const Order *lock)
{
    for (const PipeState *pipe = core->pipes; pipe < core->pipes + PIPE_COUNT; pipe++) {
        fifo_each (queued, &pipe->queue) {
            const Order *order = &queued->order;
            if ((order->kind == ORDER_LOCK || order->kind == ORDER_UNLOCK) &&
                order->id == lock->id && order->turn == mutex_of(core, lock)->served)
                return order;
        }
    }
    return NULL;
}

void mutexes_check_end(Core *core)
{
    for (unsigned id = 0; core->mutexes && id < MUTEX_IDS; id++) {
        const Order *lock = holder(&core->mutexes[id]);
        Finding *f = lock ? report_misuse(core, lock, lock) : NULL;
        if (!f)
            continue;
        finding_say(f, "mutex %u is still locked when the kernel ends", id);
        finding_advise(f, "release it on %s", pipe_name(lock->pipe));
    }
}

void mutexes_reset(Core *core)
{
    for (unsigned id = 0; core->mutexes && id < MUTEX_IDS; id++) {
        Mutex *mutex = &core->mutexes[id];
        clock_drop(&mutex->known);
        clock_drop(&mutex->handed_over);
        fifo_each (release, &mutex->early)
            clock_drop(&release->clock);
        *mutex = (Mutex){.early = {.at = mutex->early.at, .cap = mutex->early.cap}};
    }
}
