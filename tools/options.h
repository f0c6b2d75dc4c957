/* options.h - the command line. One table gives the parser, the help and what a host program is
 * handed through ASCSIM_OPTIONS. */
#ifndef ASCSIM_TOOLS_OPTIONS_H
#define ASCSIM_TOOLS_OPTIONS_H

#include "base/text.h"
#include "sim/ascsim.h"
#include "traces/policy.h"

/* Who takes an option. A session's options hold for each launch, wherever it is made. */
enum {
    FOR_RUN = 1,
    FOR_BUILD = 2,
    FOR_DIS = 4,
    FOR_TEST = 8,
    FOR_MANUAL = 16,
    FOR_SESSION = 32,
    FOR_VIEW = 64,
    FOR_DOCTOR = 128,
    FOR_FIX = 256,
};

typedef struct {
    Strings words; /* all that were given */
    Strings files, program_args;
    const char *output, *chip, *kernel, *case_name, *save, *journal, *record;
    const char *python, *module, *dump_passes;
    const char *json, *sarif, *junit;
    const char *trace, *trace_cores, *trace_time, *csv;
    const char *screenshot, *size, *keys;
    Strings defines, include_dirs, libraries, args, outs, expects;
    uint64_t blocks, seed, threads, jobs, max_cycles;
    bool has_seed, quiet, help, timeline, auto_schedule;
    bool witness, redundant_sync, prune, in_place;
    const char *suite;
    bool on_card, compare, force;
    double rtol, atol, timeout; /* negative if not given */
    uint64_t shard, shards;
    AscOptions launch;
    Policy policy;
    Strings for_run;   /* those that `ascsim run` takes too, but for reports; values stand apart */
    Strings forwarded; /* the session's options, for another process */
} Options;

/* `command` names the command in messages. */
Options *options_parse(Pool *pool, const Strings *words, unsigned taker, const char *command);

/* Those of ASCSIM_OPTIONS, for a user's program. */
Options *options_from_environment(Pool *pool, unsigned taker);

/* The first file, or the module of -m. */
const char *input_name(const Options *options);

/* Whether an option is given that describes a launch. A program describes its own. */
bool describes_launch(const Options *options);

/* Whether a report goes to standard output, which must then carry nothing else. */
bool reports_to_stdout(const Options *options);

typedef struct {
    const char *name, *value, *help; /* value is "" for a plain switch */
} OptionHelp;

typedef Vec(OptionHelp) OptionHelps;

OptionHelps options_help(Pool *pool, unsigned takers);

/* Words to one string and back. Quotes and backslashes work as in a shell, and nothing else does.
 */
const char *words_join(Pool *pool, const Strings *words);
Strings words_split(Pool *pool, const char *text);

/* As --threads says, or one for each processor. */
unsigned options_threads(const Options *options);

#endif
