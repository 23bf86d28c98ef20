// The shape of a fractal, and transposing the squares that fractals make up.
#pragma once

#include "machine/op.h"

namespace glasscore {

constexpr uint64_t kSumFractalLanes = kFractalRows * kStripLanes;

// The fewest fractals that make a square: one above another for 4 and 8 bits, side by side for 32.
constexpr uint64_t FractalsPerSquare(DType type) { return BitsOf(type) == 32 ? 2 : 16 / BitsOf(type); }

// Both squares are consecutive fractals, and they must not overlap.
void TransposeSquare(DType type, const uint8_t* from, uint8_t* to);

// Transposes a matrix of 32-bit lanes whose sides are multiples of 4. Pitches are in lanes.
void TransposeWords(const void* from, uint64_t fromPitch, void* to, uint64_t toPitch, uint64_t rows, uint64_t columns);

}  // namespace glasscore
