#include "tools/command/python.h"

#include "base/file.h"
#include "base/json.h"
#include "isa/container.h"
#include "tools/command/arguments.h"
#include "tools/command/commands.h"
#include "tools/command/input.h"

#include <stdlib.h>
#include <string.h>

bool is_python(const Options *options)
{
    return options->module || (options->files.len == 1 && ends_with(options->files.at[0], ".py"));
}

const char *python_interpreter(Pool *pool, const Options *options)
{
    const char *variable = getenv("ASCSIM_PYTHON");
    const char *name = options->python         ? options->python
                       : variable && *variable ? variable
                                               : "python3";
    if (!process_find(pool, name))
        fail(ASC_BAD_INPUT,
             "cannot find the Python interpreter %s; install python3, or choose another with "
             "--python or ASCSIM_PYTHON",
             name);
    return name;
}

/* The setting that puts an item at the front of a list in the environment. */
static const char *prepended(Pool *pool, const char *name, const char *item, const char *separator)
{
    const char *rest = getenv(name);
    return rest && *rest ? format(pool, "%s=%s%s%s", name, item, separator, rest)
                         : format(pool, "%s=%s", name, item);
}

static json_t *tensor_json(Pool *pool, const char *setting, const char *value)
{
    Pool *scope = pool_new(pool);
    Tensor tensor = parse_tensor(scope, &(Binding){0, value, format(scope, "--arg %s", setting)});
    pool_free(scope);
    json_t *shape = json_array();
    for (unsigned i = 0; i < tensor.shape.rank; i++)
        json_array_append_new(shape, json_integer((json_int_t)tensor.shape.dims[i]));
    return json_pack("{ss so}", "dtype", dtypes[tensor.type].name, "shape", shape);
}

static void add_given(Pool *pool, json_t *given, const Strings *settings, bool may_be_tensors)
{
    vec_each (setting, settings) {
        const char *equals = strchr(*setting, '='), *value = equals ? equals + 1 : "1";
        json_object_set_new(given, binding_name(pool, *setting),
                            may_be_tensors && is_tensor_spec(value)
                                ? tensor_json(pool, *setting, value)
                                : json_text(pool, value));
    }
}

/* A file whose launch the options describe is not run as __main__, which keeps its own host code
 * out of the way. */
static void write_request(Pool *pool, const Guest *guest, const Options *o, const char *save)
{
    json_t *given = json_keep(pool, json_object());
    add_given(pool, given, &o->defines, false);
    add_given(pool, given, &o->args, true);
    bool described = o->defines.len || (save ? o->args.len > 0 : describes_launch(o));
    json_t *request =
        json_pack("{sO sI sb ss ss? ss? ss?}", "given", given, "blocks", (json_int_t)o->blocks,
                  "as_main", !described, "journal", guest->journal, "module", o->module, "kernel",
                  o->kernel, "save", save);
    if (!request)
        fail(ASC_BAD_INPUT, "a name on the command line is not valid UTF-8");
    Text text = {.pool = pool};
    json_print(&text, request, false);
    file_write(path_join(pool, guest->directory, "request.json"), text_bytes(&text));
}

/* Processes that the script starts, such as pytest's workers, find the stand-ins too. */
static Command python_command(Pool *pool, const Guest *guest, const Options *options)
{
    const char *home = path_join(pool, own_directory(pool), "python");
    if (!file_exists(path_join(pool, home, "__main__.py")))
        fail(ASC_BAD_INPUT, "%s is missing: run make, or make install", home);
    Command command = {0};
    strings_add(pool, &command.argv, python_interpreter(pool, options), home, guest->directory,
                input_name(options));
    strings_add(pool, &command.environment, prepended(pool, "PYTHONPATH", home, ":"),
                prepended(pool, "PYTEST_PLUGINS", "ascsim.pytest_plugin", ","));
    return command;
}

static bool was_taken(const json_t *answer, const char *name)
{
    const json_t *taken = json_object_get(answer, "taken");
    return json_object_get(taken, name);
}

static void refuse_unused_defines(Pool *pool, const Options *options, const json_t *answer)
{
    vec_each (define, &options->defines)
        if (!was_taken(answer, binding_name(pool, *define)))
            fail(ASC_BAD_INPUT, "-D %s: no kernel of %s took such an argument", *define,
                 input_name(options));
}

static Kernel *planned_kernel(Pool *pool, Options *options, const json_t *answer)
{
    const char *ir = json_member_text(pool, answer, "ir");
    Kernel *kernel = compile_tile_ir(pool, options, (Bytes){(const uint8_t *)ir, strlen(ir)},
                                     format(pool, "the tile IR of %s", input_name(options)));
    json_int_t blocks = json_integer_value(json_object_get(answer, "blocks"));
    if (blocks < 1 || blocks > MAX_BLOCKS)
        fail(ASC_BAD_INPUT, "%s: a launch has 1 to %d blocks, not %" JSON_INTEGER_FORMAT,
             kernel->name, MAX_BLOCKS, blocks);
    kernel->preset.blocks = (uint32_t)blocks;

    Strings args = {0};
    const char *name;
    json_t *planned = json_object_get(answer, "arguments"), *value;
    json_object_foreach (planned, name, value)
        vec_push(pool, &args, format(pool, "%s=%s", name, json_member_text(pool, planned, name)));
    vec_each (arg, &options->args)
        if (param_named(pool, kernel, binding_name(pool, *arg)) < kernel->params.len ||
            !was_taken(answer, binding_name(pool, *arg)))
            vec_push(pool, &args, *arg);
    options->args = args;
    return kernel;
}

/* NULL if the script did not come to an end of its own. */
static const json_t *read_answer(Pool *pool, const Guest *guest)
{
    const char *path = path_join(pool, guest->directory, "answer.json");
    return file_exists(path) ? json_parse(pool, file_read(pool, path), path) : NULL;
}

Kernel *python_run(Guest *guest, Options *options, bool building)
{
    Pool *pool = guest->report->pool;
    const char *name = input_name(options);
    if (options->module && options->files.len > 0)
        fail(ASC_BAD_INPUT, "%s: the arguments of -m %s go after --", options->files.at[0], name);
    if (options->module && (describes_launch(options) || options->defines.len))
        refuse_launch_options(name);
    if (options->case_name)
        fail(ASC_BAD_INPUT, "--case is for an operator project and its case file");
    refuse_overwriting(options);
    if (!options->module)
        pool_release((void *)file_read(pool, name).at);

    guest_prepare(guest);
    const char *saved = building ? path_join(pool, guest->directory, "launch.bin") : NULL;
    write_request(pool, guest, options, saved);
    Command command = python_command(pool, guest, options);
    command.stdout_to_stderr = building;
    guest_run(guest, options, &command);

    const json_t *answer = read_answer(pool, guest);
    const Report *report = guest->report;
    if (json_is_true(json_object_get(answer, "rejected")))
        fail(ASC_BAD_INPUT, "cannot compile %s", name);
    if (report->reasons.len > 0 || report->program.status || report->program.signal)
        return NULL;
    if (!building && report->launches.len > 0 && describes_launch(options))
        refuse_launch_options(name);
    refuse_unused_defines(pool, options, answer);
    if (saved && file_exists(saved))
        return kernel_decode(pool, file_read(pool, saved), name);
    return json_object_get(answer, "ir") ? planned_kernel(pool, options, answer) : NULL;
}
