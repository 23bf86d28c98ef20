// What one op of the fixpipe makes of the sums that it reads.
#pragma once

#include "units/cube/conversion.h"

namespace glasscore {

// The op's operands are dst, src, and a scale word for each column if `perColumn`. Both ends hold each matrix as
// strips of columns, each strip row by row; a row-major matrix is one wide strip.
struct FixpipeArithmetic {
    Conversion conversion;
    bool perColumn;
    uint64_t scale;  // Otherwise
    uint64_t matrices;
    uint64_t rows;
    uint64_t columns;  // A multiple of both widths
    uint64_t srcWidth;
    uint64_t dstWidth;

    // Gives `op` its compute and its taint, after any atomic mode. This object must outlive the op.
    void ApplyTo(Op& op) const;
};

}  // namespace glasscore
