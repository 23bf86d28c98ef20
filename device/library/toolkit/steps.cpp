#include "library/toolkit/steps.h"

#include "glasscore/abi/floats.h"
#include "glasscore/abi/sync.h"
#include "machine/operands.h"
#include "units/vector/for_library.h"
#include "units/vector/lanes.h"

namespace glasscore::library {
namespace {

// As the manual spells the instruction, which is how the timing model knows it.
const char* InstructionName(VectorOp op, bool scalar)
{
    switch (op) {
        case VectorOp::Add: return scalar ? "Adds" : "Add";
        case VectorOp::Sub: return "Sub";
        case VectorOp::Mul: return scalar ? "Muls" : "Mul";
        case VectorOp::Div: return "Div";
        case VectorOp::Max: return scalar ? "Maxs" : "Max";
        case VectorOp::Min: return scalar ? "Mins" : "Min";
        case VectorOp::And: return "And";
        case VectorOp::Or: return "Or";
        case VectorOp::AddRelu: return "AddRelu";
        case VectorOp::SubRelu: return "SubRelu";
        case VectorOp::MulAddDst: return scalar ? "Axpy" : "MulAddDst";
        case VectorOp::FusedMulAdd: return "FusedMulAdd";
        case VectorOp::MulAddRelu: return "MulAddRelu";
        case VectorOp::LeakyRelu: return "LeakyRelu";
        case VectorOp::ShiftLeft: return "ShiftLeft";
        case VectorOp::ShiftRight:
        case VectorOp::ShiftRightRounding: return "ShiftRight";
        case VectorOp::Abs: return "Abs";
        case VectorOp::Exp: return "Exp";
        case VectorOp::Ln: return "Ln";
        case VectorOp::Reciprocal: return "Reciprocal";
        case VectorOp::Rsqrt: return "Rsqrt";
        case VectorOp::Sqrt: return "Sqrt";
        case VectorOp::Relu: return "Relu";
        case VectorOp::Not: return "Not";
    }
    return "";
}

TensorOrScalar Second(const Source& source, const VectorOperand& operand, DType type)
{
    return source.scalar ? TensorOrScalar(ScalarBits(type, source.number)) : TensorOrScalar(operand);
}

VectorOperand OperandAt(const Strided& operand, uint32_t repeat)
{
    Local tensor = operand.start.tensor;
    tensor.address += repeat * operand.repeatStride * kBlockBytes;
    const uint32_t stride = operand.repeatStride <= kMaxRepeatStride ? operand.repeatStride : 0;
    return {tensor, Field(operand.blockStride, 8), Field(stride, 8)};
}

ByteRange RangeOf(Span span) { return {span.tensor.address, span.tensor.address + span.Bytes()}; }

}  // namespace

uint64_t ScalarBits(DType type, double value)
{
    switch (type) {
        case DType::Float: return FloatToBits(static_cast<float>(value));
        case DType::Half: return FloatToHalfBits(static_cast<float>(value));
        case DType::BFloat16: return FloatToBFloat16Bits(static_cast<float>(value));
        default: return static_cast<uint64_t>(static_cast<int64_t>(value)) & ~uint64_t{0} >> (64 - BitsOf(type));
    }
}

Steps::Steps(const char* api, Site site) : core_(Core::Current(site)), api_(api), site_(site)
{
    if (Runs()) core_.State<MaskRegisters>().Reset();
}

Steps::~Steps()
{
    if (!Runs()) return;
    Begin();
    core_.State<MaskRegisters>().Reset();
}

void Steps::Begin()
{
    if (pending_) core_.pipes.Barrier(Pipe::V, site_);
    pending_ = true;
}

VectorCall Steps::Counted(const char* name, uint32_t count)
{
    Begin();
    return glasscore::Counted(name, site_, count);
}

VectorCall Steps::Repeated(const char* name, Mask mask, uint32_t repeats)
{
    Begin();
    return glasscore::Repeated(name, site_, mask, Field(repeats, 8));
}

void Steps::Order(Pipe from, Pipe to)
{
    const int32_t id = rt::FindEventId(from, to, false, site_);
    rt::SetFlag(from, to, id, site_);
    rt::WaitFlag(from, to, id, site_);
}

void Steps::Apply(VectorOp op, Span dst, Span a, Source b)
{
    const bool countsWords = op == VectorOp::And || op == VectorOp::Or;
    const uint32_t count = countsWords ? dst.As(DType::UInt16).count : dst.count;
    const VectorOperand second{b.span.tensor};
    rt::Arithmetic(op, Counted(InstructionName(op, b.scalar), count), {dst.tensor}, {a.tensor},
                   Second(b, second, a.Type()));
}

void Steps::Apply(VectorOp op, Repeats repeats, Strided dst, Strided a, Strided b)
{
    ApplyRepeats(op, repeats, dst, a, &b, 0);
}

void Steps::Apply(VectorOp op, Repeats repeats, Strided dst, Strided a, double b)
{
    ApplyRepeats(op, repeats, dst, a, nullptr, b);
}

void Steps::ApplyRepeats(VectorOp op, Repeats repeats, Strided dst, Strided a, const Strided* b, double scalar)
{
    const uint32_t widest = std::max({dst.repeatStride, a.repeatStride, b != nullptr ? b->repeatStride : 0});
    ForEachPart(repeats.count, widest <= kMaxRepeatStride ? kMaxRepeats : 1, [&](uint32_t first, uint32_t count) {
        if (first != 0 && dst.repeatStride != 0) Independent();
        const VectorOperand second = b != nullptr ? OperandAt(*b, first) : VectorOperand{};
        rt::Arithmetic(op, Repeated(InstructionName(op, b == nullptr), repeats.lanes, count), OperandAt(dst, first),
                       OperandAt(a, first),
                       b != nullptr ? TensorOrScalar(second) : TensorOrScalar(ScalarBits(a.start.Type(), scalar)));
    });
}

void Steps::Fill(Span dst, double value)
{
    rt::Duplicate(Counted("Duplicate", dst.count), {dst.tensor}, ScalarBits(dst.Type(), value));
}

void Steps::Copy(Span dst, Span src) { rt::CopyLanes(Counted("Copy", dst.count), {dst.tensor}, {src.tensor}); }

void Steps::Cast(Span dst, Span src, RoundMode mode)
{
    rt::Cast(Counted("Cast", dst.count), {dst.tensor}, {src.tensor}, mode);
}

void Steps::Convert(Span dst, Span src)
{
    if (dst.Type() == src.Type()) return Copy(dst, src);
    Cast(dst, src, ToNearest(dst.Type()));
}

void Steps::Compare(Span bits, Span a, CompareMode mode, Source b)
{
    const VectorOperand second{b.span.tensor};
    CompareAnyCount(core_, Counted(b.scalar ? "Compares" : "Compare", a.count), bits.tensor, {a.tensor},
                    Second(b, second, a.Type()), mode);
}

void Steps::Select(Span dst, Span bits, Span ifSet, Source otherwise)
{
    const VectorOperand second{otherwise.span.tensor};
    SelectByTensor(core_, Counted("Select", dst.count), {dst.tensor}, bits.tensor, {ifSet.tensor},
                   Second(otherwise, second, dst.Type()));
}

void Steps::Spoil(const char* name, Span span)
{
    Begin();
    Op op(api_, Pipe::V, site_);
    op.Add(name, Access::Write, span.tensor, Region::Run(span.tensor.address, span.Bytes())).role = Role::Scratch;
    op.continues = true;
    op.repeats = 0;
    op.compute = [](const Op& /*op*/, const Packed& /*data*/) {};
    core_.Issue(op);
}

bool Steps::InRange(int64_t value, int64_t least, int64_t most, const char* parameter) const
{
    return core_.InRange(value, least, most, api_, parameter, site_);
}

bool Steps::MultipleOf(int64_t value, int64_t unit, const char* parameter) const
{
    if (value % unit == 0) return true;
    if (Finding* finding = core_.Report("bad-parameter", Severity::Error, site_)) {
        finding->Says(Text(api_, ": ", parameter, " is ", value, ", but must be a multiple of ", unit))
            .Help(Text("pad the data, and round ", parameter, " up to ", RoundUp(value, unit)));
    }
    return false;
}

bool Steps::Apart(const char* firstName, Span first, const char* secondName, Span second) const
{
    const ByteRange a = RangeOf(first), b = RangeOf(second);
    if (a.Empty() || b.Empty() || !a.Overlaps(b)) return true;
    if (Finding* finding = core_.Report("bad-parameter", Severity::Error, site_)) {
        finding
            ->Says(Text(api_, ": ", firstName, " and ", secondName, " overlap, at UB bytes ",
                        std::max(a.begin, b.begin), " to ", std::min(a.end, b.end)),
                   "the function may write to one while it still needs the other")
            .Help(Text("give ", firstName, " a buffer of its own"));
    }
    return false;
}

bool Steps::SameOrApart(const char* firstName, Span first, const char* secondName, Span second) const
{
    const bool same = first.tensor.address == second.tensor.address && BitsOf(first.Type()) == BitsOf(second.Type());
    return same || Apart(firstName, first, secondName, second);
}

bool Steps::Usable(const char* name, Span span, Access access) const
{
    if (span.count == 0) return true;
    Op op(api_, Pipe::V, site_);
    Operand& operand = op.Add(name, access, span.tensor, Region::Run(span.tensor.address, span.Bytes()));
    Resolve(core_, op, operand);
    return span.tensor.address % kBlockBytes == 0;
}

}  // namespace glasscore::library
