#include "library/toolkit/formula.h"

namespace glasscore::library {

using Kind = Instruction::Kind;

DType Value::Type() const { return formula->Instructions()[id].type; }

Value Formula::Append(const Instruction& instruction)
{
    instructions_.push_back(instruction);
    return {this, static_cast<int32_t>(instructions_.size() - 1)};
}

Value Formula::Constant(DType type, double number)
{
    Instruction fill{Kind::Fill, type};
    fill.scalar = number;
    return Append(fill);
}

Value Filled(Value like, double number) { return like.formula->Constant(like.Type(), number); }

Value Apply(VectorOp op, Value a, Term b)
{
    return a.formula->Append({Kind::Arithmetic, a.Type(), a.id, b.id, Instruction::kNone, b.number, op});
}

Value Cast(Value x, DType type, RoundMode mode)
{
    Instruction cast{Kind::Cast, type, x.id};
    cast.rounding = mode;
    return x.formula->Append(cast);
}

Value Converted(Value x, DType type)
{
    if (x.Type() == type) return x;
    return Cast(x, type, type == DType::BFloat16 ? RoundMode::CAST_RINT : RoundMode::CAST_NONE);
}

Value Rounded(Value x, RoundMode mode)
{
    return x.formula->RoundsFloats() ? Cast(x, DType::Float, mode) : Cast(Cast(x, DType::Int32, mode), DType::Float);
}

Condition Compare(Value a, CompareMode mode, Term b)
{
    Instruction compare{Kind::Compare, DType::Bool, a.id, b.id, Instruction::kNone, b.number};
    compare.comparison = mode;
    return {a.formula->Append(compare).id};
}

Value Select(Condition condition, Value ifSet, Term otherwise)
{
    return ifSet.formula->Append({Kind::Select, ifSet.Type(), ifSet.id, otherwise.id, condition.id, otherwise.number});
}

Value Polynomial(Value x, std::initializer_list<double> coefficients)
{
    const double* next = coefficients.begin();
    Value sum = x * next[0] + next[1];
    for (next += 2; next != coefficients.end(); ++next) sum = sum * x + *next;
    return sum;
}

}  // namespace glasscore::library
