// The vendor splits its debug functions over several headers; here one holds them all.
#pragma once

#include "kernel_operator.h"
