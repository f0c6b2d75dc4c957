#include "tools/options.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/process.h"
#include "isa/kernel.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Option Option;

typedef struct {
    Pool *pool;
    Options *options;
    const Option *option;
    const char *value;
} Setting;

struct Option {
    const char *name, *value; /* value is what to call it, or NULL for a plain switch */
    unsigned takers;
    void (*set)(const Setting *);
    size_t field;
    const char *help;
};

static void *field_of(const Setting *s)
{
    return (char *)s->options + s->option->field;
}

#define FIELD_OF(Type, s) ((Type *)field_of(s))

static _Noreturn void bad_value(const Setting *s, const char *wanted)
{
    fail(ASC_BAD_INPUT, "%s %s: expected %s", s->option->name, s->value, wanted);
}

static void set_true(const Setting *s)
{
    *FIELD_OF(bool, s) = true;
}

static void set_string(const Setting *s)
{
    *FIELD_OF(const char *, s) = s->value;
}

static void add_string(const Setting *s)
{
    vec_push(s->pool, FIELD_OF(Strings, s), s->value);
}

static bool read_count(const char **text, uint64_t *count)
{
    char *end;
    errno = 0;
    *count = strtoull(*text, &end, starts_with(*text, "0x") ? 16 : 10);
    bool valid = **text >= '0' && **text <= '9' && errno == 0;
    *text = end;
    return valid;
}

static uint64_t count_between(const Setting *s, uint64_t least, uint64_t greatest)
{
    const char *text = s->value;
    uint64_t count;
    if (!read_count(&text, &count) || *text || count < least || count > greatest)
        bad_value(s,
                  format(s->pool, "a whole number from %" PRIu64 " to %" PRIu64, least, greatest));
    return count;
}

static void set_positive(const Setting *s)
{
    *FIELD_OF(uint64_t, s) = count_between(s, 1, INT64_MAX);
}

/* Limits are the whole process's, so they take effect at once. */
static void set_limit(const Setting *s)
{
    const char *unit = s->value;
    uint64_t count;
    int power = read_count(&unit, &count)
                    ? word_index("B K M G T", *unit ? unit : "B", *unit ? strlen(unit) : 1)
                    : -1;
    if (power < 0 || count == 0 || count > UINT64_MAX >> 10 * power)
        bad_value(s, "a size in bytes, or one such as 512M or 8G");
    limit_set((Limit)s->option->field, count << 10 * power);
}

static void set_blocks(const Setting *s)
{
    s->options->blocks = count_between(s, 1, MAX_BLOCKS);
}

static void set_seed(const Setting *s)
{
    s->options->seed = count_between(s, 0, UINT64_MAX);
    s->options->has_seed = true;
}

static void set_shuffle(const Setting *s)
{
    s->options->launch.shuffle_seed = count_between(s, 0, UINT64_MAX);
    s->options->launch.shuffle = true;
}

static void set_amount(const Setting *s)
{
    char *end;
    double amount = *FIELD_OF(double, s) = strtod(s->value, &end);
    if (end == s->value || *end || !isfinite(amount) || amount < 0)
        bad_value(s, "a number that is not negative");
}

static void set_chip(const Setting *s)
{
    s->options->chip = chip_text(chip_load(s->pool, s->value));
}

static void set_auto_sync(const Setting *s)
{
    int on = word_index("off on", s->value, strlen(s->value));
    if (on < 0)
        bad_value(s, "on or off");
    s->options->launch.auto_sync = on ? ASC_ON : ASC_OFF;
}

static void set_off(const Setting *s)
{
    *FIELD_OF(AscSwitch, s) = ASC_OFF;
}

static void set_device(const Setting *s)
{
    int device = word_index("sim npu", s->value, strlen(s->value));
    if (device < 0)
        bad_value(s, "sim or npu");
    s->options->on_card = device;
}

static void set_severity(const Setting *s)
{
    policy_set_severity(&s->options->policy, s->value);
}

static void set_suppress(const Setting *s)
{
    policy_read_suppressions(&s->options->policy, s->pool, s->value);
}

static void set_shard(const Setting *s)
{
    Options *o = s->options;
    const char *text = s->value;
    const char *total = read_count(&text, &o->shard) && *text == '/' ? text + 1 : "";
    if (!read_count(&total, &o->shards) || *total || o->shard < 1 || o->shard > o->shards)
        bad_value(s, "I/N, with I from 1 to N");
}

#define AT(field) offsetof(Options, field)

enum {
    COMPILING = FOR_RUN | FOR_BUILD | FOR_DIS | FOR_FIX,
    LAUNCHING = FOR_RUN | FOR_TEST | FOR_SESSION,
    JUDGING = LAUNCHING | FOR_FIX,
    READING = COMPILING | LAUNCHING | FOR_VIEW,
    REPORTING = FOR_RUN | FOR_TEST | FOR_FIX,
    TRACING = FOR_RUN | FOR_SESSION | FOR_VIEW,
};

// clang-format off
static const Option table[] = {
    {"-o", "FILE", FOR_BUILD | FOR_DIS | FOR_FIX, set_string, AT(output), "where to write"},
    {"--in-place", NULL, FOR_FIX, set_true, AT(in_place), "change the files themselves"},
    {"--prune", NULL, FOR_FIX, set_true, AT(prune), "also remove sync that is not needed, and narrow PIPE_ALL barriers"},
    {"--suite", "FILE", FOR_FIX, set_string, AT(suite), "prove the result over this suite's cases of the file"},
    {"--chip", "NAME", LAUNCHING | COMPILING, set_chip, 0, "a2 (the default), a3, 950, a model such as 910B4,\nor a chip of your own in FILE.json"},
    {"--kernel", "NAME", COMPILING, set_string, AT(kernel), "which kernel or operator, if the source has several"},
    {"--case", "NAME", COMPILING, set_string, AT(case_name), "which case, if an operator's case file has several"},
    {"-D", "NAME[=VALUE]", COMPILING, add_string, AT(defines), "define a macro, override a .set, or give a Python kernel an argument"},
    {"-I", "DIR", COMPILING, add_string, AT(include_dirs), "search DIR for headers"},
    {"-l", "LIBRARY", COMPILING, add_string, AT(libraries), "link the host program with LIBRARY"},
    {"-m", "MODULE", FOR_RUN, set_string, AT(module), "run a Python module, such as pytest, in place of a file"},
    {"--python", "PROGRAM", COMPILING | FOR_TEST | FOR_DOCTOR, set_string, AT(python), "the interpreter; by default ASCSIM_PYTHON, or else python3"},
    {"--blocks", "N", COMPILING, set_blocks, 0, "how many blocks to launch"},
    {"--arg", "NAME=VALUE", COMPILING, add_string, AT(args), "a number, FILE.npy, or DTYPE[SHAPE] such as f16[64,32]: random,\n"
        "or with :zeros, :iota, :undef, :FILE (raw) or :1,2,3"},
    {"--seed", "N", COMPILING | FOR_TEST, set_seed, 0, "of the random tensors"},
    {"--out", "NAME=FILE", FOR_RUN, add_string, AT(outs), "write a tensor after the run, as .npy or raw"},
    {"--expect", "NAME=FILE", FOR_RUN, add_string, AT(expects), "compare a tensor after the run"},
    {"--rtol", "X", FOR_RUN | FOR_SESSION, set_amount, AT(rtol), "relative tolerance of --expect and --compare"},
    {"--atol", "X", FOR_RUN | FOR_SESSION, set_amount, AT(atol), "absolute tolerance of --expect and --compare"},
    {"--auto-sync", "on|off", LAUNCHING | COMPILING, set_auto_sync, 0, "model the vendor compiler's automatic sync; on for Ascend C"},
    {"--no-dcache-flush", NULL, LAUNCHING | COMPILING, set_off, AT(launch.dcache_flush), "the kernel is built without the closing cache flush"},
    {"--auto-schedule", NULL, LAUNCHING | COMPILING, set_true, AT(auto_schedule), "discard a tile kernel's sync, and schedule it"},
    {"--dump-passes", "DIR", COMPILING | FOR_SESSION, set_string, AT(dump_passes), "write the tile IR after each pass"},
    {"--shuffle", "SEED", LAUNCHING, set_shuffle, 0, "apply effects in a random order that the sync allows"},
    {"--witness", NULL, LAUNCHING, set_true, AT(witness), "rerun each race in the other order, and show what that changes"},
    {"--redundant-sync", NULL, FOR_RUN, set_true, AT(redundant_sync), "if the run is clean, look for sync that it does not need"},
    {"--jitter", "SEED", LAUNCHING, set_positive, AT(launch.jitter_seed), "randomise latencies; only the cycles change"},
    {"--no-timing", NULL, LAUNCHING, set_true, AT(launch.no_timing), "skip the timing model"},
    {"--no-values", NULL, LAUNCHING, set_true, AT(launch.no_values), "compute only what an address or a branch depends on"},
    {"--max-cycles", "N", LAUNCHING, set_positive, AT(max_cycles), "a launch that takes more cycles is an error"},
    {"--max-instructions", "N", JUDGING, set_positive, AT(launch.max_instructions), "give up on a core after this many"},
    {"--max-memory", "SIZE", READING, set_limit, LIMIT_MEMORY, "for tensors and all else; by default, what the machine has"},
    {"--max-file-size", "SIZE", READING, set_limit, LIMIT_FILE, "of an input; 4G by default"},
    {"--max-unpacked", "SIZE", READING, set_limit, LIMIT_UNPACKED, "of a compressed input; 16G by default"},
    {"--max-stack", "SIZE", READING, set_limit, LIMIT_STACK, "of a core, with its constants; 16M by default"},
    {"--threads", "N", LAUNCHING, set_positive, AT(threads), "use at most N host threads; by default, one for each processor"},
    {"--device", "sim|npu", FOR_RUN | FOR_SESSION, set_device, 0, "with npu, each launch is simulated and then made on a real card"},
    {"--compare", NULL, FOR_RUN | FOR_SESSION, set_true, AT(compare), "compare the card's values and time with the simulated ones"},
    {"--force", NULL, FOR_RUN | FOR_SESSION, set_true, AT(force), "launch on the card even what would hang it"},
    {"--save", "DIR", FOR_RUN | FOR_SESSION, set_string, AT(save), "keep each launch as a self-contained .bin"},
    {"--json", "FILE", REPORTING, set_string, AT(json), "write a JSON report; - is standard output"},
    {"--sarif", "FILE", REPORTING, set_string, AT(sarif), "write a SARIF report, for code scanning"},
    {"--junit", "FILE", FOR_RUN | FOR_TEST, set_string, AT(junit), "write a JUnit report"},
    {"--trace", "FILE", FOR_RUN, set_string, AT(trace), "write the timeline as Chrome trace JSON (.json, .json.gz),\n"
        "or as a picture (.svg)"},
    {"--timeline", NULL, FOR_RUN, set_true, AT(timeline), "draw the timeline in the terminal"},
    {"--trace-cores", "LIST", TRACING, set_string, AT(trace_cores), "keep only these cores on the timeline, such as aic0,aiv0-3"},
    {"--trace-time", "FROM:TO", TRACING, set_string, AT(trace_time), "keep only these cycles, or microseconds as in 2us:5us"},
    {"--csv", "FILE", FOR_RUN, set_string, AT(csv), "write each core's busy times, as the profiler's PipeUtilization"},
    {"--screenshot", "FILE", FOR_VIEW, set_string, AT(screenshot), "write a PNG and open no window"},
    {"--size", "WxH", FOR_VIEW, set_string, AT(size), "of the window or the screenshot, in pixels"},
    {"--keys", "KEYS", FOR_VIEW, set_string, AT(keys), "press these first: 'n' shows a finding, 'c' the critical path"},
    {"--werror", NULL, JUDGING, set_true, AT(policy.werror), "treat warnings as errors"},
    {"--severity", "RULE=LEVEL", JUDGING, set_severity, 0, "error, warning, note or off"},
    {"--suppress", "FILE", JUDGING, set_suppress, 0, "read suppressions: RULE FILE[:LINE] REASON on each line"},
    {"--quiet", NULL, LAUNCHING, set_true, AT(quiet), "print findings and the verdict only"},
    {"--jobs", "N", FOR_TEST, set_positive, AT(jobs), "cases to run at once; one for each processor by default"},
    {"--shard", "I/N", FOR_TEST, set_shard, 0, "run only every Nth case, starting with case I"},
    {"--timeout", "SECONDS", LAUNCHING, set_amount, AT(timeout), "for each case of a suite that sets none (300), or launch on a card (5)"},
    {"--help", NULL, COMPILING | FOR_TEST | FOR_VIEW | FOR_MANUAL | FOR_DOCTOR, set_true, AT(help), "print this"},
    {"--journal", "FILE", FOR_SESSION, set_string, AT(journal), NULL},
    {"--record", "DIR", FOR_SESSION, set_string, AT(record), NULL},
};
// clang-format on

/* Finds the option that a word starts with, and any value joined to it: --name=VALUE or -DVALUE. */
static const Option *find(const char *word, const char **joined)
{
    word = strcmp(word, "-h") == 0 ? "--help" : word;
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (!starts_with(word, option->name))
            continue;
        const char *rest = word + strlen(option->name);
        bool is_short = option->name[1] != '-';
        *joined = !*rest ? NULL : rest + !is_short;
        if (!*rest || (option->value && (is_short || *rest == '=')))
            return option;
    }
    return NULL;
}

/* The other process may change its directory. */
static void forward(const Setting *s)
{
    char directory[PATH_MAX];
    const char *value = s->option->set == set_chip ? s->options->chip : s->value;
    bool is_path = value && word_index("FILE DIR", s->option->value, strlen(s->option->value)) >= 0;
    if (is_path && getcwd(directory, sizeof directory))
        value = path_join(s->pool, directory, value);
    strings_add(s->pool, &s->options->forwarded, s->option->name, value);
}

static void reject_conflicts(const Options *o)
{
    const char *needs_values = o->outs.len      ? "--out"
                               : o->expects.len ? "--expect"
                               : o->witness     ? "--witness"
                                                : NULL;
    if (o->witness && o->launch.shuffle)
        fail(ASC_BAD_INPUT, "--witness chooses the order itself, and cannot go with --shuffle");
    if (o->launch.no_values && needs_values)
        fail(ASC_BAD_INPUT, "%s needs the values that --no-values skips", needs_values);
    if (o->redundant_sync && o->save)
        fail(ASC_BAD_INPUT, "--redundant-sync cannot go with --save");
    if ((o->compare || o->force) && !o->on_card)
        fail(ASC_BAD_INPUT, "--compare and --force are for --device npu");
    if (o->on_card && o->launch.no_values)
        fail(ASC_BAD_INPUT, "--no-values cannot go with --device npu");
    if (o->in_place && o->output)
        fail(ASC_BAD_INPUT, "--in-place cannot go with -o");
    const struct {
        const char *name;
        bool given;
    } timed[] = {
        {"--trace", o->trace},
        {"--timeline", o->timeline},
        {"--trace-cores", o->trace_cores},
        {"--trace-time", o->trace_time},
        {"--csv", o->csv},
        {"--max-cycles", o->max_cycles},
    };
    for (size_t i = 0; i < COUNT_OF(timed); i++)
        if (o->launch.no_timing && timed[i].given)
            fail(ASC_BAD_INPUT, "%s needs the cycles that --no-timing skips", timed[i].name);
}

Options *options_parse(Pool *pool, const Strings *words, unsigned taker, const char *command)
{
    Options *options = NEW(pool, Options);
    options->words = *words;
    options->rtol = options->atol = options->timeout = -1;
    for (size_t i = 0; i < words->len; i++) {
        const char *word = words->at[i];
        if (strcmp(word, "--") == 0 && (taker & COMPILING)) {
            while (++i < words->len)
                vec_push(pool, &options->program_args, words->at[i]);
            break;
        }
        if (word[0] != '-' || !word[1]) {
            vec_push(pool, &options->files, word);
            continue;
        }
        Setting s = {pool, options, NULL, NULL};
        if (!(s.option = find(word, &s.value)) || !(s.option->takers & taker))
            fail(ASC_BAD_INPUT, "%s has no option %s; see `ascsim --help`", command, word);
        if (s.option->value && !s.value && ++i == words->len)
            fail(ASC_BAD_INPUT, "%s needs a value: %s %s", word, word, s.option->value);
        s.value = s.option->value && !s.value ? words->at[i] : s.value;
        s.option->set(&s);
        if (s.option->takers & FOR_SESSION)
            forward(&s);
        if (s.option->takers & FOR_RUN && s.option->takers != REPORTING)
            strings_add(pool, &options->for_run, s.option->name, s.value);
    }
    reject_conflicts(options);
    return options;
}

Options *options_from_environment(Pool *pool, unsigned taker)
{
    const char *text = getenv("ASCSIM_OPTIONS");
    Strings words = words_split(pool, text ? text : "");
    Options *options = options_parse(pool, &words, taker, "ASCSIM_OPTIONS");
    if (options->files.len > 0)
        fail(ASC_BAD_INPUT, "ASCSIM_OPTIONS: %s is not an option", options->files.at[0]);
    return options;
}

const char *input_name(const Options *options)
{
    return options->module ? options->module : options->files.at[0];
}

bool describes_launch(const Options *o)
{
    return o->blocks || o->args.len || o->outs.len || o->expects.len || o->kernel;
}

bool reports_to_stdout(const Options *options)
{
    const char *paths[] = {options->json, options->sarif, options->junit, options->trace,
                           options->csv};
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        count += paths[i] && strcmp(paths[i], "-") == 0;
    if (count > 1)
        fail(ASC_BAD_INPUT, "only one report can go to standard output");
    return count > 0;
}

OptionHelps options_help(Pool *pool, unsigned takers)
{
    OptionHelps helps = {0};
    for (const Option *option = table; option < table + COUNT_OF(table); option++)
        if (option->takers & takers && option->help)
            vec_push(pool, &helps,
                     (OptionHelp){option->name, option->value ? option->value : "", option->help});
    return helps;
}

const char *words_join(Pool *pool, const Strings *words)
{
    Text text = {.pool = pool};
    vec_each (word, words) {
        text_puts(&text, text.len ? " " : "");
        bool plain = **word && !strpbrk(*word, " \t\n\"'\\[]*?$&|;<>()`#~!{}");
        text_puts(&text, plain ? "" : "'");
        for (const char *c = *word; *c; c++)
            text_append(&text, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
        text_puts(&text, plain ? "" : "'");
    }
    return text_string(&text);
}

Strings words_split(Pool *pool, const char *text)
{
    Strings words = {0};
    while (*(text += strspn(text, " \t\n"))) {
        Text word = {.pool = pool};
        for (char quote = 0; *text && (quote || !strchr(" \t\n", *text)); text++) {
            if (quote ? *text == quote : *text == '"' || *text == '\'') {
                quote = quote ? 0 : *text;
                continue;
            }
            text += *text == '\\' && quote != '\'' && text[1];
            text_append(&word, text, 1);
        }
        vec_push(pool, &words, text_string(&word));
    }
    return words;
}

unsigned options_threads(const Options *options)
{
    return (unsigned)MIN(options->threads ? options->threads : processor_count(), UINT_MAX);
}
