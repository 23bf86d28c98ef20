// The observer that gives every launch its estimate.
#pragma once

#include "machine/observer.h"

namespace glasscore::timing {

// It must come after the ordering observer, whose auto-sync edges it reads.
std::unique_ptr<LaunchObserver> WatchTime(Launch& launch);

}  // namespace glasscore::timing
