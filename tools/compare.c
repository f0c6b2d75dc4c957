#include "tools/compare.h"

#include "isa/number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static uint64_t element_bits(const Tensor *tensor, uint64_t i)
{
    uint64_t bits = 0;
    memcpy(&bits, tensor->bytes.at + i * dtype_size(tensor->type), dtype_size(tensor->type));
    return bits;
}

static double element(const Tensor *tensor, uint64_t i)
{
    return number_to_double(tensor->type, element_bits(tensor, i));
}

static double tolerance(double given, DType type)
{
    static const double by_type[DT_COUNT] = {
        [DT_F16] = 1e-3, [DT_BF16] = 1e-2, [DT_F32] = 1e-5, [DT_F64] = 1e-12};
    return given >= 0 ? given : by_type[type];
}

static uint64_t integer_element(const Tensor *tensor, uint64_t i)
{
    const TypeInfo *type = &dtypes[tensor->type];
    uint64_t bits = element_bits(tensor, i);
    return type->class == CLASS_SIGNED ? (uint64_t)sign_extend(bits, type->bits) : bits;
}

static const char *element_text(Pool *pool, const Tensor *tensor, uint64_t i)
{
    if (dtype_is_float(tensor->type))
        return format(pool, "%.*g", tensor->type == DT_F64 ? 17 : 9, element(tensor, i));
    return element(tensor, i) < 0 ? format(pool, "%" PRId64, (int64_t)integer_element(tensor, i))
                                  : format(pool, "%" PRIu64, integer_element(tensor, i));
}

static bool matches(const Tensor *actual, const Tensor *expected, uint64_t i, double rtol,
                    double atol)
{
    if (actual->type == expected->type && element_bits(actual, i) == element_bits(expected, i))
        return true;
    double a = element(actual, i), e = element(expected, i);
    /* A double cannot tell large integers apart. */
    if (!dtype_is_float(actual->type) && !dtype_is_float(expected->type) && rtol + atol == 0)
        return a == e && integer_element(actual, i) == integer_element(expected, i);
    return a == e || (isnan(a) && isnan(e)) ||
           (isfinite(e) && fabs(a - e) <= atol + rtol * fabs(e));
}

static const char *index_name(Pool *pool, const Shape *shape, uint64_t i)
{
    const char *name = "";
    for (unsigned d = shape->rank; d-- > 0; i /= shape->dims[d])
        name = format(pool, "%s%" PRIu64 "%s", d ? "," : "", i % shape->dims[d], name);
    return name;
}

DType type_meant(DType held, DType declared)
{
    return declared == DT_BF16 && (held == DT_U16 || held == DT_S16) ? DT_BF16 : held;
}

/* Whichever side is mere bytes takes the type of the other. */
static void reconcile(Tensor *actual, Tensor *expected)
{
    bool same_size = actual->bytes.len == expected->bytes.len;
    expected->type = type_meant(expected->type, actual->type);
    if (!expected->type || (same_size && expected->type == DT_U8))
        expected->type = actual->type;
    else if (same_size && actual->type == DT_U8)
        *actual = (Tensor){0, expected->type, expected->shape, FILL_BYTES, actual->bytes};
}

const char *tensor_difference(Pool *pool, const Options *options, const char *name, Tensor actual,
                              Tensor expected)
{
    reconcile(&actual, &expected);
    uint64_t count = actual.bytes.len / dtype_size(actual.type), wrong = 0, first = 0;
    if (expected.bytes.len != count * dtype_size(expected.type))
        return format(pool, "%s has %" PRIu64 " elements of %s, and %.15g were expected", name,
                      count, dtypes[actual.type].name,
                      (double)expected.bytes.len / dtype_size(expected.type));
    double rtol = tolerance(options->rtol, actual.type),
           atol = tolerance(options->atol, actual.type);
    for (uint64_t i = 0; i < count; i++)
        if (!matches(&actual, &expected, i, rtol, atol) && wrong++ == 0)
            first = i;
    if (wrong == 0)
        return NULL;
    return format(pool,
                  "%" PRIu64 " of the %" PRIu64 " elements of %s differ (rtol %g, atol %g); "
                  "%s[%s] is %s, not %s",
                  wrong, count, name, rtol, atol, name, index_name(pool, &actual.shape, first),
                  element_text(pool, &actual, first), element_text(pool, &expected, first));
}

uint64_t tensor_changes(Text *out, const char *name, Tensor usual, const uint8_t *changed)
{
    Tensor other = usual;
    other.bytes.at = changed;
    uint64_t size = usual.bytes.len / dtype_size(usual.type), count = 0, first = 0, last = 0,
             worst = 0;
    double most = -1;
    for (uint64_t i = 0; i < size; i++) {
        if (element_bits(&usual, i) == element_bits(&other, i))
            continue;
        first = count++ ? first : i;
        last = i;
        double by = fabs(element(&usual, i) - element(&other, i));
        if ((isnan(by) ? INFINITY : by) > most) {
            most = isnan(by) ? INFINITY : by;
            worst = i;
        }
    }
    Pool *pool = pool_new(out->pool);
    text_printf(out, "%" PRIu64 " of the %" PRIu64 " elements of %s change%s", count, size, name,
                count == 1 ? "s" : "");
    if (count > 1 && last - first + 1 < size)
        text_printf(out, ", from [%s] to [%s],", index_name(pool, &usual.shape, first),
                    index_name(pool, &usual.shape, last));
    text_printf(out, " by %s%.3g: %s[%s] is %s, not %s", count > 1 ? "up to " : "", most, name,
                index_name(pool, &usual.shape, worst), element_text(pool, &other, worst),
                element_text(pool, &usual, worst));
    pool_free(pool);
    return count;
}
