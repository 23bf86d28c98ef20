// AscendAntiQuant. The source first becomes halves in dst, whose elements are as wide; half is then scaled where it
// is, and bfloat16 by way of floats in scratch space.
#include <optional>

#include "glasscore/abi/gather.h"
#include "glasscore/abi/quantize.h"
#include "glasscore/abi/tensor.h"
#include "library/quantize/tiles.h"

namespace glasscore {
namespace library {
namespace {

constexpr uint32_t kUnit = LanesPerBlock(DType::Half);

Grid AsHalves(Grid rows)
{
    rows.tensor.type = DType::Half;
    return rows;
}

bool HasOffset(const Scaling& scaling) { return scaling.offset.isTensor || scaling.offset.number != 0; }

// `scale(rows, top, left)` works in place, in half or in float.
template <typename Scale>
void InWorkingType(Steps& steps, const std::optional<Tiles>& tiles, Grid dst, Scale scale)
{
    if (!tiles) return scale(dst, 0, 0);
    tiles->ForEach(dst, [&](Grid tile, uint32_t top, uint32_t left) {
        const Grid part = dst.Tile(top, tile.rows, left, tile.columns);
        steps.Convert(tile, AsHalves(part));
        scale(tile, top, left);
        steps.Convert(part, tile);
    });
}

// Each `groupSize` rows share a row of factors.
void ScaleColumns(Steps& steps, Workspace& workspace, Grid dst, const Scaling& scaling, uint32_t groupSize)
{
    std::optional<Tiles> tiles;
    if (dst.Type() != DType::Half)
        tiles.emplace(workspace, dst.Tile(0, groupSize, 0, dst.columns), DType::Float, kUnit, scaling.scale.isTensor);
    ForEachPart(dst.rows, groupSize, [&](uint32_t firstRow, uint32_t rows) {
        InWorkingType(steps, tiles, dst.Tile(firstRow, rows, 0, dst.columns), [&](Grid part, uint32_t, uint32_t left) {
            const uint32_t first = firstRow / groupSize * dst.columns + left;
            const Span spare = tiles ? tiles->Row() : Span{};
            if (HasOffset(scaling))
                steps.ApplyToRows(VectorOp::Add, part, ColumnFactors(steps, spare, scaling.offset, part, first));
            steps.ApplyToRows(VectorOp::Mul, part, ColumnFactors(steps, spare, scaling.scale, part, first));
        });
    });
}

// Fills a block of `blocks` with each factor. Brcb reads eight at a time, so they go through `staging`.
void Spread(Steps& steps, Span blocks, Span staging, Span factors)
{
    steps.Convert(staging.First(factors.count), factors);
    steps.Begin();
    rt::SpreadToBlocks("Brcb", {blocks.tensor}, staging.tensor, Field(CeilDiv(factors.count, kBlocksPerRepeat), 8),
                       steps.site());
}

// Each row has one factor of each kind.
void ScaleRows(Steps& steps, Workspace& workspace, Grid dst, const Scaling& scaling)
{
    constexpr uint32_t kMostRows = 240;  // One instruction's repeats
    const DType type = dst.Type() == DType::Half ? DType::Half : DType::Float;
    const uint32_t lanes = LanesPerBlock(type);
    const uint64_t forTiles = type == DType::Half ? 0 : std::max<uint64_t>(workspace.Left() / 2, BytesOf(type, kUnit));
    const uint64_t bytesEach = 2 * kBlockBytes + BytesOf(type, 1);
    const uint32_t most = workspace.Fit(std::min(dst.rows, kMostRows), bytesEach, kUnit, forTiles);
    const Span staging = workspace.Take(type, most);
    const Span offsets = workspace.Take(type, most * lanes), scales = workspace.Take(type, most * lanes);
    std::optional<Tiles> tiles;
    if (type != DType::Half) tiles.emplace(workspace, dst.Tile(0, most, 0, dst.columns), type, kUnit, false);
    ForEachPart(dst.rows, most, [&](uint32_t first, uint32_t rows) {
        if (HasOffset(scaling)) Spread(steps, offsets, staging, Span{scaling.offset.tensor}.Slice(first, rows));
        Spread(steps, scales, staging, Span{scaling.scale.tensor}.Slice(first, rows));
        InWorkingType(steps, tiles, dst.Tile(first, rows, 0, dst.columns), [&](Grid part, uint32_t top, uint32_t) {
            if (HasOffset(scaling))
                steps.Apply(VectorOp::Add, part, part, Grid::Spread(offsets.From(top * lanes), part.rows));
            steps.Apply(VectorOp::Mul, part, part, Grid::Spread(scales.From(top * lanes), part.rows));
        });
    });
}

// How many groups the k axis has: the factors' size along that axis, from shapeInfo or from the tensor. 0 if unknown.
uint32_t CountGroups(const Steps& steps, const Scaling& scaling, bool transposed, const AntiQuantShapeInfo& shape)
{
    const uint32_t given = transposed ? shape.scaleWidth : shape.scaleHeight;
    if (given != 0) return given;
    const ShapeInfo kept = rt::KeptShape(scaling.scale.tensor.shape, steps.site());
    if (kept.shapeDim == 2 && kept.shape[transposed ? 1 : 0] != 0) return kept.shape[transposed ? 1 : 0];
    if (Finding* finding = steps.core().Report("bad-parameter", Severity::Error, steps.site())) {
        finding->Says("AscendAntiQuant does not know the shape of scale")
            .Help("fill in `shapeInfo`, or give offset and scale two axes with `SetShapeInfo`");
    }
    return 0;
}

void ScaleByChannel(Steps& steps, Workspace& workspace, Span dst, const Scaling& scaling, uint32_t k, bool transposed,
                    const AntiQuantShapeInfo& shape)
{
    const uint32_t groups = CountGroups(steps, scaling, transposed, shape);
    if (groups == 0 || !steps.InRange(k, 1, dst.count, "k") || !steps.MultipleOf(dst.count, k, "the size of src") ||
        !steps.MultipleOf(k, groups, "k")) {
        return;
    }
    const uint32_t n = dst.count / k, groupSize = k / groups;
    if (!steps.Usable("scale", {scaling.scale.tensor, n * groups}) ||
        !steps.Usable("offset", {scaling.offset.tensor, scaling.offset.isTensor ? n * groups : 0})) {
        return;
    }
    if (!transposed) {
        if (steps.MultipleOf(n, kUnit, "the width of src"))
            ScaleColumns(steps, workspace, Grid::Dense({dst.tensor}, k, n), scaling, groupSize);
    } else if (steps.MultipleOf(k, LanesPerBlock(DType::Int8), "k")) {
        if (groupSize % kUnit != 0)
            steps.core().Unsupported(steps.site(),
                                     "a transposed AscendAntiQuant whose groups are not a multiple of 16 elements");
        ScaleRows(steps, workspace, Grid::Dense({dst.tensor}, n * groups, groupSize), scaling);
    }
}

}  // namespace
}  // namespace library

using namespace library;

void rt::AntiQuantize(Local dst, Local src, TmpBuffer tmp, const Scaling& scaling, uint32_t k, bool transposed,
                      const AntiQuantShapeInfo& shape, Site site)
{
    Steps steps("AscendAntiQuant", site);
    const Span from = Span::Whole(src), to{dst, from.count};
    if (!steps.Runs() || !steps.Usable("src", from) || !steps.Writable("dst", to) ||
        !steps.Apart("dst", to, "src", from) || to.count == 0)
        return;
    Workspace workspace(steps, tmp);
    steps.Cast(to.As(DType::Half), from);
    if (scaling.scale.isTensor) {
        ScaleByChannel(steps, workspace, to, scaling, k, transposed, shape);
    } else {
        ScaleColumns(steps, workspace, Grid::Dense({dst}, 1, to.count), scaling, 1);
    }
    workspace.Apart("dst", to);
}

}  // namespace glasscore
