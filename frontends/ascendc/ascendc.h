/* ascendc.h - Ascend C source to kernels and host programs, by way of stock clang.
 * Nothing here links LLVM: clang and our lowering program run as separate processes. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_H
#define ASCSIM_FRONTENDS_ASCENDC_H

#include "base/process.h"
#include "isa/kernel.h"

/* What the vendor compiler's options say about kernels. All zero is the usual build. */
typedef struct {
    char chip[32]; /* for the program to simulate, unless it is told another */
    uint8_t cores; /* a bit for each CoreKind that a kernel runs on unless it says, or 0 to infer */
    uint8_t workspace; /* 1 if the last parameter is the whole workspace, 2 if the one before */
    bool no_auto_sync, no_dcache_flush;
} DeviceSettings;

/* A file that exists only in memory, under an absolute path that is made up. */
typedef struct {
    const char *path;
    Bytes content;
} VirtualFile;

typedef struct {
    Strings sources;
    Strings defines, include_dirs, libraries; /* the values of -D, -I and -l */
    Strings forced_includes;                  /* and of -include */
    Strings device_options, host_options;     /* any others, for clang */
    Vec(VirtualFile) texts;                   /* which may be sources, or be included */
    const Family *family;
    DeviceSettings settings;
    const char *home;      /* holds include/, aliases/, libexec/ and lib/ */
    const char *launchers; /* a directory for aclrtlaunch_KERNEL.h, or NULL for no such functions */
    bool colour;           /* in diagnostics */
    bool device_only;      /* no host program is wanted, so has_main stays false */
    bool host_only;        /* every source is plain C++, whatever its headers mention */
    bool separately;       /* each source is Ascend C, and is to be an object, main or no main */
    bool relocatable;      /* the objects keep their device code for ascendc_link_devices */
} AscendcJob;

typedef struct {
    const char *symbol; /* as the host program knows it */
    Kernel *kernel;
} CompiledKernel;

typedef struct {
    Vec(CompiledKernel) kernels;
    bool has_main;
    Strings host_objects; /* each holds the kernels of its source */
    Bytes binary;         /* the last source's kernels, as aclrtBinaryLoadFromData takes them */
    Strings inputs;       /* every file that was read */
} AscendcUnit;

/* Whether the file's ending is one of Ascend C or C++. */
bool ascendc_is_source(const char *path);

/* What the compiler said, warnings or errors, is added to `diagnostics`; on errors this then fails
 * with ASC_BAD_INPUT, or ASC_UNSUPPORTED if the source only uses an API that ascsim lacks. */
AscendcUnit *ascendc_compile(Pool *pool, const AscendcJob *job, Text *diagnostics);

/* Links the unit's objects with the simulator. Returns the executable's path, which lasts as long
 * as the pool. */
const char *ascendc_link(Pool *pool, const AscendcJob *job, const AscendcUnit *unit,
                         Text *diagnostics);

/* Among a linker's arguments, replaces each relocatable object whose kernels call device functions
 * of other objects or archives with a copy in which those calls are resolved. */
void ascendc_link_devices(Pool *pool, const AscendcJob *job, Strings *arguments, Text *diagnostics);

#endif
