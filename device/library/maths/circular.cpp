// Sine, cosine, tangent and their inverses.
#include "library/maths/formulas.h"

namespace glasscore::library {
namespace {

// x - turns * unit * pi. All but the last part of pi have 8 bits, so their products with 16-bit `turns` are exact.
Value Reduced(Value x, Value turns, double unit)
{
    for (const double part : {0x1.92p+1, 0x1.fcp-11, -0x1.58p-20, 1.984187159361081e-09}) x = x - turns * (part * unit);
    return x;
}

// A half for an odd number, and 0 for an even one.
Value HalfIfOdd(Value whole)
{
    const Value half = whole * 0.5;
    return half - Floor(half);
}

// x + x^3 * P(x^2)
Value OddSeries(Value x, Value square, std::initializer_list<double> coefficients)
{
    return Polynomial(square, coefficients) * square * x + x;
}

// asin(size) up to a half; above that, half of acos(size).
Value ArcsineKernel(Value size)
{
    const Value angle = Min(Sqrt(size * -0.5 + 0.5), size);
    return OddSeries(angle, Square(angle), {0.0422184204, 0.0241476926, 0.045477079, 0.0749524194, 0.166667539});
}

}  // namespace

Value SinOfSmall(Value angle)
{
    return OddSeries(angle, Square(angle), {2.6040241e-06, -0.000198088476, 0.00833305655, -0.166666592});
}

Value Sin(Value x)
{
    const Value halfTurns = Rint(x * (1 / kPi));
    const Value angle = Reduced(x, halfTurns, 1);
    return Clamped(SinOfSmall(angle * (HalfIfOdd(halfTurns) * -4 + 1)), 1);
}

Value Cos(Value x)
{
    const Value halfTurns = Floor(x * (1 / kPi));
    const Value angle = Reduced(x, halfTurns + 0.5, 1);
    return Clamped(SinOfSmall(angle * (HalfIfOdd(halfTurns) * 4 - 1)), 1);
}

Value Tan(Value x)
{
    const Value quarterTurns = Rint(x * (2 / kPi));
    const Value angle = Reduced(x, quarterTurns, 0.5);
    const Condition even = HalfIfOdd(quarterTurns) == 0;
    const Value tangent = OddSeries(
        angle, Square(angle), {0.00963756991, 0.00269629689, 0.0246924757, 0.0533383515, 0.133396719, 0.333331236});
    return Select(even, tangent, -1 / tangent);
}

Value Asin(Value x)
{
    const Value size = Abs(x);
    const Condition large = size > 0.5;
    const Value kernel = ArcsineKernel(size);
    return WithSignOf(x, Select(large, kernel * -2 + kPi / 2, kernel));
}

Value Acos(Value x)
{
    const Value size = Abs(x);
    const Condition large = size > 0.5;
    const Value kernel = ArcsineKernel(size);
    const Value ofSize = Select(large, kernel * 2, kPi / 2 - kernel);
    return Select(x < 0, kPi - ofSize, ofSize);
}

Value Atan(Value x)
{
    const Value size = Abs(x);
    const Condition large = size > 1;
    const Value ratio = Min(1 / size, size);
    const Value angle = OddSeries(ratio, Square(ratio),
                                  {0.0029206814, -0.0163678868, 0.043211798, -0.0755220941, 0.106660026, -0.142110549,
                                   0.199937728, -0.333331527});
    return WithSignOf(x, Select(large, kPi / 2 - angle, angle));
}

}  // namespace glasscore::library
