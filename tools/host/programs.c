/* programs.c - kernels that are compiled while the program runs. */
#include "base/file.h"
#include "frontends/ascendc/include/acl/acl_rt_compile.h"
#include "frontends/ascendc/lower/lower.h"
#include "tools/cc/arguments.h"
#include "tools/host/runtime.h"

#include <dlfcn.h>
#include <string.h>

/* The vendor's numbers, which its header does not name. */
enum {
    INVALID_PROGRAM = 176000,
    INVALID_INPUT,
    INVALID_OPTION,
    COMPILATION_FAILED,
    ALREADY_COMPILED = 176005,
    NOT_COMPILED,
    UNKNOWN_NAME,
    OUT_OF_MEMORY = 276001,
};

#define DIRECTORY "/aclrtc"

typedef struct Program {
    Pool *pool;
    Vec(VirtualFile) files; /* the source, and then its headers */
    Strings expressions, symbols;
    Text log;
    Bytes binary;
} Program;

/* Declares `program`, or returns from the calling function. */
#define REQUIRE_PROGRAM(runtime, handle)                                                 \
    const Object *object = object_find(runtime, OBJECT_PROGRAM, handle);                 \
    REQUIRE(object, INVALID_PROGRAM, "the program was never created, or was destroyed"); \
    Program *program = object->program

typedef struct {
    Object *object;
    const char *source, *name;
    int count;
    const char **headers, **names;
} Creation;

static void add_file(Program *program, const char *name, const char *text)
{
    if (!name || !text)
        fail(ASC_BAD_INPUT, "a text or its name is null");
    Bytes content = {(const uint8_t *)pool_string(program->pool, text), strlen(text)};
    vec_push(program->pool, &program->files,
             (VirtualFile){format(program->pool, DIRECTORY "/%s", name), content});
}

static void create(void *context)
{
    const Creation *c = context;
    Pool *pool = c->object->pool = pool_new(NULL);
    Program *program = c->object->program = NEW(pool, Program);
    program->pool = program->log.pool = pool;
    add_file(program, c->name && *c->name ? path_basename(c->name) : "program", c->source);
    for (int i = 0; i < c->count; i++)
        add_file(program, c->names[i], c->headers[i]);
}

aclError aclrtcCreateProg(aclrtcProg *program, const char *source, const char *name,
                          int header_count, const char **headers, const char **include_names)
{
    REQUIRE(program && (header_count == 0 || (header_count > 0 && headers && include_names)),
            INVALID_INPUT, "a pointer is null, or the count is negative");
    HOLD_RUNTIME(runtime);
    Object *object = object_new(runtime, OBJECT_PROGRAM, NULL);
    REQUIRE(object, OUT_OF_MEMORY, "out of memory");
    AscError error;
    if (guard(&error, create,
              &(Creation){object, source, name, header_count, headers, include_names}) != ASC_OK) {
        object_free(runtime, object);
        return REFUSE(INVALID_INPUT, "%s", error.message);
    }
    *program = object;
    return ACL_SUCCESS;
}

aclError aclrtcDestroyProg(aclrtcProg *program)
{
    HOLD_RUNTIME(runtime);
    Object *object = program ? object_find(runtime, OBJECT_PROGRAM, *program) : NULL;
    REQUIRE(object, INVALID_PROGRAM, "the program was never created, or was destroyed");
    object_free(runtime, object);
    *program = NULL;
    return ACL_SUCCESS;
}

typedef struct {
    Runtime *runtime;
    Program *program;
    Strings words;
    aclError outcome; /* if the next step fails */
} Request;

static void add_expression(void *context)
{
    const Request *r = context;
    Pool *pool = r->program->pool;
    vec_push(pool, &r->program->expressions, pool_string(pool, *r->words.at));
}

aclError aclrtcAddNameExpr(aclrtcProg handle, const char *expression)
{
    HOLD_RUNTIME(runtime);
    REQUIRE_PROGRAM(runtime, handle);
    REQUIRE(expression && *expression, INVALID_INPUT, "there is no expression");
    REQUIRE(!program->binary.at, ALREADY_COMPILED, "the program has been compiled");
    AscError error;
    Request request = {runtime, program, .words = {&expression, 1, 0}};
    REQUIRE(guard(&error, add_expression, &request) == ASC_OK, OUT_OF_MEMORY, "%s", error.message);
    return ACL_SUCCESS;
}

/* Compiling */

static const char *our_home(Pool *pool)
{
    static const char anchor = 0;
    Dl_info library;
    if (!dladdr(&anchor, &library))
        fail(ASC_BAD_INPUT, "cannot tell where ascsim is installed");
    return path_dirname(pool, path_dirname(pool, path_resolved(pool, library.dli_fname)));
}

/* Device code may not name a kernel, but it may have a constant that does. */
static VirtualFile with_names(Pool *pool, const Program *program)
{
    Text text = {.pool = pool};
    text_printf(&text, "%s\n", (const char *)program->files.at->content.at);
    for (size_t i = 0; i < program->expressions.len; i++)
        text_printf(&text,
                    "constexpr auto ascsim_kernel%zu = %s;\n"
                    "__device__ auto ascsim_name%zu __asm__(\"" NAME_MEMBER
                    "%zu\") = ascsim_kernel%zu;\n",
                    i, program->expressions.at[i], i, i, i);
    return (VirtualFile){program->files.at->path, text_bytes(&text)};
}

static void compile(void *context)
{
    Request *r = context;
    Program *program = r->program;
    Pool *pool = program->pool;
    const Arguments *arguments = arguments_parse(pool, our_home(pool), &r->words);
    AscendcJob job = arguments->job;
    job.device_only = true;
    job.sources = (Strings){&program->files.at->path, 1, 0};
    vec_push(pool, &job.include_dirs, DIRECTORY);
    vec_each (file, &program->files)
        vec_push(pool, &job.texts, file == program->files.at ? with_names(pool, program) : *file);

    r->outcome = COMPILATION_FAILED;
    Bytes binary = ascendc_compile(pool, &job, &program->log)->binary;
    Bundle bundle = bundle_decode(pool, binary);
    program->symbols.len = 0;
    for (size_t i = 0; i < program->expressions.len; i++) {
        Bytes symbol = bundle_member(&bundle, format(pool, NAME_MEMBER "%zu", i));
        if (!symbol.at)
            fail(ASC_BAD_INPUT, "%s is not a kernel", program->expressions.at[i]);
        vec_push(pool, &program->symbols, pool_copy(pool, symbol.at, symbol.len));
    }
    program->binary = binary;
    r->runtime->family = job.family;
}

aclError aclrtcCompileProg(aclrtcProg handle, int option_count, const char **options)
{
    HOLD_RUNTIME(runtime);
    REQUIRE_PROGRAM(runtime, handle);
    REQUIRE(option_count >= 0, INVALID_INPUT, "the count is negative");
    for (int i = 0; i < option_count; i++)
        REQUIRE(options && options[i], INVALID_INPUT, "an option is null");
    Request request = {runtime, program, {options, (size_t)option_count, 0}, INVALID_OPTION};
    AscError error;
    if (guard(&error, compile, &request) == ASC_OK)
        return ACL_SUCCESS;
    if (error.status == ASC_UNSUPPORTED)
        runtime_give_up(runtime, error.message);
    return REFUSE(request.outcome, "%s", error.message);
}

/* Results */

aclError aclrtcGetLoweredName(aclrtcProg handle, const char *expression, const char **symbol)
{
    HOLD_RUNTIME(runtime);
    REQUIRE_PROGRAM(runtime, handle);
    REQUIRE(expression && symbol, INVALID_INPUT, "a pointer is null");
    REQUIRE(program->binary.at, NOT_COMPILED, "the program has not been compiled");
    for (size_t i = 0; i < program->symbols.len; i++)
        if (strcmp(program->expressions.at[i], expression) == 0) {
            *symbol = program->symbols.at[i];
            return ACL_SUCCESS;
        }
    return REFUSE(UNKNOWN_NAME, "%s was not given to aclrtcAddNameExpr", expression);
}

/* Gives the log or the binary, or else its size. */
static aclError get(aclrtcProg handle, bool wants_log, char *content, size_t *size)
{
    HOLD_RUNTIME(runtime);
    REQUIRE_PROGRAM(runtime, handle);
    REQUIRE(content || size, INVALID_INPUT, "the pointer is null");
    Bytes log = {(const uint8_t *)text_string(&program->log), program->log.len + 1};
    Bytes bytes = wants_log ? log : program->binary;
    REQUIRE(bytes.at, INVALID_PROGRAM, "the program has not been compiled");
    if (content)
        memcpy(content, bytes.at, bytes.len);
    else
        *size = bytes.len;
    return ACL_SUCCESS;
}

aclError aclrtcGetBinDataSize(aclrtcProg program, size_t *size)
{
    return get(program, false, NULL, size);
}

aclError aclrtcGetBinData(aclrtcProg program, char *binary)
{
    return get(program, false, binary, NULL);
}

aclError aclrtcGetCompileLogSize(aclrtcProg program, size_t *size)
{
    return get(program, true, NULL, size);
}

aclError aclrtcGetCompileLog(aclrtcProg program, char *log)
{
    return get(program, true, log, NULL);
}
