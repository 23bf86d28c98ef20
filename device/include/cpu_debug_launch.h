// The vendor's CPU build needs this header for <<<>>>. Here that works in every build.
#pragma once

#include "tikicpulib.h"
