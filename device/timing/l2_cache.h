// Which lines of GM are in L2.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "timing/step_log.h"

namespace glasscore::timing {

// A line stays until as many others have come in as the cache holds, counting from its last use.
class L2Cache {
public:
    static constexpr uint64_t kLineBytes = 512;

    // For each line of an allocation, the count of fills at its last use.
    using Stamps = uint32_t*;

    struct Outcome {
        uint64_t lines = 0;
        uint64_t missed = 0;
        uint64_t writtenBack = 0;  // Dirty lines that left to make room
    };

    explicit L2Cache(uint64_t bytes) : capacity_(static_cast<uint32_t>(bytes / kLineBytes)), fills_(capacity_) {}

    L2Cache(const L2Cache& other);

    bool Holds(uint64_t bytes) const { return capacity_ == bytes / kLineBytes; }

    // Valid until the next Tidy.
    Stamps StampsOf(const Allocation& allocation);

    // The transfer starts `offset` bytes into its allocation. If it has one row, it may be made several `times` on end.
    [[gnu::always_inline]] Outcome Touch(Stamps stamps, const Shape& shape, uint64_t offset, uint64_t times = 1)
    {
        Outcome outcome;
        if (shape.rows == 1) {
            TouchRun(stamps, offset, std::min(offset + times * shape.bytes, shape.allocation->bytes), outcome);
        } else {
            TouchRows(stamps, shape, offset, outcome);
        }
        if (outcome.missed != 0) Fill(outcome, shape.writes);
        return outcome;
    }

    // Makes every line miss. The stamps keep their memory, since fresh pages would cost more than a replay.
    void Empty();

    // Forgets the allocations that have no line left in the cache. For use between launches.
    void Tidy();

private:
    static constexpr uint32_t kBatchLines = 256;

    struct Free {
        void operator()(uint32_t* stamps) const { std::free(stamps); }
    };

    struct Known {
        std::unique_ptr<uint32_t[], Free> stamps;
        bool used = false;  // Since the last Tidy
        uint32_t lastUse = 0;
    };

    struct DirtyBatch {
        uint32_t filledAt;
        uint32_t lines;
    };

    [[gnu::always_inline]] void TouchRun(Stamps stamps, uint64_t begin, uint64_t end, Outcome& outcome) const
    {
        if (begin >= end) return;
        const uint32_t now = fills_, capacity = capacity_;
        const uint64_t first = begin / kLineBytes, last = (end - 1) / kLineBytes;
        // The cores stream through more arrays at once than the host can follow.
        __builtin_prefetch(stamps + last + 16);
        __builtin_prefetch(stamps + last + 32);
        uint32_t missed = 0;
        for (uint64_t line = first; line <= last; line++) {
            missed += now - stamps[line] >= capacity ? 1 : 0;
            stamps[line] = now;
        }
        outcome.lines += last - first + 1;
        outcome.missed += missed;
    }

    static std::unique_ptr<uint32_t[], Free> NewStamps(uint64_t lines);
    void TouchRows(Stamps stamps, const Shape& shape, uint64_t offset, Outcome& outcome) const;
    void Fill(Outcome& outcome, bool dirty);

    uint32_t capacity_;                                     // In lines
    uint32_t fills_;                                        // It starts so high that a stamp of 0 is too old
    std::map<std::pair<uint64_t, uint64_t>, Known> known_;  // By address and size
    std::deque<DirtyBatch> dirty_;
};

}  // namespace glasscore::timing
