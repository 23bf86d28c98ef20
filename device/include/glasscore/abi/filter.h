// The high-level functions that keep or replace elements as a mask says.
#pragma once

#include "glasscore/abi/maths.h"

namespace glasscore {

// Users know this as DropOutShapeInfo and SelectWithBytesMaskShapeInfo.
struct FilterShape {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;
};

struct Filter {
    Local dst;
    Local src;
    Local mask;
    TmpBuffer tmp;
    FilterShape shape;
    bool reusesMask = true;
};

namespace rt {

// Keeps the elements whose mask is 0, or those whose mask is not; `other` replaces the rest.
GLASSCORE_EXPORT void SelectByBytes(const char* api, const Filter& filter, bool keepsZeros, double other, Site site);
GLASSCORE_EXPORT void DropOut(const Filter& filter, float keepProb, uint32_t mode, Site site);

}  // namespace rt
}  // namespace glasscore
