#include "sim/core.h"

#include "sim/crew.h"
#include "sim/cross.h"
#include "sim/dispatch.h"
#include "sim/flags.h"
#include "sim/modes.h"
#include "sim/mutexes.h"
#include "sim/nddma_cache.h"
#include "sim/polls.h"
#include "sim/scalar.h"
#include "sim/scalar_cache.h"
#include "sim/shuffle.h"
#include "sim/timing.h"
#include "sim/unit_flags.h"
#include "sim/wording.h"

#include <inttypes.h>

/* Turns are short because the timing model has to keep what one core runs ahead of the others.
 * Dispatching costs the host far more than arithmetic, so it weighs more against the limit. */
enum { TURN = 1 << 13, LONG_TURN = 1 << 22, DISPATCH_WEIGHT = 32, STRUCT_ALIGNMENT = 64 };

#define DEFAULT_MAX_INSTRUCTIONS 2000000000

static uint64_t private_size(const Launch *launch, CoreKind kind)
{
    uint64_t size = launch->kernel->code[kind].private_size;
    vec_each (param, &launch->kernel->params)
        if (param->kind == PARAM_STRUCT)
            size = round_up(size, STRUCT_ALIGNMENT) + param->size;
    return size;
}

static Core *core_new(Launch *launch, CoreKind kind)
{
    Pool *pool = launch->pool;
    Core *core = NEW(pool, Core);
    core->launch = launch;
    core->pool = core->dcache.pool = pool;
    core->kind = kind;
    Program *program = core->program = &launch->programs[kind];
    /* Operands that an instruction lacks read slot 0, so there is always one. */
    core->slots = NEW_ARRAY(pool, uint64_t, program->registers + program->constants.len + 1);
    for (size_t i = 0; i < program->constants.len; i++)
        core->slots[program->registers + i] = program->constants.at[i];
    core->private_size = private_size(launch, kind);
    core->private = pool_alloc(pool, core->private_size + sizeof(uint64_t), 1);
    const uint32_t *sizes = launch->family->memory[kind];
    for (Memory memory = 0; memory < MEM_COUNT; memory++) {
        if (sizes[memory] > 0) {
            core->owners[memory] = core;
            core->memories.base[memory] = pool_pages(pool, sizes[memory]);
            core->history[memory] = history_new(pool, sizes[memory]);
            defined_init(&core->defined[memory], pool, sizes[memory]);
        }
    }
    launch->cores_made[kind]++;
    return core;
}

/* Nothing of one block may show in the next, or results would depend on which core was reused. */
static void wipe(Core *core)
{
    for (Memory memory = 0; memory < MEM_COUNT; memory++) {
        if (core->owners[memory] == core) {
            memset(core->memories.base[memory], 0, core->dirty_end[memory]);
            core->dirty_end[memory] = 0;
            history_clear(core->history[memory]);
            defined_forget(&core->defined[memory]);
        }
    }
    for (PipeState *pipe = core->pipes; pipe < core->pipes + PIPE_COUNT; pipe++) {
        clock_drop(&pipe->clock);
        *pipe = (PipeState){.queue = {.at = pipe->queue.at, .cap = pipe->queue.cap}};
    }
    flags_reset(core);
    mutexes_reset(core);
    cross_reset(core);
    scalar_cache_reset(core);
    nddma_cache_reset(core);
    remote_release(core->hinted);
    pool_release(core->taints);
    pool_release(core->private_taint);
    core->hinted = NULL;
    core->taints = NULL;
    core->private_taint = NULL;
    core->barriered = (Lanes){0};
    for (unsigned lane = 0; lane < LANES; lane++)
        core->accesses[lane].count = core->cross_waits[lane].count = 0;
    core->last_gm_store = 0;
    core->pipe_effort = 0;
    core->returns.len = core->recent_count = core->executed = core->dispatched = 0;
    core->pc = core->seq = core->queued = 0;
    memset(core->slots, 0, core->program->registers * sizeof(uint64_t));
    memset(core->private, 0, core->private_size);
}

static void pass_arguments(Core *core)
{
    const Launch *launch = core->launch;
    const Code *code = &launch->kernel->code[core->kind];
    if (code->data.len > 0)
        memcpy(core->private, code->data.at, code->data.len);
    uint64_t offset = code->private_size;
    for (size_t i = 0; i < launch->kernel->params.len; i++) {
        const Param *param = &launch->kernel->params.at[i];
        if (param->kind != PARAM_STRUCT) {
            memcpy(&core->slots[i], launch->args[i], param_size(param));
            continue;
        }
        offset = round_up(offset, STRUCT_ALIGNMENT);
        memcpy(core->private + offset, launch->args[i], param->size);
        core->slots[i] = flat_address(REGION_PRIVATE, offset);
        offset += param->size;
    }
}

Core *core_start(Launch *launch, uint32_t id)
{
    CoreKind kind = id_kind(id);
    /* Effects that are held back need their core's memory, so a shuffled launch uses them all. */
    bool reuse =
        fifo_count(&launch->spare[kind]) > 0 &&
        !crew_still_needs(*fifo_front(&launch->spare[kind])) &&
        (!launch->shuffle || launch->cores_made[kind] >= chip_cores(launch->device->chip, kind));
    Core *core = reuse ? *fifo_front(&launch->spare[kind]) : core_new(launch, kind);
    if (reuse) {
        fifo_pop(&launch->spare[kind]);
        crew_catch_up(core);
        if (launch->shuffle)
            shuffle_drain(launch, launch->family->shared ? NULL : core);
        wipe(core);
    }
    core->id = id;
    core->state = CORE_RUNNING;
    core->faulted = false;
    core->room = FIRST_ROOM;
    core->ahead = 0;
    pass_arguments(core);
    if (kind == CORE_AIV) { /* a 32-bit compare fills only the lower half, and both are stored */
        Span upper_half = span_of(MEM_SPR, ACCESS_WRITE, SPR_CMPMASK + 8, 8);
        defined_set(&core->defined[MEM_SPR], &upper_half);
    }
    modes_enter(core);
    unit_flags_reset(core);
    timing_start_core(core);
    if (launch->polls)
        polls_reset(core);
    return core;
}

static void borrow(Core *core, Memory memory, Core *owner)
{
    Memory home = memory_at_home(memory);
    if (!core || !owner || !(core->launch->family->shared >> home & 1))
        return;
    core->owners[memory] = owner;
    core->memories.base[memory] = owner->memories.base[home];
    core->history[memory] = owner->history[home];
}

void cores_share_memory(const Group *group)
{
    Core *cube = group->cores[0];
    for (int i = 1; i < BLOCK_CORES; i++) {
        borrow(cube, i == 1 ? MEM_UB : MEM_UB1, group->cores[i]);
        borrow(group->cores[i], MEM_L1, cube);
        borrow(group->cores[i], MEM_SSB, cube);
    }
}

static uint64_t effort(const Core *core)
{
    return core->executed + DISPATCH_WEIGHT * core->dispatched + core->pipe_effort;
}

static uint64_t effort_limit(const Launch *launch)
{
    return launch->options.max_instructions ? launch->options.max_instructions
                                            : DEFAULT_MAX_INSTRUCTIONS;
}

uint64_t core_effort_left(const Core *core)
{
    return effort_limit(core->launch) - MIN(effort(core), effort_limit(core->launch));
}

/* Once a launch has run suspiciously long, its oldest block goes ahead, so that an endless loop
 * need not reach the limit on every core. */
static uint64_t turn_of(const Core *core)
{
    bool oldest = core->id / BLOCK_CORES == core->launch->groups.at[0].block;
    return oldest && effort(core) > DEFAULT_MAX_INSTRUCTIONS / 16 ? LONG_TURN : TURN;
}

static void check_limit(const Core *core)
{
    const Launch *launch = core->launch;
    if (effort(core) <= effort_limit(launch) && core->seq < UINT32_MAX - 4 * LONG_TURN)
        return;
    fail_at(launch, here(core), ASC_LIMIT,
            "%s is still running after %" PRIu64
            " instructions; if this is no endless loop, raise --max-instructions",
            core_name(launch, core->id), core->executed);
}

static void finish(Core *core)
{
    core->state = CORE_DONE;
    core->launch->tick++;
    core->launch->progress++;
    if (!core->faulted) {
        flags_check_end(core);
        mutexes_check_end(core);
        unit_flags_check_end(core);
        scalar_cache_end(core);
    }
    modes_leave(core);
    timing_end_core(core);
}

bool core_run(Core *core)
{
    if (core->state == CORE_DONE)
        return false;
    uint64_t before = core->executed;
    pipes_pump(core);
    scalar_run(core, turn_of(core));
    core->launch->progress += core->executed - before;
    core->launch->instructions += core->executed - before;
    if (core->state == CORE_ENDING && (core->faulted || !core->queued))
        finish(core);
    else
        check_limit(core);
    return core_can_step(core);
}

void core_fault(Core *core)
{
    core->state = CORE_ENDING;
    core->faulted = true;
    core->launch->ending = ASC_FAULTED;
}

void core_retire(Core *core)
{
    Launch *launch = core->launch;
    launch->tick++;
    if (launch->ending == ASC_FINISHED)
        cross_check_end(core);
    fifo_push(launch->pool, &launch->spare[core->kind], core);
}
