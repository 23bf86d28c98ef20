// Host tiling and scratch sizes for the row-wise functions of the vector library.
#pragma once

#include "glasscore/tiling/norm_tiling.h"
#include "glasscore/tiling/reduce_tiling.h"
#include "glasscore/tiling/shape_tiling.h"
#include "glasscore/tiling/softmax_tiling.h"
#include "glasscore/tiling/sort_tiling.h"
