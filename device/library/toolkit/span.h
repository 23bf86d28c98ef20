// Typed stretches of UB, as the operands of a high-level function's steps.
#pragma once

#include "machine/op.h"

namespace glasscore::library {

// `count` consecutive elements. A step works on as many elements as its destination has.
struct Span {
    Local tensor;
    uint32_t count = 0;

    // All that the tensor's GetSize reports.
    static Span Whole(Local tensor)
    {
        return {tensor, static_cast<uint32_t>(uint64_t{tensor.bytes} * 8 / BitsOf(tensor.type))};
    }

    DType Type() const { return tensor.type; }
    uint64_t Bytes() const { return BytesOf(Type(), count); }

    Span Slice(uint64_t offset, uint32_t length) const
    {
        Span part{tensor, length};
        part.tensor.address += static_cast<uint32_t>(offset * BitsOf(Type()) / 8);
        part.tensor.bytes = static_cast<uint32_t>(part.Bytes());
        return part;
    }
    Span First(uint32_t length) const { return Slice(0, length); }
    Span From(uint32_t offset) const { return Slice(offset, count - offset); }

    // The same bytes, as elements of another type.
    Span As(DType type) const
    {
        Span other{tensor, static_cast<uint32_t>(Bytes() * 8 / BitsOf(type))};
        other.tensor.type = type;
        return other;
    }
};

// An operand of a step that works repeat by repeat. The strides are in blocks; 0 reads the same data again.
struct Strided {
    Span start;
    uint32_t repeatStride;
    uint32_t blockStride = 1;
};

// The first `lanes` lanes of each of `count` repeats.
struct Repeats {
    uint32_t lanes;
    uint32_t count;
};

}  // namespace glasscore::library
