// Loops over arrays, with the host's widest instructions. Every path gives the same bits.
#pragma once

#include <cstddef>
#include <cstdint>

// Goes before a loop whose result array is apart from each source, or is exactly that source.
#if defined(__clang__)
#define GLASSCORE_INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#else
#define GLASSCORE_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

namespace glasscore {

#if defined(__x86_64__)
// The host has AVX2 and F16C, and GLASSCORE_PORTABLE, which tests set, is not in the environment.
extern const bool kHostHasAvx2;

template <typename Loop>
[[gnu::target("avx2,f16c"), gnu::flatten]] auto RunWithAvx2(const Loop& loop)
{
    return Loop(loop)();  // A copy, which no store in the loop can alias
}
#endif

// Runs `loop`, a lambda that captures by value, compiled for this host's instructions.
template <typename Loop>
auto Vectorized(Loop loop)
{
#if defined(__x86_64__)
    if (kHostHasAvx2) return RunWithAvx2(loop);
#endif
    return loop();
}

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
void FloatToBFloat16(const float* from, uint16_t* to, size_t count);

// Rounds each float to the nearest half, in place.
void RoundToHalf(float* values, size_t count);

}  // namespace glasscore
