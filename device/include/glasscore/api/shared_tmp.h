// The scratch space that most calls of the high-level library may be given.
#pragma once

#include "glasscore/abi/library.h"
#include "glasscore/api/tensor.h"

namespace glasscore {

// A sharedTmpBuffer parameter. The overloads that lack one pass it empty.
struct SharedTmp : TmpBuffer {
    explicit SharedTmp() = default;
    SharedTmp(const AscendC::LocalTensor<uint8_t>& shared) : TmpBuffer(shared.Ref()) {}
};

}  // namespace glasscore
