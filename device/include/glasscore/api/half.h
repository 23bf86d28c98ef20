// The number types that C++ lacks: half, bfloat16_t and int4b_t. Host code may use them too.
#pragma once

#include <type_traits>

#include "glasscore/abi/floats.h"
#include "glasscore/support.h"

namespace glasscore {

// The only conversion out is to float, so that overloads such as std::abs and << have one best match.
template <DType format>
class Float16 {
    template <typename T>
    using IfNumber = std::enable_if_t<std::is_arithmetic_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, int>)>;
    template <typename T>
    using IfSelf = std::enable_if_t<std::is_same_v<T, Float16>, T>;

public:
    Float16() = default;

    template <typename T, typename = IfNumber<T>>
    constexpr Float16(T value) : bits_(Encode(value))
    {
    }
    template <DType other, typename = std::enable_if_t<other != format>>
    constexpr Float16(Float16<other> value) : bits_(Encode(static_cast<float>(value)))
    {
    }
    template <typename T>
    constexpr explicit Float16(Narrow<T> value) : bits_(Encode(static_cast<T>(value)))
    {
    }

    // These two are templates so that the class stays trivially copyable.
    template <typename T, typename = IfSelf<T>>
    Float16(const volatile T& other) : bits_(other.bits_)
    {
    }
    template <typename = void>
    void operator=(Float16 other) volatile  // NOLINT(*-unconventional-assign-operator, *-assignment-signature)
    {
        bits_ = other.bits_;
    }

    constexpr operator float() const { return Decode(bits_); }
    operator float() const volatile { return Decode(bits_); }

    static constexpr Float16 FromBits(uint16_t bits) { return __builtin_bit_cast(Float16, bits); }
    constexpr uint16_t Bits() const { return bits_; }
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
    constexpr Float16 operator+() const { return *this; }
    constexpr Float16 operator-() const { return FromBits(bits_ ^ 0x8000U); }

    constexpr Float16& operator+=(double other) { return *this = Float16(ToFloat() + other); }
    constexpr Float16& operator-=(double other) { return *this = Float16(ToFloat() - other); }
    constexpr Float16& operator*=(double other) { return *this = Float16(ToFloat() * other); }
    constexpr Float16& operator/=(double other) { return *this = Float16(ToFloat() / other); }
    constexpr Float16& operator++() { return *this += 1; }
    constexpr Float16& operator--() { return *this -= 1; }
    constexpr Float16 operator++(int) { return Step(1); }
    constexpr Float16 operator--(int) { return Step(-1); }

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
    constexpr Float16 Step(int by)
    {
        const Float16 before = *this;
        *this += by;
        return before;
    }

    uint16_t bits_;
};

// In a tensor two of these share a byte, the first in its low bits.
struct Int4 {
    Int4() = default;
    constexpr Int4(int value) : storage(static_cast<uint8_t>(value & 0xF)) {}
    constexpr operator int() const { return ((storage & 0xF) ^ 8) - 8; }

    uint8_t storage;
};

GLASSCORE_TYPE_OF(Float16<DType::Half>, Half);
GLASSCORE_TYPE_OF(Float16<DType::BFloat16>, BFloat16);
GLASSCORE_TYPE_OF(Int4, Int4);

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

using half = glasscore::Float16<glasscore::DType::Half>;
using bfloat16_t = glasscore::Float16<glasscore::DType::BFloat16>;
using float16_t = half;
using float32_t = float;
using int4b_t = glasscore::Int4;

namespace AscendC {
using ::int4b_t;
}
