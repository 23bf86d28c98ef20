// Older projects put the folder `tiling` itself on the include path.
#pragma once

#include "tiling/tiling_api.h"
