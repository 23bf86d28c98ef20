// Saves what `glasscore profile` shows of a launch, for src/glasscore/profile/capture.py to read.
#pragma once

#include "profile/experiments.h"

namespace glasscore::profile {

// Writes a file in the folder that the settings name, unless an earlier launch was the same. Returns more members for
// the launch's JSON: `profile`, the file's path, and with a new file `sites`, the places that it refers to by index.
std::string Capture(const Subject& subject, double cycles);

}  // namespace glasscore::profile
