#include "tools/command/operator.h"

#include "base/file.h"
#include "frontends/operator/host.h"
#include "tools/command/arguments.h"
#include "tools/command/cases.h"
#include "tools/command/input.h"
#include "tools/command/operands.h"
#include "tools/terminal.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { SHAPE_WORDS = 1 + MAX_RANK }; /* for each output whose shape the kernel computes */

typedef struct {
    Pool *pool;
    const Options *options;
    const char *only_one;
    AscendcJob basis;
    Text said;
    Host *host;
    Kernels kernels;
} Loader;

bool is_operator_project(const Options *options)
{
    struct stat info;
    return !options->module && options->files.len > 0 && stat(options->files.at[0], &info) == 0 &&
           S_ISDIR(info.st_mode);
}

/* The launch */

static Tensor bytes_tensor(DType type, const void *bytes, size_t count)
{
    return (Tensor){0, type, {1, {count}}, FILL_BYTES, {bytes, count * dtype_size(type)}};
}

static void bind(Kernel *kernel, size_t param, const char *name, Tensor tensor)
{
    kernel->params.at[param].name = name;
    if (tensor.shape.rank == 0) /* a scalar */
        tensor.shape = (Shape){1, {1}};
    preset_bind_tensor(kernel->pool, kernel, param, tensor);
}

/* What ListTensorDesc reads: the offset of the addresses; for each member its rank with its index,
 * or for the first the count, and its sizes; and the addresses. The members are the spare
 * parameters from `first`, so that --out can name them. */
static Tensor list_of(Pool *pool, Kernel *kernel, const Port *port, size_t first)
{
    size_t count = port->tensors.len;
    unsigned rank = 1;
    vec_each (tensor, &port->tensors)
        rank = MAX(rank, tensor->shape.rank);
    Vec(uint64_t) words = {0};
    vec_push(pool, &words, sizeof(uint64_t) * (1 + count * (1 + rank)));
    for (size_t i = 0; i < count; i++) {
        Shape shape = port_shape(port, &port->tensors.at[i]);
        vec_push(pool, &words, (uint64_t)(i ? i : count) << 32 | rank);
        for (unsigned d = rank; d > 0; d--)
            vec_push(pool, &words, d > shape.rank ? 1 : shape.dims[shape.rank - d]);
    }
    for (size_t i = 0; i < count; i++) {
        bind(kernel, first + i, format(pool, "%s[%zu]", port->name, i), port->tensors.at[i]);
        vec_push(pool, &words, preset_address(kernel, first + i));
    }
    return bytes_tensor(DT_U64, words.at, words.len);
}

static bool is_in_place(const Call *call, const Port *port)
{
    return call_port(call, port->name) != port;
}

static void bind_ports(Kernel *kernel, const Call *call, size_t spare)
{
    static const uint64_t null = 0;
    for (size_t i = 0; i < call->ports.len; i++) {
        const Port *port = &call->ports.at[i];
        kernel->params.at[i].name = port->name;
        if (is_in_place(call, port)) {
            kernel->params.at[i].name = format(call->pool, "%s_ref", port->name);
            kernel->preset.args[i] =
                kernel->preset.args[call_port(call, port->name) - call->ports.at];
        } else if (port->tensors.len == 0) {
            kernel->preset.args[i] = (Bytes){(const uint8_t *)&null, sizeof null};
        } else if (port->is_list) {
            bind(kernel, i, port->name, list_of(call->pool, kernel, port, spare));
            spare += port->tensors.len;
        } else {
            bind(kernel, i, port->name, port->tensors.at[0]);
        }
    }
}

/* A kernel may read its default struct though the key's own is shorter, which does no harm. */
static Tensor tiling_tensor(Pool *pool, const Param *param, Bytes data)
{
    size_t size = round_up(MAX(data.len, param->size), 32);
    uint8_t *bytes = NEW_ARRAY(pool, uint8_t, size);
    memcpy(bytes, data.at, data.len);
    Tensor tensor = bytes_tensor(DT_U8, bytes, size);
    return data.len ? tensor : (Tensor){.type = DT_U8, .shape = tensor.shape, .fill = FILL_UNDEF};
}

static Kernel *compile_launch(Loader *l, const Call *call, Tiling *tiling)
{
    size_t computed = 0, spares = 0;
    vec_each (port, &call->ports) {
        computed += port->shape_is_computed;
        spares += port->is_list && !is_in_place(call, port) ? port->tensors.len : 0;
    }
    size_t workspace = call->ports.len + (computed > 0);
    if (workspace + 2 + spares > MAX_PARAMS)
        fail(ASC_LIMIT, "a call of %s may have at most %d tensors", call->type, MAX_PARAMS - 2);
    Kernel *kernel =
        entry_compile(l->host, call, tiling, computed > 0, spares, &l->basis, &l->said);
    bind_ports(kernel, call, workspace + 2);
    if (computed > 0)
        bind(kernel, workspace - 1, "output_shapes",
             tensor_for(C_DT_UINT64, (Shape){2, {computed, SHAPE_WORDS}}));
    bind(kernel, workspace, "workspace", tensor_for(C_DT_UINT8, (Shape){1, {tiling->workspace}}));
    bind(kernel, workspace + 1, "tiling",
         tiling_tensor(l->pool, &kernel->params.at[workspace + 1], tiling->data));
    kernel->preset.blocks = (uint32_t)tiling->blocks;
    kernel->preset.chip = chip_text(l->host->chip);
    return kernel;
}

/* Calls */

static void open_host(Loader *l, const char *name)
{
    const Options *options = l->options;
    const Project *project = project_open(l->pool, options->files.at[0], name);
    if (l->host && strcmp(l->host->project->type, project->type) == 0)
        return;
    bool needs_950 = project_suits(project, &family_950) && !project_suits(project, &family_a2);
    const Chip *chip = chip_load(l->pool, !options->chip && needs_950 ? "950" : options->chip);
    l->basis = input_job(l->pool, options);
    l->basis.family = chip->family;
    l->host = host_build(project, chip, &l->basis, &l->said);
    say_and_clear(&l->said);
}

/* An output of an input's name is that input's memory. */
static void share_tensors(Call *call)
{
    vec_each (port, &call->ports)
        if (is_in_place(call, port)) {
            const Port *input = call_port(call, port->name);
            port->tensors = input->tensors;
            port->type = input->type;
            port->is_absent = input->tensors.len == 0;
        }
}

static void summarise(Loader *l, const Call *call, const StCase *c, const Tiling *tiling)
{
    text_printf(&l->said, "ascsim: %s%s%s:", call->type, c ? ", case " : "", c ? c->name : "");
    vec_each (port, &call->ports)
        if (port->is_output && !port->is_list && port->tensors.len > 0) {
            text_printf(&l->said, " %s is ", port->name);
            shape_print(&l->said, port->tensors.at[0].type, &port->tensors.at[0].shape);
            text_puts(&l->said, ",");
        }
    text_printf(&l->said,
                " tiling key %" PRIu64 ", %" PRIu64 " block%s, %" PRIu64 " bytes of workspace\n",
                tiling->key, tiling->blocks, plural(tiling->blocks), tiling->workspace);
    if (c && json_string_length(json_object_get(c->json, "calc_expect_func_file")) > 0)
        text_puts(&l->said, "ascsim: its calc_expect_func_file is not run; use --expect\n");
}

static void load_call(Loader *l, const StCase *c)
{
    const Options *options = l->options;
    open_host(l, c ? c->type : options->kernel);
    Call *call = call_new(l->pool, l->host->project->type, l->host->definition);
    if (c)
        case_apply(c, call, options->seed);
    Strings rest = operands_apply(call, options);
    share_tensors(call);
    host_infer(l->host, call);
    operands_complete_outputs(call, options);
    Tiling tiling = host_tile(l->host, call);
    if (!options->quiet)
        summarise(l, call, c, &tiling);
    say_and_clear(&l->said);
    Kernel *kernel = compile_launch(l, call, &tiling);
    preset_bind_all(l->pool, kernel, &rest);
    vec_push(l->pool, &l->kernels, kernel);
}

static void load(void *context)
{
    Loader *l = context;
    const Options *options = l->options;
    if (options->files.len == 1) {
        load_call(l, NULL);
        return;
    }
    StCases cases = cases_read(l->pool, options->files.at[1], options->case_name);
    if (l->only_one && cases.len > 1)
        fail(ASC_BAD_INPUT, "%s has %zu cases, and %s needs one: choose it, as in --case %s",
             cases.at[0].path, cases.len, l->only_one, cases.at[0].name);
    vec_each (c, &cases)
        load_call(l, c);
}

Kernels operator_kernels(Pool *pool, const Options *options, const char *only_one)
{
    if (options->files.len > 2 ||
        (options->files.len == 2 && !ends_with(options->files.at[1], ".json")))
        fail(ASC_BAD_INPUT, "%s: only a case file, FILE.json, may follow an operator project",
             *vec_last(&options->files));
    if (options->files.len == 2 && options->kernel)
        fail(ASC_BAD_INPUT, "--kernel cannot go with a case file, whose cases name their operator");
    if (options->files.len == 1 && options->case_name)
        fail(ASC_BAD_INPUT, "--case needs a case file after the project");
    if (options->auto_schedule || options->dump_passes || options->program_args.len > 0)
        fail(ASC_BAD_INPUT, "an operator project takes no --auto-schedule, --dump-passes or --");
    Loader l = {pool, options, only_one, .said.pool = pool};
    AscError error;
    guard(&error, load, &l);
    say_and_clear(&l.said);
    if (error.status != ASC_OK)
        fail_with(&error);
    return l.kernels;
}
