#include "tools/fix/sync.h"

#include "base/util.h"
#include "isa/builder.h"
#include "isa/spelling.h"

#include <string.h>

Insn sync_insn(Pool *pool, Sync sync)
{
    enum { WHOLE_CACHE = 1, OUTWARDS = 2 };
    const struct {
        Opcode op;
        uint64_t operands[3];
    } rows[SYNC_KINDS] = {
        [SYNC_SET] = {OP_set_flag, {sync.from, sync.to, sync.id}},
        [SYNC_WAIT] = {OP_wait_flag, {sync.from, sync.to, sync.id}},
        [SYNC_BARRIER] = {OP_pipe_barrier, {sync.to}},
        [SYNC_DRAIN] = {OP_pipe_barrier, {PIPE_ALL}},
        [SYNC_FLUSH] = {OP_dcci, {0, WHOLE_CACHE, OUTWARDS}},
        [SYNC_MEM_BAR] = {OP_vf_mem_bar, {sync.id}},
    };
    Insn insn = {rows[sync.kind].op, .args = NEW_ARRAY(pool, Operand, COUNT_OF(rows->operands))};
    for (size_t i = 0; i < COUNT_OF(rows->operands); i++)
        insn.args[i] = constant(rows[sync.kind].operands[i]);
    return insn;
}

/* As pipes_spelled reads them, with @ for the namespace or the module. For a memory barrier, the
 * three kinds. TBE's compiler places all sync itself. */
typedef struct {
    const char *of[SYNC_MEM_BAR], *mem_bars[3];
} Dialect;

// clang-format off
static const Dialect assembly = {
    {NULL, "set_flag $P, $Q, $m", "wait_flag $P, $Q, $m", "pipe_barrier $Q", "pipe_barrier ALL", "dcci 0, all"},
    {"vf_mem_bar vst_vld", "vf_mem_bar vld_vst", "vf_mem_bar vst_vst"}};

#define MEM_BAR(a, b) "@Reg::LocalMemBar<@Reg::MemType::VEC_" a ", @Reg::MemType::VEC_" b ">();"
static const Dialect ascendc = {
    {NULL, "@SetFlag<@HardEvent::$P_$Q>(EVENT_ID$m);", "@WaitFlag<@HardEvent::$P_$Q>(EVENT_ID$m);",
     "@PipeBarrier<PIPE_$Q>();", "@PipeBarrier<PIPE_ALL>();",
     "@DataCacheCleanAndInvalid<uint8_t, @CacheLine::ENTIRE_DATA_CACHE, @DcciDst::CACHELINE_OUT>(@GlobalTensor<uint8_t>());"},
    {MEM_BAR("STORE", "LOAD"), MEM_BAR("LOAD", "STORE"), MEM_BAR("STORE", "STORE")}};

static const Dialect cce = {
    {NULL, "set_flag(PIPE_$P, PIPE_$Q, EVENT_ID$m);", "wait_flag(PIPE_$P, PIPE_$Q, EVENT_ID$m);",
     "pipe_barrier(PIPE_$Q);", "pipe_barrier(PIPE_ALL);", "dcci((__gm__ void *)0, ENTIRE_DATA_CACHE, CACHELINE_OUT);"},
    {"mem_bar(VST_VLD);", "mem_bar(VLD_VST);", "mem_bar(VST_VST);"}};

static const Dialect c_api = {
    {NULL, "asc_sync_notify(PIPE_$P, PIPE_$Q, EVENT_ID$m);", "asc_sync_wait(PIPE_$P, PIPE_$Q, EVENT_ID$m);",
     "asc_sync_pipe(PIPE_$Q);", "asc_sync();", "asc_dcci_entire_out();"},
    {"asc_mem_bar(VST_VLD);", "asc_mem_bar(VLD_VST);", "asc_mem_bar(VST_VST);"}};

static const Dialect tilelang = {
    {NULL, "@set_flag(\"$p\", \"$q\", $m)", "@wait_flag(\"$p\", \"$q\", $m)", "@pipe_barrier(\"$q\")", "@barrier_all()"},
    {0}};

static const Dialect tilelang_950 = {
    {NULL, "@ascend_set_flag(\"$P_$Q\", $m)", "@ascend_wait_flag(\"$P_$Q\", $m)",
     "@ascend_pipe_barrier(\"PIPE_$Q\")", "@ascend_pipe_barrier(\"PIPE_ALL\")"},
    {"@simd.mem_bar(\"VST_VLD\")", "@simd.mem_bar(\"VLD_VST\")", "@simd.mem_bar(\"VST_VST\")"}};

#define PIPES "(set_pipe=@PipeType.$P, wait_pipe=@PipeType.$Q, event_id=$m)"
static const Dialect pypto = {
    {NULL, "@system.sync_src" PIPES, "@system.sync_dst" PIPES, "@system.bar_$q()", "@system.bar_all()"},
    {"vf.mem_bar(mode=@MemBarMode.VST_VLD)", "vf.mem_bar(mode=@MemBarMode.VLD_VST)", "vf.mem_bar(mode=@MemBarMode.VST_VST)"}};
// clang-format on

static const char *text_of(const Document *document)
{
    return (const char *)document->text.at;
}

static bool has(const char *at, size_t length, const char *part)
{
    return memmem(at, length, part, strlen(part));
}

bool statement_has(const Statement *statement, const char *part)
{
    return statement->document && has(text_of(statement->document) + statement->start,
                                      statement->end - statement->start, part);
}

/* The three can be mixed, so the file's own sync decides, or else its other calls. */
static const Dialect *dialect_of_c(const char *text)
{
    static const struct {
        const char *sign;
        const Dialect *dialect;
    } signs[] = {{"SetFlag<", &ascendc},    {"PipeBarrier<", &ascendc}, {"asc_sync", &c_api},
                 {"set_flag(", &cce},       {"pipe_barrier(", &cce},    {"asc_copy", &c_api},
                 {"LocalTensor", &ascendc}, {"copy_gm_to", &cce},       {"AscendC", &ascendc}};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(text, signs[i].sign))
            return signs[i].dialect;
    return &cce;
}

static const Dialect *dialect_of(Language language, const Document *document)
{
    if (document->syntax == SYNTAX_ASSEMBLY)
        return &assembly;
    if (document->syntax == SYNTAX_C)
        return dialect_of_c(text_of(document));
    return language == LANGUAGE_TILELANG       ? &tilelang
           : language == LANGUAGE_TILELANG_950 ? &tilelang_950
           : language == LANGUAGE_PYPTO        ? &pypto
                                               : NULL;
}

static bool is_within(const Statement *inner, const Statement *outer)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}

static bool sees_namespace(const Statement *at)
{
    vec_each (s, &at->document->statements)
        if ((*s)->start < at->start && is_within(at, (*s)->parent) &&
            starts_with(text_of(at->document) + (*s)->start, "using namespace AscendC;"))
            return true;
    return false;
}

static const char *prefix_of(Pool *pool, Language language, const Statement *at)
{
    const Document *document = at->document;
    static const char import[] = "language as ";
    const char *text = text_of(document), *alias = strstr(text, import);
    if (document->syntax == SYNTAX_C)
        return sees_namespace(at) && !statement_has(at, "AscendC::") ? "" : "AscendC::";
    if (!alias)
        return language == LANGUAGE_PYPTO ? "pl." : "T.";
    alias += strlen(import);
    return format(pool, "%.*s.", (int)strcspn(alias, " \t\r\n,;#)"), alias);
}

const char *sync_spelling(Pool *pool, Sync sync, Language language, const Statement *at)
{
    const Dialect *dialect = dialect_of(language, at->document);
    const char *pattern = !dialect                    ? NULL
                          : sync.kind == SYNC_MEM_BAR ? dialect->mem_bars[sync.id]
                                                      : dialect->of[sync.kind];
    if (!pattern)
        return NULL;
    Text text = {.pool = pool};
    const char *prefix = prefix_of(pool, language, at);
    for (const char *c = pipes_spelled(pool, pattern, sync.from, sync.to, sync.id); *c; c++)
        text_append(&text, *c == '@' ? prefix : c, *c == '@' ? strlen(prefix) : 1);
    return text_string(&text);
}

unsigned flag_ids_written(Pool *pool, const Document *document, Pipe from, Pipe to, unsigned count)
{
    static const char *const operands[] = {
        "$P_$Q>(EVENT_ID$m",  "$P_$Q>($m",     "PIPE_$P, PIPE_$Q, EVENT_ID$m",
        "\"$p\", \"$q\", $m", "\"$P_$Q\", $m", "_flag $P, $Q, $m"};
    unsigned ids = 0;
    for (unsigned id = 0; id < count; id++)
        for (size_t i = 0; i < COUNT_OF(operands); i++)
            if (strstr(text_of(document), pipes_spelled(pool, operands[i], from, to, id)))
                ids |= 1U << id;
    return ids;
}

/* The name that is called ends at a bracket or, in assembly, at a blank. */
static size_t name_length(const Statement *statement)
{
    const char *at = text_of(statement->document) + statement->start;
    return MIN(strcspn(at, "(< \t"), statement->end - statement->start);
}

static const char *const halves[][2] = {{"SetFlag", "WaitFlag"},
                                        {"set_flag", "wait_flag"},
                                        {"sync_src", "sync_dst"},
                                        {"asc_sync_notify", "asc_sync_wait"}};

static bool names_sync(const char *at, size_t length)
{
    static const char *const others[] = {"flag_pair", "PipeBarrier", "pipe_barrier", "barrier_all",
                                         ".bar_",     "asc_sync",    "get_buf",      "rls_buf",
                                         "Mutex::",   "mutex_"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(halves); i++)
        found |= has(at, length, halves[i][0]) || has(at, length, halves[i][1]);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        found |= has(at, length, others[i]);
    return found;
}

/* Whether each piece between semicolons is sync, gets an id for it, or just ends a macro. */
static bool is_all_sync(const char *at, const char *end)
{
    for (size_t length; at < end; at += length + 1) {
        at += strspn(at, " \t\r\n\\{}");
        length = at < end ? MIN(strcspn(at, ";"), (size_t)(end - at)) : 0;
        if (length > 0 && !names_sync(at, length) && !has(at, length, "EventID") &&
            !starts_with(at, "while"))
            return false;
    }
    return true;
}

static const char *end_of_directive(const char *at)
{
    const char *end = at + strcspn(at, "\n");
    while (*end && end[end[-1] == '\r' ? -2 : -1] == '\\')
        end += 1 + strcspn(end + 1, "\n");
    return end;
}

/* Every definition in the file counts, whichever branch of #if it is in. */
static bool is_macro_for_sync(const Statement *statement)
{
    static const char define[] = "#define ";
    const char *text = text_of(statement->document), *name = text + statement->start;
    size_t length = strcspn(name, "(; \t\r\n");
    bool is_defined = false;
    for (const char *at = strstr(text, define); at; at = strstr(at, define)) {
        at += strlen(define);
        if (strcspn(at, "( \t\r\n\\") != length || memcmp(at, name, length) != 0)
            continue;
        if (!is_all_sync(at + length, end_of_directive(at)))
            return false;
        is_defined = true;
    }
    return is_defined;
}

bool is_written_as_sync(const Statement *statement)
{
    const Document *document = statement->document;
    if (!document)
        return true;
    if (statement->kind != STATEMENT_SIMPLE)
        return false;
    const char *at = text_of(document) + statement->start;
    if (document->syntax == SYNTAX_C && is_macro_for_sync(statement))
        return true;
    return names_sync(at, name_length(statement)) &&
           (document->syntax == SYNTAX_ASSEMBLY ||
            is_all_sync(at, text_of(document) + statement->end));
}

bool is_in_wrapper(const Statement *statement)
{
    vec_each (s, &statement->document->statements)
        if ((*s)->parent == statement->parent && !is_written_as_sync(*s) &&
            !((*s)->kind == STATEMENT_SIMPLE && statement_has(*s, "EventID")))
            return false;
    return true;
}

bool is_in_vector_function(const Statement *statement)
{
    for (const Statement *s = statement->parent; s && s->document; s = s->parent) {
        const char *head = text_of(s->document) + s->start;
        if (s->kind == STATEMENT_SCOPE &&
            (starts_with(head, "__VEC_SCOPE__") ||
             (starts_with(head, "with") && has(head, strcspn(head, "\n"), "VF("))))
            return true;
    }
    return false;
}

const char *sync_counterpart(Pool *pool, const Statement *statement)
{
    const char *start = text_of(statement->document) + statement->start;
    const char *end = text_of(statement->document) + statement->end;
    if (statement->document->syntax == SYNTAX_ASSEMBLY)
        end = start + strlen(trimmed(pool, start, strcspn(start, ";#\r\n")));
    for (size_t i = 0; i < 2 * COUNT_OF(halves); i++) {
        const char *name = halves[i / 2][i % 2];
        const char *at = memmem(start, name_length(statement), name, strlen(name));
        if (at)
            return format(pool, "%.*s%s%.*s", (int)(at - start), start, halves[i / 2][1 - i % 2],
                          (int)(end - at - (ptrdiff_t)strlen(name)), at + strlen(name));
    }
    return NULL;
}
