// Transposes within the unified buffer.
#pragma once

#include "glasscore/abi/types.h"

namespace glasscore {

inline constexpr int32_t kAddressListSize = 16;

enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE,
    TRANSPOSE_NZ2ND_0213,
    TRANSPOSE_NZ2NZ_0213,
    TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITHOUT_N,
    TRANSPOSE_NZ2NZ_012_WITHOUT_N,
    TRANSPOSE_ND2ND_ONLY,
    TRANSPOSE_ND_UB_GM,
    TRANSPOSE_GRAD_ND_UB_GM,
    TRANSPOSE_ND2ND_B16,
    TRANSPOSE_NCHW2NHWC,
    TRANSPOSE_NHWC2NCHW,
    TRANSPOSE_ND2ND_021,
    TRANSPOSE_ND2ND_102,
    TRANSPOSE_ND2ND_210,
    TRANSPOSE_ND2NZ_WITH_INTLV
};

struct TransposeParamsExt {
    constexpr TransposeParamsExt() = default;
    constexpr TransposeParamsExt(Narrow<uint16_t> n, Narrow<uint16_t> c, Narrow<uint16_t> h, Narrow<uint16_t> w,
                                 TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type)
    {
    }

    Narrow<uint16_t> nSize = 0;
    Narrow<uint16_t> cSize = 0;
    Narrow<uint16_t> hSize = 0;
    Narrow<uint16_t> wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct TransDataTo5HDParams {
    constexpr TransDataTo5HDParams() = default;
    constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, Narrow<uint8_t> repeats, Narrow<uint16_t> dstStride,
                                   Narrow<uint16_t> srcStride)
        : dstHighHalf(dstHigh),
          srcHighHalf(srcHigh),
          repeatTimes(repeats),
          dstRepStride(dstStride),
          srcRepStride(srcStride)
    {
    }

    bool dstHighHalf = false;
    bool srcHighHalf = false;
    Narrow<uint8_t> repeatTimes = 1;
    Narrow<uint16_t> dstRepStride = 0;
    Narrow<uint16_t> srcRepStride = 0;
};

namespace rt {

GLASSCORE_EXPORT void TransposeTile(Local dst, Local src, Site site);
GLASSCORE_EXPORT void TransposeShaped(Local dst, Local src, Local work, const TransposeParamsExt& params, Site site);

// Each list has kAddressListSize entries: tensors, their addresses, or their addresses in a tensor.
GLASSCORE_EXPORT void TransposeBlocks(const Local* dst, const Local* src, const TransDataTo5HDParams& params,
                                      Site site);
GLASSCORE_EXPORT void TransposeBlocksAt(DType type, const uint64_t* dst, const uint64_t* src,
                                        const TransDataTo5HDParams& params, Site site);
GLASSCORE_EXPORT void TransposeBlocksListedIn(DType type, Local dst, Local src, const TransDataTo5HDParams& params,
                                              Site site);

}  // namespace rt
}  // namespace glasscore
