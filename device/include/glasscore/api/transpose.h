// Transpose and TransDataTo5HD.
#pragma once

#include "glasscore/abi/transpose.h"
#include "glasscore/api/tensor.h"

namespace AscendC {

using glasscore::TransDataTo5HDParams;
using glasscore::TransposeParamsExt;
using glasscore::TransposeType;
inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = glasscore::kAddressListSize;

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Transpose", PrimT<T>);
    glasscore::rt::TransposeTile(dst.Ref(), src.Ref(), site);
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
               const TransposeParamsExt& transposeParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Transpose.TransposeParamsExt", PrimT<T>);
    glasscore::rt::TransposeShaped(dst.Ref(), src.Ref(), sharedTmpBuffer.Ref(), transposeParams, site);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams& nchwconvParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("TransDataTo5HD", PrimT<T>);
    glasscore::Local dst[NCHW_CONV_ADDR_LIST_SIZE];
    glasscore::Local src[NCHW_CONV_ADDR_LIST_SIZE];
    for (int32_t i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; i++) {
        dst[i] = dstList[i].Ref();
        src[i] = srcList[i].Ref();
    }
    glasscore::rt::TransposeBlocks(dst, src, nchwconvParams, site);
}

template <typename T>
void TransDataTo5HD(const uint64_t dstList[NCHW_CONV_ADDR_LIST_SIZE], const uint64_t srcList[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams& nchwconvParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("TransDataTo5HD", T);
    glasscore::rt::TransposeBlocksAt(glasscore::kTypeOf<T>, dstList, srcList, nchwconvParams, site);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& nchwconvParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("TransDataTo5HD", T);
    glasscore::rt::TransposeBlocksListedIn(glasscore::kTypeOf<T>, dst.Ref(), src.Ref(), nchwconvParams, site);
}

}  // namespace AscendC
