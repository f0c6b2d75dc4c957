/* main.c - ascsim-cc, which stands in for the vendor's bisheng and ccec. It compiles the Ascend C
 * sources itself, and leaves other sources and the linking to clang. */
#include "base/file.h"
#include "frontends/ascendc/toolchain.h"
#include "isa/container.h"
#include "tools/cc/arguments.h"
#include "tools/terminal.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: ascsim-cc [options] FILE...\n"
    "Stands in for bisheng and ccec. What it builds simulates and checks each launch.\n\n"
    "  --npu-arch=ARCH         dav-2201 or dav-3510\n"
    "  --npu-soc=MODEL         such as Ascend910B4\n"
    "  --cce-aicore-arch=CORE  dav-c220 or dav-c310, alone for mixed kernels or with -vec or "
    "-cube\n"
    "  --cce-auto-sync=off     the vendor's compiler is to add no sync\n"
    "  --cce-no-dcache-flush   nor to flush the cache at the end of a kernel\n"
    "  -x asc, -x cce          the files that follow are Ascend C, whatever their endings\n"
    "  -c, -dc                 make objects; with -dc they may call each other's device functions\n"
    "  -shared, -lib           make a shared or a static library\n"
    "  --aicore-only           make a binary for aclrtBinaryLoadFromFile\n\n"
    "Other options are clang's.\n";

typedef struct {
    Pool *pool;
    Strings words;
    Arguments *a;
    Text said;
    int status;
} Driver;

static void run(Driver *d, Strings argv)
{
    say_and_clear(&d->said);
    Outcome outcome = process_wait(process_start(d->pool, &(Command){.argv = argv}));
    d->status = outcome.status || outcome.signal ? STATUS_BAD_INPUT : STATUS_CLEAN;
}

/* Ascend C */

static const char *with_ending(Pool *pool, const char *path, const char *ending)
{
    const char *dot = strrchr(path_basename(path), '.');
    return format(pool, "%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path, ending);
}

static void write_rule(const Driver *d, const char *output, const Strings *inputs)
{
    const Arguments *a = d->a;
    Text rule = {.pool = d->pool};
    if (a->rule_targets.len)
        text_puts(&rule, a->rule_targets.at);
    else
        put_for_make(&rule, output);
    text_puts(&rule, ":");
    vec_each (input, inputs) {
        text_puts(&rule, " \\\n  ");
        put_for_make(&rule, *input);
    }
    text_puts(&rule, "\n");
    vec_each (input, inputs)
        if (a->phony && input != inputs->at) {
            put_for_make(&rule, *input);
            text_puts(&rule, ":\n");
        }
    file_write(a->rule_path ? a->rule_path : with_ending(d->pool, output, ".d"), text_bytes(&rule));
}

static Bytes device_binary(Pool *pool, const AscendcUnit *unit)
{
    return unit->kernels.len == 1 ? kernel_encode(pool, unit->kernels.at->kernel) : unit->binary;
}

/* Returns the path of the object, which is temporary unless objects are the goal. */
static const char *compile(Driver *d, const char *source)
{
    const Arguments *a = d->a;
    Pool *pool = d->pool;
    AscendcJob job = a->job;
    job.sources = (Strings){.at = &source, .len = 1};
    job.colour = use_colour();
    const AscendcUnit *unit = ascendc_compile(pool, &job, &d->said);
    if (a->goal == GOAL_CHECK)
        return NULL;
    const char *name = with_ending(pool, path_basename(source), ".o");
    const char *output = a->output ? a->output : name;
    if (a->wants_rule)
        write_rule(d, output, &unit->inputs);
    if (a->goal != GOAL_OBJECTS && !job.device_only)
        output = path_join(pool, directory_temporary(pool), name);
    file_write(output, job.device_only ? device_binary(pool, unit)
                                       : file_read(pool, unit->host_objects.at[0]));
    return output;
}

/* The rest */

static Strings clang_command(const Driver *d)
{
    const Arguments *a = d->a;
    Strings argv = {0}, aliases = toolchain_aliases(d->pool, &a->job);
    strings_add(d->pool, &argv, toolchain_clang(d->pool), "-Qunused-arguments", "-I",
                path_join(d->pool, a->job.home, "include"));
    vec_each (directory, &aliases)
        strings_add(d->pool, &argv, "-idirafter", *directory);
    vec_each (word, &a->rest)
        if (*word)
            vec_push(d->pool, &argv, *word);
    if (a->output)
        strings_add(d->pool, &argv, "-o", a->output);
    return argv;
}

static void link_all(Driver *d)
{
    Strings argv = clang_command(d);
    ascendc_link_devices(d->pool, &d->a->job, &argv, &d->said);
    strings_add(d->pool, &argv, "-x", "none", "-Wl,--push-state,--as-needed",
                toolchain_host_library(d->pool, &d->a->job), "-lstdc++", "-lm", "-Wl,--pop-state");
    run(d, argv);
}

static void archive(Driver *d)
{
    const Arguments *a = d->a;
    if (!a->output)
        fail(ASC_BAD_INPUT, "-lib needs -o");
    Strings objects = {0}, argv = {0};
    vec_each (place, &a->places)
        vec_push(d->pool, &objects, a->rest.at[*place]);
    strings_append(d->pool, &objects, &a->others);
    ascendc_link_devices(d->pool, &a->job, &objects, &d->said);
    unlink(a->output);
    strings_add(d->pool, &argv, "ar", "qcs", a->output);
    strings_append(d->pool, &argv, &objects);
    run(d, argv);
}

static void refuse_bad_requests(const Arguments *a)
{
    const Strings *sources = &a->job.sources;
    bool one_each = a->goal == GOAL_OBJECTS || a->job.device_only;
    if (sources->len && a->goal == GOAL_TEXT)
        fail(ASC_UNSUPPORTED, "%s: -E, -M and -S are not supported for Ascend C", *sources->at);
    if (a->output && one_each && sources->len + a->others.len > 1)
        fail(ASC_BAD_INPUT, "-o names one file, and there are several to make");
    vec_each (source, sources)
        if (a->output && file_is_same(a->output, *source))
            fail(ASC_BAD_INPUT, "%s is an input, and would be overwritten", a->output);
}

static void build(Driver *d)
{
    Arguments *a = d->a;
    refuse_bad_requests(a);
    bool combines = a->goal <= GOAL_ARCHIVE && !a->job.device_only;
    vec_each (place, &a->places) {
        const char *object = compile(d, a->rest.at[*place]);
        a->rest.at[*place] = combines ? object : NULL;
    }
    if (combines && a->places.len + a->others.len > 0)
        (a->goal == GOAL_LINK ? link_all : archive)(d);
    else if (a->others.len || !a->places.len)
        run(d, clang_command(d));
}

static void drive(void *context)
{
    Driver *d = context;
    const char *self = path_resolved(d->pool, "/proc/self/exe");
    d->a = arguments_parse(d->pool, path_dirname(d->pool, path_dirname(d->pool, self)), &d->words);
    say(&d->a->warnings);
    if (d->a->help)
        fputs(usage, stdout);
    else if (d->a->version)
        puts("ascsim-cc " ASC_VERSION ", a stand-in for bisheng by way of clang");
    else
        build(d);
}

int main(int argc, char **argv)
{
    Pool *pool = pool_new(NULL);
    Driver d = {pool, {(const char **)argv + 1, (size_t)MAX(argc, 1) - 1, 0}, .said.pool = pool};
    AscError error;
    guard(&error, drive, &d);
    say(&d.said);
    if (error.status != ASC_OK)
        d.status = (int)say_failure("ascsim-cc", &error);
    pool_free(pool);
    return d.status;
}
