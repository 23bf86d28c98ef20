// Host functions for the SoftMax family. `Tiling` is the optiling class or the AscendC::tiling struct. C++11.
#pragma once

#include "glasscore/tiling/row_host.h"
#include "glasscore/tiling/softmax_plan.h"

namespace glasscore {

// Enough for half or NZ rows, whatever the sizes given: most of these functions are not told which the kernel has.
inline uint32_t LeastSoftmaxBytes(const ge::Shape& shape, uint32_t tiles)
{
    return scratch::Softmax(RowShape(shape).columns, tiles).For(1);
}

inline uint32_t MostSoftmaxBytes(const ge::Shape& shape, uint32_t tiles, uint32_t leastTiles)
{
    const RowShape matrix(shape);
    const uint32_t bytes = scratch::Softmax(matrix.columns, tiles).For(matrix.rows);
    return static_cast<uint32_t>(scratch::Most(bytes, LeastSoftmaxBytes(shape, leastTiles)));
}

template <typename Plan = AscendC::tiling::SoftMaxTiling, typename Tiling>
void TileSoftmax(const ge::Shape& shape, uint32_t tiles, uint32_t statisticLanes, uint32_t bytes, Tiling& tiling)
{
    const RowShape matrix(shape);
    Deliver(PlanSoftmax<Plan>(matrix.rows, matrix.columns, tiles, statisticLanes, bytes), tiling);
}

}  // namespace glasscore

namespace AscendC {

inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape& srcShape, uint32_t /*dataTypeSize*/, bool /*isReuseSource*/)
{
    return glasscore::LeastSoftmaxBytes(srcShape, 1);
}

inline uint32_t GetSoftMaxMaxTmpSize(const ge::Shape& srcShape, uint32_t /*dataTypeSize*/, bool /*isReuseSource*/)
{
    return glasscore::MostSoftmaxBytes(srcShape, 1, 1);
}

template <typename Tiling>
void SoftMaxTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize, Tiling& tiling)
{
    glasscore::TileSoftmax(srcShape, 1, glasscore::StatisticLanes(dataTypeSize), localWorkSpaceSize, tiling);
}

inline bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& plan, uint32_t dataTypeSize = 2)
{
    return plan.tailM == 0 &&
           glasscore::IsBasicBlock(plan.splitM, plan.srcK, 8 * glasscore::StatisticLanes(dataTypeSize));
}

inline bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& given, uint32_t dataTypeSize = 2)
{
    tiling::SoftMaxTiling plan;
    given.SaveToBuffer(&plan, sizeof plan);
    return IsBasicBlockInSoftMax(plan, dataTypeSize);
}

inline uint32_t GetLogSoftMaxMinTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize, bool isReuseSource)
{
    return GetSoftMaxMinTmpSize(srcShape, dataTypeSize, isReuseSource);
}

inline uint32_t GetLogSoftMaxMaxTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize, bool isReuseSource)
{
    return GetSoftMaxMaxTmpSize(srcShape, dataTypeSize, isReuseSource);
}

template <typename Tiling>
void LogSoftMaxTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize, Tiling& plan)
{
    glasscore::TileSoftmax<tiling::LogSoftMaxTiling>(srcShape, 1, glasscore::StatisticLanes(dataTypeSize),
                                                     localWorkSpaceSize, plan);
}

inline uint32_t GetSoftMaxFlashMinTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize, bool /*isUpdate*/,
                                          bool isReuseSource)
{
    return GetSoftMaxMinTmpSize(srcShape, dataTypeSize, isReuseSource);
}

inline uint32_t GetSoftMaxFlashMaxTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize, bool /*isUpdate*/,
                                          bool isReuseSource)
{
    return GetSoftMaxMaxTmpSize(srcShape, dataTypeSize, isReuseSource);
}

template <typename Tiling>
void SoftMaxFlashTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                            Tiling& tiling, bool /*isUpdate*/ = false)
{
    SoftMaxTilingFunc(srcShape, dataTypeSize, localWorkSpaceSize, tiling);
}

inline uint32_t GetSoftMaxFlashV2MinTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize1,
                                            uint32_t /*dataTypeSize2*/, bool /*isUpdate*/, bool isBasicBlock = false,
                                            bool /*isFlashOutputBrc*/ = false)
{
    namespace scratch = glasscore::scratch;
    const scratch::Need need =
        scratch::Softmax(glasscore::RowShape(srcShape).columns, scratch::SoftmaxTiles(dataTypeSize1));
    const uint32_t forBasicBlock = isBasicBlock ? need.For(8) : 0;
    return static_cast<uint32_t>(scratch::Most(forBasicBlock, glasscore::LeastSoftmaxBytes(srcShape, 1)));
}

inline uint32_t GetSoftMaxFlashV2MaxTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize1,
                                            uint32_t /*dataTypeSize2*/, bool /*isUpdate*/,
                                            bool /*isBasicBlock*/ = false, bool /*isFlashOutputBrc*/ = false)
{
    return glasscore::MostSoftmaxBytes(srcShape, glasscore::scratch::SoftmaxTiles(dataTypeSize1), 1);
}

template <typename Tiling>
void SoftMaxFlashV2TilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, Tiling& tiling, bool /*isUpdate*/,
                              bool /*isBasicBlock*/ = false, bool isFlashOutputBrc = false)
{
    glasscore::TileSoftmax(srcShape, glasscore::scratch::SoftmaxTiles(dataTypeSize1),
                           glasscore::StatisticLanes(dataTypeSize2, isFlashOutputBrc), localWorkSpaceSize, tiling);
}

inline uint32_t GetSoftMaxGradMinTmpSize(const ge::Shape& srcShape, uint32_t /*dataTypeSize*/, bool /*isFront*/,
                                         bool /*isReuseSource*/)
{
    return glasscore::LeastSoftmaxBytes(srcShape, 2);
}

inline uint32_t GetSoftMaxGradMaxTmpSize(const ge::Shape& srcShape, uint32_t dataTypeSize, bool /*isFront*/,
                                         bool /*isReuseSource*/)
{
    return glasscore::MostSoftmaxBytes(srcShape, glasscore::scratch::NormTiles(dataTypeSize), 2);
}

template <typename Tiling>
void SoftMaxGradTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                           Tiling& tiling, bool /*isFront*/ = false)
{
    glasscore::TileSoftmax(srcShape, glasscore::scratch::NormTiles(dataTypeSize),
                           glasscore::StatisticLanes(dataTypeSize), localWorkSpaceSize, tiling);
}

}  // namespace AscendC
