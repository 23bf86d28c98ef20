// Shapes and strides as nested tuples, and the TensorTrait that carries them in a tensor's type.
#pragma once

#include "glasscore/api/traits.h"

namespace glasscore {

template <typename T>
constexpr auto ProductOf(const T& sizes)
{
    if constexpr (!AscendC::Std::is_tuple_v<T>) {
        return +sizes;
    } else if constexpr (AscendC::Std::tuple_size_v<T> == 0) {
        return 1U;
    } else {
        return ProductOf(sizes.head) * ProductOf(sizes.tail);
    }
}

}  // namespace glasscore

namespace AscendC {

template <typename... Ts>
using Shape = Std::tuple<Ts...>;
template <typename... Ts>
using Stride = Std::tuple<Ts...>;
template <typename... Ts>
using Coord = Std::tuple<Ts...>;

template <typename... Ts>
constexpr Shape<Ts...> MakeShape(const Ts&... t)
{
    return {t...};
}
template <typename... Ts>
constexpr Stride<Ts...> MakeStride(const Ts&... t)
{
    return {t...};
}
template <typename... Ts>
constexpr Coord<Ts...> MakeCoord(const Ts&... t)
{
    return {t...};
}

// A single coordinate over several sizes is spread over them, the first varying fastest.
template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride)
{
    if constexpr (!Std::is_tuple_v<ShapeType>) {
        return coord * stride;
    } else if constexpr (Std::tuple_size_v<ShapeType> == 0) {
        return 0U;
    } else if constexpr (Std::is_tuple_v<CoordType>) {
        return Crd2Idx(coord.head, shape.head, stride.head) + Crd2Idx(coord.tail, shape.tail, stride.tail);
    } else if constexpr (Std::tuple_size_v<ShapeType> == 1) {
        return Crd2Idx(coord, shape.head, stride.head);
    } else {
        const auto size = glasscore::ProductOf(shape.head);
        return Crd2Idx(coord % size, shape.head, stride.head) + Crd2Idx(coord / size, shape.tail, stride.tail);
    }
}

template <typename ShapeType, typename StrideType>
struct Layout {
    constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}

    constexpr Layout& layout() { return *this; }
    constexpr const Layout& layout() const { return *this; }
    constexpr ShapeType& GetShape() { return shape_; }
    constexpr const ShapeType& GetShape() const { return shape_; }
    constexpr StrideType& GetStride() { return stride_; }
    constexpr const StrideType& GetStride() const { return stride_; }

    template <typename CoordType>
    constexpr auto operator()(const CoordType& coord) const
    {
        return Crd2Idx(coord, shape_, stride_);
    }

private:
    ShapeType shape_;
    StrideType stride_;
};

template <typename ShapeType, typename StrideType>
constexpr auto MakeLayout(const ShapeType& shape, const StrideType& stride)
{
    return Layout<ShapeType, StrideType>(shape, stride);
}

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout)
{
    return layout(coord);
}

template <typename T>
struct is_layout : Std::false_type {};
template <typename ShapeType, typename StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {};

template <typename T, TPosition pos = TPosition::GM, typename LayoutType = Layout<Shape<>, Stride<>>>
struct TensorTrait {
    using LiteType = T;
    using LiteLayoutType = LayoutType;
    static constexpr TPosition tPos = pos;

    constexpr TensorTrait(const LayoutType& t = {}) : layout_(t) {}

    constexpr LayoutType& GetLayout() { return layout_; }
    constexpr const LayoutType& GetLayout() const { return layout_; }
    constexpr void SetLayout(const LayoutType& t) { layout_ = t; }

private:
    LayoutType layout_;
};

template <typename T, TPosition pos, typename LayoutType>
constexpr auto MakeTensorTrait(const LayoutType& t)
{
    return TensorTrait<T, pos, LayoutType>(t);
}

template <typename T>
struct is_tensorTrait : Std::false_type {};
template <typename T, TPosition pos, typename LayoutType>
struct is_tensorTrait<TensorTrait<T, pos, LayoutType>> : Std::true_type {};

}  // namespace AscendC

namespace glasscore {

template <typename T, Position pos, typename LayoutType>
struct ElementOf<AscendC::TensorTrait<T, pos, LayoutType>> {
    using Type = T;
    static constexpr uint32_t Count() { return ProductOf(LayoutType().GetShape()); }
};

template <typename T, Position pos, typename LayoutType>
inline constexpr DType kTypeOf<AscendC::TensorTrait<T, pos, LayoutType>> = kTypeOf<T>;

}  // namespace glasscore
