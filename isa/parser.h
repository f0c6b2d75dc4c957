/* parser.h - inside the assembler: the tokens of one line, and the expressions made of them. */
#ifndef ASCSIM_ISA_PARSER_H
#define ASCSIM_ISA_PARSER_H

#include "base/map.h"
#include "isa/builder.h"

typedef struct {
    const char *at;
    size_t len;
} Word;

/* What an expression comes to. A decimal constant is a number, which a float operand converts;
 * a hexadecimal one is bits. */
typedef struct {
    Operand operand;
    enum { AS_BITS, AS_INTEGER, AS_FLOAT } meaning;
    double real;
} Value;

typedef struct {
    const char *name;
    Operand operand;
    uint32_t first_line;
    bool defined;
} Symbol;

typedef struct {
    Map numbers;
    Vec(Symbol) all;
} Scope;

typedef struct {
    Pool *pool;
    Builder *builder;
    const char *path;
    const char *line, *at; /* the line ends in a NUL */
    uint32_t line_number;
    unsigned depth;
    Map constant_numbers;
    Vec(Value) constants;
    Scope *registers; /* NULL outside code */
} Parser;

_Noreturn void parse_error(const Parser *p, const char *format, ...) PRINTF_LIKE(2);

bool at_end(Parser *p); /* of the line, comments aside */
bool next_is(Parser *p, char c);
bool take(Parser *p, const char *punctuation);
void expect(Parser *p, const char *punctuation);

bool is_identifier(const char *text);
bool mentions(const char *text, Word word);
bool word_is(Word word, const char *text);
Word peek_word(Parser *p); /* empty if none comes next */
Word parse_word(Parser *p, const char *what);
unsigned parse_choice(Parser *p, const char *words);

/* "text" or x"6869". */
bool next_is_string(Parser *p);
Bytes parse_bytes(Parser *p);
const char *parse_string(Parser *p);

/* Finds a symbol, or adds it with a constant for an operand. */
Symbol *scope_symbol(Parser *p, Scope *scope, Word name);
Operand parse_register(Parser *p, bool written);

const Value *find_constant(const Parser *p, Word name);
void define_constant(Parser *p, Word name, Value value);

/* Folds what is constant, and emits scalar instructions for the rest. */
Value parse_expression(Parser *p);
Operand parse_integer(Parser *p);
Operand parse_typed(Parser *p, DType type);
uint64_t parse_constant(Parser *p, uint64_t greatest);

#endif
