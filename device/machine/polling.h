// Cores that signal through GM by hand: one stores a flag, another reads it until it changes.
//
// A read is a poll only if the core would read again on finding the old value. So the first unordered read of a flag
// is given the old value, as it might be on the chip. A loop then comes back, and is ordered after the store; a
// kernel that goes on has a race.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <unordered_map>
#include <vector>

#include "machine/clock.h"
#include "machine/op.h"

namespace glasscore {

class Core;

// The small stores of one launch.
class FlagBoard {
public:
    static constexpr uint32_t kMaxFlagBytes = 64;

    struct Store {
        uint32_t core;
        Pipe pipe;
        uint32_t firstTick;  // Of this core's stores here
        uint64_t sequence;   // Of the first of them
        Clock finished;      // By the last of them
        SharedClock acquired;
        uint32_t bytes;
        std::array<uint8_t, kMaxFlagBytes> before;  // What the first replaced
    };

    bool Empty() const { return sequence_.load(std::memory_order_acquire) == 0; }
    void Post(uint64_t address, const Store& store);

    // Calls visit(address, stores) for the flags that overlap the range, under a lock.
    template <typename Visit>
    void ForEach(ByteRange range, Visit&& visit)
    {
        const std::lock_guard lock(mutex_);
        auto flag = flags_.lower_bound(range.begin - (kMaxFlagBytes - 1));
        for (; flag != flags_.end() && flag->first < range.end; ++flag) visit(flag->first, flag->second);
    }

    void AddPoll(uint32_t call);
    bool IsPoll(uint32_t call) const;

private:
    mutable std::mutex mutex_;
    std::atomic<uint64_t> sequence_{0};
    std::map<uint64_t, std::vector<Store>> flags_;
    std::set<uint32_t> polls_;
};

// One core's side.
class Polling {
public:
    // Enough for a 32-byte flag from every core.
    static constexpr uint32_t kMaxPollBytes = 4096;

    explicit Polling(Core& core) : core_(core) {}
    void Reset();

    // Before the bytes of a small store move. `tick` is the store's. Returns whether it may be a flag.
    bool WillStore(const Op& op, const Operand& operand, uint32_t tick);
    // Before a small read. Returns whether it is a poll; then other cores have had a chance to run.
    bool WillRead(const Op& op, const Operand& operand, bool certain);
    // After a poll.
    void Polled(ByteRange range);
    // Turns `values`, just read by something that is not a poll, into what they were before any unordered store.
    bool MakeStale(ByteRange range, uint8_t* values);

    void OtherAccess() { lastCall_ = 0; }
    void CacheFlushed() { flushes_++; }

private:
    Core& core_;
    uint32_t lastCall_ = 0;
    uint64_t lastAddress_ = 0;  // The first that `lastCall_` read in this stretch
    uint64_t flushesThen_ = 0;
    uint64_t flushes_ = 0;
    uint32_t repeats_ = 0;
    std::vector<uint32_t> polls_;
    std::unordered_map<uint32_t, std::vector<uint64_t>> flagsByCall_;
};

}  // namespace glasscore
