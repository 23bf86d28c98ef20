// The vendor keeps ListTensorDesc in a header of this name.
#pragma once

#include "kernel_operator.h"
