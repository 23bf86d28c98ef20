// Reduces each row, or each column, of a matrix. glasscore/tiling/row_scratch.h has the sizes of the `work` spans.
#pragma once

#include "library/rows/row_steps.h"

namespace glasscore::library {

// In the order of the basic ReduceSum: pairwise within each repeat, then over the repeats. Needs TreeBytes a row.
void ReduceRowsAsTree(RowSteps& steps, ReduceType type, Span results, Grid src, Span work);

// In whichever order is faster. Needs RowWorkBytes a row.
void ReduceRows(RowSteps& steps, ReduceType type, Span results, Grid src, Span work);

// Needs no work space, but overwrites `src`.
void ReduceRowsInPlace(RowSteps& steps, ReduceType type, Span results, Grid src);

// Combines the rows pairwise, and returns the one that is left. `work` has half as many rows, or is `src` itself.
Span ReduceColumns(RowSteps& steps, VectorOp op, Grid src, Grid work);

}  // namespace glasscore::library
