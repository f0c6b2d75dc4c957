/* survey.h - a look at a source file and the user's headers before clang sees them.
 *
 * Clang cannot parse `[aicore]`, and refuses __aicore__ on a kernel. No macro can mend either, so
 * clang is given copies of the files with those tokens respelled in place. Nothing moves, and the
 * copies go by the names of the originals, so lines and columns stay the user's own.
 *
 * The vendor's compiler ignores the bodies of device functions when it compiles for the host, and
 * sources rely on that: their bodies use names that only exist under #if __NPU_ARCH__. So the
 * host's copies also have those bodies blanked.
 *
 * The survey also guesses which passes are needed. It follows every #include and #define, whatever
 * condition they stand under. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_SURVEY_H
#define ASCSIM_FRONTENDS_ASCENDC_SURVEY_H

#include "frontends/ascendc/ascendc.h"
#include "frontends/ascendc/cache.h"

typedef struct {
    const char *path;
    Bytes original, for_device, for_host;
} Respelling;

typedef struct {
    Vec(Respelling) files;   /* those that changed, or that only exist in memory */
    Digest digest;           /* of the names and contents of all that were found */
    Strings defines;         /* the job's, respelled */
    Strings forced_includes; /* the job's */
    Strings macros;          /* that the files define or undefine */
    unsigned cores;          /* a bit for each CoreKind that kernels seem to run on */
    bool is_ascendc;         /* and not plain C++ */
    bool includes_api;       /* kernel_operator.h */
    bool is_unpredictable;   /* the same files may compile to something else next time */
    bool mentions_main;
} Survey;

Survey survey_source(Pool *pool, const AscendcJob *job, const char *path);

#endif
