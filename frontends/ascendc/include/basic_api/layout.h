/* layout.h - Layout, which maps coordinates to offsets, and TensorTrait, which puts one in the type
 * of a tensor. Shapes, strides and coordinates are nested tuples of numbers or of Std::Int. */
#ifndef ASCSIM_BASIC_API_LAYOUT_H
#define ASCSIM_BASIC_API_LAYOUT_H

#include "types.h"

namespace ascsim {

template <typename T> inline constexpr bool is_static = std::is_empty_v<T>;
template <typename... Types>
inline constexpr bool is_static<Std::tuple<Types...>> = (is_static<Types> && ...);

template <typename T> constexpr auto product_of(const T &shape)
{
    if constexpr (__is_same(T, Std::tuple<>))
        return Std::Int<1>();
    else if constexpr (Std::is_tuple_v<T>)
        return product_of(shape.first) * product_of(shape.rest);
    else
        return shape;
}

/* The elements that a layout spans. Of nested dimensions, the last is the outermost. */
template <typename T, typename U> constexpr uint32_t span_of(const T &shape, const U &stride)
{
    if constexpr (!Std::is_tuple_v<T>) {
        return shape * stride;
    } else if constexpr (Std::tuple_size_v<T> == 0) {
        return 0;
    } else if constexpr (Std::is_tuple_v<decltype(shape.first)>) {
        constexpr size_t last = Std::tuple_size_v<decltype(shape.first)> - 1;
        return Std::max(span_of(Std::get<last>(shape.first), Std::get<last>(stride.first)),
                        span_of(shape.rest, stride.rest));
    } else {
        return Std::max(span_of(shape.first, stride.first), span_of(shape.rest, stride.rest));
    }
}

} // namespace ascsim

namespace AscendC {

#define ASCSIM_TUPLE(Name)                                                                   \
    template <typename... Types> using Name = Std::tuple<Types...>;                          \
    template <typename... Types> constexpr Name<Types...> Make##Name(const Types &...values) \
    {                                                                                        \
        return {values...};                                                                  \
    }
ASCSIM_TUPLE(Shape)
ASCSIM_TUPLE(Stride)
ASCSIM_TUPLE(Coord)
#undef ASCSIM_TUPLE

/* A single number for several dimensions counts through them, the first fastest. */
template <typename C, typename T, typename U>
constexpr auto Crd2Idx(const C &coord, const T &shape, const U &stride)
{
    if constexpr (!Std::is_tuple_v<T>) {
        return coord * stride;
    } else if constexpr (Std::is_tuple_v<C>) {
        static_assert(Std::tuple_size_v<C> == Std::tuple_size_v<T>, "the ranks differ");
        if constexpr (Std::tuple_size_v<T> == 1)
            return Crd2Idx(coord.first, shape.first, stride.first);
        else
            return Crd2Idx(coord.first, shape.first, stride.first) +
                   Crd2Idx(coord.rest, shape.rest, stride.rest);
    } else if constexpr (Std::tuple_size_v<T> == 1) {
        return Crd2Idx(coord, shape.first, stride.first);
    } else {
        auto inner = ascsim::product_of(shape.first);
        return Crd2Idx(coord % inner, shape.first, stride.first) +
               Crd2Idx(coord / inner, shape.rest, stride.rest);
    }
}

template <typename T, typename U> class Layout {
    template <size_t... Index, typename Tuple> static constexpr decltype(auto) Pick(Tuple &all)
    {
        if constexpr (sizeof...(Index) == 0)
            return all;
        else
            return Std::make_tuple(Std::get<Index>(all)...);
    }

    T shape_;
    U stride_;

public:
    static constexpr size_t size =
        ascsim::is_static<T> && ascsim::is_static<U> ? ascsim::span_of(T(), U()) : 0;

    constexpr Layout(const T &shape = {}, const U &stride = {}) : shape_(shape), stride_(stride) {}

    constexpr uint32_t GetSize() const { return ascsim::span_of(shape_, stride_); }
    constexpr Layout &layout() { return *this; }
    constexpr const Layout &layout() const { return *this; }

    /* All dimensions, or those named. */
    template <size_t... I> constexpr decltype(auto) GetShape() { return Pick<I...>(shape_); }
    template <size_t... I> constexpr decltype(auto) GetShape() const { return Pick<I...>(shape_); }
    template <size_t... I> constexpr decltype(auto) GetStride() { return Pick<I...>(stride_); }
    template <size_t... I> constexpr decltype(auto) GetStride() const
    {
        return Pick<I...>(stride_);
    }

    template <typename C> constexpr auto operator()(const C &coord) const
    {
        return Crd2Idx(coord, shape_, stride_);
    }
};

template <typename T, typename U> constexpr Layout<T, U> MakeLayout(const T &shape, const U &stride)
{
    return {shape, stride};
}

template <typename C, typename T, typename U>
constexpr auto Crd2Idx(const C &coord, const Layout<T, U> &layout)
{
    return layout(coord);
}

template <typename T> struct is_layout : Std::false_type {};
template <typename T, typename U> struct is_layout<Layout<T, U>> : Std::true_type {};
template <typename T> inline constexpr bool is_layout_v = is_layout<T>::value;

template <typename T, TPosition Position = TPosition::GM,
          typename LayoutType = Layout<Shape<>, Stride<>>>
struct TensorTrait {
    using LiteType = T;
    using LiteLayoutType = LayoutType;
    static constexpr TPosition tPos = Position;

    constexpr TensorTrait(const LayoutType &layout = {}) : layout_(layout) {}

    constexpr LayoutType &GetLayout() { return layout_; }
    constexpr const LayoutType &GetLayout() const { return layout_; }
    constexpr void SetLayout(const LayoutType &layout) { layout_ = layout; }
    constexpr auto GetShape() const { return layout_.GetShape(); }
    constexpr auto GetStride() const { return layout_.GetStride(); }

private:
    LayoutType layout_;
};

template <typename T, TPosition Position, typename LayoutType>
constexpr TensorTrait<T, Position, LayoutType> MakeTensorTrait(const LayoutType &layout)
{
    return layout;
}

/* Of a TensorTrait, or of a tensor that has one. */
template <typename T>
using GetLayoutType = Std::remove_cvref_t<decltype(Std::declval<T>().GetLayout())>;
template <typename T> using GetShapeType = decltype(Std::declval<T>().GetShape());
template <typename T> using GetStrideType = decltype(Std::declval<T>().GetStride());

template <typename T> inline constexpr bool is_tensorTrait_v = !__is_same(PrimT<T>, T);
template <typename T> struct is_tensorTrait : Std::bool_constant<is_tensorTrait_v<T>> {};

} // namespace AscendC

#endif
