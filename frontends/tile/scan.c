#include "frontends/tile/scan.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 300 };

void scan_error(const Scanner *s, const char *format, ...)
{
    Text cause = {.pool = s->k->pool};
    va_list args;
    va_start(args, format);
    text_vprintf(&cause, format, args);
    va_end(args);
    fail(ASC_BAD_INPUT, "%s:%zu: %s", s->k->origin, s->number, cause.at);
}

void scan_deeper(Scanner *s)
{
    if (++s->depth > MAX_DEPTH)
        fail(ASC_LIMIT, "%s:%zu: nested more than %d deep", s->k->origin, s->number, MAX_DEPTH);
}

static char peek(Scanner *s)
{
    s->at += strspn(s->at, " \t");
    return *s->at;
}

bool scan_at_end(Scanner *s)
{
    return peek(s) == '\0' || *s->at == '#';
}

bool scan_take(Scanner *s, const char *punctuation)
{
    bool found = peek(s) && starts_with(s->at, punctuation);
    s->at += found ? strlen(punctuation) : 0;
    return found;
}

void scan_expect(Scanner *s, const char *punctuation)
{
    if (!scan_take(s, punctuation))
        scan_error(s, "expected %s", punctuation);
}

static size_t name_length(Scanner *s)
{
    size_t length = 0;
    peek(s);
    for (const unsigned char *c = (const unsigned char *)s->at;
         isalpha(*c) || *c == '_' || *c >= 0x80 || (length > 0 && (isdigit(*c) || *c == '.')); c++)
        length++;
    return length;
}

bool scan_keyword(Scanner *s, const char *keyword)
{
    return name_length(s) == strlen(keyword) && scan_take(s, keyword);
}

const char *scan_name(Scanner *s)
{
    size_t length = name_length(s);
    if (length == 0)
        scan_error(s, "expected a name");
    s->at += length;
    return pool_copy(s->k->pool, s->at - length, length);
}

const char *scan_label(Scanner *s)
{
    size_t length = name_length(s);
    if (length == 0 || s->at[length] != '=' || s->at[length + 1] == '=')
        return NULL;
    const char *name = scan_name(s);
    s->at++;
    return name;
}

const char *scan_string(Scanner *s)
{
    Text text = {.pool = s->k->pool};
    for (scan_expect(s, "\""); *s->at != '"'; s->at++) {
        char c = *s->at;
        if (c == '\\' && s->at[1] == 'x' && isxdigit((uint8_t)s->at[2]) &&
            isxdigit((uint8_t)s->at[3])) {
            c = (char)strtol((char[]){s->at[2], s->at[3], '\0'}, NULL, 16);
            s->at += 3;
        } else if (c == '\\') {
            c = *++s->at;
        }
        if (c == '\0')
            scan_error(s, "a string does not end");
        text_append(&text, &c, 1);
    }
    s->at++;
    return text_string(&text);
}

/* Whole numbers up to 2^64 - 1 are read as their bits. */
static const Expr *scan_number(Scanner *s, bool negative)
{
    char *end;
    errno = 0;
    uint64_t bits = strtoull(s->at, &end, starts_with(s->at, "0x") ? 16 : 10);
    if (*end == '.' || *end == 'e') {
        double value = strtod(s->at, &end);
        s->at = end;
        return expr_float(s->k, negative ? -value : value);
    }
    if (errno || (negative && bits > (uint64_t)INT64_MAX + 1))
        scan_error(s, "this number needs more than 64 bits");
    s->at = end;
    return expr_constant(s->k, bits > INT64_MAX && !negative ? DT_U64 : DT_S64,
                         negative ? 0 - bits : bits);
}

uint32_t scan_count(Scanner *s)
{
    int64_t value;
    if (!isdigit((uint8_t)peek(s)) || !expr_is_number(scan_number(s, false), &value) || value < 0 ||
        value > UINT32_MAX)
        scan_error(s, "expected a whole number");
    return (uint32_t)value;
}

DType scan_type(Scanner *s)
{
    const char *name = scan_name(s);
    DType type = dtype_named(name, strlen(name));
    if (!type)
        scan_error(s, "there is no type %s", name);
    return type;
}

const TileParam *scan_symbol(const Scanner *s, const char *name)
{
    const uint64_t *symbol = map_find(&s->symbols, name, strlen(name));
    return symbol ? (const TileParam *)(uintptr_t)*symbol : NULL;
}

Exprs scan_list(Scanner *s, const char *close)
{
    Exprs list = {0};
    while (!scan_take(s, close)) {
        if (list.len)
            scan_expect(s, ",");
        const Expr *item = scan_expr(s);
        vec_push(s->k->pool, &list, item);
    }
    return list;
}

static const Expr *valued(const Scanner *s, const Expr *expr)
{
    if (!expr_is_value(expr))
        scan_error(s, "a %s cannot be computed with", expr->word ? "string" : "region");
    return expr;
}

/* One extent makes a region of it all, with an extent of 1 in the other dimensions. */
static const Expr *scan_access(Scanner *s, Array *array)
{
    const TileKernel *k = s->k;
    if (!scan_take(s, "["))
        return region_whole(k, array);
    Exprs starts = {0}, extents = {0};
    bool is_region = false;
    while (!scan_take(s, "]")) {
        if (starts.len)
            scan_expect(s, ",");
        const Expr *start = valued(s, scan_expr(s)), *extent = expr_int(k, 1);
        if (scan_take(s, "+:")) {
            extent = valued(s, scan_expr(s));
            is_region = true;
        }
        vec_push(k->pool, &starts, start);
        vec_push(k->pool, &extents, extent);
    }
    return is_region ? region_of(k, array, starts, extents) : element_of(k, array, starts);
}

static const Expr *scan_function(Scanner *s, const char *name)
{
    Exprs args = scan_list(s, ")");
    vec_each (arg, &args)
        valued(s, *arg);
    bool reinterprets = starts_with(name, "bits_");
    const char *type_name = name + (reinterprets ? strlen("bits_") : 0);
    DType type = dtype_named(type_name, strlen(type_name));
    if (type && args.len == 1)
        return (reinterprets ? expr_bits : expr_cast)(s->k, type, args.at[0]);
    Opcode op = op_named(name, strlen(name));
    if (op == OP_COUNT || op == OP_cvt || op == OP_mov || expr_arity(op) != (int)args.len)
        scan_error(s, "there is no function %s of %zu argument%s", name, args.len,
                   plural(args.len));
    return expr_op(s->k, op, args);
}

static const Expr *scan_named(Scanner *s)
{
    const char *name = scan_name(s);
    if (*s->at == '(' && scan_take(s, "("))
        return scan_function(s, name);
    const TileParam *symbol = scan_symbol(s, name);
    if (!symbol)
        scan_error(s, "%s is not declared", name);
    return symbol->var ? expr_var(s->k, symbol->var) : scan_access(s, symbol->array);
}

static const Expr *scan_unary(Scanner *s)
{
    const TileKernel *k = s->k;
    const Expr *expr;
    scan_deeper(s);
    if (isdigit((uint8_t)peek(s))) {
        expr = scan_number(s, false);
    } else if (*s->at == '"') {
        expr = expr_word(k, scan_string(s));
    } else if (scan_take(s, "(")) {
        expr = scan_expr(s);
        scan_expect(s, ")");
    } else if (scan_take(s, "-")) {
        expr =
            isdigit((uint8_t)*s->at) ? scan_number(s, true) : OP(k, neg, valued(s, scan_unary(s)));
    } else if (scan_take(s, "!")) {
        expr = expr_not(k, valued(s, scan_unary(s)));
    } else if (scan_take(s, "&")) {
        expr = scan_named(s);
        if (!expr->array)
            scan_error(s, "only a buffer has an address");
        expr = region_address(k, expr);
    } else {
        expr = scan_named(s);
    }
    s->depth--;
    return expr;
}

static const Infix *peek_infix(Scanner *s)
{
    peek(s);
    if (starts_with(s->at, "+:") || starts_with(s->at, "&&") || starts_with(s->at, "||"))
        return NULL;
    for (const Infix *infix = infixes; infix->symbol; infix++)
        if (starts_with(s->at, infix->symbol))
            return infix;
    return NULL;
}

static const Expr *scan_binary(Scanner *s, unsigned level)
{
    const Expr *a = scan_unary(s);
    for (const Infix *infix; (infix = peek_infix(s)) && infix->level >= level;) {
        scan_take(s, infix->symbol);
        const Expr *b = valued(s, scan_binary(s, infix->level + 1));
        valued(s, a);
        a = expr_op(s->k, infix->op, infix->swaps ? EXPRS(s->k, b, a) : EXPRS(s->k, a, b));
    }
    return a;
}

static const Expr *scan_conjunction(Scanner *s)
{
    const Expr *a = scan_binary(s, 0);
    while (scan_take(s, "&&"))
        a = expr_and(s->k, valued(s, a), valued(s, scan_binary(s, 0)));
    return a;
}

const Expr *scan_expr(Scanner *s)
{
    const Expr *a = scan_conjunction(s);
    while (scan_take(s, "||"))
        a = expr_or(s->k, valued(s, a), valued(s, scan_conjunction(s)));
    return a;
}
