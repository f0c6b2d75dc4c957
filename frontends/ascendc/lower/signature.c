/* signature.c - a kernel's parameters. The IR says how each is passed; only the debug information
 * knows its name, its sign and what it points at. */
#include "frontends/ascendc/lower/module.h"

#include <inttypes.h>
#include <string.h>

/* Positions in LLVM's debug nodes. */
enum {
    FUNCTION_VARIABLES = 7,
    VARIABLE_NAME = 1,
    VARIABLE_TYPE = 3,
    TYPE_NAME = 2,
    TYPE_BASE = 3,
    TYPE_MEMBERS = 4
};

/* DWARF tags. */
enum {
    TAG_ARRAY = 0x01,
    TAG_ENUMERATION = 0x04,
    TAG_MEMBER = 0x0d,
    TAG_POINTER = 0x0f,
    TAG_INHERITANCE = 0x1c,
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

/* Structs */

static LLVMMetadataRef base_of(const Module *module, LLVMMetadataRef type)
{
    return underlying(module, node_operand(module->context, type, TYPE_BASE));
}

static uint64_t size_of(LLVMMetadataRef type)
{
    return type ? LLVMDITypeGetSizeInBits(type) / 8 : 0;
}

static DType field_type(const Module *module, LLVMMetadataRef type)
{
    return LLVMGetDINodeTag(type) == TAG_POINTER ? DT_U64 : number_type(module, type);
}

static void add_fields(const Module *module, Param *param, LLVMMetadataRef type, const char *path,
                       uint64_t offset);

/* A base class or an anonymous union adds nothing to the path. */
static void add_members(const Module *module, Param *param, LLVMMetadataRef record,
                        const char *path, uint64_t offset)
{
    LLVMMetadataRef members = node_operand(module->context, record, TYPE_MEMBERS);
    for (unsigned i = 0; i < node_count(module->context, members); i++) {
        LLVMMetadataRef member = node_operand(module->context, members, i);
        unsigned tag = LLVMGetDINodeTag(member);
        if ((tag != TAG_MEMBER && tag != TAG_INHERITANCE) ||
            LLVMDITypeGetFlags(member) & (LLVMDIFlagStaticMember | LLVMDIFlagBitField))
            continue;
        const char *name = node_string(module->pool, module->context, member, TYPE_NAME);
        add_fields(module, param, base_of(module, member),
                   name ? format(module->pool, "%s%s%s", path, *path ? "." : "", name) : path,
                   offset + LLVMDITypeGetOffsetInBits(member) / 8);
    }
}

/* An array of any rank counts as one of its innermost elements. */
static void add_fields(const Module *module, Param *param, LLVMMetadataRef type, const char *path,
                       uint64_t offset)
{
    LLVMMetadataRef element = type;
    while (element && LLVMGetDINodeTag(element) == TAG_ARRAY)
        element = base_of(module, element);
    uint64_t size = size_of(element), count = size ? size_of(type) / size : 0;
    if (count == 0)
        return;
    DType number = field_type(module, element);
    if (number)
        vec_push(module->pool, &param->fields,
                 (StructField){path, number, (uint32_t)offset, (uint32_t)count});
    else if (LLVMGetMetadataKind(element) == LLVMDICompositeTypeMetadataKind)
        for (uint64_t i = 0; i < count; i++)
            add_members(module, param, element,
                        element == type ? path : format(module->pool, "%s[%" PRIu64 "]", path, i),
                        offset + i * size);
}

static Param with_fields(const Module *module, Param param, LLVMMetadataRef record)
{
    if (record && size_of(record) <= MAX_STRUCT_SIZE)
        add_fields(module, &param, record, "", 0);
    if (param.fields.len > 0)
        param.size = (uint32_t)size_of(record);
    return param;
}

static LLVMMetadataRef variable_of(const Module *module, LLVMValueRef function, unsigned index)
{
    return node_operand(
        module->context,
        node_operand(module->context, LLVMGetSubprogram(function), FUNCTION_VARIABLES), index);
}

static LLVMMetadataRef pointee(const Module *module, LLVMValueRef function, unsigned index,
                               unsigned depth);

/* The largest struct that a function takes the value for. Nothing is optimised yet, so a parameter
 * is stored in a variable, and loaded for each use. */
static LLVMMetadataRef pointee_in_uses(const Module *module, LLVMValueRef value, unsigned depth)
{
    LLVMMetadataRef largest = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use), callee = ir_callee(user);
        LLVMMetadataRef found = NULL;
        if (LLVMIsAArgument(value) && LLVMIsAStoreInst(user))
            found = pointee_in_uses(module, LLVMGetOperand(user, 1), depth);
        else if (LLVMIsAAllocaInst(value) && LLVMIsALoadInst(user))
            found = pointee_in_uses(module, user, depth);
        for (unsigned i = 0; callee && LLVMIsALoadInst(value) && i < LLVMCountParams(callee); i++)
            if (LLVMGetOperand(user, i) == value && !LLVMIsDeclaration(callee))
                found = pointee(module, callee, i, depth + 1);
        largest = size_of(found) > size_of(largest) ? found : largest;
    }
    return largest;
}

/* The struct that a parameter points to, as it says or as a function that it is handed to says:
 * GET_TILING_DATA calls one. */
static LLVMMetadataRef pointee(const Module *module, LLVMValueRef function, unsigned index,
                               unsigned depth)
{
    enum { MAX_DEPTH = 4 };
    LLVMMetadataRef variable = variable_of(module, function, index);
    LLVMMetadataRef type =
        underlying(module, node_operand(module->context, variable, VARIABLE_TYPE));
    LLVMMetadataRef found =
        type && LLVMGetDINodeTag(type) == TAG_POINTER ? base_of(module, type) : NULL;
    if (found && LLVMGetMetadataKind(found) == LLVMDICompositeTypeMetadataKind)
        return found;
    if (depth == MAX_DEPTH || (found && size_of(found) > 1))
        return NULL;
    return pointee_in_uses(module, LLVMGetParam(function, index), depth);
}

/* Parameters */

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
        Param param = {.name = name, .kind = PARAM_STRUCT, .size = (uint32_t)size};
        return with_fields(module, param, underlying(module, type));
    }
    if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(entry->function, index))) == LLVMPointerTypeKind)
        return with_fields(module, (Param){name, PARAM_POINTER, .type = element_type(module, type)},
                           pointee(module, entry->function, index, 0));
    DType number = number_type(module, type);
    if (!number)
        fail(ASC_UNSUPPORTED, "%s: the type of parameter %s of %s is not supported", module->source,
             name, entry->name);
    return (Param){.name = name, .kind = PARAM_SCALAR, .type = number};
}

void signature_read(const Module *module, Entry *entry)
{
    for (unsigned i = 0; i < LLVMCountParams(entry->function); i++) {
        Param param = describe(module, entry, i, variable_of(module, entry->function, i));
        vec_push(module->pool, &entry->params, param);
    }
}
