#include "traces/csv.h"

#include "base/util.h"
#include "isa/types.h"

#include <string.h>

typedef struct {
    const char *name;
    Pipe pipe;
} Unit;

/* Each list ends with a unit that has no name. */
static const Unit units[CORE_KINDS][PIPE_COUNT] = {
    [CORE_AIC] = {{"cube", PIPE_M},
                  {"scalar", PIPE_S},
                  {"mte1", PIPE_MTE1},
                  {"mte2", PIPE_MTE2},
                  {"mte3", PIPE_MTE3},
                  {"fixpipe", PIPE_FIX}},
    [CORE_AIV] = {{"vec", PIPE_V}, {"scalar", PIPE_S}, {"mte2", PIPE_MTE2}, {"mte3", PIPE_MTE3}},
};

static void put_header(Text *out)
{
    text_puts(out, "block_id,sub_block_id");
    for (CoreKind kind = 0; kind < CORE_KINDS; kind++) {
        const char *core = core_kind_name(kind);
        text_printf(out, ",%s_time(us),%s_total_cycles", core, core);
        for (const Unit *unit = units[kind]; unit->name; unit++)
            text_printf(out, ",%s_%s_time(us),%s_%s_ratio", core, unit->name, core, unit->name);
    }
    text_puts(out, ",launch,kernel\n");
}

/* Text that a spreadsheet would take for a formula gets an apostrophe. */
static void put_quoted(Text *out, const char *text)
{
    Text clean = {.pool = out->pool};
    text_put_clean(&clean, text);
    text = text_string(&clean);
    text_puts(out, strspn(text + strspn(text, " "), "=+-@") > 0 ? "\"'" : "\"");
    for (; *text; text++)
        text_append(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    text_puts(out, "\"");
    pool_release(clean.at);
}

static void put_times(Text *out, const AscCoreTime *core, CoreKind kind, double mhz)
{
    if (core->core_kind != kind) {
        text_puts(out, ",NA,NA");
        for (const Unit *unit = units[kind]; unit->name; unit++)
            text_puts(out, ",NA,NA");
        return;
    }
    text_printf(out, ",%.6f,%.0f", core->total / mhz, core->total);
    for (const Unit *unit = units[kind]; unit->name; unit++)
        text_printf(out, ",%.6f,%.6f", core->busy[unit->pipe] / mhz,
                    core->total > 0 ? core->busy[unit->pipe] / core->total : 0);
}

/* As in the profiler, the vector cores of a mixed kernel share the number of their cube core. */
static void put_launch(Text *out, const AscResult *r, size_t launch)
{
    unsigned seen[CORE_KINDS] = {0};
    unsigned vectors = r->cores[CORE_AIC] ? MAX(r->cores[CORE_AIV] / r->cores[CORE_AIC], 1) : 1;
    for (size_t i = 0; i < r->core_time_count; i++) {
        const AscCoreTime *core = &r->core_times[i];
        if (core->core_kind == CORE_AIC) {
            text_printf(out, "%u,cube0", seen[CORE_AIC]++);
        } else {
            unsigned number = seen[CORE_AIV]++;
            text_printf(out, "%u,vector%u", number / vectors, number % vectors);
        }
        for (CoreKind kind = 0; kind < CORE_KINDS; kind++)
            put_times(out, core, kind, r->mhz);
        text_printf(out, ",%zu,", launch);
        put_quoted(out, r->kernel);
        text_puts(out, "\n");
    }
}

void print_csv(Text *out, const Report *report)
{
    put_header(out);
    for (size_t i = 0; i < report->launches.len; i++)
        put_launch(out, &report->launches.at[i], i);
}
