/* std.h - type traits, tuples and the other parts of AscendC::Std that kernels use. */
#ifndef ASCSIM_BASIC_API_STD_H
#define ASCSIM_BASIC_API_STD_H

#include <type_traits>
#include <utility>

namespace AscendC {

template <typename T, typename U> struct IsSameType : std::is_same<T, U> {};
template <bool Choice, typename T, typename U>
struct Conditional : std::conditional<Choice, T, U> {};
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

using std::add_const, std::add_const_t, std::add_pointer, std::add_pointer_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::decay, std::decay_t, std::declval, std::forward, std::move;
using std::index_sequence, std::make_index_sequence;
using std::is_array, std::is_array_v, std::is_pointer, std::is_pointer_v;
using std::is_base_of, std::is_base_of_v, std::is_convertible, std::is_convertible_v;
using std::is_const, std::is_const_v, std::is_reference, std::is_reference_v;
using std::is_integral, std::is_integral_v, std::is_void, std::is_void_v;
using std::is_same, std::is_same_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t;

template <typename T> using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;

/* Unlike the standard one, this knows half and bfloat16_t. */
template <typename T> struct is_floating_point : bool_constant<__is_floating_point(T)> {};
template <typename T> inline constexpr bool is_floating_point_v = __is_floating_point(T);

template <typename T> constexpr T min(T a, T b)
{
    return b < a ? b : a;
}

template <typename T> constexpr T max(T a, T b)
{
    return a < b ? b : a;
}

template <typename... Types> class tuple {};

template <typename First, typename... Rest> class tuple<First, Rest...> {
public:
    constexpr tuple() = default;
    constexpr tuple(const First &first, const Rest &...rest) : first(first), rest(rest...) {}

    First first{};
    tuple<Rest...> rest;
};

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
