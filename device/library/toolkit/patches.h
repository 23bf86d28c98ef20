// Cuts a step on a Grid into instructions.
#pragma once

#include <utility>

#include "library/toolkit/steps.h"

namespace glasscore::library {

// What one instruction covers: repeats that run down the rows, or along one.
struct Patch {
    uint32_t row;
    uint32_t column;
    uint32_t width;  // Of a whole repeat
    Repeats repeats;
    bool down;

    Strided Of(const Grid& grid) const
    {
        const uint32_t along = grid.spread ? 0 : width / LanesPerBlock(grid.Type());
        return {{grid.At(row, column)}, down ? grid.StrideInBlocks() : along, grid.spread ? 0U : 1U};
    }
    VectorOperand Operand(const Grid& grid) const
    {
        const Strided strided = Of(grid);
        return {strided.start.tensor, Field(strided.blockStride, 8), Field(strided.repeatStride, 8)};
    }
};

// Covers `shape` in whichever direction takes fewer instructions, as one step. `stride` is the widest, in blocks, that
// an 8-bit field must hold.
template <typename Visit>
void ForEachPatch(Steps& steps, const Grid& shape, uint32_t width, uint32_t stride, Visit visit)
{
    const uint32_t whole = shape.columns / width, tail = shape.columns % width;
    const uint64_t down = CeilDiv(shape.columns, width) * CeilDiv(shape.rows, kMaxRepeats);
    const uint64_t along = shape.rows * (CeilDiv(whole, kMaxRepeats) + (tail != 0 ? 1 : 0));
    bool first = true;
    const auto issue = [&](const Patch& patch) {
        if (!std::exchange(first, false)) steps.Independent();
        visit(patch);
    };
    if (down <= along && stride <= kMaxRepeatStride) {
        ForEachPart(shape.columns, width, [&](uint32_t column, uint32_t lanes) {
            ForEachPart(shape.rows, kMaxRepeats,
                        [&](uint32_t row, uint32_t rows) { issue({row, column, width, {lanes, rows}, true}); });
        });
        return;
    }
    for (uint32_t row = 0; row < shape.rows; row++) {
        ForEachPart(whole, kMaxRepeats,
                    [&](uint32_t at, uint32_t count) { issue({row, at * width, width, {width, count}, false}); });
        if (tail != 0) issue({row, whole * width, width, {tail, 1}, false});
    }
}

template <typename... Grids>
uint32_t WidestStride(const Grids&... grids)
{
    return std::max({grids.StrideInBlocks()...});
}

}  // namespace glasscore::library
