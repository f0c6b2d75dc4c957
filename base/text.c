#include "base/text.h"

#include <stdio.h>
#include <string.h>

void text_append(Text *text, const void *bytes, size_t size)
{
    vec_reserve(text->pool, text, text->len + size + 1);
    if (size)
        memcpy(text->at + text->len, bytes, size);
    text->len += size;
    text->at[text->len] = '\0';
}

void text_puts(Text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_vprintf(Text *text, const char *format, va_list args)
{
    va_list measured;
    va_copy(measured, args);
    int size = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (size < 0)
        fail(ASC_LIMIT, "a message is too long to format");
    vec_reserve(text->pool, text, text->len + (size_t)size + 1);
    vsnprintf(text->at + text->len, (size_t)size + 1, format, args);
    text->len += (size_t)size;
}

void text_printf(Text *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text_vprintf(text, format, args);
    va_end(args);
}

/* The length of the printable UTF-8 character at `s`, or 0 if there is none. */
static size_t printable_length(const uint8_t *s)
{
    if (s[0] < 0x80)
        return s[0] >= ' ' && s[0] != 0x7f;
    if (s[0] < 0xc0 || s[0] > 0xf4)
        return 0;
    static const uint32_t smallest[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    size_t length = 2U + (s[0] >= 0xe0) + (s[0] >= 0xf0);
    uint32_t code = s[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((s[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (s[i] & 0x3f);
    }
    bool reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
    return code >= smallest[length] && code <= 0x10ffff && !reserved ? length : 0;
}

void text_put_clean(Text *text, const char *string)
{
    while (*string) {
        size_t length = printable_length((const uint8_t *)string);
        if (length)
            text_append(text, string, length);
        else
            text_puts(text, *string == '\t' ? " " : "\xef\xbf\xbd");
        string += length ? length : 1;
    }
}

void text_put_clean_lines(Text *text, const char *string)
{
    Pool *scope = pool_new(text->pool);
    Strings lines = split_lines(scope, (Bytes){(const uint8_t *)string, strlen(string)}, "");
    vec_each (line, &lines) {
        text_puts(text, line == lines.at ? "" : "\n");
        text_put_clean(text, *line);
    }
    pool_free(scope);
}

const char *text_string(const Text *text)
{
    return text->at ? text->at : "";
}

Bytes text_bytes(const Text *text)
{
    return (Bytes){(const uint8_t *)text_string(text), text->len};
}

char *format(Pool *pool, const char *format, ...)
{
    Text text = {.pool = pool};
    va_list args;
    va_start(args, format);
    text_vprintf(&text, format, args);
    va_end(args);
    return text.at;
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && strcmp(string + length - tail, suffix) == 0;
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

const char *word_at(const char *words, uint64_t index, int *length)
{
    for (; *words; index--) {
        *length = (int)strcspn(words, " ");
        if (index == 0)
            return words;
        words += *length + (words[*length] == ' ');
    }
    return NULL;
}

int word_index(const char *words, const char *word, size_t length)
{
    for (int index = 0; *words; index++) {
        size_t here = strcspn(words, " ");
        if (here == length && memcmp(words, word, length) == 0)
            return index;
        words += here + (words[here] == ' ');
    }
    return -1;
}

Strings split_lines(Pool *pool, Bytes source, const char *path)
{
    char *text = pool_copy(pool, source.at, source.len);
    if (strlen(text) != source.len)
        fail(ASC_BAD_INPUT, "%s: this is not UTF-8 text: byte %zu is zero", path, strlen(text));
    if (starts_with(text, "\xef\xbb\xbf"))
        text += 3;
    Strings lines = {0};
    while (*text) {
        char *end = text + strcspn(text, "\r\n");
        vec_push(pool, &lines, text);
        text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
    }
    return lines;
}
