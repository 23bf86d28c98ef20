// What can happen to sums on their way out of L0C: ReLU, scaling, and rounding to a narrower type.
#pragma once

#include "units/cube/fractals.h"
#include "units/vector/number_modes.h"

namespace glasscore {

// The quantisation parameters of one column.
struct Scale {
    float factor = 1;
    uint32_t shift = 0;  // If not 0, an integer sum is first shifted right and clamped to 16 bits
    int32_t offset = 0;  // Only for results of 8 bits, as is the sign
    bool isSigned = false;

    // From the 64-bit word that the manual lays out.
    static Scale Decode(uint64_t word);
};

struct Conversion {
    DType from;
    DType to;
    bool relu;
    bool scaled;
    Saturation saturation;

    bool ChangesNothing() const { return from == to && !relu && !scaled; }

    // Converts `rows` rows of `width` lanes, at most 16. If `scaled`, there is a Scale for each column.
    void Run(const Scale* scales, uint64_t rows, uint64_t width, const uint8_t* src, uint8_t* dst) const;

    // A result is unwritten if its sum is, or if its column's bit is set in `unwrittenScales`.
    void Follow(uint32_t unwrittenScales, uint64_t rows, uint64_t width, const uint8_t* src, uint8_t* dst) const;
};

// A bit for each of `count` parameters, of `bytes` each, whose shadow is not clean.
uint32_t UnwrittenScales(const uint8_t* shadow, uint64_t count, uint64_t bytes);

}  // namespace glasscore
