/* outline.h - where the statements of a source file begin and end, and how they nest.
 *
 * That is all that a repair needs to know of a language's syntax, so no expression is parsed. Any
 * text has an outline; if it is a wrong one, what is built on it fails its proof. */
#ifndef ASCSIM_TOOLS_FIX_OUTLINE_H
#define ASCSIM_TOOLS_FIX_OUTLINE_H

#include "base/text.h"

typedef enum { SYNTAX_NONE, SYNTAX_ASSEMBLY, SYNTAX_C, SYNTAX_PYTHON } Syntax;

typedef enum {
    STATEMENT_SIMPLE,
    STATEMENT_BRANCH,
    STATEMENT_LOOP,
    STATEMENT_SCOPE,      /* a block that runs once */
    STATEMENT_DEFINITION, /* of a function, a class or the like; nothing runs where it stands */
} StatementKind;

typedef struct Statement {
    const struct Document *document; /* NULL for instructions of a kernel.bin */
    size_t start, end;               /* in bytes; or in instructions */
    StatementKind kind;
    const struct Statement *parent;
    uint32_t block;      /* the same for statements that run one after another; or a CoreKind */
    uint32_t children;   /* in all its blocks */
    bool is_bare;        /* a body with no braces */
    bool is_disposable;  /* with no children, it would do nothing */
    bool breaks, leaves; /* it may jump within the loop around it; or anywhere */
} Statement;

typedef struct Document {
    const char *path; /* resolved */
    Syntax syntax;
    Bytes text;
    Vec(Statement *) statements; /* by start, a parent before its children */
    Vec(size_t) lines;           /* where each starts */
} Document;

/* By the file's ending; any but those of Python and assembly is C. */
Syntax syntax_of(const char *path);

/* The text must be followed by a NUL. */
Document *document_new(Pool *pool, const char *path, Bytes text);

/* The innermost statement at a place, counted from 1; a column of 0 is any. May be NULL. */
const Statement *document_statement(const Document *document, uint32_t line, uint32_t column);

/* From 1. */
uint32_t document_line(const Document *document, size_t offset);

/* For the readers of each syntax, in outline_*.c. A statement is closed after its children. */
Statement *statement_open(Pool *pool, Document *document, Statement *parent, uint32_t block,
                          size_t start);
void statement_close(Statement *statement, size_t end);

void outline_assembly(Pool *pool, Document *document);
void outline_c(Pool *pool, Document *document);
void outline_python(Pool *pool, Document *document);

enum { MAX_NESTING = 256 }; /* what lies deeper is part of the statement around it */

#endif
