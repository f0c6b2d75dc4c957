#include "tools/command/npy.h"

#include "base/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"

enum { MAGIC_SIZE = 6, HEADER_ALIGNMENT = 64 };

static const char *const codes[DT_COUNT] = {
    [DT_S8] = "i1",  [DT_U8] = "u1",   [DT_S16] = "i2", [DT_U16] = "u2",
    [DT_S32] = "i4", [DT_U32] = "u4",  [DT_S64] = "i8", [DT_U64] = "u8",
    [DT_F16] = "f2", [DT_BF16] = "V2", [DT_F32] = "f4", [DT_F64] = "f8",
};

/* What follows `'key':` in the header, which is a Python dictionary. */
static const char *value_of(const char *header, const char *key, const char *path)
{
    const char *at = strstr(header, key);
    if (!at || !(at = strchr(at, ':')))
        fail(ASC_BAD_INPUT, "%s: the .npy header has no %s", path, key);
    return at + 1 + strspn(at + 1, " ");
}

static DType parse_type(const char *text, const char *path, bool *big_endian)
{
    bool quoted = *text == '\'' || *text == '"';
    const char *code = text + quoted;
    *big_endian = *code == '>';
    code += *code && strchr("<>|=", *code);
    size_t length = strcspn(code, "'\"");
    for (DType type = 0; type < DT_COUNT && quoted && length == 2; type++)
        if (codes[type] &&
            (starts_with(code, codes[type]) || (type == DT_U8 && starts_with(code, "b1"))))
            return type;
    fail(ASC_BAD_INPUT, "%s: its dtype %.*s is not a plain integer or float", path,
         (int)MIN(strcspn(text, ","), 40), text);
}

static Shape parse_shape(const char *text, const char *path)
{
    Shape shape = {0};
    for (text += *text == '('; *(text += strspn(text, " ,L")) != ')';) {
        if (*text < '0' || *text > '9' || shape.rank == MAX_RANK)
            fail(ASC_BAD_INPUT, "%s: its shape is not a list of at most %d sizes", path, MAX_RANK);
        char *end;
        shape.dims[shape.rank++] = strtoull(text, &end, 10);
        text = end;
    }
    return shape.rank ? shape : (Shape){1, {1}};
}

static Bytes normalised(Pool *pool, const Tensor *tensor, bool big_endian, bool column_major)
{
    const Shape *shape = &tensor->shape;
    size_t size = dtype_size(tensor->type);
    uint8_t *out = pool_alloc(pool, tensor->bytes.len, 1);
    for (uint64_t i = 0; i < tensor->bytes.len / size; i++) {
        uint64_t from = column_major ? 0 : i;
        for (uint64_t d = shape->rank, rest = i; column_major && d-- > 0; rest /= shape->dims[d])
            from = from * shape->dims[d] + rest % shape->dims[d];
        for (size_t byte = 0; byte < size; byte++)
            out[i * size + byte] =
                tensor->bytes.at[from * size + (big_endian ? size - 1 - byte : byte)];
    }
    return (Bytes){out, tensor->bytes.len};
}

Tensor npy_read(Pool *pool, const char *path)
{
    Bytes file = file_read(pool, path);
    if (file.len < MAGIC_SIZE + 6 || memcmp(file.at, MAGIC, MAGIC_SIZE) != 0)
        fail(ASC_BAD_INPUT, "%s: not a .npy file; for raw bytes write DTYPE[SHAPE]:FILE", path);
    unsigned version = file.at[MAGIC_SIZE];
    size_t width = version == 1 ? 2 : 4, start = MAGIC_SIZE + 2 + width;
    uint32_t length = 0;
    memcpy(&length, file.at + MAGIC_SIZE + 2, width);
    if (version < 1 || version > 3)
        fail(ASC_BAD_INPUT, "%s: .npy version %u is unknown", path, version);
    if (length > file.len - start)
        fail(ASC_BAD_INPUT, "%s: cut short inside its header", path);

    const char *header = pool_copy(pool, file.at + start, length);
    bool big_endian, column_major = starts_with(value_of(header, "fortran_order", path), "True");
    Tensor tensor = {.fill = FILL_BYTES,
                     .bytes = {file.at + start + length, file.len - start - length}};
    tensor.type = parse_type(value_of(header, "descr", path), path, &big_endian);
    tensor.shape = parse_shape(value_of(header, "shape", path), path);
    if (!shape_fits(&tensor.shape, tensor.type) ||
        shape_bytes(&tensor.shape, tensor.type) != tensor.bytes.len)
        fail(ASC_BAD_INPUT, "%s: its %zu bytes of data do not match its shape", path,
             tensor.bytes.len);
    if (big_endian || column_major)
        tensor.bytes = normalised(pool, &tensor, big_endian, column_major);
    return tensor;
}

void npy_write(Pool *pool, const char *path, const Tensor *tensor)
{
    unsigned size = dtype_size(tensor->type);
    const char *code = codes[tensor->type] ? codes[tensor->type] : format(pool, "u%u", size);
    Text header = {.pool = pool}, file = {.pool = pool};
    text_printf(&header, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                size == 1 ? '|' : '<', code);
    for (unsigned i = 0; i < tensor->shape.rank; i++)
        text_printf(&header, "%" PRIu64 ", ", tensor->shape.dims[i]);
    text_puts(&header, "), }");
    size_t used = MAGIC_SIZE + 4 + header.len + 1;
    text_printf(&header, "%*s\n", (int)(round_up(used, HEADER_ALIGNMENT) - used), "");

    uint16_t length = (uint16_t)header.len;
    text_append(&file, MAGIC "\1\0", MAGIC_SIZE + 2);
    text_append(&file, &length, sizeof length);
    text_append(&file, header.at, header.len);
    text_append(&file, tensor->bytes.at, tensor->bytes.len);
    file_write(path, text_bytes(&file));
    pool_release(file.at);
}
