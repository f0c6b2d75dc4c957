/* outline_assembly.c - a statement is a line, or a directive with all up to its .end. */
#include "tools/fix/outline.h"

#include <string.h>

typedef struct {
    Pool *pool;
    Document *document;
    Statement *open; /* the innermost directive */
    uint32_t block, blocks;
} Reader;

static bool is_among(const char *at, const char *words)
{
    return word_index(words, at, strcspn(at, " \t\r\n;#/")) >= 0;
}

/* A label may be jumped to, which upsets the order of a block as much as a jump does. */
static bool has_jump(const char *at)
{
    size_t length = strcspn(at, " \t\r\n;#/.:");
    return at[length] == ':' || word_index("jmp beq bne blt ble call ret", at, length) >= 0;
}

static void read_line(Reader *r, size_t start, size_t end)
{
    const char *at = (const char *)r->document->text.at + start;
    if (r->open && is_among(at, ".end .until")) {
        statement_close(r->open, end);
        r->block = r->open->block;
        r->open = (Statement *)r->open->parent;
        return;
    }
    if (is_among(at, ".else .code")) {
        r->block = ++r->blocks;
        return;
    }
    Statement *statement = statement_open(r->pool, r->document, r->open, r->block, start);
    statement->kind = is_among(at, ".for .while .do") ? STATEMENT_LOOP
                      : is_among(at, ".if")           ? STATEMENT_BRANCH
                      : is_among(at, ".vf")           ? STATEMENT_SCOPE
                                                      : STATEMENT_SIMPLE;
    if (statement->kind == STATEMENT_SIMPLE) {
        statement->leaves = has_jump(at);
        statement_close(statement, end);
        return;
    }
    statement->is_disposable = is_among(at, ".for .if");
    r->open = statement;
    r->block = ++r->blocks;
}

void outline_assembly(Pool *pool, Document *document)
{
    Reader r = {.pool = pool, .document = document};
    const char *text = (const char *)document->text.at;
    vec_each (line, &document->lines) {
        size_t start = *line + strspn(text + *line, " \t");
        size_t end = start + strcspn(text + start, "\r\n");
        if (start < end && !strchr(";#/", text[start]))
            read_line(&r, start, end);
    }
}
