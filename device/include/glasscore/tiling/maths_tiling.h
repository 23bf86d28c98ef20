// How much scratch space the maths functions, activations, quantisers and filters use. C++11.
#pragma once

#include <algorithm>

#include "glasscore/abi/maths_sizes.h"
#include "graph/tensor.h"
#include "graph/types.h"
#include "tiling/platform/platform_ascendc.h"

namespace glasscore {

// The most is for the whole shape at once, and the least for one repeat of 256 bytes.
inline void ScratchRange(ScratchNeed need, const ge::Shape& shape, uint32_t typeSize, uint32_t& most, uint32_t& least)
{
    const uint64_t repeat = 256 / std::min<uint32_t>(std::max<uint32_t>(typeSize, 1), 8);
    const uint64_t elements = std::min<int64_t>(std::max<int64_t>(shape.GetShapeSize(), 1), UINT32_MAX);
    const uint64_t repeatBytes = repeat * need.bitsPerElement / 8;
    const uint64_t whole = (elements + repeat - 1) / repeat * repeatBytes + need.fixedBytes;
    // In whole blocks, since that is how buffers are handed out.
    most = static_cast<uint32_t>(std::min<uint64_t>(whole + 31, UINT32_MAX) / 32 * 32);
    least = static_cast<uint32_t>((repeatBytes + need.fixedBytes + 31) / 32 * 32);
}

inline uint32_t MostScratch(ScratchNeed need, const ge::Shape& shape, uint32_t typeSize)
{
    uint32_t most = 0, least = 0;
    ScratchRange(need, shape, typeSize, most, least);
    return most;
}

inline uint32_t LeastScratch(ScratchNeed need, uint32_t typeSize) { return MostScratch(need, ge::Shape(), typeSize); }

inline void ScratchFactor(ScratchNeed need, uint32_t typeSize, uint32_t& factor, uint32_t& extraBytes)
{
    const uint32_t bits = 8 * std::max<uint32_t>(typeSize, 1);
    // Tiling code divides by it wherever there is a buffer.
    factor = std::max<uint32_t>((need.bitsPerElement + bits - 1) / bits, need.fixedBytes != 0);
    extraBytes = need.fixedBytes;
}

// Kernels make a sharedTmpBuffer of the size that they are told, and a buffer cannot be empty.
inline ScratchNeed NeverEmpty(ScratchNeed need)
{
    return need.bitsPerElement == 0 && need.fixedBytes == 0 ? ScratchNeed{0, 32} : need;
}

inline ScratchNeed NeedOf(MathsFunction function, uint32_t typeSize)
{
    const ScratchNeed need = rt::MathsScratch(function, typeSize, function == MathsFunction::Xor);
    const bool takesNone = function == MathsFunction::Log || function == MathsFunction::Log10 ||
                           function == MathsFunction::Silu || function == MathsFunction::Swish;
    return takesNone ? need : NeverEmpty(need);
}

// A scalar operand becomes a tensor of 32-bit elements.
inline ScratchNeed PowerNeed(bool hasScalar, bool isInteger, uint32_t typeSize)
{
    ScratchNeed need = rt::MathsScratch(MathsFunction::Power, typeSize, isInteger);
    if (hasScalar && typeSize == 4) need.bitsPerElement += 32;
    return need;
}

inline ScratchNeed PowerNeed(const ge::Shape& base, const ge::Shape& exponent, bool isInteger, uint32_t typeSize)
{
    return PowerNeed(base.GetShapeSize() <= 1 || exponent.GetShapeSize() <= 1, isInteger, typeSize);
}

// The mask as floats, and a bit for each element.
inline ScratchNeed FilterNeed(uint32_t maskTypeSize) { return {maskTypeSize == 4 ? 33U : 17U, 32}; }

// A tile of halves or of floats.
inline ScratchNeed QuantNeed() { return {16, 0}; }
inline ScratchNeed DequantNeed() { return {32, 0}; }

// bfloat16 is scaled in float, and a transposed source needs a block for each of 16 scales and offsets.
inline ScratchNeed AntiQuantNeed(const ge::Shape& scaleShape, bool isTranspose, ge::DataType outputDataType)
{
    const bool inFloat = outputDataType == ge::DT_BF16, spreads = isTranspose && scaleShape.GetDimNum() > 1;
    return NeverEmpty({inFloat ? 32U : 0U, spreads ? (inFloat ? 2304U : 1056U) : 0U});
}

}  // namespace glasscore

namespace AscendC {

#define GLASSCORE_SCRATCH_RANGE(Getter, Function)                                                                    \
    inline void Getter(const ge::Shape& srcShape, uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue,     \
                       uint32_t& minValue)                                                                           \
    {                                                                                                                \
        glasscore::ScratchRange(glasscore::NeedOf(glasscore::MathsFunction::Function, typeSize), srcShape, typeSize, \
                                maxValue, minValue);                                                                 \
    }

#define GLASSCORE_SCRATCH_FACTOR(Getter, Function)                                                          \
    inline void Getter(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuf)                   \
    {                                                                                                       \
        glasscore::ScratchFactor(glasscore::NeedOf(glasscore::MathsFunction::Function, typeSize), typeSize, \
                                 maxLiveNodeCount, extraBuf);                                               \
    }

#define GLASSCORE_SCRATCH(Function)                                 \
    GLASSCORE_SCRATCH_RANGE(Get##Function##MaxMinTmpSize, Function) \
    GLASSCORE_SCRATCH_FACTOR(Get##Function##TmpBufferFactorSize, Function)

GLASSCORE_SCRATCH(Sin)
GLASSCORE_SCRATCH(Cos)
GLASSCORE_SCRATCH(Tan)
GLASSCORE_SCRATCH(Asin)
GLASSCORE_SCRATCH(Acos)
GLASSCORE_SCRATCH(Atan)
GLASSCORE_SCRATCH(Sinh)
GLASSCORE_SCRATCH(Cosh)
GLASSCORE_SCRATCH(Tanh)
GLASSCORE_SCRATCH(Asinh)
GLASSCORE_SCRATCH(Acosh)
GLASSCORE_SCRATCH(Atanh)
GLASSCORE_SCRATCH(Erf)
GLASSCORE_SCRATCH(Erfc)
GLASSCORE_SCRATCH(Lgamma)
GLASSCORE_SCRATCH(Digamma)
GLASSCORE_SCRATCH(Log)
GLASSCORE_SCRATCH(Log2)
GLASSCORE_SCRATCH(Log10)
GLASSCORE_SCRATCH(Floor)
GLASSCORE_SCRATCH(Ceil)
GLASSCORE_SCRATCH(Round)
GLASSCORE_SCRATCH(Trunc)
GLASSCORE_SCRATCH(Frac)
GLASSCORE_SCRATCH(Fmod)
GLASSCORE_SCRATCH(Sign)
GLASSCORE_SCRATCH(Xor)
GLASSCORE_SCRATCH(Axpy)
GLASSCORE_SCRATCH(Sigmoid)
GLASSCORE_SCRATCH(GeGLU)
GLASSCORE_SCRATCH(ReGlu)
GLASSCORE_SCRATCH_RANGE(GetClampMaxMinTmpSize, ClampMax)
GLASSCORE_SCRATCH_RANGE(GetSiluTmpSize, Silu)
GLASSCORE_SCRATCH_RANGE(GetSwishTmpSize, Swish)
GLASSCORE_SCRATCH_FACTOR(GetClampTmpBufferFactorSize, ClampMax)
GLASSCORE_SCRATCH_FACTOR(GetExpTmpBufferFactorSize, Exp)
GLASSCORE_SCRATCH_FACTOR(GetSwiGLUTmpBufferFactorSize, SwiGLU)
#undef GLASSCORE_SCRATCH
#undef GLASSCORE_SCRATCH_RANGE
#undef GLASSCORE_SCRATCH_FACTOR

inline bool GetExpMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                                uint32_t& maxValue, uint32_t& minValue)
{
    glasscore::ScratchRange(glasscore::NeedOf(glasscore::MathsFunction::Exp, typeSize), srcShape, typeSize, maxValue,
                            minValue);
    return typeSize == 2 || typeSize == 4;
}

inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue,
                                   bool /*isReuseSource*/ = false)
{
    glasscore::ScratchRange(glasscore::NeedOf(glasscore::MathsFunction::SwiGLU, typeSize), srcShape, typeSize, maxValue,
                            minValue);
}

inline void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*ascendcPlatform*/,
                                  const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                                  uint32_t& minValue)
{
    GetRoundMaxMinTmpSize(srcShape, typeSize, isReuseSource, maxValue, minValue);
}

inline void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& /*ascendcPlatform*/, uint32_t typeSize,
                                        uint32_t& maxLiveNodeCount, uint32_t& extraBuf)
{
    GetRoundTmpBufferFactorSize(typeSize, maxLiveNodeCount, extraBuf);
}

inline void GetPowerMaxMinTmpSize(const ge::Shape& srcShape1, const ge::Shape& srcShape2, bool typeIsInt,
                                  uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue)
{
    const ge::Shape& larger = srcShape1.GetShapeSize() > srcShape2.GetShapeSize() ? srcShape1 : srcShape2;
    glasscore::ScratchRange(glasscore::PowerNeed(srcShape1, srcShape2, typeIsInt, typeSize), larger, typeSize, maxValue,
                            minValue);
}

inline void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt, uint32_t typeSize,
                                        uint32_t& maxLiveNodeCount, uint32_t& extraBuf)
{
    glasscore::ScratchFactor(glasscore::PowerNeed(!baseIsTensor || !expIsTensor, typeIsInt, typeSize), typeSize,
                             maxLiveNodeCount, extraBuf);
}

// Also for FasterGelu and FasterGeluV2, which need no more.
inline void GetGeluMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue)
{
    glasscore::ScratchRange(glasscore::NeedOf(glasscore::MathsFunction::Gelu, typeSize), srcShape, typeSize, maxValue,
                            minValue);
}

inline uint32_t GetGeluMaxTmpSize(const ge::Shape& srcShape, uint32_t typeSize)
{
    return glasscore::MostScratch(glasscore::NeedOf(glasscore::MathsFunction::Gelu, typeSize), srcShape, typeSize);
}

inline uint32_t GetGeluMinTmpSize(const ge::Shape& /*srcShape*/, uint32_t typeSize)
{
    return glasscore::LeastScratch(glasscore::NeedOf(glasscore::MathsFunction::Gelu, typeSize), typeSize);
}

inline void GetDropOutMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                                    uint32_t& maxValue, uint32_t& minValue)
{
    glasscore::ScratchRange(glasscore::FilterNeed(1), srcShape, typeSize, maxValue, minValue);
}

inline uint32_t GetDropOutMaxTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool /*isReuseSource*/)
{
    return glasscore::MostScratch(glasscore::FilterNeed(1), srcShape, typeSize);
}

inline uint32_t GetDropOutMinTmpSize(const ge::Shape& /*srcShape*/, uint32_t typeSize, bool /*isReuseSource*/)
{
    return glasscore::LeastScratch(glasscore::FilterNeed(1), typeSize);
}

inline void GetSelectMaxMinTmpSize(const ge::Shape& /*src0Shape*/, const ge::Shape& /*src1Shape*/, uint32_t srcTypeSize,
                                   const ge::Shape& maskShape, uint32_t maskTypeSize, bool /*isReuseMask*/,
                                   uint32_t& maxValue, uint32_t& minValue)
{
    glasscore::ScratchRange(glasscore::FilterNeed(maskTypeSize), maskShape, srcTypeSize, maxValue, minValue);
}

inline uint32_t GetSelectMaxTmpSize(const ge::Shape& /*src0Shape*/, const ge::Shape& /*src1Shape*/,
                                    uint32_t srcTypeSize, const ge::Shape& maskShape, uint32_t maskTypeSize,
                                    bool /*isReuseMask*/)
{
    return glasscore::MostScratch(glasscore::FilterNeed(maskTypeSize), maskShape, srcTypeSize);
}

inline uint32_t GetSelectMinTmpSize(const ge::Shape& /*src0Shape*/, const ge::Shape& /*src1Shape*/,
                                    uint32_t srcTypeSize, const ge::Shape& /*maskShape*/, uint32_t maskTypeSize,
                                    bool /*isReuseMask*/)
{
    return glasscore::LeastScratch(glasscore::FilterNeed(maskTypeSize), srcTypeSize);
}

// Their names in CANN 8.
static constexpr auto& GetSelectWithBytesMaskMaxMinTmpSize = GetSelectMaxMinTmpSize;
static constexpr auto& GetSelectWithBytesMaskMaxTmpSize = GetSelectMaxTmpSize;
static constexpr auto& GetSelectWithBytesMaskMinTmpSize = GetSelectMinTmpSize;

inline void GetAscendAntiQuantMaxMinTmpSize(const ge::Shape& srcShape, const ge::Shape& scaleShape, bool isTranspose,
                                            ge::DataType /*inputDataType*/, ge::DataType outputDataType,
                                            uint32_t& maxValue, uint32_t& minValue)
{
    glasscore::ScratchRange(glasscore::AntiQuantNeed(scaleShape, isTranspose, outputDataType), srcShape, 1, maxValue,
                            minValue);
}

inline uint32_t GetAscendAntiQuantMaxTmpSize(const ge::Shape& srcShape, const ge::Shape& scaleShape, bool isTranspose,
                                             ge::DataType /*inputDataType*/, ge::DataType outputDataType)
{
    return glasscore::MostScratch(glasscore::AntiQuantNeed(scaleShape, isTranspose, outputDataType), srcShape, 1);
}

inline uint32_t GetAscendAntiQuantMinTmpSize(const ge::Shape& /*srcShape*/, const ge::Shape& scaleShape,
                                             bool isTranspose, ge::DataType /*inputDataType*/,
                                             ge::DataType outputDataType)
{
    return glasscore::LeastScratch(glasscore::AntiQuantNeed(scaleShape, isTranspose, outputDataType), 1);
}

inline void GetAscendAntiQuantTmpBufferFactorSize(const ge::Shape& /*srcShape*/, const ge::Shape& scaleShape,
                                                  bool isTranspose, ge::DataType /*inputDataType*/,
                                                  ge::DataType outputDataType, uint32_t& maxLiveNodeCount,
                                                  uint32_t& extraBuf)
{
    glasscore::ScratchFactor(glasscore::AntiQuantNeed(scaleShape, isTranspose, outputDataType), 1, maxLiveNodeCount,
                             extraBuf);
}

inline void GetAscendQuantMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                        uint32_t& minValue)
{
    glasscore::ScratchRange(glasscore::QuantNeed(), srcShape, typeSize, maxValue, minValue);
}

inline void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf)
{
    glasscore::ScratchFactor(glasscore::QuantNeed(), 2, maxLiveNodeCount, extraBuf);
}

inline void GetAscendDequantMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                          uint32_t& minValue)
{
    glasscore::ScratchRange(glasscore::DequantNeed(), srcShape, typeSize, maxValue, minValue);
}

inline void GetAscendDequantTmpBufferFactorSize(const ge::Shape& /*srcShape*/, uint32_t& maxLiveNodeCount,
                                                uint32_t& extraBuf)
{
    glasscore::ScratchFactor(glasscore::DequantNeed(), 4, maxLiveNodeCount, extraBuf);
}

// Along the last axis, a tile of floats and its transpose, of at least 16 by 16; along the first, two rows of floats.
inline void GetCumSumMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isLastAxis,
                                   bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue)
{
    if (isLastAxis) {
        glasscore::ScratchRange({64, 2112}, srcShape, typeSize, maxValue, minValue);
    } else {
        const ge::Shape row(std::vector<int64_t>(1, srcShape.GetDim(1)));
        glasscore::ScratchRange(glasscore::NeverEmpty({typeSize == 2 ? 64U : 0U, 0}), row, typeSize, maxValue,
                                minValue);
    }
}

inline void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }

inline void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue)
{
    GetArangeMaxMinTmpSize(maxValue, minValue);
}

}  // namespace AscendC
