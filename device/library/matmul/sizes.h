// The arithmetic of fractals, shared by the host's choice of a tiling and the device's use of it.
#pragma once

#include <algorithm>

#include "machine/sizes.h"

namespace glasscore::matmul {

// Signed here, as every field of a tiling is.
constexpr int64_t kFractalRows = glasscore::kFractalRows;
constexpr int64_t kFractalBytes = glasscore::kFractalBytes;
constexpr int64_t kStripLanes = glasscore::kStripLanes;
constexpr int64_t kSumBytes = glasscore::kSumBytes;

constexpr int64_t kScaleBytes = 8;  // Of one column's quantisation parameter

// The elements in a fractal's row of 32 bytes.
constexpr int64_t C0(int64_t bits) { return int64_t{8} * kBlockBytes / bits; }

// The side of the smallest square of whole fractals, which is what LoadData can transpose.
constexpr int64_t SquareSide(int64_t bits) { return std::max(kFractalRows, C0(bits)); }

}  // namespace glasscore::matmul
