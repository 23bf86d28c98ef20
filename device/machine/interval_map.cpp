#include "machine/interval_map.h"

#include <array>

namespace glasscore {

void IntervalMap::Insert(uint32_t begin, uint32_t end, uint32_t value)
{
    // [first, last) are the entries that overlap the range or touch it.
    const auto first = std::partition_point(entries_.begin(), entries_.end(), [&](auto& e) { return e.end < begin; });
    auto last = first;
    while (last != entries_.end() && last->begin <= end) ++last;

    std::array<Entry, 3> parts;  // NOLINT(*-member-init)
    size_t count = 0;
    if (first != last && first->begin < begin) {
        if (first->value != value) parts[count++] = {first->begin, begin, first->value};
        if (first->value == value) begin = first->begin;
    }
    parts[count++] = {begin, end, value};
    if (first != last && (last - 1)->end > end) {
        const Entry tail = *(last - 1);
        if (tail.value == value) parts[count - 1].end = tail.end;
        if (tail.value != value) parts[count++] = {end, tail.end, tail.value};
    }

    const size_t reused = std::min<size_t>(count, last - first);
    const auto rest = std::copy_n(parts.begin(), reused, first);
    if (reused < count) {
        entries_.insert(rest, parts.begin() + reused, parts.begin() + count);
    } else {
        entries_.erase(rest, last);
    }
}

void IntervalMap::Assign(const std::vector<Entry>& adjoining)
{
    // A value of its own makes the stretch one entry that merges with no neighbour.
    constexpr uint32_t kPlaceholder = 1U << 31;
    const uint32_t begin = adjoining.front().begin;
    Insert(begin, adjoining.back().end, kPlaceholder);
    const auto place = std::partition_point(entries_.begin(), entries_.end(), [&](auto& e) { return e.end <= begin; });
    *place = adjoining.front();
    entries_.insert(place + 1, adjoining.begin() + 1, adjoining.end());
}

}  // namespace glasscore
