/* text.h - strings and byte streams that grow in a pool. */
#ifndef ASCSIM_BASE_TEXT_H
#define ASCSIM_BASE_TEXT_H

#include "base/error.h"
#include "base/vec.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const uint8_t *at;
    size_t len;
} Bytes;

typedef struct {
    Pool *pool; /* the only field to initialise */
    char *at;   /* ends in a NUL once anything has been added */
    size_t len, cap;
} Text;

typedef Vec(const char *) Strings;

void text_append(Text *text, const void *bytes, size_t size);
void text_puts(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(Text *text, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));

/* Adds users' text with control characters and invalid UTF-8 replaced, fit for any output. */
void text_put_clean(Text *text, const char *string);
void text_put_clean_lines(Text *text, const char *string); /* keeps all line breaks but a last */

const char *text_string(const Text *text); /* never NULL */
Bytes text_bytes(const Text *text);

char *format(Pool *pool, const char *format, ...) PRINTF_LIKE(2);
char *trimmed(Pool *pool, const char *text, size_t length); /* a copy, less blanks at its ends */
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
bool bytes_start_with(Bytes bytes, const char *prefix);

/* The bytes of the blanks that start the text, with those of web pages and Chinese input methods.
 */
size_t blanks_length(const char *text);

#define UTF8_MARK "\xef\xbb\xbf"

/* A text file less its byte-order mark, and converted if that says UTF-16, as PowerShell writes. */
Bytes as_utf8(Pool *pool, Bytes source);

/* The lines of a text file, in UTF-8, whatever its line endings. */
Strings split_lines(Pool *pool, Bytes source, const char *path);

/* "s" unless the count is one. */
const char *plural(uint64_t count);

/* The position of a word in a list such as "lt gt eq", or -1; and the word at a position, or NULL.
 */
int word_index(const char *words, const char *word, size_t length);
const char *word_at(const char *words, uint64_t index, int *length);

#endif
