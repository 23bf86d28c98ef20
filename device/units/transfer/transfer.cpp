#include "units/transfer/transfer.h"

#include <algorithm>
#include <bitset>
#include <cstring>

namespace glasscore {
namespace {

struct Path {
    Space from;
    Space to;
    Pipe pipe;
    const char* word;  // In the support table
};

// Besides GM to UB and back, which every chip has.
constexpr Path kPaths[] = {
    {Space::UB, Space::UB, Pipe::V, "ub-ub"},
    {Space::GM, Space::L1, Pipe::MTE2, "gm-l1"},
    {Space::L1, Space::GM, Pipe::MTE3, "l1-gm"},
    {Space::UB, Space::L1, Pipe::MTE3, "ub-l1"},
    {Space::L1, Space::BiasTable, Pipe::MTE1, "l1-bias"},
    {Space::L1, Space::FixpipeBuffer, Pipe::FIX, "l1-fixpipe"},
};

struct ListedPaths : CoreState {
    std::bitset<std::size(kPaths)> seen;
};

// A tensor with no storage counts as one in UB, so that Core::Issue reports it.
Space SpaceOf(const Endpoint& end, const Chip& chip)
{
    if (end.inGm) return Space::GM;
    return end.local.position == Position::MAX ? Space::UB : SpaceOf(end.local.position, chip);
}

// Whether the copy can go on.
bool CheckListed(Core& core, const Path& path, const Op& op)
{
    auto seen = core.State<ListedPaths>().seen[static_cast<size_t>(&path - kPaths)];
    if (seen) return true;
    seen = core.settings().Supports("DataCopy.paths", path.word);
    if (seen) return true;
    seen = core.settings().Supports("DataCopy.unlisted", path.word);
    if (Finding* finding = core.Report("not-on-chip", seen ? Severity::Warning : Severity::Error, op.site)) {
        finding
            ->Says(
                Text("the manual lists no ", op.name, " from ", path.from, " to ", path.to, " for ", core.chip().name))
            .Help(path.pipe == Pipe::V ? "copy with a vector function, such as `Adds(dst, src, 0, count)`"
                                       : "move the data by a path that this chip has, or choose another chip");
    }
    return seen;
}

// Whether each axis steps past all that the shorter-strided ones cover, which rules out an overlap.
bool Nested(const Region& region)
{
    Axis axes[Region::kMaxAxes];
    for (uint32_t i = 0; i < Region::kMaxAxes; i++) axes[i] = region.AxisOrUnit(i);
    std::sort(std::begin(axes), std::end(axes), [](Axis a, Axis b) { return a.stride < b.stride; });
    uint64_t span = region.run;
    for (const Axis& axis : axes) {
        if (axis.count > 1 && axis.stride < span) return false;
        span += (axis.count - 1) * axis.stride;
    }
    return true;
}

bool OverlapsItself(Core& core, const Region& region)
{
    if (Nested(region)) return false;
    if (region.bytes > region.End() - region.address) return true;
    if (region.bytes > LocalMemory::kSpan) return false;  // Too large for any local memory, which Issue reports
    Scratch::Scope scratch(core.scratch);
    auto* starts = scratch.Take<uint64_t>(region.bytes / region.run);
    uint64_t* end = starts;
    region.ForEachRun([&](uint64_t address, uint64_t /*bytes*/) { *end++ = address; });
    std::sort(starts, end);
    return std::adjacent_find(starts, end, [&](uint64_t a, uint64_t b) { return b - a < region.run; }) != end;
}

void PadRows(const RowPadding& padding, uint64_t bits, const Op& op, const Packed& data)
{
    const uint8_t* src = data.operand[1];
    uint8_t* dst = data.operand[0];
    const auto fill = [&](uint64_t from, uint64_t to) {
        const void* element = padding.repeatsFirst ? static_cast<const void*>(src) : &bits;
        for (uint64_t at = from; at < to; at += padding.elementBytes)
            std::memcpy(dst + at, element, padding.elementBytes);
    };
    for (const uint8_t* end = src + op.operands[1].region.bytes; src < end; src += padding.rowBytes) {
        fill(0, padding.leftBytes);
        std::memcpy(dst + padding.leftBytes, src, padding.rowBytes);
        fill(padding.leftBytes + padding.rowBytes, padding.paddedBytes);
        dst += padding.paddedBytes;
    }
}

}  // namespace

void Transfer::FindPath()
{
    const Space from = SpaceOf(src_, core.chip());
    const Space to = SpaceOf(dst_, core.chip());
    if ((from == Space::GM) != src_.inGm || (to == Space::GM) != dst_.inGm) {
        const Position position = (from == Space::GM) != src_.inGm ? src_.local.position : dst_.local.position;
        core.Unsupported(op.site, Text(op.name, " of a LocalTensor at ", position, ", which is GM on this chip"));
    }
    if (from == Space::L0C) {
        if (core.Has(from)) core.Unsupported(op.site, Text(op.name, " out of L0C"));
        return;
    }
    if (from == Space::GM && to == Space::UB) return Choose(from, to, Pipe::MTE2, core.Has(to));
    if (from == Space::UB && to == Space::GM) return Choose(from, to, Pipe::MTE3, core.Has(from));

    const auto joins = [&](const Path& path) { return path.from == from && path.to == to; };
    const Path* path = std::find_if(std::begin(kPaths), std::end(kPaths), joins);
    if (path == std::end(kPaths)) {
        return Refuse(Text(op.name, " has no path from ", from, " to ", to),
                      to == Space::L0A || to == Space::L0B ? "fill L0A and L0B with LoadData"
                                                           : "check the TPosition of each tensor's queue or buffer");
    }
    if (!core.Has(from == Space::GM ? to : from) || !CheckListed(core, *path, op)) return;
    if (to != Space::GM && !core.Has(to)) {
        core.Unsupported(op.site, Text(op.name, " from a vector core's UB to the cube core's L1"));
    }
    Choose(from, to, path->pipe, true);
}

bool Transfer::RequireGmAndUb(const char* form)
{
    if (runs_ && !(src_.inGm && to_ == Space::UB) && !(dst_.inGm && from_ == Space::UB)) {
        Refuse(Text(form, " works between GM and UB, not from ", from_, " to ", to_),
               "use DataCopy with a count or with DataCopyParams");
    }
    return runs_;
}

void Transfer::Refuse(const std::string& message, const std::string& help)
{
    runs_ = false;
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, op.site)) finding->Says(message).Help(help);
}

void Transfer::RequireDisjoint(const Region& dstRegion)
{
    if (!runs_ || !core.settings().check || !OverlapsItself(core, dstRegion)) return;
    Refuse(Text(op.name, " writes some bytes of dst twice, and the chip does not say which write wins"),
           "make each stride of the destination at least as long as what it steps over");
}

// Blocks move in rising order, so data may shift down within a buffer but not up.
void Transfer::CheckOverlap(const Region& dstRegion, const Region& srcRegion)
{
    if (dstRegion.address <= srcRegion.address || dstRegion.address >= srcRegion.End()) return;
    const ByteRange shared = SharedBytes(dstRegion, srcRegion);
    if (shared.Empty()) return;
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, op.site)) {
        finding
            ->Says(Text(op.name, " overwrites bytes ", shared.begin, " to ", shared.end - 1, " of ", to_,
                        ", which it has yet to read"))
            .Help("copy into a separate buffer");
    }
}

void RowPadding::ApplyTo(Op& op) const
{
    if (paddedBytes == rowBytes) return;
    op.parameters = this;
    op.compute = [](const Op& padded, const Packed& data) {
        const auto& padding = padded.Parameters<RowPadding>();
        PadRows(padding, padding.bits, padded, data);
    };
    op.taint = [](const Op& padded, const Packed& unwritten, const Packed& /*data*/) {
        PadRows(padded.Parameters<RowPadding>(), 0, padded, unwritten);
    };
}

}  // namespace glasscore
