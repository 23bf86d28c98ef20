// Compare and Compares.
#include <cstring>

#include "units/vector/compare_mask.h"
#include "units/vector/convert.h"
#include "units/vector/for_library.h"
#include "units/vector/lanes.h"
#include "units/vector/simd.h"

namespace glasscore {
namespace {

struct Comparison {
    const Lanes& lanes;
    CompareMode mode;
    uint64_t scalar;
    CompareMask* target;  // Null if the bits go to operand 0
    uint32_t src0;        // Its index among the operands
    uint8_t* flags;       // Room for a byte for each selected lane, and for eight more

    bool HasScalar(const Op& op) const { return op.operandCount == src0 + 1; }
};

template <typename T>
void CompareLanes(CompareMode mode, const void* src0, const void* src1, bool scalar, uint8_t* flags, size_t count)
{
    const bool less = mode == CompareMode::LT || mode == CompareMode::LE;
    const bool greater = mode == CompareMode::GT || mode == CompareMode::GE;
    const bool equal = mode != CompareMode::LT && mode != CompareMode::GT, inverted = mode == CompareMode::NE;
    const auto *a = static_cast<const T*>(src0), *b = static_cast<const T*>(src1);
    T repeated[kChunkLanes];
    if (scalar) b = (std::fill_n(repeated, count, *b), repeated);
    Vectorized([=, ifLess = T(less), ifGreater = T(greater), ifEqual = T(equal != inverted), otherwise = T(inverted)] {
        GLASSCORE_INDEPENDENT_LANES
        for (size_t i = 0; i < count; i++) {
            T result = a[i] == b[i] ? ifEqual : otherwise;
            result += a[i] < b[i] ? ifLess : T{0};
            result += a[i] > b[i] ? ifGreater : T{0};
            flags[i] = static_cast<uint8_t>(static_cast<int32_t>(result));
        }
    });
}

// Each flag goes to the bit of its lane. Lanes that the mask leaves out get 0.
void PackFlags(const Lanes& lanes, uint8_t* flags, uint8_t* bits, size_t bytes)
{
    std::memset(bits, 0, bytes);
    if (lanes.PerRepeat() != lanes.Width()) {
        lanes.ForEachLane([=](uint32_t packed, uint32_t place) { bits[place / 8] |= flags[packed] << place % 8; });
        return;
    }
    std::memset(flags + lanes.Total(), 0, 8);
    for (size_t i = 0, count = (lanes.Total() + 7) / 8; i < count; i++) {
        uint64_t eight = 0;
        std::memcpy(&eight, flags + 8 * i, 8);
        bits[i] = static_cast<uint8_t>(eight * 0x0102040810204080 >> 56);  // Gathers the low bit of each byte
    }
}

// In the register, lanes that the mask leaves out keep their bits, and the last repeat wins.
void MergeFlags(const Lanes& lanes, const uint8_t* flags, std::array<uint8_t, CompareMask::kBytes>& bits)
{
    lanes.ForEachLane([&](uint32_t packed, uint32_t place) {
        uint8_t& byte = bits[place % lanes.Width() / 8];
        byte = static_cast<uint8_t>((byte & ~(1 << place % 8)) | flags[packed] << place % 8);
    });
}

void ComputeComparison(const Op& op, const Packed& data)
{
    const auto& comparison = op.Parameters<Comparison>();
    const bool scalar = comparison.HasScalar(op);
    const DType type = op.operands[comparison.src0].type;
    ForEachChunk(comparison.lanes.Total(), [&](size_t at, size_t count) {
        const void* a = LaneAt(op, data, comparison.src0, at);
        const void* b =
            scalar ? static_cast<const void*>(&comparison.scalar) : LaneAt(op, data, comparison.src0 + 1, at);
        alignas(32) float first[kChunkLanes], second[kChunkLanes];
        if (type == DType::Half) {
            ToFloats(type, a, first, count);
            ToFloats(type, b, second, scalar ? 1 : count);
            a = first;
            b = second;
        }
        const auto compare = type == DType::Int16    ? CompareLanes<int16_t>
                             : type == DType::UInt16 ? CompareLanes<uint16_t>
                             : type == DType::Int32  ? CompareLanes<int32_t>
                             : type == DType::UInt32 ? CompareLanes<uint32_t>
                                                     : CompareLanes<float>;
        compare(comparison.mode, a, b, scalar, comparison.flags + at, count);
    });
    if (comparison.target != nullptr) {
        MergeFlags(comparison.lanes, comparison.flags, comparison.target->bits);
    } else {
        PackFlags(comparison.lanes, comparison.flags, data.operand[0], op.operands[0].region.bytes);
    }
}

void TaintComparison(const Op& op, const Packed& unwritten, const Packed& /*data*/)
{
    const auto& comparison = op.Parameters<Comparison>();
    std::memset(comparison.flags, 0, comparison.lanes.Total());
    for (uint32_t source = comparison.src0; source < op.operandCount; source++) {
        const bool narrow = op.operands[source].laneBits == 16;
        for (size_t i = 0; i < comparison.lanes.Total(); i++) {
            comparison.flags[i] |=
                (narrow ? unwritten.As<uint16_t>(source)[i] : unwritten.As<uint32_t>(source)[i]) != 0;
        }
    }
    if (comparison.target != nullptr) {
        MergeFlags(comparison.lanes, comparison.flags, comparison.target->unwritten);
    } else {
        PackFlags(comparison.lanes, comparison.flags, unwritten.operand[0], op.operands[0].region.bytes);
    }
}

void CheckWholeRepeats(Core& core, const VectorCall& call, const Lanes& lanes)
{
    if (lanes.Total() % lanes.Width() == 0) return;
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, call.site)) {
        finding->Says(Text(call.api, ": count is ", lanes.Total(), ", but must fill whole repeats of 256 bytes"))
            .Help(Text("round the count up to a multiple of ", lanes.Width(), ", here ",
                       lanes.Repeats() * lanes.Width(),
                       ", and make the tensors that long; the extra lanes may hold anything"));
    }
}

void Run(Core& core, Lanes& lanes, const Local* dst, const VectorOperand& src0, TensorOrScalar src1, CompareMode mode)
{
    if (lanes.Empty()) return;

    Scratch::Scope scope(core.scratch);
    Comparison comparison{
        lanes, mode, src1.scalar, nullptr, dst != nullptr ? 1U : 0U, scope.Take<uint8_t>(lanes.Total() + 8)};
    Op op = lanes.NewOp();
    if (dst != nullptr) {
        const uint32_t run = lanes.Width() / 8;
        lanes.Add(op, "dst", Access::Write, *dst, Sweep::Dense(dst->address, uint64_t{lanes.Repeats()} * run, run))
            .laneBits = 1;
    } else {
        comparison.target = &core.State<CompareMask>();
        std::memset(comparison.flags, 0, lanes.Total());
        MergeFlags(lanes, comparison.flags, comparison.target->unwritten);
    }
    lanes.Add(op, "src0", Access::Read, src0);
    if (src1.tensor != nullptr) lanes.Add(op, "src1", Access::Read, *src1.tensor);
    for (uint32_t source = 1; dst != nullptr && source < op.operandCount; source++)
        lanes.CheckOverlap(op, source, Overlap::WithinRepeat);
    op.compute = ComputeComparison;
    op.taint = TaintComparison;
    op.parameters = &comparison;
    core.Issue(op);
}

}  // namespace

void rt::Compare(const VectorCall& call, const Local* dst, const VectorOperand& src0, TensorOrScalar src1,
                 CompareMode mode)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V)) return;
    NumberModes& modes = NumberModes::Of(core);
    const DType type = src0.tensor.type;
    if (type == DType::Int32 && mode != CompareMode::EQ && !modes.Supports(core, "VectorUnit", "compare-integers")) {
        RefuseOnChip(core, call.site, Text(call.api, " of int32 in any mode but CMPMODE::EQ"),
                     "convert to float with `Cast`, and compare that");
    }

    Lanes lanes(core, call, BitsOf(type));
    if (call.form == MaskForm::Count) {
        CheckWholeRepeats(core, call, lanes);
    } else if (dst != nullptr && !modes.Supports(core, "VectorUnit", "compare-mask")) {
        lanes.SelectWholeRepeats();
    }
    Run(core, lanes, dst, src0, src1, mode);
}

void CompareAnyCount(Core& core, const VectorCall& call, Local dst, const VectorOperand& src0, TensorOrScalar src1,
                     CompareMode mode)
{
    Lanes lanes(core, call, BitsOf(src0.tensor.type));
    Run(core, lanes, &dst, src0, src1, mode);
}

}  // namespace glasscore
