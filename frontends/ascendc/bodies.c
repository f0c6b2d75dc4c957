#include "frontends/ascendc/bodies.h"

enum { MAX_CONDITIONALS = 16 };

static const Token *end_of_directive(const Token *token)
{
    while (token->kind != TOKEN_END)
        token++;
    return token;
}

/* Braces after a name are a member's initialiser. */
static const Token *opening_brace(const Token *token)
{
    for (; token->kind != TOKEN_END && token->kind != TOKEN_DIRECTIVE; token++) {
        if (token_among(token, "; = } )"))
            return NULL;
        if (token_is(token, "{") && token_among(token - 1, ") } const noexcept override final"))
            return token;
        if (token_among(token, "( [ {") && (token = token_partner(token, 1))->kind == TOKEN_END)
            return NULL;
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

Body body_after(const Token *qualifier)
{
    const Token *open = opening_brace(qualifier), *close = open ? closing_brace(open) : NULL;
    return close ? (Body){open, close} : (Body){0};
}

static bool is_about_a_loop(const Token *directive)
{
    return token_is(directive + 1, "pragma") &&
           (token_among(directive + 2, "unroll nounroll unroll_and_jam nounroll_and_jam omp") ||
            (token_among(directive + 2, "clang GCC") &&
             token_among(directive + 3, "loop unroll nounroll")));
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
}
