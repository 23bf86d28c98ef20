// Moves and computes the bytes of an op.
#pragma once

#include "machine/op.h"

namespace glasscore {

class Core;

// Most ops are a plain copy or work lane by lane, on whole operands within their bounds. If all that they touch is
// defined, they need neither packing nor any change of a shadow. The op must have been through Core::Prepare.
bool CanRunDirectly(const Op& op);

void Execute(Core& core, Op& op);

// Only atomic sums that round or saturate depend on their order.
inline bool NeedsTurn(const Op& op) { return op.atomic == Atomic::Add && op.operands[0].type != DType::Int32; }

// Copies the operand's bytes end to end. GM outside its allocation reads as poison.
void Pack(const Operand& operand, uint8_t* packed);

}  // namespace glasscore
