#include "traces/print.h"

#include "base/util.h"
#include "isa/types.h"
#include "traces/performance.h"

#include <inttypes.h>
#include <string.h>

enum { WIDEST_SOURCE = 56, MAX_CALLERS = 4, MAX_UNEXECUTED = 12 };

typedef enum { BOLD, RED, YELLOW, BLUE, GREEN, DIM } Style;

static void paint(Text *out, bool colour, Style style, const char *text)
{
    static const char *const codes[] = {"1", "1;31", "1;33", "1;36", "1;32", "2"};
    if (colour)
        text_printf(out, "\033[%sm", codes[style]);
    text_put_clean(out, text);
    if (colour)
        text_puts(out, "\033[0m");
}

static Style style_of(AscSeverity severity)
{
    return severity == ASC_ERROR ? RED : severity == ASC_WARNING ? YELLOW : BLUE;
}

/* Characters of three bytes or more, such as Chinese, mostly take two columns. */
static int columns(const char *text)
{
    int count = 0;
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        count += (*c < 0x80 || *c >= 0xc0) + (*c >= 0xe3 && *c != 0xef);
    return count;
}

static const char *source_of(Pool *pool, const AscSite *site)
{
    Text source = {.pool = pool};
    const char *text = site_frame(site) ? site->frames->text : "";
    text_put_clean(&source, text + strspn(text, " \t"));
    while (source.len > 0 && source.at[source.len - 1] == ' ')
        source.at[--source.len] = '\0';
    return text_string(&source);
}

typedef struct {
    const AscSite *site;
    const char *source;
    bool aside; /* sync that does not help, rather than a part of the mistake */
} Row;

typedef struct {
    Text *out;
    Pool *pool;
    bool colour;
    int width;
    const char *file; /* of the last row */
} Listing;

static void print_callers(const Listing *l, const AscSite *site)
{
    for (size_t i = 1; i < MIN(site->frame_count, MAX_CALLERS + 1); i++) {
        const AscFrame *callee = &site->frames[i - 1], *caller = &site->frames[i];
        text_puts(l->out, "      |     ");
        paint(l->out, l->colour, DIM,
              format(l->pool, "in %s, called from %s:%" PRIu32,
                     *callee->function ? callee->function : "a function", caller->file,
                     caller->line));
        text_puts(l->out, "\n");
    }
}

static void print_row(Listing *l, const Row *row)
{
    const AscFrame *frame = site_frame(row->site);
    if (frame && strcmp(frame->file, l->file) != 0) {
        text_puts(l->out, "  --> ");
        text_put_clean(l->out, l->file = frame->file);
        text_puts(l->out, "\n");
    }
    text_printf(l->out, "%5s |   %s", frame ? format(l->pool, "%" PRIu32, frame->line) : "?",
                row->source);
    if (*row->site->remark) {
        int padding = l->width - columns(row->source);
        if (padding < 0)
            text_printf(l->out, "\n      |   %*s", l->width, "");
        text_printf(l->out, "%*s   ", MAX(padding, 0), "");
        paint(l->out, l->colour, row->aside ? DIM : BLUE, row->site->remark);
    }
    text_puts(l->out, "\n");
    if (!row->aside)
        print_callers(l, row->site);
}

/* The sync between two accesses is listed between them; other asides come last. */
static void print_sites(Listing *l, const AscFinding *f)
{
    size_t count = f->site_count + f->between_count, gap = MAX(f->primary, 1);
    gap = f->primary + 1 == f->site_count ? gap : f->site_count;
    Row *rows = NEW_ARRAY(l->pool, Row, count);
    for (size_t i = 0; i < count; i++) {
        bool aside = i >= gap && i < gap + f->between_count;
        const AscSite *site =
            aside ? &f->between[i - gap] : &f->sites[i < gap ? i : i - f->between_count];
        rows[i] = (Row){site, source_of(l->pool, site), aside};
        if (columns(rows[i].source) <= WIDEST_SOURCE)
            l->width = MAX(l->width, columns(rows[i].source));
    }
    for (size_t i = 0; i < count; i++)
        print_row(l, &rows[i]);
}

void print_finding(Text *out, const AscFinding *f, bool colour)
{
    const AscFrame *frame = finding_frame(f);
    Listing l = {out, pool_new(out->pool), colour, 0, frame ? frame->file : ""};
    paint(out, colour, BOLD,
          frame ? format(l.pool, "%s:%" PRIu32 ": ", frame->file, frame->line) : "ascsim: ");
    paint(out, colour, style_of(f->severity), format(l.pool, "%s: ", severity_name(f->severity)));
    paint(out, colour, BOLD, f->message);
    text_printf(out, " [%s]\n", f->rule);
    if (f->site_count > 0)
        print_sites(&l, f);
    Strings details =
        split_lines(l.pool, (Bytes){(const uint8_t *)f->detail, strlen(f->detail)}, "");
    vec_each (detail, &details) {
        text_puts(out, "  note: ");
        text_put_clean(out, *detail);
        text_puts(out, "\n");
    }
    if (f->witness) {
        paint(out, colour, f->witness_changes ? RED : DIM, "  witness: ");
        text_put_clean(out, f->witness);
        text_puts(out, "\n");
    }
    if (*f->advice) {
        paint(out, colour, GREEN, "  fix: ");
        text_put_clean(out, f->advice);
        text_puts(out, "\n");
    }
    const char *core = f->site_count > 0 ? f->sites[f->primary].core : "";
    if (f->cores > 1)
        text_printf(out, "  seen %" PRIu64 " times on %" PRIu32 " cores, first on %s\n", f->count,
                    f->cores, core);
    else if (*core)
        text_printf(out, "  seen %" PRIu64 " time%s on %s\n", f->count, plural(f->count), core);
    pool_free(l.pool);
}

static void print_busy(Text *out, const AscResult *result, CoreKind kind)
{
    text_printf(out, "  %s busy:", core_kind_name(kind));
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        if (result->busy_us[kind][pipe] > 0)
            text_printf(out, "  %s %.2f us", pipe_name(pipe), result->busy_us[kind][pipe]);
    text_puts(out, "\n");
}

static void print_unexecuted(Text *out, const AscResult *result)
{
    text_puts(out, "  sync never executed, so not checked:");
    const char *file = "";
    for (size_t i = 0; i < MIN(result->unexecuted_count, MAX_UNEXECUTED); i++) {
        const AscFrame *frame = result->unexecuted[i].frames;
        text_puts(out, i ? ", " : " ");
        if (strcmp(frame->file, file) != 0) {
            text_put_clean(out, file = frame->file);
            text_puts(out, ":");
        }
        text_printf(out, "%" PRIu32, frame->line);
    }
    if (result->unexecuted_count > MAX_UNEXECUTED)
        text_printf(out, " and %zu more", result->unexecuted_count - MAX_UNEXECUTED);
    text_puts(out, "\n");
}

void print_summary(Text *out, const AscResult *result)
{
    static const char *const endings[] = {"", ", hung", ", stopped on an error", ", not finished"};
    bool timed = result->cycles > 0 && result->ending == ASC_FINISHED;
    text_put_clean(out, result->kernel);
    text_printf(out, " on %s: %" PRIu32 " block%s, %" PRIu64 " instruction%s%s", result->chip,
                result->blocks, plural(result->blocks), result->instructions,
                plural(result->instructions), endings[result->ending]);
    if (timed)
        text_printf(out, ", %" PRIu64 " cycle%s, %.2f us", result->cycles, plural(result->cycles),
                    result->time_us);
    text_puts(out, "\n");
    for (CoreKind kind = 0; kind < CORE_KINDS; kind++)
        if (timed && result->cores[kind] > 0)
            print_busy(out, result, kind);
    if (timed && result->core_time_count > 0)
        print_performance(out, result);
    if (result->unexecuted_count > 0)
        print_unexecuted(out, result);
}

static void print_program_failure(Text *out, Outcome program)
{
    if (program.signal)
        text_printf(out, "ascsim: the program was ended by signal %d (%s)\n", program.signal,
                    strsignal(program.signal));
    else if (program.status)
        text_printf(out, "ascsim: the program failed with status %d\n", program.status);
}

void print_verdict(Text *out, const Report *report, bool colour)
{
    vec_each (reason, &report->reasons) {
        text_puts(out, "ascsim: ");
        text_put_clean_lines(out, *reason);
        text_puts(out, "\n");
    }
    print_program_failure(out, report->program);
    Tally tally = report_tally(report);
    text_puts(out, "ascsim: ");
    if (tally.of[ASC_ERROR] > 0)
        paint(
            out, colour, RED,
            format(report->pool, "%zu error%s", tally.of[ASC_ERROR], plural(tally.of[ASC_ERROR])));
    else if (report->reasons.len > 0 || report->launches.len == 0)
        paint(out, colour, YELLOW,
              report->reasons.len > 0 ? "no verdict" : "no verdict: nothing was launched");
    else
        paint(out, colour, GREEN, "clean");
    for (int severity = ASC_WARNING; severity >= ASC_NOTE; severity--)
        if (tally.of[severity] > 0)
            text_printf(out, ", %zu %s%s", tally.of[severity], severity_name((AscSeverity)severity),
                        plural(tally.of[severity]));
    if (tally.suppressed > 0)
        text_printf(out, ", %zu suppressed", tally.suppressed);
    if (report->launches.len > 1)
        text_printf(out, " (%zu launches)", report->launches.len);
    text_puts(out, "\n");
}
