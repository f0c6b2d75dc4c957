#include "frontends/ascendc/dialect.h"

#include "base/util.h"
#include "isa/types.h"

#include <stdio.h>
#include <string.h>

static void respell(const Token *token, const char *text)
{
    memset((char *)token->at, ' ', token->len);
    for (size_t i = 0; text[i]; i++)
        ((char *)token->at)[i] = text[i];
}

/* Whether the tokens from `first` have these spellings. NULL stands for any name. */
static bool has_shape(const Token *first, const char *const *shape, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (shape[i] ? !token_is(first + i, shape[i]) : first[i].kind != TOKEN_NAME)
            return false;
    return true;
}

/* Address spaces */

static const char *const qualifiers[MEM_COUNT] = {
    [MEM_UB] = "__ubuf__", [MEM_L1] = "__cbuf__",    [MEM_L0A] = "__ca__",  [MEM_L0B] = "__cb__",
    [MEM_L0C] = "__cc__",  [MEM_BT] = "__biasbuf__", [MEM_FB] = "__fbuf__", [MEM_SSB] = "__ssbuf__",
};

static void respell_qualifier(const Token *qualifier, char macro, Memory memory)
{
    char call[16];
    snprintf(call, sizeof call, "_Q%c(%u)", macro, memory);
    respell(qualifier, call);
}

/* As opposed to a pointer, a reference or a function. */
static bool declares_storage(const Token *qualifier)
{
    const Token *token = qualifier + 1;
    while (token->kind == TOKEN_NAME || token_is(token, "::"))
        token++;
    return token - qualifier > 2 && token_among(token, "[ ;");
}

/* Clang has no automatic variables in an address space, so all become static. */
static void respell_variable(const Token *qualifier, Memory memory)
{
    const Token *before = qualifier - 1;
    before -= token_is(before, "volatile");
    if (token_is(before, "extern"))
        respell_qualifier(qualifier, 'x', memory);
    else if (before->kind == TOKEN_END || token_among(before, "; { } ) static"))
        respell_qualifier(qualifier, 'v', memory);
    if (token_is(before, "static"))
        respell(before, "");
}

/* This specialisation takes __gm__ off a type. Ours is empty, so it would clash with the template
 * itself, and is never needed. */
static void respell_gm_remover(const Token *token)
{
    static const char *const shape[] = {"struct", NULL, "<", "__gm__", NULL, ">", "{",
                                        "using",  NULL, "=", NULL,     ";",  "}"};
    if (has_shape(token, shape, COUNT_OF(shape)))
        respell_qualifier(token + 3, 'q', MEM_GM);
}

/* Kinds of kernel, in their older spellings */

static void respell_span(const Token *first, size_t count, const char *text)
{
    for (size_t i = count; i-- > 0;)
        respell(first + i, i ? "" : text);
}

static void respell_kind(const Token *token)
{
    static const char *const attribute[] = {"__attribute__", "(", "(", NULL, ")", ")"};
    static const char *const ratio[] = {"[", "[", "bisheng", "::", "core_ratio", "("};
    if (has_shape(token, attribute, COUNT_OF(attribute)) && token_among(token + 3, "aic aiv"))
        respell_span(token, COUNT_OF(attribute),
                     token_is(token + 3, "aic") ? "__cube__" : "__vector__");
    if (!has_shape(token, ratio, COUNT_OF(ratio)))
        return;
    const Token *close = token_partner(token, 1);
    if (close->kind == TOKEN_END)
        return;
    respell_span(token, 4, "");
    respell(token + 4, "__mix__");
    respell_span(close - 1, 2, "");
}

/* Constants */

/* Puts the braces and the literals in them into `list`, if that is all and they fit in the name. */
static bool spell_list(const Token *name, char *list)
{
    size_t length = 0;
    for (const Token *token = name + 1; !token_is(token, ";"); token++) {
        bool is_plain = token->kind == TOKEN_LITERAL || token_among(token, "{ , }");
        if (!is_plain || length + token->len > name->len)
            return false;
        memcpy(list + length, token->at, token->len);
        length += token->len;
    }
    return true;
}

/* Device code cannot read a template's static constant that a device constructor makes, as in
 * `const Shape Tensor<T>::ones{1, 1};`. Where it is a default, the list itself will do. */
static void respell_defaults(const Tokens *tokens, const Token *token)
{
    static const char *const shape[] = {">", "::", NULL, "{"};
    char list[64] = "";
    if (!has_shape(token, shape, COUNT_OF(shape)) || token[2].len >= sizeof list ||
        !spell_list(token + 2, list))
        return;
    const Token *name = token + 2;
    bool is_constant = false;
    for (const Token *use = tokens->at + 3; use < name; use++) {
        if (use->len != name->len || memcmp(use->at, name->at, name->len) != 0)
            continue;
        is_constant |= token_is(use - 3, "static") && token_is(use - 2, "const");
        if (is_constant && token_is(use - 1, "=") && use[-2].kind == TOKEN_NAME &&
            token_among(use + 1, ", ) ;"))
            respell(use, list);
    }
}

/* A vector function's format is said to be in UB, where clang has no string literals. */
static void respell_format(const Token *token)
{
    static const char *const shape[] = {"__ubuf__", "const", "char", "*", NULL, "="};
    if (has_shape(token, shape, COUNT_OF(shape)) && token[COUNT_OF(shape)].at[0] == '"')
        respell(token, "");
}

void respell_dialect(const Tokens *tokens)
{
    vec_each (token, tokens) {
        respell_gm_remover(token);
        respell_kind(token);
        respell_format(token);
        respell_defaults(tokens, token);
        for (Memory memory = 0; token->at[0] == '_' && memory < MEM_COUNT; memory++)
            if (qualifiers[memory] && token_is(token, qualifiers[memory]) &&
                declares_storage(token))
                respell_variable(token, memory);
    }
}
