// The way between the cores and GM: L2, the memory behind it, and the bandwidth that the cores share.
#pragma once

#include "timing/costs.h"
#include "timing/l2_cache.h"

namespace glasscore::timing {

// Something that serves one request at a time.
class Channel {
public:
    // When a request that is ready at `start` is served. Pipes are replayed in program order, so requests do not
    // come in order of time; each is queued as if it came at `now`, which never falls.
    double Serve(double now, double start, double cycles)
    {
        free_ = std::max(free_, now) + cycles;
        return free_ - std::max(0.0, now - start);
    }

    void Postpone(double cycles) { free_ += cycles; }
    double IdleUntil(double now) const { return std::max(0.0, now - free_); }

private:
    double free_ = 0;
};

struct Passage {
    double cycles;   // For which the transfer holds its pipe
    double latency;  // After that, until its last byte is there
    double missedShare;
    double memoryBytes;  // Fetched and written back
    double alignment;    // 1, or how much longer it takes for being misaligned
};

class MemorySystem {
public:
    MemorySystem(const Costs& costs, L2Cache& l2) : costs_(costs), l2_(l2) {}

    L2Cache& l2() { return l2_; }

    void AdvanceTo(double time) { now_ = std::max(now_, time); }

    void Postpone(double cycles)
    {
        now_ += cycles;
        loads_.Postpone(cycles);
        stores_.Postpone(cycles);
    }

    Passage Copy(const Shape& shape, L2Cache::Stamps stamps, uint64_t offset, uint32_t core, double start);

    // The scalar unit stalls for each line that its cache lacks.
    Passage Fetch(const Shape& shape, L2Cache::Stamps stamps, uint64_t offset);

private:
    struct RecentLine {
        const void* allocation;
        uint64_t line;
        double time;
        uint64_t cores;  // A bit for each, modulo 64
    };

    double OverdueWriteBack(double bytes);
    uint32_t OtherReaders(const Shape& shape, uint64_t offset, uint32_t core);

    const Costs& costs_;
    L2Cache& l2_;
    double now_ = 0;
    Channel loads_;  // And all that reaches memory
    Channel stores_;
    double owed_ = 0;  // Cycles of write-back
    std::array<RecentLine, 256> recent_{};
};

}  // namespace glasscore::timing
