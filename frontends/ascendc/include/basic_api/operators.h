/* operators.h - dst = a + b and the like, which work on the whole of dst. */
#ifndef ASCSIM_BASIC_API_OPERATORS_H
#define ASCSIM_BASIC_API_OPERATORS_H

#include "select.h"

namespace ascsim {

template <typename Operation, typename T> struct Formula {
    const LocalTensor<T> &a, &b;

    template <typename U> __aicore__ void store_in(const LocalTensor<U> &dst) const
    {
        Operation::apply(dst, a, b);
    }
};

} // namespace ascsim

#define ASCSIM_OPERATOR(symbol, Operation, ...)                                          \
    namespace ascsim {                                                                   \
    struct Operation {                                                                   \
        template <typename U, typename T>                                                \
        __aicore__ static void apply(const LocalTensor<U> &dst, const LocalTensor<T> &a, \
                                     const LocalTensor<T> &b)                            \
        {                                                                                \
            __VA_ARGS__;                                                                 \
        }                                                                                \
    };                                                                                   \
    }                                                                                    \
    namespace AscendC {                                                                  \
    template <typename T>                                                                \
    __aicore__ inline ascsim::Formula<ascsim::Operation, T>                              \
    operator symbol(const LocalTensor<T> &a, const LocalTensor<T> &b)                    \
    {                                                                                    \
        return {a, b};                                                                   \
    }                                                                                    \
    }
#define ASCSIM_ARITHMETIC(symbol, Call) \
    ASCSIM_OPERATOR(symbol, Call##Operator, Call(dst, a, b, dst.GetSize()))
#define ASCSIM_BITWISE(symbol, Call) \
    ASCSIM_OPERATOR(symbol, Call##Operator, Call(dst, a, b, dst.GetLength() / sizeof(int16_t)))
#define ASCSIM_RELATION(symbol, Mode) \
    ASCSIM_OPERATOR(symbol, Mode##Operator, Compare(dst, a, b, CMPMODE::Mode, a.GetSize()))

ASCSIM_ARITHMETIC(+, Add)
ASCSIM_ARITHMETIC(-, Sub)
ASCSIM_ARITHMETIC(*, Mul)
ASCSIM_ARITHMETIC(/, Div)
ASCSIM_BITWISE(&, And)
ASCSIM_BITWISE(|, Or)
ASCSIM_RELATION(<, LT)
ASCSIM_RELATION(>, GT)
ASCSIM_RELATION(==, EQ)
ASCSIM_RELATION(<=, LE)
ASCSIM_RELATION(>=, GE)
ASCSIM_RELATION(!=, NE)

#undef ASCSIM_OPERATOR
#undef ASCSIM_ARITHMETIC
#undef ASCSIM_BITWISE
#undef ASCSIM_RELATION

#endif
