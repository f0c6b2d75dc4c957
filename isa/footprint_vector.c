/* footprint_vector.c - the footprints of vector instructions. */
#include "isa/footprint_parts.h"

#include "base/text.h"

#include <inttypes.h>

static inline Span *add_stream_run(Footprint *footprint, const Stream *stream, Access access,
                                   int64_t start, uint64_t length)
{
    Span *span = add_run(footprint, access, stream->memory, start, length);
    span->operand = stream->operand;
    span->alignment = stream->alignment;
    return span;
}

/* How many pieces from `first` on are equally long and evenly spaced. */
static unsigned like_pieces(const Pieces *pieces, unsigned first)
{
    const Piece *at = &pieces->at[first];
    unsigned count = 1;
    while (first + count < pieces->count && at[count].length == at[0].length &&
           at[1].offset >= at[0].offset &&
           at[count].offset == at[0].offset + count * (at[1].offset - at[0].offset))
        count++;
    return count;
}

static void add_repeats(Footprint *footprint, const Sweep *sweep, const Stream *stream,
                        Access access, LaneMask mask, uint32_t first, uint32_t repeats)
{
    Pieces pieces;
    stream_pieces(&pieces, stream, mask);
    for (unsigned i = 0, count; i < pieces.count; i += count) {
        const Piece *piece = &pieces.at[i];
        count = like_pieces(&pieces, i);
        Span *span = add_stream_run(footprint, stream, access,
                                    stream_start(stream, 0, first) + piece->offset, piece->length);
        span_repeat(span, 0, count, count > 1 ? piece[1].offset - piece[0].offset : 0);
        span_repeat(span, 1, repeats, stream->repeat);
        span_repeat(span, 2, sweep->passes, stream->pass);
        footprint_coalesce(footprint);
    }
}

static Extent add_sparse_stream(Footprint *footprint, const Sweep *sweep, const Stream *stream,
                                Access access)
{
    size_t first = footprint->spans.len;
    bool ragged = sweep->last_mask != sweep->mask;
    add_repeats(footprint, sweep, stream, access, sweep->mask, 0, sweep->repeats - ragged);
    if (ragged && stream->repeat != 0)
        add_repeats(footprint, sweep, stream, access, sweep->last_mask, sweep->repeats - 1, 1);
    Extent extent = {INT64_MAX, INT64_MIN};
    for (size_t i = first; i < footprint->spans.len; i++) {
        extent.start = MIN(extent.start, footprint->spans.at[i].start);
        extent.end = MAX(extent.end, span_end(&footprint->spans.at[i]));
    }
    return extent;
}

inline Extent add_stream(Footprint *footprint, const Sweep *sweep, const Stream *stream,
                         Access access)
{
    if (!stream_is_dense(sweep, stream))
        return add_sparse_stream(footprint, sweep, stream, access);
    size_t length = stream_bytes(stream, sweep->total);
    add_stream_run(footprint, stream, access, stream->start, length);
    return (Extent){stream->start, stream->start + (int64_t)length};
}

bool sweep_is_active(Footprint *footprint, const Task *task, const Sweep *sweep)
{
    if (sweep->too_long)
        footprint_forbid(footprint,
                         "the mask is in counter mode and counts %" PRIu64
                         " elements, far more than UB holds",
                         task->modes.mask[0]);
    return sweep->repeats > 0;
}

void add_sweep(Footprint *footprint, const Task *task, const Sweep *sweep)
{
    Extent sources[MAX_SOURCES];
    unsigned count = sweep->sources;
    for (unsigned i = 0; i < count; i++)
        sources[i] = add_stream(footprint, sweep, &sweep->src[i], ACCESS_READ);
    Extent dst =
        add_stream(footprint, sweep, &sweep->dst, sweep->reads_dst ? ACCESS_UPDATE : ACCESS_WRITE);

    if (sweep->dst.block == 0 &&
        stream_bytes(&sweep->dst, lanes_end(sweep->mask)) > sweep->dst.filled)
        footprint_forbid(footprint, "the destination's block stride is 0, which is not defined");
    for (unsigned i = 0; i < count; i++)
        if (extents_meet(sources[i], dst) && sweep->src[i].memory == sweep->dst.memory)
            check_overlap(footprint, task, sweep, &sweep->src[i], dst);
}

void footprint_elementwise(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Sweep sweep;
    sweep_elementwise(&sweep, task);
    if (!sweep_is_active(footprint, task, &sweep))
        return;
    unsigned bits = dtypes[task->type].bits;
    if ((task->op == OP_vshl || task->op == OP_vshr) && task->args.VecShift.shift > bits)
        footprint_forbid(footprint, "a %u-bit element can be shifted by 0 to %u bits, not %" PRIu64,
                         bits, bits, task->args.VecShift.shift);
    add_sweep(footprint, task, &sweep);
}

/* A bit for each Rounding that a conversion has. */
static unsigned roundings_of(DType to, DType from)
{
    enum { NONE = 1 << ROUND_NONE, ODD = 1 << ROUND_ODD, NAMED = ODD - 1 - NONE };
    static const uint8_t roundings[DT_COUNT][DT_COUNT] = {
        [DT_F32] = {[DT_F16] = NAMED | NONE | ODD,
                    [DT_BF16] = NAMED,
                    [DT_F32] = NAMED,
                    [DT_S16] = NAMED,
                    [DT_S32] = NAMED,
                    [DT_S64] = NAMED},
        [DT_F16] = {[DT_S4] = NAMED | NONE,
                    [DT_S8] = NAMED | NONE,
                    [DT_U8] = NAMED | NONE,
                    [DT_S16] = NAMED,
                    [DT_S32] = NAMED},
        [DT_BF16] = {[DT_S32] = NAMED},
        [DT_S16] = {[DT_F16] = NAMED | NONE},
        [DT_S32] = {[DT_F32] = NAMED | NONE, [DT_F16] = NAMED | NONE | ODD /* all ignored */},
        [DT_S64] = {[DT_F32] = NAMED},
    };
    return roundings[from][to] ? roundings[from][to] : NONE;
}

void footprint_convert(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Sweep sweep;
    sweep_elementwise(&sweep, task);
    if (!sweep_is_active(footprint, task, &sweep))
        return;
    uint64_t rounding = task->args.VecConvert.round;
    if (!(roundings_of(task->type, task->from) >> rounding & 1)) {
        int length = 0;
        const char *word = word_at(ROUNDING_WORDS, rounding, &length);
        footprint_forbid(footprint, "the conversion from %s to %s has no rounding mode %.*s",
                         dtypes[task->from].name, dtypes[task->type].name, length, word);
    }
    const Stream *narrow = task->type == DT_S4 ? &sweep.dst : &sweep.src[0];
    if (narrow->fold != 0 && stream_splits_units(narrow, sweep.last_mask))
        footprint_forbid(footprint, "two s4 elements share a byte, so the count must be even and "
                                    "a mask must enable both or neither");
    add_sweep(footprint, task, &sweep);
}

void footprint_dequantise(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Sweep sweep;
    sweep_elementwise(&sweep, task);
    if (!sweep_is_active(footprint, task, &sweep))
        return;
    if (task->args.VecDequantise.per_lane)
        add_run(footprint, ACCESS_READ, MEM_UB, lane_words_address(task),
                FRACTAL_ROWS * sizeof(uint64_t));
    add_sweep(footprint, task, &sweep);
}

void footprint_reduce(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Sweep sweep;
    sweep_reduce(&sweep, task);
    if (!sweep_is_active(footprint, task, &sweep))
        return;
    add_sweep(footprint, task, &sweep);
    if (task->op == OP_vcmax || task->op == OP_vcmin)
        add_run(footprint, ACCESS_WRITE, MEM_SPR, SPR_MAX_MIN_CNT, sizeof(uint64_t));
}

void footprint_compare(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Sweep sweep;
    sweep_compare(&sweep, task);
    if (sweep_is_active(footprint, task, &sweep))
        add_sweep(footprint, task, &sweep);
}

void footprint_select(Footprint *footprint, const Task *task, const Memories *memories)
{
    Sweep sweep;
    sweep_select(&sweep, task, memories);
    if (!sweep_is_active(footprint, task, &sweep))
        return;
    uint64_t mode = task->args.VecSelect.mode;
    if (mode != SELECT_CMPMASK)
        add_run(footprint, ACCESS_READ, MEM_SPR, SPR_CMPMASK,
                mode == SELECT_SCALAR ? dtype_size(task->type) : sizeof(uint32_t));
    if (mode == SELECT_TENSOR && sweep.src[0].start % BLOCK != 0)
        footprint_forbid(footprint,
                         "the selection bits are at UB 0x%" PRIx64
                         ", which is not a multiple of 32 bytes",
                         (uint64_t)sweep.src[0].start);
    add_sweep(footprint, task, &sweep);
}

void footprint_move_cmpmask(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    if (task->op == OP_set_cmpmask) {
        add_operand_run(footprint, task, 0, ACCESS_READ, CMPMASK_SIZE);
        add_run(footprint, ACCESS_WRITE, MEM_SPR, SPR_CMPMASK, CMPMASK_SIZE);
    } else {
        add_run(footprint, ACCESS_READ, MEM_SPR, SPR_CMPMASK, CMPMASK_SIZE);
        add_operand_run(footprint, task, 0, ACCESS_WRITE, CMPMASK_SIZE);
    }
}
