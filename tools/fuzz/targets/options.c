/* options.c - a command line: its words, its options, a chip given as JSON, and what --arg makes of
 * a kernel with every kind of parameter. */
#include "tools/options.h"
#include "base/file.h"
#include "isa/assembly.h"
#include "tools/command/arguments.h"
#include "tools/command/npy.h"
#include "tools/fuzz/fuzz.h"
#include "traces/tracks.h"

#include <string.h>

static const char source[] =
    ".param x, f16*\n.param y, f32[4]\n.param z, ptr\n.param n, u32\n.param i, s8\n.param l, s64\n"
    ".param h, bf16\n.param d, f64\n.param raw, struct[8]\n"
    ".param t, struct[24]\n.field a, u16, 0\n.field b.c, f32, 4, 3\n.field e[1].f, s64, 16\n"
    ".param p, ptr, 8\n.field a, s32, 0, 2\n"
    ".arg y, f32[4], iota\n.code aiv\n";

static void check_quoting(Pool *pool, const Strings *words)
{
    Strings again = words_split(pool, words_join(pool, words));
    require(again.len == words->len, "joined words split into as many");
    for (size_t i = 0; i < words->len; i++)
        require(strcmp(again.at[i], words->at[i]) == 0, "joined words split into the same");
}

static void add_files(Pool *pool)
{
    Tensor tensor = {0, DT_F32, {1, {2}}, FILL_BYTES, {(const uint8_t *)"8 bytes.", 8}};
    file_write("a.bin", tensor.bytes);
    npy_write(pool, "a.npy", &tensor);
}

void fuzz(Pool *pool, Bytes input)
{
    sandbox_limit_memory(MIB(4)); /* a tensor is as large as the user says */
    add_files(pool);
    Strings words = words_split(pool, (const char *)input.at);
    check_quoting(pool, &words);
    const Options *options = options_parse(pool, &words, ~0U, "ascsim");
    reports_to_stdout(options);
    excerpt_parse(pool, options->trace_cores, options->trace_time);

    Kernel *kernel = assemble(pool, (Bytes){(const uint8_t *)source, strlen(source)}, "k.s", NULL);
    preset_bind_all(pool, kernel, &options->args);
    vec_each (out, &options->outs)
        parse_binding(pool, kernel, "--out", *out);
    expect_no_failure();
    kernel_verify(kernel, "k.s");
    options_parse(pool, &options->forwarded, FOR_SESSION, "ASCSIM_OPTIONS");
}
