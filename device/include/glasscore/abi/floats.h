// Conversions to and from the 16-bit floating-point formats, rounding to nearest with ties to even.
#pragma once

#include <stdint.h>

namespace glasscore {

constexpr uint32_t FloatToBits(float value) { return __builtin_bit_cast(uint32_t, value); }
constexpr float BitsToFloat(uint32_t bits) { return __builtin_bit_cast(float, bits); }

constexpr float HalfBitsToFloat(uint16_t bits)
{
    const uint32_t sign = (bits & 0x8000U) << 16;
    const uint32_t magnitude = bits & 0x7FFFU;
    if (magnitude >= 0x7C00U) return BitsToFloat(sign | 0x7F800000U | magnitude << 13);
    if (magnitude >= 0x0400U) return BitsToFloat(sign | ((magnitude << 13) + 0x38000000U));
    return BitsToFloat(sign | FloatToBits(static_cast<float>(magnitude) * 0x1p-24F));
}

constexpr uint16_t FloatToHalfBits(float value)
{
    const uint32_t bits = FloatToBits(value);
    const uint32_t magnitude = bits & 0x7FFFFFFFU;
    uint32_t result = 0x7C00U;
    if (magnitude > 0x7F800000U) {
        result = 0x7E00U | (magnitude >> 13 & 0x3FFU);
    } else if (magnitude < 0x38800000U) {
        // Beside 0.5 a float's last bit weighs as much as a subnormal half's, so the addition does the rounding.
        result = FloatToBits(BitsToFloat(magnitude) + 0.5F) - FloatToBits(0.5F);
    } else if (magnitude < 0x47800000U) {
        result = (magnitude - 0x38000000U + 0xFFFU + (magnitude >> 13 & 1U)) >> 13;
    }
    return static_cast<uint16_t>((bits >> 16 & 0x8000U) | result);
}

constexpr float BFloat16BitsToFloat(uint16_t bits) { return BitsToFloat(static_cast<uint32_t>(bits) << 16); }

constexpr uint16_t FloatToBFloat16Bits(float value)
{
    const uint32_t bits = FloatToBits(value);
    if ((bits & 0x7FFFFFFFU) > 0x7F800000U) return static_cast<uint16_t>(bits >> 16 | 0x40U);
    return static_cast<uint16_t>((bits + 0x7FFFU + (bits >> 16 & 1U)) >> 16);
}

// A float that rounds to 16 bits just as `value` would: an inexact one gets an odd last bit, so it is never a tie.
constexpr float RoundToOddFloat(long double value)
{
    if (value > __FLT_MAX__) return __builtin_inff();
    if (value < -__FLT_MAX__) return -__builtin_inff();
    const auto nearest = static_cast<float>(value);
    if (!(nearest < value) && !(nearest > value)) return nearest;
    const bool roundedAway = value < 0 ? nearest < value : nearest > value;
    return BitsToFloat((FloatToBits(nearest) - (roundedAway ? 1U : 0U)) | 1U);
}

}  // namespace glasscore
