#include "library/rows/reduce.h"

#include "glasscore/abi/gather.h"

namespace glasscore::library {
namespace {

VectorOp Combining(ReduceType type)
{
    return type == ReduceType::SUM ? VectorOp::Add : type == ReduceType::MAX ? VectorOp::Max : VectorOp::Min;
}

// Folds each row into one repeat: element-wise instructions cost far less than reductions.
Grid Fold(RowSteps& steps, ReduceType type, Grid src, Span work)
{
    const uint32_t width = LanesPerRepeat(src.Type());
    if (src.columns <= width) return src;
    const Grid folded = Grid::Dense(work.As(src.Type()), src.rows, width);
    const uint32_t taken = src.columns >= 2 * width ? 2 * width : width;
    if (taken == width) {
        steps.Convert(folded, src);
    } else {
        steps.Apply(Combining(type), folded, src, src.Columns(width, width));
    }
    ForEachPart(src.columns - taken, width, [&](uint32_t at, uint32_t lanes) {
        steps.Apply(Combining(type), folded.Left(lanes), folded, src.Columns(taken + at, lanes));
    });
    return folded;
}

// For a chip whose WholeReduceMax always writes an index beside each value.
void ExtremesFromPairs(RowSteps& steps, ReduceType type, Span results, Grid src, Span work)
{
    const Local pairs = work.As(src.Type()).tensor;
    rt::ReduceGroups(
        steps.Repeated(type == ReduceType::MAX ? "WholeReduceMax" : "WholeReduceMin", src.columns, src.rows), pairs,
        src.tensor, {ReduceGroup::Repeat, type, 1, 1, src.StrideInBlocks(), ReduceOrder::ORDER_VALUE_INDEX});
    constexpr KeepPattern kEvenElements{true, 1, {}};
    steps.Begin();
    rt::GatherMask(results.tensor, pairs, kEvenElements, true, 2 * src.rows, {1, 1, 8, 0}, steps.site());
}

}  // namespace

void ReduceRowsAsTree(RowSteps& steps, ReduceType type, Span results, Grid src, Span work)
{
    const uint32_t width = LanesPerRepeat(src.Type());
    for (work = work.As(src.Type()); src.columns > width; work = work.From(src.Flat().count)) {
        const Grid partial = Grid::Padded(work, src.rows, static_cast<uint32_t>(CeilDiv(src.columns, width)));
        steps.ReduceRepeats(type, partial, src);
        src = partial;
    }
    steps.ReduceRepeats(type, Grid::Dense(results, src.rows, 1), src);
}

void ReduceRows(RowSteps& steps, ReduceType type, Span results, Grid src, Span work)
{
    if (type != ReduceType::SUM && !steps.ChipHas("ReduceRepeat.order", "ORDER_ONLY_VALUE")) {
        return ExtremesFromPairs(steps, type, results, Fold(steps, type, src, work), work);
    }
    // Folding takes an instruction for each repeat of a row, which pays only if each covers several rows.
    constexpr uint32_t kRowsWorthFolding = 4, kFewRepeats = 4;
    const bool folds = src.rows >= kRowsWorthFolding || src.columns <= kFewRepeats * LanesPerRepeat(src.Type());
    ReduceRowsAsTree(steps, type, results, folds ? Fold(steps, type, src, work) : src, work);
}

void ReduceRowsInPlace(RowSteps& steps, ReduceType type, Span results, Grid src)
{
    const uint32_t width = LanesPerRepeat(src.Type());
    while (src.columns > width) {
        const auto kept = static_cast<uint32_t>(RoundUp(CeilDiv(src.columns, 2), width));
        const Grid right = src.Columns(kept, src.columns - kept);
        steps.Apply(Combining(type), src.Left(right.columns), src, right);
        src = src.Left(kept);
    }
    ReduceRowsAsTree(steps, type, results, src, {});
}

Span ReduceColumns(RowSteps& steps, VectorOp op, Grid src, Grid work)
{
    while (src.rows > 1) {
        const uint32_t half = src.rows / 2;
        const Grid sums = work.Rows(0, half).Left(src.columns);
        steps.Apply(op, sums, src, src.Rows(half, half));
        if (src.rows % 2 != 0) steps.Apply(op, sums.Rows(0, 1), sums, src.Rows(2 * half, 1));
        src = sums;
    }
    return src.Row(0);
}

}  // namespace glasscore::library
