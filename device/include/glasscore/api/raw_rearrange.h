// The compiler's own reduction and gather instructions, on __ubuf__ pointers. They use the mask registers as set.
#pragma once

#include "glasscore/abi/core.h"
#include "glasscore/abi/gather.h"
#include "glasscore/abi/reduce.h"
#include "glasscore/api/half.h"

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

namespace glasscore {

template <typename T>
Local TensorOfPointer(const T* pointer, Site site)
{
    return rt::LocalAt(pointer, kTypeOf<T>, site);
}

template <typename T>
void ReduceRaw(const char* api, T* dst, const T* src, Narrow<uint8_t> repeat, const GroupReduce& how, Site site)
{
    GLASSCORE_ON_CHIP("vcadd", T);
    rt::ReduceGroups(Repeated(api, site, 0, repeat, false), TensorOfPointer(dst, site), TensorOfPointer(src, site),
                     how);
}

}  // namespace glasscore

template <typename T>
void vcadd(T* dst, const T* src, glasscore::Narrow<uint8_t> repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
           int64_t srcRepeatStride, bool mode, GLASSCORE_SITE)
{
    if (mode) {
        return glasscore::rt::Accumulate(
            glasscore::Repeated("vcadd", site, 0, repeat, false),
            {glasscore::TensorOfPointer(src, site), {srcBlockStride, 16}, {srcRepeatStride, 16}});
    }
    glasscore::ReduceRaw(
        "vcadd", dst, src, repeat,
        {glasscore::ReduceGroup::Repeat, glasscore::ReduceType::SUM, dstRepeatStride, srcBlockStride, srcRepeatStride},
        site);
}

template <typename T>
void vcmax(T* dst, const T* src, glasscore::Narrow<uint8_t> repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
           int64_t srcRepeatStride, Order_t order, GLASSCORE_SITE)
{
    glasscore::ReduceRaw("vcmax", dst, src, repeat,
                         {glasscore::ReduceGroup::Repeat, glasscore::ReduceType::MAX, dstRepeatStride, srcBlockStride,
                          srcRepeatStride, static_cast<glasscore::ReduceOrder>(order)},
                         site);
}

template <typename T>
void vcmin(T* dst, const T* src, glasscore::Narrow<uint8_t> repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
           int64_t srcRepeatStride, Order_t order, GLASSCORE_SITE)
{
    glasscore::ReduceRaw("vcmin", dst, src, repeat,
                         {glasscore::ReduceGroup::Repeat, glasscore::ReduceType::MIN, dstRepeatStride, srcBlockStride,
                          srcRepeatStride, static_cast<glasscore::ReduceOrder>(order)},
                         site);
}

template <typename T>
void vcgadd(T* dst, const T* src, glasscore::Narrow<uint8_t> repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
            int64_t srcRepeatStride, GLASSCORE_SITE)
{
    glasscore::ReduceRaw(
        "vcgadd", dst, src, repeat,
        {glasscore::ReduceGroup::Block, glasscore::ReduceType::SUM, dstRepeatStride, srcBlockStride, srcRepeatStride},
        site);
}

template <typename T>
void vcgmax(T* dst, const T* src, glasscore::Narrow<uint8_t> repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
            int64_t srcRepeatStride, GLASSCORE_SITE)
{
    glasscore::ReduceRaw(
        "vcgmax", dst, src, repeat,
        {glasscore::ReduceGroup::Block, glasscore::ReduceType::MAX, dstRepeatStride, srcBlockStride, srcRepeatStride},
        site);
}

template <typename T>
void vcgmin(T* dst, const T* src, glasscore::Narrow<uint8_t> repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
            int64_t srcRepeatStride, GLASSCORE_SITE)
{
    glasscore::ReduceRaw(
        "vcgmin", dst, src, repeat,
        {glasscore::ReduceGroup::Block, glasscore::ReduceType::MIN, dstRepeatStride, srcBlockStride, srcRepeatStride},
        site);
}

template <typename T>
void vcpadd(T* dst, const T* src, glasscore::Narrow<uint8_t> repeat, int64_t dstRepeatStride, int64_t srcBlockStride,
            int64_t srcRepeatStride, GLASSCORE_SITE)
{
    glasscore::ReduceRaw(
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
void vbrcb(T* dst, const T* src, glasscore::Narrow<uint16_t> dstBlockStride,
           glasscore::Narrow<uint16_t> dstRepeatStride, glasscore::Narrow<uint8_t> repeat, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("vbrcb", T);
    glasscore::rt::SpreadToBlocks("vbrcb", {glasscore::TensorOfPointer(dst, site), dstBlockStride, dstRepeatStride},
                                  glasscore::TensorOfPointer(src, site), repeat, site);
}

template <typename T>
void vgather(T* dst, const uint32_t* src, uint32_t offsetAddr, int64_t dstRepeatStride,
             glasscore::Narrow<uint8_t> repeat, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("vgather", T);
    glasscore::rt::GatherElements(
        glasscore::Repeated("vgather", site, 0, repeat, false),
        {glasscore::TensorOfPointer(dst, site), {1, 8}, {dstRepeatStride, 12}},
        glasscore::rt::TableAt(offsetAddr, glasscore::kTypeOf<T>, glasscore::TensorOfPointer(src, site), site));
}

template <typename T>
void vgatherb(T* dst, const uint32_t* src, uint32_t offsetAddr, int64_t dstRepeatStride,
              glasscore::Narrow<uint8_t> dstBlockStride, glasscore::Narrow<uint8_t> repeat, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("vgather", T);
    glasscore::rt::GatherBlocks(
        "vgatherb", {glasscore::TensorOfPointer(dst, site), dstBlockStride, {dstRepeatStride, 12}},
        glasscore::rt::TableAt(offsetAddr, glasscore::kTypeOf<T>, glasscore::TensorOfPointer(src, site), site), repeat,
        site);
}

// With a built-in pattern src1 is not read, and may be null.
template <typename T>
void vreducev2(T* dst, const T* src0, const void* src1, glasscore::Narrow<uint16_t> repeat,
               glasscore::Narrow<uint8_t> src0BlockStride, glasscore::Narrow<uint8_t> patternMode,
               glasscore::Narrow<uint16_t> src0RepeatStride, glasscore::Narrow<uint8_t> src1RepeatStride,
               GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("vreducev2", T);
    glasscore::KeepPattern pattern{patternMode.given != 0, patternMode.given, {}};
    if (!pattern.builtIn) pattern.bits = glasscore::TensorOfPointer(static_cast<const T*>(src1), site);
    glasscore::rt::KeepByPattern(glasscore::TensorOfPointer(dst, site), glasscore::TensorOfPointer(src0, site), pattern,
                                 {src0BlockStride, repeat, src0RepeatStride, src1RepeatStride}, site);
}

inline int64_t get_rsvd_cnt(GLASSCORE_SITE) { return static_cast<int64_t>(glasscore::rt::KeptCount(site)); }
