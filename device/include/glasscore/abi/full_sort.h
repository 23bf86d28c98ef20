// The high-level sorting functions.
#pragma once

#include "glasscore/abi/library.h"
#include "glasscore/tiling/row_structs.h"

namespace glasscore {

struct TopKInfo {
    int32_t outter = 1;
    int32_t inner = 0;
    int32_t n = 0;
};

struct TopKTensors {
    Local values;
    Local indices;
    Local src;
    Local srcIndices;
    Local finished;
};

struct TopKOptions {
    int32_t k;
    bool largest;
    bool hasIndices;
    bool hasFinished;
    bool small;
};

namespace rt {

// Returns what Sort takes: `src` itself, or proposals in `tmp`.
GLASSCORE_EXPORT Local ConcatForSort(Local src, Local tmp, int32_t repeats, Site site);
GLASSCORE_EXPORT void Sort(Local dst, Local concat, Local indices, Local tmp, int32_t repeats, bool whole, Site site);
GLASSCORE_EXPORT void ExtractSorted(Local values, Local indices, Local sorted, int32_t repeats, Site site);
GLASSCORE_EXPORT void TopK(const TopKTensors& tensors, const TopKInfo& shape, const TopKOptions& options,
                           const AscendC::tiling::TopkTiling& tiling, TmpBuffer tmp, Site site);

}  // namespace rt
}  // namespace glasscore
