// Arithmetic and logic, lane by lane. The functions of one shape differ only in their name and their VectorOp, so each
// shape is written once, as a macro.
#pragma once

#include "glasscore/abi/elementwise.h"
#include "glasscore/api/tensor.h"
#include "glasscore/api/vector_params.h"

namespace glasscore {

// One of these for each form of call, so that the functions below are one line each.
inline void Apply(VectorOp op, const VectorCall& call, Local dst, Local src, uint64_t scalar,
                  const AscendC::UnaryRepeatParams& params = {})
{
    rt::Arithmetic(op, call, Dst(dst, params), Src(src, params), TensorOrScalar(scalar));
}

inline void Apply(VectorOp op, const VectorCall& call, Local dst, Local src0, Local src1,
                  const AscendC::BinaryRepeatParams& params = {})
{
    rt::Arithmetic(op, call, Dst(dst, params), Src0(src0, params), Src1(src1, params));
}

template <typename T, typename U>
using IfElementOf = std::enable_if_t<std::is_same_v<AscendC::PrimT<T>, U>, bool>;

}  // namespace glasscore

namespace AscendC {

#define GLASSCORE_UNARY(Name)                                                                                         \
    template <typename T>                                                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, GLASSCORE_SITE)                    \
    {                                                                                                                 \
        GLASSCORE_ON_CHIP(#Name, PrimT<T>);                                                                           \
        glasscore::Apply(glasscore::VectorOp::Name, glasscore::Counted(#Name, site, count), dst.Ref(), src.Ref(), 0); \
    }                                                                                                                 \
    template <typename T, bool isSetMask = true>                                                                      \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::Mask mask,                             \
              glasscore::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& repeatParams, GLASSCORE_SITE)           \
    {                                                                                                                 \
        GLASSCORE_ON_CHIP(#Name, PrimT<T>);                                                                           \
        glasscore::Apply(glasscore::VectorOp::Name, glasscore::Repeated(#Name, site, mask, repeatTime, isSetMask),    \
                         dst.Ref(), src.Ref(), 0, repeatParams);                                                      \
    }

GLASSCORE_UNARY(Abs)
GLASSCORE_UNARY(Exp)
GLASSCORE_UNARY(Ln)
GLASSCORE_UNARY(Reciprocal)
GLASSCORE_UNARY(Rsqrt)
GLASSCORE_UNARY(Sqrt)
GLASSCORE_UNARY(Relu)
GLASSCORE_UNARY(Not)
#undef GLASSCORE_UNARY

// `countKey` is the support key of the form with a count.
#define GLASSCORE_BINARY(Name, Op, countKey)                                                                           \
    template <typename T>                                                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,        \
              GLASSCORE_SITE)                                                                                          \
    {                                                                                                                  \
        GLASSCORE_ON_CHIP(countKey, PrimT<T>);                                                                         \
        glasscore::Apply(glasscore::VectorOp::Op, glasscore::Counted(#Name, site, count), dst.Ref(), src0.Ref(),       \
                         src1.Ref());                                                                                  \
    }                                                                                                                  \
    template <typename T, bool isSetMask = true>                                                                       \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, glasscore::Mask mask, \
              glasscore::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& repeatParams, GLASSCORE_SITE)           \
    {                                                                                                                  \
        GLASSCORE_ON_CHIP(#Name, PrimT<T>);                                                                            \
        glasscore::Apply(glasscore::VectorOp::Op, glasscore::Repeated(#Name, site, mask, repeatTime, isSetMask),       \
                         dst.Ref(), src0.Ref(), src1.Ref(), repeatParams);                                             \
    }

GLASSCORE_BINARY(Add, Add, "Add")
GLASSCORE_BINARY(Sub, Sub, "Sub")
GLASSCORE_BINARY(Mul, Mul, "Mul")
GLASSCORE_BINARY(Div, Div, "Div")
GLASSCORE_BINARY(Max, Max, "Max")
GLASSCORE_BINARY(Min, Min, "Min")
GLASSCORE_BINARY(AddRelu, AddRelu, "AddRelu")
GLASSCORE_BINARY(SubRelu, SubRelu, "SubRelu")
GLASSCORE_BINARY(FusedMulAdd, FusedMulAdd, "FusedMulAdd")
GLASSCORE_BINARY(MulAddRelu, MulAddRelu, "MulAddRelu")
GLASSCORE_BINARY(FusedMulAddRelu, MulAddRelu, "FusedMulAddRelu")
GLASSCORE_BINARY(And, And, "And.count")
GLASSCORE_BINARY(Or, Or, "Or.count")
#undef GLASSCORE_BINARY

// The result may have another type than the sources; the runtime checks the pair.
#define GLASSCORE_CONVERTING(Name, Op)                                                                                 \
    template <typename T, typename U>                                                                                  \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, int32_t count,        \
              GLASSCORE_SITE)                                                                                          \
    {                                                                                                                  \
        GLASSCORE_ON_CHIP(#Name, PrimT<U>);                                                                            \
        glasscore::Apply(glasscore::VectorOp::Op, glasscore::Counted(#Name, site, count), dst.Ref(), src0.Ref(),       \
                         src1.Ref());                                                                                  \
    }                                                                                                                  \
    template <typename T, typename U, bool isSetMask = true>                                                           \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, glasscore::Mask mask, \
              glasscore::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& repeatParams, GLASSCORE_SITE)           \
    {                                                                                                                  \
        GLASSCORE_ON_CHIP(#Name, PrimT<U>);                                                                            \
        glasscore::Apply(glasscore::VectorOp::Op, glasscore::Repeated(#Name, site, mask, repeatTime, isSetMask),       \
                         dst.Ref(), src0.Ref(), src1.Ref(), repeatParams);                                             \
    }

GLASSCORE_CONVERTING(MulAddDst, MulAddDst)
GLASSCORE_CONVERTING(MulCast, Mul)
GLASSCORE_CONVERTING(AddReluCast, AddRelu)
GLASSCORE_CONVERTING(SubReluCast, SubRelu)
#undef GLASSCORE_CONVERTING

// The overloads with U serve tensors of a TensorTrait.
#define GLASSCORE_WITH_SCALAR(Name, Op)                                                                          \
    template <typename T, bool isSetMask = true>                                                                 \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, int32_t count,         \
              GLASSCORE_SITE)                                                                                    \
    {                                                                                                            \
        GLASSCORE_ON_CHIP(#Name, PrimT<T>);                                                                      \
        glasscore::Apply(glasscore::VectorOp::Op, glasscore::Counted(#Name, site, count, isSetMask), dst.Ref(),  \
                         src.Ref(), glasscore::BitsOfValue(scalarValue));                                        \
    }                                                                                                            \
    template <typename T, bool isSetMask = true>                                                                 \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, glasscore::Mask mask,  \
              glasscore::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& repeatParams, GLASSCORE_SITE)      \
    {                                                                                                            \
        GLASSCORE_ON_CHIP(#Name, PrimT<T>);                                                                      \
        glasscore::Apply(glasscore::VectorOp::Op, glasscore::Repeated(#Name, site, mask, repeatTime, isSetMask), \
                         dst.Ref(), src.Ref(), glasscore::BitsOfValue(scalarValue), repeatParams);               \
    }                                                                                                            \
    template <typename T, typename U, bool isSetMask = true, glasscore::IfElementOf<T, U> = true>                \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, int32_t count,         \
              GLASSCORE_SITE)                                                                                    \
    {                                                                                                            \
        GLASSCORE_ON_CHIP(#Name, PrimT<T>);                                                                      \
        glasscore::Apply(glasscore::VectorOp::Op, glasscore::Counted(#Name, site, count, isSetMask), dst.Ref(),  \
                         src.Ref(), glasscore::BitsOfValue(scalarValue));                                        \
    }                                                                                                            \
    template <typename T, typename U, bool isSetMask = true, glasscore::IfElementOf<T, U> = true>                \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, glasscore::Mask mask,  \
              glasscore::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& repeatParams, GLASSCORE_SITE)      \
    {                                                                                                            \
        GLASSCORE_ON_CHIP(#Name, PrimT<T>);                                                                      \
        glasscore::Apply(glasscore::VectorOp::Op, glasscore::Repeated(#Name, site, mask, repeatTime, isSetMask), \
                         dst.Ref(), src.Ref(), glasscore::BitsOfValue(scalarValue), repeatParams);               \
    }

GLASSCORE_WITH_SCALAR(Adds, Add)
GLASSCORE_WITH_SCALAR(Muls, Mul)
GLASSCORE_WITH_SCALAR(Maxs, Max)
GLASSCORE_WITH_SCALAR(Mins, Min)
GLASSCORE_WITH_SCALAR(LeakyRelu, LeakyRelu)
GLASSCORE_WITH_SCALAR(ShiftLeft, ShiftLeft)
GLASSCORE_WITH_SCALAR(ShiftRight, ShiftRight)
#undef GLASSCORE_WITH_SCALAR

template <typename T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, glasscore::Mask mask,
                glasscore::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& repeatParams, bool roundEn,
                GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ShiftRight", PrimT<T>);
    glasscore::Apply(roundEn ? glasscore::VectorOp::ShiftRightRounding : glasscore::VectorOp::ShiftRight,
                     glasscore::Repeated("ShiftRight", site, mask, repeatTime, isSetMask), dst.Ref(), src.Ref(),
                     glasscore::BitsOfValue(scalarValue), repeatParams);
}

template <typename T, typename U, bool isSetMask = true, glasscore::IfElementOf<T, U> = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, glasscore::Mask mask,
                glasscore::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& repeatParams, bool roundEn,
                GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ShiftRight", PrimT<T>);
    glasscore::Apply(roundEn ? glasscore::VectorOp::ShiftRightRounding : glasscore::VectorOp::ShiftRight,
                     glasscore::Repeated("ShiftRight", site, mask, repeatTime, isSetMask), dst.Ref(), src.Ref(),
                     glasscore::BitsOfValue(scalarValue), repeatParams);
}

template <typename T, typename U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalarValue, int32_t count, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Axpy", PrimT<U>);
    glasscore::Apply(glasscore::VectorOp::MulAddDst, glasscore::Counted("Axpy", site, count), dst.Ref(), src.Ref(),
                     glasscore::BitsOfValue(scalarValue));
}

template <typename T, typename U, bool isSetMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalarValue, glasscore::Mask mask,
          glasscore::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& repeatParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Axpy", PrimT<U>);
    glasscore::Apply(glasscore::VectorOp::MulAddDst, glasscore::Repeated("Axpy", site, mask, repeatTime, isSetMask),
                     dst.Ref(), src.Ref(), glasscore::BitsOfValue(scalarValue), repeatParams);
}

}  // namespace AscendC
