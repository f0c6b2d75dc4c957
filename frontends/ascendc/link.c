/* link.c - joins objects: to each other's device functions, and to the host library. */
#include "base/file.h"
#include "frontends/ascendc/compiler.h"
#include "frontends/ascendc/lower/lower.h"

#include <string.h>
#include <sys/stat.h>

/* Programs */

static void run_linker(Compiler *c, const AscendcUnit *unit, Strings argv, Product *program)
{
    Strings command = {0};
    strings_add(c->pool, &command, c->clang, "-o", program->path);
    strings_append(c->pool, &command, &unit->host_objects);
    strings_append(c->pool, &command, &argv);
    const char *log;
    int status = tool_finish(tool_start(c->pool, command, compiler_file(c)), &log);
    Text said = {.pool = c->pool};
    for (char *rest = pool_string(c->pool, log), *line; (line = strsep(&rest, "\n"));)
        if (line[0] && !strstr(line, "linker command failed")) {
            text_put_clean(&said, line);
            text_puts(&said, "\n");
        }
    program->log = text_string(&said);
    if (status != 0) {
        text_puts(c->diagnostics.out, program->log);
        fail(ASC_BAD_INPUT, "cannot link the host program of %s", c->job->sources.at[0]);
    }
}

/* The host library has no soname, so the program records its path and needs no search. The cache
 * cannot tell when a library of the user's has changed. */
const char *ascendc_link(Pool *pool, const AscendcJob *job, const AscendcUnit *unit,
                         Text *diagnostics)
{
    Compiler *c = compiler_new(pool, job, diagnostics);
    const char *library = toolchain_host_library(pool, job);
    Strings argv = {0};
    strings_add(pool, &argv, "--driver-mode=g++", "-pthread", library);
    vec_each (name, &job->libraries) {
        if (toolchain_stands_in_for(pool, job, *name))
            continue;
        vec_push(pool, &argv, format(pool, "-l%s", *name));
        if (word_index("m dl rt pthread stdc++", *name, strlen(*name)) < 0)
            c->cache = NULL;
    }
    Digest key = command_digest(c, &argv);
    digest_program(&key, library);
    vec_each (object, &unit->host_objects)
        digest_bytes(&key, file_read(pool, *object));

    Product program = {.path = path_join(pool, c->directory, "program")};
    if (!cache_fetch(c->cache, key, &program)) {
        run_linker(c, unit, argv, &program);
        cache_store(c->cache, key, &program);
    }
    chmod(program.path, 0700);
    text_puts(diagnostics, program.log);
    return program.path;
}

/* Device functions */

typedef struct {
    const char **argument;
    Bytes file, code;
} Caller;

typedef Vec(Caller) Callers;

/* In an object, the code follows the kernels. */
static void search_file(Pool *pool, const char **argument, Codes *codes, Callers *callers)
{
    Bytes file = file_read(pool, *argument), rest = file;
    bool calls_others = false, is_of_use = false;
    for (Bytes found; (found = bundle_search(pool, &rest)).len;) {
        if (kernels_marked(pool, found, BITCODE_MEMBER(CORE_AIV))) {
            vec_push(pool, codes, found);
            if (calls_others && ends_with(*argument, ".o"))
                vec_push(pool, callers, (Caller){argument, file, found});
            is_of_use = true;
        }
        calls_others = kernels_marked(pool, found, CALLS_OTHER_SOURCES);
    }
    if (!is_of_use)
        pool_release((void *)file.at);
}

void ascendc_link_devices(Pool *pool, const AscendcJob *job, Strings *arguments, Text *diagnostics)
{
    Codes codes = {0};
    Callers callers = {0};
    Map seen = {.pool = pool}; /* an archive may be named twice */
    vec_each (argument, arguments)
        if ((ends_with(*argument, ".o") || ends_with(*argument, ".a")) && file_exists(*argument) &&
            (*map_slot(&seen, *argument, strlen(*argument)))++ == 0)
            search_file(pool, argument, &codes, &callers);
    Compiler *c = callers.len ? compiler_new(pool, job, diagnostics) : NULL;
    vec_each (caller, &callers) {
        Source source = {.path = *caller->argument, .code = caller->code};
        kernels_lower(c, &source, &codes);
        *caller->argument = object_with_kernels(c, caller->file, source.kernels, (Bytes){0});
    }
}
