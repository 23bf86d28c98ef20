// Selection by a mask of whole elements, and DropOut.
#pragma once

#include "glasscore/abi/filter.h"
#include "glasscore/api/maths.h"

namespace AscendC {

using SelectWithBytesMaskShapeInfo = glasscore::FilterShape;
using DropOutShapeInfo = glasscore::FilterShape;

// src0 is taken where the mask is 0.
#define GLASSCORE_SELECT_BY_BYTES(Name, First, Second, tensor, scalar, keepsZeros)                                   \
    template <typename T, typename U, bool isReuseMask = true>                                                       \
    void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, const LocalTensor<U>& mask,          \
              const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info, GLASSCORE_SITE) \
    {                                                                                                                \
        GLASSCORE_ON_CHIP("SelectWithBytesMask", T);                                                                 \
        GLASSCORE_ON_CHIP("SelectWithBytesMask.mask", U);                                                            \
        glasscore::rt::SelectByBytes(                                                                                \
            #Name, {dst.Ref(), (tensor).Ref(), mask.Ref(), sharedTmpBuffer.Ref(), info, isReuseMask}, keepsZeros,    \
            glasscore::NumberOf(scalar), site);                                                                      \
    }

GLASSCORE_SELECT_BY_BYTES(Select, LocalTensor<T>, T, src0, src1, true)
GLASSCORE_SELECT_BY_BYTES(Select, T, LocalTensor<T>, src1, src0, false)
GLASSCORE_SELECT_BY_BYTES(SelectWithBytesMask, LocalTensor<T>, T, src0, src1, true)
GLASSCORE_SELECT_BY_BYTES(SelectWithBytesMask, T, LocalTensor<T>, src1, src0, false)
#undef GLASSCORE_SELECT_BY_BYTES

template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, const LocalTensor<uint8_t>& maskLocal,
             glasscore::SharedTmp sharedTmpBuffer, float keepProb, const DropOutShapeInfo& info, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DropOut", T);
    glasscore::rt::DropOut({dstLocal.Ref(), srcLocal.Ref(), maskLocal.Ref(), sharedTmpBuffer, info}, keepProb,
                           dropOutMode, site);
}

template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, const LocalTensor<uint8_t>& maskLocal,
             float keepProb, const DropOutShapeInfo& info, GLASSCORE_SITE)
{
    AscendC::DropOut<T, isInitBitMode, dropOutMode>(dstLocal, srcLocal, maskLocal, glasscore::SharedTmp(), keepProb,
                                                    info, site);
}

}  // namespace AscendC
