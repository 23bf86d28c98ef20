// A site as the record names it.
#pragma once

#include <string>

#include "glasscore/abi/types.h"

namespace glasscore {

// JSON members, each before a comma: a file and a line, or a module and an offset. Empty if the site names no place.
std::string PlaceJson(Site site);

}  // namespace glasscore
