// The Matmul API.
#pragma once

#include "kernel_operator.h"

#include "glasscore/api/matmul.h"
