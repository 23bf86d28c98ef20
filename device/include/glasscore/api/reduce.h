// Reductions of a whole tensor, and of each repeat, block or pair.
#pragma once

#include "glasscore/abi/reduce.h"
#include "glasscore/api/tensor.h"

namespace glasscore {

// A whole-tensor reduction has no 8-bit limit on its repeats; no UB could hold the work tensor for this many.
constexpr Field TensorRepeats(int32_t repeats) { return {repeats, 17}; }

template <typename T>
T FromRegister(uint32_t bits)
{
    using Bits = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
    return __builtin_bit_cast(T, static_cast<Bits>(bits));
}

}  // namespace glasscore

namespace AscendC {

using glasscore::ReduceOrder;
using glasscore::ReduceType;

template <typename T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               int32_t count, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceSum", PrimT<T>);
    glasscore::rt::ReduceTensor(glasscore::Counted("ReduceSum", site, count, isSetMask), ReduceType::SUM, dst.Ref(),
                                src.Ref(), sharedTmpBuffer.Ref(), 8, false);
}

template <typename T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               glasscore::Mask mask, int32_t repeatTime, int32_t srcRepStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceSum", PrimT<T>);
    glasscore::rt::ReduceTensor(glasscore::Repeated("ReduceSum", site, mask, glasscore::TensorRepeats(repeatTime)),
                                ReduceType::SUM, dst.Ref(), src.Ref(), sharedTmpBuffer.Ref(), srcRepStride, false);
}

template <typename T>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               int32_t count, bool calIndex = false, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceMax", PrimT<T>);
    glasscore::rt::ReduceTensor(glasscore::Counted("ReduceMax", site, count), ReduceType::MAX, dst.Ref(), src.Ref(),
                                sharedTmpBuffer.Ref(), 8, calIndex);
}

template <typename T>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               glasscore::Mask mask, int32_t repeatTime, int32_t srcRepStride, bool calIndex = false, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceMax", PrimT<T>);
    glasscore::rt::ReduceTensor(glasscore::Repeated("ReduceMax", site, mask, glasscore::TensorRepeats(repeatTime)),
                                ReduceType::MAX, dst.Ref(), src.Ref(), sharedTmpBuffer.Ref(), srcRepStride, calIndex);
}

template <typename T>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               int32_t count, bool calIndex = false, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceMin", PrimT<T>);
    glasscore::rt::ReduceTensor(glasscore::Counted("ReduceMin", site, count), ReduceType::MIN, dst.Ref(), src.Ref(),
                                sharedTmpBuffer.Ref(), 8, calIndex);
}

template <typename T>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               glasscore::Mask mask, int32_t repeatTime, int32_t srcRepStride, bool calIndex = false, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceMin", PrimT<T>);
    glasscore::rt::ReduceTensor(glasscore::Repeated("ReduceMin", site, mask, glasscore::TensorRepeats(repeatTime)),
                                ReduceType::MIN, dst.Ref(), src.Ref(), sharedTmpBuffer.Ref(), srcRepStride, calIndex);
}

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, glasscore::Mask mask, int32_t repeatTime,
                  int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceRepeat", PrimT<T>);
    static_assert(std::is_same_v<PrimT<T>, PrimT<U>>, "ReduceRepeat needs dst and src of one type");
    glasscore::rt::ReduceGroups(
        glasscore::Repeated("ReduceRepeat", site, mask, {repeatTime, 8}, isSetMask), dst.Ref(), src.Ref(),
        {glasscore::ReduceGroup::Repeat, reduceType, dstRepStride, srcBlkStride, srcRepStride, order});
}

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, glasscore::Mask mask, int32_t repeatTime,
                     int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceDataBlock", PrimT<T>);
    static_assert(std::is_same_v<PrimT<T>, PrimT<U>>, "ReduceDataBlock needs dst and src of one type");
    glasscore::rt::ReduceGroups(glasscore::Repeated("ReduceDataBlock", site, mask, {repeatTime, 8}, isSetMask),
                                dst.Ref(), src.Ref(),
                                {glasscore::ReduceGroup::Block, reduceType, dstRepStride, srcBlkStride, srcRepStride});
}

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, glasscore::Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReducePairElem", PrimT<T>);
    static_assert(std::is_same_v<PrimT<T>, PrimT<U>>, "ReducePairElem needs dst and src of one type");
    static_assert(reduceType == ReduceType::SUM, "ReducePairElem takes only ReduceType::SUM");
    glasscore::rt::ReduceGroups(glasscore::Repeated("ReducePairElem", site, mask, {repeatTime, 8}, isSetMask),
                                dst.Ref(), src.Ref(),
                                {glasscore::ReduceGroup::Pair, reduceType, dstRepStride, srcBlkStride, srcRepStride});
}

template <typename T>
T GetReduceRepeatSumSpr(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("GetReduceRepeatSumSpr", T);
    return glasscore::FromRegister<T>(glasscore::rt::AccumulatedSum(glasscore::kTypeOf<T>, site));
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& maxMinValue, T& maxMinIndex, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("GetReduceRepeatMaxMinSpr.index", T);
    const auto last = glasscore::rt::LastExtreme(glasscore::kTypeOf<T>, site);
    maxMinValue = glasscore::FromRegister<T>(last.value);
    maxMinIndex = glasscore::FromRegister<T>(last.index);
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& maxMinValue, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("GetReduceRepeatMaxMinSpr.value", T);
    maxMinValue = glasscore::FromRegister<T>(glasscore::rt::LastExtreme(glasscore::kTypeOf<T>, site).value);
}

// The CANN 8 spellings. Those for blocks and pairs take the repeats before the mask.

template <typename T, bool isSetMask = true>
void WholeReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceRepeat", PrimT<T>);
    glasscore::rt::ReduceGroups(
        glasscore::Repeated("WholeReduceSum", site, mask, {repeatTime, 8}, isSetMask), dst.Ref(), src.Ref(),
        {glasscore::ReduceGroup::Repeat, ReduceType::SUM, dstRepStride, srcBlkStride, srcRepStride});
}

template <typename T, bool isSetMask = true>
void WholeReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                    ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceRepeat", PrimT<T>);
    glasscore::rt::ReduceGroups(
        glasscore::Repeated("WholeReduceMax", site, mask, {repeatTime, 8}, isSetMask), dst.Ref(), src.Ref(),
        {glasscore::ReduceGroup::Repeat, ReduceType::MAX, dstRepStride, srcBlkStride, srcRepStride, order});
}

template <typename T, bool isSetMask = true>
void WholeReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::Mask mask, int32_t repeatTime,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                    ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceRepeat", PrimT<T>);
    glasscore::rt::ReduceGroups(
        glasscore::Repeated("WholeReduceMin", site, mask, {repeatTime, 8}, isSetMask), dst.Ref(), src.Ref(),
        {glasscore::ReduceGroup::Repeat, ReduceType::MIN, dstRepStride, srcBlkStride, srcRepStride, order});
}

template <typename T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t mask,
                     int32_t /*dstBlkStride*/, int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride,
                     GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("RepeatReduceSum", PrimT<T>);
    glasscore::rt::ReduceGroups(
        glasscore::Repeated("RepeatReduceSum", site, mask, {repeatTime, 8}, isSetMask), dst.Ref(), src.Ref(),
        {glasscore::ReduceGroup::Repeat, ReduceType::SUM, dstRepStride, srcBlkStride, srcRepStride});
}

template <typename T, bool isSetMask = true>
void BlockReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, glasscore::Mask mask,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceDataBlock", PrimT<T>);
    glasscore::rt::ReduceGroups(
        glasscore::Repeated("BlockReduceSum", site, mask, {repeatTime, 8}, isSetMask), dst.Ref(), src.Ref(),
        {glasscore::ReduceGroup::Block, ReduceType::SUM, dstRepStride, srcBlkStride, srcRepStride});
}

template <typename T, bool isSetMask = true>
void BlockReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, glasscore::Mask mask,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceDataBlock", PrimT<T>);
    glasscore::rt::ReduceGroups(
        glasscore::Repeated("BlockReduceMax", site, mask, {repeatTime, 8}, isSetMask), dst.Ref(), src.Ref(),
        {glasscore::ReduceGroup::Block, ReduceType::MAX, dstRepStride, srcBlkStride, srcRepStride});
}

template <typename T, bool isSetMask = true>
void BlockReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, glasscore::Mask mask,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReduceDataBlock", PrimT<T>);
    glasscore::rt::ReduceGroups(
        glasscore::Repeated("BlockReduceMin", site, mask, {repeatTime, 8}, isSetMask), dst.Ref(), src.Ref(),
        {glasscore::ReduceGroup::Block, ReduceType::MIN, dstRepStride, srcBlkStride, srcRepStride});
}

template <typename T, bool isSetMask = true>
void PairReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, glasscore::Mask mask,
                   int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReducePairElem", PrimT<T>);
    glasscore::rt::ReduceGroups(
        glasscore::Repeated("PairReduceSum", site, mask, {repeatTime, 8}, isSetMask), dst.Ref(), src.Ref(),
        {glasscore::ReduceGroup::Pair, ReduceType::SUM, dstRepStride, srcBlkStride, srcRepStride});
}

template <typename T>
T GetAccVal(GLASSCORE_SITE)
{
    return GetReduceRepeatSumSpr<T>(site);
}

template <typename T>
void GetReduceMaxMinCount(T& maxMinValue, T& maxMinIndex, GLASSCORE_SITE)
{
    GetReduceRepeatMaxMinSpr(maxMinValue, maxMinIndex, site);
}

template <typename T>
void GetReduceMaxMinCount(T& maxMinValue, GLASSCORE_SITE)
{
    GetReduceRepeatMaxMinSpr(maxMinValue, site);
}

}  // namespace AscendC
