// The cube path: loads into L0A and L0B, Mmad, and the ways out of L0C.
//
// A fractal is 16 rows of 32 bytes. L1 usually holds a matrix as NZ: columns of fractals. Mmad takes A from L0A as Zz
// (rows of fractals) and B from L0B as Zn (rows of transposed fractals), and leaves C in L0C as NZ with 16 x 16
// fractals. Each entry does nothing on a core that has no cube unit.
#pragma once

#include "glasscore/abi/transfer.h"

// The vendor's compiler declares this outside any namespace.
enum QuantMode_t : uint8_t {
    NoQuant = 0,
    F322F16 = 1,
    VREQ8 = 8,
    REQ8 = 9,
    VDEQF16 = 10,
    DEQF16 = 11,
    F322BF16 = 16,
    VQF322B8_PRE = 23,
    QF322B8_PRE = 24
};

namespace glasscore {

// The parameter structs are in the vendor's field order. Users know most of them by the same names in AscendC.
struct LoadData2DParams {
    constexpr LoadData2DParams() = default;
    constexpr LoadData2DParams(Narrow<uint16_t> first, Narrow<uint8_t> fractals, Narrow<uint16_t> sourceStride,
                               Narrow<uint8_t> stream, Narrow<uint16_t> destinationGap, bool transposes,
                               Narrow<uint8_t> descends)
        : startIndex(first),
          repeatTimes(fractals),
          srcStride(sourceStride),
          sid(stream),
          dstGap(destinationGap),
          ifTranspose(transposes),
          addrMode(descends)
    {
    }

    Narrow<uint16_t> startIndex;
    Narrow<uint8_t> repeatTimes;
    Narrow<uint16_t> srcStride;
    uint8_t sid = 0;
    Narrow<uint16_t> dstGap;
    bool ifTranspose = false;
    uint8_t addrMode = 0;
};

struct LoadData2dTransposeParams {
    constexpr LoadData2dTransposeParams() = default;
    constexpr LoadData2dTransposeParams(Narrow<uint16_t> first, Narrow<uint8_t> squares, Narrow<uint16_t> sourceStride,
                                        Narrow<uint16_t> destinationGap, Narrow<uint16_t> fractalGap,
                                        Narrow<uint8_t> descends = 0)
        : startIndex(first),
          repeatTimes(squares),
          srcStride(sourceStride),
          dstGap(destinationGap),
          dstFracGap(fractalGap),
          addrMode(descends)
    {
    }

    Narrow<uint16_t> startIndex;
    Narrow<uint8_t> repeatTimes;
    Narrow<uint16_t> srcStride;
    Narrow<uint16_t> dstGap;
    Narrow<uint16_t> dstFracGap;
    uint8_t addrMode = 0;
};

// What an img2col load takes from a register rather than from its instruction.
struct FeatureMap {
    uint8_t padList[4] = {};  // Left, right, top, bottom
    Narrow<uint16_t> l1H, l1W;
};

struct FilterWindow {
    Narrow<uint8_t> strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
};

// LoadData3DParamsV2, less the registers' fields.
struct Img2ColParams : FilterWindow {
    Narrow<uint16_t> channelSize, kExtension, mExtension, kStartPt, mStartPt;
    bool enTranspose = false;
    bool enSmallK = false;
    bool filterSizeW = false;
    bool filterSizeH = false;
    bool fMatrixCtrl = false;
};

// LoadData3DParamsV1, less the registers' fields.
struct Img2ColV1Params : FilterWindow {
    Narrow<uint16_t> c1Index;
    Narrow<uint8_t> fetchFilterW, fetchFilterH;
    Narrow<int16_t> leftTopW, leftTopH;
    Narrow<uint8_t> jumpStride, repeatMode, repeatTime, cSize;
};

struct LoadDataRepeatParam {
    constexpr LoadDataRepeatParam() = default;
    constexpr LoadDataRepeatParam(Narrow<uint16_t> stride, Narrow<uint8_t> times, Narrow<uint8_t> alongWidth)
        : repeatStride(stride), repeatTime(times), repeatMode(alongWidth)
    {
    }

    Narrow<uint16_t> repeatStride;
    Narrow<uint8_t> repeatTime = 1;
    Narrow<uint8_t> repeatMode;
    uint16_t dstStride = 0;  // Ascend 950 only
};

// InitConstValueParams, less the value.
struct FillExtent {
    Narrow<uint16_t> repeatTimes, blockNum, dstGap;
};

struct MmadParams {
    using Size = Narrow<uint16_t>;

    constexpr MmadParams() = default;
    constexpr MmadParams(Size rows, Size columns, Size depth, bool accumulates, int32_t offset, bool sparse,
                         bool winogradA, bool winogradB)
        : m(rows),
          n(columns),
          k(depth),
          isBias(accumulates),
          fmOffset(offset),
          enSsparse(sparse),
          enWinogradA(winogradA),
          enWinogradB(winogradB)
    {
    }
    constexpr MmadParams(Size rows, Size columns, Size depth, Narrow<uint8_t> flag, bool fromBiasTable, bool fromZero)
        : m(rows), n(columns), k(depth), unitFlag(flag), cmatrixSource(fromBiasTable), cmatrixInitVal(fromZero)
    {
    }

    Size m, n, k;  // With m = 1, A is k elements in a row, not fractals
    bool isBias = false;
    int32_t fmOffset = 0;
    bool enSsparse = false;
    bool enWinogradA = false;
    bool enWinogradB = false;
    Narrow<uint8_t> unitFlag;
    bool cmatrixSource = false;
    bool cmatrixInitVal = true;  // Clear it to accumulate, and to start from a bias
    bool kDirectionAlign = false;
    bool disableGemv = false;  // Ascend 950 only
};

struct FixpipeParamsV220 {
    using Field = Narrow<uint16_t>;

    constexpr FixpipeParamsV220() = default;
    constexpr FixpipeParamsV220(Field columns, Field rows, Field sourceStride, Narrow<uint32_t> destinationStride,
                                bool relu)
        : nSize(columns), mSize(rows), srcStride(sourceStride), dstStride(destinationStride), reluEn(relu)
    {
    }
    constexpr FixpipeParamsV220(Field columns, Field rows, Field sourceStride, Narrow<uint32_t> destinationStride,
                                bool relu, QuantMode_t mode, Narrow<uint64_t> scale, Field matrices,
                                Field sourceMatrixStride, Field destinationMatrixStride, Narrow<uint8_t> flag)
        : nSize(columns),
          mSize(rows),
          srcStride(sourceStride),
          dstStride(destinationStride),
          quantPre(mode),
          deqScalar(scale),
          ndNum(matrices),
          srcNdStride(sourceMatrixStride),
          dstNdStride(destinationMatrixStride),
          reluEn(relu),
          unitFlag(flag)
    {
    }

    Field nSize, mSize, srcStride;
    Narrow<uint32_t> dstStride;  // Elements between ND rows; blocks between NZ columns of fractals
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    Field ndNum = 1, srcNdStride, dstNdStride;
    bool reluEn = false;
    Narrow<uint8_t> unitFlag;
    bool isChannelSplit = false;
};

struct DataCopyCO12DstParams {
    using Field = Narrow<uint16_t>;

    constexpr DataCopyCO12DstParams() = default;
    constexpr DataCopyCO12DstParams(Field columns, Field rows, Narrow<uint32_t> destinationStride, Field sourceStride,
                                    QuantMode_t mode, Narrow<uint8_t> relu, bool splitsChannels, bool toNd)
        : nSize(columns),
          mSize(rows),
          dstStride(destinationStride),
          srcStride(sourceStride),
          quantPre(mode),
          reluPre(relu),
          channelSplit(splitsChannels),
          nz2ndEn(toNd)
    {
    }

    uint8_t sid = 0;
    Field nSize, mSize;
    Narrow<uint32_t> dstStride;
    Field srcStride;
    Narrow<uint8_t> unitFlag;
    uint8_t clipReluPre = 0;
    uint8_t eltWiseOp = 0;
    QuantMode_t quantPre = NoQuant;
    Narrow<uint8_t> reluPre;
    bool channelSplit = false;
    bool nz2ndEn = false;
};

// The parameters of Fixpipe before CANN 8.
struct QuantParams {
    constexpr QuantParams(QuantMode_t mode = NoQuant, uint64_t scale = 0) : quantPre(mode), deqScalar(scale) {}

    QuantMode_t quantPre;
    uint64_t deqScalar;
};

struct Nz2NdParams {
    using Field = Narrow<uint16_t>;

    constexpr Nz2NdParams() = default;
    constexpr Nz2NdParams(bool toNd, Field matrices, Field sourceStride, Field destinationStride, Field columns)
        : nz2ndEn(toNd),
          ndNum(matrices),
          srcNdStride(sourceStride),
          dstNdStride(destinationStride),
          originalNSize(columns)
    {
    }

    bool nz2ndEn = false;
    Field ndNum = 1, srcNdStride, dstNdStride, originalNSize;
};

struct FixpipeBursts {
    using Field = Narrow<uint16_t>;

    constexpr FixpipeBursts() = default;
    constexpr FixpipeBursts(Field strips, Field blocks, Field sourceGap, Narrow<uint32_t> destinationStride)
        : cburstNum(strips), burstLen(blocks), srcStride(sourceGap), dstStride(destinationStride)
    {
    }

    Field cburstNum, burstLen, srcStride;
    Narrow<uint32_t> dstStride;
    QuantParams quantParams;
    bool reluEn = false;
    Nz2NdParams nz2ndParams;
    Narrow<uint8_t> unitFlag;
};

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR };

namespace rt {

// The tensor that a raw pointer stands for. A pointer made from a small number is that address at `position`.
GLASSCORE_EXPORT Local CubeTensorAt(Position position, const volatile void* pointer, DType type, Site site);

// From L1 or GM. `api` is the name of the call, for findings and for the timing model.
GLASSCORE_EXPORT void LoadFractals(const char* api, Local dst, const Endpoint& src, const LoadData2DParams& params,
                                   Site site);
GLASSCORE_EXPORT void LoadTransposed(Local dst, Local src, const LoadData2dTransposeParams& params, Site site);

// Set the feature map and the padding value first. Into L0B, the second version always transposes.
GLASSCORE_EXPORT void LoadImg2Col(Local dst, Local src, const Img2ColParams& params, Site site);
GLASSCORE_EXPORT void LoadImg2ColV1(Local dst, Local src, const Img2ColV1Params& params, Site site);
GLASSCORE_EXPORT void SetFeatureMap(const FeatureMap& map, bool rightRegister, Site site);
GLASSCORE_EXPORT void SetImg2ColPadding(uint64_t elementBits, Site site);
GLASSCORE_EXPORT void SetImg2ColRepeat(const LoadDataRepeatParam& params, Site site);
GLASSCORE_EXPORT void SetImg2ColBoundary(uint32_t boundary, Site site);

// From UB to GM as `rows` says, and from there to L1 as NZ. It needs a cube core that serves this one's Matmul.
GLASSCORE_EXPORT void CopyPaddedToL1(Local dst, Local src, const DataCopyExtParams& rows, const Nd2NzParams& layout,
                                     Site site);

// Fills part of L1, L0A or L0B with one element of the tensor's type.
GLASSCORE_EXPORT void FillMatrix(const char* api, Local dst, const FillExtent& extent, uint64_t elementBits, Site site);

// `bias` may be null.
GLASSCORE_EXPORT void Mmad(Local dst, Local left, Local right, const Local* bias, const MmadParams& params, Site site);
GLASSCORE_EXPORT void SetHf32(bool on, Site site);
GLASSCORE_EXPORT void SetHf32TiesAway(bool away, Site site);

// From L0C to GM or L1 (310B: or UB). `scales` is null, or for the per-column modes a uint64 tensor in L1 or the
// fixpipe buffer.
GLASSCORE_EXPORT void Fixpipe(const Endpoint& dst, Local src, const Local* scales, const FixpipeParamsV220& params,
                              CO2Layout layout, Site site);

GLASSCORE_EXPORT void FixpipeInBursts(const Endpoint& dst, Local src, const FixpipeBursts& params, Site site);

// The same instruction, with its other parameters in the registers that the next three entries set.
GLASSCORE_EXPORT void CopyFromL0C(const Endpoint& dst, Local src, const DataCopyCO12DstParams& params, Site site);
GLASSCORE_EXPORT void SetFixpipeMatrices(Narrow<uint16_t> count, Narrow<uint16_t> srcStride, Narrow<uint16_t> dstStride,
                                         Site site);
GLASSCORE_EXPORT void SetFixpipeScale(uint64_t scale, Site site);
GLASSCORE_EXPORT void SetFixpipeScales(Local scales, bool clearsUnitFlags, Site site);

// On chips with no fixpipe, the vector pipe moves fractals between L0C and UB. Any other pair of memories gets a
// plain copy.
GLASSCORE_EXPORT void CopyEnhanced(Local dst, Local src, const DataCopyParams& params,
                                   const DataCopyEnhancedParams& enhanced, Site site);
GLASSCORE_EXPORT void BroadcastToL0C(Local dst, Local src, int32_t blockCount, Narrow<uint8_t> blockLen,
                                     Narrow<uint8_t> srcGap, Narrow<uint8_t> dstGap, Site site);

}  // namespace rt
}  // namespace glasscore
