// Comparisons into bit masks, and selection by them.
#pragma once

#include "glasscore/abi/elementwise.h"
#include "glasscore/api/tensor.h"
#include "glasscore/api/vector_params.h"

namespace glasscore {

template <typename T>
constexpr TensorOrScalar Scalar(T value)
{
    return TensorOrScalar(BitsOfValue(value));
}

}  // namespace glasscore

namespace AscendC {

using CMPMODE = glasscore::CompareMode;
using SELMODE = glasscore::SelectMode;

template <typename T, typename U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             uint32_t count, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Compare", PrimT<T>);
    GLASSCORE_ON_CHIP("Compare.dst", PrimT<U>);
    const glasscore::Local bits = dst.Ref();
    glasscore::rt::Compare(glasscore::Counted("Compare", site, count), &bits, {src0.Ref()},
                           glasscore::VectorOperand{src1.Ref()}, cmpMode);
}

template <typename T, typename U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             glasscore::Mask mask, glasscore::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& repeatParams,
             GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Compare", PrimT<T>);
    GLASSCORE_ON_CHIP("Compare.dst", PrimT<U>);
    const glasscore::Local bits = dst.Ref();
    glasscore::rt::Compare(glasscore::Repeated("Compare", site, mask, repeatTime, isSetMask), &bits,
                           glasscore::Src0(src0.Ref(), repeatParams), glasscore::Src1(src1.Ref(), repeatParams),
                           cmpMode);
}

// One repeat, into the CMPMASK register.
template <typename T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode, glasscore::Mask mask,
             const BinaryRepeatParams& repeatParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Compare.register", PrimT<T>);
    glasscore::rt::Compare(glasscore::Repeated("Compare", site, mask, glasscore::Narrow<uint8_t>(1), isSetMask),
                           nullptr, glasscore::Src0(src0.Ref(), repeatParams),
                           glasscore::Src1(src1.Ref(), repeatParams), cmpMode);
}

#define GLASSCORE_COMPARE_SCALAR(Name)                                                                              \
    template <typename T, typename U>                                                                               \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, T src1Scalar, CMPMODE cmpMode, uint32_t count, \
              GLASSCORE_SITE)                                                                                       \
    {                                                                                                               \
        GLASSCORE_ON_CHIP("Compares", T);                                                                           \
        GLASSCORE_ON_CHIP("Compares.dst", U);                                                                       \
        const glasscore::Local bits = dst.Ref();                                                                    \
        glasscore::rt::Compare(glasscore::Counted(#Name, site, count), &bits, {src0.Ref()},                         \
                               glasscore::Scalar(src1Scalar), cmpMode);                                             \
    }                                                                                                               \
    template <typename T, typename U, bool isSetMask = true>                                                        \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, T src1Scalar, CMPMODE cmpMode,                 \
              glasscore::Mask mask, glasscore::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& repeatParams,   \
              GLASSCORE_SITE)                                                                                       \
    {                                                                                                               \
        GLASSCORE_ON_CHIP("Compares", T);                                                                           \
        GLASSCORE_ON_CHIP("Compares.dst", U);                                                                       \
        const glasscore::Local bits = dst.Ref();                                                                    \
        glasscore::rt::Compare(glasscore::Repeated(#Name, site, mask, repeatTime, isSetMask), &bits,                \
                               glasscore::Src(src0.Ref(), repeatParams), glasscore::Scalar(src1Scalar), cmpMode);   \
    }

GLASSCORE_COMPARE_SCALAR(Compares)
GLASSCORE_COMPARE_SCALAR(CompareScalar)
#undef GLASSCORE_COMPARE_SCALAR

// `Source` is LocalTensor<T> for modes 0 and 2, and T for mode 1.
#define GLASSCORE_SELECT(Source, counted, repeated)                                                                 \
    template <typename T, typename U>                                                                               \
    void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,               \
                const Source& src1, SELMODE selMode, uint32_t count, GLASSCORE_SITE)                                \
    {                                                                                                               \
        GLASSCORE_ON_CHIP("Select", PrimT<T>);                                                                      \
        GLASSCORE_ON_CHIP("Select.selMask", PrimT<U>);                                                              \
        const glasscore::Local bits = selMask.Ref();                                                                \
        glasscore::rt::Select(glasscore::Counted("Select", site, count), {dst.Ref()}, &bits, {src0.Ref()}, counted, \
                              selMode);                                                                             \
    }                                                                                                               \
    template <typename T, typename U, bool isSetMask = true>                                                        \
    void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,               \
                const Source& src1, SELMODE selMode, glasscore::Mask mask, glasscore::Narrow<uint8_t> repeatTime,   \
                const BinaryRepeatParams& repeatParams, GLASSCORE_SITE)                                             \
    {                                                                                                               \
        GLASSCORE_ON_CHIP("Select", PrimT<T>);                                                                      \
        GLASSCORE_ON_CHIP("Select.selMask", PrimT<U>);                                                              \
        const glasscore::Local bits = selMask.Ref();                                                                \
        glasscore::rt::Select(glasscore::Repeated("Select", site, mask, repeatTime, isSetMask),                     \
                              glasscore::Dst(dst.Ref(), repeatParams), &bits,                                       \
                              glasscore::Src0(src0.Ref(), repeatParams), repeated, selMode);                        \
    }

GLASSCORE_SELECT(LocalTensor<T>, glasscore::VectorOperand{src1.Ref()}, glasscore::Src1(src1.Ref(), repeatParams))
GLASSCORE_SELECT(T, glasscore::Scalar(src1), glasscore::Scalar(src1))
#undef GLASSCORE_SELECT

// Mode 1, with the scalar given to SetCmpMask.
template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            glasscore::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& repeatParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Select", PrimT<T>);
    GLASSCORE_ON_CHIP("Select.selMask", PrimT<U>);
    glasscore::rt::SelectRegisterScalar(glasscore::Repeated("Select", site, MASK_PLACEHOLDER, repeatTime, false),
                                        glasscore::Dst(dst.Ref(), repeatParams), selMask.Ref(),
                                        glasscore::Src0(src0.Ref(), repeatParams));
}

// Mode 0, with the bits in the CMPMASK register, or mode 2, with their address there.
template <typename T, SELMODE selMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            glasscore::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& repeatParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Select", PrimT<T>);
    glasscore::rt::Select(glasscore::Repeated("Select", site, MASK_PLACEHOLDER, repeatTime, false),
                          glasscore::Dst(dst.Ref(), repeatParams), nullptr, glasscore::Src0(src0.Ref(), repeatParams),
                          glasscore::Src1(src1.Ref(), repeatParams), selMode);
}

template <typename T>
void SetCmpMask(const LocalTensor<T>& src, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetCmpMask", PrimT<T>);
    glasscore::rt::SetCmpMask(src.Ref(), site);
}

template <typename T>
void GetCmpMask(const LocalTensor<T>& dst, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("GetCmpMask", PrimT<T>);
    glasscore::rt::GetCmpMask(dst.Ref(), site);
}

}  // namespace AscendC
