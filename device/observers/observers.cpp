#include "machine/launch.h"
#include "observers/ordering.h"
#include "observers/writers.h"
#include "profile/watcher.h"
#include "timing/estimate.h"

namespace glasscore {

std::vector<std::unique_ptr<LaunchObserver>> MakeObservers(Launch& launch)
{
    std::vector<std::unique_ptr<LaunchObserver>> observers;
    // Even with checks off, the estimate needs the edges that auto-sync adds.
    observers.push_back(WatchOrdering(launch));
    observers.push_back(timing::WatchTime(launch));
    if (launch.settings().profile) observers.push_back(profile::WatchForProfile(launch));
    if (launch.settings().values.Has("watched")) observers.push_back(WatchWriters(launch));
    return observers;
}

}  // namespace glasscore
