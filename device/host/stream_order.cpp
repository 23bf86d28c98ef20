#include "host/stream_order.h"

#include <algorithm>

namespace glasscore {

uint64_t StreamClock::Advance(uint32_t stream)
{
    if (stream >= ticks_.size()) ticks_.resize(stream + 1);
    return ++ticks_[stream];
}

void StreamClock::Join(const StreamClock& other)
{
    if (other.ticks_.size() > ticks_.size()) ticks_.resize(other.ticks_.size());
    for (size_t i = 0; i < other.ticks_.size(); i++) ticks_[i] = std::max(ticks_[i], other.ticks_[i]);
    microseconds = std::max(microseconds, other.microseconds);
}

void StreamOrder::LastUses::Set(ByteRange bytes, const Task& task)
{
    Erase(bytes);
    uses_.emplace(bytes.end, Entry{bytes.begin, task});
}

void StreamOrder::LastUses::Erase(ByteRange bytes)
{
    auto use = uses_.upper_bound(bytes.begin);
    while (use != uses_.end() && use->second.begin < bytes.end) {
        if (use->second.begin < bytes.begin) uses_.emplace_hint(use, bytes.begin, use->second);
        if (use->first > bytes.end) {
            use->second.begin = bytes.end;
            return;
        }
        use = uses_.erase(use);
    }
}

template <typename Visit>
void StreamOrder::LastUses::ForEachUnfinished(ByteRange bytes, uint64_t finished, Visit visit) const
{
    for (auto use = uses_.upper_bound(bytes.begin); use != uses_.end() && use->second.begin < bytes.end; ++use) {
        const ByteRange shared{std::max(bytes.begin, use->second.begin), std::min(bytes.end, use->first)};
        if (use->second.task.tick > finished && visit(shared, use->second.task)) return;
    }
}

// A closed stream's place is used again. The host has waited for it, so the new stream can carry on its ticks.
uint32_t StreamOrder::OpenStream()
{
    auto place = std::find_if(streams_.begin(), streams_.end(), [](const Stream& stream) { return !stream.open; });
    if (place == streams_.end()) place = streams_.emplace(place);
    place->open = true;
    return static_cast<uint32_t>(place - streams_.begin());
}

void StreamOrder::CloseStream(uint32_t stream)
{
    HostWaits(Mark(stream));
    streams_[stream].open = false;
}

const StreamClock& StreamOrder::Mark(uint32_t stream)
{
    streams_[stream].clock.Join(host_);
    return streams_[stream].clock;
}

Task StreamOrder::Submit(uint32_t stream, const char* name, Site site)
{
    Mark(stream);
    return {name, site, stream, streams_[stream].clock.Advance(stream)};
}

void StreamOrder::HostWaits(const StreamClock& mark)
{
    host_.Join(mark);
    hostWaitCount_++;
    for (uint32_t id = 0; id < streams_.size(); id++) {
        if (streams_[id].clock.Of(id) <= host_.Of(id)) streams_[id].uses.clear();
    }
}

StreamClock StreamOrder::EveryStream() const
{
    StreamClock all;
    for (const Stream& stream : streams_) all.Join(stream.clock);
    return all;
}

std::optional<StreamConflict> StreamOrder::Use(const Task& task, ByteRange bytes, Usage usage)
{
    std::optional<StreamConflict> conflict;
    if (bytes.Empty()) return conflict;
    const StreamClock& known = task.stream == Task::kHost ? host_ : streams_[task.stream].clock;
    for (uint32_t id = 0; id < streams_.size(); id++) {
        if (id == task.stream) continue;
        for (const auto& entry : streams_[id].uses) {
            if (conflict || (entry.first == usage && usage != Usage::Write)) continue;
            entry.second.ForEachUnfinished(bytes, known.Of(id), [&](ByteRange shared, const Task& earlier) {
                conflict = {earlier, entry.first, shared};
                return true;
            });
        }
    }
    if (task.stream != Task::kHost) streams_[task.stream].uses[usage].Set(bytes, task);
    return conflict;
}

std::vector<ByteRange> StreamOrder::Busy(ByteRange bytes, Usage usage) const
{
    std::vector<ByteRange> parts;
    for (uint32_t id = 0; id < streams_.size(); id++) {
        const auto uses = streams_[id].uses.find(usage);
        if (uses == streams_[id].uses.end()) continue;
        uses->second.ForEachUnfinished(bytes, host_.Of(id), [&](ByteRange shared, const Task& /*task*/) {
            parts.push_back(shared);
            return false;
        });
    }
    std::sort(parts.begin(), parts.end(), [](ByteRange a, ByteRange b) { return a.begin < b.begin; });
    std::vector<ByteRange> merged;
    for (const ByteRange& part : parts) {
        if (merged.empty() || merged.back().end < part.begin) merged.push_back(part);
        merged.back().Include(part);
    }
    return merged;
}

void StreamOrder::Forget(ByteRange bytes)
{
    for (Stream& stream : streams_) {
        for (auto& [usage, uses] : stream.uses) uses.Erase(bytes);
    }
}

}  // namespace glasscore
