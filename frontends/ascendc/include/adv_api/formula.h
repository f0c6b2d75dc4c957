/* formula.h - how the element-wise calls reach their routines in frontends/lib/math_routines.c, and
 * the overloads that most of them have. */
#ifndef ASCSIM_ADV_API_FORMULA_H
#define ASCSIM_ADV_API_FORMULA_H

#include "scratch.h"

namespace ascsim {

/* The 950 works in registers. */
__aicore__ inline Scratch formula_stack()
{
    if constexpr (on_950)
        return {};
    else
        return free_stack();
}

struct Absent {};

/* A scalar that is the first element of a tensor. */
template <typename T> struct FirstOf {
    const LocalTensor<T> &tensor;
};

/* A source as the Argument of frontends/lib/math_routines.h. */
template <typename T> struct Passed {
    using Type = T;
    static constexpr bool is_tensor = false;
    static constexpr unsigned kind = __is_same(T, Absent) ? 0 : 1 << 8 | type_code<T>;
    __aicore__ static uint64_t word(T value) { return kind ? to_bits(value) : 0; }
};

template <typename T> struct Passed<LocalTensor<T>> {
    using Type = T;
    static constexpr bool is_tensor = true;
    static constexpr unsigned kind = 2 << 8 | type_code<T>;
    __aicore__ static uint64_t word(const LocalTensor<T> &tensor) { return at(tensor); }
};

template <typename T> struct Passed<FirstOf<T>> {
    static constexpr unsigned kind = 3 << 8 | type_code<T>;
    __aicore__ static uint64_t word(FirstOf<T> first) { return at(first.tensor); }
};

/* A tensor of T as it is, and a scalar as a T. */
template <typename T, typename Source> __aicore__ inline auto source_of(const Source &source)
{
    if constexpr (Passed<Source>::is_tensor) {
        static_assert(__is_same(Source, LocalTensor<T>), "the operands must have one type");
        return source;
    } else {
        return T(source);
    }
}

/* dst = name(a, b, c), computed in the type Work. */
template <typename Work, typename T, typename A, typename B = Absent, typename C = Absent>
__aicore__ ASCSIM_TRANSPARENT void formula(const char *name, const Scratch &tmp, uint32_t count,
                                           const LocalTensor<T> &dst, const A &a, const B &b = {},
                                           const C &c = {})
{
    routine_in<T, Work>(tmp, name, count, at(dst), Passed<A>::kind, Passed<A>::word(a),
                        Passed<B>::kind, Passed<B>::word(b), Passed<C>::kind, Passed<C>::word(c));
}

} // namespace ascsim

/* Overloads with and without a temporary buffer. `head` and `sources` are lists of parameters in
 * parentheses, and the body knows dst, tmp and count. The second pair works on all of `whole`. */
#define ASCSIM_ITEMS(...) __VA_ARGS__
#define ASCSIM_COUNTED(Name, head, sources, ...)                                                 \
    template <ASCSIM_ITEMS head>                                                                 \
    __aicore__ inline void Name(const LocalTensor<T> &dst, ASCSIM_ITEMS sources,                 \
                                const LocalTensor<uint8_t> &tmp, uint32_t count)                 \
    {                                                                                            \
        __VA_ARGS__;                                                                             \
    }                                                                                            \
    template <ASCSIM_ITEMS head>                                                                 \
    __aicore__ inline void Name(const LocalTensor<T> &dst, ASCSIM_ITEMS sources, uint32_t count) \
    {                                                                                            \
        ascsim::Scratch tmp = ascsim::formula_stack();                                           \
        __VA_ARGS__;                                                                             \
    }
#define ASCSIM_COUNTED_OR_WHOLE(Name, head, sources, whole, ...)                 \
    ASCSIM_COUNTED(Name, head, sources, __VA_ARGS__)                             \
    template <ASCSIM_ITEMS head>                                                 \
    __aicore__ inline void Name(const LocalTensor<T> &dst, ASCSIM_ITEMS sources, \
                                const LocalTensor<uint8_t> &tmp)                 \
    {                                                                            \
        uint32_t count = whole.GetSize();                                        \
        __VA_ARGS__;                                                             \
    }                                                                            \
    template <ASCSIM_ITEMS head>                                                 \
    __aicore__ inline void Name(const LocalTensor<T> &dst, ASCSIM_ITEMS sources) \
    {                                                                            \
        ascsim::Scratch tmp = ascsim::formula_stack();                           \
        uint32_t count = whole.GetSize();                                        \
        __VA_ARGS__;                                                             \
    }

/* The usual lists. No routine here needs to overwrite its source, so isReuseSource is idle. */
#define ASCSIM_USUAL (typename T, bool isReuseSource = false)
#define ASCSIM_X (const LocalTensor<T> &x)
#define ASCSIM_X_Y (const LocalTensor<T> &x, const LocalTensor<T> &y)

/* The usual body. */
#define ASCSIM_IN_FLOAT(Name, routine, ...) \
    ASCSIM_ONLY(Name, T, half, float);      \
    ascsim::formula<float>(routine, tmp, count, dst, __VA_ARGS__)

#endif
