/* matmul_tiling.c - cuts a product among cores, and a core's share into tiles that fit its
 * memories.
 *
 * Any tiling that keeps the vendor's documented constraints is valid, and its own choice is not
 * documented. Kernels often count on that choice leaving no tails, so even cuts are preferred. */
#include "base/util.h"
#include "frontends/ascendc/include/tiling/matmul_problem.h"

#include <stddef.h>

typedef AscsimMatmulProblem Problem;
typedef AscsimMatmulAxis Axis;
typedef AscsimMatmulMatrix Matrix;

enum { SIDE = 16, BLOCK_BITS = 256, SUM_BYTES = 4, SCALED_TERMS = 64, LARGEST_SIDE = 4080 };

typedef struct {
    int64_t m, n, k;
} Shape;

static int64_t pieces(int64_t length, int64_t piece)
{
    return (length + piece - 1) / piece;
}

static int64_t padded(int64_t length, int64_t unit)
{
    return pieces(length, unit) * unit;
}

/* What the length of a tile's side is a multiple of, if that side is contiguous in memory. */
static int64_t inner_unit(Matrix matrix)
{
    return MAX(SIDE, BLOCK_BITS / matrix.bits);
}

static Shape units(const Problem *p)
{
    return (Shape){p->a.transposed ? inner_unit(p->a) : SIDE,
                   p->b.transposed && p->c.bits >= SIDE ? SIDE
                                                        : MAX(inner_unit(p->b), inner_unit(p->c)),
                   p->scaled || p->sparse ? SCALED_TERMS : inner_unit(p->a)};
}

/* Cutting among cores */

/* A core's share if the axis is cut in `count`; 0 if the constraints give another count. */
static int64_t share(const Axis *axis, int64_t unit, int64_t count)
{
    int64_t single = axis->single;
    if (single <= 0) {
        single = padded(pieces(axis->length, count), axis->base > 0 ? axis->base : unit);
        single = padded(MAX(single, axis->least_single), MAX(axis->single_multiple, 1));
        if (axis->most_single > 0 && MIN(single, axis->length) > axis->most_single)
            return 0;
    }
    return single > 0 && pieces(axis->length, single) == count ? MIN(single, axis->length) : 0;
}

/* Roughly the cycles of the busiest core, which multiplies fractals and loads blocks. */
static double split_cost(const Problem *p, Shape single, int64_t cores)
{
    double m = (double)padded(single.m, SIDE), n = (double)padded(single.n, SIDE);
    double sweeps = p->n.base > 0 ? (double)pieces(single.n, p->n.base) : 1; /* over A */
    double cost = (m * n / (SIDE * SIDE * SIDE) + (m * sweeps + n) / SIDE) * (double)single.k;
    bool ragged = p->m.length % single.m || p->n.length % single.n || p->k.length % single.k;
    bool unpaired = cores % 2 && p->cores % 2 == 0; /* vector cores are launched in pairs */
    return cost * (ragged ? 1.5 : 1) * (unpaired ? 4 : 1);
}

typedef struct {
    Shape single;
    int64_t cores;
    double cost;
} Split;

static void try_split(const Problem *p, Shape counts, Split *best)
{
    Shape unit = units(p);
    Split split = {{share(&p->m, unit.m, counts.m), share(&p->n, unit.n, counts.n),
                    share(&p->k, unit.k, counts.k)},
                   counts.m * counts.n * counts.k,
                   0};
    if (!split.single.m || !split.single.n || !split.single.k)
        return;
    split.cost = split_cost(p, split.single, split.cores);
    if (!best->cores || split.cost <= best->cost)
        *best = split;
}

static int64_t largest_share(const Axis *axis)
{
    int64_t limit = axis->single > 0 ? axis->single : axis->most_single;
    return limit > 0 ? MIN(limit, axis->length) : axis->length;
}

/* A matrix that the kernel has put in L1 is one piece, unless the user says how to cut it. */
static int64_t most_cuts(const Problem *p, Matrix matrix, const Axis *axis)
{
    return matrix.in_l1 && largest_share(axis) == axis->length ? 1 : p->cores;
}

/* Of equal cuts, that with the most rows of cores is taken. If the constraints leave more shares
 * than cores, the kernel must loop over them. */
static Split split_among_cores(const Problem *p)
{
    Split best = {0};
    Problem whole_k = *p;
    whole_k.k = (Axis){.length = (int32_t)largest_share(&p->k)};
    for (int64_t m = 1; m <= most_cuts(p, p->a, &p->m); m++)
        for (int64_t n = 1; m * n <= p->cores && n <= most_cuts(p, p->b, &p->n); n++)
            for (int64_t k = 1; m * n * k <= p->cores && (k == 1 || p->splits_k); k++)
                try_split(p->splits_k ? p : &whole_k, (Shape){m, n, k}, &best);
    if (!best.cores)
        best = (Split){{largest_share(&p->m), largest_share(&p->n), whole_k.k.length}, p->cores, 0};
    return best;
}

/* Cutting a share into tiles */

typedef struct {
    int64_t first, last, step;
} Sides;

static Sides sides(const Axis *axis, int64_t single, int64_t unit)
{
    if (axis->base > 0)
        return (Sides){axis->base, axis->base, unit};
    int64_t last = MIN(padded(single, unit), axis->most_base > 0 ? axis->most_base : LARGEST_SIDE);
    return (Sides){MIN(padded(MAX(axis->least_base, 1), unit), MAX(last, unit)), MAX(last, unit),
                   unit};
}

/* Of a tile in L1, with its scales or its index. */
static int64_t tile_bytes(const Problem *p, Matrix matrix, int64_t lines, int64_t terms)
{
    int64_t elements = padded(lines, inner_unit(matrix)) * terms;
    return matrix.in_l1 ? 0 : elements * matrix.bits / 8 + (p->scaled ? elements / 32 : 0);
}

static int64_t l1_for_rows(const Problem *p, int64_t columns)
{
    return padded(columns * p->bias.bits / 8, 64) +
           (p->quant_vector ? columns * (int64_t)sizeof(uint64_t) : 0);
}

static bool fits(const Problem *p, Shape base, int64_t copies)
{
    int64_t area = base.m * base.n;
    return copies * base.m * base.k * p->a.bits / 8 <= p->l0a &&
           copies * base.n * base.k * p->b.bits / 8 <= p->l0b &&
           area * SUM_BYTES * (p->outer_product ? 2 : 1) <= p->l0c &&
           (!p->bias.bits || base.n * SUM_BYTES <= p->bias_table) &&
           copies * (tile_bytes(p, p->a, base.m, base.k) + tile_bytes(p, p->b, base.n, base.k)) +
                   l1_for_rows(p, base.n) <=
               p->l1;
}

/* The deepest tile that can be double-buffered, or else that fits at all; 0 if none does. */
static int64_t depth_for(const Problem *p, Shape single, int64_t m, int64_t n)
{
    Sides terms = sides(&p->k, single.k, units(p).k);
    for (int64_t copies = 2; copies > 0; copies--) {
        if (fits(p, (Shape){m, n, terms.last}, copies))
            return terms.last;
        for (int64_t k = 1024; k >= terms.first; k /= 2)
            if (k < terms.last && fits(p, (Shape){m, n, k}, copies))
                return k;
    }
    return 0;
}

static bool suits(const Problem *p, Shape single, Shape base)
{
    return !p->three_by_three || (single.m <= 3 * base.m && single.k <= 3 * base.k);
}

/* The elements loaded for each term; more if there are tails, if the tile is shallow, or if it goes
 * to UB and leaves the kernel no room to work on it. */
static double tile_cost(const Problem *p, Shape single, Shape base)
{
    double tiles = (double)(pieces(single.m, base.m) * pieces(single.n, base.n));
    bool ragged = padded(single.m, SIDE) % base.m || padded(single.n, SIDE) % base.n;
    bool crowds = p->c.in_ub && 3 * base.m * base.n * p->c.bits / 8 > p->ub;
    return tiles * (double)(base.m + base.n) * (ragged ? 1.25 : 1) * (crowds ? 16 : 1) *
           (1 + SIDE / (double)MIN(base.k, 4 * SIDE));
}

static Shape choose_tile(const Problem *p, Shape single)
{
    Sides rows = sides(&p->m, single.m, units(p).m), columns = sides(&p->n, single.n, units(p).n);
    Shape best = {0};
    for (int64_t m = rows.first; m <= rows.last; m += rows.step) {
        for (int64_t n = columns.first; n <= columns.last && m * n <= p->l0c; n += columns.step) {
            Shape base = {m, n, depth_for(p, single, m, n)};
            if (base.k && suits(p, single, base) &&
                (!best.k || tile_cost(p, single, base) < tile_cost(p, single, best)))
                best = base;
        }
    }
    return best;
}

/* L1 holds two runs of tiles of each matrix, as long as fit, or one if that is all there is. */
static void choose_steps(const Problem *p, Shape single, Shape base, AscsimCubeTiling *t)
{
    int64_t a = tile_bytes(p, p->a, base.m, base.k), b = tile_bytes(p, p->b, base.n, base.k);
    int64_t room = p->l1 - l1_for_rows(p, base.n), all = pieces(single.k, base.k);
    int64_t copies = 2 * (a + b) <= room ? 2 : 1;
    int64_t a_copies = single.m > base.m ? copies : 1, b_copies = single.n > base.n ? copies : 1;
    int64_t step = all;
    if (all * (a_copies * a + b_copies * b) > room) {
        a_copies = b_copies = copies;
        for (step = 1; 2 * step < all && 2 * step * copies * (a + b) <= room;)
            step *= 2;
    }
    t->stepM = p->three_by_three ? (int32_t)pieces(single.m, base.m) : 1;
    t->stepN = 1;
    t->stepKa = t->stepKb = (int32_t)step;
    t->depthA1 = (int32_t)(step * (p->three_by_three ? t->stepM : a_copies));
    t->depthB1 = (int32_t)(step * b_copies);
    t->shareL1Size = (int32_t)(t->depthA1 * a + t->depthB1 * b + l1_for_rows(p, base.n));
}

static const char *check(const Problem *p)
{
    if (p->m.length <= 0 || p->n.length <= 0 || p->k.length <= 0)
        return "M, N and K must be positive; SetShape or SetOrgShape gives them";
    if (p->a.bits <= 0 || p->b.bits <= 0 || p->c.bits <= 0)
        return "a matrix has a type that the cube unit does not take";
    if (p->cores <= 0 || p->cores > UINT16_MAX)
        return "SetDim must give from 1 to 65535 cores";
    const Axis *axes[] = {&p->m, &p->n, &p->k};
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        if (axes[i]->base > LARGEST_SIDE || (axes[i]->base > 0 && axes[i]->base % (SIDE >> i / 2)))
            return "the sides that SetFixSplit gives must be whole fractals, and less than 4096";
    return NULL;
}

const char *ascsim_host_matmul_tiling(const Problem *problem, AscsimCubeTiling *tiling)
{
    const char *fault = check(problem);
    if (fault)
        return fault;
    Split split = split_among_cores(problem);
    Shape single = split.single, base = choose_tile(problem, single);
    if (!base.k)
        return "no tile within the given limits fits the buffers";

    tiling->usedCoreNum = (int32_t)split.cores;
    tiling->singleCoreM = (int32_t)single.m;
    tiling->singleCoreN = (int32_t)single.n;
    tiling->singleCoreK = (int32_t)single.k;
    tiling->baseM = (int32_t)base.m;
    tiling->baseN = (int32_t)base.n;
    tiling->baseK = (int32_t)base.k;
    tiling->iterateOrder = MAX(problem->order, 0);
    tiling->dbL0A = tiling->dbL0B = fits(problem, base, 2) ? 2 : 1;
    tiling->dbL0C = 2 * base.m * base.n * SUM_BYTES <= problem->l0c ? 2 : 1;
    tiling->shareL0CSize = (int32_t)(base.m * base.n * SUM_BYTES * tiling->dbL0C);
    tiling->mxTypePara = problem->scaled ? 0x01010101 : 0;
    choose_steps(problem, single, base, tiling);
    return NULL;
}
