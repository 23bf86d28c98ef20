// The activations, by the manual's formulas.
#include "library/maths/formulas.h"

namespace glasscore::library {
namespace {

// x * sigmoid(gate). In half, e^-gate would saturate for ordinary inputs, so that form raises e to no positive power.
Value Gated(Value x, Value gate)
{
    if (x.Type() == DType::Float) return x / (Exp(-gate) + 1);
    const Value denominator = Exp(-Abs(gate)) + 1;
    return Exp(Min(gate, 0.0)) * x / denominator;
}

}  // namespace

Value Sigmoid(Value x) { return 1 / (Exp(-x) + 1); }

Value Swish(Value x, double beta) { return x / (Exp(x * -beta) + 1); }

// The approximation by tanh.
Value Gelu(Value x)
{
    constexpr double kSqrtEightOverPi = 1.5957691216057308;
    return Gated(x, (Square(x) * (0.044715 * kSqrtEightOverPi) + kSqrtEightOverPi) * x);
}

Value FasterGelu(Value x) { return Gated(x, x * 1.702); }

// Two parabolas stand in for erf. x times the step between them is max(x, 0), less |x| times the parabola.
Value FasterGeluV2(Value x)
{
    constexpr double kVertex = 1.769;
    const Value size = Min(Abs(x), kVertex / 0.7071);
    const Value shortfall = Square(size * 0.7071 - kVertex) * 0.1444 * size;
    return Max(x, 0.0) - shortfall;
}

}  // namespace glasscore::library
