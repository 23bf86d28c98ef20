// The small GM stores of one launch, any of which may be a flag that another core polls.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "machine/clock.h"
#include "machine/region.h"

namespace glasscore {

class Allocation;

class FlagBoard {
public:
    static constexpr uint32_t kMaxFlagBytes = 64;

    // All that one core has stored at one address.
    struct Store {
        uint32_t core;
        Pipe pipe;
        uint32_t firstTick;
        uint32_t lastTick;
        uint32_t bytes;
        Clock finished;  // By the last
        SharedClock acquired;
        std::array<uint8_t, kMaxFlagBytes> before;  // What the first replaced
        uint64_t first = 0;                         // The board's versions then
        uint64_t last = 0;
    };

    // Changes with every flag in the allocation, and some others. 0 if it has none.
    const std::atomic<uint64_t>& Version(const Allocation* allocation) const { return versions_[Slot(allocation)]; }

    void Post(const Allocation* allocation, uint64_t address, Store store)
    {
        const std::lock_guard lock(mutex_);
        store.first = store.last = versions_[Slot(allocation)] = ++version_;
        std::vector<Store>& stores = flags_[address];
        const auto own = std::find_if(stores.begin(), stores.end(), [&](auto& one) { return one.core == store.core; });
        if (own == stores.end()) return stores.push_back(std::move(store));
        if (own->pipe == store.pipe && own->bytes == store.bytes) {
            store.first = own->first;
            store.firstTick = own->firstTick;
            store.before = own->before;
        }
        *own = std::move(store);
    }

    // Calls visit(address, stores), under a lock, for the flags that may overlap the range, until it returns false.
    template <typename Visit>
    void ForEach(ByteRange range, Visit&& visit) const
    {
        const std::lock_guard lock(mutex_);
        auto flag = flags_.lower_bound(range.begin - (kMaxFlagBytes - 1));
        while (flag != flags_.end() && flag->first < range.end && visit(flag->first, flag->second)) ++flag;
    }

    void AddPoll(uint32_t call)
    {
        const std::lock_guard lock(mutex_);
        polls_.insert(call);
    }

    bool IsPoll(uint32_t call) const
    {
        const std::lock_guard lock(mutex_);
        return polls_.count(call) != 0;
    }

private:
    static size_t Slot(const Allocation* allocation)
    {
        return reinterpret_cast<uint64_t>(allocation) * 0x9E3779B97F4A7C15U >> 56;
    }

    mutable std::mutex mutex_;
    uint64_t version_ = 0;
    std::array<std::atomic<uint64_t>, 256> versions_{};
    std::map<uint64_t, std::vector<Store>> flags_;
    std::set<uint32_t> polls_;
};

}  // namespace glasscore
