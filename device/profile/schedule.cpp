#include "profile/schedule.h"

namespace glasscore::profile {
namespace {

// In place of a step's shape.
constexpr uint32_t kBeforeOp = 0, kOnScalar = 1;

}  // namespace

void ScheduleWriter::Start(Schedule& schedule, size_t roomBytes)
{
    schedule_ = &schedule;
    room_ = roomBytes;
    ticks_ = {};
    awaited_.fill({});
    writer_.Start(schedule.waits);
}

timing::Lags ScheduleWriter::NewLags(Pipe pipe, const Clock& finished)
{
    Clock& awaited = awaited_[static_cast<size_t>(pipe)];
    timing::Lags lags = 0;
    // The scalar unit issues everything, so no pipe has to wait for it.
    for (size_t index = 1; index < kPipeCount; index++) {
        const int32_t lag = ticks_.ticks[index] - finished.ticks[index];
        if (finished.ticks[index] > awaited.ticks[index] && lag >= 0 && lag < static_cast<int32_t>(timing::kMaxLag))
            lags |= static_cast<timing::Lags>(lag + 1) << 8 * index;
    }
    awaited.Join(finished);
    return lags;
}

void ScheduleWriter::Write(uint32_t kind, timing::Lags lags)
{
    if (schedule_->complete && !writer_.Add({kind, 0, 0, lags, 0}))
        schedule_->complete = schedule_->waits.Bytes() <= room_;
}

void ScheduleWriter::HoldScalar(const Clock& finished)
{
    if (const timing::Lags lags = NewLags(Pipe::S, finished)) Write(kOnScalar, lags);
}

void ScheduleWriter::Add(const Op& op, const Clock& finished)
{
    Write(kBeforeOp, NewLags(op.pipe, finished));
    ticks_[op.pipe] = static_cast<int32_t>(op.tick);
}

StepLog Rescheduled(const StepLog& log, const Schedule& schedule, LogEditor& editor)
{
    if (!schedule.complete) return log;
    timing::StepReader waits(schedule.waits);
    editor.From(log);
    ForEachStep(log, [&](Step step, const Shape& shape, uint64_t offset) {
        step.lags = 0;
        while (IsOp(shape) && !waits.Done()) {
            const Step& wait = waits.Next();
            if (wait.shape == kBeforeOp) {
                step.lags = wait.lags;
                break;
            }
            editor.AddScalarWait(wait.lags);
        }
        editor.Add(step, offset);
    });
    return editor.Finish();
}

}  // namespace glasscore::profile
