#include "frontends/operator/project.h"

#include "base/file.h"

#include <ctype.h>
#include <string.h>

static char *spelling(Pool *pool, const Token *token)
{
    return pool_copy(pool, token->at, token->len);
}

/* AddCustom is add_custom. */
static bool is_same_name(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "_");
        b += strspn(b, "_");
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b) || !*a)
            return !*a && !*b;
    }
}

static bool is_call(const Token *token)
{
    return token->kind == TOKEN_NAME && token_is(token + 1, "(") && !token_is(token - 1, "define");
}

static bool has_token(const Tokens *tokens, const char *words)
{
    vec_each (token, tokens)
        if (token_among(token, words))
            return true;
    return false;
}

/* The operator */

static const char *home_of(Pool *pool, const char *definition)
{
    const char *home = NULL;
    for (const char *at = definition; (at = strchr(at, '/')); at++)
        if (starts_with(at, "/op_host/") || starts_with(at, "/ophost/"))
            home = pool_copy(pool, definition, (size_t)(at - definition));
    return home ? home : path_dirname(pool, definition);
}

Project *project_open(Pool *pool, const char *directory, const char *name)
{
    Project *project = NEW(pool, Project);
    *project = (Project){pool, .tree = tree_new(pool, directory)};
    Strings files = tree_list(project->tree, project->tree->root);
    Text types = {.pool = pool};
    size_t matches = 0;
    vec_each (path, &files) {
        if (!ascendc_is_source(*path) || !tree_mentions(project->tree, *path, "OP_ADD"))
            continue;
        vec_each (token, tree_tokens(project->tree, *path)) {
            if (!is_call(token) || !token_is(token, "OP_ADD") || token[2].kind != TOKEN_NAME)
                continue;
            const char *type = spelling(pool, token + 2);
            text_printf(&types, " %s", type);
            if ((name && !is_same_name(name, type)) || (matches && !strcmp(type, project->type)))
                continue;
            project->type = type;
            project->definition = *path;
            matches++;
        }
    }
    if (types.len == 0)
        fail(ASC_BAD_INPUT,
             "%s is a directory, and no operator project: no source in it has OP_ADD", directory);
    if (matches == 0)
        fail(ASC_BAD_INPUT, "%s: there is no operator %s; it has%s", directory, name, types.at);
    if (matches > 1)
        fail(ASC_BAD_INPUT, "%s: choose one operator with --kernel:%s", directory, types.at);
    project->home = home_of(pool, project->definition);
    project->files = tree_list(project->tree, project->home);
    return project;
}

/* Chips */

const char *chip_config_names(const Chip *chip)
{
    if (chip->family == &family_950)
        return ",ascend950,ascend910_95,";
    return starts_with(chip->name, "910_93") ? ",ascend910_93,ascend910b,"
                                             : ",ascend910b,ascend910_93,";
}

bool project_suits(const Project *project, const Family *family)
{
    return has_token(tree_tokens(project->tree, project->definition),
                     family == &family_950 ? "\"ascend950\" \"ascend910_95\""
                                           : "\"ascend910b\" \"ascend910_93\"");
}

/* Libraries keep each chip's code under a name such as arch35. */
static bool is_for_another(const Project *project, const char *path, const Family *family)
{
    const char *own = family == &family_950 ? "35" : "22 32";
    const char *at = path + (starts_with(path, project->home) ? strlen(project->home) : 0);
    while ((at = strstr(at, "arch"))) {
        bool starts_word = !isalpha((unsigned char)at[-1]);
        at += strlen("arch");
        if (starts_word && strspn(at, "0123456789") == 2)
            return word_index(own, at, 2) < 0;
    }
    return false;
}

/* The host's sources */

static bool names_type(const Project *project, const Token *token)
{
    const char *text = token->at + (token->kind == TOKEN_LITERAL);
    size_t length = strlen(project->type);
    return token->kind != TOKEN_END && starts_with(text, project->type) &&
           !isalnum((unsigned char)text[length]);
}

static Purpose purpose_of(const Project *project, const Tokens *tokens)
{
    Purpose purpose = FOR_NOTHING;
    vec_each (token, tokens) {
        if (token_is(token, "__global__"))
            return FOR_NOTHING;
        if (!is_call(token) || !names_type(project, token + 2))
            continue;
        const char *macro = spelling(project->pool, token);
        bool implements = starts_with(macro, "IMPL_OP");
        if ((implements && has_token(tokens, "Tiling")) ||
            (starts_with(macro, "REGISTER_") &&
             (strstr(macro, "TILING") || strstr(macro, "CONFIG"))))
            purpose = FOR_TILING;
        else if (implements && !purpose && has_token(tokens, "InferShape InferDataType"))
            purpose = FOR_INFERENCE;
    }
    return purpose;
}

Strings project_host_sources(const Project *project, const Family *family, Purpose purpose)
{
    Strings sources = {0};
    vec_each (path, &project->files)
        if (ascendc_is_source(*path) && strcmp(*path, project->definition) != 0 &&
            !is_for_another(project, *path, family) &&
            tree_mentions(project->tree, *path, project->type) &&
            purpose_of(project, tree_tokens(project->tree, *path)) == purpose)
            vec_push(project->pool, &sources, *path);
    return sources;
}

/* The last two names of a symbol such as a::B<int>::f(int), of which the first may be "". */
static void split_symbol(Pool *pool, const char *symbol, const char **scope, const char **name)
{
    *scope = *name = "";
    int depth = 0;
    for (const char *at = symbol; *at && (depth > 0 || *at != '(');) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_')
            length++;
        if (length > 0 && depth == 0) {
            *scope = *name;
            *name = pool_copy(pool, at, length);
        }
        depth += (*at == '<' || *at == '[') - (*at == '>' || *at == ']');
        at += MAX(length, 1);
    }
}

static bool is_local(const Token *name)
{
    for (; name->kind != TOKEN_END && !token_among(name, "; { }"); name--)
        if (token_among(name, "static inline constexpr"))
            return true;
    return false;
}

static bool defines(const Tokens *tokens, const char *symbol, const char *scope, const char *name)
{
    bool is_class = starts_with(symbol, "vtable for") || starts_with(symbol, "typeinfo for");
    vec_each (token, tokens) {
        if (!token_is(token, name))
            continue;
        const Token *own = is_class && token_is(token + 1, "::") ? token + 2 : token;
        if (own->kind == TOKEN_END || (is_class && own == token) || is_local(token) ||
            (!is_class && token_is(token - 1, "::") && !token_is(token - 2, scope)))
            continue;
        const Token *close = token_is(own + 1, "(") ? token_partner(own + 1, 1) : NULL;
        if (close ? close->kind != TOKEN_END && token_among(close + 1, "{ : const noexcept")
                  : !strchr(symbol, '(') && token_among(own + 1, "= { ["))
            return true;
    }
    return false;
}

static bool is_among(const Strings *paths, const char *path)
{
    vec_each (known, paths)
        if (file_is_same(*known, path))
            return true;
    return false;
}

const char *project_source_of(const Project *project, const char *symbol, const Strings *taken)
{
    const char *scope, *name, *best = NULL;
    split_symbol(project->pool, symbol, &scope, &name);
    vec_each (path, tree_library(project->tree))
        if (*name && ascendc_is_source(*path) && is_nearer(*path, best, project->definition) &&
            tree_mentions(project->tree, *path, name) &&
            tree_mentions(project->tree, *path, scope) && !is_among(taken, *path) &&
            defines(tree_tokens(project->tree, *path), symbol, scope, name))
            best = *path;
    return best;
}

/* The kernel */

/* The tokens from `first` up to `end`, which may have stood on several lines. */
static const char *joined(Pool *pool, const Token *first, const Token *end)
{
    Text text = {.pool = pool};
    for (const Token *t = first; t < end; t++)
        text_printf(&text, "%s%.*s", t > first && t[-1].at + t[-1].len < t->at ? " " : "",
                    (int)t->len, t->at);
    return text_string(&text);
}

/* If what comes before a function's name makes it a kernel. */
static void note_declaration(Pool *pool, const Token *name, KernelSource *kernel)
{
    const char *qualifier = "";
    bool is_global = false, is_template = false;
    for (const Token *t = name; t->kind != TOKEN_END && !token_among(t, "; { }"); t--) {
        is_global |= token_is(t, "__global__");
        is_template |= token_is(t, "template") || token_is(t, ">");
        if (token_among(t, "__vector__ __cube__"))
            qualifier = spelling(pool, t);
        else if (token_is(t, "__mix__") && token_is(t + 1, "("))
            qualifier = format(pool, "%s)", joined(pool, t, token_partner(t + 1, 1)));
    }
    if (!is_global)
        return;
    kernel->name = spelling(pool, name);
    kernel->qualifier = qualifier;
    kernel->is_plain |= !is_template;
}

/* With no name, if the file has no such kernel. */
static KernelSource kernel_in(const Project *project, const char *path, const char *wanted)
{
    KernelSource kernel = {.path = path};
    if (tree_mentions(project->tree, path, "__global__"))
        vec_each (token, tree_tokens(project->tree, path))
            if (is_call(token) && is_same_name(spelling(project->pool, token), wanted))
                note_declaration(project->pool, token, &kernel);
    return kernel;
}

KernelSource project_kernel(const Project *project, const Family *family, const char *file,
                            const char *function)
{
    const char *wanted = *function ? function : project->type;
    KernelSource best = {0};
    int best_score = 0;
    vec_each (path, &project->files) {
        KernelSource kernel = kernel_in(project, *path, wanted);
        if (!kernel.name)
            continue;
        const char *base = path_basename(*path);
        const char *stem = pool_copy(project->pool, base, strcspn(base, "."));
        int score = 1 + 4 * !is_for_another(project, *path, family) +
                    2 * is_same_name(stem, *file ? file : project->type) + ascendc_is_source(*path);
        if (score > best_score) {
            best = kernel;
            best_score = score;
        }
    }
    if (!best.path)
        fail(ASC_BAD_INPUT, "%s: %s has no kernel: no __global__ function here is named like %s",
             tree_shown(project->tree, project->home), project->type, wanted);
    return best;
}

const char *project_default_tiling(const Project *project, const KernelSource *kernel)
{
    const char *found = NULL;
    vec_each (token, tree_tokens(project->tree, kernel->path)) {
        if (!is_call(token) || !token_is(token, "REGISTER_TILING_DEFAULT"))
            continue;
        const char *name = joined(project->pool, token + 2, token_partner(token + 1, 1));
        if (found && strcmp(found, name) != 0)
            return NULL;
        found = name;
    }
    return found;
}
