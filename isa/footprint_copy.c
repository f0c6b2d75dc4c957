/* footprint_copy.c - the footprints of copies, fractal loads and fills. */
#include "isa/footprint_parts.h"
#include "isa/image.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DST, SRC };

static const Loops once = {.count = {1, 1}};

static bool is_atomic(const Task *task)
{
    return task_target(task) == MEM_GM && modes_atomic_type(&task->modes) != DT_NONE;
}

static void add_side(Footprint *footprint, const Task *task, unsigned operand, const Side *side,
                     uint32_t count, const Loops *loops)
{
    uint64_t passes = loop_passes(loops);
    if (count == 0 || passes == 0)
        return;
    Access access = operand == DST ? ACCESS_WRITE : ACCESS_READ;
    Span *span = add_operand_run(footprint, task, operand, access, side->length);
    span->start = side->stride < 0 ? burst_start(side, count - 1) : side->start;
    if (count == 1 && passes == 1)
        return;
    span_repeat(span, 0, count, side->stride < 0 ? -side->stride : side->stride);
    for (unsigned i = 0; i < 2; i++)
        span_repeat(span, 1 + i, loops->count[i], (operand == DST ? loops->dst : loops->src)[i]);
    if (operand == DST && piles_up(span) && !(is_atomic(task) && passes == 1))
        footprint_forbid(footprint, "with these strides, bursts land on one another in the "
                                    "destination, in no defined order");
    footprint_coalesce(footprint);
}

/* The 950 counts strides on chip in bytes, but they must keep to blocks. */
static void check_strides(Footprint *footprint, const Task *task, const Bursts *bursts,
                          const Loops *loops)
{
    bool out = task_target(task) == MEM_GM;
    const Side *side = out ? &bursts->src : &bursts->dst;
    if (bursts->count > 1 && side->stride % BLOCK && (uint64_t)side->stride != side->length)
        footprint_forbid(footprint,
                         "the stride on chip is %" PRId64
                         " bytes, but must be a multiple of 32 or the length of a burst",
                         side->stride);
    for (unsigned i = 0; i < 2; i++)
        if (loops->count[i] > 1 && (out ? loops->src : loops->dst)[i] % BLOCK)
            footprint_forbid(footprint, "loop %u's stride on chip is not a multiple of 32 bytes",
                             i + 1);
}

static void add_bursts(Footprint *footprint, const Task *task, bool packed)
{
    Bursts bursts = bursts_of(task);
    Loops loops = task->family == FAMILY_950 ? loops_of(task) : once;
    add_side(footprint, task, SRC, &bursts.src, bursts.count, &loops);
    if (footprint->spans.len == 0)
        return;
    if (task->family == FAMILY_950)
        check_strides(footprint, task, &bursts, &loops);
    if (packed)
        bursts.dst.length = round_up(bursts.count * bursts.dst.length, BLOCK);
    add_side(footprint, task, DST, &bursts.dst, packed ? 1 : bursts.count, &loops);
}

void footprint_copy(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    add_bursts(footprint, task, false);
}

void footprint_bias(Footprint *footprint, const Task *task, const Memories *memories)
{
    footprint_copy(footprint, task, memories);
    if (footprint->spans.len > 0 && task->family == FAMILY_A2 && task->args.Bias.convert > 1)
        footprint_forbid(footprint, "only the 950 converts a bias from bf16");
}

void footprint_fill(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Bursts bursts = bursts_of(task);
    add_side(footprint, task, DST, &bursts.dst, bursts.count, &once);
}

void footprint_copy_padded(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Padding padding = padding_of(task);
    uint32_t bytes = MAX(padding.left, padding.right);
    add_bursts(footprint, task, padding.packed);
    if (footprint->spans.len > 0 && bytes > BLOCK)
        footprint_forbid(footprint,
                         "a %s pad of %" PRIu32 " elements takes %" PRIu32
                         " bytes, but a pad may take at most 32",
                         bytes == padding.left ? "left" : "right", bytes / dtype_size(task->type),
                         bytes);
}

void footprint_load2d(Footprint *footprint, const Task *task, const Memories *memories)
{
    footprint_copy(footprint, task, memories);
    if (footprint->spans.len == 0 || !task->args.Load2d.transpose)
        return;
    if (ops[task->op].memories[SRC] != MEM_L1)
        footprint_forbid(footprint, "fractals can be transposed only on the way from L1 to L0");
    if (task->type != DT_B16)
        footprint_forbid(footprint,
                         "only fractals of 16-bit elements can be transposed one by one; %u-bit "
                         "elements need the transposing load (LoadDataWithTranspose)",
                         dtypes[task->type].bits);
}

static uint64_t gcd(uint64_t a, uint64_t b)
{
    return b == 0 ? a : gcd(b, a % b);
}

/* Whether two steps along the first two dimensions of a span lead to the same place. */
static bool lands_twice(const Span *span)
{
    const uint32_t *count = span->count;
    const uint64_t *stride = span->stride;
    if ((count[0] > 1 && stride[0] == 0) || (count[1] > 1 && stride[1] == 0))
        return true;
    if (count[0] <= 1 || count[1] <= 1)
        return false;
    uint64_t common = gcd(stride[0], stride[1]);
    return stride[1] / common < count[0] && stride[0] / common < count[1];
}

void footprint_load_transpose(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Bursts bursts = bursts_of(task);
    if (bursts.count == 0)
        return;
    uint64_t src_gap = task->args.LoadTranspose.src_frac_gap;
    if (src_gap && task->family == FAMILY_A2)
        footprint_forbid(footprint, "only the 950 can leave a gap within a square of the source");
    Loops fractals = {.count = {square_fractals(task->type), 1}, .src = {(src_gap + 1) * FRACTAL}};
    bursts.src.length = FRACTAL;
    add_side(footprint, task, SRC, &bursts.src, bursts.count, &fractals);
    Span *dst = add_operand_run(footprint, task, DST, ACCESS_WRITE, FRACTAL);
    span_repeat(dst, 0, bursts.count, bursts.dst.stride);
    span_repeat(dst, 1, square_fractals(task->type),
                (task->args.LoadTranspose.dst_frac_gap + 1) * FRACTAL);
    if (lands_twice(dst))
        footprint_forbid(footprint, "each square gives several fractals, and with this dst_gap and "
                                    "dst_frac_gap some of them land on one another");
    footprint_coalesce(footprint);
}

void footprint_load_window(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    const LoadWindowArgs *a = &task->args.LoadWindow;
    Bursts from = bursts_of(task), to = a->transpose ? transposed_window(task) : from;
    add_side(footprint, task, SRC, &from.src, from.count, &once);
    add_side(footprint, task, DST, &to.dst, to.count, &once);
    unsigned down = square_down(task->type), across = square_across(task->type);
    if (from.count > 0 && a->transpose && (a->m_step % down || a->k_step % across))
        footprint_forbid(footprint, "to transpose %u-bit elements, %s must be a multiple of %u",
                         dtypes[task->type].bits, down > 1 ? "m_step" : "k_step", down * across);
}

void footprint_nd2nz(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Tiling t = tiling_of(task);
    if (t.matrices == 0)
        return;

    uint64_t line = (uint64_t)(t.by_columns ? t.rows : t.columns) * t.size;
    Span *src = add_operand_run(footprint, task, SRC, ACCESS_READ, line);
    span_repeat(src, 0, t.by_columns ? t.columns : t.rows, t.src_line);
    span_repeat(src, 1, t.matrices, t.src_matrix);
    footprint_coalesce(footprint);

    Span *dst = add_operand_run(footprint, task, DST, ACCESS_WRITE, BLOCK);
    span_repeat(dst, 0, t.rows, t.dst_row);
    span_repeat(dst, 1, ceil_div((uint64_t)t.columns * t.size, BLOCK), t.dst_group);
    span_repeat(dst, 2, t.matrices, t.dst_matrix);
    if (lands_twice(dst))
        footprint_forbid(footprint,
                         "with %" PRIu32 " rows, dst_c0_stride %" PRIu64
                         " and dst_n_stride %" PRIu64
                         ", blocks of the matrix land on one another, in no defined order",
                         t.rows, t.dst_group / BLOCK, t.dst_row / BLOCK);
    else if (piles_up(dst))
        footprint_forbid(footprint,
                         "the %" PRIu32 " matrices land on one another, in no defined order",
                         t.matrices);
    footprint_coalesce(footprint);
}

static void check_image(Footprint *footprint, const Task *task, const Image *image)
{
    unsigned bits = dtypes[task->type].bits, each = 8 * BLOCK / bits;
    uint64_t rest = image->args->channels % each;
    if (rest & (rest - 1) || (rest > 0 && (rest < 4 || image->narrow < 4)))
        footprint_forbid(footprint,
                         "%" PRIu64 " channels leave %" PRIu64 " for the last plane, which must "
                         "be a power of two, at least 4 elements and at least 4 bytes",
                         image->args->channels, rest);
    if (image->args->k_start % each)
        footprint_forbid(footprint, "k_start must be a multiple of %u elements", each);
    unsigned least = task->family == FAMILY_950 ? 8 : 16;
    if (image->transposed && bits < least)
        footprint_forbid(footprint, "only elements of at least %u bits can be transposed", least);
    if (image->depth > 1 && image->depth_step < (uint64_t)image->lines * FRACTAL &&
        task->family == FAMILY_950)
        footprint_forbid(footprint,
                         "columns of %" PRIu32
                         " fractals overlap, because the stride of set_l3d_rpt is only %" PRIu64,
                         image->lines, image->depth_step / FRACTAL);
    if (image->boundary && (image->boundary < 1024 || image->boundary % BLOCK ||
                            image->boundary > MARKS_EXTENT || image->args->src >= image->boundary))
        footprint_forbid(footprint, "the boundary of set_l1_3d_size must be a whole block of L1, "
                                    "from byte 1024 on and above src");
    if (image->places == 0)
        footprint_forbid(footprint, "a stride is 0, or the filter is larger than the padded image");
}

static void add_pixels(Footprint *footprint, const Task *task, const Image *image)
{
    Scattered read;
    scattered_begin(&read, image->boundary ? 0 : (int64_t)image->args->src);
    Patch patch = {0};
    for (uint32_t byte = 0; byte < image->blocks * BLOCK; byte += patch.length)
        for (uint32_t row = 0; row < image->rows; row += patch.rows) {
            patch = image_patch(image, row, byte);
            if (patch.kind == PATCH_PIXEL)
                scattered_add(&read, patch.address, (uint64_t)patch.length * patch.rows);
        }
    add_scattered(footprint, task, SRC, BLOCK, &read);
}

void footprint_load3d(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Image image = image_of(task);
    if (image.rows == 0)
        return;
    check_image(footprint, task, &image);
    if (!footprint->illegal[0] &&
        image_size(&image) <= MARKS_EXTENT) /* else dst is out of bounds */
        add_pixels(footprint, task, &image);
    Span *dst = add_operand_run(footprint, task, DST, ACCESS_WRITE, FRACTAL);
    span_repeat(dst, 0, image.lines, image.line_step);
    span_repeat(dst, 1, image.depth, image.depth_step);
    footprint_coalesce(footprint);
}

void footprint_load_sparse(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Bursts fractals = bursts_of(task), indices = index_bursts(task);
    if (indices.count == 0)
        return;
    add_operand_run(footprint, task, POSITION(LoadSparse, indices), ACCESS_READ, indices.src.length)
        ->start = indices.src.start;
    add_side(footprint, task, SRC, &fractals.src, 1, &once);
    add_run(footprint, ACCESS_WRITE, MEM_MXB, indices.dst.start, indices.dst.length);
    add_side(footprint, task, DST, &fractals.dst, 1, &once);
}

typedef struct {
    uint64_t count, stride;
} Step;

static int by_falling_count(const void *a, const void *b)
{
    const Step *x = a, *y = b;
    return x->count != y->count ? (x->count < y->count) - (x->count > y->count)
                                : (x->stride > y->stride) - (x->stride < y->stride);
}

/* A span has room for the three longest loops, and there is one for each pass of the others. */
static void add_lattice_side(Footprint *footprint, const Task *task, const Lattice *lattice,
                             unsigned operand)
{
    Step steps[LATTICE_LOOPS], *outer = &steps[SPAN_DIMS];
    for (unsigned i = 0; i < LATTICE_LOOPS; i++) {
        const Axis *axis = &lattice->axes[i];
        steps[i] =
            operand == DST ? (Step){axis->padded, axis->dst} : (Step){axis->count, axis->src};
    }
    qsort(steps, LATTICE_LOOPS, sizeof *steps, by_falling_count);
    for (uint64_t pass = 0; pass < outer[0].count * outer[1].count; pass++) {
        Span *span =
            add_operand_run(footprint, task, operand, operand == DST ? ACCESS_WRITE : ACCESS_READ,
                            dtype_size(task->type));
        span->start += (int64_t)(pass % outer[0].count * outer[0].stride +
                                 pass / outer[0].count * outer[1].stride);
        span->alignment = operand == DST ? dtype_size(task->type) : 1;
        for (unsigned d = 0; d < SPAN_DIMS; d++)
            span_repeat(span, d, steps[d].count, steps[d].stride);
        if (operand == DST && piles_up(span))
            footprint_forbid(footprint, "with these strides, elements land on one another in the "
                                        "destination, in no defined order");
        footprint_coalesce(footprint);
    }
}

void footprint_lattice(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Lattice lattice = lattice_of(task);
    if (lattice.elements > MAX_COUNTED) {
        footprint_forbid(footprint, "its loops have far more elements than UB holds");
    } else if (lattice.elements > 0) {
        add_lattice_side(footprint, task, &lattice, SRC);
        add_lattice_side(footprint, task, &lattice, DST);
    }
}
