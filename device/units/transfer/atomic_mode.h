// The register that turns writes to GM into atomic updates.
#pragma once

#include "machine/core.h"

namespace glasscore {

struct AtomicMode : CoreState {
    DType type = DType::Other;  // Other while the mode is off
    Atomic operation = Atomic::Add;
    Site site = Site::None();  // Where it was switched on

    bool On() const { return type != DType::Other; }

    // Makes `op` combine with what its operand 0, in GM, holds. Operand 1 is the new data, of the same packed size.
    void ApplyTo(Core& core, Op& op) const;

    // For an op that makes its data itself: folds `bytes` of `data` into `target`.
    static void Combine(const Op& op, uint8_t* target, const uint8_t* data, uint64_t bytes);

    void OnKernelEnd(Core& core) override;
};

}  // namespace glasscore
