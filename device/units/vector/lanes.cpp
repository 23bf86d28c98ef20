#include "units/vector/lanes.h"

namespace glasscore {
namespace {

constexpr uint64_t LowBits(uint32_t count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

// The chip runs a longer mask as a whole repeat, which is seldom what its author meant.
uint32_t FitLeadingMask(Core& core, int64_t lanes, uint32_t width, const char* api, Site site)
{
    if (lanes >= 0 && lanes <= width) return static_cast<uint32_t>(lanes);
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, site)) {
        finding->Says(Text(api, ": mask is ", lanes, ", but a repeat of this type has only ", width, " elements"))
            .Help(Text("a repeat is 256 bytes: pass a mask of at most ", width,
                       " and more repeats, or use the form that takes an element count"));
    }
    return width;
}

}  // namespace

void MaskRegisters::SelectLeading(uint32_t lanes)
{
    low = LowBits(lanes);
    high = lanes > 64 ? LowBits(lanes - 64) : 0;
}

// Calls that set their own mask do not set the mode, so the mode matters to the next kernel and the mask does not.
void MaskRegisters::OnKernelEnd(Core& core)
{
    if (!counter) return;
    if (Finding* finding = core.Report("bad-parameter", Severity::Warning, counterSite)) {
        finding->Says("the kernel ends with the mask in counter mode", "counter mode starts here")
            .Help("call `SetMaskNorm()` after the last counted instruction: later code expects normal mode");
    }
}

uint32_t Fit(Core& core, Field field, const char* api, const char* parameter, Site site)
{
    if (field.bits == 8) return core.Fit(Narrow<uint8_t>(field.given), api, parameter, site);
    if (field.bits == 16) return core.Fit(Narrow<uint16_t>(field.given), api, parameter, site);
    const auto most = static_cast<int64_t>(LowBits(field.bits));
    core.InRange(field.given, 0, most, api, parameter, site);
    return static_cast<uint32_t>(field.given & most);
}

void Lanes::WriteMask(MaskRegisters& registers) const
{
    if (call_.form == MaskForm::Count) {
        registers.Reset();
    } else if (call_.form == MaskForm::Bits) {
        registers.low = call_.bits[0];
        registers.high = width_ > 64 && !registers.counter ? call_.bits[1] : 0;
    } else if (call_.form == MaskForm::Leading && registers.counter) {
        registers.low = static_cast<uint64_t>(call_.mask);
        registers.high = 0;
    } else if (call_.form == MaskForm::Leading) {
        registers.SelectLeading(FitLeadingMask(core_, call_.mask, width_, call_.api, call_.site));
    }
}

void Lanes::SelectByMask()
{
    auto& registers = core_.State<MaskRegisters>();
    WriteMask(registers);
    SelectFirst(0);
    if (call_.form == MaskForm::Count) {
        core_.InRange(call_.mask, 0, kMaxCount, call_.api, "count", call_.site);
    } else if (!registers.counter) {
        mask_[0] = registers.low & LowBits(width_);
        mask_[1] = width_ > 64 ? registers.high : 0;
        perRepeat_ = static_cast<uint32_t>(__builtin_popcountll(mask_[0]) + __builtin_popcountll(mask_[1]));
        leading_ = mask_[0] == LowBits(perRepeat_) && (perRepeat_ <= 64 || mask_[1] == LowBits(perRepeat_ - 64));
        repeats_ = Fit(core_, call_.repeats, call_.api, "repeatTime", call_.site);
        total_ = repeats_ * perRepeat_;
    } else if (registers.low <= kMaxCount) {
        SelectFirst(static_cast<uint32_t>(registers.low));
    } else if (Finding* finding = core_.Report("bad-parameter", Severity::Error, call_.site)) {
        finding
            ->Says(Text(call_.api, " runs in counter mode, where the mask is a count of ", registers.low, " elements"))
            .Also(registers.counterSite, "counter mode starts here")
            .Help("set the count with `SetVectorMask<T, MaskMode::COUNTER>(count)`, or call `SetMaskNorm()` first");
    }
}

uint32_t Lanes::CountBelow(uint32_t lane) const
{
    const uint64_t high = lane > 64 ? mask_[1] & LowBits(lane - 64) : 0;
    return static_cast<uint32_t>(__builtin_popcountll(mask_[0] & LowBits(lane)) + __builtin_popcountll(high));
}

uint32_t Lanes::FindSelected(uint32_t rank) const
{
    const uint32_t inLow = CountBelow(64), word = rank < inLow ? 0 : 1;
    uint64_t left = mask_[word];
    for (rank -= word * inLow; rank != 0; rank--) left &= left - 1;
    return word * 64 + static_cast<uint32_t>(__builtin_ctzll(left));
}

bool Lanes::SelectsWholeBytes() const
{
    constexpr uint64_t kEvenLanes = 0x5555555555555555;
    const auto paired = [](uint64_t bits) { return ((bits ^ bits >> 1) & kEvenLanes) == 0; };
    return total_ % 2 == 0 && paired(mask_[0]) && paired(mask_[1]);
}

uint32_t Lanes::CutPieces(Piece* pieces, uint32_t laneBits, uint32_t blockStride) const
{
    const uint32_t perBlock = kBlockBytes * 8 / laneBits;
    uint32_t count = 0;
    for (uint32_t first = 0, block = 0; first < width_; first += perBlock, block += blockStride * kBlockBytes) {
        uint64_t left = mask_[first / 64] >> first % 64 & LowBits(std::min(perBlock, width_));
        while (left != 0) {
            const auto begin = static_cast<uint32_t>(__builtin_ctzll(left));
            const uint64_t unselected = ~(left | LowBits(begin));
            const uint32_t end = unselected == 0 ? 64 : static_cast<uint32_t>(__builtin_ctzll(unselected));
            left &= ~LowBits(end);
            AppendPiece(pieces, count, {block + begin * laneBits / 8, (end - begin) * laneBits / 8});
        }
    }
    return count;
}

Operand& Lanes::AddStrided(Op& op, const char* name, Access access, const VectorOperand& operand)
{
    const uint32_t laneBits = BitsOf(operand.tensor.type);
    if (laneBits < 8 && !SelectsWholeBytes()) {
        if (Finding* finding = core_.Report("bad-parameter", Severity::Error, call_.site)) {
            finding->Says(Text(call_.api, " selects half of a byte of the int4b_t tensor ", name))
                .Help("make the count or the mask even; in a bit mask, set both bits of each pair or neither");
        }
        SelectFirst(0);
        for (uint32_t i = 0; i < op.operandCount; i++) op.operands[i].region = Region::Run(sweeps_[i].address, 0);
    }

    uint32_t blockStride = 1;
    Sweep sweep = Sweep::Dense(operand.tensor.address, uint64_t{total_} * laneBits / 8, perRepeat_ * laneBits / 8);
    if (call_.form == MaskForm::Count || call_.form == MaskForm::CountInRegister) {
        sweep.step = width_ * laneBits / 8;
    } else {
        blockStride = Fit(core_, operand.blockStride, call_.api, "a block stride", call_.site);
        sweep.step = uint64_t{Fit(core_, operand.repeatStride, call_.api, "a repeat stride", call_.site)} * kBlockBytes;
    }
    if (!Empty() && (blockStride != 1 || !leading_)) {
        Piece* pieces = pieces_[op.operandCount];
        const uint32_t count = CutPieces(pieces, laneBits, blockStride);
        if (count > 1 || pieces[0].offset != 0) {
            sweep.pieces = pieces;
            sweep.pieceCount = count;
        }
    }
    const bool severalBlocks = leading_ ? std::min<uint64_t>(sweep.bytes, sweep.run) > kBlockBytes
                                        : sweep.pieceCount > 1 && sweep.run > kBlockBytes;
    if (blockStride == 0 && access != Access::Read && severalBlocks) {
        if (Finding* finding = core_.Report("bad-parameter", Severity::Error, call_.site)) {
            finding
                ->Says(
                    Text(call_.api, ": the block stride of ", name, " is 0, so a repeat's blocks land on each other"))
                .Help("use a block stride of 1 for consecutive blocks: a stride runs from start to start");
        }
    }
    Operand& added = Add(op, name, access, operand.tensor, sweep);
    added.blockStride = static_cast<uint16_t>(blockStride);
    return added;
}

void Lanes::IssueInTurn(Op& op) const
{
    for (uint32_t repeat = 0; repeat < repeats_; repeat++) {
        for (uint32_t i = 0; i < op.operandCount; i++) op.operands[i].region = sweeps_[i].At(repeat);
        core_.Issue(op);
        op.continues = true;
    }
}

namespace rt {

void SetMaskMode(bool counter, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V)) return;
    auto& registers = core.State<MaskRegisters>();
    registers.counter = counter;
    registers.counterSite = site;
}

void SetMask(uint64_t high, uint64_t low, Site site)
{
    auto& registers = Core::Current(site).State<MaskRegisters>();
    registers.high = high;
    registers.low = low;
}

// The register serves every type, so a length for 16-bit lanes is in range whatever the type.
void SetLeadingMask(int64_t lanes, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V)) return;
    core.State<MaskRegisters>().SelectLeading(FitLeadingMask(core, lanes, Lanes::kMaxWidth, "SetVectorMask", site));
}

}  // namespace rt
}  // namespace glasscore
