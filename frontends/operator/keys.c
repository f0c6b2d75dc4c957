/* keys.c - whether a kernel has a branch for a tiling key. The vendor's build makes a binary for
 * each key that the kernel tests, and no other key can be launched. Here the kernel would compile,
 * do nothing, and seem clean. */
#include "frontends/operator/project.h"

#include "base/file.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Tree *tree;
    Strings files;
    uint64_t key;
    Text tested; /* the keys that are known not to be it */
} Search;

/* A literal, or a name that is defined as one. Anything else might be the key. */
static bool may_be_key(Search *s, const Token *token, const char *enders)
{
    bool is_alone = token[1].kind == TOKEN_END || token_among(token + 1, enders);
    if (!is_alone || (token->kind != TOKEN_NAME && !isdigit((unsigned char)token->at[0])))
        return true;
    if (token->kind == TOKEN_LITERAL) {
        char *end;
        uint64_t value = strtoull(token->at, &end, 0);
        text_printf(&s->tested, " %" PRIu64, value);
        return value == s->key || !(end == token->at + token->len || strchr("uUlL", *end));
    }
    const char *name = pool_copy(s->tree->pool, token->at, token->len);
    bool is_defined = false;
    vec_each (path, &s->files)
        vec_each (t, tree_tokens(s->tree, *path)) {
            if (!token_is(t, name) || !(token_is(t - 1, "define") || token_is(t + 1, "=")))
                continue;
            const Token *value = t + 1 + token_is(t + 1, "=");
            if (value->kind != TOKEN_LITERAL || may_be_key(s, value, "; ,"))
                return true;
            is_defined = true;
        }
    return !is_defined;
}

void project_check_key(const Project *project, const KernelSource *kernel, uint64_t key)
{
    Search s = {project->tree, {0}, key, {.pool = project->pool}};
    Strings near = tree_list(s.tree, path_dirname(project->pool, kernel->path));
    vec_each (path, &near)
        if (!ascendc_is_source(*path) || file_is_same(*path, kernel->path))
            vec_push(project->pool, &s.files, *path);
    /* Headers may be other operators', so they can only add to the keys. */
    if (!tree_mentions(s.tree, kernel->path, "TILING_KEY_IS"))
        return;
    vec_each (path, &s.files)
        vec_each (token, tree_tokens(s.tree, *path))
            if (token_is(token, "TILING_KEY_LIST") ||
                (token_is(token, "TILING_KEY_IS") && token_is(token + 1, "(") &&
                 token[2].kind != TOKEN_END && may_be_key(&s, token + 2, ")")))
                return;
    if (s.tested.len > 0)
        fail(ASC_BAD_INPUT,
             "%s: the tiling function chose key %" PRIu64
             ", and the kernel has a TILING_KEY_IS only for%s",
             tree_shown(s.tree, kernel->path), key, s.tested.at);
}
