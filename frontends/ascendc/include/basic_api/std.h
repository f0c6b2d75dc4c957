/* std.h - type traits, tuples and the other parts of AscendC::Std that kernels use. */
#ifndef ASCSIM_BASIC_API_STD_H
#define ASCSIM_BASIC_API_STD_H

#include <type_traits>
#include <utility>

namespace AscendC {

template <typename T, typename U> struct IsSameType : std::is_same<T, U> {};
template <bool Choice, typename T, typename U>
struct Conditional : std::conditional<Choice, T, U> {};
template <bool First, bool Second, typename T, typename U, typename V, typename W>
struct ConditionalMulti
    : std::conditional<First, std::conditional_t<Second, T, U>, std::conditional_t<Second, V, W>> {
};
template <bool Value> using BoolInst = std::bool_constant<Value>;
using TrueType = std::true_type;
using FalseType = std::false_type;

template <typename... Types> struct Tuple {};

template <typename T, typename... Allowed> constexpr bool SupportType()
{
    return ascsim::is_any<T, Allowed...>;
}

template <typename T, int... Allowed> constexpr bool SupportBytes()
{
    return ((sizeof(T) == Allowed) || ...);
}

template <auto Value, auto... Allowed> constexpr bool SupportEnum()
{
    return ((Value == Allowed) || ...);
}

namespace Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t;
using std::add_pointer, std::add_pointer_t, std::add_volatile, std::add_volatile_t;
using std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::decay, std::decay_t, std::declval, std::forward, std::move;
using std::index_sequence, std::make_index_sequence;
using std::is_array, std::is_array_v, std::is_pointer, std::is_pointer_v;
using std::is_base_of, std::is_base_of_v, std::is_convertible, std::is_convertible_v;
using std::is_class, std::is_class_v, std::is_union, std::is_union_v;
using std::is_const, std::is_const_v, std::is_reference, std::is_reference_v;
using std::is_function, std::is_function_v, std::is_same, std::is_same_v;
using std::is_integral, std::is_integral_v, std::is_void, std::is_void_v;
using std::is_lvalue_reference, std::is_lvalue_reference_v;
using std::is_rvalue_reference, std::is_rvalue_reference_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_extent, std::remove_extent_t, std::remove_volatile, std::remove_volatile_t;
using std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t;

template <typename T> struct remove_cvref : remove_cv<remove_reference_t<T>> {};
template <typename T> using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;

/* Unlike the standard one, this knows half and bfloat16_t. */
template <typename T> struct is_floating_point : bool_constant<__is_floating_point(T)> {};
template <typename T> inline constexpr bool is_floating_point_v = __is_floating_point(T);

template <typename T, typename... Types>
inline constexpr bool is_one_of_v = ascsim::is_any<T, Types...>;
template <typename T, typename... Types>
struct is_one_of : bool_constant<is_one_of_v<T, Types...>> {};
template <typename T, T Value, T... Values>
inline constexpr bool is_one_of_value_v = ((Value == Values) || ...);
template <typename T, T... Values>
struct is_one_of_value : bool_constant<is_one_of_value_v<T, Values...>> {};

/* A number that stays a type through arithmetic. */
template <size_t Value> struct Int : integral_constant<size_t, Value> {};

#define ASCSIM_OPERATOR(symbol)                                                             \
    template <size_t A, size_t B> constexpr Int<A symbol B> operator symbol(Int<A>, Int<B>) \
    {                                                                                       \
        return {};                                                                          \
    }
ASCSIM_OPERATOR(+)
ASCSIM_OPERATOR(-)
ASCSIM_OPERATOR(*)
ASCSIM_OPERATOR(/)
ASCSIM_OPERATOR(%)
#undef ASCSIM_OPERATOR

template <auto Value, typename T, typename = void> struct is_constant : false_type {};
template <auto Value, typename T>
struct is_constant<Value, T, enable_if_t<remove_cvref_t<T>::value == Value>> : true_type {};

using ascsim::builtins::abs, ascsim::builtins::sqrt;

template <typename T, typename U> constexpr auto ceil_division(T a, U b)
{
    return (a + b - 1) / b;
}

template <typename T, typename U> constexpr auto ceil_align(T a, U b)
{
    return ceil_division(a, b) * b;
}

template <typename T, typename U = T> constexpr auto min(T a, U b)
{
    return b < a ? b : a;
}

template <typename T, typename U = T> constexpr auto max(T a, U b)
{
    return a < b ? b : a;
}

template <typename... Types> class tuple {};

template <typename First, typename... Rest> class tuple<First, Rest...> {
public:
    constexpr tuple() : first(), rest() {}
    constexpr tuple(const First &first, const Rest &...rest) : first(first), rest(rest...) {}

    template <typename... Others, typename = enable_if_t<sizeof...(Others) == 1 + sizeof...(Rest)>>
    constexpr tuple(const tuple<Others...> &other) : first(other.first), rest(other.rest)
    {}

    template <typename... Others> constexpr tuple &operator=(const tuple<Others...> &other)
    {
        first = other.first;
        rest = other.rest;
        return *this;
    }

    First first;
    tuple<Rest...> rest;
};

template <typename T> struct is_tuple : false_type {};
template <typename... Types> struct is_tuple<tuple<Types...>> : true_type {};
template <typename T> inline constexpr bool is_tuple_v = is_tuple<remove_cvref_t<T>>::value;

template <typename T> struct tuple_size;
template <typename... Types>
struct tuple_size<tuple<Types...>> : integral_constant<size_t, sizeof...(Types)> {};
template <typename T> inline constexpr size_t tuple_size_v = tuple_size<remove_cv_t<T>>::value;

template <size_t Index, typename T> struct tuple_element;
template <size_t Index, typename... Types> struct tuple_element<Index, tuple<Types...>> {
    using type = __type_pack_element<Index, Types...>;
};

template <typename... Types> constexpr tuple<Types...> make_tuple(Types... values)
{
    return {values...};
}

template <typename... Types> constexpr tuple<Types &...> tie(Types &...variables)
{
    return {variables...};
}

template <typename... Types> constexpr tuple<Types &...> forward_as_tuple(Types &&...values)
{
    return {values...};
}

template <size_t Index, typename T, size_t Size = tuple_size<remove_cvref_t<T>>::value>
constexpr auto &get(T &&values)
{
    static_assert(Index < Size, "the tuple has no such element");
    if constexpr (Index == 0)
        return values.first;
    else
        return Std::get<Index - 1>(values.rest);
}

} // namespace Std
} // namespace AscendC

#endif
