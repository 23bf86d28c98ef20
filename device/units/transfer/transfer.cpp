#include "units/transfer/transfer.h"

#include <algorithm>
#include <bitset>
#include <cstring>

#include "machine/launch.h"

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

void AssumePath(Core& core, Space from, Space to)
{
    for (size_t i = 0; i < std::size(kPaths); i++) {
        if (kPaths[i].from == from && kPaths[i].to == to) core.State<ListedPaths>().seen.set(i);
    }
}

void Transfer::WarnIfNoCoreHas(Space space)
{
    const bool needsVector = space == Space::UB;
    if ((needsVector ? core.launch().VectorsPerBlock() : core.launch().CubesPerBlock()) != 0) return;
    if (Finding* finding = core.Report("bad-parameter", Severity::Warning, op.site)) {
        finding
            ->Says(Text(op.name, " uses ", space, ", but the kernel's type gives it no ",
                        needsVector ? "vector" : "cube", " core"),
                   "this copy does nothing")
            .Help("a kernel that needs both kinds has the type KERNEL_TYPE_MIX_AIC_1_1 or KERNEL_TYPE_MIX_AIC_1_2");
    }
}

void Transfer::FindPath()
{
    runs_ = false;
    const Space from = SpaceOf(src_, core.chip());
    const Space to = SpaceOf(dst_, core.chip());
    if ((from == Space::GM) != src_.inGm || (to == Space::GM) != dst_.inGm) {
        const Position position = (from == Space::GM) != src_.inGm ? src_.local.position : dst_.local.position;
        core.Unsupported(op.site, Text(op.name, " of a LocalTensor at ", position, ", which is GM on this chip"));
    }
    if (from == Space::L0C) {
        if (!core.Has(from)) return;
        return Refuse(Text(op.name, " cannot leave L0C with these parameters"),
                      core.memory.Capacity(Space::FixpipeBuffer) != 0
                          ? "use Fixpipe, or DataCopy with DataCopyCO12DstParams"
                          : "copy to UB with DataCopyEnhancedParams whose blockMode is BLOCK_MODE_MATRIX");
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
    if (to == Space::L1 && core.State<CubeCoreLink>().forward != nullptr) return Choose(from, to, path->pipe, true);
    if (!RunsHere(from == Space::GM ? to : from) || !CheckListed(core, *path, op)) return;
    if (to != Space::GM && !core.Has(to)) {
        core.Unsupported(op.site, Text(op.name, " from a vector core's UB to the cube core's L1"));
    }
    Choose(from, to, path->pipe, true);
}

bool Transfer::RequireGmAndUb(const char* form)
{
    if (runs_ && !JoinsGmAndUb()) {
        Refuse(Text(form, " works between GM and UB, not from ", from_, " to ", to_),
               "use DataCopy with a count or with DataCopyParams");
    }
    return runs_;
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
