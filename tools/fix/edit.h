/* edit.h - changes to the sync of a source file or of a kernel. */
#ifndef ASCSIM_TOOLS_FIX_EDIT_H
#define ASCSIM_TOOLS_FIX_EDIT_H

#include "tools/fix/sync.h"

typedef enum { BEFORE, INSTEAD, AFTER } Side;

/* In a kernel, a statement is an instruction or a vector function; or it is a loop, which stands
 * for all the code of a core. */
typedef struct {
    const Statement *statement;
    Side side;
} Point;

/* In a source. Points are joined if control that passes the earlier always comes to the later. */
size_t point_offset(Point point);
bool points_are_joined(Point a, Point b);

/* Those at one point keep their order. With SYNC_NONE, INSTEAD just removes the statement. */
typedef struct {
    Point at;
    Sync sync;
    const char *text; /* the spelling, in a source */
} Edit;

typedef Vec(Edit) Edits;

/* Each takes the edits that are for it. All else stays as it is, to the last blank; sync that
 * stays shares its operands with the old kernel. */
Bytes text_edited(Pool *pool, const Document *document, const Edits *edits);
Kernel *kernel_edited(Pool *pool, const Kernel *kernel, const Edits *edits);

/* edit_kernel.c. Follows every way through the code, with a flag that is set at one point and
 * waited for at the other. True if the two alternate, and it ends as it starts. */
bool flag_alternates(Pool *pool, const Kernel *kernel, Point set, Point wait, bool starts_set);

#endif
