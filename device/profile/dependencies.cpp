#include "profile/dependencies.h"

namespace glasscore::profile {
namespace {

ByteRange HullOf(const Operand& operand) { return {operand.region.address, operand.end}; }
Space SpaceOf(const Operand& operand) { return operand.global ? Space::GM : operand.space; }

}  // namespace

void AccessHistory::Reset()
{
    uses_.clear();
    forgotten_ = {};
}

Dependencies AccessHistory::Add(const Op& op)
{
    Dependencies found{forgotten_, {}};
    for (const Operand& operand : op) {
        if (operand.region.bytes == 0) continue;
        for (const Use& use : uses_) {
            if (use.space != SpaceOf(operand) || !use.range.Overlaps(HullOf(operand))) continue;
            if (use.writes && operand.Reads()) {
                found.producers[use.pipe] = std::max(found.producers[use.pipe], use.tick);
            } else if (operand.Writes()) {
                found.occupants[use.pipe] = std::max(found.occupants[use.pipe], use.tick);
            }
        }
    }
    // Sources first, so that an op which works in place leaves its write.
    for (uint32_t i = op.operandCount; i-- > 0;) {
        const Operand& operand = op.operands[i];
        if (operand.region.bytes == 0) continue;
        const Allocation* const allocation = operand.global ? operand.allocation : nullptr;
        Remember({HullOf(operand), allocation, SpaceOf(operand), op.pipe, operand.Writes(), op.call,
                  static_cast<int32_t>(op.tick)});
    }
    return found;
}

void AccessHistory::Remember(const Use& use)
{
    Use newest = use;
    const auto superseded = [&](const Use& old) {
        if (old.space != use.space) return false;
        const bool alike = old.pipe == use.pipe && old.writes == use.writes;
        // A loop walks through GM, so each call keeps one range there, which grows.
        if (use.space == Space::GM) {
            if (!alike || old.call != use.call || old.allocation != use.allocation) return false;
            newest.range.Include(old.range);
            return true;
        }
        return (use.writes || alike) && use.range.begin <= old.range.begin && old.range.end <= use.range.end;
    };
    uses_.erase(std::remove_if(uses_.begin(), uses_.end(), superseded), uses_.end());
    if (uses_.size() == kMaxUses) {
        forgotten_[uses_.front().pipe] = uses_.front().tick;
        uses_.erase(uses_.begin());
    }
    uses_.push_back(newest);
}

}  // namespace glasscore::profile
