/* launchers.c - aclrtlaunch_KERNEL(blocks, stream, arguments...), by which a host compiler that
 * does not know <<<>>> launches a kernel. */
#include "base/file.h"
#include "frontends/ascendc/compiler.h"

#include <string.h>

static const char *c_type(const Param *param)
{
    if (param->kind != PARAM_SCALAR)
        return "const void *";
    static const char *const names[DT_COUNT] = {
        [DT_S8] = "int8_t ",    [DT_U8] = "uint8_t ",   [DT_S16] = "int16_t ",
        [DT_U16] = "uint16_t ", [DT_S32] = "int32_t ",  [DT_U32] = "uint32_t ",
        [DT_S64] = "int64_t ",  [DT_U64] = "uint64_t ", [DT_F16] = "_Float16 ",
        [DT_BF16] = "__bf16 ",  [DT_F32] = "float ",    [DT_F64] = "double ",
    };
    return names[param->type];
}

static const char *prototype(Pool *pool, const Kernel *kernel)
{
    Text text = {.pool = pool};
    text_printf(&text, "extern \"C\" uint32_t aclrtlaunch_%s(uint32_t blocks_, void *stream_",
                kernel->name);
    vec_each (param, &kernel->params)
        text_printf(&text, ", %s%s", c_type(param), param->name);
    text_puts(&text, ")");
    return text_string(&text);
}

/* A header that keeps its date spares its users a rebuild. */
static void write_header(const Compiler *c, const Kernel *kernel)
{
    const char *path = format(c->pool, "%s/aclrtlaunch_%s.h", c->job->launchers, kernel->name);
    const char *text = format(c->pool,
                              "#pragma once\n#include \"acl/acl_base.h\"\n"
                              "#ifndef ACLRT_LAUNCH_KERNEL\n"
                              "#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel\n"
                              "#endif\n%s;\n",
                              prototype(c->pool, kernel));
    if (!file_exists(path) || strcmp((const char *)file_read(c->pool, path).at, text) != 0)
        file_write(path, (Bytes){(const uint8_t *)text, strlen(text)});
}

/* A struct is given by its address. The names keep clear of the source's own declarations. */
static void define(Text *out, const CompiledKernel *compiled)
{
    const Kernel *kernel = compiled->kernel;
    text_printf(out, "__attribute__((visibility(\"default\"))) uint32_t %s(uint32_t b, void *s",
                kernel->name);
    Text parameters = {.pool = out->pool}, addresses = parameters;
    for (size_t i = 0; i < kernel->params.len; i++) {
        const Param *param = &kernel->params.at[i];
        text_printf(&parameters, ", %sp%zu", c_type(param), i);
        text_printf(&addresses, "%sp%zu, ", param->kind == PARAM_STRUCT ? "" : "&", i);
    }
    text_printf(out, "%s) __asm__(\"aclrtlaunch_%s\");\n", text_string(&parameters), kernel->name);
    text_printf(out,
                "uint32_t %s(uint32_t b, void *s%s) {\n"
                "    const void *args[] = {%snullptr};\n"
                "    return ::ascsim_host_launch(\"%s\", b, s, args);\n}\n",
                kernel->name, text_string(&parameters), text_string(&addresses), compiled->symbol);
}

/* Neither overloads nor the instances of a template can share one C name. */
static bool has_own_name(const AscendcUnit *unit, const CompiledKernel *compiled)
{
    vec_each (other, &unit->kernels)
        if (other != compiled && strcmp(other->kernel->name, compiled->kernel->name) == 0)
            return false;
    const char *name = compiled->kernel->name;
    const char *mangled =
        starts_with(compiled->symbol, "_Z") ? strstr(compiled->symbol, name) : NULL;
    return !mangled || (mangled[strlen(name)] != 'I' && !starts_with(compiled->symbol, "_ZL"));
}

void launchers_add(const Compiler *c, Source *source)
{
    AscendcUnit unit = {0};
    kernels_decode(c->pool, source, &unit);
    directory_make(c->job->launchers);
    Text text = {.pool = c->pool};
    text_puts(&text, "#ifdef __NPU_HOST__\nnamespace ascsim::launchers {\n");
    vec_each (compiled, &unit.kernels)
        if (has_own_name(&unit, compiled)) {
            write_header(c, compiled->kernel);
            define(&text, compiled);
        }
    text_puts(&text, "}\n#endif\n");

    static const char path[] = "/ascsim/launchers.h";
    Bytes content = text_bytes(&text);
    vec_push(c->pool, &source->survey.files, (Respelling){path, content, content, content});
    vec_push(c->pool, &source->survey.forced_includes, path);
}
