// The host functions that tile the high-level API: one header for each family.
#pragma once

#include "tiling/platform/platform_ascendc.h"

#include "glasscore/tiling/maths_tiling.h"
#include "glasscore/tiling/matmul_tiling.h"
#include "glasscore/tiling/row_tiling.h"
