#include "base/process.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void strings_extend(Pool *pool, Strings *list, const char *const *until_null)
{
    for (; *until_null; until_null++)
        vec_push(pool, list, *until_null);
}

void strings_append(Pool *pool, Strings *list, const Strings *more)
{
    vec_each (string, more)
        vec_push(pool, list, *string);
}

static bool overridden(const Strings *settings, const char *entry)
{
    vec_each (setting, settings)
        if (strncmp(*setting, entry, strcspn(*setting, "=") + 1) == 0)
            return true;
    return false;
}

static char **environment_with(Pool *pool, const Strings *settings)
{
    Strings all = {0};
    for (char **entry = environ; *entry; entry++)
        if (!overridden(settings, *entry))
            vec_push(pool, &all, *entry);
    strings_append(pool, &all, settings);
    vec_push(pool, &all, NULL);
    return (char **)all.at;
}

pid_t process_start(Pool *pool, const Command *command)
{
    char **argv = NEW_ARRAY(pool, char *, command->argv.len + 1);
    for (size_t i = 0; i < command->argv.len; i++)
        argv[i] = (char *)command->argv.at[i];
    char **environment = environment_with(pool, &command->environment);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int flags = O_WRONLY | O_CREAT | O_TRUNC;
    if (command->own_group) /* reading the terminal would stop it */
        posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    if (command->stderr_path)
        posix_spawn_file_actions_addopen(&actions, 2, command->stderr_path, flags, 0600);
    if (command->stdout_path)
        posix_spawn_file_actions_addopen(&actions, 1, command->stdout_path, flags, 0600);
    if (command->stdout_to_stderr)
        posix_spawn_file_actions_adddup2(&actions, 2, 1);
    if (command->directory)
        posix_spawn_file_actions_addchdir_np(&actions, command->directory);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, command->own_group ? POSIX_SPAWN_SETPGROUP : 0);
    pid_t child;
    int cause =
        argv[0] ? posix_spawnp(&child, argv[0], &actions, &attributes, argv, environment) : EINVAL;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (cause)
        fail(ASC_BAD_INPUT, "cannot run %s: %s", argv[0] ? argv[0] : "nothing", strerror(cause));
    return child;
}

static bool reap(pid_t child, int flags, Outcome *outcome)
{
    int status = 0;
    pid_t ended;
    while ((ended = waitpid(child, &status, flags)) < 0)
        if (errno != EINTR)
            fail(ASC_LIMIT, "cannot wait for process %ld: %s", (long)child, strerror(errno));
    *outcome = WIFSIGNALED(status) ? (Outcome){.signal = WTERMSIG(status)}
                                   : (Outcome){.status = WEXITSTATUS(status)};
    return ended > 0;
}

Outcome process_wait(pid_t child)
{
    Outcome outcome;
    reap(child, 0, &outcome);
    return outcome;
}

static volatile sig_atomic_t outlasted;

/* What the terminal sends has reached the child already. */
static void pass_on(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (info->si_code != SI_KERNEL)
        kill(outlasted, number);
}

Outcome process_outlast(pid_t child)
{
    struct sigaction usual;
    outlasted = child;
    sigaction(SIGINT, &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO}, &usual);
    Outcome outcome = process_wait(child);
    sigaction(SIGINT, &usual, NULL);
    return outcome;
}

unsigned processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

bool process_poll(pid_t child, Outcome *outcome)
{
    return reap(child, WNOHANG, outcome);
}

bool process_await_all(double seconds)
{
    double deadline = wall_seconds() + seconds;
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (ended == 0 && wall_seconds() >= deadline)
            return false;
        if (ended == 0)
            nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
    return true;
}

bool process_adopt_orphans(void)
{
    return process_await_all(0) && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
}

static bool is_program(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && access(path, X_OK) == 0;
}

const char *process_find(Pool *pool, const char *name)
{
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    for (const char *rest = getenv("PATH"); rest && *rest;) {
        int length = (int)strcspn(rest, ":");
        const char *path = format(pool, "%.*s/%s", length, rest, name);
        if (length && is_program(path))
            return path;
        rest += length + (rest[length] == ':');
    }
    return NULL;
}

double wall_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}
