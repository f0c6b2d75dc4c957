#include "base/json.h"

#include <string.h>

json_t *json_text(Pool *pool, const char *text)
{
    Text clean = {.pool = pool};
    text_put_clean_lines(&clean, text);
    json_t *string = json_string(text_string(&clean));
    pool_release(clean.at);
    return string;
}

static int append_chunk(const char *chunk, size_t size, void *out)
{
    text_append(out, chunk, size);
    return 0;
}

void json_print(Text *out, json_t *value, bool indented)
{
    size_t flags = JSON_REAL_PRECISION(9) | (indented ? JSON_INDENT(2) : JSON_COMPACT);
    int failed = json_dump_callback(value, append_chunk, out, flags);
    json_decref(value);
    if (failed)
        fail(ASC_LIMIT, "out of memory while writing JSON");
    text_puts(out, "\n");
}

static void drop(void *value)
{
    json_decref(value);
}

json_t *json_keep(Pool *pool, json_t *value)
{
    pool_defer(pool, drop, value);
    return value;
}

json_t *json_parse(Pool *pool, Bytes text, const char *path)
{
    text = as_utf8(pool, text);
    json_error_t error;
    json_t *value = json_loadb((const char *)text.at, text.len, JSON_REJECT_DUPLICATES, &error);
    if (!value)
        fail(ASC_BAD_INPUT, "%s:%d:%d: not valid JSON: %s", path, error.line, error.column,
             error.text);
    return json_keep(pool, value);
}

const char *json_member_text(Pool *pool, const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? pool_string(pool, text) : "";
}

uint64_t json_member_number(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}
