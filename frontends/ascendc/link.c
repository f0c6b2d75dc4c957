/* link.c - a host program from its objects, its kernels and the host library. */
#include "frontends/ascendc/ascendc.h"

#include "base/file.h"
#include "frontends/ascendc/toolchain.h"
#include "frontends/ascendc/vendor_names.h"
#include "isa/container.h"

#include <stdlib.h>
#include <string.h>

/* Any bytes, as a string of the assembler. */
static void put_quoted(Text *out, const char *text)
{
    text_puts(out, "\"");
    for (; *text; text++)
        text_printf(out, "\\%03o", (unsigned char)*text);
    text_puts(out, "\"\n");
}

/* The table of embedded.h, as assembly. Returns its path. */
static const char *write_table(Pool *pool, const AscendcUnit *unit, const char *directory)
{
    Text table = {.pool = pool}, content = {.pool = pool};
    text_puts(&table, ".section .note.GNU-stack,\"\",%progbits\n"
                      ".data\n.balign 8\n.globl ascsim_kernels\nascsim_kernels:\n");
    for (size_t i = 0; i < unit->kernels.len; i++) {
        const CompiledKernel *compiled = &unit->kernels.at[i];
        const char *path = format(pool, "%s/%zu.bin", directory, i);
        Bytes file = kernel_encode(pool, compiled->kernel);
        file_write(path, file);
        text_printf(&table, ".quad .Lsymbol%zu, %zu, .Lfile%zu, %zu\n", i, compiled->source, i,
                    file.len);
        text_printf(&content, ".Lsymbol%zu: .asciz ", i);
        put_quoted(&content, compiled->symbol);
        text_printf(&content, ".Lfile%zu: .incbin ", i);
        put_quoted(&content, path);
    }
    text_printf(&table, ".quad 0, 0, 0, 0\n%s", text_string(&content));
    const char *path = format(pool, "%s/kernels.s", directory);
    file_write(path, text_bytes(&table));
    return path;
}

static const char *absolute_path(Pool *pool, const char *path)
{
    char *resolved = realpath(path, NULL);
    if (!resolved)
        return path;
    pool_defer(pool, free, resolved);
    return resolved;
}

const char *ascendc_link(Pool *pool, const AscendcJob *job, const AscendcUnit *unit,
                         Text *diagnostics)
{
    /* The library has no soname, so the program records this path and needs no search. */
    const char *library = absolute_path(pool, toolchain_part(pool, job, "lib/libascsim_host.so"));
    const char *directory = directory_temporary(pool);
    const char *program = format(pool, "%s/program", directory);

    Strings argv = {0};
    strings_add(pool, &argv, toolchain_clang(pool), "--driver-mode=g++", "-pthread", "-o", program,
                write_table(pool, unit, directory));
    vec_each (object, &unit->host_objects)
        vec_push(pool, &argv, *object);
    vec_push(pool, &argv, library);
    vec_each (name, &job->libraries)
        if (!vendor_has_library(*name)) /* the host library stands in for those */
            vec_push(pool, &argv, format(pool, "-l%s", *name));

    const char *log;
    int status = tool_finish(tool_start(pool, argv, format(pool, "%s/log", directory)), &log);
    for (char *rest = pool_string(pool, log), *line; (line = strsep(&rest, "\n"));)
        if (line[0] && !strstr(line, "linker command failed")) {
            text_put_clean(diagnostics, line);
            text_puts(diagnostics, "\n");
        }
    if (status != 0)
        fail(ASC_BAD_INPUT, "cannot link the host program of %s", job->sources.at[0]);
    return program;
}
