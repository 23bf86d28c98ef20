// What the scalar unit does besides plain loads and stores.
#pragma once

#include "glasscore/abi/elementwise.h"

namespace glasscore::rt {

// The bits of the result.
GLASSCORE_EXPORT uint64_t CastScalar(float value, DType to, RoundMode mode);

GLASSCORE_EXPORT uint64_t ReadUncached(const Global& element, Site site);
GLASSCORE_EXPORT void WriteUncached(const Global& element, uint64_t bits, Site site);

// `entire` and `target` are as the dcci instruction takes them.
GLASSCORE_EXPORT void FlushDataCache(const volatile void* address, uint64_t entire, uint64_t target, Site site);
GLASSCORE_EXPORT void PreloadInstructions(int64_t length, Site site);

GLASSCORE_EXPORT int64_t SystemCycle(Site site);

}  // namespace glasscore::rt
