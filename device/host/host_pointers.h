// Host pointers among a launch's arguments. One that the kernel never follows is harmless, so each is swapped for an
// empty allocation, and any access to that is explained for what it is.
//
// In CPU debugging a kernel is a fork of the host, so it may read host memory. It gets a read-only copy.
#pragma once

#include <deque>

#include "host/kernels.h"
#include "host/memories.h"

namespace glasscore {

class HostPointers {
public:
    // `wanted` is what should have made the memory.
    HostPointers(const Kernel& kernel, void* const* arguments, Site launch, Allocator wanted);
    HostPointers(const HostPointers&) = delete;
    HostPointers& operator=(const HostPointers&) = delete;
    ~HostPointers();

    void* const* Arguments() const { return arguments_.data(); }

    // The launch's findings, with those about a stand-in reworded.
    Findings Explain(const Findings& findings) const;

private:
    struct StandIn {
        AllocationPtr allocation;
        uint64_t address;
    };

    Site launch_;
    Allocator wanted_;
    std::vector<void*> arguments_;
    std::deque<StandIn> standIns_;
};

}  // namespace glasscore
