/* kernel.bin: what is written is read back, and what is damaged does no harm. */
#include "base/file.h"
#include "isa/assembly.h"
#include "isa/container.h"
#include "sim/ascsim.h"
#include "tests/support/user.h"

#include <elf.h>
#include <zlib.h>

enum { HEADER = sizeof(ContainerHeader), SAMPLES = 3, MUTANTS = 2500 };

/* Every kind of section, parameter, operand and storage. */
static const char every_part[] =
    ".kernel parts\n.blocks 2\n.chip \"910B4\"\n.seed 5\n"
    ".param x, f32[64]\n.param y, s16*\n.param n, u32\n.param t, struct[4]\n"
    ".arg x, f32[64], iota\n.arg y, s16[2], [1, -2]\n.arg n, 2\n.arg t, x\"01020304\"\n"
    ".tensor 32 << 40, u8[64], "
    "\"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\"\n"
    ".buffer a, UB, 256\n"
    ".code aic\nffts_cross_core_sync FIX, 2, 0\n"
    ".code aiv\n.private p, 8\n.data p, \"hi\"\nwait_flag_dev 0\nld.u8 %c, p\nld.u32 %d, %t\n"
    ".for %i, 0, %n\ncopy_gm_to_ubuf a, %x, len_burst=8\nflag_pair MTE2, V\n"
    "vadds.f32 a, a, 1.5\nflag_pair V, MTE2\n.end\n"
    ".if %c != 104\ntrap assertion, \"{} is no h\", %c\n.end\n";

static Bytes sample(int which)
{
    const char *path = (const char *[]){NULL, "examples/add.s", "examples/matmul.s"}[which];
    Bytes source =
        path ? file_read(pool, path) : (Bytes){(const uint8_t *)every_part, strlen(every_part)};
    return kernel_encode(pool, assemble(pool, source, "k.s", NULL));
}

/* A copy with the size and the checksum made right. */
static Bytes sealed(Pool *owner, const void *bytes, size_t size)
{
    uint8_t *copy = memcpy(pool_alloc(owner, size, 1), bytes, size);
    ContainerHeader header;
    memcpy(&header, copy, HEADER);
    header.size = size - HEADER;
    header.checksum = (uint32_t)crc32_z(0, copy + HEADER, size - HEADER);
    memcpy(copy, &header, HEADER);
    return (Bytes){copy, size};
}

static Run run_bytes(int status, Bytes file)
{
    file_write(scratch_path("k.bin"), file);
    return must(status, "ascsim run k.bin");
}

TEST(the_header_is_as_documented)
{
    Bytes file = sample(0);
    ck_assert_mem_eq(file.at, "\x89\x41SC\r\n\x1a\n\1\0\0\0", 12);
    ck_assert_mem_eq(file.at + 24, "STRS", 4);
    ck_assert_mem_eq(file.at, sealed(pool, file.at, file.len).at, file.len);
}

TEST(what_is_written_is_read_back)
{
    Bytes file = sample(0);
    const Kernel *k = kernel_decode(pool, file, "k.bin");
    ck_assert_str_eq(k->name, "parts");
    ck_assert_str_eq(k->preset.chip, "910B4");
    ck_assert(k->kind == KERNEL_MIX_1_2 && k->preset.blocks == 2 && k->preset.seed == 5);
    ck_assert_uint_eq(k->preset.tensors.len, 3);
    ck_assert_mem_eq(k->preset.tensors.at[1].bytes.at, "\1\0\xfe\xff", 4);
    for (size_t i = 0; i < 64; i++) /* this one is stored compressed */
        ck_assert_int_eq(k->preset.tensors.at[2].bytes.at[i], 'a');
    ck_assert_str_eq(k->strings.at[0], "{} is no h");
    Bytes again = kernel_encode(pool, k);
    ck_assert_uint_eq(again.len, file.len);
    ck_assert_mem_eq(again.at, file.at, file.len);
    run_bytes(0, file);
}

/* Pointers get memory of a fixed size, so that a changed shape cannot make the test slow. */
static void launch(Pool *scope, const Kernel *kernel)
{
    AscError error;
    AscDevice *device;
    ck_assert_int_eq(asc_device_new(NULL, &device, &error), ASC_OK);
    const void **args = NEW_ARRAY(scope, const void *, kernel->params.len);
    for (size_t i = 0; i < kernel->params.len; i++) {
        const Param *param = &kernel->params.at[i];
        void *value = pool_alloc(scope, param_size(param), 1);
        if (param->kind == PARAM_POINTER)
            asc_attach(device, pool_sparse(scope, KIB(256)), KIB(256), value, &error);
        else if (kernel->preset.args[i].len > 0)
            memcpy(value, kernel->preset.args[i].at, param_size(param));
        args[i] = value;
    }
    AscResult *result;
    asc_launch(device, kernel, 2, args, &(AscOptions){.max_instructions = 300}, &result, &error);
    ck_assert(result || *error.message);
    asc_result_free(result);
    asc_device_free(device);
}

/* Returns whether the file was accepted. */
static bool refuse_or_run(Pool *scope, Bytes file)
{
    AscError error;
    AscKernel *kernel;
    if (asc_kernel_parse(file.at, file.len, "k.bin", &kernel, &error) != ASC_OK) {
        ck_assert_msg(*error.message, "a failure has no message");
        return false;
    }
    disassemble(&(Text){.pool = scope}, kernel);
    launch(scope, kernel);
    asc_kernel_free(kernel);
    return true;
}

TEST(every_truncation_is_refused_or_harmless)
{
    Bytes file = sample(_i);
    for (size_t size = 0; size < file.len; size++) {
        Pool *scope = pool_new(pool);
        ck_assert(!refuse_or_run(scope, (Bytes){pool_copy(scope, file.at, size), size}));
        if (size >= HEADER)
            refuse_or_run(scope, sealed(scope, file.at, size));
        pool_free(scope);
    }
}

TEST(changed_bytes_are_refused_or_harmless)
{
    Bytes file = sample(_i);
    /* The strings are half of the file, and few changes to them matter. */
    size_t first = (size_t)((const uint8_t *)memmem(file.at, file.len, "KERN", 4) - file.at);
    unsigned accepted = 0;
    for (uint64_t seed = 0; seed < MUTANTS; seed++) {
        Pool *scope = pool_new(pool);
        uint8_t *bytes = pool_copy(scope, file.at, file.len);
        size_t from = seed % 8 ? first : HEADER;
        for (uint64_t change = 0; change <= seed % 3; change++) {
            uint64_t random = mix64(seed * 3 + change);
            uint8_t *byte = &bytes[from + (random >> 16) % (file.len - from)];
            *byte = random & 256 ? (uint8_t)random : *byte ^ 1 << random % 7;
        }
        accepted += refuse_or_run(scope, sealed(scope, bytes, file.len));
        pool_free(scope);
    }
    ck_assert_uint_gt(accepted, MUTANTS / 50);
    ck_assert_uint_lt(accepted, MUTANTS / 2);
}

TEST(damage_is_named)
{
    Bytes file = sample(0);
    uint8_t *bytes = pool_copy(pool, file.at, file.len);
    assert_contains(run_bytes(2, (Bytes){bytes, 0}).err,
                    "k.bin: not a kernel.bin (the file is empty)");
    assert_contains(run_bytes(2, (Bytes){bytes, 10}).err, "k.bin: cut short");
    assert_contains(run_bytes(2, (Bytes){bytes, file.len - 1}).err, "k.bin: cut short");
    bytes[100] ^= 1;
    assert_contains(run_bytes(2, (Bytes){bytes, file.len}).err, "checksum");
    memmove(bytes + 4, bytes + 5, file.len - 5);
    assert_contains(run_bytes(2, (Bytes){bytes, file.len - 1}).err, "line endings");
}

/* Assembly cannot say these, so `dis` would show another kernel. */
TEST(a_scalar_has_no_shape_and_no_fields)
{
    Kernel *kernel = kernel_decode(pool, sample(0), "k.bin");
    Param *n = &kernel->params.at[2];
    n->shape = (Shape){1, {4}};
    assert_contains(run_bytes(2, kernel_encode(pool, kernel)).err, "n is no pointer");
    *n = (Param){"n", PARAM_SCALAR, DT_U32, .size = 4};
    vec_push(pool, &n->fields, (StructField){"a", DT_U8, 0, 1});
    assert_contains(run_bytes(2, kernel_encode(pool, kernel)).err, "n must be one number");
}

TEST(an_elf_file_is_recognised)
{
    Elf64_Ehdr elf = {.e_ident = ELFMAG, .e_machine = 0x1029};
    Bytes file = {(const uint8_t *)&elf, sizeof elf};
    assert_contains(run_bytes(2, file).err, "from the vendor's compiler");
    assert_contains(must(2, "mv k.bin k.o && ascsim dis k.o").err, "Give its source instead");
    elf.e_machine = EM_X86_64;
    assert_contains(run_bytes(2, file).err, "host ELF");
}

static Bytes with_section(Bytes file, const char *section)
{
    Text longer = {.pool = pool};
    text_append(&longer, file.at, file.len);
    text_puts(&longer, section);
    return sealed(pool, longer.at, longer.len);
}

TEST(what_a_newer_ascsim_adds_is_skipped_or_named)
{
    Bytes file = sample(0);
    run_bytes(0, with_section(file, "note\3abc"));
    assert_contains(run_bytes(3, with_section(file, "SIMT\3abc")).err, "unknown section 'SIMT'");

    char *bytes = pool_copy(pool, file.at, file.len);
    *(char *)memmem(bytes, file.len, "vadds\0", 6) = 'w';
    assert_contains(run_bytes(3, sealed(pool, bytes, file.len)).err, "unknown instruction 'wadds'");
    bytes[8] = 2;
    assert_contains(run_bytes(2, sealed(pool, bytes, file.len)).err, "format version 2");
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, the_header_is_as_documented);
    tcase_add_test(cases, what_is_written_is_read_back);
    tcase_add_loop_test(cases, every_truncation_is_refused_or_harmless, 0, SAMPLES);
    tcase_add_loop_test(cases, changed_bytes_are_refused_or_harmless, 0, SAMPLES);
    tcase_add_test(cases, damage_is_named);
    tcase_add_test(cases, a_scalar_has_no_shape_and_no_fields);
    tcase_add_test(cases, an_elf_file_is_recognised);
    tcase_add_test(cases, what_a_newer_ascsim_adds_is_skipped_or_named);
}
