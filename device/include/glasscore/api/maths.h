// The element-wise maths functions and activations. Those of one shape differ only in their name, so each shape is
// written once, as a macro.
#pragma once

#include "glasscore/abi/maths.h"
#include "glasscore/api/shared_tmp.h"

// The forms with a count: with scratch space from the caller, and from unallocated UB.
#define GLASSCORE_COUNTED_MATHS(Name)                                                                                 \
    template <typename T, bool isReuseSource = false>                                                                 \
    void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, glasscore::SharedTmp sharedTmpBuffer, \
              uint32_t calCount, GLASSCORE_SITE)                                                                      \
    {                                                                                                                 \
        GLASSCORE_ON_CHIP(#Name, T);                                                                                  \
        glasscore::EvaluateWith<isReuseSource>(glasscore::MathsFunction::Name, dstTensor, srcTensor, sharedTmpBuffer, \
                                               calCount, 0, site);                                                    \
    }                                                                                                                 \
    template <typename T, bool isReuseSource = false>                                                                 \
    void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, uint32_t calCount, GLASSCORE_SITE)    \
    {                                                                                                                 \
        AscendC::Name<T, isReuseSource>(dstTensor, srcTensor, glasscore::SharedTmp(), calCount, site);                \
    }

// Those, and the two forms that work on the whole source.
#define GLASSCORE_UNARY_MATHS(Name)                                                                        \
    GLASSCORE_COUNTED_MATHS(Name)                                                                          \
    template <typename T, bool isReuseSource = false>                                                      \
    void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,                            \
              glasscore::SharedTmp sharedTmpBuffer = glasscore::SharedTmp(), GLASSCORE_SITE)               \
    {                                                                                                      \
        AscendC::Name<T, isReuseSource>(dstTensor, srcTensor, sharedTmpBuffer, srcTensor.GetSize(), site); \
    }

// `First` and `Second` are LocalTensor<T> or T, and `whole` is the source whose size is the default count.
#define GLASSCORE_BINARY_MATHS(Name, First, Second, whole)                                                   \
    template <typename T, bool isReuseSource = false>                                                        \
    void Name(const LocalTensor<T>& dstTensor, const First& src0, const Second& src1,                        \
              glasscore::SharedTmp sharedTmpBuffer, uint32_t calCount, GLASSCORE_SITE)                       \
    {                                                                                                        \
        GLASSCORE_ON_CHIP(#Name, T);                                                                         \
        glasscore::rt::Evaluate({glasscore::MathsFunction::Name, dstTensor.Ref(), sharedTmpBuffer, calCount, \
                                 glasscore::AsSource(src0), glasscore::AsSource(src1)},                      \
                                site);                                                                       \
    }                                                                                                        \
    template <typename T, bool isReuseSource = false>                                                        \
    void Name(const LocalTensor<T>& dstTensor, const First& src0, const Second& src1, uint32_t calCount,     \
              GLASSCORE_SITE)                                                                                \
    {                                                                                                        \
        AscendC::Name<T>(dstTensor, src0, src1, glasscore::SharedTmp(), calCount, site);                     \
    }                                                                                                        \
    template <typename T, bool isReuseSource = false>                                                        \
    void Name(const LocalTensor<T>& dstTensor, const First& src0, const Second& src1,                        \
              glasscore::SharedTmp sharedTmpBuffer = glasscore::SharedTmp(), GLASSCORE_SITE)                 \
    {                                                                                                        \
        AscendC::Name<T>(dstTensor, src0, src1, sharedTmpBuffer, (whole).GetSize(), site);                   \
    }

namespace glasscore {

template <typename T>
TensorOrNumber AsSource(const AscendC::LocalTensor<T>& tensor)
{
    return tensor.Ref();
}

template <typename T>
TensorOrNumber AsSource(const T& value)
{
    return TensorOrNumber(NumberOf(value));
}

// A function of one tensor and at most one scalar.
template <bool reusesSource = false, typename T>
void EvaluateWith(MathsFunction function, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                  TmpBuffer tmp, uint32_t count, double parameter, Site site)
{
    rt::Evaluate({function, dst.Ref(), tmp, count, src.Ref(), TensorOrNumber(), parameter, reusesSource}, site);
}

}  // namespace glasscore

namespace AscendC {

GLASSCORE_UNARY_MATHS(Sin)
GLASSCORE_UNARY_MATHS(Cos)
GLASSCORE_UNARY_MATHS(Tan)
GLASSCORE_UNARY_MATHS(Asin)
GLASSCORE_UNARY_MATHS(Acos)
GLASSCORE_UNARY_MATHS(Atan)
GLASSCORE_UNARY_MATHS(Sinh)
GLASSCORE_UNARY_MATHS(Cosh)
GLASSCORE_UNARY_MATHS(Tanh)
GLASSCORE_UNARY_MATHS(Asinh)
GLASSCORE_UNARY_MATHS(Acosh)
GLASSCORE_UNARY_MATHS(Atanh)
GLASSCORE_UNARY_MATHS(Erf)
GLASSCORE_UNARY_MATHS(Erfc)
GLASSCORE_UNARY_MATHS(Log2)
GLASSCORE_UNARY_MATHS(Floor)
GLASSCORE_UNARY_MATHS(Ceil)
GLASSCORE_UNARY_MATHS(Round)
GLASSCORE_UNARY_MATHS(Trunc)
GLASSCORE_UNARY_MATHS(Frac)
GLASSCORE_UNARY_MATHS(Sign)
GLASSCORE_UNARY_MATHS(Sigmoid)
GLASSCORE_COUNTED_MATHS(Lgamma)
GLASSCORE_COUNTED_MATHS(Digamma)
#undef GLASSCORE_UNARY_MATHS
#undef GLASSCORE_COUNTED_MATHS

GLASSCORE_BINARY_MATHS(Power, LocalTensor<T>, LocalTensor<T>, src0)
GLASSCORE_BINARY_MATHS(Power, LocalTensor<T>, T, src0)
GLASSCORE_BINARY_MATHS(Power, T, LocalTensor<T>, src1)
GLASSCORE_BINARY_MATHS(Fmod, LocalTensor<T>, LocalTensor<T>, src0)
GLASSCORE_BINARY_MATHS(Xor, LocalTensor<T>, LocalTensor<T>, src0)
GLASSCORE_BINARY_MATHS(GeGLU, LocalTensor<T>, LocalTensor<T>, src0)
GLASSCORE_BINARY_MATHS(ReGlu, LocalTensor<T>, LocalTensor<T>, src0)
#undef GLASSCORE_BINARY_MATHS

// These take no scratch space.
#define GLASSCORE_LOGARITHM(Name)                                                                                  \
    template <typename T, bool isReuseSource = false>                                                              \
    void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, uint32_t calCount, GLASSCORE_SITE) \
    {                                                                                                              \
        GLASSCORE_ON_CHIP(#Name, T);                                                                               \
        glasscore::EvaluateWith(glasscore::MathsFunction::Name, dstTensor, srcTensor, {}, calCount, 0, site);      \
    }                                                                                                              \
    template <typename T, bool isReuseSource = false>                                                              \
    void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, GLASSCORE_SITE)                    \
    {                                                                                                              \
        AscendC::Name(dstTensor, srcTensor, srcTensor.GetSize(), site);                                            \
    }

GLASSCORE_LOGARITHM(Log)
GLASSCORE_LOGARITHM(Log10)
#undef GLASSCORE_LOGARITHM

#define GLASSCORE_CLAMP(Name)                                                                                         \
    template <typename T, bool isReuseSource = false>                                                                 \
    void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, glasscore::SharedTmp sharedTmpBuffer, \
              T scalar, uint32_t calCount, GLASSCORE_SITE)                                                            \
    {                                                                                                                 \
        GLASSCORE_ON_CHIP(#Name, T);                                                                                  \
        glasscore::EvaluateWith(glasscore::MathsFunction::Name, dstTensor, srcTensor, sharedTmpBuffer, calCount,      \
                                glasscore::NumberOf(scalar), site);                                                   \
    }                                                                                                                 \
    template <typename T, bool isReuseSource = false>                                                                 \
    void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, T scalar, uint32_t calCount,          \
              GLASSCORE_SITE)                                                                                         \
    {                                                                                                                 \
        AscendC::Name(dstTensor, srcTensor, glasscore::SharedTmp(), scalar, calCount, site);                          \
    }

GLASSCORE_CLAMP(ClampMax)
GLASSCORE_CLAMP(ClampMin)
#undef GLASSCORE_CLAMP

#define GLASSCORE_GELU(Name)                                                                                        \
    template <typename T, bool highPrecision = false, bool highPerformance = false>                                 \
    void Name(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, glasscore::SharedTmp sharedTmpBuffer, \
              uint32_t dataSize, GLASSCORE_SITE)                                                                    \
    {                                                                                                               \
        GLASSCORE_ON_CHIP(#Name, T);                                                                                \
        glasscore::EvaluateWith(glasscore::MathsFunction::Name, dstLocal, srcLocal, sharedTmpBuffer, dataSize,      \
                                highPrecision, site);                                                               \
    }                                                                                                               \
    template <typename T, bool highPrecision = false, bool highPerformance = false>                                 \
    void Name(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, uint32_t dataSize, GLASSCORE_SITE)    \
    {                                                                                                               \
        AscendC::Name<T, highPrecision>(dstLocal, srcLocal, glasscore::SharedTmp(), dataSize, site);                \
    }

GLASSCORE_GELU(Gelu)
GLASSCORE_GELU(FasterGelu)
GLASSCORE_GELU(FasterGeluV2)
#undef GLASSCORE_GELU

template <typename T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, glasscore::SharedTmp sharedTmpBuffer,
         uint32_t calCount, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Exp.taylor", T);
    glasscore::EvaluateWith<isReuseSource>(glasscore::MathsFunction::Exp, dstLocal, srcLocal, sharedTmpBuffer, calCount,
                                           taylorExpandLevel, site);
}

template <typename T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, uint32_t calCount, GLASSCORE_SITE)
{
    AscendC::Exp<T, taylorExpandLevel, isReuseSource>(dstLocal, srcLocal, glasscore::SharedTmp(), calCount, site);
}

template <typename T, typename U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dstTensor, const LocalTensor<U>& srcTensor, U scalarValue,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Axpy.sharedTmpBuffer", T);
    GLASSCORE_ON_CHIP("Axpy.sharedTmpBuffer", U);
    static_assert(sizeof(T) >= sizeof(U), "Axpy cannot add a float tensor to a half one");
    glasscore::rt::Evaluate({glasscore::MathsFunction::Axpy, dstTensor.Ref(), sharedTmpBuffer.Ref(), calCount,
                             srcTensor.Ref(), dstTensor.Ref(), glasscore::NumberOf(scalarValue)},
                            site);
}

template <typename T, bool isReuseSource = false>
void Silu(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, uint32_t dataSize, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Silu", T);
    glasscore::rt::Evaluate({glasscore::MathsFunction::Silu, dstLocal.Ref(), {}, dataSize, srcLocal.Ref()}, site);
}

template <typename T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, uint32_t dataSize, T scalarValue,
           GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Swish", T);
    glasscore::EvaluateWith(glasscore::MathsFunction::Swish, dstLocal, srcLocal, {}, dataSize,
                            glasscore::NumberOf(scalarValue), site);
}

template <typename T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor0, const LocalTensor<T>& srcTensor1,
            float scalarValue, glasscore::SharedTmp sharedTmpBuffer, uint32_t calCount, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SwiGLU", T);
    glasscore::rt::Evaluate({glasscore::MathsFunction::SwiGLU, dstTensor.Ref(), sharedTmpBuffer, calCount,
                             srcTensor0.Ref(), srcTensor1.Ref(), scalarValue},
                            site);
}

template <typename T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor0, const LocalTensor<T>& srcTensor1,
            float scalarValue, uint32_t calCount, GLASSCORE_SITE)
{
    AscendC::SwiGLU(dstTensor, srcTensor0, srcTensor1, scalarValue, glasscore::SharedTmp(), calCount, site);
}

template <typename T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor0, const LocalTensor<T>& srcTensor1,
            float scalarValue, glasscore::SharedTmp sharedTmpBuffer = glasscore::SharedTmp(), GLASSCORE_SITE)
{
    AscendC::SwiGLU(dstTensor, srcTensor0, srcTensor1, scalarValue, sharedTmpBuffer, srcTensor0.GetSize(), site);
}

}  // namespace AscendC
