// The vendor's type traits, and its small copy of the standard library.
#pragma once

#include <type_traits>

#include "glasscore/api/tensor.h"

namespace AscendC {

template <typename T, typename U>
struct IsSameType : std::is_same<T, U> {};

template <bool condition, typename T, typename U>
struct Conditional : std::conditional<condition, T, U> {};

template <typename T>
struct SizeOfBits {
    static constexpr uint32_t value = glasscore::kBitsOf<T>;
};

template <typename T, typename... Allowed>
constexpr bool SupportType()
{
    return (std::is_same_v<T, Allowed> || ...);
}

namespace Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_volatile, std::add_volatile_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t, std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::add_pointer, std::add_pointer_t, std::remove_pointer, std::remove_pointer_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::decay, std::decay_t, std::declval, std::remove_reference, std::remove_reference_t;
using std::is_array, std::is_array_v, std::is_const, std::is_const_v, std::is_void, std::is_void_v;
using std::is_base_of, std::is_base_of_v, std::is_convertible, std::is_convertible_v, std::is_same, std::is_same_v;
using std::is_integral, std::is_integral_v, std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_volatile, std::remove_volatile_t;

template <size_t value>
using Int = integral_constant<size_t, value>;

template <typename T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;

template <typename T>
struct is_floating_point : bool_constant<std::is_floating_point_v<T> || is_same_v<remove_cv_t<T>, half>> {};
template <typename T>
inline constexpr bool is_floating_point_v = is_floating_point<T>::value;

template <typename T, typename... Allowed>
inline constexpr bool is_one_of_v = SupportType<T, Allowed...>();

template <typename T, T... values>
struct integer_sequence {
    using value_type = T;
    static constexpr size_t size() { return sizeof...(values); }
};
template <size_t... values>
using index_sequence = integer_sequence<size_t, values...>;
#if __has_builtin(__make_integer_seq)
template <typename T, T count>
using make_integer_sequence = __make_integer_seq<integer_sequence, T, count>;
#else
template <typename T, T count>
using make_integer_sequence = integer_sequence<T, __integer_pack(count)...>;
#endif
template <size_t count>
using make_index_sequence = make_integer_sequence<size_t, count>;

template <typename... Ts>
struct tuple {};

template <typename T, typename... Ts>
struct tuple<T, Ts...> {
    constexpr tuple() : head(), tail() {}
    constexpr tuple(const T& first, const Ts&... rest) : head(first), tail(rest...) {}

    T head;
    tuple<Ts...> tail;
};

template <typename T>
struct is_tuple : false_type {};
template <typename... Ts>
struct is_tuple<tuple<Ts...>> : true_type {};
template <typename T>
inline constexpr bool is_tuple_v = is_tuple<T>::value;

template <typename T>
struct tuple_size;
template <typename... Ts>
struct tuple_size<tuple<Ts...>> : Int<sizeof...(Ts)> {};
template <typename T>
struct tuple_size<const T> : tuple_size<T> {};
template <typename T>
inline constexpr size_t tuple_size_v = tuple_size<T>::value;

template <size_t index, typename T>
struct tuple_element : tuple_element<index - 1, decltype(T::tail)> {};
template <typename T>
struct tuple_element<0, T> {
    using type = decltype(T::head);
};

template <typename... Ts>
constexpr tuple<decay_t<Ts>...> make_tuple(Ts&&... values)
{
    return tuple<decay_t<Ts>...>(values...);
}

template <size_t index, typename Tuple, typename = enable_if_t<is_tuple_v<remove_cvref_t<Tuple>>>>
constexpr auto& get(Tuple&& values)
{
    if constexpr (index == 0) {
        return values.head;
    } else {
        return get<index - 1>(values.tail);
    }
}

template <typename T, typename U>
constexpr T min(const T src0, const U src1)
{
    static_assert(is_same_v<T, U>, "Std::min takes two values of one type");
    return src0 < src1 ? src0 : src1;
}

template <typename T, typename U>
constexpr T max(const T src0, const U src1)
{
    static_assert(is_same_v<T, U>, "Std::max takes two values of one type");
    return src0 > src1 ? src0 : src1;
}

template <typename T>
constexpr T abs(const T src)
{
    return src > T(0) ? src : static_cast<T>(T(0) - src);
}

template <typename T>
T sqrt(const T src)
{
    if constexpr (is_integral_v<T>) return static_cast<T>(__builtin_sqrtl(src));
    return static_cast<T>(__builtin_sqrtf(src));
}

}  // namespace Std
}  // namespace AscendC
