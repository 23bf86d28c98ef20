// Welford's running mean and variance: one lane for each position in a chunk, then all lanes combined.
#include "glasscore/abi/norms.h"
#include "library/rows/batch.h"

namespace glasscore {

using namespace library;

void rt::WelfordUpdate(const Moments& output, const Moments& input, Local x, const WelfordUpdateParam& para,
                       bool copiesRest, TmpBuffer tmp, Site site)
{
    RowSteps steps("WelfordUpdate", site);
    if (!steps.Runs() || !steps.InRange(para.rnLength, 1, 1, "rnLength") ||
        !steps.MultipleOf(para.abLength, LanesPerBlock(x.type), "abLength") ||
        !steps.InRange(para.abComputeLength, 1, para.abLength, "abComputeLength")) {
        return;
    }
    const uint32_t length = copiesRest ? para.abLength : para.abComputeLength;
    const Span newMean = steps.Output("outputMean", output.mean, length);
    const Span newSquares = steps.Output("outputVariance", output.variance, length);
    const Span mean = steps.Input("inputMean", input.mean, length),
               squares = steps.Input("inputVariance", input.variance, length);
    const Span values = steps.Input("inputX", x, para.abComputeLength);
    if (!steps.Ready()) return;

    Workspace workspace(steps, tmp);
    const uint32_t most = workspace.Fit(values.count, scratch::WelfordUpdate().each, LanesPerBlock(x.type));
    const Span deltas = workspace.Take(DType::Float, most), terms = workspace.Take(DType::Float, most);
    steps.CheckApartFrom(workspace);
    if (length != values.count) {
        steps.Copy(newMean, mean);
        steps.Copy(newSquares, squares);
    }
    ForEachPart(values.count, most, [&](uint32_t first, uint32_t count) {
        const Span delta = deltas.First(count), term = terms.First(count), updated = newMean.Slice(first, count);
        const auto subtractFromX = [&](Span result, Span subtrahend) {
            if (x.type != DType::Float) steps.Convert(result, values.From(first));
            steps.Sub(result, x.type == DType::Float ? values.From(first) : result, subtrahend);
        };
        subtractFromX(delta, mean.From(first));
        steps.Mul(term, delta, para.nRec);
        steps.Add(updated, mean.From(first), term);
        subtractFromX(term, updated);
        steps.Mul(term, term, delta);
        steps.Add(newSquares.Slice(first, count), squares.From(first), term);
    });
}

void rt::WelfordFinalize(const Moments& output, const Moments& input, Local counts, const WelfordFinalizePara& para,
                         TmpBuffer tmp, Site site)
{
    RowSteps steps("WelfordFinalize", site);
    const uint32_t length = para.abLength;
    if (!steps.Runs() || !steps.InRange(length, 1, INT32_MAX, "abLength") ||
        !steps.MultipleOf(length, LanesPerBlock(DType::Float), "abLength")) {
        return;
    }
    const bool hasTail = Absent(counts) && para.tailCountLength != 0;
    if (hasTail) {
        steps.Require(steps.InRange(int64_t{para.headCountLength} + para.tailCountLength, length, length,
                                    "headCountLength + tailCountLength") &&
                      steps.InRange(para.tailCount, 1, UINT32_MAX, "tailCount"));
    }
    const Statistic meanResult = Statistic::Use(steps, Access::Write, "outputMean", output.mean, 1);
    const Statistic varianceResult = Statistic::Use(steps, Access::Write, "outputVariance", output.variance, 1);
    const Grid means = steps.Input("inputMean", input.mean, 1, length),
               squares = steps.Input("inputVariance", input.variance, 1, length);
    const Span laneCounts = steps.Input("counts", counts, length);
    if (!steps.Ready()) return;

    RowBatch batch(steps, tmp, {1, length, scratch::kWelfordFinalizeTiles});
    batch.Next();
    const Grid weights = batch.Tile(0), terms = batch.Tile(1);
    const Span mean = batch.Vector(0), variance = batch.Vector(1);
    if (!Absent(counts)) {
        steps.Cast(weights.Flat(), laneCounts);
    } else {
        steps.Fill(weights.Flat(), hasTail ? para.tailCount : para.rnLength);
        if (hasTail) steps.Fill(weights.Flat().First(para.headCountLength), para.headCount);
    }
    const bool weighted = hasTail || !Absent(counts);
    if (weighted) steps.Apply(VectorOp::Mul, terms, means, weights);
    batch.Reduce(ReduceType::SUM, mean, weighted ? terms : means);
    steps.Mul(mean, mean, weighted ? para.rRec : para.abRec);

    steps.Apply(VectorOp::Sub, terms, means, batch.Spread(mean));
    steps.Apply(VectorOp::Mul, terms, terms, terms);
    steps.Apply(VectorOp::Mul, terms, terms, weights);
    steps.Apply(VectorOp::Add, terms, terms, squares);
    batch.Reduce(ReduceType::SUM, variance, terms);
    steps.Mul(variance, variance, para.rRec);
    batch.Store(meanResult, mean);
    batch.Store(varianceResult, variance);
}

}  // namespace glasscore
