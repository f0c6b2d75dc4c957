/* doctor.c - ascsim doctor: which parts are usable here, and what the others need. */
#include "base/file.h"
#include "frontends/ascendc/cache.h"
#include "frontends/ascendc/toolchain.h"
#include "frontends/tile/schedule/schedule.h"
#include "tools/card.h"
#include "tools/command/commands.h"
#include "tools/command/input.h"
#include "tools/command/python.h"
#include "tools/reports.h"

typedef struct {
    Pool *pool;
    const Options *options;
    const char *found; /* what makes the part usable */
} Visit;

static bool succeeds(Pool *pool, Strings argv)
{
    const char *log = path_join(pool, directory_temporary(pool), "log");
    Command command = {.argv = argv, .stderr_path = log, .stdout_to_stderr = true};
    Outcome outcome = process_wait(process_start(pool, &command));
    return outcome.status == 0 && outcome.signal == 0;
}

static const char *own_part(Pool *pool, const char *path, const char *packages)
{
    path = path_join(pool, own_directory(pool), path);
    if (!file_exists(path))
        fail(ASC_BAD_INPUT, "install %s, and run make again", packages);
    return path;
}

/* A program that cannot find its libraries ends with 127, before it can object to its usage. */
static void need_loadable(Pool *pool, const char *program, const char *packages)
{
    enum { NOT_LOADED = 127 };
    Command command = {.stderr_path = path_join(pool, directory_temporary(pool), "log"),
                       .stdout_to_stderr = true};
    strings_add(pool, &command.argv, program, "--help");
    if (process_wait(process_start(pool, &command)).status == NOT_LOADED)
        fail(ASC_BAD_INPUT, "install %s", packages);
}

static void see_core(void *context)
{
    Visit *v = context;
    v->found = own_path(v->pool);
}

static void see_ascendc(void *context)
{
    Visit *v = context;
    need_loadable(v->pool, own_part(v->pool, "libexec/ascsim-lower", "clang-19 and llvm-19-dev"),
                  "libllvm19");
    v->found = toolchain_clang(v->pool);
    Strings argv = {0};
    strings_add(v->pool, &argv, v->found, "-x", "c++", "-fsyntax-only", "-include", "cstdint",
                "/dev/null");
    if (!succeeds(v->pool, argv))
        fail(ASC_BAD_INPUT, "install g++, for the C++ library's headers");
}

static void see_cache(void *context)
{
    Visit *v = context;
    v->found = cache_directory(v->pool);
    if (!cache_open(v->pool))
        fail(ASC_BAD_INPUT, "set ASCSIM_CACHE to a directory that can be written");
}

static void see_module(Visit *v, const char *module, const char *package)
{
    v->found = python_interpreter(v->pool, v->options);
    Strings argv = {0};
    strings_add(v->pool, &argv, v->found, "-c",
                "import sys, importlib.util as u; sys.exit(not u.find_spec(sys.argv[1]))", module);
    if (!succeeds(v->pool, argv))
        fail(ASC_BAD_INPUT, "%s has no %s; install %s, or choose another interpreter with --python",
             v->found, module, package);
    v->found = process_find(v->pool, v->found);
}

static void see_numpy(void *context)
{
    see_module(context, "numpy", "python3-numpy");
}

static void see_torch(void *context)
{
    see_module(context, "torch", "python3-torch or any PyTorch for the CPU");
}

static void see_z3(void *context)
{
    Visit *v = context;
    if (!scheduler_has_z3())
        fail(ASC_BAD_INPUT, "install libz3-4; until then a heuristic schedules");
    v->found = "Z3";
}

static void see_viewer(void *context)
{
    Visit *v = context;
    v->found = own_part(v->pool, "libexec/ascsim-view",
                        "libsdl2-dev, libsdl2-ttf-dev and fonts-dejavu-core");
    need_loadable(v->pool, v->found, "libsdl2-ttf-2.0-0 and fonts-dejavu-core");
}

static void see_card(void *context)
{
    Visit *v = context;
    v->found = card_chip(card_open(v->pool))->name;
}

ExitStatus command_doctor(Pool *pool, const Options *options)
{
    static const struct {
        const char *part;
        void (*see)(void *);
    } parts[] = {{"kernel.bin, assembly", see_core}, {"Ascend C", see_ascendc},
                 {"its cache", see_cache},           {"Python with NumPy", see_numpy},
                 {"Python with PyTorch", see_torch}, {"optimal scheduling", see_z3},
                 {"the viewer", see_viewer},         {"a real card", see_card}};
    Text text = {.pool = pool};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        Visit visit = {pool, options, NULL};
        AscError error;
        bool usable = guard(&error, parts[i].see, &visit) == ASC_OK;
        text_printf(&text, "%-22s %-8s ", parts[i].part, usable ? "usable" : "missing");
        text_put_clean(&text, usable ? visit.found : error.message);
        text_puts(&text, "\n");
    }
    write_output("-", text_bytes(&text));
    return STATUS_CLEAN;
}
