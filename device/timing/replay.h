// Replays the logs of a launch's cores together, in order of time, so that they share bandwidth and L2.
#pragma once

#include "timing/core_replay.h"

namespace glasscore::timing {

struct LaunchLogs {
    std::vector<StepLog> cores;  // By Core::Index
    uint32_t coresPerBlock;
    uint32_t residentBlocks;
    bool cold;  // Not even the kernel's code is cached
};

struct CoreTimes {
    uint32_t seat;  // Blocks that run in turn on the same physical cores share one
    double start;
    double end;
    std::array<double, kPipeCount> busy;
};

struct LaunchTimes {
    double cycles;  // From the launch to the end of the last core
    std::vector<CoreTimes> cores;
};

// Without a listener, long loops are only sampled. A pure function of its arguments, so a changed copy of the costs or
// the logs answers "what if".
LaunchTimes Replay(const Costs& costs, const LaunchLogs& logs, L2Cache& l2, ReplayListener* listener = nullptr);

}  // namespace glasscore::timing
