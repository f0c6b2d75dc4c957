/* outline_c.c - the statements of C++, from its tokens and with no preprocessing. */
#include "frontends/ascendc/lexer.h"
#include "tools/fix/outline.h"

/* A token, and the branch of #if that it stands in. */
typedef struct {
    Token token;
    uint32_t branch;
    const char *pragma; /* that comes just before it, and must stay there; or NULL */
} Word;

typedef struct {
    Pool *pool;
    Document *document;
    const Word *at; /* the last is a TOKEN_END */
    uint32_t blocks;
    unsigned depth;
} Reader;

static const Word *words_of(Pool *pool, Bytes text)
{
    Tokens tokens = lex(pool, text);
    Vec(Word) words = {0};
    Vec(uint32_t) outer = {0};
    uint32_t branch = 0, branches = 0;
    const char *pragma = NULL;
    for (const Token *t = tokens.at + 1; t < vec_last(&tokens); t++) {
        if (t->kind != TOKEN_DIRECTIVE) {
            vec_push(pool, &words, (Word){*t, branch, pragma});
            pragma = NULL;
            continue;
        }
        pragma = !token_is(t + 1, "pragma") ? NULL : pragma ? pragma : t->at;
        if (token_among(t + 1, "if ifdef ifndef"))
            vec_push(pool, &outer, branch);
        if (token_among(t + 1, "if ifdef ifndef elif else"))
            branch = ++branches;
        if (token_is(t + 1, "endif") && outer.len > 0)
            branch = outer.at[--outer.len];
        while (t->kind != TOKEN_END)
            t++;
    }
    vec_push(pool, &words, (Word){.token = *vec_last(&tokens)});
    return words.at;
}

static bool is_over(const Reader *r)
{
    return r->at->token.kind == TOKEN_END;
}

static bool sees(const Reader *r, const char *words)
{
    return !is_over(r) && token_among(&r->at->token, words);
}

static bool takes(Reader *r, const char *words)
{
    bool seen = sees(r, words);
    r->at += seen;
    return seen;
}

static size_t offset_of(const Reader *r, const char *at)
{
    return (size_t)(at - (const char *)r->document->text.at);
}

static void read_statement(Reader *r, Statement *parent, uint32_t block, bool is_bare);

/* After the opening brace. Statements in different branches of #if are not of one block. */
static void read_block(Reader *r, Statement *parent)
{
    uint32_t block = ++r->blocks, first = block, branch = r->at->branch;
    for (uint32_t last = branch; !is_over(r) && !takes(r, "}");) {
        if (r->at->branch != last)
            block = r->at->branch == branch ? first : ++r->blocks;
        last = r->at->branch;
        read_statement(r, parent, block, false);
    }
}

static void read_body(Reader *r, Statement *parent)
{
    if (takes(r, "{"))
        read_block(r, parent);
    else if (!is_over(r))
        read_statement(r, parent, ++r->blocks, true);
}

/* What follows if, for or while. Returns whether it calls nothing and changes nothing outside. */
static bool read_header(Reader *r, bool declares)
{
    takes(r, "constexpr");
    if (!sees(r, "(")) { /* such as `if ASCEND_IS_AIV` */
        r->at += !is_over(r);
        return true;
    }
    bool is_pure = true;
    int depth = 0;
    do {
        const Token *before = &r->at[-1].token;
        is_pure &= !(depth > 0 && sees(r, "(") && before->kind == TOKEN_NAME);
        is_pure &= declares || !(sees(r, "+ -") && *before->at == *r->at->token.at);
        depth += sees(r, "(") - sees(r, ")");
        r->at++;
    } while (depth > 0 && !is_over(r));
    return is_pure;
}

/* Up to a semicolon, or else it is a definition, which ends with its braces. */
static void read_plain(Reader *r, Statement *statement)
{
    statement->breaks = sees(r, "break continue");
    statement->leaves = sees(r, "return goto");
    bool breaks = statement->breaks, leaves = statement->leaves;
    for (int depth = 0; !is_over(r) && !sees(r, "}") && !(depth <= 0 && takes(r, ";"));) {
        depth += sees(r, "( [") - sees(r, ") ]");
        if (!takes(r, "{")) {
            r->at++;
            continue;
        }
        read_block(r, statement);
        statement->breaks = breaks; /* a lambda's jumps stay within it */
        statement->leaves = leaves;
        if (depth <= 0 && !sees(r, "; , . ( { )")) {
            statement->kind = STATEMENT_DEFINITION;
            return;
        }
    }
}

static bool is_label(const Reader *r)
{
    const Word *w = r->at;
    return sees(r, "case") || (w->token.kind == TOKEN_NAME && token_is(&w[1].token, ":") &&
                               !token_is(&w[2].token, ":"));
}

static void read_label(Reader *r, Statement *statement)
{
    for (r->at++; !is_over(r) && !sees(r, "; { }"); r->at++)
        if (sees(r, ":") && !token_is(&r->at[-1].token, ":") && !token_is(&r->at[1].token, ":"))
            break;
    takes(r, ":");
    statement->leaves = true;
}

static void read_kind(Reader *r, Statement *statement)
{
    bool is_for = sees(r, "for");
    if (takes(r, "if switch")) {
        statement->kind = STATEMENT_BRANCH;
        statement->is_disposable = read_header(r, false);
        read_body(r, statement);
        if (takes(r, "else"))
            read_body(r, statement);
    } else if (takes(r, "for while")) {
        statement->kind = STATEMENT_LOOP;
        statement->is_disposable = read_header(r, true) && is_for;
        read_body(r, statement);
    } else if (takes(r, "do")) {
        statement->kind = STATEMENT_LOOP;
        read_body(r, statement);
        while (!is_over(r) && !takes(r, ";"))
            r->at++;
    } else if (takes(r, "__VEC_SCOPE__") || sees(r, "{")) {
        statement->kind = STATEMENT_SCOPE;
        read_body(r, statement);
    } else if (is_label(r)) {
        read_label(r, statement);
    } else {
        read_plain(r, statement);
    }
}

static void read_statement(Reader *r, Statement *parent, uint32_t block, bool is_bare)
{
    const Word *first = r->at;
    if (r->depth == MAX_NESTING) {
        r->at++;
        return;
    }
    Statement *statement =
        statement_open(r->pool, r->document, parent, block,
                       offset_of(r, first->pragma ? first->pragma : first->token.at));
    statement->is_bare = is_bare;
    r->depth++;
    read_kind(r, statement);
    r->depth--;
    const Token *last = &r->at[-1].token;
    /* An item of an initialiser is no statement. */
    bool is_whole = r->at > first && token_among(last, "; } :");
    statement_close(statement, is_whole ? offset_of(r, last->at) + last->len : statement->start);
}

void outline_c(Pool *pool, Document *document)
{
    Reader r = {pool, document, .at = words_of(pool, document->text)};
    while (!is_over(&r))
        read_block(&r, NULL);
}
