#include "frontends/operator/host.h"

#include "base/file.h"
#include "base/json.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

enum { MAX_ROUNDS = 12 }; /* of looking for the sources that those before them need */

AscendcJob job_copy(Pool *pool, const AscendcJob *basis)
{
    AscendcJob job = *basis;
    job.sources = job.defines = job.include_dirs = (Strings){0};
    strings_append(pool, &job.defines, &basis->defines);
    strings_append(pool, &job.include_dirs, &basis->include_dirs);
    return job;
}

/* Building */

typedef struct {
    const Project *project;
    const AscendcJob *basis;
    Strings sources; /* the definition first */
    Text said;
    const char *program;
} Attempt;

/* The vendor builds host code with GCC, which is more lenient. The main shares the definition's
 * pass, since both spend their time on the same headers. */
static void build(void *context)
{
    Attempt *a = context;
    Pool *pool = a->project->pool;
    AscendcJob job = job_copy(pool, a->basis);
    job.host_only = true;
    strings_add(pool, &job.host_options, "-O0", "-w", "-Wno-narrowing", "-Wno-non-pod-varargs",
                "-Wno-reserved-user-defined-literal", "-DOP_TILING_LIB",
                "-DOPS_UTILS_LOG_SUB_MOD_NAME=\"OP\"", "-DOPS_UTILS_LOG_PACKAGE_TYPE=\"\"");
    vec_each (path, &a->sources) {
        tree_resolve_includes(a->project->tree, *path, &job, true);
        vec_push(pool, &job.sources, tree_shown(a->project->tree, *path));
    }
    job.sources.at[0] = job_add_text(
        pool, &job, "main.cpp",
        format(pool,
               "#include \"%s\"\n#include \"register/operator_main.h\"\n"
               "int main(int count, char **words) { return ascsim::host::run(count, words); }\n",
               a->project->definition));
    a->program = ascendc_link(pool, &job, ascendc_compile(pool, &job, &a->said), &a->said);
}

/* Adds the sources that define what the linker missed. Returns whether there were any. */
static bool add_missing(Attempt *a)
{
    static const char *const openings[] = {"undefined reference to `", "undefined symbol: "};
    Pool *pool = a->project->pool;
    Strings before = {0};
    strings_append(pool, &before, &a->sources);
    Map seen = {.pool = pool};
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        for (const char *at = text_string(&a->said); (at = strstr(at, openings[i]));) {
            at += strlen(openings[i]);
            size_t length = strcspn(at, "'\n");
            const char *path =
                (*map_slot(&seen, at, length))++
                    ? NULL
                    : project_source_of(a->project, pool_copy(pool, at, length), &before);
            if (path && (*map_slot(&seen, path, strlen(path)))++ == 0)
                vec_push(pool, &a->sources, path);
        }
    return a->sources.len > before.len;
}

static bool try_build(Attempt *a, AscError *error)
{
    for (int round = 0; round < MAX_ROUNDS; round++) {
        a->said = (Text){.pool = a->project->pool};
        if (guard(error, build, a) == ASC_OK || !add_missing(a))
            break;
    }
    return error->status == ASC_OK;
}

/* Inference often needs the graph engine's headers, and a call whose outputs are given needs no
 * inference. */
static const char *build_program(const Project *project, const Family *family,
                                 const AscendcJob *basis, Text *diagnostics)
{
    Pool *pool = project->pool;
    Strings tiling = project_host_sources(project, family, FOR_TILING);
    Strings inference = project_host_sources(project, family, FOR_INFERENCE);
    Attempt whole = {project, .basis = basis}, part = whole;
    strings_add(pool, &part.sources, project->definition);
    strings_append(pool, &part.sources, &tiling);
    strings_append(pool, &whole.sources, &part.sources);
    strings_append(pool, &whole.sources, &inference);
    AscError error;
    if (try_build(&whole, &error))
        return whole.program;
    if (inference.len > 0 && try_build(&part, &error)) {
        text_printf(diagnostics, "%sascsim: %s cannot be built, so no shape is inferred\n",
                    text_string(&whole.said), tree_shown(project->tree, inference.at[0]));
        return part.program;
    }
    text_puts(diagnostics, text_string(inference.len > 0 ? &part.said : &whole.said));
    if (error.status != ASC_BAD_INPUT)
        fail_with(&error);
    fail(ASC_BAD_INPUT, "%s: cannot build the host code of %s", project->tree->given,
         project->type);
}

/* Asking */

static const json_t *ask(const Host *host, const char *question, Bytes request)
{
    Pool *pool = host->project->pool;
    const char *type = host->project->type, *in = path_join(pool, host->directory, "request"),
               *out = path_join(pool, host->directory, "answer");
    file_write(in, request);
    file_write(out, (Bytes){0});
    Command command = {.stdout_to_stderr = true};
    strings_add(pool, &command.argv, host->program, question, type, chip_config_names(host->chip),
                in, out);
    Text chip = {.pool = pool};
    for (const char *c = chip_text(host->chip); *c; c++)
        text_printf(&chip, "\\%c", *c);
    strings_add(pool, &command.environment, format(pool, "ASCSIM_OPTIONS=--chip %s", chip.at));
    Outcome outcome = process_wait(process_start(pool, &command));
    Bytes text = file_read(pool, out);
    if (outcome.signal == SIGALRM)
        fail(ASC_LIMIT, "the host code of %s did not %s within a minute", type, question);
    if (outcome.signal)
        fail(ASC_BAD_INPUT, "the host code of %s crashed when asked to %s: %s", type, question,
             strsignal(outcome.signal));
    if (text.len == 0)
        fail(ASC_BAD_INPUT, "the host code of %s exited with status %d when asked to %s", type,
             outcome.status, question);
    const json_t *answer = json_parse(pool, text, "the operator's answer");
    if (json_object_get(answer, "failed"))
        fail(ASC_BAD_INPUT, "the %s function of %s refuses these arguments",
             json_member_text(pool, answer, "failed"), type);
    return answer;
}

Host *host_build(const Project *project, const Chip *chip, const AscendcJob *basis,
                 Text *diagnostics)
{
    Host *host = NEW(project->pool, Host);
    *host = (Host){project, chip, build_program(project, chip->family, basis, diagnostics),
                   directory_temporary(project->pool), NULL};
    host->definition = ask(host, "describe", (Bytes){0});
    if (!json_member_number(host->definition, "is_defined"))
        fail(ASC_BAD_INPUT, "%s: the OP_ADD of %s is not compiled",
             tree_shown(project->tree, project->definition), project->type);
    if (!json_member_number(host->definition, "has_tiling"))
        fail(ASC_BAD_INPUT, "%s has no tiling function: no SetTiling or IMPL_OP_OPTILING names one",
             project->type);
    if (!json_member_number(host->definition, "has_config"))
        text_printf(diagnostics, "ascsim: %s has no AddConfig for a %s, and is run all the same\n",
                    project->type, chip->name);
    return host;
}

static void put_shape(Text *out, Shape shape)
{
    text_printf(out, " %u", shape.rank);
    for (unsigned i = 0; i < shape.rank; i++)
        text_printf(out, " %" PRIu64, shape.dims[i]);
}

/* Inference is to fill in outputs of no dimensions. */
static void put_tensor(Text *out, const Port *port, const Tensor *tensor)
{
    int origin = port->origin_format != UNSTATED       ? port->origin_format
                 : port->format == C_FORMAT_FRACTAL_NZ ? C_FORMAT_ND
                                                       : port->format;
    text_printf(out, " %d %d %d", port->type, port->format, origin);
    put_shape(out, tensor ? port_shape(port, tensor) : (Shape){0});
    put_shape(out, tensor ? port_origin_shape(port, tensor) : (Shape){0});
    Bytes data = tensor && port->reads_values ? tensor->bytes : (Bytes){0};
    text_printf(out, " %zu ", data.len);
    if (data.len > 0)
        text_append(out, data.at, data.len);
}

static void put_row(Text *out, const json_t *row)
{
    const char *text = json_string_value(row);
    size_t count = text ? strlen(text) : json_is_array(row) ? json_array_size(row) : 1;
    text_printf(out, " %zu", count);
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(row) ? json_array_get(row, i) : row;
        if (json_is_real(item))
            text_printf(out, " %a", json_real_value(item));
        else
            text_printf(out, " %lld",
                        text ? (signed char)text[i]
                             : json_integer_value(item) + json_is_true(item));
    }
}

static void put_attribute(Text *out, const Attribute *attribute)
{
    const json_t *value = attribute->value;
    bool has_rows = starts_with(attribute->type, "list_list");
    size_t rows = has_rows ? json_array_size(value) : 1;
    text_printf(out, value ? " 1 %zu" : " 0", rows);
    for (size_t i = 0; value && i < rows; i++)
        put_row(out, has_rows ? json_array_get(value, i) : value);
}

/* A list of outputs that is not given is as long as the first list of inputs. */
static size_t members_to_infer(const Call *call, const Port *port)
{
    if (port->tensors.len > 0 || port->is_absent || !port->is_output)
        return port->tensors.len;
    vec_each (input, &call->ports)
        if (port->is_list && input->is_list && input->tensors.len > 0)
            return input->tensors.len;
    return 1;
}

static Bytes request_for(const Call *call, bool is_inference)
{
    Text out = {.pool = call->pool};
    vec_each (port, &call->ports) {
        size_t count = is_inference ? members_to_infer(call, port) : port->tensors.len;
        text_printf(&out, " %zu", count);
        for (size_t i = 0; i < count; i++)
            put_tensor(&out, port, is_inference && port->is_output ? NULL : &port->tensors.at[i]);
    }
    vec_each (attribute, &call->attributes)
        put_attribute(&out, attribute);
    return text_bytes(&out);
}

/* Inference */

static bool is_open(const Port *port)
{
    return port->is_output && !port->is_absent && port->tensors.len == 0;
}

/* A scalar cannot be told from a shape that was left alone, as many operators leave theirs. */
static bool read_shape(const json_t *dims, Shape *shape)
{
    *shape = (Shape){.rank = (unsigned)MIN(json_array_size(dims), MAX_RANK)};
    bool is_known = shape->rank > 0 && json_array_size(dims) <= MAX_RANK;
    for (unsigned i = 0; i < shape->rank; i++) {
        shape->dims[i] = (uint64_t)json_integer_value(json_array_get(dims, i));
        is_known &= shape->dims[i] <= INT64_MAX;
    }
    return is_known;
}

static void take_shapes(Call *call, Port *port, const json_t *outputs, size_t at)
{
    const Port *leader = port_leader(call, port, "shape");
    size_t count = members_to_infer(call, port);
    for (size_t i = 0; i < count; i++) {
        Shape shape;
        if (leader && i < leader->tensors.len)
            shape = port_shape(leader, &leader->tensors.at[i]);
        else if (!read_shape(json_object_get(json_array_get(outputs, at + i), "shape"), &shape))
            return;
        vec_push(call->pool, &port->tensors, tensor_for(port->type, shape));
    }
}

static void choose_types(Call *call)
{
    if (call_choose_types(call))
        return;
    fail(ASC_BAD_INPUT, "%s does not take these types and formats; it takes%s", call->type,
         call_combinations(call));
}

/* InferDataType runs with one combination that the inputs allow, and may ask for another. */
void host_infer(const Host *host, Call *call)
{
    Call trial = *call;
    trial.ports.at = pool_copy(call->pool, call->ports.at, call->ports.len * sizeof(Port));
    choose_types(&trial);
    bool any_open = false;
    vec_each (port, &call->ports)
        any_open |= is_open(port);
    const json_t *outputs =
        any_open ? json_object_get(ask(host, "infer", request_for(&trial, true)), "outputs") : NULL;
    size_t *places = NEW_ARRAY(call->pool, size_t, call->ports.len), next = 0;
    for (size_t i = 0; i < call->ports.len; i++) {
        Port *port = &call->ports.at[i];
        places[i] = next;
        next += port->is_output ? MAX(members_to_infer(call, port), 1) : 0;
        if (is_open(port) && port->type == UNSTATED &&
            json_member_number(host->definition, "infers_types"))
            port->type = (int)json_member_number(json_array_get(outputs, places[i]), "type");
    }
    if (!call_choose_types(call))
        *call = trial;
    for (size_t i = 0; i < call->ports.len; i++)
        if (is_open(&call->ports.at[i]))
            take_shapes(call, &call->ports.at[i], outputs, places[i]);
}

/* Tiling */

Tiling host_tile(const Host *host, const Call *call)
{
    Pool *pool = call->pool;
    const json_t *answer = ask(host, "tile", request_for(call, false));
    const json_t *data = json_object_get(answer, "data"),
                 *list = json_object_get(answer, "template");
    uint8_t *bytes = NEW_ARRAY(pool, uint8_t, json_array_size(data));
    for (size_t i = 0; i < json_array_size(data); i++)
        bytes[i] = (uint8_t)json_integer_value(json_array_get(data, i));
    Tiling tiling = {
        .key = json_member_number(answer, "key"),
        .blocks = json_member_number(answer, "blocks"),
        .workspace = json_member_number(answer, "workspace"),
        .key_is_encoded = json_member_number(answer, "is_encoded"),
        .data = {bytes, json_array_size(data)},
        .structs = json_member_text(pool, answer, "structs"),
        .default_struct = json_member_text(pool, answer, "default_struct"),
    };
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        vec_push(pool, &tiling.arguments,
                 (TemplateArgument){json_member_text(pool, item, "name"),
                                    json_member_number(item, "value"),
                                    json_member_number(item, "is_type")});
    }
    if (tiling.key_is_encoded && tiling.key == UINT64_MAX)
        fail(ASC_BAD_INPUT, "the tiling function of %s chose no valid key", call->type);
    if (tiling.blocks == 0 || tiling.blocks > MAX_BLOCKS)
        fail(ASC_BAD_INPUT, "the tiling function of %s asks for %" PRIu64 " blocks, not 1 to %d",
             call->type, tiling.blocks, MAX_BLOCKS);
    if (tiling.workspace > MAX_REGION_SIZE)
        fail(ASC_BAD_INPUT, "the tiling function of %s asks for %" PRIu64 " bytes of workspace",
             call->type, tiling.workspace);
    return tiling;
}
