#include "memory/history.h"

#include "base/map.h"

#include <string.h>

/* Pages bound the cost of inserting an interval. */
enum {
    PAGE_SIZE = 1 << 15,
    RECYCLED_SIZES = 8,
    NEARBY = 12,
    VISITS_PER_JOIN = 32,
    FEWEST_TILE_RUNS = 8,
    MAX_TILES = 1 << 18
};

typedef struct Past {
    uint32_t refs, count;
    struct Past *next; /* what the update `met_by` made of it; or the next that is free */
    uint64_t met_by;
    Record records[];
} Past;

/* Reaches to the start of the next. An untouched interval has a NULL past. */
typedef struct {
    Past *past;
    uint32_t start;
} Interval;

/* A kernel mostly cuts a buffer in the same places on every pass. So cuts that an update leaves
 * needless are kept, until visiting them has cost far more than making them again would. */
typedef struct {
    Interval *at;
    size_t len, cap; /* as a Vec; empty while untouched */
    size_t visits;   /* to its intervals, since all were joined */
} Page;

/* Reads cannot conflict until something writes, and most inputs are never written. So until then a
 * strided read is kept whole, and costs the same however many rows it has. */
typedef struct {
    Span span;
    Past *past;
} Tile;

struct History {
    Pool *pool;
    Page *pages;
    size_t page_count;
    Past *free[RECYCLED_SIZES];
    Vec(Record) draft;
    uint64_t updates;
    Vec(Past *) made; /* by the update in hand, which keeps them alive */
    bool written;
    Vec(Tile) tiles;
    Map tile_numbers;
};

/* The rows of a tile share a few pasts, and the transition runs once for each of those. */
typedef struct {
    History *history;
    Transition *transition;
    void *context;
    Past *of_untouched;
    bool met_untouched;
    size_t near, hop; /* where the last run was found, and how far that was from the one before */
} Update;

History *history_new(Pool *pool, uint64_t size)
{
    History *history = NEW(pool, History);
    history->pool = history->tile_numbers.pool = pool;
    history->page_count = ceil_div(size, PAGE_SIZE);
    history->pages = NEW_ARRAY(pool, Page, history->page_count);
    return history;
}

static Past *retain(Past *past)
{
    if (past)
        past->refs++;
    return past;
}

static void release(History *history, Past *past)
{
    if (!past || --past->refs > 0)
        return;
    if (past->count < RECYCLED_SIZES) {
        past->next = history->free[past->count];
        history->free[past->count] = past;
    } else {
        pool_release(past);
    }
}

static Past *past_new(History *history, const Record *records, size_t count)
{
    if (count == 0)
        return NULL;
    Past *past = count < RECYCLED_SIZES ? history->free[count] : NULL;
    if (past)
        history->free[count] = past->next;
    else
        past = pool_alloc(history->pool, 1, sizeof(Past) + count * sizeof(Record));
    past->refs = 1;
    past->met_by = 0;
    past->count = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        past->records[i] = records[i];
    return past;
}

static Records records_of(const Past *past)
{
    static const Record none; /* callers add 0 to the pointer, which C forbids for NULL */
    return past ? (Records){past->records, past->count} : (Records){&none, 0};
}

static bool same_past(const Past *a, const Past *b)
{
    if (a == b || !a || !b)
        return a == b;
    size_t last = a->count - 1; /* the newest record is the likeliest to differ */
    return a->count == b->count && a->records[last].seq == b->records[last].seq &&
           memcmp(a->records, b->records, a->count * sizeof(Record)) == 0;
}

static void drop_tiles(History *history)
{
    vec_each (tile, &history->tiles)
        release(history, tile->past);
    history->tiles.len = 0;
    history->written = true;
}

void history_clear(History *history)
{
    drop_tiles(history);
    for (Page *page = history->pages; page < history->pages + history->page_count; page++) {
        vec_each (interval, page)
            release(history, interval->past);
        page->len = 0;
    }
}

static Past *advanced(const Update *u, const Past *before, Range bytes)
{
    History *history = u->history;
    Records old = records_of(before);
    vec_reserve(history->pool, &history->draft, old.len + 1);
    return past_new(history, history->draft.at,
                    u->transition(u->context, old, bytes, history->draft.at));
}

static bool has_met(const Update *u, const Past *past)
{
    return past ? past->met_by == u->history->updates : u->met_untouched;
}

static Past **successor(Update *u, Past *past)
{
    return past ? &past->next : &u->of_untouched;
}

static void meet(Update *u, Past *before, Range bytes)
{
    History *history = u->history;
    Past *after = advanced(u, before, bytes);
    /* If it equals the last one, neighbours can be joined without a look at their records. */
    if (history->made.len > 0 && same_past(*vec_last(&history->made), after)) {
        release(history, after);
        after = *vec_last(&history->made);
    } else {
        vec_push(history->pool, &history->made, after);
    }
    if (before)
        before->met_by = history->updates;
    u->met_untouched |= !before;
    *successor(u, before) = after;
}

/* The interval that holds the offset. */
static size_t find(const Page *page, uint32_t offset)
{
    size_t at = 0;
    for (size_t left = page->len; left > 1; left -= left / 2)
        at += page->at[at + left / 2].start <= offset ? left / 2 : 0;
    return at;
}

/* The next run of a span is mostly a few intervals past the last. */
static size_t find_near(const Page *page, size_t near, uint32_t offset)
{
    if (near >= page->len || page->at[near].start > offset ||
        (near + NEARBY < page->len && page->at[near + NEARBY].start <= offset))
        return find(page, offset);
    while (near + 1 < page->len && page->at[near + 1].start <= offset)
        near++;
    return near;
}

static uint32_t interval_end(const Page *page, size_t i)
{
    return i + 1 < page->len ? page->at[i + 1].start : PAGE_SIZE;
}

static void split(History *history, Page *page, size_t i, uint32_t offset)
{
    vec_reserve(history->pool, page, page->len + 1);
    memmove(page->at + i + 1, page->at + i, (page->len++ - i) * sizeof(Interval));
    page->at[i + 1].start = offset;
    retain(page->at[i].past);
}

/* Joins equal neighbours among the intervals from `first` to `last`. */
static void join(History *history, Page *page, size_t first, size_t last)
{
    size_t kept = first;
    for (size_t i = first + 1; i <= last; i++) {
        if (same_past(page->at[kept].past, page->at[i].past))
            release(history, page->at[i].past);
        else if (++kept < i) /* copying one that was just written would stall the processor */
            page->at[kept] = page->at[i];
    }
    if (kept < last) {
        memmove(page->at + kept + 1, page->at + last + 1,
                (page->len - last - 1) * sizeof(Interval));
        page->len -= last - kept;
    }
}

/* Gives interval `i` and the equal ones after it one Past, so that the transition meets them as if
 * they were joined. Returns where they end, or `limit` if that comes first. */
static uint32_t share_past(History *history, Page *page, size_t i, uint32_t limit)
{
    Past *past = page->at[i].past;
    for (; interval_end(page, i) < limit && same_past(past, page->at[i + 1].past); i++) {
        release(history, page->at[i + 1].past);
        page->at[i + 1].past = retain(past);
    }
    return MIN(interval_end(page, i), limit);
}

static inline void pass_on(Update *u, Interval *interval)
{
    Past *before = interval->past;
    interval->past = retain(*successor(u, before));
    release(u->history, before);
}

/* Most rows of a tile are one interval, as far from the last row's as that was from the one before,
 * with a past that has been met. False, with nothing done, for any other run. */
static bool update_like_last(Update *u, uint64_t at, uint64_t length)
{
    Page *page = &u->history->pages[at / PAGE_SIZE];
    size_t i = u->near + u->hop;
    if (i + 1 >= page->len || page->at[i].start != at % PAGE_SIZE ||
        page->at[i + 1].start != at % PAGE_SIZE + length || !has_met(u, page->at[i].past))
        return false;
    pass_on(u, &page->at[i]);
    page->visits++;
    u->near = i;
    return true;
}

static void update_page(Update *u, uint64_t base, uint32_t start, uint32_t end)
{
    History *history = u->history;
    Page *page = &history->pages[base / PAGE_SIZE];
    if (page->len == 0)
        vec_push(history->pool, page, (Interval){NULL, 0});
    size_t first = find_near(page, u->near, start), old_len = page->len, i;
    u->hop = first - MIN(u->near, first);
    u->near = first;
    if (page->at[first].start < start)
        split(history, page, first++, start);
    for (i = first; i < page->len && page->at[i].start < end; i++) {
        if (interval_end(page, i) > end)
            split(history, page, i, end);
        Past *before = page->at[i].past;
        if (!has_met(u, before))
            meet(u, before,
                 (Range){base + page->at[i].start, base + share_past(history, page, i, end)});
        pass_on(u, &page->at[i]);
    }
    page->visits += i - first;
    if (page->len > old_len) {
        join(history, page, first > 0 ? first - 1 : 0, MIN(i, page->len - 1));
    } else if (page->visits > VISITS_PER_JOIN * page->len) {
        join(history, page, 0, page->len - 1);
        page->visits = 0;
    }
}

static void update_intervals(History *history, const Span *span, Transition *transition,
                             void *context)
{
    Update u = {.history = history, .transition = transition, .context = context};
    history->updates++;
    history->made.len = 0; /* a transition may have failed */
    span_each_run (at, span) {
        if (update_like_last(&u, at, span->length))
            continue;
        uint64_t end = at + span->length;
        for (uint64_t base = at - at % PAGE_SIZE; base < end; base += PAGE_SIZE)
            update_page(&u, base, (uint32_t)(MAX(at, base) - base),
                        (uint32_t)MIN(end - base, PAGE_SIZE));
    }
    while (history->made.len > 0)
        release(history, history->made.at[--history->made.len]);
}

static void update_tile(History *history, const Span *span, Transition *transition, void *context)
{
    uint64_t key[2 + 2 * SPAN_DIMS] = {(uint64_t)span->start, span->length};
    for (int d = 0; d < SPAN_DIMS; d++) {
        key[2 + 2 * d] = span->count[d];
        key[3 + 2 * d] = span->stride[d];
    }
    uint64_t *number = map_slot(&history->tile_numbers, key, sizeof key);
    if (!*number) {
        vec_push(history->pool, &history->tiles, (Tile){*span, NULL});
        *number = history->tiles.len;
    }
    Tile *tile = &history->tiles.at[*number - 1];
    Past *before = tile->past;
    Update u = {.history = history, .transition = transition, .context = context};
    tile->past = advanced(&u, before, (Range){key[0], key[0] + span->length});
    release(history, before);
}

static size_t append(void *record, Records old, Range bytes, Record *out)
{
    (void)bytes;
    for (size_t i = 0; i < old.len; i++)
        out[i] = old.at[i];
    out[old.len] = *(const Record *)record;
    return old.len + 1;
}

void history_update(History *history, const Span *span, Transition *transition, void *context)
{
    if (!history->written && span->access != ACCESS_READ) {
        vec_each (tile, &history->tiles)
            for (size_t i = 0; i < records_of(tile->past).len; i++)
                update_intervals(history, &tile->span, append, &tile->past->records[i]);
        drop_tiles(history);
    }
    bool is_tile =
        !history->written && span_runs(span) >= FEWEST_TILE_RUNS && history->tiles.len < MAX_TILES;
    (is_tile ? update_tile : update_intervals)(history, span, transition, context);
}

Records history_at(const History *history, uint64_t offset, uint64_t *end)
{
    const Page *page = &history->pages[offset / PAGE_SIZE];
    size_t i = find(page, offset % PAGE_SIZE);
    while (i + 1 < page->len && same_past(page->at[i].past, page->at[i + 1].past))
        i++;
    *end = offset - offset % PAGE_SIZE + interval_end(page, i);
    return records_of(page->len ? page->at[i].past : NULL);
}
