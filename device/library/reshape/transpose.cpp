// The high-level Transpose: of a matrix, or between layouts of attention heads.
#include "glasscore/abi/reshape.h"
#include "library/rows/row_steps.h"

namespace glasscore {
namespace {

using namespace library;
using Tiling = AscendC::tiling::ConfusionTransposeTiling;

constexpr uint32_t kTile = 16;

// Each repeat takes one block from each of 16 rows.
void TransposeMatrix(RowSteps& steps, Grid dst, Grid src)
{
    const uint32_t perBlock = LanesPerBlock(src.Type()), blocksPerRow = kTile / perBlock;
    for (uint32_t row = 0; row < src.rows; row += kTile) {
        ForEachPart(src.columns / perBlock, kMaxRepeats, [&](uint32_t block, uint32_t repeats) {
            Local to[kAddressListSize], from[kAddressListSize];
            for (uint32_t i = 0; i < kTile; i++) {
                from[i] = src.At(row + i, block * perBlock);
                to[i] = dst.At(block * perBlock + i / blocksPerRow, row + i % blocksPerRow * perBlock);
            }
            // A lone repeat has its strides added first, so they must be 0.
            const uint32_t step = repeats == 1 ? 0 : 1;
            if (row != 0 || block != 0) steps.Independent();
            steps.Begin();
            rt::TransposeBlocks(to, from, {false, false, repeats, step * src.rows, step}, steps.site());
        });
    }
}

// Where the 16 columns from `column` of one head go, within their batch.
Grid Destination(TransposeType type, Span batch, const Tiling& shape, uint32_t head, uint32_t column)
{
    const uint32_t heads = shape.heads, rows = shape.rows, columns = shape.columns;
    const auto strip = [&](uint32_t offset, uint32_t stride) {
        return Grid{batch.From(offset).tensor, rows, kTile, stride};
    };
    switch (type) {
        case TransposeType::TRANSPOSE_NZ2ND_0213:
        case TransposeType::TRANSPOSE_NZ2ND_012_WITHOUT_N: return strip(head * columns + column, heads * columns);
        case TransposeType::TRANSPOSE_NZ2NZ_0213: return strip(column * heads + head * kTile, heads * columns);
        case TransposeType::TRANSPOSE_NZ2ND_012_WITH_N: return strip(head * rows * columns + column, columns);
        default: return strip((head * columns + column) * rows, kTile);
    }
}

// Heads of whole fractals lie the same way in every source layout: as strips of 16 columns.
void MoveHeads(RowSteps& steps, TmpBuffer tmp, TransposeType type, Grid dst, Grid src, const Tiling& shape)
{
    Workspace workspace(steps, tmp);
    const Grid staged = Grid::Dense(workspace.Take(src.Type(), shape.rows * kTile), shape.rows, kTile);
    steps.CheckApartFrom(workspace);
    for (uint32_t batch = 0; batch < src.rows; batch++) {
        for (uint32_t column = 0; column < shape.heads * shape.columns; column += kTile) {
            steps.Copy(staged.Flat(), src.Row(batch).From(column * shape.rows));
            steps.Convert(Destination(type, dst.Row(batch), shape, column / shape.columns, column % shape.columns),
                          staged);
        }
    }
}

}  // namespace

void rt::TransposeLayout(Local dst, Local src, TransposeType type, const Tiling& tiling, TmpBuffer tmp, Site site)
{
    RowSteps steps("Transpose", site);
    if (type >= TransposeType::TRANSPOSE_ND2ND_021) steps.core().Unsupported(site, "a Transpose of the Ascend 950");
    constexpr auto kMatrixType = static_cast<int64_t>(TransposeType::TRANSPOSE_ND2ND_ONLY);
    const auto number = static_cast<int64_t>(type);
    const bool matrix = number == kMatrixType;
    const int64_t rank = matrix ? 2 : 4;
    if (!steps.Runs() || !steps.InRange(number, 1, kMatrixType, "transposeType") ||
        !steps.InRange(tiling.transposeType, number, number, "the transposeType of the tiling") ||
        !steps.InRange(tiling.rank, rank, rank, "the rank of the tiling's shape")) {
        return;
    }
    if (matrix) {
        steps.Require(steps.MultipleOf(tiling.rows, kTile, "H") && steps.MultipleOf(tiling.columns, kTile, "W"));
        const Grid target = steps.Output("dst", dst, tiling.columns, tiling.rows);
        const Grid source = steps.Input("src", src, tiling.rows, tiling.columns);
        if (steps.Ready() && steps.Apart("dst", target.Flat(), "src", source.Flat()))
            TransposeMatrix(steps, target, source);
        return;
    }
    if (tiling.rows % kTile != 0 || tiling.columns % kTile != 0 ||
        (type == TransposeType::TRANSPOSE_NZ2NZ_0213 && tiling.heads % kTile != 0)) {
        steps.core().Unsupported(site, "a Transpose of NZ data whose heads are not whole fractals of 16 x 16");
    }
    const double elements = 1.0 * tiling.heads * tiling.rows * tiling.columns;
    const auto perBatch = static_cast<uint32_t>(std::min<double>(elements, UINT32_MAX));
    const Grid target = steps.Output("dst", dst, tiling.batches, perBatch),
               source = steps.Input("src", src, tiling.batches, perBatch);
    if (steps.Ready() && steps.Apart("dst", target.Flat(), "src", source.Flat())) {
        MoveHeads(steps, tmp, type, target, source, tiling);
    }
}

}  // namespace glasscore
