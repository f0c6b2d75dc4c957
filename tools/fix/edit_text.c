/* edit_text.c - edits as a programmer would make them: on lines of their own where the statement
 * has its own, with the file's indentation and line endings, and with braces where they are needed.
 */
#include "base/util.h"
#include "tools/fix/edit.h"

#include <string.h>

typedef struct {
    Pool *pool;
    const Document *document;
    const Edits *edits;
    const char *text, *newline;
    Text out;
    size_t copied, next; /* bytes; statements */
} Writer;

size_t point_offset(Point point)
{
    return point.side == BEFORE ? point.statement->start : point.statement->end;
}

bool points_are_joined(Point a, Point b)
{
    const Document *document = a.statement->document;
    if (document != b.statement->document || a.statement->block != b.statement->block)
        return false;
    size_t from = MIN(point_offset(a), point_offset(b)), to = MAX(point_offset(a), point_offset(b));
    vec_each (s, &document->statements)
        if ((*s)->parent == a.statement->parent && (*s)->start >= from && (*s)->end <= to &&
            ((*s)->breaks || (*s)->leaves))
            return false;
    return true;
}

static size_t line_start(const Writer *w, size_t offset)
{
    return w->document->lines.at[document_line(w->document, offset) - 1];
}

static const char *indent_at(const Writer *w, size_t offset)
{
    const char *line = w->text + line_start(w, offset);
    return pool_copy(w->pool, line, strspn(line, " \t"));
}

/* Directives of assembly and pragmas of C stand at the margin, and instructions do not. */
static const char *indent_of(const Writer *w, const Statement *s)
{
    size_t at = s->start;
    while (at < s->end && strchr(".#", w->text[at]) && strchr(w->text + at, '\n'))
        at += strcspn(w->text + at, "\n") + 1;
    return indent_at(w, at < s->end ? at : s->start);
}

/* Past the line break, if nothing but a comment follows the statement; else 0. */
static size_t end_of_line(const Writer *w, const Statement *s)
{
    const char *rest = w->text + s->end + strspn(w->text + s->end, " \t\r");
    size_t length = strcspn(rest, "\n");
    const char *closer = starts_with(rest, "/*") ? memmem(rest, length, "*/", 2) : NULL;
    bool is_hash_comment = *rest == '#' && w->document->syntax != SYNTAX_C;
    bool is_last = length == 0 || is_hash_comment || starts_with(rest, "//") ||
                   (closer && closer + 2 + strspn(closer + 2, " \t\r") == rest + length);
    return is_last ? (size_t)(rest - w->text) + length + (rest[length] != '\0') : 0;
}

static bool has_own_lines(const Writer *w, const Statement *s)
{
    return line_start(w, s->start) + strlen(indent_at(w, s->start)) == s->start &&
           end_of_line(w, s);
}

static size_t count_edits(const Writer *w, const Statement *s, Side side, bool with_text)
{
    size_t count = 0;
    vec_each (edit, w->edits)
        count += edit->at.statement == s && edit->at.side == side && (edit->text || !with_text);
    return count;
}

static size_t count_additions(const Writer *w, const Statement *s)
{
    return count_edits(w, s, BEFORE, true) + count_edits(w, s, INSTEAD, true) +
           count_edits(w, s, AFTER, true);
}

static bool is_removed(const Writer *w, const Statement *s);

static bool vanishes(const Writer *w, const Statement *s)
{
    return is_removed(w, s) && count_additions(w, s) == 0;
}

/* A loop or a branch goes with its last child. */
static bool is_removed(const Writer *w, const Statement *s)
{
    if (!s->is_disposable || s->children == 0)
        return count_edits(w, s, INSTEAD, false) > 0;
    vec_each (child, &w->document->statements)
        if ((*child)->parent == s && !vanishes(w, *child))
            return false;
    return true;
}

/* What has to stand in for a statement that vanishes, or NULL. */
static const char *placeholder(const Writer *w, const Statement *s)
{
    if (w->document->syntax != SYNTAX_PYTHON)
        return s->is_bare ? "{}" : NULL;
    vec_each (other, &w->document->statements)
        if ((*other)->block == s->block && ((*other)->start > s->start || !vanishes(w, *other)))
            return NULL;
    return "pass";
}

/* In broken text, one statement's lines may take in the start of the next. */
static void copy_up_to(Writer *w, size_t offset)
{
    offset = MAX(offset, w->copied);
    text_append(&w->out, w->text + w->copied, offset - w->copied);
    w->copied = offset;
}

/* With no indent, it goes on the line as it stands. */
static void put(Writer *w, const char *indent, const char *text)
{
    if (!indent) {
        bool is_apart = w->out.len == 0 || strchr(" \t\n", w->out.at[w->out.len - 1]);
        text_printf(&w->out, "%s%s", is_apart ? "" : " ", text);
        return;
    }
    bool is_at_margin = w->out.len == 0 || w->out.at[w->out.len - 1] == '\n';
    text_printf(&w->out, "%s%s%s%s", is_at_margin ? "" : w->newline, indent, text, w->newline);
}

static void put_edits(Writer *w, const Statement *s, Side side, const char *indent)
{
    vec_each (edit, w->edits)
        if (edit->at.statement == s && edit->at.side == side && edit->text)
            put(w, indent, edit->text);
}

static void write_statement(Writer *w);

static void write_children(Writer *w, const Statement *s, bool are_removed)
{
    while (w->next < w->document->statements.len &&
           w->document->statements.at[w->next]->start < s->end)
        if (are_removed)
            w->next++;
        else
            write_statement(w);
}

static void write_statement(Writer *w)
{
    const Statement *s = w->document->statements.at[w->next++];
    bool removed = is_removed(w, s), needs_braces = s->is_bare && count_additions(w, s) > 0;
    if (!removed && count_additions(w, s) == 0) {
        write_children(w, s, false);
        return;
    }
    const char *indent = has_own_lines(w, s) ? indent_of(w, s) : NULL;
    const char *outer = indent && needs_braces ? indent_of(w, s->parent) : NULL;
    size_t end = indent ? end_of_line(w, s) : s->end;
    copy_up_to(w, indent ? line_start(w, s->start) : s->start);
    if (needs_braces)
        put(w, outer, "{");
    put_edits(w, s, BEFORE, indent);
    put_edits(w, s, INSTEAD, indent);
    if (vanishes(w, s) && placeholder(w, s))
        put(w, indent, placeholder(w, s));
    if (!indent && !removed)
        put(w, NULL, "");
    write_children(w, s, removed);
    w->copied = removed ? MAX(end, w->copied) : w->copied;
    copy_up_to(w, end);
    put_edits(w, s, AFTER, indent);
    if (needs_braces)
        put(w, outer, "}");
}

Bytes text_edited(Pool *pool, const Document *document, const Edits *edits)
{
    const char *text = (const char *)document->text.at;
    Writer w = {
        pool, document, edits, text, strstr(text, "\r\n") ? "\r\n" : "\n", .out.pool = pool};
    while (w.next < document->statements.len)
        write_statement(&w);
    copy_up_to(&w, document->text.len);
    return text_bytes(&w.out);
}
