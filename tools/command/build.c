/* build.c - ascsim build, dis and emit. */
#include "isa/assembly.h"
#include "isa/container.h"
#include "isa/emit.h"
#include "tools/command/arguments.h"
#include "tools/command/commands.h"
#include "tools/command/input.h"
#include "tools/command/python.h"
#include "tools/reports.h"
#include "tools/session.h"

static Kernel *python_kernel(Pool *pool, Options *options)
{
    Guest *guest = guest_new(pool, options, NULL);
    Kernel *kernel = python_run(guest, options, true);
    const Report *report = guest->report;
    if (kernel)
        return kernel;
    if (report->reasons.len > 0)
        fail(ASC_UNSUPPORTED, "%s", report->reasons.at[0]);
    if (report->program.status || report->program.signal)
        fail(ASC_BAD_INPUT, "%s failed before it gave a kernel", input_name(options));
    if (options->kernel)
        fail(ASC_BAD_INPUT, "%s does not launch %s", input_name(options), options->kernel);
    fail(ASC_UNSUPPORTED, "%s: there is no kernel to build", input_name(options));
}

static const Kernel *kernel_with_launch(Pool *pool, const Options *given)
{
    Options *options = pool_copy(pool, given, sizeof *options);
    if (options->program_args.len > 0 && !is_python(options))
        fail(ASC_BAD_INPUT, "only a script is run to build it, and takes arguments after --");
    Kernel *kernel =
        is_python(options) ? python_kernel(pool, options) : input_load(pool, options, false).kernel;
    preset_apply_options(pool, kernel, options);
    if (options->chip)
        session_select_family(session_new(pool, options), kernel->family, kernel->name);
    kernel_verify(kernel, options->files.at[0]);
    return kernel;
}

ExitStatus command_build(Pool *pool, const Options *options)
{
    Options reading = *options;
    if (options->files.len == 1 && ends_with(options->files.at[0], ".bin"))
        reading.output = NULL; /* a kernel.bin may be given another default launch in place */
    write_output(options->output ? options->output : "kernel.bin",
                 kernel_encode(pool, kernel_with_launch(pool, &reading)));
    return STATUS_CLEAN;
}

ExitStatus command_dis(Pool *pool, const Options *options)
{
    Text text = {.pool = pool};
    disassemble(&text, kernel_with_launch(pool, options));
    write_output(options->output ? options->output : "-", text_bytes(&text));
    return STATUS_CLEAN;
}

ExitStatus command_emit(Pool *pool, const Options *options)
{
    Text text = {.pool = pool};
    kernel_emit(&text, kernel_with_launch(pool, options));
    write_output(options->output ? options->output : "-", text_bytes(&text));
    return STATUS_CLEAN;
}
