/* The Ascend C front end, up to the kernels that it makes. host_test.c runs them. */
#include "tests/support/test.h"

#include "base/file.h"
#include "frontends/ascendc/ascendc.h"

#include <stdlib.h>

#define SOURCES "tests/lowering/"

typedef struct {
    AscendcJob job;
    Text diagnostics;
    AscendcUnit *unit;
    AscStatus status;
    AscError error;
} Build;

static Build *prepare(const char *path)
{
    Build *build = NEW(pool, Build);
    build->job = (AscendcJob){.family = &family_a2, .home = BUILD_DIR};
    build->diagnostics.pool = pool;
    strings_add(pool, &build->job.sources, path);
    return build;
}

static void compile_job(void *context)
{
    Build *build = context;
    build->unit = ascendc_compile(pool, &build->job, &build->diagnostics);
}

static const Build *attempt(Build *build)
{
    build->status = guard(&build->error, compile_job, build);
    return build;
}

/* Must succeed without a warning. */
static const AscendcUnit *compile(Build *build)
{
    attempt(build);
    ck_assert_msg(build->status == ASC_OK && build->diagnostics.len == 0, "%s%s",
                  text_string(&build->diagnostics), build->error.message);
    return build->unit;
}

static const Kernel *kernel_named(const AscendcUnit *unit, const char *name)
{
    vec_each (compiled, &unit->kernels)
        if (strcmp(compiled->kernel->name, name) == 0)
            return compiled->kernel;
    ck_abort_msg("no kernel %s was made", name);
}

static const Insn *first_insn(const Kernel *kernel, Opcode op)
{
    vec_each (insn, &kernel->code[CORE_AIV].insns)
        if (insn->op == op)
            return insn;
    ck_abort_msg("%s has no %s", kernel->name, ops[op].name);
}

/* The user's lines of the instructions of one opcode and type, as a set of bits. */
static uint64_t lines_of(const Kernel *kernel, Opcode op, DType type, unsigned *count)
{
    uint64_t lines = 0;
    *count = 0;
    vec_each (insn, &kernel->code[CORE_AIV].insns)
        if (insn->op == op && insn->type == type) {
            lines |= (uint64_t)1 << kernel_user_loc(kernel, insn->loc)->line;
            ++*count;
        }
    return lines;
}

#define LINE(n) ((uint64_t)1 << (n))

static unsigned occurrences(const char *text, const char *part)
{
    unsigned count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST(kinds_are_stated_or_inferred)
{
    const AscendcUnit *unit = compile(prepare(SOURCES "kinds.asc"));
    ck_assert_uint_eq(unit->kernels.len, 17);
    ck_assert(!unit->has_main);
    vec_each (compiled, &unit->kernels) {
        const Kernel *kernel = compiled->kernel;
        const char *stated = strchr(kernel->name, '_') + 1;
        ck_assert_msg((int)kernel->kind == word_index(KERNEL_KIND_WORDS, stated, strlen(stated)),
                      "%s is of kind %d", kernel->name, kernel->kind);
        ck_assert(kernel->auto_sync);
    }
}

TEST(a_pass_skipped_on_a_wrong_guess_is_made_up_for)
{
    const char *path =
        scratch_file("guess.asc", "__global__ void k() {\n"
                                  "#if 0\n"
                                  "  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);\n"
                                  "#endif\n"
                                  "  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);\n"
                                  "}\n"
                                  "#if 0\nint main() {}\n#endif\n");
    const AscendcUnit *unit = compile(prepare(path));
    ck_assert_int_eq(kernel_named(unit, "k")->kind, KERNEL_AIC);
    ck_assert(!unit->has_main);
}

TEST(what_the_vendors_older_clang_takes_is_taken)
{
    compile(prepare(scratch_file(
        "old.asc", "constexpr uint8_t bytes[] = {1, 2};\n"
                   "static_assert(convert_from_bytes<uint16_t>(bytes) == 0x201);\n"
                   "template <class M> __aicore__ void f(M m) { m.template run(1); }\n")));
}

TEST(buffers_are_named_from_the_source)
{
    const Kernel *kernel = kernel_named(compile(prepare(SOURCES "names.asc")), "names");
    unsigned count = 0;
    vec_each (insn, &kernel->code[CORE_AIV].insns) {
        if (insn->op != OP_buffer)
            continue;
        const char *name = kernel->strings.at[insn->args[4].value];
        ck_assert_str_eq(name[0] ? name : "-",
                         strstr(kernel_user_loc(kernel, insn->loc)->text, "// ") + 3);
        count++;
    }
    ck_assert_uint_eq(count, 10);
}

static void check_parameters(const Kernel *kernel)
{
    static const Param expected[] = {
        {.name = "bytes", .kind = PARAM_POINTER, .type = DT_NONE},
        {.name = "out", .kind = PARAM_POINTER, .type = DT_F32},
        {.name = "halves", .kind = PARAM_POINTER, .type = DT_F16},
        {.name = "tiling", .kind = PARAM_STRUCT, .size = 20},
        {.name = "mode", .kind = PARAM_SCALAR, .type = DT_S16},
        {.name = "n", .kind = PARAM_SCALAR, .type = DT_U32},
        {.name = "arg6", .kind = PARAM_SCALAR, .type = DT_U8},
    };
    ck_assert_uint_eq(kernel->params.len, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        ck_assert_str_eq(kernel->params.at[i].name, expected[i].name);
        ck_assert_int_eq(kernel->params.at[i].kind, expected[i].kind);
        ck_assert_int_eq(kernel->params.at[i].type, expected[i].type);
        ck_assert_uint_eq(kernel->params.at[i].size, expected[i].size);
    }
}

static void check_statements_stay_apart(const Kernel *kernel)
{
    unsigned count;
    ck_assert_uint_eq(lines_of(kernel, OP_pipe_barrier, DT_NONE, &count),
                      LINE(16) | LINE(19) | LINE(29));
    ck_assert_uint_eq(count, 3);
    ck_assert_uint_eq(lines_of(kernel, OP_ld, DT_F32, &count),
                      LINE(15) | LINE(18) | LINE(25) | LINE(26));
    ck_assert_uint_eq(lines_of(kernel, OP_st, DT_F32, &count), LINE(22) | LINE(24));
}

static void check_inline_stack(const Kernel *kernel)
{
    const Insn *adds = first_insn(kernel, OP_vadds);
    const Loc *inner = kernel_loc(kernel, adds->loc), *user = kernel_user_loc(kernel, adds->loc);
    ck_assert(inner->library && starts_with(inner->file, "basic_api/"));
    ck_assert_str_eq(user->file, SOURCES "lines.h");
    ck_assert_str_eq(user->function, "inlined");
    ck_assert_str_eq(user->text, "    AscendC::Adds(local, local, value, 64);");
    ck_assert(user->line == 3 && user->column == 5);
    const Loc *caller = kernel_loc(kernel, user->caller);
    ck_assert_str_eq(caller->file, SOURCES "lines.asc");
    ck_assert_str_eq(caller->function, "lines");
    ck_assert(caller->line == 31 && caller->caller == 0);

    ck_assert_uint_eq(adds->flags, INSN_TENSOR_API);
    ck_assert_uint_eq(first_insn(kernel, OP_vabs)->flags, 0);
    ck_assert_uint_eq(first_insn(kernel, OP_ld)->flags, 0);
}

/* A trip scales the index, adds the base, loads, adds, counts and branches. */
static void check_loop_is_tight(const Kernel *kernel)
{
    const Code *code = &kernel->code[CORE_AIV];
    size_t trip = 0;
    vec_each (insn, &code->insns) {
        size_t at = (size_t)(insn - code->insns.at);
        if (ops[insn->op].form->id == FORM_ID_Branch && insn->args[2].value <= at)
            trip = at - insn->args[2].value + 1;
    }
    ck_assert_uint_eq(trip, 6);
    ck_assert_uint_eq(first_insn(kernel, OP_ld)->args[2].value, 8 * sizeof(uint64_t));
    ck_assert_uint_eq(first_insn(kernel, OP_st)->args[2].value, 3 * sizeof(uint64_t));
}

TEST(kernels_keep_their_parameters_lines_and_loops)
{
    const AscendcUnit *unit = compile(prepare(SOURCES "lines.asc"));
    check_parameters(kernel_named(unit, "lines"));
    check_statements_stay_apart(kernel_named(unit, "lines"));
    check_inline_stack(kernel_named(unit, "lines"));
    check_loop_is_tight(kernel_named(unit, "sum"));
}

TEST(what_cannot_be_translated_is_named)
{
    static const struct {
        const char *kernel, *words;
    } cases[] = {
        {"recursion", "recursion, in a call of fibonacci"},
        {"undefined", "elsewhere"},
        {"exponential", "exp.f32"},
        {"assembly", "inline assembly"},
        {"vectors", "<4 x i32>"},
        {"atomic", "atomicrmw add"},
        {"wide_division", "udiv i128"},
        {"on_chip", "a pointer to a private variable, cast to UB"},
    };
    const AscendcUnit *unit = compile(prepare(SOURCES "beyond.asc"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Kernel *kernel = kernel_named(unit, cases[i].kernel);
        const Insn *insn = first_insn(kernel, OP_unsupported);
        assert_contains(kernel->strings.at[insn->args[0].value], cases[i].words);
        ck_assert_uint_eq(kernel_user_loc(kernel, insn->loc)->line, i == 0 ? 2 : i + 6);
    }
}

/* The comment is GBK, which is not valid UTF-8. */
TEST(odd_paths_and_encodings_are_read)
{
    directory_make(scratch_path("算子 一/头 文件"));
    scratch_file("算子 一/头 文件/qualifiers.h", "\xef\xbb\xbf#define KERNEL \\\r\n"
                                                 "    __global__ DEVICE\r\n");
    const char *path = scratch_file(
        "算子 一/add kernel.cpp",
        "\xef\xbb\xbf#include <qualifiers.h>\r\n"
        "/* \xbc\xd3\xb7\xa8 ' */ KERNEL __vector__ void k() {\r\n"
        "\t/* \xca\xe4\xc8\xeb */ auto x = ascsim::op(\"buffer\", 1, 0, SIZE, \"\");\r\n"
        "}");
    Build *build = prepare(path);
    strings_add(pool, &build->job.include_dirs, scratch_path("算子 一/头 文件"));
    strings_add(pool, &build->job.defines, "DEVICE=[aicore]", "SIZE=96");
    const Kernel *kernel = kernel_named(compile(build), "k");
    const Insn *buffer = first_insn(kernel, OP_buffer);
    const Loc *loc = kernel_user_loc(kernel, buffer->loc);
    ck_assert_str_eq(loc->file, path);
    ck_assert_uint_eq(loc->line, 3);
    ck_assert(ends_with(loc->text, "SIZE, \"\");") && !strstr(loc->text, "\xca\xe4"));
    ck_assert_uint_eq(buffer->args[3].value, 96);
    ck_assert_str_eq(kernel->strings.at[buffer->args[4].value], "x");
}

#define API "#include \"kernel_operator.h\"\n"

static const struct {
    const char *source, *diagnostic;
} mistakes[] = {
    {"\n__global__ __aicore__ void k() { typo(); }\nint main() {}\n",
     "bad.asc:2:34: error: use of undeclared identifier 'typo'\n"
     "    2 | __global__ __aicore__ void k() { typo(); }\n"},
    {"void on_host();\n__global__ void k() { on_host(); }\n", "bad.asc:2:23: error: "},
    {"#include \"my_tiling.h\"\n", "bad.asc:1:10: error: 'my_tiling.h' file not found"},
    {"__global__ __cube__ void k() {\n  ascsim::op<float>(\"vabs\", 0, 0);\n}\n",
     "bad.asc:2:3: error: this needs the instruction vabs, which a cube core does not have"},
    {"__global__ __vector__ void k() {\n  ascsim::op<char>(\"vabs\", 0, 0);\n}\n",
     "bad.asc:2:3: error: this needs the instruction vabs on s8"},
    {"__global__ __cube__ void k(int *x) {\n  *x = *(__cbuf__ int *)64;\n}\n",
     "bad.asc:2:8: error: scalar code cannot read or write L1"},
    {"__global__ __vector__ __cube__ void k() {}\n", "bad.asc:1: error: k may have only one of"},
    {"\n__global__ __mix__(2, 1) void k() {}\n", "bad.asc:2:12: error: static assertion failed"},
    {API "__global__ void k() { SetMaskNorm(); }\n", "did you mean 'AscendC::SetMaskNorm'"},
    {"struct Mine {};\n__global__ void k() { Mine().Tanh(); }\n", "no member named 'Tanh'"},
    {"__global__ __vector__ void k() {}\n#ifndef __NPU_ARCH__\nint main() { oops; }\n#endif\n",
     "bad.asc:3:14: error: "},
};

TEST(a_mistake_is_shown_once_at_its_line)
{
    const Build *build = attempt(prepare(scratch_file("bad.asc", mistakes[_i].source)));
    const char *diagnostics = text_string(&build->diagnostics);
    ck_assert_int_eq(build->status, ASC_BAD_INPUT);
    assert_contains(diagnostics, mistakes[_i].diagnostic);
    ck_assert_uint_eq(occurrences(diagnostics, "error"), 1);
    assert_lacks(diagnostics, "__device__");
}

/* The optimiser would give the variable any value that suits it, and leave nothing to check. */
TEST(a_variable_that_is_never_set_draws_a_warning)
{
    const Build *build = attempt(prepare(
        scratch_file("unset.asc", "__global__ void k(int *x) { int sum; *x = sum + x[1]; }\n")));
    assert_contains(text_string(&build->diagnostics), "'sum' is uninitialized");
}

TEST(a_warning_is_shown_once_for_all_passes)
{
    const Build *build = attempt(prepare(scratch_file(
        "warn.asc", "__global__ void k(int *x) { *x == 1; }\nint main() { return 0; }\n")));
    ck_assert_int_eq(build->status, ASC_OK);
    ck_assert(build->unit->has_main);
    ck_assert_uint_eq(occurrences(text_string(&build->diagnostics), "warn.asc:1:32: warning"), 1);
}

static const struct {
    const char *source, *reason;
} gaps[] = {
    {API "__global__ void k() {\n  AscendC::Hccl<0> link;\n  link.Commit(1);\n}\n",
     "gap.asc:3: ascsim does not support Hccl"},
    {"\n#include \"acl/acl_mdl.h\"\n",
     "gap.asc:2: ascsim does not support the header acl/acl_mdl.h"},
    {"#include \"acl/acl.h\"\nint main() { aclrtIpcMemClose(\"\"); }\n",
     "gap.asc:2: ascsim does not support aclrtIpcMemClose"},
};

TEST(a_documented_api_that_is_missing_is_unsupported)
{
    const Build *build = attempt(prepare(scratch_file("gap.asc", gaps[_i].source)));
    ck_assert_int_eq(build->status, ASC_UNSUPPORTED);
    assert_contains(build->error.message, gaps[_i].reason);
}

TEST(what_is_missing_is_named)
{
    assert_contains(attempt(prepare("no/such.asc"))->error.message, "no/such.asc");
    Build *homeless = prepare(SOURCES "kinds.asc");
    homeless->job.home = scratch_path("nowhere");
    assert_contains(attempt(homeless)->error.message, "packages clang-");
    setenv("ASCSIM_CLANG", "no-such-compiler", 1);
    const Build *build = attempt(prepare(SOURCES "kinds.asc"));
    unsetenv("ASCSIM_CLANG");
    ck_assert_int_eq(build->status, ASC_BAD_INPUT);
    assert_contains(build->error.message, "package clang-");
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, kinds_are_stated_or_inferred);
    tcase_add_test(cases, a_pass_skipped_on_a_wrong_guess_is_made_up_for);
    tcase_add_test(cases, what_the_vendors_older_clang_takes_is_taken);
    tcase_add_test(cases, buffers_are_named_from_the_source);
    tcase_add_test(cases, kernels_keep_their_parameters_lines_and_loops);
    tcase_add_test(cases, what_cannot_be_translated_is_named);
    tcase_add_test(cases, odd_paths_and_encodings_are_read);
    tcase_add_loop_test(cases, a_mistake_is_shown_once_at_its_line, 0, COUNT_OF(mistakes));
    tcase_add_test(cases, a_variable_that_is_never_set_draws_a_warning);
    tcase_add_test(cases, a_warning_is_shown_once_for_all_passes);
    tcase_add_loop_test(cases, a_documented_api_that_is_missing_is_unsupported, 0, COUNT_OF(gaps));
    tcase_add_test(cases, what_is_missing_is_named);
}
