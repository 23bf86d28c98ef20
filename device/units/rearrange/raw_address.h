// For instructions that name UB by a number rather than by a tensor.
#pragma once

#include "machine/core.h"

namespace glasscore {

// The tensor that starts at a UB address, bounded by the buffer that holds it, if any does.
Local TensorAt(const Core& core, uint32_t address, DType type);

}  // namespace glasscore
