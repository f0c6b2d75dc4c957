#include "tools/command/manual.h"

#include "base/util.h"
#include "tools/reports.h"

#include <string.h>

#define PURPOSE                                                                                \
    "ascsim checks the synchronisation of Ascend AI Core kernels, computes their values and\n" \
    "estimates their cycles, with no NPU.\n"
#define STATUSES                                                               \
    "0 clean; 1 errors found; 2 bad usage or input; 3 no verdict (something\n" \
    "unsupported, a limit, nothing launched); 4 no error found, but the program failed.\n"

void print_help(Text *out, const Subcommand *only)
{
    enum { HELP_COLUMN = 26 };
    text_puts(out, PURPOSE "\n");
    for (const Subcommand *s = subcommands; s->name; s++)
        if (!only || s == only)
            text_printf(out, "  ascsim %-7s %-25s %s\n", s->name, s->usage, s->purpose);
    text_puts(out, "\nOptions:\n");
    OptionHelps helps =
        options_help(out->pool, only ? only->taker : FOR_RUN | FOR_BUILD | FOR_TEST);
    vec_each (option, &helps) {
        text_printf(out, "  %s %-*s", option->name, HELP_COLUMN - 3 - (int)strlen(option->name),
                    option->value);
        for (const char *c = option->help; *c; c++)
            text_printf(out, "%c%*s", *c, *c == '\n' ? HELP_COLUMN : 0, "");
        text_puts(out, "\n");
    }
    text_puts(out, "\nExit status: " STATUSES);
}

static void put_roff(Text *out, const char *text)
{
    for (const char *c = text; *c; c++)
        text_printf(out, *c == '-' ? "\\%c" : *c == '\n' ? " " : "%c", *c);
}

static void put_entry(Text *out, const char *bold, const char *italic, const char *meaning)
{
    text_puts(out, ".TP\n\\fB");
    put_roff(out, bold);
    text_puts(out, "\\fR \\fI");
    put_roff(out, italic);
    text_puts(out, "\\fR\n\\&");
    put_roff(out, meaning);
    text_puts(out, "\n");
}

static void print_man(Text *out)
{
    static const char *const variables[][2] = {
        {"ASCSIM_PYTHON", "the interpreter for scripts, unless --python names one"},
        {"ASCSIM_CLANG", "the clang for Ascend C"},
        {"ASCSIM_Z3", "the Z3 library; if empty, a heuristic schedules"},
        {"ASCEND_HOME_PATH", "CANN, for --device npu"},
        {"NO_COLOR", "switches colour off"}};
    text_puts(out, ".TH ASCSIM 1 \"\" \"ascsim " ASC_VERSION "\"\n.SH NAME\n"
                   "ascsim \\- simulator and sync checker for the Ascend AI Core\n.SH SYNOPSIS\n"
                   "\\fBascsim\\fR \\fICOMMAND\\fR [\\fIFILE\\fR...] [\\fIOPTION\\fR...]\n"
                   ".SH DESCRIPTION\n" PURPOSE ".SH COMMANDS\n");
    for (const Subcommand *s = subcommands; s->name; s++)
        put_entry(out, s->name, s->usage, s->purpose);
    text_puts(out, ".SH OPTIONS\n\\fBascsim\\fR \\fICOMMAND\\fR \\fB\\-\\-help\\fR lists those of "
                   "one command.\n");
    OptionHelps helps = options_help(out->pool, ~(unsigned)FOR_SESSION);
    vec_each (option, &helps)
        put_entry(out, option->name, option->value, option->help);
    text_puts(out, ".SH EXIT STATUS\n" STATUSES ".SH ENVIRONMENT\n");
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        put_entry(out, variables[i][0], "", variables[i][1]);
    text_puts(
        out,
        ".SH SEE ALSO\nThe manual and examples, in \\fIshare/doc/ascsim\\fR under the prefix.\n");
}

static void print_bash(Text *out)
{
    text_puts(out, "_ascsim() {\n    local word=${COMP_WORDS[COMP_CWORD]} words=\n"
                   "    if ((COMP_CWORD == 1)); then\n        words='--help --version");
    for (const Subcommand *s = subcommands; s->name; s++)
        text_printf(out, " %s", s->name);
    text_puts(out, "'\n    elif [[ $word == -* ]]; then\n        case ${COMP_WORDS[1]} in\n");
    for (const Subcommand *s = subcommands; s->name; s++) {
        text_printf(out, "        %s) words='", s->name);
        OptionHelps helps = options_help(out->pool, s->taker);
        vec_each (option, &helps)
            text_printf(out, " %s", option->name);
        text_puts(out, "' ;;\n");
    }
    text_puts(out, "        esac\n    else\n        case ${COMP_WORDS[COMP_CWORD - 1]} in\n"
                   "        --chip) words='a2 a3 950' ;;\n        --device) words='sim npu' ;;\n"
                   "        --auto-sync) words='on off' ;;\n        esac\n    fi\n"
                   "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
                   "complete -o default -F _ascsim ascsim\n");
}

ExitStatus command_manual(Pool *pool, const Options *options)
{
    const char *kind = options->files.len == 1 ? options->files.at[0] : "";
    int which = word_index("man bash", kind, strlen(kind));
    if (which < 0)
        fail(ASC_BAD_INPUT, "ascsim manual prints either man or bash");
    Text text = {.pool = pool};
    (which == 0 ? print_man : print_bash)(&text);
    write_output("-", text_bytes(&text));
    return STATUS_CLEAN;
}
