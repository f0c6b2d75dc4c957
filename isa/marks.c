#include "isa/marks.h"

void marks_add(Marks *marks, int64_t start, uint64_t length)
{
    int64_t end = MIN(start - marks->origin + (int64_t)length, MARKS_EXTENT);
    for (int64_t at = MAX(start - marks->origin, 0); at < end; at = (at | 63) + 1) {
        while (marks->words <= (size_t)at / 64)
            marks->bits[marks->words++] = 0;
        marks->bits[at / 64] |= word_mask((uint64_t)at, (uint64_t)end);
    }
}

bool marks_any(const Marks *marks, int64_t start, uint64_t length)
{
    int64_t end = MIN(start - marks->origin + (int64_t)length, (int64_t)marks->words * 64);
    for (int64_t at = MAX(start - marks->origin, 0); at < end; at = (at | 63) + 1)
        if (marks->bits[at / 64] & word_mask((uint64_t)at, (uint64_t)end))
            return true;
    return false;
}

/* The first bit from `at` on that has the value, or one past the last word. */
static size_t find(const Marks *marks, size_t at, bool value)
{
    for (; at < marks->words * 64; at = (at | 63) + 1) {
        uint64_t word = marks->bits[at / 64], rest = (value ? word : ~word) >> at % 64;
        if (rest)
            return at + (size_t)__builtin_ctzll(rest);
    }
    return at;
}

bool marks_next_run(const Marks *marks, int64_t *start, int64_t *end)
{
    size_t first = find(marks, (size_t)(*end - marks->origin), true);
    *start = marks->origin + (int64_t)first;
    *end = marks->origin + (int64_t)find(marks, first, false);
    return *end > *start;
}
