// For a library that uses some of the hardware's flags between cores on the chip.
#pragma once

#include "machine/core.h"

namespace glasscore::sync {

// From now on, the kernel's own use of an id below `count` gets a warning.
void ReserveFlags(Core& core, uint32_t count, const char* library, Site site);

}  // namespace glasscore::sync
