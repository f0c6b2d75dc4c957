/* traffic.c - copies to and from GM.
 *
 * A copy makes a request for each line of each burst, a batch at a time. A batch is over when the
 * core's own path, L2 and GM have each had time for it; the last two serve all cores in turn. */
#include "sim/timing/model.h"

enum {
    REQUEST_UNIT = 128, /* bytes */
    BATCH_REQUESTS = 16,
    LOAD_WINDOW = 4096, /* cycles over which the load of GM is averaged */
    LATE = 1 << 14,     /* cycles behind the other cores that only an impatient schedule causes */
};

/* It works on copies, which the compiler knows that no touch of L2 can change. */
typedef struct {
    Transfer transfer;
    Cursor cursor;
    uint64_t run_start;
    double least;                  /* cycles for a request */
    double own;                    /* cycles */
    double gm;                     /* bytes, with all waste */
    uint64_t l2_needed, gm_needed; /* bytes, with none */
    uint64_t asked, misplaced;     /* bytes requested, and the ones that alignment would save */
    bool missed;
} Batch;

void traffic_init(Timing *timing)
{
    const Chip *chip = timing->launch->device->chip;
    Traffic *traffic = &timing->traffic;
    l2_init(&traffic->cache, timing->pool, MIB(chip->l2_mib));
    traffic->gm.rate = timing->rates->gm_rate * chip->gm_factor * chip->cube_cores;
    traffic->l2.rate = timing->rates->l2_rate * chip->cube_cores;
}

static uint64_t run_start(const Transfer *transfer, const Cursor *cursor)
{
    return transfer->start + cursor->run[0] * transfer->stride[0] +
           cursor->run[1] * transfer->stride[1] + cursor->run[2] * transfer->stride[2];
}

/* The bytes that a request takes from GM. A misaligned burst that misses anywhere is taken to
 * fetch the lines that it shares with its neighbours again. */
static double fetch(Timing *timing, Batch *batch, uint64_t at, uint64_t bytes, uint64_t asked)
{
    const Transfer *transfer = &batch->transfer;
    Cursor *cursor = &batch->cursor;
    if (transfer->bypasses_l2) {
        batch->gm_needed += bytes;
        return MAX((double)asked, timing->rates->gm_least_request);
    }
    bool hit = l2_touch(&timing->traffic.cache, &transfer->stamps[at / L2_LINE], transfer->writes);
    batch->l2_needed += bytes;
    if (transfer->writes)
        return 0;
    cursor->run_shares += hit && bytes < L2_LINE && batch->run_start % REQUEST_UNIT != 0;
    cursor->run_missed |= !hit;
    if (!cursor->run_missed)
        return 0;
    batch->gm_needed += hit ? 0 : L2_LINE;
    double lines = !hit + cursor->run_shares * timing->rates->refetch_cost;
    cursor->run_shares = 0;
    return lines * L2_LINE;
}

/* Returns whether the transfer has more. */
static bool advance(Batch *batch, uint64_t bytes)
{
    const Transfer *transfer = &batch->transfer;
    Cursor *cursor = &batch->cursor;
    cursor->offset += bytes;
    if (cursor->offset < transfer->length)
        return true;
    cursor->offset = cursor->run_shares = 0;
    cursor->run_missed = false;
    batch->run_start += transfer->stride[0];
    if (++cursor->run[0] < transfer->count[0])
        return true;
    cursor->run[0] = 0;
    if (++cursor->run[1] == transfer->count[1]) {
        cursor->run[1] = 0;
        cursor->run[2]++;
    }
    batch->run_start = run_start(transfer, cursor);
    return cursor->run[2] < transfer->count[2];
}

/* Returns whether the transfer has more. */
static bool request(Timing *timing, Batch *batch)
{
    const Rates *rates = timing->rates;
    const Transfer *transfer = &batch->transfer;
    uint64_t start = batch->run_start, offset = batch->cursor.offset, at = start + offset;
    uint64_t bytes = MIN(transfer->length - offset, L2_LINE - at % L2_LINE);
    bool misaligned = start % REQUEST_UNIT != 0;
    uint64_t asked = misaligned ? L2_LINE : round_up(bytes, REQUEST_UNIT);
    double own = MAX((double)asked / transfer->rate, batch->least);
    double fetched = fetch(timing, batch, at, bytes, asked);
    if (fetched > 0) {
        own = transfer->writes ? own : MAX(own, fetched / rates->miss_rate);
        batch->gm += transfer->writes ? fetched * rates->gm_write_cost : fetched;
        batch->missed = true;
    }
    batch->own += own;
    batch->asked += asked;
    if (misaligned && offset > 0 &&
        at / L2_LINE - start / L2_LINE == ceil_div(transfer->length, L2_LINE))
        batch->misplaced += L2_LINE;
    return advance(batch, bytes);
}

static bool reads_aligned_rows(const Batch *batch)
{
    const Transfer *transfer = &batch->transfer;
    return !transfer->writes && !transfer->bypasses_l2 && batch->run_start % REQUEST_UNIT == 0 &&
           transfer->stride[0] % REQUEST_UNIT == 0;
}

/* What request() does for such rows, as long as each lies in one line that hits and is not the last
 * of its loop. Most of a matmul's requests are these. Returns their number. */
static uint32_t request_hits(const L2 *cache, Batch *batch, uint32_t most)
{
    const Transfer *transfer = &batch->transfer;
    uint64_t asked = round_up(transfer->length, REQUEST_UNIT), at = batch->run_start;
    double own = MAX((double)asked / transfer->rate, batch->least);
    uint32_t count = 0;
    most = MIN(most, transfer->count[0] - 1 - batch->cursor.run[0]);
    for (; count < most && at % L2_LINE + transfer->length <= L2_LINE &&
           l2_holds(cache, transfer->stamps[at / L2_LINE]);
         count++, at += transfer->stride[0])
        batch->own += own;
    batch->run_start = at;
    batch->cursor.run[0] += count;
    batch->l2_needed += count * transfer->length;
    batch->asked += count * asked;
    return count;
}

/* Returns when the bytes are through. A core that the model has let fall far behind cannot queue
 * in its own time any more, so it only takes bandwidth from the others. */
static double serve(Channel *channel, double bytes, double at, bool late)
{
    if (bytes == 0)
        return at;
    double cycles = bytes / channel->rate;
    channel->free = MAX(channel->free, at) + cycles;
    return late ? at + cycles : channel->free;
}

static void note_load(Traffic *traffic, double at, double bytes)
{
    if (at > traffic->now) {
        traffic->load *= LOAD_WINDOW / (LOAD_WINDOW + at - traffic->now);
        traffic->now = at;
    }
    traffic->load += bytes / traffic->gm.rate / LOAD_WINDOW;
}

bool traffic_request(Processor *p, Flight *flight)
{
    Timing *timing = p->timing;
    const Rates *rates = timing->rates;
    const Transfer *transfer = &flight->event.detail->transfer;
    Traffic *traffic = &timing->traffic;
    Batch batch = {*transfer, flight->cursor, run_start(transfer, &flight->cursor),
                   .least = MIN(rates->request_gap, L2_LINE / transfer->rate)};
    uint64_t line = (batch.run_start + batch.cursor.offset) / L2_LINE;
    uint64_t written_back = traffic->cache.written_back;
    bool more = true;
    uint32_t made =
        reads_aligned_rows(&batch) ? request_hits(&traffic->cache, &batch, BATCH_REQUESTS) : 0;
    for (; made < BATCH_REQUESTS && more; made++)
        more = request(timing, &batch);
    flight->cursor = batch.cursor;

    double at = flight->next, end = at + batch.own;
    bool late = at + LATE < traffic->now;
    RecentRead *read =
        &traffic->reads[mix64(line ^ (uint64_t)transfer->region << 32) % RECENT_READS];
    /* A core that comes when another is nearly through merely follows it. */
    bool contended = !transfer->writes && !late && read->line == &transfer->stamps[line] &&
                     read->reader != p && at < (read->from + read->until) / 2;
    double factor = contended ? rates->same_line_cost : 1;
    double evicted = (double)(traffic->cache.written_back - written_back) * L2_LINE;
    double gm_bytes = batch.gm * factor + evicted * rates->gm_write_cost;
    double l2_bytes = transfer->bypasses_l2 ? 0 : (double)batch.asked * factor;
    double through_l2 = serve(&traffic->l2, l2_bytes, at, late);
    double through_gm = serve(&traffic->gm, gm_bytes, at, late);
    flight->next = MAX(MAX(end, contended ? read->until : 0), MAX(through_l2, through_gm));
    if (!transfer->writes)
        *read = (RecentRead){&transfer->stamps[line], p, at, flight->next};

    traffic->l2.needed += (double)batch.l2_needed;
    traffic->gm.needed += (double)batch.gm_needed + evicted;
    note_load(traffic, at, gm_bytes);
    double load = MIN(traffic->load, 1);
    if (batch.missed)
        flight->miss_cost = rates->miss_latency + rates->loaded_latency * load * load;
    if (batch.misplaced > 0)
        ledger_of(p, &flight->event)->cycles[LOSS_MISALIGNED] +=
            (flight->next - at) * (double)batch.misplaced / (double)batch.asked;
    return !more;
}
