#include "base/text.h"

#include "base/util.h"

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

static size_t break_length(const char *text)
{
    return starts_with(text, "\r\n") ? 2 : *text != '\0';
}

void text_put_clean_lines(Text *text, const char *string)
{
    while (*string) {
        size_t length = strcspn(string, "\r\n");
        char *line = pool_copy(text->pool, string, length);
        text_put_clean(text, line);
        pool_release(line);
        string += length + break_length(string + length);
        text_puts(text, *string ? "\n" : "");
    }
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

size_t blanks_length(const char *text)
{
    static const char *const blanks[] = {" ", "\t", "\f", "\u00a0", "\u3000"};
    size_t length = 0, before;
    do {
        before = length;
        for (size_t i = 0; i < COUNT_OF(blanks); i++)
            if (text[length] == blanks[i][0] && starts_with(text + length, blanks[i]))
                length += strlen(blanks[i]);
    } while (length > before);
    return length;
}

char *trimmed(Pool *pool, const char *text, size_t length)
{
    for (; length > 0 && (*text == ' ' || *text == '\t'); length--)
        text++;
    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t'))
        length--;
    return pool_copy(pool, text, length);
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

static void put_code_point(Text *text, uint32_t code)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text_append(text, &(uint8_t){leads[more] | code >> 6 * more}, 1);
    while (more-- > 0)
        text_append(text, &(uint8_t){0x80 | (code >> 6 * more & 0x3f)}, 1);
}

/* The first byte of the byte-order mark tells the order. */
static uint32_t utf16_unit(Bytes source, size_t at)
{
    bool big_endian = source.at[0] == 0xfe;
    return at + 1 < source.len ? source.at[at + big_endian] | source.at[at + !big_endian] << 8 : 0;
}

static Bytes from_utf16(Pool *pool, Bytes source)
{
    Text text = {.pool = pool};
    for (size_t at = 2; at < source.len; at += 2) {
        uint32_t code = utf16_unit(source, at), next = utf16_unit(source, at + 2);
        if ((code & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            code = 0x10000 + ((code & 0x3ff) << 10) + (next & 0x3ff);
            at += 2;
        }
        put_code_point(&text, code);
    }
    return text_bytes(&text);
}

bool bytes_start_with(Bytes bytes, const char *prefix)
{
    return bytes.len >= strlen(prefix) && memcmp(bytes.at, prefix, strlen(prefix)) == 0;
}

Bytes as_utf8(Pool *pool, Bytes source)
{
    if (bytes_start_with(source, "\xff\xfe") || bytes_start_with(source, "\xfe\xff"))
        return from_utf16(pool, source);
    return bytes_start_with(source, UTF8_MARK) ? (Bytes){source.at + 3, source.len - 3} : source;
}

Strings split_lines(Pool *pool, Bytes source, const char *path)
{
    source = as_utf8(pool, source);
    char *text = pool_copy(pool, source.at, source.len);
    if (strlen(text) != source.len)
        fail(ASC_BAD_INPUT, "%s: this is not UTF-8 text: byte %zu is zero", path, strlen(text));
    Strings lines = {0};
    while (*text) {
        char *end = text + strcspn(text, "\r\n");
        vec_push(pool, &lines, text);
        text = end + break_length(end);
        *end = '\0';
    }
    return lines;
}
