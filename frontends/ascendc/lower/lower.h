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
 *     ascsim-lower FAMILY INCLUDE_DIRECTORY AIC_BITCODE AIV_BITCODE OUTPUT_PREFIX
 *
 * where a pass that was skipped is given as "". It writes kernel N to OUTPUT_PREFIX.N.bin and its
 * symbol as line N of OUTPUT_PREFIX.symbols, from 0. Its exit status is an AscStatus, with the
 * message on standard error, or LOWER_NEEDS_BOTH_PASSES. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_LOWER_H
#define ASCSIM_FRONTENDS_ASCENDC_LOWER_H

#include "frontends/ascendc/ascendc.h"

enum { LOWER_NEEDS_BOTH_PASSES = 16 };

typedef struct {
    const Family *family;
    const char *include_directory;
    const char *bitcode[CORE_KINDS]; /* paths, or "" */
} LowerJob;

/* Adds the kernels to the unit. Returns false if one of them needs a pass that was skipped. */
bool lower_kernels(Pool *pool, const LowerJob *job, AscendcUnit *unit);

#endif
