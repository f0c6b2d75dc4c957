/* compile.c - runs clang over each source, once for each kind of core and once for the host, and
 * then ascsim-lower over what the device passes made. */
#include "frontends/ascendc/ascendc.h"

#include "base/file.h"
#include "frontends/ascendc/diagnostics.h"
#include "frontends/ascendc/lower/lower.h"
#include "frontends/ascendc/toolchain.h"
#include "isa/container.h"

#include <elf.h>
#include <string.h>

enum { PASS_HOST = CORE_KINDS, PASSES }; /* the others are the kinds of core */
enum { SOURCES_AT_ONCE = 4 };

typedef struct {
    size_t index;
    const char *path;
    const char *stem; /* of its temporary files */
    Survey survey;
    Strings options; /* that all its passes share */
    Tool *running[PASSES];
    const char *outputs[PASSES]; /* "" for a pass that was skipped */
} Source;

typedef struct {
    Pool *pool;
    const AscendcJob *job;
    const char *clang, *lower, *include_directory;
    Diagnostics diagnostics;
    bool wants_host;
    AscendcUnit *unit;
} Compiler;

bool ascendc_is_source(const char *path)
{
    const char *dot = strrchr(path_basename(path), '.');
    return dot && word_index(".asc .cce .cpp .cc .cxx .c++", dot, strlen(dot)) >= 0;
}

/* Command lines. prelude.h explains CUDA mode. */

static void add_respelled_files(Pool *pool, const Source *source, unsigned pass, Strings *argv)
{
    vec_each (file, &source->survey.files) {
        if (strchr(file->path, ';'))
            fail(ASC_UNSUPPORTED, "%s: a path with a semicolon is not supported", file->path);
        ptrdiff_t index = file - source->survey.files.at;
        const char *copy = format(pool, "%s-%u.%td.txt", source->stem, pass, index);
        file_write(copy, pass == PASS_HOST ? file->for_host : file->for_device);
        strings_add(pool, argv, "-Xclang", "-remap-file", "-Xclang",
                    format(pool, "%s;%s", file->path, copy));
    }
}

static void add_shared_options(const Compiler *c, Source *source)
{
    Pool *pool = c->pool;
    Strings *options = &source->options;
    strings_add(pool, options, c->clang, "-c", "-std=c++17", "-ffp-contract=off",
                "-fno-strict-aliasing", "-fno-color-diagnostics", "-fno-crash-diagnostics",
                "-Wno-invalid-source-encoding", "-I", c->include_directory);
    if (source->survey.is_ascendc)
        strings_add(pool, options, "-x", "cuda", "-nocudainc", "-nocudalib", "--offload-arch=sm_80",
                    "-Xclang", "-target-sdk-version=11.0", "-Wno-unknown-cuda-version",
                    "-Wno-cuda-compat", "-Wuninitialized", "-include",
                    format(pool, "%s/ascsim/prelude.h", c->include_directory),
                    format(pool, "-D__ASCSIM_ARCH__=%u", c->job->family->arch));
    else
        strings_add(pool, options, "-x", "c++");
    vec_each (directory, &c->job->include_dirs)
        strings_add(pool, options, "-I", *directory);
    strings_add(pool, options, "-idirafter", format(pool, "%s/aliases", c->job->home));
    vec_each (define, &source->survey.defines)
        strings_add(pool, options, "-D", *define);
}

/* -O1 keeps clang from forbidding optimisation, which is then left to ascsim-lower. The other
 * options stop it from deleting code that is wrong, which the simulator should get to see. */
static void add_device_options(const Compiler *c, CoreKind core, Strings *argv)
{
    strings_add(c->pool, argv, "--cuda-device-only", "-emit-llvm", "-O1", "-funroll-loops",
                "-Xclang", "-disable-llvm-passes", "-Xclang", "-debug-info-kind=constructor",
                "-fdebug-compilation-dir=.", "-fno-delete-null-pointer-checks", "-fno-finite-loops",
                "-fno-strict-return", "-Xclang", "-no-enable-noundef-analysis",
                core == CORE_AIC ? "-D__DAV_CUBE__" : "-D__DAV_VEC__",
                format(c->pool, "-D__NPU_ARCH__=%u", c->job->family->arch));
}

/* Where CUDA has a GPU binary, the host library is handed the number of the source. The
 * bodies that the survey blanked return nothing. */
static void add_host_options(const Compiler *c, const Source *source, Strings *argv)
{
    strings_add(c->pool, argv, "-O1", "-fPIE");
    if (!source->survey.is_ascendc)
        return;
    const char *path = format(c->pool, "%s.number", source->stem);
    const char *number = format(c->pool, "%zu", source->index);
    file_write(path, (Bytes){(const uint8_t *)number, strlen(number) + 1});
    strings_add(c->pool, argv, "--cuda-host-only", "-Wno-return-type", "-Xclang",
                "-fcuda-include-gpubinary", "-Xclang", path);
}

/* Passes */

static void start_pass(const Compiler *c, Source *source, unsigned pass)
{
    Pool *pool = c->pool;
    Strings argv = {0};
    vec_each (option, &source->options)
        vec_push(pool, &argv, *option);
    add_respelled_files(pool, source, pass, &argv);
    if (pass == PASS_HOST)
        add_host_options(c, source, &argv);
    else
        add_device_options(c, (CoreKind)pass, &argv);
    const char *output = source->outputs[pass] = format(pool, "%s-%u.o", source->stem, pass);
    bool looks_like_option = source->path[0] == '-' || source->path[0] == '@';
    strings_add(pool, &argv, "-o", output,
                looks_like_option ? format(pool, "./%s", source->path) : source->path);
    source->running[pass] = tool_start(pool, argv, format(pool, "%s.log", output));
}

static void finish_pass(Compiler *c, Source *source, unsigned pass)
{
    if (!source->running[pass])
        return;
    const char *log;
    int status = tool_finish(source->running[pass], &log);
    source->running[pass] = NULL;
    diagnostics_add(&c->diagnostics, log, &source->survey);
    if (status != 0)
        fail(ASC_BAD_INPUT, "cannot compile %s", source->path);
}

static void start_source(const Compiler *c, Source *source)
{
    add_shared_options(c, source);
    unsigned passes = source->survey.cores | (unsigned)c->wants_host << PASS_HOST;
    if (!passes && source->survey.is_ascendc)
        passes = 1 << CORE_AIV; /* there is nothing to run, but there may be errors to show */
    for (unsigned pass = 0; pass < PASSES; pass++) {
        source->outputs[pass] = "";
        if (passes >> pass & 1)
            start_pass(c, source, pass);
    }
}

/* Kernels */

/* A template's kernel may be made in several sources. They are one kernel unless it is static. */
static bool is_repeated(const AscendcUnit *unit, const char *symbol)
{
    bool is_static = starts_with(symbol, "_ZL") || strstr(symbol, "_GLOBAL__N");
    vec_each (compiled, &unit->kernels)
        if (!is_static && strcmp(compiled->symbol, symbol) == 0)
            return true;
    return false;
}

static void read_kernels(const Compiler *c, const Source *source)
{
    Pool *pool = c->pool;
    char *rest = (char *)file_read(pool, format(pool, "%s.symbols", source->stem)).at;
    for (size_t i = 0; rest && *rest; i++) {
        const char *symbol = strsep(&rest, "\n");
        if (is_repeated(c->unit, symbol))
            continue;
        Bytes file = file_read(pool, format(pool, "%s.%zu.bin", source->stem, i));
        Kernel *kernel = kernel_decode(pool, file, source->path);
        vec_push(pool, &c->unit->kernels, (CompiledKernel){symbol, kernel, source->index});
    }
}

/* Returns false if a pass that was skipped is needed after all. */
static bool lower(Compiler *c, Source *source)
{
    finish_pass(c, source, CORE_AIV);
    finish_pass(c, source, CORE_AIC);
    Strings argv = {0};
    strings_add(c->pool, &argv, c->lower, c->job->family->name, c->include_directory,
                source->outputs[CORE_AIC], source->outputs[CORE_AIV], source->stem);
    const char *log;
    int status =
        tool_finish(tool_start(c->pool, argv, format(c->pool, "%s.log", source->stem)), &log);
    if (status == LOWER_NEEDS_BOTH_PASSES)
        return false;
    if (status == ASC_BAD_INPUT && strstr(log, ": error: ")) {
        diagnostics_add(&c->diagnostics, log, &source->survey);
        fail(ASC_BAD_INPUT, "cannot compile %s", source->path);
    }
    if (status != ASC_OK)
        fail(status <= ASC_LIMIT ? (AscStatus)status : ASC_BAD_INPUT, "%.*s",
             (int)strcspn(log, "\n"), log);
    read_kernels(c, source);
    return true;
}

/* The host */

static bool defines_main(Bytes object)
{
    const Elf64_Ehdr *header = (const void *)object.at;
    if (object.len < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        fail(ASC_UNSUPPORTED, "host programs are only supported where the compiler makes ELF");
    const Elf64_Shdr *sections = (const void *)(object.at + header->e_shoff);
    size_t count = header->e_shnum ? header->e_shnum : sections[0].sh_size;
    for (const Elf64_Shdr *table = sections; table < sections + count; table++) {
        if (table->sh_type != SHT_SYMTAB)
            continue;
        const Elf64_Sym *symbols = (const void *)(object.at + table->sh_offset);
        const char *names = (const char *)object.at + sections[table->sh_link].sh_offset;
        for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
            if (symbols[i].st_shndx != SHN_UNDEF && strcmp(names + symbols[i].st_name, "main") == 0)
                return true;
    }
    return false;
}

static void finish_source(Compiler *c, Source *source)
{
    bool has_device_pass = source->running[CORE_AIC] || source->running[CORE_AIV];
    if (has_device_pass && !lower(c, source)) {
        start_pass(c, source, source->outputs[CORE_AIC][0] ? CORE_AIV : CORE_AIC);
        lower(c, source);
    }
    if (!c->wants_host)
        return;
    finish_pass(c, source, PASS_HOST);
    vec_push(c->pool, &c->unit->host_objects, source->outputs[PASS_HOST]);
    c->unit->has_main |= defines_main(file_read(c->pool, source->outputs[PASS_HOST]));
}

AscendcUnit *ascendc_compile(Pool *pool, const AscendcJob *job, Text *diagnostics)
{
    Compiler c = {
        .pool = pool,
        .job = job,
        .diagnostics = {.pool = pool, .job = job, .out = diagnostics, .shown.pool = pool},
        .unit = NEW(pool, AscendcUnit),
    };
    c.lower = toolchain_part(pool, job, "libexec/ascsim-lower");
    c.include_directory = format(pool, "%s/include", job->home);
    c.clang = toolchain_clang(pool);

    const char *directory = directory_temporary(pool);
    size_t count = job->sources.len;
    Source *sources = NEW_ARRAY(pool, Source, count);
    for (size_t i = 0; i < count; i++) {
        sources[i] = (Source){.index = i, .path = job->sources.at[i]};
        sources[i].stem = format(pool, "%s/%zu", directory, i);
        sources[i].survey = survey_source(pool, job, sources[i].path);
        c.wants_host |= sources[i].survey.mentions_main && !job->device_only;
    }
    for (size_t started = 0, finished = 0; finished < count; finished++) {
        while (started < MIN(count, finished + SOURCES_AT_ONCE))
            start_source(&c, &sources[started++]);
        finish_source(&c, &sources[finished]);
    }
    return c.unit;
}
