#include "frontends/ascendc/lower/naming.h"

static bool is_variable(const Token *token)
{
    return token->kind == TOKEN_NAME &&
           !token_among(token, "return else do template new this true false nullptr "
                               "struct class union namespace public protected private");
}

/* The name in what ends at `last`, past any subscripts: x in `x` or `this->x[i]`. */
static const Token *name_ending_at(const Token *last)
{
    while (token_is(last, "]")) {
        last = token_partner(last, -1);
        last -= last->kind != TOKEN_END;
    }
    return is_variable(last) ? last : NULL;
}

/* Whether this is x in `Type x(...)`. */
static bool is_declared(const Token *name)
{
    return is_variable(name) && (is_variable(name - 1) || token_among(name - 1, "> &"));
}

/* Walks back from the call, out through casts and initialiser lists, to what receives it. */
static const Token *receiver(const Token *call)
{
    if (is_declared(call))
        return call;
    for (const Token *token = call - 1; token->kind != TOKEN_END; token--) {
        if (token_is(token, "="))
            return name_ending_at(token - 1);
        if (token_among(token, "( {") && is_declared(token - 1))
            return token - 1;
        if (token_is(token, "(") && is_variable(token - 1))
            return NULL;
        if (token_among(token, "; }") || (token_is(token, "{") && !token_is(token - 1, "=")))
            break;
        if (token_among(token, ") ]") && (token = token_partner(token, -1))->kind == TOKEN_END)
            break;
    }
    /* A later declarator or a member's initialiser: `Type x(...), y(...)` or `: x(...)`. */
    bool is_listed = token_among(call - 1, ", :") && token_among(call + 1, "( {");
    return is_listed && is_variable(call) ? call : NULL;
}

static const Token *first_argument(const Token *call)
{
    const Token *token = call;
    while (token->kind != TOKEN_END && !token_among(token, "( { ;"))
        token++;
    if (!token_is(token, "("))
        return NULL;
    for (token++; token->kind == TOKEN_NAME || token_among(token, ". -> ["); token++)
        if (token_is(token, "[") && (token = token_partner(token, 1))->kind == TOKEN_END)
            return NULL;
    return token_among(token, ", )") ? name_ending_at(token - 1) : NULL;
}

static const Token *object(const Token *call)
{
    const Token *before = call - 1 - token_is(call - 1, "template");
    return token_among(before, ". ->") ? name_ending_at(before - 1) : NULL;
}

static const Token *token_at(const Tokens *tokens, uint32_t line, uint32_t column)
{
    vec_each (token, tokens)
        if (token->line == line && token->column == column && token->kind != TOKEN_END)
            return token;
    return NULL;
}

const char *name_for_call(Pool *pool, const Tokens *tokens, uint32_t line, uint32_t column)
{
    const Token *call = token_at(tokens, line, column);
    if (!call)
        return "";
    const Token *name = receiver(call);
    name = name ? name : first_argument(call);
    name = name ? name : object(call);
    return name ? pool_copy(pool, name->at, name->len) : "";
}
