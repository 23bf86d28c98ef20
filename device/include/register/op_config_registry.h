// The vendor keeps these names in a header of their own.
#pragma once

#include "register/op_def_registry.h"
