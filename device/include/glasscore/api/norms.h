// The normalisations and their gradients.
#pragma once

#include "glasscore/abi/norms.h"
#include "glasscore/api/shared_tmp.h"
#include "glasscore/tiling/row_names.h"

namespace AscendC {

using glasscore::WelfordFinalizePara;
using glasscore::WelfordUpdateParam;

struct LayerNormConfig {
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
    bool isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM = {};

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM = {};
inline constexpr NormalizeConfig NLCFG_NOBETA = {ReducePattern::AR, -1, true, false};
inline constexpr NormalizeConfig NLCFG_NOGAMMA = {ReducePattern::AR, -1, false, true};
inline constexpr NormalizeConfig NLCFG_NOOPT = {ReducePattern::AR, -1, true, true};

struct NormalizePara {
    using Length = glasscore::Narrow<uint32_t>;

    constexpr NormalizePara() = default;
    constexpr NormalizePara(Length rows, Length columns, Length padded)
        : aLength(rows), rLength(columns), rLengthWithPadding(padded)
    {
    }

    uint32_t aLength = 0;
    uint32_t rLength = 0;
    uint32_t rLengthWithPadding = 0;
};

struct LayerNormPara : NormalizePara {
    using NormalizePara::NormalizePara;
    constexpr LayerNormPara() = default;
    // The older form, which leaves rLength to the tiling.
    constexpr LayerNormPara(Length rows, Length padded) : NormalizePara(rows, 0, padded) {}
};

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
    bool isInplace = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {};

struct WelfordFinalizeConfig {
    bool isCorrection = false;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {};

}  // namespace AscendC

namespace glasscore {

// The tensors that the two functions of [A, R] rows have in common, less those that the config leaves out.
template <const auto& config, typename T, typename U>
NormTensors AffineTensors(const AscendC::LocalTensor<T>& output, const AscendC::LocalTensor<T>& x,
                          const AscendC::LocalTensor<U>& gamma, const AscendC::LocalTensor<U>& beta)
{
    static_assert(!config.isOnlyOutput, "config.isOnlyOutput must be false");
    static_assert(std::is_same_v<U, T> || std::is_same_v<U, float>,
                  "gamma and beta must have the input's type, or float");
    return {output.Ref(), x.Ref(), config.isNoGamma ? Local() : gamma.Ref(), config.isNoBeta ? Local() : beta.Ref()};
}

template <const AscendC::LayerNormConfig& config, typename T>
void LayerNormWithRstd(NormTensors tensors, Local mean, Local rstd, float epsilon, const AscendC::LayerNormPara& para,
                       const LayerNormSeparateTiling& tiling, TmpBuffer tmp, Site site)
{
    GLASSCORE_ON_CHIP("LayerNorm", T);
    tensors.mean = mean;
    (config.isOutputRstd ? tensors.rstd : tensors.variance) = rstd;
    const uint32_t valid = para.rLength != 0 ? para.rLength : tiling.rLength;
    const uint32_t rowsAtOnce =
        tiling.aCurLength * para.rLengthWithPadding == tiling.arCurLength ? tiling.aCurLength : 0;
    rt::NormalizeRows(NormKind::LayerWithRstd, tensors, {para.aLength, para.rLengthWithPadding, valid, rowsAtOnce},
                      {epsilon}, tmp, site);
}

template <const AscendC::NormalizeConfig& config, typename T>
void NormalizeWith(NormTensors tensors, const Moments& moments, Local rstd, float epsilon,
                   const AscendC::NormalizePara& para, TmpBuffer tmp, Site site)
{
    GLASSCORE_ON_CHIP("Normalize", T);
    static_assert(config.reducePattern == AscendC::ReducePattern::AR, "Normalize takes only ReducePattern::AR");
    tensors.mean = moments.mean;
    tensors.variance = moments.variance;
    tensors.rstd = rstd;
    const uint32_t rows = config.aLength < 0 ? para.aLength : static_cast<uint32_t>(config.aLength);
    rt::NormalizeRows(NormKind::Normalize, tensors, {rows, para.rLengthWithPadding, para.rLength, 0}, {epsilon}, tmp,
                      site);
}

template <const AscendC::WelfordFinalizeConfig& config, typename T = float>
void FinalizeMoments(const Moments& output, const Moments& input, Local counts, const WelfordFinalizePara& para,
                     TmpBuffer tmp, Site site)
{
    GLASSCORE_ON_CHIP("WelfordFinalize", T);
    if constexpr (config.isCorrection) GLASSCORE_UNSUPPORTED("WelfordFinalize with isCorrection", T);
    rt::WelfordFinalize(output, input, counts, para, tmp, site);
}

}  // namespace glasscore

namespace AscendC {

template <typename T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               glasscore::SharedTmp sharedTmpBuffer, const T epsilon, const LayerNormTiling& tiling, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("LayerNorm", T);
    glasscore::rt::NormalizeRows(
        glasscore::NormKind::Layer,
        {output.Ref(), inputX.Ref(), gamma.Ref(), beta.Ref(), outputMean.Ref(), outputVariance.Ref()},
        glasscore::RowsOfTiling(tiling, tiling.bsCurLength), {static_cast<float>(epsilon), isReuseSource},
        sharedTmpBuffer, site);
}

template <typename T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, const T epsilon,
               const LayerNormTiling& tiling, GLASSCORE_SITE)
{
    AscendC::LayerNorm<T, isReuseSource>(output, outputMean, outputVariance, inputX, gamma, beta,
                                         glasscore::SharedTmp(), epsilon, tiling, site);
}

template <typename U, typename T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<float>& outputMean, const LocalTensor<float>& outputRstd,
               const LocalTensor<T>& inputX, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               glasscore::SharedTmp sharedTmpBuffer, const LayerNormPara& para, const LayerNormSeparateTiling& tiling,
               GLASSCORE_SITE)
{
    glasscore::LayerNormWithRstd<config, T>(glasscore::AffineTensors<config>(output, inputX, gamma, beta),
                                            outputMean.Ref(), outputRstd.Ref(), epsilon, para, tiling, sharedTmpBuffer,
                                            site);
}

template <typename U, typename T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<float>& outputMean, const LocalTensor<float>& outputRstd,
               const LocalTensor<T>& inputX, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LayerNormPara& para, const LayerNormSeparateTiling& tiling, GLASSCORE_SITE)
{
    AscendC::LayerNorm<U, T, isReuseSource, config>(output, outputMean, outputRstd, inputX, gamma, beta, epsilon,
                                                    glasscore::SharedTmp(), para, tiling, site);
}

template <typename U, typename T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& output, const LocalTensor<float>& outputRstd, const LocalTensor<float>& inputMean,
               const LocalTensor<float>& inputVariance, const LocalTensor<T>& inputX, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, glasscore::SharedTmp sharedTmpBuffer, float epsilon,
               const NormalizePara& para, GLASSCORE_SITE)
{
    glasscore::NormalizeWith<config, T>(glasscore::AffineTensors<config>(output, inputX, gamma, beta),
                                        {inputMean.Ref(), inputVariance.Ref()}, outputRstd.Ref(), epsilon, para,
                                        sharedTmpBuffer, site);
}

template <typename U, typename T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& output, const LocalTensor<float>& outputRstd, const LocalTensor<float>& inputMean,
               const LocalTensor<float>& inputVariance, const LocalTensor<T>& inputX, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, float epsilon, const NormalizePara& para, GLASSCORE_SITE)
{
    AscendC::Normalize<U, T, isReuseSource, config>(output, outputRstd, inputMean, inputVariance, inputX, gamma, beta,
                                                    glasscore::SharedTmp(), epsilon, para, site);
}

template <typename T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             glasscore::SharedTmp sharedTmpBuffer, const T epsilon, const RmsNormTiling& tiling, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("RmsNorm", T);
    glasscore::rt::NormalizeRows(glasscore::NormKind::Rms, {dst.Ref(), src.Ref(), gamma.Ref()},
                                 glasscore::RowsOfTiling(tiling, tiling.mainBsLength, isBasicBlock),
                                 {static_cast<float>(epsilon)}, sharedTmpBuffer, site);
}

template <typename T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma, const T epsilon,
             const RmsNormTiling& tiling, GLASSCORE_SITE)
{
    AscendC::RmsNorm<T, isBasicBlock>(dst, src, gamma, glasscore::SharedTmp(), epsilon, tiling, site);
}

// Despite its name, `rstd` receives the variance, as the manual's example shows.
template <typename T, bool isReuseSource = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& rstd,
              const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, glasscore::SharedTmp sharedTmpBuffer, const T alpha, const T epsilon,
              const DeepNormTiling& tiling, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DeepNorm", T);
    glasscore::rt::NormalizeRows(glasscore::NormKind::Deep,
                                 {dst.Ref(), src.Ref(), gamma.Ref(), beta.Ref(), mean.Ref(), rstd.Ref(), {}, gx.Ref()},
                                 glasscore::RowsOfTiling(tiling, tiling.bsCurLength, isBasicBlock),
                                 {static_cast<float>(epsilon), isReuseSource, static_cast<float>(alpha)},
                                 sharedTmpBuffer, site);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& rstd,
              const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, const T alpha, const T epsilon, const DeepNormTiling& tiling, GLASSCORE_SITE)
{
    AscendC::DeepNorm<T, isReuseSource, isBasicBlock>(dst, mean, rstd, src, gx, beta, gamma, glasscore::SharedTmp(),
                                                      alpha, epsilon, tiling, site);
}

template <typename T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               glasscore::SharedTmp sharedTmpBuffer, const T epsilon, const GroupNormTiling& tiling, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("GroupNorm", T);
    glasscore::rt::GroupNorm(
        {output.Ref(), inputX.Ref(), gamma.Ref(), beta.Ref(), outputMean.Ref(), outputVariance.Ref()}, tiling,
        {static_cast<float>(epsilon), isReuseSource}, sharedTmpBuffer, site);
}

template <typename T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, const T epsilon,
               const GroupNormTiling& tiling, GLASSCORE_SITE)
{
    AscendC::GroupNorm<T, isReuseSource>(output, outputMean, outputVariance, inputX, gamma, beta,
                                         glasscore::SharedTmp(), epsilon, tiling, site);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               glasscore::SharedTmp sharedTmpBuffer, const T epsilon, const BatchNormTiling& tiling, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("BatchNorm", T);
    glasscore::rt::BatchNorm(
        {output.Ref(), inputX.Ref(), gamma.Ref(), beta.Ref(), outputMean.Ref(), outputVariance.Ref()}, tiling,
        static_cast<float>(epsilon), isBasicBlock, sharedTmpBuffer, site);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, const T epsilon,
               const BatchNormTiling& tiling, GLASSCORE_SITE)
{
    AscendC::BatchNorm<T, isReuseSource, isBasicBlock>(output, outputMean, outputVariance, inputX, gamma, beta,
                                                       glasscore::SharedTmp(), epsilon, tiling, site);
}

template <typename T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& outputPdX, const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                   const LocalTensor<T>& inputX, const LocalTensor<T>& inputVariance, const LocalTensor<T>& inputMean,
                   const LocalTensor<T>& inputGamma, glasscore::SharedTmp sharedTmpBuffer, T epsilon,
                   const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& /*shapeInfo*/ = {}, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("LayerNormGrad", T);
    glasscore::rt::LayerNormGrad({outputPdX.Ref(), resForGamma.Ref(), inputDy.Ref(), inputX.Ref(), inputVariance.Ref(),
                                  inputMean.Ref(), inputGamma.Ref()},
                                 glasscore::RowsOfTiling(tiling, tiling.nohCalSize),
                                 {static_cast<float>(epsilon), isReuseSource}, sharedTmpBuffer, site);
}

template <typename T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& outputPdX, const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                   const LocalTensor<T>& inputX, const LocalTensor<T>& inputVariance, const LocalTensor<T>& inputMean,
                   const LocalTensor<T>& inputGamma, T epsilon, const LayerNormGradTiling& tiling,
                   const LayerNormGradShapeInfo& /*shapeInfo*/ = {}, GLASSCORE_SITE)
{
    AscendC::LayerNormGrad<T, isReuseSource>(outputPdX, resForGamma, inputDy, inputX, inputVariance, inputMean,
                                             inputGamma, glasscore::SharedTmp(), epsilon, tiling, {}, site);
}

template <typename T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& outputPdGamma, const LocalTensor<T>& outputPdBeta,
                       const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                       glasscore::SharedTmp sharedTmpBuffer, const LayerNormGradBetaTiling& tiling, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("LayerNormGradBeta", T);
    glasscore::rt::LayerNormGradBeta(outputPdGamma.Ref(), outputPdBeta.Ref(), resForGamma.Ref(), inputDy.Ref(),
                                     glasscore::RowsOfTiling(tiling, tiling.bsCurLength), isReuseSource,
                                     sharedTmpBuffer, site);
}

template <typename T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& outputPdGamma, const LocalTensor<T>& outputPdBeta,
                       const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                       const LayerNormGradBetaTiling& tiling, GLASSCORE_SITE)
{
    AscendC::LayerNormGradBeta<T, isReuseSource>(outputPdGamma, outputPdBeta, resForGamma, inputDy,
                                                 glasscore::SharedTmp(), tiling, site);
}

template <typename T, typename U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outputMean, const LocalTensor<U>& outputVariance,
                   const LocalTensor<U>& inputMean, const LocalTensor<U>& inputVariance, const LocalTensor<T>& inputX,
                   glasscore::SharedTmp sharedTmpBuffer, const WelfordUpdateParam& para, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("WelfordUpdate", T);
    static_assert(std::is_same_v<U, float>, "WelfordUpdate keeps its mean and variance in float");
    glasscore::rt::WelfordUpdate({outputMean.Ref(), outputVariance.Ref()}, {inputMean.Ref(), inputVariance.Ref()},
                                 inputX.Ref(), para, config.isInplace, sharedTmpBuffer, site);
}

template <typename T, typename U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outputMean, const LocalTensor<U>& outputVariance,
                   const LocalTensor<U>& inputMean, const LocalTensor<U>& inputVariance, const LocalTensor<T>& inputX,
                   const WelfordUpdateParam& para, GLASSCORE_SITE)
{
    AscendC::WelfordUpdate<T, U, isReuseSource, config>(outputMean, outputVariance, inputMean, inputVariance, inputX,
                                                        glasscore::SharedTmp(), para, site);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     glasscore::SharedTmp sharedTmpBuffer, const WelfordFinalizePara& para, GLASSCORE_SITE)
{
    glasscore::FinalizeMoments<config>({outputMean.Ref(), outputVariance.Ref()}, {inputMean.Ref(), inputVariance.Ref()},
                                       {}, para, sharedTmpBuffer, site);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const WelfordFinalizePara& para, GLASSCORE_SITE)
{
    AscendC::WelfordFinalize<isReuseSource, config>(outputMean, outputVariance, inputMean, inputVariance,
                                                    glasscore::SharedTmp(), para, site);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<int32_t>& counts, glasscore::SharedTmp sharedTmpBuffer,
                     const WelfordFinalizePara& para, GLASSCORE_SITE)
{
    glasscore::FinalizeMoments<config>({outputMean.Ref(), outputVariance.Ref()}, {inputMean.Ref(), inputVariance.Ref()},
                                       counts.Ref(), para, sharedTmpBuffer, site);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<int32_t>& counts, const WelfordFinalizePara& para, GLASSCORE_SITE)
{
    AscendC::WelfordFinalize<isReuseSource, config>(outputMean, outputVariance, inputMean, inputVariance, counts,
                                                    glasscore::SharedTmp(), para, site);
}

}  // namespace AscendC
