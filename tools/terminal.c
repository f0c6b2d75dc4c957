#include "tools/terminal.h"

#include "traces/print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool use_colour(void)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(no_colour && *no_colour) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

void say(const Text *text)
{
    fputs(text_string(text), stderr);
}

void say_and_clear(Text *text)
{
    say(text);
    *text = (Text){.pool = text->pool};
}

void print_entries(Text *out, const Report *report, size_t first)
{
    for (size_t i = first; i < report->entries.len; i++) {
        if (!report->entries.at[i].suppressed) {
            print_finding(out, &report->entries.at[i].finding, use_colour());
            text_puts(out, "\n");
        }
    }
}

ExitStatus say_failure(const char *program, AscError *error)
{
    for (char *c = error->message; *c; c++) /* a message may quote a user's file */
        *c = (unsigned char)*c < ' ' && *c != '\n' ? '?' : *c;
    fprintf(stderr, "%s: %s\n", program, error->message);
    return error->status == ASC_BAD_INPUT ? STATUS_BAD_INPUT : STATUS_NO_VERDICT;
}
