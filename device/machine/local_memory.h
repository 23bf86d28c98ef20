// A core's on-chip memories.
#pragma once

#include <array>
#include <cstdlib>
#include <memory>

#include "machine/settings.h"

namespace glasscore {

// Zeroed host memory whose pages cost nothing until they are touched.
template <typename T>
class LazyArray {
public:
    LazyArray() = default;
    explicit LazyArray(size_t count) : items_(static_cast<T*>(std::calloc(count, sizeof(T))))
    {
        if (!items_) throw std::bad_alloc();
    }

    T* get() const { return items_.get(); }
    T& operator[](size_t index) const { return items_.get()[index]; }

private:
    struct Free {
        void operator()(T* items) const { std::free(items); }
    };
    std::unique_ptr<T, Free> items_;
};

class LocalMemory {
public:
    explicit LocalMemory(const Chip& chip);

    // Everything holds poison again.
    void Reset() { ready_.fill(0); }

    uint32_t Capacity(Space space) const { return capacity_[Index(space)]; }

    // Where address 0 is. The bytes below `end`, which must be within the capacity, are then fit to touch.
    uint8_t* Base(Space space, uint64_t end)
    {
        if (__builtin_expect(end > ready_[Index(space)], 0)) Poison(space, end);
        return base_ + Index(space) * kSpan;
    }

    // The memory and address that a host pointer stands for. It may lie past the capacity.
    bool Locate(uint64_t pointer, Space& space, uint32_t& address) const
    {
        const uint64_t offset = pointer - reinterpret_cast<uint64_t>(base_);
        if (offset - kSpan >= (kSpaceCount - 1) * kSpan) return false;
        space = static_cast<Space>(offset / kSpan);
        address = offset % kSpan;
        return true;
    }

    // Each memory has this much address space, so that a stray pointer is still recognised.
    static constexpr uint64_t kSpan = 2 << 20;

private:
    static size_t Index(Space space) { return static_cast<size_t>(space); }
    void Poison(Space space, uint64_t end);

    struct Return {
        void operator()(uint8_t* mapping) const;
    };

    std::unique_ptr<uint8_t, Return> mapping_;
    uint8_t* base_;
    std::array<uint32_t, kSpaceCount> capacity_;
    std::array<uint32_t, kSpaceCount> ready_{};
};

}  // namespace glasscore
