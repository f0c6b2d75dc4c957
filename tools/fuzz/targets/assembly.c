/* assembly.c - source text: assembled, surveyed as Ascend C, and edited as `ascsim fix` would in
 * each syntax that it knows. */
#include "isa/assembly.h"
#include "frontends/ascendc/survey.h"
#include "tools/fix/diff.h"
#include "tools/fix/edit.h"
#include "tools/fuzz/fuzz.h"

#include <string.h>

enum { MOST_EDITS = 6 };

/* A first line of -DNAME=VALUE is taken as that option. */
static void build(Pool *pool, Bytes source)
{
    Strings defines = {0};
    if (bytes_start_with(source, "-D")) {
        size_t length = strcspn((const char *)source.at, "\n");
        vec_push(pool, &defines, pool_copy(pool, source.at + 2, length - 2));
        source = (Bytes){source.at + length, source.len - length};
    }
    check_round_trips(pool, assemble(pool, source, "k.s", &defines));
}

static void survey(Pool *pool, Bytes source)
{
    AscendcJob job = {.family = &family_a2, .home = "home"};
    vec_push(pool, &job.texts, (VirtualFile){"k.asc", source});
    Survey found = survey_source(pool, &job, "k.asc");
    vec_each (file, &found.files)
        for (size_t i = 0; i < source.len; i++)
            require(source.at[i] != '\n' ||
                        (file->for_device.at[i] == '\n' && file->for_host.at[i] == '\n'),
                    "respelling keeps every line break");
}

static Edits some_edits(Pool *pool, const Document *document)
{
    Edits edits = {0};
    uint64_t random = mix64(document->text.len);
    for (size_t i = 0; i < MIN(document->statements.len, MOST_EDITS); i++, random = mix64(random)) {
        const Statement *statement = document->statements.at[random % document->statements.len];
        Side side = (Side)((random >> 32) % (AFTER + 1));
        bool removes = side == INSTEAD && random >> 63;
        vec_push(pool, &edits, (Edit){{statement, side}, .text = removes ? NULL : "sync();"});
    }
    return edits;
}

static Bytes side_of(Pool *pool, const Diff *diff, char left_out)
{
    Text text = {.pool = pool};
    vec_each (line, diff)
        if (line->mark != left_out)
            text_append(&text, line->text.at, line->text.len);
    return text_bytes(&text);
}

static void edit(Pool *pool, const char *path, Bytes source)
{
    const Document *document = document_new(pool, path, source);
    vec_each (at, &document->statements) {
        const Statement *s = *at;
        require(s->start <= s->end && s->end <= source.len, "a statement lies in its text");
        bool is_loose = !s->parent || s->parent->start == s->parent->end; /* which did not end */
        require(is_loose || (s->parent->start <= s->start && s->end <= s->parent->end),
                "a statement lies in its parent");
    }
    require(same_bytes(text_edited(pool, document, &(Edits){0}), source), "no edit, no change");
    Edits edits = some_edits(pool, document);
    Bytes edited = text_edited(pool, document, &edits);
    Diff diff = diff_of(pool, source, edited);
    require(same_bytes(side_of(pool, &diff, '+'), source) &&
                same_bytes(side_of(pool, &diff, '-'), edited),
            "a diff holds both texts");
    diff_print(&(Text){.pool = pool}, path, &diff);
}

void fuzz(Pool *pool, Bytes input)
{
    attempt(build, pool, input);
    attempt(survey, pool, input);
    expect_no_failure();
    edit(pool, "k.s", input);
    edit(pool, "k.asc", input);
    edit(pool, "k.py", input);
}
