// The GM that one core has touched, compactly, for comparison with the other cores when the launch ends.
#pragma once

#include <tuple>
#include <vector>

#include "machine/allocation.h"
#include "machine/clock.h"
#include "observers/cached_map.h"

namespace glasscore {

enum class Use : uint8_t {
    Read,
    Write,
    Atomic,
    Poll,       // A read by a loop that may be waiting for another core. Known only when the launch ends.
    Dirty,      // Held in the data cache: from the line's fetch until its flush
    CachedRead  // Of a line that was fetched before the core last waited for others
};

// `count` runs of bytes, `stride` apart.
struct Stripe {
    uint64_t address;
    uint64_t run;
    uint64_t stride;
    uint64_t count;

    uint64_t End() const { return address + (count - 1) * stride + run; }
    bool operator<(const Stripe& other) const
    {
        return std::tie(count, address, run, stride) < std::tie(other.count, other.address, other.run, other.stride);
    }
    // Takes in `next` if the two together are a stripe.
    bool Join(const Stripe& next);
};

// Accesses by one call that all stand alike towards other cores.
struct Footprint {
    Allocation* allocation = nullptr;
    Use use = Use::Read;
    Pipe pipe = Pipe::S;
    bool addsFloats = false;
    uint32_t call = 0;
    uint32_t core = 0;
    uint32_t lastTick = 0;
    SharedClock follows;
    std::vector<Stripe> stripes;
    uint64_t longest = 0;  // The bytes of its largest access

    ByteRange Span() const;
    bool OrderedWith(const Footprint& other) const
    {
        return core == other.core || follows->Covers(other.core, other.pipe, other.lastTick) ||
               other.follows->Covers(core, pipe, lastTick);
    }

    template <typename Visit>
    void ForEachRun(Visit&& visit) const
    {
        for (const Stripe& stripe : stripes) {
            for (uint64_t i = 0, at = stripe.address; i < stripe.count; i++, at += stripe.stride)
                visit(at, at + stripe.run);
        }
    }
};

struct FootprintAccess {
    Allocation* allocation;
    Use use;
    Pipe pipe;
    uint32_t call;
    uint32_t tick;
    uint32_t epoch;  // See Footprints::Epoch
    bool addsFloats = false;
};

class Footprints {
public:
    void Reset(uint32_t core);

    // A number for what the core knows of other cores now. It changes when the core has waited for them.
    uint32_t Epoch(const SharedClock& acquired)
    {
        if (epochs_.empty() || epochs_.back() != acquired) epochs_.push_back(acquired);
        return static_cast<uint32_t>(epochs_.size() - 1);
    }

    [[gnu::always_inline]] void Add(const FootprintAccess& access, const Region& region)
    {
        const uint64_t key = static_cast<uint64_t>(access.call) << 8 | static_cast<uint64_t>(access.use) << 4 |
                             static_cast<uint64_t>(access.pipe);
        Growing& growing = byCall_.At(access.allocation, key);
        Footprint& footprint = growing.footprint;
        if (growing.epoch != access.epoch || footprint.stripes.empty()) Open(growing, access);
        footprint.lastTick = std::max(footprint.lastTick, access.tick);
        footprint.longest = std::max(footprint.longest, region.bytes);
        // Most loops go straight on.
        Stripe* const last = footprint.stripes.empty() ? nullptr : &footprint.stripes.back();
        if (last == nullptr || last->count != 1 || last->address + last->run != region.address || !region.Contiguous())
            return AddStripes(growing, region);
        last->run += region.bytes;
    }

    // Later accesses must not join those that other cores may now be waiting for.
    void Seal(const Clock& finished);

    void MoveTo(std::vector<Footprint>& all);

private:
    struct Growing {
        Footprint footprint;
        uint32_t epoch = 0;
        size_t compactAt = 0;
        bool listed = false;
    };

    static void AddStripe(Growing& growing, const Stripe& stripe);
    static void AddStripes(Growing& growing, const Region& region);
    void Open(Growing& growing, const FootprintAccess& access);
    void Close(Growing& growing);

    uint32_t core_ = 0;
    std::vector<SharedClock> epochs_;
    CachedMap<Growing> byCall_;
    std::vector<Growing*> open_;
    std::vector<Footprint> closed_;
    size_t dropRepeatsAt_ = 0;
};

}  // namespace glasscore
