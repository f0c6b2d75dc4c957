#include "tools/watch.h"

#include "base/process.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define QUIET_SECONDS 1.0
#define SECONDS_BETWEEN_LINES 0.2

typedef struct {
    const char *kernel;
    bool shows_progress, has_shown;
    double start, due;
    struct sigaction usual;
} Watch;

static volatile sig_atomic_t interrupted;

static void on_interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = 1;
}

static bool watcher(void *context, const AscProgress *progress)
{
    Watch *watch = context;
    double now = watch->shows_progress ? wall_seconds() : 0;
    if (now > watch->due) {
        fprintf(stderr,
                "\r\033[K%.24s: %" PRIu32 " of %" PRIu32
                " blocks, %.1f million instructions, %.0f s",
                watch->kernel, progress->blocks_done, progress->blocks,
                (double)progress->instructions / 1e6, now - watch->start);
        watch->due = now + SECONDS_BETWEEN_LINES;
        watch->has_shown = true;
    }
    return !interrupted;
}

static void stop_watching(void *resource)
{
    const Watch *watch = resource;
    sigaction(SIGINT, &watch->usual, NULL);
    if (watch->has_shown)
        fputs("\r\033[K", stderr);
}

void watch_launch(Pool *pool, const char *kernel, bool shows_progress, AscOptions *options)
{
    Text name = {.pool = pool};
    text_put_clean(&name, kernel);
    Watch *watch = NEW(pool, Watch);
    watch->kernel = text_string(&name);
    watch->shows_progress = shows_progress && isatty(STDERR_FILENO);
    watch->start = wall_seconds();
    watch->due = watch->start + QUIET_SECONDS;
    interrupted = 0;
    sigaction(SIGINT, NULL, &watch->usual);
    pool_defer(pool, stop_watching, watch);
    if (watch->usual.sa_handler != SIG_IGN)
        sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART},
                  NULL);
    options->watcher = watcher;
    options->watcher_context = watch;
}

bool watch_was_interrupted(void)
{
    return interrupted;
}
