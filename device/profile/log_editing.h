// Makes changed copies of a core's log, to replay what a changed kernel would do.
#pragma once

#include <map>

#include "timing/step_log.h"

namespace glasscore::profile {

using timing::Kind;
using timing::Shape;
using timing::Step;
using timing::StepLog;

inline bool IsOp(const Shape& shape) { return shape.kind == Kind::Work || shape.kind == Kind::Transfer; }
// Between GM and a local memory, and not by the scalar unit.
inline bool IsCopy(const Shape& shape) { return shape.kind == Kind::Transfer && shape.pipe != Pipe::S; }

// Calls visit(step, shape, offset), where `offset` is the step's place in its allocation.
template <typename Visit>
void ForEachStep(const StepLog& log, Visit&& visit)
{
    std::vector<uint64_t> offsets(log.shapes.size());
    for (timing::StepReader reader(log); !reader.Done();) {
        const Step step = reader.Next();
        visit(step, log.shapes[step.shape], offsets[step.shape] += step.advance);
    }
}

// How many steps each call has. Waits count as call 0.
std::map<uint32_t, uint64_t> StepsByCall(const StepLog& log);

// Builds one log after another.
class LogEditor {
public:
    // The steps that follow come from this log, until the next call.
    void From(const StepLog& source);

    // `scale` times the step's work. At 0 it costs nothing but keeps its place among the instructions of its pipe.
    void Add(Step step, uint64_t offset, double scale = 1);
    void AddScalarWait(timing::Lags lags);

    // With the signals between cores of the last source.
    StepLog Finish();

private:
    uint32_t AddShape(const Shape& shape);

    const StepLog* source_ = nullptr;
    StepLog log_;
    std::map<std::pair<uint32_t, double>, uint32_t> shapeIds_;  // By the source's id and the scale
    std::vector<uint64_t> offsets_;
    double dropped_ = 0;
    std::unique_ptr<timing::StepWriter> writer_ = std::make_unique<timing::StepWriter>();
};

}  // namespace glasscore::profile
