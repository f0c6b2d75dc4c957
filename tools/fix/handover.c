#include "tools/fix/handover.h"

#include "base/file.h"
#include "isa/assembly.h"
#include "isa/container.h"
#include "tools/fix/diff.h"
#include "tools/reports.h"

#include <string.h>

typedef struct {
    const char *path, *name;
    Bytes content;
    Diff diff;
} Change;

typedef Vec(Change) Changes;

static const char *name_for(Pool *pool, const char *path)
{
    const char *here = format(pool, "%s/", path_resolved(pool, "."));
    return starts_with(path, here) ? path + strlen(here) : path;
}

static bool are_equal(Bytes a, Bytes b)
{
    return a.len == b.len && memcmp(a.at, b.at, a.len) == 0;
}

static Bytes listing_of(Pool *pool, const Kernel *kernel)
{
    Text text = {.pool = pool};
    disassemble(&text, kernel);
    return text_bytes(&text);
}

/* The input is first, whether it has changed or not. */
static Changes changes_of(Pool *pool, const Options *options, Draft *original, const Draft *draft)
{
    Changes changes = {0};
    Change input = {draft->path, name_for(pool, draft->path), .content = {0}};
    if (options->output)
        input.content = file_read(pool, draft->path);
    if (draft->kernel && draft != original) {
        input.content = kernel_encode(pool, draft->kernel);
        input.diff =
            diff_of(pool, listing_of(pool, original->kernel), listing_of(pool, draft->kernel));
    }
    vec_push(pool, &changes, input);
    for (size_t i = 0; i < draft->documents.len; i++) {
        const Document *document = draft->documents.at[i];
        Bytes old = draft_document(original, document->path)->text;
        if (are_equal(old, document->text))
            continue;
        Change change = {document->path, name_for(pool, document->path), document->text,
                         diff_of(pool, old, document->text)};
        if (strcmp(document->path, draft->path) == 0)
            changes.at[0] = change;
        else
            vec_push(pool, &changes, change);
    }
    return changes;
}

/* A proof can take minutes, and what the user saves meanwhile must not be lost. */
static void refuse_if_changed(Pool *pool, Draft *original, const Changes *changes)
{
    vec_each (change, changes) {
        if (change->diff.len == 0)
            continue;
        Bytes old =
            original->kernel ? original->file : draft_document(original, change->path)->text;
        if (!are_equal(old, file_read(pool, change->path)))
            fail(ASC_BAD_INPUT, "%s changed while it was being repaired; nothing was written",
                 change->name);
    }
}

void hand_over(Pool *pool, const Options *o, Draft *original, const Draft *draft)
{
    Changes changes = changes_of(pool, o, original, draft);
    if (o->output && changes.len > 1)
        fail(ASC_BAD_INPUT,
             "the repair changes %s, and -o takes the first input only; use --in-place, or apply "
             "the diff",
             changes.at[1].name);
    if (o->in_place)
        refuse_if_changed(pool, original, &changes);
    Text diff = {.pool = pool};
    vec_each (change, &changes) {
        if (o->output)
            write_output(o->output, change->content);
        else if (o->in_place && change->diff.len > 0)
            file_write(change->path, change->content);
        else
            diff_print(&diff, change->name, &change->diff);
    }
    if (diff.len > 0)
        write_output("-", text_bytes(&diff));
}
