// What the high-level functions have in common.
#pragma once

#include "glasscore/abi/types.h"

namespace glasscore {

// Where a call keeps its intermediate values: in the user's sharedTmpBuffer or, by default, in unallocated UB.
struct TmpBuffer {
    constexpr TmpBuffer() = default;
    constexpr TmpBuffer(Local shared) : tensor(shared), given(true) {}

    Local tensor;
    bool given = false;
};

}  // namespace glasscore
