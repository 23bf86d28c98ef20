// Matrix products in float. Each sum takes its terms in order of k with one rounding for each, so every host path,
// and every way of slicing k, gives the same bits.
#pragma once

#include "machine/scratch.h"
#include "units/cube/fractals.h"

namespace glasscore {

struct ProductShape {
    uint64_t rows;    // Whole fractals, or 1
    uint64_t strips;  // Of 16 columns
    uint64_t pitch;   // Lanes along k in whole fractals
    uint64_t depth;   // Those of them that count

    uint64_t SumLanes() const { return rows * strips * kStripLanes; }
};

// From L0A's layout to rows x pitch.
float* UnpackLeft(const ProductShape& shape, DType type, const uint8_t* fractals, Scratch::Scope& scratch);
// From L0B's layout to strips x pitch x 16.
float* UnpackRight(const ProductShape& shape, DType type, const uint8_t* fractals, Scratch::Scope& scratch);

// Adds the product of two unpacked matrices to `sums`, which are strips x rows x 16 as in L0C. To start further along
// k, offset `left` by that many lanes and `right` by 16 times as many. `exact` promises that no product needs rounding.
void MultiplyAdd(const ProductShape& shape, const float* left, const float* right, float* sums, bool exact);

}  // namespace glasscore
