// The Ascend C device API: one header for each family of functions.
#pragma once

#include "glasscore/language.h"
#include "glasscore/launch.h"

#include "glasscore/api/half.h"
#include "glasscore/api/tensor.h"
