#include "traces/performance.h"

#include "base/file.h"
#include "base/util.h"
#include "isa/types.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_COSTS = 3 };

/* Of the launch's cycles. A smaller cost is left to the JSON. */
#define SHOWN_SHARE 0.01

static const struct {
    const char *key, *label;
} bounds[ASC_BOUNDS] = {
    [ASC_BOUND_GM] = {"gm", "GM bandwidth"},
    [ASC_BOUND_L2] = {"l2", "L2 bandwidth"},
    [ASC_BOUND_CUBE] = {"cube", "cube arithmetic"},
    [ASC_BOUND_VECTOR] = {"vector", "vector arithmetic"},
};

static const struct {
    const char *key, *label;
    size_t offset;
} lists[] = {
    {"waits", "it waits at", offsetof(AscPerformance, waits)},
    {"critical_path", "critical path", offsetof(AscPerformance, critical_path)},
    {"bank_conflicts", "bank conflicts", offsetof(AscPerformance, bank_conflicts)},
    {"misaligned_copies", "misaligned copies", offsetof(AscPerformance, misaligned_copies)},
};

static const AscCosts *list_of(const AscPerformance *performance, size_t i)
{
    return (const AscCosts *)((const char *)performance + lists[i].offset);
}

static void print_costs(Text *out, const char *label, const AscCosts *costs, double cycles)
{
    const char *file = "";
    size_t shown = 0;
    for (; shown < MIN(costs->count, SHOWN_COSTS); shown++) {
        const AscCost *cost = &costs->at[shown];
        if (cost->cycles < SHOWN_SHARE * cycles)
            break;
        if (shown == 0)
            text_printf(out, "  %s:", label);
        text_puts(out, shown ? ", " : " ");
        if (cost->frame.line && strcmp(cost->frame.file, file) != 0)
            text_put_clean(out, path_basename(file = cost->frame.file));
        if (cost->frame.line)
            text_printf(out, ":%" PRIu32 " ", cost->frame.line);
        text_put_clean(out, cost->name);
        text_printf(out, " %.0f%%", 100 * cost->cycles / cycles);
    }
    if (shown > 0)
        text_puts(out, "\n");
}

static void print_bound(Text *out, const AscResult *result)
{
    const double *cycles = result->performance.bounds;
    AscBound nearest = 0;
    for (AscBound bound = 0; bound < ASC_BOUNDS; bound++)
        nearest = cycles[bound] > cycles[nearest] ? bound : nearest;
    double share = 100 * cycles[nearest] / (double)result->cycles;
    if (share > 0)
        text_printf(out, "  nearest bound: %s, %.*f%% of the chip's peak\n", bounds[nearest].label,
                    share < 10, share);
}

void print_performance(Text *out, const AscResult *result)
{
    const AscPerformance *p = &result->performance;
    double cycles = (double)result->cycles;
    text_printf(out, "  bottleneck: %s %s, busy %.0f%% of the cycles\n",
                core_kind_name((CoreKind)p->core_kind), pipe_name((Pipe)p->pipe),
                100 * result->busy_us[p->core_kind][p->pipe] * result->mhz / cycles);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        print_costs(out, lists[i].label, list_of(p, i), cycles);
    print_bound(out, result);
}

static double member_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static json_t *pipe_to_json(unsigned core_kind, unsigned pipe)
{
    return json_pack("{ss ss}", "core_kind", core_kind_name((CoreKind)core_kind), "pipe",
                     pipe_name((Pipe)pipe));
}

static bool member_is(const json_t *object, const char *key, const char *word)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text && strcmp(text, word) == 0;
}

static CoreKind member_kind(const json_t *object)
{
    return member_is(object, "core_kind", core_kind_name(CORE_AIV)) ? CORE_AIV : CORE_AIC;
}

static Pipe member_pipe(const json_t *object)
{
    Pipe pipe = PIPE_COUNT - 1;
    while (pipe > PIPE_S && !member_is(object, "pipe", pipe_name(pipe)))
        pipe--;
    return pipe;
}

static json_t *costs_to_json(Pool *pool, const AscCosts *costs)
{
    json_t *array = json_array();
    for (size_t i = 0; i < costs->count; i++) {
        const AscCost *cost = &costs->at[i];
        json_t *object = frame_to_json(pool, &cost->frame);
        json_object_update_new(object, pipe_to_json(cost->core_kind, cost->pipe));
        json_object_set_new(object, "name", json_text(pool, cost->name));
        json_object_set_new(object, "cycles", json_real(cost->cycles));
        json_array_append_new(array, object);
    }
    return array;
}

static AscCosts costs_from_json(Pool *pool, const json_t *array)
{
    AscCost *costs = NEW_ARRAY(pool, AscCost, json_array_size(array));
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *object = json_array_get(array, i);
        costs[i] =
            (AscCost){frame_from_json(pool, object), json_member_text(pool, object, "name"),
                      member_kind(object), member_pipe(object), member_number(object, "cycles")};
    }
    return (AscCosts){costs, json_array_size(array)};
}

static json_t *core_time_to_json(const AscCoreTime *time)
{
    json_t *busy = json_object();
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        if (time->busy[pipe] > 0)
            json_object_set_new(busy, pipe_name(pipe), json_real(time->busy[pipe]));
    return json_pack("{ss sI sf so}", "core_kind", core_kind_name((CoreKind)time->core_kind),
                     "core", (json_int_t)time->core, "total", time->total, "busy", busy);
}

static AscCoreTime core_time_from_json(const json_t *object)
{
    AscCoreTime time = {member_kind(object),
                        (unsigned)json_integer_value(json_object_get(object, "core")),
                        .total = member_number(object, "total")};
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        time.busy[pipe] = member_number(json_object_get(object, "busy"), pipe_name(pipe));
    return time;
}

void performance_to_json(Pool *pool, const AscResult *result, json_t *launch)
{
    const AscPerformance *p = &result->performance;
    json_object_set_new(launch, "mhz", json_integer(result->mhz));
    if (result->core_time_count == 0)
        return;
    json_t *object = json_object(), *least = json_object(), *times = json_array();
    json_object_set_new(object, "bottleneck", pipe_to_json(p->core_kind, p->pipe));
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        json_object_set_new(object, lists[i].key, costs_to_json(pool, list_of(p, i)));
    for (AscBound bound = 0; bound < ASC_BOUNDS; bound++)
        json_object_set_new(least, bounds[bound].key, json_real(p->bounds[bound]));
    json_object_set_new(object, "bounds", least);
    json_object_set_new(launch, "performance", object);
    for (size_t i = 0; i < result->core_time_count; i++)
        json_array_append_new(times, core_time_to_json(&result->core_times[i]));
    json_object_set_new(launch, "core_times", times);
}

void performance_from_json(Pool *pool, const json_t *launch, AscResult *result)
{
    const json_t *object = json_object_get(launch, "performance"),
                 *array = json_object_get(launch, "core_times");
    AscPerformance *p = &result->performance;
    result->mhz = (unsigned)json_integer_value(json_object_get(launch, "mhz"));
    p->core_kind = member_kind(json_object_get(object, "bottleneck"));
    p->pipe = member_pipe(json_object_get(object, "bottleneck"));
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        *(AscCosts *)list_of(p, i) = costs_from_json(pool, json_object_get(object, lists[i].key));
    for (AscBound bound = 0; bound < ASC_BOUNDS; bound++)
        p->bounds[bound] = member_number(json_object_get(object, "bounds"), bounds[bound].key);
    AscCoreTime *times = NEW_ARRAY(pool, AscCoreTime, json_array_size(array));
    for (size_t i = 0; i < json_array_size(array); i++)
        times[i] = core_time_from_json(json_array_get(array, i));
    result->core_times = times;
    result->core_time_count = json_array_size(array);
}
