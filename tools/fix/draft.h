/* draft.h - one version of the user's program: its source files, or its kernel.bin.
 * Edits make a new draft, and touch nothing on disk. */
#ifndef ASCSIM_TOOLS_FIX_DRAFT_H
#define ASCSIM_TOOLS_FIX_DRAFT_H

#include "base/map.h"
#include "tools/fix/edit.h"

typedef struct {
    Pool *pool;
    const char *path;                /* of the first input, resolved */
    const Kernel *kernel;            /* if that is a kernel.bin */
    Bytes file;                      /* and its bytes, in the first draft */
    Vec(const Document *) documents; /* those that have been asked for */
    Strings detours;                 /* directories that an include leaves by way of `..` */
    bool has_lost_sync;              /* to an edit of this draft or an earlier one */
    Map instructions;
} Draft;

Draft *draft_new(Pool *pool, const char *path);
Draft *draft_edited(const Draft *draft, const Edits *edits);

/* As on disk unless it has been edited. NULL if it is no file in the language of the input. */
const Document *draft_document(Draft *draft, const char *path);

void draft_add_detour(Draft *draft, const char *directory);

/* In a kernel.bin, an instruction or the vector function that it begins. The code is its parent. */
const Statement *draft_instruction(Draft *draft, CoreKind core, uint32_t pc);

#endif
