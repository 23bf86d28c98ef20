// SoftMax and its family.
#include "glasscore/abi/softmax.h"

#include "glasscore/abi/tensor.h"
#include "library/rows/batch.h"
#include "units/vector/number_modes.h"

namespace glasscore {
namespace {

using namespace library;

constexpr double kLog10OfE = 0.4342944819032518;

const char* ApiName(SoftmaxKind kind)
{
    constexpr const char* kNames[] = {"SoftMax", "LogSoftMax", "SimpleSoftMax", "SoftmaxFlash", "SoftmaxFlashV2"};
    return kNames[static_cast<size_t>(kind)];
}

// Rows and columns of a ShapeInfo. NZ extents end in W1, H1, H0, W0.
std::pair<uint32_t, uint32_t> AsMatrix(const uint32_t* extents, uint32_t rank, bool nz)
{
    if (rank == 0) return {0, 0};
    uint32_t elements = 1;
    for (uint32_t axis = 0; axis < rank; axis++) elements *= extents[axis];
    const uint32_t columns = extents[rank - 1] * (nz && rank >= 4 ? extents[rank - 4] : 1);
    return {columns == 0 ? 0 : elements / columns, columns};
}

// From the config's constants, the call's argument, the tensor's own ShapeInfo or, failing those, the tiling.
SoftMaxShapeInfo FindShape(const RowSteps& steps, const SoftmaxLayout& layout, Local src)
{
    const SoftmaxConfig& config = layout.config;
    if (config.oriSrcM != 0 && config.oriSrcK != 0) {
        const uint64_t padded = RoundUp(config.oriSrcK, layout.nz ? kFractalColumns : LanesPerBlock(src.type));
        return {layout.nz ? std::max(layout.shape.srcM, config.oriSrcM) : config.oriSrcM,
                std::max<uint64_t>(layout.shape.srcK, padded), config.oriSrcM, config.oriSrcK};
    }
    if (layout.shape.srcK != 0) return layout.shape;
    if (const ShapeInfo info = rt::KeptShape(src.shape, steps.site()); info.shapeDim != 0) {
        const auto [rows, columns] = AsMatrix(info.shape, info.shapeDim, layout.nz);
        const auto [validRows, validColumns] = AsMatrix(info.originalShape, info.originalShapeDim, false);
        const bool hasOriginal = validColumns != 0 && info.originalShapeDim != (layout.nz ? info.shapeDim : 0);
        return {rows, columns, hasOriginal ? validRows : rows, hasOriginal ? validColumns : columns};
    }
    if (layout.tiledColumns != 0) {
        steps.Warn(
            "neither softmaxShapeInfo nor srcTensor has a shape, so the tiling's is used",
            "pass `{srcM, srcK, oriSrcM, oriSrcK}`: the manual does not say that the chip falls back on the tiling");
    }
    return {layout.tiledRows, layout.tiledColumns, layout.tiledRows, layout.tiledColumns};
}

bool CheckShape(RowSteps& steps, const SoftMaxShapeInfo& shape, DType type, bool nz)
{
    if (shape.srcK == 0) {
        steps.Refuse("the shape is empty", "pass `{srcM, srcK, oriSrcM, oriSrcK}` as softmaxShapeInfo");
        return false;
    }
    return steps.Require(steps.MultipleOf(shape.srcK, nz ? kFractalColumns : LanesPerBlock(type), "srcK") &&
                         steps.InRange(shape.oriSrcK, 1, shape.srcK, "oriSrcK") &&
                         steps.InRange(shape.oriSrcM, 0, shape.srcM, "oriSrcM"));
}

// Padding columns take no part in a reduction, but pass through every other step.
struct Plan {
    BatchShape batch;
    uint32_t validColumns;
};

Plan PlanRows(RowSteps& steps, const SoftmaxLayout& layout, Local src, uint32_t extraTiles)
{
    const SoftMaxShapeInfo shape = FindShape(steps, layout, src);
    if (!CheckShape(steps, shape, src.type, layout.nz)) return {};
    const SoftmaxConfig& config = layout.config;
    const bool constant = config.oriSrcK != 0,
               tiled = layout.tiledRows == shape.srcM && layout.tiledColumns == shape.srcK;
    if (layout.basicBlock && !constant && !layout.nz && steps.ChipHas("SoftMax.traits", "basic-block")) {
        steps.CheckBasicBlock(shape.srcM, shape.srcK, LanesPerRepeat(src.type));
    }
    if (!tiled && !config.isCheckTiling && !constant && config.mode == SoftmaxMode::SOFTMAX_NORMAL) {
        steps.Warn(Text("the tiling is for ", layout.tiledRows, " x ", layout.tiledColumns, ", but the shape is ",
                        shape.srcM, " x ", shape.srcK),
                   "make the tiling for this shape, or leave config.isCheckTiling true so that the call does");
    }
    const uint32_t tiles = extraTiles + (layout.nz ? 1 : scratch::SoftmaxTiles(BytesOf(src.type, 1)));
    return {{shape.srcM, shape.srcK, tiles, tiled && !layout.nz ? layout.rowsAtOnce : 0, layout.nz}, shape.oriSrcK};
}

class Forward {
public:
    Forward(RowSteps& steps, SoftmaxKind kind, const SoftmaxTensors& tensors, const Plan& plan, bool blocks)
        : steps_(steps), kind_(kind), validColumns_(plan.validColumns)
    {
        const auto statistic = [&](Access access, const char* name, Local tensor) {
            return Statistic::Use(steps, access, name, tensor, plan.batch.rows, blocks);
        };
        dst_ = steps.Output("dstTensor", tensors.dst, plan.batch.rows, plan.batch.columns);
        src_ = steps.Input("srcTensor", tensors.src, plan.batch.rows, plan.batch.columns);
        sum_ = statistic(Access::Write, "sumTensor", tensors.sum);
        max_ = statistic(Access::Write, "maxTensor", tensors.max);
        expMax_ = statistic(Access::Write, "expMaxTensor", tensors.expMax);
        inSum_ = statistic(Access::Read, "inSumTensor", tensors.inSum);
        inMax_ = statistic(Access::Read, "inMaxTensor", tensors.inMax);
        reduceMax_ = statistic(Access::Write, "outReduceMax", tensors.reduceMax);
        if (kind == SoftmaxKind::Log) steps.ShouldBeApart("dstTensor", dst_.Flat(), "srcTensor", src_.Flat());
        steps.Require(steps.SameOrApart("dstTensor", dst_.Flat(), "srcTensor", src_.Flat()));
    }

    void Run(RowBatch& batch)
    {
        const Grid x = batch.Load(src_, 0), y = batch.Target(dst_, 0);
        const Span max = batch.Vector(0), sum = batch.Vector(0), decay = batch.Vector(1), carried = batch.Vector(2);
        const bool simple = kind_ == SoftmaxKind::Simple, updates = !simple && inMax_.Given();

        if (simple) {
            batch.Load(max, inMax_);
        } else {
            batch.Reduce(ReduceType::MAX, max, x.Left(validColumns_));
        }
        if (updates) {
            batch.Load(decay, inMax_);
            batch.Load(carried, inSum_);
            batch.Store(reduceMax_, max);
            steps_.Max(max, max, decay);
            steps_.Sub(decay, decay, max);
            steps_.Exp(decay, decay);
            steps_.Mul(carried, carried, decay);
        }
        batch.Store(max_, max);
        steps_.Apply(VectorOp::Sub, y, x, batch.Spread(max));
        steps_.Apply(VectorOp::Exp, y, y);

        if (simple) {
            batch.Load(sum, inSum_);
        } else {
            batch.Reduce(ReduceType::SUM, sum, y.Left(validColumns_));
        }
        if (updates) {
            steps_.Add(sum, sum, carried);
            if (kind_ == SoftmaxKind::Flash) steps_.Div(decay, carried, sum);
            batch.Store(expMax_, decay);
        }
        batch.Store(sum_, sum);
        if (kind_ != SoftmaxKind::FlashV2) steps_.Apply(VectorOp::Div, y, y, batch.Spread(sum));
        if (kind_ == SoftmaxKind::Log) {
            steps_.Apply(VectorOp::Ln, y, y);
            steps_.Apply(VectorOp::Mul, y, y, kLog10OfE);
        }
        batch.Store(dst_, y);
    }

private:
    RowSteps& steps_;
    SoftmaxKind kind_;
    uint32_t validColumns_;
    Grid dst_, src_;
    Statistic sum_, max_, expMax_, inSum_, inMax_, reduceMax_;
};

// Whether each statistic fills a block.
bool SpreadsStatistics(RowSteps& steps, SoftmaxKind kind, const SoftmaxLayout& layout)
{
    if (kind != SoftmaxKind::FlashV2 || layout.config.mode == SoftmaxMode::SOFTMAX_NORMAL) return true;
    if (!steps.ChipHas("SoftMax.traits", "dense-mode")) {
        RefuseOnChip(steps.core(), steps.site(), "SoftmaxFlashV2 with SOFTMAX_OUTPUT_WITHOUT_BRC",
                     "use SOFTMAX_NORMAL, and give each sum and maximum a block of 32 bytes");
    }
    if (layout.nz) steps.Refuse("NZ data cannot have SOFTMAX_OUTPUT_WITHOUT_BRC", "use SOFTMAX_NORMAL");
    return false;
}

}  // namespace

void rt::Softmax(SoftmaxKind kind, const SoftmaxTensors& tensors, const SoftmaxLayout& layout, TmpBuffer tmp, Site site)
{
    RowSteps steps(ApiName(kind), site);
    if (!steps.Runs()) return;
    const Plan plan = PlanRows(steps, layout, tensors.src, 0);
    Forward forward(steps, kind, tensors, plan, SpreadsStatistics(steps, kind, layout));
    if (!steps.Ready()) return;
    RowBatch batch(steps, tmp, plan.batch);
    while (batch.Next()) forward.Run(batch);
}

void rt::SoftmaxGrad(const char* api, Local dst, Local grad, Local src, bool front, const SoftmaxLayout& layout,
                     TmpBuffer tmp, Site site)
{
    RowSteps steps(api, site);
    if (!steps.Runs()) return;
    const auto [shape, validColumns] = PlanRows(steps, layout, src, 1);
    const Grid result = steps.Output("dstTensor", dst, shape.rows, front ? LanesPerBlock(dst.type) : shape.columns);
    const Grid gradients = steps.Input("gradTensor", grad, shape.rows, shape.columns);
    const Grid outputs = steps.Input("srcTensor", src, shape.rows, shape.columns);
    if (!steps.Ready()) return;

    RowBatch batch(steps, tmp, shape);
    while (batch.Next()) {
        const Grid y = batch.Load(outputs, 1), term = batch.Tile(0);
        const Span dot = batch.Vector(0);
        steps.Apply(VectorOp::Mul, term, batch.Load(gradients, 0), y);
        batch.Reduce(ReduceType::SUM, dot, term.Left(validColumns));
        if (front) {
            batch.Store(Statistic{result.Flat(), result.columns}, dot);
            continue;
        }
        const Grid dy = batch.Load(gradients, 0), dx = batch.Target(result, 0);
        steps.Apply(VectorOp::Sub, term, dy, batch.Spread(dot));
        steps.Apply(VectorOp::Mul, dx, term, y);
        batch.Store(result, dx);
    }
}

bool rt::AdjustSoftmax(Local result, Local max, const SoftMaxShapeInfo& shape, const SoftmaxAdjustment& adjustment,
                       Site site)
{
    RowSteps steps("AdjustSoftMaxRes", site);
    if (!steps.Runs() || !CheckShape(steps, shape, result.type, adjustment.nz)) return false;
    const Grid rows = steps.Output("softMaxRes", result, shape.srcM, shape.srcK);
    const Statistic maxima =
        Statistic::Use(steps, Access::Read, "maxTensor", max, shape.oriSrcM, !adjustment.denseMaxima);
    if (!steps.Ready()) return false;

    const uint32_t wanted = max.type == DType::Half ? adjustment.from & UINT16_MAX : adjustment.from;
    bool found = false;
    steps.Order(Pipe::V, Pipe::S);
    for (uint32_t row = 0; row < shape.oriSrcM; row++) {
        if (steps.ReadBits(maxima.span, row * maxima.lanes) != wanted) continue;
        found = true;
        const Grid pieces = adjustment.nz ? Grid{rows.At(0, row * kFractalColumns), shape.srcK / kFractalColumns,
                                                 kFractalColumns, shape.srcM * kFractalColumns}
                                          : rows.Rows(row, 1);
        steps.FillColumns(pieces, 0, pieces.columns, adjustment.to);
    }
    steps.Order(Pipe::S, Pipe::V);
    return found;
}

}  // namespace glasscore
