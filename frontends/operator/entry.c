/* entry.c - compiles an operator's kernel as the vendor's build would: after macros for its types
 * and tiling key and its generated structs, and inside an entry that sets up the workspace. */
#include "frontends/operator/host.h"

#include "base/json.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static void define_port(Text *out, const Call *call, const Port *port)
{
    char *name =
        format(call->pool, "%s%s", port->name, call_port(call, port->name) == port ? "" : "_REF");
    for (char *c = name; *c; c++)
        *c = isalnum((unsigned char)*c) ? (char)toupper((unsigned char)*c) : '_';
    const GraphType *type = &graph_types[port->type];
    text_printf(out, "#define DTYPE_%s %s\n", name, *type->in_kernel ? type->in_kernel : "unknown");
    text_printf(out, "#define ORIG_DTYPE_%s DT_%s\n", name, type->name);
    text_printf(out, "#define FORMAT_%s FORMAT_%s\n", name, graph_formats[port->format]);
}

static const char *argument_text(Pool *pool, const TemplateArgument *argument)
{
    const char *type = argument->value < C_DT_MAX ? graph_types[argument->value].in_kernel : NULL;
    if (argument->is_type)
        return type && *type ? type : "void";
    return format(pool, "%" PRIu64, argument->value);
}

static void define_kernel(Text *out, const KernelSource *kernel, const Tiling *tiling)
{
    Text arguments = {.pool = out->pool}, summary = {.pool = out->pool};
    vec_each (argument, &tiling->arguments) {
        const char *text = argument_text(out->pool, argument);
        text_printf(&arguments, "%c%s", arguments.len ? ',' : '<', text);
        text_printf(&summary, " %s=%s", argument->name, text);
        text_printf(out, "constexpr unsigned long ascsim_tpl_%s = %" PRIu64 "UL;\n", argument->name,
                    argument->value);
    }
    text_printf(out, "#define ASCSIM_TEMPLATE_TEXT \"%s\"\n", text_string(&summary));
    text_printf(out, "#define ASCSIM_KERNEL %s%s%s\n", kernel->name, text_string(&arguments),
                arguments.len ? ">" : "");
    text_printf(out, "#define ASCSIM_QUALIFIERS %s\n", kernel->qualifier);
}

static void define_parameters(Text *out, size_t passed, size_t spares)
{
    text_puts(out, "#define ASCSIM_TENSORS");
    for (size_t i = 0; i < passed; i++)
        text_printf(out, " ascsim_%zu,", i);
    text_puts(out, "\n#define ASCSIM_PARAMETERS");
    for (size_t i = 0; i < passed; i++)
        text_printf(out, " uint8_t *ascsim_%zu,", i);
    text_puts(out, " uint8_t *ascsim_workspace, uint8_t *ascsim_tiling");
    for (size_t i = 0; i < spares; i++)
        text_puts(out, ", uint8_t *");
    text_puts(out, "\n");
}

/* The kernel's own REGISTER_TILING_DEFAULT hides the host's. One that is plain to see also serves
 * functions outside its scope. */
static void define_tiling(Text *out, const char *registered, const Tiling *tiling)
{
    text_printf(out, "#define TILING_KEY_VAR %" PRIu64 "UL\n", tiling->key);
    text_printf(out, "#include \"kernel_tiling/kernel_tiling.h\"\n%s", tiling->structs);
    if (*tiling->default_struct)
        text_printf(out, "using registered_default_tiling = %s;\n", tiling->default_struct);
    text_printf(out, "#define ASCSIM_DEFAULT_TILING %s\n",
                registered && !*tiling->default_struct ? registered : "registered_default_tiling");
}

typedef struct {
    Pool *pool;
    AscendcJob job;
    Text *diagnostics;
    const AscendcUnit *unit;
} Compilation;

static void compile(void *context)
{
    Compilation *c = context;
    c->unit = ascendc_compile(c->pool, &c->job, c->diagnostics);
}

static bool copies_out(const Kernel *kernel)
{
    for (CoreKind core = 0; core < CORE_KINDS; core++)
        vec_each (insn, &kernel->code[core].insns)
            if (ops[insn->op].pipe == PIPE_MTE3 || ops[insn->op].pipe == PIPE_FIX)
                return true;
    return false;
}

Kernel *entry_compile(const Host *host, const Call *call, Tiling *tiling, size_t extras,
                      size_t spares, const AscendcJob *basis, Text *diagnostics)
{
    Pool *pool = call->pool;
    const Project *project = host->project;
    KernelSource source = project_kernel(project, host->chip->family,
                                         json_member_text(pool, host->definition, "file"),
                                         json_member_text(pool, host->definition, "function"));
    const char *path = tree_shown(project->tree, source.path);
    if (source.is_plain && !tiling->key_is_encoded) /* the declaration was for another chip */
        tiling->arguments.len = 0;

    Text before = {.pool = pool};
    vec_each (port, &call->ports)
        define_port(&before, call, port);
    define_tiling(&before, project_default_tiling(project, &source), tiling);
    define_kernel(&before, &source, tiling);
    define_parameters(&before, call->ports.len + extras, spares);
    text_puts(&before, "#pragma clang diagnostic ignored \"-Wunused-comparison\"\n"
                       "#undef __global__\n#define __global__ inline __attribute__((device))\n");

    Compilation c = {pool, job_copy(pool, basis), diagnostics, NULL};
    c.job.device_only = true;
    c.job.defines = (Strings){0};
    /* What is the same for many kernels is an option, so that they share a precompiled header. */
    graph_define_constants(pool, &c.job.defines);
    strings_add(pool, &c.job.defines, "ASCSIM_IN_PROJECT", "DETERMINISTIC_MODE=0");
    if (tiling->arguments.len > 0)
        vec_push(pool, &c.job.defines, "ASCSIM_HAS_TEMPLATE");
    project_kernel_options(project, host->chip, &c.job);
    strings_append(pool, &c.job.defines, &basis->defines);
    tree_resolve_includes(project->tree, source.path, &c.job, false);
    strings_add(pool, &c.job.forced_includes, job_add_text(pool, &c.job, "generated.h", before.at),
                path);
    strings_add(pool, &c.job.sources,
                job_add_text(pool, &c.job, "entry.asc", "#include \"ascsim/operator_entry.h\"\n"));
    AscError error;
    if (guard(&error, compile, &c) == ASC_BAD_INPUT && starts_with(error.message, "cannot compile"))
        fail(ASC_BAD_INPUT, "cannot compile %s", path);
    if (error.status != ASC_OK)
        fail_with(&error);
    if (c.unit->kernels.len != 1)
        fail(ASC_BAD_INPUT, "%s: an operator's source may launch no kernel of its own", path);
    Kernel *kernel = c.unit->kernels.at[0].kernel;
    if (!copies_out(kernel))
        project_check_key(project, &source, tiling->key);
    kernel->name = source.name;
    kernel->auto_sync = !c.job.settings.no_auto_sync;
    return kernel;
}
