// The usual ways in which an op's result depends on what it reads.
#include <algorithm>
#include <cstring>

#include "machine/op.h"

namespace glasscore {
namespace {

bool AnySet(const uint8_t* mask, uint64_t bytes)
{
    return bytes != 0 && (mask[0] != 0 || std::memcmp(mask, mask + 1, bytes - 1) != 0);
}

uint64_t LaneCount(const Operand& operand) { return operand.region.bytes * 8 / operand.laneBits; }

bool LaneIsSet(const uint8_t* mask, uint64_t lane, uint32_t bits)
{
    if (bits >= 8) return AnySet(mask + lane * bits / 8, bits / 8);
    return (mask[lane * bits / 8] >> lane * bits % 8 & ((1U << bits) - 1)) != 0;
}

void SetLane(uint8_t* mask, uint64_t lane, uint32_t bits)
{
    if (bits >= 8) std::memset(mask + lane * bits / 8, 0xFF, bits / 8);
    if (bits < 8) mask[lane * bits / 8] |= ((1U << bits) - 1) << lane * bits % 8;
}

template <typename Lane>
void SpreadOverEqualLanes(uint8_t* target, const uint8_t* source, uint64_t lanes)
{
    for (uint64_t i = 0; i < lanes; i++) {
        Lane from, to;
        std::memcpy(&from, source + i * sizeof(Lane), sizeof(Lane));
        std::memcpy(&to, target + i * sizeof(Lane), sizeof(Lane));
        to = from != 0 ? static_cast<Lane>(~Lane{0}) : to;
        std::memcpy(target + i * sizeof(Lane), &to, sizeof(Lane));
    }
}

void SpreadOverLanes(const Operand& target, uint8_t* targetMask, const Operand& source, const uint8_t* sourceMask)
{
    const uint64_t lanes = std::min(LaneCount(target), LaneCount(source));
    const uint32_t equalBits = target.laneBits == source.laneBits ? target.laneBits : 0;
    if (equalBits == 16) return SpreadOverEqualLanes<uint16_t>(targetMask, sourceMask, lanes);
    if (equalBits == 32) return SpreadOverEqualLanes<uint32_t>(targetMask, sourceMask, lanes);
    for (uint64_t lane = 0; lane < lanes; lane++) {
        if (LaneIsSet(sourceMask, lane, source.laneBits)) SetLane(targetMask, lane, target.laneBits);
    }
}

}  // namespace

void TaintLanes(const Op& op, const Packed& unwritten, const Packed& data)
{
    const Operand& target = op.operands[0];
    for (uint32_t i = 0; i < op.operandCount; i++) {
        const Operand& source = op.operands[i];
        if (!source.Reads() || !AnySet(unwritten.operand[i], source.region.bytes)) continue;
        // Lanes narrower than a byte round up to one. A source that is shorter still serves every lane.
        const uint64_t slack = target.laneBits < 8 ? 8 / target.laneBits - 1 : 0;
        if (LaneCount(source) + slack < LaneCount(target)) return TaintAll(op, unwritten, data);
        SpreadOverLanes(target, unwritten.operand[0], source, unwritten.operand[i]);
    }
}

void TaintBits(const Op& op, const Packed& unwritten, const Packed& /*data*/)
{
    for (uint32_t i = 1; i < op.operandCount; i++) {
        const uint64_t bytes = std::min(op.operands[0].region.bytes, op.operands[i].region.bytes);
        for (uint64_t at = 0; at < bytes; at++) unwritten.operand[0][at] |= unwritten.operand[i][at];
    }
}

void TaintByMoving(const Op& op, const Packed& unwritten, const Packed& data)
{
    Packed moved = unwritten;
    for (uint32_t i = 0; i < op.operandCount; i++) {
        const Operand& operand = op.operands[i];
        if (operand.role != Role::Control && operand.role != Role::Address) continue;
        if (AnySet(unwritten.operand[i], operand.region.bytes)) return TaintAll(op, unwritten, data);
        moved.operand[i] = data.operand[i];
    }
    if (op.compute != nullptr) return op.compute(op, moved);
    std::memcpy(moved.operand[0], moved.operand[1], std::min(op.operands[0].region.bytes, op.operands[1].region.bytes));
}

void TaintAll(const Op& op, const Packed& unwritten, const Packed& /*data*/)
{
    for (uint32_t i = 0; i < op.operandCount; i++) {
        if (op.operands[i].Writes()) std::memset(unwritten.operand[i], 0xFF, op.operands[i].region.bytes);
    }
}

}  // namespace glasscore
