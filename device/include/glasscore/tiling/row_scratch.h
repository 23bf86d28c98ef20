// How much scratch space the row-wise functions take: what the runtime uses, and the host's functions report. C++11.
#pragma once

#include <stdint.h>

namespace glasscore {
namespace scratch {

constexpr uint64_t kBlock = 32;
constexpr uint64_t kRepeat = 256;
constexpr uint64_t kFloat = 4;

constexpr uint64_t Least(uint64_t a, uint64_t b) { return a < b ? a : b; }
constexpr uint64_t Most(uint64_t a, uint64_t b) { return a < b ? b : a; }
constexpr uint64_t Units(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }
constexpr uint64_t Aligned(uint64_t value, uint64_t unit = kBlock) { return Units(value, unit) * unit; }

// Of a function that works through its rows, or other items, as many at a time as fit.
struct Need {
    uint64_t fixed;
    uint64_t each;

    constexpr uint32_t For(uint64_t items) const
    {
        return static_cast<uint32_t>(Least(Aligned(fixed + each * items), UINT32_MAX));
    }
    // At least one, so that too small a space is the kernel's finding and not an empty loop.
    constexpr uint32_t Fit(uint64_t bytes, uint64_t items) const
    {
        return static_cast<uint32_t>(Most(Least((bytes - Least(bytes, fixed)) / Most(each, 1), items), 1));
    }
};

// The partial results of summing one row as a tree: one for each repeat, then one for each repeat of those.
constexpr uint64_t TreeBytes(uint64_t columns, uint64_t size)
{
    return columns * size <= kRepeat
               ? 0
               : Aligned(Units(columns * size, kRepeat) * size) + TreeBytes(Units(columns * size, kRepeat), size);
}

// For reducing one row either way: as a tree, or by folding it into one repeat.
constexpr uint64_t RowWorkBytes(uint64_t columns, uint64_t size) { return Most(kRepeat, TreeBytes(columns, size)); }

// A batch of rows has `tiles` float copies of them, and this many vectors with one float for each.
constexpr uint64_t kRowVectors = 4;
constexpr Need RowBatch(uint64_t columns, uint64_t tiles)
{
    return Need{kRowVectors * kBlock, (tiles * columns + kRowVectors) * kFloat + RowWorkBytes(columns, kFloat)};
}

// Tiles, by the element size: float rows are worked on where they lie.
constexpr uint32_t SoftmaxTiles(uint64_t size) { return size == kFloat ? 0 : 1; }
constexpr uint32_t NormTiles(uint64_t size) { return SoftmaxTiles(size) + 1; }
constexpr uint32_t kLayerNormGradTiles = 3;
constexpr uint32_t kWelfordFinalizeTiles = 2;

constexpr Need LayerNormGradBeta(uint64_t columns) { return Need{2 * columns * kFloat, 2 * columns * kFloat}; }
// For each column.
constexpr Need BatchNorm(uint64_t rows, uint64_t size) { return Need{0, (rows * NormTiles(size) + 1) * kFloat}; }
// For each element.
constexpr Need WelfordUpdate() { return Need{0, 2 * kFloat}; }

constexpr uint64_t XorSumBytes(uint64_t count)
{
    return Aligned(count * 2) + Aligned(count * kFloat) + TreeBytes(count, kFloat) + kBlock;
}

// Pattern reductions. A row of bytes is first widened to half.
constexpr Need ProductOfRows() { return Need{0, kRepeat + kRepeat / 2}; }
constexpr Need ExtremeOfByteRows(uint64_t rows, uint64_t columns)
{
    return Need{Aligned(rows * 2), Aligned(columns) * 2};
}
constexpr uint64_t ColumnReduceBytes(uint64_t rows, uint64_t rowBytes) { return rows / 2 * Aligned(rowBytes); }

// For each element that is moved through a table of offsets, a repeat of them at least.
constexpr Need OffsetTable() { return Need{0, 3 * kFloat}; }
constexpr uint64_t kLeastOffsets = kRepeat / kFloat;

// Bytes are broadcast as half, a block of rows at least.
constexpr Need ByteBroadcast(uint64_t columns)
{
    return Need{2 * kBlock + OffsetTable().For(kLeastOffsets), (columns + 1) * 2};
}

// Sorted records: a score and an index or, on chips that sort region proposals, eight elements.
constexpr uint64_t RecordBytes(bool proposals, uint64_t size) { return proposals ? 8 * size : 8; }

}  // namespace scratch
}  // namespace glasscore
