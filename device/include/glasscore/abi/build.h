// What a project's build tells the runtime.
#pragma once

#include "glasscore/abi/types.h"

namespace glasscore {

struct Build {
    const char* chip;
    const char* mode;       // cpu, sim or npu
    const char* companion;  // A shell command: see host/companion.h
};

namespace rt {

// Called while the program loads. The first call counts.
GLASSCORE_EXPORT void NoteBuild(const Build& build);

}  // namespace rt
}  // namespace glasscore
