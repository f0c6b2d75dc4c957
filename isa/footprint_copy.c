/* footprint_copy.c - the footprints of copies, fractal loads and fills. */
#include "isa/footprint_parts.h"

#include <inttypes.h>

enum { DST, SRC };

static void add_side(Footprint *footprint, const Task *task, unsigned operand, const Side *side,
                     uint32_t count)
{
    if (count == 0)
        return;
    Access access = operand == DST ? ACCESS_WRITE : ACCESS_READ;
    Span *span = add_operand_run(footprint, task, operand, access, side->length);
    span->start = side->stride < 0 ? burst_start(side, count - 1) : side->start;
    if (count > 1) {
        span_repeat(span, 0, count, side->stride < 0 ? -side->stride : side->stride);
        footprint_coalesce(footprint);
    }
}

void footprint_copy(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Bursts bursts = bursts_of(task);
    add_side(footprint, task, SRC, &bursts.src, bursts.count);
    add_side(footprint, task, DST, &bursts.dst, bursts.count);
}

void footprint_bias(Footprint *footprint, const Task *task, const Memories *memories)
{
    footprint_copy(footprint, task, memories);
}

void footprint_fill(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Bursts bursts = bursts_of(task);
    add_side(footprint, task, DST, &bursts.dst, bursts.count);
}

void footprint_copy_padded(Footprint *footprint, const Task *task, const Memories *memories)
{
    const CopyInPaddedArgs *a = &task->args.CopyInPadded;
    uint64_t pad = MAX(a->left_pad, a->right_pad), bytes = pad * dtype_size(task->type);
    footprint_copy(footprint, task, memories);
    if (footprint->spans.len > 0 && bytes > BLOCK)
        footprint_forbid(footprint,
                         "a %s pad of %" PRIu64 " elements takes %" PRIu64
                         " bytes, but a pad may take at most 32",
                         pad == a->left_pad ? "left" : "right", pad, bytes);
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
    add_side(footprint, task, SRC, &bursts.src, bursts.count);
    Span *dst = add_operand_run(footprint, task, DST, ACCESS_WRITE, FRACTAL);
    span_repeat(dst, 0, bursts.count, bursts.dst.stride);
    span_repeat(dst, 1, square_fractals(dtype_size(task->type)),
                (task->args.LoadTranspose.dst_frac_gap + 1) * FRACTAL);
    if (lands_twice(dst))
        footprint_forbid(footprint, "each square gives two fractals, and with this dst_gap and "
                                    "dst_frac_gap some of them land on one another");
    footprint_coalesce(footprint);
}

void footprint_nd2nz(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    const Nd2NzArgs *a = &task->args.Nd2Nz;
    uint64_t size = dtype_size(task->type);
    if (a->nd_num == 0 || a->n == 0 || a->d == 0)
        return;

    Span *src = add_operand_run(footprint, task, SRC, ACCESS_READ, a->d * size);
    span_repeat(src, 0, a->n, a->src_d * size);
    span_repeat(src, 1, a->nd_num, a->src_nd_stride * size);
    footprint_coalesce(footprint);

    Span *dst = add_operand_run(footprint, task, DST, ACCESS_WRITE, BLOCK);
    span_repeat(dst, 0, a->n, a->dst_n_stride * BLOCK);
    span_repeat(dst, 1, ceil_div(a->d * size, BLOCK), a->dst_c0_stride * BLOCK);
    span_repeat(dst, 2, a->nd_num, a->dst_nd_stride * size);
    if (lands_twice(dst))
        footprint_forbid(footprint,
                         "with %" PRIu64 " rows, dst_c0_stride %" PRIu64
                         " and dst_n_stride %" PRIu64
                         ", blocks of the matrix land on one another, in no defined order",
                         a->n, a->dst_c0_stride, a->dst_n_stride);
    footprint_coalesce(footprint);
}
