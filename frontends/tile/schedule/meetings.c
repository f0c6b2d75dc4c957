/* meetings.c - after how many iterations two accesses may touch the same bytes. */
#include "frontends/tile/schedule/model.h"

/* In iteration n of a list, a stretch lies within fixed + n * step + [low, high). */
typedef struct {
    Linear fixed;
    int64_t step, low, high;
} Sweep;

static bool is_moderate(int64_t value)
{
    return value > -UNBOUNDED && value < UNBOUNDED;
}

/* Widens the sweep by a term that takes `count` values, `stride` apart. */
static bool spread(Sweep *sweep, int64_t stride, int64_t count)
{
    int64_t reach;
    if (__builtin_mul_overflow(stride, MAX(count - 1, 0), &reach) || !is_moderate(reach))
        return false;
    *(reach < 0 ? &sweep->low : &sweep->high) += reach;
    return true;
}

/* Two accesses, and how they are being compared. */
typedef struct {
    const Scheduler *s;
    const TileKernel *k; /* the kernel, but with a pool that lasts for this comparison */
    const Unit *list;
    bool across;   /* in different iterations */
    bool one_core; /* so that get_subblockid is the same for both */
} Meeting;

static bool add_terms(const Meeting *m, const Linear *sum, int64_t scale, Sweep *sweep);

/* The counter of an inner loop runs through all its values, and the list's own takes a step. */
static bool add_counter(const Meeting *m, const Stmt *loop, Term term, Sweep *sweep)
{
    const TileKernel *k = m->k;
    int64_t step, trips, stride;
    if (!linear_is_number(k, loop->args.at[2], &step) ||
        __builtin_mul_overflow(step, term.factor, &stride) || !is_moderate(stride))
        return false;
    if (loop == m->list->work) {
        sweep->step += stride;
        vec_push(k->pool, &sweep->fixed.terms, term);
        return true;
    }
    Linear start = linear_of(k, loop->args.at[0]);
    if (!loop_trips(k, loop, &trips))
        trips =
            step == 1 ? upper_bound(k, OP(k, sub, loop->args.at[1], loop->args.at[0])) : UNBOUNDED;
    return spread(sweep, stride, trips) && add_terms(m, &start, term.factor, sweep);
}

static bool add_term(const Meeting *m, Term term, Sweep *sweep)
{
    const Unit *home = expr_home(m->s, term.atom);
    if (!home)
        return false;
    if (term.atom->kind == EXPR_OP && term.atom->op == OP_get_subblockid && !m->one_core)
        return spread(sweep, term.factor, kernel_cores(m->k->kind, CORE_AIV));
    if (home->depth < m->list->depth + !m->across) {
        vec_push(m->k->pool, &sweep->fixed.terms, term);
        return true;
    }
    return home->parent && home->work->var == term.atom->var &&
           add_counter(m, home->work, term, sweep);
}

static bool add_terms(const Meeting *m, const Linear *sum, int64_t scale, Sweep *sweep)
{
    int64_t factor;
    if (__builtin_mul_overflow(sum->constant, scale, &factor) || !is_moderate(factor))
        return false;
    sweep->low += factor;
    sweep->high += factor;
    vec_each (term, &sum->terms)
        if (__builtin_mul_overflow(term->factor, scale, &factor) || !is_moderate(factor) ||
            !add_term(m, (Term){term->atom, factor}, sweep))
            return false;
    return true;
}

static int64_t floor_div(int64_t n, int64_t d)
{
    return n / d - (n % d < 0);
}

static int64_t factor_of(const Linear *sum, const Expr *atom)
{
    int64_t factor = 0;
    vec_each (term, &sum->terms)
        factor += expr_equal(term->atom, atom) ? term->factor : 0;
    return factor;
}

static bool has_terms_of(const Linear *a, const Linear *b)
{
    vec_each (term, &b->terms)
        if (factor_of(a, term->atom) != factor_of(b, term->atom))
            return false;
    return true;
}

/* Whether the two can be compared: what stays fixed is the same for both. */
static bool sweep_both(const Meeting *m, const Linear *a, const Linear *b, Sweep *x, Sweep *y)
{
    return add_terms(m, a, 1, x) && add_terms(m, b, 1, y) && has_terms_of(&x->fixed, &y->fixed) &&
           has_terms_of(&y->fixed, &x->fixed);
}

/* A start of the form rest + (turn % slots) * size, as when the user rotates slots by hand. */
typedef struct {
    Linear rest, turn;
    int64_t slots, size;
} Rotation;

static bool find_rotation(const Meeting *m, const Linear *start, Rotation *rotation)
{
    const TileKernel *k = m->k;
    *rotation = (Rotation){.rest.constant = start->constant};
    vec_each (term, &start->terms) {
        const Expr *atom = term->atom;
        if (rotation->size == 0 && atom->kind == EXPR_OP && atom->op == OP_rem &&
            expr_home(m->s, atom) == m->list &&
            expr_is_number(atom->args.at[1], &rotation->slots)) {
            rotation->turn = linear_of(k, atom->args.at[0]);
            rotation->size = term->factor;
        } else {
            vec_push(k->pool, &rotation->rest.terms, *term);
        }
    }
    return rotation->size > 0 && rotation->slots > 1 && rotation->slots <= MAX_VERSIONS;
}

/* If each stays within its slot, they meet only when their turns are congruent. */
static void narrow_by_rotation(const Meeting *m, Stretch a, Stretch b, Window *window)
{
    Rotation p, q;
    Sweep x = {.high = a.length}, y = {.high = b.length}, first = {0}, second = {0};
    if (!find_rotation(m, &a.start, &p) || !find_rotation(m, &b.start, &q) || p.slots != q.slots ||
        p.size != q.size || !sweep_both(m, &p.rest, &q.rest, &x, &y) || y.step != 0 ||
        MAX(x.high - y.low, y.high - x.low) > p.size ||
        !sweep_both(m, &p.turn, &q.turn, &first, &second) || first.low != first.high ||
        second.low != second.high)
        return;
    for (int64_t n = window->first; n < window->first + p.slots; n++) {
        if ((second.low - first.low + n % p.slots * second.step) % p.slots == 0) {
            window->first = n;
            return;
        }
    }
    window->last = -1;
}

static void narrow(const Meeting *m, Stretch a, Stretch b, Window *window)
{
    Sweep x = {.high = a.length}, y = {.high = b.length};
    narrow_by_rotation(m, a, b, window);
    if (!sweep_both(m, &a.start, &b.start, &x, &y))
        return;
    /* They meet if low < n * step < high. */
    int64_t low = x.low - y.high, high = x.high - y.low, step = y.step;
    if (step == 0) {
        window->last = low < 0 && high > 0 ? window->last : -1;
        return;
    }
    Window own = step > 0 ? (Window){floor_div(low, step) + 1, floor_div(high - 1, step)}
                          : (Window){floor_div(-high, -step) + 1, floor_div(-low - 1, -step)};
    window->last = MIN(window->last, own.last);
    window->first = MAX(window->first, own.first);
}

/* Pipes move whole blocks on chip, and the scalar unit whole cache lines in GM. */
static Stretch bytes_of(const Access *access)
{
    enum { LINE_BYTES = 64 };
    Stretch bytes = access->extent.bytes;
    int64_t slack = access->storage->space == MEM_GM && access->by_scalar ? LINE_BYTES : 0;
    if (access->storage->space != MEM_GM && !access->by_scalar)
        bytes.length = (int64_t)round_up((uint64_t)bytes.length, BLOCK);
    bytes.start.constant += array_offset(access->extent.root) - slack;
    bytes.length += 2 * slack;
    return bytes;
}

static size_t exact_dimensions(const Access *a, const Access *b)
{
    const Expr *x = a->extent.region, *y = b->extent.region;
    if (!a->grid || a->grid != b->grid || x->kind != EXPR_REGION || y->kind != EXPR_REGION)
        return 0;
    size_t rank = x->args.len,
           inexact = a->grid->layout != LAYOUT_ND ? 2 : array_is_on_chip(a->grid);
    return a->grid->strides.len ? 0 : rank - MIN(inexact, rank);
}

bool may_meet(const Scheduler *s, const Unit *list, const Access *a, const Access *b,
              Window *window)
{
    if (!a->extent.region || !b->extent.region)
        return true;
    TileKernel k = *s->k;
    k.pool = pool_new(s->pool);
    Meeting m = {s, &k, list, window->first > 0, a->unit->cores == b->unit->cores};
    narrow(&m, bytes_of(a), bytes_of(b), window);
    for (size_t d = 0; d < exact_dimensions(a, b) && window->first <= window->last; d++)
        narrow(&m, stretch_of(&k, a->extent.region, d), stretch_of(&k, b->extent.region, d),
               window);
    pool_free(k.pool);
    return window->first <= window->last;
}
