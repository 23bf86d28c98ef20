// The runtime's side of the vendor's CPU debugging interface.
#pragma once

#include "glasscore/abi/kernel.h"

namespace glasscore::rt {

GLASSCORE_EXPORT void* GmAlloc(size_t bytes, Site site);
GLASSCORE_EXPORT void GmFree(void* pointer, Site site);

// For later launches by ConfigureDebugLaunch.
GLASSCORE_EXPORT void SetDebugTask(TaskType task);
GLASSCORE_EXPORT void SetDebugTilingKey(uint64_t key);

// As ConfigureLaunch, for a launch that needs no device and is over when it returns.
GLASSCORE_EXPORT void ConfigureDebugLaunch(int64_t blocks, Site site);

}  // namespace glasscore::rt
