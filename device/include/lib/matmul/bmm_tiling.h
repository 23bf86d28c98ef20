#pragma once

#include "glasscore/tiling/matmul_tiling.h"
