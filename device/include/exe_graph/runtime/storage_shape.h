// The vendor keeps these names in a header of their own.
#pragma once

#include "exe_graph/runtime/shape.h"
