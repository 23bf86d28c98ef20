// Happens-before between pipes, and between cores.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "glasscore/abi/types.h"

namespace glasscore {

constexpr size_t kPipeCount = 7;

// For each pipe of one core, the last instruction that is known to have finished.
struct alignas(16) Clock {
    std::array<int32_t, kPipeCount + 1> ticks{};

    int32_t& operator[](Pipe pipe) { return ticks[static_cast<size_t>(pipe)]; }
    int32_t operator[](Pipe pipe) const { return ticks[static_cast<size_t>(pipe)]; }
    bool Covers(Pipe pipe, uint32_t tick) const { return static_cast<int32_t>(tick) <= (*this)[pipe]; }

    // Takes one pipe's tick from `other`. Whole vectors, since a narrow store would stall the next wide load.
    void Include(Pipe pipe, const Clock& other)
    {
        const Clock copy = other;
        for (size_t i = 0; i < ticks.size(); i++)
            ticks[i] = static_cast<int32_t>(i) == static_cast<int32_t>(pipe) ? copy.ticks[i] : ticks[i];
    }

    void Join(const Clock& other)
    {
        const Clock copy = other;  // Rules out aliasing, so that the loop becomes SIMD.
        for (size_t i = 0; i < ticks.size(); i++) ticks[i] = std::max(ticks[i], copy.ticks[i]);
    }
};

// The same for every core of a launch. A cross-core wait stops all issue, so a core has one, not one for each pipe.
struct LaunchClock {
    std::vector<Clock> cores;  // By Core::Index; missing entries are zero
    uint64_t depth = 0;        // Greater than that of any clock that happened before this one

    bool Covers(uint32_t core, Pipe pipe, uint32_t tick) const
    {
        return core < cores.size() && cores[core].Covers(pipe, tick);
    }

    // This clock, and some more work of one core.
    LaunchClock With(uint32_t core, const Clock& finished) const
    {
        LaunchClock clock = *this;
        clock.cores.resize(std::max<size_t>(cores.size(), core + 1));
        clock.cores[core].Join(finished);
        clock.cores[core][Pipe::All] = 0;
        return clock;
    }

    void Join(const LaunchClock& other)
    {
        cores.resize(std::max(cores.size(), other.cores.size()));
        for (size_t i = 0; i < other.cores.size(); i++) cores[i].Join(other.cores[i]);
        depth = std::max(depth, other.depth);
    }
};

using SharedClock = std::shared_ptr<const LaunchClock>;

}  // namespace glasscore
