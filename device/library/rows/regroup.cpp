#include "library/rows/regroup.h"

#include "glasscore/abi/gather.h"
#include "glasscore/tiling/row_scratch.h"

namespace glasscore::library {

void GatherRows(RowSteps& steps, Workspace workspace, Grid dst, Grid src, uint32_t shift)
{
    const Span all = dst.Flat();
    const uint32_t most = workspace.Fit(all.count, scratch::OffsetTable().each, LanesPerBlock(all.Type()));
    const Span tables[] = {workspace.Take(DType::Int32, most), workspace.Take(DType::Int32, most),
                           workspace.Take(DType::Int32, most)};
    steps.CheckApartFrom(workspace);
    ForEachPart(all.count, most, [&](uint32_t first, uint32_t count) {
        const Span row = tables[0].First(count), offset = tables[1].First(count), term = tables[2].First(count);
        const auto countFrom = [&](Span span, double start) {
            rt::CreateVecIndex(steps.Counted("CreateVecIndex", count), {span.tensor}, ScalarBits(span.Type(), start));
        };
        // There is no integer division. The half keeps each quotient clear of a whole number.
        const Span quotient = term.As(DType::Float);
        countFrom(quotient, first + 0.5);
        steps.Mul(quotient, quotient, 1.0 / dst.columns);
        steps.Cast(row, quotient, RoundMode::CAST_FLOOR);

        countFrom(offset, static_cast<double>(first) - shift);
        steps.Mul(term, row, dst.columns);
        steps.Sub(offset, offset, term);
        steps.Max(offset, offset, 0.0);
        steps.Min(offset, offset, src.columns - 1);
        steps.Mul(term, row, src.stride);
        steps.Add(offset, offset, term);
        steps.Mul(offset, offset, static_cast<double>(BytesOf(src.Type(), 1)));
        rt::GatherElements(steps.Counted("Gather", count), {all.From(first).tensor},
                           {src.tensor, offset.As(DType::UInt32).tensor, 0});
    });
}

bool PacksDirectly(const RowSteps& steps) { return steps.ChipHas("GatherMask.traits", "keep_all"); }

void PackRows(RowSteps& steps, Workspace workspace, Span dst, Grid src)
{
    const Grid packed = Grid::Dense(dst, src.rows, src.columns);
    if (src.rows == 1 || src.columns % LanesPerBlock(src.Type()) == 0) return steps.Convert(packed, src);
    if (!PacksDirectly(steps)) return GatherRows(steps, workspace, packed, src);
    constexpr KeepPattern kEveryElement{true, 7, {}};
    steps.Begin();
    rt::GatherMask(dst.tensor, src.tensor, kEveryElement, true, src.columns,
                   {src.spread ? 0 : 1, src.rows, src.StrideInBlocks(), 0}, steps.site());
}

}  // namespace glasscore::library
