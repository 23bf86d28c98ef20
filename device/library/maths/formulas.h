// The element-wise functions, for floats unless they say otherwise. docs/maths-library.md gives their error bounds.
// The polynomials are minimax fits, by Lawson's iteration, over the ranges that their users reduce to.
#pragma once

#include "library/toolkit/formula.h"

namespace glasscore::library {

constexpr double kPi = 3.141592653589793;

// Of an angle within a quarter turn of 0.
Value SinOfSmall(Value angle);
Value Sin(Value x);
Value Cos(Value x);
Value Tan(Value x);
Value Asin(Value x);
Value Acos(Value x);
Value Atan(Value x);

Value Sinh(Value x);
Value Cosh(Value x);
Value Tanh(Value x);
Value Asinh(Value x);
Value Acosh(Value x);
Value Atanh(Value x);
// The series stops after this power of x's fraction.
Value ExpBySeries(Value x, uint32_t lastPower);
Value Power(Value base, Value exponent);
// Of int32. No exponent's size has more than `exponentBits` bits.
Value IntegerPower(Value base, Value exponent, uint32_t exponentBits, bool anyNegative);

Value Erf(Value x);
Value Erfc(Value x);
Value Lgamma(Value x);
Value Digamma(Value x);

// These also take halves.
Value Sigmoid(Value x);
Value Swish(Value x, double beta);
Value Gelu(Value x);
Value FasterGelu(Value x);
Value FasterGeluV2(Value x);

}  // namespace glasscore::library
