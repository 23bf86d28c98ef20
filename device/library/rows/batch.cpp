#include "library/rows/batch.h"

#include "glasscore/abi/gather.h"

namespace glasscore::library {
namespace {

constexpr uint32_t kMostRows = 240;  // One instruction's worth, in whole blocks of statistics

uint32_t Capacity(const Workspace& workspace, const BatchShape& shape)
{
    const scratch::Need need = scratch::RowBatch(shape.columns, shape.tiles);
    const uint32_t planned = std::clamp(std::min(shape.rowsAtOnce, shape.rows), 1U, kMostRows);
    workspace.Fit(planned, need.each, planned, need.fixed);
    const uint32_t rows = shape.rowsAtOnce != 0 ? planned : workspace.Fit(shape.rows, need.each, 1, need.fixed);
    if (rows >= shape.rows && rows <= kMostRows) return rows;
    const uint32_t unit = rows >= 16 ? 16 : rows >= 8 ? 8 : 1;
    return std::min(rows / unit * unit, kMostRows);
}

bool Aligned(Span span) { return span.tensor.address % kBlockBytes == 0; }

}  // namespace

RowBatch::RowBatch(RowSteps& steps, TmpBuffer tmp, const BatchShape& shape) : steps_(steps), shape_(shape)
{
    Workspace workspace(steps, tmp);
    capacity_ = Capacity(workspace, shape);
    vectorLength_ = static_cast<uint32_t>(RoundUp(capacity_, LanesPerBlock(DType::Float)));
    work_ = workspace.Take(DType::UInt8,
                           capacity_ * static_cast<uint32_t>(scratch::RowWorkBytes(shape.columns, sizeof(float))));
    vectors_ = workspace.Take(DType::Float, scratch::kRowVectors * vectorLength_);
    tiles_ = workspace.Take(DType::Float, shape.tiles * capacity_ * shape.columns);
    steps.CheckApartFrom(workspace);
}

bool RowBatch::Next()
{
    first_ += count_;
    count_ = std::min(capacity_, shape_.rows - first_);
    return count_ != 0;
}

Grid RowBatch::Tile(uint32_t index) const
{
    return Grid::Dense(tiles_.From(index * capacity_ * shape_.columns), count_, shape_.columns);
}

Grid RowBatch::Strip(Grid matrix, uint32_t column) const
{
    return Grid::Dense(matrix.Flat().From(column * matrix.rows), matrix.rows, kFractalColumns).Rows(first_, count_);
}

Grid RowBatch::Target(Grid matrix, uint32_t tile) const
{
    return InPlace(matrix) ? matrix.Rows(first_, count_) : Tile(tile);
}

Grid RowBatch::Load(Grid matrix, uint32_t tile)
{
    const Grid rows = Target(matrix, tile);
    if (shape_.nz) {
        for (uint32_t column = 0; column < matrix.columns; column += kFractalColumns) {
            if (column != 0) steps_.Independent();
            steps_.Convert(rows.Columns(column, kFractalColumns), Strip(matrix, column));
        }
    } else if (!InPlace(matrix)) {
        steps_.Convert(rows, matrix.Rows(first_, count_));
    }
    return rows;
}

void RowBatch::Store(Grid matrix, Grid rows)
{
    const Grid target = matrix.Rows(first_, count_);
    if (shape_.nz) {
        for (uint32_t column = 0; column < matrix.columns; column += kFractalColumns) {
            if (column != 0) steps_.Independent();
            steps_.Convert(Strip(matrix, column), rows.Columns(column, kFractalColumns));
        }
    } else if (target.tensor.address != rows.tensor.address) {
        steps_.Convert(target, rows);
    }
}

Grid RowBatch::LoadShared(Span row, uint32_t tile)
{
    if (row.Type() == DType::Float) return Grid::EveryRow(row);
    const Span converted = Tile(tile).Flat().First(row.count);
    steps_.Convert(converted, row);
    return Grid::EveryRow(converted);
}

Span RowBatch::Staging(Span vector, DType type) const
{
    return type == DType::Float ? vector : Vector(kVectors).As(type).First(count_);
}

void RowBatch::Load(Span vector, const Statistic& statistic)
{
    const Span part = statistic.span.Slice(uint64_t{first_} * statistic.lanes, count_);
    if (statistic.lanes == 1 && Aligned(part)) return steps_.Convert(vector, part);
    const Span staged = Staging(vector, part.Type());
    if (statistic.lanes != 1) {
        // The sum of one lane is that lane.
        steps_.ReduceRepeats(ReduceType::SUM, Grid::Dense(staged, count_, 1),
                             {part.tensor, count_, 1, statistic.lanes});
    } else {
        const Span offsets = work_.As(DType::Int32).First(count_);
        rt::CreateVecIndex(steps_.Counted("CreateVecIndex", count_), {offsets.tensor}, first_);
        steps_.Mul(offsets, offsets, static_cast<double>(BytesOf(part.Type(), 1)));
        rt::GatherElements(steps_.Counted("Gather", count_), {staged.tensor},
                           {statistic.span.tensor, offsets.As(DType::UInt32).tensor, 0});
    }
    if (staged.Type() != DType::Float) steps_.Convert(vector, staged);
}

void RowBatch::Store(const Statistic& statistic, Span vector)
{
    if (!statistic.Given()) return;
    const Span part = statistic.span.Slice(uint64_t{first_} * statistic.lanes, count_ * statistic.lanes);
    if (statistic.lanes == 1 && Aligned(part)) return steps_.Convert(part, vector);
    const Span staged = Staging(vector, part.Type());
    if (staged.Type() != DType::Float) steps_.Convert(staged, vector);
    if (statistic.lanes == 1) {
        // A reduction is the one instruction that writes to any element.
        steps_.ReduceRepeats(ReduceType::SUM, Grid::Dense(part, count_, 1), Spread(staged).Left(1));
    } else if (count_ % kBlocksPerRepeat == 0) {
        steps_.Spread(part, staged);
    } else {
        steps_.Copy(part, Spread(staged).Flat());
    }
}

void RowBatch::Mean(Span vector, Grid rows)
{
    Reduce(ReduceType::SUM, vector, rows);
    steps_.Mul(vector, vector, 1.0 / rows.columns);
}

}  // namespace glasscore::library
