#include "library/toolkit/formula_plan.h"

namespace glasscore::library {
namespace {

using Kind = Instruction::Kind;

uint32_t LaneBits(const Instruction& instruction)
{
    return instruction.kind == Kind::Compare ? 1 : BitsOf(instruction.type);
}

std::vector<int32_t> LastUses(const std::vector<Instruction>& instructions)
{
    std::vector<int32_t> lastUse(instructions.size());
    for (int32_t id = 0; id < static_cast<int32_t>(instructions.size()); id++) {
        const Instruction& instruction = instructions[id];
        for (const int32_t used : {id, instruction.first, instruction.second, instruction.condition}) {
            if (used != Instruction::kNone) lastUse[used] = id;
        }
    }
    return lastUse;
}

}  // namespace

// An instruction may write where a value that it reads for the last time is: both have the same width.
FormulaPlan::FormulaPlan(const Formula& formula, bool worksInDst)
    : instructions_(formula.Instructions()), slotOf_(instructions_.size(), kDst)
{
    const std::vector<int32_t> lastUse = LastUses(instructions_);
    const uint32_t dstBits = LaneBits(instructions_.back());
    int32_t dstBusyUntil = worksInDst ? 0 : INT32_MAX;
    for (int32_t id = 0; id + 1 < static_cast<int32_t>(instructions_.size()); id++) {
        if (instructions_[id].kind == Kind::Input) continue;
        const uint32_t bits = LaneBits(instructions_[id]);
        if (bits == dstBits && dstBusyUntil <= id) {
            dstBusyUntil = lastUse[id];
        } else {
            slotOf_[id] = FindSlot(bits, id, lastUse[id]);
        }
    }
}

int32_t FormulaPlan::FindSlot(uint32_t bits, int32_t now, int32_t lastUse)
{
    auto slot = std::find_if(slots_.begin(), slots_.end(),
                             [=](const Slot& each) { return each.bits == bits && each.busyUntil <= now; });
    if (slot == slots_.end()) slot = slots_.insert(slot, {bits, 0, {}});
    slot->busyUntil = lastUse;
    return static_cast<int32_t>(slot - slots_.begin());
}

uint32_t FormulaPlan::BitsPerLane() const
{
    uint32_t bits = 0;
    for (const Slot& slot : slots_) bits += slot.bits;
    return bits;
}

uint32_t FormulaPlan::FixedBytes() const
{
    return kBlockBytes * std::count_if(slots_.begin(), slots_.end(), [](const Slot& slot) { return slot.bits == 1; });
}

// The fewest lanes after which every operand is at a block boundary again.
uint32_t FormulaPlan::LanesPerUnit() const
{
    uint32_t lanes = 0;
    for (const Instruction& instruction : instructions_) {
        if (instruction.kind != Kind::Compare) lanes = std::max(lanes, LanesPerBlock(instruction.type));
    }
    return lanes;
}

void FormulaPlan::Reserve(Workspace& workspace, uint32_t count)
{
    const uint32_t unit = LanesPerUnit(), wholeRepeat = unit * kBlocksPerRepeat;
    lanesAtOnce_ = unit * workspace.Fit(CeilDiv(count, unit), unit * BitsPerLane() / 8, 1, FixedBytes());
    if (lanesAtOnce_ < count && lanesAtOnce_ > wholeRepeat) lanesAtOnce_ -= lanesAtOnce_ % wholeRepeat;
    for (Slot& slot : slots_) {
        const uint32_t bytes = slot.bits == 1 ? Steps::MaskBytes(lanesAtOnce_) : lanesAtOnce_ * slot.bits / 8;
        slot.span = workspace.Take(DType::UInt8, bytes);
    }
}

void FormulaPlan::Run(Steps& steps, Span dst, const Span* inputs) const
{
    ForEachPart(dst.count, lanesAtOnce_,
                [&](uint32_t first, uint32_t count) { RunPart(steps, dst.Slice(first, count), inputs, first); });
}

void FormulaPlan::RunPart(Steps& steps, Span dst, const Span* inputs, uint32_t first) const
{
    const auto place = [&](int32_t id) {
        const Instruction& maker = instructions_[id];
        if (maker.kind == Kind::Input) return inputs[id].Slice(first, dst.count).As(maker.type);
        const Span home = slotOf_[id] == kDst ? dst : slots_[slotOf_[id]].span;
        return maker.kind == Kind::Compare ? home : home.As(maker.type).First(dst.count);
    };
    for (int32_t id = 0; id < static_cast<int32_t>(instructions_.size()); id++) {
        const Instruction& step = instructions_[id];
        const Source second = step.second == Instruction::kNone ? Source(step.scalar) : Source(place(step.second));
        switch (step.kind) {
            case Kind::Input: break;
            case Kind::Fill: steps.Fill(place(id), step.scalar); break;
            case Kind::Arithmetic: steps.Apply(step.op, place(id), place(step.first), second); break;
            case Kind::Cast: steps.Cast(place(id), place(step.first), step.rounding); break;
            case Kind::Compare: steps.Compare(place(id), place(step.first), step.comparison, second); break;
            case Kind::Select: steps.Select(place(id), place(step.condition), place(step.first), second); break;
        }
    }
}

}  // namespace glasscore::library
