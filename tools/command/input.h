/* input.h - from the files on the command line to a kernel or a host program, by their kind. */
#ifndef ASCSIM_TOOLS_INPUT_H
#define ASCSIM_TOOLS_INPUT_H

#include "frontends/ascendc/ascendc.h"
#include "tools/options.h"

/* One of the two is set. */
typedef struct {
    Kernel *kernel;
    const char *program; /* an executable that lasts as long as the pool */
} Input;

/* Prints what a compiler has to say. A source with a main gives a program if that is wanted. */
Input input_load(Pool *pool, const Options *options, bool want_program);

/* What the options say about compiling Ascend C, with no sources yet. */
AscendcJob input_job(Pool *pool, const Options *options);

/* Prints the compiler's remarks. */
Kernel *compile_tile_ir(Pool *pool, const Options *options, Bytes text, const char *origin);

/* Fails if -o, --out or a report names one of the input files. */
void refuse_overwriting(const Options *o);

/* This executable; and its directory, which holds all that it runs. */
const char *own_path(Pool *pool);
const char *own_directory(Pool *pool);

#endif
