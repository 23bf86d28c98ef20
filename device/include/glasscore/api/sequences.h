// Running sums and arithmetic progressions.
#pragma once

#include "glasscore/api/maths.h"

namespace AscendC {

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
    bool isLastAxis = true;
    bool isReuseSource = false;
    bool outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};

struct CumSumInfo {
    uint32_t outter = 0;
    uint32_t inner = 0;
};

inline constexpr CumSumConfig defaultCumSumConfig;

template <typename T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& lastRowTensor, const LocalTensor<T>& srcTensor,
            glasscore::SharedTmp sharedTmpBuffer, const CumSumInfo& cumSumInfo, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("CumSum", T);
    if constexpr (config.algorithm == CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY) {
        GLASSCORE_UNSUPPORTED("CumSum by Sklansky's algorithm", T);
    }
    glasscore::rt::CumSum({dstTensor.Ref(), lastRowTensor.Ref(), srcTensor.Ref(), cumSumInfo.outter, cumSumInfo.inner,
                           config.isLastAxis, config.outputLastRow},
                          sharedTmpBuffer, site);
}

template <typename T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& lastRowTensor, const LocalTensor<T>& srcTensor,
            const CumSumInfo& cumSumInfo, GLASSCORE_SITE)
{
    AscendC::CumSum<T, config>(dstTensor, lastRowTensor, srcTensor, glasscore::SharedTmp(), cumSumInfo, site);
}

#define GLASSCORE_ARANGE(Name)                                                                                   \
    template <typename T>                                                                                        \
    void Name(const LocalTensor<T>& dst, T firstValue, T diffValue, int32_t count, GLASSCORE_SITE)               \
    {                                                                                                            \
        GLASSCORE_ON_CHIP("Arange", T);                                                                          \
        glasscore::rt::Arange(#Name, dst.Ref(), glasscore::NumberOf(firstValue), glasscore::NumberOf(diffValue), \
                              count, site);                                                                      \
    }

GLASSCORE_ARANGE(Arange)
GLASSCORE_ARANGE(ArithProgression)
#undef GLASSCORE_ARANGE

}  // namespace AscendC
