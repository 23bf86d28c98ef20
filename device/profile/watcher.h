// What a profile needs to know of a launch that its timing logs do not hold. Gathered only when profiling.
#pragma once

#include <mutex>

#include "machine/buffers.h"
#include "machine/launch.h"
#include "profile/barriers.h"
#include "profile/schedule.h"

namespace glasscore::profile {

struct CoreSchedules {
    Schedule withoutSpareBarriers;
    Schedule byData;          // Only the waits that the data needs
    Schedule doubleBuffered;  // The same, as if each buffer that a loop refills had a twin
};

struct CallFacts {
    uint64_t scalarAccesses = 0;  // The most that one core had
    bool fillsBuffer = false;     // A larger op would need a larger buffer
};

// By space, start and end.
using BufferMap = std::map<std::tuple<Space, uint32_t, uint32_t>, Buffer>;

struct Facts : LaunchState {
    std::mutex mutex;
    std::vector<CoreSchedules> schedules;  // By Core::Index
    std::map<uint32_t, CallFacts> calls;
    std::map<SiteKey, BarrierUse> barriers;
    BufferMap buffers;                          // Of block 0
    BufferMap singleBuffers;                    // Of block 0: refilled in a loop, with no twin
    std::vector<uint32_t> refills;              // The calls that do so
    std::array<uint64_t, kSpaceCount> reach{};  // Just past the highest byte that any op used
};

// Fills in the launch's Facts. It must come after the ordering observer, whose auto-sync edges it reads.
std::unique_ptr<LaunchObserver> WatchForProfile(Launch& launch);

}  // namespace glasscore::profile
