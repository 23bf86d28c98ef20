// Steps on the rows of a matrix in UB.
#pragma once

#include "library/toolkit/steps.h"

namespace glasscore::library {

// Far more than any UB holds, yet few enough that their bytes can be counted in 32 bits.
constexpr uint32_t kMaxElements = 1U << 24;

// The first `width` elements of `count` rows, which start `pitch` elements apart: a whole number of blocks.
struct Rows {
    Span start;
    uint32_t count;
    uint32_t width;
    uint32_t pitch;

    static Rows Dense(Local tensor, uint32_t count, uint32_t width)
    {
        return {{tensor, count * width}, count, width, width};
    }

    DType Type() const { return start.Type(); }
    bool HasGaps() const { return count > 1 && width != pitch; }
    Span Row(uint32_t row) const { return start.Slice(uint64_t{row} * pitch, width); }
    // From its first element to its last.
    Span All() const { return start.First(count == 0 ? 0 : (count - 1) * pitch + width); }
    Rows Tile(uint32_t top, uint32_t rows, uint32_t left, uint32_t columns) const
    {
        return {start.Slice(uint64_t{top} * pitch + left, columns), rows, columns, pitch};
    }
    Strided FromColumn(uint32_t column) const { return {Row(0).From(column), pitch / LanesPerBlock(Type())}; }
};

// As Steps::Convert.
void ConvertRows(Steps& steps, Rows dst, Rows src);
// rows[i][j] = op(rows[i][j], operand[j]), or with one number for all.
void ApplyByColumn(Steps& steps, VectorOp op, Rows rows, Source operand);
// rows[i][j] = op(rows[i][j], v), where v fills block i of `blocks`.
void ApplyByRow(Steps& steps, VectorOp op, Rows rows, Span blocks);

}  // namespace glasscore::library
