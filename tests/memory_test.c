/* The interval history, the record of defined bytes and the cache table, each against an array
 * with an entry for every byte. */
#include "isa/number.h"
#include "memory/dcache.h"
#include "memory/defined.h"
#include "memory/fill.h"
#include "memory/gm.h"
#include "memory/history.h"
#include "tests/support/test.h"

enum { SIZE = 100000 }; /* several pages, and no multiple of a block */

static uint64_t state;

static uint64_t below(uint64_t bound)
{
    return mix64(state++) % bound;
}

static Span random_span(void)
{
    static const uint64_t longest[] = {4, 70, 3000, 70000};
    for (;;) {
        Span span = span_of(MEM_UB, ACCESS_WRITE, below(SIZE), 1 + below(longest[below(4)]));
        uint64_t extent = span.length;
        for (uint64_t d = 0, dims = below(SPAN_DIMS + 1); d < dims; d++) {
            span.count[d] = 1 + (uint32_t)below(6);
            span.stride[d] = extent + 1 + below(100);
            extent += (span.count[d] - 1) * span.stride[d];
        }
        if (span_end(&span) <= SIZE)
            return span;
    }
}

/* The past of a byte is the last two numbers written to it. */
static size_t keep_two(void *context, Records old, Range bytes, Record *out)
{
    ck_assert(bytes.start < bytes.end);
    size_t count = 0;
    if (old.len > 0)
        out[count++] = old.at[old.len - 1];
    out[count++] = (Record){.seq = *(uint32_t *)context};
    return count;
}

TEST(history_agrees_with_an_array)
{
    state = (uint64_t)_i << 32;
    History *history = history_new(pool, SIZE);
    uint32_t *last = NEW_ARRAY(pool, uint32_t, SIZE), *before = NEW_ARRAY(pool, uint32_t, SIZE);
    for (int round = 0; round < 400; round++) {
        uint32_t number = 1 + (uint32_t)below(3); /* few, so that neighbours often merge */
        Span span = random_span();
        history_update(history, &span, keep_two, &number);
        span_each_run (at, &span) {
            for (uint64_t i = at; i < at + span.length; i++) {
                before[i] = last[i];
                last[i] = number;
            }
        }
    }
    size_t wrong = 0;
    for (uint64_t at = 0, end; at < SIZE; at = end) {
        Records past = history_at(history, at, &end);
        for (uint64_t i = at; i < MIN(end, SIZE); i++)
            wrong += last[i] != (past.len ? past.at[past.len - 1].seq : 0) ||
                     before[i] != (past.len == 2 ? past.at[0].seq : 0);
    }
    ck_assert_uint_eq(wrong, 0);
}

TEST(equal_neighbours_become_one_interval)
{
    History *history = history_new(pool, SIZE);
    uint32_t number = 7;
    for (uint64_t at = 0; at < 4000; at += 4) {
        Span word = span_of(MEM_UB, ACCESS_WRITE, at, 4);
        history_update(history, &word, keep_two, &number);
    }
    uint64_t end;
    ck_assert_uint_eq(history_at(history, 0, &end).len, 1);
    ck_assert_uint_eq(end, 4000);
    history_clear(history);
    ck_assert_uint_eq(history_at(history, 0, &end).len, 0);
}

static size_t note_range(void *context, Records old, Range bytes, Record *out)
{
    (void)old;
    Range *met = context;
    ck_assert_uint_eq(met->end, 0);
    *met = bytes;
    out[0] = (Record){.seq = 1};
    return 1;
}

/* Each word gets a past of its own, and then the same as its neighbours. */
TEST(equal_neighbours_are_one_interval_whatever_cuts_are_kept)
{
    History *history = history_new(pool, SIZE);
    for (uint32_t pass = 0; pass < 3; pass++) {
        for (uint32_t at = 0; at < 400; at += 4) {
            Span word = span_of(MEM_UB, ACCESS_WRITE, at, 4);
            history_update(history, &word, keep_two, &(uint32_t){pass ? 7 : at});
        }
    }
    Span all = span_of(MEM_UB, ACCESS_WRITE, 0, 400);
    for (int pass = 0; pass < 100; pass++) {
        uint64_t end;
        history_at(history, 0, &end);
        ck_assert_uint_eq(end, 400);
        Range met = {0};
        history_update(history, &all, note_range, &met);
        ck_assert(met.start == 0 && met.end == 400);
    }
}

static Range first_gap(const bool *defined, const Span *span)
{
    span_each_run (at, span) {
        for (uint64_t i = at, end = at + span->length; i < end; i++) {
            uint64_t past = i;
            while (past < end && !defined[past])
                past++;
            if (past > i)
                return (Range){i, past};
        }
    }
    return (Range){0, 0};
}

TEST(defined_bytes_agree_with_an_array)
{
    state = (uint64_t)_i << 32;
    Defined defined;
    defined_init(&defined, pool, SIZE);
    bool *expected = NEW_ARRAY(pool, bool, SIZE);
    memset(expected, defined.all = _i % 2, SIZE);
    for (int round = 0; round < 600; round++) {
        Span span = random_span();
        bool spoil = below(4) == 0;
        if (spoil)
            defined_expose(&defined, &span);
        span_each_run (at, &span) {
            memset(expected + at, !spoil, span.length);
            memset(defined.shadow + at, 0xff, spoil ? span.length : 0);
        }
        (spoil ? defined_absorb : defined_set)(&defined, &span);

        Span probe = random_span();
        Range wanted = first_gap(expected, &probe), got = defined_first_gap(&defined, &probe);
        ck_assert(got.start == wanted.start && got.end == wanted.end);
        ck_assert(defined_all(&defined, &probe) == (wanted.end == 0));
    }
}

TEST(cache_lines_are_found_until_removed)
{
    enum { LINES = 300 };
    Dcache cache = {.pool = pool};
    bool held[LINES] = {0};
    for (int round = 0; round < 5000; round++) {
        uint64_t i = below(LINES), address = (i + 1) * LINE_SIZE;
        Line *line = dcache_find(&cache, address);
        ck_assert(held[i] ? line && line->fill == i : !line);
        if (line)
            dcache_remove(&cache, line);
        else
            dcache_add(&cache, address)->fill = (uint32_t)i;
        held[i] = !held[i];
    }
}

TEST(random_data_depends_on_position_alone)
{
    uint16_t whole[256], pieces[256];
    fill_random((uint8_t *)whole, (Range){0, sizeof whole}, DT_F16, 5);
    fill_random((uint8_t *)pieces, (Range){40, sizeof pieces}, DT_F16, 5);
    fill_random((uint8_t *)pieces, (Range){0, 40}, DT_F16, 5);
    ck_assert_mem_eq(whole, pieces, sizeof whole);
    for (int i = 0; i < 256; i++) {
        double scaled = number_to_double(DT_F16, whole[i]) * 128;
        ck_assert(scaled >= -128 && scaled < 128 && scaled == (int)scaled);
    }
    fill_random((uint8_t *)pieces, (Range){0, sizeof pieces}, DT_F16, 6);
    ck_assert_mem_ne(whole, pieces, sizeof whole);
}

TEST(memory_of_no_stated_size_takes_no_room_in_gm)
{
    Gm gm = {.pool = pool, .limit = KIB(1)};
    Region *unbounded = gm_unbounded(&gm, 0, DT_F32, 0);
    gm_allocate(&gm, 0, KIB(1));
    gm_free(&gm, unbounded);
    ck_assert_uint_eq(gm.used, KIB(1));
}

TEST(threads_make_up_the_same_data)
{
    uint64_t size = MIB(5) + 6;
    uint8_t *alone = pool_pages(pool, size), *shared = pool_pages(pool, size + 1);
    fill_random(alone, (Range){0, size}, DT_F16, 5);
    fill_random_shared(shared, size, DT_F16, 5, 100);
    ck_assert(memcmp(alone, shared, size) == 0 && shared[size] == 0);
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, threads_make_up_the_same_data);
    tcase_add_loop_test(cases, history_agrees_with_an_array, 0, 8);
    tcase_add_test(cases, equal_neighbours_become_one_interval);
    tcase_add_test(cases, equal_neighbours_are_one_interval_whatever_cuts_are_kept);
    tcase_add_loop_test(cases, defined_bytes_agree_with_an_array, 0, 8);
    tcase_add_test(cases, cache_lines_are_found_until_removed);
    tcase_add_test(cases, random_data_depends_on_position_alone);
    tcase_add_test(cases, memory_of_no_stated_size_takes_no_room_in_gm);
}
