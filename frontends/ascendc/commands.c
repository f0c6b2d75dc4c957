/* commands.c - clang's command lines. prelude.h explains CUDA mode. */
#include "base/file.h"
#include "frontends/ascendc/compiler.h"
#include "sim/ascsim.h"

#include <stdlib.h>
#include <string.h>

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
    strings_append(c->pool, argv, &c->job->device_options);
}

/* The kernels will take the place of an empty GPU binary. The bodies that the survey blanked return
 * nothing. */
static void add_host_options(const Compiler *c, const Source *source, Strings *argv)
{
    strings_add(c->pool, argv, "-O1", "-fPIE");
    if (source->survey.is_ascendc)
        strings_add(c->pool, argv, "--cuda-host-only", "-Wno-return-type", "-Wno-undefined-inline",
                    "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null");
    strings_append(c->pool, argv, &c->job->host_options);
}

/* The vendor's compiler is an older clang, which takes these without a word. */
static void add_leniency(Pool *pool, Strings *argv)
{
    strings_add(pool, argv, "-Wno-unknown-warning-option",
                "-Wno-missing-template-arg-list-after-template-kw",
                "-Wno-c++11-narrowing-const-reference", "-Wno-enum-constexpr-conversion",
                "-Wno-vla-cxx-extension");
}

Strings command_basis(const Compiler *c, const Source *source, unsigned pass)
{
    Pool *pool = c->pool;
    Strings argv = {0};
    strings_add(pool, &argv, c->clang, "-c", "-std=c++17", "-ffp-contract=off",
                "-fno-strict-aliasing", "-fno-color-diagnostics", "-fno-crash-diagnostics",
                "-Wno-invalid-source-encoding", "-I", c->include_directory);
    if (source->survey.is_ascendc)
        strings_add(pool, &argv, "-x", "cuda", "-nocudainc", "-nocudalib", "--offload-arch=sm_80",
                    "-fuse-cuid=none", "-Xclang", "-target-sdk-version=11.0",
                    "-Wno-unknown-cuda-version", "-Wno-cuda-compat", "-Wuninitialized", "-include",
                    format(pool, "%s/ascsim/prelude.h", c->include_directory),
                    format(pool, "-D__ASCSIM_ARCH__=%u", c->job->family->arch));
    else
        strings_add(pool, &argv, "-x", "c++");
    add_leniency(pool, &argv);
    if (pass == PASS_HOST)
        add_host_options(c, source, &argv);
    else
        add_device_options(c, (CoreKind)pass, &argv);
    return argv;
}

/* Clang's driver wants its input to exist. */
static void add_input(const Compiler *c, const char *path, Strings *argv)
{
    bool looks_like_option = path[0] == '-' || path[0] == '@';
    if (file_exists(path))
        strings_add(c->pool, argv, looks_like_option ? format(c->pool, "./%s", path) : path);
    else
        strings_add(c->pool, argv, "-include", path, "/dev/null");
}

void command_add_source(const Compiler *c, const Source *source, Strings *argv)
{
    Pool *pool = c->pool;
    vec_each (directory, &c->job->include_dirs)
        strings_add(pool, argv, "-I", *directory);
    Strings aliases = toolchain_aliases(pool, c->job);
    vec_each (directory, &aliases)
        strings_add(pool, argv, "-idirafter", *directory);
    vec_each (define, &source->survey.defines)
        strings_add(pool, argv, "-D", *define);
    vec_each (path, &source->survey.forced_includes)
        strings_add(pool, argv, "-include", *path);
    add_input(c, source->path, argv);
}

void command_add_copies(Compiler *c, const Source *source, unsigned pass, Strings *argv)
{
    vec_each (file, &source->survey.files) {
        if (strchr(file->path, ';'))
            fail(ASC_UNSUPPORTED, "%s: a path with a semicolon is not supported", file->path);
        Bytes content = pass == PASS_HOST ? file->for_host : file->for_device;
        if (memcmp(content.at, file->original.at, content.len) == 0 && file_exists(file->path))
            continue;
        const char *copy = compiler_file(c);
        file_write(copy, content);
        strings_add(c->pool, argv, "-Xclang", "-remap-file", "-Xclang",
                    format(c->pool, "%s;%s", file->path, copy));
    }
}

/* Debug information for the host names the working directory. */
Digest command_digest(const Compiler *c, const Strings *argv)
{
    static const char *const variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                                            "CCC_OVERRIDE_OPTIONS"};
    Digest digest = {0};
    digest_string(&digest, ASC_VERSION);
    digest_program(&digest, c->clang);
    digest_strings(&digest, argv);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        digest_string(&digest, getenv(variables[i]));
    vec_each (option, argv)
        if (starts_with(*option, "-g"))
            digest_string(&digest, path_resolved(c->pool, "."));
    return digest;
}
