// The ways out of L0C: Fixpipe, and the forms of DataCopy that do the same.
#pragma once

#include "glasscore/abi/cube.h"
#include "glasscore/api/tensor.h"
#include "glasscore/support.h"

namespace AscendC {

using ::QuantMode_t;
using glasscore::CO2Layout;
using glasscore::DataCopyCO12DstParams;
using glasscore::FixpipeParamsV220;
using glasscore::Nz2NdParams;
using glasscore::QuantParams;
using FixpipeParamsM300 = FixpipeParamsV220;

template <typename T = int32_t>
struct FixpipeParams : glasscore::FixpipeBursts {
    using FixpipeBursts::FixpipeBursts;
};

struct FixpipeConfig {
    CO2Layout format;
    bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};

template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>
void Fixpipe(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Fixpipe", PrimT<T>);
    glasscore::rt::Fixpipe(dst.Ref(), src.Ref(), nullptr, params, config.format, site);
}

template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>
void Fixpipe(const LocalTensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Fixpipe", PrimT<T>);
    glasscore::rt::Fixpipe(dst.Ref(), src.Ref(), nullptr, params, config.format, site);
}

template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR, typename S = uint64_t>
void Fixpipe(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& cbufWorkspace,
             const FixpipeParamsV220& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Fixpipe", PrimT<T>);
    static_assert(sizeof(PrimT<S>) == sizeof(uint64_t), "cbufWorkspace holds a uint64_t for each column");
    const glasscore::Local scales = cbufWorkspace.Ref();
    glasscore::rt::Fixpipe(dst.Ref(), src.Ref(), &scales, params, config.format, site);
}

template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR, typename S = uint64_t>
void Fixpipe(const LocalTensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& cbufWorkspace,
             const FixpipeParamsV220& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Fixpipe", PrimT<T>);
    static_assert(sizeof(PrimT<S>) == sizeof(uint64_t), "cbufWorkspace holds a uint64_t for each column");
    const glasscore::Local scales = cbufWorkspace.Ref();
    glasscore::rt::Fixpipe(dst.Ref(), src.Ref(), &scales, params, config.format, site);
}

template <typename T, typename U, typename V>
void Fixpipe(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const FixpipeParams<V>& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Fixpipe", PrimT<T>);
    glasscore::rt::FixpipeInBursts(dst.Ref(), src.Ref(), params, site);
}

template <typename T, typename U>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params,
              GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Fixpipe", PrimT<T>);
    glasscore::rt::CopyFromL0C(dst.Ref(), src.Ref(), params, site);
}

template <typename T, typename U>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Fixpipe", PrimT<T>);
    glasscore::rt::CopyFromL0C(dst.Ref(), src.Ref(), params, site);
}

// Only between L0C and UB do the enhanced parameters take effect.
template <typename T, typename U = T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const glasscore::DataCopyParams& params,
              const glasscore::DataCopyEnhancedParams& enhanced, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCopy", PrimT<U>);
    glasscore::rt::CopyEnhanced(dst.Ref(), src.Ref(), params, enhanced, site);
}

template <typename T = void>
void SetFixpipeNz2ndFlag(glasscore::Narrow<uint16_t> ndNum, glasscore::Narrow<uint16_t> srcNdStride,
                         glasscore::Narrow<uint16_t> dstNdStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetFixPipeConfig", T);
    glasscore::rt::SetFixpipeMatrices(ndNum, srcNdStride, dstNdStride, site);
}

template <typename T = void>
void SetFixpipePreQuantFlag(uint64_t config, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetFixPipeConfig", T);
    glasscore::rt::SetFixpipeScale(config, site);
}

template <typename T, bool setRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& preData, bool isUnitFlag = false, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetFixPipeConfig", PrimT<T>);
    static_assert(!setRelu, "glasscore unsupported: SetFixPipeConfig with a ReLU tensor");
    glasscore::rt::SetFixpipeScales(preData.Ref(), isUnitFlag, site);
}

// The manual reserves `reluPre` for later use.
template <typename T>
void SetFixPipeConfig(const LocalTensor<T>& /*reluPre*/, const LocalTensor<T>& quantPre, bool isUnitFlag = false,
                      GLASSCORE_SITE)
{
    SetFixPipeConfig(quantPre, isUnitFlag, site);
}

}  // namespace AscendC
