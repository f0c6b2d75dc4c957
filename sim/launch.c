/* launch.c - starts the blocks of a launch, and gives their cores turns until none can go on. */
#include "base/limits.h"
#include "sim/core.h"
#include "sim/crew.h"
#include "sim/deadlock.h"
#include "sim/dispatch.h"
#include "sim/findings.h"
#include "sim/holds.h"
#include "sim/logbook.h"
#include "sim/output.h"
#include "sim/polls.h"
#include "sim/races.h"
#include "sim/shuffle.h"
#include "sim/storage.h"
#include "sim/timing.h"
#include "sim/undefined.h"
#include "sim/values.h"
#include "sim/whereabouts.h"

#include <inttypes.h>

static bool can_start_block(const Launch *launch)
{
    return launch->started < launch->blocks && launch->groups.len < launch->capacity;
}

static void start_block(Launch *launch)
{
    Group group = {.block = launch->started++};
    for (uint32_t i = 0; i < BLOCK_CORES; i++)
        if (id_is_used(launch->kernel->kind, i))
            group.cores[i] = core_start(launch, group.block * BLOCK_CORES + i);
    cores_share_memory(&group);
    vec_push(launch->pool, &launch->groups, group);
}

/* Fills the chip, and gives the newcomers the turn that the others have had. */
static void start_abreast(Launch *launch)
{
    while (can_start_block(launch)) {
        start_block(launch);
        for (int i = 0; i < BLOCK_CORES; i++)
            if (vec_last(&launch->groups)->cores[i])
                core_run(vec_last(&launch->groups)->cores[i]);
    }
}

/* A block that has sent its part of a round over all cores stays until the round is complete. */
static bool is_over(const Group *group, bool even_with_signals)
{
    for (Core *const *core = group->cores; core < group->cores + BLOCK_CORES; core++) {
        if (*core && (*core)->state != CORE_DONE)
            return false;
        for (unsigned id = 0; *core && id < CROSS_IDS && !even_with_signals; id++)
            if (fifo_count(&(*core)->counters[id].sent[0]) > 0)
                return false;
    }
    return true;
}

static void retire(Launch *launch, const Group *group)
{
    for (int i = 0; i < BLOCK_CORES; i++)
        if (group->cores[i])
            core_retire(group->cores[i]);
    launch->sealed[group->block] = !launch->signalled[group->block];
}

static bool retire_blocks(Launch *launch, bool even_with_signals)
{
    size_t kept = 0, before = launch->groups.len;
    vec_each (group, &launch->groups) {
        if (is_over(group, even_with_signals))
            retire(launch, group);
        else
            launch->groups.at[kept++] = *group;
    }
    launch->groups.len = kept;
    return kept < before;
}

/* No core can go on as things are. Tries the least drastic remedy first. */
static bool unblock(Launch *launch)
{
    if ((launch->polls && polls_wake(launch)) || dispatch_run_ahead(launch) ||
        (launch->polls && polls_spin(launch)))
        return true;
    bool all_done = true;
    launch_each_core (core, launch)
        all_done &= core->state == CORE_DONE;
    if (all_done)
        return retire_blocks(launch, true);
    return launch->ending != ASC_FAULTED && deadlock_report(launch);
}

static void tell_watcher(Launch *launch)
{
    AscProgress progress = {launch->blocks, launch->started - (uint32_t)launch->groups.len,
                            launch->instructions};
    if (!launch->options.watcher(launch->options.watcher_context, &progress)) {
        launch->was_stopped = true;
        fail(ASC_LIMIT, "%s was interrupted", launch->kernel->name);
    }
}

static void take_turns(Launch *launch)
{
    while (launch->groups.len > 0 || launch->started < launch->blocks) {
        if (launch->options.watcher)
            tell_watcher(launch);
        uint64_t progress = launch->progress;
        bool preempted = false;
        launch_each_core (core, launch)
            preempted |= core_run(core);
        retire_blocks(launch, false);
        bool stalled = launch->progress == progress;
        /* Short blocks run one at a time, which keeps the host's caches warm. Long ones run
         * abreast, as they do on the chip. */
        if (preempted && can_start_block(launch))
            start_abreast(launch);
        else if (stalled && can_start_block(launch))
            start_block(launch);
        else if (preempted && launch->polls)
            polls_wake(launch);
        else if (stalled && launch->groups.len > 0 && !unblock(launch))
            return;
    }
}

static void run_blocks(void *launch)
{
    take_turns(launch);
    crew_finish(launch);
}

static void note_unchecked_bounds(Launch *launch, Pool *pool, AscResult *result)
{
    Vec(AscFinding) findings = {0};
    for (size_t i = 0; i < result->finding_count; i++)
        vec_push(pool, &findings, result->findings[i]);
    vec_each (gm, &launch->regions) {
        const Region *region = (*gm)->region;
        if (!region->unbounded || region->filled == 0)
            continue;
        const char *name = pool_string(pool, (*gm)->name);
        vec_push(
            pool, &findings,
            (AscFinding){
                rule_name(RULE_BOUNDS_UNCHECKED), ASC_NOTE,
                format(pool,
                       "%s has no size, so its bounds went unchecked; the launch reached %" PRIu64
                       " bytes of it",
                       name, region->filled),
                format(pool, "give it one, such as --arg %s=%s[%" PRIu64 "]", name,
                       dtypes[region->type].name,
                       ceil_div(region->filled, dtype_size(region->type))),
                "", memory_name(MEM_GM), name, "", .count = 1});
    }
    result->findings = findings.at;
    result->finding_count = findings.len;
}

static bool switched(AscSwitch option, bool as_built)
{
    return option == ASC_DEFAULT ? as_built : option == ASC_ON;
}

static void check_launch(const AscDevice *device, const Kernel *kernel, uint32_t blocks)
{
    if (kernel->family != device->chip->family)
        fail(ASC_BAD_INPUT, "%s was built for the %s family, not for chip %s", kernel->name,
             kernel->family->name, device->chip->name);
    if (blocks < 1 || blocks > MAX_BLOCKS)
        fail(ASC_BAD_INPUT, "%s: a launch has 1 to %d blocks, not %" PRIu32, kernel->name,
             MAX_BLOCKS, blocks);
    for (CoreKind kind = 0; kind < CORE_KINDS; kind++)
        limit_require(LIMIT_STACK, kernel->code[kind].private_size, kernel->name);
}

static void prepare(Launch *launch, Pool *result_pool)
{
    const Kernel *kernel = launch->kernel;
    const Chip *chip = launch->device->chip;
    launch->family = chip->family;
    launch->auto_sync = switched(launch->options.auto_sync, kernel->auto_sync);
    launch->dcache_flush = switched(launch->options.dcache_flush, kernel->dcache_flush);
    launch->capacity = chip_cores(chip, kernel_cores(kernel->kind, CORE_AIC) ? CORE_AIC : CORE_AIV);
    launch->signalled = NEW_ARRAY(launch->pool, bool, launch->blocks);
    launch->sealed = NEW_ARRAY(launch->pool, bool, launch->blocks);
    launch->origin_numbers.pool = launch->footprint.pool = launch->pool;
    for (CoreKind kind = 0; kind < CORE_KINDS; kind++)
        program_prepare(&launch->programs[kind], launch->pool, &kernel->code[kind]);
    launch->findings = findings_new(launch, result_pool);
    launch->races = races_new(launch);
    launch->polls = polls_new(launch);
    if (launch->inquiry)
        logbook_open(launch->inquiry);
    launch->holds = holds_new(launch);
    launch->shuffle = launch->options.shuffle || launch->holds ? shuffle_new(launch) : NULL;
    launch->crew = crew_new(launch);
    storage_begin(launch);
    launch->timing = timing_new(launch);
}

static void conclude(Launch *launch, Pool *pool, AscResult *result)
{
    if (launch->shuffle)
        shuffle_drain(launch, NULL);
    launch_each_core (core, launch)
        if (core->state != CORE_DONE)
            timing_end_core(core);
    vec_each (group, &launch->groups)
        retire(launch, group);
    races_finish(launch);
    if (launch->polls)
        polls_finish(launch);
    undefined_finish(launch);
    findings_export(launch, result);
    note_unchecked_bounds(launch, pool, result);

    result->ending = launch->ending;
    result->output = output_text(launch, pool);
    result->instructions = launch->instructions;
    for (CoreKind kind = 0; kind < CORE_KINDS; kind++)
        result->cores[kind] =
            MIN(launch->blocks, launch->capacity) * kernel_cores(launch->kernel->kind, kind);
    timing_finish(launch, pool, result);
}

/* NULL if it needed a value that it had skipped. */
static AscResult *attempt(Pool *pool, Launch launch)
{
    launch.pool = pool_new(pool);
    prepare(&launch, pool);
    AscResult *result = NEW(pool, AscResult);
    *result = (AscResult){.kernel = pool_string(pool, launch.kernel->name),
                          .chip = pool_string(pool, launch.device->chip->name),
                          .blocks = launch.blocks,
                          .reason = ""};

    AscError error;
    if (guard(&error, run_blocks, &launch) != ASC_OK) { /* what was found so far still stands */
        launch.ending = ASC_INCOMPLETE;
        result->reason =
            format(pool, "%s%s", error.message, launch.was_stopped ? whereabouts(&launch) : "");
    }
    crew_dismiss(&launch);
    if (launch.values && values_were_missing(launch.values))
        result = NULL;
    else
        conclude(&launch, pool, result);
    pool_free(launch.pool);
    return result;
}

static AscResult *launch_without_values(Pool *pool, Launch launch)
{
    Pool *scope = pool_new(pool);
    launch.values = values_new(scope, launch.device, launch.kernel);
    Launch unobserved = launch; /* an observer must see one attempt only */
    unobserved.options.observer = NULL;
    AscResult *result;
    while (!(result = attempt(pool, unobserved)))
        values_undo(launch.values);
    for (bool observed = !launch.options.observer; !observed; observed = result) {
        values_undo(launch.values);
        result = attempt(pool, launch);
    }
    pool_free(scope);
    return result;
}

AscResult *device_inquire(Pool *pool, AscDevice *device, const Kernel *kernel, uint32_t blocks,
                          const void *const *args, const AscOptions *options, Inquiry *inquiry)
{
    check_launch(device, kernel, blocks);
    Launch launch = {.device = device,
                     .kernel = kernel,
                     .options = *options,
                     .blocks = blocks,
                     .args = args,
                     .inquiry = inquiry};
    return options->no_values ? launch_without_values(pool, launch) : attempt(pool, launch);
}

AscResult *device_launch(Pool *pool, AscDevice *device, const Kernel *kernel, uint32_t blocks,
                         const void *const *args, const AscOptions *options)
{
    return device_inquire(pool, device, kernel, blocks, args, options, NULL);
}
