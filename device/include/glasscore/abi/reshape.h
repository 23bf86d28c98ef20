// The high-level functions that only move elements: Broadcast, Pad, UnPad and Transpose.
#pragma once

#include "glasscore/abi/library.h"
#include "glasscore/abi/transpose.h"
#include "glasscore/tiling/row_structs.h"

namespace glasscore {

struct BroadcastShapes {
    int32_t rank;
    int32_t axis;
    const uint32_t* dst;
    const uint32_t* src;
};

struct PadParams {
    constexpr PadParams() = default;
    constexpr PadParams(Narrow<uint16_t> left, Narrow<uint16_t> right, Narrow<int32_t> value)
        : leftPad(left), rightPad(right), padValue(value)
    {
    }

    Narrow<uint16_t> leftPad;
    Narrow<uint16_t> rightPad;
    int32_t padValue = 0;
};

struct UnPadParams {
    constexpr UnPadParams() = default;
    constexpr UnPadParams(Narrow<uint16_t> left, Narrow<uint16_t> right) : leftPad(left), rightPad(right) {}

    Narrow<uint16_t> leftPad;
    Narrow<uint16_t> rightPad;
};

namespace rt {

GLASSCORE_EXPORT void Broadcast(Local dst, Local src, const BroadcastShapes& shapes, TmpBuffer tmp, Site site);
GLASSCORE_EXPORT void Pad(Local dst, Local src, const PadParams& params, const AscendC::tiling::PadTiling& tiling,
                          TmpBuffer tmp, Site site);
GLASSCORE_EXPORT void UnPad(Local dst, Local src, const UnPadParams& params, const AscendC::tiling::UnPadTiling& tiling,
                            TmpBuffer tmp, Site site);
GLASSCORE_EXPORT void TransposeLayout(Local dst, Local src, TransposeType type,
                                      const AscendC::tiling::ConfusionTransposeTiling& tiling, TmpBuffer tmp,
                                      Site site);

}  // namespace rt
}  // namespace glasscore
