// The compiler's own copy instructions, on raw pointers.
#pragma once

#include "glasscore/abi/core.h"
#include "glasscore/abi/transfer.h"
#include "glasscore/api/half.h"

// `sid` is a hint for address translation, which changes no result.
#define GLASSCORE_BLOCK_COPY(name, dstEnd, srcEnd)                                                           \
    inline void name(volatile void* dst, const volatile void* src, uint8_t /*sid*/,                          \
                     glasscore::Narrow<uint16_t> nBurst, glasscore::Narrow<uint16_t> lenBurst,               \
                     glasscore::Narrow<uint16_t> srcGap, glasscore::Narrow<uint16_t> dstGap, GLASSCORE_SITE) \
    {                                                                                                        \
        using namespace glasscore;                                                                           \
        constexpr DType type = DType::UInt8;                                                                 \
        rt::CopyBlocks(#name, dstEnd, srcEnd, {nBurst, lenBurst, srcGap, dstGap}, site);                     \
    }

#define GLASSCORE_BYTE_COPY(name, lane, dstEnd, srcEnd)                                                           \
    template <typename T = void>                                                                                  \
    void name(volatile void* dst, const volatile void* src, uint8_t /*sid*/, glasscore::Narrow<uint16_t> nBurst,  \
              uint32_t lenBurst, glasscore::Narrow<uint8_t> leftPadding, glasscore::Narrow<uint8_t> rightPadding, \
              uint32_t srcGap, uint32_t dstGap, GLASSCORE_SITE)                                                   \
    {                                                                                                             \
        GLASSCORE_ON_CHIP("copy_gm_to_ubuf_align_b8", T);                                                         \
        using namespace glasscore;                                                                                \
        constexpr DType type = DType::lane;                                                                       \
        rt::CopyBytes(#name, dstEnd, srcEnd, {nBurst, lenBurst, srcGap, dstGap, 0},                               \
                      {false, leftPadding, rightPadding, 0}, site);                                               \
    }

GLASSCORE_BLOCK_COPY(copy_gm_to_ubuf, rt::LocalAt(dst, type, site), GlobalAt(src, type))
GLASSCORE_BLOCK_COPY(copy_ubuf_to_gm, GlobalAt(dst, type), rt::LocalAt(src, type, site))
GLASSCORE_BLOCK_COPY(copy_ubuf_to_ubuf, rt::LocalAt(dst, type, site), rt::LocalAt(src, type, site))
GLASSCORE_BYTE_COPY(copy_gm_to_ubuf_align_b8, UInt8, rt::LocalAt(dst, type, site), GlobalAt(src, type))
GLASSCORE_BYTE_COPY(copy_gm_to_ubuf_align_b16, UInt16, rt::LocalAt(dst, type, site), GlobalAt(src, type))
GLASSCORE_BYTE_COPY(copy_gm_to_ubuf_align_b32, UInt32, rt::LocalAt(dst, type, site), GlobalAt(src, type))
GLASSCORE_BYTE_COPY(copy_ubuf_to_gm_align_b8, UInt8, GlobalAt(dst, type), rt::LocalAt(src, type, site))
GLASSCORE_BYTE_COPY(copy_ubuf_to_gm_align_b16, UInt16, GlobalAt(dst, type), rt::LocalAt(src, type, site))
GLASSCORE_BYTE_COPY(copy_ubuf_to_gm_align_b32, UInt32, GlobalAt(dst, type), rt::LocalAt(src, type, site))

#undef GLASSCORE_BLOCK_COPY
#undef GLASSCORE_BYTE_COPY

template <typename T = void>
void set_mov_pad_val(uint64_t bits, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("copy_gm_to_ubuf_align_b8", T);
    glasscore::rt::SetPadValue(bits, site);
}
