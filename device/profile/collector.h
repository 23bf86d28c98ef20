// Listens to a replay, and adds up where each physical core's time went.
#pragma once

#include <optional>

#include "profile/experiments.h"
#include "profile/timeline.h"

namespace glasscore::profile {

// A unit is a physical core: the blocks that take turns on it count together.
struct TallyKey {
    uint32_t unit;
    uint32_t call;
    Pipe pipe;
    DType type;
    Space from;
    Space to;

    bool operator<(const TallyKey& other) const
    {
        return std::tie(unit, call, pipe, type, from, to) <
               std::tie(other.unit, other.call, other.pipe, other.type, other.from, other.to);
    }
};

// Times are cycles.
struct Tally {
    double count = 0;
    double busy = 0;
    double issue = 0;  // On the scalar unit, with the queue calls and flags before it
    double waited = 0;
    double conflict = 0;
    double repeats = 0;
    double bytes = 0;
    double missedBytes = 0;  // Of those, the ones that L2 did not have
    double memoryBytes = 0;  // Fetched from memory, or written back to it
};

class Collector final : public timing::ReplayListener {
public:
    // Replays the launch. `cycles` is its estimate.
    Collector(const Subject& subject, double cycles, bool withTimeline);

    void OnBlockStart(uint32_t core, uint32_t seat, double time, double startUp) override;
    void OnStep(const timing::Timed& timed) override;

    uint32_t Units() const { return units_; }
    uint32_t UnitOf(uint32_t core) const;

    timing::LaunchTimes times;
    std::map<TallyKey, Tally> tallies;
    std::optional<Timeline> timeline;

private:
    // Follows one core's log beside the replay, which does not report the time that issuing takes.
    struct Progress {
        explicit Progress(const StepLog& log) : reader(log), tallies(log.shapes.size()) {}

        timing::StepReader reader;
        std::vector<Tally*> tallies;  // By shape
        uint32_t unit = 0;
        double scalar = 0;  // When the scalar unit is next free
    };

    void Count(const timing::Timed& timed, Tally& tally, double issue) const;
    void Draw(const timing::Timed& timed, const Progress& core, double issue);

    const Subject& subject_;
    uint32_t units_;
    std::vector<std::unique_ptr<Progress>> cores_;
};

}  // namespace glasscore::profile
