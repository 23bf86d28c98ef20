// Arithmetic and logic calls: their checks, and how unwritten bits pass through them.
#include <cstring>

#include "units/vector/convert.h"
#include "units/vector/lane_kernels.h"
#include "units/vector/lanes.h"
#include "units/vector/simd.h"

namespace glasscore {
namespace {

struct Recipe {
    VectorOp op;
    LaneKernel kernel;
    uint64_t scalar;
    Saturation saturation;
};

bool Accumulates(VectorOp op)
{
    return op == VectorOp::MulAddDst || op == VectorOp::FusedMulAdd || op == VectorOp::MulAddRelu;
}
bool Shifts(VectorOp op)
{
    return op == VectorOp::ShiftLeft || op == VectorOp::ShiftRight || op == VectorOp::ShiftRightRounding;
}
bool IsInteger(DType type) { return type != DType::Half && type != DType::Float; }
bool HasScalar(const Op& op) { return op.operandCount == 2; }

void ComputeDirectly(const Op& op, const Packed& data)
{
    const auto& recipe = op.Parameters<Recipe>();
    const void* second = HasScalar(op) ? static_cast<const void*>(&recipe.scalar) : data.operand[2];
    recipe.kernel(data.operand[0], data.operand[1], second, LanesOf(op.operands[0]));
}

void ComputeThroughFloats(const Op& op, const Packed& data)
{
    const auto& recipe = op.Parameters<Recipe>();
    const DType to = op.operands[0].type, from = op.operands[1].type;
    alignas(32) float result[kChunkLanes], first[kChunkLanes], second[kChunkLanes];
    if (HasScalar(op)) second[0] = ScalarToFloat(from, recipe.scalar);
    ForEachChunk(LanesOf(op.operands[0]), [&](size_t at, size_t count) {
        ToFloats(from, LaneAt(op, data, 1, at), first, count);
        if (!HasScalar(op)) ToFloats(from, LaneAt(op, data, 2, at), second, count);
        if (Accumulates(recipe.op)) ToFloats(to, LaneAt(op, data, 0, at), result, count);
        recipe.kernel(result, first, second, count);
        if (from == DType::Half && IsInteger(to)) RoundToHalf(result, count);
        FromFloats(to, RoundMode::CAST_RINT, recipe.saturation, result, LaneAt(op, data, 0, at), count);
    });
}

// A written 0 decides an And, and a written 1 an Or, whatever the other bit is.
void TaintLogic(const Op& op, const Packed& unwritten, const Packed& data)
{
    const uint8_t flip = op.Parameters<Recipe>().op == VectorOp::Or ? 0xFF : 0;
    for (size_t i = 0; i < op.operands[0].region.bytes; i++) {
        const uint8_t first = unwritten.operand[1][i], second = unwritten.operand[2][i];
        const int undecided = (first | (data.operand[1][i] ^ flip)) & (second | (data.operand[2][i] ^ flip));
        unwritten.operand[0][i] = static_cast<uint8_t>((first | second) & undecided);
    }
}

// Zero times anything is zero only for integers, or where NaN saturates to zero: junk may be infinite or NaN.
void TaintProduct(const Op& op, const Packed& unwritten, const Packed& data)
{
    const size_t width = op.operands[1].laneBits / 8;
    const auto isZero = [width](const void* lane) {
        const uint64_t zero = 0;
        return std::memcmp(lane, &zero, width) == 0;
    };
    if (HasScalar(op) && isZero(&op.Parameters<Recipe>().scalar)) return;
    TaintLanes(op, unwritten, data);
    if (HasScalar(op)) return;
    for (size_t at = 0; at < op.operands[0].region.bytes; at += width) {
        for (const uint32_t source : {1, 2}) {
            if (isZero(unwritten.operand[source] + at) && isZero(data.operand[source] + at))
                std::memset(unwritten.operand[0] + at, 0, width);
        }
    }
}

Taint TaintFor(const Recipe& recipe, DType to, DType from)
{
    switch (recipe.op) {
        case VectorOp::And:
        case VectorOp::Or: return TaintLogic;
        case VectorOp::Not: return TaintBits;
        case VectorOp::ShiftLeft:
        case VectorOp::ShiftRight: return TaintByMoving;
        case VectorOp::Mul:
            return to == from && (IsInteger(from) || recipe.saturation.floats) ? TaintProduct : TaintLanes;
        default: return TaintLanes;
    }
}

// The one overlap across repeats that the manual allows: folding many repeats into the second source.
bool MayFoldInto(VectorOp op, const Lanes& lanes, DType type)
{
    const bool listed = op == VectorOp::Add || op == VectorOp::Sub || op == VectorOp::Mul || op == VectorOp::Max ||
                        op == VectorOp::Min || op == VectorOp::AddRelu || op == VectorOp::SubRelu;
    return listed && type != DType::Int16 && (lanes.SweepOf(0).step == 0 || lanes.SweepOf(2).step == 0);
}

// Returns whether a repeat reads an earlier one's result, rightly or not.
bool CheckOverlaps(Core& core, const Op& op, const Lanes& lanes, VectorOp kind)
{
    const DType to = op.operands[0].type, from = op.operands[1].type;
    const Overlap allowed = BitsOf(to) < BitsOf(from) ? Overlap::WithinRepeat : Overlap::Safe;
    bool chained = false;
    for (uint32_t source = 1; source < op.operandCount; source++) {
        const Overlap overlap = OverlapOf(lanes.SweepOf(0), lanes.SweepOf(source));
        if (overlap <= allowed) continue;
        const bool across = overlap == Overlap::AcrossRepeats;
        chained |= across;
        if (!(across && source == 2 && to == from && MayFoldInto(kind, lanes, from)))
            ReportOverlap(core, op, source, overlap);
    }
    // The manual has no rule against an accumulator that every repeat adds to.
    return chained || (Accumulates(kind) && OverlapOf(lanes.SweepOf(0), lanes.SweepOf(0)) == Overlap::AcrossRepeats);
}

// Returns the op to run: rounding means nothing for an unsigned type.
VectorOp CheckShift(Core& core, const VectorCall& call, VectorOp op, DType type, uint64_t scalar)
{
    const bool isSigned = type == DType::Int16 || type == DType::Int32;
    const uint32_t unused = 64 - BitsOf(type);
    const int64_t places = isSigned ? static_cast<int64_t>(scalar << unused) >> unused : static_cast<int64_t>(scalar);
    core.InRange(places, 0, BitsOf(type), call.api, "scalarValue", call.site);
    if (op != VectorOp::ShiftRightRounding) return op;
    if (!NumberModes::Of(core).Supports(core, "VectorUnit", "rounding-shift")) {
        RefuseOnChip(core, call.site, "ShiftRight with roundEn", "add half of the divisor with `Adds`, then shift");
    }
    return isSigned ? op : VectorOp::ShiftRight;
}

bool ComputesDirectly(DType to, DType from) { return to == from && from != DType::Half; }

// Only for a counted call, which ignores the mask registers and the strides.
[[gnu::always_inline]] inline auto KeyOfCounted(VectorOp kind, const VectorCall& call, const VectorOperand& dst,
                                                const VectorOperand& src0, const VectorOperand* src1)
{
    return KeyOf(call.api, call.site, static_cast<uint64_t>(kind), static_cast<uint64_t>(call.mask), dst.tensor,
                 src0.tensor, src1 != nullptr ? KeyWord(src1->tensor) : ~uint64_t{0});
}

[[gnu::noinline]] void RunAnew(Core& core, const Recipe& recipe, const VectorCall& call, const VectorOperand& dst,
                               const VectorOperand& src0, const VectorOperand* src1)
{
    const DType to = dst.tensor.type, from = src0.tensor.type;
    if (recipe.kernel == nullptr) core.Unsupported(call.site, Text(call.api, " on ", from));
    Lanes lanes(core, call, std::max(BitsOf(to), BitsOf(from)));
    Op op = lanes.NewOp();
    lanes.Add(op, "dst", Accumulates(recipe.op) ? Access::Update : Access::Write, dst);
    lanes.Add(op, src1 == nullptr ? "src" : "src0", Access::Read, src0);
    if (src1 != nullptr) lanes.Add(op, "src1", Access::Read, *src1);
    op.lanewise = BitsOf(to) == BitsOf(from);
    op.compute = ComputesDirectly(to, from) ? ComputeDirectly : ComputeThroughFloats;
    op.taint = TaintFor(recipe, to, from);
    op.parameters = &recipe;
    if (CheckOverlaps(core, op, lanes, recipe.op)) return lanes.IssueInTurn(op);
    core.Issue(op);
    if (call.form == MaskForm::Count) core.recurring.Keep(KeyOfCounted(recipe.op, call, dst, src0, src1), op);
}

[[gnu::always_inline]] inline void Run(Core& core, VectorOp kind, const VectorCall& call, const VectorOperand& dst,
                                       const VectorOperand& src0, TensorOrScalar src1)
{
    const DType to = dst.tensor.type, from = src0.tensor.type;
    Recipe recipe{kind, KernelFor(kind, to == from ? from : DType::Float, src1.tensor == nullptr), src1.scalar, {}};
    if (!ComputesDirectly(to, from)) recipe.saturation = NumberModes::Of(core).saturation();

    Op* const op =
        call.form == MaskForm::Count ? core.recurring.Find(KeyOfCounted(kind, call, dst, src0, src1.tensor)) : nullptr;
    if (op == nullptr || !core.buffers.Leases(dst.tensor) || !core.buffers.Leases(src0.tensor) ||
        (src1.tensor != nullptr && !core.buffers.Leases(src1.tensor->tensor))) {
        return RunAnew(core, recipe, call, dst, src0, src1.tensor);
    }
    core.State<MaskRegisters>().Reset();
    op->taint = TaintFor(recipe, to, from);
    op->parameters = &recipe;
    core.Reissue(*op);
}

// The support key for an op whose result has another type than its sources.
const char* ConvertingApi(VectorOp op, bool scalar)
{
    switch (op) {
        case VectorOp::MulAddDst: return scalar ? "Axpy" : "MulAddDst";
        case VectorOp::Mul: return scalar ? "Muls" : "MulCast";
        case VectorOp::AddRelu: return "AddReluCast";
        case VectorOp::SubRelu: return "SubReluCast";
        default: return "";
    }
}

// And and Or count 16-bit lanes even when given 32-bit tensors.
[[gnu::noinline]] void RunOnWords(Core& core, VectorOp kind, const VectorCall& call, VectorOperand dst,
                                  VectorOperand src0, VectorOperand src1)
{
    dst.tensor.type = src0.tensor.type = src1.tensor.type = DType::UInt16;
    Run(core, kind, call, dst, src0, TensorOrScalar(src1));
}

}  // namespace

void rt::Arithmetic(VectorOp op, const VectorCall& call, const VectorOperand& dst, const VectorOperand& src0,
                    TensorOrScalar src1)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V)) return;
    if (op == VectorOp::And || op == VectorOp::Or) return RunOnWords(core, op, call, dst, src0, *src1.tensor);
    if (Shifts(op)) op = CheckShift(core, call, op, src0.tensor.type, src1.scalar);
    if (dst.tensor.type != src0.tensor.type)
        RequireConversion(core, call, ConvertingApi(op, src1.tensor == nullptr), src0.tensor.type, dst.tensor.type);
    Run(core, op, call, dst, src0, src1);
}

}  // namespace glasscore
