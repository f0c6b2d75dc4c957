#include "frontends/operator/types.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define AS_TYPE(name, number, ...) [number] = {#name, __VA_ARGS__},
const GraphType graph_types[C_DT_MAX] = {ASCSIM_DATA_TYPES(AS_TYPE)};

#define AS_FORMAT(name) #name,
const char *const graph_formats[C_FORMAT_END] = {ASCSIM_FORMATS(AS_FORMAT)};

static const char *past_prefix(const char *name, const char *prefix)
{
    return strncasecmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

int graph_type_named(const char *name)
{
    name = strcmp(name, "fp16") == 0 ? "f16" : strcmp(name, "fp32") == 0 ? "f32" : name;
    const char *ours = dtypes[dtype_named(name, strlen(name))].name;
    for (int type = 0; type < C_DT_MAX; type++) {
        const GraphType *t = &graph_types[type];
        if (t->name && (strcasecmp(t->name, past_prefix(name, "DT_")) == 0 ||
                        (*ours && strcmp(t->ours, ours) == 0)))
            return type;
    }
    return UNSTATED;
}

int graph_format_named(const char *name)
{
    for (int format = 0; format < C_FORMAT_END; format++)
        if (strcasecmp(graph_formats[format], past_prefix(name, "FORMAT_")) == 0)
            return format;
    return strcasecmp(name, "NZ") == 0 ? C_FORMAT_FRACTAL_NZ : UNSTATED;
}

DType graph_type_storage(int type)
{
    const char *ours = graph_types[type].ours;
    return *ours ? dtype_named(ours, strlen(ours)) : DT_U8;
}

const char *graph_type_spelling(Pool *pool, int type)
{
    if (*graph_types[type].ours && type != C_DT_BOOL)
        return graph_types[type].ours;
    char *name = pool_string(pool, graph_types[type].name);
    for (char *c = name; *c; c++)
        *c = (char)tolower(*c);
    return name;
}

void graph_define_constants(Pool *pool, Strings *defines)
{
    for (int type = 0; type < C_DT_MAX; type++)
        if (graph_types[type].name)
            vec_push(pool, defines, format(pool, "DT_%s=%d", graph_types[type].name, type));
    for (int f = 0; f < C_FORMAT_END; f++)
        vec_push(pool, defines, format(pool, "FORMAT_%s=%d", graph_formats[f], f));
}
