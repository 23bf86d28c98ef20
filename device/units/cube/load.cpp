// Loads of whole fractals into L1, L0A and L0B, and filling those memories.
#include <cstring>

#include "units/cube/cube_call.h"
#include "units/vector/number_modes.h"

namespace glasscore {
namespace {

constexpr int64_t kMaxFill = 32767;

// A load moves `count` squares; one that does not transpose takes each fractal for a square.
struct Squares {
    uint64_t count;
    uint64_t bytes;
    bool transposes;
    bool descends;
};

void MoveSquares(const Op& op, const Packed& data)
{
    const auto& squares = op.Parameters<Squares>();
    for (uint64_t i = 0; i < squares.count; i++) {
        const uint8_t* from = data.operand[1] + (squares.descends ? squares.count - 1 - i : i) * squares.bytes;
        uint8_t* to = data.operand[0] + i * squares.bytes;
        if (squares.transposes) {
            TransposeSquare(op.operands[0].type, from, to);
        } else {
            std::memcpy(to, from, squares.bytes);
        }
    }
}

// `first` and `stride` count squares of the source.
void Load(CubeCall& call, const Squares& squares, Local dst, const Region& dstRegion, const Endpoint& src,
          uint64_t first, uint64_t stride)
{
    const uint64_t descent = squares.descends ? (squares.count - 1) * stride : 0;
    if (!src.inGm && descent > first + src.local.address / squares.bytes) {
        return call.Refuse(Text(call.op.name, " steps down from startIndex ", first, " past the start of L1"),
                           "with addrMode set, startIndex names the last square of the source");
    }
    const uint64_t lowest = AddressOf(src) + (first - descent) * squares.bytes;
    call.Add("dst", Access::Write, dst, dstRegion);
    call.Add("src", Access::Read, src,
             Region::Run(lowest, squares.bytes).Repeat(squares.count, stride * squares.bytes));
    if (squares.transposes || squares.descends) {
        call.op.parameters = &squares;
        call.op.compute = MoveSquares;
        call.op.taint = TaintByMoving;
    }
    call.op.repeats = static_cast<uint32_t>(dstRegion.bytes / kFractalBytes);
    call.core.Issue(call.op);
}

bool TakeTranspose(CubeCall& call, bool asked, const Endpoint& src)
{
    if (!asked || !call.Runs()) return false;
    if (src.inGm) {
        call.Warn(Text(call.op.name, " ignores ifTranspose on the way from GM"),
                  "transpose on the way from L1 to L0A or L0B");
        return false;
    }
    const DType type = src.local.type;
    if (BitsOf(type) == 16) return true;
    const bool hasOtherLoad = call.Supports("LoadDataWithTranspose", NameOf(type));
    if (type == DType::Int4 && !hasOtherLoad) call.core.Unsupported(call.op.site, "LoadData that transposes int4");
    call.Refuse(Text(call.op.name, "'s ifTranspose takes only 16-bit types, not ", type),
                hasOtherLoad ? "use LoadDataWithTranspose" : "store the matrix transposed");
    return false;
}

void FillLanes(const Op& op, const Packed& data)
{
    const uint64_t bits = op.Parameters<uint64_t>(), element = BitsOf(op.operands[0].type) / 8;
    uint8_t block[kBlockBytes];
    for (uint64_t at = 0; at < kBlockBytes; at += element) std::memcpy(block + at, &bits, element);
    for (uint64_t at = 0; at < op.operands[0].region.bytes; at += kBlockBytes)
        std::memcpy(data.operand[0] + at, block, kBlockBytes);
}

}  // namespace

void rt::LoadFractals(const char* api, Local dst, const Endpoint& src, const LoadData2DParams& params, Site site)
{
    CubeCall call(api, src.inGm ? Pipe::MTE2 : Pipe::MTE1, site);
    if (!call.Runs()) return;
    call.Place("src", src, {Space::L1, Space::GM});
    const Space to = src.inGm ? call.Place("dst", dst, {Space::L1, Space::L0A, Space::L0B})
                              : call.Place("dst", dst, {Space::L0A, Space::L0B});
    const uint64_t count = call.Take(params.repeatTimes, "repeatTimes");
    const uint64_t first = call.Take(params.startIndex, "startIndex");
    const uint64_t stride = call.TakeStride(count, params.srcStride, "srcStride");
    const uint64_t gap = call.TakeStride(count, params.dstGap, "dstGap");
    const Squares squares{count, kFractalBytes, TakeTranspose(call, params.ifTranspose, src), params.addrMode != 0};
    if (!call.Runs() || count == 0) return;
    if (gap != 0 && !call.Supports("Cube.features", "load-gap")) {
        RefuseOnChip(call.core, site, Text("dstGap in ", api), "load each run of fractals with a call of its own");
    }
    if (squares.descends && to != Space::L1) {
        return call.Refuse(Text(api, "'s addrMode may be 1 only on the way from GM to L1"), "leave addrMode at 0");
    }
    Load(call, squares, dst, Region::Run(dst.address, kFractalBytes).Repeat(count, (gap + 1) * kFractalBytes), src,
         first, stride);
}

void rt::LoadTransposed(Local dst, Local src, const LoadData2dTransposeParams& params, Site site)
{
    CubeCall call("LoadDataWithTranspose", Pipe::MTE1, site);
    if (!call.Runs()) return;
    call.Place("src", src, {Space::L1});
    call.Place("dst", dst, {Space::L0A, Space::L0B});
    if (dst.type == DType::Int4) call.Place("dst", dst, {Space::L0B});
    const uint64_t fractals = FractalsPerSquare(dst.type);
    const uint64_t count = call.Take(params.repeatTimes, "repeatTimes");
    const uint64_t first = call.Take(params.startIndex, "startIndex");
    const uint64_t stride = call.TakeStride(count, params.srcStride, "srcStride");
    const Region dstRegion =
        Region::Run(dst.address, kFractalBytes)
            .Repeat(fractals, (call.TakeStride(fractals, params.dstFracGap, "dstFracGap") + 1) * kFractalBytes)
            .Repeat(count, (call.TakeStride(count, params.dstGap, "dstGap") + 1) * kFractalBytes);
    if (count == 0) return;
    call.RequireDisjoint(dstRegion, "each square becomes several fractals: leave room with dstGap or dstFracGap");
    if (!call.Runs()) return;
    Load(call, {count, fractals * kFractalBytes, true, params.addrMode != 0}, dst, dstRegion, src, first, stride);
}

void rt::FillMatrix(const char* api, Local dst, const FillExtent& extent, uint64_t elementBits, Site site)
{
    CubeCall call(api, Pipe::MTE1, site);
    if (!call.Runs()) return;
    const bool inL1 = call.Place("dst", dst, {Space::L1, Space::L0A, Space::L0B}) == Space::L1;
    const uint64_t repeats = call.Take(extent.repeatTimes, "repeatTimes", 0, kMaxFill);
    uint64_t bytes = kFractalBytes, gap = 0;
    if (call.Supports("Cube.features", "fill-extent")) {
        const uint64_t unit = inL1 ? kBlockBytes : kFractalBytes;
        bytes = call.Take(extent.blockNum, "blockNum", 0, kMaxFill) * unit;
        gap = call.TakeStride(repeats, extent.dstGap, "dstGap", 0, kMaxFill) * unit;
    }
    if (!call.Runs()) return;
    if (inL1) call.op.pipe = Pipe::MTE2;
    call.Add("dst", Access::Write, dst, Region::Run(dst.address, bytes).Repeat(repeats, bytes + gap));
    call.op.parameters = &elementBits;
    call.op.compute = FillLanes;
    call.op.repeats = static_cast<uint32_t>(repeats);
    call.core.Issue(call.op);
}

}  // namespace glasscore
