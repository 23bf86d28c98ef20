// The chips that host code can ask about.
#pragma once

#include "machine/settings.h"
#include "platform/platform_infos_def.h"

namespace glasscore {

// Makes the chip of `settings` the one that FindPlatform and PlatformAscendCManager give on this thread, and returns
// it. For tiling code that runs inside Python; a program needs no call. The pointer stays valid.
fe::PlatFormInfos* UsePlatform(const Settings& settings);

// Tells the user of a fault in host code: as a warning in a program, and on standard error inside Python.
void WarnOnHost(Site site, const std::string& message);

}  // namespace glasscore
