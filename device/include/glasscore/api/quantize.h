// AscendQuant, AscendDequant and AscendAntiQuant.
#pragma once

#include "glasscore/abi/quantize.h"
#include "glasscore/api/maths.h"

namespace AscendC {

using glasscore::AntiQuantShapeInfo;
using glasscore::DequantParams;

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

// Counts that are known while compiling. They replace the call's own once all that it needs are set.
struct AscendQuantConfig {
    constexpr AscendQuantConfig(uint32_t elements, uint32_t offsets, uint32_t scales, uint32_t scratchBytes)
        : calcCount(elements), offsetCount(offsets), scaleCount(scales), workLocalSize(scratchBytes)
    {
    }

    uint32_t calcCount;
    uint32_t offsetCount;
    uint32_t scaleCount;
    uint32_t workLocalSize;
};

inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

}  // namespace AscendC

namespace glasscore {

template <bool perChannel, typename T>
void QuantizeWith(const AscendC::AscendQuantConfig& config, const AscendC::LocalTensor<int8_t>& dst,
                  const AscendC::LocalTensor<T>& src, TmpBuffer tmp, Scaling scaling, uint32_t count, Site site)
{
    GLASSCORE_ON_CHIP("AscendQuant", T);
    if constexpr (perChannel) GLASSCORE_ON_CHIP("AscendQuant.scaleTensor", T);
    if (config.calcCount != 0 && config.workLocalSize != 0 && (!perChannel || config.scaleCount != 0)) {
        count = config.calcCount;
        scaling.scaleCount = config.scaleCount;
        if (config.offsetCount != 0) scaling.offsetCount = config.offsetCount;
    }
    rt::Quantize(dst.Ref(), src.Ref(), tmp, scaling, count, site);
}

template <AscendC::DeQuantMode mode, typename ScaleT, typename DstT, typename Scale>
void DequantizeWith(const AscendC::LocalTensor<DstT>& dst, const AscendC::LocalTensor<int32_t>& src, const Scale& scale,
                    TmpBuffer tmp, DequantParams params, Site site)
{
    GLASSCORE_ON_CHIP("AscendDequant", DstT);
    GLASSCORE_ON_CHIP("AscendDequant.deqScale", ScaleT);
    static_assert((kTypeOf<DstT> == DType::Half) == (kTypeOf<ScaleT> == DType::UInt64) && !__is_same(Scale, uint64_t),
                  "AscendDequant gives half with a uint64_t tensor of scales, and float or bfloat16_t with any other");
    rt::Dequantize(dst.Ref(), src.Ref(), tmp, AsSource(scale), params,
                   mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW, site);
}

template <typename In, typename Out>
void AntiQuantizeWith(const AscendC::LocalTensor<Out>& dst, const AscendC::LocalTensor<In>& src, TmpBuffer tmp,
                      const Scaling& scaling, uint32_t k, bool transposed, const AntiQuantShapeInfo& shape, Site site)
{
    GLASSCORE_ON_CHIP("AscendAntiQuant", Out);
    GLASSCORE_ON_CHIP("AscendAntiQuant.src", In);
    rt::AntiQuantize(dst.Ref(), src.Ref(), tmp, scaling, k, transposed, shape, site);
}

}  // namespace glasscore

namespace AscendC {

// Each of these macros declares a function's forms once with a sharedTmpBuffer and once without: `tmp` is the
// TmpBuffer to use, and the last arguments are the parameter, if there is one, with its comma.
#define GLASSCORE_QUANT(tmp, ...)                                                                                      \
    template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>      \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, __VA_ARGS__ float scale, float offset, \
                     uint32_t calCount, GLASSCORE_SITE)                                                                \
    {                                                                                                                  \
        glasscore::QuantizeWith<false>(config, dst, src, tmp,                                                          \
                                       {glasscore::AsSource(scale), glasscore::AsSource(offset)}, calCount, site);     \
    }                                                                                                                  \
    template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>      \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, __VA_ARGS__ float scale, float offset, \
                     GLASSCORE_SITE)                                                                                   \
    {                                                                                                                  \
        glasscore::QuantizeWith<false>(                                                                                \
            config, dst, src, tmp, {glasscore::AsSource(scale), glasscore::AsSource(offset)}, src.GetSize(), site);    \
    }                                                                                                                  \
    template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>      \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,                                        \
                     __VA_ARGS__ const LocalTensor<T>& scale, T offset, uint32_t scaleCount, uint32_t calCount,        \
                     GLASSCORE_SITE)                                                                                   \
    {                                                                                                                  \
        glasscore::QuantizeWith<true>(config, dst, src, tmp, {scale.Ref(), glasscore::AsSource(offset), scaleCount},   \
                                      calCount, site);                                                                 \
    }                                                                                                                  \
    template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>      \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,                                        \
                     __VA_ARGS__ const LocalTensor<T>& scale, T offset, GLASSCORE_SITE)                                \
    {                                                                                                                  \
        glasscore::QuantizeWith<true>(                                                                                 \
            config, dst, src, tmp, {scale.Ref(), glasscore::AsSource(offset), scale.GetSize()}, src.GetSize(), site);  \
    }                                                                                                                  \
    template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>      \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,                                        \
                     __VA_ARGS__ const LocalTensor<T>& scale, const LocalTensor<T>& offset, uint32_t scaleCount,       \
                     uint32_t offsetCount, uint32_t calCount, GLASSCORE_SITE)                                          \
    {                                                                                                                  \
        glasscore::QuantizeWith<true>(config, dst, src, tmp, {scale.Ref(), offset.Ref(), scaleCount, offsetCount},     \
                                      calCount, site);                                                                 \
    }                                                                                                                  \
    template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>      \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,                                        \
                     __VA_ARGS__ const LocalTensor<T>& scale, const LocalTensor<T>& offset, GLASSCORE_SITE)            \
    {                                                                                                                  \
        glasscore::QuantizeWith<true>(config, dst, src, tmp,                                                           \
                                      {scale.Ref(), offset.Ref(), scale.GetSize(), offset.GetSize()}, src.GetSize(),   \
                                      site);                                                                           \
    }

GLASSCORE_QUANT(sharedTmpBuffer.Ref(), const LocalTensor<uint8_t>& sharedTmpBuffer, )
GLASSCORE_QUANT(glasscore::TmpBuffer(), )
#undef GLASSCORE_QUANT

#define GLASSCORE_DEQUANT(tmp, ...)                                                                              \
    template <typename DstT, typename ScaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>           \
    void AscendDequant(const LocalTensor<DstT>& dst, const LocalTensor<int32_t>& src,                            \
                       const LocalTensor<ScaleT>& deqScale, __VA_ARGS__ DequantParams params, GLASSCORE_SITE)    \
    {                                                                                                            \
        glasscore::DequantizeWith<mode, ScaleT>(dst, src, deqScale, tmp, params, site);                          \
    }                                                                                                            \
    template <typename DstT, typename ScaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>           \
    void AscendDequant(const LocalTensor<DstT>& dst, const LocalTensor<int32_t>& src, ScaleT deqScale,           \
                       __VA_ARGS__ DequantParams params, GLASSCORE_SITE)                                         \
    {                                                                                                            \
        glasscore::DequantizeWith<mode, ScaleT>(dst, src, deqScale, tmp, params, site);                          \
    }                                                                                                            \
    template <typename DstT, typename ScaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>           \
    void AscendDequant(const LocalTensor<DstT>& dst, const LocalTensor<int32_t>& src,                            \
                       const LocalTensor<ScaleT>& deqScale, __VA_ARGS__ uint32_t calCount, GLASSCORE_SITE)       \
    {                                                                                                            \
        glasscore::DequantizeWith<mode, ScaleT>(dst, src, deqScale, tmp, {1, src.GetSize(), calCount}, site);    \
    }                                                                                                            \
    template <typename DstT, typename ScaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>           \
    void AscendDequant(const LocalTensor<DstT>& dst, const LocalTensor<int32_t>& src,                            \
                       const LocalTensor<ScaleT>& deqScale, __VA_ARGS__ GLASSCORE_SITE)                          \
    {                                                                                                            \
        glasscore::DequantizeWith<mode, ScaleT>(dst, src, deqScale, tmp, {1, src.GetSize(), deqScale.GetSize()}, \
                                                site);                                                           \
    }

GLASSCORE_DEQUANT(sharedTmpBuffer.Ref(), const LocalTensor<uint8_t>& sharedTmpBuffer, )
GLASSCORE_DEQUANT(glasscore::TmpBuffer(), )
#undef GLASSCORE_DEQUANT

#define GLASSCORE_ANTI_QUANT(tmp, ...)                                                                            \
    template <typename In, typename Out, bool isTranspose>                                                        \
    void AscendAntiQuant(const LocalTensor<Out>& dst, const LocalTensor<In>& src, const LocalTensor<Out>& offset, \
                         const LocalTensor<Out>& scale, __VA_ARGS__ uint32_t k,                                   \
                         const AntiQuantShapeInfo& shapeInfo = {}, GLASSCORE_SITE)                                \
    {                                                                                                             \
        glasscore::AntiQuantizeWith(dst, src, tmp, {scale.Ref(), offset.Ref()}, k, isTranspose, shapeInfo, site); \
    }                                                                                                             \
    template <typename In, typename Out, bool isTranspose>                                                        \
    void AscendAntiQuant(const LocalTensor<Out>& dst, const LocalTensor<In>& src, Out offset, Out scale,          \
                         __VA_ARGS__ uint32_t k, const AntiQuantShapeInfo& shapeInfo = {}, GLASSCORE_SITE)        \
    {                                                                                                             \
        glasscore::AntiQuantizeWith(dst, src, tmp, {glasscore::AsSource(scale), glasscore::AsSource(offset)}, k,  \
                                    isTranspose, shapeInfo, site);                                                \
    }

GLASSCORE_ANTI_QUANT(sharedTmpBuffer.Ref(), const LocalTensor<uint8_t>& sharedTmpBuffer, )
GLASSCORE_ANTI_QUANT(glasscore::TmpBuffer(), )
#undef GLASSCORE_ANTI_QUANT

// With no offset.
template <typename In, typename Out, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Out>& dst, const LocalTensor<In>& src, const LocalTensor<Out>& scale,
                     const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t k, const AntiQuantShapeInfo& shapeInfo = {},
                     GLASSCORE_SITE)
{
    glasscore::AntiQuantizeWith(dst, src, sharedTmpBuffer.Ref(), {scale.Ref(), glasscore::TensorOrNumber()}, k,
                                isTranspose, shapeInfo, site);
}

template <typename In, typename Out, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Out>& dst, const LocalTensor<In>& src, Out scale,
                     const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t k, const AntiQuantShapeInfo& shapeInfo = {},
                     GLASSCORE_SITE)
{
    glasscore::AntiQuantizeWith(dst, src, sharedTmpBuffer.Ref(),
                                {glasscore::AsSource(scale), glasscore::TensorOrNumber()}, k, isTranspose, shapeInfo,
                                site);
}

}  // namespace AscendC
