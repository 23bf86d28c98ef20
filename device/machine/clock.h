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

    // All ones for the pipe, and zeros for the others.
    static Clock MaskOf(Pipe pipe)
    {
        // Ones only in the middle, so that eight from the right place are the mask.
        static constexpr std::array<int32_t, 2 * kPipeCount + 1> kMasks{0, 0, 0, 0, 0, 0, 0, -1};
        Clock mask;
        std::copy_n(&kMasks[kPipeCount - static_cast<size_t>(pipe)], mask.ticks.size(), mask.ticks.begin());
        return mask;
    }

    // Joins the ticks of `other` under a mask. Whole vectors, since a narrow store would stall the next wide load.
    void Include(const Clock& mask, const Clock& other)
    {
        Half(0) = Larger(Half(0), other.Half(0) & mask.Half(0));
        Half(1) = Larger(Half(1), other.Half(1) & mask.Half(1));
    }

    void Join(const Clock& other)
    {
        Half(0) = Larger(Half(0), other.Half(0));
        Half(1) = Larger(Half(1), other.Half(1));
    }

private:
    using Four = int32_t __attribute__((vector_size(16)));
    static Four Larger(Four first, Four second) { return first > second ? first : second; }
    Four& Half(size_t index) { return reinterpret_cast<Four*>(ticks.data())[index]; }
    Four Half(size_t index) const { return reinterpret_cast<const Four*>(ticks.data())[index]; }
};

// The same for every core of a launch. A cross-core wait stops all issue, so a core has one, not one for each pipe.
class LaunchClock {
public:
    uint64_t depth = 0;  // Greater than that of any clock that happened before this one

    bool Empty() const { return cores_.empty(); }
    Clock Of(uint32_t core) const { return core - first_ < cores_.size() ? cores_[core - first_] : Clock{}; }
    bool Covers(uint32_t core, Pipe pipe, uint32_t tick) const
    {
        return core - first_ < cores_.size() && cores_[core - first_].Covers(pipe, tick);
    }

    // Calls visit(core, clock) for each core that it may say something about.
    template <typename Visit>
    void ForEach(Visit&& visit) const
    {
        for (uint32_t i = 0; i < cores_.size(); i++) visit(first_ + i, cores_[i]);
    }

    // This clock, and some more work of one core.
    LaunchClock With(uint32_t core, const Clock& finished) const
    {
        LaunchClock clock = *this;
        clock.Widen(core, core + 1);
        Clock& own = clock.cores_[core - clock.first_];
        own.Join(finished);
        own[Pipe::All] = 0;
        return clock;
    }

    void Join(const LaunchClock& other)
    {
        depth = std::max(depth, other.depth);
        if (other.Empty()) return;
        Widen(other.first_, other.first_ + other.cores_.size());
        for (size_t i = 0; i < other.cores_.size(); i++) cores_[other.first_ - first_ + i].Join(other.cores_[i]);
    }

private:
    void Widen(uint32_t begin, size_t end)
    {
        if (Empty()) first_ = begin;
        if (begin < first_) cores_.insert(cores_.begin(), first_ - begin, Clock{});
        first_ = std::min(first_, begin);
        cores_.resize(std::max(cores_.size(), end - first_));
    }

    // Cores mostly wait for their neighbours, so only a stretch of them is kept. The rest are zero.
    uint32_t first_ = 0;  // A Core::Index
    std::vector<Clock> cores_;
};

using SharedClock = std::shared_ptr<const LaunchClock>;

}  // namespace glasscore
