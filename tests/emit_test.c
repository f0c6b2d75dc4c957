/* ascsim emit: what it prints must go back through the Ascend C front end and do the same. */
#include "base/file.h"
#include "isa/assembly.h"
#include "isa/builder.h"
#include "isa/container.h"
#include "isa/emit.h"
#include "isa/number.h"
#include "tests/support/user.h"

#include <inttypes.h>

static Kernel *kernel_in(const char *name)
{
    return kernel_decode(pool, file_read(pool, scratch_path(name)), name);
}

static const char *emitted(const Kernel *kernel)
{
    Text text = {.pool = pool};
    kernel_emit(&text, kernel);
    return text_string(&text);
}

static Kernel *recompiled(const Kernel *kernel)
{
    scratch_file("k.cce", emitted(kernel));
    Run build = must(0, "ascsim build k.cce --chip %s -o again.bin", kernel->family->name);
    assert_lacks(build.err, "warning");
    Kernel *again = kernel_in("again.bin");
    ck_assert_int_eq(again->kind, kernel->kind);
    ck_assert_uint_eq(again->params.len, kernel->params.len);
    return again;
}

/* Leaves again.bin, with the same launch. Returns the kernel that it came from. */
static const Kernel *round_trip(const char *name)
{
    Kernel *kernel = kernel_in(name), *again = recompiled(kernel);
    ck_assert_str_eq(again->name, kernel_emitted_name(pool, kernel));
    for (size_t i = 0; i < kernel->params.len; i++) {
        ck_assert_str_eq(again->params.at[i].name, kernel->params.at[i].name);
        ck_assert_int_eq(again->params.at[i].kind, kernel->params.at[i].kind);
        again->params.at[i] = kernel->params.at[i];
    }
    again->preset = kernel->preset;
    file_write(scratch_path("again.bin"), kernel_encode(pool, again));
    return kernel;
}

static void assert_same_values_and_clean(const char *name)
{
    const Kernel *kernel = round_trip(name);
    Text before = {.pool = pool}, after = {.pool = pool};
    vec_each (param, &kernel->params)
        if (param->kind == PARAM_POINTER) {
            text_printf(&before, " --out %s=%s.before", param->name, param->name);
            text_printf(&after, " --out %s=%s.after", param->name, param->name);
        }
    must(0, "ascsim run %s %s", name, text_string(&before));
    must(0, "ascsim run again.bin --werror --auto-sync off %s", text_string(&after));
    vec_each (param, &kernel->params)
        if (param->kind == PARAM_POINTER)
            must(0, "cmp %s.before %s.after", param->name, param->name);
}

/* Examples */

#define OWED \
    "../tests/emit/owed.asc --blocks 1 --arg x=f32[64] --arg y=f32[64]:undef --arg steps=u8[12]:3"

static const char *const examples[] = {
    "add.s",
    "matmul.s",
    "cube_to_vector.asc --blocks 1 --arg a=f16[64,64] --arg b=f16[64,64] --arg c=f32[64,64]:undef",
    "softmax_950.asc --chip 950 --blocks 2 --arg x=f32[16,200] --arg y=f32[16,200]:undef",
    OWED,
    (OWED " --chip 950"),
    "../tests/emit/replaced.s",
    "tilelang_softmax.py",
    "pypto_matmul.py",
};

TEST(an_example_keeps_its_values_and_stays_clean)
{
    must_run_python(0, "examples/%s --save saved", examples[_i]);
    must(0, "cp \"saved/$(ls saved | head -n 1)\" k.bin");
    assert_same_values_and_clean("k.bin");
}

/* Accesses that no address operand shows. Each kernel is clean only by the sync that it is owed. */
static const char *const hidden_accesses[] = {
    ".buffer words, UB, 128\n.buffer x, UB, 256\n.buffer y, UB, 256\n.code aiv\n"
    "vector_dup.s16 x, 1\n.for %i, 0, 128, 8\nst_ub.u64 0x3f800000, words, %i\n.end\n"
    "vconv_deq.s8.s16 y, x, per_lane=1\n",
    ".family 950\n.param p, u32[8]\n.code aiv\n"
    "copy_gm_to_ubuf 0, %p, len_burst=1\natom_add.u32 %old, %p, 1\n",
};

TEST(owed_sync_covers_the_accesses_that_operands_do_not_show)
{
    scratch_file("k.s", format(pool, ".auto_sync on\n%s", hidden_accesses[_i]));
    must(0, "ascsim build k.s -o k.bin");
    assert_contains(must(1, "ascsim run k.bin --auto-sync off").err, "[race]");
    assert_same_values_and_clean("k.bin");
}

/* Findings */

static const struct {
    const char *source, *finding;
} faulty[] = {
    {"examples/add.s -D RACY", "[race]"},
    {"examples/add_no_queue.asc --blocks 1 --arg x=f16[2048] --arg y=f16[2048] --arg z=f16[2048]",
     "examples/add_no_queue.asc:27: error: V reads"},
    {"tests/litmus/08_vector_chain.s -D GOOD=0", "[race-in-pipe]"},
    {"tests/litmus/21_mismatched_pair.s -D GOOD=0", "[deadlock]"},
    {"tests/litmus/33_store_then_load_in_a_function.s -D GOOD=0 --chip 950", "[race-in-pipe]"},
    {"tests/rules/poll_for_a_value_that_passes.s", "[deadlock]"},
    {"tests/litmus/36_one_vector_core_signals.s -D GOOD=0", "[deadlock]"},
};

TEST(a_mistake_that_automatic_sync_does_not_mend_is_still_reported)
{
    must(0, "ascsim build %s -o k.bin", faulty[_i].source);
    round_trip("k.bin");
    assert_contains(must(1, "ascsim run again.bin").err, faulty[_i].finding);
}

/* Every instruction */

static bool next_types(Opcode op, DType *type, DType *from)
{
    for (unsigned pair = *type * DT_COUNT + *from + 1; pair < DT_COUNT * DT_COUNT; pair++)
        if (op_takes_types(op, pair / DT_COUNT, pair % DT_COUNT)) {
            *type = pair / DT_COUNT;
            *from = pair % DT_COUNT;
            return true;
        }
    return false;
}

static bool is_among(const char *word, const char *words)
{
    return word_index(words, word, strlen(word)) >= 0;
}

/* Operands that differ from their neighbours, so that two which change places are seen. */
static Operand sample_operand(Builder *b, const Insn *insn, unsigned index)
{
    const ArgInfo *info = &ops[insn->op].form->args[index];
    bool is_fixed = is_among(info->name, "sid part dual subblock nz2dn no_gemv k_align bias offset "
                                         "repeat_stride src_high dst_high accumulate round");
    is_fixed |= strcmp(info->name, "src_frac_gap") == 0 && builder_kernel(b)->family == &family_a2;
    is_fixed |= ops[insn->op].form->id == FORM_ID_VecCompare && strcmp(info->name, "repeat") == 0;
    if (info->kind == ARG_RESULT || arg_file(info->kind) != FILE_SCALAR)
        return builder_register(b);
    if (info->kind == ARG_STRING)
        return builder_string(b, "text");
    if (info->kind == ARG_CHOICE || is_fixed || is_among(info->name, "transpose mode"))
        return constant(info->preset == REQUIRED ? 2 : (uint64_t)info->preset);
    if (info->kind == ARG_ADDRESS)
        return constant(1024 * (uint64_t)(index + 1));
    return constant(MIN(index + 2, info->greatest));
}

static void add_sample(Builder *b, Opcode op, DType type, DType from)
{
    Insn insn = {.op = op, .type = type, .from = from};
    Operand args[MAX_OPERANDS];
    for (unsigned i = 0; i < ops[op].form->count; i++)
        args[i] = sample_operand(b, &insn, i);
    builder_emit(b, op, type, from, args, ops[op].form->count);
}

/* These come back as what the 950's library puts in their place; replaced.s has them. */
static bool is_replaced(Opcode op, const Family *family)
{
    return family == &family_950 &&
           is_among(ops[op].name,
                    "set_nd_para set_deqscale copy_gm_to_ubuf copy_ubuf_to_gm copy_gm_to_cbuf "
                    "copy_gm_to_ubuf_align copy_ubuf_to_gm_align load_cbuf_to_ca "
                    "copy_gm_to_cbuf_multi_nd2nz load_cbuf_to_cb load_gm_to_cbuf");
}

/* The other tests cover what computes or steers, which need not come back as it was. */
static bool is_sampled(Opcode op, const Family *family, CoreKind core)
{
    bool exists = ops[op].cores >> core & 1 && ops[op].families >> family->id & 1;
    bool has_no_950_spelling = is_among(
        ops[op].name, "vbrcb vgather vgatherb vreducev2 vtranspose scatter_vnchwconv vconv_deq");
    return exists && ops[op].group >= GROUP_MODE && ops[op].group != GROUP_FUNCTION &&
           !is_replaced(op, family) && !(family == &family_950 && has_no_950_spelling);
}

/* On the 950 these come back as vector functions. */
static bool compares_in_registers(Opcode op, DType type)
{
    return starts_with(ops[op].name, "vcmpv") && type == DT_S32;
}

static Kernel *every_instruction(const Family *family, CoreKind core)
{
    Builder *b = builder_new(pool, "all", family);
    builder_kernel(b)->kind = core == CORE_AIC ? KERNEL_AIC : KERNEL_AIV;
    builder_begin(b, core);
    Operand after = builder_label(b);
    bool in_function = false;
    for (Opcode op = 0; op < OP_COUNT; op++) {
        if (!is_sampled(op, family, core))
            continue;
        if (ops[op].group == GROUP_REGISTER && !in_function)
            EMIT(b, OP_vf_begin, DT_NONE, after);
        in_function = ops[op].group == GROUP_REGISTER;
        DType type = DT_NONE, from = DT_NONE;
        if (op_takes_types(op, type, from))
            add_sample(b, op, type, from);
        while (next_types(op, &type, &from))
            if (family == &family_950 ? !compares_in_registers(op, type)
                                      : MAX(type, from) < DT_E4M3)
                add_sample(b, op, type, from);
    }
    if (in_function) {
        builder_emit(b, OP_vf_end, DT_NONE, DT_NONE, NULL, 0);
        builder_place(b, after);
    }
    return builder_finish(b, "all");
}

static void assert_same_operands(const Insn *insn, const Insn *again)
{
    const OpInfo *op = &ops[insn->op];
    ck_assert_msg(dtypes[insn->type].bits == dtypes[again->type].bits &&
                      dtypes[insn->from].bits == dtypes[again->from].bits,
                  "%s.%s came back as .%s", op->name, dtypes[insn->type].name,
                  dtypes[again->type].name);
    for (unsigned i = 0; i < op->form->count; i++) {
        const char *name = op->form->args[i].name;
        bool may_differ = is_among(name, "round post") ||
                          (again->args[i].kind != OPERAND_CONSTANT &&
                           ops[insn->op].group == GROUP_REGISTER && is_among(name, "address")) ||
                          insn->args[i].kind != OPERAND_CONSTANT ||
                          (insn->op == OP_vector_dup && starts_with(name, "src")) ||
                          (insn->op == OP_load_cbuf_to_cb_transpose && is_among(name, "src start"));
        ck_assert_msg(may_differ || insn->args[i].value == again->args[i].value,
                      "%s of %s came back as %" PRIu64 ", not %" PRIu64, name, op->name,
                      again->args[i].value, insn->args[i].value);
    }
}

TEST(every_instruction_comes_back_with_its_operands)
{
    const Family *family = _i / CORE_KINDS ? &family_950 : &family_a2;
    CoreKind core = _i % CORE_KINDS;
    const Kernel *kernel = every_instruction(family, core);
    const Code *code = &recompiled(kernel)->code[core];
    const Insn *next = code->insns.at;
    vec_each (insn, &kernel->code[core].insns) {
        if (!is_sampled(insn->op, family, core))
            continue;
        while (next->op != insn->op)
            ck_assert_msg(++next <= vec_last(&code->insns), "%s is lost", ops[insn->op].name);
        assert_same_operands(insn, next++);
    }
}

TEST(what_the_950_cannot_spell_is_refused_with_its_line)
{
    scratch_file("k.s", ".family 950\n.code aiv\n    vtranspose.b16 0, 512\n");
    assert_contains(must(3, "ascsim emit k.s").err, "k.s:3: vtranspose: CCE C cannot say");
}

TEST(a_comparison_in_counter_mode_stops_and_says_so)
{
    scratch_file("k.s", ".family 950\n.code aiv\nvector_dup.f32 0, 1.0, repeat=4\nset_mask_count\n"
                        "set_vector_mask 0, 256\nvcmpvs_gt.f32 1024, 0, 0.0\nset_mask_norm\n");
    must(0, "ascsim emit k.s -o k.cce");
    assert_contains(must(3, "ascsim run k.cce --chip 950").err, "vcmpvs_gt in counter mode");
}

TEST(so_is_an_operand_that_c_would_cut_short)
{
    scratch_file("k.s", ".code aiv\n    vabs.f32 0, 0, repeat=257\n");
    assert_contains(must(3, "ascsim emit k.s").err, "this repeat, which is out of range");
}

/* Scalars */

enum { VALUES = 8 };

static uint64_t sample_value(DType type, unsigned i)
{
    static const double floats[VALUES] = {2.5, -3.5, 0.1, 1000.7, -0.3, 7, 70000.3, -1e19};
    static const int64_t integers[VALUES] = {
        1, -2, 7, 65, -128, 0x7fffffff, 0x12345679abcdef1, -0x7654321fedcba99};
    return dtype_is_float(type) ? number_from_double(type, floats[i], ROUND_RINT)
                                : (uint64_t)integers[i] & low_bits(dtypes[type].bits);
}

static bool can_round(Opcode op, DType type, DType from, Rounding rounding)
{
    if (op != OP_cvt && op != OP_round)
        return rounding == ROUND_NONE;
    if (op == OP_cvt && dtype_is_float(type))
        return rounding != ROUND_AWAY &&
               (rounding == ROUND_NONE || from == DT_F32 || from == DT_S32);
    return rounding == ROUND_NONE || from == DT_F32;
}

/* Each trip of a loop stores the result of every scalar operation on two values from a table. */
static Kernel *every_operation(void)
{
    Builder *b = builder_new(pool, "scalars", &family_a2);
    Operand out = builder_param(b, (Param){"out", PARAM_POINTER, DT_U64, .shape = {1, {1 << 16}}});
    builder_begin(b, CORE_AIV);
    Operand i = builder_register(b), at = builder_register(b), result = builder_register(b);
    Operand loop = builder_label(b), values[DT_COUNT][2];
    builder_place(b, loop);
    for (DType type = DT_S8; type <= DT_F64; type++) {
        uint64_t table[VALUES], address = builder_private(b, sizeof table, 8);
        for (unsigned k = 0; k < VALUES; k++)
            table[k] = sample_value(type, k);
        builder_store(b, address, table, sizeof table);
        for (int side = 0; side < 2; side++) {
            EMIT(b, side ? OP_rem : OP_div, DT_U64, at, i, constant(VALUES));
            EMIT(b, OP_mul, DT_U64, at, at, constant(8));
            EMIT(b, OP_ld, DT_U64, values[type][side] = builder_register(b), at, constant(address));
        }
    }
    for (Opcode op = 0; ops[op].group == GROUP_ARITHMETIC; op++)
        for (DType type = DT_NONE, from = DT_NONE; next_types(op, &type, &from);)
            for (Rounding rounding = 0; rounding <= ROUND_ODD; rounding++) {
                if (!can_round(op, type, from, rounding))
                    continue;
                bool rounds = ops[op].form->id == FORM_ID_Convert;
                Operand args[] = {result, values[from][0],
                                  rounds ? constant(rounding) : values[from][1], values[from][0]};
                builder_emit(b, op, type, from, args, ops[op].form->count);
                EMIT(b, OP_st, DT_U64, result, out);
                EMIT(b, OP_add, DT_U64, out, out, constant(8));
            }
    EMIT(b, OP_add, DT_U64, i, i, constant(1));
    EMIT(b, OP_blt, DT_U64, i, constant((uint64_t)VALUES * VALUES), loop);
    return builder_finish(b, "scalars");
}

TEST(scalar_code_computes_the_same_bits)
{
    file_write(scratch_path("k.bin"), kernel_encode(pool, every_operation()));
    assert_same_values_and_clean("k.bin");
}

TEST(calls_return_and_a_function_keeps_its_writes_to_itself)
{
    must(0, "ascsim build tests/emit/control.s -o k.bin");
    assert_same_values_and_clean("k.bin");
    must(0, "ascsim run again.bin --expect out=u64[3]:2,6,5");
}

/* Names */

TEST(names_become_identifiers_and_text_stays_text)
{
    static const char source[] =
        ".kernel \"2 fast\"\n.param class, u32\n.param \"class \", u32\n.param trap, f32[8]\n"
        ".loc 1, \"a\\\"b?\?/.py\", 7, 1, \"f\", \"x */ int y; /* \\\\\", 0\n"
        ".code aiv\n    report assertion, \"\\\" ); oops(\\n\" @1\n    trap assertion, \"end\"\n";
    Kernel *kernel = assemble(pool, (Bytes){(const uint8_t *)source, strlen(source)}, "k.s", NULL);
    Kernel *again = recompiled(kernel);
    ck_assert_str_eq(again->name, "x2_fast");
    ck_assert_str_eq(again->params.at[0].name, "class_");
    ck_assert_str_eq(again->params.at[1].name, "class__");
    ck_assert_str_eq(again->params.at[2].name, "trap");
    const Insn *report = again->code[CORE_AIV].insns.at;
    ck_assert_str_eq(again->strings.at[report->args[1].value], "\" ); oops(\n");
    ck_assert_str_eq(kernel_user_loc(again, report->loc)->file, "a\"b?\?/.py");
    ck_assert_uint_eq(kernel_user_loc(again, report->loc)->line, 7);
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, an_example_keeps_its_values_and_stays_clean, 0, COUNT_OF(examples));
    tcase_add_loop_test(cases, owed_sync_covers_the_accesses_that_operands_do_not_show, 0,
                        COUNT_OF(hidden_accesses));
    tcase_add_loop_test(cases, a_mistake_that_automatic_sync_does_not_mend_is_still_reported, 0,
                        COUNT_OF(faulty));
    tcase_add_loop_test(cases, every_instruction_comes_back_with_its_operands, 0, 2 * CORE_KINDS);
    tcase_add_test(cases, what_the_950_cannot_spell_is_refused_with_its_line);
    tcase_add_test(cases, a_comparison_in_counter_mode_stops_and_says_so);
    tcase_add_test(cases, so_is_an_operand_that_c_would_cut_short);
    tcase_add_test(cases, scalar_code_computes_the_same_bits);
    tcase_add_test(cases, calls_return_and_a_function_keeps_its_writes_to_itself);
    tcase_add_test(cases, names_become_identifiers_and_text_stays_text);
}
