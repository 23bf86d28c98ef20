// Img2col: reads a feature map as a matrix with a row for each place of the filter's window. The columns run through
// the planes of channels, then the window's rows and columns, then the channels of one plane.
#pragma once

#include "units/cube/cube_call.h"

namespace glasscore {

// How the window slides along one side of the map, in pixels.
struct Slide {
    int64_t size;
    int64_t padBefore;
    int64_t padAfter;
    int64_t filter;
    int64_t stride;
    int64_t dilation;

    int64_t Span() const { return dilation * (filter - 1) + 1; }
    int64_t Padded() const { return padBefore + size + padAfter; }
    uint64_t Places() const { return (Padded() - Span()) / stride + 1; }
};

// The rows, or the 32-byte column blocks, that a load takes: `repeats` runs of them.
struct Selection {
    uint64_t first;
    uint64_t length;
    uint64_t repeats = 1;
    uint64_t stride = 0;

    uint64_t Count() const { return length * repeats; }
    uint64_t At(uint64_t index) const { return first + index / length * stride + index % length; }
};

struct Img2Col {
    Slide down;
    Slide across;
    uint64_t channelBytes;  // Those past the last whole block make a last, narrower plane
    Selection rows;
    Selection blocks;
    uint64_t padBits;
    bool transposes;
    uint64_t dstStride = 1;  // In fractals

    // Issues the load, once the call has checked the tensors' places and the parameters.
    void Issue(CubeCall& call, Local dst, Local src, uint64_t boundary) const;
};

}  // namespace glasscore
