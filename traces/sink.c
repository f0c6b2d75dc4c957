#include "traces/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

struct Sink {
    const char *path, *target;
    const char *draft; /* NULL for a pipe or a device, and once it has become the target */
    gzFile file;
};

static _Noreturn void cannot_write(const Sink *sink)
{
    fail(ASC_BAD_INPUT, "%s: cannot write: %s", sink->path, strerror(errno));
}

static void abandon(void *context)
{
    const Sink *sink = context;
    if (sink->file)
        gzclose(sink->file);
    if (sink->draft)
        unlink(sink->draft);
}

static int open_draft(Pool *pool, Sink *sink)
{
    char resolved[PATH_MAX]; /* a symbolic link is kept */
    sink->target = realpath(sink->path, resolved) ? pool_string(pool, resolved) : sink->path;
    const char *draft = format(pool, "%s.%ld.part", sink->target, (long)getpid());
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    sink->draft = fd < 0 ? NULL : draft;
    return fd;
}

Sink *sink_open(Pool *pool, const char *path)
{
    Sink *sink = NEW(pool, Sink);
    sink->path = path;
    Pool *names = pool_new(pool); /* older than the clean-up, and so freed after it */
    pool_defer(pool, abandon, sink);
    struct stat info;
    int fd;
    if (strcmp(path, "-") == 0)
        fd = dup(STDOUT_FILENO);
    else if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
        fd = open(path, O_WRONLY | O_CLOEXEC);
    else
        fd = open_draft(names, sink);
    if (fd < 0 || !(sink->file = gzdopen(fd, ends_with(path, ".gz") ? "wb2" : "wbT")))
        cannot_write(sink);
    return sink;
}

void sink_write(Sink *sink, Bytes bytes)
{
    if (gzfwrite(bytes.at, 1, bytes.len, sink->file) != bytes.len)
        cannot_write(sink);
}

void sink_finish(Sink *sink)
{
    int closed = gzclose(sink->file);
    sink->file = NULL;
    if (closed != Z_OK || (sink->draft && rename(sink->draft, sink->target) != 0))
        cannot_write(sink);
    sink->draft = NULL;
}
