// The loop that computes each VectorOp over arrays.
#pragma once

#include "glasscore/abi/elementwise.h"

namespace glasscore {

// `dst` may be exactly a source. For a scalar kernel `src1` points at the one value.
using LaneKernel = void (*)(void* dst, const void* src0, const void* src1, size_t count);

// The kernel for sources of `type`, or null. That for half works on floats, and leaves the last rounding to its caller.
LaneKernel KernelFor(VectorOp op, DType type, bool scalar);

}  // namespace glasscore
