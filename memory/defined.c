#include "memory/defined.h"

#include <string.h>

static size_t summary_words(uint64_t size)
{
    return size / BLOCK / 64 + 1;
}

void defined_init(Defined *defined, Pool *pool, uint64_t size)
{
    *defined = (Defined){
        .whole = pool_sparse(pool, summary_words(size) * sizeof(uint64_t)),
        .mixed = pool_sparse(pool, summary_words(size) * sizeof(uint64_t)),
        .shadow = pool_sparse(pool, round_up(size, BLOCK)),
        .size = size,
    };
}

void defined_forget(Defined *defined)
{
    memset(defined->whole, 0, summary_words(defined->size) * sizeof(uint64_t));
    memset(defined->mixed, 0, summary_words(defined->size) * sizeof(uint64_t));
    defined->all = false;
}

static bool bit(const uint64_t *bits, uint64_t i)
{
    return bits[i / 64] >> i % 64 & 1;
}

void defined_copy(Defined *to, const Defined *from)
{
    to->all = from->all;
    if (from->all)
        return;
    memcpy(to->whole, from->whole, summary_words(from->size) * sizeof(uint64_t));
    memcpy(to->mixed, from->mixed, summary_words(from->size) * sizeof(uint64_t));
    for (uint64_t block = 0; block * BLOCK < from->size; block++)
        if (bit(from->mixed, block))
            memcpy(to->shadow + block * BLOCK, from->shadow + block * BLOCK, BLOCK);
}

static void put_bit(uint64_t *bits, uint64_t i, bool value)
{
    bits[i / 64] = (bits[i / 64] & ~((uint64_t)1 << i % 64)) | (uint64_t)value << i % 64;
}

static bool all_whole(const Defined *defined, uint64_t first, uint64_t end)
{
    for (; first < end; first = (first | 63) + 1)
        if (~defined->whole[first / 64] & word_mask(first, end))
            return false;
    return true;
}

static bool byte_defined(const Defined *defined, uint64_t at)
{
    return bit(defined->whole, at / BLOCK) ||
           (bit(defined->mixed, at / BLOCK) && !defined->shadow[at]);
}

static uint64_t first_undefined(const Defined *defined, uint64_t at, uint64_t end)
{
    if (all_whole(defined, at / BLOCK, ceil_div(end, BLOCK)))
        return end;
    while (at < end && byte_defined(defined, at))
        at = bit(defined->whole, at / BLOCK) ? (at | (BLOCK - 1)) + 1 : at + 1;
    return MIN(at, end);
}

/* Where the runs lie close, one look at them and all between costs less than a look at each. */
static bool has_whole_hull(const Defined *defined, const Span *span)
{
    uint64_t first = (uint64_t)span->start / BLOCK, end = ceil_div(span_end(span), BLOCK);
    return (end - first) / 64 <= 4 * span_runs(span) && all_whole(defined, first, end);
}

bool defined_all(const Defined *defined, const Span *span)
{
    if (defined->all || has_whole_hull(defined, span))
        return true;
    span_each_run (at, span)
        if (first_undefined(defined, at, at + span->length) < at + span->length)
            return false;
    return true;
}

Range defined_first_gap(const Defined *defined, const Span *span)
{
    if (defined->all)
        return (Range){0, 0};
    span_each_run (at, span) {
        uint64_t end = at + span->length, start = first_undefined(defined, at, end), past = start;
        while (past < end && !byte_defined(defined, past))
            past++;
        if (past > start)
            return (Range){start, past};
    }
    return (Range){0, 0};
}

static void expose_block(Defined *defined, uint64_t block)
{
    bool whole = defined->all || bit(defined->whole, block);
    if (whole || !bit(defined->mixed, block))
        memset(defined->shadow + block * BLOCK, whole ? 0 : 0xff, BLOCK);
}

static void absorb_block(Defined *defined, uint64_t block)
{
    static const uint8_t zeros[BLOCK];
    bool whole = memcmp(defined->shadow + block * BLOCK, zeros, BLOCK) == 0;
    if (defined->all && !whole) {
        memset(defined->whole, 0xff, summary_words(defined->size) * sizeof(uint64_t));
        defined->all = false;
    }
    put_bit(defined->whole, block, whole);
    put_bit(defined->mixed, block, !whole);
}

static void set_within_block(Defined *defined, uint64_t start, uint64_t end)
{
    if (start >= end || bit(defined->whole, start / BLOCK))
        return;
    expose_block(defined, start / BLOCK);
    memset(defined->shadow + start, 0, end - start);
    absorb_block(defined, start / BLOCK);
}

static void set_run(Defined *defined, uint64_t start, uint64_t end)
{
    uint64_t first = ceil_div(start, BLOCK), last = end / BLOCK;
    set_within_block(defined, start, MIN(end, first * BLOCK));
    if (last >= first)
        set_within_block(defined, last * BLOCK, end);
    for (; first < last; first = (first | 63) + 1)
        defined->whole[first / 64] |= word_mask(first, last);
}

void defined_set(Defined *defined, const Span *span)
{
    defined->all |= span->length >= defined->size;
    if (defined->all)
        return;
    span_each_run (at, span)
        set_run(defined, at, at + span->length);
}

void defined_expose(Defined *defined, const Span *span)
{
    span_each_run (at, span)
        for (uint64_t block = at / BLOCK; block * BLOCK < at + span->length; block++)
            expose_block(defined, block);
}

void defined_absorb(Defined *defined, const Span *span)
{
    span_each_run (at, span)
        for (uint64_t block = at / BLOCK; block * BLOCK < at + span->length; block++)
            absorb_block(defined, block);
}
