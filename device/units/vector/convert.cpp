#include "units/vector/convert.h"

#include <cstring>
#include <limits>

#include "units/vector/simd.h"

namespace glasscore {
namespace {

constexpr uint16_t kHalfInfinity = 0x7C00;
constexpr uint16_t kBFloat16Infinity = 0x7F80;
constexpr uint16_t kNaN16 = 0x7FFF;

template <typename To, typename From, typename Function>
void Transform(const void* from, void* to, size_t count, Function function)
{
    Vectorized([=] {
        GLASSCORE_INDEPENDENT_LANES
        for (size_t i = 0; i < count; i++)
            static_cast<To*>(to)[i] = static_cast<To>(function(static_cast<const From*>(from)[i]));
    });
}

// Calls visit with the mode as a compile-time constant.
template <typename Visit>
void WithMode(RoundMode mode, Visit visit)
{
    using Mode = RoundMode;
    switch (mode) {
        case Mode::CAST_FLOOR: return visit(std::integral_constant<Mode, Mode::CAST_FLOOR>());
        case Mode::CAST_CEIL: return visit(std::integral_constant<Mode, Mode::CAST_CEIL>());
        case Mode::CAST_ROUND: return visit(std::integral_constant<Mode, Mode::CAST_ROUND>());
        case Mode::CAST_TRUNC: return visit(std::integral_constant<Mode, Mode::CAST_TRUNC>());
        case Mode::CAST_ODD: return visit(std::integral_constant<Mode, Mode::CAST_ODD>());
        default: return visit(std::integral_constant<Mode, Mode::CAST_RINT>());
    }
}

bool IsNearestEven(RoundMode mode) { return mode == RoundMode::CAST_NONE || mode == RoundMode::CAST_RINT; }

// Drops the low `shift` bits, at least one, of a number's magnitude.
template <typename Bits>
Bits DropBits(RoundMode mode, Bits magnitude, uint32_t shift, bool negative)
{
    const Bits kept = magnitude >> shift, dropped = magnitude - (kept << shift), unit = Bits{1} << shift;
    switch (mode) {
        case RoundMode::CAST_FLOOR: return kept + (negative & (dropped != 0));
        case RoundMode::CAST_CEIL: return kept + (!negative & (dropped != 0));
        case RoundMode::CAST_ROUND: return kept + (2 * dropped >= unit);
        case RoundMode::CAST_TRUNC: return kept;
        case RoundMode::CAST_ODD: return kept | (dropped != 0);
        default: return kept + (2 * dropped + (kept & 1) > unit);
    }
}

uint32_t RoundedHalf(RoundMode mode, uint32_t bits)
{
    constexpr uint32_t kLeastNormal = 113;        // The float exponent of 2^-14
    constexpr uint32_t kBelow65536 = 0x477FFFFF;  // Rounds to the largest half or to infinity, as larger numbers do
    const uint32_t size = std::min(bits & kMagnitude, kBelow65536), exponent = size >> 23;
    const uint32_t digits = (size & 0x7FFFFF) | (exponent != 0 ? 1U << 23 : 0);
    const uint32_t shift = std::min(13 + kLeastNormal - std::min(exponent, kLeastNormal), 26U);
    uint32_t half =
        ((std::max(exponent, kLeastNormal) - kLeastNormal) << 10) + DropBits(mode, digits, shift, bits > kMagnitude);
    half = (bits & kMagnitude) == kInfinity ? kHalfInfinity : half;
    return (bits & kMagnitude) > kInfinity ? kNaN16 : half | (bits >> 16 & 0x8000);
}

uint32_t RoundedBFloat16(RoundMode mode, uint32_t bits)
{
    const uint32_t rounded = DropBits(mode, bits & kMagnitude, 16, bits > kMagnitude) | (bits >> 16 & 0x8000);
    return (bits & kMagnitude) > kInfinity ? kNaN16 : rounded;
}

// Infinity becomes the largest number, and NaN zero.
void Saturate16(void* values, size_t count, uint16_t infinity)
{
    Transform<uint16_t, uint16_t>(values, values, count, [=](uint16_t bits) {
        const auto size = static_cast<uint16_t>(bits & kNaN16);
        return size > infinity ? 0 : bits - (size == infinity);
    });
}

void ToSixteenBits(DType type, RoundMode mode, bool saturates, const float* from, void* to, size_t count)
{
    if (type == DType::Half && IsNearestEven(mode)) {
        FloatToHalf(from, static_cast<uint16_t*>(to), count);
    } else {
        WithMode(mode, [=](auto known) {
            if (type == DType::Half) {
                Transform<uint16_t, uint32_t>(from, to, count, [=](uint32_t bits) { return RoundedHalf(known, bits); });
            } else {
                Transform<uint16_t, uint32_t>(from, to, count,
                                              [=](uint32_t bits) { return RoundedBFloat16(known, bits); });
            }
        });
    }
    if (saturates) Saturate16(to, count, type == DType::Half ? kHalfInfinity : kBFloat16Infinity);
}

float Whole(RoundMode mode, float value)
{
    constexpr float kJustUnderHalf = 0x1.fffffep-2F;
    switch (mode) {
        case RoundMode::CAST_FLOOR: return __builtin_floorf(value);
        case RoundMode::CAST_CEIL: return __builtin_ceilf(value);
        case RoundMode::CAST_ROUND: return __builtin_truncf(value + __builtin_copysignf(kJustUnderHalf, value));
        case RoundMode::CAST_TRUNC: return __builtin_truncf(value);
        default: return __builtin_rintf(value);
    }
}

void RoundToWhole(RoundMode mode, const float* from, void* to, size_t count)
{
    WithMode(mode, [=](auto known) {
        Transform<float, float>(from, to, count, [=](float value) { return Canonical(Whole(known, value)); });
    });
}

// A whole number, clamped to a signed or unsigned integer of `bits` bits.
template <typename Wide, uint32_t bits, bool isSigned>
Wide Clamped(float whole)
{
    constexpr uint64_t kPastMost = uint64_t{1} << (isSigned ? bits - 1 : bits);
    constexpr auto kLimit = static_cast<float>(kPastMost);
    constexpr float kLeast = isSigned ? -kLimit : 0;
    const float inRange = whole < kLimit ? std::max(whole, kLeast) : 0;
    return whole >= kLimit ? static_cast<Wide>(kPastMost - 1) : static_cast<Wide>(inRange);
}

// The low 64 bits of a whole number. Infinity and NaN have none, so they give 0.
uint64_t LowBits(float whole)
{
    return __builtin_fabsf(whole) < 0x1p100F ? static_cast<uint64_t>(static_cast<__int128>(whole)) : 0;
}

template <typename To, uint32_t bits = 8 * sizeof(To)>
void WholesTo(bool saturates, const float* from, void* to, size_t count)
{
    using Wide = std::conditional_t<sizeof(To) == 8, int64_t, int32_t>;
    if (saturates) {
        Transform<To, float>(from, to, count,
                             [](float whole) { return Clamped<Wide, bits, std::is_signed_v<To>>(whole); });
    } else {
        for (size_t i = 0; i < count; i++) static_cast<To*>(to)[i] = static_cast<To>(LowBits(from[i]));
    }
}

void WholesToInt4(bool saturates, const float* from, uint8_t* to, size_t count)
{
    ForEachChunk(count, [=](size_t first, size_t lanes) {
        uint8_t bytes[kChunkLanes];
        WholesTo<int8_t, 4>(saturates, from + first, bytes, lanes);
        for (size_t i = 0; i + 1 < lanes; i += 2)
            to[(first + i) / 2] = static_cast<uint8_t>((bytes[i] & 0xF) | bytes[i + 1] << 4);
    });
}

float IntegerToFloat(RoundMode mode, int64_t value)
{
    const uint64_t size = value < 0 ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
    if (size <= 1U << 24) return static_cast<float>(value);
    const auto shift = static_cast<uint32_t>(64 - 24 - __builtin_clzll(size));
    const auto rounded = static_cast<float>(DropBits(mode, size, shift, value < 0) << shift);
    return value < 0 ? -rounded : rounded;
}

// From int32_t to int16_t, int64_t or float; from int64_t to int32_t or float.
template <typename From, typename Narrower>
void CastWideInteger(DType toType, RoundMode mode, bool saturates, const void* from, void* to, size_t count)
{
    if (toType == DType::Float && !IsNearestEven(mode)) {
        for (size_t i = 0; i < count; i++)
            static_cast<float*>(to)[i] = IntegerToFloat(mode, static_cast<const From*>(from)[i]);
    } else if (toType == DType::Float) {
        Transform<float, From>(from, to, count, [](From value) { return value; });
    } else if (toType == DType::Int64) {
        Transform<int64_t, From>(from, to, count, [](From value) { return value; });
    } else {
        const From least = saturates ? std::numeric_limits<Narrower>::min() : std::numeric_limits<From>::min();
        const From most = ~least;
        Transform<Narrower, From>(from, to, count, [=](From value) { return std::min(std::max(value, least), most); });
    }
}

}  // namespace

void ToFloats(DType type, const void* from, float* to, size_t count)
{
    const auto same = [](auto value) { return value; };
    switch (type) {
        case DType::Half: return HalfToFloat(static_cast<const uint16_t*>(from), to, count);
        case DType::BFloat16: return BFloat16ToFloat(static_cast<const uint16_t*>(from), to, count);
        case DType::Int8: return Transform<float, int8_t>(from, to, count, same);
        case DType::UInt8: return Transform<float, uint8_t>(from, to, count, same);
        case DType::Int16: return Transform<float, int16_t>(from, to, count, same);
        case DType::Int4:
            for (size_t i = 0; i < count; i++) {
                const int nibble = static_cast<const uint8_t*>(from)[i / 2] >> i % 2 * 4 & 0xF;
                to[i] = static_cast<float>((nibble ^ 8) - 8);
            }
            return;
        default: std::memcpy(to, from, count * sizeof(float));
    }
}

float ScalarToFloat(DType type, uint64_t bytes)
{
    float value = 0;
    ToFloats(type, &bytes, &value, 1);
    return value;
}

void FromFloats(DType type, RoundMode mode, Saturation saturation, float* from, void* to, size_t count)
{
    if (type == DType::Half || type == DType::BFloat16)
        return ToSixteenBits(type, mode, saturation.floats, from, to, count);
    if (type == DType::Float) {
        std::memcpy(to, from, count * sizeof(float));
        return;
    }
    RoundToWhole(mode, from, from, count);
    switch (type) {
        case DType::Int4: return WholesToInt4(saturation.integers, from, static_cast<uint8_t*>(to), count);
        case DType::Int8: return WholesTo<int8_t>(saturation.integers, from, to, count);
        case DType::UInt8: return WholesTo<uint8_t>(saturation.integers, from, to, count);
        case DType::Int16: return WholesTo<int16_t>(saturation.integers, from, to, count);
        case DType::Int32: return WholesTo<int32_t>(saturation.integers, from, to, count);
        default: return WholesTo<int64_t>(saturation.integers, from, to, count);
    }
}

void CastLanes(DType fromType, DType toType, RoundMode mode, Saturation saturation, const void* from, void* to,
               size_t count)
{
    if (fromType == DType::Int32)
        return CastWideInteger<int32_t, int16_t>(toType, mode, saturation.integers, from, to, count);
    if (fromType == DType::Int64)
        return CastWideInteger<int64_t, int32_t>(toType, mode, saturation.integers, from, to, count);
    if (fromType == DType::Float) {
        const auto* floats = static_cast<const float*>(from);
        if (toType == DType::Float) return RoundToWhole(mode, floats, to, count);
        if (toType == DType::Half || toType == DType::BFloat16)
            return ToSixteenBits(toType, mode, saturation.floats, floats, to, count);
    }
    if (toType == DType::Float) return ToFloats(fromType, from, static_cast<float*>(to), count);
    alignas(32) float values[kChunkLanes];
    ToFloats(fromType, from, values, count);
    FromFloats(toType, mode, saturation, values, to, count);
}

}  // namespace glasscore
