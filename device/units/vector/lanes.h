// Turns a vector call's count, mask, repeats and strides into the bytes of each operand.
//
//     Lanes lanes(core, call, BitsOf(src.tensor.type));
//     Op op = lanes.NewOp();
//     lanes.Add(op, "dst", Access::Write, dst);
//     lanes.Add(op, "src", Access::Read, src);
//     lanes.CheckOverlap(op, 1);
//     core.Issue(op);
//
// An operand's packed bytes are then its selected lanes and no others: PerRepeat() of them for each repeat, and
// Total() in all.
#pragma once

#include "glasscore/abi/vector.h"
#include "machine/core.h"
#include "units/vector/sweep.h"

namespace glasscore {

struct MaskRegisters : CoreState {
    uint64_t low = ~uint64_t{0};  // In counter mode, the number of elements
    uint64_t high = ~uint64_t{0};
    bool counter = false;
    Site counterSite = Site::None();  // Where counter mode began

    // What a counted call leaves behind.
    void Reset()
    {
        low = high = ~uint64_t{0};
        counter = false;
    }
    void SelectLeading(uint32_t lanes);
    void OnKernelEnd(Core& core) override;
};

// The field as the chip receives it; reports `bad-parameter` if that is not the value given.
uint32_t Fit(Core& core, Field field, const char* api, const char* parameter, Site site);

class Lanes {
public:
    static constexpr uint32_t kMaxWidth = 128;

    // `laneBits` is the element width of the widest operand. Checks the call's ranges, and changes the mask registers
    // as the call does on the chip. `call` must outlive this.
    Lanes(Core& core, const VectorCall& call, uint32_t laneBits)  // NOLINT(*-member-init): Add fills the arrays
        : core_(core), call_(call), width_(kRepeatBytes * 8 >> __builtin_ctz(std::max(laneBits, 16U)))
    {
        if (call.form == MaskForm::Count && static_cast<uint64_t>(call.mask) <= kMaxCount) {
            core.State<MaskRegisters>().Reset();
            SelectFirst(static_cast<uint32_t>(call.mask));
        } else {
            SelectByMask();
        }
    }
    Lanes(const Lanes&) = delete;
    Lanes& operator=(const Lanes&) = delete;

    uint32_t Width() const { return width_; }          // Lanes in a repeat, selected or not
    uint32_t PerRepeat() const { return perRepeat_; }  // Selected lanes; the last repeat of a count may have fewer
    uint32_t Repeats() const { return repeats_; }
    uint32_t Total() const { return total_; }
    bool Empty() const { return total_ == 0; }
    bool Selects(uint32_t lane) const { return (mask_[lane / 64] >> lane % 64 & 1U) != 0; }  // In a whole repeat
    bool Leading() const { return leading_; }  // The selected lanes are the first PerRepeat()
    // How many lanes of a whole repeat before this one are selected, and which is selected after `rank` others.
    uint32_t SelectedBelow(uint32_t lane) const { return leading_ ? std::min(lane, perRepeat_) : CountBelow(lane); }
    uint32_t SelectedLane(uint32_t rank) const { return leading_ ? rank : FindSelected(rank); }

    // Calls visit(packed, place) for each selected lane: its index among those, and among all lanes of all repeats.
    template <typename Visit>
    void ForEachLane(Visit visit) const
    {
        const uint32_t total = total_;
        if (perRepeat_ == width_) {
            for (uint32_t lane = 0; lane < total; lane++) visit(lane, lane);
            return;
        }
        for (uint32_t packed = 0, place = 0; packed < total; place++) {
            if (Selects(place & (width_ - 1))) visit(packed++, place);
        }
    }

    // For an instruction that ignores the mask. Call it before Add.
    void SelectWholeRepeats()
    {
        leading_ = true;
        SelectFirst(repeats_ * width_);
    }

    Op NewOp() const
    {
        Op op(call_.api, Pipe::V, call_.site);
        op.repeats = repeats_;
        return op;
    }

    // Adds an operand that has one element, of its tensor's type, for each lane.
    [[gnu::always_inline]] Operand& Add(Op& op, const char* name, Access access, const VectorOperand& operand)
    {
        if (call_.form != MaskForm::Count || operand.tensor.type == DType::Int4) {
            return AddStrided(op, name, access, operand);
        }
        const uint32_t laneBytes = BitsOf(operand.tensor.type) / 8, run = width_ * laneBytes;
        const uint64_t address = operand.tensor.address, bytes = uint64_t{total_} * laneBytes;
        sweeps_[op.operandCount] = Sweep::Dense(address, bytes, run);
        Operand& added = op.Add(name, access, operand.tensor, Region::Run(address, bytes));
        added.repeatStride = static_cast<uint16_t>(run / kBlockBytes);
        return added;
    }

    // Adds an operand of any other shape: the result of a reduction, a bit mask.
    Operand& Add(Op& op, const char* name, Access access, Local tensor, const Sweep& sweep)
    {
        sweeps_[op.operandCount] = sweep;
        Operand& operand = op.Add(name, access, tensor, sweep.Whole());
        operand.repeatStride = static_cast<uint16_t>(sweep.step / kBlockBytes);
        return operand;
    }

    const Sweep& SweepOf(uint32_t operand) const { return sweeps_[operand]; }

    // Reports an overlap of operand 0 with operand `source` that is worse than `allowed`.
    void CheckOverlap(const Op& op, uint32_t source, Overlap allowed = Overlap::Safe) const
    {
        const Overlap overlap = OverlapOf(sweeps_[0], sweeps_[source]);
        if (overlap > allowed) ReportOverlap(core_, op, source, overlap);
    }

    // Issues `op` one repeat at a time, so that each sees the results of those before it.
    void IssueInTurn(Op& op) const;

private:
    // Far more than any UB holds, yet few enough to pack in memory.
    static constexpr uint64_t kMaxCount = uint64_t{1} << 20;

    void SelectFirst(uint32_t count)
    {
        mask_[0] = mask_[1] = ~uint64_t{0};
        perRepeat_ = width_;
        repeats_ = (count + width_ - 1) >> __builtin_ctz(width_);
        total_ = count;
    }
    uint32_t CountBelow(uint32_t lane) const;
    uint32_t FindSelected(uint32_t rank) const;
    void SelectByMask();
    void WriteMask(MaskRegisters& registers) const;
    Operand& AddStrided(Op& op, const char* name, Access access, const VectorOperand& operand);
    uint32_t CutPieces(Piece* pieces, uint32_t laneBits, uint32_t blockStride) const;
    bool SelectsWholeBytes() const;

    Core& core_;
    const VectorCall& call_;
    uint32_t width_;
    uint32_t perRepeat_;
    uint32_t repeats_;
    uint32_t total_;
    bool leading_ = true;
    uint64_t mask_[2];
    Sweep sweeps_[kMaxOperands];
    Piece pieces_[kMaxOperands][kMaxWidth / 2];
};

}  // namespace glasscore
