// The CMPMASK register: a comparison's bits, or a scalar or an address for Select.
#pragma once

#include "machine/core.h"

namespace glasscore {

struct CompareMask : CoreState {
    static constexpr uint32_t kBytes = 16;

    CompareMask() { unwritten.fill(0xFF); }

    std::array<uint8_t, kBytes> bits{};
    std::array<uint8_t, kBytes> unwritten{};  // The register is no memory, so it keeps its own shadow
};

inline bool BitAt(const uint8_t* bits, size_t index) { return (bits[index / 8] >> index % 8 & 1U) != 0; }

// Marks part of what `op` has just written to its operand 0 as having no defined value.
void Spoil(Core& core, const Op& op, uint64_t address, uint64_t bytes);

}  // namespace glasscore
