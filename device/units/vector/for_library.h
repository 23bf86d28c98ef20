// Instructions as the high-level functions use them: without the rules that come from the basic API's wrappers.
#pragma once

#include "glasscore/abi/elementwise.h"
#include "machine/core.h"

namespace glasscore {

// The count need not fill its last repeat.
void CompareAnyCount(Core& core, const VectorCall& call, Local dst, const VectorOperand& src0, TensorOrScalar src1,
                     CompareMode mode);

// Mode 1 or 2, leaving the end of UB alone.
void SelectByTensor(Core& core, const VectorCall& call, const VectorOperand& dst, Local selection,
                    const VectorOperand& src0, TensorOrScalar src1);

}  // namespace glasscore
