#include "tools/view/scanner.h"

#include "base/limits.h"
#include "base/util.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { BUFFER_SIZE = 1 << 16, DEEPEST = 100, LONGEST_STRING = 16 << 20, LONGEST_WORD = 63 };

struct Scanner {
    const char *path;
    gzFile file;
    size_t line, depth, unpacked;
    const char *at, *end;
    Text name, string;
    Text *copy; /* gets all from `uncopied` on */
    const char *uncopied;
    char buffer[BUFFER_SIZE];
};

static void close_file(void *scanner)
{
    gzclose(((Scanner *)scanner)->file);
}

Scanner *scanner_open(Pool *pool, const char *path)
{
    Scanner *s = NEW(pool, Scanner);
    s->path = path;
    s->line = 1;
    s->at = s->end = s->buffer;
    s->name.pool = s->string.pool = pool;
    pool_defer(pool, close_file, s);
    s->file = strcmp(path, "-") == 0 ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rb");
    if (!s->file)
        fail(ASC_BAD_INPUT, "%s: cannot read: %s", path, strerror(errno));
    return s;
}

_Noreturn void scanner_fail(const Scanner *s, const char *cause)
{
    fail(ASC_BAD_INPUT, "%s:%zu: not a trace that ascsim can read: %s", s->path, s->line, cause);
}

static bool refill(Scanner *s)
{
    if (s->copy)
        text_append(s->copy, s->uncopied, (size_t)(s->end - s->uncopied));
    int got = gzread(s->file, s->buffer, BUFFER_SIZE), status;
    gzerror(s->file, &status);
    if (status == Z_ERRNO)
        fail(ASC_BAD_INPUT, "%s: cannot read: %s", s->path, strerror(errno));
    if (status != Z_OK || got < 0)
        fail(ASC_BAD_INPUT, "%s: the gzip data is damaged or cut short", s->path);
    limit_require(LIMIT_UNPACKED, s->unpacked += (size_t)got, s->path);
    s->at = s->uncopied = s->buffer;
    s->end = s->buffer + got;
    return got > 0;
}

static inline int look(Scanner *s)
{
    return s->at < s->end || refill(s) ? (unsigned char)*s->at : -1;
}

int scan_peek(Scanner *s)
{
    int c;
    for (; (c = look(s)) == ' ' || c == '\n' || c == '\r' || c == '\t'; s->at++)
        s->line += c == '\n';
    return c;
}

static _Noreturn void expected(Scanner *s, const char *what)
{
    scanner_fail(s, look(s) < 0 ? "it ends too soon" : format(s->name.pool, "expected %s", what));
}

static bool accept(Scanner *s, char c)
{
    bool found = scan_peek(s) == c;
    s->at += found;
    return found;
}

static void expect(Scanner *s, char c)
{
    if (!accept(s, c))
        expected(s, (char[]){'\'', c, '\'', '\0'});
}

static uint32_t read_hex(Scanner *s)
{
    char digits[5] = "";
    for (int i = 0; i < 4; i++) {
        if (!isxdigit(look(s)))
            expected(s, "four hexadecimal digits");
        digits[i] = *s->at++;
    }
    return (uint32_t)strtoul(digits, NULL, 16);
}

/* ascsim writes no such escapes, but a tool that rewrote the file may have. A surrogate, like any
 * other invalid UTF-8, is drawn as a replacement character. */
static void put_code(Text *text, uint32_t code)
{
    if (code < 0x80)
        text_append(text, (uint8_t[]){code ? code : ' '}, 1);
    else if (code < 0x800)
        text_append(text, (uint8_t[]){0xc0 | code >> 6, 0x80 | (code & 0x3f)}, 2);
    else
        text_append(text,
                    (uint8_t[]){0xe0 | code >> 12, 0x80 | (code >> 6 & 0x3f), 0x80 | (code & 0x3f)},
                    3);
}

static void read_escape(Scanner *s, Text *text)
{
    static const char letters[] = "\"\\/bfnrtu", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = look(s) > 0 ? strchr(letters, *s->at) : NULL;
    if (!letter)
        expected(s, "an escape");
    s->at++;
    put_code(text, *letter == 'u' ? read_hex(s) : (uint32_t)meanings[letter - letters]);
}

static const char *read_string(Scanner *s, Text *text)
{
    expect(s, '"');
    text->len = 0;
    while (text->len <= LONGEST_STRING) {
        const char *run = s->at, *stop = run;
        while (stop < s->end && *stop != '"' && *stop != '\\' && (unsigned char)*stop >= ' ')
            stop++;
        text_append(text, run, (size_t)((s->at = stop) - run));
        int c = look(s);
        if (c < ' ')
            expected(s, "the end of the string");
        s->at += c == '"' || c == '\\';
        if (c == '"')
            return text->at;
        if (c == '\\')
            read_escape(s, text);
    }
    scanner_fail(s, "a string is longer than 16 MiB");
}

const char *scan_string(Scanner *s)
{
    return read_string(s, &s->string);
}

static bool more(Scanner *s, bool *first, char open, char close)
{
    if (*first)
        expect(s, open);
    if (accept(s, close))
        return false;
    if (!*first)
        expect(s, ',');
    *first = false;
    return true;
}

const char *scan_member(Scanner *s, bool *first)
{
    if (!more(s, first, '{', '}'))
        return NULL;
    const char *name = read_string(s, &s->name);
    expect(s, ':');
    return name;
}

bool scan_element(Scanner *s, bool *first)
{
    return more(s, first, '[', ']');
}

/* A number, true, false or null. Returns its length. */
static size_t read_word(Scanner *s, char word[LONGEST_WORD + 1])
{
    size_t length = 0;
    scan_peek(s);
    for (int c;
         length < LONGEST_WORD && (isalnum(c = look(s)) || c == '.' || c == '-' || c == '+');)
        word[length++] = *s->at++;
    word[length] = '\0';
    return length;
}

double scan_number(Scanner *s)
{
    char word[LONGEST_WORD + 1], *end;
    read_word(s, word);
    double number = strtod(word, &end);
    if (end == word || *end || !isfinite(number))
        expected(s, "a number");
    return number;
}

uint64_t scan_count(Scanner *s)
{
    char word[LONGEST_WORD + 1], *end;
    read_word(s, word);
    uint64_t count = strtoull(word, &end, 10);
    if (!isdigit((unsigned char)word[0]) || *end)
        expected(s, "a whole number");
    return count;
}

static void skip_value(Scanner *s)
{
    if (++s->depth > DEEPEST)
        scanner_fail(s, "it is nested too deeply");
    char word[LONGEST_WORD + 1];
    bool first = true;
    switch (scan_peek(s)) {
    case '{':
        while (scan_member(s, &first))
            skip_value(s);
        break;
    case '[':
        while (scan_element(s, &first))
            skip_value(s);
        break;
    case '"':
        scan_string(s);
        break;
    default:
        if (!read_word(s, word))
            expected(s, "a value");
    }
    s->depth--;
}

void scan_skip(Scanner *s, Text *copy)
{
    s->copy = copy;
    s->uncopied = s->at;
    skip_value(s);
    if (copy)
        text_append(copy, s->uncopied, (size_t)(s->at - s->uncopied));
    s->copy = NULL;
}
