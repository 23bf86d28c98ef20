// LoadData in all its forms, and filling L1, L0A and L0B.
#pragma once

#include "glasscore/abi/cube.h"
#include "glasscore/api/tensor.h"
#include "glasscore/support.h"

namespace AscendC {

using glasscore::LoadData2DParams;
using glasscore::LoadData2dTransposeParams;
using glasscore::LoadDataRepeatParam;
using LoadData2dParams = LoadData2DParams;

constexpr uint8_t PAD_SIZE = 4;

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct IsResetLoad3dConfig {
    constexpr IsResetLoad3dConfig() = default;
    constexpr IsResetLoad3dConfig(bool setsMap, bool setsPadding) : isSetFMatrix(setsMap), isSetPadding(setsPadding) {}

    bool isSetFMatrix = true;
    bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG{};

template <typename T>
struct LoadData3DParamsV1 : glasscore::FeatureMap, glasscore::Img2ColV1Params {
    using Byte = glasscore::Narrow<uint8_t>;
    using Field = glasscore::Narrow<uint16_t>;
    using Corner = glasscore::Narrow<int16_t>;

    constexpr LoadData3DParamsV1() = default;
    constexpr LoadData3DParamsV1(const uint8_t pads[PAD_SIZE], Field height, Field width, Field plane, Byte windowW,
                                 Byte windowH, Corner left, Corner top, Byte stepW, Byte stepH, Byte sizeW, Byte sizeH,
                                 Byte dilationW, Byte dilationH, Byte jump, Byte mode, Byte times, Byte smallChannel,
                                 T value)
        : FeatureMap{{pads[0], pads[1], pads[2], pads[3]}, height, width},
          Img2ColV1Params{{stepW, stepH, sizeW, sizeH, dilationW, dilationH},
                          plane,
                          windowW,
                          windowH,
                          left,
                          top,
                          jump,
                          mode,
                          times,
                          smallChannel},
          padValue(value)
    {
    }

    T padValue{};
};

template <typename T>
struct LoadData3DParamsV2 : glasscore::FeatureMap, glasscore::Img2ColParams {
    using Byte = glasscore::Narrow<uint8_t>;
    using Field = glasscore::Narrow<uint16_t>;

    constexpr LoadData3DParamsV2() = default;
    constexpr LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], Field height, Field width, Field channels, Field columns,
                                 Field rows, Field firstColumn, Field firstRow, Byte stepW, Byte stepH, Byte sizeW,
                                 Byte sizeH, Byte dilationW, Byte dilationH, bool transposes, bool smallK, T value)
        : FeatureMap{{pads[0], pads[1], pads[2], pads[3]}, height, width},
          Img2ColParams{{stepW, stepH, sizeW, sizeH, dilationW, dilationH},
                        channels,
                        columns,
                        rows,
                        firstColumn,
                        firstRow,
                        transposes,
                        smallK},
          padValue(value)
    {
    }
    // Default arguments would make a braced list of 19 ambiguous with the first version.
    constexpr LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], Field height, Field width, Field channels, Field columns,
                                 Field rows, Field firstColumn, Field firstRow, Byte stepW, Byte stepH, Byte sizeW,
                                 Byte sizeH, Byte dilationW, Byte dilationH, bool transposes, bool smallK, T value,
                                 bool widerFilter, bool tallerFilter, bool rightMap)
        : LoadData3DParamsV2(pads, height, width, channels, columns, rows, firstColumn, firstRow, stepW, stepH, sizeW,
                             sizeH, dilationW, dilationH, transposes, smallK, value)
    {
        filterSizeW = widerFilter;
        filterSizeH = tallerFilter;
        fMatrixCtrl = rightMap;
    }

    T padValue{};
};

struct LoadData3DParamsV2Pro {
    static constexpr uint64_t kOnePixelFilter = 0x010101010101;

    constexpr LoadData3DParamsV2Pro() = default;
    constexpr LoadData3DParamsV2Pro(glasscore::Narrow<uint16_t> channels, bool transposes, bool smallK,
                                    bool widerFilter, bool tallerFilter, bool rightMap, uint64_t extents,
                                    uint64_t filter)
        : channelSize(channels),
          enTranspose(transposes),
          enSmallK(smallK),
          filterSizeW(widerFilter),
          filterSizeH(tallerFilter),
          fMatrixCtrl(rightMap),
          extConfig(extents),
          filterConfig(filter)
    {
    }

    glasscore::Narrow<uint16_t> channelSize;
    bool enTranspose = false;
    bool enSmallK = false;
    bool filterSizeW = false;
    bool filterSizeH = false;
    bool fMatrixCtrl = false;
    uint64_t extConfig = 0;
    uint64_t filterConfig = kOnePixelFilter;
};

template <typename T>
struct InitConstValueParams : glasscore::FillExtent {
    using Field = glasscore::Narrow<uint16_t>;

    constexpr InitConstValueParams() = default;
    constexpr InitConstValueParams(Field times, Field blocks, Field gap, T value)
        : FillExtent{times, blocks, gap}, initValue(value)
    {
    }
    constexpr InitConstValueParams(Field times, T value) : InitConstValueParams(times, 0, 0, value) {}

    T initValue{};
};

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("LoadData", PrimT<T>);
    glasscore::rt::LoadFractals("LoadData", dst.Ref(), src.Ref(), params, site);
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("LoadData.gm", PrimT<T>);
    glasscore::rt::LoadFractals("LoadData", dst.Ref(), src.Ref(), params, site);
}

template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("LoadDataWithTranspose", PrimT<T>);
    glasscore::rt::LoadTransposed(dst.Ref(), src.Ref(), params, site);
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV1<U>& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("LoadData.img2col_v1", PrimT<T>);
    static_assert(__is_same(U, PrimT<T>), "padValue must have the type of the tensors");
    if (config.isSetFMatrix) glasscore::rt::SetFeatureMap(params, false, site);
    if (config.isSetPadding) glasscore::rt::SetImg2ColPadding(glasscore::BitsOfValue(params.padValue), site);
    glasscore::rt::LoadImg2ColV1(dst.Ref(), src.Ref(), params, site);
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("LoadData.img2col_v2", PrimT<T>);
    static_assert(__is_same(U, PrimT<T>), "padValue must have the type of the tensors");
    if (config.isSetFMatrix) glasscore::rt::SetFeatureMap(params, params.fMatrixCtrl, site);
    if (config.isSetPadding) glasscore::rt::SetImg2ColPadding(glasscore::BitsOfValue(params.padValue), site);
    glasscore::rt::LoadImg2Col(dst.Ref(), src.Ref(), params, site);
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("LoadData.img2col_v2", PrimT<T>);
    const auto filter = [&](int field) { return params.filterConfig >> 8 * field & 0xFF; };
    const auto extent = [&](int field) { return params.extConfig >> 16 * field & 0xFFFF; };
    const glasscore::FilterWindow window{filter(0), filter(1), filter(2), filter(3), filter(4), filter(5)};
    glasscore::rt::LoadImg2Col(
        dst.Ref(), src.Ref(),
        {window, params.channelSize, extent(0), extent(1), extent(2), extent(3), params.enTranspose, params.enSmallK,
         params.filterSizeW, params.filterSizeH, params.fMatrixCtrl},
        site);
}

template <typename T = void>
void SetFmatrix(glasscore::Narrow<uint16_t> l1H, glasscore::Narrow<uint16_t> l1W, const uint8_t padList[PAD_SIZE],
                FmatrixMode fmatrixMode, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetFmatrix", T);
    glasscore::rt::SetFeatureMap({{padList[0], padList[1], padList[2], padList[3]}, l1H, l1W},
                                 fmatrixMode == FmatrixMode::FMATRIX_RIGHT, site);
}

template <typename T>
void SetLoadDataPaddingValue(T padValue, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetLoadDataPaddingValue", T);
    glasscore::rt::SetImg2ColPadding(glasscore::BitsOfValue(padValue), site);
}

template <typename T = void>
void SetLoadDataRepeat(const LoadDataRepeatParam& repeatParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetLoadDataRepeat", T);
    glasscore::rt::SetImg2ColRepeat(repeatParams, site);
}

template <typename T = void>
void SetLoadDataBoundary(uint32_t boundaryValue, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetLoadDataBoundary", T);
    glasscore::rt::SetImg2ColBoundary(boundaryValue, site);
}

template <typename T>
void Fill(const LocalTensor<T>& dst, const InitConstValueParams<PrimT<T>>& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Fill.matrix", PrimT<T>);
    glasscore::rt::FillMatrix("Fill", dst.Ref(), params, glasscore::BitsOfValue(params.initValue), site);
}

template <typename T>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<PrimT<T>>& params, GLASSCORE_SITE)
{
    Fill(dst, params, site);
}

}  // namespace AscendC
