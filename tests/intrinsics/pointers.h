/* pointers.h - the cases of ../ascendc/cases.h, with x, y, z and bits as pointers to UB. */
#ifndef TESTS_INTRINSICS_POINTERS_H
#define TESTS_INTRINSICS_POINTERS_H

#include "../ascendc/cases.h"
#include "c_api/asc_simd.h"

template <typename T> __aicore__ inline __ubuf__ T *pointer(const LocalTensor<T> &tensor)
{
    return (__ubuf__ T *)tensor.GetPhyAddr();
}

#define SOME(name, To, From, written, expected, ...)                                       \
    PART(name##_case, To, From, written, expected, [](auto z, auto x, auto y, auto bits) { \
        asc_init();                                                                        \
        __VA_ARGS__;                                                                       \
    }(pointer(z), pointer(x), pointer(y), pointer(bits)))
#define CONVERTED(name, To, From, expected, ...) SOME(name, To, From, i < N, expected, __VA_ARGS__)
#define FIRST(name, T, expected, ...) CONVERTED(name, T, T, expected, __VA_ARGS__)

/* Of `count` elements of x, from `first`. */
template <typename Value, typename Combine>
double fold(Value x, int first, int count, Combine combine)
{
    double result = x(first);
    for (int i = 1; i < count; i++)
        result = combine(result, x(first + i));
    return result;
}

inline double plus(double a, double b)
{
    return a + b;
}

inline double larger(double a, double b)
{
    return a > b ? a : b;
}

#endif
