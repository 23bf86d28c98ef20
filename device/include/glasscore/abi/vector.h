// How a vector call's lanes and strides reach the runtime, and the mask registers.
#pragma once

#include "glasscore/abi/types.h"

namespace glasscore {

enum class MaskForm : uint8_t {
    Count,            // The first `mask` elements; strides are implied
    CountInRegister,  // The same call with isSetMask = false
    Leading,          // The first `mask` lanes of each repeat
    Bits,             // One bit of `bits` for each lane of a repeat
    Register          // isSetMask = false: whatever the mask register holds
};

// An 8- or 16-bit field of an instruction, with the value that the user gave for it.
struct Field {
    int64_t given;
    uint8_t bits;

    template <typename T>
    constexpr Field(Narrow<T> value) : given(value.given), bits(8 * sizeof(T))
    {
    }
    constexpr Field(int64_t value, uint8_t width) : given(value), bits(width) {}
};

// Which lanes a call works on. Make one with Counted or Repeated.
struct VectorCall {
    const char* api;
    Site site;
    MaskForm form;
    int64_t mask;
    const uint64_t* bits;
    Field repeats;
};

// The `mask` parameter of the API, in either spelling, so that one template serves both.
struct Mask {
    uint64_t leading = 0;
    const uint64_t* bits = nullptr;

    template <typename From, typename = decltype(uint64_t{} + *static_cast<From*>(nullptr) * 1)>
    constexpr Mask(const From& lanes) : leading(static_cast<uint64_t>(lanes))
    {
    }
    constexpr Mask(const uint64_t* laneBits) : bits(laneBits) {}
};

constexpr VectorCall Counted(const char* api, Site site, int64_t count, bool isSetMask = true)
{
    return {api, site, isSetMask ? MaskForm::Count : MaskForm::CountInRegister, count, nullptr, Field(1, 8)};
}

constexpr VectorCall Repeated(const char* api, Site site, Mask mask, Field repeats, bool isSetMask = true)
{
    const MaskForm given = mask.bits != nullptr ? MaskForm::Bits : MaskForm::Leading;
    return {api, site, isSetMask ? given : MaskForm::Register, static_cast<int64_t>(mask.leading), mask.bits, repeats};
}

// A tensor and its strides, in blocks of 32 bytes. A counted call ignores the strides.
struct VectorOperand {
    Local tensor;
    Field blockStride = Field(1, 8);
    Field repeatStride = Field(8, 8);
};

namespace rt {

GLASSCORE_EXPORT void SetMaskMode(bool counter, Site site);
GLASSCORE_EXPORT void SetMask(uint64_t high, uint64_t low, Site site);
// Selects the first `lanes` lanes of a repeat.
GLASSCORE_EXPORT void SetLeadingMask(int64_t lanes, Site site);

}  // namespace rt
}  // namespace glasscore
