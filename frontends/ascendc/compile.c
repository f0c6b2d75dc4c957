/* compile.c - takes each source through the steps of compiler.h. */
#include "base/file.h"
#include "frontends/ascendc/compiler.h"
#include "frontends/ascendc/lower/lower.h"

#include <string.h>

enum { SOURCES_AT_ONCE = 4, BOTH_CORES = 1 << CORE_AIC | 1 << CORE_AIV };

typedef Vec(Source) Sources;

bool ascendc_is_source(const char *path)
{
    const char *dot = strrchr(path_basename(path), '.');
    return dot && word_index(".asc .cce .cpp .cc .cxx .c++", dot, strlen(dot)) >= 0;
}

/* A precompiled header has absolute paths, so our own must be. */
Compiler *compiler_new(Pool *pool, const AscendcJob *job, Text *diagnostics)
{
    AscendcJob *anchored = pool_copy(pool, job, sizeof *job);
    anchored->home = path_resolved(pool, job->home);
    job = anchored;
    Compiler *c = NEW(pool, Compiler);
    *c = (Compiler){
        .pool = pool,
        .job = job,
        .diagnostics = {.pool = pool, .job = job, .out = diagnostics, .shown.pool = pool},
        .headers.pool = pool,
        .tested.pool = pool,
    };
    c->lower = toolchain_part(pool, job, "libexec/ascsim-lower");
    c->include_directory = format(pool, "%s/include", job->home);
    c->clang = toolchain_clang(pool);
    c->directory = directory_temporary(pool);
    c->cache = cache_open(pool);
    return c;
}

const char *compiler_file(Compiler *c)
{
    return format(c->pool, "%s/%u", c->directory, c->files++);
}

/* As GoogleTest's does. */
static bool library_has_main(const AscendcJob *job)
{
    vec_each (name, &job->libraries)
        if (ends_with(*name, "_main"))
            return true;
    return false;
}

/* A source with nothing to run on any core may still have errors to show. */
static unsigned first_passes(const AscendcJob *job, const Survey *survey, bool wants_host)
{
    unsigned cores = job->settings.cores ? job->settings.cores : survey->cores;
    if (job->relocatable)
        cores = BOTH_CORES;
    if (!cores && survey->is_ascendc)
        cores = 1 << CORE_AIV;
    return cores | (unsigned)(wants_host && !job->launchers) << PASS_HOST;
}

static void make_kernels(Compiler *c, Source *source)
{
    if (!source->survey.is_ascendc)
        return;
    kernels_gather(c, source);
    kernels_lower(c, source, &(Codes){0});
    if (kernels_marked(c->pool, source->kernels, NEEDS_BOTH_PASSES)) {
        passes_start(c, source, BOTH_CORES);
        kernels_gather(c, source);
        kernels_lower(c, source, &(Codes){0});
    }
}

static Codes code_of_all(Compiler *c, const Sources *sources)
{
    Codes codes = {0};
    vec_each (source, sources)
        if (source->survey.is_ascendc) {
            passes_start(c, source, BOTH_CORES);
            kernels_gather(c, source);
            vec_push(c->pool, &codes, source->code);
        }
    return codes;
}

static void resolve_calls(Compiler *c, const Sources *sources)
{
    Codes codes = {0};
    vec_each (source, sources)
        if (sources->len > 1 && kernels_marked(c->pool, source->kernels, CALLS_OTHER_SOURCES)) {
            codes = codes.len ? codes : code_of_all(c, sources);
            kernels_lower(c, source, &codes);
        }
}

static void make_object(Compiler *c, Source *source, AscendcUnit *unit)
{
    if (c->job->launchers)
        launchers_add(c, source);
    passes_start(c, source, 1 << PASS_HOST);
    pass_finish(c, source, PASS_HOST);
    Bytes object = file_read(c->pool, source->passes[PASS_HOST].product.path);
    unit->has_main |= object_defines(object, "main") || library_has_main(c->job);
    Bytes code = c->job->relocatable ? source->code : (Bytes){0};
    vec_push(c->pool, &unit->host_objects, object_with_kernels(c, object, source->kernels, code));
}

static void list_inputs(Pool *pool, const Sources *sources, Strings *inputs)
{
    Map seen = {.pool = pool};
    vec_each (source, sources)
        for (unsigned pass = 0; pass < PASSES; pass++)
            vec_each (path, &source->passes[pass].product.inputs)
                if ((*map_slot(&seen, *path, strlen(*path)))++ == 0 && file_exists(*path))
                    vec_push(pool, inputs, *path);
}

AscendcUnit *ascendc_compile(Pool *pool, const AscendcJob *job, Text *diagnostics)
{
    Compiler *c = compiler_new(pool, job, diagnostics);
    Sources sources = {0};
    bool wants_host = job->separately || library_has_main(job);
    vec_each (path, &job->sources) {
        vec_push(pool, &sources, (Source){*path, .survey = survey_source(pool, c->job, *path)});
        wants_host |= vec_last(&sources)->survey.mentions_main;
    }
    wants_host &= !job->device_only;

    Source *next = sources.at;
    vec_each (source, &sources) {
        for (; next < sources.at + sources.len && next - source < SOURCES_AT_ONCE; next++)
            passes_start(c, next, first_passes(job, &next->survey, wants_host));
        make_kernels(c, source);
        pass_finish(c, source, PASS_HOST);
    }
    resolve_calls(c, &sources);

    AscendcUnit *unit = NEW(pool, AscendcUnit);
    vec_each (source, &sources) {
        kernels_decode(pool, source, unit);
        unit->binary = source->kernels;
        if (wants_host)
            make_object(c, source, unit);
    }
    list_inputs(pool, &sources, &unit->inputs);
    return unit;
}
