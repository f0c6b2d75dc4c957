/* compiler.h - what the steps from source to object share.
 *
 *     commands.c     clang's command lines
 *     passes.c       runs clang once for each kind of core and once for the host
 *     precompiled.c  spares those passes the parsing of our headers
 *     kernels.c      runs ascsim-lower on what the device passes made
 *     launchers.c    the aclrtlaunch_ functions of older projects
 *     object.c       puts the kernels into the host's object
 *     compile.c      does all that for each source */
#ifndef ASCSIM_FRONTENDS_ASCENDC_COMPILER_H
#define ASCSIM_FRONTENDS_ASCENDC_COMPILER_H

#include "frontends/ascendc/bundle.h"
#include "frontends/ascendc/cache.h"
#include "frontends/ascendc/diagnostics.h"
#include "frontends/ascendc/toolchain.h"

enum { PASS_HOST = CORE_KINDS, PASSES }; /* the others are the kinds of core */

/* A run of clang, or what the cache has kept of one. */
typedef struct Step {
    Digest key;
    Product product; /* has no path until the step has begun */
    Tool *running;
    struct Step *header; /* the precompiled one that it uses, or NULL */
    bool succeeded;
} Step;

typedef struct {
    const char *path;
    Survey survey;
    Step passes[PASSES];
    Bytes code, kernels; /* the bundles that ascsim-lower read and wrote */
} Source;

typedef struct {
    Pool *pool;
    const AscendcJob *job;
    const char *clang, *lower, *include_directory, *directory;
    unsigned files; /* made in that directory */
    Cache *cache;
    Diagnostics diagnostics;
    Map headers; /* from a key to its Step */
    Map tested;  /* the names that our headers' conditions ask about, once that is needed */
} Compiler;

Compiler *compiler_new(Pool *pool, const AscendcJob *job, Text *diagnostics);
const char *compiler_file(Compiler *c); /* a new temporary path */

/* commands.c */

/* What a pass shares with its precompiled header; and what it adds, but for the files to remap. */
Strings command_basis(const Compiler *c, const Source *source, unsigned pass);
void command_add_source(const Compiler *c, const Source *source, Strings *argv);
void command_add_copies(Compiler *c, const Source *source, unsigned pass, Strings *argv);
Digest command_digest(const Compiler *c, const Strings *argv);

/* passes.c */

void step_start(Compiler *c, Step *step, Strings argv);

/* Starts those passes that have a bit in the mask and have not begun. */
void passes_start(Compiler *c, Source *source, unsigned mask);

/* Adds the diagnostics, and fails on errors. Nothing happens to a pass that has not begun. */
void pass_finish(Compiler *c, Source *source, unsigned pass);

/* precompiled.c: a step that has begun, or NULL if the pass cannot use one. */
Step *precompiled_header(Compiler *c, const Source *source, unsigned pass);

/* kernels.c */

typedef Vec(Bytes) Codes;

/* Finishes the device passes that have begun, and sets the source's code. */
void kernels_gather(Compiler *c, Source *source);

/* Sets the source's kernels. Device functions that it only declares are sought in `others`. */
void kernels_lower(Compiler *c, Source *source, const Codes *others);

/* Whether a bundle that ascsim-lower wrote has one of the marks of lower.h. */
bool kernels_marked(Pool *pool, Bytes kernels, const char *mark);

void kernels_decode(Pool *pool, const Source *source, AscendcUnit *unit);

/* launchers.c: writes the headers, and makes the host pass define the functions. */
void launchers_add(const Compiler *c, Source *source);

/* object.c */

bool object_defines(Bytes object, const char *symbol);

/* Writes a copy that has the source's kernels, and any code to be linked later. Returns its path.
 */
const char *object_with_kernels(Compiler *c, Bytes object, Bytes kernels, Bytes code);

#endif
