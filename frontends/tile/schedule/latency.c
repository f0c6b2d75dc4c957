/* latency.c - asks the timing model what each task costs, by running it twice on its own.
 *
 * What is not known until the kernel runs takes a typical value. A wrong guess costs speed and
 * nothing else, since sync does not rest on it. */
#include "frontends/tile/lower.h"
#include "frontends/tile/schedule/model.h"
#include "frontends/tile/text.h"
#include "sim/ascsim.h"

#include <math.h>
#include <string.h>

enum { TYPICAL_SIZE = 4096, MOST_TRIPS = 64, GUESS = 100, MOST_INSTRUCTIONS = 1 << 20 };

#define TENSOR_SPACING MIB(64)
#define PROBE_GM GIB(1)

typedef struct {
    const Scheduler *s;
    TileKernel *k; /* the probe, or the kernel itself where only values are wanted */
    Map inside;    /* by id, what the task declares itself */
    Map arrays;    /* by id, the stand-in for each other buffer */
    Exprs tails;   /* pairs: an extent, and the size that stands for it */
    int64_t next[MEM_COUNT];
    unsigned depth;
    bool guessed; /* at something other than the size of a tensor */
    int turn;     /* the iteration that loops are taken to be in */
} Probe;

static const Expr *typical_node(void *context, const Expr *node);

static const Expr *typical(Probe *p, const Expr *expr)
{
    return expr_map(p->k, expr, typical_node, p);
}

static const Expr *typical_variable(Probe *p, const Var *var)
{
    enum { MAX_DEPTH = 16 };
    const uint64_t *known = map_find(&p->s->homes, &var->id, sizeof var->id);
    const Unit *home = known ? (const Unit *)(uintptr_t)*known : NULL;
    const Stmt *loop = home && home->parent && home->work->var == var ? home->work : NULL;
    const Expr *value =
        loop ? OP(p->k, add, loop->args.at[0], OP_INT(p->k, mul, loop->args.at[2], p->turn))
             : var->value;
    p->guessed |= storage_of(p->s, var->id) != NULL;
    if (!value || !expr_is_pure(value) || p->depth == MAX_DEPTH)
        return expr_cast(p->k, var->type, expr_int(p->k, TYPICAL_SIZE));
    p->depth++;
    value = typical(p, value);
    p->depth--;
    return expr_cast(p->k, var->type, value);
}

static Exprs all_typical(Probe *p, const Exprs *exprs)
{
    Exprs result = {0};
    vec_each (expr, exprs) {
        const Expr *value = typical(p, *expr);
        vec_push(p->k->pool, &result, value);
    }
    return result;
}

static Array *stand_in(Probe *p, const Array *array)
{
    TileKernel *k = p->k;
    const uint64_t *known = map_find(&p->arrays, &array->id, sizeof array->id);
    if (known)
        return (Array *)(uintptr_t)*known;
    Array nameless = *array;
    nameless.name = "t"; /* so that tasks of one form have one probe */
    Array *copy = array_copy(k, &nameless);
    copy->is_param = false;
    copy->loc = 0; /* the probe has locations of its own */
    copy->attrs = (Attrs){0};
    copy->shape = all_typical(p, &array->shape);
    copy->strides = all_typical(p, &array->strides);
    if (array->space == MEM_GM) {
        const Expr *at = expr_int(k, p->next[MEM_GM] % (int64_t)(PROBE_GM / 2));
        copy->address = region_address(k, element_of(k, k->params.at[0].array, EXPRS(k, at)));
        p->next[MEM_GM] += (int64_t)TENSOR_SPACING;
    } else if (array->space < MEM_COUNT) {
        copy->address = expr_int(k, p->next[array->space]);
        p->next[array->space] += (int64_t)round_up((uint64_t)array_bytes(k, copy),
                                                   (uint64_t)space_alignment(array->space));
    }
    block_add(k, &k->body, stmt_buffer(k, copy));
    *map_slot(&p->arrays, &array->id, sizeof array->id) = (uintptr_t)copy;
    return copy;
}

static const Expr *typical_node(void *context, const Expr *node)
{
    Probe *p = context;
    const uint32_t *id = node->var ? &node->var->id : node->array ? &node->array->id : NULL;
    if (node->kind == EXPR_OP && node->args.len == 0)
        return expr_int(p->k, node->op == OP_get_block_num ? p->s->chip->cube_cores
                                                           : node->op == OP_get_subblockdim);
    if (!id || map_find(&p->inside, id, sizeof *id))
        return node;
    if (node->var)
        return typical_variable(p, node->var);
    if (p->k == p->s->k)
        return node;
    Exprs origin = {0};
    while (origin.len < node->args.len)
        vec_push(p->k->pool, &origin, expr_int(p->k, 0));
    return expr_access(p->k, node->kind, stand_in(p, node->array), origin, node->extents);
}

/* An extent on chip is taken to be as large as it can be, and so is the same extent elsewhere. */
static void note_tails(Probe *p, const Stmt *stmt)
{
    Exprs nodes = stmt_nodes(p->k, stmt);
    vec_each (node, &nodes) {
        for (size_t d = 0; d < (*node)->extents.len && array_is_on_chip((*node)->array); d++) {
            vec_push(p->k->pool, &p->tails, (*node)->extents.at[d]);
            vec_push(p->k->pool, &p->tails,
                     expr_int(p->k, MIN(stretch_of(p->k, *node, d).length, INT32_MAX)));
        }
    }
}

static const Expr *without_tails(void *context, const Expr *node)
{
    const Probe *p = context;
    Exprs extents = exprs_of(p->k, node->extents.at, node->extents.len);
    vec_each (extent, &extents)
        for (size_t i = 0; i < p->tails.len; i += 2)
            *extent = expr_equal(*extent, p->tails.at[i]) ? p->tails.at[i + 1] : *extent;
    return extents.len ? region_of(p->k, node->array, node->args, extents) : node;
}

/* The second run has tensors of its own, so that it finds the cache as cold as the first does. */
static void add_run(Probe *p, const Unit *task, uint32_t line)
{
    TileKernel *k = p->k;
    Block run = block_clone(k, &(Block){(Stmt *[]){task->work}, 1, 1}), all = block_all(k, &run);
    vec_push(k->pool, &k->locs, (Loc){"probe", "", "", line, 0, 0, false});
    uint32_t loc = (uint32_t)k->locs.len;
    vec_each (stmt, &all) {
        (*stmt)->loc = loc;
        if ((*stmt)->array && array_is_view((*stmt)->array))
            (*stmt)->array->loc = 0;
        note_tails(p, *stmt);
        if ((*stmt)->array || ((*stmt)->var && (*stmt)->kind != STMT_SET))
            map_slot(&p->inside, (*stmt)->array ? &(*stmt)->array->id : &(*stmt)->var->id,
                     sizeof(uint32_t));
    }
    int64_t gm = p->next[MEM_GM];
    memset(p->next, 0, sizeof p->next);
    p->next[MEM_GM] = gm;
    p->arrays = (Map){.pool = k->pool};
    block_map(k, &run, without_tails, p);
    block_map(k, &run, typical_node, p);
    block_append(k, &k->body, &run);
}

typedef struct {
    double start, ends[2];
} Times;

static void observe(void *context, const AscSlice *slice)
{
    Times *times = context;
    if (slice->kind != ASC_SLICE_WORK || !slice->frame || slice->frame->line < 1 ||
        slice->frame->line > 2)
        return;
    times->start = fmin(times->start, slice->start);
    times->ends[slice->frame->line - 1] = fmax(times->ends[slice->frame->line - 1], slice->end);
}

static void free_device(void *device)
{
    asc_device_free(device);
}

/* What the checker finds in a probe is of no interest, and one that fails has its times so far. */
static void run_probe(const Scheduler *s, TileKernel *probe, Times *times)
{
    const Kernel *kernel = tile_lower(probe, probe->pool);
    AscOptions options = {
        .max_instructions = MOST_INSTRUCTIONS, .observer = observe, .observer_context = times};
    AscDevice *device;
    AscResult *result = NULL;
    AscError error;
    uint64_t gm;
    if (asc_device_new(chip_text(s->chip), &device, &error) != ASC_OK)
        fail_with(&error);
    pool_defer(probe->pool, free_device, device);
    /* Little of it is touched, and the schedule must not depend on --max-memory. */
    if (asc_attach(device, pool_sparse(probe->pool, PROBE_GM), PROBE_GM, &gm, &error) == ASC_OK)
        asc_launch(device, kernel, 1, (const void *[]){&gm}, &options, &result, &error);
    asc_result_free(result);
}

static TileKernel *probe_of(const Scheduler *s, const Unit *task, Pool *pool)
{
    const TileKernel *original = s->k;
    TileKernel *k = NEW(pool, TileKernel);
    *k = (TileKernel){pool,
                      "probe",
                      "probe",
                      original->family,
                      original->language,
                      original->kind,
                      .options = original->options,
                      .remarks = NEW(pool, Text),
                      .ids = original->ids,
                      .names.pool = pool,
                      .ops.pool = pool};
    k->remarks->pool = pool;
    Array *gm = array_new(k, "gm", MEM_GM, DT_U8, 0);
    gm->shape = EXPRS(k, expr_int(k, (int64_t)PROBE_GM));
    gm->is_param = true;
    vec_push(pool, &k->params, (TileParam){.array = gm});
    Probe p = {s, k, .inside.pool = pool};
    add_run(&p, task, 1);
    add_run(&p, task, 2);
    return k;
}

typedef struct {
    const Scheduler *s;
    Map *measured; /* Times, by the text of the probe */
    const Unit *task;
    Pool *pool;
    const Times *times;
} Measuring;

static void measure(void *context)
{
    Measuring *m = context;
    TileKernel *probe = probe_of(m->s, m->task, m->pool);
    Text text = {.pool = m->pool};
    tile_print(&text, probe);
    uint64_t *known = map_slot(m->measured, text.at, text.len);
    if (!*known) {
        Times *times = pool_copy(m->s->pool, &(Times){.start = INFINITY}, sizeof(Times));
        *known = (uintptr_t)times;
        run_probe(m->s, probe, times);
    }
    m->times = (const Times *)(uintptr_t)*known;
}

/* A task that cannot be lowered gets a guess here, and its error when the kernel is. */
static void estimate(Scheduler *s, Map *measured, Unit *task)
{
    Measuring m = {s, measured, task, pool_new(s->pool), NULL};
    AscError error;
    guard(&error, measure, &m);
    pool_free(m.pool);
    const Times *t = m.times;
    bool ran = t && t->ends[0] > 0;
    task->latency = ran ? MAX(lround(t->ends[0] - t->start), 1) : GUESS;
    task->gap = ran ? MAX(MIN(lround(t->ends[1] - t->ends[0]), task->latency), 1) : GUESS;
}

/* Such as what pads a tail: a guard that fails in the first two iterations, by known values. */
static bool is_rare(Scheduler *s, const Unit *task)
{
    vec_each (guard, &task->guards) {
        Probe first = {s, s->k, .inside.pool = s->pool},
              second = {s, s->k, .inside.pool = s->pool, .turn = 1};
        if (expr_is(typical(&first, *guard), 0) && expr_is(typical(&second, *guard), 0) &&
            !first.guessed)
            return true;
    }
    return false;
}

void estimate_latency(Scheduler *s)
{
    TileKernel *k = s->k;
    Map measured = {.pool = s->pool};
    vec_each (at, &s->tasks) {
        Unit *task = *at;
        int64_t latency = attr_number(k, &task->work->attrs, "latency", 0);
        task->latency = task->gap = latency ? latency : 1;
        if (!latency && task->pipe != PIPE_S && !task->is_signal && !is_rare(s, task))
            estimate(s, &measured, task);
        task->gap = attr_number(k, &task->work->attrs, "ii", task->gap);
        if (task->gap <= 0 || task->latency < task->gap || task->latency > INT32_MAX)
            tile_error(k, task->work->loc, "a task's costs must be such that latency >= ii > 0");
        attr_set(k, &task->scope->attrs, "latency", expr_int(k, task->latency));
        attr_set(k, &task->scope->attrs, "ii", expr_int(k, task->gap));
    }
}

int64_t typical_trips(const Scheduler *s, const Unit *nest)
{
    Probe p = {s, s->k, .inside.pool = s->pool};
    Stmt loop = *nest->work;
    int64_t trips;
    loop.args = all_typical(&p, &loop.args);
    return loop_trips(s->k, &loop, &trips) ? MAX(MIN(trips, MOST_TRIPS), 1) : MOST_TRIPS;
}
