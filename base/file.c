#include "base/file.h"

#include "base/limits.h"
#include "base/util.h"
#include "base/vec.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Noreturn void fail_on(const char *path, const char *action, int cause)
{
    fail(ASC_BAD_INPUT, "%s: cannot %s: %s", path, action, strerror(cause));
}

static void close_file(void *fd)
{
    if (*(int *)fd >= 0)
        close(*(int *)fd);
}

Bytes file_read(Pool *pool, const char *path)
{
    Pool *scope = pool_new(pool);
    int *fd = NEW(scope, int);
    *fd = open(path, O_RDONLY | O_CLOEXEC);
    pool_defer(scope, close_file, fd);
    struct stat info;
    if (*fd < 0 || fstat(*fd, &info) != 0)
        fail_on(path, "read", errno);

    limit_require(LIMIT_FILE, (uint64_t)info.st_size, path);
    Text content = {.pool = pool};
    vec_reserve(pool, &content, (size_t)info.st_size + 2);
    for (ssize_t got = 1; got != 0;) {
        vec_reserve(pool, &content, content.len + 2);
        got = read(*fd, content.at + content.len, content.cap - content.len - 1);
        if (got < 0 && errno != EINTR)
            fail_on(path, "read", errno);
        content.len += (size_t)MAX(got, 0);
        limit_require(LIMIT_FILE, content.len, path); /* a pipe or a device may never end */
    }
    content.at[content.len] = '\0';
    pool_free(scope);
    return text_bytes(&content);
}

/* Closes the file. Returns 0 or the errno. */
static int write_and_close(int fd, Bytes content)
{
    int cause = 0;
    for (size_t done = 0; done < content.len && !cause;) {
        ssize_t wrote = write(fd, content.at + done, content.len - done);
        if (wrote >= 0)
            done += (size_t)wrote;
        else if (errno != EINTR)
            cause = errno;
    }
    return close(fd) != 0 && !cause ? errno : cause;
}

/* A new file beside the target. One that a killed process left behind is passed over. */
static int open_draft(const char *target, char *draft, size_t size)
{
    int directory = (int)(path_basename(target) - target), fd = -1;
    errno = EEXIST;
    for (unsigned attempt = 0; fd < 0 && errno == EEXIST; attempt++) {
        snprintf(draft, size, "%.*s.ascsim-%ld-%u", directory, target, (long)getpid(), attempt);
        fd = open(draft, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
    }
    return fd;
}

/* Keeps a symbolic link, and the permissions of `old` if there is such a file. */
static int replace(const char *path, const struct stat *old, Bytes content)
{
    char resolved[PATH_MAX], draft[PATH_MAX + 64];
    const char *target = realpath(path, resolved) ? resolved : path;
    if (old && access(target, W_OK) != 0)
        return errno;
    int fd = open_draft(target, draft, sizeof draft);
    if (fd < 0)
        return errno;
    if (old)
        fchmod(fd, old->st_mode & 0777);
    int cause = write_and_close(fd, content);
    if (!cause && rename(draft, target) != 0)
        cause = errno;
    if (cause)
        unlink(draft);
    return cause;
}

static int append(const char *path, Bytes content)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC | O_APPEND);
    return fd < 0 ? errno : write_and_close(fd, content);
}

/* Such a name may lead to a regular file, such as a log, that is not ours to replace. */
static bool names_descriptor(const char *path)
{
    return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
           starts_with(path, "/proc/self/fd/");
}

void file_write(const char *path, Bytes content)
{
    struct stat info;
    bool exists = stat(path, &info) == 0;
    int cause = exists && (!S_ISREG(info.st_mode) || names_descriptor(path))
                    ? append(path, content)
                    : replace(path, exists ? &info : NULL, content);
    if (cause)
        fail_on(path, "write", cause);
}

bool file_is_same(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

void directory_make(const char *path)
{
    char prefix[PATH_MAX];
    size_t length = strlen(path);
    if (length >= sizeof prefix)
        fail_on(path, "make the directory", ENAMETOOLONG);
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        snprintf(prefix, end + 1, "%s", path);
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
            fail_on(path, "make the directory", errno);
    }
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISDIR(info.st_mode))
        fail_on(path, "make the directory", ENOTDIR);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void remove_tree(void *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *directory_temporary(Pool *pool)
{
    const char *root = getenv("TMPDIR");
    char *path = format(pool, "%s/ascsim-XXXXXX", root && root[0] == '/' ? root : "/tmp");
    if (!mkdtemp(path))
        fail_on(path, "make the directory", errno);
    pool_defer(pool, remove_tree, path);
    return path;
}

const char *path_basename(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_dirname(Pool *pool, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? pool_copy(pool, path, (size_t)MAX(slash - path, 1)) : ".";
}

const char *path_join(Pool *pool, const char *directory, const char *path)
{
    if (path[0] == '/' || strcmp(directory, ".") == 0)
        return path;
    return format(pool, "%s%s%s", directory, ends_with(directory, "/") ? "" : "/", path);
}

const char *path_resolved(Pool *pool, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? pool_string(pool, real) : path;
}
