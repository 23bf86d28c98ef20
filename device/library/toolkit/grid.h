// A matrix in UB, as the operand of a row-wise step.
#pragma once

#include "library/toolkit/span.h"

namespace glasscore::library {

// Far more than any UB holds, yet few enough that their bytes can be counted in 32 bits.
constexpr uint32_t kMaxElements = 1U << 24;

// A step works on as many rows and columns as its destination has.
struct Grid {
    Local tensor;
    uint32_t rows = 0;
    uint32_t columns = 0;
    uint32_t stride = 0;  // Elements from one row to the next; 0 repeats one row
    bool spread = false;  // Each row is one block, which stands for all its columns

    static Grid Dense(Span span, uint32_t rows, uint32_t columns) { return {span.tensor, rows, columns, columns}; }
    // With each row padded to whole blocks.
    static Grid Padded(Span span, uint32_t rows, uint32_t columns)
    {
        return {span.tensor, rows, columns, static_cast<uint32_t>(RoundUp(columns, LanesPerBlock(span.Type())))};
    }
    static Grid EveryRow(Span row) { return {row.tensor, 1, row.count, 0}; }
    // Block i of `blocks` stands for all of row i.
    static Grid Spread(Span blocks, uint32_t rows)
    {
        return {blocks.tensor, rows, LanesPerBlock(blocks.Type()), LanesPerBlock(blocks.Type()), true};
    }

    DType Type() const { return tensor.type; }
    uint32_t StrideInBlocks() const { return stride / LanesPerBlock(Type()); }
    bool Contiguous(uint32_t rowsUsed, uint32_t columnsUsed) const
    {
        return !spread && (rowsUsed == 1 || stride == columnsUsed);
    }

    Local At(uint32_t row, uint32_t column) const
    {
        return Span{tensor}.Slice(uint64_t{row} * stride + (spread ? 0 : column), 0).tensor;
    }
    Span Row(uint32_t row) const { return {At(row, 0), columns}; }
    Span Flat() const { return {tensor, rows * stride}; }
    // From its first element to its last.
    Span All() const { return {tensor, rows == 0 ? 0 : (rows - 1) * stride + columns}; }

    Grid Rows(uint32_t first, uint32_t count) const { return {At(first, 0), count, columns, stride, spread}; }
    Grid Columns(uint32_t first, uint32_t count) const { return {At(0, first), rows, count, stride, spread}; }
    Grid Tile(uint32_t top, uint32_t height, uint32_t left, uint32_t width) const
    {
        return Rows(top, height).Columns(left, width);
    }
    Grid Left(uint32_t count) const { return Columns(0, count); }

    // The same bytes, as elements of another type. A row's last element may then reach into its padding.
    Grid As(DType type) const
    {
        const auto convert = [&](uint32_t count) {
            return static_cast<uint32_t>(CeilDiv(uint64_t{count} * BitsOf(Type()), BitsOf(type)));
        };
        return {Span{tensor}.As(type).tensor, rows, convert(columns), convert(stride), spread};
    }
};

}  // namespace glasscore::library
