// Select, in its three modes.
#include <cstring>

#include "glasscore/abi/kernel.h"
#include "units/vector/compare_mask.h"
#include "units/vector/for_library.h"
#include "units/vector/lanes.h"
#include "units/vector/number_modes.h"
#include "units/vector/simd.h"

namespace glasscore {
namespace {

// The operands are dst, src0, then src1 unless it is a scalar, then selMask unless the register holds the bits.
struct Selection {
    const Lanes& lanes;
    bool hasScalar;
    uint64_t scalar;
    const CompareMask* held;
    uint32_t wrap;  // And-ed with a lane's place: in mode 0 every repeat uses the first one's bits
};

template <typename T>
void Choose(const Selection& selection, const uint8_t* bits, const Packed& data, uint64_t scalar)
{
    T* const out = data.As<T>(0);
    const T *a = data.As<T>(1), *b = selection.hasScalar ? nullptr : data.As<T>(2);
    const uint32_t wrap = selection.wrap, total = selection.lanes.Total();
    const auto one = [=](uint32_t packed, uint32_t place) {
        out[packed] = BitAt(bits, place & wrap) ? a[packed] : b != nullptr ? b[packed] : static_cast<T>(scalar);
    };
    if (selection.lanes.PerRepeat() != selection.lanes.Width()) return selection.lanes.ForEachLane(one);

    Vectorized([=] {
        typedef T Eight __attribute__((vector_size(8 * sizeof(T))));  // NOLINT(*-use-using): g++ needs a typedef here
        const Eight weights = {1, 2, 4, 8, 16, 32, 64, 128};
        Eight first, second = Eight{} + static_cast<T>(scalar);
        for (uint32_t i = 0; i + 8 <= total; i += 8) {
            std::memcpy(&first, a + i, sizeof first);
            if (b != nullptr) std::memcpy(&second, b + i, sizeof second);
            const Eight chosen = (weights & static_cast<T>(bits[(i & wrap) / 8])) != 0 ? first : second;
            std::memcpy(out + i, &chosen, sizeof chosen);
        }
    });
    for (uint32_t i = total / 8 * 8; i < total; i++) one(i, i);
}

void ChooseFrom(const Op& op, const Packed& values, uint64_t scalar, const Packed& data)
{
    const auto& selection = op.Parameters<Selection>();
    const uint8_t* bits = selection.held != nullptr ? selection.held->bits.data() : data.operand[op.operandCount - 1];
    (op.operands[0].laneBits == 16 ? Choose<uint16_t> : Choose<uint32_t>)(selection, bits, values, scalar);
}

void ComputeSelection(const Op& op, const Packed& data)
{
    ChooseFrom(op, data, op.Parameters<Selection>().scalar, data);
}

// A lane is as written as the source that it came from, unless its selection bit is itself unwritten.
void TaintSelection(const Op& op, const Packed& unwritten, const Packed& data)
{
    ChooseFrom(op, unwritten, 0, data);
    const auto& selection = op.Parameters<Selection>();
    if (selection.held != nullptr) return;
    const size_t width = op.operands[0].laneBits / 8;
    selection.lanes.ForEachLane([&](uint32_t packed, uint32_t place) {
        if (BitAt(unwritten.operand[op.operandCount - 1], place & selection.wrap))
            std::memset(unwritten.operand[0] + packed * width, 0xFF, width);
    });
}

void SpoilByRegister(Core& core, const Op& op, const Selection& selection)
{
    const auto& junk = selection.held->unwritten;
    if (std::all_of(junk.begin(), junk.begin() + selection.lanes.Width() / 8, [](uint8_t byte) { return byte == 0; }))
        return;
    const uint32_t width = op.operands[0].laneBits / 8;
    uint32_t place = 0;
    op.operands[0].region.ForEachRun([&](uint64_t address, uint64_t bytes) {
        for (uint64_t at = address; at < address + bytes; at += width, place++) {
            while (!selection.lanes.Selects(place & selection.wrap)) place++;
            if (BitAt(junk.data(), place & selection.wrap)) Spoil(core, op, at, width);
        }
    });
}

// The bytes of selMask up to the last bit that is used.
Sweep BitsUsed(const Lanes& lanes, Local bits, bool firstRepeatOnly)
{
    uint32_t reach = lanes.Total();
    if (lanes.PerRepeat() != lanes.Width()) {
        uint32_t last = lanes.Width();
        while (!lanes.Selects(last - 1)) last--;
        reach = (firstRepeatOnly ? 0 : (lanes.Repeats() - 1) * lanes.Width()) + last;
    }
    if (firstRepeatOnly) reach = std::min(reach, lanes.Width());
    return Sweep::Dense(bits.address, (reach + 7) / 8, lanes.Width() / 8);
}

// The first bytes of the register, which must have been written.
uint64_t HeldValue(Core& core, const VectorCall& call, uint32_t bytes, const char* what)
{
    const auto& mask = core.State<CompareMask>();
    uint64_t value = 0, junk = 0;
    std::memcpy(&value, mask.bits.data(), bytes);
    std::memcpy(&junk, mask.unwritten.data(), bytes);
    if (junk == 0) return value;
    if (Finding* finding = core.Report("uninitialized", Severity::Error, call.site)) {
        finding->Says(Text("this Select takes ", what, " from the CMPMASK register, which holds no written value"))
            .Help(Text("store ", what, " in a tensor, and pass that to `SetCmpMask` first"));
    }
    return 0;
}

// The vendor's library keeps the scalar or the address of these modes at the start of UB's last 8 KiB.
void CheckReservedSpace(Core& core, const VectorCall& call)
{
    constexpr uint32_t kReserved = 8 * 1024;
    const uint32_t begin = (core.memory.Capacity(Space::UB) - 1) / kReserved * kReserved;
    const uint16_t id = core.buffers.At(Space::UB, begin);
    if (id == 0 || core.buffers[id].kind == BufferKind::Whole) return;
    if (Finding* finding = core.Report("capacity-exceeded", Severity::Warning, call.site)) {
        const std::string name = core.buffers[id].NameIn(*finding);
        finding
            ->Says(
                Text("Select in mode 1 or 2 needs the last 8 KiB of UB as scratch, but ", name, " reaches into them"))
            .Help(Text("keep all buffers within the first ", begin, " bytes of UB"));
    }
}

bool CheckMode(Core& core, const VectorCall& call, SelectMode mode, bool hasScalar)
{
    if (!core.InRange(static_cast<int64_t>(mode), 0, 2, call.api, "selMode", call.site)) return false;
    if (mode != SelectMode::VSEL_CMPMASK_SPR && !NumberModes::Of(core).Supports(core, "VectorUnit", "select-modes")) {
        RefuseOnChip(core, call.site, "Select in any mode but VSEL_CMPMASK_SPR",
                     "select one repeat at a time, in that mode");
    }
    if (hasScalar == (mode == SelectMode::VSEL_TENSOR_SCALAR_MODE)) return true;
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, call.site)) {
        finding->Says(Text("Select: src1 is a ", hasScalar ? "scalar" : "tensor", ", which this selMode does not take"))
            .Help(Text("pass `SELMODE::", hasScalar ? "VSEL_TENSOR_SCALAR_MODE`" : "VSEL_TENSOR_TENSOR_MODE`"));
    }
    return false;
}

void Run(Core& core, const VectorCall& call, const VectorOperand& dst, const Local* bits, const VectorOperand& src0,
         TensorOrScalar src1, bool firstRepeatOnly)
{
    Lanes lanes(core, call, BitsOf(dst.tensor.type));
    if (lanes.Empty()) return;
    const Selection selection{lanes, src1.tensor == nullptr, src1.scalar,
                              bits == nullptr ? &core.State<CompareMask>() : nullptr,
                              firstRepeatOnly ? lanes.Width() - 1 : ~0U};
    Op op = lanes.NewOp();
    lanes.Add(op, "dst", Access::Write, dst);
    lanes.Add(op, "src0", Access::Read, src0);
    if (src1.tensor != nullptr) lanes.Add(op, "src1", Access::Read, *src1.tensor);
    for (uint32_t source = 1; source < op.operandCount; source++) lanes.CheckOverlap(op, source);
    op.lanewise = true;
    if (bits != nullptr) {
        lanes.Add(op, "selMask", Access::Read, *bits, BitsUsed(lanes, *bits, firstRepeatOnly)).laneBits = 1;
        const Overlap overlap = OverlapOf(lanes.SweepOf(0), lanes.SweepOf(op.operandCount - 1));
        if (overlap == Overlap::AcrossRepeats) ReportOverlap(core, op, op.operandCount - 1, overlap);
        op.lanewise = overlap == Overlap::Safe;
    }
    op.compute = ComputeSelection;
    op.taint = TaintSelection;
    op.parameters = &selection;
    core.Issue(op);
    if (bits == nullptr) SpoilByRegister(core, op, selection);
}

}  // namespace

void rt::Select(const VectorCall& call, const VectorOperand& dst, const Local* selection, const VectorOperand& src0,
                TensorOrScalar src1, SelectMode mode)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V) || !CheckMode(core, call, mode, src1.tensor == nullptr)) return;
    if (mode == SelectMode::VSEL_CMPMASK_SPR) return Run(core, call, dst, selection, src0, src1, true);
    if (selection != nullptr) {
        if (NumberModes::Of(core).Supports(core, "VectorUnit", "select-scratch")) CheckReservedSpace(core, call);
        return Run(core, call, dst, selection, src0, src1, false);
    }
    // The register may hold an address in UB, or the low half of the host pointer that stands for one.
    const auto held = static_cast<uint32_t>(HeldValue(core, call, sizeof(uint32_t), "the address of selMask"));
    const auto offset = static_cast<uint32_t>(held - reinterpret_cast<uint64_t>(LocalPointer(Position::VECCALC, 0)));
    const uint32_t address = offset < core.memory.Capacity(Space::UB) ? offset : held;
    const Local bits = LocalAt(LocalPointer(Position::VECCALC, address), DType::UInt8, call.site);
    Run(core, call, dst, &bits, src0, src1, false);
}

void SelectByTensor(Core& core, const VectorCall& call, const VectorOperand& dst, Local selection,
                    const VectorOperand& src0, TensorOrScalar src1)
{
    Run(core, call, dst, &selection, src0, src1, false);
}

void rt::SelectRegisterScalar(const VectorCall& call, const VectorOperand& dst, Local selection,
                              const VectorOperand& src0)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V) || !CheckMode(core, call, SelectMode::VSEL_TENSOR_SCALAR_MODE, true)) return;
    const uint64_t scalar = HeldValue(core, call, BitsOf(dst.tensor.type) / 8, "its scalar");
    Run(core, call, dst, &selection, src0, TensorOrScalar(scalar), false);
}

}  // namespace glasscore
