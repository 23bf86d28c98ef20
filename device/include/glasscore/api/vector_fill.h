// Duplicate, CreateVecIndex and Copy.
#pragma once

#include "glasscore/abi/elementwise.h"
#include "glasscore/api/tensor.h"
#include "glasscore/api/vector_params.h"

namespace AscendC {

struct CopyRepeatParams {
    constexpr CopyRepeatParams() = default;
    constexpr CopyRepeatParams(glasscore::Narrow<uint16_t> dstStrideIn, glasscore::Narrow<uint16_t> srcStrideIn,
                               glasscore::Narrow<uint16_t> dstRepeatSizeIn, glasscore::Narrow<uint16_t> srcRepeatSizeIn)
        : dstStride(dstStrideIn), srcStride(srcStrideIn), dstRepeatSize(dstRepeatSizeIn), srcRepeatSize(srcRepeatSizeIn)
    {
    }

    glasscore::Narrow<uint16_t> dstStride = DEFAULT_BLK_STRIDE;
    glasscore::Narrow<uint16_t> srcStride = DEFAULT_BLK_STRIDE;
    glasscore::Narrow<uint16_t> dstRepeatSize = DEFAULT_REPEAT_STRIDE;
    glasscore::Narrow<uint16_t> srcRepeatSize = DEFAULT_REPEAT_STRIDE;
};

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const T& scalarValue, int32_t count, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Duplicate", T);
    glasscore::rt::Duplicate(glasscore::Counted("Duplicate", site, count), {dst.Ref()},
                             glasscore::BitsOfValue(scalarValue));
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const T& scalarValue, glasscore::Mask mask,
               glasscore::Narrow<uint8_t> repeatTime, glasscore::Narrow<uint16_t> dstBlockStride,
               glasscore::Narrow<uint8_t> dstRepeatStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Duplicate", T);
    glasscore::rt::Duplicate(glasscore::Repeated("Duplicate", site, mask, repeatTime, isSetMask),
                             {dst.Ref(), dstBlockStride, dstRepeatStride}, glasscore::BitsOfValue(scalarValue));
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, uint32_t count, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("CreateVecIndex", T);
    glasscore::rt::CreateVecIndex(glasscore::Counted("CreateVecIndex", site, count), {dst.Ref()},
                                  glasscore::BitsOfValue(firstValue));
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, glasscore::Mask mask,
                    glasscore::Narrow<uint8_t> repeatTime, glasscore::Narrow<uint16_t> dstBlkStride,
                    glasscore::Narrow<uint8_t> dstRepStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("CreateVecIndex", T);
    glasscore::rt::CreateVecIndex(glasscore::Repeated("CreateVecIndex", site, mask, repeatTime),
                                  {dst.Ref(), dstBlkStride, dstRepStride}, glasscore::BitsOfValue(firstValue));
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::Mask mask,
          glasscore::Narrow<uint8_t> repeatTime, const CopyRepeatParams& repeatParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Copy", PrimT<T>);
    constexpr uint8_t repeatSizeBits = 12;
    glasscore::rt::CopyLanes(glasscore::Repeated("Copy", site, mask, repeatTime, isSetMask),
                             {dst.Ref(), repeatParams.dstStride, {repeatParams.dstRepeatSize.given, repeatSizeBits}},
                             {src.Ref(), repeatParams.srcStride, {repeatParams.srcRepeatSize.given, repeatSizeBits}});
}

}  // namespace AscendC
