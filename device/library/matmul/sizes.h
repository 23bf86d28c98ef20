// The arithmetic of fractals, shared by the host's choice of a tiling and the device's use of it.
#pragma once

#include <algorithm>
#include <cstdint>

namespace glasscore::matmul {

constexpr int64_t kFractalRows = 16;
constexpr int64_t kAccumulatorBytes = 4;
constexpr int64_t kScaleBytes = 8;  // Of one column's quantisation parameter

constexpr int64_t CeilDiv(int64_t value, int64_t divisor) { return (value + divisor - 1) / divisor; }
constexpr int64_t RoundUp(int64_t value, int64_t unit) { return CeilDiv(value, unit) * unit; }

// The elements in a fractal's row of 32 bytes.
constexpr int64_t C0(int64_t bits) { return 256 / bits; }

// The side of the smallest square of whole fractals, which is what LoadData can transpose.
constexpr int64_t SquareSide(int64_t bits) { return std::max(kFractalRows, C0(bits)); }

}  // namespace glasscore::matmul
