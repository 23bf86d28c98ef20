// How the banks of UB slow a vector instruction.
#pragma once

#include "machine/op.h"
#include "timing/costs.h"

namespace glasscore::timing {

// The cycles that an average repeat needs to reach its operands: 1 if nothing collides.
double AccessCycles(const Op& op, const Costs& costs);

}  // namespace glasscore::timing
