// Hands out the UB that a high-level function keeps its intermediate values in.
#pragma once

#include "glasscore/abi/library.h"
#include "library/toolkit/steps.h"

namespace glasscore::library {

// A copy hands out the same bytes again, so pass one by value to a helper whose spans die with it.
class Workspace {
public:
    Workspace(const Steps& steps, TmpBuffer tmp);

    uint32_t Left() const { return rest_.count; }

    // Starts at a block, and takes whole blocks. Stops the core with `capacity-exceeded` if too little is left.
    Span Take(DType type, uint32_t count);

    // How many of `total` items to work on at once, if each takes `bytesEach` and `fixedBytes` are needed besides:
    // a multiple of `unit`, and at least `unit`, or the core stops as for Take.
    uint32_t Fit(uint32_t total, uint64_t bytesEach, uint32_t unit = 1, uint64_t fixedBytes = 0) const;

    // Reports an operand that shares bytes with what has been taken so far.
    bool Apart(const char* name, Span operand) const;

private:
    void Require(uint64_t bytes) const;

    const Steps* steps_;
    bool given_;
    Span all_;
    Span rest_;
};

}  // namespace glasscore::library
