// The chips that host code can ask about.
#pragma once

#include "machine/settings.h"
#include "platform/platform_infos_def.h"

namespace glasscore {

// Tells the user of a fault in host code, as a warning.
void WarnOnHost(Site site, const std::string& message);

}  // namespace glasscore
