#include "tests/support/synthetic.h"

#include "traces/chrome.h"
#include "traces/recording.h"

static const AscFrame lines[] = {
    {"dir/kernel.s", "", "    load x", 10, 5},
    {"dir/kernel.s", "", "    vadd z, x, y", 20, 5},
    {"dir/" AWKWARD_TEXT, "", AWKWARD_TEXT, 30, 5},
};

typedef struct {
    Excerpt excerpt;
    Recorder *recorder;
} Scene;

static Scene *scene_new(const char *cores, const char *time)
{
    Scene *scene = NEW(pool, Scene);
    scene->excerpt = excerpt_parse(pool, cores, time);
    scene->recorder = recorder_new(pool, scratch_path("."), &scene->excerpt, SYNTHETIC_MHZ);
    return scene;
}

static const Timeline *scene_finish(const Scene *scene, const AscFinding *finding)
{
    Report *report = report_new(pool, NULL);
    report_add_launch(report, &(AscResult){.kernel = "synthetic",
                                           .chip = "910B3",
                                           .blocks = 2,
                                           .findings = finding,
                                           .finding_count = finding != NULL});
    Strings recordings = {0};
    vec_push(pool, &recordings, recorder_finish(scene->recorder));
    return timeline_new(pool, report, &recordings, &scene->excerpt);
}

const Timeline *small_timeline(const char *cores, const char *time)
{
    static const AscSlice slices[] = {
        {1, 0, ASC_SLICE_WORK, CORE_AIV, 0, PIPE_MTE2, 0, 0, 400, "load", "dst=0", &lines[0]},
        {2, 1, ASC_SLICE_SET, CORE_AIV, 0, PIPE_MTE2, 0, 400, 400, "set_flag", "", NULL},
        {3, 2, ASC_SLICE_WAIT, CORE_AIV, 0, PIPE_V, 0, 0, 410, "wait_flag", "", NULL},
        {4, 3, ASC_SLICE_WORK, CORE_AIV, 0, PIPE_V, 0, 410, 700, "vadd", "repeat=8", &lines[1]},
        {5, 4, ASC_SLICE_WORK, CORE_AIV, 0, PIPE_MTE3, 0, 600, 1000, "store", "", &lines[2]},
        {6, 0, ASC_SLICE_WORK, CORE_AIV, 1, PIPE_MTE2, 1, 0, 300, "load", "dst=0", &lines[0]},
        {7, 0, ASC_SLICE_WORK, CORE_AIV, 1, PIPE_MTE2, 1, 100, 350, "load", "dst=32", &lines[0]},
    };
    static const AscSite sites[] = {
        {&lines[1], 1, "aiv0", "V", "write", "V writes z", 4},
        {&lines[2], 1, "aiv0", "MTE3", "read", "MTE3 reads z", 5},
    };
    static const AscFinding race = {
        .rule = "race",
        .severity = ASC_ERROR,
        .message = AWKWARD_TEXT,
        .advice = "add a flag",
        .sites = sites,
        .site_count = COUNT_OF(sites),
    };
    const Scene *scene = scene_new(cores, time);
    for (size_t i = 0; i < COUNT_OF(slices); i++)
        recorder_observe(scene->recorder, &slices[i]);
    return scene_finish(scene, &race);
}

const Timeline *random_timeline(size_t slices, unsigned cores)
{
    static const double lengths[] = {0.4, 3, 30, 3000};
    const Scene *scene = scene_new(NULL, NULL);
    for (uint64_t id = 1; id <= slices; id++) {
        uint64_t bits = mix64(id);
        AscSliceKind kind = (AscSliceKind)(bit_field(bits, 0, 8) % (ASC_SLICE_BARRIER + 1));
        double start = (double)id * 0.37;
        double length = lengths[bit_field(bits, 8, 2)] * (double)bit_field(bits, 16, 8) / 256;
        recorder_observe(scene->recorder,
                         &(AscSlice){id, id - 1, kind, CORE_AIV, bit_field(bits, 24, 8) % cores,
                                     bit_field(bits, 32, 8) % 3, 0, start,
                                     start + (kind == ASC_SLICE_SET ? 0 : length),
                                     slice_kind_name(kind), "", &lines[id % COUNT_OF(lines)]});
    }
    return scene_finish(scene, NULL);
}

const char *trace_file(const char *name, const Timeline *timeline)
{
    const char *path = scratch_path(name);
    Sink *sink = sink_open(pool, path);
    chrome_write(timeline, sink);
    sink_finish(sink);
    return path;
}
