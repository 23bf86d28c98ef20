// DataCopy, DataCopyPad, and filling GM. The runtime chooses the pipe from the two memories.
#pragma once

#include "glasscore/abi/cube.h"
#include "glasscore/abi/transfer.h"
#include "glasscore/api/tensor.h"
#include "glasscore/support.h"

namespace AscendC {

using glasscore::BlockMode;
using glasscore::DataCopyEnhancedParams;
using glasscore::DataCopyExtParams;
using glasscore::DataCopyPadParams;
using glasscore::DataCopyParams;
using glasscore::DeqScale;
using glasscore::Nd2NzParams;
using glasscore::Nz2NdParamsFull;
using glasscore::SliceInfo;

template <typename T>
struct DataCopyPadExtParams {
    constexpr DataCopyPadExtParams() = default;
    constexpr DataCopyPadExtParams(bool useValue, glasscore::Narrow<uint8_t> left, glasscore::Narrow<uint8_t> right,
                                   T value)
        : isPad(useValue), leftPadding(left), rightPadding(right), paddingValue(value)
    {
    }

    bool isPad = false;
    glasscore::Narrow<uint8_t> leftPadding;
    glasscore::Narrow<uint8_t> rightPadding;
    T paddingValue{};
};

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopy", PrimT<T>);
    glasscore::rt::CopyCount(dst.Ref(), src.Ref(), count, site);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopy", PrimT<T>);
    glasscore::rt::CopyCount(dst.Ref(), src.Ref(), count, site);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopy", PrimT<T>);
    glasscore::rt::CopyCount(dst.Ref(), src.Ref(), count, site);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopy", PrimT<T>);
    glasscore::rt::CopyBlocks("DataCopy", dst.Ref(), src.Ref(), params, site);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopy", PrimT<T>);
    glasscore::rt::CopyBlocks("DataCopy", dst.Ref(), src.Ref(), params, site);
}

// The types differ only on the way into the bias table.
template <typename T, typename U = T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopy", PrimT<U>);
    glasscore::rt::CopyBlocks("DataCopy", dst.Ref(), src.Ref(), params, site);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
              const DataCopyEnhancedParams& /*enhanced*/, GLASSCORE_SITE)
{
    DataCopy(dst, src, params, site);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
              const DataCopyEnhancedParams& /*enhanced*/, GLASSCORE_SITE)
{
    DataCopy(dst, src, params, site);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dstSliceInfo[],
              const SliceInfo srcSliceInfo[], uint32_t dimValue = 1, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopy.slices", PrimT<T>);
    glasscore::rt::CopySlices(dst.Ref(), src.Ref(), dstSliceInfo, srcSliceInfo, dimValue, site);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dstSliceInfo[],
              const SliceInfo srcSliceInfo[], uint32_t dimValue = 1, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopy.slices", PrimT<T>);
    glasscore::rt::CopySlices(dst.Ref(), src.Ref(), dstSliceInfo, srcSliceInfo, dimValue, site);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopy.nd2nz", PrimT<T>);
    glasscore::rt::CopyNdToNz(dst.Ref(), src.Ref(), params, site);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopy.nd2nz", PrimT<T>);
    glasscore::rt::CopyNdToNz(dst.Ref(), src.Ref(), params, site);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopy.nz2nd", PrimT<T>);
    glasscore::rt::CopyNzToNd(dst.Ref(), src.Ref(), params, site);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<PrimT<T>>& pad, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopyPad", PrimT<T>);
    const uint64_t bits = glasscore::BitsOfValue(pad.paddingValue);
    glasscore::rt::CopyBytes("DataCopyPad", dst.Ref(), src.Ref(), params,
                             {pad.isPad, pad.leftPadding, pad.rightPadding, bits}, site);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& pad, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopyPad", PrimT<T>);
    glasscore::rt::CopyBytes("DataCopyPad", dst.Ref(), src.Ref(), glasscore::rt::Widen(params, site), pad, site);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopyPad", PrimT<T>);
    glasscore::rt::CopyBytes("DataCopyPad", dst.Ref(), src.Ref(), params, {}, site);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, GLASSCORE_SITE)
{
    DataCopyPad(dst, src, glasscore::rt::Widen(params, site), site);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                 const Nd2NzParams& layout, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopyPad", PrimT<T>);
    glasscore::rt::CopyPaddedToL1(dst.Ref(), src.Ref(), params, layout, site);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
                 const Nd2NzParams& layout, GLASSCORE_SITE)
{
    DataCopyPad(dst, src, glasscore::rt::Widen(params, site), layout, site);
}

template <typename T, TPosition pos = TPosition::MAX>
void SetPadValue(T paddingValue, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetPadValue", T);
    static_assert(pos == TPosition::MAX || pos == TPosition::VECIN || pos == TPosition::VECOUT,
                  "SetPadValue serves copies into VECIN or VECOUT");
    glasscore::rt::SetPadValue(glasscore::BitsOfValue(paddingValue), site);
}

template <typename T>
void Fill(const GlobalTensor<T>& dst, uint64_t size, T value, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Fill.gm", T);
    glasscore::rt::FillGlobal("Fill", dst.Ref(), size, glasscore::BitsOfValue(value), true, site);
}

template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t size, T value, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Fill.gm", T);
    glasscore::rt::FillGlobal("InitGlobalMemory", dst.Ref(), size, glasscore::BitsOfValue(value), true, site);
}

template <typename T>
void InitOutput(const GlobalTensor<T>& dst, uint32_t size, PrimT<T> value = {}, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("InitOutput", PrimT<T>);
    glasscore::rt::FillGlobal("InitOutput", dst.Ref(), size, glasscore::BitsOfValue(value), false, site);
}

}  // namespace AscendC
