// Between L0C and UB on chips with no fixpipe, where the vector pipe does the moving.
#include <cstring>

#include "glasscore/abi/floats.h"
#include "units/cube/conversion.h"
#include "units/cube/cube_call.h"
#include "units/rearrange/raw_address.h"
#include "units/transfer/transfer.h"

namespace glasscore {
namespace {

enum : uint8_t { kDst, kSrc, kTable };

constexpr const char* kScaleNames[] = {"DEQ_NONE", "DEQ", "VDEQ", "DEQ8", "VDEQ8", "DEQ16", "VDEQ16"};
constexpr uint64_t kShiftsBit = 1ULL << 36;
constexpr uint64_t kReluBit = 1ULL << 47;

struct Crossing {
    Conversion conversion;
    uint64_t bursts;
    uint64_t rows;        // In each burst
    uint64_t scaleBytes;  // 2 for a half; 8 for a word with several fields
    bool hasTable;        // Of 16 scales for each burst
    uint64_t scale;       // Otherwise

    Scale Decode(uint64_t word) const
    {
        if (scaleBytes == sizeof(uint16_t)) return {HalfBitsToFloat(static_cast<uint16_t>(word))};
        if (conversion.to != DType::Int16) return Scale::Decode(word);
        return {1, Scale::Decode(word | kShiftsBit).shift};
    }

    uint64_t BurstBytes(DType type) const { return rows * kStripLanes * BitsOf(type) / 8; }
};

void Convert(const Op& op, const Packed& data)
{
    const auto& crossing = op.Parameters<Crossing>();
    for (uint64_t burst = 0; burst < crossing.bursts; burst++) {
        Scale scales[kStripLanes];
        for (uint64_t i = 0; crossing.conversion.scaled && i < kStripLanes; i++) {
            uint64_t word = crossing.scale;
            if (crossing.hasTable) {
                std::memcpy(&word, data.operand[kTable] + (burst * kStripLanes + i) * crossing.scaleBytes,
                            crossing.scaleBytes);
            }
            scales[i] = crossing.Decode(word);
        }
        crossing.conversion.Run(scales, crossing.rows, kStripLanes,
                                data.operand[kSrc] + burst * crossing.BurstBytes(crossing.conversion.from),
                                data.operand[kDst] + burst * crossing.BurstBytes(crossing.conversion.to));
    }
}

void FollowUnwritten(const Op& op, const Packed& unwritten, const Packed& /*data*/)
{
    const auto& crossing = op.Parameters<Crossing>();
    for (uint64_t burst = 0; burst < crossing.bursts; burst++) {
        const uint32_t scales =
            crossing.hasTable ? UnwrittenScales(unwritten.operand[kTable] + burst * kStripLanes * crossing.scaleBytes,
                                                kStripLanes, crossing.scaleBytes)
                              : 0;
        crossing.conversion.Follow(scales, crossing.rows, kStripLanes,
                                   unwritten.operand[kSrc] + burst * crossing.BurstBytes(crossing.conversion.from),
                                   unwritten.operand[kDst] + burst * crossing.BurstBytes(crossing.conversion.to));
    }
}

bool Converts(DeqScale mode, DType from, DType to)
{
    switch (mode) {
        case DeqScale::DEQ_NONE: return from == to || (from == DType::Float && to == DType::Half);
        case DeqScale::DEQ: return (from == DType::Int32 || from == DType::Half) && to == DType::Half;
        case DeqScale::VDEQ: return from == DType::Int32 && to == DType::Half;
        case DeqScale::DEQ8:
        case DeqScale::VDEQ8: return from == DType::Int32 && (to == DType::Int8 || to == DType::UInt8);
        default: return from == DType::Int32 && (to == DType::Half || to == DType::Int16);
    }
}

Crossing TakeCrossing(CubeCall& call, DType to, DType from, const DataCopyEnhancedParams& enhanced)
{
    const DeqScale mode = enhanced.deqScale;
    const uint64_t index =
        call.Take(Narrow<uint8_t>(static_cast<int>(mode)), "deqScale", 0, std::size(kScaleNames) - 1);
    if (call.Runs() && (BitsOf(from) < 16 || !Converts(mode, from, to))) {
        call.Refuse(Text("DataCopy's deqScale is ", kScaleNames[index], ", which does not turn ", from, " into ", to),
                    "from int32_t, use DEQ or DEQ16 for half, DEQ16 for int16_t and DEQ8 for bytes");
    }
    Crossing crossing{};
    crossing.scaleBytes = mode <= DeqScale::VDEQ ? sizeof(uint16_t) : sizeof(uint64_t);
    crossing.hasTable = mode == DeqScale::VDEQ || mode == DeqScale::VDEQ8 || mode == DeqScale::VDEQ16;
    crossing.scale = crossing.hasTable ? 0 : enhanced.deqValue;
    const bool relu = enhanced.isRelu || (mode > DeqScale::VDEQ && (crossing.scale & kReluBit) != 0);
    crossing.conversion = {from, to, relu, mode != DeqScale::DEQ_NONE, NumberModes::Of(call.core).saturation()};
    return crossing;
}

// A burst is whole fractals, or in the vector mode the first row of each. `gap` counts fractals.
Region RegionInL0C(Local tensor, const Crossing& crossing, uint64_t fractals, uint64_t gap)
{
    const uint64_t fractalBytes = kSumFractalLanes * BitsOf(tensor.type) / 8;
    return Region::Run(tensor.address, crossing.BurstBytes(tensor.type) / fractals)
        .Repeat(fractals, fractalBytes)
        .Repeat(crossing.bursts, (fractals + gap) * fractalBytes);
}

// `gap` counts blocks. Rows of bytes may take only the first or the second half of each block.
Region RegionInUb(CubeCall& call, Local tensor, const Crossing& crossing, uint64_t gap, uint8_t storeMode)
{
    const uint64_t rowBytes = kStripLanes * BitsOf(tensor.type) / 8;
    const bool halves = rowBytes < kBlockBytes && call.Take(Narrow<uint8_t>(storeMode), "sidStoreMode", 0, 2) != 2;
    const uint64_t pitch = halves ? kBlockBytes : rowBytes;
    return Region::Run(tensor.address + (halves ? storeMode * rowBytes : 0), rowBytes)
        .Repeat(crossing.rows, pitch)
        .Repeat(crossing.bursts, RoundUpToBlock(crossing.rows * pitch) + gap * kBlockBytes);
}

// `address` is a number in UB, or what GetPhyAddr gave.
void AddTable(CubeCall& call, const Crossing& crossing, uint64_t address)
{
    if (crossing.scaleBytes == sizeof(uint16_t) && crossing.bursts > 1) {
        call.core.Unsupported(call.op.site, "DataCopy with VDEQ and more than one burst");
    }
    Space space = Space::UB;
    auto offset = static_cast<uint32_t>(address);
    call.core.memory.Locate(address, space, offset);
    const Local table =
        TensorAt(call.core, offset, crossing.scaleBytes == sizeof(uint16_t) ? DType::Half : DType::UInt64);
    call.op.Add("deqTensorAddr", Access::Read, table,
                Region::Run(offset, crossing.bursts * kStripLanes * crossing.scaleBytes));
}

void RepeatRows(const Op& op, const Packed& data)
{
    const uint64_t rowBytes = kStripLanes * BitsOf(op.operands[kDst].type) / 8;
    uint8_t* to = data.operand[kDst];
    for (uint64_t at = 0; at < op.operands[kSrc].region.bytes; at += rowBytes) {
        for (uint64_t row = 0; row < kFractalRows; row++, to += rowBytes)
            std::memcpy(to, data.operand[kSrc] + at, rowBytes);
    }
}

}  // namespace

void rt::CopyEnhanced(Local dst, Local src, const DataCopyParams& params, const DataCopyEnhancedParams& enhanced,
                      Site site)
{
    Core& core = Core::Current(site);
    const bool leaves = SpaceOf(src, core.chip()) == Space::L0C;
    if (!leaves && SpaceOf(dst, core.chip()) != Space::L0C) return CopyBlocks("DataCopy", dst, src, params, site);
    CubeCall call("DataCopy", Pipe::V, site);
    if (!call.Runs()) return;
    if (!call.Supports("Cube.features", "vector-route")) {
        RefuseOnChip(core, site, "DataCopy between L0C and UB with DataCopyEnhancedParams", "use Fixpipe");
    }
    call.Place(leaves ? "dst" : "src", leaves ? dst : src, {Space::UB});
    const bool wholeFractals = enhanced.blockMode == BlockMode::BLOCK_MODE_MATRIX;
    if (!wholeFractals && enhanced.blockMode != BlockMode::BLOCK_MODE_VECTOR) {
        call.Refuse("DataCopy's blockMode must be BLOCK_MODE_MATRIX or BLOCK_MODE_VECTOR between L0C and UB",
                    "set blockMode to BLOCK_MODE_MATRIX, with which blockLen counts fractals");
    }
    Crossing crossing = TakeCrossing(call, dst.type, src.type, enhanced);
    if (call.Runs() && !leaves && !crossing.conversion.ChangesNothing()) {
        core.Unsupported(site, "DataCopy that converts on its way into L0C");
    }
    crossing.bursts = call.Take(params.blockCount, "blockCount", 0, kMaxBursts);
    const uint64_t fractals = call.Take(params.blockLen, "blockLen");
    const uint64_t srcGap = call.TakeStride(crossing.bursts, params.srcStride, "srcStride");
    const uint64_t dstGap = call.TakeStride(crossing.bursts, params.dstStride, "dstStride");
    crossing.rows = fractals * (wholeFractals ? kFractalRows : 1);
    if (!call.Runs() || crossing.bursts == 0 || fractals == 0) return;

    Op& op = call.op;
    if (leaves) {
        const Region region = RegionInUb(call, dst, crossing, dstGap, enhanced.sidStoreMode);
        op.Add("dst", Access::Write, dst, region).alignment = region.address == dst.address ? 0 : kBlockBytes / 2;
        op.Add("src", Access::Read, src, RegionInL0C(src, crossing, fractals, srcGap));
    } else {
        op.Add("dst", Access::Write, dst, RegionInL0C(dst, crossing, fractals, dstGap));
        op.Add("src", Access::Read, src, RegionInUb(call, src, crossing, srcGap, enhanced.sidStoreMode));
    }
    if (!call.Runs()) return;
    if (crossing.hasTable) AddTable(call, crossing, enhanced.deqTensorAddr);
    if (!crossing.conversion.ChangesNothing()) {
        op.parameters = &crossing;
        op.compute = Convert;
        op.taint = FollowUnwritten;
    }
    op.repeats = static_cast<uint32_t>(crossing.bursts);
    core.Issue(op);
}

void rt::BroadcastToL0C(Local dst, Local src, int32_t blockCount, Narrow<uint8_t> blockLen, Narrow<uint8_t> srcGap,
                        Narrow<uint8_t> dstGap, Site site)
{
    CubeCall call("BroadCastVecToMM", Pipe::V, site);
    call.Place("dst", dst, {Space::L0C});
    call.Place("src", src, {Space::UB});
    const uint64_t bursts = call.Take(Narrow<uint8_t>(blockCount), "blockCount", 1);
    const uint64_t rows = call.Take(blockLen, "blockLen", 1);
    const uint64_t rowBytes = kStripLanes * BitsOf(dst.type) / 8, fractalBytes = kFractalRows * rowBytes;
    const uint64_t srcStride = rows * rowBytes + call.TakeStride(bursts, srcGap, "srcGap") * kBlockBytes;
    const uint64_t dstStride = (rows + call.TakeStride(bursts, dstGap, "dstGap")) * fractalBytes;
    if (!call.Runs()) return;
    Op& op = call.op;
    op.Add("dst", Access::Write, dst, Region::Run(dst.address, rows * fractalBytes).Repeat(bursts, dstStride))
        .alignment = static_cast<uint16_t>(fractalBytes);
    op.Add("src", Access::Read, src, Region::Run(src.address, rows * rowBytes).Repeat(bursts, srcStride));
    op.compute = RepeatRows;
    op.taint = TaintByMoving;
    op.repeats = static_cast<uint32_t>(bursts * rows);
    call.core.Issue(op);
}

}  // namespace glasscore
