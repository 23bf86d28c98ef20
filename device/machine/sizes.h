// The units that every chip measures in, and the arithmetic of whole units.
#pragma once

#include <type_traits>

#include "glasscore/abi/types.h"

namespace glasscore {

constexpr uint32_t kBlockBytes = 32;
constexpr uint32_t kRepeatBytes = 256;
constexpr uint32_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;
// A vector instruction holds each of these in eight bits.
constexpr uint32_t kMaxRepeats = 255;
constexpr uint32_t kMaxRepeatStride = 255;

// Of the scalar unit's data cache.
constexpr uint64_t kCacheLineBytes = 64;
constexpr uint32_t kCacheLines = 512;
// A copy that starts elsewhere than at a multiple of this in GM is slower.
constexpr uint64_t kSectorBytes = 128;

constexpr uint64_t kFractalRows = 16;
constexpr uint64_t kFractalBytes = kFractalRows * kBlockBytes;
// A fractal of L0C has 16 x 16 lanes, whatever their type. A column of them is a "strip".
constexpr uint64_t kStripLanes = 16;
constexpr uint64_t kSumBytes = 4;
// An Mmad of fewer fractals ends before its first sums have reached L0C, so the next one needs a barrier.
constexpr uint64_t kFractalsInFlight = 10;

// 64 bits, signed if T is.
template <typename T>
using Widened = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;

template <typename T>
constexpr Widened<T> CeilDiv(T value, Widened<T> unit)
{
    return (value + unit - 1) / unit;
}

template <typename T>
constexpr Widened<T> RoundUp(T value, Widened<T> unit)
{
    return CeilDiv(value, unit) * unit;
}

constexpr uint64_t RoundUpToBlock(uint64_t bytes) { return RoundUp(bytes, kBlockBytes); }
constexpr uint32_t LanesPerBlock(DType type) { return kBlockBytes * 8 / BitsOf(type); }
constexpr uint32_t LanesPerRepeat(DType type) { return kRepeatBytes * 8 / BitsOf(type); }
constexpr uint64_t BytesOf(DType type, uint64_t count = 1) { return CeilDiv(count * BitsOf(type), 8); }

}  // namespace glasscore
