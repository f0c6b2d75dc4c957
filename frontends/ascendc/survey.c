#include "frontends/ascendc/survey.h"

#include "base/file.h"
#include "base/map.h"
#include "frontends/ascendc/bodies.h"
#include "frontends/ascendc/dialect.h"
#include "frontends/ascendc/toolchain.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ON_AIC = 1 << CORE_AIC, ON_AIV = 1 << CORE_AIV };

/* What a name stands for, itself or as a macro. */
enum {
    ROLE_GLOBAL = 1,
    ROLE_AICORE = 2,
    ROLE_VECTOR = 4,
    ROLE_CUBE = 8,
    ROLE_TYPE = 16,
    ROLE_HOST = 32,     /* a function so marked has a body that the host may need */
    ROLE_AT_TIMES = 64, /* a macro with a definition that has no qualifier */
    ROLE_CODE = 128,    /* a macro with whole statements */
    ROLE_VARIES = ROLE_AT_TIMES | ROLE_CODE,
};

typedef struct {
    const char *path;
    Bytes original;
    char *text; /* a copy to respell, which the tokens point into */
    Tokens tokens;
} File;

typedef struct {
    Pool *pool;
    const AscendcJob *job;
    Vec(File) files;
    Strings directories;            /* to search */
    Map seen;                       /* device and inode */
    Vec(const Token *) definitions; /* the name in each #define */
    Map chosen_by_pass;             /* of those, the ones under an #if that tests for the device */
    Map roles;                      /* of names */
    size_t unqualified_kernels, vector_statements;
    Survey result;
} Surveyor;

static const char define_prefix[] = "#define ";

/* [aicore] */

static void overwrite(const Token *first, const Token *last, const char *name)
{
    char *at = (char *)first->at;
    memset(at, ' ', (size_t)(last->at + last->len - at));
    for (size_t i = 0; name[i]; i++)
        at[i + 1] = name[i];
}

/* What follows the brackets tells a qualifier from a subscript. The names are in prelude.h. */
static void respell_brackets(const Tokens *tokens)
{
    vec_each (open, tokens) {
        if (!token_is(open, "[") || !token_among(open + 1, "aicore host"))
            continue;
        bool is_pair = token_is(open + 2, ",") && token_among(open + 3, "aicore host");
        const Token *close = open + (is_pair ? 4 : 2);
        if (!token_is(close, "]") || close->line != open->line ||
            (close[1].kind == TOKEN_SYMBOL && !token_among(close + 1, ":: ~")))
            continue;
        if (is_pair || token_is(open + 1, "aicore"))
            overwrite(open, close, is_pair ? "__hostcore" : "__core");
    }
}

/* Files */

static void add_text(Surveyor *s, const char *path, Bytes original)
{
    File file = {path, original, pool_copy(s->pool, original.at, original.len), {0}};
    Bytes text = {(const uint8_t *)file.text, original.len};
    Tokens before = lex(s->pool, text);
    respell_brackets(&before);
    respell_dialect(&before);
    pool_release(before.at);
    file.tokens = lex(s->pool, text);
    vec_push(s->pool, &s->files, file);
    digest_string(&s->result.digest, path);
    digest_bytes(&s->result.digest, original);
}

/* Returns whether there is such a file. */
static bool add_file(Surveyor *s, const char *path)
{
    vec_each (text, &s->job->texts)
        if (strcmp(text->path, path) == 0)
            return true;
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) || access(path, R_OK) != 0)
        return false;
    uint64_t identity[] = {info.st_dev, info.st_ino};
    if ((*map_slot(&s->seen, identity, sizeof identity))++ == 0)
        add_text(s, path, file_read(s->pool, path));
    return true;
}

static void add_from_directories(Surveyor *s, const char *name)
{
    vec_each (directory, &s->directories)
        if (add_file(s, path_join(s->pool, *directory, name)))
            return;
}

/* Of our own headers; the others are plain C++. */
static bool is_for_kernels(const char *name)
{
    return word_index("kernel_operator.h ascsim basic_api adv_api reg_api c_api utils", name,
                      strcspn(name, "/")) >= 0;
}

static void follow_include(Surveyor *s, const char *includer, const Token *target)
{
    Pool *pool = s->pool;
    if (target->kind == TOKEN_NAME) { /* a macro, so anything may be included */
        s->result.cores = ON_AIC | ON_AIV;
        s->result.is_unpredictable = true;
        return;
    }
    bool is_quoted = target->at[0] == '"';
    if (!is_quoted && target->at[0] != '<')
        return;
    const char *name = pool_copy(pool, target->at + 1, strcspn(target->at + 1, "\">\n"));
    if (is_quoted && add_file(s, path_join(pool, path_dirname(pool, includer), name)))
        return;
    if (file_exists(format(pool, "%s/include/%s", s->job->home, name))) {
        s->result.is_ascendc |= is_for_kernels(name);
        s->result.includes_api |=
            strcmp(name, "kernel_operator.h") == 0 || starts_with(name, "adv_api/");
        return;
    }
    add_from_directories(s, name);
}

static bool opens_directive(const Token *token, const char *name)
{
    return token->kind == TOKEN_DIRECTIVE && token_is(token + 1, name);
}

static void gather_files(Surveyor *s, const char *path)
{
    vec_each (define, &s->job->defines) {
        char *line = format(s->pool, "%s%s", define_prefix, *define);
        add_text(s, NULL, (Bytes){(const uint8_t *)line, strlen(line)});
    }
    size_t first = s->files.len;
    vec_each (text, &s->job->texts)
        add_text(s, text->path, text->content);
    vec_each (name, &s->job->forced_includes)
        if (!add_file(s, *name))
            add_from_directories(s, *name);
    if (!add_file(s, path)) {
        file_read(s->pool, path); /* for its message */
        fail(ASC_BAD_INPUT, "%s is not a regular file", path);
    }
    for (size_t i = first; i < s->files.len; i++) {
        File file = s->files.at[i];
        vec_each (token, &file.tokens)
            if (opens_directive(token, "include") ||
                (token_is(token, "__has_include") && token_is(token + 1, "(")))
                follow_include(s, file.path, token + 2);
            else if (opens_directive(token, "define") || opens_directive(token, "undef"))
                vec_push(s->pool, &s->result.macros, pool_copy(s->pool, token[2].at, token[2].len));
    }
}

/* Macros */

static unsigned role(const Surveyor *s, const Token *token)
{
    const uint64_t *found =
        token->kind == TOKEN_NAME ? map_find(&s->roles, token->at, token->len) : NULL;
    return found ? (unsigned)*found : 0;
}

/* A definition can be told to have no qualifier only once all qualifiers are known. That counts
 * only if the pass chooses it, and not if it is for some other compiler. */
static bool learn_macro(Surveyor *s, const Token *name, bool qualifiers_known)
{
    unsigned known = role(s, name), roles = 0;
    for (const Token *token = name + 1; token->kind != TOKEN_END; token++)
        roles |= role(s, token) | (token_among(token, "{ ;") ? ROLE_CODE : 0);
    if (qualifiers_known && known && !(roles & (ROLE_GLOBAL | ROLE_AICORE)) &&
        map_find(&s->chosen_by_pass, &name->at, sizeof name->at))
        roles |= ROLE_AT_TIMES;
    if (roles & ~known)
        *map_slot(&s->roles, name->at, name->len) = known | roles;
    return roles & ~known;
}

static void learn_macros(Surveyor *s, bool qualifiers_known)
{
    for (bool learnt = true; learnt;) {
        learnt = false;
        vec_each (name, &s->definitions)
            learnt |= learn_macro(s, *name, qualifiers_known);
    }
}

static bool tests_the_pass(const Token *directive)
{
    if (!token_among(directive + 1, "if ifdef ifndef elif"))
        return false;
    for (const Token *token = directive; token->kind != TOKEN_END; token++)
        if (starts_with(token->at, "__NPU_") || starts_with(token->at, "__DAV_") ||
            token_among(token, "__CCE_AICORE__ __CCE_IS_AICORE__"))
            return true;
    return false;
}

static void gather_definitions(Surveyor *s, const File *file)
{
    int depth = 0; /* of conditionals, from the outermost that tests the pass */
    vec_each (token, &file->tokens) {
        if (token->kind != TOKEN_DIRECTIVE)
            continue;
        if (token_is(token + 1, "define") && token[2].kind == TOKEN_NAME) {
            vec_push(s->pool, &s->definitions, token + 2);
            if (depth > 0)
                map_slot(&s->chosen_by_pass, &token[2].at, sizeof token->at);
        } else if (depth == 0) {
            depth = tests_the_pass(token);
        } else {
            depth += token_among(token + 1, "if ifdef ifndef") - token_is(token + 1, "endif");
        }
    }
}

static void learn_roles(Surveyor *s)
{
    static const struct {
        const char *name;
        unsigned roles;
    } keywords[] = {
        {"__global__", ROLE_GLOBAL}, {"__aicore__", ROLE_AICORE},
        {"__core", ROLE_AICORE},     {"__vector__", ROLE_VECTOR},
        {"__cube__", ROLE_CUBE},     {"__mix__", ROLE_CUBE | ROLE_VECTOR},
        {"void", ROLE_TYPE},         {"__host__", ROLE_HOST},
        {"__hostcore", ROLE_HOST},   {"__host_aicore__", ROLE_HOST},
        {"constexpr", ROLE_HOST},    {"__anytime", ROLE_HOST},
    };
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        *map_slot(&s->roles, keywords[i].name, strlen(keywords[i].name)) = keywords[i].roles;
    vec_each (file, &s->files)
        gather_definitions(s, file);
    learn_macros(s, false);
    learn_macros(s, true);
}

/* Kernels */

/* The next of a declaration's specifiers in a direction, past the arguments of one; or NULL. */
static const Token *next_specifier(const Token *token, int step)
{
    static const char with_arguments[] = "__attribute__ __mix__ __schedmode__ __launch_bounds__";
    bool skips = step > 0 ? token_among(token, with_arguments) : token_is(token - 1, ")");
    token += step;
    for (int depth = 0; skips && token->kind != TOKEN_END; token += step) {
        depth += token_is(token, "(") - token_is(token, ")");
        skips = depth != 0;
    }
    if (step < 0 && token_is(token + 1, "(") && !token_among(token, with_arguments))
        return NULL;
    bool is_word = token->kind == TOKEN_NAME || token->kind == TOKEN_LITERAL;
    return is_word && !token_is(token - 1, "define") ? token : NULL;
}

static void examine_kernel(Surveyor *s, const Token *global)
{
    unsigned roles = role(s, global);
    for (int step = -1; step <= 1; step += 2)
        for (const Token *token = global; (token = next_specifier(token, step));) {
            roles |= role(s, token);
            if ((role(s, token) & ~(ROLE_HOST | ROLE_VARIES)) == ROLE_AICORE)
                overwrite(token, token, "");
        }
    s->result.cores |= (roles & ROLE_CUBE ? ON_AIC : 0) | (roles & ROLE_VECTOR ? ON_AIV : 0);
    s->unqualified_kernels += !(roles & (ROLE_CUBE | ROLE_VECTOR));
}

/* Clang lets a device function initialise a global constant only if the host has it too. */
static void examine_constexpr(const Surveyor *s, const Token *keyword)
{
    unsigned roles = 0;
    const Token *last = keyword;
    for (int step = -1; step <= 1; step += 2)
        for (const Token *token = keyword; (token = next_specifier(token, step)); last = token)
            roles |= role(s, token);
    while (last->kind != TOKEN_END && !token_among(last, "( = ; {"))
        last++; /* past a qualified or templated return type */
    if ((roles & ~ROLE_VARIES) == ROLE_AICORE && token_is(last, "("))
        memcpy((char *)keyword->at, "__anytime", keyword->len);
}

static void examine_token(Surveyor *s, const Token *token)
{
    if (role(s, token) & (ROLE_GLOBAL | ROLE_AICORE) || token_is(token, "<<<") ||
        token_among(token, "__gm__ __hostcore __host_aicore__"))
        s->result.is_ascendc = true;
    if (role(s, token) & ROLE_GLOBAL && !token_is(token - 1, "define"))
        examine_kernel(s, token);
    else if (token_among(token, "KERNEL_TYPE_AIV_ONLY KERNEL_TYPE_MIX_AIV_1_0"))
        s->vector_statements++;
    else if (token_is(token, "constexpr"))
        examine_constexpr(s, token);
    else if (token_is(token, "main") && token_is(token + 1, "("))
        s->result.mentions_main = true;
    else if (token_among(token, "__DATE__ __TIME__ __TIMESTAMP__"))
        s->result.is_unpredictable = true;
}

/* The host's copy */

static bool host_needs(const Surveyor *s, const Token *qualifier, Body body, bool deduces)
{
    unsigned roles = 0;
    for (const Token *token = qualifier; (token = next_specifier(token, -1));)
        roles |= role(s, token);
    for (const Token *token = qualifier; token < body.open; token++)
        roles |= token_is(token, "auto") && deduces ? ROLE_HOST : role(s, token);
    return roles & ROLE_HOST;
}

/* If a macro supplies a function's body, the braces that follow are the next function's. */
static bool is_anothers(const Surveyor *s, const Token *qualifier, Body body)
{
    for (const Token *token = qualifier + 1; token < body.open; token++) {
        if (!(role(s, token) & ROLE_CODE))
            continue;
        const Token *next = (token_is(token + 1, "(") ? token_partner(token + 1, 1) : token) + 1;
        if (next->kind == TOKEN_NAME ? !token_among(next, "const noexcept override final")
                                     : token_among(next, "~ [ :: :"))
            return true;
    }
    return false;
}

/* A macro does not count if it may be empty for the host. */
static bool marks_device_code(const Surveyor *s, const Token *token)
{
    return token_among(token, "__global__ __aicore__ __core __simd_vf__ __simd_callee__") ||
           (role(s, token) & (ROLE_GLOBAL | ROLE_AICORE) && !(role(s, token) & ROLE_VARIES));
}

static const char *without_device_bodies(const Surveyor *s, const File *file, bool deduces)
{
    char *copy = pool_copy(s->pool, file->text, file->original.len);
    bool in_directive = false;
    vec_each (token, &file->tokens) {
        in_directive = token->kind == TOKEN_DIRECTIVE || (in_directive && token->kind != TOKEN_END);
        if (in_directive || !marks_device_code(s, token))
            continue;
        Body body = body_after(token);
        if (body.open && !is_anothers(s, token, body) && !host_needs(s, token, body, deduces))
            body_blank(body, file->text, copy);
    }
    return copy;
}

/* Functions that deduce their type keep their bodies if a declaration may depend on that type. */
static const char *text_for_host(const Surveyor *s, const File *file)
{
    const char *text = ascendc_is_source(file->path) ? without_device_bodies(s, file, false) : NULL;
    return text && !strstr(text, "decltype") ? text : without_device_bodies(s, file, true);
}

static void note_changes(Surveyor *s, const File *file)
{
    size_t size = file->original.len;
    Bytes device = {(const uint8_t *)file->text, size};
    Bytes host = {(const uint8_t *)text_for_host(s, file), size};
    if (memcmp(host.at, file->original.at, size) != 0 || !file_exists(file->path))
        vec_push(s->pool, &s->result.files, (Respelling){file->path, file->original, device, host});
}

Survey survey_source(Pool *pool, const AscendcJob *job, const char *path)
{
    Surveyor s = {.pool = pool, .job = job, .seen.pool = pool, .roles.pool = pool};
    s.chosen_by_pass.pool = pool;
    Strings aliases = toolchain_aliases(pool, job);
    strings_append(pool, &s.directories, &job->include_dirs);
    strings_append(pool, &s.directories, &aliases);
    strings_append(pool, &s.result.forced_includes, &job->forced_includes);
    gather_files(&s, path);
    learn_roles(&s);
    vec_each (file, &s.files) {
        vec_each (token, &file->tokens)
            if (token->kind != TOKEN_END)
                examine_token(&s, token);
        if (file->path)
            note_changes(&s, file);
        else
            vec_push(pool, &s.result.defines, file->text + strlen(define_prefix));
    }
    if (s.unqualified_kernels > 0)
        s.result.cores |= s.unqualified_kernels > s.vector_statements ? ON_AIC | ON_AIV : ON_AIV;
    s.result.is_ascendc |=
        job->separately || s.result.cores || ends_with(path, ".asc") || ends_with(path, ".cce");
    if (job->host_only) {
        s.result.is_ascendc = s.result.includes_api = false;
        s.result.cores = 0;
    }
    return s.result;
}
