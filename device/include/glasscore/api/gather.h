// Brcb, the gathers, Scatter, VectorPadding and BilinearInterpolation.
#pragma once

#include "glasscore/abi/gather.h"
#include "glasscore/api/tensor.h"
#include "glasscore/api/vector_params.h"

namespace glasscore {

// For an instruction that writes whole blocks, and reads with no strides.
template <typename Stride>
struct BlockRepeatParams {
    constexpr BlockRepeatParams() = default;
    constexpr BlockRepeatParams(Narrow<Stride> blockStride, Narrow<Stride> repeatStride)
        : dstBlkStride(blockStride), dstRepStride(repeatStride)
    {
    }

    Narrow<Stride> dstBlkStride = 1;
    Narrow<Stride> dstRepStride = 8;

    // The chip ignores the rest.
    uint32_t blockNumber = 8;
    uint8_t src0BlkStride = 1;
    uint8_t src1BlkStride = 1;
    uint8_t src0RepStride = 8;
    uint8_t src1RepStride = 8;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
};

}  // namespace glasscore

namespace AscendC {

using BrcbRepeatParams = glasscore::BlockRepeatParams<uint16_t>;
using GatherRepeatParams = glasscore::BlockRepeatParams<uint8_t>;
using glasscore::GatherMaskParams;

// Reserved by the vendor: it changes nothing.
enum class GatherMaskMode : uint8_t {};
inline constexpr GatherMaskMode defaultGatherMaskMode{};

template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::Narrow<uint8_t> repeatTime,
          const BrcbRepeatParams& repeatParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Brcb", PrimT<T>);
    glasscore::rt::SpreadToBlocks("Brcb", {dst.Ref(), repeatParams.dstBlkStride, repeatParams.dstRepStride}, src.Ref(),
                                  repeatTime, site);
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseAddr, uint32_t count, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Gather", PrimT<T>);
    glasscore::rt::GatherElements(glasscore::Counted("Gather", site, count), {dst.Ref()},
                                  {src.Ref(), srcOffset.Ref(), srcBaseAddr});
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseAddr, glasscore::Mask mask, glasscore::Narrow<uint8_t> repeatTime,
            glasscore::Narrow<uint16_t> dstRepStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Gather", PrimT<T>);
    glasscore::rt::GatherElements(glasscore::Repeated("Gather", site, mask, repeatTime),
                                  {dst.Ref(), {1, 8}, dstRepStride}, {src.Ref(), srcOffset.Ref(), srcBaseAddr});
}

template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offset,
             glasscore::Narrow<uint8_t> repeatTime, const GatherRepeatParams& repeatParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Gatherb", PrimT<T>);
    glasscore::rt::GatherBlocks("Gatherb", {dst.Ref(), repeatParams.dstBlkStride, repeatParams.dstRepStride},
                                {src.Ref(), offset.Ref(), 0}, repeatTime, site);
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
             uint32_t dstBaseAddr, uint32_t count, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Scatter", PrimT<T>);
    glasscore::rt::ScatterElements(glasscore::Counted("Scatter", site, count),
                                   {dst.Ref(), dstOffset.Ref(), dstBaseAddr}, {src.Ref()});
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
             uint32_t dstBaseAddr, glasscore::Mask mask, glasscore::Narrow<uint8_t> repeatTime,
             glasscore::Narrow<uint8_t> srcRepStride, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Scatter", PrimT<T>);
    glasscore::rt::ScatterElements(glasscore::Repeated("Scatter", site, mask, repeatTime),
                                   {dst.Ref(), dstOffset.Ref(), dstBaseAddr}, {src.Ref(), {1, 8}, srcRepStride});
}

template <typename T, typename U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1Pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams& gatherMaskParams, uint64_t& rsvdCnt,
                GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("GatherMask", PrimT<T>);
    static_assert(std::is_same_v<PrimT<U>, std::conditional_t<sizeof(PrimT<T>) == 2, uint16_t, uint32_t>>,
                  "the pattern of GatherMask is uint16_t for 16-bit data and uint32_t for 32-bit data");
    rsvdCnt = glasscore::rt::GatherMask(dst.Ref(), src0.Ref(), {false, 0, src1Pattern.Ref()}, reduceMode, mask,
                                        gatherMaskParams, site);
}

template <typename T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, glasscore::Narrow<uint8_t> src1Pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams& gatherMaskParams, uint64_t& rsvdCnt,
                GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("GatherMask", PrimT<T>);
    rsvdCnt = glasscore::rt::GatherMask(dst.Ref(), src0.Ref(), {true, src1Pattern.given, {}}, reduceMode, mask,
                                        gatherMaskParams, site);
}

template <typename T>
void VectorPadding(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::Narrow<uint8_t> padMode,
                   bool padSide, uint32_t count, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("VectorPadding", PrimT<T>);
    glasscore::rt::PadBlocks(glasscore::Counted("VectorPadding", site, count), {dst.Ref()}, {src.Ref()}, padMode.given,
                             padSide);
}

template <typename T, bool isSetMask = true>
void VectorPadding(const LocalTensor<T>& dst, const LocalTensor<T>& src, glasscore::Narrow<uint8_t> padMode,
                   bool padSide, glasscore::Mask mask, glasscore::Narrow<uint8_t> repeatTime,
                   const UnaryRepeatParams& repeatParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("VectorPadding", PrimT<T>);
    glasscore::rt::PadBlocks(glasscore::Repeated("VectorPadding", site, mask, repeatTime, isSetMask),
                             glasscore::Dst(dst.Ref(), repeatParams), glasscore::Src(src.Ref(), repeatParams),
                             padMode.given, padSide);
}

template <typename T>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                           const LocalTensor<uint32_t>& src0Offset, const LocalTensor<T>& src1, glasscore::Mask mask,
                           glasscore::Narrow<uint8_t> hRepeat, bool repeatMode,
                           glasscore::Narrow<uint16_t> dstBlkStride, glasscore::Narrow<uint16_t> vROffset,
                           glasscore::Narrow<uint8_t> vRepeat, const LocalTensor<uint8_t>& sharedTmpBuffer,
                           GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("BilinearInterpolation", PrimT<T>);
    glasscore::rt::InterpolateBilinear(mask, dst.Ref(), {src0.Ref(), src0Offset.Ref(), 0}, src1.Ref(),
                                       sharedTmpBuffer.Ref(), {hRepeat, repeatMode, dstBlkStride, vROffset, vRepeat},
                                       site);
}

}  // namespace AscendC
