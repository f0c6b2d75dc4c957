#include "frontends/ascendc/lower/places.h"

#include "base/file.h"
#include "base/map.h"
#include "frontends/ascendc/lower/naming.h"

#include <string.h>

enum { MAX_LINE_LENGTH = 1000 };

typedef struct {
    Pool *pool;
    const Bundle *code; /* has the files that are not on disk */
    const char *path;
    Bytes text;
    Vec(const char *) lines; /* where each starts */
    Tokens tokens;           /* made when first needed */
} SourceFile;

typedef struct {
    Origin origin;
    const char *function;
} Scope;

struct Places {
    Pool *pool;
    const Module *module;
    Builder *b;
    Map files, scopes, locations; /* to SourceFile, Scope and Place */
};

Places *places_new(Pool *pool, const Module *module, Builder *b)
{
    Places *places = NEW(pool, Places);
    *places = (Places){pool, module, b, {.pool = pool}, {.pool = pool}, {.pool = pool}};
    return places;
}

static void read_source(void *context)
{
    SourceFile *file = context;
    Bytes given = bundle_member(file->code, file->path);
    file->text = given.at ? (Bytes){pool_copy(file->pool, given.at, given.len), given.len}
                          : file_read(file->pool, file->path);
    const char *at = (const char *)file->text.at, *end = at + file->text.len;
    for (at += starts_with(at, UTF8_MARK) ? 3 : 0; at; at += at != NULL) {
        vec_push(file->pool, &file->lines, at);
        at = memchr(at, '\n', (size_t)(end - at));
    }
}

/* A file that cannot be read, such as one that #line names, has no text. */
static SourceFile *source_file(Places *places, const char *path)
{
    uint64_t *slot = map_slot(&places->files, path, strlen(path));
    if (!*slot) {
        SourceFile *file = NEW(places->pool, SourceFile);
        *file =
            (SourceFile){places->pool, places->module->code, path, .text.at = (const uint8_t *)""};
        AscError error;
        guard(&error, read_source, file);
        *slot = (uintptr_t)file;
    }
    return (SourceFile *)(uintptr_t)*slot;
}

static const char *line_text(Places *places, const char *path, uint32_t line)
{
    const SourceFile *file = source_file(places, path);
    if (line == 0 || line > file->lines.len)
        return "";
    const char *start = file->lines.at[line - 1];
    size_t length = strcspn(start, "\r\n");
    Text clean = {.pool = places->pool};
    text_put_clean(&clean, pool_copy(places->pool, start, MIN(length, MAX_LINE_LENGTH)));
    return text_string(&clean);
}

static const Scope *scope_of(Places *places, LLVMMetadataRef node)
{
    uint64_t *slot = map_slot(&places->scopes, &node, sizeof node);
    if (!*slot) {
        Scope *scope = NEW(places->pool, Scope);
        scope->origin = module_origin(places->module, node);
        scope->function = scope_function_name(places->pool, places->module->context, node);
        *slot = (uintptr_t)scope;
    }
    return (const Scope *)(uintptr_t)*slot;
}

/* Findings look past a tile library to the user's call, and still quote its line. */
static Place add_frame(Places *places, LLVMMetadataRef node, uint32_t line, uint32_t column,
                       Place caller)
{
    const Scope *scope = scope_of(places, node);
    Origin origin = scope->origin;
    bool library = origin.library || (origin.tile_library && caller.from_user);
    if (line == 0 && !library)
        return (Place){0};
    Loc loc = {
        .file = origin.path,
        .function = scope->function,
        .text = origin.library ? "" : line_text(places, origin.path, line),
        .line = line,
        .column = column,
        .caller = caller.loc,
        .library = library,
    };
    return (Place){builder_loc(places->b, loc), caller.tensor_api || origin.tensor_api,
                   caller.from_user || !(origin.library || origin.tile_library)};
}

static Place place_of(Places *places, LLVMMetadataRef location)
{
    if (!location)
        return (Place){0};
    const uint64_t *known = map_find(&places->locations, &location, sizeof location);
    if (known)
        return *(const Place *)(uintptr_t)*known;

    LLVMMetadataRef scope = LLVMDILocationGetScope(location);
    LLVMMetadataRef call = LLVMDILocationGetInlinedAt(location);
    Place *place = NEW(places->pool, Place), caller = place_of(places, call);
    const Origin *origin = &scope_of(places, scope)->origin;
    if (call && !caller.loc && (origin->library || origin->tile_library))
        place->tensor_api = caller.tensor_api || origin->tensor_api;
    else
        *place = add_frame(places, scope, LLVMDILocationGetLine(location),
                           LLVMDILocationGetColumn(location), caller);
    *map_slot(&places->locations, &location, sizeof location) = (uintptr_t)place;
    return *place;
}

Place place_of_instruction(Places *places, LLVMValueRef instruction)
{
    return place_of(places, LLVMInstructionGetDebugLoc(instruction));
}

Place place_of_function(Places *places, LLVMValueRef function)
{
    LLVMMetadataRef scope = LLVMGetSubprogram(function);
    if (!scope)
        return (Place){0};
    return add_frame(places, scope, LLVMDISubprogramGetLine(scope), 1, (Place){0});
}

const char *place_buffer_name(Places *places, uint32_t loc)
{
    const Loc *frame = kernel_user_loc(builder_kernel(places->b), loc);
    if (!frame || frame->library)
        return "";
    SourceFile *file = source_file(places, frame->file);
    if (!file->tokens.len)
        file->tokens = lex(places->pool, file->text);
    return name_for_call(places->pool, &file->tokens, frame->line, frame->column);
}
