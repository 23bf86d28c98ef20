// The Ascend C device API: one header for each family of functions.
#pragma once

#include "glasscore/language.h"
#include "glasscore/launch.h"

#include "glasscore/api/half.h"
#include "glasscore/api/tensor.h"
#include "glasscore/api/traits.h"
#include "glasscore/api/system.h"
#include "glasscore/api/sync.h"
#include "glasscore/api/cross_core.h"
#include "glasscore/api/queue.h"
#include "glasscore/api/pipe.h"
#include "glasscore/api/layout.h"
#include "glasscore/api/tensor_list.h"
#include "glasscore/api/atomic.h"
#include "glasscore/api/data_copy.h"
#include "glasscore/api/vector_mask.h"
#include "glasscore/api/vector_arithmetic.h"
#include "glasscore/api/vector_fill.h"
#include "glasscore/api/vector_cast.h"
#include "glasscore/api/vector_select.h"
#include "glasscore/api/vector_operators.h"
