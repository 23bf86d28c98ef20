// The compiler's own cube instructions, on raw pointers. `sid` is a hint for address translation: it changes no result.
#pragma once

#include "glasscore/abi/cube.h"
#include "glasscore/api/half.h"
#include "glasscore/support.h"

// The vendor's other value is `dec`, which would clash with std::dec.
enum addr_cal_mode_t { inc };

namespace glasscore {

template <typename T>
Local RawTensor(Position position, const T* pointer, Site site)
{
    GLASSCORE_ON_CHIP("mad", T);
    return rt::CubeTensorAt(position, pointer, kTypeOf<T>, site);
}

}  // namespace glasscore

#define GLASSCORE_LOADS_INTO(memory, position)                                                                       \
    template <typename T>                                                                                            \
    void load_cbuf_to_##memory(T* dst, const T* src, glasscore::Narrow<uint16_t> baseIdx,                            \
                               glasscore::Narrow<uint8_t> repeat, glasscore::Narrow<uint16_t> srcStride,             \
                               glasscore::Narrow<uint16_t> dstGap, uint8_t sid, bool transpose, int mode,            \
                               GLASSCORE_SITE)                                                                       \
    {                                                                                                                \
        using namespace glasscore;                                                                                   \
        rt::LoadFractals("LoadData", RawTensor(position, dst, site), RawTensor(Position::A1, src, site),             \
                         {baseIdx, repeat, srcStride, sid, dstGap, transpose, mode}, site);                          \
    }                                                                                                                \
    template <typename T>                                                                                            \
    void load_cbuf_to_##memory##_transpose(T* dst, const T* src, glasscore::Narrow<uint16_t> indexID,                \
                                           glasscore::Narrow<uint8_t> repeat, glasscore::Narrow<uint16_t> srcStride, \
                                           glasscore::Narrow<uint16_t> dstGap, bool addrmode,                        \
                                           glasscore::Narrow<uint16_t> dstFracGap, GLASSCORE_SITE)                   \
    {                                                                                                                \
        using namespace glasscore;                                                                                   \
        rt::LoadTransposed(RawTensor(position, dst, site), RawTensor(Position::A1, src, site),                       \
                           {indexID, repeat, srcStride, dstGap, dstFracGap, addrmode}, site);                        \
    }

#define GLASSCORE_LOAD_FROM_GM(name, position)                                                                  \
    template <typename T>                                                                                       \
    void name(T* dst, const T* src, glasscore::Narrow<uint16_t> baseIdx, glasscore::Narrow<uint8_t> repeat,     \
              glasscore::Narrow<uint16_t> srcStride, glasscore::Narrow<uint16_t> dstGap, uint8_t sid, int mode, \
              GLASSCORE_SITE)                                                                                   \
    {                                                                                                           \
        using namespace glasscore;                                                                              \
        rt::LoadFractals("LoadData", RawTensor(position, dst, site), GlobalAt(src, kTypeOf<T>),                 \
                         {baseIdx, repeat, srcStride, sid, dstGap, false, mode}, site);                         \
    }

#define GLASSCORE_COPY_ND_TO_NZ(name, bytes)                                                                       \
    template <typename T>                                                                                          \
    void name(T* dst, const T* src, uint8_t /*sid*/, glasscore::Nd2NzParams::Field ndNum,                          \
              glasscore::Nd2NzParams::Field nValue, glasscore::Nd2NzParams::Field dValue,                          \
              glasscore::Nd2NzParams::Field srcNdMatrixStride, glasscore::Nd2NzParams::Field srcDValue,            \
              glasscore::Nd2NzParams::Field dstNzC0Stride, glasscore::Nd2NzParams::Field dstNzNStride,             \
              glasscore::Nd2NzParams::Field dstNzMatrixStride, GLASSCORE_SITE)                                     \
    {                                                                                                              \
        using namespace glasscore;                                                                                 \
        static_assert(sizeof(T) == (bytes), #name " takes elements of " #bytes " bytes");                          \
        rt::CopyNdToNz(                                                                                            \
            RawTensor(Position::A1, dst, site), GlobalAt(src, kTypeOf<T>),                                         \
            {ndNum, nValue, dValue, srcNdMatrixStride, srcDValue, dstNzC0Stride, dstNzNStride, dstNzMatrixStride}, \
            site);                                                                                                 \
    }

#define GLASSCORE_COPY_FROM_L0C(name, dstEnd)                                                                         \
    template <typename T, typename U>                                                                                 \
    void name(T* dst, const U* src, uint8_t /*sid*/, glasscore::Narrow<uint16_t> nSize,                               \
              glasscore::Narrow<uint16_t> mSize, glasscore::Narrow<uint32_t> dstStride,                               \
              glasscore::Narrow<uint16_t> srcStride, glasscore::Narrow<uint8_t> unitFlag, uint64_t quantPre,          \
              glasscore::Narrow<uint8_t> reluPre, bool channelSplit, bool nz2nd, GLASSCORE_SITE)                      \
    {                                                                                                                 \
        using namespace glasscore;                                                                                    \
        DataCopyCO12DstParams params(nSize, mSize, dstStride, srcStride, static_cast<QuantMode_t>(quantPre), reluPre, \
                                     channelSplit, nz2nd);                                                            \
        params.unitFlag = unitFlag;                                                                                   \
        rt::CopyFromL0C(dstEnd, RawTensor(Position::CO1, src, site), params, site);                                   \
    }

GLASSCORE_LOADS_INTO(ca, Position::A2)
GLASSCORE_LOADS_INTO(cb, Position::B2)
GLASSCORE_LOAD_FROM_GM(load_gm_to_ca, Position::A2)
GLASSCORE_LOAD_FROM_GM(load_gm_to_cb, Position::B2)
GLASSCORE_LOAD_FROM_GM(load_gm_to_cbuf, Position::A1)
GLASSCORE_COPY_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b8, 1)
GLASSCORE_COPY_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b16, 2)
GLASSCORE_COPY_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b32s, 4)
GLASSCORE_COPY_FROM_L0C(copy_matrix_cc_to_gm, GlobalAt(dst, kTypeOf<T>))
GLASSCORE_COPY_FROM_L0C(copy_matrix_cc_to_cbuf, RawTensor(Position::A1, dst, site))

#undef GLASSCORE_LOADS_INTO
#undef GLASSCORE_LOAD_FROM_GM
#undef GLASSCORE_COPY_ND_TO_NZ
#undef GLASSCORE_COPY_FROM_L0C

template <typename T = void>
void copy_gm_to_cbuf(volatile void* dst, const volatile void* src, uint8_t /*sid*/, glasscore::Narrow<uint16_t> nBurst,
                     glasscore::Narrow<uint16_t> lenBurst, glasscore::Narrow<uint16_t> srcGap,
                     glasscore::Narrow<uint16_t> dstGap, pad_t /*padMode*/, GLASSCORE_SITE)
{
    using namespace glasscore;
    GLASSCORE_ON_CHIP("mad", T);
    rt::CopyBlocks("copy_gm_to_cbuf", rt::CubeTensorAt(Position::A1, dst, DType::UInt8, site),
                   GlobalAt(src, DType::UInt8), {nBurst, lenBurst, srcGap, dstGap}, site);
}

// Unlike MmadParams, it takes k before n.
template <typename T, typename U, typename S>
void mad(T* c, const U* a, const S* b, glasscore::Narrow<uint16_t> m, glasscore::Narrow<uint16_t> k,
         glasscore::Narrow<uint16_t> n, glasscore::Narrow<uint8_t> unitFlag, bool kDirectionAlign, bool cmatrixSource,
         bool cmatrixInitVal, GLASSCORE_SITE)
{
    using namespace glasscore;
    MmadParams params(m, n, k, unitFlag, cmatrixSource, cmatrixInitVal);
    params.kDirectionAlign = kDirectionAlign;
    rt::Mmad(RawTensor(Position::CO1, c, site), RawTensor(Position::A2, a, site), RawTensor(Position::B2, b, site),
             nullptr, params, site);
}

// The three arguments of SetFixpipeNz2ndFlag, in 16 bits each.
template <typename T = void>
void set_nd_para(uint64_t config, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("mad", T);
    glasscore::rt::SetFixpipeMatrices(config & 0xFFFF, config >> 16 & 0xFFFF, config >> 32 & 0xFFFF, site);
}

template <typename T = void>
void set_quant_pre(uint64_t config, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("mad", T);
    glasscore::rt::SetFixpipeScale(config, site);
}
