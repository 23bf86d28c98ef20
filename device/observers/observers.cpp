#include "machine/launch.h"
#include "observers/ordering.h"

namespace glasscore {

std::vector<std::unique_ptr<LaunchObserver>> MakeObservers(Launch& launch)
{
    std::vector<std::unique_ptr<LaunchObserver>> observers;
    if (launch.settings().check) observers.push_back(WatchOrdering(launch));
    return observers;
}

}  // namespace glasscore
