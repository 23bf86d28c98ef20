// The same work in other portions: larger tiles, or another split between cores.
#pragma once

#include "profile/log_editing.h"
#include "timing/replay.h"

namespace glasscore::profile {

// Every call runs `factor` times less often, on as much more data.
StepLog WithLargerTiles(const StepLog& log, uint64_t factor, LogEditor& editor);

// Roughly the cycles that each block's busiest pipe needs, whatever the other blocks do.
std::vector<double> WorkOfBlocks(const timing::Costs& costs, const timing::LaunchLogs& logs);

// The launch's work in equal shares. Its cores must not wait for each other.
timing::LaunchLogs SpreadOver(uint32_t blocks, const timing::LaunchLogs& logs, const std::vector<double>& work);

}  // namespace glasscore::profile
