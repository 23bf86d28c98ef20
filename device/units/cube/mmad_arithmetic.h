// What Mmad computes, and which of its sums depend on lanes that nobody wrote.
#pragma once

#include "units/cube/product.h"

namespace glasscore {

// The op's operands are dst, fm, filter, and the bias if the sums start from one.
struct MmadArithmetic {
    enum class Start : uint8_t { Zero, Bias, Sums };
    enum class Inputs : uint8_t { AsGiven, Hf32TiesToEven, Hf32TiesAway };

    ProductShape shape;
    Start start;
    Inputs inputs;
    bool saturates;

    // Gives `op` its compute and its taint. This object must outlive the op.
    void ApplyTo(Op& op) const;
};

}  // namespace glasscore
