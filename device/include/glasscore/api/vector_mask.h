// The mask register, for calls with isSetMask = false.
#pragma once

#include "glasscore/api/vector_params.h"
#include "glasscore/support.h"

namespace AscendC {

template <typename T = void>
void SetMaskCount(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetMaskCount", T);
    glasscore::rt::SetMaskMode(true, site);
}

template <typename T = void>
void SetMaskNorm(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetMaskNorm", T);
    glasscore::rt::SetMaskMode(false, site);
}

template <typename T = void>
void ResetMask(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ResetMask", T);
    glasscore::rt::SetMask(~uint64_t{0}, ~uint64_t{0}, site);
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetVectorMask", T);
    glasscore::rt::SetMask(maskHigh, maskLow, site);
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t len, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetVectorMask", T);
    if constexpr (mode == MaskMode::COUNTER) {
        glasscore::rt::SetMask(0, static_cast<uint64_t>(len), site);
    } else {
        glasscore::rt::SetLeadingMask(len, site);
    }
}

}  // namespace AscendC
