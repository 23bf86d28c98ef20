// The number types that C++ lacks: half, bfloat16_t and int4b_t. Host code may use them too.
#pragma once

#include <type_traits>

#include "glasscore/abi/floats.h"
#include "glasscore/support.h"

namespace glasscore {

// The only conversion out is to float, so that overloads such as std::abs and << have one best match.
template <typename Self, DType format>
class Float16 {
    template <typename T>
    using IfNumber = std::enable_if_t<std::is_arithmetic_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, int>)>;
    template <typename T>
    using IfSelf = std::enable_if_t<std::is_same_v<T, Self>, T>;

public:
    Float16() = default;

    template <typename T, typename = IfNumber<T>>
    constexpr Float16(T value) : bits_(Encode(value))
    {
    }
    template <typename Other, DType other, typename = std::enable_if_t<other != format>>
    constexpr Float16(Float16<Other, other> value) : bits_(Encode(static_cast<float>(value)))
    {
    }
    template <typename T>
    constexpr explicit Float16(Narrow<T> value) : bits_(Encode(static_cast<T>(value)))
    {
    }

    constexpr operator float() const { return Decode(bits_); }
    operator float() const volatile { return Decode(bits_); }

    static constexpr Self FromBits(uint16_t bits) { return __builtin_bit_cast(Self, bits); }
    constexpr uint16_t Bits() const { return bits_; }
    uint16_t Bits() const volatile { return bits_; }
    constexpr float ToFloat() const { return Decode(bits_); }

    // Two of a kind give that kind; with any other number the builtin operators work in float or double.
    template <typename T>
    constexpr IfSelf<T> operator+(T other) const
    {
        return ToFloat() + other.ToFloat();
    }
    template <typename T>
    constexpr IfSelf<T> operator-(T other) const
    {
        return ToFloat() - other.ToFloat();
    }
    template <typename T>
    constexpr IfSelf<T> operator*(T other) const
    {
        return ToFloat() * other.ToFloat();
    }
    template <typename T>
    constexpr IfSelf<T> operator/(T other) const
    {
        return ToFloat() / other.ToFloat();
    }
    constexpr Self operator+() const { return FromBits(bits_); }
    constexpr Self operator-() const { return FromBits(bits_ ^ 0x8000U); }

    constexpr Self& operator+=(double other) { return Become(ToFloat() + other); }
    constexpr Self& operator-=(double other) { return Become(ToFloat() - other); }
    constexpr Self& operator*=(double other) { return Become(ToFloat() * other); }
    constexpr Self& operator/=(double other) { return Become(ToFloat() / other); }
    constexpr Self& operator++() { return *this += 1; }
    constexpr Self& operator--() { return *this -= 1; }
    constexpr Self operator++(int) { return Step(1); }
    constexpr Self operator--(int) { return Step(-1); }

private:
    template <typename T>
    static constexpr uint16_t Encode(T value)
    {
        if constexpr (std::is_same_v<T, float> || sizeof(T) < sizeof(float)) {
            const auto exact = static_cast<float>(value);
            return format == DType::Half ? FloatToHalfBits(exact) : FloatToBFloat16Bits(exact);
        } else {
            return Encode(RoundToOddFloat(static_cast<long double>(value)));
        }
    }
    static constexpr float Decode(uint16_t bits)
    {
        return format == DType::Half ? HalfBitsToFloat(bits) : BFloat16BitsToFloat(bits);
    }
    constexpr Self& Become(double value)
    {
        bits_ = Encode(value);
        return static_cast<Self&>(*this);
    }
    constexpr Self Step(int by)
    {
        const Self before = FromBits(bits_);
        *this += by;
        return before;
    }

protected:
    uint16_t bits_;
};

}  // namespace glasscore

// These are classes, not aliases, so that messages and kernels' names spell them as users do. The members for
// volatile values cannot be inherited, and are templates so that the classes stay trivially copyable.
struct half : glasscore::Float16<half, glasscore::DType::Half> {
    using Float16::Float16;
    half() = default;
    template <typename T, typename = std::enable_if_t<std::is_same_v<T, half>>>
    half(const volatile T& other) : half(FromBits(other.Bits()))
    {
    }
    template <typename = void>
    void operator=(half other) volatile  // NOLINT(*-assign*)
    {
        bits_ = other.bits_;
    }
};

struct bfloat16_t : glasscore::Float16<bfloat16_t, glasscore::DType::BFloat16> {
    using Float16::Float16;
    bfloat16_t() = default;
    template <typename T, typename = std::enable_if_t<std::is_same_v<T, bfloat16_t>>>
    bfloat16_t(const volatile T& other) : bfloat16_t(FromBits(other.Bits()))
    {
    }
    template <typename = void>
    void operator=(bfloat16_t other) volatile  // NOLINT(*-assign*)
    {
        bits_ = other.bits_;
    }
};

// In a tensor two of these share a byte, the first in its low bits.
struct int4b_t {
    int4b_t() = default;
    constexpr int4b_t(int value) : storage(static_cast<uint8_t>(value & 0xF)) {}
    constexpr operator int() const { return ((storage & 0xF) ^ 8) - 8; }

    uint8_t storage;
};

using float16_t = half;
using float32_t = float;

namespace AscendC {
using ::int4b_t;
}

namespace glasscore {

GLASSCORE_TYPE_OF(half, Half);
GLASSCORE_TYPE_OF(bfloat16_t, BFloat16);
GLASSCORE_TYPE_OF(int4b_t, Int4);

// The bytes of a scalar, zero-extended: how the runtime takes a value of any type.
template <typename T>
constexpr uint64_t BitsOfValue(T value)
{
    if constexpr (sizeof(T) == 1) {
        return __builtin_bit_cast(uint8_t, value);
    } else if constexpr (sizeof(T) == 2) {
        return __builtin_bit_cast(uint16_t, value);
    } else if constexpr (sizeof(T) == 4) {
        return __builtin_bit_cast(uint32_t, value);
    } else {
        return __builtin_bit_cast(uint64_t, value);
    }
}

// The inverse of BitsOfValue.
template <typename T>
constexpr T ValueOfBits(uint64_t bits)
{
    if constexpr (sizeof(T) == 1) {
        return __builtin_bit_cast(T, static_cast<uint8_t>(bits));
    } else if constexpr (sizeof(T) == 2) {
        return __builtin_bit_cast(T, static_cast<uint16_t>(bits));
    } else if constexpr (sizeof(T) == 4) {
        return __builtin_bit_cast(T, static_cast<uint32_t>(bits));
    } else {
        return __builtin_bit_cast(T, bits);
    }
}

}  // namespace glasscore
