#include "units/transfer/instruction.h"

#include <algorithm>

namespace glasscore {
namespace {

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

}  // namespace

Space SpaceOf(const Endpoint& end, const Chip& chip)
{
    if (end.inGm) return Space::GM;
    return end.local.position == Position::MAX ? Space::UB : SpaceOf(end.local.position, chip);
}

void Instruction::Refuse(const std::string& message, const std::string& help)
{
    runs_ = false;
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, op.site)) finding->Says(message).Help(help);
}

void Instruction::RequireDisjoint(const Region& dstRegion, const char* help)
{
    if (!runs_ || !core.settings().check || !OverlapsItself(core, dstRegion)) return;
    Refuse(Text(op.name, " writes some bytes of dst twice, and the chip does not say which write wins"), help);
}

}  // namespace glasscore
