#include "tools/timelines.h"

#include "base/file.h"
#include "base/util.h"
#include "tools/reports.h"
#include "tools/terminal.h"
#include "traces/chart.h"
#include "traces/chrome.h"
#include "traces/csv.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { WIDTH_OF_A_LOG = 100 };

const char *timelines_prepare(Pool *pool, const Options *o)
{
    excerpt_parse(pool, o->trace_cores, o->trace_time);
    if (o->trace || o->timeline)
        return directory_temporary(pool);
    if (o->trace_cores || o->trace_time)
        fail(ASC_BAD_INPUT, "%s needs --trace or --timeline",
             o->trace_cores ? "--trace-cores" : "--trace-time");
    return NULL;
}

static bool locale_is_utf8(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *locale = getenv(variables[i]);
        if (locale && *locale)
            return strcasestr(locale, "utf-8") || strcasestr(locale, "utf8");
    }
    return false;
}

static void show(const Timeline *timeline)
{
    struct winsize size;
    bool sized = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    Text text = {.pool = timeline->pool};
    print_timeline(
        &text, timeline,
        (Terminal){sized ? size.ws_col : WIDTH_OF_A_LOG, use_colour(), locale_is_utf8()});
    say(&text);
}

static void write_trace(const Timeline *timeline, const char *path)
{
    Sink *sink = sink_open(timeline->pool, path);
    if (ends_with(path, ".svg") || ends_with(path, ".svg.gz")) {
        Text svg = {.pool = timeline->pool};
        print_svg(&svg, timeline);
        sink_write(sink, text_bytes(&svg));
    } else {
        chrome_write(timeline, sink);
    }
    sink_finish(sink);
}

static void write_csv(Pool *pool, const Report *report, const char *path)
{
    Text csv = {.pool = pool};
    print_csv(&csv, report);
    write_output(path, text_bytes(&csv));
}

void timelines_write(const Options *o, const Report *report, const Strings *recordings)
{
    Pool *pool = pool_new(report->pool);
    Excerpt excerpt = excerpt_parse(pool, o->trace_cores, o->trace_time);
    const Timeline *timeline = timeline_new(pool, report, recordings, &excerpt);
    if (o->timeline)
        show(timeline);
    if (o->trace)
        write_trace(timeline, o->trace);
    if (o->csv)
        write_csv(pool, report, o->csv);
    pool_free(pool);
}
