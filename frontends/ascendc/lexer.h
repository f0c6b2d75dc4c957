/* lexer.h - C++ source as tokens, without preprocessing. Any bytes are accepted. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_LEXER_H
#define ASCSIM_FRONTENDS_ASCENDC_LEXER_H

#include "base/text.h"
#include "base/vec.h"

typedef enum {
    TOKEN_NAME,
    TOKEN_LITERAL,
    TOKEN_SYMBOL,
    TOKEN_DIRECTIVE, /* the # that opens one */
    TOKEN_END,       /* of a directive or of the text */
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *at;
    size_t len;
    uint32_t line, column; /* from 1, in bytes, as clang counts */
} Token;

/* The first and the last are TOKEN_END, so any other token has two neighbours. */
typedef Vec(Token) Tokens;

/* The tokens point into the text, which must be followed by a NUL. */
Tokens lex(Pool *pool, Bytes text);

bool token_is(const Token *token, const char *spelling);
bool token_among(const Token *token, const char *words);

/* The bracket that matches, going forwards (step 1) or backwards (-1); or a TOKEN_END. */
const Token *token_partner(const Token *token, int step);

#endif
