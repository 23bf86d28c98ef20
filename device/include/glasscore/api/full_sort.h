// Concat, Sort, Extract, the high-level MrgSort, and TopK.
#pragma once

#include "glasscore/abi/full_sort.h"
#include "glasscore/api/shared_tmp.h"
#include "glasscore/api/sort.h"
#include "glasscore/tiling/row_names.h"
#include "glasscore/tiling/row_scratch.h"

namespace glasscore {

inline constexpr bool kSortsProposals = !kOnChip<HashName("Sort32"), float>;

}  // namespace glasscore

namespace AscendC {

using glasscore::TopKInfo;

// In elements of T, as the manual's example uses it.
template <typename T>
constexpr uint32_t GetSortLen(uint32_t elemCount)
{
    return static_cast<uint32_t>(elemCount * glasscore::scratch::RecordBytes(glasscore::kSortsProposals, sizeof(T)) /
                                 sizeof(T));
}

template <typename T>
constexpr uint32_t GetSortOffset(uint32_t elemOffset)
{
    return GetSortLen<T>(elemOffset);
}

template <typename T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& tmp, int32_t repeatTime,
            GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Sort", T);
    concat = LocalTensor<T>(glasscore::rt::ConcatForSort(src.Ref(), tmp.Ref(), repeatTime, site));
}

template <typename T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat, const LocalTensor<uint32_t>& index,
          const LocalTensor<T>& tmp, int32_t repeatTime, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Sort", T);
    glasscore::rt::Sort(dst.Ref(), concat.Ref(), index.Ref(), tmp.Ref(), repeatTime, isFullSort, site);
}

template <typename T, bool isReuseSource = false, typename... Rest, std::enable_if_t<(sizeof...(Rest) < 4), int> = 0>
void Sort(const LocalTensor<T>& /*dst*/, const Rest&... /*rest*/)
{
    GLASSCORE_UNSUPPORTED("the Ascend 950's Sort, which takes an element count", T);
}

template <typename T>
void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& sorted,
             int32_t repeatTime, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Sort", T);
    glasscore::rt::ExtractSorted(dstValue.Ref(), dstIndex.Ref(), sorted.Ref(), repeatTime, site);
}

template <typename T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList, const uint16_t elementCountList[4],
             uint32_t sortedNum[4], glasscore::Narrow<uint16_t> validBit, int32_t repeatTime, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Sort", T);
    constexpr auto record =
        glasscore::kSortsProposals ? glasscore::SortRecord::Proposal : glasscore::SortRecord::Scored;
    glasscore::rt::Merge(record, dst.Ref(), sortList.Ref(),
                         {elementCountList, isExhaustedSuspension, validBit, repeatTime}, site);
    if constexpr (isExhaustedSuspension) {
        const glasscore::MergeCounts counts = glasscore::rt::LastMerge(site);
        for (uint32_t list = 0; list < glasscore::kMergeLists; list++) sortedNum[list] = counts.taken[list];
    }
}

template <typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, glasscore::SharedTmp sharedTmpBuffer,
          int32_t k, const TopkTiling& tiling, const TopKInfo& topKInfo, bool isLargest = true, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("TopK", T);
    glasscore::rt::TopK({dstValue.Ref(), dstIndex.Ref(), src.Ref(), srcIndex.Ref(), finish.Ref()}, topKInfo,
                        {k, isLargest, isInitIndex, isHasfinish, topkMode == TopKMode::TOPK_NSMALL}, tiling,
                        sharedTmpBuffer, site);
}

template <typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, int32_t k, const TopkTiling& tiling,
          const TopKInfo& topKInfo, bool isLargest = true, GLASSCORE_SITE)
{
    AscendC::TopK<T, isInitIndex, isHasfinish, isReuseSrc, topkMode>(
        dstValue, dstIndex, src, srcIndex, finish, glasscore::SharedTmp(), k, tiling, topKInfo, isLargest, site);
}

}  // namespace AscendC
