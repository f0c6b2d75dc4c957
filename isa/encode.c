/* encode.c - writes kernel.bin. */
#include "base/map.h"
#include "isa/container.h"

#include <string.h>
#include <zlib.h>

typedef struct {
    Pool *pool;
    Text sections, section;
    Text strings;
    Map string_numbers;
} Writer;

static void append_number(Text *out, uint64_t value)
{
    do {
        uint8_t byte = (value & 0x7f) | (value > 0x7f ? 0x80 : 0);
        text_append(out, &byte, 1);
    } while (value >>= 7);
}

static void put(Writer *w, uint64_t value)
{
    append_number(&w->section, value);
}

static void put_bytes(Writer *w, const void *bytes, size_t size)
{
    put(w, size);
    text_append(&w->section, bytes, size);
}

static void put_string(Writer *w, const char *string)
{
    uint64_t *number = map_slot(&w->string_numbers, string, strlen(string));
    if (!*number) {
        *number = w->string_numbers.len;
        text_append(&w->strings, string, strlen(string) + 1);
    }
    put(w, *number - 1);
}

static void put_shape(Writer *w, DType type, const Shape *shape)
{
    put_string(w, dtypes[type].name);
    put(w, shape->rank);
    for (unsigned i = 0; i < shape->rank; i++)
        put(w, shape->dims[i]);
}

static void append_section(Text *out, const char *tag, const Text *content)
{
    text_append(out, tag, 4);
    append_number(out, content->len);
    text_append(out, content->at, content->len);
}

static void end_section(Writer *w, const char *tag)
{
    append_section(&w->sections, tag, &w->section);
    w->section.len = 0;
}

static void put_kernel(Writer *w, const Kernel *kernel)
{
    put_string(w, kernel->name);
    put_string(w, kernel->family->name);
    put(w, kernel->kind);
    put(w, (kernel->auto_sync ? KERNEL_FLAG_AUTO_SYNC : 0) |
               (kernel->dcache_flush ? KERNEL_FLAG_DCACHE_FLUSH : 0));
    put(w, kernel->language);
    put_string(w, kernel->sync_pass);
    end_section(w, "KERN");
}

static void put_fields(Writer *w, size_t index, const Param *param)
{
    put(w, index);
    put(w, param->size);
    vec_each (field, &param->fields) {
        put_string(w, field->name);
        put_string(w, dtypes[field->type].name);
        put(w, field->offset);
        put(w, field->count);
    }
    end_section(w, "flds");
}

static void put_tables(Writer *w, const Kernel *kernel)
{
    vec_each (param, &kernel->params) {
        put_string(w, param->name);
        put(w, param->kind);
        put_shape(w, param->type, &param->shape);
        put(w, param->kind == PARAM_STRUCT ? param->size : 0);
    }
    end_section(w, "PARM");
    vec_each (param, &kernel->params)
        if (param->fields.len > 0 || (param->kind == PARAM_POINTER && param->size > 0))
            put_fields(w, (size_t)(param - kernel->params.at), param);
    vec_each (buffer, &kernel->buffers) {
        put_string(w, buffer->name);
        put_string(w, memory_name(buffer->memory));
        put(w, buffer->offset);
        put(w, buffer->size);
    }
    end_section(w, "BUFS");
    vec_each (loc, &kernel->locs) {
        put_string(w, loc->file);
        put_string(w, loc->function);
        put_string(w, loc->text);
        put(w, loc->line);
        put(w, loc->column);
        put(w, loc->caller);
        put(w, loc->library);
    }
    end_section(w, "LOCS");
    vec_each (string, &kernel->strings)
        put_string(w, *string);
    end_section(w, "TEXT");
}

static void put_code(Writer *w, CoreKind core, const Code *code)
{
    put(w, core);
    put(w, code->registers);
    put(w, code->private_size);
    put_bytes(w, code->data.at, code->data.len);
    vec_each (insn, &code->insns) {
        const Form *form = ops[insn->op].form;
        put_string(w, ops[insn->op].name);
        put_string(w, dtypes[insn->type].name);
        put_string(w, dtypes[insn->from].name);
        put(w, insn->flags);
        put(w, insn->loc);
        put(w, form->count);
        for (unsigned i = 0; i < form->count; i++) {
            put(w, insn->args[i].kind);
            put(w, insn->args[i].value);
        }
    }
    end_section(w, "CODE");
}

static Bytes deflated(Pool *pool, Bytes data)
{
    uLongf size = compressBound(data.len);
    uint8_t *packed = pool_alloc(pool, size, 1);
    if (compress2(packed, &size, data.at, data.len, Z_BEST_SPEED) != Z_OK)
        fail(ASC_LIMIT, "out of memory while compressing a tensor");
    return (Bytes){packed, size};
}

static void put_tensor(Writer *w, const Tensor *tensor)
{
    put(w, tensor->region);
    put_shape(w, tensor->type, &tensor->shape);
    put(w, tensor->fill);
    /* Random floats hardly shrink, and inflating them would slow every replay. */
    Pool *scope = pool_new(w->pool);
    Bytes data = tensor->bytes, sample = {data.at, MIN(data.len, KIB(64))};
    bool worthwhile = sample.len > 0 && deflated(scope, sample).len < sample.len / 2;
    if (worthwhile)
        data = deflated(scope, data);
    put(w, worthwhile ? STORED_ZLIB : STORED_RAW);
    put_bytes(w, data.at, data.len);
    pool_free(scope);
    end_section(w, "TENS");
}

static void put_preset(Writer *w, const Kernel *kernel)
{
    const Preset *preset = &kernel->preset;
    put(w, preset->blocks);
    put_string(w, preset->chip);
    put(w, preset->seed);
    for (size_t i = 0; i < kernel->params.len; i++)
        put_bytes(w, preset->args[i].at, preset->args[i].len);
    end_section(w, "ARGS");
    vec_each (tensor, &preset->tensors)
        put_tensor(w, tensor);
}

Bytes kernel_encode(Pool *pool, const Kernel *kernel)
{
    Pool *scope = pool_new(pool);
    Writer w = {scope, {.pool = scope}, {.pool = scope}, {.pool = scope}, {.pool = scope}};
    put_kernel(&w, kernel);
    put_tables(&w, kernel);
    for (CoreKind core = 0; core < CORE_KINDS; core++)
        if (kernel->code[core].insns.len > 0)
            put_code(&w, core, &kernel->code[core]);
    put_preset(&w, kernel);

    ContainerHeader header = {.version = CONTAINER_VERSION};
    Text file = {.pool = pool};
    text_append(&file, &header, sizeof header);
    append_section(&file, "STRS", &w.strings);
    text_append(&file, w.sections.at, w.sections.len);
    memcpy(header.magic, CONTAINER_MAGIC, sizeof header.magic);
    header.size = file.len - sizeof header;
    header.checksum = (uint32_t)crc32_z(0, (const uint8_t *)file.at + sizeof header, header.size);
    memcpy(file.at, &header, sizeof header);
    pool_free(scope);
    return text_bytes(&file);
}
