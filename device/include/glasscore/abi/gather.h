// Instructions that move elements about by a pattern or by a table of offsets.
#pragma once

#include "glasscore/abi/vector.h"

namespace glasscore {

struct GatherMaskParams {
    constexpr GatherMaskParams() = default;
    constexpr GatherMaskParams(Narrow<uint8_t> blockStride, Narrow<uint16_t> repeats, Narrow<uint16_t> repeatStride,
                               Narrow<uint8_t> patternStride)
        : src0BlockStride(blockStride),
          repeatTimes(repeats),
          src0RepeatStride(repeatStride),
          src1RepeatStride(patternStride)
    {
    }

    Narrow<uint8_t> src0BlockStride = 1;
    Narrow<uint16_t> repeatTimes = 0;
    Narrow<uint16_t> src0RepeatStride = 8;
    Narrow<uint8_t> src1RepeatStride = 8;
};

// Which elements GatherMask keeps.
struct KeepPattern {
    bool builtIn;
    int64_t number;  // If built in
    Local bits;      // If not
};

// Places in `tensor`, each `base` plus an element of `offsets` bytes from its start.
struct OffsetTable {
    Local tensor;
    Local offsets;
    uint32_t base;
};

struct BilinearParams {
    Narrow<uint8_t> hRepeat;
    bool weightPerBlock;
    Narrow<uint16_t> dstBlkStride;
    Narrow<uint16_t> vROffset;
    Narrow<uint8_t> vRepeat;
};

namespace rt {

GLASSCORE_EXPORT void SpreadToBlocks(const char* api, const VectorOperand& dst, Local src, Field repeats, Site site);

GLASSCORE_EXPORT void GatherElements(const VectorCall& call, const VectorOperand& dst, const OffsetTable& src);
GLASSCORE_EXPORT void ScatterElements(const VectorCall& call, const OffsetTable& dst, const VectorOperand& src);
GLASSCORE_EXPORT void GatherBlocks(const char* api, const VectorOperand& dst, const OffsetTable& src, Field repeats,
                                   Site site);
// The table of a raw gather, whose base is the low 32 bits of an address or of a pointer.
GLASSCORE_EXPORT OffsetTable TableAt(uint32_t address, DType type, Local offsets, Site site);

// Returns how many elements were kept. Unless `counted`, each repeat has 256 bytes and `count` is ignored.
GLASSCORE_EXPORT uint64_t GatherMask(Local dst, Local src, const KeepPattern& pattern, bool counted, uint32_t count,
                                     const GatherMaskParams& params, Site site);
// The bare instruction: it takes its mode and count from the mask registers, and leaves its result for KeptCount.
GLASSCORE_EXPORT void KeepByPattern(Local dst, Local src, const KeepPattern& pattern, const GatherMaskParams& params,
                                    Site site);
GLASSCORE_EXPORT uint64_t KeptCount(Site site);

GLASSCORE_EXPORT void PadBlocks(const VectorCall& call, const VectorOperand& dst, const VectorOperand& src,
                                int64_t mode, bool fromRight);

GLASSCORE_EXPORT void InterpolateBilinear(Mask mask, Local dst, const OffsetTable& src, Local weights, Local work,
                                          const BilinearParams& params, Site site);

}  // namespace rt
}  // namespace glasscore
