/* ascendc.h - Ascend C source to kernels and host programs, by way of stock clang.
 * Nothing here links LLVM: clang and our lowering program run as separate processes. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_H
#define ASCSIM_FRONTENDS_ASCENDC_H

#include "base/process.h"
#include "isa/kernel.h"

typedef struct {
    Strings sources;
    Strings defines, include_dirs, libraries; /* the values of -D, -I and -l */
    const Family *family;
    const char *home; /* holds include/ and libexec/ascsim-lower and lib/libascsim_host.so */
    bool colour;      /* in diagnostics */
    bool device_only; /* no host program is wanted, so has_main stays false */
} AscendcJob;

typedef struct {
    const char *symbol; /* as the host program knows it */
    Kernel *kernel;
    size_t source; /* its position among the job's; static kernels may share a symbol */
} CompiledKernel;

typedef struct {
    Vec(CompiledKernel) kernels;
    bool has_main;
    Strings host_objects; /* compiled alongside the kernels, to save time */
} AscendcUnit;

/* Whether the file's ending is one of Ascend C or C++. */
bool ascendc_is_source(const char *path);

/* Compiles the device side. What the compiler said, warnings or errors, is added to `diagnostics`;
 * on errors this then fails with ASC_BAD_INPUT, or ASC_UNSUPPORTED if the source only uses an API
 * that ascsim lacks. */
AscendcUnit *ascendc_compile(Pool *pool, const AscendcJob *job, Text *diagnostics);

/* Builds the host side into an executable that holds the unit's kernels and the simulator.
 * Returns its path, which lasts as long as the pool. */
const char *ascendc_link(Pool *pool, const AscendcJob *job, const AscendcUnit *unit,
                         Text *diagnostics);

#endif
