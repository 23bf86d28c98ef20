// Sum, Mean, ReduceXorSum, and the reductions that take a Pattern::Reduce.
#pragma once

#include "glasscore/abi/axis_reduce.h"
#include "glasscore/api/shared_tmp.h"
#include "glasscore/tiling/row_structs.h"

namespace AscendC {

using glasscore::SumParams;
using MeanParams = glasscore::SumParams;

namespace Pattern::Reduce {

struct AR {
    static constexpr bool kAlongRows = true;
};
struct RA {
    static constexpr bool kAlongRows = false;
};

}  // namespace Pattern::Reduce

template <typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::SharedTmp sharedTmpBuffer,
         const SumParams& sumParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Sum", T);
    glasscore::rt::SumRows(dst.Ref(), src.Ref(), sumParams, sharedTmpBuffer, site);
}

template <typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& sumParams, GLASSCORE_SITE)
{
    AscendC::Sum<T, reduceDim, isReuseSource, isBasicBlock>(dst, src, glasscore::SharedTmp(), sumParams, site);
}

template <typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false,
          int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::SharedTmp sharedTmpBuffer,
          const MeanParams& meanParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Mean", T);
    static_assert(std::is_same_v<accType, T> || std::is_same_v<accType, float>, "accType must be T or float");
    glasscore::rt::MeanOfRows(dst.Ref(), src.Ref(), meanParams, glasscore::kTypeOf<accType>, sharedTmpBuffer, site);
}

template <typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false,
          int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const MeanParams& meanParams, GLASSCORE_SITE)
{
    AscendC::Mean<T, accType, isReuseSource, isBasicBlock, reduceDim>(dst, src, glasscore::SharedTmp(), meanParams,
                                                                      site);
}

template <typename T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                  glasscore::SharedTmp sharedTmpBuffer, uint32_t calCount, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceXorSum", T);
    glasscore::rt::ReduceXorSum(dst.Ref(), src0.Ref(), src1.Ref(), calCount, isReuseSource, sharedTmpBuffer, site);
}

template <typename T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint32_t calCount,
                  GLASSCORE_SITE)
{
    AscendC::ReduceXorSum<T, isReuseSource>(dst, src0, src1, glasscore::SharedTmp(), calCount, site);
}

#define GLASSCORE_PATTERN_REDUCE(Name, kind, key)                                                                      \
    template <typename T, typename pattern, bool isReuseSource = false>                                                \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::SharedTmp sharedTmpBuffer,              \
              const uint32_t srcShape[], bool srcInnerPad, GLASSCORE_SITE)                                             \
    {                                                                                                                  \
        GLASSCORE_ON_CHIP(key, T);                                                                                     \
        glasscore::rt::ReduceByPattern(                                                                                \
            {#Name, glasscore::Reduction::kind, pattern::kAlongRows, isReuseSource, srcShape, srcInnerPad}, dst.Ref(), \
            src.Ref(), sharedTmpBuffer, site);                                                                         \
    }                                                                                                                  \
    template <typename T, typename pattern, bool isReuseSource = false>                                                \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t srcShape[], bool srcInnerPad,       \
              GLASSCORE_SITE)                                                                                          \
    {                                                                                                                  \
        AscendC::Name<T, pattern, isReuseSource>(dst, src, glasscore::SharedTmp(), srcShape, srcInnerPad, site);       \
    }
GLASSCORE_PATTERN_REDUCE(ReduceSum, Sum, "ReduceSum.pattern")
GLASSCORE_PATTERN_REDUCE(ReduceMean, Mean, "ReduceMean.pattern")
GLASSCORE_PATTERN_REDUCE(ReduceMax, Max, "ReduceMax.pattern")
GLASSCORE_PATTERN_REDUCE(ReduceMin, Min, "ReduceMin.pattern")
GLASSCORE_PATTERN_REDUCE(ReduceProd, Prod, "ReduceProd.pattern")
GLASSCORE_PATTERN_REDUCE(ReduceAny, Any, "ReduceAny.pattern")
GLASSCORE_PATTERN_REDUCE(ReduceAll, All, "ReduceAll.pattern")
#undef GLASSCORE_PATTERN_REDUCE

}  // namespace AscendC
