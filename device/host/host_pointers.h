// Host pointers among a launch's arguments. One that the kernel never follows is harmless, so each is swapped for an
// empty allocation, and any access to that is explained for what it is.
#pragma once

#include <deque>

#include "host/kernels.h"
#include "host/memories.h"

namespace glasscore {

class HostPointers {
public:
    HostPointers(const Kernel& kernel, void* const* arguments, Site launch);
    HostPointers(const HostPointers&) = delete;
    HostPointers& operator=(const HostPointers&) = delete;
    ~HostPointers();

    void* const* Arguments() const { return arguments_.data(); }

    // The launch's findings, with those about a stand-in reworded. `wanted` is what should have made the memory.
    Findings Explain(const Findings& findings, Allocator wanted) const;

private:
    struct StandIn {
        AllocationPtr allocation;
        uint64_t address;
    };

    Site launch_;
    std::vector<void*> arguments_;
    std::deque<StandIn> standIns_;
};

}  // namespace glasscore
