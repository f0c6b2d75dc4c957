#include "tools/command/guest.h"

#include "base/file.h"
#include "base/process.h"
#include "tools/journal.h"

enum { GRACE_SECONDS = 5 }; /* for the processes that a program leaves behind */

Guest *guest_new(Pool *pool, const Options *options, const char *record)
{
    Guest *guest = NEW(pool, Guest);
    *guest = (Guest){.report = report_new(pool, &options->policy), .record = record};
    report_limit_cycles(guest->report, options->max_cycles);
    return guest;
}

void guest_prepare(Guest *guest)
{
    Pool *pool = guest->report->pool;
    guest->directory = directory_temporary(pool);
    guest->journal = path_join(pool, guest->directory, "journal");
    file_write(guest->journal, (Bytes){0});
}

void guest_run(Guest *guest, const Options *options, Command *command)
{
    Pool *pool = guest->report->pool;
    Strings forwarded = {0};
    strings_append(pool, &forwarded, &options->forwarded);
    strings_add(pool, &forwarded, "--journal", guest->journal);
    if (guest->record)
        strings_add(pool, &forwarded, "--record", guest->record);

    command->stdout_to_stderr |= reports_to_stdout(options);
    strings_append(pool, &command->argv, &options->program_args);
    strings_add(pool, &command->environment,
                format(pool, "ASCSIM_OPTIONS=%s", words_join(pool, &forwarded)));
    bool adopts = process_adopt_orphans();
    guest->report->program = process_outlast(process_start(pool, command));
    bool all_ended = !adopts || process_await_all(GRACE_SECONDS);
    journal_read(guest->report, guest->journal, guest->record, &guest->recordings);
    if (!all_ended)
        report_add_reason(guest->report,
                          "the program left a process running, which may yet launch");
}

void refuse_launch_options(const char *name)
{
    fail(ASC_BAD_INPUT,
         "%s makes its own launches. To use --kernel, --blocks, --arg, --out or --expect, run what "
         "`ascsim build` or --save makes of it",
         name);
}
