// Mmad: its operands, its registers, and the order that the hardware keeps around it.
#include "units/cube/cube_call.h"
#include "units/cube/mmad_arithmetic.h"
#include "units/cube/unit_flags.h"
#include "units/vector/number_modes.h"

namespace glasscore {
namespace {

using Start = MmadArithmetic::Start;
using Inputs = MmadArithmetic::Inputs;

constexpr int64_t kMaxSide = 4095;

struct MmadState : CoreState {
    bool hf32 = false;
    bool tiesAway = false;
    ByteRange unsettled;  // What small Mmads have written since the last large one
};

void RequireTypes(const CubeCall& call, Local dst, Local left, Local right, const MmadParams& params)
{
    if (!call.Supports("Mmad", NameOf(dst.type), NameOf(left.type), NameOf(right.type))) {
        RefuseOnChip(call.core, call.op.site, Text("Mmad of ", left.type, " and ", right.type, " into ", dst.type),
                     "sum floating-point inputs of one type in float, and integers in int32_t");
    }
    if (params.enSsparse || params.enWinogradA || params.enWinogradB || params.fmOffset != 0) {
        if (call.Supports("Cube.features", "ignores-old-modes")) return;
        call.core.Unsupported(call.op.site, "Mmad with fmOffset, enSsparse or a Winograd input");
    }
}

// Decides what the sums start from, and sets `table` to the bias if that is it.
Start TakeStart(CubeCall& call, Local dst, const Local* bias, const MmadParams& params, Local& table)
{
    if (params.cmatrixInitVal && !params.isBias) {
        if (bias != nullptr || params.cmatrixSource) {
            call.Warn("Mmad ignores the bias, since cmatrixInitVal is true and so the sums start from zero",
                      "set cmatrixInitVal to false");
        }
        return Start::Zero;
    }
    if (bias == nullptr && !params.cmatrixSource) return Start::Sums;
    if (call.core.memory.Capacity(Space::BiasTable) == 0) {
        RefuseOnChip(call.core, call.op.site, "bias table",
                     "put the bias in L0C with BroadCastVecToMM, and accumulate");
    }
    if (bias == nullptr) {
        table = {0, 0, Buffers::Whole(Space::BiasTable), Position::C2, dst.type};
        return Start::Bias;
    }
    const Space space = SpaceOf(*bias, call.core.chip());
    if (space == Space::L0C && bias->address == dst.address) return Start::Sums;
    if (space != Space::L1 || !call.Supports("Cube.features", "bias-from-l1")) {
        call.Place("bias", *bias, {Space::BiasTable});
    }
    if (call.Runs() && bias->type != dst.type) {
        call.Refuse(Text("Mmad's bias is ", bias->type, ", but must be ", dst.type, " as the sums are"),
                    "DataCopy into the bias table can turn half into float");
    }
    table = *bias;
    return Start::Bias;
}

uint64_t PeakCycles(const MmadArithmetic& mmad, DType type)
{
    // A fractal of float takes two cycles, each for half of its lanes.
    const bool halfRate = type == DType::Float && mmad.inputs == Inputs::AsGiven;
    const uint64_t steps = CeilDiv(mmad.shape.depth, LanesPerBlock(type) / (halfRate ? 2 : 1));
    return CeilDiv(mmad.shape.rows, kFractalRows) * mmad.shape.strips * steps;
}

// Mmads run in order, but one that accumulates can overtake the sums of a small one before it.
void OrderAfterOtherMmads(CubeCall& call, const MmadArithmetic& mmad, ByteRange sums)
{
    ByteRange& unsettled = call.core.State<MmadState>().unsettled;
    const bool overtakes = mmad.start == Start::Sums && unsettled.Overlaps(sums) && !call.core.AutoSyncs();
    if (!overtakes) call.op.interlocks |= PipeBit(Pipe::M);
    if (CeilDiv(mmad.shape.rows, kFractalRows) * mmad.shape.strips < kFractalsInFlight) {
        unsettled.Include(sums);
    } else {
        unsettled = {};
    }
}

}  // namespace

void rt::Mmad(Local dst, Local left, Local right, const Local* bias, const MmadParams& params, Site site)
{
    CubeCall call("Mmad", Pipe::M, site);
    if (!call.Runs()) return;
    call.Place("dst", dst, {Space::L0C});
    call.Place("fm", left, {Space::L0A});
    call.Place("filter", right, {Space::L0B});
    RequireTypes(call, dst, left, right, params);
    const uint64_t m = call.Take(params.m, "m", 0, kMaxSide);
    const uint64_t n = call.Take(params.n, "n", 0, kMaxSide);
    const uint64_t k = call.Take(params.k, "k", 0, kMaxSide);
    const UnitFlag flag = TakeUnitFlag(call, params.unitFlag);
    if (!call.Runs() || m == 0 || n == 0 || k == 0) return;
    const bool alignsK = params.kDirectionAlign && left.type == DType::Float;
    if (alignsK && !call.Supports("Cube.features", "k-align")) {
        RefuseOnChip(call.core, site, "kDirectionAlign", "store the left matrix so that it needs no transposing");
    }

    const uint64_t lanes = LanesPerBlock(left.type), blocks = CeilDiv(k, lanes);
    const uint64_t bands = CeilDiv(m, kFractalRows), strips = CeilDiv(n, kStripLanes);
    // Integers are consumed in whole fractals, whatever k says.
    const ProductShape shape{m == 1 ? 1 : bands * kFractalRows, strips, blocks * lanes,
                             BitsOf(left.type) <= 8 ? blocks * lanes : k};
    const auto& state = call.core.State<MmadState>();
    const Inputs hf32 = state.tiesAway ? Inputs::Hf32TiesAway : Inputs::Hf32TiesToEven;
    Local table;
    const MmadArithmetic mmad{shape, TakeStart(call, dst, bias, params, table),
                              state.hf32 && left.type == DType::Float ? hf32 : Inputs::AsGiven,
                              NumberModes::Of(call.core).saturation().floats};
    if (!call.Runs()) return;

    Op& op = call.op;
    const uint64_t rowBytes = kStripLanes * BitsOf(dst.type) / 8, stripBytes = bands * kFractalRows * rowBytes;
    const uint64_t bandBytes = RoundUp(blocks, alignsK ? 2 : 1) * kFractalBytes;
    const Region sums = Region::Run(dst.address, shape.rows * rowBytes).Repeat(strips, stripBytes);
    op.Add("dst", mmad.start == Start::Sums ? Access::Update : Access::Write, dst, sums).alignment =
        static_cast<uint16_t>(kFractalRows * rowBytes);
    op.Add("fm", Access::Read, left,
           m == 1 ? Region::Run(left.address, blocks * kBlockBytes)
                  : Region::Run(left.address, blocks * kFractalBytes).Repeat(bands, bandBytes));
    op.Add("filter", Access::Read, right, Region::Run(right.address, blocks * strips * kFractalBytes));
    if (mmad.start == Start::Bias) op.Add("bias", Access::Read, table, Region::Run(table.address, strips * rowBytes));
    mmad.ApplyTo(op);
    op.repeats = static_cast<uint32_t>(PeakCycles(mmad, left.type));
    OrderAfterOtherMmads(call, mmad, {sums.address, sums.End()});
    call.core.State<UnitFlags>().OnWrite(call, sums, flag);
    call.core.Issue(op);
}

void rt::SetHf32(bool on, Site site) { Core::Current(site).State<MmadState>().hf32 = on; }

void rt::SetHf32TiesAway(bool away, Site site) { Core::Current(site).State<MmadState>().tiesAway = away; }

}  // namespace glasscore
