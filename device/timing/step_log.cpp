#include "timing/step_log.h"

#include <utility>

namespace glasscore::timing {

void StepWriter::Start(StepLog& log)
{
    log_ = &log;
    open_ = nullptr;
    literals_ = 0;
    seenAt_.fill(0);
}

void StepWriter::AddNew(const Step& step)
{
    const uint64_t position = log_->length++;
    const uint32_t distance = static_cast<uint32_t>(position) - std::exchange(seenAt_[Hash(step)], position);
    if (distance != 0 && distance < StepLog::kWindow && window_[(position - distance) % StepLog::kWindow] == step) {
        open_ = &log_->repeats.emplace_back(StepLog::Repeat{literals_, 1, distance});
        literals_ = 0;
        log_->farthest = std::max(log_->farthest, distance);
    } else {
        open_ = nullptr;
        log_->steps.push_back(step);
        literals_++;
    }
    window_[position % StepLog::kWindow] = step;
}

const Step& StepReader::NextAfterRun()
{
    const uint64_t reach = grows_ ? std::min<uint64_t>(log_.length, StepLog::kWindow) : log_.farthest + 1;
    while (window_.size() < reach) window_.resize(std::max<size_t>(2 * window_.size(), 1));
    mask_ = window_.size() - 1;

    // The last repeat stays current, since it may yet grow.
    const auto used = [&] { return repeatedRead_ == log_.repeats[repeat_].length; };
    if (repeat_ + 1 < log_.repeats.size() && used()) {
        repeat_++;
        literalsRead_ -= log_.repeats[repeat_ - 1].literals;
        repeatedRead_ = 0;
    }
    if (repeat_ < log_.repeats.size() && literalsRead_ == log_.repeats[repeat_].literals && !used()) {
        const StepLog::Repeat& repeat = log_.repeats[repeat_];
        left_ = repeat.length - repeatedRead_;
        repeatedRead_ = repeat.length;
        distance_ = repeat.distance;
        runStart_ = position_;
        return Next();
    }
    literalsRead_++;
    return window_[position_++ & mask_] = log_.steps[literal_++];
}

}  // namespace glasscore::timing
