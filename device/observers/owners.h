// Which footprint last covered each byte of an allocation.
#pragma once

#include <unordered_map>

#include "machine/interval_map.h"
#include "machine/region.h"

namespace glasscore {

class Owners {
public:
    explicit Owners(uint64_t start) : start_(start) {}

    void Assign(ByteRange range, uint32_t owner)
    {
        ForEachPage(range.begin - start_, range.end - start_,
                    [&](uint64_t page, uint32_t begin, uint32_t end) { Page(page).Assign(begin, end, owner); });
    }

    template <typename Visit>
    void ForEach(ByteRange range, Visit&& visit)
    {
        ForEachPage(range.begin - start_, range.end - start_, [&](uint64_t page, uint32_t begin, uint32_t end) {
            const uint64_t base = start_ + page * kPageBytes;
            Page(page).ForEach(begin, end, [&](uint32_t from, uint32_t to, uint32_t owner) {
                visit({base + from, base + to}, owner);
            });
        });
    }

private:
    IntervalMap& Page(uint64_t index)
    {
        if (last_ == nullptr || index != lastIndex_) last_ = &pages_[lastIndex_ = index];
        return *last_;
    }

    uint64_t start_;
    std::unordered_map<uint64_t, IntervalMap> pages_;
    IntervalMap* last_ = nullptr;
    uint64_t lastIndex_ = 0;
};

}  // namespace glasscore
