// The hyperbolic functions, their inverses, and powers.
#include <cmath>

#include "library/maths/formulas.h"

namespace glasscore::library {
namespace {

// ln(1 + x). The second term makes up for what the sum lost to rounding.
Value LnOfOnePlus(Value x)
{
    const Value sum = x + 1;
    const Value correction = (x - (sum - 1)) / sum;
    return Ln(sum) + correction;
}

// e^x / 2 from e^(x / 2), so that it overflows no sooner than the result does.
Value HalfOfSquare(Value root) { return root * 0.5 * root; }

// What the sign of a negative base does to its power: 1, -1, or NaN for a fractional exponent.
Value SignOfPower(Value exponent, Value fractionalSign)
{
    constexpr double kAllEvenFrom = 0x1p24;
    const Value size = Min(Abs(exponent), kAllEvenFrom);
    const Condition whole = Floor(size) == size;
    const Value half = size * 0.5;
    return Select(whole, (half - Floor(half)) * -4 + 1, fractionalSign);
}

}  // namespace

Value Sinh(Value x)
{
    const Value root = Exp(x * 0.5);
    const Value falling = HalfOfSquare(1 / root);
    return HalfOfSquare(root) - falling;
}

Value Cosh(Value x)
{
    const Value rising = HalfOfSquare(Exp(Abs(x) * 0.5));
    return 0.25 / rising + rising;
}

// The manual's formula. Past the limit the quotient is 1.
Value Tanh(Value x)
{
    const Value power = Exp(Min(x, 20) * 2);
    const Value above = power + 1;
    return (power - 1) / above;
}

Value Asinh(Value x)
{
    const Value square = Square(x);
    const Value excess = square / (Sqrt(square + 1) + 1);
    return WithSignOf(x, LnOfOnePlus(Abs(x) + excess));
}

Value Acosh(Value x)
{
    const Value excess = x - 1;
    return LnOfOnePlus(Sqrt((x + 1) * excess) + excess);
}

Value Atanh(Value x)
{
    const Value below = 1 - x;
    return Ln((x + 1) / below) * 0.5;
}

Value ExpBySeries(Value x, uint32_t lastPower)
{
    if (lastPower == 0) return Exp(x);
    const Value bounded = Clamped(x, 200);
    const Value whole = Floor(bounded);
    const Value fraction = bounded - whole;
    std::vector<double> inverseFactorials{1};
    for (uint32_t power = 1; power <= lastPower; power++) inverseFactorials.push_back(inverseFactorials.back() / power);
    Value sum = fraction * inverseFactorials[lastPower];
    for (uint32_t power = lastPower - 1; power > 0; power--) sum = (sum + inverseFactorials[power]) * fraction;
    const Value ofFraction = sum + 1;
    return Exp(whole) * ofFraction;
}

// The manual's exp(y * ln(x)), with C's results where that would multiply zero by infinity.
Value Power(Value base, Value exponent)
{
    const Value sign = SignOfPower(exponent, Select(base == -INFINITY, Filled(base, 1), NAN));
    const Value logarithm = Ln(Abs(base));
    const Condition notOne = logarithm != 0;
    const Value product = Select(notOne, logarithm * exponent, 0.0);
    const Value size = Exp(Select(exponent != 0, product, 0.0));
    return Select(base < 0, size * sign, size);
}

// By squaring. A negative power is 0, unless the base is 1 or -1.
Value IntegerPower(Value base, Value exponent, uint32_t exponentBits, bool anyNegative)
{
    Value result = Filled(base, 1);
    if (anyNegative) {
        const Value bounded = Clamped(base, 2);
        const Value size = Max(-bounded, bounded);
        const Value vanishes = (size - 2) * size + 1;
        result = result - Min(Max(exponent, -1), 0.0) * -1 * vanishes;
        exponent = Max(-exponent, exponent);
    }
    for (uint32_t bit = 0; bit < exponentBits; bit++) {
        if (bit != 0) base = Square(base);
        const Value rest = Apply(VectorOp::ShiftRight, exponent, 1);
        const Value odd = rest * -2 + exponent;
        result = ((base - 1) * odd + 1) * result;
        exponent = rest;
    }
    return result;
}

}  // namespace glasscore::library
