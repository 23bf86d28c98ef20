#include "machine/contents.h"

#include <cstring>
#include <thread>

#include "machine/host_simd.h"

namespace glasscore {

class Contents::Lock {
public:
    explicit Lock(const Page& page) : locked_(page.locked)
    {
        while (locked_.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { locked_.store(false, std::memory_order_release); }

private:
    std::atomic<bool>& locked_;
};

Contents::Contents(uint8_t* host, uint64_t bytes, bool defined)
    : host_(host),
      bytes_(bytes),
      initialState_(defined ? kDefined : kUnwritten),
      allDefined_(defined),
      pages_(std::make_unique<Page[]>(bytes / kPageBytes + 1))
{
}

void Contents::Mark(ByteRange range, uint32_t state)
{
    if (state == kDefined && AllDefined()) return;
    if (state != kDefined) allDefined_ = false;
    ForEachPage(range.begin, range.end, [&](uint64_t index, uint32_t begin, uint32_t end) {
        const Lock lock(pages_[index]);
        pages_[index].states.Assign(begin, end, state);
    });
    if (state == kDefined && range.begin == 0 && range.end == bytes_) allDefined_ = true;
}

void Contents::MarkWhere(ByteRange range, const uint8_t* unwritten, uint32_t state)
{
    std::vector<IntervalMap::Entry> parts;
    ForEachPage(range.begin, range.end, [&](uint64_t index, uint32_t begin, uint32_t end) {
        parts.clear();
        for (uint32_t at = begin; at < end;) {
            const uint32_t first = at;
            const bool defined = *unwritten == 0;
            for (; at < end && (*unwritten == 0) == defined; at++) unwritten++;
            parts.push_back({first, at, defined ? kDefined : state});
        }
        if (parts.size() == 1 && parts.front().value == kDefined) return;
        allDefined_ = false;
        const Lock lock(pages_[index]);
        pages_[index].states.Assign(parts);
    });
}

void Contents::ForEachUndefined(ByteRange range, const std::function<void(ByteRange, uint32_t)>& visit) const
{
    if (AllDefined()) return;
    ForEachPage(range.begin, range.end, [&](uint64_t index, uint32_t next, uint32_t last) {
        const auto advance = [&](uint32_t end, uint32_t state) {
            if (next < end && state != kDefined) visit({index * kPageBytes + next, index * kPageBytes + end}, state);
            next = end;
        };
        const Lock lock(pages_[index]);
        pages_[index].states.ForEach(next, last, [&](uint32_t begin, uint32_t end, uint32_t state) {
            advance(begin, initialState_);
            advance(end, state);
        });
        advance(last, initialState_);
    });
}

// `first` and `second` are the old and the new bytes; null if they are not known.
inline void Contents::Record(Page& page, uint32_t begin, uint32_t end, const uint8_t* first, const uint8_t* second,
                             Phase phase)
{
    if (page.phase.launch != phase.launch || page.phase.depth < phase.depth) {
        if (page.phase.launch != phase.launch) page.changed.Clear();
        page.stored.Clear();
        page.phase = phase;
    }
    page.stored.ForEach(begin, end, [&](uint32_t from, uint32_t to, uint32_t /*value*/) {
        if (first == nullptr || std::memcmp(first + (from - begin), second + (from - begin), to - from) != 0) {
            page.changed.Assign(from, to, 1);
        }
    });
    page.stored.Assign(begin, end, 1);
    if (!AllDefined()) page.states.Assign(begin, end, kDefined);
}

void Contents::Store(ByteRange range, const uint8_t* values, Phase phase)
{
    ForEachPage(range.begin, range.end, [&](uint64_t index, uint32_t begin, uint32_t end) {
        uint8_t* const target = host_ + index * kPageBytes + begin;
        const Lock lock(pages_[index]);
        Record(pages_[index], begin, end, target, values, phase);
        CopyToStream(target, values, end - begin, bytes_);
        values += end - begin;
    });
}

void Contents::Stored(ByteRange range, const uint8_t* before, Phase phase)
{
    ForEachPage(range.begin, range.end, [&](uint64_t index, uint32_t begin, uint32_t end) {
        const Lock lock(pages_[index]);
        Record(pages_[index], begin, end, before, host_ + index * kPageBytes + begin, phase);
        if (before != nullptr) before += end - begin;
    });
}

bool Contents::Changed(ByteRange range, uint64_t launch) const
{
    bool changed = false;
    ForEachPage(range.begin, range.end, [&](uint64_t index, uint32_t begin, uint32_t end) {
        const Lock lock(pages_[index]);
        if (pages_[index].phase.launch != launch) return;
        pages_[index].changed.ForEach(begin, end, [&](uint32_t, uint32_t, uint32_t) { changed = true; });
    });
    return changed;
}

}  // namespace glasscore
