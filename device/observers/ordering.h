// Happens-before: between the pipes of a core, through its data cache, and between cores.
#pragma once

#include "machine/observer.h"

namespace glasscore {

// It also adds the edges of auto-sync, which it alone can see the need for.
std::unique_ptr<LaunchObserver> WatchOrdering(Launch& launch);

}  // namespace glasscore
