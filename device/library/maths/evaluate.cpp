// Checks a call of an element-wise function and runs its formula; says how much scratch space that takes.
#include "glasscore/abi/maths.h"
#include "library/maths/catalog.h"
#include "library/toolkit/formula_plan.h"
#include "units/vector/number_modes.h"

namespace glasscore {
namespace library {
namespace {

// A call's source tensors, in the order of its formula's inputs.
struct Inputs {
    std::array<Span, 2> spans;
    std::array<const char*, 2> names{};
    uint32_t count = 0;
};

Inputs InputsOf(const MathsCall& call)
{
    Inputs inputs;
    const auto add = [&](const char* name, const TensorOrNumber& source) {
        if (!source.isTensor) return;
        inputs.names[inputs.count] = name;
        inputs.spans[inputs.count++] = {source.tensor, call.count};
    };
    const bool hasTwo = call.src1.isTensor && call.function != MathsFunction::Axpy;
    add(hasTwo ? "src0Tensor" : "srcTensor", call.src0);
    add(call.function == MathsFunction::Axpy ? "dstTensor" : "src1Tensor", call.src1);
    return inputs;
}

void WarnOfInPlace(const Steps& steps, const char* source)
{
    if (Finding* finding = steps.core().Report("bad-parameter", Severity::Warning, steps.site())) {
        finding
            ->Says(Text(steps.api(), ": dstTensor is also ", source, ", which the manual does not allow"),
                   "the result is right here, but may not be on the chip")
            .Help("write the result to another tensor");
    }
}

void CheckOverlap(const Steps& steps, InPlace rule, Span dst, const char* name, Span source)
{
    if (rule == InPlace::Harmful) {
        steps.Apart("dstTensor", dst, name, source);
    } else if (steps.SameOrApart("dstTensor", dst, name, source) && rule == InPlace::Undocumented &&
               dst.tensor.address == source.tensor.address) {
        WarnOfInPlace(steps, name);
    }
}

// For any other function or type, isReuseSource is reserved.
bool MayOverwriteSource(const MathsCall& call)
{
    using F = MathsFunction;
    const F function = call.function;
    const bool listed = function == F::Sin || function == F::Cos || function == F::Exp || function == F::Lgamma ||
                        function == F::Digamma;
    return call.reusesSource && listed && call.dst.type == DType::Float && call.src0.tensor.address != call.dst.address;
}

// An integer power takes a round of instructions for each bit of the largest exponent.
void MeasureExponents(const Steps& steps, const MathsCall& call, Arguments& arguments)
{
    std::vector<int32_t> exponents(call.src1.isTensor ? call.count : 1, static_cast<int32_t>(call.src1.number));
    if (call.src1.isTensor) {
        const Region region = Region::Run(call.src1.tensor.address, exponents.size() * sizeof(int32_t));
        steps.core().Peek(call.src1.tensor, region, exponents.data(), steps.site());
    }
    // At least one round, so that the result depends on both operands.
    uint32_t bits = 1;
    for (const int32_t exponent : exponents) {
        bits |= static_cast<uint32_t>(std::abs(int64_t{exponent}));
        arguments.negativeExponents |= exponent < 0;
    }
    arguments.exponentBits = 32 - __builtin_clz(bits);
}

void RecordCall(const Steps& steps, const MathsCall& call, const MathsEntry& entry, Formula& formula)
{
    const DType type = call.dst.type;
    Arguments arguments{{}, {}, call.parameter, 0, false};
    if (call.src0.isTensor) arguments.x = formula.Input(call.src0.tensor.type);
    if (call.src1.isTensor) arguments.y = formula.Input(call.src1.tensor.type);
    const DType working = type == DType::Int32 ? type : DType::Float;
    if (!call.src0.isTensor) arguments.x = formula.Constant(working, call.src0.number);
    if (!call.src1.isTensor && entry.sources == 2) arguments.y = formula.Constant(working, call.src1.number);
    if (type == DType::Int32) MeasureExponents(steps, call, arguments);
    Record(entry, arguments, type);
}

}  // namespace
}  // namespace library

using namespace library;

void rt::Evaluate(const MathsCall& call, Site site)
{
    const MathsEntry entry = EntryOf(call.function);
    Steps steps(entry.name, site);
    if (!steps.Runs() || call.count == 0) return;
    const Span dst{call.dst, call.count};
    const Inputs inputs = InputsOf(call);
    if (!steps.Writable("dstTensor", dst)) return;
    bool worksInDst = entry.inPlace != InPlace::Allowed;
    for (uint32_t i = 0; i < inputs.count; i++) {
        const Span source = inputs.spans[i];
        if (!steps.Usable(inputs.names[i], source)) return;
        const bool accumulates = call.function == MathsFunction::Axpy && i == 1;
        if (!accumulates) CheckOverlap(steps, entry.inPlace, dst, inputs.names[i], source);
        worksInDst &= entry.inPlace == InPlace::Harmful || source.tensor.address != dst.tensor.address;
    }

    Core& core = steps.core();
    Formula formula(NumberModes::Of(core).Supports(core, "Cast", "CAST_RINT", "float", "float"));
    RecordCall(steps, call, entry, formula);
    FormulaPlan plan(formula, worksInDst);
    Workspace workspace(steps, call.tmp);
    plan.Reserve(workspace, call.count);
    workspace.Apart("dstTensor", dst);
    for (uint32_t i = 0; i < inputs.count; i++) workspace.Apart(inputs.names[i], inputs.spans[i]);
    plan.Run(steps, dst, inputs.spans.data());
    if (MayOverwriteSource(call)) steps.Spoil(inputs.names[0], inputs.spans[0]);
}

ScratchNeed rt::MathsScratch(MathsFunction function, uint32_t typeSize, bool isInteger)
{
    const MathsEntry entry = EntryOf(function);
    const DType type =
        typeSize == 2 ? (isInteger ? DType::Int16 : DType::Half) : (isInteger ? DType::Int32 : DType::Float);
    // The costliest case: the chip rounds through int32, highPrecision or a series is on, and exponents are large.
    Formula formula(false);
    const Value x = formula.Input(type);
    Record(entry, {x, formula.Input(type), 2, 2, true}, type);
    const FormulaPlan plan(formula, entry.inPlace != InPlace::Allowed && function != MathsFunction::Axpy);
    return {plan.BitsPerLane(), plan.FixedBytes()};
}

}  // namespace glasscore
