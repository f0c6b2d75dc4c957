#include "frontends/tile/linear.h"

#include "frontends/tile/walk.h"

/* Chains of `let`s can stand for huge expressions; past this many nodes they are left opaque. */
enum { MAX_STEPS = 2000 };

typedef struct {
    const TileKernel *k;
    unsigned steps;
} Summing;

static int64_t times(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static int64_t plus(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static void add_term(const TileKernel *k, Linear *sum, Term term)
{
    vec_each (known, &sum->terms) {
        if (expr_equal(known->atom, term.atom)) {
            known->factor = plus(known->factor, term.factor);
            if (known->factor == 0)
                *known = sum->terms.at[--sum->terms.len];
            return;
        }
    }
    if (term.factor != 0)
        vec_push(k->pool, &sum->terms, term);
}

static void add_scaled(const TileKernel *k, Linear *sum, const Linear *more, int64_t factor)
{
    sum->constant = plus(sum->constant, times(more->constant, factor));
    vec_each (term, &more->terms)
        add_term(k, sum, (Term){term->atom, times(term->factor, factor)});
}

bool linear_divide(Linear *sum, int64_t divisor)
{
    bool exact = divisor > 0 && sum->constant % divisor == 0;
    vec_each (term, &sum->terms)
        exact = exact && term->factor % divisor == 0;
    if (!exact)
        return false;
    sum->constant /= divisor;
    vec_each (term, &sum->terms)
        term->factor /= divisor;
    return true;
}

static Linear sum_of(Summing *s, const Expr *expr);

static bool sum_of_binary(Summing *s, const Expr *expr, Linear *sum)
{
    Linear a = sum_of(s, expr->args.at[0]), b = sum_of(s, expr->args.at[1]);
    if (expr->op == OP_add || expr->op == OP_sub) {
        add_scaled(s->k, sum, &a, 1);
        add_scaled(s->k, sum, &b, expr->op == OP_add ? 1 : -1);
    } else if (expr->op == OP_mul && (a.terms.len == 0 || b.terms.len == 0)) {
        add_scaled(s->k, sum, a.terms.len ? &a : &b, a.terms.len ? b.constant : a.constant);
    } else if (expr->op == OP_div && b.terms.len == 0 && linear_divide(&a, b.constant)) {
        *sum = a;
    } else {
        return false;
    }
    return true;
}

static Linear sum_of(Summing *s, const Expr *expr)
{
    Linear sum = {0};
    if (expr_is_number(expr, &sum.constant))
        return sum;
    if (!dtype_is_float(expr->type) && s->steps++ < MAX_STEPS) {
        const Expr *first = expr->kind == EXPR_OP && expr->args.len ? expr->args.at[0] : NULL;
        if (expr->var && expr->var->value && expr_is_pure(expr->var->value))
            return sum_of(s, expr->var->value);
        if (first && expr->op == OP_cvt && !dtype_is_float(first->type) &&
            dtypes[expr->type].bits >= 32)
            return sum_of(s, first);
        bool is_linear =
            expr->op == OP_add || expr->op == OP_sub || expr->op == OP_mul || expr->op == OP_div;
        if (first && is_linear && sum_of_binary(s, expr, &sum))
            return sum;
    }
    add_term(s->k, &sum, (Term){expr, 1});
    return sum;
}

Linear linear_of(const TileKernel *k, const Expr *expr)
{
    return sum_of(&(Summing){k, 0}, expr);
}

const Expr *linear_expr(const TileKernel *k, const Linear *sum)
{
    const Expr *expr = expr_int(k, 0);
    vec_each (term, &sum->terms)
        expr = OP(k, add, expr, OP_INT(k, mul, expr_cast(k, DT_S64, term->atom), term->factor));
    return OP_INT(k, add, expr, sum->constant);
}

bool linear_is_number(const TileKernel *k, const Expr *expr, int64_t *value)
{
    Linear sum = linear_of(k, expr);
    *value = sum.constant;
    return sum.terms.len == 0;
}

bool linear_in(const TileKernel *k, const Expr *expr, const Var *var, int64_t *factor)
{
    Linear sum = linear_of(k, expr);
    *factor = 0;
    vec_each (term, &sum.terms) {
        if (term->atom->var == var)
            *factor = term->factor;
        else if (expr_depends_on(k, term->atom, var))
            return false;
    }
    return true;
}

bool expr_depends_on(const TileKernel *k, const Expr *expr, const Var *var)
{
    Exprs pending = expr_nodes(k, expr);
    Map seen = {.pool = k->pool};
    while (pending.len > 0) {
        const Var *used = pending.at[--pending.len]->var;
        if (used == var)
            return true;
        if (!used || !used->value || (*map_slot(&seen, &used->id, sizeof used->id))++)
            continue;
        Exprs more = expr_nodes(k, used->value);
        vec_each (node, &more)
            vec_push(k->pool, &pending, *node);
    }
    return false;
}
