/* precompiled.c - our headers, parsed once for each kind of pass and kept in the cache.
 *
 * They then come before the source's first line, so a source that defines one of the macros that
 * they ask about has to do without. The -D options that they ask about are part of the key. */
#include "base/file.h"
#include "frontends/ascendc/compiler.h"
#include "frontends/ascendc/lexer.h"

#include <fnmatch.h>
#include <string.h>

static bool note_conditions(void *context, const char *path)
{
    Compiler *c = context;
    Pool *scope = pool_new(c->pool);
    Tokens tokens = lex(scope, file_read(scope, path));
    bool in_condition = false;
    vec_each (token, &tokens) {
        if (token->kind == TOKEN_DIRECTIVE || token->kind == TOKEN_END)
            in_condition =
                token->kind == TOKEN_DIRECTIVE && token_among(token + 1, "if ifdef ifndef elif");
        else if (in_condition && token->kind == TOKEN_NAME)
            map_slot(&c->tested, token->at, token->len);
    }
    pool_free(scope);
    return false;
}

/* The patterns are for the system's headers, of which ours include a few. */
static bool is_tested(Compiler *c, const char *definition)
{
    static const char *const patterns[] = {"_GLIBCXX*", "_LIBCPP*", "_*_SOURCE", "_*_BITS"};
    if (c->tested.len == 0)
        toolchain_find_header(c->pool, c->job, note_conditions, c);
    const char *name = pool_copy(c->pool, definition, strcspn(definition, "=( "));
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return map_find(&c->tested, name, strlen(name)) != NULL;
}

Step *precompiled_header(Compiler *c, const Source *source, unsigned pass)
{
    const Survey *survey = &source->survey;
    if (!c->cache || !survey->includes_api)
        return NULL;
    vec_each (name, &survey->macros)
        if (is_tested(c, *name))
            return NULL;

    Strings argv = command_basis(c, source, pass);
    vec_each (define, &survey->defines)
        if (is_tested(c, *define))
            strings_add(c->pool, &argv, "-D", *define);
    strings_add(c->pool, &argv, "-Xclang", "-emit-pch", "-include",
                format(c->pool, "%s/kernel_operator.h", c->include_directory), "/dev/null");
    Digest key = command_digest(c, &argv);
    uint64_t *slot = map_slot(&c->headers, &key, sizeof key);
    if (!*slot) {
        Step *step = NEW(c->pool, Step);
        *step = (Step){key, .product.path = compiler_file(c)};
        step->succeeded = cache_fetch(c->cache, key, &step->product);
        if (!step->succeeded)
            step_start(c, step, argv);
        *slot = (uintptr_t)step;
    }
    return (Step *)(uintptr_t)*slot;
}
