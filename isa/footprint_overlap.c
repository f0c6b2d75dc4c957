/* footprint_overlap.c - when the source and destination of one vector instruction may overlap.
 *
 * The vendor's rule has two parts: within a repeat they coincide or are disjoint, and no repeat
 * reads what an earlier one wrote. Both are judged here on the enabled bytes. The vendor's tile
 * library breaks the first and passes its tests on hardware, which reads a whole repeat first. */
#include "isa/footprint_parts.h"

#include <inttypes.h>

typedef enum {
    SHARE_NOTHING,
    SHARE_SAME_LANE, /* a byte that a lane writes may be read by that lane only */
    SHARE_BEHIND,    /* ... by that lane or an earlier one */
    SHARE_FREELY,
} Sharing;

/* Operands of different widths cannot coincide, and the vendor warns only of widening over input
 * that is still to be read. A reduction has read its repeat before it has a result, and a
 * broadcast block is read once. */
static Sharing sharing_in_repeat(const Task *task, const Sweep *sweep, const Stream *src)
{
    if (sweep->reads_dst && task->type != task->from)
        return SHARE_NOTHING;
    if (sweep->reduces || src->block == 0)
        return SHARE_FREELY;
    bool same_width = src->size == sweep->dst.size && src->fold == sweep->dst.fold;
    return same_width ? SHARE_SAME_LANE : SHARE_BEHIND;
}

/* The documented exception, which lets these instructions accumulate across repeats. */
static bool may_feed_back(const Task *task, const Sweep *sweep, const Stream *src)
{
    switch (task->op) {
    case OP_vadd:
    case OP_vsub:
    case OP_vmul:
    case OP_vmax:
    case OP_vmin:
    case OP_vaddrelu:
    case OP_vsubrelu:
        return task->type != DT_S16 && src == &sweep->src[1] &&
               (src->repeat == 0 || sweep->dst.repeat == 0);
    default:
        return false;
    }
}

/* The usual ways of working in place, which need no search. */
static bool plainly_in_place(const Sweep *sweep, const Stream *src)
{
    const Stream *dst = &sweep->dst;
    size_t src_bytes = stream_bytes(src, sweep->lanes), dst_bytes = stream_bytes(dst, sweep->lanes);
    if (src->start != dst->start || dst_bytes > src_bytes || sweep->passes > 1)
        return false;
    if (stream_is_dense(sweep, src) && stream_is_dense(sweep, dst))
        return true;
    size_t blocks = ceil_div(stream_bytes(dst, lanes_end(sweep->mask)), BLOCK);
    return !sweep->reduces && src_bytes == dst_bytes && src->block == dst->block &&
           src->repeat == dst->repeat && dst->repeat >= (blocks - 1) * dst->block + BLOCK;
}

/* One operand in one repeat. */
typedef struct {
    const Stream *stream;
    int64_t start;
    Pieces pieces;
} Placed;

static bool is_marked(const Marks *marks, const Placed *placed)
{
    for (const Piece *p = placed->pieces.at; p < placed->pieces.at + placed->pieces.count; p++)
        if (marks_any(marks, placed->start + p->offset, p->length))
            return true;
    return false;
}

static void mark(Marks *marks, const Placed *placed)
{
    for (const Piece *p = placed->pieces.at; p < placed->pieces.at + placed->pieces.count; p++)
        marks_add(marks, placed->start + p->offset, p->length);
}

static int64_t lane_at(const Placed *placed, const Piece *piece, int64_t address)
{
    int64_t position = address - placed->start - piece->offset + piece->position;
    return position / placed->stream->size << placed->stream->fold;
}

static bool pieces_clash(Sharing sharing, const Placed *dst, const Piece *d, const Placed *src,
                         const Piece *s)
{
    int64_t dst_start = dst->start + d->offset, src_start = src->start + s->offset;
    int64_t first = MAX(dst_start, src_start);
    int64_t last = MIN(dst_start + d->length, src_start + s->length) - 1;
    if (first > last)
        return false;
    if (sharing == SHARE_SAME_LANE)
        return dst_start - d->position != src_start - s->position;
    return sharing == SHARE_NOTHING || lane_at(src, s, first) > lane_at(dst, d, first) ||
           lane_at(src, s, last) > lane_at(dst, d, last);
}

static bool repeat_clashes(Sharing sharing, const Placed *dst, const Placed *src)
{
    for (unsigned d = 0; sharing != SHARE_FREELY && d < dst->pieces.count; d++)
        for (unsigned s = 0; s < src->pieces.count; s++)
            if (pieces_clash(sharing, dst, &dst->pieces.at[d], src, &src->pieces.at[s]))
                return true;
    return false;
}

static void place(Placed *placed, const Sweep *sweep, uint32_t pass, uint32_t repeat)
{
    placed->start = stream_start(placed->stream, pass, repeat);
    if (repeat == 0 || repeat == sweep->repeats - 1)
        stream_pieces(&placed->pieces, placed->stream,
                      repeat == 0 ? sweep->mask : sweep->last_mask);
}

static const char *source_name(const Task *task, const Stream *src)
{
    return src->operand == NO_OPERAND ? "the selection bits"
                                      : ops[task->op].form->args[src->operand].name;
}

static void forbid_clash(Footprint *footprint, Sharing sharing, const char *source, uint32_t repeat)
{
    const char *reason = "results overwrite elements that later lanes read";
    if (sharing == SHARE_NOTHING)
        reason = "f16 sources may not overlap an f32 destination";
    else if (sharing == SHARE_SAME_LANE)
        reason = "within a repeat they must coincide exactly or not overlap at all";
    footprint_forbid(footprint, "dst overlaps %s in repeat %" PRIu32 ": %s", source, repeat,
                     reason);
    if (sharing != SHARE_NOTHING)
        footprint->gravity = GRAVITY_TOLERATED;
}

void check_overlap(Footprint *footprint, const Task *task, const Sweep *sweep, const Stream *src,
                   Extent dst)
{
    bool out_of_bounds = dst.end - dst.start > MARKS_EXTENT;
    if (plainly_in_place(sweep, src) || out_of_bounds)
        return;
    Sharing sharing = sharing_in_repeat(task, sweep, src);
    bool feeds_back = may_feed_back(task, sweep, src);
    Marks written;
    marks_begin(&written, dst.start);
    Placed to, from;
    to.stream = &sweep->dst;
    from.stream = src;

    for (uint32_t i = 0;
         i < sweep->passes * sweep->repeats && footprint->gravity < GRAVITY_UNDEFINED; i++) {
        place(&to, sweep, i / sweep->repeats, i % sweep->repeats);
        place(&from, sweep, i / sweep->repeats, i % sweep->repeats);
        if (!footprint->gravity && repeat_clashes(sharing, &to, &from))
            forbid_clash(footprint, sharing, source_name(task, src), i);
        if (!feeds_back && footprint->gravity < GRAVITY_UNDEFINED && is_marked(&written, &from)) {
            footprint_forbid(footprint,
                             "dst overlaps %s so that repeat %" PRIu32
                             " reads what an earlier repeat wrote, which is not defined",
                             source_name(task, src), i);
            footprint->gravity = GRAVITY_UNDEFINED;
        }
        mark(&written, &to);
    }
}
