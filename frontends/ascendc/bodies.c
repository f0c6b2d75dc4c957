#include "frontends/ascendc/bodies.h"

#include <string.h>

enum { MAX_CONDITIONALS = 16 };

static const Token *end_of_directive(const Token *token)
{
    while (token->kind != TOKEN_END)
        token++;
    return token;
}

/* Braces after a name may be a member's initialiser or part of a type, and then the declaration
 * goes on after them. Otherwise it has ended, and the next braces are another function's. */
static const Token *opening_brace(const Token *token)
{
    bool has_arrow = false;
    for (; token->kind != TOKEN_END && token->kind != TOKEN_DIRECTIVE; token++) {
        if (token_among(token, "; = } )"))
            return NULL;
        has_arrow |= token_is(token, "->");
        if (!token_among(token, "( [ {"))
            continue;
        bool is_brace = token_is(token, "{");
        if (is_brace && token_among(token - 1, ") } const noexcept override final"))
            return token;
        const Token *close = token_partner(token, 1);
        if (is_brace && (close->kind == TOKEN_END || !token_among(close + 1, ", { > .")))
            return has_arrow ? token : NULL;
        if (close->kind == TOKEN_END)
            return NULL;
        token = close;
    }
    return NULL;
}

/* Each branch of each #if in between must close the braces that it opens. */
static const Token *closing_brace(const Token *token)
{
    int depth = 0, depth_at_if[MAX_CONDITIONALS], conditionals = 0;
    for (; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_DIRECTIVE) {
            depth += token_is(token, "{") - token_is(token, "}");
            if (depth == 0)
                return conditionals ? NULL : token;
            continue;
        }
        if (token_among(token + 1, "if ifdef ifndef") && conditionals < MAX_CONDITIONALS) {
            depth_at_if[conditionals++] = depth;
        } else if (token_among(token + 1, "elif else endif")) {
            if (!conditionals || depth != depth_at_if[conditionals - 1])
                return NULL;
            conditionals -= token_is(token + 1, "endif");
        } else if (!token_among(token + 1, "define undef pragma error warning")) {
            return NULL;
        }
        token = end_of_directive(token);
        if (token->at[0] == '\0')
            break;
    }
    return NULL;
}

static bool deduces_address(const Token *token, const Token *open)
{
    for (; token < open; token = token_among(token, "( [") ? token_partner(token, 1) : token + 1)
        if (token_is(token, "auto") && token_among(token + 1 + token_is(token + 1, "const"), "& *"))
            return true;
    return false;
}

Body body_after(const Token *qualifier)
{
    const Token *open = opening_brace(qualifier), *close = open ? closing_brace(open) : NULL;
    return close ? (Body){open, close, deduces_address(qualifier, open)} : (Body){0};
}

static bool is_about_a_loop(const Token *directive)
{
    return token_is(directive + 1, "pragma") &&
           (token_among(directive + 2, "unroll nounroll unroll_and_jam nounroll_and_jam omp") ||
            (token_among(directive + 2, "clang GCC") &&
             token_among(directive + 3, "loop unroll nounroll")));
}

/* A string will do for both `auto &` and `auto *`, and takes no more room than `return x;`. */
static void keep_returns(Body body, const char *text, char *copy)
{
    static const char stand_in[] = "return\"\";";
    for (const Token *token = body.open; token < body.close; token++) {
        char *at = copy + (token->at - text);
        if (token_is(token, "return") && strspn(at, " ") >= sizeof stand_in - 1)
            memcpy(at, stand_in, sizeof stand_in - 1);
    }
}

void body_blank(Body body, const char *text, char *copy)
{
    for (const Token *token = body.open + 1; token < body.close; token++) {
        if (token->kind == TOKEN_DIRECTIVE && !is_about_a_loop(token))
            token = end_of_directive(token);
        char *at = copy + (token->at - text);
        for (size_t i = 0; i < token->len; i++)
            at[i] = at[i] == '\n' ? '\n' : ' ';
    }
    if (body.deduces_address)
        keep_returns(body, text, copy);
}
