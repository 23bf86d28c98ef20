// What is known about the bytes of one GM allocation. Any thread may call it. Ranges are offsets.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "machine/interval_map.h"
#include "machine/region.h"

namespace glasscore {

// Tells apart the stores of one phase of one launch from all earlier ones.
struct Phase {
    uint64_t launch = 0;
    uint64_t depth = 0;  // LaunchClock::depth
};

class Contents {
public:
    // A byte's state is one of these, or the id of the Origin of the arbitrary value that was stored in it.
    static constexpr uint32_t kUnwritten = 0;
    static constexpr uint32_t kDefined = ~0U;

    Contents(uint8_t* host, uint64_t bytes, bool defined);

    // True only if every byte is defined; it may be false even so.
    bool AllDefined() const { return allDefined_.load(std::memory_order_relaxed); }

    void Mark(ByteRange range, uint32_t state);

    // For bytes that were just stored: each whose byte in `unwritten` is not 0 gets the state.
    void MarkWhere(ByteRange range, const uint8_t* unwritten, uint32_t state);

    // Calls visit(part, state) for each part that is not defined, in order. `visit` must not call back.
    void ForEachUndefined(ByteRange range, const std::function<void(ByteRange, uint32_t)>& visit) const;

    // A core's store: copies the bytes and marks them defined.
    void Store(ByteRange range, const uint8_t* values, Phase phase);
    // The same for bytes that are in place already. `before` is what they replaced.
    void Stored(ByteRange range, const uint8_t* before, Phase phase);

    // Whether the launch stored two different values in one of these bytes, in one phase.
    bool Changed(ByteRange range, uint64_t launch) const;

private:
    struct Page {
        mutable std::atomic<bool> locked{false};
        Phase phase;
        IntervalMap states;
        IntervalMap stored;
        IntervalMap changed;
    };
    class Lock;

    void Record(Page& page, uint32_t begin, uint32_t end, const uint8_t* first, const uint8_t* second, Phase phase);

    uint8_t* host_;
    uint64_t bytes_;
    uint32_t initialState_;
    std::atomic<bool> allDefined_;
    std::unique_ptr<Page[]> pages_;
};

}  // namespace glasscore
