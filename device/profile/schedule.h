// Other waits for the same ops: what a core's pipes would wait for if the kernel were ordered differently.
#pragma once

#include "profile/log_editing.h"

namespace glasscore::profile {

// Stored as a log of steps that have only lags, so that loops take no room.
struct Schedule {
    StepLog waits;
    bool complete = true;
};

class ScheduleWriter {
public:
    void Start(Schedule& schedule, size_t roomBytes);
    // The scalar unit issues nothing more until this work is done.
    void HoldScalar(const Clock& finished);
    // For every op of the core, in order.
    void Add(const Op& op, const Clock& finished);

private:
    timing::Lags NewLags(Pipe pipe, const Clock& finished);
    void Write(uint32_t kind, timing::Lags lags);

    Schedule* schedule_ = nullptr;
    size_t room_ = 0;
    Clock ticks_;
    std::array<Clock, kPipeCount> awaited_;
    timing::StepWriter writer_;
};

// The log's ops with the schedule's waits.
StepLog Rescheduled(const StepLog& log, const Schedule& schedule, LogEditor& editor);

}  // namespace glasscore::profile
