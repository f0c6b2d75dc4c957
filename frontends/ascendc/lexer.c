#include "frontends/ascendc/lexer.h"

#include "base/util.h"

#include <ctype.h>
#include <string.h>

/* The symbols that would be misread if split. */
static const char *const long_symbols[] = {"<<<", "::", "->", "==", "!=", "<=", ">=", "##"};

typedef struct {
    const char *at, *end;
    const char *line_start;
    uint32_t line;
} Lexer;

static void advance_to(Lexer *lexer, const char *stop)
{
    for (; lexer->at < stop; lexer->at++)
        if (*lexer->at == '\n') {
            lexer->line++;
            lexer->line_start = lexer->at + 1;
        }
}

static size_t splice_length(const char *at)
{
    return starts_with(at, "\\\n") ? 2 : starts_with(at, "\\\r\n") ? 3 : 0;
}

static const char *past(const char *at, const char *end, const char *closer, size_t length)
{
    const char *found = memmem(at, (size_t)(end - at), closer, length);
    return found ? found + length : end;
}

/* Past one comment, splice or blank other than a newline; `at` itself if there is none. */
static const char *past_blank(const char *at, const char *end)
{
    if (starts_with(at, "/*"))
        return past(at + 2, end, "*/", 2);
    if (starts_with(at, "//")) {
        while (at < end && *at != '\n')
            at += MAX(splice_length(at), 1);
        return at;
    }
    if (starts_with(at, UTF8_MARK))
        return at + 3;
    return at + (*at != '\n' && (unsigned char)*at <= ' ' ? 1 : splice_length(at));
}

static bool in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static const char *past_quoted(const char *at, const char *end)
{
    char quote = *at++;
    while (at < end && *at != quote && *at != '\n')
        at += *at == '\\' && at + 1 < end ? MAX(splice_length(at), 2) : 1;
    return at + (*at == quote);
}

static const char *past_raw_string(const char *quote, const char *end)
{
    enum { MAX_DELIMITER = 16 };
    size_t length = strcspn(quote + 1, "(\n");
    if (length > MAX_DELIMITER)
        return past_quoted(quote, end);
    char closer[MAX_DELIMITER + 2] = ")";
    memcpy(closer + 1, quote + 1, length);
    closer[length + 1] = '"';
    return past(quote + 1, end, closer, length + 2);
}

static const char *past_token(const char *at, const char *end, TokenKind *kind)
{
    *kind = TOKEN_LITERAL;
    if (*at == '"' || *at == '\'')
        return past_quoted(at, end);
    if (isdigit((unsigned char)*at)) {
        while (in_name(*at) || *at == '.' || (*at == '\'' && in_name(at[1])))
            at++;
        return at;
    }
    if (in_name(*at)) {
        const char *start = at;
        while (in_name(*at))
            at++;
        if (*at == '"' && word_index("R LR uR UR u8R", start, (size_t)(at - start)) >= 0)
            return past_raw_string(at, end);
        *kind = TOKEN_NAME;
        return at;
    }
    *kind = TOKEN_SYMBOL;
    for (size_t i = 0; i < COUNT_OF(long_symbols); i++)
        if (starts_with(at, long_symbols[i]))
            return at + strlen(long_symbols[i]);
    return at + 1;
}

static Token token_here(const Lexer *lexer, TokenKind kind, const char *stop)
{
    return (Token){kind, lexer->at, (size_t)(stop - lexer->at), lexer->line,
                   (uint32_t)(lexer->at - lexer->line_start) + 1};
}

Tokens lex(Pool *pool, Bytes text)
{
    const char *start = (const char *)text.at;
    Lexer lexer = {start, start + text.len, start, 1};
    Tokens tokens = {0};
    vec_push(pool, &tokens, token_here(&lexer, TOKEN_END, start));
    bool fresh_line = true, in_directive = false;
    while (lexer.at < lexer.end) {
        const char *stop = past_blank(lexer.at, lexer.end);
        if (*lexer.at == '\n') {
            if (in_directive)
                vec_push(pool, &tokens, token_here(&lexer, TOKEN_END, stop));
            fresh_line = true;
            in_directive = false;
            stop++;
        } else if (stop == lexer.at) {
            TokenKind kind;
            stop = past_token(lexer.at, lexer.end, &kind);
            if (fresh_line && *lexer.at == '#') {
                kind = TOKEN_DIRECTIVE;
                in_directive = true;
            }
            vec_push(pool, &tokens, token_here(&lexer, kind, stop));
            fresh_line = false;
        }
        advance_to(&lexer, stop);
    }
    vec_push(pool, &tokens, token_here(&lexer, TOKEN_END, lexer.at));
    return tokens;
}

bool token_is(const Token *token, const char *spelling)
{
    return token->len == strlen(spelling) && memcmp(token->at, spelling, token->len) == 0;
}

bool token_among(const Token *token, const char *words)
{
    return token->len > 0 && word_index(words, token->at, token->len) >= 0;
}

const Token *token_partner(const Token *token, int step)
{
    for (int depth = 0; token->kind != TOKEN_END; token += step) {
        depth += token_among(token, "( [ {") - token_among(token, ") ] }");
        if (depth == 0)
            break;
    }
    return token;
}
