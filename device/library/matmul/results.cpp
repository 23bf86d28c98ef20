// The ways out of L0C: Fixpipe, and on a chip without it, the vector pipe and a workspace in UB.
#include "glasscore/abi/cube.h"
#include "glasscore/abi/resources.h"
#include "library/matmul/engine.h"
#include "library/matmul/limits.h"

namespace glasscore::matmul {
namespace {

constexpr int64_t kStripRowBytes = kStripLanes * kSumBytes;

QuantMode_t ModeOf(const Job& job)
{
    const bool byColumn = job.scales.has_value(), integers = job.AccumulatorType() == DType::Int32;
    switch (job.traits->c.type) {
        case DType::Half: return !integers ? F322F16 : byColumn ? VDEQF16 : DEQF16;
        case DType::BFloat16: return F322BF16;
        case DType::Int8:
            if (integers) return byColumn ? VREQ8 : REQ8;
            return byColumn ? VQF322B8_PRE : QF322B8_PRE;
        default: return NoQuant;
    }
}

bool ScalesByColumn(QuantMode_t mode) { return mode == VDEQF16 || mode == VREQ8 || mode == VQF322B8_PRE; }

DataCopyOutParams ForCallback(const FixpipeParamsV220& params, const Local* scales)
{
    DataCopyOutParams out;
    out.cBurstNum = static_cast<uint16_t>(CeilDiv(params.nSize, kStripLanes));
    out.burstLen = static_cast<uint16_t>(params.mSize * kStripRowBytes / kBlockBytes);
    out.srcStride = static_cast<uint16_t>((params.srcStride - params.mSize) * kStripRowBytes / kBlockBytes);
    out.dstStride = params.dstStride;
    out.oriNSize = params.nSize;
    out.quantScalar = params.deqScalar;
    out.cbufWorkspaceAddr = scales != nullptr ? scales->address : 0;
    return out;
}

// One strip of 16 columns, from UB.
void CopyStrip(const Job& job, const Tile& tile, const Target& target, int64_t strip, Local src, Site site)
{
    const int64_t stripBytes = job.CBytes(kStripLanes), first = strip * kStripLanes;
    if (job.traits->c.format == CubeFormat::NZ) {
        return rt::CopyBlocks("DataCopy", Advanced(target.start, job.CBytes(first * target.pitch)), src,
                              {1, tile.rows * stripBytes / kBlockBytes, 0, 0}, site);
    }
    const int64_t bytes = RoundUp(job.CBytes(std::min(kStripLanes, tile.columns - first)), kBlockBytes);
    const int64_t gap = job.CBytes(target.pitch) - bytes;
    const Endpoint dst = Advanced(target.start, job.CBytes(first));
    if (dst.inGm)
        return rt::CopyBytes("DataCopy", dst, src, {tile.rows, bytes, (stripBytes - bytes) / kBlockBytes, gap, 0}, {},
                             site);
    rt::CopyBlocks("DataCopy", dst, src,
                   {tile.rows, bytes / kBlockBytes, (stripBytes - bytes) / kBlockBytes, gap / kBlockBytes}, site);
}

}  // namespace

void Engine::StoreByFixpipe(const Job& job, const Tile& tile, const Target& target, Site site)
{
    const bool fractal = job.traits->c.format == CubeFormat::NZ;
    const int64_t unit = job.ColumnUnit();
    FixpipeParamsV220 params(RoundUp(tile.columns, std::min(unit, kStripLanes)), tile.rows, RowsInL0C(tile),
                             fractal ? job.CBytes(target.pitch * unit) / kBlockBytes : target.pitch, false);
    params.quantPre = ModeOf(job);
    params.deqScalar = job.scale.value_or(0);
    params.isChannelSplit = job.Config().isEnableChannelSplit;

    Local scales;
    const bool byColumn = ScalesByColumn(params.quantPre);
    if (byColumn) {
        const Endpoint src = Advanced(*job.scales, tile.column * kScaleBytes);
        scales = src.inGm ? LocalAt(Space::L1, plan_.scalesAddress, DType::UInt64) : src.local;
        if (src.inGm) {
            scalesInL1_.Await(core_, Pipe::MTE2, site);
            rt::CopyNdToNz(Retyped(scales, DType::UInt32), Retyped(src, DType::UInt32),
                           {1, 1, 2 * tile.columns, 0, 0, 1, 1, 0}, site);
            core_.pipes.Order(Pipe::MTE2, Pipe::FIX, site);
        }
    }
    core_.pipes.Order(Pipe::M, Pipe::FIX, site);
    if (const auto callback = CallbacksOf(job).copyOut; callback != nullptr && target.start.inGm) {
        const DataCopyOutParams out = ForCallback(params, byColumn ? &scales : nullptr);
        callback(target.start.global.address, Accumulator(job), &out, job.userInfo, job.userData);
    } else {
        rt::Fixpipe(target.start, Accumulator(job), byColumn ? &scales : nullptr, params,
                    fractal ? CO2Layout::NZ : CO2Layout::ROW_MAJOR, site);
    }
    accumulatorUses_[accumulator_].Note(core_, Pipe::FIX);
    if (byColumn) scalesInL1_.Note(core_, Pipe::FIX);
}

// Its earlier users, the kernel's among them, have finished when the vector pipe or MTE2 next writes it.
Local Engine::TakeLocalWorkspace(const Job& job, int64_t bytes, Site site)
{
    const Local workspace = job.localWorkspace ? *job.localWorkspace : rt::StackBuffer(Position::VECCALC, site);
    constexpr const char* kHelp = "give `SetLocalWorkspace` a tensor of the tiling's `transLength` bytes or more";
    if (workspace.bytes < bytes) {
        core_.Fatal("capacity-exceeded", site)
            .Says(
                Text("Matmul needs at least ", bytes, " bytes of UB as its local workspace, but has ", workspace.bytes))
            .Help(kHelp);
        core_.Stop();
    }
    if (!job.localWorkspace) {
        if (Finding* finding = core_.Report("bad-parameter", Severity::Warning, site))
            finding->Says(Text("Matmul on ", core_.chip().name, " has no local workspace, so it takes free UB"))
                .Help(kHelp);
    }
    core_.pipes.Order(Pipe::MTE3, Pipe::V, site);
    core_.pipes.Barrier(Pipe::V, site);
    core_.pipes.Order(Pipe::V, Pipe::MTE2, site);
    return workspace;
}

void Engine::BroadcastBias(const Job& job, const Tile& tile, Local sums, Site site)
{
    const int64_t strips = CeilDiv(tile.columns, kStripLanes), bands = RowsInL0C(tile) / kFractalRows;
    const Endpoint src = Advanced(*job.bias, tile.column * kSumBytes);
    const Local row = src.inGm ? Retyped(TakeLocalWorkspace(job, strips * kStripRowBytes, site), sums.type) : src.local;
    if (src.inGm) {
        rt::CopyBytes("DataCopy", row, src, {1, tile.columns * kSumBytes, 0, 0, 0}, {}, site);
        core_.pipes.Order(Pipe::MTE2, Pipe::V, site);
    }
    core_.pipes.Order(Pipe::M, Pipe::V, site);
    core_.pipes.Barrier(Pipe::V, site);
    for (int64_t band = 0; band < bands; band++) {
        rt::BroadcastToL0C(Advanced(sums, band * kFractalRows * kStripRowBytes), row, static_cast<int32_t>(strips), 1,
                           0, bands - 1, site);
    }
    core_.pipes.Order(Pipe::V, Pipe::M, site);
}

void Engine::StoreThroughUb(const Job& job, const Tile& tile, const Target& target, Site site)
{
    const DType type = job.traits->c.type;
    if (type == DType::Int8) core_.Unsupported(site, Text("a Matmul result of int8 on ", core_.chip().name));
    if (job.traits->c.format == CubeFormat::ND &&
        (job.CBytes(tile.columns) | job.CBytes(target.pitch)) % kBlockBytes != 0) {
        Refuse(core_, site,
               Text("Matmul on ", core_.chip().name, " writes ND rows of whole 32-byte blocks, but this ",
                    "tile's have ", job.CBytes(tile.columns), " bytes and lie ", job.CBytes(target.pitch), " apart"),
               Text("make N a multiple of ", C0(BitsOf(type)), ", or use CubeFormat::ND_ALIGN"));
    }
    DataCopyEnhancedParams enhanced;
    enhanced.blockMode = BlockMode::BLOCK_MODE_MATRIX;
    enhanced.deqValue = job.scale.value_or(0);
    const QuantMode_t mode = ModeOf(job);
    if (mode == DEQF16 || mode == VDEQF16) enhanced.deqScale = mode == DEQF16 ? DeqScale::DEQ16 : DeqScale::VDEQ16;

    const int64_t strips = CeilDiv(tile.columns, kStripLanes), rows = RowsInL0C(tile);
    const int64_t stripBytes = job.CBytes(rows * kStripLanes);
    const int64_t scalesBytes = mode == VDEQF16 ? kStripLanes * kScaleBytes : 0;
    core_.pipes.Order(Pipe::M, Pipe::V, site);
    for (int64_t first = 0, count = 0; first < strips; first += count) {
        const Local staged = Retyped(TakeLocalWorkspace(job, stripBytes + scalesBytes, site), type);
        count = std::min(strips - first, staged.bytes / (stripBytes + scalesBytes));
        if (scalesBytes != 0) {
            const Local scales = Retyped(Advanced(staged, count * stripBytes), DType::UInt64);
            const int64_t columns = std::min(count * kStripLanes, tile.columns - first * kStripLanes);
            rt::CopyBytes("DataCopy", scales, Advanced(*job.scales, (tile.column + first * kStripLanes) * kScaleBytes),
                          {1, columns * kScaleBytes, 0, 0, 0}, {}, site);
            core_.pipes.Order(Pipe::MTE2, Pipe::V, site);
            enhanced.deqTensorAddr = scales.address;
        }
        rt::CopyEnhanced(staged, Advanced(Accumulator(job), first * rows * kStripRowBytes),
                         {count, rows / kFractalRows, 0, 0}, enhanced, site);
        core_.pipes.Order(Pipe::V, target.start.inGm ? Pipe::MTE3 : Pipe::V, site);
        for (int64_t i = 0; i < count; i++)
            CopyStrip(job, tile, target, first + i, Advanced(staged, i * stripBytes), site);
    }
    accumulatorUses_[accumulator_].Note(core_, Pipe::V);
}

}  // namespace glasscore::matmul
