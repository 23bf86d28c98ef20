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

    // The call of a copy into `range` that the op does not follow, or 0.
    uint32_t CopyInFlight(const Precedence& order, const Allocation& allocation, ByteRange range);

    void Publish(const Clock& finished);

private:
    static constexpr uint32_t kKept = 256;
    static constexpr uint32_t kPrivate = ~0U;  // For an epoch: the access is not compared with other cores

    struct alignas(64) Entry {
        FootprintAccess access;
        uint64_t end;
        Region region;
    };

    struct Ring {
        std::unique_ptr<Entry[]> entries;
        uint64_t added = 0;
        uint64_t published = 0;
    };

    struct Extent {
        ByteRange read{~0ULL, 0};
        ByteRange written{~0ULL, 0};
    };

    // Calls visit(entry), newest first, for those in `range` that the op does not follow, until it returns true.
    template <typename Visit>
    void ForEachInFlight(const Precedence& order, const Allocation* allocation, ByteRange range, Visit&& visit) const;
    void Check(const Precedence& order, const Operand& operand, Use use, uint32_t epoch) const;
    void PublishNext(Ring& ring);

    Footprints& footprints_;
    std::array<Ring, kPipeCount> rings_;
    CachedMap<Extent> extents_;  // By allocation: most accesses lie outside all that could conflict
};

}  // namespace glasscore
