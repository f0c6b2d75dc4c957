#include "sim/whereabouts.h"

#include "sim/wording.h"

#include <inttypes.h>

enum { MAX_CORES_SHOWN = 6 };

static void put_place(Text *out, const Core *core, Pipe pipe, const char *verb, uint32_t pc)
{
    Place place = {core->id, pc, 0};
    const Loc *loc = place_loc(core->launch, place);
    text_printf(out, "\n    %-4s %s %s", pipe_name(pipe), verb,
                ops[place_insn(core->launch, place)->op].name);
    if (loc && loc->line)
        text_printf(out, ", %s:%" PRIu32, loc->file, loc->line);
}

/* A pipe with no queue has done all that it was given. */
static const char *pipes_of(const Core *core)
{
    Text text = {.pool = core->launch->pool};
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++) {
        const PipeState *state = &core->pipes[pipe];
        if (core->queued >> pipe & 1)
            put_place(&text, core, pipe, "waits at", fifo_front(&state->queue)->order.pc);
        else if (pipe == PIPE_S)
            put_place(&text, core, pipe, "is at", MIN(core->pc, core->program->length - 1));
        else if (state->last)
            put_place(&text, core, pipe, "has done", state->last_pc);
    }
    return text_string(&text);
}

const char *whereabouts(const Launch *launch)
{
    Text text = {.pool = launch->pool};
    text_printf(&text, " with %zu of its %" PRIu32 " blocks done",
                launch->started - launch->groups.len, launch->blocks);
    Map seen = {.pool = launch->pool};
    size_t left_out = 0;
    launch_each_core (core, launch) {
        if (core->state == CORE_DONE)
            continue;
        const char *pipes = pipes_of(core);
        if ((*map_slot(&seen, pipes, strlen(pipes)))++ == 0 && seen.len <= MAX_CORES_SHOWN)
            text_printf(&text, "\n  %s:%s", core_name(launch, core->id), pipes);
        else
            left_out++;
    }
    if (left_out > 0)
        text_printf(&text, "\n  and %zu more core%s", left_out, plural(left_out));
    return text_string(&text);
}
