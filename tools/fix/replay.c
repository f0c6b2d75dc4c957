#include "tools/fix/replay.h"

#include "base/file.h"
#include "base/util.h"
#include "isa/container.h"
#include "tools/preset.h"

#include <limits.h>
#include <string.h>

static const AscResult *launch_on(Pool *pool, AscDevice *device, const Kernel *kernel,
                                  AscOptions options, Inquiry *inquiry)
{
    options.max_instructions = INT64_MAX; /* the trial has come to an end with the user's limit */
    const void *const *args = preset_load(device->pool, kernel, device);
    return device_inquire(pool, device, kernel, MAX(kernel->preset.blocks, 1), args, &options,
                          inquiry);
}

static AscDevice *device_for(Pool *pool, const Kernel *kernel)
{
    return device_new(pool, chip_load(pool, kernel->preset.chip));
}

const AscResult *launch_stored(Pool *pool, const Kernel *kernel, Inquiry *inquiry)
{
    Pool *scope = pool_new(pool);
    const AscResult *result = launch_on(pool, device_for(scope, kernel), kernel,
                                        (AscOptions){.no_values = true}, inquiry);
    pool_free(scope);
    return result;
}

uint64_t hash_of_outputs(Pool *pool, const Kernel *kernel)
{
    Pool *scope = pool_new(pool);
    AscDevice *device = device_for(scope, kernel);
    launch_on(scope, device, kernel, (AscOptions){.no_timing = true}, NULL);
    uint64_t hash = 0;
    vec_each (region, &device->gm.regions)
        if (*region)
            hash = hash_bytes(hash, (*region)->bytes,
                              (*region)->unbounded ? (*region)->filled : (*region)->size);
    pool_free(scope);
    return hash;
}

Replay *replay_new(Pool *pool, const Trial *trial, size_t launch)
{
    const char *path = trial->launches.at[launch];
    Replay *replay = NEW(pool, Replay);
    *replay = (Replay){pool, trial, kernel_decode(pool, file_read(pool, path), path),
                       .inquiry = {pool, .wants_deeds = true}, .nests.pool = pool};
    replay->result = launch_stored(pool, replay->kernel, &replay->inquiry);
    return replay;
}

const Deeds *deeds_of_core(const Replay *replay, uint32_t core)
{
    static const Deeds none = {0};
    return core < replay->inquiry.deeds.len ? &replay->inquiry.deeds.at[core] : &none;
}

/* From instructions to statements */

static const Statement *statement_at(const Replay *replay, const Loc *loc)
{
    const Trial *trial = replay->trial;
    if (loc->library || !*loc->file)
        return NULL;
    Pool *scope = pool_new(replay->pool);
    const char *path = path_join(scope, trial->setup->directory, loc->file);
    for (const char *up = strstr(path, "/../"); up; up = strstr(up + 1, "/../"))
        draft_add_detour(trial->draft, mirror_source(scope, trial->mirror,
                                                     pool_copy(scope, path, (size_t)(up - path))));
    const Document *document =
        draft_document(trial->draft, mirror_source(scope, trial->mirror, path));
    pool_free(scope);
    return document ? document_statement(document, loc->line, loc->column) : NULL;
}

/* A simple statement is no parent of what runs in it: that is the body of a lambda. */
static void add_with_parents(Pool *pool, Nest *nest, const Statement *s)
{
    for (bool is_first = true;
         s && s->kind != STATEMENT_DEFINITION && (is_first || s->kind != STATEMENT_SIMPLE);
         s = s->parent, is_first = false)
        if (!nest_has(nest, s))
            vec_push(pool, nest, s);
}

const Nest *nest_at(Replay *replay, CoreKind core, uint32_t pc)
{
    Draft *draft = replay->trial->draft;
    uint32_t at = replay->kernel->code[core].insns.at[pc].loc;
    uint32_t key[] = {core, draft->kernel ? pc : at};
    uint64_t *known = map_slot(&replay->nests, key, sizeof key);
    if (*known)
        return (const Nest *)(uintptr_t)*known;
    Nest *nest = NEW(replay->pool, Nest);
    *known = (uintptr_t)nest;
    if (draft->kernel)
        add_with_parents(replay->pool, nest, draft_instruction(draft, core, pc));
    for (const Loc *loc = draft->kernel ? NULL : kernel_loc(replay->kernel, at); loc;
         loc = kernel_loc(replay->kernel, loc->caller))
        add_with_parents(replay->pool, nest, statement_at(replay, loc));
    return nest;
}

bool nest_has(const Nest *nest, const Statement *statement)
{
    vec_each (member, nest)
        if (*member == statement)
            return true;
    return false;
}

/* Sync */

bool is_sync_in_core(Opcode op)
{
    return op == OP_set_flag || op == OP_wait_flag || op == OP_pipe_barrier || op == OP_get_buf ||
           op == OP_rls_buf;
}

static bool holds_only_sync(Replay *replay, const Statement *statement)
{
    for (CoreKind core = 0; core < CORE_KINDS; core++) {
        const Code *code = &replay->kernel->code[core];
        for (uint32_t pc = 0; pc < code->insns.len; pc++) {
            Opcode op = code->insns.at[pc].op;
            bool is_harmless = is_sync_in_core(op) || ops[op].group <= GROUP_CONTROL;
            if (!is_harmless && nest_has(nest_at(replay, core, pc), statement))
                return false;
        }
    }
    return true;
}

/* Users wrap a set and its wait in a function, and then it is each call that counts. */
const Statement *sync_statement(Replay *replay, CoreKind core, uint32_t pc)
{
    const Nest *nest = nest_at(replay, core, pc);
    if (nest->len == 0 || !is_written_as_sync(nest->at[0]))
        return NULL;
    const Statement *statement = nest->at[0];
    bool is_wrapped = nest->len > 1 && nest->at[1]->kind == STATEMENT_SIMPLE &&
                      statement->document && is_in_wrapper(statement) &&
                      holds_only_sync(replay, nest->at[1]);
    return is_wrapped ? nest->at[1] : statement;
}

/* With other shapes or tiling keys, queues may take ids of any pair of pipes. */
static bool is_of_queue(const Kernel *kernel, const Insn *insn)
{
    for (const Loc *loc = kernel_loc(kernel, insn->loc); loc && loc->library;
         loc = kernel_loc(kernel, loc->caller))
        if (strstr(loc->function, "EnQue") || strstr(loc->function, "FreeTensor"))
            return true;
    return false;
}

unsigned flag_ids_in_use(const Replay *replay, CoreKind core, Pipe from, Pipe to, bool *computed)
{
    unsigned ids = 0;
    vec_each (deeds, &replay->inquiry.deeds)
        vec_each (deed, deeds)
            if (deed->kind == DEED_SET && deed->core_kind == core && deed->from == from &&
                deed->to == to)
                ids |= 1U << deed->id;
    *computed = false;
    vec_each (insn, &replay->kernel->code[core].insns) {
        if (ops[insn->op].form->id != FORM_ID_Flag)
            continue;
        *computed |= is_of_queue(replay->kernel, insn);
        if (!is_known_as(insn->args[0], from) || !is_known_as(insn->args[1], to))
            continue;
        if (insn->args[2].kind == OPERAND_CONSTANT)
            ids |= 1U << insn->args[2].value % CHAR_BIT;
        else
            *computed = true;
    }
    return ids;
}

bool edits_add(const Replay *replay, Edits *edits, Point at, Sync sync)
{
    const Document *document = at.statement->document;
    Edit edit = {at, sync, NULL};
    if (document && sync.kind != SYNC_NONE)
        edit.text = sync_spelling(replay->pool, sync, replay->kernel->language, at.statement);
    vec_push(replay->pool, edits, edit);
    return edit.text || !document || sync.kind == SYNC_NONE;
}
