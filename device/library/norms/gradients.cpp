// LayerNormGrad and LayerNormGradBeta. Any output may lie on any input, so outputs are written last.
#include "library/norms/standardize.h"

namespace glasscore {

using namespace library;

// With n = (x - mean) * rstd, g = dy * gamma and t = g - n * mean(g * n), the manual's formula is rstd * (t - mean(t)).
void rt::LayerNormGrad(const NormGradTensors& tensors, const NormRows& shape, const NormOptions& options, TmpBuffer tmp,
                       Site site)
{
    RowSteps steps("LayerNormGrad", site);
    if (!steps.Runs() || !CheckRows(steps, shape, tensors.x.type)) return;

    const Grid pdX = steps.Output("outputPdX", tensors.pdX, shape.rows, shape.columns);
    const Grid resForGamma = steps.Output("resForGamma", tensors.resForGamma, shape.rows, shape.columns);
    const Grid dy = steps.Input("inputDy", tensors.dy, shape.rows, shape.columns);
    const Grid x = steps.Input("inputX", tensors.x, shape.rows, shape.columns);
    const Statistic variances = Statistic::Use(steps, Access::Read, "inputVariance", tensors.variance, shape.rows);
    const Statistic means = Statistic::Use(steps, Access::Read, "inputMean", tensors.mean, shape.rows);
    const Span gamma = steps.Input("inputGamma", tensors.gamma, shape.columns);
    if (!steps.Ready()) return;

    RowBatch batch(steps, tmp, {x.rows, shape.columns, scratch::kLayerNormGradTiles, shape.rowsAtOnce});
    while (batch.Next()) {
        const Grid n = batch.Tile(0), t = batch.Tile(1), product = batch.Tile(2);
        const Span rstd = batch.Vector(0), value = batch.Vector(1);
        batch.Load(value, variances);
        InverseDeviation(steps, rstd, value, options.epsilon);
        batch.Load(value, means);
        const Grid inputs = batch.Load(x, 0), gradients = batch.Load(dy, 1);
        steps.Apply(VectorOp::Sub, n, inputs, batch.Spread(value));
        steps.Apply(VectorOp::Mul, n, n, batch.Spread(rstd));
        steps.Apply(VectorOp::Mul, t, gradients, batch.LoadShared(gamma, 2));

        steps.Apply(VectorOp::Mul, product, t, n);
        batch.Mean(value, product.Left(shape.validColumns));
        steps.Apply(VectorOp::Mul, product, n, batch.Spread(value));
        steps.Apply(VectorOp::Sub, t, t, product);
        batch.Mean(value, t.Left(shape.validColumns));
        steps.Apply(VectorOp::Sub, t, t, batch.Spread(value));
        steps.Apply(VectorOp::Mul, t, t, batch.Spread(rstd));
        batch.Store(resForGamma, n);
        batch.Store(pdX, t);
    }
    if (options.reusesSource && x.Type() == DType::Float) steps.GiveUp("inputX", x.Flat());
}

void rt::LayerNormGradBeta(Local pdGamma, Local pdBeta, Local resForGamma, Local dy, const NormRows& shape,
                           bool reusesSource, TmpBuffer tmp, Site site)
{
    RowSteps steps("LayerNormGradBeta", site);
    if (!steps.Runs() || !CheckRows(steps, shape, dy.type)) return;
    const uint32_t columns = shape.columns;
    const Span gammaResult = steps.Output("outputPdGamma", pdGamma, columns);
    const Span betaResult = steps.Output("outputPdBeta", pdBeta, columns);
    const Grid normalized = steps.Input("resForGamma", resForGamma, shape.rows, columns);
    const Grid gradients = steps.Input("inputDy", dy, shape.rows, columns);
    if (!steps.Ready()) return;

    Workspace workspace(steps, tmp);
    const scratch::Need need = scratch::LayerNormGradBeta(columns);
    const uint32_t planned = std::max(std::min(shape.rowsAtOnce, gradients.rows), 1U);
    const uint32_t most = workspace.Fit(planned, need.each, planned, need.fixed);
    const Span gammaSum = workspace.Take(DType::Float, columns), betaSum = workspace.Take(DType::Float, columns);
    const Span first = workspace.Take(DType::Float, most * columns),
               second = workspace.Take(DType::Float, most * columns);
    steps.CheckApartFrom(workspace);

    steps.Fill(gammaSum, 0);
    steps.Fill(betaSum, 0);
    ForEachPart(gradients.rows, most, [&](uint32_t row, uint32_t count) {
        const Grid terms = Grid::Dense(first, count, columns), products = Grid::Dense(second, count, columns);
        steps.Convert(terms, gradients.Rows(row, count));
        steps.Convert(products, normalized.Rows(row, count));
        steps.Apply(VectorOp::Mul, products, products, terms);
        steps.Add(gammaSum, gammaSum, ReduceColumns(steps, VectorOp::Add, products, products));
        steps.Add(betaSum, betaSum, ReduceColumns(steps, VectorOp::Add, terms, terms));
    });
    steps.Convert(gammaResult, gammaSum);
    steps.Convert(betaResult, betaSum);
    if (reusesSource && dy.type == DType::Float) steps.GiveUp("inputDy", gradients.Flat());
}

}  // namespace glasscore
