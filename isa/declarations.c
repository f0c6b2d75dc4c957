/* declarations.c - the directives that describe a kernel and its default launch. */
#include "isa/assembler.h"

#include <inttypes.h>
#include <string.h>

static const char *owned(const Assembler *a, const char *text)
{
    return pool_string(a->kernel->pool, text);
}

/* A name that is no identifier is written as a string, and defines no symbol. */
static const char *parse_name(Parser *p, bool *is_symbol)
{
    *is_symbol = !next_is_string(p);
    if (!*is_symbol)
        return parse_string(p);
    Word word = parse_word(p, "a name");
    return pool_copy(p->pool, word.at, word.len);
}

static void define_address(Parser *p, const char *name, uint64_t address)
{
    define_constant(p, (Word){name, strlen(name)}, (Value){constant(address), AS_BITS, 0});
}

static bool parse_switch(Parser *p)
{
    return parse_choice(p, "off on");
}

static DType parse_dtype(Parser *p)
{
    Word word = peek_word(p);
    DType type = dtype_named(word.at, word.len);
    if (type == DT_NONE)
        parse_error(p, "expected a type, such as f16 or u32");
    p->at += word.len;
    return type;
}

/* shape = [size ("," size)*] "]" */
static Shape parse_shape(Parser *p, DType type)
{
    Shape shape = {0};
    if (take(p, "]"))
        return shape;
    do {
        if (shape.rank == MAX_RANK)
            parse_error(p, "a shape has at most %d sizes", MAX_RANK);
        shape.dims[shape.rank++] = parse_constant(p, UINT64_MAX);
    } while (take(p, ","));
    expect(p, "]");
    if (!shape_fits(&shape, type))
        parse_error(p, "the shape is too large");
    return shape;
}

static void declare_kernel(Assembler *a)
{
    bool is_symbol;
    a->kernel->name = owned(a, parse_name(&a->p, &is_symbol));
}

static void declare_family(Assembler *a)
{
    bool is_symbol;
    const char *name =
        take(&a->p, family_950.name) ? family_950.name : parse_name(&a->p, &is_symbol);
    if (!(a->kernel->family = family_named(name)))
        parse_error(&a->p, "unknown chip family %s", name);
}

static void declare_kind(Assembler *a)
{
    a->kernel->kind = (KernelKind)parse_choice(&a->p, KERNEL_KIND_WORDS);
    a->has_kind = true;
}

static void declare_auto_sync(Assembler *a)
{
    a->kernel->auto_sync = parse_switch(&a->p);
}

static void declare_dcache_flush(Assembler *a)
{
    a->kernel->dcache_flush = parse_switch(&a->p);
}

static void declare_language(Assembler *a)
{
    a->kernel->language = (Language)parse_choice(&a->p, LANGUAGE_WORDS);
}

static void declare_sync_pass(Assembler *a)
{
    bool is_symbol;
    a->kernel->sync_pass = owned(a, parse_name(&a->p, &is_symbol));
}

static void declare_api(Assembler *a)
{
    a->flags = parse_choice(&a->p, "raw tensor") ? INSN_TENSOR_API : 0;
}

/* .set name "," constant */
static void declare_set(Assembler *a)
{
    Word name = parse_word(&a->p, "a name");
    expect(&a->p, ",");
    Value value = parse_expression(&a->p);
    if (!map_find(&a->overridden, name.at, name.len))
        define_constant(&a->p, name, value);
}

/* type = "struct" "[" size "]" | ("ptr" | dtype) ["*" | "[" shape] */
static void parse_param_type(Parser *p, Param *param)
{
    if (take(p, "struct")) {
        param->kind = PARAM_STRUCT;
        expect(p, "[");
        param->size = (uint32_t)parse_constant(p, MAX_STRUCT_SIZE);
        expect(p, "]");
        return;
    }
    param->type = take(p, "ptr") ? DT_NONE : parse_dtype(p);
    if (take(p, "["))
        param->shape = parse_shape(p, param->type);
    else if (param->type && !take(p, "*"))
        param->kind = PARAM_SCALAR;
}

static void name_register(Assembler *a, const char *name, Operand operand)
{
    for (CoreKind core = 0; core < CORE_KINDS; core++) {
        Symbol *symbol =
            scope_symbol(&a->p, &a->sections[core].registers, (Word){name, strlen(name)});
        if (symbol->defined)
            parse_error(&a->p, "there is already a parameter %s", name);
        symbol->operand = operand;
        symbol->defined = true;
    }
}

/* .param name "," type ["," size] */
static void declare_param(Assembler *a)
{
    if (a->section)
        parse_error(&a->p, "parameters come before .code");
    if (a->kernel->params.len == MAX_PARAMS)
        parse_error(&a->p, "a kernel may have at most %d parameters", MAX_PARAMS);
    bool is_symbol;
    Param param = {.name = parse_name(&a->p, &is_symbol)};
    expect(&a->p, ",");
    parse_param_type(&a->p, &param);
    if (param.kind == PARAM_POINTER && take(&a->p, ","))
        param.size = (uint32_t)parse_constant(&a->p, UINT32_MAX);
    if (param_size(&param) == 0)
        parse_error(&a->p, "a parameter takes at least one byte");
    Operand operand = builder_param(a->p.builder, param);
    name_register(a, format(a->p.pool, "%u", (unsigned)operand.value), operand);
    if (is_symbol)
        name_register(a, param.name, operand);
}

/* .field name "," dtype "," offset ["," count] */
static void declare_field(Assembler *a)
{
    Parser *p = &a->p;
    if (a->kernel->params.len == 0)
        parse_error(p, "a field follows the .param of its struct");
    bool is_symbol;
    StructField field = {.name = owned(a, parse_name(p, &is_symbol))};
    field.type = (expect(p, ","), parse_dtype(p));
    field.offset = (expect(p, ","), (uint32_t)parse_constant(p, MAX_STRUCT_SIZE));
    field.count = take(p, ",") ? (uint32_t)parse_constant(p, MAX_STRUCT_SIZE) : 1;
    vec_push(a->kernel->pool, &vec_last(&a->kernel->params)->fields, field);
}

/* .buffer name "," memory "," size ["," offset] */
static void declare_buffer(Assembler *a)
{
    static const uint32_t alignments[MEM_COUNT] = {
        [MEM_L0A] = 512, [MEM_L0B] = 512, [MEM_L0C] = 1024, [MEM_BT] = 64, [MEM_FB] = 128};
    Parser *p = &a->p;
    bool is_symbol;
    Buffer buffer = {.name = parse_name(p, &is_symbol)};
    expect(p, ",");
    buffer.memory = (Memory)parse_choice(p, MEMORY_WORDS);
    if (buffer.memory == MEM_GM || buffer.memory == MEM_SPR)
        parse_error(p, "a buffer lies in UB, L1, L0A, L0B, L0C, BT, FB, MXA, MXB or SSB");
    expect(p, ",");
    buffer.size = (uint32_t)parse_constant(p, INT32_MAX);
    uint64_t next = round_up(a->next_free[buffer.memory], MAX(alignments[buffer.memory], 32));
    buffer.offset = (uint32_t)(take(p, ",") ? parse_constant(p, INT32_MAX) : MIN(next, INT32_MAX));
    a->next_free[buffer.memory] = MAX(a->next_free[buffer.memory], buffer.offset + buffer.size);
    Operand address = builder_buffer(p->builder, buffer);
    if (is_symbol)
        define_address(p, buffer.name, address.value);
}

/* .private name "," size */
static void declare_private(Assembler *a)
{
    require_code(a);
    bool is_symbol;
    const char *name = parse_name(&a->p, &is_symbol);
    expect(&a->p, ",");
    uint64_t address = builder_private(a->p.builder, parse_constant(&a->p, MAX_PRIVATE_SIZE), 8);
    if (is_symbol)
        define_address(&a->p, name, address);
}

/* .data address "," bytes */
static void declare_data(Assembler *a)
{
    require_code(a);
    uint64_t address = parse_constant(&a->p, UINT64_MAX);
    expect(&a->p, ",");
    Bytes bytes = parse_bytes(&a->p);
    uint64_t offset = address - flat_address(REGION_PRIVATE, 0);
    uint64_t size = a->kernel->code[a->section - a->sections].private_size;
    if (offset > size || bytes.len > size - offset)
        parse_error(&a->p, "the data does not lie in memory reserved with .private");
    builder_store(a->p.builder, address, bytes.at, bytes.len);
}

static void declare_blocks(Assembler *a)
{
    a->kernel->preset.blocks = (uint32_t)parse_constant(&a->p, MAX_BLOCKS);
}

static void declare_chip(Assembler *a)
{
    a->kernel->preset.chip = owned(a, parse_string(&a->p));
}

static void declare_seed(Assembler *a)
{
    a->kernel->preset.seed = parse_constant(&a->p, UINT64_MAX);
}

static Bytes owned_bytes(const Assembler *a, const void *bytes, size_t size)
{
    return (Bytes){pool_copy(a->kernel->pool, bytes, size), size};
}

/* The bits of a constant, which may be written signed or unsigned. */
static uint64_t parse_element(Parser *p, DType type)
{
    Operand value = parse_typed(p, type);
    unsigned bits = dtypes[type].bits;
    if (value.kind != OPERAND_CONSTANT)
        parse_error(p, "expected a constant");
    if (value.value > low_bits(bits) && sign_extend(value.value, bits) != (int64_t)value.value)
        parse_error(p, "the number does not fit in %s", dtypes[type].name);
    return value.value;
}

/* content = fill | bytes | "[" constant ("," constant)* "]" */
static void parse_content(Assembler *a, Tensor *tensor)
{
    Parser *p = &a->p;
    Text values = {.pool = p->pool};
    if (take(p, "[")) {
        do {
            uint64_t bits = parse_element(p, tensor->type);
            text_append(&values, &bits, dtype_size(tensor->type));
        } while (take(p, ","));
        expect(p, "]");
    } else if (!next_is_string(p)) {
        tensor->fill = (FillKind)parse_choice(p, "random zeros iota undef");
        return;
    }
    Bytes bytes = values.len ? text_bytes(&values) : parse_bytes(p);
    if (bytes.len != shape_bytes(&tensor->shape, tensor->type))
        parse_error(p, "the data does not fill the tensor exactly");
    tensor->fill = FILL_BYTES;
    tensor->bytes = owned_bytes(a, bytes.at, bytes.len);
}

/* tensor = dtype "[" shape ["," content] */
static void parse_tensor(Assembler *a, uint32_t region)
{
    Tensor tensor = {.region = region, .type = parse_dtype(&a->p)};
    if (dtypes[tensor.type].bits < 8)
        parse_error(&a->p, "give a tensor of %s as bytes", dtypes[tensor.type].name);
    expect(&a->p, "[");
    tensor.shape = parse_shape(&a->p, tensor.type);
    if (take(&a->p, ","))
        parse_content(a, &tensor);
    vec_push(a->kernel->pool, &a->kernel->preset.tensors, tensor);
}

/* .tensor address "," tensor */
static void declare_tensor(Assembler *a)
{
    uint64_t address = parse_constant(&a->p, UINT64_MAX);
    if (address != flat_address(flat_region(address), 0))
        parse_error(&a->p, "a tensor starts at a multiple of 2^40");
    uint32_t least = preset_free_region(&a->kernel->preset);
    if (flat_region(address) < least)
        parse_error(&a->p, "tensors have rising addresses, so the next is at least 0x%" PRIx64,
                    flat_address(least, 0));
    expect(&a->p, ",");
    parse_tensor(a, flat_region(address));
}

static size_t parse_param_reference(Assembler *a)
{
    Word name = peek_word(&a->p);
    for (size_t i = 0; i < a->kernel->params.len && name.len; i++) {
        if (word_is(name, a->kernel->params.at[i].name)) {
            a->p.at += name.len;
            return i;
        }
    }
    uint64_t position = name.len ? UINT64_MAX : parse_constant(&a->p, UINT64_MAX);
    if (position >= a->kernel->params.len)
        parse_error(&a->p, "there is no such parameter");
    return position;
}

/* .arg parameter "," (tensor | bytes | constant) */
static void declare_arg(Assembler *a)
{
    Parser *p = &a->p;
    Preset *preset = &a->kernel->preset;
    size_t index = parse_param_reference(a);
    const Param *param = &a->kernel->params.at[index];
    expect(p, ",");
    if (next_is_string(p) || param->kind == PARAM_STRUCT) {
        Bytes bytes = parse_bytes(p);
        if (bytes.len != param_size(param))
            parse_error(p, "%s takes %zu bytes, not %zu", param->name, param_size(param),
                        bytes.len);
        preset->args[index] = owned_bytes(a, bytes.at, bytes.len);
        return;
    }
    Word word = peek_word(p);
    uint64_t bits;
    if (param->kind == PARAM_POINTER && dtype_named(word.at, word.len)) {
        uint32_t region = preset_free_region(preset);
        parse_tensor(a, region);
        bits = flat_address(region, 0);
    } else {
        bits = parse_element(p, param->kind == PARAM_SCALAR ? param->type : DT_U64);
    }
    preset->args[index] = owned_bytes(a, &bits, param_size(param));
}

/* .loc number "," file "," line "," column "," function "," text "," caller ["," "library"] */
void parse_loc(Assembler *a)
{
    Parser *p = &a->p;
    if (parse_constant(p, UINT32_MAX) != a->locs.len + 1)
        parse_error(p, "locations are numbered in order, from 1");
    Loc loc = {0};
    loc.file = (expect(p, ","), parse_string(p));
    loc.line = (expect(p, ","), (uint32_t)parse_constant(p, UINT32_MAX));
    loc.column = (expect(p, ","), (uint32_t)parse_constant(p, UINT32_MAX));
    loc.function = (expect(p, ","), parse_string(p));
    loc.text = (expect(p, ","), parse_string(p));
    uint64_t caller = (expect(p, ","), parse_constant(p, a->locs.len));
    loc.caller = caller ? a->locs.at[caller - 1] : 0;
    loc.library = take(p, ",") && parse_choice(p, "user library");
    vec_push(p->pool, &a->locs, builder_loc(p->builder, loc));
}

bool parse_declaration(Assembler *a, Word name)
{
    static const struct {
        const char *name;
        void (*parse)(Assembler *);
    } declarations[] = {
        {"kernel", declare_kernel},
        {"family", declare_family},
        {"kind", declare_kind},
        {"set", declare_set},
        {"auto_sync", declare_auto_sync},
        {"api", declare_api},
        {"param", declare_param},
        {"field", declare_field},
        {"buffer", declare_buffer},
        {"private", declare_private},
        {"data", declare_data},
        {"blocks", declare_blocks},
        {"chip", declare_chip},
        {"seed", declare_seed},
        {"tensor", declare_tensor},
        {"arg", declare_arg},
        {"dcache_flush", declare_dcache_flush},
        {"language", declare_language},
        {"sync_pass", declare_sync_pass},
    };
    for (size_t i = 0; i < COUNT_OF(declarations); i++) {
        if (word_is(name, declarations[i].name)) {
            declarations[i].parse(a);
            return true;
        }
    }
    return false;
}
