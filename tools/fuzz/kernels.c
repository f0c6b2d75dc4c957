/* kernels.c - what is asked of every kernel that a target arrives at. */
#include "isa/assembly.h"
#include "isa/container.h"
#include "isa/emit.h"
#include "sim/device.h"
#include "tools/fuzz/fuzz.h"
#include "tools/preset.h"
#include "traces/csv.h"
#include "traces/json.h"
#include "traces/junit.h"
#include "traces/print.h"

enum { MOST_INSTRUCTIONS = 400, MOST_BLOCKS = 3 };

#define MOST_TENSOR_BYTES MIB(1)

static Kernel *rebuilt(Pool *pool, const Kernel *kernel)
{
    Text text = {.pool = pool};
    disassemble(&text, kernel);
    return assemble(pool, text_bytes(&text), "dis.s", NULL);
}

static void emit(Pool *pool, Bytes file)
{
    kernel_emit(&(Text){.pool = pool}, kernel_decode(pool, file, "kernel.bin"));
}

/* A file need not number its registers, strings and locations as the builder does. So only what
 * the assembler has made must come back as the same bytes. */
void check_round_trips(Pool *pool, const Kernel *kernel)
{
    expect_no_failure();
    Bytes file = kernel_encode(pool, kernel);
    require(same_bytes(file, kernel_encode(pool, kernel_decode(pool, file, "kernel.bin"))),
            "what is decoded encodes to the same");
    const Kernel *built = rebuilt(pool, kernel);
    require(same_bytes(kernel_encode(pool, built), kernel_encode(pool, rebuilt(pool, built))),
            "dis builds back to the same");
    attempt(emit, pool, file);
}

static uint64_t tensor_bytes(const Kernel *kernel)
{
    uint64_t bytes = 0;
    vec_each (tensor, &kernel->preset.tensors)
        bytes += shape_bytes(&tensor->shape, tensor->type);
    vec_each (param, &kernel->params)
        bytes += shape_bytes(&param->shape, param->type);
    return bytes;
}

static void print_reports(Pool *pool, const AscResult *result)
{
    static const Policy policy;
    Report *report = report_new(pool, &policy);
    report_add_launch(report, result);
    Text out = {.pool = pool};
    vec_each (entry, &report->entries)
        print_finding(&out, &entry->finding, false);
    print_summary(&out, result);
    print_verdict(&out, report, false);
    print_csv(&out, report);
    TestCases cases = report_test_cases(report, "kernel.bin");
    print_junit(&out, "fuzz", &cases, 0);
    Text json = {.pool = pool};
    json_print(&json, report_to_json(report), false);
    const Report *read = report_from_json(pool, json_parse(pool, text_bytes(&json), "report"));
    require(report_status(read) == report_status(report), "a report keeps its verdict in JSON");
}

void launch_briefly(Pool *pool, Kernel *kernel, AscOptions options)
{
    if (tensor_bytes(kernel) > MOST_TENSOR_BYTES)
        return;
    const char *chip = *kernel->preset.chip ? kernel->preset.chip : kernel->family->name;
    AscDevice *device = device_new(pool, chip_load(pool, chip));
    const void *const *args = preset_load(pool, kernel, device);
    vec_each (region, &device->gm.regions)
        if (*region && (*region)->unbounded)
            (*region)->size = (*region)->capacity = MOST_TENSOR_BYTES;
    options.max_instructions = MOST_INSTRUCTIONS;
    uint32_t blocks = MIN(MAX(kernel->preset.blocks, 1), MOST_BLOCKS);
    const AscResult *result = device_launch(pool, device, kernel, blocks, args, &options);
    expect_no_failure();
    print_reports(pool, result);
}
