/* build.c - ascsim build and ascsim dis. */
#include "isa/assembly.h"
#include "isa/container.h"
#include "tools/command/arguments.h"
#include "tools/command/commands.h"
#include "tools/command/input.h"

static const Kernel *kernel_with_launch(Pool *pool, const Options *options)
{
    chip_load(pool, options->chip); /* refuses one that is not supported */
    Kernel *kernel = input_load(pool, options, false).kernel;
    preset_apply_options(pool, kernel, options);
    kernel_verify(kernel, options->files.at[0]);
    return kernel;
}

ExitStatus command_build(Pool *pool, const Options *options)
{
    write_output(options->output ? options->output : "kernel.bin",
                 kernel_encode(pool, kernel_with_launch(pool, options)));
    return STATUS_CLEAN;
}

ExitStatus command_dis(Pool *pool, const Options *options)
{
    Text text = {.pool = pool};
    disassemble(&text, kernel_with_launch(pool, options));
    write_output(options->output ? options->output : "-", text_bytes(&text));
    return STATUS_CLEAN;
}
