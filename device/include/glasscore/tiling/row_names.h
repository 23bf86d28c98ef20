// Kernels name the tiling structs without a namespace. Host tiling code must not see that: it has optiling's.
#pragma once

#include "glasscore/tiling/row_structs.h"

#define GLASSCORE_USING(Name, FIELDS) using AscendC::tiling::Name;
GLASSCORE_ROW_TILINGS(GLASSCORE_USING)
namespace AscendC {
GLASSCORE_ROW_TILINGS(GLASSCORE_USING)
}  // namespace AscendC
#undef GLASSCORE_USING
