// The high-level reductions along one axis of a matrix.
#pragma once

#include "glasscore/abi/library.h"

namespace glasscore {

struct SumParams {
    uint32_t outter = 1;
    uint32_t inner = 0;
    uint32_t n = 0;
};

enum class Reduction : uint8_t { Sum, Mean, Max, Min, Prod, Any, All };

struct PatternReduce {
    const char* api;
    Reduction reduction;
    bool alongRows;  // AR: one result for each row
    bool reusesSource;
    const uint32_t* shape;
    bool innerPadded;
};

namespace rt {

GLASSCORE_EXPORT void SumRows(Local dst, Local src, const SumParams& shape, TmpBuffer tmp, Site site);
GLASSCORE_EXPORT void MeanOfRows(Local dst, Local src, const SumParams& shape, DType accumulator, TmpBuffer tmp,
                                 Site site);
GLASSCORE_EXPORT void ReduceXorSum(Local dst, Local src0, Local src1, uint32_t count, bool reusesSources, TmpBuffer tmp,
                                   Site site);
GLASSCORE_EXPORT void ReduceByPattern(const PatternReduce& how, Local dst, Local src, TmpBuffer tmp, Site site);

}  // namespace rt
}  // namespace glasscore
