// The tiling key of a kernel outside an operator project: -DTILING_KEY_VAR, or else ICPU_SET_TILING_KEY.
#pragma once

#include "glasscore/abi/core.h"

#ifndef TILING_KEY_IS
#ifdef TILING_KEY_VAR
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#else
#define TILING_KEY_IS(key) (::glasscore::rt::Identity(::glasscore::Site::Here()).tilingKey == (key))
#endif
#endif
