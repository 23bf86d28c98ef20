// exp and ln from float additions, multiplications and divisions alone, so that every host gives the same bits.
// They have no branches, and vectorise.
#pragma once

#include "units/vector/simd.h"

namespace glasscore {

// ln 2 in two parts. The first has so few digits that its product with an exponent is exact.
constexpr float kLn2High = 0x1.62e4p-1F;
constexpr float kLn2Low = 0x1.7f7d1cp-20F;

inline float PowerOfTwo(int32_t exponent) { return Reinterpret<float>(static_cast<uint32_t>(exponent + 127) << 23); }

// e^x = 2^n e^r with |r| <= ln(2) / 2, where the Taylor series to r^7 is exact to a float's precision. Returns e^r.
inline float SplitExponential(float x, int32_t& exponent)
{
    constexpr float kRounder = 0x1.8p23F;  // Adding it leaves the nearest integer in the low bits
    const float shifted = x * 0x1.715476p0F + kRounder, n = shifted - kRounder;
    const float r = x - n * kLn2High - n * kLn2Low, r2 = r * r;
    const float tail =
        (1.0F / 2 + r * (1.0F / 6)) + r2 * ((1.0F / 24 + r * (1.0F / 120)) + r2 * (1.0F / 720 + r * (1.0F / 5040)));
    exponent = static_cast<int32_t>(Reinterpret<uint32_t>(shifted) - Reinterpret<uint32_t>(kRounder));
    return 1.0F + (r + r2 * tail);
}

inline float Exponential(float x)
{
    const bool vanishes = x < -104.0F;  // Worked apart, since hosts are slow to underflow
    x = vanishes ? 0.0F : x;
    int32_t exponent = 0;
    const float digits = SplitExponential(x > 89.0F ? 89.0F : x, exponent);
    // 2^n itself may be out of range when the result is not.
    const float result = digits * PowerOfTwo(exponent >> 1) * PowerOfTwo(exponent - (exponent >> 1));
    return vanishes ? 0.0F : result;
}

// Up to this size of x, e^x is a normal number, and ModerateExponential gives the same bits as Exponential.
constexpr float kModerateLimit = 87.0F;

inline float ModerateExponential(float x)
{
    int32_t exponent = 0;
    const float digits = SplitExponential(x, exponent);
    return Reinterpret<float>(Reinterpret<uint32_t>(digits) + (static_cast<uint32_t>(exponent) << 23));
}

// x = 2^n (1 + f) with 1 + f between the square roots of 1/2 and 2, and ln(1 + f) = 2 atanh(f / (2 + f)).
inline float Logarithm(float x)
{
    constexpr uint32_t kRootOfHalf = 0x3F3504F3;
    const bool subnormal = x < 0x1p-126F;
    const uint32_t above = Reinterpret<uint32_t>(x * (subnormal ? 0x1p24F : 1.0F)) - kRootOfHalf;
    const float n = static_cast<float>(static_cast<int32_t>(above) >> 23) - (subnormal ? 24.0F : 0.0F);
    const float f = Reinterpret<float>((above & 0x7FFFFF) + kRootOfHalf) - 1.0F;
    const float s = f / (2.0F + f), z = s * s;
    const float tail = z * (2.0F / 3 + z * (2.0F / 5 + z * (2.0F / 7 + z * (2.0F / 9))));
    float result = n * kLn2High + (f - (s * (f - tail) - n * kLn2Low));
    result = x < __builtin_inff() ? result : x;
    result = x == 0.0F ? -__builtin_inff() : result;
    return x < 0.0F ? __builtin_nanf("") : result;
}

}  // namespace glasscore
