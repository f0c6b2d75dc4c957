#include "tools/command/input.h"

#include "base/file.h"
#include "frontends/operator/types.h"
#include "isa/assembly.h"
#include "isa/container.h"
#include "tools/command/operator.h"
#include "tools/session.h"
#include "tools/terminal.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *own_path(Pool *pool)
{
    char path[PATH_MAX];
    if (!realpath("/proc/self/exe", path))
        fail(ASC_BAD_INPUT, "cannot tell where ascsim is installed: /proc/self/exe: %s",
             strerror(errno));
    return pool_string(pool, path);
}

const char *own_directory(Pool *pool)
{
    return path_dirname(pool, own_path(pool));
}

static Kernel *choose_kernel(Pool *pool, const AscendcUnit *unit, const Options *options)
{
    Text names = {.pool = pool}, symbols = {.pool = pool};
    Kernel *chosen = NULL;
    size_t matches = 0;
    vec_each (k, &unit->kernels) {
        text_printf(&names, " %s", k->kernel->name);
        if (!options->kernel || strcmp(options->kernel, k->kernel->name) == 0 ||
            strcmp(options->kernel, k->symbol) == 0) {
            text_printf(&symbols, " %s", k->symbol);
            chosen = k->kernel;
            matches++;
        }
    }
    const char *file = options->files.at[0];
    if (unit->kernels.len == 0)
        fail(ASC_UNSUPPORTED,
             "%s: there is no kernel to launch; a template kernel needs an instantiation", file);
    if (matches == 0)
        fail(ASC_BAD_INPUT, "%s: there is no kernel %s; it has%s", file, options->kernel, names.at);
    if (matches > 1)
        fail(ASC_BAD_INPUT, "%s: choose one kernel with --kernel:%s", file,
             options->kernel ? symbols.at : names.at);
    return chosen;
}

typedef struct {
    Pool *pool;
    const Options *options;
    AscendcJob job;
    Text diagnostics;
    Input input;
} Compilation;

static void compile(void *context)
{
    Compilation *c = context;
    const AscendcUnit *unit = ascendc_compile(c->pool, &c->job, &c->diagnostics);
    if (unit->has_main)
        c->input.program = ascendc_link(c->pool, &c->job, unit, &c->diagnostics);
    else
        c->input.kernel = choose_kernel(c->pool, unit, c->options);
}

AscendcJob input_job(Pool *pool, const Options *options)
{
    return (AscendcJob){
        .defines = options->defines,
        .include_dirs = options->include_dirs,
        .libraries = options->libraries,
        .family = chip_load(pool, options->chip)->family,
        .home = own_directory(pool),
        .colour = use_colour(),
    };
}

/* -D ORIG_DTYPE_X=DT_FLOAT16 is for an operator's kernel, whose #if would take each DT_ for 0. */
static Strings with_graph_constants(Pool *pool, const Strings *given)
{
    Strings defines = {0};
    vec_each (define, given)
        if (defines.len == 0 &&
            (starts_with(*define, "ORIG_DTYPE_") || strstr(*define, "=FORMAT_")))
            graph_define_constants(pool, &defines);
    strings_append(pool, &defines, given);
    return defines;
}

static Input load_ascendc(Pool *pool, const Options *options, bool want_program)
{
    Compilation c = {pool, options, input_job(pool, options), .diagnostics.pool = pool};
    c.job.sources = options->files;
    c.job.defines = with_graph_constants(pool, &options->defines);
    c.job.device_only = !want_program;
    AscError error;
    guard(&error, compile, &c);
    say(&c.diagnostics);
    if (error.status != ASC_OK)
        fail_with(&error);
    return c.input;
}

Kernel *compile_tile_ir(Pool *pool, const Options *options, Bytes text, const char *origin)
{
    return session_compile(session_new(pool, options), pool, text, origin);
}

static Kernel *load_file(Pool *pool, const Options *options)
{
    const char *path = options->files.at[0];
    Bytes file = file_read(pool, path);
    Kernel *kernel;
    if (looks_like_binary(file) || ends_with(path, ".bin") || ends_with(path, ".o"))
        kernel = kernel_decode(pool, file, path);
    else if (ends_with(path, ".s") || ends_with(path, ".S"))
        kernel = assemble(pool, file, path, &options->defines);
    else if (ends_with(path, ".tile"))
        kernel = compile_tile_ir(pool, options, file, path);
    else
        fail(ASC_BAD_INPUT,
             "%s: unknown kind of file; ascsim reads .bin, .s, .asc, .cpp, .cce, .py and .tile",
             path);
    if (looks_like_binary(file) && options->defines.len > 0)
        fail(ASC_BAD_INPUT, "-D %s: %s is already built; give -D with its source",
             options->defines.at[0], path);
    if (ends_with(path, ".tile") && options->defines.len > 0)
        fail(ASC_BAD_INPUT, "-D %s: tile IR has no macros", options->defines.at[0]);
    if (!ends_with(path, ".tile"))
        pool_release((void *)file.at);
    if (options->kernel && strcmp(options->kernel, kernel->name) != 0)
        fail(ASC_BAD_INPUT, "%s: there is no kernel %s; it has %s", path, options->kernel,
             kernel->name);
    return kernel;
}

static void refuse_as_output(const Options *o, const char *path)
{
    vec_each (input, &o->files)
        if (path && file_is_same(path, *input))
            fail(ASC_BAD_INPUT, "%s is an input, and would be overwritten", path);
}

void refuse_overwriting(const Options *o)
{
    const char *outputs[] = {o->output, o->json, o->sarif, o->junit, o->trace, o->csv};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        refuse_as_output(o, outputs[i]);
    vec_each (out, &o->outs) {
        const char *equals = strchr(*out, '=');
        refuse_as_output(o, equals ? equals + 1 : NULL);
    }
}

Input input_load(Pool *pool, const Options *options, bool want_program)
{
    if (options->files.len == 0)
        fail(ASC_BAD_INPUT, "no file was given; see `ascsim --help`");
    refuse_overwriting(options);
    if (is_operator_project(options))
        return (Input){.kernel = operator_kernels(pool, options, "this command").at[0]};
    if (options->case_name)
        fail(ASC_BAD_INPUT, "--case is for an operator project and its case file");
    vec_each (path, &options->files)
        if (options->files.len > 1 && !ascendc_is_source(*path))
            fail(ASC_BAD_INPUT, "%s: only a C++ program can be several files", *path);
    if ((options->auto_schedule || options->dump_passes) &&
        !ends_with(input_name(options), ".tile"))
        fail(ASC_BAD_INPUT, "%s: %s is for the Python languages and tile IR", input_name(options),
             options->auto_schedule ? "--auto-schedule" : "--dump-passes");
    if (ascendc_is_source(options->files.at[0]))
        return load_ascendc(pool, options, want_program);
    return (Input){.kernel = load_file(pool, options)};
}
