// An element-wise function, written as an expression and recorded as a list of vector instructions.
//
//     Value Sigmoid(Value x) { return 1 / (1 + Exp(-x)); }
//
// Each operator is one instruction, or two where the chip lacks that form. FormulaPlan gives the values their places.
#pragma once

#include <initializer_list>
#include <vector>

#include "glasscore/abi/elementwise.h"

namespace glasscore::library {

class Formula;

// One number for each lane.
struct Value {
    Formula* formula;
    int32_t id;

    DType Type() const;
};

// One bit for each lane.
struct Condition {
    int32_t id;
};

struct Instruction {
    enum class Kind : uint8_t { Input, Fill, Arithmetic, Cast, Compare, Select };
    static constexpr int32_t kNone = -1;

    Kind kind;
    DType type;              // Of the result; Bool for a condition
    int32_t first = kNone;   // The instructions whose results it reads
    int32_t second = kNone;  // If none, `scalar` stands in
    int32_t condition = kNone;
    double scalar = 0;
    VectorOp op = VectorOp::Add;
    RoundMode rounding = RoundMode::CAST_NONE;
    CompareMode comparison = CompareMode::EQ;
};

class Formula {
public:
    // Not every chip can round a float to a whole float in one instruction.
    explicit Formula(bool roundsFloats) : roundsFloats_(roundsFloats) { instructions_.reserve(kUsualLength); }

    // Declare every input before anything else. The result is the value that was made last.
    Value Input(DType type) { return Append({Instruction::Kind::Input, type}); }
    Value Constant(DType type, double number);
    Value Append(const Instruction& instruction);

    bool RoundsFloats() const { return roundsFloats_; }
    const std::vector<Instruction>& Instructions() const { return instructions_; }

private:
    static constexpr size_t kUsualLength = 24;

    bool roundsFloats_;
    std::vector<Instruction> instructions_;
};

// A value, or one number for every lane.
struct Term {
    Term(Value value) : id(value.id) {}
    Term(double constant) : number(constant) {}

    int32_t id = Instruction::kNone;
    double number = 0;
};

Value Apply(VectorOp op, Value a, Term b = 0.0);
Value Filled(Value like, double number);
Value Cast(Value x, DType type, RoundMode mode = RoundMode::CAST_NONE);
// To nearest; no instruction if it has that type already.
Value Converted(Value x, DType type);
// Of floats. Some chips go through int32, which limits the range.
Value Rounded(Value x, RoundMode mode);
Condition Compare(Value a, CompareMode mode, Term b);
Value Select(Condition condition, Value ifSet, Term otherwise);
// By Horner's rule, from the highest power down; at least two coefficients.
Value Polynomial(Value x, std::initializer_list<double> coefficients);

inline Value operator+(Value a, Term b) { return Apply(VectorOp::Add, a, b); }
inline Value operator+(double a, Value b) { return b + a; }
inline Value operator*(Value a, Term b) { return Apply(VectorOp::Mul, a, b); }
inline Value operator*(double a, Value b) { return b * a; }
inline Value operator-(Value a) { return a * -1; }
inline Value operator-(Value a, Value b) { return Apply(VectorOp::Sub, a, b); }
inline Value operator-(Value a, double b) { return a + -b; }
inline Value operator-(double a, Value b) { return -b + a; }
inline Value operator/(Value a, Value b) { return Apply(VectorOp::Div, a, b); }
// Not Reciprocal, which is only an estimate on the chip.
inline Value operator/(double a, Value b) { return Filled(b, a) / b; }

inline Condition operator<(Value a, Term b) { return Compare(a, CompareMode::LT, b); }
inline Condition operator>(Value a, Term b) { return Compare(a, CompareMode::GT, b); }
inline Condition operator==(Value a, Term b) { return Compare(a, CompareMode::EQ, b); }
inline Condition operator!=(Value a, Term b) { return Compare(a, CompareMode::NE, b); }

inline Value Max(Value a, Term b) { return Apply(VectorOp::Max, a, b); }
inline Value Min(Value a, Term b) { return Apply(VectorOp::Min, a, b); }
inline Value Abs(Value x) { return Apply(VectorOp::Abs, x); }
inline Value Exp(Value x) { return Apply(VectorOp::Exp, x); }
inline Value Ln(Value x) { return Apply(VectorOp::Ln, x); }
inline Value Sqrt(Value x) { return Apply(VectorOp::Sqrt, x); }
inline Value Square(Value x) { return x * x; }
inline Value Clamped(Value x, double limit) { return Max(Min(x, limit), -limit); }
inline Value Floor(Value x) { return Rounded(x, RoundMode::CAST_FLOOR); }
inline Value Rint(Value x) { return Rounded(x, RoundMode::CAST_RINT); }
inline Value Trunc(Value x) { return Rounded(x, RoundMode::CAST_TRUNC); }
inline Value WithSignOf(Value x, Value size) { return Select(x < 0, -size, size); }

}  // namespace glasscore::library
