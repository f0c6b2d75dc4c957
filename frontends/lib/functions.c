#include "frontends/lib/functions.h"

#include "frontends/lib/elementary.h"
#include "frontends/lib/evaluate.h"

static Term formula_of(Function function, Term x, Term y, Rounding rounding)
{
    switch (function) {
    case FUNCTION_SILU:
        return logistic(x, x, like(x, -1));
    case FUNCTION_SIN:
        return sine(x);
    case FUNCTION_COS:
        return cosine(x);
    case FUNCTION_ROUND:
        return whole(x, rounding);
    case FUNCTION_POW:
        return power(x, y);
    default:
        return bit_xor(x, y);
    }
}

static Plan plan_of(Coder *c, Function function, DType type, Rounding rounding,
                    const Rows *operands)
{
    Formula f = {c, false};
    DType work = dtype_is_float(type) ? DT_F32 : type;
    Term x = converted(term_source(&f, type, operands[1]), work);
    Term y = converted(term_source(&f, type, operands[2]), work);
    return plan_term(converted(formula_of(function, x, y, rounding), type), false);
}

int64_t function_scratch(Pool *pool, Function function, DType type, int64_t count)
{
    Rows any[3] = {0};
    Plan plan = plan_of(&(Coder){.pool = pool}, function, type, ROUND_RINT, any);
    return plan_scratch(&plan, count);
}

void vec_function(Coder *c, Function function, DType type, Rounding rounding, Grid grid,
                  const Rows *operands, Scratch scratch)
{
    Plan plan = plan_of(c, function, type, rounding, operands);
    evaluate_in_slots(c, &plan, grid, operands[0], scratch);
}

void vec_logistic(Coder *c, DType type, Grid grid, Rows dst, Rows src, Rows numerator)
{
    Formula f = {c, false};
    Term x = term_source(&f, type, src);
    Plan plan = plan_term(logistic(term_source(&f, type, numerator), x, like(x, -1)), true);
    evaluate_in_slots(c, &plan, grid, dst, (Scratch){number(0), number(0)});
}
