// The tiling of the SoftMax family, which both the host and a kernel may work out. C++11.
#pragma once

#include "glasscore/tiling/row_scratch.h"
#include "glasscore/tiling/row_structs.h"

#if __cplusplus >= 201402L
#define GLASSCORE_CONSTEXPR_14 constexpr
#else
#define GLASSCORE_CONSTEXPR_14 inline
#endif

namespace glasscore {
namespace scratch {

// The host may be given the row's length before padding.
constexpr Need Softmax(uint64_t columns, uint32_t tiles) { return RowBatch(Aligned(columns, kBlock / 2), tiles); }

}  // namespace scratch

template <typename Tiling>
GLASSCORE_CONSTEXPR_14 Tiling PlanSoftmax(uint32_t rows, uint32_t columns, uint32_t tiles, uint32_t statisticLanes,
                                          uint32_t bytes)
{
    constexpr uint32_t kBasicBlockRows = 8;
    uint32_t split = scratch::Softmax(columns, tiles).Fit(bytes, rows);
    if (split < rows && split > kBasicBlockRows) split -= split % kBasicBlockRows;

    Tiling plan;
    plan.srcM = plan.outMaxM = rows;
    plan.srcK = plan.splitK = columns;
    plan.srcSize = rows * columns;
    plan.outMaxK = plan.reduceK = statisticLanes;
    plan.outMaxSize = rows * statisticLanes;
    plan.splitM = plan.reduceM = split;
    plan.splitSize = split * columns;
    plan.reduceSize = split * statisticLanes;
    plan.rangeM = rows / split;
    plan.tailM = rows % split;
    plan.tailSplitSize = plan.tailM * columns;
    plan.tailReduceSize = plan.tailM * statisticLanes;
    return plan;
}

constexpr uint32_t StatisticLanes(uint32_t size, bool single = false) { return single ? 1 : size == 2 ? 16 : 8; }

// The shapes for which the manual allows isBasicBlock.
constexpr bool IsBasicBlock(uint64_t rows, uint64_t columns, uint64_t leastColumns = 64)
{
    return rows % 8 == 0 && columns % 64 == 0 && columns >= leastColumns && columns < 2048;
}

}  // namespace glasscore

#undef GLASSCORE_CONSTEXPR_14
