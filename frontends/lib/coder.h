/* coder.h - writes scalar code and control flow through a Builder, for shapes that may or may not
 * be known yet. What is constant is folded, what was computed before is used again, and what a loop
 * does not change is computed ahead of it, as the vendor's compiler would do. */
#ifndef ASCSIM_FRONTENDS_LIB_CODER_H
#define ASCSIM_FRONTENDS_LIB_CODER_H

#include "base/map.h"
#include "isa/builder.h"

typedef struct {
    uint32_t serial;
    bool is_loop;
    size_t start; /* of a loop: where code ahead of it goes */
} CodeScope;

typedef struct {
    Pool *pool;
    Builder *b;
    const Family *family;
    Vec(CodeScope) scopes;
    uint32_t serials;
    Map homes;   /* for each register that keeps its value, the scope in which it does */
    Map results; /* by instruction and operands */
} Coder;

/* For the code of one core. A register from elsewhere may change, until code_pin says otherwise. */
Coder *coder_new(Pool *pool, Builder *b);
Operand code_pin(Coder *c, Operand value);

static inline Operand number(int64_t value)
{
    return constant((uint64_t)value);
}

/* An arithmetic instruction; operands that it does not have are ignored. */
Operand code_compute(Coder *c, Opcode op, DType type, DType from, Operand x, Operand y, Operand z);

/* On s64. Comparisons give 0 or 1. */
Operand code_binary(Coder *c, Opcode op, Operand x, Operand y);
#define code_add(c, x, y) code_binary(c, OP_add, x, y)
#define code_sub(c, x, y) code_binary(c, OP_sub, x, y)
#define code_mul(c, x, y) code_binary(c, OP_mul, x, y)
#define code_div(c, x, y) code_binary(c, OP_div, x, y)
#define code_rem(c, x, y) code_binary(c, OP_rem, x, y)
#define code_min(c, x, y) code_binary(c, OP_min, x, y)
#define code_max(c, x, y) code_binary(c, OP_max, x, y)
#define code_and(c, x, y) code_binary(c, OP_and, x, y)
#define code_or(c, x, y) code_binary(c, OP_or, x, y)
#define code_shl(c, x, y) code_binary(c, OP_shl, x, y)
#define code_shr(c, x, y) code_binary(c, OP_shr, x, y)
#define code_lt(c, x, y) code_binary(c, OP_slt, x, y)
#define code_le(c, x, y) code_binary(c, OP_sle, x, y)
#define code_eq(c, x, y) code_binary(c, OP_seq, x, y)
#define code_ne(c, x, y) code_binary(c, OP_sne, x, y)
Operand code_select(Coder *c, Operand condition, Operand x, Operand y);
Operand code_ceil_div(Coder *c, Operand x, int64_t unit);
Operand code_round_up(Coder *c, Operand x, int64_t unit);
Operand code_round_down(Coder *c, Operand x, int64_t unit);
Operand code_bit_width(Coder *c, Operand x); /* up to its highest one bit */

/* base + count * stride */
Operand code_step(Coder *c, Operand base, Operand count, Operand stride);

/* As a C cast. */
Operand code_convert(Coder *c, DType to, DType from, Operand value);

/* A register to assign to; and the present value of anything, safe from later assignments. */
Operand code_variable(Coder *c, Operand initial);
void code_assign(Coder *c, Operand variable, Operand value);
Operand code_snapshot(Coder *c, Operand value);

/* Code that is not always reached lies in a scope, outside which its results are not reused. */
void code_enter(Coder *c);
void code_leave(Coder *c);

typedef struct {
    bool open, is_real; /* the body is to be written; it is not just written in line */
    Operand index, end, step, head, next, exit;
    DType type;
} CodeBlock;

/* `end` and `step` must not change in the loop. A loop that is `jumped` out of keeps its labels. */
CodeBlock code_loop(Coder *c, DType type, Operand start, Operand end, Operand step, bool jumped);
CodeBlock code_branch(Coder *c, Operand condition, bool wanted);
CodeBlock code_function(Coder *c);
void code_close(Coder *c, CodeBlock *block);

/* The C statement after one of these writes the body. It does not run if the body never would, and
 * must not be left by break or return. CODE_FOR counts an s64 up from `start`, as NAME.index. */
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a name to declare
#define CODE_BLOCK(c, name, opening) for (CodeBlock name = opening; name.open; code_close(c, &name))
// NOLINTEND(bugprone-macro-parentheses)
#define CODE_FOR(c, name, start, end, step) \
    CODE_BLOCK (c, name, code_loop(c, DT_S64, start, end, step, false))
#define CODE_NAME(line) CODE_JOIN(block_, line)
#define CODE_JOIN(a, b) a##b
#define CODE_IF(c, condition) CODE_BLOCK (c, CODE_NAME(__LINE__), code_branch(c, condition, true))
#define CODE_UNLESS(c, condition) \
    CODE_BLOCK (c, CODE_NAME(__LINE__), code_branch(c, condition, false))
#define CODE_VECTOR_FUNCTION(c) CODE_BLOCK (c, CODE_NAME(__LINE__), code_function(c))

/* An error finding at run time; `rule` is a word of the report instruction, such as
 * "illegal_operand", and each {} in the text takes the next value. */
void code_report(Coder *c, const char *rule, const char *text, Operand x, Operand y);

#endif
