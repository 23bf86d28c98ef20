// Host functions for Broadcast, Pad, UnPad and Transpose. `Tiling` is the optiling class or the AscendC::tiling
// struct. C++11.
#pragma once

#include "glasscore/tiling/row_host.h"
#include "tiling/platform/platform_ascendc.h"

namespace glasscore {

inline void ReportOffsetTable(const ge::Shape& srcShape, uint32_t& maxValue, uint32_t& minValue)
{
    constexpr uint64_t kMostOffsets = 1024;  // A longer table saves little
    const RowShape shape(srcShape);
    const uint64_t offsets = scratch::Aligned(uint64_t{shape.rows} * shape.columns, scratch::kLeastOffsets);
    ReportSizes(scratch::OffsetTable(), scratch::kLeastOffsets, scratch::Least(offsets, kMostOffsets), maxValue,
                minValue);
}

}  // namespace glasscore

namespace AscendC {

inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*ascendcPlatform*/,
                                      const ge::Shape& srcShape, const ge::Shape& dstShape, uint32_t typeSize,
                                      bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue)
{
    namespace scratch = glasscore::scratch;
    const glasscore::RowShape from(srcShape), to(dstShape);
    const uint32_t columns = from.rows == 1 ? to.rows * to.columns : to.columns;
    if (from.columns != 1) {
        glasscore::ReportSize(0, maxValue, minValue);
    } else if (typeSize == 1) {
        const uint64_t least = scratch::Least(from.rows, scratch::kBlock);
        glasscore::ReportSizes(scratch::ByteBroadcast(columns), least, from.rows, maxValue, minValue);
    } else {
        const uint64_t least = scratch::OffsetTable().For(scratch::kLeastOffsets) / scratch::kBlock;
        glasscore::ReportSizes({0, scratch::kBlock}, least, scratch::Aligned(from.rows, 16), maxValue, minValue);
    }
}

inline void GetPadMaxMinTmpSize(const ge::Shape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                uint32_t& minValue)
{
    glasscore::ReportOffsetTable(srcShape, maxValue, minValue);
}

template <typename Tiling>
void PadTilingFunc(const ge::Shape& srcShape, const ge::Shape& oriSrcShape, uint32_t /*stackBufferSize*/,
                   uint32_t /*typeSize*/, Tiling& to)
{
    tiling::PadTiling plan;
    plan.srcHeight = glasscore::Extent(srcShape, 0);
    plan.srcWidth = glasscore::Extent(srcShape, 1);
    plan.srcOriWidth = glasscore::Extent(oriSrcShape, 1);
    glasscore::Deliver(plan, to);
}

inline void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform, const ge::Shape& srcShape,
                                  uint32_t /*typeSize*/, uint32_t& maxValue, uint32_t& minValue)
{
    if (ascendcPlatform.GetSocVersion() == platform_ascendc::SocVersion::ASCEND310P) {
        glasscore::ReportOffsetTable(srcShape, maxValue, minValue);
    } else {
        glasscore::ReportSize(0, maxValue, minValue);
    }
}

template <typename Tiling>
void UnPadTilingFunc(const ge::Shape& srcShape, uint32_t /*stackBufferSize*/, uint32_t /*typeSize*/, Tiling& to)
{
    tiling::UnPadTiling plan;
    plan.srcHeight = glasscore::Extent(srcShape, 0);
    plan.srcWidth = glasscore::Extent(srcShape, 1);
    glasscore::Deliver(plan, to);
}

// The forms for NZ data pass a strip of 16 columns through the scratch space.
inline void GetTransposeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t /*transposeTypeIn*/,
                                      uint32_t& maxValue, uint32_t& minValue)
{
    glasscore::ReportSize(uint64_t{glasscore::Extent(srcShape, 2)} * 16 * typeSize, maxValue, minValue);
}

template <typename Tiling>
void GetTransposeTilingInfo(const ge::Shape& srcShape, uint32_t /*stackBufferSize*/, uint32_t /*typeSize*/,
                            uint32_t transposeTypeIn, Tiling& to)
{
    const size_t rank = srcShape.GetDimNum();
    tiling::ConfusionTransposeTiling plan;
    plan.transposeType = transposeTypeIn;
    plan.rank = static_cast<uint32_t>(rank);
    plan.batches = glasscore::Extent(srcShape, rank - 4);
    plan.heads = glasscore::Extent(srcShape, rank - 3);
    plan.rows = glasscore::Extent(srcShape, rank - 2);
    plan.columns = glasscore::Extent(srcShape, rank - 1);
    glasscore::Deliver(plan, to);
}

// The CANN 8 spellings.

inline void GetConfusionTransposeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t transposeTypeIn,
                                               uint32_t& maxValue, uint32_t& minValue)
{
    GetTransposeMaxMinTmpSize(srcShape, typeSize, transposeTypeIn, maxValue, minValue);
}

template <typename Tiling>
void GetConfusionTransposeTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                     uint32_t transposeTypeIn, Tiling& to)
{
    GetTransposeTilingInfo(srcShape, stackBufferSize, typeSize, transposeTypeIn, to);
}

template <typename Tiling>
void GetConfusionTransposeOnlyTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                         Tiling& to)
{
    constexpr uint32_t kNdToNdOnly = 7;
    GetTransposeTilingInfo(srcShape, stackBufferSize, typeSize, kNdToNdOnly, to);
}

}  // namespace AscendC
