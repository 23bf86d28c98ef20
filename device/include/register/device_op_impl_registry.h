// A tiling function that the chip may run on an AI CPU. Here the host runs it.
#pragma once

#include "register/op_impl_registry.h"

#define DEVICE_IMPL_OP_OPTILING(op_type) GLASSCORE_OP_FUNCTIONS(glasscore_device_tiler_##op_type, op_type)
