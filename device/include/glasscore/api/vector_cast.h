// Conversions between types, with the registers that steer them.
#pragma once

#include "glasscore/abi/elementwise.h"
#include "glasscore/api/tensor.h"
#include "glasscore/api/vector_params.h"

namespace AscendC {

using glasscore::RoundMode;
using glasscore::SaturationMode;

// The mode is a run-time value, so the runtime checks it, with the pair of types, against the chip.
template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, uint32_t count, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Cast", PrimT<T>);
    GLASSCORE_ON_CHIP("Cast", PrimT<U>);
    glasscore::rt::Cast(glasscore::Counted("Cast", site, count), {dst.Ref()}, {src.Ref()}, roundMode);
}

template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, glasscore::Mask mask,
          glasscore::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& repeatParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Cast", PrimT<T>);
    GLASSCORE_ON_CHIP("Cast", PrimT<U>);
    glasscore::rt::Cast(glasscore::Repeated("Cast", site, mask, repeatTime, isSetMask),
                        glasscore::Dst(dst.Ref(), repeatParams), glasscore::Src(src.Ref(), repeatParams), roundMode);
}

struct VdeqInfo {
    VdeqInfo() = default;
    VdeqInfo(const float* scales, const int16_t* offsets, const bool* signModes)
    {
        for (uint32_t i = 0; i < glasscore::kDeqLanes; i++) {
            vdeqScale[i] = scales[i];
            vdeqOffset[i] = offsets[i];
            vdeqSignMode[i] = signModes[i];
        }
    }

    float vdeqScale[glasscore::kDeqLanes] = {};
    int16_t vdeqOffset[glasscore::kDeqLanes] = {};
    bool vdeqSignMode[glasscore::kDeqLanes] = {};
};

template <typename T = void>
void SetDeqScale(half scale, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetDeqScale", T);
    glasscore::rt::SetDeqScale(scale.Bits(), site);
}

template <typename T = void>
void SetDeqScale(float scale, int16_t offset, bool signMode, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetDeqScale", T);
    glasscore::rt::SetDeqScale(glasscore::PackDeqScale(scale, offset, signMode), site);
}

template <typename T>
void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& vdeqInfo, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetDeqScale.table", PrimT<T>);
    uint64_t entries[glasscore::kDeqLanes];
    for (uint32_t i = 0; i < glasscore::kDeqLanes; i++) {
        entries[i] = glasscore::PackDeqScale(vdeqInfo.vdeqScale[i], vdeqInfo.vdeqOffset[i], vdeqInfo.vdeqSignMode[i]);
    }
    glasscore::rt::SetDeqTable(vdeq.Ref(), entries, site);
}

#define GLASSCORE_CAST_DEQUANT(Name)                                                                                 \
    template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count, GLASSCORE_SITE)                  \
    {                                                                                                                \
        GLASSCORE_ON_CHIP("CastDequant", PrimT<U>);                                                                  \
        glasscore::rt::CastDequant(glasscore::Counted(#Name, site, count), {dst.Ref()}, {src.Ref()}, isVecDeq,       \
                                   halfBlock);                                                                       \
    }                                                                                                                \
    template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>            \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, glasscore::Mask mask,                            \
              glasscore::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& repeatParams, GLASSCORE_SITE)          \
    {                                                                                                                \
        GLASSCORE_ON_CHIP("CastDequant", PrimT<U>);                                                                  \
        glasscore::rt::CastDequant(glasscore::Repeated(#Name, site, mask, repeatTime, isSetMask),                    \
                                   glasscore::Dst(dst.Ref(), repeatParams), glasscore::Src(src.Ref(), repeatParams), \
                                   isVecDeq, halfBlock);                                                             \
    }

GLASSCORE_CAST_DEQUANT(CastDequant)
GLASSCORE_CAST_DEQUANT(CastDeq)
#undef GLASSCORE_CAST_DEQUANT

template <typename T, typename U>
void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, int32_t count,
                GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("AddDeqRelu", PrimT<U>);
    glasscore::rt::AddDeqRelu(glasscore::Counted("AddDeqRelu", site, count), {dst.Ref()}, {src0.Ref()}, {src1.Ref()});
}

template <typename T, typename U, bool isSetMask = true>
void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, glasscore::Mask mask,
                glasscore::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& repeatParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("AddDeqRelu", PrimT<U>);
    glasscore::rt::AddDeqRelu(glasscore::Repeated("AddDeqRelu", site, mask, repeatTime, isSetMask),
                              glasscore::Dst(dst.Ref(), repeatParams), glasscore::Src0(src0.Ref(), repeatParams),
                              glasscore::Src1(src1.Ref(), repeatParams));
}

template <bool isSetMask, typename T, typename U>
void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, glasscore::Mask mask,
                glasscore::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& repeatParams, GLASSCORE_SITE)
{
    AddDeqRelu<T, U, isSetMask>(dst, src0, src1, mask, repeatTime, repeatParams, site);
}

template <SaturationMode mode, typename T = void>
void SetSaturationFlag(bool enableSat, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetSaturationFlag", T);
    glasscore::rt::SetSaturation(mode, enableSat, site);
}

template <SaturationMode mode, typename T = void>
bool GetSaturationFlag(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("GetSaturationFlag", T);
    return glasscore::rt::Saturation(mode, site);
}

// These chips expose one bit of the control register, 48: it is set when half results do not saturate.
template <int8_t startBit, int8_t endBit, typename T = void>
void SetCtrlSpr(int64_t value, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetCtrlSpr", T);
    static_assert(startBit == 48 && endBit == 48, "SetCtrlSpr takes only bit 48 on this chip");
    glasscore::rt::SetSaturation(SaturationMode::FLOAT, value == 0, site);
}

template <int8_t startBit, int8_t endBit, typename T = void>
int64_t GetCtrlSpr(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("GetCtrlSpr", T);
    if constexpr (startBit != 48 || endBit != 48) {
        GLASSCORE_UNSUPPORTED("GetCtrlSpr of any bit but 48", T);
    }
    return glasscore::rt::Saturation(SaturationMode::FLOAT, site) ? 0 : 1;
}

}  // namespace AscendC
