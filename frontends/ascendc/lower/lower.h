/* lower.h - clang's LLVM IR of one source file to kernels. The only part that links LLVM.
 *
 *     lower.c       pairs the two passes and settles each kernel's kind
 *     module.c      reads a pass and finds its kernels; signature.c, their parameters
 *     optimize.c    inlines and simplifies
 *     translate.h   turns instructions into steps, which tidy.c then tightens
 *     places.c      makes the line table; naming.c reads buffers' names from the source
 *
 * It runs as a program of its own,
 *
 *     ascsim-lower INCLUDE_DIRECTORY OUTPUT CODE [CODE...]
 *
 * Each CODE is a bundle of a source's settings, virtual files and bitcode, for the passes run. The
 * kernels are those of the first; the others only lend it device functions. OUTPUT is a bundle of
 * the settings, any marks, and a kernel.bin named for each kernel's symbol. The exit status is an
 * AscStatus, with the message on standard error. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_LOWER_H
#define ASCSIM_FRONTENDS_ASCENDC_LOWER_H

#include "frontends/ascendc/ascendc.h"
#include "frontends/ascendc/bundle.h"

#include <string.h>

/* Members that are not kernels start with a dot. The last two are the marks. */
#define SETTINGS_MEMBER ".settings"
#define BITCODE_MEMBER(core) ((core) == CORE_AIC ? ".aic" : ".aiv")
#define NEEDS_BOTH_PASSES ".both"
#define CALLS_OTHER_SOURCES ".calls"

/* A device variable whose symbol starts so, and that points to a kernel, becomes a member that
 * holds the kernel's symbol. */
#define NAME_MEMBER ".name"

static inline bool settings_read(const Bundle *bundle, DeviceSettings *settings)
{
    Bytes member = bundle_member(bundle, SETTINGS_MEMBER);
    if (member.len != sizeof *settings)
        return false;
    memcpy(settings, member.at, member.len);
    return true;
}

typedef struct {
    const char *include_directory;
    Vec(Bundle) codes;
    DeviceSettings settings;
} LowerJob;

Bundle lower_kernels(Pool *pool, const LowerJob *job);

#endif
