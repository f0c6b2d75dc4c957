#include "traces/tracks.h"

#include "base/util.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const TrackStyle track_styles[PIPE_COUNT] = {
    {PIPE_S, "scalar", 0x64748b, 7},      {PIPE_MTE2, "copy in", 0x2f74d0, 4},
    {PIPE_MTE1, "L1 to L0", 0x0e8fa3, 6}, {PIPE_M, "cube", 0x8657d6, 5},
    {PIPE_V, "vector", 0x1f9a5f, 2},      {PIPE_FIX, "cube out", 0xb08a12, 3},
    {PIPE_MTE3, "copy out", 0xdd7420, 3},
};

unsigned pipe_rank(unsigned pipe)
{
    unsigned rank = 0;
    while (rank < PIPE_COUNT - 1 && track_styles[rank].pipe != pipe)
        rank++;
    return rank;
}

const char *slice_kind_name(AscSliceKind kind)
{
    static const char *const names[] = {"work", "scalar", "set", "wait", "barrier"};
    return names[kind];
}

const char *core_number_name(Pool *pool, unsigned number)
{
    return format(pool, "%s%u", core_kind_name(core_number_kind(number)), number % CORES_OF_A_KIND);
}

double axis_step(double least)
{
    double decade = 1;
    while (decade * 5 < least)
        decade *= 10;
    return decade * (decade >= least ? 1 : decade * 2 >= least ? 2 : 5);
}

const char *with_commas(Pool *pool, double number)
{
    char *digits = format(pool, "%.0f", fabs(number));
    Text text = {.pool = pool};
    for (size_t i = 0, count = strlen(digits); i < count; i++)
        text_printf(&text, "%s%c", i > 0 && (count - i) % 3 == 0 ? "," : "", digits[i]);
    pool_release(digits);
    return text_string(&text);
}

static bool read_index(const char **text, unsigned *index)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    unsigned long value = strtoul(*text, &end, 10);
    *text = end;
    *index = (unsigned)value;
    return value < CORES_OF_A_KIND;
}

/* aiv, aiv3 or aiv0-3 */
static bool read_cores(const char **text, CoreRange *range)
{
    int kind = word_index("aic aiv", *text, strnlen(*text, 3));
    if (kind < 0)
        return false;
    *text += 3;
    unsigned first = 0, last = CORES_OF_A_KIND - 1;
    if (**text && **text != ',') {
        if (!read_index(text, &first))
            return false;
        last = first;
        bool is_range = **text == '-';
        *text += is_range;
        if (is_range && !read_index(text, &last))
            return false;
    }
    *range = (CoreRange){core_number(kind, first), core_number(kind, last)};
    return first <= last;
}

/* Leaves the moment as it is if the text has no number. */
static const char *read_moment(const char *text, Moment *moment)
{
    if (!isdigit((unsigned char)*text) && *text != '.')
        return text;
    char *end;
    moment->value = strtod(text, &end);
    moment->in_us = starts_with(end, "us");
    return end + (moment->in_us ? 2 : 0);
}

static bool read_time(const char *text, Excerpt *e)
{
    text = read_moment(text, &e->from);
    if (*text != ':' || *read_moment(text + 1, &e->to) || !isfinite(e->from.value))
        return false;
    return e->from.value == 0 ? e->to.value > 0
                              : e->from.value < e->to.value &&
                                    (e->from.in_us == e->to.in_us || isinf(e->to.value));
}

Excerpt excerpt_parse(Pool *pool, const char *cores, const char *time)
{
    Excerpt excerpt = {.to.value = INFINITY};
    for (const char *rest = cores; rest; rest = *rest ? rest + 1 : NULL) {
        CoreRange range;
        if (!read_cores(&rest, &range) || (*rest && *rest != ','))
            fail(ASC_BAD_INPUT, "--trace-cores %s: expected cores such as aiv0, aic or aic0,aiv0-3",
                 cores);
        vec_push(pool, &excerpt.cores, range);
    }
    if (time && !read_time(time, &excerpt))
        fail(ASC_BAD_INPUT,
             "--trace-time %s: expected a rising range of cycles or of microseconds, such as "
             "1000:5000, :5000 or 2us:3.5us",
             time);
    return excerpt;
}

bool excerpt_has_core(const Excerpt *excerpt, unsigned number)
{
    vec_each (range, &excerpt->cores)
        if (range->first <= number && number <= range->last)
            return true;
    return excerpt->cores.len == 0;
}
