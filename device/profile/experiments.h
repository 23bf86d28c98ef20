// Replays a launch with one thing changed at a time. Python turns the outcomes into advice.
#pragma once

#include <set>

#include "profile/watcher.h"
#include "timing/replay.h"

namespace glasscore::profile {

// A finished launch, ready to be replayed any number of times.
struct Subject {
    const Launch& launch;
    const Facts& facts;
    const timing::Costs& costs;
    const timing::LaunchLogs& logs;
    const timing::L2Cache& l2;  // As the launch found it

    uint64_t Steps() const;
};

struct Outcome {
    const char* name;
    double cycles = 0;                      // Of the launch, with the change
    std::set<uint32_t> calls;               // That it changes
    std::vector<Site> sites;                // Other lines that it changes
    std::map<std::string, double> figures;  // For the wording
};

// Only those that have something to change.
std::vector<Outcome> RunExperiments(const Subject& subject);

}  // namespace glasscore::profile
