#include "tools/fix/mirror.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

Mirror *mirror_new(Pool *pool)
{
    Mirror *mirror = NEW(pool, Mirror);
    *mirror = (Mirror){pool, path_resolved(pool, directory_temporary(pool)), {.pool = pool}};
    return mirror;
}

const char *mirror_image(const Mirror *mirror, const char *path)
{
    return format(mirror->pool, "%s%s", mirror->root, path);
}

static void close_directory(void *directory)
{
    closedir(directory);
}

/* A directory that cannot be listed shows only what is put in it. */
static void link_entries(const Mirror *mirror, const char *path)
{
    DIR *directory = opendir(*path ? path : "/");
    if (!directory)
        return;
    Pool *scope = pool_new(mirror->pool);
    pool_defer(scope, close_directory, directory);
    for (const struct dirent *entry; (entry = readdir(directory));) {
        const char *target = format(scope, "%s/%s", path, entry->d_name);
        const char *link = format(scope, "%s%s", mirror->root, target);
        if (symlink(target, link) != 0 && errno != EEXIST)
            fail(ASC_BAD_INPUT, "%s: cannot make the link: %s", link, strerror(errno));
    }
    pool_free(scope);
}

/* Writing through a link would change the user's own file, so one that stays is a failure. */
static const char *vacate(const Mirror *mirror, const char *path)
{
    const char *image = mirror_image(mirror, path);
    if (unlink(image) != 0 && errno != ENOENT)
        fail(ASC_BAD_INPUT, "%s: cannot remove: %s", image, strerror(errno));
    return image;
}

/* Makes real each directory that a slash of the path ends. */
static void open_way(Mirror *mirror, const char *path)
{
    for (const char *slash = path; slash; slash = strchr(slash + 1, '/')) {
        if ((*map_slot(&mirror->directories, path, (size_t)(slash - path) + 1))++ > 0)
            continue;
        const char *directory = pool_copy(mirror->pool, path, (size_t)(slash - path));
        if (slash > path)
            directory_make(vacate(mirror, directory));
        link_entries(mirror, directory);
    }
}

void mirror_put(Mirror *mirror, const char *path, Bytes content)
{
    if (path[0] != '/')
        fail(ASC_BAD_INPUT, "%s: only a regular file can be repaired", path);
    open_way(mirror, path);
    file_write(vacate(mirror, path), content);
}

void mirror_enter(Mirror *mirror, const char *directory)
{
    if (directory[0] == '/' && directory[1] && file_exists(directory))
        open_way(mirror, format(mirror->pool, "%s/", directory));
}

const char *mirror_source(Pool *pool, const Mirror *mirror, const char *path)
{
    path = path_resolved(pool, path);
    return mirror && starts_with(path, mirror->root) ? path + strlen(mirror->root) : path;
}
