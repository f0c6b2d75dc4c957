/* file.h - whole files, and paths. Every failure names the file and the cause. */
#ifndef ASCSIM_BASE_FILE_H
#define ASCSIM_BASE_FILE_H

#include "base/text.h"

/* The bytes are followed by a NUL. */
Bytes file_read(Pool *pool, const char *path);

/* Writes the file whole or not at all. A device, a pipe or a name such as /dev/stdout is added to.
 */
void file_write(const char *path, Bytes content);

bool file_exists(const char *path);
bool file_is_same(const char *path, const char *other); /* one regular file, by any names */

/* Makes the directory and any missing parents. */
void directory_make(const char *path);

/* A new private directory, removed with all that it holds when the pool is freed. */
const char *directory_temporary(Pool *pool);

const char *path_basename(const char *path);
const char *path_dirname(Pool *pool, const char *path);

/* `path` as seen from `directory`; an absolute path stays as it is. */
const char *path_join(Pool *pool, const char *directory, const char *path);

/* Absolute and with no symbolic links; or as it is, if there is no such file. */
const char *path_resolved(Pool *pool, const char *path);

#endif
