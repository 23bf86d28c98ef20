// Names from 2023, when Ascend C was called TIK C++, that samples and tutorials still use.
#pragma once

#include "glasscore/api/sort.h"
#include "glasscore/api/system.h"

// Makes an address of a number, as in `(__ubuf__ uint8_t*)get_imm(0)`.
constexpr uint64_t get_imm(uint64_t value) { return value; }

// Not an alias, since kernels add to it.
namespace tik2 {

using namespace ::AscendC;

// Where this block's share of an array starts.
template <typename T>
uint8_t* ParamOffset(uint8_t* array, uint64_t elementsPerBlock, GLASSCORE_SITE)
{
    return array + glasscore::ReadBlockIndex(site) * elementsPerBlock * sizeof(T);
}

template <typename T>
void Concat(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t modeNumber,
            GLASSCORE_SITE)
{
    ProposalConcat(dst, src, repeatTime, modeNumber, site);
}

template <typename T>
void Extract(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t modeNumber,
             GLASSCORE_SITE)
{
    ProposalExtract(dst, src, repeatTime, modeNumber, site);
}

}  // namespace tik2
