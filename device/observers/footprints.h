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

// Who touches an allocation, and how.
struct Accessor {
    Allocation* allocation;
    Use use;
    Pipe pipe;
    uint32_t call;
    bool addsFloats = false;
};

struct Moment {
    uint32_t tick;
    uint32_t epoch;  // See Footprints::Epoch
};

// The footprint that one accessor is leaving now.
struct Trail {
    Accessor by{};
    Footprint footprint;
    uint32_t epoch = 0;
    size_t compactAt = 0;
    bool listed = false;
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

    // It stays in place for as long as this object.
    Trail& TrailOf(const Accessor& by)
    {
        const uint64_t key = uint64_t{by.call} << 16 | uint64_t{by.addsFloats} << 8 |
                             static_cast<uint64_t>(by.use) << 4 | static_cast<uint64_t>(by.pipe);
        Trail& trail = trails_.At(by.allocation, key);
        if (trail.by.allocation == nullptr) trail.by = by;
        return trail;
    }

    void Add(Trail& trail, Moment moment, const Region& region);

    // The same for the next run of a loop that goes straight on. False, with nothing done, for any other.
    [[gnu::always_inline]] static bool Extend(Trail& trail, Moment moment, ByteRange run)
    {
        Footprint& footprint = trail.footprint;
        if (trail.epoch != moment.epoch || footprint.stripes.empty()) return false;
        Stripe& last = footprint.stripes.back();
        if (last.count != 1 || last.address + last.run != run.begin || run.Bytes() > footprint.longest) return false;
        last.run += run.Bytes();
        footprint.lastTick = std::max(footprint.lastTick, moment.tick);
        return true;
    }

    // Later accesses must not join those that other cores may now be waiting for.
    void Seal(const Clock& finished);

    void MoveTo(std::vector<Footprint>& all);

private:
    static void AddStripe(Trail& trail, const Stripe& stripe);
    static void AddStripes(Trail& trail, const Region& region);
    void Open(Trail& trail, uint32_t epoch);
    void Close(Trail& trail);

    uint32_t core_ = 0;
    std::vector<SharedClock> epochs_;
    CachedMap<Trail> trails_;
    std::vector<Trail*> open_;
    std::vector<Footprint> closed_;
    size_t dropRepeatsAt_ = 0;
};

}  // namespace glasscore
