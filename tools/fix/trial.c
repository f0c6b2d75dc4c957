#include "tools/fix/trial.h"

#include "base/file.h"
#include "base/util.h"
#include "frontends/ascendc/ascendc.h"
#include "isa/container.h"
#include "traces/json.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

static void show_file(Court *court, const char *path, Bytes content)
{
    mirror_put(court->mirror, path, content);
    vec_each (known, &court->shown)
        if (strcmp(*known, path) == 0)
            return;
    vec_push(court->pool, &court->shown, path);
}

/* What an earlier draft changed, and this one does not, is put back. */
static void show_draft(Court *court, Pool *scope, Draft *draft)
{
    if (draft->kernel) {
        mirror_put(court->mirror, draft->path, kernel_encode(scope, draft->kernel));
        return;
    }
    vec_each (directory, &draft->detours)
        mirror_enter(court->mirror, *directory);
    draft_document(draft, draft->path);
    vec_each (path, &court->shown)
        draft_document(draft, *path);
    vec_each (document, &draft->documents)
        show_file(court, (*document)->path, (*document)->text);
}

/* Sources, and where headers are looked for, move into the mirror. Data stays where it is. */
static const char *reflected(const Court *court, const Draft *draft, const Setup *setup, size_t i)
{
    Pool *pool = court->pool;
    const char *word = setup->words.at[i];
    bool is_joined = starts_with(word, "-I") && word[2];
    bool is_searched = is_joined || (i > 0 && strcmp(setup->words.at[i - 1], "-I") == 0);
    const char *path =
        path_resolved(pool, path_join(pool, setup->directory, word + (is_joined ? 2 : 0)));
    if (!file_exists(path) ||
        !(is_searched || ascendc_is_source(word) || strcmp(path, draft->path) == 0))
        return word;
    return format(pool, "%s%s", is_joined ? "-I" : "", mirror_image(court->mirror, path));
}

static int is_launch(const struct dirent *entry)
{
    return ends_with(entry->d_name, ".bin");
}

Strings saved_launches(Pool *pool, const char *directory)
{
    Strings paths = {0};
    struct dirent **entries;
    int count = scandir(directory, &entries, is_launch, versionsort);
    if (count < 0)
        return paths;
    pool_defer(pool, free, entries);
    for (int i = 0; i < count; i++)
        pool_defer(pool, free, entries[i]);
    for (int i = 0; i < count; i++)
        vec_push(pool, &paths, path_join(pool, directory, entries[i]->d_name));
    return paths;
}

Trial *trial_run(Court *court, Draft *draft, const Setup *setup, bool as_on_disk)
{
    Pool *pool = pool_new(court->pool);
    const char *directory = directory_temporary(pool);
    const char *report = path_join(pool, directory, "report.json"),
               *log = path_join(pool, directory, "log");
    if (!as_on_disk)
        show_draft(court, pool, draft);
    Command command = {.stderr_path = log, .stdout_to_stderr = true, .directory = setup->directory};
    strings_add(pool, &command.argv, court->self, "run", "--quiet", "--json", report, "--save",
                directory);
    bool is_literal = as_on_disk;
    for (size_t i = 0; i < setup->words.len; i++) {
        is_literal |= strcmp(setup->words.at[i], "--") == 0;
        vec_push(pool, &command.argv,
                 is_literal ? setup->words.at[i] : reflected(court, draft, setup, i));
    }
    /* Python would take the byte code of one draft for that of the next. */
    strings_add(pool, &command.environment, "PYTHONDONTWRITEBYTECODE=1");
    Outcome outcome = process_wait(process_start(pool, &command));
    if (outcome.signal)
        fail(ASC_LIMIT, "a run of %s was ended by signal %d", draft->path, outcome.signal);

    Trial *trial = NEW(pool, Trial);
    *trial = (Trial){pool,
                     draft,
                     setup,
                     as_on_disk ? NULL : court->mirror,
                     (ExitStatus)MIN(outcome.status, STATUS_PROGRAM_FAILED),
                     file_exists(report)
                         ? report_from_json(pool, json_parse(pool, file_read(pool, report), report))
                         : report_new(pool, NULL),
                     (const char *)file_read(pool, log).at,
                     saved_launches(pool, directory)};
    return trial;
}

bool trial_read_from_disk(const Trial *trial, const char *path)
{
    bool found = false;
    vec_each (launch, &trial->launches) {
        Pool *scope = pool_new(trial->pool);
        const Kernel *kernel = kernel_decode(scope, file_read(scope, *launch), *launch);
        vec_each (loc, &kernel->locs)
            found |= !loc->library && ends_with(loc->file, path_basename(path)) &&
                     file_is_same(path_join(scope, trial->setup->directory, loc->file), path);
        pool_free(scope);
    }
    return found;
}

uint64_t trial_cycles(const Trial *trial)
{
    uint64_t cycles = 0;
    vec_each (launch, &trial->report->launches)
        cycles += launch->cycles;
    return cycles;
}
