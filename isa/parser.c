#include "isa/parser.h"

#include "isa/alu.h"
#include "isa/number.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 200 };

void parse_error(const Parser *p, const char *format, ...)
{
    Text cause = {.pool = p->pool};
    va_list args;
    va_start(args, format);
    text_vprintf(&cause, format, args);
    va_end(args);
    if ((unsigned char)*p->at >= 0x80) /* such as a full-width comma, which is hard to see */
        text_puts(&cause, "; the character here is not ASCII");
    if (!p->line_number)
        fail(ASC_BAD_INPUT, "-D %s: %s", p->line, cause.at);
    fail(ASC_BAD_INPUT, "%s:%" PRIu32 ":%td: %s", p->path, p->line_number, p->at - p->line + 1,
         cause.at);
}

bool next_is(Parser *p, char c)
{
    p->at += blanks_length(p->at);
    return *p->at == c;
}

bool at_end(Parser *p)
{
    return next_is(p, '\0') || *p->at == ';' || *p->at == '#' || starts_with(p->at, "//");
}

bool take(Parser *p, const char *punctuation)
{
    if (at_end(p) || !starts_with(p->at, punctuation))
        return false;
    p->at += strlen(punctuation);
    return true;
}

void expect(Parser *p, const char *punctuation)
{
    if (!take(p, punctuation))
        parse_error(p, "expected '%s'", punctuation);
}

static size_t word_length(const char *text)
{
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool is_identifier(const char *text)
{
    return *text && !is_digit(*text) && text[word_length(text)] == '\0';
}

bool mentions(const char *text, Word word)
{
    for (size_t length; *text; text += MAX(length, 1))
        if ((length = word_length(text)) == word.len && memcmp(text, word.at, length) == 0)
            return true;
    return false;
}

bool word_is(Word word, const char *text)
{
    return strlen(text) == word.len && memcmp(word.at, text, word.len) == 0;
}

Word peek_word(Parser *p)
{
    size_t length = at_end(p) || is_digit(*p->at) ? 0 : word_length(p->at);
    return (Word){p->at, length};
}

Word parse_word(Parser *p, const char *what)
{
    Word word = peek_word(p);
    if (!word.len)
        parse_error(p, "expected %s", what);
    p->at += word.len;
    return word;
}

unsigned parse_choice(Parser *p, const char *words)
{
    Word word = peek_word(p);
    int index = word_index(words, word.at, word.len);
    if (index < 0)
        parse_error(p, "expected one of: %s", words);
    p->at += word.len;
    return (unsigned)index;
}

bool next_is_string(Parser *p)
{
    return next_is(p, '"') || starts_with(p->at, "x\"");
}

static char parse_hex_byte(Parser *p)
{
    if (!isxdigit((unsigned char)p->at[0]) || !isxdigit((unsigned char)p->at[1]))
        parse_error(p, "expected two hexadecimal digits");
    char digits[] = {p->at[0], p->at[1], '\0'};
    p->at += 2;
    return (char)strtoul(digits, NULL, 16);
}

static char parse_character(Parser *p)
{
    if (*p->at != '\\')
        return *p->at++;
    p->at++;
    if (!*p->at || !strchr("xnt\\\"", *p->at))
        parse_error(p, "unknown escape; there are \\n, \\t, \\\\, \\\" and \\xHH");
    char c = *p->at++;
    return c == 'x' ? parse_hex_byte(p) : c == 'n' ? '\n' : c == 't' ? '\t' : c;
}

Bytes parse_bytes(Parser *p)
{
    if (!next_is_string(p))
        parse_error(p, "expected a string in double quotes");
    bool hex = take(p, "x");
    p->at++;
    Text bytes = {.pool = p->pool};
    while (*p->at != '"') {
        if (!*p->at)
            parse_error(p, "the string does not end");
        char c = hex ? parse_hex_byte(p) : parse_character(p);
        text_append(&bytes, &c, 1);
    }
    p->at++;
    return text_bytes(&bytes);
}

const char *parse_string(Parser *p)
{
    Bytes bytes = parse_bytes(p);
    if (memchr(bytes.at, 0, bytes.len))
        parse_error(p, "this string cannot hold a zero byte");
    return (const char *)bytes.at;
}

Symbol *scope_symbol(Parser *p, Scope *scope, Word name)
{
    uint64_t *number = map_slot(&scope->numbers, name.at, name.len);
    if (!*number) {
        Symbol symbol = {pool_copy(p->pool, name.at, name.len), constant(0), p->line_number, false};
        vec_push(p->pool, &scope->all, symbol);
        *number = scope->all.len;
    }
    return &scope->all.at[*number - 1];
}

Operand parse_register(Parser *p, bool written)
{
    if (!take(p, "%") || !word_length(p->at))
        parse_error(p, "expected a register, such as %%i");
    if (!p->registers)
        parse_error(p, "a register can be used only after .code");
    Word name = {p->at, word_length(p->at)};
    p->at += name.len;
    Symbol *symbol = scope_symbol(p, p->registers, name);
    if (symbol->operand.kind != OPERAND_REGISTER)
        symbol->operand = builder_register(p->builder);
    /* A name that is never written is a misspelling; numbers come from the disassembler. */
    symbol->defined |= written || is_digit(name.at[0]);
    return symbol->operand;
}

const Value *find_constant(const Parser *p, Word name)
{
    const uint64_t *number = map_find(&p->constant_numbers, name.at, name.len);
    return number ? &p->constants.at[*number] : NULL;
}

void define_constant(Parser *p, Word name, Value value)
{
    if (find_constant(p, name))
        parse_error(p, "%.*s is already defined", (int)name.len, name.at);
    if (value.operand.kind != OPERAND_CONSTANT)
        parse_error(p, "expected a constant");
    *map_slot(&p->constant_numbers, name.at, name.len) = p->constants.len;
    vec_push(p->pool, &p->constants, value);
}

static Value integer(uint64_t value)
{
    return (Value){constant(value), AS_INTEGER, 0};
}

static Value real(double value)
{
    return (Value){constant(0), AS_FLOAT, value};
}

static Operand whole(const Parser *p, Value value)
{
    if (value.meaning == AS_FLOAT)
        parse_error(p, "expected an integer");
    return value.operand;
}

static Value parse_number(Parser *p)
{
    bool hex = p->at[0] == '0' && (p->at[1] == 'x' || p->at[1] == 'X');
    char *end;
    errno = 0;
    Value value = integer(strtoull(p->at, &end, hex ? 16 : 10));
    if (hex)
        value.meaning = AS_BITS;
    else if (*end == '.' || *end == 'e' || *end == 'E')
        value = real(strtod(p->at, &end));
    if (value.meaning == AS_FLOAT ? isinf(value.real) : errno != 0)
        parse_error(p, "the number does not fit in 64 bits");
    if (word_length(end))
        parse_error(p, "this is not a number");
    p->at = end;
    return value;
}

/* primary = number | register | name | "(" expression ")" */
static Value parse_primary(Parser *p)
{
    if (take(p, "(")) {
        Value value = parse_expression(p);
        expect(p, ")");
        return value;
    }
    if (next_is(p, '%'))
        return (Value){parse_register(p, false), AS_BITS, 0};
    if (is_digit(*p->at))
        return parse_number(p);
    Word name = parse_word(p, "a value");
    const Value *known = find_constant(p, name);
    if (known)
        return *known;
    if (word_is(name, "inf") || word_is(name, "nan"))
        return real(name.at[0] == 'i' ? INFINITY : NAN);
    p->at = name.at;
    parse_error(p, "unknown name %.*s", (int)name.len, name.at);
}

static uint64_t fold(const Parser *p, Opcode op, uint64_t a, uint64_t b)
{
    uint64_t result;
    if (!alu_compute(&(Insn){.op = op, .type = DT_S64, .from = DT_S64}, a, b, 0, &result))
        parse_error(p, "division by zero");
    return result;
}

static Value combine(Parser *p, Opcode op, Value left, Value right)
{
    Operand a = whole(p, left), b = whole(p, right);
    if (a.kind == OPERAND_CONSTANT && b.kind == OPERAND_CONSTANT)
        return (Value){constant(fold(p, op, a.value, b.value)), MIN(left.meaning, right.meaning),
                       0};
    Operand result = builder_register(p->builder);
    EMIT(p->builder, op, DT_S64, result, a, b);
    return (Value){result, AS_BITS, 0};
}

/* unary = ("-" | "~" | "!") unary | primary */
static Value parse_unary(Parser *p)
{
    if (++p->depth > MAX_NESTING)
        parse_error(p, "the expression is nested too deeply");
    Value value;
    if (take(p, "-")) {
        value = parse_unary(p);
        value =
            value.meaning == AS_FLOAT ? real(-value.real) : combine(p, OP_sub, integer(0), value);
    } else if (take(p, "~")) {
        value = combine(p, OP_xor, parse_unary(p), integer(UINT64_MAX));
    } else if (take(p, "!")) {
        value = combine(p, OP_seq, parse_unary(p), integer(0));
    } else {
        value = parse_primary(p);
    }
    p->depth--;
    return value;
}

typedef struct {
    const char *symbol;
    int precedence;
    Opcode op;
    bool swapped;
} Operator;

/* Longer symbols first. Unlike in C, comparisons bind more loosely than bit operations. */
static const Operator operators[] = {
    {"<<", 5, OP_shl, false}, {">>", 5, OP_shr, false}, {"==", 1, OP_seq, false},
    {"!=", 1, OP_sne, false}, {"<=", 1, OP_sle, false}, {">=", 1, OP_sle, true},
    {"<", 1, OP_slt, false},  {">", 1, OP_slt, true},   {"|", 2, OP_or, false},
    {"^", 3, OP_xor, false},  {"&", 4, OP_and, false},  {"+", 6, OP_add, false},
    {"-", 6, OP_sub, false},  {"*", 7, OP_mul, false},  {"/", 7, OP_div, false},
    {"%", 7, OP_rem, false},
};

static const Operator *peek_operator(Parser *p)
{
    for (size_t i = 0; i < COUNT_OF(operators) && !at_end(p); i++)
        if (starts_with(p->at, operators[i].symbol))
            return &operators[i];
    return NULL;
}

/* expression = unary (operator unary)* */
static Value parse_above(Parser *p, int precedence)
{
    Value left = parse_unary(p);
    for (const Operator *o; (o = peek_operator(p)) && o->precedence > precedence;) {
        p->at += strlen(o->symbol);
        Value right = parse_above(p, o->precedence);
        left = o->swapped ? combine(p, o->op, right, left) : combine(p, o->op, left, right);
    }
    return left;
}

Value parse_expression(Parser *p)
{
    return parse_above(p, 0);
}

Operand parse_integer(Parser *p)
{
    return whole(p, parse_expression(p));
}

Operand parse_typed(Parser *p, DType type)
{
    Value value = parse_expression(p);
    if (!dtype_is_float(type) || value.meaning == AS_BITS)
        return whole(p, value);
    uint64_t bits = value.meaning == AS_FLOAT
                        ? number_from_double(type, value.real, ROUND_RINT)
                        : number_convert(type, DT_S64, value.operand.value, ROUND_RINT);
    if (isfinite(value.real) && !isfinite(number_to_double(type, bits)))
        parse_error(p, "the number does not fit in %s", dtypes[type].name);
    return constant(bits);
}

uint64_t parse_constant(Parser *p, uint64_t greatest)
{
    Operand operand = parse_integer(p);
    if (operand.kind != OPERAND_CONSTANT)
        parse_error(p, "expected a constant");
    if (operand.value > greatest)
        parse_error(p, "expected a number from 0 to %" PRIu64, greatest);
    return operand.value;
}
