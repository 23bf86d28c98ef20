#include "machine/launch.h"
#include "machine/observer.h"

namespace glasscore {

std::vector<std::unique_ptr<LaunchObserver>> MakeObservers(Launch& /*launch*/) { return {}; }

}  // namespace glasscore
