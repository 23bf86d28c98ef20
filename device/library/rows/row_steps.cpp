#include "library/rows/row_steps.h"

#include <cstring>

#include "glasscore/abi/gather.h"
#include "glasscore/tiling/softmax_plan.h"
#include "library/toolkit/patches.h"
#include "units/vector/convert.h"

namespace glasscore::library {
namespace {

const char* ReduceName(ReduceType type)
{
    return type == ReduceType::SUM ? "WholeReduceSum" : type == ReduceType::MAX ? "WholeReduceMax" : "WholeReduceMin";
}

}  // namespace

Span RowSteps::Use(Access access, const char* name, Local tensor, uint64_t count)
{
    if (Absent(tensor) || !Ready()) return {tensor};
    if (count > kMaxElements) {
        Refuse(Text("the shape gives ", name, " more elements than UB holds"), "check the shape and the tiling");
        return {tensor};
    }
    const Span span{tensor, static_cast<uint32_t>(count)};
    Require(Usable(name, span, access));
    used_.at(usedCount_++) = {name, span, access};
    return span;
}

Grid RowSteps::Use(Access access, const char* name, Local tensor, uint64_t rows, uint32_t columns)
{
    const Span span = Use(access, name, tensor, std::min<uint64_t>(rows, kMaxElements + 1) * columns);
    return Grid::Dense(span, span.count == 0 ? 0 : static_cast<uint32_t>(rows), columns);
}

void RowSteps::CheckApartFrom(const Workspace& workspace) const
{
    for (size_t i = 0; i < usedCount_; i++) workspace.Apart(used_[i].name, used_[i].span);
}

void RowSteps::Refuse(const std::string& what, const std::string& help)
{
    ready_ = false;
    if (Finding* finding = core().Report("bad-parameter", Severity::Error, site())) {
        finding->Says(Text(api(), ": ", what)).Help(help);
    }
}

void RowSteps::Warn(const std::string& what, const std::string& help) const
{
    if (Finding* finding = core().Report("bad-parameter", Severity::Warning, site())) {
        finding->Says(Text(api(), ": ", what)).Help(help);
    }
}

void RowSteps::ShouldBeApart(const char* dstName, Span dst, const char* srcName, Span src) const
{
    if (dst.count != 0 && dst.tensor.address == src.tensor.address) {
        Warn(Text(dstName, " is ", srcName, ", which the manual does not allow"),
             Text("give ", dstName, " a buffer of its own"));
    } else {
        Apart(dstName, dst, srcName, src);
    }
}

void RowSteps::GiveUp(const char* name, Span source)
{
    const auto bytesOf = [](Span span) { return ByteRange{span.tensor.address, span.tensor.address + span.Bytes()}; };
    const bool holdsOutput = std::any_of(used_.begin(), used_.begin() + usedCount_, [&](const Used& used) {
        return used.access == Access::Write && bytesOf(used.span).Overlaps(bytesOf(source));
    });
    if (!holdsOutput) Spoil(name, source);
}

void RowSteps::CheckBasicBlock(uint64_t rows, uint32_t columns, uint32_t leastColumns) const
{
    if (IsBasicBlock(rows, columns, leastColumns)) return;
    if (Finding* finding = core().Report("bad-parameter", Severity::Error, site())) {
        finding->Says(Text(api(), ": isBasicBlock is true, but the shape is ", rows, " x ", columns))
            .Help(Text("pass false, or use a multiple of 8 rows, each a multiple of 64 elements from ", leastColumns,
                       " to 1984"));
    }
}

bool RowSteps::ChipHas(const char* key, const char* word) const
{
    return NumberModes::Of(core()).Supports(core(), key, word);
}

void RowSteps::FillColumns(Grid dst, uint32_t first, uint32_t end, uint64_t bits)
{
    if (first == end) return;
    const uint32_t perBlock = LanesPerBlock(dst.Type()), start = first / perBlock * perBlock;
    const Grid part = dst.Columns(start, end - start);
    const uint32_t headLanes = first == start ? 0 : std::min(perBlock, part.columns);
    const auto fill = [&](Grid columns, uint32_t skipped) {
        ForEachPatch(*this, columns, LanesPerRepeat(dst.Type()), WidestStride(dst), [&](const Patch& patch) {
            const uint64_t head[2] = {(uint64_t{1} << headLanes) - (uint64_t{1} << skipped), 0};
            const Mask mask = skipped != 0 ? Mask(head) : Mask(patch.repeats.lanes);
            rt::Duplicate(Repeated("Duplicate", mask, patch.repeats.count), patch.Operand(columns), bits);
        });
    };
    fill(part.Left(headLanes), first - start);
    fill(part.Columns(headLanes, part.columns - headLanes), 0);
}

Grid RowSteps::Spread(Span blocks, Span values)
{
    constexpr uint32_t kMostAtOnce = 254 * kBlocksPerRepeat;  // An even count of repeats keeps half sources aligned
    const Grid spread = Grid::Spread(blocks.As(values.Type()), values.count);
    ForEachPart(values.count, kMostAtOnce, [&](uint32_t first, uint32_t count) {
        Begin();
        const Field repeats(static_cast<int64_t>(CeilDiv(count, kBlocksPerRepeat)), 8);
        rt::SpreadToBlocks("Brcb", {spread.At(first, 0)}, values.From(first).tensor, repeats, site());
    });
    return spread;
}

void RowSteps::ReduceRepeats(ReduceType type, Grid dst, Grid src)
{
    const uint32_t width = LanesPerRepeat(src.Type());
    ForEachPatch(*this, src, width, 0, [&](const Patch& patch) {
        const Strided from = patch.Of(src);
        rt::ReduceGroups(Repeated(ReduceName(type), patch.repeats.lanes, patch.repeats.count),
                         dst.At(patch.row, patch.column / width), from.start.tensor,
                         {ReduceGroup::Repeat, type, patch.down ? dst.stride : 1, 1, from.repeatStride});
    });
}

uint32_t RowSteps::ReadBits(Span span, uint32_t index) const
{
    const uint32_t size = BitsOf(span.Type()) / 8;
    uint32_t bits = 0;
    std::memcpy(&bits, rt::ReadLocal(span.tensor, uint64_t{index} * size, size, site()), size);
    return bits;
}

float RowSteps::ReadNumber(Span span, uint32_t index) const
{
    return ScalarToFloat(span.Type(), ReadBits(span, index));
}

}  // namespace glasscore::library
