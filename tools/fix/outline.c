#include "tools/fix/outline.h"

#include <string.h>

Syntax syntax_of(const char *path)
{
    if (ends_with(path, ".py"))
        return SYNTAX_PYTHON;
    if (ends_with(path, ".s") || ends_with(path, ".S"))
        return SYNTAX_ASSEMBLY;
    return ends_with(path, ".tile") || ends_with(path, ".bin") ? SYNTAX_NONE : SYNTAX_C;
}

Statement *statement_open(Pool *pool, Document *document, Statement *parent, uint32_t block,
                          size_t start)
{
    Statement *statement = NEW(pool, Statement);
    *statement = (Statement){document, start, start, .parent = parent, .block = block};
    if (parent)
        parent->children++;
    vec_push(pool, &document->statements, statement);
    return statement;
}

void statement_close(Statement *statement, size_t end)
{
    statement->end = end;
    statement->breaks &= statement->kind != STATEMENT_LOOP;
    Statement *parent = (Statement *)statement->parent;
    if (parent && statement->kind != STATEMENT_DEFINITION) {
        parent->breaks |= statement->breaks;
        parent->leaves |= statement->leaves;
    }
}

Document *document_new(Pool *pool, const char *path, Bytes text)
{
    Document *document = NEW(pool, Document);
    bool is_text = !memchr(text.at, '\0', text.len);
    *document = (Document){path, is_text ? syntax_of(path) : SYNTAX_NONE, .text = text};
    for (size_t i = 0; i < text.len; i++)
        if (i == 0 || text.at[i - 1] == '\n')
            vec_push(pool, &document->lines, i);
    if (document->syntax == SYNTAX_ASSEMBLY)
        outline_assembly(pool, document);
    else if (document->syntax == SYNTAX_C)
        outline_c(pool, document);
    else if (document->syntax == SYNTAX_PYTHON)
        outline_python(pool, document);
    return document;
}

const Statement *document_statement(const Document *document, uint32_t line, uint32_t column)
{
    if (line == 0 || line > document->lines.len)
        return NULL;
    size_t first = document->lines.at[line - 1];
    size_t last = line < document->lines.len ? document->lines.at[line] - 1 : document->text.len;
    if (column > 0 && document->syntax == SYNTAX_C)
        first = last = first + column - 1;
    const Statement *innermost = NULL;
    vec_each (statement, &document->statements)
        if ((*statement)->start <= last && first < (*statement)->end)
            innermost = *statement;
    return innermost;
}

uint32_t document_line(const Document *document, size_t offset)
{
    uint32_t line = 0;
    while (line < document->lines.len && document->lines.at[line] <= offset)
        line++;
    return line;
}
