// Broadcast along either axis of a matrix.
#include "glasscore/abi/reshape.h"
#include "glasscore/tiling/row_scratch.h"
#include "library/rows/regroup.h"

namespace glasscore {
namespace {

using namespace library;

// Fills each row of `dst`, which has no gaps, with its element of `values`.
void FillRows(RowSteps& steps, Workspace workspace, Grid dst, Span values)
{
    const uint32_t perBlock = LanesPerBlock(dst.Type());
    if (dst.columns == perBlock && dst.rows % kBlocksPerRepeat == 0) {
        steps.Spread(dst.Flat(), values);
        return;
    }
    if (dst.rows > 1 && dst.columns % perBlock != 0 && !PacksDirectly(steps)) {
        return GatherRows(steps, workspace, dst, Grid::Dense(values, dst.rows, 1));
    }
    // A block's worth of rows always ends at a block, in both tensors.
    const uint32_t most = workspace.Fit(dst.rows, kBlockBytes, perBlock);
    const Span blocks = workspace.Take(dst.Type(), most * perBlock);
    steps.CheckApartFrom(workspace);
    ForEachPart(dst.rows, most, [&](uint32_t first, uint32_t rows) {
        PackRows(steps, workspace, dst.Row(first), steps.Spread(blocks, values.Slice(first, rows)).Left(dst.columns));
    });
}

// The vector unit moves nothing narrower than 16 bits, and half holds every byte exactly.
void FillRowsOfBytes(RowSteps& steps, Workspace workspace, Grid dst, Span values)
{
    const scratch::Need need = scratch::ByteBroadcast(dst.columns);
    const bool allFit = workspace.Left() >= need.For(dst.rows);
    const uint32_t most =
        workspace.Fit(dst.rows, need.each, allFit ? dst.rows : std::min(dst.rows, kBlockBytes), need.fixed);
    const Span numbers = workspace.Take(DType::Half, most), widened = workspace.Take(DType::Half, most * dst.columns);
    steps.CheckApartFrom(workspace);
    ForEachPart(dst.rows, most, [&](uint32_t first, uint32_t rows) {
        steps.Cast(numbers.First(rows), values.From(first));
        FillRows(steps, workspace, Grid::Dense(widened, rows, dst.columns), numbers.First(rows));
        steps.Cast(dst.Rows(first, rows).Flat(), widened);
    });
}

void RepeatRow(RowSteps& steps, Grid dst, Span row)
{
    const DType type = BitsOf(dst.Type()) == 8 ? DType::UInt16 : dst.Type();
    steps.Convert(dst.As(type), Grid::EveryRow(row).As(type));
}

}  // namespace

void rt::Broadcast(Local dst, Local src, const BroadcastShapes& shapes, TmpBuffer tmp, Site site)
{
    RowSteps steps("Broadcast", site);
    if (!steps.Runs() || !steps.InRange(shapes.rank, 1, 2, "dim") ||
        !steps.InRange(shapes.axis, 0, shapes.rank - 1, "axis")) {
        return;
    }
    const bool matrix = shapes.rank == 2;
    const uint32_t rows = matrix ? shapes.dst[0] : 1, columns = shapes.dst[shapes.rank - 1];
    const uint32_t srcRows = matrix ? shapes.src[0] : 1, srcColumns = shapes.src[shapes.rank - 1];
    if (rows == 0 || columns == 0) return;
    const bool same = rows == srcRows && columns == srcColumns, down = matrix && shapes.axis == 0;
    if (!same && (down ? srcRows != 1 || srcColumns != columns : srcColumns != 1 || srcRows != rows)) {
        return steps.Refuse(Text("cannot broadcast ", srcRows, " x ", srcColumns, " to ", rows, " x ", columns,
                                 " along axis ", shapes.axis),
                            "srcShape must be 1 along `axis`, and equal dstShape along the other");
    }
    const Grid target = steps.Output("dstLocal", dst, rows, columns);
    const Span source = steps.Input("srcLocal", src, uint64_t{srcRows} * srcColumns);
    if (!steps.Ready() || !steps.Apart("dstLocal", target.Flat(), "srcLocal", source)) return;

    const Grid flat = Grid::Dense(target.Flat(), 1, rows * columns);
    if (same) return RepeatRow(steps, flat, source);
    if (source.count > 1 && down) {
        if (steps.MultipleOf(columns, LanesPerBlock(src.type), "srcShape[1]")) RepeatRow(steps, target, source);
        return;
    }
    if (source.count > 1 && !PacksDirectly(steps)) steps.MultipleOf(rows, LanesPerBlock(src.type), "srcShape[0]");
    const auto fill = BitsOf(src.type) == 8 ? FillRowsOfBytes : FillRows;
    fill(steps, Workspace(steps, tmp), source.count == 1 ? flat : target, source);
}

}  // namespace glasscore
