// Copies between memories, and the registers that steer them.
#pragma once

#include "glasscore/abi/types.h"

enum pad_t { PAD_NONE };

namespace glasscore {

// The tensor that a __gm__ pointer stands for.
inline Global GlobalAt(const volatile void* pointer, DType type)
{
    auto* const address = static_cast<uint8_t*>(const_cast<void*>(pointer));
    return {address, address, type};
}

// One end of a copy.
struct Endpoint {
    Endpoint(Local tensor) : local(tensor), inGm(false) {}
    Endpoint(const Global& tensor) : global(tensor), inGm(true) {}

    union {
        Local local;
        Global global;
    };
    bool inGm;
};

// The parameter structs are in the vendor's field order. Users know them by the same names in AscendC.
struct DataCopyParams {
    constexpr DataCopyParams() : DataCopyParams(1, 0, 0, 0) {}
    constexpr DataCopyParams(Narrow<uint16_t> bursts, Narrow<uint16_t> length, Narrow<uint16_t> sourceGap,
                             Narrow<uint16_t> destinationGap)
        : blockCount(bursts), blockLen(length), srcStride(sourceGap), dstStride(destinationGap)
    {
    }

    Narrow<uint16_t> blockCount;
    Narrow<uint16_t> blockLen;
    union {
        Narrow<uint16_t> srcStride;
        Narrow<uint16_t> srcGap;
    };
    union {
        Narrow<uint16_t> dstStride;
        Narrow<uint16_t> dstGap;
    };
};

struct DataCopyExtParams {
    constexpr DataCopyExtParams() = default;
    // Narrow, so that braces take a size_t without a narrowing error, as the manual's examples need.
    constexpr DataCopyExtParams(Narrow<uint16_t> bursts, Narrow<uint32_t> length, Narrow<uint32_t> sourceGap,
                                Narrow<uint32_t> destinationGap, Narrow<uint32_t> reserved)
        : blockCount(bursts), blockLen(length), srcStride(sourceGap), dstStride(destinationGap), rsv(reserved)
    {
    }

    Narrow<uint16_t> blockCount = 1;
    uint32_t blockLen = 0;
    uint32_t srcStride = 0;
    uint32_t dstStride = 0;
    uint32_t rsv = 0;
};

struct DataCopyPadParams {
    constexpr DataCopyPadParams() = default;
    constexpr DataCopyPadParams(bool useValue, Narrow<uint8_t> left, Narrow<uint8_t> right, Narrow<uint64_t> bits)
        : isPad(useValue), leftPadding(left), rightPadding(right), paddingValue(bits)
    {
    }

    bool isPad = false;
    Narrow<uint8_t> leftPadding;
    Narrow<uint8_t> rightPadding;
    uint64_t paddingValue = 0;  // The bits of one element
};

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// These take effect only on the way out of L0C.
struct DataCopyEnhancedParams {
    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = PAD_NONE;
    uint64_t padValue = 0;
    uint64_t deqTensorAddr = 0;
};

struct Nd2NzParams {
    using Field = Narrow<uint16_t>;

    constexpr Nd2NzParams() = default;
    constexpr Nd2NzParams(Field matrices, Field rows, Field columns, Field sourceMatrixStride, Field sourceRowStride,
                          Field columnBlockStride, Field rowStride, Field matrixStride)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(sourceMatrixStride),
          srcDValue(sourceRowStride),
          dstNzC0Stride(columnBlockStride),
          dstNzNStride(rowStride),
          dstNzMatrixStride(matrixStride)
    {
    }

    Field ndNum, nValue, dValue, srcNdMatrixStride, srcDValue, dstNzC0Stride, dstNzNStride, dstNzMatrixStride;
};

struct Nz2NdParamsFull {
    using Field = Narrow<uint16_t>;

    constexpr Nz2NdParamsFull() = default;
    constexpr Nz2NdParamsFull(Field matrices, Field rows, Field columns, Field sourceMatrixStride,
                              Field columnBlockStride, Field rowStride, Field matrixStride)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(sourceMatrixStride),
          srcNStride(columnBlockStride),
          dstDStride(rowStride),
          dstNdMatrixStride(matrixStride)
    {
    }

    Field ndNum = 1, nValue, dValue, srcNdMatrixStride = 1, srcNStride, dstDStride, dstNdMatrixStride = 1;
};

struct SliceInfo {
    constexpr SliceInfo() = default;
    constexpr SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t blocks, uint32_t extent = 0)
        : startIndex(first), endIndex(last), stride(gap), burstLen(blocks), shapeValue(extent)
    {
    }

    uint32_t startIndex = 0;
    uint32_t endIndex = 0;
    uint32_t stride = 0;
    uint32_t burstLen = 1;
    uint32_t shapeValue = 0;
};

namespace rt {

// `api` is the name of the call, for findings.
GLASSCORE_EXPORT void CopyCount(const Endpoint& dst, const Endpoint& src, uint32_t count, Site site);
GLASSCORE_EXPORT void CopyBlocks(const char* api, const Endpoint& dst, const Endpoint& src,
                                 const DataCopyParams& params, Site site);
GLASSCORE_EXPORT void CopySlices(const Endpoint& dst, const Endpoint& src, const SliceInfo* dstSlices,
                                 const SliceInfo* srcSlices, uint32_t rank, Site site);
GLASSCORE_EXPORT void CopyNdToNz(Local dst, const Endpoint& src, const Nd2NzParams& params, Site site);
GLASSCORE_EXPORT void CopyNzToNd(const Global& dst, Local src, const Nz2NdParamsFull& params, Site site);

// Lengths in bytes. `padding` matters only on the way into UB.
GLASSCORE_EXPORT void CopyBytes(const char* api, const Endpoint& dst, const Endpoint& src,
                                const DataCopyExtParams& params, const DataCopyPadParams& padding, Site site);
GLASSCORE_EXPORT DataCopyExtParams Widen(const DataCopyParams& params, Site site);
GLASSCORE_EXPORT void SetPadValue(uint64_t bits, Site site);

// With `staged`, the value passes through the free part of UB, as the manual says of Fill.
GLASSCORE_EXPORT void FillGlobal(const char* api, const Global& dst, uint64_t count, uint64_t bits, bool staged,
                                 Site site);

// Copies to GM are atomic while a type other than DType::Other is set.
GLASSCORE_EXPORT void SetAtomicType(DType type, Site site);
GLASSCORE_EXPORT void SetAtomicOperation(Atomic operation, Site site);

// The register behind SetStoreAtomicConfig.
GLASSCORE_EXPORT void SetStoreAtomicType(uint16_t type, Site site);
GLASSCORE_EXPORT uint16_t StoreAtomicType(Site site);

}  // namespace rt
}  // namespace glasscore
