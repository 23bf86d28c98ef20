// For instructions whose operands may share no byte.
#pragma once

#include "machine/core.h"

namespace glasscore {

// Reports `bad-parameter` if operand `written` of `op` overlaps any later operand before `end`.
void CheckApart(Core& core, const Op& op, uint32_t written, uint32_t end);

}  // namespace glasscore
