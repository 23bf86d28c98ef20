// `dst = src0 + src1` and its kin, which work on the whole of a tensor.
#pragma once

#include "glasscore/api/vector_arithmetic.h"
#include "glasscore/api/vector_select.h"

namespace glasscore {

// An operator takes no default argument, so its right operand picks up the user's line as it converts.
template <typename T>
struct RightOperand {
    using NotDeduced = RightOperand;

    RightOperand(const AscendC::LocalTensor<T>& value, GLASSCORE_SITE) : tensor(value), at(site) {}

    AscendC::LocalTensor<T> tensor;
    Site at;
};

template <typename Assign>
struct VectorExpression {
    using IsVectorExpression = void;

    template <typename U>
    void AssignTo(const AscendC::LocalTensor<U>& dst) const
    {
        assign(dst);
    }

    Assign assign;
};

template <typename Assign>
VectorExpression<Assign> Deferred(Assign assign)
{
    return {assign};
}

template <typename T, typename U>
void CompareWhole(const AscendC::LocalTensor<U>& dst, const AscendC::LocalTensor<T>& src0, const RightOperand<T>& src1,
                  CompareMode mode)
{
    GLASSCORE_ON_CHIP("Compare.operator", AscendC::PrimT<T>);
    AscendC::Compare(dst, src0, src1.tensor, mode, src0.GetSize(), src1.at);
}

}  // namespace glasscore

namespace AscendC {

#define GLASSCORE_OPERATOR(symbol, statement)                                                              \
    template <typename T>                                                                                  \
    auto operator symbol(const LocalTensor<T>& src0, typename glasscore::RightOperand<T>::NotDeduced src1) \
    {                                                                                                      \
        return glasscore::Deferred([=](const auto& dst) { statement; });                                   \
    }

GLASSCORE_OPERATOR(+, AscendC::Add(dst, src0, src1.tensor, dst.GetSize(), src1.at))
GLASSCORE_OPERATOR(-, AscendC::Sub(dst, src0, src1.tensor, dst.GetSize(), src1.at))
GLASSCORE_OPERATOR(*, AscendC::Mul(dst, src0, src1.tensor, dst.GetSize(), src1.at))
GLASSCORE_OPERATOR(/, AscendC::Div(dst, src0, src1.tensor, dst.GetSize(), src1.at))
// And and Or count 16-bit lanes, whatever the type.
GLASSCORE_OPERATOR(&, AscendC::And(dst, src0, src1.tensor, dst.GetLength() / 2, src1.at))
GLASSCORE_OPERATOR(|, AscendC::Or(dst, src0, src1.tensor, dst.GetLength() / 2, src1.at))
GLASSCORE_OPERATOR(<, glasscore::CompareWhole(dst, src0, src1, CMPMODE::LT))
GLASSCORE_OPERATOR(>, glasscore::CompareWhole(dst, src0, src1, CMPMODE::GT))
GLASSCORE_OPERATOR(<=, glasscore::CompareWhole(dst, src0, src1, CMPMODE::LE))
GLASSCORE_OPERATOR(>=, glasscore::CompareWhole(dst, src0, src1, CMPMODE::GE))
GLASSCORE_OPERATOR(==, glasscore::CompareWhole(dst, src0, src1, CMPMODE::EQ))
GLASSCORE_OPERATOR(!=, glasscore::CompareWhole(dst, src0, src1, CMPMODE::NE))
#undef GLASSCORE_OPERATOR

}  // namespace AscendC
