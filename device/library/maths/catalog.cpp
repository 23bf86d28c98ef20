#include "library/maths/catalog.h"

#include <cmath>

#include "library/maths/formulas.h"

namespace glasscore::library {
namespace {

template <Value (*function)(Value)>
Value Unary(const Arguments& given)
{
    return function(given.x);
}

Value Log2(Value x) { return Ln(x) * M_LOG2E; }
Value Log10(Value x) { return Ln(x) * M_LOG10E; }
Value Ceil(Value x) { return Rounded(x, RoundMode::CAST_CEIL); }
Value Frac(Value x) { return x - Trunc(x); }
Value Silu(Value x) { return Swish(x, 1); }

// NaN gives 0, as in the manual's example.
Value Sign(Value x)
{
    const Value positive = Select(x > 0, Filled(x, 1), 0.0);
    return Select(x < 0, Filled(x, -1), positive);
}

Value ExpOfLevel(const Arguments& given) { return ExpBySeries(given.x, static_cast<uint32_t>(given.parameter)); }
Value ClampMax(const Arguments& given) { return Min(given.x, given.parameter); }
Value ClampMin(const Arguments& given) { return Max(given.x, given.parameter); }
Value Axpy(const Arguments& given) { return given.x * given.parameter + given.y; }
Value SwishOfBeta(const Arguments& given) { return Swish(given.x, given.parameter); }
Value SwiGlu(const Arguments& given) { return Swish(given.y, given.parameter) * given.x; }
Value GeGlu(const Arguments& given) { return Gelu(given.y) * given.x; }
Value ReGlu(const Arguments& given) { return Max(given.y, 0.0) * given.x; }

Value AnyPower(const Arguments& given)
{
    if (given.x.Type() != DType::Int32) return Power(given.x, given.y);
    return IntegerPower(given.x, given.y, given.exponentBits, given.negativeExponents);
}

// The manual's formula, which loses digits as the quotient grows.
Value Fmod(const Arguments& given)
{
    const Value quotient = Trunc(given.x / given.y);
    const Condition subtracts = quotient != 0;
    return Select(subtracts, given.x - quotient * given.y, given.x);
}

Value Xor(const Arguments& given)
{
    const Value notBoth = Apply(VectorOp::Not, Apply(VectorOp::And, given.x, given.y));
    return Apply(VectorOp::And, Apply(VectorOp::Or, given.x, given.y), notBoth);
}

}  // namespace

MathsEntry EntryOf(MathsFunction function)
{
    using F = MathsFunction;
    switch (function) {
        case F::Sin: return {"Sin", 1, Unary<Sin>};
        case F::Cos: return {"Cos", 1, Unary<Cos>};
        case F::Tan: return {"Tan", 1, Unary<Tan>};
        case F::Asin: return {"Asin", 1, Unary<Asin>};
        case F::Acos: return {"Acos", 1, Unary<Acos>};
        case F::Atan: return {"Atan", 1, Unary<Atan>};
        case F::Sinh: return {"Sinh", 1, Unary<Sinh>};
        case F::Cosh: return {"Cosh", 1, Unary<Cosh>};
        case F::Tanh: return {"Tanh", 1, Unary<Tanh>};
        case F::Asinh: return {"Asinh", 1, Unary<Asinh>};
        case F::Acosh: return {"Acosh", 1, Unary<Acosh>};
        case F::Atanh: return {"Atanh", 1, Unary<Atanh>};
        case F::Erf: return {"Erf", 1, Unary<Erf>};
        case F::Erfc: return {"Erfc", 1, Unary<Erfc>};
        case F::Lgamma: return {"Lgamma", 1, Unary<Lgamma>};
        case F::Digamma: return {"Digamma", 1, Unary<Digamma>};
        case F::Exp: return {"Exp", 1, ExpOfLevel, Precision::FloatIfParameter};
        case F::Log: return {"Log", 1, Unary<Ln>, Precision::Own};
        case F::Log2: return {"Log2", 1, Unary<Log2>};
        case F::Log10: return {"Log10", 1, Unary<Log10>, Precision::Own};
        case F::Power: return {"Power", 2, AnyPower};
        case F::Floor: return {"Floor", 1, Unary<Floor>};
        case F::Ceil: return {"Ceil", 1, Unary<Ceil>};
        case F::Round: return {"Round", 1, Unary<Rint>, Precision::Float, InPlace::Allowed};
        case F::Trunc: return {"Trunc", 1, Unary<Trunc>, Precision::Float, InPlace::Allowed};
        case F::Frac: return {"Frac", 1, Unary<Frac>};
        case F::Fmod: return {"Fmod", 2, Fmod};
        case F::Sign: return {"Sign", 1, Unary<Sign>, Precision::Own};
        case F::ClampMax: return {"ClampMax", 1, ClampMax, Precision::Own};
        case F::ClampMin: return {"ClampMin", 1, ClampMin, Precision::Own};
        case F::Xor: return {"Xor", 2, Xor};
        case F::Axpy: return {"Axpy", 2, Axpy};
        case F::Sigmoid: return {"Sigmoid", 1, Unary<Sigmoid>, Precision::Own};
        case F::Silu: return {"Silu", 1, Unary<Silu>, Precision::Own, InPlace::Harmful};
        case F::Swish: return {"Swish", 1, SwishOfBeta, Precision::Own, InPlace::Harmful};
        case F::Gelu: return {"Gelu", 1, Unary<Gelu>, Precision::FloatIfParameter, InPlace::Allowed};
        case F::FasterGelu: return {"FasterGelu", 1, Unary<FasterGelu>, Precision::FloatIfParameter, InPlace::Allowed};
        case F::FasterGeluV2:
            return {"FasterGeluV2", 1, Unary<FasterGeluV2>, Precision::FloatIfParameter, InPlace::Allowed};
        case F::SwiGLU: return {"SwiGLU", 2, SwiGlu};
        case F::GeGLU: return {"GeGLU", 2, GeGlu};
        case F::ReGlu: return {"ReGlu", 2, ReGlu};
    }
    __builtin_unreachable();
}

void Record(const MathsEntry& entry, Arguments arguments, DType result)
{
    const bool widens = entry.precision == Precision::Float ||
                        (entry.precision == Precision::FloatIfParameter && arguments.parameter != 0);
    const auto working = [widens](Value value) {
        const bool isShort = value.Type() == DType::Half || value.Type() == DType::BFloat16;
        return widens && isShort ? Converted(value, DType::Float) : value;
    };
    arguments.x = working(arguments.x);
    if (entry.sources == 2) arguments.y = working(arguments.y);
    Converted(entry.build(arguments), result);
}

}  // namespace glasscore::library
