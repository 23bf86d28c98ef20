#include "timing/l2_cache.h"

namespace glasscore::timing {

L2Cache::L2Cache(const L2Cache& other) : capacity_(other.capacity_), fills_(other.fills_), dirty_(other.dirty_)
{
    for (const auto& [key, theirs] : other.known_) {
        const uint64_t lines = key.second / kLineBytes + 1;
        Known& known = known_[key] = {NewStamps(lines), theirs.used, theirs.lastUse};
        std::copy_n(theirs.stamps.get(), lines, known.stamps.get());
    }
}

std::unique_ptr<uint32_t[], L2Cache::Free> L2Cache::NewStamps(uint64_t lines)
{
    // calloc leaves the pages of a large allocation untouched until they are used.
    std::unique_ptr<uint32_t[], Free> stamps(static_cast<uint32_t*>(std::calloc(lines, sizeof(uint32_t))));
    if (!stamps) throw std::bad_alloc();
    return stamps;
}

L2Cache::Stamps L2Cache::StampsOf(const Allocation& allocation)
{
    Known& known = known_[{allocation.address, allocation.bytes}];
    if (!known.stamps) known.stamps = NewStamps(allocation.bytes / kLineBytes + 1);
    known.used = true;
    return known.stamps.get();
}

void L2Cache::TouchRows(Stamps stamps, const Shape& shape, uint64_t offset, Outcome& outcome) const
{
    const uint64_t run = shape.bytes / shape.rows, limit = shape.allocation->bytes;
    const auto touch = [&](uint64_t row, Outcome& into) {
        const uint64_t begin = offset + row * shape.stride;
        TouchRun(stamps, begin, std::min(begin + run, limit), into);
    };
    // A tile whose first, middle and last rows are there was loaded before. The same three are looked at next time.
    Outcome probe;
    touch(0, probe);
    touch(shape.rows / 2, probe);
    touch(shape.rows - 1, probe);
    if (probe.missed == 0) {
        outcome.lines = std::max<uint64_t>(probe.lines * shape.rows / 3, 1);
        return;
    }
    for (uint64_t row = 0; row < shape.rows; row++) touch(row, outcome);
    outcome.missed += probe.missed;
}

void L2Cache::Fill(Outcome& outcome, bool dirty)
{
    const auto lines = static_cast<uint32_t>(outcome.missed);
    if (dirty) {
        if (dirty_.empty() || fills_ - dirty_.back().filledAt >= kBatchLines) dirty_.push_back({fills_, 0});
        dirty_.back().lines += lines;
    }
    fills_ += lines;
    for (; !dirty_.empty() && fills_ - dirty_.front().filledAt >= capacity_; dirty_.pop_front())
        outcome.writtenBack += dirty_.front().lines;
}

void L2Cache::Empty()
{
    dirty_.clear();
    // Long before the count of fills wraps, which would make old stamps look new.
    if (fills_ > UINT32_MAX / 4) {
        known_.clear();
        fills_ = 0;
    }
    fills_ += capacity_;
}

void L2Cache::Tidy()
{
    constexpr size_t kMaxKnown = 4096;
    const bool crowded = known_.size() > kMaxKnown;
    for (auto entry = known_.begin(); entry != known_.end();) {
        Known& known = entry->second;
        const bool gone = !known.used && (crowded || fills_ - known.lastUse >= capacity_);
        if (known.used) known.lastUse = fills_;
        known.used = false;
        entry = gone ? known_.erase(entry) : std::next(entry);
    }
}

}  // namespace glasscore::timing
