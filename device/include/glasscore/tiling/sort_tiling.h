// Host functions for Concat, Sort and TopK. `Tiling` is the optiling class or the AscendC::tiling struct. C++11.
#pragma once

#include "glasscore/tiling/row_host.h"
#include "tiling/platform/platform_ascendc.h"

namespace glasscore {

inline bool SortsProposals(const platform_ascendc::PlatformAscendC& platform)
{
    return platform.GetSocVersion() == platform_ascendc::SocVersion::ASCEND310P;
}

}  // namespace glasscore

namespace AscendC {

inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform, uint32_t elemCount,
                               uint32_t dataTypeSize)
{
    const uint64_t record = glasscore::scratch::RecordBytes(glasscore::SortsProposals(ascendcPlatform), dataTypeSize);
    return static_cast<uint32_t>(elemCount * record);
}

inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform, uint32_t elemCount,
                                 uint32_t dataTypeSize)
{
    if (!glasscore::SortsProposals(ascendcPlatform)) return glasscore::scratch::kBlock;
    return GetSortTmpSize(ascendcPlatform, elemCount, dataTypeSize);
}

inline bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform, int32_t inner,
                                 int32_t outter, bool /*isReuseSource*/, bool /*isInitIndex*/, TopKMode mode,
                                 bool /*isLargest*/, uint32_t dataTypeSize, uint32_t& maxValue, uint32_t& minValue)
{
    const bool small = mode == TopKMode::TOPK_NSMALL;
    const auto sortedAtOnce = static_cast<uint32_t>(small ? int64_t{inner} * outter : inner);
    maxValue = minValue = 2 * GetSortTmpSize(ascendcPlatform, sortedAtOnce, dataTypeSize);
    return outter > 0 && inner > 0 && inner % 32 == 0 && inner <= (small ? 32 : 4096);
}

template <typename Tiling>
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& ascendcPlatform, int32_t inner, int32_t outter, int32_t k,
                    uint32_t dataTypeSize, bool isInitIndex, TopKMode mode, bool isLargest, Tiling& to)
{
    uint32_t most = 0, least = 0;
    if (!GetTopKMaxMinTmpSize(ascendcPlatform, inner, outter, false, isInitIndex, mode, isLargest, dataTypeSize, most,
                              least) ||
        k < 1 || k > inner || dataTypeSize == 0) {
        return false;
    }
    tiling::TopkTiling plan;
    plan.tmpLocalSize = static_cast<int32_t>(least / dataTypeSize);
    plan.allDataSize = inner * outter;
    plan.innerDataSize = static_cast<int32_t>(GetSortTmpSize(ascendcPlatform, inner, dataTypeSize) / dataTypeSize);
    plan.sortRepeat = static_cast<uint32_t>(inner / 32);
    plan.kAlignFourBytes = static_cast<int32_t>(glasscore::scratch::Aligned(k, 8));
    plan.kAlignTwoBytes = static_cast<int32_t>(glasscore::scratch::Aligned(k, 16));
    plan.maskOffset = outter * k;
    glasscore::Deliver(plan, to);
    return true;
}

}  // namespace AscendC
