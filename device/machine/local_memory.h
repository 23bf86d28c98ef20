// A core's on-chip memories.
#pragma once

#include <array>

#include "machine/mapping.h"
#include "machine/settings.h"

namespace glasscore {

class LocalMemory {
public:
    // Each memory has this much address space, more than any chip fills, so that a stray pointer is still recognised.
    static constexpr uint64_t kSpan = 2 << 20;

    explicit LocalMemory(const Chip& chip) : capacity_(chip.capacity) {}

    // Everything holds poison again.
    void Reset() { ready_.fill(0); }

    uint32_t Capacity(Space space) const { return capacity_[Index(space)]; }

    // Where address 0 is. The bytes below `end`, which must be within the capacity, are then fit to touch.
    uint8_t* Base(Space space, uint64_t end)
    {
        if (__builtin_expect(end > ready_[Index(space)], 0)) Poison(space, end);
        return mapping_.begin() + Index(space) * kSpan;
    }

    // The memory and address that a host pointer stands for. It may lie past the capacity.
    bool Locate(uint64_t pointer, Space& space, uint32_t& address) const
    {
        const uint64_t offset = pointer - reinterpret_cast<uint64_t>(mapping_.begin());
        if (offset - kSpan >= (kSpaceCount - 1) * kSpan) return false;
        space = static_cast<Space>(offset / kSpan);
        address = offset % kSpan;
        return true;
    }

private:
    static size_t Index(Space space) { return static_cast<size_t>(space); }
    void Poison(Space space, uint64_t end);

    PooledMapping<kSpaceCount * kSpan> mapping_;
    std::array<uint32_t, kSpaceCount> capacity_;
    std::array<uint32_t, kSpaceCount> ready_{};
};

}  // namespace glasscore
