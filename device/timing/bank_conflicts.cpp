#include "timing/bank_conflicts.h"

#include <algorithm>
#include <array>

namespace glasscore::timing {
namespace {

constexpr uint32_t kMaxGroups = 64;

// The 32-byte blocks that one repeat reads, or writes.
class Blocks {
public:
    struct Block {
        uint32_t index;  // In UB
        uint32_t lane;   // In its operand's repeat
    };

    void Add(const Operand& operand, uint32_t repeat, uint32_t repeats)
    {
        const uint64_t perRepeat = (operand.region.bytes + repeats * kBlockBytes - 1) / (repeats * kBlockBytes);
        const auto first = static_cast<uint32_t>(operand.region.address / kBlockBytes) + repeat * operand.repeatStride;
        for (uint32_t lane = 0; lane < std::min<uint64_t>(perRepeat, kBlocksPerRepeat); lane++) {
            const uint32_t index = first + lane * operand.blockStride;
            if (std::none_of(begin(), end(), [&](Block known) { return known.index == index; }))
                blocks_[count_++] = {index, lane};
        }
    }

    // A group of banks serves one block in a cycle.
    uint32_t Cycles(uint32_t groups) const
    {
        std::array<uint8_t, kMaxGroups> load{};
        uint32_t most = 1;
        for (const Block block : *this) most = std::max<uint32_t>(most, ++load[block.index % groups]);
        return most;
    }

    const Block* begin() const { return blocks_.data(); }
    const Block* end() const { return blocks_.data() + count_; }

private:
    std::array<Block, kMaxOperands * kBlocksPerRepeat> blocks_{};
    uint32_t count_ = 0;
};

// A write that lines up with a read, block for block, slips by one repeat and costs nothing.
bool Collide(const Blocks& reads, const Blocks& writes, const Costs& costs)
{
    const uint32_t blocksPerSet = costs.bankSetBytes / kBlockBytes;
    for (const Blocks::Block write : writes) {
        for (const Blocks::Block read : reads) {
            const bool sameBank = read.index % costs.bankGroups == write.index % costs.bankGroups &&
                                  read.index / blocksPerSet == write.index / blocksPerSet;
            if (sameBank && read.lane != write.lane) return true;
        }
    }
    return false;
}

// The pattern of groups comes round again after this many repeats.
uint32_t Period(const Op& op, uint32_t groups)
{
    uint32_t strides = groups;
    for (const Operand& operand : op) strides |= operand.repeatStride;
    return groups >> __builtin_ctz(strides);
}

}  // namespace

double AccessCycles(const Op& op, const Costs& costs)
{
    const uint32_t looked = std::min(op.repeats, Period(op, costs.bankGroups));
    double cycles = 0;
    for (uint32_t repeat = 0; repeat < looked; repeat++) {
        Blocks reads, writes;
        for (const Operand& operand : op) {
            if (operand.space != Space::UB || operand.role == Role::Scratch || operand.laneBits == 1) continue;
            if (operand.Reads()) reads.Add(operand, repeat, op.repeats);
            if (operand.Writes()) writes.Add(operand, repeat, op.repeats);
        }
        const uint32_t turns = std::max(reads.Cycles(costs.bankGroups), writes.Cycles(costs.bankGroups));
        // A second turn leaves the write a free slot.
        cycles += turns == 1 && Collide(reads, writes, costs) ? 1 + costs.readWriteConflict : turns;
    }
    return looked == 0 ? 1 : cycles / looked;
}

}  // namespace glasscore::timing
