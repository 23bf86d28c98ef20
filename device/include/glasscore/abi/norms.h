// The normalisations and their gradients.
#pragma once

#include "glasscore/abi/library.h"
#include "glasscore/tiling/row_structs.h"

namespace glasscore {

struct NormRows {
    uint64_t rows;
    uint32_t columns;
    uint32_t validColumns;
    uint32_t rowsAtOnce;  // As the tiling says, or 0 for as many as fit
    bool basicBlock = false;
};

template <typename Tiling>
constexpr NormRows RowsOfTiling(const Tiling& tiling, uint32_t rowsAtOnce, bool basicBlock = false)
{
    return {uint64_t{tiling.bLength} * tiling.sLength, tiling.hLength, tiling.originalHLength, rowsAtOnce, basicBlock};
}

enum class NormKind : uint8_t { Layer, LayerWithRstd, Normalize, Rms, Deep };

// A tensor that a call does not have is left with DType::Other. Normalize reads the mean and the variance.
struct NormTensors {
    Local output;
    Local x;
    Local gamma;
    Local beta = {};
    Local mean = {};
    Local variance = {};
    Local rstd = {};
    Local residual = {};
};

struct NormOptions {
    float epsilon;
    bool reusesSource = false;
    float alpha = 1;  // Scales x before the residual is added
};

struct NormGradTensors {
    Local pdX;
    Local resForGamma;
    Local dy;
    Local x;
    Local variance;
    Local mean;
    Local gamma;
};

struct Moments {
    Local mean;
    Local variance;
};

struct WelfordUpdateParam {
    uint32_t rnLength;
    uint32_t abLength;
    uint32_t abComputeLength;
    float nRec;
};

struct WelfordFinalizePara {
    uint32_t rnLength = 0;
    uint32_t abLength = 0;
    uint32_t headCount = 0;
    uint32_t headCountLength = 0;
    uint32_t tailCount = 0;
    uint32_t tailCountLength = 0;
    float abRec = 0;
    float rRec = 0;
    float rRecWithCorrection = 0;
};

namespace rt {

GLASSCORE_EXPORT void NormalizeRows(NormKind kind, const NormTensors& tensors, const NormRows& shape,
                                    const NormOptions& options, TmpBuffer tmp, Site site);
GLASSCORE_EXPORT void GroupNorm(const NormTensors& tensors, const AscendC::tiling::GroupNormTiling& tiling,
                                const NormOptions& options, TmpBuffer tmp, Site site);
GLASSCORE_EXPORT void BatchNorm(const NormTensors& tensors, const AscendC::tiling::BatchNormTiling& tiling,
                                float epsilon, bool basicBlock, TmpBuffer tmp, Site site);

GLASSCORE_EXPORT void LayerNormGrad(const NormGradTensors& tensors, const NormRows& shape, const NormOptions& options,
                                    TmpBuffer tmp, Site site);
GLASSCORE_EXPORT void LayerNormGradBeta(Local pdGamma, Local pdBeta, Local resForGamma, Local dy, const NormRows& shape,
                                        bool reusesSource, TmpBuffer tmp, Site site);

GLASSCORE_EXPORT void WelfordUpdate(const Moments& output, const Moments& input, Local x,
                                    const WelfordUpdateParam& para, bool copiesRest, TmpBuffer tmp, Site site);
// `counts` may be left with DType::Other.
GLASSCORE_EXPORT void WelfordFinalize(const Moments& output, const Moments& input, Local counts,
                                      const WelfordFinalizePara& para, TmpBuffer tmp, Site site);

}  // namespace rt
}  // namespace glasscore
