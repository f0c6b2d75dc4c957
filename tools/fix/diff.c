#include "tools/fix/diff.h"

#include "base/util.h"

#include <stddef.h>
#include <string.h>

enum { CONTEXT = 3 };

typedef Vec(Bytes) Lines;

static Lines lines_of(Pool *pool, Bytes text)
{
    size_t most = 1;
    for (size_t at = 0; at < text.len; at++)
        most += text.at[at] == '\n';
    Lines lines = {NEW_ARRAY(pool, Bytes, most), 0, most};
    for (size_t at = 0; at < text.len; at += vec_last(&lines)->len) {
        const uint8_t *start = text.at + at, *end = memchr(start, '\n', text.len - at);
        lines.at[lines.len++] = (Bytes){start, end ? (size_t)(end - start) + 1 : text.len - at};
    }
    return lines;
}

static bool agree(const Lines *before, size_t x, const Lines *after, size_t y)
{
    return x < before->len && y < after->len && before->at[x].len == after->at[y].len &&
           memcmp(before->at[x].at, after->at[y].at, before->at[x].len) == 0;
}

/* Myers's algorithm. With d changes, of which i remove a line, row d says in entry i how many old
 * lines can be got through. */
typedef Vec(size_t *) Rows;

static bool last_change_adds(const Rows *rows, size_t d, size_t i)
{
    return i == 0 || (i < d && rows->at[d - 1][i - 1] < rows->at[d - 1][i]);
}

static size_t just_after_change(const Rows *rows, size_t d, size_t i)
{
    return d == 0                         ? 0
           : last_change_adds(rows, d, i) ? rows->at[d - 1][i]
                                          : rows->at[d - 1][i - 1] + 1;
}

/* Returns how many lines are removed. */
static size_t search(Pool *pool, Rows *rows, const Lines *before, const Lines *after)
{
    for (size_t d = 0;; d++) {
        vec_push(pool, rows, NEW_ARRAY(pool, size_t, d + 1));
        for (size_t i = 0; i <= d; i++) {
            size_t x = just_after_change(rows, d, i);
            while (agree(before, x, after, x + d - 2 * i))
                x++;
            rows->at[d][i] = x;
            if (x == before->len && x + d - 2 * i == after->len)
                return i;
        }
    }
}

Diff diff_of(Pool *pool, Bytes old, Bytes new)
{
    Lines before = lines_of(pool, old), after = lines_of(pool, new);
    Rows rows = {0};
    size_t i = search(pool, &rows, &before, &after), count = after.len + i;
    Diff diff = {NEW_ARRAY(pool, DiffLine, count), count, count};
    for (size_t d = rows.len; d-- > 0;) {
        size_t x = rows.at[d][i];
        while (x > just_after_change(&rows, d, i))
            diff.at[--count] = (DiffLine){' ', before.at[--x]};
        if (d > 0 && last_change_adds(&rows, d, i)) {
            diff.at[--count] = (DiffLine){'+', after.at[x + d - 2 * i - 1]};
        } else if (d > 0) {
            diff.at[--count] = (DiffLine){'-', before.at[x - 1]};
            i--;
        }
    }
    return diff;
}

static size_t count_without(const Diff *diff, size_t first, size_t end, char mark)
{
    size_t count = 0;
    for (size_t i = first; i < end; i++)
        count += diff->at[i].mark != mark;
    return count;
}

static void print_hunk(Text *out, const Diff *diff, size_t first, size_t end)
{
    text_printf(out, "@@ -%zu,%zu +%zu,%zu @@\n", count_without(diff, 0, first, '+') + 1,
                count_without(diff, first, end, '+'), count_without(diff, 0, first, '-') + 1,
                count_without(diff, first, end, '-'));
    for (const DiffLine *line = diff->at + first; line < diff->at + end; line++) {
        text_append(out, &line->mark, 1);
        text_append(out, line->text.at, line->text.len);
        if (line->text.at[line->text.len - 1] != '\n')
            text_puts(out, "\n\\ No newline at end of file\n");
    }
}

void diff_print(Text *out, const char *path, const Diff *diff)
{
    if (count_without(diff, 0, diff->len, ' ') == 0)
        return;
    bool is_absolute = path[0] == '/';
    const char *stop = strchr(path, ' ') ? "\t" : "";
    text_printf(out, "--- %s%s%s\n+++ %s%s%s\n", is_absolute ? "" : "a/", path, stop,
                is_absolute ? "" : "b/", path, stop);
    for (size_t i = 0; i < diff->len; i++) {
        if (diff->at[i].mark == ' ')
            continue;
        size_t first = i - MIN(i, CONTEXT);
        for (size_t next = i + 1; next < MIN(diff->len, i + 2 * (size_t)CONTEXT + 2); next++)
            i = diff->at[next].mark == ' ' ? i : next;
        print_hunk(out, diff, first, MIN(diff->len, i + CONTEXT + 1));
    }
}
