// Converts arrays between number types, as the vector unit does. Sources and results must not overlap.
#pragma once

#include "units/vector/number_modes.h"

namespace glasscore {

// Few enough lanes that a handful of arrays of them stay in the host's L1 cache.
constexpr size_t kChunkLanes = 512;

// Calls visit(first, count) for each chunk of `lanes`.
template <typename Visit>
void ForEachChunk(size_t lanes, Visit visit)
{
    for (size_t first = 0; first < lanes; first += kChunkLanes) visit(first, std::min(kChunkLanes, lanes - first));
}

// Where lane `lane` of an operand's packed bytes starts.
inline uint8_t* LaneAt(const Op& op, const Packed& data, uint32_t operand, size_t lane)
{
    return data.operand[operand] + lane * op.operands[operand].laneBits / 8;
}

inline size_t LanesOf(const Operand& operand) { return operand.region.bytes * 8 >> __builtin_ctz(operand.laneBits); }

// For float, and the types of up to 16 bits: a float holds their every value.
void ToFloats(DType type, const void* from, float* to, size_t count);
float ScalarToFloat(DType type, uint64_t bytes);

// Rounds to `type`, and may change `from` as it does. To DType::Float it only copies.
void FromFloats(DType type, RoundMode mode, Saturation saturation, float* from, void* to, size_t count);

// Cast, for at most kChunkLanes lanes. From float to float it rounds to whole numbers.
void CastLanes(DType fromType, DType toType, RoundMode mode, Saturation saturation, const void* from, void* to,
               size_t count);

}  // namespace glasscore
