// The reductions that take Pattern::Reduce::AR or RA.
#include "glasscore/abi/axis_reduce.h"
#include "glasscore/abi/gather.h"
#include "glasscore/tiling/row_scratch.h"
#include "library/rows/reduce.h"

namespace glasscore {
namespace {

using namespace library;

// Any and All see only 0 and 1, so they are extremes.
ReduceType TypeOf(Reduction reduction)
{
    if (reduction == Reduction::Max || reduction == Reduction::Any) return ReduceType::MAX;
    return reduction == Reduction::Min || reduction == Reduction::All ? ReduceType::MIN : ReduceType::SUM;
}

VectorOp CombiningOp(Reduction reduction, bool bytes)
{
    if (reduction == Reduction::Prod) return VectorOp::Mul;
    if (TypeOf(reduction) == ReduceType::MAX) return bytes ? VectorOp::Or : VectorOp::Max;
    if (TypeOf(reduction) == ReduceType::MIN) return bytes ? VectorOp::And : VectorOp::Min;
    return VectorOp::Add;
}

void ReduceDown(RowSteps& steps, Workspace& workspace, const PatternReduce& how, Span dst, Grid src)
{
    const bool bytes = BitsOf(src.Type()) == 8;
    if (bytes) src = src.As(DType::UInt16);
    // Taking the padding along makes each step one instruction.
    const Grid whole = src.Left(src.stride);
    const Grid work =
        how.reusesSource ? whole
                         : Grid::Dense(workspace.Take(src.Type(), src.rows / 2 * src.stride), src.rows / 2, src.stride);
    const Span result = ReduceColumns(steps, CombiningOp(how.reduction, bytes), whole, work);
    steps.Copy(Span{dst.As(src.Type()).tensor, src.columns}, result);
}

// No instruction multiplies along a repeat, so even and odd elements are parted and multiplied until one is left.
void MultiplyAlong(RowSteps& steps, Workspace& workspace, Span dst, Grid src)
{
    const uint32_t width = LanesPerRepeat(src.Type()), unit = std::min(src.rows, LanesPerBlock(src.Type()));
    const uint32_t most = workspace.Fit(src.rows, scratch::ProductOfRows().each, unit);
    const Span products = workspace.Take(src.Type(), most * width), odd = workspace.Take(src.Type(), most * width / 2);
    ForEachPart(src.rows, most, [&](uint32_t first, uint32_t rows) {
        const Grid folded = Grid::Dense(products, rows, width);
        steps.Fill(folded.Flat(), 1);
        ForEachPart(src.columns, width, [&](uint32_t column, uint32_t lanes) {
            steps.Apply(VectorOp::Mul, folded.Left(lanes), folded, src.Rows(first, rows).Columns(column, lanes));
        });
        for (uint32_t count = rows * width; count > rows; count /= 2) {
            for (const auto& [into, pattern] : {std::pair(odd, 2), std::pair(products, 1)}) {
                steps.Begin();
                rt::GatherMask(into.tensor, products.tensor, {true, pattern, {}}, true, count, {1, 1, 8, 0},
                               steps.site());
            }
            steps.Mul(count == 2 * rows ? dst.Slice(first, rows) : products.First(count / 2), products, odd);
        }
    });
}

void ReduceBytesAlong(RowSteps& steps, Workspace& workspace, ReduceType type, Span dst, Grid src)
{
    const scratch::Need need = scratch::ExtremeOfByteRows(src.rows, src.columns);
    const uint32_t most = workspace.Fit(src.rows, need.each, 1, need.fixed);
    const Span results = workspace.Take(DType::Half, src.rows),
               widened = workspace.Take(DType::Half, most * src.stride);
    ForEachPart(src.rows, most, [&](uint32_t first, uint32_t rows) {
        const Grid numbers = Grid::Dense(widened, rows, src.stride);
        steps.Convert(numbers, src.Rows(first, rows));
        ReduceRowsInPlace(steps, type, results.From(first), numbers.Left(src.columns));
    });
    steps.Cast(dst, results);
}

void ReduceAlong(RowSteps& steps, Workspace& workspace, const PatternReduce& how, Span dst, Grid src)
{
    const ReduceType type = TypeOf(how.reduction);
    if (how.reduction == Reduction::Prod) return MultiplyAlong(steps, workspace, dst, src);
    if (BitsOf(src.Type()) == 8) return ReduceBytesAlong(steps, workspace, type, dst, src);
    if (how.reusesSource || src.columns <= LanesPerRepeat(src.Type())) return ReduceRowsInPlace(steps, type, dst, src);
    const auto each = static_cast<uint32_t>(scratch::RowWorkBytes(src.columns, BytesOf(src.Type(), 1)));
    const uint32_t most = workspace.Fit(src.rows, each);
    const Span work = workspace.Take(DType::UInt8, most * each);
    ForEachPart(src.rows, most, [&](uint32_t first, uint32_t rows) {
        ReduceRows(steps, type, dst.From(first), src.Rows(first, rows), work);
    });
}

}  // namespace

void rt::ReduceByPattern(const PatternReduce& how, Local dst, Local src, TmpBuffer tmp, Site site)
{
    RowSteps steps(how.api, site);
    const uint32_t rows = how.shape[0], columns = how.shape[1];
    if (!steps.Runs() || rows == 0 || columns == 0 || !steps.InRange(columns, 1, INT32_MAX, "srcShape[1]")) return;
    const auto padded = static_cast<uint32_t>(RoundUp(columns, LanesPerBlock(src.type)));
    if (!how.innerPadded && padded != columns) {
        steps.Refuse("srcInnerPad is false, which this chip cannot do", "pad each row to 32 bytes, and pass true");
    }
    const Span results = steps.Output("dstTensor", dst, how.alongRows ? rows : columns);
    const Grid matrix = steps.Input("srcTensor", src, rows, padded).Left(columns);
    if (!steps.Ready()) return;
    steps.ShouldBeApart("dstTensor", results, "srcTensor", matrix.Flat());

    Workspace workspace(steps, tmp);
    (how.alongRows ? ReduceAlong : ReduceDown)(steps, workspace, how, results, matrix);
    steps.CheckApartFrom(workspace);
    if (how.reduction == Reduction::Mean) steps.Mul(results, results, 1.0 / (how.alongRows ? columns : rows));
    // A source that one instruction reduces gives no reason to overwrite it.
    const bool folded = how.alongRows ? columns > LanesPerRepeat(src.type) : rows > 1;
    if (how.reusesSource && folded) steps.GiveUp("srcTensor", matrix.Flat());
}

}  // namespace glasscore
