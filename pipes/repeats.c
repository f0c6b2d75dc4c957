#include "pipes/repeats.h"

#include <string.h>

/* How the repeats that have one mask reach an operand: directly, or through a packed copy. */
typedef struct {
    const Stream *stream;
    uint8_t *staged; /* NULL if a repeat lies packed in memory already */
    Pieces pieces;
} Route;

static int64_t stream_limit(const Sweep *sweep, const Stream *stream)
{
    return stream_start(stream, sweep->passes - 1, sweep->repeats - 1) +
           (int64_t)ceil_div(stream_bytes(stream, sweep->lanes), BLOCK) * MAX(stream->block, BLOCK);
}

/* Whether a lane's result may land on what another lane reads, so that the order matters. */
static bool is_tangled(const Sweep *sweep, const Stream *src)
{
    const Stream *dst = &sweep->dst;
    if (src->start == dst->start)
        return src->size != dst->size || src->fold != dst->fold || src->block != dst->block ||
               src->repeat != dst->repeat;
    return src->start < dst->start ? stream_limit(sweep, src) > dst->start
                                   : stream_limit(sweep, dst) > src->start;
}

static void plan(Route *route, const Stream *stream, const Batch *batch, uint8_t *staged,
                 bool must_stage)
{
    route->stream = stream;
    stream_pieces(&route->pieces, stream, batch->mask);
    bool packed = route->pieces.at[0].length == stream_bytes(stream, batch->lanes);
    route->staged = packed && !must_stage ? NULL : staged;
}

static inline void copy_piece(uint8_t *to, const uint8_t *from, size_t length)
{
    if (length == BLOCK) /* the usual case, which a constant length makes two instructions */
        memcpy(to, from, BLOCK);
    else
        memcpy(to, from, length);
}

static uint8_t *gather(const Route *route, uint8_t *memory)
{
    if (!route->staged)
        return memory;
    for (const Piece *p = route->pieces.at; p < route->pieces.at + route->pieces.count; p++)
        copy_piece(route->staged + p->position, memory + p->offset, p->length);
    return route->staged;
}

static void scatter(const Route *route, uint8_t *memory)
{
    for (const Piece *p = route->pieces.at; p < route->pieces.at + route->pieces.count; p++)
        copy_piece(memory + p->offset, route->staged + p->position, p->length);
}

typedef struct {
    const Job *job;
    const Sweep *sweep;
    Body *body;
    void *context;
} Loop;

static uint8_t *locate(const Loop *loop, const Stream *stream, uint32_t pass, uint32_t repeat)
{
    return job_at(loop->job, stream->memory, stream_start(stream, pass, repeat));
}

static void run_one_by_one(const Loop *loop, LaneMask mask, uint32_t pass, uint32_t first,
                           uint32_t end)
{
    const Sweep *sweep = loop->sweep;
    uint8_t(*staged)[REPEAT_SIZE] = loop->job->workspace->staged;
    Batch batch = {.lanes = round_up(MAX(lanes_end(mask), sweep->dst.forced), SIMD_GRAIN),
                   .mask = mask};
    Route dst, src[MAX_SOURCES];
    unsigned sources = sweep->sources;
    plan(&dst, &sweep->dst, &batch, staged[0], false);
    for (unsigned i = 0; i < sources; i++)
        plan(&src[i], &sweep->src[i], &batch, staged[1 + i], is_tangled(sweep, &sweep->src[i]));

    for (batch.repeat = first; batch.repeat < end; batch.repeat++) {
        for (unsigned i = 0; i < sources; i++)
            batch.src[i] = gather(&src[i], locate(loop, src[i].stream, pass, batch.repeat));
        uint8_t *memory = locate(loop, dst.stream, pass, batch.repeat);
        batch.dst = dst.staged && !sweep->reads_dst ? dst.staged : gather(&dst, memory);
        loop->body(loop->job, &batch, loop->context);
        if (dst.staged)
            scatter(&dst, memory);
    }
}

/* Runs as many repeats as it can in one batch, and returns their number. */
static uint32_t run_packed(const Loop *loop)
{
    const Sweep *sweep = loop->sweep;
    if (sweep->reduces || !stream_is_dense(sweep, &sweep->dst))
        return 0;
    Batch batch = {.dst = locate(loop, &sweep->dst, 0, 0), .mask = first_lanes(MAX_LANES)};
    for (unsigned i = 0; i < sweep->sources; i++) {
        if (!stream_is_dense(sweep, &sweep->src[i]) || is_tangled(sweep, &sweep->src[i]))
            return 0;
        batch.src[i] = locate(loop, &sweep->src[i], 0, 0);
    }
    bool ragged = sweep->total % SIMD_GRAIN != 0;
    batch.lanes = ragged ? (sweep->repeats - 1) * sweep->lanes : sweep->total;
    if (batch.lanes > 0)
        loop->body(loop->job, &batch, loop->context);
    return sweep->repeats - ragged;
}

void for_each_batch(const Job *job, const Sweep *sweep, Body *body, void *context)
{
    Loop loop = {job, sweep, body, context};
    uint32_t done = run_packed(&loop);
    if (done == sweep->repeats)
        return;
    uint32_t uniform = sweep->repeats - (sweep->last_mask != sweep->mask);
    for (uint32_t pass = 0; pass < sweep->passes; pass++) {
        if (done < uniform)
            run_one_by_one(&loop, sweep->mask, pass, done, uniform);
        if (uniform < sweep->repeats)
            run_one_by_one(&loop, sweep->last_mask, pass, uniform, sweep->repeats);
    }
}
