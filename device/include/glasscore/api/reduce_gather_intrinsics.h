// The compiler's own reduction and gather instructions, on __ubuf__ pointers. They use the mask registers as set.
#pragma once

#include "glasscore/abi/gather.h"
#include "glasscore/abi/reduce.h"
#include "glasscore/api/vector_intrinsics.h"

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

namespace glasscore::raw {

template <typename T>
Local Tensor(const T* pointer, Site site)
{
    return rt::LocalAt(pointer, kTypeOf<T>, site);
}

template <typename T>
void Reduce(const char* api, T* dst, const T* src, Byte repeat, const GroupReduce& how, Site site)
{
    GLASSCORE_ON_CHIP("vcadd", T);
    rt::ReduceGroups(Call(api, site, repeat), Tensor(dst, site), Tensor(src, site), how);
}

}  // namespace glasscore::raw

template <typename T>
void vcadd(T* dst, const T* src, glasscore::raw::Byte repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
           int64_t srcRepeatStride, bool mode, GLASSCORE_SITE)
{
    if (mode) {
        return glasscore::rt::Accumulate(
            glasscore::raw::Call("vcadd", site, repeat),
            {glasscore::raw::Tensor(src, site), {srcBlockStride, 16}, {srcRepeatStride, 16}});
    }
    glasscore::raw::Reduce(
        "vcadd", dst, src, repeat,
        {glasscore::ReduceGroup::Repeat, glasscore::ReduceType::SUM, dstRepeatStride, srcBlockStride, srcRepeatStride},
        site);
}

template <typename T>
void vcmax(T* dst, const T* src, glasscore::raw::Byte repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
           int64_t srcRepeatStride, Order_t order, GLASSCORE_SITE)
{
    glasscore::raw::Reduce("vcmax", dst, src, repeat,
                           {glasscore::ReduceGroup::Repeat, glasscore::ReduceType::MAX, dstRepeatStride, srcBlockStride,
                            srcRepeatStride, static_cast<glasscore::ReduceOrder>(order)},
                           site);
}

template <typename T>
void vcmin(T* dst, const T* src, glasscore::raw::Byte repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
           int64_t srcRepeatStride, Order_t order, GLASSCORE_SITE)
{
    glasscore::raw::Reduce("vcmin", dst, src, repeat,
                           {glasscore::ReduceGroup::Repeat, glasscore::ReduceType::MIN, dstRepeatStride, srcBlockStride,
                            srcRepeatStride, static_cast<glasscore::ReduceOrder>(order)},
                           site);
}

template <typename T>
void vcgadd(T* dst, const T* src, glasscore::raw::Byte repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
            int64_t srcRepeatStride, GLASSCORE_SITE)
{
    glasscore::raw::Reduce(
        "vcgadd", dst, src, repeat,
        {glasscore::ReduceGroup::Block, glasscore::ReduceType::SUM, dstRepeatStride, srcBlockStride, srcRepeatStride},
        site);
}

template <typename T>
void vcgmax(T* dst, const T* src, glasscore::raw::Byte repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
            int64_t srcRepeatStride, GLASSCORE_SITE)
{
    glasscore::raw::Reduce(
        "vcgmax", dst, src, repeat,
        {glasscore::ReduceGroup::Block, glasscore::ReduceType::MAX, dstRepeatStride, srcBlockStride, srcRepeatStride},
        site);
}

template <typename T>
void vcgmin(T* dst, const T* src, glasscore::raw::Byte repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
            int64_t srcRepeatStride, GLASSCORE_SITE)
{
    glasscore::raw::Reduce(
        "vcgmin", dst, src, repeat,
        {glasscore::ReduceGroup::Block, glasscore::ReduceType::MIN, dstRepeatStride, srcBlockStride, srcRepeatStride},
        site);
}

template <typename T>
void vcpadd(T* dst, const T* src, glasscore::raw::Byte repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
            int64_t srcRepeatStride, GLASSCORE_SITE)
{
    glasscore::raw::Reduce(
        "vcpadd", dst, src, repeat,
        {glasscore::ReduceGroup::Pair, glasscore::ReduceType::SUM, dstRepeatStride, srcBlockStride, srcRepeatStride},
        site);
}

template <typename T = void>
int64_t get_acc_val(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("get_acc_val", T);
    return glasscore::rt::AccumulatedSum(glasscore::DType::Other, site);
}

template <typename T>
void vbrcb(T* dst, const T* src, glasscore::raw::Word dstBlockStride, glasscore::raw::Word dstRepeatStride,
           glasscore::raw::Byte repeat, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("vbrcb", T);
    glasscore::rt::SpreadToBlocks("vbrcb", {glasscore::raw::Tensor(dst, site), dstBlockStride, dstRepeatStride},
                                  glasscore::raw::Tensor(src, site), repeat, site);
}

template <typename T>
void vgather(T* dst, const uint32_t* src, uint32_t offsetAddr, int64_t dstRepeatStride, glasscore::raw::Byte repeat,
             GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("vgather", T);
    glasscore::rt::GatherElements(
        glasscore::raw::Call("vgather", site, repeat),
        {glasscore::raw::Tensor(dst, site), {1, 8}, {dstRepeatStride, 12}},
        glasscore::rt::TableAt(offsetAddr, glasscore::kTypeOf<T>, glasscore::raw::Tensor(src, site), site));
}

template <typename T>
void vgatherb(T* dst, const uint32_t* src, uint32_t offsetAddr, int64_t dstRepeatStride,
              glasscore::raw::Byte dstBlockStride, glasscore::raw::Byte repeat, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("vgather", T);
    glasscore::rt::GatherBlocks(
        "vgatherb", {glasscore::raw::Tensor(dst, site), dstBlockStride, {dstRepeatStride, 12}},
        glasscore::rt::TableAt(offsetAddr, glasscore::kTypeOf<T>, glasscore::raw::Tensor(src, site), site), repeat,
        site);
}

// With a built-in pattern src1 is not read, and may be null.
template <typename T>
void vreducev2(T* dst, const T* src0, const void* src1, glasscore::raw::Word repeat,
               glasscore::raw::Byte src0BlockStride, glasscore::raw::Byte patternMode,
               glasscore::raw::Word src0RepeatStride, glasscore::raw::Byte src1RepeatStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("vreducev2", T);
    glasscore::KeepPattern pattern{patternMode.given != 0, patternMode.given, {}};
    if (!pattern.builtIn) pattern.bits = glasscore::raw::Tensor(static_cast<const T*>(src1), site);
    glasscore::rt::KeepByPattern(glasscore::raw::Tensor(dst, site), glasscore::raw::Tensor(src0, site), pattern,
                                 {src0BlockStride, repeat, src0RepeatStride, src1RepeatStride}, site);
}

inline int64_t get_rsvd_cnt(GLASSCORE_SITE) { return static_cast<int64_t>(glasscore::rt::KeptCount(site)); }
