#include "profile/log_editing.h"

#include <cmath>
#include <utility>

namespace glasscore::profile {
namespace {

constexpr uint32_t kScalarWait = 0;  // The first shape of each log that is built here

uint64_t Times(uint64_t count, double scale)
{
    return std::max<uint64_t>(1, std::llround(static_cast<double>(count) * scale));
}

Shape Scaled(Shape shape, double scale)
{
    if (scale == 1 || !IsOp(shape)) return shape;
    shape.cycles *= static_cast<float>(scale);
    if (scale == 0) {
        shape.kind = Kind::Work;
        shape.issue = shape.latency = 0;
    } else if (shape.rows > 1) {
        const uint64_t run = shape.bytes / shape.rows;
        shape.rows = Times(shape.rows, scale);
        shape.bytes = run * shape.rows;
    } else {
        shape.bytes = Times(shape.bytes, scale);
    }
    shape.repeats = static_cast<uint32_t>(Times(shape.repeats, scale));
    return shape;
}

}  // namespace

std::map<uint32_t, uint64_t> StepsByCall(const StepLog& log)
{
    std::vector<uint64_t> byShape(log.shapes.size());
    ForEachStep(log, [&](const Step& step, const Shape& /*shape*/, uint64_t /*offset*/) { byShape[step.shape]++; });
    std::map<uint32_t, uint64_t> byCall;
    for (size_t shape = 0; shape < byShape.size(); shape++) byCall[log.shapes[shape].call] += byShape[shape];
    return byCall;
}

void LogEditor::From(const StepLog& source)
{
    if (source_ == nullptr) {
        writer_->Start(log_);
        AddShape({Kind::Wait});
    }
    source_ = &source;
    shapeIds_.clear();
}

uint32_t LogEditor::AddShape(const Shape& shape)
{
    log_.shapes.push_back(shape);
    offsets_.push_back(0);
    return static_cast<uint32_t>(offsets_.size() - 1);
}

void LogEditor::Add(Step step, uint64_t offset, double scale)
{
    const auto [known, added] = shapeIds_.try_emplace({step.shape, scale});
    if (added) known->second = AddShape(Scaled(source_->shapes[step.shape], scale));
    step.shape = known->second;
    step.advance = static_cast<int64_t>(offset - std::exchange(offsets_[step.shape], offset));
    writer_->Add(step);
    dropped_ += source_->Stretch() - 1;
}

void LogEditor::AddScalarWait(timing::Lags lags)
{
    writer_->Add({kScalarWait, 0, 0, lags, 0});
    dropped_ += source_->Stretch() - 1;
}

StepLog LogEditor::Finish()
{
    if (source_ != nullptr) {
        log_.releases = source_->releases;
        log_.needs = source_->needs;
        log_.spins = source_->spins;
    }
    log_.dropped = std::llround(std::exchange(dropped_, 0));
    source_ = nullptr;
    offsets_.clear();
    return std::exchange(log_, {});
}

}  // namespace glasscore::profile
