// LayerNorm, Normalize, RmsNorm, DeepNorm and GroupNorm, which work along rows, and BatchNorm, which works down
// columns.
#include "glasscore/abi/norms.h"

#include "library/norms/standardize.h"

namespace glasscore {
namespace {

using namespace library;

constexpr uint32_t kMaxDeepNormColumns = 2040;

const char* ApiName(NormKind kind)
{
    constexpr const char* kNames[] = {"LayerNorm", "LayerNorm", "Normalize", "RmsNorm", "DeepNorm"};
    return kNames[static_cast<size_t>(kind)];
}

// Brings each row to mean 0 and variance 1, and stores the statistics.
class Standardizer {
public:
    Standardizer(RowSteps& steps, NormKind kind, const NormTensors& tensors, const NormRows& shape,
                 const NormOptions& options)
        : steps_(steps), kind_(kind), shape_(shape), options_(options)
    {
        output_ = steps.Output("output", tensors.output, shape.rows, shape.columns);
        x_ = steps.Input("inputX", tensors.x, shape.rows, shape.columns);
        residual_ = steps.Input("gxLocal", tensors.residual, shape.rows, shape.columns);
        const Access moments = kind == NormKind::Normalize ? Access::Read : Access::Write;
        mean_ = Statistic::Use(steps, moments, "the mean", tensors.mean, shape.rows);
        variance_ = Statistic::Use(steps, moments, "the variance", tensors.variance, shape.rows);
        rstd_ = Statistic::Use(steps, Access::Write, "outputRstd", tensors.rstd, shape.rows);
        const bool mayShare = kind == NormKind::Layer || kind == NormKind::Rms || options.reusesSource;
        if (!mayShare) steps.ShouldBeApart("output", output_.Flat(), "inputX", x_.Flat());
        steps.Require(steps.SameOrApart("output", output_.Flat(), "inputX", x_.Flat()));
    }

    BatchShape Batches() const
    {
        return {x_.rows, shape_.columns, scratch::NormTiles(BytesOf(x_.Type(), 1)), shape_.rowsAtOnce};
    }
    Grid Output() const { return output_; }

    // Tile 0 is free again afterwards.
    Grid Run(RowBatch& batch)
    {
        const Grid y = batch.Target(output_, 1);
        const Span mean = batch.Vector(0), variance = batch.Vector(1), rstd = batch.Vector(2);
        Grid x = batch.Load(x_, 1);
        const Grid squares = batch.Tile(0);
        if (kind_ == NormKind::Deep) {
            const Grid scaled = x_.Type() == DType::Float ? squares : x;
            steps_.Apply(VectorOp::Mul, scaled, x, options_.alpha);
            steps_.Apply(VectorOp::Add, y, scaled, batch.Load(residual_, 0));
            x = y;
        }
        if (kind_ == NormKind::Normalize) {
            batch.Load(mean, mean_);
            batch.Load(variance, variance_);
        } else if (kind_ != NormKind::Rms) {
            batch.Mean(mean, x.Left(shape_.validColumns));
            batch.Store(mean_, mean);
        }
        if (kind_ != NormKind::Rms) {
            steps_.Apply(VectorOp::Sub, y, x, batch.Spread(mean));
            x = y;
        }
        if (kind_ != NormKind::Normalize) {
            steps_.Apply(VectorOp::Mul, squares, x, x);
            batch.Mean(variance, squares.Left(shape_.validColumns));
            batch.Store(variance_, variance);
        }
        InverseDeviation(steps_, rstd, variance, options_.epsilon);
        batch.Store(rstd_, rstd);
        steps_.Apply(VectorOp::Mul, y, x, batch.Spread(rstd));
        return y;
    }

    // Only float rows are ever worked on where they lie.
    void Finish()
    {
        if (options_.reusesSource && x_.Type() == DType::Float) steps_.GiveUp("inputX", x_.Flat());
    }

private:
    RowSteps& steps_;
    NormKind kind_;
    NormRows shape_;
    NormOptions options_;
    Grid output_, x_, residual_;
    Statistic mean_, variance_, rstd_;
};

// A float gamma beside half data is padded only to its own blocks.
Span UseSharedRow(RowSteps& steps, const char* name, Local row, DType data, const NormRows& shape)
{
    return steps.Input(name, row,
                       row.type == data ? shape.columns : RoundUp(shape.validColumns, LanesPerBlock(row.type)));
}

// Scales and shifts `values` by one element of gamma and beta.
void ApplyAffine(RowSteps& steps, Span values, Span gamma, Span beta, uint32_t index)
{
    steps.Mul(values, values, steps.ReadNumber(gamma, index));
    steps.Add(values, values, steps.ReadNumber(beta, index));
}

}  // namespace

void rt::NormalizeRows(NormKind kind, const NormTensors& tensors, const NormRows& shape, const NormOptions& options,
                       TmpBuffer tmp, Site site)
{
    RowSteps steps(ApiName(kind), site);
    if (!steps.Runs() || !CheckRows(steps, shape, tensors.x.type)) return;
    if (kind == NormKind::Deep) steps.InRange(shape.columns, 1, kMaxDeepNormColumns, "hLength");
    Standardizer standardizer(steps, kind, tensors, shape, options);
    const Span gamma = UseSharedRow(steps, "gamma", tensors.gamma, tensors.x.type, shape);
    const Span beta = UseSharedRow(steps, "beta", tensors.beta, tensors.x.type, shape);
    const Span output = standardizer.Output().Flat();
    if (!steps.Ready() || !steps.Apart("output", output, "gamma", gamma) ||
        !steps.Apart("output", output, "beta", beta)) {
        return;
    }

    RowBatch batch(steps, tmp, standardizer.Batches());
    while (batch.Next()) {
        const Grid y = standardizer.Run(batch);
        if (gamma.count != 0) steps.Apply(VectorOp::Mul, y.Left(gamma.count), y, batch.LoadShared(gamma, 0));
        if (beta.count != 0) steps.Apply(VectorOp::Add, y.Left(beta.count), y, batch.LoadShared(beta, 0));
        batch.Store(standardizer.Output(), y);
    }
    standardizer.Finish();
}

void rt::GroupNorm(const NormTensors& tensors, const AscendC::tiling::GroupNormTiling& tiling,
                   const NormOptions& options, TmpBuffer tmp, Site site)
{
    RowSteps steps("GroupNorm", site);
    if (!steps.Runs() || !steps.InRange(tiling.g, 1, std::max(tiling.c, 1U), "the tiling's groupNum") ||
        !steps.MultipleOf(tiling.c, tiling.g, "C")) {
        return;
    }
    if (tiling.hw % LanesPerBlock(tensors.x.type) != 0) {
        steps.core().Unsupported(site, "GroupNorm where H * W elements are not a multiple of 32 bytes");
    }
    const uint32_t channels = tiling.c / tiling.g;
    const auto length = static_cast<uint32_t>(std::min<uint64_t>(uint64_t{channels} * tiling.hw, 1U << 31));
    const NormRows shape{uint64_t{tiling.n} * tiling.g, length, length, tiling.bsCurLength};
    if (!CheckRows(steps, shape, tensors.x.type)) return;
    Standardizer standardizer(steps, NormKind::Layer, tensors, shape, options);
    const Span gamma = steps.Input("gamma", tensors.gamma, tiling.c),
               beta = steps.Input("beta", tensors.beta, tiling.c);
    if (!steps.Ready()) return;

    RowBatch batch(steps, tmp, standardizer.Batches());
    steps.Order(Pipe::V, Pipe::S);
    while (batch.Next()) {
        const Grid y = standardizer.Run(batch), planes = Grid::Dense(y.Flat(), y.rows * channels, tiling.hw);
        for (uint32_t plane = 0; plane < planes.rows; plane++) {
            ApplyAffine(steps, planes.Row(plane), gamma, beta, (batch.First() * channels + plane) % tiling.c);
        }
        batch.Store(standardizer.Output(), y);
    }
    standardizer.Finish();
    steps.Order(Pipe::S, Pipe::V);
}

void rt::BatchNorm(const NormTensors& tensors, const AscendC::tiling::BatchNormTiling& tiling, float epsilon,
                   bool basicBlock, TmpBuffer tmp, Site site)
{
    RowSteps steps("BatchNorm", site);
    const DType type = tensors.x.type;
    const uint32_t rows = tiling.originalBLength, columns = tiling.meanVarSize, unit = LanesPerBlock(type);
    if (!steps.Runs() || !CheckRows(steps, {rows, columns, columns, 0, basicBlock}, type) || rows == 0) return;
    const Grid output = steps.Output("output", tensors.output, rows, columns),
               x = steps.Input("inputX", tensors.x, rows, columns);
    const Span mean = steps.Output("outputMean", tensors.mean, columns);
    const Span variance = steps.Output("outputVariance", tensors.variance, columns);
    const Span gamma = steps.Input("gamma", tensors.gamma, rows), beta = steps.Input("beta", tensors.beta, rows);
    if (!steps.Ready() || !steps.SameOrApart("output", output.Flat(), "inputX", x.Flat())) return;

    Workspace workspace(steps, tmp);
    const uint32_t planned = std::max(std::min(tiling.shCurLength, columns) / unit * unit, unit);
    const uint32_t most = workspace.Fit(planned, scratch::BatchNorm(rows, BytesOf(type, 1)).each, planned);
    const Span statistics = workspace.Take(DType::Float, most), work = workspace.Take(DType::Float, rows * most);
    const Span widened = workspace.Take(DType::Float, type == DType::Float ? 0 : rows * most);
    steps.CheckApartFrom(workspace);

    steps.Order(Pipe::V, Pipe::S);
    ForEachPart(columns, most, [&](uint32_t first, uint32_t count) {
        const Span statistic = statistics.First(count);
        const Grid terms = Grid::Dense(work, rows, count), target = output.Columns(first, count);
        const Grid y = type == DType::Float ? target : Grid::Dense(widened, rows, count);
        const Grid source = type == DType::Float ? x.Columns(first, count) : y;
        if (type != DType::Float) steps.Convert(y, x.Columns(first, count));

        steps.Mul(statistic, ReduceColumns(steps, VectorOp::Add, source, terms), 1.0 / rows);
        steps.Convert(mean.Slice(first, count), statistic);
        steps.Apply(VectorOp::Sub, y, source, Grid::EveryRow(statistic));
        steps.Apply(VectorOp::Mul, terms, y, y);
        const Span spread = ReduceColumns(steps, VectorOp::Add, terms, terms);
        steps.Mul(spread, spread, 1.0 / rows);
        steps.Convert(variance.Slice(first, count), spread);
        InverseDeviation(steps, statistic, spread, epsilon);
        steps.Apply(VectorOp::Mul, y, y, Grid::EveryRow(statistic));
        for (uint32_t row = 0; row < rows; row++) ApplyAffine(steps, y.Row(row), gamma, beta, row);
        if (type != DType::Float) steps.Convert(target, y);
    });
    steps.Order(Pipe::S, Pipe::V);
}

}  // namespace glasscore
