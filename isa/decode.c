/* decode.c - reads kernel.bin, trusting nothing in it. */
#include "base/limits.h"
#include "isa/container.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#define SIGNATURE "\211ASC" /* the part of the magic that survives being copied as text */

enum { EM_ASCEND = 0x1029, ZLIB_BEST_RATIO = 1032 };

typedef struct {
    const char *text;
    Opcode op; /* what it names as a mnemonic, once that has been looked up */
} Name;

typedef struct {
    Pool *pool;
    const char *origin;
    Kernel *kernel;
    const uint8_t *file, *at, *end; /* `end` is that of the current section */
    Vec(Name) names;
} Reader;

static _Noreturn void damaged(const Reader *r, const char *cause)
{
    fail(ASC_BAD_INPUT, "%s: damaged at byte %td: %s", r->origin, r->at - r->file, cause);
}

static _Noreturn void too_new(const Reader *r, const char *what, const char *name)
{
    fail(ASC_UNSUPPORTED, "%s: unknown %s '%s'; a newer ascsim may have written this file",
         r->origin, what, name);
}

static uint64_t get(Reader *r, uint64_t greatest)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        if (r->at == r->end || shift >= 64)
            damaged(r, "a number does not end");
        value |= (uint64_t)(*r->at & 0x7f) << shift;
        if (*r->at++ < 0x80)
            break;
    }
    if (value > greatest)
        damaged(r, "a number is out of range");
    return value;
}

static uint32_t get32(Reader *r)
{
    return (uint32_t)get(r, UINT32_MAX);
}

static Bytes get_bytes(Reader *r)
{
    uint64_t size = get(r, UINT64_MAX);
    if (size > (uint64_t)(r->end - r->at))
        damaged(r, "a size runs past the end");
    r->at += size;
    return (Bytes){r->at - size, size};
}

static Bytes owned(const Reader *r, Bytes bytes)
{
    return (Bytes){pool_copy(r->pool, bytes.at, bytes.len), bytes.len};
}

static Name *get_name(Reader *r)
{
    uint64_t number = get(r, UINT64_MAX);
    if (number >= r->names.len)
        damaged(r, "there is no such string");
    return &r->names.at[number];
}

static const char *get_string(Reader *r)
{
    return get_name(r)->text;
}

static DType get_type(Reader *r)
{
    const char *name = get_string(r);
    DType type = dtype_named(name, strlen(name));
    if (type == DT_NONE && *name)
        too_new(r, "type", name);
    return type;
}

static DType get_shape(Reader *r, Shape *shape)
{
    DType type = get_type(r);
    shape->rank = (unsigned)get(r, MAX_RANK);
    for (unsigned i = 0; i < shape->rank; i++)
        shape->dims[i] = get(r, UINT64_MAX);
    if (!shape_fits(shape, type))
        damaged(r, "a shape is too large");
    return type;
}

static void read_strings(Reader *r)
{
    while (r->at < r->end) {
        const uint8_t *nul = memchr(r->at, 0, (size_t)(r->end - r->at));
        if (!nul)
            damaged(r, "a string does not end");
        vec_push(r->pool, &r->names, (Name){pool_string(r->pool, (const char *)r->at), OP_COUNT});
        r->at = nul + 1;
    }
}

static void read_kernel(Reader *r)
{
    Kernel *kernel = r->kernel;
    kernel->name = get_string(r);
    const char *family = get_string(r);
    if (!(kernel->family = family_named(family)))
        too_new(r, "chip family", family);
    kernel->kind = (KernelKind)get(r, KERNEL_KINDS - 1);
    uint64_t flags = get(r, KERNEL_FLAG_AUTO_SYNC | KERNEL_FLAG_DCACHE_FLUSH);
    kernel->auto_sync = flags & KERNEL_FLAG_AUTO_SYNC;
    kernel->dcache_flush = flags & KERNEL_FLAG_DCACHE_FLUSH;
    kernel->language = (Language)get(r, LANGUAGES - 1);
    kernel->sync_pass = get_string(r);
}

static void read_params(Reader *r)
{
    while (r->at < r->end) {
        if (r->kernel->params.len == MAX_PARAMS)
            damaged(r, "there are too many parameters");
        Param param = {.name = get_string(r)};
        param.kind = (ParamKind)get(r, PARAM_STRUCT);
        param.type = get_shape(r, &param.shape);
        param.size = get32(r);
        vec_push(r->pool, &r->kernel->params, param);
    }
}

static void read_fields(Reader *r)
{
    uint32_t index = get32(r);
    if (index >= r->kernel->params.len)
        damaged(r, "there is no such parameter");
    Param *param = &r->kernel->params.at[index];
    param->size = get32(r);
    while (r->at < r->end) {
        StructField field = {.name = get_string(r)};
        field.type = get_type(r);
        field.offset = get32(r);
        field.count = get32(r);
        vec_push(r->pool, &param->fields, field);
    }
}

static void read_buffers(Reader *r)
{
    while (r->at < r->end) {
        Buffer buffer = {.name = get_string(r)};
        const char *memory = get_string(r);
        int index = word_index(MEMORY_WORDS, memory, strlen(memory));
        if (index < 0)
            too_new(r, "memory", memory);
        buffer.memory = (Memory)index;
        buffer.offset = get32(r);
        buffer.size = get32(r);
        vec_push(r->pool, &r->kernel->buffers, buffer);
    }
}

static void read_locs(Reader *r)
{
    while (r->at < r->end) {
        Loc loc = {.file = get_string(r)};
        loc.function = get_string(r);
        loc.text = get_string(r);
        loc.line = get32(r);
        loc.column = get32(r);
        loc.caller = get32(r);
        loc.library = get(r, 1);
        vec_push(r->pool, &r->kernel->locs, loc);
    }
}

static void read_text(Reader *r)
{
    while (r->at < r->end)
        vec_push(r->pool, &r->kernel->strings, get_string(r));
}

static Insn get_insn(Reader *r)
{
    Name *name = get_name(r);
    if (name->op == OP_COUNT && (name->op = op_named(name->text, strlen(name->text))) == OP_COUNT)
        too_new(r, "instruction", name->text);
    const Form *form = ops[name->op].form;
    Insn insn = {.op = name->op, .args = NEW_ARRAY(r->pool, Operand, form->count)};
    insn.type = get_type(r);
    insn.from = get_type(r);
    insn.flags = (unsigned)get(r, INSN_TENSOR_API);
    insn.loc = get32(r);
    uint64_t count = get(r, UINT64_MAX);
    if (count > form->count)
        too_new(r, "operand of", name->text);
    for (unsigned i = 0; i < form->count; i++) {
        if (i < count) {
            insn.args[i].kind = get(r, OPERAND_STRING);
            insn.args[i].value = get(r, UINT64_MAX);
        } else if (form->args[i].preset != REQUIRED) { /* the form has grown since */
            insn.args[i].value = (uint64_t)form->args[i].preset;
        } else {
            damaged(r, "an instruction lacks an operand");
        }
    }
    return insn;
}

static void read_code(Reader *r)
{
    Code *code = &r->kernel->code[get(r, CORE_KINDS - 1)];
    code->registers = get32(r);
    code->private_size = get32(r);
    Bytes data = owned(r, get_bytes(r));
    code->data.at = (uint8_t *)data.at;
    code->data.len = code->data.cap = data.len;
    while (r->at < r->end)
        vec_push(r->pool, &code->insns, get_insn(r));
}

static void read_args(Reader *r)
{
    Preset *preset = &r->kernel->preset;
    preset->blocks = get32(r);
    preset->chip = get_string(r);
    preset->seed = get(r, UINT64_MAX);
    for (size_t i = 0; i < r->kernel->params.len; i++)
        preset->args[i] = owned(r, get_bytes(r));
}

static Bytes inflated(const Reader *r, Bytes packed, uint64_t size)
{
    if (size / ZLIB_BEST_RATIO > packed.len)
        damaged(r, "a tensor has too little data");
    uint64_t total = size;
    vec_each (tensor, &r->kernel->preset.tensors)
        total += tensor->bytes.len;
    limit_require(LIMIT_UNPACKED, total, r->origin);
    uint8_t *data = pool_alloc(r->pool, size, 1);
    uLongf got = size;
    if (uncompress(data, &got, packed.at, packed.len) != Z_OK)
        damaged(r, "a tensor does not decompress");
    return (Bytes){data, got};
}

static void read_tensor(Reader *r)
{
    Tensor tensor = {.region = get32(r)};
    tensor.type = get_shape(r, &tensor.shape);
    tensor.fill = (FillKind)get(r, FILL_BYTES);
    bool packed = get(r, STORED_ZLIB) == STORED_ZLIB;
    Bytes data = get_bytes(r);
    tensor.bytes =
        packed ? inflated(r, data, shape_bytes(&tensor.shape, tensor.type)) : owned(r, data);
    vec_push(r->pool, &r->kernel->preset.tensors, tensor);
}

static void read_section(Reader *r, const char *tag)
{
    static const struct {
        const char *tag;
        void (*read)(Reader *);
    } sections[] = {
        {"STRS", read_strings}, {"KERN", read_kernel}, {"PARM", read_params},
        {"BUFS", read_buffers}, {"LOCS", read_locs},   {"TEXT", read_text},
        {"CODE", read_code},    {"ARGS", read_args},   {"TENS", read_tensor},
        {"flds", read_fields},
    };
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (strcmp(tag, sections[i].tag) == 0) {
            sections[i].read(r);
            if (r->at != r->end)
                damaged(r, "a section has bytes left over");
            return;
        }
    }
    if (tag[0] < 'a' || tag[0] > 'z') /* a lower-case tag marks a section that may be skipped */
        too_new(r, "section", tag);
}

static _Noreturn void refuse_foreign(Bytes file, const char *origin)
{
    Elf64_Ehdr elf = {0};
    if (bytes_start_with(file, ELFMAG))
        memcpy(&elf, file.at, MIN(sizeof elf, file.len));
    if (elf.e_machine == EM_ASCEND)
        fail(ASC_BAD_INPUT,
             "%s: this is a binary from the vendor's compiler, whose instruction encoding is not "
             "public. Give its source instead: ascsim run kernel.asc",
             origin);
    fail(ASC_BAD_INPUT, "%s: not a kernel.bin%s. `ascsim build SOURCE -o kernel.bin` makes one",
         origin,
         file.len == 0   ? " (the file is empty)"
         : elf.e_machine ? " (it is a host ELF file)"
                         : "");
}

static void check_header(Bytes file, const char *origin)
{
    ContainerHeader header;
    if (!bytes_start_with(file, SIGNATURE))
        refuse_foreign(file, origin);
    if (file.len < sizeof header)
        fail(ASC_BAD_INPUT, "%s: cut short inside its header", origin);
    if (!bytes_start_with(file, CONTAINER_MAGIC))
        fail(ASC_BAD_INPUT, "%s: damaged, probably by a copy that changed its line endings",
             origin);
    memcpy(&header, file.at, sizeof header);
    if (header.version != CONTAINER_VERSION)
        fail(ASC_BAD_INPUT, "%s: format version %" PRIu32 ", but this ascsim reads version %d",
             origin, header.version, CONTAINER_VERSION);
    if (header.size != file.len - sizeof header)
        fail(ASC_BAD_INPUT,
             "%s: cut short or added to: it has %zu bytes after its header, not %" PRIu64, origin,
             file.len - sizeof header, header.size);
    if (header.checksum != crc32_z(0, file.at + sizeof header, header.size))
        fail(ASC_BAD_INPUT, "%s: damaged: the checksum does not match", origin);
}

Kernel *kernel_decode(Pool *pool, Bytes file, const char *origin)
{
    check_header(file, origin);
    Reader r = {pool, origin, kernel_new(pool), file.at, file.at + sizeof(ContainerHeader),
                NULL, {0}};
    for (const uint8_t *end = file.at + file.len; r.at < end; r.at = r.end) {
        char tag[5] = "";
        if (end - r.at < 4)
            damaged(&r, "a section has no tag");
        memcpy(tag, r.at, 4);
        r.at += 4;
        r.end = end;
        Bytes section = get_bytes(&r);
        r.at = section.at;
        r.end = section.at + section.len;
        read_section(&r, tag);
    }
    if (!r.kernel->family)
        damaged(&r, "there is no KERN section");
    kernel_verify(r.kernel, origin);
    return r.kernel;
}

bool looks_like_binary(Bytes file)
{
    return bytes_start_with(file, SIGNATURE) || bytes_start_with(file, ELFMAG);
}
