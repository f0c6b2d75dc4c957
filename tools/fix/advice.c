#include "tools/fix/advice.h"

#include "base/file.h"
#include "tools/fix/prune.h"
#include "tools/terminal.h"
#include "traces/print.h"

void advice_prepare(Pool *pool, Options *options)
{
    if (!options->redundant_sync)
        return;
    options->save = directory_temporary(pool);
    strings_add(pool, &options->forwarded, "--save", options->save);
}

void advice_give(const Options *options, Report *report)
{
    if (!options->redundant_sync || report_status(report) != STATUS_CLEAN)
        return;
    Pool *pool = report->pool;
    /* For a Python module, any name of its kind will do. */
    Draft *draft = draft_new(pool, options->module ? "module.py" : options->files.at[0]);
    Trial trial = {pool, draft, &(Setup){.directory = "."}, .report = report,
                   .launches = saved_launches(pool, options->save)};
    Trials trials = {0};
    vec_push(pool, &trials, &trial);
    Savings savings = find_savings(pool, &trials, NULL, NULL);
    Text text = {.pool = pool};
    vec_each (saving, &savings) {
        report_add_finding(report, &saving->finding, 0);
        if (vec_last(&report->entries)->suppressed)
            continue;
        print_finding(&text, &vec_last(&report->entries)->finding, use_colour());
        text_puts(&text, "\n");
    }
    say(&text);
}
