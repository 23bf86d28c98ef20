// Gather, Gatherb and Scatter, which follow a table of offsets; Brcb and VectorPadding, which follow a fixed rule.
#include "units/rearrange/apart.h"
#include "units/rearrange/picks.h"
#include "units/vector/lanes.h"

namespace glasscore {
namespace {

// One offset for each lane, with no gaps between repeats.
Sweep OffsetSweep(const Lanes& lanes, Local offsets, Piece* pieces)
{
    constexpr uint32_t kSize = sizeof(uint32_t);
    Sweep sweep{
        offsets.address, uint64_t{lanes.Width()} * kSize, uint64_t{lanes.Total()} * kSize, lanes.PerRepeat() * kSize, 0,
        nullptr};
    if (lanes.Leading()) return sweep;
    for (uint32_t lane = 0; lane < lanes.Width(); lane++) {
        if (lanes.Selects(lane)) AppendPiece(pieces, sweep.pieceCount, {lane * kSize, kSize});
    }
    sweep.pieces = pieces;
    return sweep;
}

// The places that a table names for a call's lanes.
struct LanePicks {
    LanePicks(Core& core, const Lanes& lanes, const OffsetTable& table, Site site)
        : scope(core.scratch),
          sweep(OffsetSweep(lanes, table.offsets, scope.Take<Piece>(Lanes::kMaxWidth / 2))),
          offsets(core, scope, table, sweep.Whole(), BitsOf(table.tensor.type) / 8, site),
          picks(scope, offsets.Units(), offsets.Count(), BitsOf(table.tensor.type) / 8)
    {
    }

    Scratch::Scope scope;
    Sweep sweep;
    Offsets offsets;
    Picks picks;
};

// Adds a dst of eight whole blocks for each repeat, whatever the mask.
void AddBlocks(Core& core, Op& op, const VectorOperand& dst, uint32_t blockStride)
{
    const uint32_t repeatStride = Fit(core, dst.repeatStride, op.name, "dstRepStride", op.site);
    Region region = Region::Run(dst.tensor.address, kBlockBytes);
    region.Repeat(kBlocksPerRepeat, uint64_t{blockStride} * kBlockBytes)
        .Repeat(op.repeats, uint64_t{repeatStride} * kBlockBytes);
    Operand& operand = op.Add("dst", Access::Write, dst.tensor, region);
    operand.blockStride = static_cast<uint16_t>(blockStride);
    operand.repeatStride = static_cast<uint16_t>(repeatStride);
}

template <typename Bits>
void Spread(const Op& op, const Packed& data)
{
    constexpr size_t kPerBlock = kBlockBytes / sizeof(Bits);
    auto* const dst = data.As<Bits>(0);
    const auto* const src = data.As<Bits>(1);
    for (size_t i = 0, count = size_t{op.repeats} * kBlocksPerRepeat; i < count; i++) {
        std::fill_n(dst + i * kPerBlock, kPerBlock, Bits{src[i]});
    }
}

// Which element of its source block a lane of a padding block takes.
uint32_t PaddingSource(uint32_t lane, uint32_t last, int64_t mode, bool fromRight)
{
    if (mode == 0) return fromRight ? last : 0;
    if (mode == 1) return last - lane;
    if (fromRight) return lane == last ? Picks::kZero : last - 1 - lane;
    return lane == 0 ? Picks::kZero : last + 1 - lane;
}

}  // namespace

namespace rt {

void SpreadToBlocks(const char* api, const VectorOperand& dst, Local src, Field repeats, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V)) return;
    Op op(api, Pipe::V, site);
    op.repeats = Fit(core, repeats, api, "repeatTime", site);
    if (op.repeats == 0 || !core.InRange(dst.blockStride.given, 1, UINT16_MAX, api, "dstBlkStride", site)) return;
    const uint32_t size = BitsOf(src.type) / 8;
    AddBlocks(core, op, dst, static_cast<uint32_t>(dst.blockStride.given));
    op.Add("src", Access::Read, src, Region::Run(src.address, uint64_t{op.repeats} * kBlocksPerRepeat * size));
    CheckApart(core, op, 0, 2);
    op.compute = size == 2 ? Spread<uint16_t> : Spread<uint32_t>;
    op.taint = TaintByMoving;
    core.Issue(op);
}

void GatherElements(const VectorCall& call, const VectorOperand& dst, const OffsetTable& src)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V)) return;
    Lanes lanes(core, call, BitsOf(dst.tensor.type));
    if (lanes.Empty()) return;
    const auto& [scope, table, offsets, picks] = LanePicks(core, lanes, src, call.site);

    Op op = lanes.NewOp();
    lanes.Add(op, "dst", Access::Write, dst);
    op.Add("src", Access::Read, src.tensor, picks.In(src.tensor));
    lanes.Add(op, "srcOffset", Access::Read, src.offsets, table).role = Role::Address;
    if (offsets.AllGood()) CheckApart(core, op, 0, 2);
    lanes.CheckOverlap(op, 2, Overlap::WithinRepeat);
    picks.TakeIn(op);
    core.Issue(op);
    offsets.ReportBad(op, "srcOffset", "src");
}

void ScatterElements(const VectorCall& call, const OffsetTable& dst, const VectorOperand& src)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V)) return;
    Lanes lanes(core, call, BitsOf(src.tensor.type));
    if (lanes.Empty()) return;
    const auto& [scope, table, offsets, picks] = LanePicks(core, lanes, dst, call.site);

    Op op = lanes.NewOp();
    op.Add("dst", Access::Write, dst.tensor, picks.In(dst.tensor));
    lanes.Add(op, "src", Access::Read, src);
    lanes.Add(op, "dstOffset", Access::Read, dst.offsets, table).role = Role::Address;
    if (offsets.AllGood() && lanes.Repeats() > 1) CheckApart(core, op, 0, 3);
    picks.PutIn(op);
    core.Issue(op);
    offsets.ReportBad(op, "dstOffset", "dst");
    if (picks.AllDiffer() || !offsets.AllGood()) return;
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, call.site)) {
        finding->Says("Scatter: dstOffset holds the same offset twice, so the chip may keep either value")
            .Help("make the offsets distinct, or mask off the elements that repeat one");
    }
}

void GatherBlocks(const char* api, const VectorOperand& dst, const OffsetTable& src, Field repeats, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V)) return;
    Op op(api, Pipe::V, site);
    op.repeats = Fit(core, repeats, api, "repeatTime", site);
    if (op.repeats == 0) return;
    Scratch::Scope scope(core.scratch);
    const Region table = Region::Run(src.offsets.address, sizeof(uint32_t) * kBlocksPerRepeat * op.repeats);
    const Offsets offsets(core, scope, src, table, kBlockBytes, site);
    const Picks picks(scope, offsets.Units(), offsets.Count(), kBlockBytes);

    AddBlocks(core, op, dst, std::max(Fit(core, dst.blockStride, api, "dstBlkStride", site), 1U));
    op.Add("src", Access::Read, src.tensor, picks.In(src.tensor));
    op.Add("offset", Access::Read, src.offsets, table).role = Role::Address;
    if (offsets.AllGood()) CheckApart(core, op, 0, op.repeats > 1 ? 3 : 2);
    picks.TakeIn(op);
    core.Issue(op);
    offsets.ReportBad(op, "offset", "src");
}

void PadBlocks(const VectorCall& call, const VectorOperand& dst, const VectorOperand& src, int64_t mode, bool fromRight)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V) || !core.InRange(mode, 0, 2, call.api, "padMode", call.site)) return;
    const uint32_t size = BitsOf(src.tensor.type) / 8, perBlock = kBlockBytes / size;
    Lanes lanes(core, call, 8 * size);
    const uint32_t blockStride = Fit(core, src.blockStride, call.api, "srcBlkStride", call.site);
    const uint32_t repeatStride = Fit(core, src.repeatStride, call.api, "srcRepStride", call.site);
    Scratch::Scope scope(core.scratch);
    auto* const units = scope.Take<uint32_t>(lanes.Total());
    for (uint32_t i = 0; i < lanes.Total(); i++) {
        const uint32_t lane = lanes.SelectedLane(i % lanes.PerRepeat());
        const uint32_t block = i / lanes.PerRepeat() * repeatStride + lane / perBlock * blockStride;
        const uint32_t element = PaddingSource(lane % perBlock, perBlock - 1, mode, fromRight);
        units[i] = element == Picks::kZero ? element : block * perBlock + element;
    }
    const Picks picks(scope, units, lanes.Total(), size);

    Op op = lanes.NewOp();
    lanes.Add(op, "dst", Access::Write, dst);
    op.Add("src", Access::Read, src.tensor, picks.In(src.tensor));
    picks.TakeIn(op);
    core.Issue(op);
}

}  // namespace rt
}  // namespace glasscore
