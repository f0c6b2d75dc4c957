/* signature.c - a kernel's parameters. The IR says how each is passed; only the debug information
 * knows its name, its sign and what it points at. */
#include "frontends/ascendc/lower/module.h"

#include <string.h>

/* Positions in LLVM's debug nodes. */
enum { FUNCTION_VARIABLES = 7, VARIABLE_NAME = 1, VARIABLE_TYPE = 3, TYPE_NAME = 2, TYPE_BASE = 3 };

/* DWARF tags. */
enum {
    TAG_ENUMERATION = 0x04,
    TAG_TYPEDEF = 0x16,
    TAG_BASE = 0x24,
    TAG_CONST = 0x26,
    TAG_VOLATILE = 0x35,
    TAG_RESTRICT = 0x37,
};

static LLVMMetadataRef underlying(const Module *module, LLVMMetadataRef type)
{
    for (; type; type = node_operand(module->context, type, TYPE_BASE)) {
        unsigned tag = LLVMGetDINodeTag(type);
        if (tag != TAG_ENUMERATION && tag != TAG_TYPEDEF && tag != TAG_CONST &&
            tag != TAG_VOLATILE && tag != TAG_RESTRICT)
            break;
    }
    return type;
}

static DType number_type(const Module *module, LLVMMetadataRef type)
{
    static const struct {
        const char *name;
        DType type;
    } numbers[] = {
        {"bool", DT_U8},           {"char", DT_S8},          {"signed char", DT_S8},
        {"unsigned char", DT_U8},  {"short", DT_S16},        {"unsigned short", DT_U16},
        {"int", DT_S32},           {"unsigned int", DT_U32}, {"long", DT_S64},
        {"unsigned long", DT_U64}, {"long long", DT_S64},    {"unsigned long long", DT_U64},
        {"char16_t", DT_U16},      {"char32_t", DT_U32},     {"wchar_t", DT_S32},
        {"_Float16", DT_F16},      {"__fp16", DT_F16},       {"__bf16", DT_BF16},
        {"float", DT_F32},         {"double", DT_F64},
    };
    type = underlying(module, type);
    if (!type || LLVMGetDINodeTag(type) != TAG_BASE)
        return DT_NONE;
    const char *name = node_string(module->pool, module->context, type, TYPE_NAME);
    for (size_t i = 0; name && i < COUNT_OF(numbers); i++)
        if (strcmp(name, numbers[i].name) == 0)
            return numbers[i].type;
    return DT_NONE;
}

/* uint8_t is how GM_ADDR says "bytes of any type". */
static DType element_type(const Module *module, LLVMMetadataRef pointer)
{
    LLVMMetadataRef element = node_operand(module->context, underlying(module, pointer), TYPE_BASE);
    DType type = number_type(module, element);
    return type == DT_U8 ? DT_NONE : type;
}

static Param describe(const Module *module, const Entry *entry, unsigned index,
                      LLVMMetadataRef variable)
{
    const char *name = node_string(module->pool, module->context, variable, VARIABLE_NAME);
    name = name ? name : format(module->pool, "arg%u", index);
    vec_each (earlier, &entry->params) /* the members of a pack share a name */
        if (strcmp(earlier->name, name) == 0)
            name = format(module->pool, "%s%u", name, index);

    LLVMMetadataRef type = node_operand(module->context, variable, VARIABLE_TYPE);
    LLVMTypeRef record = ir_byval_type(entry->function, index);
    if (record) {
        uint64_t size = MIN(LLVMABISizeOfType(module->layout, record), UINT32_MAX);
        return (Param){.name = name, .kind = PARAM_STRUCT, .size = (uint32_t)size};
    }
    if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(entry->function, index))) == LLVMPointerTypeKind)
        return (Param){.name = name, .kind = PARAM_POINTER, .type = element_type(module, type)};
    DType number = number_type(module, type);
    if (!number)
        fail(ASC_UNSUPPORTED, "%s: the type of parameter %s of %s is not supported", module->source,
             name, entry->name);
    return (Param){.name = name, .kind = PARAM_SCALAR, .type = number};
}

void signature_read(const Module *module, Entry *entry)
{
    LLVMMetadataRef variables =
        node_operand(module->context, LLVMGetSubprogram(entry->function), FUNCTION_VARIABLES);
    for (unsigned i = 0; i < LLVMCountParams(entry->function); i++) {
        Param param = describe(module, entry, i, node_operand(module->context, variables, i));
        vec_push(module->pool, &entry->params, param);
    }
}
