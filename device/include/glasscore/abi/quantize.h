// The high-level functions that quantise and dequantise.
#pragma once

#include "glasscore/abi/maths.h"

namespace glasscore {

struct DequantParams {
    uint32_t m;
    uint32_t n;
    uint32_t calCount;
};

struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0;
    uint32_t offsetWidth = 0;
    uint32_t scaleHeight = 0;
    uint32_t scaleWidth = 0;
};

struct Scaling {
    TensorOrNumber scale;
    TensorOrNumber offset;
    uint32_t scaleCount = 0;  // For AscendQuant with tensors
    uint32_t offsetCount = 0;
};

namespace rt {

GLASSCORE_EXPORT void Quantize(Local dst, Local src, TmpBuffer tmp, const Scaling& scaling, uint32_t count, Site site);
GLASSCORE_EXPORT void Dequantize(Local dst, Local src, TmpBuffer tmp, const TensorOrNumber& scale, DequantParams params,
                                 bool foldsSingleRow, Site site);
GLASSCORE_EXPORT void AntiQuantize(Local dst, Local src, TmpBuffer tmp, const Scaling& scaling, uint32_t k,
                                   bool transposed, const AntiQuantShapeInfo& shape, Site site);

}  // namespace rt
}  // namespace glasscore
