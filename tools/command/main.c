/* main.c - picks the subcommand, and turns a failure into a message and an exit status. */
#include "isa/assembly.h"
#include "tools/command/manual.h"
#include "tools/reports.h"
#include "tools/terminal.h"
#include "traces/explain.h"

#include <string.h>

static ExitStatus command_explain(Pool *pool, const Options *options)
{
    Text text = {.pool = pool};
    if (options->files.len == 0)
        print_rule_list(&text);
    vec_each (name, &options->files) {
        Rule rule = rule_named(*name, strlen(*name));
        if (strcmp(*name, "all") == 0)
            print_rules_page(&text);
        else if (rule == RULE_COUNT)
            fail(ASC_BAD_INPUT, "there is no rule '%s'; `ascsim explain` lists them", *name);
        else
            print_explanation(&text, rule);
    }
    write_output("-", text_bytes(&text));
    return STATUS_CLEAN;
}

static ExitStatus command_isa(Pool *pool, const Options *options)
{
    (void)options;
    Text text = {.pool = pool};
    print_reference(&text);
    write_output("-", text_bytes(&text));
    return STATUS_CLEAN;
}

const Subcommand subcommands[] = {
    {"run", "FILE [options] [-- ARGS]",
     "check and compute a .bin, .s, .asc, .cpp, .cce, .py, .tile or operator project", FOR_RUN,
     command_run},
    {"build", "FILE -o kernel.bin", "compile, storing --blocks and --arg as the default launch",
     FOR_BUILD, command_build},
    {"dis", "kernel.bin", "print assembly that builds back to the same file", FOR_DIS, command_dis},
    {"emit", "kernel.bin -o OUT.cce", "print CCE C, for the vendor's compiler", FOR_DIS,
     command_emit},
    {"fix", "FILE [-o OUT] [--prune]", "repair the sync within a core; without -o, print a diff",
     FOR_FIX, command_fix},
    {"test", "SUITE", "run many kernels and shapes, for CI", FOR_TEST, command_test},
    {"view", "TRACE...", "explore timelines in a window, one above the other", FOR_VIEW,
     command_view},
    {"explain", "[RULE]", "list the rules, or explain one", FOR_MANUAL, command_explain},
    {"isa", "", "print the instruction reference", FOR_MANUAL, command_isa},
    {"manual", "man|bash", "print the manual page, or completion for bash", FOR_MANUAL,
     command_manual},
    {"doctor", "", "list which parts are usable, and what the others need", FOR_DOCTOR,
     command_doctor},
    {0},
};

static ExitStatus help(Pool *pool, const Subcommand *only)
{
    Text text = {.pool = pool};
    print_help(&text, only);
    write_output("-", text_bytes(&text));
    return STATUS_CLEAN;
}

typedef struct {
    Pool *pool;
    int argc;
    char **argv;
    ExitStatus status;
} Invocation;

static ExitStatus dispatch(Pool *pool, const char *name, const Strings *words)
{
    if (word_index("--help -h help", name, strlen(name)) >= 0)
        return help(pool, NULL);
    if (strcmp(name, "--version") == 0) {
        const char *version = "ascsim " ASC_VERSION "\n";
        write_output("-", (Bytes){(const uint8_t *)version, strlen(version)});
        return STATUS_CLEAN;
    }
    for (const Subcommand *s = subcommands; s->name; s++) {
        if (strcmp(name, s->name) == 0) {
            const Options *options =
                options_parse(pool, words, s->taker, format(pool, "ascsim %s", name));
            if (options->help)
                return help(pool, s);
            if (!*s->usage && options->files.len > 0)
                fail(ASC_BAD_INPUT, "%s: ascsim %s takes no argument", options->files.at[0], name);
            return s->run(pool, options);
        }
    }
    fail(ASC_BAD_INPUT, "there is no command '%s'; see `ascsim --help`", name);
}

static void invoke(void *context)
{
    Invocation *in = context;
    in->pool = pool_new(NULL);
    if (in->argc < 2)
        fail(ASC_BAD_INPUT, "no command was given; try `ascsim run FILE` or `ascsim --help`");
    Strings words = {0};
    for (int i = 2; i < in->argc; i++)
        vec_push(in->pool, &words, in->argv[i]);
    in->status = dispatch(in->pool, in->argv[1], &words);
}

int main(int argc, char **argv)
{
    Invocation in = {.argc = argc, .argv = argv};
    AscError error;
    if (guard(&error, invoke, &in) != ASC_OK)
        in.status = say_failure("ascsim", &error);
    pool_free(in.pool);
    return (int)in.status;
}
