// Works through the rows of a matrix in float, as many at a time as the scratch space holds.
//
//     RowBatch batch(steps, tmp, {rows, columns, tiles, rowsAtOnce});
//     while (batch.Next()) {
//         const Grid x = batch.Load(src, 0), y = batch.Target(dst, 0);
//         batch.Reduce(ReduceType::MAX, batch.Vector(0), x);
//         steps.Apply(VectorOp::Sub, y, x, batch.Spread(batch.Vector(0)));
//         batch.Store(dst, y);
//     }
#pragma once

#include "glasscore/tiling/row_scratch.h"
#include "library/rows/reduce.h"

namespace glasscore::library {

constexpr uint32_t kFractalColumns = kStripLanes;

// One of the user's tensors with a value for each row: side by side, or each filling a block.
struct Statistic {
    Span span;
    uint32_t lanes = 1;

    static Statistic Use(RowSteps& steps, Access access, const char* name, Local tensor, uint64_t rows,
                         bool blocks = false)
    {
        const uint32_t lanes = blocks ? LanesPerBlock(tensor.type) : 1;
        return {steps.Use(access, name, tensor, rows * lanes), lanes};
    }
    bool Given() const { return !Absent(span.tensor); }
};

struct BatchShape {
    uint32_t rows;
    uint32_t columns;
    uint32_t tiles;
    uint32_t rowsAtOnce = 0;  // What the tiling counts on having room for; 0 for as many as fit
    bool nz = false;          // The user's matrices are strips of 16 columns
};

class RowBatch {
public:
    static constexpr uint32_t kVectors = scratch::kRowVectors - 1;  // The last stages values of type half

    RowBatch(RowSteps& steps, TmpBuffer tmp, const BatchShape& shape);

    bool Next();
    uint32_t First() const { return first_; }

    Grid Tile(uint32_t index) const;
    Span Vector(uint32_t index) const { return vectors_.Slice(uint64_t{index} * vectorLength_, count_); }

    // The batch's rows of `matrix` in float: where they lie, or else converted into the tile.
    Grid Load(Grid matrix, uint32_t tile);
    // Where to compute rows that are then to be stored in `matrix`.
    Grid Target(Grid matrix, uint32_t tile) const;
    void Store(Grid matrix, Grid rows);

    // A row that applies to all, such as gamma, in float: where it lies, or else converted into the tile.
    Grid LoadShared(Span row, uint32_t tile);

    void Load(Span vector, const Statistic& statistic);
    // Does nothing for a statistic that the call does not have.
    void Store(const Statistic& statistic, Span vector);

    void Reduce(ReduceType type, Span vector, Grid rows) { ReduceRows(steps_, type, vector, rows, work_); }
    void SumAsTree(Span vector, Grid rows) { ReduceRowsAsTree(steps_, ReduceType::SUM, vector, rows, work_); }
    void Mean(Span vector, Grid rows);
    // Lasts until the next reduction, spread, load or store of a vector.
    Grid Spread(Span vector) { return steps_.Spread(work_, vector); }

private:
    bool InPlace(Grid matrix) const { return matrix.Type() == DType::Float && !shape_.nz; }
    Grid Strip(Grid matrix, uint32_t column) const;
    Span Staging(Span vector, DType type) const;

    RowSteps& steps_;
    BatchShape shape_;
    uint32_t capacity_;
    uint32_t vectorLength_;
    uint32_t first_ = 0;
    uint32_t count_ = 0;
    Span tiles_;
    Span vectors_;
    Span work_;
};

}  // namespace glasscore::library
