// Sum, Mean and ReduceXorSum, which add in the order of the basic ReduceSum.
#include "glasscore/abi/axis_reduce.h"
#include "library/rows/batch.h"

namespace glasscore {
namespace {

using namespace library;

struct Operands {
    Operands(RowSteps& steps, Local dstTensor, Local srcTensor, const SumParams& shape)
    {
        steps.Require(steps.MultipleOf(shape.inner, LanesPerBlock(srcTensor.type), "inner") &&
                      steps.InRange(shape.n, 1, shape.inner, "n"));
        dst = steps.Output("dstTensor", dstTensor, shape.outter);
        src = steps.Input("srcTensor", srcTensor, shape.outter, shape.inner).Left(shape.n);
        // The last row's padding is never read.
        if (src.rows != 0) {
            steps.ShouldBeApart("dstTensor", dst, "srcTensor",
                                src.Flat().First((src.rows - 1) * src.stride + src.columns));
        }
    }

    Span dst;
    Grid src;
};

void SumEachRow(RowSteps& steps, const Operands& operands, TmpBuffer tmp)
{
    const Grid src = operands.src;
    const auto each = static_cast<uint32_t>(scratch::TreeBytes(src.columns, BytesOf(src.Type(), 1)));
    Workspace workspace(steps, tmp);
    const uint32_t most = workspace.Fit(src.rows, each);
    const Span work = workspace.Take(DType::UInt8, most * each);
    steps.CheckApartFrom(workspace);
    ForEachPart(src.rows, most, [&](uint32_t first, uint32_t count) {
        ReduceRowsAsTree(steps, ReduceType::SUM, operands.dst.From(first), src.Rows(first, count), work);
    });
}

// Between int16 and float, by way of half on a chip that has no direct cast.
void CastThrough(RowSteps& steps, Span dst, Span src, Span halves)
{
    const RoundMode mode = dst.Type() == DType::Int16 ? RoundMode::CAST_RINT : RoundMode::CAST_NONE;
    if (steps.ChipHas("Cast.int16.float", "CAST_NONE")) return steps.Cast(dst, src, mode);
    steps.Cast(halves, src);
    steps.Cast(dst, halves, mode);
}

}  // namespace

void rt::SumRows(Local dst, Local src, const SumParams& shape, TmpBuffer tmp, Site site)
{
    RowSteps steps("Sum", site);
    if (!steps.Runs()) return;
    const Operands operands(steps, dst, src, shape);
    if (steps.Ready()) SumEachRow(steps, operands, tmp);
}

void rt::MeanOfRows(Local dst, Local src, const SumParams& shape, DType accumulator, TmpBuffer tmp, Site site)
{
    RowSteps steps("Mean", site);
    if (!steps.Runs()) return;
    const Operands operands(steps, dst, src, shape);
    if (!steps.Ready()) return;
    if (accumulator == src.type) {
        SumEachRow(steps, operands, tmp);
        return steps.Mul(operands.dst, operands.dst, 1.0 / shape.n);
    }
    const auto padded = static_cast<uint32_t>(RoundUp(shape.n, LanesPerBlock(src.type)));
    RowBatch batch(steps, tmp, {shape.outter, padded, 1});
    while (batch.Next()) {
        const Span mean = batch.Vector(0);
        batch.SumAsTree(mean, batch.Load(operands.src, 0).Left(shape.n));
        steps.Mul(mean, mean, 1.0 / shape.n);
        batch.Store(Statistic{operands.dst}, mean);
    }
}

void rt::ReduceXorSum(Local dst, Local src0, Local src1, uint32_t count, bool reusesSources, TmpBuffer tmp, Site site)
{
    RowSteps steps("ReduceXorSum", site);
    if (!steps.Runs() || count == 0) return;
    const Span result = steps.Output("dstTensor", dst, 1);
    const Span a = steps.Input("src0Tensor", src0, count), b = steps.Input("src1Tensor", src1, count);
    if (!steps.Ready()) return;
    steps.Apart("dstTensor", result, "src0Tensor", a);
    steps.Apart("dstTensor", result, "src1Tensor", b);

    Workspace workspace(steps, tmp);
    workspace.Fit(1, scratch::XorSumBytes(count));
    const Span either = workspace.Take(DType::Int16, count), numbers = workspace.Take(DType::Float, count);
    const Span work = workspace.Take(DType::UInt8, static_cast<uint32_t>(scratch::TreeBytes(count, sizeof(float))));
    const Span sum = workspace.Take(DType::Float, 1), both = numbers.As(DType::Int16).First(count);
    steps.CheckApartFrom(workspace);

    steps.Apply(VectorOp::Or, either, a, b);
    steps.Apply(VectorOp::And, both, a, b);
    steps.Apply(VectorOp::Not, both, both);
    steps.Apply(VectorOp::And, either, either, both);
    CastThrough(steps, numbers, either, either.As(DType::Half));
    ReduceRowsAsTree(steps, ReduceType::SUM, sum, Grid::Padded(numbers, 1, count), work);
    CastThrough(steps, result, sum, either.As(DType::Half).First(1));
    if (!reusesSources) return;
    steps.GiveUp("src0Tensor", a);
    steps.GiveUp("src1Tensor", b);
}

}  // namespace glasscore
