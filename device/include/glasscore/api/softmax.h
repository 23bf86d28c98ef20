// SoftMax and its family.
//
// Where the statistics may be float beside half data, the manual has a second overload, whose T says nothing. Here Data
// and Statistic are deduced, so one template serves both.
#pragma once

#include "glasscore/abi/softmax.h"
#include "glasscore/api/shared_tmp.h"
#include "glasscore/tiling/row_names.h"
#include "glasscore/tiling/softmax_plan.h"

namespace glasscore {

template <typename T, typename Data, typename Statistic, bool isDataFormatNZ>
constexpr void CheckSoftmaxTypes()
{
    static_assert((std::is_same_v<Data, Statistic> && (std::is_void_v<T> || std::is_same_v<T, Data>)) ||
                      (std::is_same_v<Data, half> && std::is_same_v<Statistic, float>),
                  "the tensors of a softmax must all be of type T, or half with float sums and maxima");
    if constexpr (isDataFormatNZ) GLASSCORE_ON_CHIP("SoftMax.NZ", Data);
}

// A flash call that is not an update has only the first four.
constexpr SoftmaxTensors FlashTensors(bool isUpdate, const SoftmaxTensors& all)
{
    return isUpdate ? all : SoftmaxTensors{all.dst, all.src, all.sum, all.max};
}

}  // namespace glasscore

namespace AscendC {

using glasscore::SoftmaxConfig;
using glasscore::SoftmaxMode;
using glasscore::SoftMaxShapeInfo;
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {};

template <typename T = void, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename Data, typename Statistic>
void SoftMax(const LocalTensor<Data>& dst, const LocalTensor<Statistic>& sum, const LocalTensor<Statistic>& max,
             const LocalTensor<Data>& src, glasscore::SharedTmp sharedTmpBuffer, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SoftMax", Data);
    glasscore::CheckSoftmaxTypes<T, Data, Statistic, isDataFormatNZ>();
    glasscore::rt::Softmax(glasscore::SoftmaxKind::Plain, {dst.Ref(), src.Ref(), sum.Ref(), max.Ref()},
                           {softmaxShapeInfo, tiling, isBasicBlock, isDataFormatNZ, config}, sharedTmpBuffer, site);
}

template <typename T = void, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename Data, typename Statistic>
void SoftMax(const LocalTensor<Data>& dst, const LocalTensor<Statistic>& sum, const LocalTensor<Statistic>& max,
             const LocalTensor<Data>& src, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& softmaxShapeInfo = {},
             GLASSCORE_SITE)
{
    AscendC::SoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(dst, sum, max, src, glasscore::SharedTmp(),
                                                                             tiling, softmaxShapeInfo, site);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::SharedTmp sharedTmpBuffer,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SoftMax", T);
    glasscore::rt::Softmax(glasscore::SoftmaxKind::Plain, {dst.Ref(), src.Ref()},
                           {softmaxShapeInfo, tiling, isBasicBlock, false, config}, sharedTmpBuffer, site);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    AscendC::SoftMax<T, isReuseSource, isBasicBlock, config>(dst, src, glasscore::SharedTmp(), tiling, softmaxShapeInfo,
                                                             site);
}

template <typename T = void, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename Data, typename Statistic>
void SimpleSoftMax(const LocalTensor<Data>& dst, const LocalTensor<Statistic>& inSum,
                   const LocalTensor<Statistic>& inMax, const LocalTensor<Data>& src,
                   glasscore::SharedTmp sharedTmpBuffer, const SoftMaxTiling& tiling,
                   const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SimpleSoftMax", Data);
    glasscore::CheckSoftmaxTypes<T, Data, Statistic, isDataFormatNZ>();
    glasscore::rt::Softmax(glasscore::SoftmaxKind::Simple, {dst.Ref(), src.Ref(), {}, {}, {}, inSum.Ref(), inMax.Ref()},
                           {softmaxShapeInfo, tiling, isBasicBlock, isDataFormatNZ, config}, sharedTmpBuffer, site);
}

template <typename T = void, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename Data, typename Statistic>
void SimpleSoftMax(const LocalTensor<Data>& dst, const LocalTensor<Statistic>& inSum,
                   const LocalTensor<Statistic>& inMax, const LocalTensor<Data>& src, const SoftMaxTiling& tiling,
                   const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    AscendC::SimpleSoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
        dst, inSum, inMax, src, glasscore::SharedTmp(), tiling, softmaxShapeInfo, site);
}

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, const LogSoftMaxTiling& tiling,
                const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("LogSoftMax", T);
    glasscore::rt::Softmax(glasscore::SoftmaxKind::Log, {dst.Ref(), src.Ref(), sum.Ref(), max.Ref()},
                           {softmaxShapeInfo, tiling, false, isDataFormatNZ}, sharedTmpBuffer.Ref(), site);
}

template <typename T = void, bool isReuseSource = false, bool isBasicBlock = false, typename Data, typename Statistic>
void SoftmaxFlash(const LocalTensor<Data>& dst, const LocalTensor<Statistic>& sum, const LocalTensor<Statistic>& max,
                  const LocalTensor<Data>& src, const LocalTensor<Data>& expMax, const LocalTensor<Statistic>& inSum,
                  const LocalTensor<Statistic>& inMax, glasscore::SharedTmp sharedTmpBuffer,
                  const SoftMaxTiling& tiling, bool isUpdate = false, const SoftMaxShapeInfo& softmaxShapeInfo = {},
                  GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SoftmaxFlash", Data);
    glasscore::CheckSoftmaxTypes<T, Data, Statistic, false>();
    const glasscore::SoftmaxTensors all{dst.Ref(),    src.Ref(),   sum.Ref(),  max.Ref(),
                                        expMax.Ref(), inSum.Ref(), inMax.Ref()};
    glasscore::rt::Softmax(glasscore::SoftmaxKind::Flash, glasscore::FlashTensors(isUpdate, all),
                           {softmaxShapeInfo, tiling, isBasicBlock, false}, sharedTmpBuffer, site);
}

template <typename T = void, bool isReuseSource = false, bool isBasicBlock = false, typename Data, typename Statistic>
void SoftmaxFlash(const LocalTensor<Data>& dst, const LocalTensor<Statistic>& sum, const LocalTensor<Statistic>& max,
                  const LocalTensor<Data>& src, const LocalTensor<Data>& expMax, const LocalTensor<Statistic>& inSum,
                  const LocalTensor<Statistic>& inMax, const SoftMaxTiling& tiling, bool isUpdate = false,
                  const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    AscendC::SoftmaxFlash<T, isReuseSource, isBasicBlock>(
        dst, sum, max, src, expMax, inSum, inMax, glasscore::SharedTmp(), tiling, isUpdate, softmaxShapeInfo, site);
}

template <typename T = void, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename Data,
          typename Statistic>
void SoftmaxFlashV2(const LocalTensor<Data>& dst, const LocalTensor<Statistic>& sum, const LocalTensor<Statistic>& max,
                    const LocalTensor<Data>& src, const LocalTensor<Data>& expMax, const LocalTensor<Statistic>& inSum,
                    const LocalTensor<Statistic>& inMax, glasscore::SharedTmp sharedTmpBuffer,
                    const SoftMaxTiling& tiling, const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SoftmaxFlashV2", Data);
    glasscore::CheckSoftmaxTypes<T, Data, Statistic, isDataFormatNZ>();
    const glasscore::SoftmaxTensors all{dst.Ref(),    src.Ref(),   sum.Ref(),  max.Ref(),
                                        expMax.Ref(), inSum.Ref(), inMax.Ref()};
    glasscore::rt::Softmax(glasscore::SoftmaxKind::FlashV2, glasscore::FlashTensors(isUpdate, all),
                           {softmaxShapeInfo, tiling, isBasicBlock, isDataFormatNZ, config}, sharedTmpBuffer, site);
}

template <typename T = void, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename Data,
          typename Statistic>
void SoftmaxFlashV2(const LocalTensor<Data>& dst, const LocalTensor<Statistic>& sum, const LocalTensor<Statistic>& max,
                    const LocalTensor<Data>& src, const LocalTensor<Data>& expMax, const LocalTensor<Statistic>& inSum,
                    const LocalTensor<Statistic>& inMax, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    AscendC::SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
        dst, sum, max, src, expMax, inSum, inMax, glasscore::SharedTmp(), tiling, softmaxShapeInfo, site);
}

// As on the chip, these two do nothing unless the mode is SOFTMAX_OUTPUT_WITHOUT_BRC.
template <typename T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& reduceMax, const LocalTensor<T>& sum,
                    const LocalTensor<T>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<T>& inSum, const LocalTensor<T>& inMax, glasscore::SharedTmp sharedTmpBuffer,
                    const SoftMaxTiling& tiling, const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SoftmaxFlashV2.reduceMax", T);
    if (config.mode != SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC) return;
    const glasscore::SoftmaxTensors all{dst.Ref(),    src.Ref(),   sum.Ref(),   max.Ref(),
                                        expMax.Ref(), inSum.Ref(), inMax.Ref(), reduceMax.Ref()};
    glasscore::rt::Softmax(glasscore::SoftmaxKind::FlashV2, glasscore::FlashTensors(isUpdate, all),
                           {softmaxShapeInfo, tiling, isBasicBlock, false, config}, sharedTmpBuffer, site);
}

template <typename T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& reduceMax, const LocalTensor<T>& sum,
                    const LocalTensor<T>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<T>& inSum, const LocalTensor<T>& inMax, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    AscendC::SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
        dst, reduceMax, sum, max, src, expMax, inSum, inMax, glasscore::SharedTmp(), tiling, softmaxShapeInfo, site);
}

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shapeInfo, uint32_t dataTypeSize1,
                                                 uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                                 bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                 bool /*isDataFormatNZ*/ = false, bool isFlashOutputBrc = false)
{
    return glasscore::PlanSoftmax<SoftMaxTiling>(
        shapeInfo.srcM, shapeInfo.srcK, glasscore::scratch::SoftmaxTiles(dataTypeSize1),
        glasscore::StatisticLanes(dataTypeSize2, isFlashOutputBrc), localWorkSpaceSize);
}

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 glasscore::SharedTmp sharedTmpBuffer, const SoftMaxTiling& tiling, bool isFront = false,
                 const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SoftmaxGrad", T);
    glasscore::CheckSoftmaxTypes<T, T, T, isDataFormatNZ>();
    glasscore::rt::SoftmaxGrad("SoftmaxGrad", dst.Ref(), grad.Ref(), src.Ref(), isFront,
                               {softmaxShapeInfo, tiling, false, isDataFormatNZ}, sharedTmpBuffer, site);
}

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& softmaxShapeInfo = {},
                 GLASSCORE_SITE)
{
    AscendC::SoftmaxGrad<T, isReuseSource, isDataFormatNZ>(dst, grad, src, glasscore::SharedTmp(), tiling, isFront,
                                                           softmaxShapeInfo, site);
}

template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      glasscore::SharedTmp sharedTmpBuffer, const SoftMaxTiling& tiling,
                      const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SoftmaxGradFront", T);
    glasscore::CheckSoftmaxTypes<T, T, T, isDataFormatNZ>();
    glasscore::rt::SoftmaxGrad("SoftmaxGradFront", dst.Ref(), grad.Ref(), src.Ref(), true,
                               {softmaxShapeInfo, tiling, isBasicBlock, isDataFormatNZ}, sharedTmpBuffer, site);
}

template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const SoftMaxTiling& tiling, const SoftMaxShapeInfo& softmaxShapeInfo = {}, GLASSCORE_SITE)
{
    AscendC::SoftmaxGradFront<T, isBasicBlock, isDataFormatNZ>(dst, grad, src, glasscore::SharedTmp(), tiling,
                                                               softmaxShapeInfo, site);
}

template <typename T1, typename T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T1>& softMaxRes, const LocalTensor<T2>& maxTensor, uint32_t from, const T1 to,
                      const SoftMaxShapeInfo& softmaxShapeInfo, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("AdjustSoftMaxRes", T1);
    GLASSCORE_ON_CHIP("AdjustSoftMaxRes", T2);
    return glasscore::rt::AdjustSoftmax(softMaxRes.Ref(), maxTensor.Ref(), softmaxShapeInfo,
                                        {from, glasscore::BitsOfValue(to), isDataFormatNZ, stepSizeMode != 0}, site);
}

}  // namespace AscendC
