// Moves rows that do not start at a block, which no strided instruction can reach.
#pragma once

#include "library/rows/row_steps.h"

namespace glasscore::library {

// Element (row, column) of `dst`, which has no gaps, becomes src(row, column - shift), or the nearest that `src` has.
// It goes through a table of offsets, so a row of `src` may start anywhere.
void GatherRows(RowSteps& steps, Workspace workspace, Grid dst, Grid src, uint32_t shift = 0);

// Whether PackRows is one instruction that needs no work space, and takes a `src` that is spread.
bool PacksDirectly(const RowSteps& steps);

// Lays the rows of `src`, which start at blocks, end to end.
void PackRows(RowSteps& steps, Workspace workspace, Span dst, Grid src);

}  // namespace glasscore::library
