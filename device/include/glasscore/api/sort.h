// The sorting instructions.
#pragma once

#include "glasscore/abi/sort.h"
#include "glasscore/api/tensor.h"

namespace AscendC {

using glasscore::MrgSort4Info;
inline constexpr uint32_t MRG_SORT_ELEMENT_LEN = glasscore::kMergeLists;

template <typename T>
struct MrgSortSrcList {
    MrgSortSrcList() = default;
    MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                   const LocalTensor<T>& fourth)
        : src1(first), src2(second), src3(third), src4(fourth)
    {
    }

    glasscore::MergeLists Ref() const { return {{src1.Ref(), src2.Ref(), src3.Ref(), src4.Ref()}}; }

    LocalTensor<T> src1;
    LocalTensor<T> src2;
    LocalTensor<T> src3;
    LocalTensor<T> src4;
};

template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<uint32_t>& src1,
            int32_t repeatTime, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Sort32", PrimT<T>);
    glasscore::rt::Sort32(dst.Ref(), src0.Ref(), src1.Ref(), repeatTime, site);
}

template <typename T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("MrgSort", PrimT<T>);
    glasscore::rt::Merge(glasscore::SortRecord::Scored, dst.Ref(), src.Ref(), params, site);
}

template <typename T>
void RpSort16(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("RpSort16", PrimT<T>);
    glasscore::rt::SortProposals(dst.Ref(), src.Ref(), repeatTime, site);
}

template <typename T>
void MrgSort4(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("MrgSort4", PrimT<T>);
    glasscore::rt::Merge(glasscore::SortRecord::Proposal, dst.Ref(), src.Ref(), params, site);
}

template <typename T = void>
void GetMrgSortResult(uint16_t& mrgSortList1, uint16_t& mrgSortList2, uint16_t& mrgSortList3, uint16_t& mrgSortList4,
                      GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("GetMrgSortResult", T);
    const glasscore::MergeCounts counts = glasscore::rt::LastMerge(site);
    mrgSortList1 = counts.taken[0];
    mrgSortList2 = counts.taken[1];
    mrgSortList3 = counts.taken[2];
    mrgSortList4 = counts.taken[3];
}

template <typename T>
void ProposalConcat(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t modeNumber,
                    GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ProposalConcat", PrimT<T>);
    glasscore::rt::FillProposalField(dst.Ref(), src.Ref(), repeatTime, modeNumber, site);
}

template <typename T>
void ProposalExtract(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t modeNumber,
                     GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ProposalExtract", PrimT<T>);
    glasscore::rt::TakeProposalField(dst.Ref(), src.Ref(), repeatTime, modeNumber, site);
}

}  // namespace AscendC
