// Host functions for Sum, Mean, ReduceXorSum and the pattern reductions. C++11.
#pragma once

#include "glasscore/tiling/row_host.h"

namespace glasscore {

inline uint64_t PatternReduceBytes(const ge::Shape& srcShape, ge::DataType type, AscendC::ReducePattern pattern,
                                   bool isReuseSource)
{
    const RowShape shape(srcShape);
    const uint64_t size = type == ge::DT_UINT8 ? 1 : type == ge::DT_FLOAT16 ? 2 : 4;
    if (pattern == AscendC::ReducePattern::RA) {
        return isReuseSource ? 0 : scratch::ColumnReduceBytes(shape.rows, shape.columns * size);
    }
    if (size == 1) return scratch::ExtremeOfByteRows(shape.rows, shape.columns).For(shape.rows);
    if (isReuseSource || shape.columns * size <= scratch::kRepeat) return 0;
    return shape.rows * scratch::RowWorkBytes(shape.columns, size);
}

}  // namespace glasscore

namespace AscendC {

inline void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxSize,
                                uint32_t& minSize)
{
    glasscore::ReportSize(glasscore::scratch::TreeBytes(n, typeSize), maxSize, minSize);
}

inline void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool isReuseSource,
                                 uint32_t& maxSize, uint32_t& minSize)
{
    namespace scratch = glasscore::scratch;
    if (accTypeSize == srcTypeSize) return GetSumMaxMinTmpSize(n, srcTypeSize, isReuseSource, maxSize, minSize);
    glasscore::ReportSizes(scratch::RowBatch(scratch::Aligned(n, scratch::kBlock / 2), 1), 1, 1, maxSize, minSize);
}

// A bound that covers a wider accType: a float copy of half elements, and their partial sums.
inline void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer)
{
    maxLiveNodeCount = typeSize == sizeof(float) ? 1 : 3;
    extraBuffer =
        typeSize == sizeof(float) ? 0 : glasscore::scratch::RowBatch(glasscore::scratch::kBlock / 2, 1).For(1);
}

inline void GetReduceXorSumMaxMinTmpSize(const ge::Shape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                         uint32_t& maxValue, uint32_t& minValue)
{
    const glasscore::RowShape shape(srcShape);
    glasscore::ReportSize(glasscore::scratch::XorSumBytes(uint64_t{shape.rows} * shape.columns), maxValue, minValue);
}

#define GLASSCORE_PATTERN_SIZE(Function)                                                                           \
    inline void Function(const ge::Shape& srcShape, ge::DataType dataType, ReducePattern pattern,                  \
                         bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue)       \
    {                                                                                                              \
        glasscore::ReportSize(glasscore::PatternReduceBytes(srcShape, dataType, pattern, isReuseSource), maxValue, \
                              minValue);                                                                           \
    }
GLASSCORE_PATTERN_SIZE(GetReduceSumMaxMinTmpSize)
GLASSCORE_PATTERN_SIZE(GetReduceMeanMaxMinTmpSize)
GLASSCORE_PATTERN_SIZE(GetReduceMaxMaxMinTmpSize)
GLASSCORE_PATTERN_SIZE(GetReduceMinMaxMinTmpSize)
GLASSCORE_PATTERN_SIZE(GetReduceAnyMaxMinTmpSize)
GLASSCORE_PATTERN_SIZE(GetReduceAllMaxMinTmpSize)
#undef GLASSCORE_PATTERN_SIZE

inline void GetReduceProdMaxMinTmpSize(const ge::Shape& srcShape, ge::DataType dataType, ReducePattern pattern,
                                       bool isSrcInnerPad, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue)
{
    if (pattern == ReducePattern::RA) {
        return GetReduceSumMaxMinTmpSize(srcShape, dataType, pattern, isSrcInnerPad, isReuseSource, maxValue, minValue);
    }
    const uint64_t rows = glasscore::scratch::Aligned(glasscore::RowShape(srcShape).rows, 8);
    glasscore::ReportSize(glasscore::scratch::ProductOfRows().For(rows), maxValue, minValue);
}

}  // namespace AscendC
