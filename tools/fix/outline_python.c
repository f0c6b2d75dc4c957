/* outline_python.c - a statement is a logical line, with the lines that are indented under it. */
#include "tools/fix/outline.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    size_t start, end; /* without blanks and comments */
    size_t indent;
} Line;

typedef struct {
    Pool *pool;
    Document *document;
    const char *text;
    Vec(Line) lines;
    size_t next;
    uint32_t blocks;
} Reader;

static const char *past_string(const char *at)
{
    size_t quotes = at[1] == *at && at[2] == *at ? 3 : 1;
    const char *end = at + quotes;
    for (; *end && strncmp(end, at, quotes) != 0; end++)
        end += *end == '\\' && end[1];
    return *end ? end + quotes : end;
}

/* Returns where the next line starts. */
static const char *read_line(Reader *r, const char *at)
{
    size_t indent = strspn(at, " \t");
    const char *start = at + indent, *end = start;
    int depth = 0;
    for (at = start; *at && (*at != '\n' || depth > 0);) {
        if (*at == '#') {
            at += strcspn(at, "\n");
        } else if (*at == '\\') {
            at += strcspn(at, "\n");
            at += *at != '\0';
        } else if (*at == '"' || *at == '\'') {
            end = at = past_string(at);
        } else {
            depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
            end = isspace((unsigned char)*at++) ? end : at;
        }
    }
    if (end > start)
        vec_push(r->pool, &r->lines,
                 (Line){(size_t)(start - r->text), (size_t)(end - r->text), indent});
    return at + (*at != '\0');
}

static bool opens_with(const Reader *r, const Line *line, const char *words)
{
    const char *at = r->text + line->start;
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return word_index(words, at, length) >= 0;
}

/* On the line itself, or after the colon of a one-line branch. */
static bool mentions(const Reader *r, const Line *line, const char *word)
{
    return memmem(r->text + line->start, line->end - line->start, word, strlen(word));
}

static StatementKind kind_of(const Reader *r, const Line *line)
{
    return opens_with(r, line, "def class async") || r->text[line->start] == '@'
               ? STATEMENT_DEFINITION
           : opens_with(r, line, "for while") ? STATEMENT_LOOP
           : opens_with(r, line, "if try")    ? STATEMENT_BRANCH
           : opens_with(r, line, "with")      ? STATEMENT_SCOPE
                                              : STATEMENT_SIMPLE;
}

static const Line *upcoming(const Reader *r)
{
    return r->next < r->lines.len ? &r->lines.at[r->next] : NULL;
}

static void read_statement(Reader *r, Statement *parent, uint32_t block, unsigned depth)
{
    const Line *head = upcoming(r);
    Statement *statement = statement_open(r->pool, r->document, parent, block, head->start);
    statement->kind = kind_of(r, head);
    statement->is_disposable = opens_with(r, head, "if for");
    do {
        const Line *line = &r->lines.at[r->next++];
        statement->breaks |= mentions(r, line, "break") || mentions(r, line, "continue");
        statement->leaves |= mentions(r, line, "return");
        for (uint32_t inner = ++r->blocks;
             depth < MAX_NESTING && upcoming(r) && upcoming(r)->indent > head->indent;)
            read_statement(r, statement, inner, depth + 1);
    } while (upcoming(r) && upcoming(r)->indent == head->indent &&
             opens_with(r, upcoming(r), "elif else except finally"));
    statement_close(statement, r->lines.at[r->next - 1].end);
}

void outline_python(Pool *pool, Document *document)
{
    Reader r = {pool, document, .text = (const char *)document->text.at};
    for (const char *at = r.text; *at;)
        at = read_line(&r, at);
    while (upcoming(&r))
        read_statement(&r, NULL, 0, 0);
}
