// Host functions for the normalisations. `Tiling` is the optiling class or the AscendC::tiling struct. C++11.
//
// They fill in the shape, the split and the factors. The fields that place the vendor's own temporaries stay 0.
#pragma once

#include "glasscore/tiling/row_host.h"
#include "glasscore/tiling/softmax_plan.h"

namespace glasscore {

// {B, S, H}, and perhaps H before padding as a fourth extent.
struct NormShape {
    explicit NormShape(const ge::Shape& shape)
        : b(Extent(shape, 0)),
          s(Extent(shape, 1)),
          h(Extent(shape, 2)),
          valid(shape.GetDimNum() > 3 ? Extent(shape, 3) : h)
    {
    }

    uint32_t Rows() const { return b * s; }
    bool Allows(bool isBasicBlock) const { return Rows() != 0 && h != 0 && (!isBasicBlock || IsBasicBlock(Rows(), h)); }

    template <typename Plan>
    Plan NewPlan() const
    {
        Plan plan;
        plan.bLength = b;
        plan.sLength = s;
        plan.hLength = h;
        plan.originalHLength = valid;
        return plan;
    }

    uint32_t b, s, h, valid;
};

inline float Inverse(uint32_t count) { return count == 0 ? 0 : 1 / static_cast<float>(count); }

inline uint32_t Padded(uint32_t count, uint32_t size)
{
    return static_cast<uint32_t>(scratch::Aligned(count, StatisticLanes(size)));
}

inline scratch::Need NormNeed(uint32_t columns, uint32_t size)
{
    return scratch::RowBatch(Padded(columns, size), scratch::NormTiles(size));
}

// The fields that several of the structs share. Returns the rows of one round.
template <typename Plan>
uint32_t PlanRounds(Plan& plan, uint32_t rows, uint32_t columns, uint32_t size, uint32_t bytes)
{
    const uint32_t round = NormNeed(columns, size).Fit(bytes, rows);
    plan.inputXSize = rows * columns;
    plan.meanVarSize = rows;
    plan.numberOfTmpBuf = scratch::NormTiles(size);
    plan.tmpBufSize = bytes / sizeof(float);
    plan.oneTmpSize = plan.inputRoundSize = round * columns;
    plan.loopRound = rows / round;
    plan.meanVarRoundSize = round;
    plan.meanVarTailSize = rows % round;
    plan.meanVarTailPos = rows - plan.meanVarTailSize;
    plan.inputTailSize = plan.meanVarTailSize * columns;
    plan.inputTailPos = plan.meanVarTailPos * columns;
    return round;
}

template <typename Plan>
Plan PlanLayerNorm(const NormShape& shape, uint32_t size, uint32_t bytes)
{
    Plan plan = shape.NewPlan<Plan>();
    plan.bsCurLength = PlanRounds(plan, shape.Rows(), shape.h, size, bytes);
    plan.bshCurLength = plan.inputRoundSize;
    plan.lastDimValueBack = Inverse(shape.valid);
    return plan;
}

// The elements of one group, with each channel padded.
inline uint32_t GroupLength(const ge::Shape& shape, uint32_t size, uint32_t groups)
{
    return groups == 0 ? 0 : Extent(shape, 1) / groups * Padded(Extent(shape, 2) * Extent(shape, 3), size);
}

}  // namespace glasscore

namespace AscendC {

inline void GetLayerNormMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                                      uint32_t& maxValue, uint32_t& minValue)
{
    const glasscore::NormShape shape(srcShape);
    glasscore::ReportSizes(glasscore::NormNeed(shape.h, typeSize), 1, shape.Rows(), maxValue, minValue);
}

template <typename Tiling>
void GetLayerNormNDTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool /*isReuseSource*/, Tiling& to)
{
    const glasscore::NormShape shape(srcShape);
    glasscore::Deliver(glasscore::PlanLayerNorm<tiling::LayerNormTiling>(shape, typeSize, stackBufferSize), to);
}

template <typename Tiling>
void GetLayerNormNDTillingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                               bool isReuseSource, Tiling& to)
{
    GetLayerNormNDTilingInfo(srcShape, stackBufferSize, typeSize, isReuseSource, to);
}

inline void GetLayerNormMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                                      bool /*isComputeRstd*/, bool /*isOnlyOutput*/, uint32_t& maxValue,
                                      uint32_t& minValue)
{
    const glasscore::RowShape shape(srcShape);
    glasscore::ReportSizes(glasscore::NormNeed(shape.columns, typeSize), 1, shape.rows, maxValue, minValue);
}

template <typename Tiling>
void GetLayerNormNDTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool /*isReuseSource*/, bool /*isComputeRstd*/, Tiling& to)
{
    const glasscore::RowShape shape(srcShape);
    tiling::LayerNormSeparateTiling plan;
    plan.aLength = shape.rows;
    plan.rLength = shape.columns;
    plan.aCurLength =
        glasscore::PlanRounds(plan, shape.rows, glasscore::Padded(shape.columns, typeSize), typeSize, stackBufferSize);
    plan.arCurLength = plan.inputRoundSize;
    plan.rValueBack = glasscore::Inverse(shape.columns);
    glasscore::Deliver(plan, to);
}

inline void GetNormalizeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t /*typeSizeU*/, uint32_t typeSizeT,
                                      bool isReuseSource, bool isComputeRstd, bool isOnlyOutput, uint32_t& maxValue,
                                      uint32_t& minValue)
{
    GetLayerNormMaxMinTmpSize(srcShape, typeSizeT, isReuseSource, isComputeRstd, isOnlyOutput, maxValue, minValue);
}

inline bool GetDeepNormMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource,
                                     bool isBasicBlock, uint32_t& maxValue, uint32_t& minValue)
{
    GetLayerNormMaxMinTmpSize(srcShape, typeSize, isReuseSource, maxValue, minValue);
    return glasscore::NormShape(srcShape).Allows(isBasicBlock);
}

template <typename Tiling>
bool GetDeepNormTilingInfo(const ge::Shape& srcShape, const ge::Shape& originSrcShape, uint32_t stackBufferSize,
                           uint32_t typeSize, bool /*isReuseSource*/, bool isBasicBlock, Tiling& to)
{
    glasscore::NormShape shape(srcShape);
    shape.valid = glasscore::Extent(originSrcShape, 2);
    glasscore::Deliver(glasscore::PlanLayerNorm<tiling::DeepNormTiling>(shape, typeSize, stackBufferSize), to);
    return shape.Allows(isBasicBlock) && stackBufferSize >= glasscore::NormNeed(shape.h, typeSize).For(1);
}

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                    uint32_t& minValue, bool isBasicBlock = false)
{
    return GetDeepNormMaxMinTmpSize(srcShape, typeSize, false, isBasicBlock, maxValue, minValue);
}

template <typename Tiling>
bool GetRmsNormTilingInfo(const ge::Shape& srcShape, const ge::Shape& originSrcShape, uint32_t stackBufferByteSize,
                          uint32_t typeSize, Tiling& to, bool isBasicBlock = false)
{
    glasscore::NormShape shape(srcShape);
    shape.valid = glasscore::Extent(originSrcShape, 2);
    const glasscore::scratch::Need need = glasscore::NormNeed(shape.h, typeSize);
    auto plan = shape.NewPlan<tiling::RmsNormTiling>();
    plan.reciprocalOfHLength = glasscore::Inverse(shape.valid);
    plan.mainBsLength = need.Fit(stackBufferByteSize, shape.Rows());
    plan.mainBsLengthAlign = glasscore::Padded(plan.mainBsLength, sizeof(float));
    plan.mainBshLength = plan.mainBsLength * shape.h;
    plan.loopRound = shape.Rows() / plan.mainBsLength;
    plan.inputTailPos = plan.loopRound * plan.mainBshLength;
    plan.tailBsLength = shape.Rows() % plan.mainBsLength;
    plan.tailBshLength = plan.tailBsLength * shape.h;
    glasscore::Deliver(plan, to);
    return shape.Allows(isBasicBlock) && stackBufferByteSize >= need.For(1);
}

inline bool GetBatchNormMaxMinTmpSize(const ge::Shape& srcShape, const ge::Shape& originSrcShape, uint32_t typeSize,
                                      bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue,
                                      bool isBasicBlock = false)
{
    const uint32_t rows = glasscore::Extent(originSrcShape, 0), unit = glasscore::StatisticLanes(typeSize);
    const uint32_t columns = glasscore::Extent(srcShape, 1) * glasscore::Extent(srcShape, 2);
    glasscore::ReportSizes(glasscore::scratch::BatchNorm(rows, typeSize), unit, columns, maxValue, minValue);
    return rows != 0 && columns != 0 && columns % unit == 0 &&
           (!isBasicBlock || glasscore::IsBasicBlock(rows, columns));
}

template <typename Tiling>
bool GetBatchNormNDTilingInfo(const ge::Shape& srcShape, const ge::Shape& originSrcShape, uint32_t stackBufferByteSize,
                              uint32_t typeSize, bool isReuseSource, Tiling& to, bool isBasicBlock = false)
{
    const uint32_t rows = glasscore::Extent(originSrcShape, 0), unit = glasscore::StatisticLanes(typeSize);
    const uint32_t columns = glasscore::Extent(srcShape, 1) * glasscore::Extent(srcShape, 2);
    const uint32_t fitting = glasscore::scratch::BatchNorm(rows, typeSize).Fit(stackBufferByteSize, columns);
    tiling::BatchNormTiling plan;
    plan.originalBLength = rows;
    plan.meanVarSize = columns;
    plan.tmpBufSize = stackBufferByteSize / sizeof(float);
    plan.shCurLength = fitting < unit ? unit : fitting / unit * unit;
    plan.bshCurLength = plan.oneTmpSize = rows * plan.shCurLength;
    plan.loopRound = columns / plan.shCurLength;
    plan.meanVarTailSize = columns % plan.shCurLength;
    plan.meanVarTailPos = plan.inputTailPos = columns - plan.meanVarTailSize;
    plan.inputTailSize = rows * plan.meanVarTailSize;
    plan.firstDimValueBack = glasscore::Inverse(rows);
    glasscore::Deliver(plan, to);

    uint32_t most = 0, least = 0;
    return GetBatchNormMaxMinTmpSize(srcShape, originSrcShape, typeSize, isReuseSource, most, least, isBasicBlock) &&
           stackBufferByteSize >= least;
}

inline void GetGroupNormMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                                      uint32_t groupNum, uint32_t& maxValue, uint32_t& minValue)
{
    glasscore::ReportSizes(glasscore::NormNeed(glasscore::GroupLength(srcShape, typeSize, groupNum), typeSize), 1,
                           uint64_t{glasscore::Extent(srcShape, 0)} * groupNum, maxValue, minValue);
}

template <typename Tiling>
void GetGroupNormNDTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool /*isReuseSource*/, uint32_t groupNum, Tiling& to)
{
    tiling::GroupNormTiling plan;
    plan.n = glasscore::Extent(srcShape, 0);
    plan.c = glasscore::Extent(srcShape, 1);
    plan.hw = glasscore::Extent(srcShape, 2) * glasscore::Extent(srcShape, 3);
    plan.g = groupNum;
    plan.d = groupNum == 0 ? 0 : plan.c / groupNum;
    plan.hwAlignSize = glasscore::Padded(plan.hw, typeSize);
    plan.dhwAlignSize = glasscore::GroupLength(srcShape, typeSize, groupNum);
    plan.bsCurLength = glasscore::PlanRounds(plan, plan.n * groupNum, plan.dhwAlignSize, typeSize, stackBufferSize);
    plan.bshCurLength = plan.inputRoundSize;
    plan.factor = glasscore::Inverse(plan.d * plan.hw);
    glasscore::Deliver(plan, to);
}

inline void GetLayerNormGradMaxMinTmpSize(const ge::Shape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                          uint32_t& maxValue, uint32_t& minValue)
{
    namespace scratch = glasscore::scratch;
    const glasscore::NormShape shape(srcShape);
    glasscore::ReportSizes(scratch::RowBatch(shape.h, scratch::kLayerNormGradTiles), 1, shape.Rows(), maxValue,
                           minValue);
}

template <typename Tiling>
void GetLayerNormGradNDTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t /*typeSize*/,
                                  bool /*isReuseSource*/, Tiling& to)
{
    namespace scratch = glasscore::scratch;
    const glasscore::NormShape shape(srcShape);
    auto plan = shape.NewPlan<tiling::LayerNormGradTiling>();
    plan.stackBufferSize = stackBufferSize;
    plan.nohCalSize = scratch::RowBatch(shape.h, scratch::kLayerNormGradTiles).Fit(stackBufferSize, shape.Rows());
    plan.oneCalSize = plan.nohCalSize * shape.h;
    plan.loopNum = shape.Rows() / plan.nohCalSize;
    plan.nohTailSize = shape.Rows() % plan.nohCalSize;
    plan.tailSize = plan.nohTailSize * shape.h;
    glasscore::Deliver(plan, to);
}

inline void GetLayerNormGradBetaMaxMinTmpSize(const ge::Shape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                              uint32_t& maxValue, uint32_t& minValue)
{
    const glasscore::NormShape shape(srcShape);
    glasscore::ReportSizes(glasscore::scratch::LayerNormGradBeta(shape.h), 1, shape.Rows(), maxValue, minValue);
}

template <typename Tiling>
void GetLayerNormGradBetaNDTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t /*typeSize*/,
                                      bool /*isReuseSource*/, Tiling& to)
{
    const glasscore::NormShape shape(srcShape);
    auto plan = shape.NewPlan<tiling::LayerNormGradBetaTiling>();
    plan.stackBufferSize = stackBufferSize;
    plan.bsLength = shape.Rows();
    plan.bshLength = shape.Rows() * shape.h;
    plan.bsCurLength = glasscore::scratch::LayerNormGradBeta(shape.h).Fit(stackBufferSize, shape.Rows());
    plan.bshCurLength = plan.oneCalSize = plan.bsCurLength * shape.h;
    plan.loopRound = shape.Rows() / plan.bsCurLength;
    plan.bsTailSize = shape.Rows() % plan.bsCurLength;
    plan.inputTailSize = plan.bsTailSize * shape.h;
    plan.inputTailPos = plan.bshLength - plan.inputTailSize;
    glasscore::Deliver(plan, to);
}

inline void GetWelfordUpdateMaxMinTmpSize(const ge::Shape& srcShape, uint32_t /*typeSizeT*/, uint32_t /*typeSizeU*/,
                                          bool /*isReuseSource*/, bool /*isInplace*/, uint32_t& maxValue,
                                          uint32_t& minValue)
{
    const uint32_t length = glasscore::Padded(glasscore::RowShape(srcShape).columns, 2);
    glasscore::ReportSizes(glasscore::scratch::WelfordUpdate(), glasscore::scratch::Least(length, 64), length, maxValue,
                           minValue);
}

inline void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                            uint32_t& maxValue, uint32_t& minValue)
{
    namespace scratch = glasscore::scratch;
    glasscore::ReportSizes(scratch::RowBatch(glasscore::RowShape(srcShape).columns, scratch::kWelfordFinalizeTiles), 1,
                           1, maxValue, minValue);
}

}  // namespace AscendC
