#include "tools/fix/draft.h"

#include "base/file.h"
#include "base/process.h"
#include "isa/container.h"

#include <string.h>

Draft *draft_new(Pool *pool, const char *path)
{
    Draft *draft = NEW(pool, Draft);
    *draft = (Draft){pool, path_resolved(pool, path), .instructions.pool = pool};
    Bytes file = file_is_same(path, path) ? file_read(pool, path) : (Bytes){0};
    if (file.len > 0 && looks_like_binary(file)) {
        draft->kernel = kernel_decode(pool, file, path);
        draft->file = file;
    }
    return draft;
}

static bool has_edits(const Document *document, const Edits *edits)
{
    vec_each (edit, edits)
        if (edit->at.statement->document == document)
            return true;
    return false;
}

Draft *draft_edited(const Draft *draft, const Edits *edits)
{
    Pool *pool = draft->pool;
    Draft *next = NEW(pool, Draft);
    *next = (Draft){pool, draft->path, .instructions.pool = pool};
    next->has_lost_sync = draft->has_lost_sync;
    vec_each (edit, edits)
        next->has_lost_sync |= edit->at.side == INSTEAD;
    strings_append(pool, &next->detours, &draft->detours);
    if (draft->kernel)
        next->kernel = kernel_edited(pool, draft->kernel, edits);
    vec_each (old, &draft->documents)
        vec_push(pool, &next->documents,
                 has_edits(*old, edits)
                     ? document_new(pool, (*old)->path, text_edited(pool, *old, edits))
                     : *old);
    return next;
}

const Document *draft_document(Draft *draft, const char *path)
{
    vec_each (document, &draft->documents)
        if (strcmp((*document)->path, path) == 0)
            return *document;
    if (syntax_of(path) != syntax_of(draft->path) || !file_is_same(path, path))
        return NULL;
    Pool *pool = draft->pool;
    vec_push(pool, &draft->documents,
             document_new(pool, pool_string(pool, path), file_read(pool, path)));
    return *vec_last(&draft->documents);
}

void draft_add_detour(Draft *draft, const char *directory)
{
    vec_each (known, &draft->detours)
        if (strcmp(*known, directory) == 0)
            return;
    vec_push(draft->pool, &draft->detours, pool_string(draft->pool, directory));
}

static Statement *remembered(Draft *draft, CoreKind core, uint32_t pc, Statement fresh)
{
    uint32_t key[] = {core, pc};
    uint64_t *known = map_slot(&draft->instructions, key, sizeof key);
    if (!*known)
        *known = (uintptr_t)pool_copy(draft->pool, &fresh, sizeof fresh);
    return (Statement *)(uintptr_t)*known;
}

const Statement *draft_instruction(Draft *draft, CoreKind core, uint32_t pc)
{
    const Code *code = &draft->kernel->code[core];
    const Insn *insn = &code->insns.at[pc];
    const Statement *whole =
        remembered(draft, core, UINT32_MAX,
                   (Statement){.end = code->insns.len, .kind = STATEMENT_LOOP, .block = core});
    size_t end = insn->op == OP_vf_begin ? insn->args[0].value : pc + 1;
    return remembered(draft, core, pc,
                      (Statement){.start = pc, .end = end, .parent = whole, .block = core});
}
