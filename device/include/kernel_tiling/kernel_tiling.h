// The tiling structures of the high-level functions, as kernels receive them. Host code may include this too.
#pragma once

#include "glasscore/tiling/cube_tiling.h"
#include "glasscore/tiling/row_names.h"

using AscendC::tiling::TCubeTiling;
