/* slices.c - puts what the model has timed into the user's terms, for an observer. */
#include "sim/cross.h"
#include "sim/timing/model.h"
#include "sim/wording.h"

#include <inttypes.h>
#include <stdio.h>

static void put_span(Text *text, const Launch *launch, const Work *work, const Span *span)
{
    bool in_gm = span->memory == MEM_GM;
    uint32_t handle = work->handles[span->operand];
    const char *name = storage_name(launch, in_gm ? work->gm : NULL, handle);
    text_printf(text, "%s%s=", text->len ? ", " : "",
                ops[work->task.op].form->args[span->operand].name);
    if (*name)
        text_printf(text, in_gm ? "%s+" : "%s ", name);
    if (!*name || !in_gm)
        text_printf(text, "%s ", memory_name(span->memory));
    text_printf(text, "0x%04" PRIx64 " (", (uint64_t)span->start);
    if (span_runs(span) > 1)
        text_printf(text, "%" PRIu64 " x ", span_runs(span));
    text_printf(text, "%" PRIu64 " B%s)", span->length,
                in_gm && work->bypasses_l2 ? ", past L2" : "");
}

char *slice_operands(Timing *timing, const Work *work, const Footprint *footprint)
{
    const Task *task = &work->task;
    const Form *form = ops[task->op].form;
    Text *text = &timing->text;
    text->len = 0;
    for (unsigned i = 0; i < form->count; i++) {
        vec_each (span, &footprint->spans) {
            if (span->operand == i) {
                put_span(text, timing->launch, work, span);
                break;
            }
        }
    }
    if (form->id == FORM_ID_Mad)
        text_printf(text, ", m=%" PRIu64 ", k=%" PRIu64 ", n=%" PRIu64, task->args.Mad.m,
                    task->args.Mad.k, task->args.Mad.n);
    return pool_copy(timing->pool, text_string(text), text->len);
}

/* Fills in the kind, name and operands of an event's own slice. */
static void describe(AscSlice *slice, const Event *event, char *text, size_t size)
{
    static const struct {
        AscSliceKind kind;
        const char *name; /* NULL for that of the instruction */
    } kinds[] = {
        [EVENT_WORK] = {ASC_SLICE_WORK, NULL},
        [EVENT_SET] = {ASC_SLICE_SET, "set_flag"},
        [EVENT_WAIT] = {ASC_SLICE_WAIT, "wait_flag"},
        [EVENT_BARRIER] = {ASC_SLICE_BARRIER, "pipe_barrier"},
        [EVENT_DRAIN] = {ASC_SLICE_BARRIER, "pipe_barrier"},
        [EVENT_LOCK] = {ASC_SLICE_WAIT, NULL},
        [EVENT_UNLOCK] = {ASC_SLICE_SET, NULL},
        [EVENT_CROSS_SET] = {ASC_SLICE_SET, NULL},
        [EVENT_CROSS_WAIT] = {ASC_SLICE_WAIT, NULL},
        [EVENT_POLL] = {ASC_SLICE_WAIT, "poll"},
        [EVENT_HOLD] = {ASC_SLICE_WAIT, "held back"},
        [EVENT_END] = {ASC_SLICE_BARRIER, NULL},
    };
    const char *pipe = pipe_name(event->pipe);
    bool sets = event->kind == EVENT_SET;
    slice->kind = kinds[event->kind].kind;
    if (kinds[event->kind].name && !(event->kind == EVENT_BARRIER && event->pipe == PIPE_S))
        slice->name = kinds[event->kind].name;
    slice->operands = text;
    switch (event->kind) {
    case EVENT_WORK:
        slice->operands = event->detail && event->detail->operands ? event->detail->operands : "";
        break;
    case EVENT_SET:
    case EVENT_WAIT:
        snprintf(text, size, event->automatic ? "%s_%s, automatic" : "%s_%s id %d",
                 sets ? pipe : pipe_name(event->peer), sets ? pipe_name(event->peer) : pipe,
                 event->id);
        break;
    case EVENT_BARRIER:
        snprintf(text, size, "%s%s", pipe, event->automatic ? ", automatic" : "");
        break;
    case EVENT_DRAIN:
        slice->operands = "ALL";
        break;
    case EVENT_LOCK:
    case EVENT_UNLOCK:
        snprintf(text, size, "mutex %d", event->id);
        break;
    case EVENT_CROSS_SET:
    case EVENT_CROSS_WAIT:
        if (event->kind == EVENT_CROSS_SET && event->peer != MODE_INTRA_BLOCK)
            snprintf(text, size, "mode %d, id %d", event->peer, event->id);
        else
            snprintf(text, size, "id %u", counter_id(event->id));
        break;
    default:
        slice->operands = "";
    }
}

void slice_tell(const Processor *p, const Event *event, Stage stage, uint32_t step, double start,
                double end)
{
    const Launch *launch = p->timing->launch;
    const PathStep *steps = p->timing->path.steps;
    Place place = {p->core, event->pc, event->seq};
    const Loc *loc = place_loc(launch, place);
    AscFrame frame = loc ? (AscFrame){loc->file, loc->function, loc->text, loc->line, loc->column}
                         : (AscFrame){0};
    AscSlice slice = {.id = steps[step].slice,
                      .cause = steps[steps[step].before].slice,
                      .kind = ASC_SLICE_WAIT,
                      .core_kind = p->kind,
                      .core = p->number,
                      .pipe =
                          stage == STAGE_SCALAR || stage == STAGE_FULL_QUEUE ? PIPE_S : event->pipe,
                      .block = p->core / BLOCK_CORES,
                      .start = start,
                      .end = end,
                      .name = ops[place_insn(launch, place)->op].name,
                      .operands = "",
                      .frame = frame.line ? &frame : NULL};
    char text[64];
    switch (stage) {
    case STAGE_ITSELF:
        describe(&slice, event, text, sizeof text);
        break;
    case STAGE_SCALAR:
        slice.kind = ASC_SLICE_SCALAR;
        slice.name = "scalar";
        break;
    case STAGE_FULL_QUEUE:
        slice.name = "full queue";
        slice.operands = pipe_name(event->pipe);
        break;
    case STAGE_UNIT_FLAG:
        slice.name = "unit flag";
        break;
    }
    launch->options.observer(launch->options.observer_context, &slice);
}
