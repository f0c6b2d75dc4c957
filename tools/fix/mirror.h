/* mirror.h - the file system as it would be if a few files were changed.
 *
 * The directories that lead to those files are real, and all else in them is a symbolic link. So
 * includes and imports find the changed files, and no compiler needs to know. */
#ifndef ASCSIM_TOOLS_FIX_MIRROR_H
#define ASCSIM_TOOLS_FIX_MIRROR_H

#include "base/map.h"
#include "base/text.h"

typedef struct {
    Pool *pool;
    const char *root;
    Map directories; /* that are real */
} Mirror;

Mirror *mirror_new(Pool *pool);

/* Paths are resolved ones. */
void mirror_put(Mirror *mirror, const char *path, Bytes content);
const char *mirror_image(const Mirror *mirror, const char *path);

/* Makes a directory real, since `..` of a link would lead out of the mirror. */
void mirror_enter(Mirror *mirror, const char *directory);

/* The file that a path in the mirror, or outside it, stands for. `mirror` may be NULL. */
const char *mirror_source(Pool *pool, const Mirror *mirror, const char *path);

#endif
