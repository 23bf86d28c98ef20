// The registers in which reductions leave a result for the scalar unit.
#pragma once

#include "units/reduce/tree.h"

namespace glasscore {

struct ResultRegister {
    IndexedBits bits{};
    DType type = DType::Other;  // Other until an instruction sets it
    Site site = Site::None();
    const char* api = nullptr;
    bool unwritten = false;  // The result rests on lanes that nothing wrote

    void Begin(const Op& op, DType element) { *this = {{}, element, op.site, op.name, false}; }
};

struct ReduceRegisters : CoreState {
    ResultRegister sum;
    ResultRegister extreme;
};

// The highest or lowest of the repeats' results, and its position in a source whose repeats start `repeatLanes` apart.
IndexedBits ExtremeOf(const Tree& tree, const float* results, const uint8_t* packed, uint32_t repeatLanes);

}  // namespace glasscore
