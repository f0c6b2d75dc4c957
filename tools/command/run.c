/* run.c - ascsim run. */
#include "sim/device.h"
#include "tools/card.h"
#include "tools/command/arguments.h"
#include "tools/command/commands.h"
#include "tools/command/input.h"
#include "tools/command/operator.h"
#include "tools/command/outputs.h"
#include "tools/command/python.h"
#include "tools/fix/advice.h"
#include "tools/preset.h"
#include "tools/reports.h"
#include "tools/timelines.h"
#include "tools/watch.h"

typedef struct {
    Pool *pool;
    Options *options;
    Guest *guest;
    Report *report;
    const Strings *recordings;
    Session *session; /* once a kernel is launched from here */
} Run;

static Session *open_session(Run *run, const Kernel *kernel)
{
    run->options->chip = *kernel->preset.chip ? kernel->preset.chip : NULL;
    run->options->record = run->guest->record;
    Session *session = session_new(run->pool, run->options);
    run->report = session_report(session);
    run->recordings = session_recordings(session);
    return session;
}

/* Each launch has memory of its own. */
static void run_kernel(Run *run, Kernel *kernel)
{
    Pool *pool = run->pool;
    preset_apply_options(pool, kernel, run->options);
    const Outputs *outputs = outputs_prepare(pool, kernel, run->options);
    Session *session = run->session = run->session ? run->session : open_session(run, kernel);
    session_select_family(session, kernel->family, kernel->name);
    Gm *gm = &session_device(session)->gm;
    vec_each (region, &gm->regions)
        if (*region)
            gm_free(gm, *region);
    gm->is_lazy = run->options->launch.no_values && !run->options->save && !kernel->as_written;
    gm->threads = options_threads(run->options);
    const void *const *args = preset_load(pool, kernel, session_device(session));
    if (session_launch(session, kernel, MAX(kernel->preset.blocks, 1), args) == ASC_FINISHED)
        outputs_finish(outputs, session, args);
}

static void run_operator(Run *run)
{
    const Options *options = run->options;
    refuse_overwriting(options);
    const char *only_one = options->outs.len ? "--out" : options->expects.len ? "--expect" : NULL;
    Kernels kernels = operator_kernels(run->pool, options, only_one);
    for (size_t i = 0; i < kernels.len; i++) {
        if (watch_was_interrupted())
            fail(ASC_LIMIT, "interrupted after %zu of the %zu cases", i, kernels.len);
        run_kernel(run, kernels.at[i]);
    }
}

static void run_host_program(const Run *run, const char *executable)
{
    if (describes_launch(run->options))
        refuse_launch_options(format(run->pool, "%s has a main, which", input_name(run->options)));
    Command command = {0};
    strings_add(run->pool, &command.argv, executable);
    guest_prepare(run->guest);
    guest_run(run->guest, run->options, &command);
}

static void run_input(void *context)
{
    Run *run = context;
    if (is_python(run->options)) {
        Kernel *kernel = python_run(run->guest, run->options, false);
        if (kernel)
            run_kernel(run, kernel);
        return;
    }
    if (is_operator_project(run->options)) {
        run_operator(run);
        return;
    }
    Input input = input_load(run->pool, run->options, true);
    if (input.program)
        run_host_program(run, input.program);
    else if (run->options->program_args.len > 0)
        fail(ASC_BAD_INPUT, "%s has no main to take the arguments after --",
             input_name(run->options));
    else
        run_kernel(run, input.kernel);
}

ExitStatus command_run(Pool *pool, const Options *options)
{
    reports_to_stdout(options);
    if (options->on_card)
        card_back_end(pool);

    Guest *guest = guest_new(pool, options, timelines_prepare(pool, options));
    Run run = {
        pool, pool_copy(pool, options, sizeof *options), guest, guest->report, &guest->recordings,
        NULL};
    advice_prepare(pool, run.options);
    AscError error;
    if (guard(&error, run_input, &run) == ASC_BAD_INPUT)
        fail_with(&error);
    if (error.status != ASC_OK)
        report_add_reason(run.report, error.message);
    advice_give(run.options, run.report);

    conclude_run(options, run.report, run.recordings);
    return report_status(run.report);
}
