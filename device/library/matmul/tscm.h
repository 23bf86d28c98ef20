// A vector core's tensors at TSCM, which lie in the L1 of the cube core that serves it.
#pragma once

#include "machine/core.h"

namespace glasscore::matmul {

// Where the cube core keeps a vector core's tensor at TSCM. Each buffer of L1 has a copy for each vector core.
struct PlacedInL1 {
    Local tensor;
    int64_t bytesFromTop;
};
PlacedInL1 PlaceInL1(Core& core, Local tensor, Site site);

// Has the cube core run a vector core's copy into TSCM. Operand 0 is the destination and operand 1 the source.
void ForwardCopy(Core& core, const Op& op);

}  // namespace glasscore::matmul
