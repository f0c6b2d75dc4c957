#include "tools/journal.h"

#include "base/file.h"
#include "tools/terminal.h"
#include "traces/json.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* One line and one write for each record, so that several processes can share a journal. */
static void append(Pool *pool, const char *path, json_t *record)
{
    Text line = {.pool = pool};
    json_print(&line, record, false);
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    bool written = fd >= 0 && write(fd, line.at, line.len) == (ssize_t)line.len;
    int cause = errno;
    if (fd >= 0)
        close(fd);
    pool_release(line.at);
    if (!written)
        fail(ASC_LIMIT, "%s: cannot record a launch: %s", path, strerror(cause));
}

void journal_begin_launch(Pool *pool, const char *path)
{
    append(pool, path, json_pack("{sb}", "begin", true));
}

void journal_end_launch(Pool *pool, const char *path, const AscResult *result,
                        const char *recording, bool holds_findings)
{
    json_t *record = result_to_json(pool, result);
    if (recording)
        json_object_set_new(record, "recording", json_string(path_basename(recording)));
    json_object_set_new(record, "held", json_boolean(holds_findings));
    append(pool, path, record);
}

void journal_give_up(Pool *pool, const char *path, const char *reason)
{
    append(pool, path, json_pack("{so}", "give_up", json_text(pool, reason)));
}

/* A claim is a file beside the journal. */
size_t journal_claim_number(Pool *pool, const char *path, size_t least)
{
    for (size_t number = least;; number++) {
        char *claim = format(pool, "%s.%zu", path, number);
        int fd = open(claim, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        bool taken = fd < 0 && errno == EEXIST;
        pool_release(claim);
        if (fd >= 0)
            close(fd);
        if (!taken)
            return number;
    }
}

void journal_read(Report *report, const char *path, const char *directory, Strings *recordings)
{
    Strings lines = split_lines(report->pool, file_read(report->pool, path), path);
    size_t begun = 0;
    vec_each (line, &lines) {
        Pool *scope = pool_new(report->pool);
        const json_t *record =
            json_parse(scope, (Bytes){(const uint8_t *)*line, strlen(*line)}, path);
        if (json_object_get(record, "begin")) {
            begun++;
        } else if (json_object_get(record, "give_up")) {
            report_add_reason(report, json_member_text(scope, record, "give_up"));
        } else {
            AscResult result = result_from_json(report->pool, record);
            size_t known = report->entries.len;
            report_add_launch(report, &result);
            Text held = {.pool = scope};
            if (json_is_true(json_object_get(record, "held")))
                print_entries(&held, report, known);
            say(&held);
            if (directory)
                vec_push(report->pool, recordings,
                         path_join(report->pool, directory,
                                   json_member_text(scope, record, "recording")));
        }
        pool_free(scope);
    }
    if (begun > report->launches.len && report->reasons.len == 0)
        report_add_reason(report, "the program ended in the middle of a launch");
}
