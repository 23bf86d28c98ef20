// Mmad, and the registers that steer it.
#pragma once

#include "glasscore/abi/cube.h"
#include "glasscore/api/tensor.h"
#include "glasscore/support.h"

namespace AscendC {

using glasscore::MmadParams;

enum class HF32Mode : uint8_t { DISABLE, ENABLE };
enum class HF32TransMode : uint8_t { NEAREST_EVEN, NEAREST_ZERO };

template <typename T, typename U, typename S>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
          const MmadParams& mmadParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Mmad", PrimT<U>);
    glasscore::rt::Mmad(dst.Ref(), fm.Ref(), filter.Ref(), nullptr, mmadParams, site);
}

template <typename T, typename U, typename S, typename V>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, const LocalTensor<V>& bias,
          const MmadParams& mmadParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Mmad.bias", PrimT<U>);
    const glasscore::Local table = bias.Ref();
    glasscore::rt::Mmad(dst.Ref(), fm.Ref(), filter.Ref(), &table, mmadParams, site);
}

template <typename T = void>
void SetHF32Mode(bool hf32Mode, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetHF32Mode", T);
    glasscore::rt::SetHf32(hf32Mode, site);
}

template <typename T = void>
void SetHF32Mode(HF32Mode mode, GLASSCORE_SITE)
{
    SetHF32Mode<T>(mode == HF32Mode::ENABLE, site);
}

template <typename T = void>
void SetHF32TransMode(bool hf32TransMode, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetHF32Mode", T);
    glasscore::rt::SetHf32TiesAway(hf32TransMode, site);
}

template <typename T = void>
void SetHF32TransMode(HF32TransMode mode, GLASSCORE_SITE)
{
    SetHF32TransMode<T>(mode == HF32TransMode::NEAREST_ZERO, site);
}

// The order in which Mmad makes its fractals changes no result.
template <typename T = void>
void SetMMLayoutTransform(bool /*mmLayoutMode*/)
{
    GLASSCORE_ON_CHIP("SetMMRowMajor", T);
}

template <typename T = void>
void SetMMRowMajor()
{
    SetMMLayoutTransform<T>(true);
}

template <typename T = void>
void SetMMColumnMajor()
{
    SetMMLayoutTransform<T>(false);
}

template <typename T, typename U>
void BroadCastVecToMM(const LocalTensor<T>& dst, const LocalTensor<U>& src, int32_t blockCount,
                      glasscore::Narrow<uint8_t> blockLen, glasscore::Narrow<uint8_t> srcGap,
                      glasscore::Narrow<uint8_t> dstGap, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("BroadCastVecToMM", PrimT<T>);
    static_assert(__is_same(PrimT<T>, PrimT<U>), "BroadCastVecToMM needs dst and src of one type");
    glasscore::rt::BroadcastToL0C(dst.Ref(), src.Ref(), blockCount, blockLen, srcGap, dstGap, site);
}

}  // namespace AscendC
