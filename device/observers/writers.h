// Which core and line wrote the wrong elements of a result.
#pragma once

#include "machine/observer.h"

namespace glasscore {

// The setting `watched` lists host addresses in borrowed arrays. The launch's JSON gets "writers": for each watched
// address and each core that wrote it, the address and a finding that names the core and its last such line.
std::unique_ptr<LaunchObserver> WatchWriters(Launch& launch);

}  // namespace glasscore
