// The device's address space. Any thread may call it.
#pragma once

#include <memory>

#include "machine/allocation.h"

namespace glasscore {

using AllocationPtr = std::shared_ptr<Allocation>;

// Unwritten memory at a deterministic address, far from any other. Null if `limit` bytes, or what the host can hold,
// would be passed.
AllocationPtr AllocateGlobal(Allocation::Kind kind, uint64_t bytes, uint64_t padding, uint64_t limit, Site site);

// Its addresses are not used again for a long time, so that a use after this is found.
void FreeGlobal(const Allocation& allocation);

// The allocation that holds the address, or in the gap around which it lies; or null.
AllocationPtr FindGlobalNear(uint64_t address);

uint64_t AllocatedBytes();

// Whether the address lies in the range that device addresses come from. Safe in a signal handler.
bool IsDeviceAddress(uint64_t address);

// Lets the host reach a Device allocation at its device address, until as many calls say false as said true.
void ExposeGlobal(const Allocation& allocation, bool exposed);

// Device addresses that no allocation gets, for arrays that the host lends. Empty if none could be reserved, and then
// those from its start are merely made up.
ByteRange LendingRange();
// From the start of an array to that of the next one.
uint64_t SpacedOut(uint64_t bytes);

}  // namespace glasscore
