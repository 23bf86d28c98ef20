// printf's formatting as the chip does it: each argument carries its type, so no format can crash.
#pragma once

#include <cstdarg>
#include <string>

#include "glasscore/abi/debug.h"
#include "machine/core.h"

namespace glasscore {

// Warns of a conversion that its argument does not fit, and then prints the argument as what it is.
std::string FormatOnCore(Core& core, Format format, const ArgumentKind* kinds, va_list arguments);

// Whether one call's output fits the chip's buffer. Warns if not, since the chip then prints none of it.
bool FitsPrintBuffer(Core& core, const char* api, uint64_t bytes, uint64_t limit, Site site);

}  // namespace glasscore
