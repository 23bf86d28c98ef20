// Values over ranges of bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace glasscore {

// A sorted array in which equal neighbours merge. Its users cut memory into pages, which keeps insertion cheap.
class IntervalMap {
public:
    struct Entry {
        uint32_t begin;
        uint32_t end;
        uint32_t value;
    };

    void Assign(uint32_t begin, uint32_t end, uint32_t value)
    {
        if (!entries_.empty() && entries_.back().end == begin && entries_.back().value == value) {
            entries_.back().end = end;
        } else {
            Insert(begin, end, value);
        }
    }

    // Many at once, which moves the later entries only once. Each must begin where the one before it ends.
    void Assign(const std::vector<Entry>& adjoining);

    // Calls visit(begin, end, value) for each assigned part of the range, in order.
    template <typename Visit>
    void ForEach(uint32_t begin, uint32_t end, Visit&& visit) const
    {
        if (entries_.empty() || entries_.back().end <= begin) return;
        auto entry = std::partition_point(entries_.begin(), entries_.end(), [&](auto& e) { return e.end <= begin; });
        for (; entry != entries_.end() && entry->begin < end; ++entry) {
            visit(std::max(begin, entry->begin), std::min(end, entry->end), entry->value);
        }
    }

    void Clear() { entries_.clear(); }

private:
    void Insert(uint32_t begin, uint32_t end, uint32_t value);

    std::vector<Entry> entries_;
};

constexpr uint32_t kPageBytes = 64 * 1024;

// Calls visit(page, begin, end) for each page's part of a range, with offsets inside the page.
template <typename Visit>
void ForEachPage(uint64_t begin, uint64_t end, Visit&& visit)
{
    while (begin < end) {
        const uint32_t first = begin % kPageBytes;
        const auto length = static_cast<uint32_t>(std::min<uint64_t>(end - begin, kPageBytes - first));
        visit(begin / kPageBytes, first, first + length);
        begin += length;
    }
}

}  // namespace glasscore
