#include "frontends/tile/schedule/schedule.h"

#include "frontends/tile/passes.h"
#include "frontends/tile/schedule/model.h"

static void make_serial(Scheduler *s)
{
    if (s->k->options->auto_schedule)
        interleave_cores(s->k);
    discard_sync(s);
}

static void normalize(Scheduler *s)
{
    normalize_control_flow(s);
    collapse_groups(s);
}

static void materialize(Scheduler *s)
{
    find_storages(s);
    materialize_units(s);
    find_accesses(s);
}

static void insert_sync(Scheduler *s)
{
    vec_each (list, &s->nests)
        choose_sync(s, *list);
    assign_ids(s);
    write_sync(s);
    if (!s->k->options->quiet)
        summarize(s);
}

/* The names are those of upstream TileLang's passes. */
static const struct {
    const char *name;
    void (*run)(Scheduler *s);
} passes[] = {
    {"DiscardSync", make_serial},
    {"NormalizeControlFlowForSchedule", normalize},
    {"NormalizeConflictHints", normalize_hints},
    {"MaterializeScheduleUnits", materialize},
    {"AnnotateMultiBufferEligible", annotate_eligible},
    {"EstimateLatency", estimate_latency},
    {"AutoSchedule", choose_order},
    {"AssignCore", assign_cores},
    {"PrepareMultiBuffer", prepare_versions},
    {"ResolveCore", resolve_cores},
    {"InsertSync", insert_sync},
    {"MaterializeMultiBuffer", materialize_versions},
    {"LowerScheduledTIR", lower_scheduled},
    {"RestoreWhileLoops", restore_while_loops},
};

void tile_schedule(TileKernel *k)
{
    const Chip *chip = k->options->chip;
    Scheduler s = {k,
                   k->pool,
                   chip && chip->family == k->family ? chip : chip_named(k->family->name),
                   .storage_by_id.pool = k->pool,
                   .homes.pool = k->pool,
                   .grids.pool = k->pool};
    attr_set(k, &k->attrs, "cce_auto_sync", expr_int(k, 0));
    attr_set(k, &k->attrs, "sync_pass", expr_word(k, "AutoSchedule"));
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        passes[i].run(&s);
        if (s.root)
            write_units(&s);
        tile_pass_done(k, passes[i].name);
    }
}
