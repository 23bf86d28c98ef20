// A core's scalar accesses to memory. Accesses that one line makes at a steady stride become a single Op.
#pragma once

#include <array>

#include "machine/op.h"

namespace glasscore {

class Core;

class ScalarPort {
public:
    enum class Route : uint8_t { Tensor, Pointer, VolatilePointer };

    explicit ScalarPort(Core& core) : core_(core) {}
    void Reset() { open_ = 0; }

    // Each returns where to read or write the element.
    uint8_t* Local(glasscore::Local tensor, uint64_t address, uint32_t bytes, Access access, Route route, Site site);
    uint8_t* Global(uint8_t* base, uint64_t address, uint32_t bytes, Access access, Route route, Site site);

    // Shows the accesses so far to the observers. It must precede every other event of the core.
    void Commit()
    {
        if (__builtin_expect(open_ != 0, 0)) CommitRuns();
    }

    // The pointer that the last access through a tensor returned: touching it is no new access.
    const void* Handed() const { return handed_; }

private:
    static constexpr uint32_t kMaxRuns = 6;
    static constexpr uint32_t kMaxStoreBytes = 1024;

    struct Run {
        Site site = Site::None();
        uint64_t owner;  // The tensor's buffer and lease, or its base
        uint32_t bytes;
        Access access;
        Route route;
        bool global;
        bool alone;  // It takes part in cross-core signalling, so no other access may share its wait to be committed
        uint32_t count;
        uint32_t accesses;
        uint64_t first;
        uint64_t last;
        uint64_t stride;
        uint64_t limit;  // Elements that end by here need no further check of bounds, or of definedness in GM
        uint8_t* host;   // Where address 0 would be
        Space space;
        glasscore::Local tensor;
        Allocation* allocation;
        std::array<uint8_t, kMaxStoreBytes> before;  // What its stores to GM replaced
    };

    Run* Extend(uint64_t owner, uint64_t address, uint32_t bytes, Access access, Site site);
    Run& Open(const Op& op, uint64_t owner, Route route);
    uint8_t* OpenLocal(glasscore::Local tensor, uint64_t address, uint32_t bytes, Access access, Route route,
                       Site site);
    uint8_t* OpenGlobal(uint8_t* base, uint64_t address, uint32_t bytes, Access access, Route route, Site site);
    uint8_t* Stray(const Op& op, Route route);
    void CommitRuns();
    void CommitRun(const Run& run);

    Core& core_;
    uint32_t open_ = 0;
    const void* handed_ = nullptr;
    alignas(16) std::array<uint8_t, 64> cell_{};  // Stands in for an element that must not be touched
    std::array<Run, kMaxRuns> runs_;
};

}  // namespace glasscore
