// The stride structures and the constants of the vector API.
#pragma once

#include "glasscore/abi/vector.h"

namespace AscendC {

constexpr int32_t DEFAULT_BLK_NUM = 8;
constexpr int32_t DEFAULT_BLK_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

struct UnaryRepeatParams {
    constexpr UnaryRepeatParams() = default;
    constexpr UnaryRepeatParams(glasscore::Narrow<uint16_t> dstBlkStrideIn, glasscore::Narrow<uint16_t> srcBlkStrideIn,
                                glasscore::Narrow<uint8_t> dstRepStrideIn, glasscore::Narrow<uint8_t> srcRepStrideIn,
                                bool halfBlockIn = false)
        : dstBlkStride(dstBlkStrideIn),
          srcBlkStride(srcBlkStrideIn),
          dstRepStride(dstRepStrideIn),
          srcRepStride(srcRepStrideIn),
          halfBlock(halfBlockIn)
    {
    }

    uint32_t blockNumber = DEFAULT_BLK_NUM;
    glasscore::Narrow<uint16_t> dstBlkStride = DEFAULT_BLK_STRIDE;
    glasscore::Narrow<uint16_t> srcBlkStride = DEFAULT_BLK_STRIDE;
    glasscore::Narrow<uint8_t> dstRepStride = DEFAULT_REPEAT_STRIDE;
    glasscore::Narrow<uint8_t> srcRepStride = DEFAULT_REPEAT_STRIDE;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
    bool halfBlock = false;
};

struct BinaryRepeatParams {
    constexpr BinaryRepeatParams() = default;
    constexpr BinaryRepeatParams(glasscore::Narrow<uint8_t> dstBlkStrideIn, glasscore::Narrow<uint8_t> src0BlkStrideIn,
                                 glasscore::Narrow<uint8_t> src1BlkStrideIn, glasscore::Narrow<uint8_t> dstRepStrideIn,
                                 glasscore::Narrow<uint8_t> src0RepStrideIn, glasscore::Narrow<uint8_t> src1RepStrideIn)
        : dstBlkStride(dstBlkStrideIn),
          src0BlkStride(src0BlkStrideIn),
          src1BlkStride(src1BlkStrideIn),
          dstRepStride(dstRepStrideIn),
          src0RepStride(src0RepStrideIn),
          src1RepStride(src1RepStrideIn)
    {
    }

    uint32_t blockNumber = DEFAULT_BLK_NUM;
    glasscore::Narrow<uint8_t> dstBlkStride = DEFAULT_BLK_STRIDE;
    glasscore::Narrow<uint8_t> src0BlkStride = DEFAULT_BLK_STRIDE;
    glasscore::Narrow<uint8_t> src1BlkStride = DEFAULT_BLK_STRIDE;
    glasscore::Narrow<uint8_t> dstRepStride = DEFAULT_REPEAT_STRIDE;
    glasscore::Narrow<uint8_t> src0RepStride = DEFAULT_REPEAT_STRIDE;
    glasscore::Narrow<uint8_t> src1RepStride = DEFAULT_REPEAT_STRIDE;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
};

}  // namespace AscendC

namespace glasscore {

// A tensor with its strides from a call's repeatParams.
constexpr VectorOperand Dst(Local tensor, const AscendC::UnaryRepeatParams& params)
{
    return {tensor, params.dstBlkStride, params.dstRepStride};
}
constexpr VectorOperand Src(Local tensor, const AscendC::UnaryRepeatParams& params)
{
    return {tensor, params.srcBlkStride, params.srcRepStride};
}
constexpr VectorOperand Dst(Local tensor, const AscendC::BinaryRepeatParams& params)
{
    return {tensor, params.dstBlkStride, params.dstRepStride};
}
constexpr VectorOperand Src0(Local tensor, const AscendC::BinaryRepeatParams& params)
{
    return {tensor, params.src0BlkStride, params.src0RepStride};
}
constexpr VectorOperand Src1(Local tensor, const AscendC::BinaryRepeatParams& params)
{
    return {tensor, params.src1BlkStride, params.src1RepStride};
}

}  // namespace glasscore
