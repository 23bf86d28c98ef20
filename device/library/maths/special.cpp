// The error and gamma functions.
#include <cmath>

#include "library/maths/formulas.h"

namespace glasscore::library {
namespace {

// From the nearest whole number. Every float past the limit is one.
Value SignedDistance(Value x)
{
    const Value bounded = Clamped(x, 0x1p23);
    return bounded - Rint(bounded);
}

// Below 3.5: a fit about 2, and the recurrence that leads there. The comparisons break ties as Rint does.
Value LgammaOfSmall(Value size)
{
    const Value offset = SignedDistance(size);
    const Value nearTwo = Polynomial(offset, {-0.000269849004, 0.000569821682, -0.00117784314, 0.0028790567,
                                              -0.007387427, 0.0205816019, -0.0673522188, 0.322467019, 0.422784335}) *
                          offset;
    const Value divisor = Select(size > 0.5, size, Square(size) + size);
    const Value lower = nearTwo - Ln(Select(size < 1.5, divisor, 1));
    return Ln(Select(size > 2.5, size - 1, 1)) + lower;
}

// Stirling's series.
Value LgammaOfLarge(Value size)
{
    constexpr double kLnSqrtTwoPi = 0.9189385332046727;
    const Value inverse = 1 / size;
    const Value tail = Polynomial(Square(inverse), {-1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12}) * inverse;
    const Value constant = tail + (kLnSqrtTwoPi - 0.5);
    return (Ln(size) - 1) * (size - 0.5) + constant;
}

// The asymptotic series, a few steps further up.
Value DigammaOfPositive(Value x)
{
    constexpr int kSteps = 4;
    Value skipped = 1 / x;
    for (int step = 1; step < kSteps; step++) skipped = 1 / (x + step) + skipped;
    const Value far = x + kSteps;
    const Value head = Ln(far) - skipped;
    const Value inverse = 1 / far;
    const Value series = Polynomial(Square(inverse), {1.0 / 240, -1.0 / 252, 1.0 / 120, -1.0 / 12});
    return (series * inverse - 0.5) * inverse + head;
}

}  // namespace

// A rational fit. Past the limit the result rounds to 1.
Value Erf(Value x)
{
    const Value bounded = Clamped(x, 3.92);
    const Value square = Square(bounded);
    const Value numerator =
        Polynomial(square, {2.05009755e-06, 0.000284882075, 0.00376557852, 0.0527486075, 0.190405541, 1.12837915}) *
        bounded;
    return Clamped(
        numerator / Polynomial(square, {3.80917867e-05, 0.00116252654, 0.0149691403, 0.114108735, 0.502075259, 1}), 1);
}

// e^(x^2) * erfc(x) is smooth in 1 / (1 + x / 2).
Value Erfc(Value x)
{
    const Value t = 1 / (Abs(x) * 0.5 + 1);
    const Value scaled = Polynomial(t, {0.0116845059, -0.12007164, 0.421636357, -0.6605904, 0.413705586, -0.0944224433,
                                        0.224260223, 0.238904028, 0.282827877, 0.282065887}) *
                         t;
    const Value ofSize = Exp(-Square(x)) * scaled;
    return Select(x < 0, 2 - ofSize, ofSize);
}

// A negative argument is reflected: gamma(-a) * gamma(a) = -pi / (a * sin(pi * a)).
Value Lgamma(Value x)
{
    const Value size = Abs(x);
    const Value small = LgammaOfSmall(size);
    const Value large = LgammaOfLarge(size);
    const Value ofSize = Select(size < 3.5, small, large);
    const Value partial = Ln(size) + ofSize;
    const Value distance = Abs(SignedDistance(x));
    const Condition noPole = distance != 0;
    const Value reflected = -(Ln(SinOfSmall(distance * kPi) * (1 / kPi)) + partial);
    return Select(x < 0, Select(noPole, reflected, INFINITY), ofSize);
}

// A negative argument is reflected: digamma(x) = digamma(1 - x) - pi / tan(pi * x).
Value Digamma(Value x)
{
    const Condition negative = x < 0;
    const Value direct = DigammaOfPositive(Select(negative, 1 - x, x));
    const Value distance = SignedDistance(x);
    const Value cosine = SinOfSmall((Abs(distance) - 0.5) * -kPi);
    const Condition noPole = distance != 0;
    const Value reflected = cosine / SinOfSmall(distance * kPi) * -kPi + direct;
    return Select(negative, Select(noPole, reflected, NAN), direct);
}

}  // namespace glasscore::library
