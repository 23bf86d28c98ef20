// Loops over arrays, with the host's widest instructions. Every path gives the same bits.
#pragma once

#include <cstddef>
#include <cstdint>

#include "machine/host_simd.h"

namespace glasscore {

// Of a float's bits.
constexpr uint32_t kMagnitude = 0x7FFFFFFF;
constexpr uint32_t kInfinity = 0x7F800000;

template <typename To, typename From>
To Reinterpret(From value)
{
    static_assert(sizeof(To) == sizeof(From));
    To result;
    __builtin_memcpy(&result, &value, sizeof result);
    return result;
}

// Hosts differ in the NaN that arithmetic gives, so every computed NaN becomes this one: all ones but the sign.
inline float Canonical(float value) { return value != value ? Reinterpret<float>(0x7FFFFFFFU) : value; }

// The arrays must not overlap. Narrowing rounds to nearest, ties to even, and overflows to infinity.
void HalfToFloat(const uint16_t* from, float* to, size_t count);
void FloatToHalf(const float* from, uint16_t* to, size_t count);
void BFloat16ToFloat(const uint16_t* from, float* to, size_t count);

// Rounds each float to the nearest half, in place.
void RoundToHalf(float* values, size_t count);

}  // namespace glasscore
