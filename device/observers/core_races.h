// Compares what the cores of a launch did to GM.
#pragma once

#include <vector>

#include "machine/launch.h"
#include "observers/footprints.h"

namespace glasscore {

// Reports `core-race`, and `scalar-cache` between cores, and fills in `result.touched`.
void CompareCores(Launch& launch, std::vector<Footprint>& footprints, LaunchResult& result);

}  // namespace glasscore
