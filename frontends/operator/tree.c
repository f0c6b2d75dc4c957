#include "frontends/operator/tree.h"

#include "base/file.h"
#include "frontends/ascendc/toolchain.h"

#include <fts.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ENTRIES = 200000, MAX_CLIMB = 6 };

#define MADE_UP_DIRECTORY "/ascsim-operator"

Tree *tree_new(Pool *pool, const char *directory)
{
    Tree *tree = NEW(pool, Tree);
    *tree = (Tree){pool, directory, path_resolved(pool, directory), .tokens.pool = pool};
    return tree;
}

/* Files */

static bool is_left_out(const char *folder)
{
    static const char names[] = "build build_out test tests ut st stub stubs example examples "
                                "framework op_api docs";
    return folder[0] == '.' || word_index(names, folder, strlen(folder)) >= 0;
}

static bool is_header(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && word_index(".h .hpp .hh .inc .inl .tpp", dot, strlen(dot)) >= 0;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void close_walk(void *walk)
{
    fts_close(walk);
}

Strings tree_list(const Tree *tree, const char *directory)
{
    Pool *scope = pool_new(tree->pool);
    char *roots[] = {pool_string(scope, directory), NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (walk)
        pool_defer(scope, close_walk, walk);
    Strings paths = {0};
    FTSENT *entry;
    for (unsigned seen = 0; walk && seen < MAX_ENTRIES && (entry = fts_read(walk)); seen++) {
        if (entry->fts_info == FTS_D && entry->fts_level > 0 && is_left_out(entry->fts_name) &&
            !starts_with(tree->root, entry->fts_path))
            fts_set(walk, entry, FTS_SKIP);
        if (entry->fts_info == FTS_F && access(entry->fts_accpath, R_OK) == 0 &&
            (ascendc_is_source(entry->fts_name) || is_header(entry->fts_name)))
            vec_push(tree->pool, &paths, pool_string(tree->pool, entry->fts_path));
    }
    pool_free(scope);
    return paths;
}

/* The top of the checkout, or else the outermost directory that has a build. */
static const char *library_root(const Tree *tree)
{
    Pool *pool = tree->pool;
    const char *root = tree->root, *at = root;
    for (int i = 0; i <= MAX_CLIMB && strcmp(at, "/") != 0; i++, at = path_dirname(pool, at)) {
        if (file_exists(path_join(pool, at, ".git")))
            return at;
        if (file_exists(path_join(pool, at, "CMakeLists.txt")))
            root = at;
    }
    return root;
}

const Strings *tree_library(Tree *tree)
{
    if (tree->library.len == 0)
        tree->library = tree_list(tree, library_root(tree));
    return &tree->library;
}

const Tokens *tree_tokens(Tree *tree, const char *path)
{
    uint64_t *slot = map_slot(&tree->tokens, path, strlen(path));
    if (!*slot) {
        Tokens tokens = lex(tree->pool, file_read(tree->pool, path));
        *slot = (uintptr_t)pool_copy(tree->pool, &tokens, sizeof tokens);
    }
    return (const Tokens *)(uintptr_t)*slot;
}

bool tree_mentions(const Tree *tree, const char *path, const char *text)
{
    Bytes file = file_read(tree->pool, path);
    bool found = memmem(file.at, file.len, text, strlen(text));
    pool_release((void *)file.at);
    return found;
}

const char *tree_shown(const Tree *tree, const char *path)
{
    size_t length = strlen(tree->root);
    bool is_inside = starts_with(path, tree->root) && path[length] == '/';
    return is_inside ? path_join(tree->pool, tree->given, path + length + 1) : path;
}

static size_t shared_folders(const char *a, const char *b)
{
    size_t count = 0;
    for (; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}

bool is_nearer(const char *path, const char *rival, const char *origin)
{
    if (!rival)
        return true;
    size_t own = shared_folders(path, origin), rivals = shared_folders(rival, origin);
    return own != rivals ? own > rivals : shared_folders(path, path) < shared_folders(rival, rival);
}

/* Includes */

const char *job_add_text(Pool *pool, AscendcJob *job, const char *name, const char *text)
{
    const char *path = path_join(pool, MADE_UP_DIRECTORY, name);
    vec_push(pool, &job->texts, (VirtualFile){path, {(const uint8_t *)text, strlen(text)}});
    return path;
}

typedef struct {
    Tree *tree;
    AscendcJob *job;
    bool for_host;
    Map seen; /* paths, and names that were looked for */
    Strings queue;
} Resolver;

static bool is_new(Resolver *r, const char *text)
{
    return (*map_slot(&r->seen, text, strlen(text)))++ == 0;
}

/* Returns whether there is such a file. */
static bool follow(Resolver *r, const char *directory, const char *name)
{
    Pool *pool = r->tree->pool;
    const char *path = path_resolved(pool, path_join(pool, directory, name));
    bool exists = file_is_same(path, path);
    if (exists && is_new(r, path))
        vec_push(pool, &r->queue, path);
    return exists;
}

static bool is_provided(const Resolver *r, const char *name)
{
    Pool *pool = r->tree->pool;
    Strings places = r->for_host ? (Strings){0} : toolchain_aliases(pool, r->job);
    strings_add(pool, &places, path_join(pool, r->job->home, "include"), "/usr/include");
    vec_each (directory, &places)
        if (file_exists(path_join(pool, *directory, name)))
            return true;
    return !strchr(name, '.');
}

/* Installing a library's kernels drops their op_kernel folders, and kernels include one another by
 * the installed names. */
static bool goes_by(Pool *pool, const char *path, const char *name)
{
    if (strcmp(path_basename(path), path_basename(name)) != 0)
        return false;
    while (starts_with(name, "../") || starts_with(name, "./"))
        name = strchr(name, '/') + 1;
    const char *ending = format(pool, "/%s", name), *folder = strstr(path, "/op_kernel/");
    return ends_with(path, ending) ||
           (folder &&
            ends_with(format(pool, "%.*s%s", (int)(folder - path), path, strchr(folder + 1, '/')),
                      ending));
}

static void resolve(Resolver *r, const char *includer, const Token *target)
{
    Pool *pool = r->tree->pool;
    const char *name = pool_copy(pool, target->at + 1, strcspn(target->at + 1, "\">\n"));
    if (target->at[0] == '"' && follow(r, path_dirname(pool, includer), name))
        return;
    vec_each (directory, &r->job->include_dirs)
        if (follow(r, *directory, name))
            return;
    if (name[0] == '/' || !is_new(r, name) || is_provided(r, name))
        return;
    const char *best = NULL;
    vec_each (path, tree_library(r->tree))
        if (goes_by(pool, *path, name) && is_nearer(*path, best, includer))
            best = *path;
    if (!best)
        return;
    job_add_text(pool, r->job, name, format(pool, "#include \"%s\"\n", best));
    follow(r, "/", best);
}

void tree_resolve_includes(Tree *tree, const char *path, AscendcJob *job, bool for_host)
{
    Resolver r = {tree, job, for_host, .seen.pool = tree->pool};
    size_t known = job->texts.len;
    vec_each (text, &job->texts)
        is_new(&r, text->path + strlen(MADE_UP_DIRECTORY "/"));
    follow(&r, "/", path);
    for (size_t i = 0; i < r.queue.len; i++)
        vec_each (token, tree_tokens(tree, r.queue.at[i]))
            if (token->kind == TOKEN_DIRECTIVE && token_is(token + 1, "include") &&
                token[2].kind != TOKEN_END && strchr("\"<", token[2].at[0]))
                resolve(&r, r.queue.at[i], token + 2);
    bool is_searched =
        job->include_dirs.len && !strcmp(*vec_last(&job->include_dirs), MADE_UP_DIRECTORY);
    if (job->texts.len > known && !is_searched)
        vec_push(tree->pool, &job->include_dirs, MADE_UP_DIRECTORY);
}
