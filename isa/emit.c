#include "isa/emit_parts.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { PER_LINE = 8, MAX_QUOTED = 100, SPARE_CALLS = 64 };

/* Names */

static const char reserved_words[] =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl "
    "const const_cast constexpr continue decltype default delete do double dynamic_cast else enum "
    "explicit export extern false float for friend goto if inline int long mutable namespace new "
    "noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast restrict return short signed sizeof static static_assert static_cast struct "
    "switch template this thread_local throw true try typedef typeid typename typeof union "
    "unsigned using virtual void volatile while xor xor_eq linux unix main malloc free printf "
    "assert offsetof likely unlikely NULL half inc dec block_idx block_num std cce ascsim AscendC "
    "emitted SIMULATED ffts_addr";

static bool is_reserved(const char *name)
{
    static const char *const beginnings[] = {"ASC", "EMITTED_", "PIPE_", "GM_"};
    static const char *const endings[] = {"_t", "_MIN", "_MAX", "_mix_aic", "_mix_aiv"};
    bool reserved = word_index(reserved_words, name, strlen(name)) >= 0;
    for (size_t i = 0; i < COUNT_OF(beginnings); i++)
        reserved |= starts_with(name, beginnings[i]);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        reserved |= ends_with(name, endings[i]);
    return reserved;
}

static const char *identifier(Pool *pool, const char *name)
{
    char *safe = pool_string(pool, name);
    for (char *c = safe; *c; c++)
        *c = isascii(*c) && isalnum((unsigned char)*c) ? *c : '_';
    bool begins_well =
        isalpha((unsigned char)safe[0]) || (safe[0] == '_' && islower((unsigned char)safe[1]));
    return format(pool, "%s%s%s", begins_well ? "" : "x", safe, is_reserved(safe) ? "_" : "");
}

const char *kernel_emitted_name(Pool *pool, const Kernel *kernel)
{
    return identifier(pool, kernel->name);
}

static const char **param_names(Pool *pool, const Kernel *kernel)
{
    const char **names = NEW_ARRAY(pool, const char *, kernel->params.len);
    for (size_t i = 0; i < kernel->params.len; i++) {
        names[i] = identifier(pool, kernel->params.at[i].name);
        for (size_t earlier = 0; earlier < i;)
            if (strcmp(names[earlier++], names[i]) == 0) {
                names[i] = format(pool, "%s_", names[i]);
                earlier = 0;
            }
    }
    return names;
}

/* Statements */

typedef struct {
    Emitter e;
    uint8_t *handovers; /* before each instruction, or NULL */
    bool *is_target;
    uint8_t *files; /* for each register that is used, one more than its RegisterFile */
    size_t calls;
    const Loc *quoted;
    const char *file;
} Printer;

static void put_comment(Text *out, const char *text)
{
    text += blanks_length(text);
    text_puts(out, "/* ");
    for (size_t i = 0; text[i] && i < MAX_QUOTED; i++) {
        bool is_plain = text[i] >= ' ' && text[i] <= '~';
        bool would_delimit = i > 0 && strchr("*/", text[i]) && text[i - 1] == '*' + '/' - text[i];
        text_printf(out, "%s%c", would_delimit ? " " : "", is_plain ? text[i] : ' ');
    }
    text_puts(out, " */\n");
}

static const char *indent(const Printer *p)
{
    return p->e.shadowed ? "        " : "    ";
}

/* Quotes each source line once, and marks each statement that a finding or a fault could be on. */
static void put_place(Printer *p, const Insn *insn)
{
    Text *out = p->e.out;
    const Loc *loc = kernel_user_loc(p->e.kernel, insn->loc);
    bool is_harmless =
        insn->op == OP_jmp || insn->op == OP_buffer ||
        (ops[insn->op].group == GROUP_ARITHMETIC && insn->op != OP_div && insn->op != OP_rem);
    if (!loc || !loc->file[0] || loc->line == 0 || loc->line > INT32_MAX)
        return;
    bool is_new =
        !p->quoted || p->quoted->line != loc->line || strcmp(p->quoted->file, loc->file) != 0;
    if (is_new && loc->text[0]) {
        text_puts(out, indent(p));
        put_comment(out, loc->text);
    }
    p->quoted = loc;
    if (is_harmless)
        return;
    text_printf(out, "#line %" PRIu32, loc->line);
    if (!p->file || strcmp(p->file, loc->file) != 0) {
        text_puts(out, " ");
        put_string(out, p->file = loc->file);
    }
    text_puts(out, "\n");
}

/* The vendor's compiler keeps id 7 for this, but a kernel may have taken it. */
static unsigned free_event(const Code *code, Handover handover)
{
    unsigned taken = 0, id = 7;
    vec_each (insn, &code->insns)
        if (insn->op == OP_set_flag && insn->args[0].value == handover.from &&
            insn->args[1].value == handover.to && insn->args[2].kind == OPERAND_CONSTANT)
            taken |= 1U << insn->args[2].value % 8;
    while (id > 0 && taken >> id & 1)
        id--;
    return id;
}

static void put_handovers(const Printer *p, uint32_t pc)
{
    for (int h = 0; p->handovers && h < HANDOVERS; h++) {
        if (!(p->handovers[pc] >> h & 1))
            continue;
        const char *from = pipe_name(handovers[h].from), *to = pipe_name(handovers[h].to);
        if (handovers[h].from == handovers[h].to) {
            text_printf(p->e.out, "pipe_barrier(PIPE_%s); ", from);
            continue;
        }
        const char *flag = format(p->e.pool, "_flag(PIPE_%s, PIPE_%s, EVENT_ID%u); ", from, to,
                                  free_event(p->e.code, handovers[h]));
        text_printf(p->e.out, "set%swait%s", flag, flag);
    }
}

/* Vector functions */

static bool writes_scalar(const Insn *insn, unsigned operand)
{
    const ArgInfo *info = &ops[insn->op].form->args[operand];
    int post = operand_named(insn->op, "post", strlen("post"));
    bool is_updated = post >= 0 && insn->args[post].value &&
                      (info->kind == ARG_ADDRESS || strcmp(info->name, "count") == 0);
    return info->kind == ARG_RESULT || is_updated;
}

/* What a function writes to a scalar register is lost, so it works on copies. */
static void open_function(Printer *p, const Insn *begin)
{
    static const char *const declarations[] = {"", "vector_u8 d", "vector_bool p",
                                               "vector_align u"};
    Text *out = p->e.out;
    bool *declared = NEW_ARRAY(p->e.pool, bool, p->e.code->registers);
    text_puts(out, "__VEC_SCOPE__ { vector_bool all = pset_b8(PAT_ALL);\n");
    for (const Insn *insn = begin + 1; insn->op != OP_vf_end; insn++) {
        const Form *form = ops[insn->op].form;
        for (unsigned i = 0; i < form->count; i++) {
            uint64_t reg = insn->args[i].value;
            RegisterFile file = arg_file(form->args[i].kind);
            if (insn->args[i].kind != OPERAND_REGISTER || declared[reg] ||
                (file == FILE_SCALAR && !writes_scalar(insn, i)))
                continue;
            declared[reg] = true;
            if (file == FILE_SCALAR)
                text_printf(out, "        uint64_t v%" PRIu64 " = r%" PRIu64 ";\n", reg, reg);
            else
                text_printf(out, "        %s%" PRIu64 ";\n", declarations[file], reg);
        }
    }
    p->e.shadowed = declared;
}

static void put_statement(Printer *p, uint32_t pc)
{
    Text *out = p->e.out;
    const Insn *insn = &p->e.code->insns.at[pc];
    if (p->is_target[pc])
        text_printf(out, "L%" PRIu32 ":;\n", pc);
    put_place(p, insn);
    if (insn->op == OP_vf_end) {
        pool_release(p->e.shadowed);
        p->e.shadowed = NULL;
    }
    text_puts(out, indent(p));
    put_handovers(p, pc);
    if (insn->op == OP_vf_begin) {
        open_function(p, insn);
        return;
    }
    if (insn->op == OP_vf_end)
        text_puts(out, "}");
    else if (insn->op == OP_call)
        text_printf(out,
                    "if (depth == %zu) { trap(); return; } callers[depth++] = %" PRIu32
                    "; goto L%" PRIu64 ";",
                    p->calls + SPARE_CALLS, pc + 1, insn->args[0].value);
    else if (insn->op == OP_ret)
        text_puts(out, p->calls ? "goto leave;" : "return;");
    else
        expand(&p->e, insn, pattern_for(&p->e, insn));
    text_puts(out, "\n");
}

/* One core's code */

static void survey_code(Printer *p)
{
    const Code *code = p->e.code;
    p->is_target = NEW_ARRAY(p->e.pool, bool, code->insns.len);
    p->files = NEW_ARRAY(p->e.pool, uint8_t, code->registers);
    vec_each (insn, &code->insns) {
        const Form *form = ops[insn->op].form;
        for (unsigned i = 0; i < form->count; i++)
            if (insn->args[i].kind == OPERAND_LABEL && insn->op != OP_vf_begin)
                p->is_target[insn->args[i].value] = true;
            else if (insn->args[i].kind == OPERAND_REGISTER)
                p->files[insn->args[i].value] = (uint8_t)(arg_file(form->args[i].kind) + 1);
        if (insn->op == OP_call) {
            p->is_target[insn - code->insns.at + 1] = true;
            p->calls++;
        }
    }
}

/* The core's own memory is an array, with each struct parameter at its end. */
static void put_own_memory(const Printer *p)
{
    const Kernel *kernel = p->e.kernel;
    const Code *code = p->e.code;
    Text copies = {.pool = p->e.pool};
    uint64_t size = round_up(code->private_size, 8);
    for (size_t i = 0; i < kernel->params.len; i++) {
        if (kernel->params.at[i].kind != PARAM_STRUCT)
            continue;
        text_printf(&copies,
                    "    __builtin_memcpy(own + %" PRIu64 ", given%zu, %" PRIu32 ");\n"
                    "    uint64_t r%zu = OWN + %" PRIu64 ";\n",
                    size / 8, i, kernel->params.at[i].size, i, size);
        size += round_up(kernel->params.at[i].size, 8);
    }
    text_printf(p->e.out, "    uint64_t own[%" PRIu64 "] = {", MAX(size / 8, 1));
    for (size_t at = 0; at < code->data.len; at += 8) {
        uint64_t word = 0;
        memcpy(&word, code->data.at + at, MIN(code->data.len - at, 8));
        text_printf(p->e.out, "%s%#" PRIx64 ",", at % 32 ? " " : "\n        ", word);
    }
    text_printf(p->e.out, "};\n%s", text_string(&copies));
}

static void put_variables(const Printer *p)
{
    Text *out = p->e.out;
    size_t count = 0;
    put_own_memory(p);
    for (size_t reg = p->e.kernel->params.len; reg < p->e.code->registers; reg++)
        if (p->files[reg] == FILE_SCALAR + 1) {
            const char *before = count % PER_LINE ? ", "
                                 : count          ? ";\n    uint64_t "
                                                  : "    uint64_t ";
            text_printf(out, "%sr%zu = 0", before, reg);
            count++;
        }
    text_puts(out, count ? ";\n" : "");
    if (p->calls)
        text_printf(out, "    uint32_t callers[%zu], depth = 0;\n", p->calls + SPARE_CALLS);
}

static void put_returns(const Printer *p)
{
    const Code *code = p->e.code;
    text_puts(p->e.out, "leave:\n    switch (depth ? callers[--depth] : 0) {\n");
    for (size_t pc = 1; pc < code->insns.len; pc++)
        if (code->insns.at[pc - 1].op == OP_call)
            text_printf(p->e.out, "    case %zu: goto L%zu;\n", pc, pc);
    text_puts(p->e.out, "    }\n");
}

static void put_run_head(Text *out, const Kernel *kernel)
{
    text_puts(out, "__aicore__ inline __attribute__((always_inline)) void run(");
    for (size_t i = 0; i < kernel->params.len; i++)
        text_printf(out, "%s%s%zu", i ? ", " : "",
                    kernel->params.at[i].kind == PARAM_STRUCT ? "const void *given" : "uint64_t r",
                    i);
    text_puts(out, ")");
}

static void put_code(Pool *pool, Text *out, const Kernel *kernel, CoreKind core)
{
    const Code *code = &kernel->code[core];
    Printer p = {.e = {pool, out, kernel, code, origins_find(pool, kernel, code), NULL}};
    if (kernel->auto_sync && core == CORE_AIV)
        p.handovers = sync_place(pool, &p.e.origins, code);
    survey_code(&p);
    put_run_head(out, kernel);
    text_puts(out, "\n{\n");
    put_variables(&p);
    for (uint32_t pc = 0; pc < code->insns.len; pc++)
        put_statement(&p, pc);
    if (p.calls)
        put_returns(&p);
    text_puts(out, "}\n");
}

/* Entries */

static const char *param_type(Pool *pool, const Param *param)
{
    if (param->kind == PARAM_STRUCT)
        return format(pool, "emitted::Bytes<%" PRIu32 "> ", param->size);
    bool is_number = param->type > DT_NONE && param->type <= DT_F64;
    const char *type = c_type(is_number ? param->type : unsigned_type(param->type));
    return format(pool, param->kind == PARAM_POINTER ? "__gm__ %s *" : "%s ", type);
}

/* The record from which the vendor's runtime learns the kind of a mixed kernel: its leading core,
 * and its ratio. */
static void put_metadata(Text *out, const Kernel *kernel, const char *entry)
{
    enum { LED_BY_CUBE = 4, LED_BY_VECTOR };
    unsigned cubes = kernel_cores(kernel->kind, CORE_AIC);
    text_printf(
        out,
        "static const uint16_t %s_section[] __attribute__((used, section(\".ascend.meta.%s\"))) =\n"
        "    {1, 4, %d, 0, 3, 4, %u, %u};\n",
        entry, entry, cubes ? LED_BY_CUBE : LED_BY_VECTOR, cubes,
        kernel_cores(kernel->kind, CORE_AIV));
}

static void put_entry(Pool *pool, Text *out, const Kernel *kernel, CoreKind core)
{
    const char *name = kernel_emitted_name(pool, kernel), **names = param_names(pool, kernel);
    bool gets_counters = kernel_is_mixed(kernel->kind) && kernel->family->id == FAMILY_A2;
    if (kernel_is_mixed(kernel->kind)) {
        name = format(pool, "%s_mix_%s", name, core_kind_name(core));
        put_metadata(out, kernel, name);
    }
    text_printf(out, "extern \"C\" __global__ EMITTED_KIND __aicore__ void %s(%s", name,
                gets_counters ? "uint64_t ffts_addr" : "");
    for (size_t i = 0; i < kernel->params.len; i++)
        text_printf(out, "%s%s%s", i || gets_counters ? ", " : "",
                    param_type(pool, &kernel->params.at[i]), names[i]);
    text_printf(out, ")\n{\n%s    emitted::run(",
                gets_counters ? "    ::set_ffts_base_addr(ffts_addr);\n" : "");
    for (size_t i = 0; i < kernel->params.len; i++) {
        ParamKind kind = kernel->params.at[i].kind;
        text_printf(out, "%s%s%s%s", i ? ", " : "",
                    kind == PARAM_SCALAR   ? "emitted::bits_of("
                    : kind == PARAM_STRUCT ? "&"
                                           : "(uint64_t)",
                    names[i], kind == PARAM_SCALAR ? ")" : "");
    }
    text_puts(out, ");\n}\n");
}

/* The file */

static void put_for_each_core(Pool *pool, Text *out, const Kernel *kernel,
                              void (*put)(Pool *, Text *, const Kernel *, CoreKind))
{
    for (CoreKind core = 0; core < CORE_KINDS; core++) {
        if (!kernel_cores(kernel->kind, core))
            continue;
        const char *unit = core == CORE_AIC ? "CUBE" : "VEC";
        if (kernel_is_mixed(kernel->kind))
            text_printf(out, "#if defined(__DAV_%s__) || defined(__DAV_%s_%s__)\n", unit,
                        kernel->family->id == FAMILY_A2 ? "C220" : "C310", unit);
        put(pool, out, kernel, core);
        text_puts(out, kernel_is_mixed(kernel->kind) ? "#endif\n\n" : "\n");
    }
}

/* Quoted source lines do not count. */
static bool uses_library(const char *code)
{
    for (const char *at = code; (at = strstr(at, "AscendC::")); at++) {
        const char *line = at;
        while (line > code && line[-1] != '\n')
            line--;
        if (!starts_with(line + blanks_length(line), "/*"))
            return true;
    }
    return false;
}

static void put_preamble(Text *out, const Kernel *kernel, const char *code)
{
    static const char *const kinds[KERNEL_KINDS] = {"__vector__",    "__cube__",
                                                    "__mix__(0, 1)", "__mix__(1, 0)",
                                                    "__mix__(1, 1)", "__mix__(1, 2)"};
    text_printf(
        out,
        "/* CCE C from ascsim, for __NPU_ARCH__ %u. Compile it with --cce-auto-sync=off%s. */\n"
        "#include <stdint.h>\n%s\n"
        "#if defined(__NPU_ARCH__) && __NPU_ARCH__ != %u\n"
        "#error \"this kernel is for --chip %s\"\n"
        "#endif\n\n"
        "/* The hardware has no findings to report, and no text to print. */\n"
        "#ifdef __ASCSIM__\n#define EMITTED_KIND %s\n#define SIMULATED(...) __VA_ARGS__\n"
        "#else\n#define EMITTED_KIND\n#define SIMULATED(...)\n#endif\n\n"
        "namespace emitted {\n\n"
        "/* Addresses from here on lead into the array `own`. */\n"
        "constexpr uint64_t OWN = %#" PRIx64 ";\n\n"
        "template <int Size> struct Bytes { uint8_t at[Size]; };\n\n",
        kernel->family->arch, kernel->dcache_flush ? "" : " --cce-no-dcache-flush",
        uses_library(code) ? "#include \"kernel_operator.h\"\n" : "", kernel->family->arch,
        kernel->family->name, kinds[kernel->kind], flat_address(REGION_PRIVATE, 0));
    put_helpers(out, code);
    put_run_head(out, kernel);
    text_puts(out, ";\n\n} // namespace emitted\n\n");
}

/* The entries come before the code, whose #line marks would claim them. */
void kernel_emit(Text *out, const Kernel *kernel)
{
    Pool *pool = pool_new(out->pool);
    Text rest = {.pool = pool};
    put_for_each_core(pool, &rest, kernel, put_entry);
    text_puts(&rest, "namespace emitted {\n\n");
    put_for_each_core(pool, &rest, kernel, put_code);
    text_puts(&rest, "} // namespace emitted\n");
    put_preamble(out, kernel, text_string(&rest));
    text_puts(out, text_string(&rest));
    pool_free(pool);
}
