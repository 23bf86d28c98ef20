// Cuts a matrix into tiles that fit scratch space, beside one row of scales or offsets.
#pragma once

#include "glasscore/abi/maths.h"
#include "library/toolkit/workspace.h"

namespace glasscore::library {

class Tiles {
public:
    // Tiles hold `type`, and start at a multiple of `unit` columns.
    Tiles(Workspace& workspace, const Grid& matrix, DType type, uint32_t unit, bool hasRow)
    {
        const uint64_t bytes = BytesOf(type, 1);
        width_ = workspace.Fit(matrix.columns, hasRow ? 2 * bytes : bytes, unit);
        if (hasRow) row_ = workspace.Take(type, width_);
        height_ = width_ < matrix.columns ? 1 : workspace.Fit(matrix.rows, width_ * bytes);
        tile_ = workspace.Take(type, height_ * width_);
    }

    Span Row() const { return row_; }

    // Calls visit(tile, top, left) for each, in the order of their addresses.
    template <typename Visit>
    void ForEach(const Grid& matrix, Visit visit) const
    {
        ForEachPart(matrix.rows, height_, [&](uint32_t top, uint32_t rows) {
            ForEachPart(matrix.columns, width_, [&](uint32_t left, uint32_t columns) {
                visit(Grid{tile_.tensor, rows, columns, width_}, top, left);
            });
        });
    }

private:
    uint32_t width_;
    uint32_t height_;
    Span row_;
    Span tile_;
};

// The scales or offsets of a tile's columns, in its type: converted in `spare` if they have another.
inline Source ColumnFactors(Steps& steps, Span spare, const TensorOrNumber& factors, const Grid& tile, uint32_t first)
{
    if (!factors.isTensor) return factors.number;
    const Span given = Span{factors.tensor}.Slice(first, tile.columns);
    if (given.Type() == tile.Type()) return given;
    steps.Convert(spare.First(tile.columns), given);
    return spare.First(tile.columns);
}

}  // namespace glasscore::library
