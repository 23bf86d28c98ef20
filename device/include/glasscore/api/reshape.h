// Broadcast, Pad, UnPad, and the Transpose that changes a layout.
#pragma once

#include "glasscore/abi/reshape.h"
#include "glasscore/api/shared_tmp.h"
#include "glasscore/tiling/row_names.h"

namespace AscendC {

using glasscore::PadParams;
using glasscore::UnPadParams;

template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],
               const uint32_t srcShape[], glasscore::SharedTmp sharedTmpBuffer, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Broadcast", T);
    glasscore::rt::Broadcast(dst.Ref(), src.Ref(), {dim, axis, dstShape, srcShape}, sharedTmpBuffer, site);
}

template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],
               const uint32_t srcShape[], GLASSCORE_SITE)
{
    AscendC::Broadcast<T, dim, axis, isReuseSource>(dst, src, dstShape, srcShape, glasscore::SharedTmp(), site);
}

template <typename T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& padParams,
         glasscore::SharedTmp sharedTmpBuffer, const PadTiling& tiling, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Pad", T);
    glasscore::rt::Pad(dst.Ref(), src.Ref(), padParams, tiling, sharedTmpBuffer, site);
}

template <typename T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& padParams, const PadTiling& tiling,
         GLASSCORE_SITE)
{
    AscendC::Pad<T>(dst, src, padParams, glasscore::SharedTmp(), tiling, site);
}

template <typename T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& unPadParams,
           glasscore::SharedTmp sharedTmpBuffer, const UnPadTiling& tiling, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("UnPad", T);
    glasscore::rt::UnPad(dst.Ref(), src.Ref(), unPadParams, tiling, sharedTmpBuffer, site);
}

template <typename T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& unPadParams,
           const UnPadTiling& tiling, GLASSCORE_SITE)
{
    AscendC::UnPad<T>(dst, src, unPadParams, glasscore::SharedTmp(), tiling, site);
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::SharedTmp sharedTmpBuffer,
               glasscore::TransposeType transposeType, const ConfusionTransposeTiling& tiling, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Transpose.ConfusionTransposeTiling", T);
    glasscore::rt::TransposeLayout(dst.Ref(), src.Ref(), transposeType, tiling, sharedTmpBuffer, site);
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::TransposeType transposeType,
               const ConfusionTransposeTiling& tiling, GLASSCORE_SITE)
{
    AscendC::Transpose<T>(dst, src, glasscore::SharedTmp(), transposeType, tiling, site);
}

// The CANN 8 spellings.

template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],
               const uint32_t srcShape[], const LocalTensor<uint8_t>& sharedTmpBuffer, GLASSCORE_SITE)
{
    Broadcast<T, dim, axis>(dst, src, dstShape, srcShape, sharedTmpBuffer, site);
}

template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],
               const uint32_t srcShape[], GLASSCORE_SITE)
{
    Broadcast<T, dim, axis>(dst, src, dstShape, srcShape, site);
}

template <typename T>
void ConfusionTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint8_t>& sharedTmpBuffer, glasscore::TransposeType transposeType,
                        const ConfusionTransposeTiling& tiling, GLASSCORE_SITE)
{
    Transpose(dst, src, sharedTmpBuffer, transposeType, tiling, site);
}

template <typename T>
void ConfusionTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::TransposeType transposeType,
                        const ConfusionTransposeTiling& tiling, GLASSCORE_SITE)
{
    Transpose(dst, src, transposeType, tiling, site);
}

}  // namespace AscendC
