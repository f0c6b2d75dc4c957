/* discard.c - takes out the sync that the scheduler can work out for itself.
 *
 * That is all sync within a core but the barriers inside a task, and the flags between a cube core
 * and its vector cores if program order already says what they say. Barriers among blocks stay, and
 * so do flags that make a core wait for work that is written later. */
#include "frontends/tile/schedule/model.h"

#include <string.h>

enum { SYNC_ALL_IDS = 0x7800 };

/* A bit for each id that the signal may have. */
static uint32_t ids_of(const TileKernel *k, const Stmt *signal)
{
    int64_t id;
    if (linear_is_number(k, call_arg(signal, "id"), &id))
        return 1U << (uint64_t)id % CROSS_IDS;
    return (uint32_t)low_bits(
        (unsigned)MAX(MIN(upper_bound(k, call_arg(signal, "id")) + 1, CROSS_IDS), 0));
}

/* The ids of barriers: those that some set gives a mode other than the one between kinds. A barrier
 * over both kinds has a few more. */
static uint32_t barrier_ids(TileKernel *k)
{
    uint32_t ids = 0;
    Block all = block_all(k, &k->body);
    vec_each (stmt, &all)
        if (call_opcode(*stmt) == OP_ffts_cross_core_sync &&
            !expr_is(call_arg(*stmt, "mode"), BETWEEN_KINDS))
            ids |= ids_of(k, *stmt);
    return ids & SYNC_ALL_IDS ? ids | SYNC_ALL_IDS : ids;
}

typedef struct {
    TileKernel *k;
    uint32_t barriers;
    Counts counts;
    int64_t halves; /* how many more barriers the cube core has reached than the vector cores */
    bool is_serial;
} Survey;

/* Program order is a way to run all the cores if no wait comes before its set, and no work stands
 * between the parts of a barrier, or of a signal to both vector cores. */
static void count_statement(Survey *v, const Stmt *stmt, unsigned cores)
{
    CoreKind core = cores == 1 << CORE_AIC ? CORE_AIC : CORE_AIV;
    if (is_signal(stmt) && ids_of(v->k, stmt) & ~v->barriers)
        v->is_serial &=
            cores != BOTH_CORES && pass_signal(v->k, &v->counts, stmt, core) == SIGNAL_PASSES;
    else if (call_opcode(stmt) == OP_ffts_cross_core_sync && cores != BOTH_CORES &&
             expr_is(call_arg(stmt, "mode"), BETWEEN_KINDS))
        v->halves += core == CORE_AIC ? 1 : -1;
    else if (is_work(stmt))
        v->is_serial &= v->halves == 0 && partners_are_in_step(&v->counts);
}

/* A loop must leave the counts as it found them, and two arms must leave them the same. */
static void count_block(Survey *v, const Block *block, unsigned outer_cores)
{
    vec_each (at, block) {
        const Stmt *stmt = *at;
        unsigned cores = outer_cores & stmt_cores(v->k, stmt);
        count_statement(v, stmt, cores);
        Survey otherwise = *v;
        count_block(v, &stmt->body, cores);
        count_block(&otherwise, &stmt->other, cores);
        if (stmt->kind != STMT_SCOPE)
            v->is_serial &= otherwise.is_serial && counts_equal(&v->counts, &otherwise.counts);
    }
}

typedef struct {
    Scheduler *s;
    uint32_t kept_ids;
    const Stmt *first_kept;
    Map barriers; /* the statements of those that are kept */
} Discard;

static void discard(TileKernel *k, void *context, Stmt *stmt, Block *out)
{
    Discard *d = context;
    bool is_kept = is_signal(stmt) && ids_of(k, stmt) & d->kept_ids;
    if (is_kept) {
        d->s->user_ids |= ids_of(k, stmt);
        d->first_kept = d->first_kept ? d->first_kept : stmt;
    }
    if (stmt->kind == STMT_CALL && call_arg(stmt, "unit_flag") && k->options->auto_schedule)
        call_set_arg(stmt, "unit_flag", NULL);
    if (is_kept || !is_sync(stmt) || map_find(&d->barriers, &stmt, sizeof(Stmt *)))
        block_add(k, out, stmt);
}

/* No sync is placed within a task, so the barriers there on its own pipe have to stay. */
static void keep_barriers(Discard *d, const Stmt *task)
{
    TileKernel *k = d->s->k;
    Pipe own = PIPE_S;
    Block all = block_all(k, &task->body);
    vec_each (stmt, &all)
        if ((*stmt)->kind == STMT_CALL && is_work(*stmt))
            own = call_pipe(*stmt);
    vec_each (stmt, &all) {
        if (call_opcode(*stmt) != OP_pipe_barrier || !has_barrier(k, own))
            continue;
        const char *pipe = call_arg(*stmt, "pipe")->word;
        if (pipe && (strcmp(pipe, pipe_name(own)) == 0 || strcmp(pipe, pipe_name(PIPE_ALL)) == 0))
            map_slot(&d->barriers, stmt, sizeof(Stmt *));
    }
}

void discard_sync(Scheduler *s)
{
    TileKernel *k = s->k;
    Survey survey = {k, barrier_ids(k), .is_serial = true};
    count_block(&survey, &k->body, BOTH_CORES);
    s->orders_cores = survey.is_serial;
    Discard d = {s, survey.is_serial ? survey.barriers : UINT32_MAX, .barriers.pool = k->pool};
    Block all = block_all(k, &k->body);
    vec_each (stmt, &all)
        if (is_scope(*stmt, "task"))
            keep_barriers(&d, *stmt);
    block_rewrite(k, &k->body, discard, &d);
    block_prune(k, &k->body);
    if (!survey.is_serial && d.first_kept && !k->options->quiet)
        tile_remark(k, d.first_kept->loc,
                    "the flags between cube and vector cores are kept, as the order of the source "
                    "is not the order of the work; each core is scheduled by itself");
}
