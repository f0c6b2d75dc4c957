#include "tools/cc/arguments.h"

#include "base/file.h"
#include "frontends/ascendc/toolchain.h"
#include "tools/options.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

enum { ON_HOST = 1, ON_DEVICE = 2, ON_BOTH = 3, MAX_RESPONSE_DEPTH = 8 };

typedef struct {
    Pool *pool;
    Arguments *a;
    const char *word, *value;    /* the value, whether it was joined or not */
    const char *language;        /* of the last -x, or NULL */
    const char *clangs_language; /* and of the last that clang is given */
    unsigned sides;              /* that options are for just now */
    bool all_ascendc;
    const Chip *model;
    Strings late_directories;
} Parser;

void put_for_make(Text *out, const char *path)
{
    for (; *path; path++) {
        text_puts(out, *path == '$' ? "$" : *path == ' ' || *path == '#' ? "\\" : "");
        text_append(out, path, 1);
    }
}

static bool is_among(const char *words, const char *word)
{
    return word_index(words, word, strlen(word)) >= 0;
}

static void add_to(const Parser *p, Strings *list)
{
    strings_add(p->pool, list, p->word, p->value);
}

/* Where an option goes */

static void to_clang(Parser *p)
{
    if (p->sides & ON_HOST)
        add_to(p, &p->a->rest);
}

static void to_host(Parser *p)
{
    if (p->sides & ON_HOST)
        add_to(p, &p->a->job.host_options);
    to_clang(p);
}

static void to_both(Parser *p)
{
    if (p->sides & ON_DEVICE)
        add_to(p, &p->a->job.device_options);
    to_host(p);
}

static void ignore(Parser *p)
{
    (void)p;
}

static void ignore_aloud(Parser *p)
{
    text_printf(&p->a->warnings, "ascsim-cc: warning: %s is not known, and is ignored\n", p->word);
}

static void refuse(Parser *p)
{
    fail(ASC_UNSUPPORTED, "ascsim does not support %s", p->word);
}

static void set_sides(Parser *p)
{
    p->sides = ends_with(p->word, "-end") ? ON_BOTH : strstr(p->word, "host") ? ON_HOST : ON_DEVICE;
}

/* The preprocessor */

static void define(Parser *p)
{
    static const char launchers[] = "GEN_ACLRT=";
    if (starts_with(p->value, launchers))
        p->a->job.launchers = p->value + strlen(launchers);
    else if (starts_with(p->value, "_FORTIFY_SOURCE"))
        to_clang(p);
    else if (p->sides != ON_BOTH)
        to_both(p);
    else {
        vec_push(p->pool, &p->a->job.defines, p->value);
        to_clang(p);
    }
}

static void undefine(Parser *p)
{
    Strings *defines = &p->a->job.defines, kept = {0};
    vec_each (define, defines)
        if (p->sides != ON_BOTH || strcspn(*define, "=(") != strlen(p->value) ||
            !starts_with(*define, p->value))
            vec_push(p->pool, &kept, *define);
    *defines = kept;
    to_both(p);
}

static void search(Parser *p)
{
    bool is_late = is_among("-isystem -idirafter", p->word);
    vec_push(p->pool, is_late ? &p->late_directories : &p->a->job.include_dirs, p->value);
    to_clang(p);
}

static void include(Parser *p)
{
    if (p->sides != ON_BOTH) {
        to_both(p);
        return;
    }
    vec_push(p->pool, &p->a->job.forced_includes, p->value);
    to_clang(p);
}

/* Our headers need C++17. */
static void set_standard(Parser *p)
{
    const char *year = strstr(p->word, "++");
    (year && !is_among("98 03 0x 11 1y 14", year + 2) ? to_both : to_clang)(p);
}

static void shape_rule(Parser *p)
{
    Arguments *a = p->a;
    a->wants_rule |= ends_with(p->word, "MD");
    a->phony |= strcmp(p->word, "-MP") == 0;
    if (strcmp(p->word, "-MF") == 0)
        a->rule_path = p->value;
    else if (p->value) {
        text_puts(&a->rule_targets, a->rule_targets.len ? " " : "");
        (strcmp(p->word, "-MQ") == 0 ? put_for_make : text_puts)(&a->rule_targets, p->value);
    }
    to_clang(p);
}

/* What to make */

static void set_output(Parser *p)
{
    p->a->output = p->value;
}

static void set_goal(Parser *p)
{
    p->a->job.relocatable |= strcmp(p->word, "-dc") == 0;
    p->word = strcmp(p->word, "-dc") == 0 ? "-c" : p->word;
    Goal goal = strcmp(p->word, "-c") == 0              ? GOAL_OBJECTS
                : strcmp(p->word, "-fsyntax-only") == 0 ? GOAL_CHECK
                                                        : GOAL_TEXT;
    p->a->goal = MAX(p->a->goal, goal);
    to_clang(p);
}

static void make_archive(Parser *p)
{
    p->a->goal = MAX(p->a->goal, GOAL_ARCHIVE);
    p->a->job.relocatable = true;
}

static void set_language(Parser *p)
{
    p->language = strcmp(p->value, "none") == 0 ? NULL : p->value;
}

static void set_flag(Parser *p)
{
    p->a->job.device_only |= ends_with(p->word, "-only");
    p->a->job.settings.no_dcache_flush |= ends_with(p->word, "-flush");
    p->a->help |= ends_with(p->word, "-help");
    p->a->version |= ends_with(p->word, "-version");
}

static void link_library(Parser *p)
{
    if (!toolchain_stands_in_for(p->pool, &p->a->job, p->value))
        to_clang(p);
}

/* The chip */

static const char *after_equals(const Parser *p)
{
    const char *equals = strchr(p->word, '=');
    return equals ? equals + 1 : "";
}

static void set_architecture(Parser *p)
{
    enum { CUBE = 1 << CORE_AIC, VECTOR = 1 << CORE_AIV };
    static const struct {
        const char *name;
        const Family *family;
        uint8_t cores;
    } architectures[] = {
        {"dav-2201", &family_a2, 0},
        {"dav-3510", &family_950, 0},
        {"dav-c220", &family_a2, CUBE | VECTOR},
        {"dav-c220-cube", &family_a2, CUBE},
        {"dav-c220-vec", &family_a2, VECTOR},
        {"dav-c310", &family_950, CUBE | VECTOR},
        {"dav-c310-cube", &family_950, CUBE},
        {"dav-c310-vec", &family_950, VECTOR},
    };
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (strcmp(after_equals(p), architectures[i].name) == 0) {
            p->a->job.family = architectures[i].family;
            p->a->job.settings.cores = architectures[i].cores;
            return;
        }
    fail(starts_with(after_equals(p), "dav-") ? ASC_UNSUPPORTED : ASC_BAD_INPUT,
         "%s: ascsim has dav-2201 and dav-3510, or by core dav-c220 and dav-c310, each also with "
         "-vec or -cube",
         p->word);
}

static void set_model(Parser *p)
{
    p->model = chip_find(after_equals(p));
    if (!p->model)
        fail(ASC_UNSUPPORTED, "%s: ascsim has the models of Atlas A2 and A3, and the 950", p->word);
}

static void set_auto_sync(Parser *p)
{
    bool is_off = is_among("off false", after_equals(p));
    if (!is_off && *after_equals(p) && !is_among("on true", after_equals(p)))
        fail(ASC_BAD_INPUT, "%s: expected on or off", p->word);
    p->a->job.settings.no_auto_sync = is_off;
}

/* The first row that fits is taken. In a row of options with values, each is a prefix, and the
 * value is the rest of the word or else the next word. The others are shell patterns. */
// clang-format off
static const struct {
    const char *names;
    bool has_value;
    void (*take)(Parser *);
} table[] = {
    {"--npu-arch=* --cce-aicore-arch=*", false, set_architecture},
    {"--npu-soc=* --cce-soc-version=*", false, set_model},
    {"--cce-auto-sync --cce-auto-sync=*", false, set_auto_sync},
    {"--aicore-only --cce-aicore-only --cce-no-dcache-flush "
     "-help --help --version", false, set_flag},
    {"-lib --cce-build-static-lib", false, make_archive},
    {"--enable-simt --cce-pto-auto-enable --cce-enable-pto-passes --cce-aicpu-*", false, refuse},
    {"--asc-aicore-lang --cce-aicore-lang "
     "--cce-fatobj-link --cce-enable-print --cce-enable-sanitizer --sanitizer --run-mode=* "
     "--cce-disable-* --cce-simd-vf-fusion* --cce-mask-opt --cce-long-call* --cce-pto-enable "
     "--cce-aicore-input-parameter-size=* --cce-enable-overflow-check --cce-soc-core-type=*",
     false, ignore},
    {"--cce-* --asc-*", false, ignore_aloud},
    {"-Xhost-start -Xhost-end -Xaicore-start -Xaicore-end", false, set_sides},
    {"-mllvm", true, ignore},
    {"-c -dc -E -S -M -MM -fsyntax-only", false, set_goal},
    {"-MD -MMD -MP", false, shape_rule},
    {"-MF -MT -MQ", true, shape_rule},
    {"-o", true, set_output},
    {"-x", true, set_language},
    {"-D", true, define},
    {"-U", true, undefine},
    {"-I -iquote -isystem -idirafter", true, search},
    {"-include", true, include},
    {"-l", true, link_library},
    {"-std=*", false, set_standard},
    {"-undef -flto* -fuse-ld=* -f*diagnostics* -fmessage-length=*", false, to_clang},
    {"-w -Wno-* --gcc-toolchain=* --gcc-install-dir=* --sysroot=* -stdlib=* -f*signed-char "
     "-fconstexpr-* -ftemplate-* -fbracket-depth=* -ferror-limit=* -fpermissive -fms-extensions "
     "-f*exceptions -f*rtti", false, to_both},
    {"-Wp,-M* -Wp,*_FORTIFY_SOURCE*", false, to_clang},
    {"-Wp,*", false, to_both},
    {"-imacros -isysroot", true, to_both},
    {"-O* -g* -f* -m* -pthread --coverage", false, to_host},
    {"-L -Xlinker -Xclang -Xassembler -Xpreprocessor -z -u -T -B -target --param --sysroot", true,
     to_clang},
};
// clang-format on

static bool fits(Parser *p, const char *names, bool has_value)
{
    int length;
    const char *at;
    for (uint64_t i = 0; (at = word_at(names, i, &length)); i++) {
        const char *name = pool_copy(p->pool, at, (size_t)length);
        if (has_value ? !starts_with(p->word, name) : fnmatch(name, p->word, 0) != 0)
            continue;
        if (has_value) {
            p->value = p->word[length] ? p->word + length : NULL;
            p->word = name;
        }
        return true;
    }
    return false;
}

/* Returns how many of the words it has used. */
static size_t take_option(Parser *p, const char *const *words, size_t count)
{
    for (size_t row = 0; row < COUNT_OF(table); row++) {
        if (!fits(p, table[row].names, table[row].has_value))
            continue;
        bool takes_next = table[row].has_value && !p->value;
        if (takes_next && count < 2)
            fail(ASC_BAD_INPUT, "%s needs a value", p->word);
        p->value = takes_next ? words[1] : p->value;
        table[row].take(p);
        return 1 + takes_next;
    }
    to_clang(p);
    return 1;
}

static bool is_built(const char *path)
{
    const char *name = path_basename(path);
    return ends_with(name, ".o") || ends_with(name, ".a") || ends_with(name, ".so") ||
           strstr(name, ".so.");
}

static void take_input(Parser *p)
{
    Arguments *a = p->a;
    const char *path = p->word, *language = is_built(path) ? NULL : p->language;
    bool is_ascendc = language ? is_among("asc cce", language)
                               : ends_with(path, ".asc") || ends_with(path, ".cce");
    is_ascendc |= p->all_ascendc && !is_built(path);
    const char *for_clang = language && !is_ascendc ? language : "none";
    if (strcmp(for_clang, p->clangs_language) != 0)
        strings_add(p->pool, &a->rest, "-x", p->clangs_language = for_clang);
    if (is_ascendc)
        vec_push(p->pool, &a->places, a->rest.len);
    vec_push(p->pool, is_ascendc ? &a->job.sources : &a->others, path);
    vec_push(p->pool, &a->rest, path);
}

/* @FILE stands for the words in the file. */
static void expand(Pool *pool, const Strings *words, unsigned depth, Strings *out)
{
    vec_each (word, words) {
        if (**word != '@') {
            vec_push(pool, out, *word);
            continue;
        }
        if (depth == MAX_RESPONSE_DEPTH)
            fail(ASC_BAD_INPUT, "%s: files of options are nested too deeply", *word);
        Strings inner = words_split(pool, (const char *)file_read(pool, *word + 1).at);
        expand(pool, &inner, depth + 1, out);
    }
}

static bool is_defined(const AscendcJob *job, const char *name)
{
    vec_each (define, &job->defines)
        if (starts_with(*define, name) && strcspn(*define, "=") == strlen(name))
            return true;
    vec_each (option, &job->device_options)
        if (strcmp(*option, name) == 0)
            return true;
    return false;
}

/* The architecture wins over the model. */
static void settle(const Parser *p)
{
    AscendcJob *job = &p->a->job;
    strings_append(p->pool, &job->include_dirs, &p->late_directories);
    if (p->model && (!job->family || job->family == p->model->family)) {
        job->family = p->model->family;
        snprintf(job->settings.chip, sizeof job->settings.chip, "%s", p->model->name);
    }
    if (!job->family && job->sources.len)
        text_puts(&p->a->warnings, "ascsim-cc: warning: no --npu-arch is given; taking dav-2201\n");
    job->family = job->family ? job->family : &family_a2;
    if (job->launchers && is_defined(job, "HAVE_WORKSPACE"))
        job->settings.workspace = 1 + is_defined(job, "HAVE_TILING");
}

Arguments *arguments_parse(Pool *pool, const char *home, const Strings *given)
{
    Strings words = {0};
    expand(pool, given, 0, &words);
    Arguments *a = NEW(pool, Arguments);
    *a = (Arguments){.job = {.home = home, .separately = true},
                     .rule_targets.pool = pool,
                     .warnings.pool = pool};
    Parser p = {pool, a, .clangs_language = "none", .sides = ON_BOTH};
    vec_each (word, &words)
        p.all_ascendc |= is_among("--asc-aicore-lang --cce-aicore-lang -lib", *word);
    for (size_t i = 0; i < words.len;) {
        p.word = words.at[i];
        p.value = NULL;
        if (p.word[0] == '-' && p.word[1]) {
            i += take_option(&p, words.at + i, words.len - i);
        } else {
            take_input(&p);
            i++;
        }
    }
    settle(&p);
    return a;
}
