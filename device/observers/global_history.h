// One core's latest accesses to GM, pipe by pipe.
#pragma once

#include <memory>

#include "observers/footprints.h"
#include "observers/hazards.h"

namespace glasscore {

// An access stays here until far more have followed it than a pipe can have in flight. It goes on to the footprints
// when it leaves, or when another core may learn of it.
class GlobalHistory {
public:
    explicit GlobalHistory(Footprints& footprints) : footprints_(footprints) {}
    void Reset();

    void Access(Core& core, const Precedence& order, const Operand& operand);
    // The same for the one GM operand of a direct op that recurs.
    void AccessAgain(Core& core, const Op& op, const Operand& operand);

    // The call of a copy into `range` that the op does not follow, or 0.
    uint32_t CopyInFlight(const Precedence& order, const Allocation& allocation, ByteRange range);

    void Publish(const Clock& finished);

private:
    static constexpr uint32_t kKept = 256;
    static constexpr uint32_t kRoom = 2 * kKept;  // So that accesses leave in batches
    static constexpr uint32_t kPrivate = ~0U;     // For an epoch: the access is not compared with other cores

    // Small, since a ring passes through the host's nearest cache.
    struct Entry {
        Trail* trail;
        ByteRange span;
        Moment moment;
        bool scattered;  // Then its region is in Ring::regions
    };

    struct Ring {
        std::array<Entry, kRoom> entries;
        std::array<Region, kRoom> regions;

        Region RegionAt(uint32_t index) const
        {
            const Entry& entry = entries[index];
            return entry.scattered ? regions[index] : Region::Run(entry.span.begin, entry.span.Bytes());
        }
    };

    struct PipeHistory {
        std::unique_ptr<Ring> ring;
        uint64_t added = 0;
        uint64_t published = 0;

        bool Full() const { return added - published == kRoom; }
    };

    struct Extent {
        ByteRange read{~0ULL, 0};
        ByteRange written{~0ULL, 0};

        bool MayConflict(Use use, ByteRange span) const
        {
            return span.Overlaps(written) || (use != Use::Read && span.Overlaps(read));
        }

        void Include(Use use, ByteRange span)
        {
            ByteRange& used = use == Use::Read ? read : written;
            used = {std::min(used.begin, span.begin), std::max(used.end, span.end)};
        }
    };

    // What an op that recurs need not look up again.
    struct alignas(64) Known {
        uint64_t serial = 0;
        Trail* trail = nullptr;
        Extent* extent = nullptr;
        PipeHistory* pipe = nullptr;
        const LaunchClock* acquired = nullptr;  // While the core has this one, the op is in that epoch
        uint32_t epoch = 0;
    };

    // Calls visit(entry, region), newest first, for those in `range` that the op does not follow, until it returns
    // true.
    template <typename Visit>
    void ForEachInFlight(const Precedence& order, const Allocation* allocation, ByteRange range, Visit&& visit) const;
    void Check(const Precedence& order, const Operand& operand, Use use, uint32_t epoch) const;
    void AccessAnew(Core& core, const Op& op, const Operand& operand);
    void PublishNext(PipeHistory& pipe);
    void MakeRoom(PipeHistory& pipe);

    Footprints& footprints_;
    std::array<PipeHistory, kPipeCount> pipes_;
    std::array<Known, RecurringOps::kMaxOps> recurring_;
    CachedMap<Extent> extents_;  // By allocation: most accesses lie outside all that could conflict
};

}  // namespace glasscore
