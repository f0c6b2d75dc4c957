/* print.c - writes the tile IR as text. */
#include "frontends/tile/text.h"

#include "isa/number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A symbol comes before any other that it starts with. */
const Infix infixes[] = {
    {"<<", OP_shl, 5, false},
    {">>", OP_shr, 5, false},
    {"==", OP_seq, 1, false},
    {"!=", OP_sne, 1, false},
    {"<=", OP_sle, 1, false},
    {">=", OP_sle, 1, true},
    {"<", OP_slt, 1, false},
    {">", OP_slt, 1, true},
    {"|", OP_or, 2, false},
    {"^", OP_xor, 3, false},
    {"&", OP_and, 4, false},
    {"+", OP_add, 6, false},
    {"-", OP_sub, 6, false},
    {"*", OP_mul, 7, false},
    {"/", OP_div, 7, false},
    {"%", OP_rem, 7, false},
    {0},
};

static void put_string(Text *out, const char *string)
{
    text_puts(out, "\"");
    for (const unsigned char *c = (const unsigned char *)string; *c; c++)
        text_printf(out, *c == '"' || *c == '\\' ? "\\%c" : *c < ' ' ? "\\x%02x" : "%c", *c);
    text_puts(out, "\"");
}

static void put_word(Text *out, const char *words, uint64_t index)
{
    int length;
    const char *word = word_at(words, index, &length);
    text_append(out, word, (size_t)length);
}

/* A constant goes without its type where reading it back would give it that type anyway. */
static void put_constant(Text *out, const Expr *expr, DType implied)
{
    int64_t whole;
    bool is_whole = expr_is_number(expr, &whole) && (whole >= 0 || expr->type != DT_U64);
    double real = dtype_is_float(expr->type) ? number_to_double(expr->type, expr->bits) : NAN;
    if (!is_whole && !isfinite(real)) {
        text_printf(out, "bits_%s(0x%" PRIx64 ")", dtypes[expr->type].name, expr->bits);
        return;
    }
    bool bare = expr->type == implied || expr->type == (is_whole ? DT_S64 : DT_F64);
    if (!bare)
        text_printf(out, "%s(", dtypes[expr->type].name);
    size_t start = out->len;
    if (is_whole)
        text_printf(out, "%" PRId64, whole);
    else
        text_printf(out, expr->type == DT_F64 ? "%.17g" : "%.9g", real);
    if (!is_whole && !strpbrk(out->at + start, ".e"))
        text_puts(out, ".0");
    text_puts(out, bare ? "" : ")");
}

static void put_expr(Text *out, const Expr *expr, unsigned level, DType implied);

static void put_value(Text *out, const Expr *expr)
{
    put_expr(out, expr, 0, DT_NONE);
}

static void put_list(Text *out, const char *open, const Exprs *exprs, const char *close)
{
    text_puts(out, open);
    vec_each (expr, exprs) {
        text_puts(out, expr == exprs->at ? "" : ", ");
        put_value(out, *expr);
    }
    text_puts(out, close);
}

static void put_access(Text *out, const Expr *expr)
{
    text_printf(out, "%s%s", expr->kind == EXPR_ADDRESS ? "&" : "", expr->array->name);
    bool whole = expr->kind == EXPR_REGION && expr->args.len == expr->array->shape.len;
    for (size_t d = 0; d < expr->args.len && whole; d++)
        whole = expr_is(expr->args.at[d], 0) &&
                expr_equal(expr->extents.at[d], expr->array->shape.at[d]);
    if (whole)
        return;
    text_puts(out, "[");
    for (size_t d = 0; d < expr->args.len; d++) {
        text_puts(out, d ? ", " : "");
        put_value(out, expr->args.at[d]);
        if (expr->kind == EXPR_REGION) {
            text_puts(out, " +: ");
            put_value(out, expr->extents.at[d]);
        }
    }
    text_puts(out, "]");
}

static void put_op(Text *out, const Expr *expr, unsigned level)
{
    const Infix *infix = infixes;
    while (infix->symbol && (infix->op != expr->op || infix->swaps))
        infix++;
    if (!infix->symbol) {
        bool converts = expr->op == OP_cvt || expr->op == OP_mov;
        text_puts(out, expr->op == OP_mov ? "bits_" : "");
        text_puts(out, converts ? dtypes[expr->type].name : ops[expr->op].name);
        put_list(out, "(", &expr->args, ")");
        return;
    }
    const Expr *a = expr->args.at[0], *b = expr->args.at[1];
    text_puts(out, infix->level < level ? "(" : "");
    put_expr(out, a, infix->level, expr->op == OP_shl || expr->op == OP_shr ? DT_NONE : b->type);
    text_printf(out, " %s ", infix->symbol);
    put_expr(out, b, infix->level + 1, a->kind == EXPR_CONSTANT ? DT_NONE : a->type);
    text_puts(out, infix->level < level ? ")" : "");
}

static void put_expr(Text *out, const Expr *expr, unsigned level, DType implied)
{
    if (expr->kind == EXPR_CONSTANT)
        put_constant(out, expr, implied);
    else if (expr->kind == EXPR_VAR)
        text_puts(out, expr->var->name);
    else if (expr->kind == EXPR_WORD)
        put_string(out, expr->word);
    else if (expr->kind == EXPR_OP)
        put_op(out, expr, level);
    else
        put_access(out, expr);
}

static void put_attrs(Text *out, const Attrs *attrs)
{
    vec_each (attr, attrs) {
        text_printf(out, " %s=", attr->name);
        put_list(out, attr->values.len == 1 ? "" : "[", &attr->values,
                 attr->values.len == 1 ? "" : "]");
    }
}

static void put_array(Text *out, const Array *array)
{
    text_printf(out, "%s %s: ", array->is_param ? "param" : "buffer", array->name);
    put_word(out, SPACE_WORDS, array->space);
    text_printf(out, " %s", dtypes[array->type].name);
    put_list(out, "[", &array->shape, "]");
    if (array->layout != LAYOUT_ND) {
        text_puts(out, " layout=\"");
        put_word(out, LAYOUT_WORDS, array->layout);
        text_puts(out, "\"");
    }
    if (array->strides.len)
        put_list(out, " strides=[", &array->strides, "]");
    if (array->address) {
        text_puts(out, " at=");
        put_value(out, array->address);
    }
    put_attrs(out, &array->attrs);
}

/* Optional operands go by name, unless one that repeats follows them. */
static void put_call(Text *out, const Stmt *call)
{
    TileOperand operand, last = {0};
    if (call->args.len)
        tile_operand(call->op, call->args.len - 1, &last);
    text_printf(out, "%s(", call->op->name);
    const char *separator = "";
    bool by_name = false;
    for (size_t i = 0; i < call->args.len && tile_operand(call->op, i, &operand); i++) {
        by_name |= operand.optional && !last.repeats;
        if (by_name && !call->args.at[i])
            continue;
        text_puts(out, separator);
        if (by_name)
            text_printf(out, "%.*s=", operand.length, operand.name);
        if (call->args.at[i])
            put_value(out, call->args.at[i]);
        else
            text_puts(out, "_");
        separator = ", ";
    }
    text_puts(out, ")");
}

static void put_head(Text *out, const Stmt *stmt)
{
    static const char *const keywords[] = {[STMT_WHILE] = "while ",      [STMT_IF] = "if ",
                                           [STMT_SCOPE] = "scope ",      [STMT_BREAK] = "break",
                                           [STMT_CONTINUE] = "continue", [STMT_RETURN] = "return"};
    const Var *var = stmt->var;
    switch (stmt->kind) {
    case STMT_LET:
        text_printf(out, "%s %s: %s", var->is_mutable ? "var" : "let", var->name,
                    dtypes[var->type].name);
        put_list(out, stmt->args.len ? " = " : "", &stmt->args, "");
        break;
    case STMT_SET:
        text_printf(out, "set %s", var->name);
        put_list(out, " = ", &stmt->args, "");
        break;
    case STMT_BUFFER:
        put_array(out, stmt->array);
        break;
    case STMT_STORE:
        text_puts(out, "set ");
        put_value(out, stmt->args.at[0]);
        text_puts(out, " = ");
        put_value(out, stmt->args.at[1]);
        break;
    case STMT_CALL:
        put_call(out, stmt);
        break;
    case STMT_FOR:
        text_printf(out, "for %s: %s in", var->name, dtypes[var->type].name);
        put_list(out, " ", &stmt->args, "");
        break;
    default:
        text_printf(out, "%s%s", keywords[stmt->kind], stmt->word ? stmt->word : "");
        put_list(out, "", &stmt->args, "");
    }
    put_attrs(out, &stmt->attrs);
}

static void put_loc_number(Text *out, uint32_t loc)
{
    if (loc)
        text_printf(out, " @%" PRIu32, loc);
}

static void put_block(Text *out, const Block *block, int indent)
{
    vec_each (at, block) {
        const Stmt *stmt = *at;
        bool has_body = stmt->kind >= STMT_FOR && stmt->kind <= STMT_SCOPE;
        text_printf(out, "%*s", indent, "");
        put_head(out, stmt);
        put_loc_number(out, stmt->loc);
        text_puts(out, has_body ? " {\n" : "\n");
        put_block(out, &stmt->body, indent + 2);
        if (stmt->other.len)
            text_printf(out, "%*s} else {\n", indent, "");
        put_block(out, &stmt->other, indent + 2);
        if (has_body)
            text_printf(out, "%*s}\n", indent, "");
    }
}

static void put_signature(Text *out, const TileKernel *k)
{
    text_puts(out, "kernel ");
    put_string(out, k->name);
    text_puts(out, " (");
    vec_each (param, &k->params)
        text_printf(out, "%s%s", param == k->params.at ? "" : ", ",
                    param->var ? param->var->name : param->array->name);
    text_printf(out, ") family=\"%s\" language=\"", k->family->name);
    put_word(out, LANGUAGE_WORDS, k->language);
    text_puts(out, "\" kind=\"");
    put_word(out, KERNEL_KIND_WORDS, k->kind);
    text_puts(out, "\"");
    put_attrs(out, &k->attrs);
    text_puts(out, "\n");
}

void tile_print(Text *out, const TileKernel *k)
{
    put_signature(out, k);
    vec_each (param, &k->params)
        if (param->var)
            text_printf(out, "param %s: %s\n", param->var->name, dtypes[param->var->type].name);
    vec_each (param, &k->params) {
        if (param->array) {
            put_array(out, param->array);
            put_loc_number(out, param->array->loc);
            text_puts(out, "\n");
        }
    }
    put_block(out, &k->body, 0);
    vec_each (loc, &k->locs) {
        text_printf(out, "@%td ", loc - k->locs.at + 1);
        put_string(out, loc->file);
        text_printf(out, " %" PRIu32 " %" PRIu32 " ", loc->line, loc->column);
        put_string(out, loc->function);
        text_puts(out, " ");
        put_string(out, loc->text);
        text_puts(out, loc->library ? " library" : "");
        put_loc_number(out, loc->caller);
        text_puts(out, "\n");
    }
}
