// The scalar unit's write-back cache, which is coherent with neither other cores nor the core's own copies.
#pragma once

#include <vector>

#include "observers/footprints.h"
#include "observers/global_history.h"

namespace glasscore {

// Widens a range of an allocation to whole lines. Every allocation starts on one on the chip.
inline ByteRange WholeLines(const Allocation& allocation, ByteRange range)
{
    const uint64_t start = allocation.address;
    return {start + (range.begin - start) / kCacheLineBytes * kCacheLineBytes,
            start + RoundUp(range.end - start, kCacheLineBytes)};
}

// Values always go straight to GM here. This only tracks what the chip's cache could hold, and so could lose.
class DataCache {
public:
    DataCache(Footprints& footprints, GlobalHistory& history) : footprints_(footprints), history_(history) {}

    void Access(Core& core, const Precedence& order, const Operand& operand)
    {
        if (order.op().pipe == Pipe::S && !order.op().uncached) return Scalar(core, order, operand);
        if (MayHold(operand)) Bypass(core, order.op(), operand);
    }

    [[gnu::always_inline]] bool MayHold(const Operand& operand) const
    {
        for (const Held& held : held_) {
            if (held.allocation == operand.allocation && held.span.Overlaps({operand.region.address, operand.end}))
                return true;
        }
        return false;
    }

    // Writes back and forgets the lines in the range. `tick` is that of the scalar pipe.
    void Flush(ByteRange range, uint32_t tick);

private:
    // Masks have a bit for each byte.
    struct Line {
        Allocation* allocation = nullptr;  // Null: empty
        uint64_t address = 0;
        uint64_t dirty = 0;
        uint64_t stale = 0;  // A copy has replaced these bytes in GM
        uint32_t epoch = 0;  // Of the fetch
        uint32_t fetchCall = 0;
        uint32_t storeCall = 0;
        uint32_t copyCall = 0;
    };

    struct Held {
        const Allocation* allocation;
        ByteRange span;
    };

    template <typename Visit>
    static void ForEachLine(const Operand& operand, Visit&& visit);
    Line& SlotOf(const Allocation& allocation, uint64_t line);
    void Hold(const Operand& operand);
    void Scalar(Core& core, const Precedence& order, const Operand& operand);
    void Bypass(Core& core, const Op& op, const Operand& operand);
    void Evict(Line& line, uint32_t tick);

    Footprints& footprints_;
    GlobalHistory& history_;
    std::vector<Line> lines_;
    std::vector<Held> held_;
};

}  // namespace glasscore
