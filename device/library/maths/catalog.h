// What each element-wise function computes, in which type, and what the manual allows of its operands.
#pragma once

#include "glasscore/abi/maths_sizes.h"
#include "library/toolkit/formula.h"

namespace glasscore::library {

struct Arguments {
    Value x;
    Value y;
    double parameter;
    uint32_t exponentBits;  // For Power of int32
    bool negativeExponents;
};

// The type that 16-bit floats are computed in.
enum class Precision : uint8_t { Float, Own, FloatIfParameter };

// Whether dst may be a source.
enum class InPlace : uint8_t {
    Allowed,
    Undocumented,  // The manual forbids it, yet a function with scratch space need not suffer from it
    Harmful        // The function has no scratch space, so it must work in dst
};

struct MathsEntry {
    const char* name;
    uint32_t sources;
    Value (*build)(const Arguments&);
    Precision precision = Precision::Float;
    InPlace inPlace = InPlace::Undocumented;
};

MathsEntry EntryOf(MathsFunction function);

// Completes `formula`, whose inputs `arguments` holds, with conversions on the way in and out.
void Record(const MathsEntry& entry, Arguments arguments, DType result);

}  // namespace glasscore::library
