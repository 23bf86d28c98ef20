#include "units/vector/simd.h"

#include <algorithm>

namespace glasscore {
namespace {

constexpr uint32_t kQuiet = 0x00400000;
constexpr uint32_t kRebias = (127 - 15) << 23;

// These two have no branches, so that compilers vectorise them, and treat NaNs as F16C does.
float WidenHalf(uint16_t half)
{
    const uint32_t shifted = (half & 0x7FFFU) << 13;
    const auto subnormal = Reinterpret<uint32_t>(static_cast<float>(half & 0x3FF) * 0x1p-24F);
    uint32_t bits = shifted < 1U << 23 ? subnormal : shifted + kRebias;
    bits |= shifted >= 31U << 23 ? kInfinity : 0;
    bits |= shifted > 31U << 23 ? kQuiet : 0;
    return Reinterpret<float>(bits | (half & 0x8000U) << 16);
}

uint16_t NarrowToHalf(float value)
{
    const auto bits = Reinterpret<uint32_t>(value);
    const uint32_t size = bits & kMagnitude;
    // A float near 0.5 has the spacing of the subnormal halves, so the addition does the rounding.
    const uint32_t subnormal = Reinterpret<uint32_t>(Reinterpret<float>(size) + 0.5F) - Reinterpret<uint32_t>(0.5F);
    const uint32_t normal = std::min((size - kRebias + 0xFFF + (size >> 13 & 1)) >> 13, 0x7C00U);
    uint32_t half = size < kRebias + (1U << 23) ? subnormal : normal;
    half |= size > kInfinity ? 0x200 | (size >> 13 & 0x3FF) : 0;
    return static_cast<uint16_t>(half | (bits >> 16 & 0x8000));
}

#if defined(__x86_64__)
// The builtins, since <immintrin.h> takes longer to compile than all of this unit.
using Floats = float __attribute__((vector_size(32), aligned(1)));
using Halves = short __attribute__((vector_size(16), aligned(1)));

// Each converts whole groups of eight, and returns how many lanes that was.
[[gnu::target("avx2,f16c")]] size_t WidenWithF16c(const uint16_t* from, float* to, size_t count)
{
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
#if defined(__clang__)
        using Stored = __fp16 __attribute__((vector_size(16), aligned(1)));
        *reinterpret_cast<Floats*>(to + i) =
            __builtin_convertvector(*reinterpret_cast<const Stored*>(from + i), Floats);
#else
        *reinterpret_cast<Floats*>(to + i) = __builtin_ia32_vcvtph2ps256(*reinterpret_cast<const Halves*>(from + i));
#endif
    }
    return i;
}

[[gnu::target("avx2,f16c")]] size_t NarrowWithF16c(const float* from, uint16_t* to, size_t count)
{
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        *reinterpret_cast<Halves*>(to + i) = __builtin_ia32_vcvtps2ph256(*reinterpret_cast<const Floats*>(from + i), 0);
    }
    return i;
}
#endif

}  // namespace

void HalfToFloat(const uint16_t* from, float* to, size_t count)
{
    size_t i = 0;
#if defined(__x86_64__)
    if (kHostHasAvx2) i = WidenWithF16c(from, to, count);
#endif
    for (; i < count; i++) to[i] = WidenHalf(from[i]);
}

void FloatToHalf(const float* from, uint16_t* to, size_t count)
{
    size_t i = 0;
#if defined(__x86_64__)
    if (kHostHasAvx2) i = NarrowWithF16c(from, to, count);
#endif
    for (; i < count; i++) to[i] = NarrowToHalf(from[i]);
}

void BFloat16ToFloat(const uint16_t* from, float* to, size_t count)
{
    Vectorized([=] {
        for (size_t i = 0; i < count; i++) to[i] = Reinterpret<float>(uint32_t{from[i]} << 16);
    });
}

void RoundToHalf(float* values, size_t count)
{
    constexpr size_t kChunk = 256;
    uint16_t halves[kChunk];
    for (size_t at = 0; at < count; at += kChunk) {
        const size_t lanes = std::min(kChunk, count - at);
        FloatToHalf(values + at, halves, lanes);
        HalfToFloat(halves, values + at, lanes);
    }
}

}  // namespace glasscore
