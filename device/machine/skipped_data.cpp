#include "machine/skipped_data.h"

#include <map>

#include "machine/allocation.h"
#include "machine/core.h"

namespace glasscore {
namespace {

constexpr uint64_t kMaxRunBytes = 1024;

// A set of addresses.
class Ranges {
public:
    bool Meets(ByteRange range) const
    {
        const auto next = beginByEnd_.upper_bound(range.begin);
        return next != beginByEnd_.end() && next->second < range.end;
    }

    void Add(ByteRange range)
    {
        auto next = beginByEnd_.lower_bound(range.begin);
        if (next != beginByEnd_.end() && next->second <= range.begin && range.end <= next->first) return;
        for (; next != beginByEnd_.end() && next->second <= range.end; next = beginByEnd_.erase(next))
            range.Include({next->second, next->first});
        beginByEnd_[range.end] = range.begin;
    }

    void Remove(ByteRange range)
    {
        for (auto next = beginByEnd_.upper_bound(range.begin); next != beginByEnd_.end() && next->second < range.end;) {
            const ByteRange cut{next->second, next->first};
            next = beginByEnd_.erase(next);
            if (cut.begin < range.begin) beginByEnd_[range.begin] = cut.begin;
            if (range.end < cut.end) beginByEnd_[cut.end] = range.end;
        }
    }

private:
    std::map<uint64_t, uint64_t> beginByEnd_;
};

struct SkippedLocally : CoreState {
    Ranges ub;
    bool vectorOps = false;
};

// In GM it is a state of the allocation's contents, so that it lasts until something writes there.
constexpr uint32_t kSkipped = Contents::kDefined - 1;

ByteRange OffsetsOf(const Operand& operand, ByteRange range)
{
    const ByteRange inside = operand.valid.Within(range);
    return inside.Empty() ? ByteRange{}
                          : ByteRange{inside.begin - operand.valid.begin, inside.end - operand.valid.begin};
}

// No scalar can see L1 or L0, so what they hold is not followed.
bool IsSkipped(Core& core, const Operand& operand)
{
    const ByteRange span{operand.region.address, operand.end};
    if (!operand.global) return operand.space != Space::UB || core.State<SkippedLocally>().ub.Meets(span);
    bool skipped = false;
    if (operand.allocation == nullptr) return skipped;
    operand.allocation->contents.ForEachUndefined(OffsetsOf(operand, span),
                                                  [&](ByteRange, uint32_t state) { skipped |= state == kSkipped; });
    return skipped;
}

void Mark(Core& core, const Operand& operand, ByteRange range, bool skipped)
{
    if (operand.global && operand.allocation != nullptr) {
        operand.allocation->contents.Mark(OffsetsOf(operand, range), skipped ? kSkipped : Contents::kDefined);
    } else if (operand.space == Space::UB) {
        Ranges& ub = core.State<SkippedLocally>().ub;
        skipped ? ub.Add(range) : ub.Remove(range);
    }
}

void MarkReal(Core& core, const Operand& operand)
{
    operand.region.ForEachRun([&](uint64_t at, uint64_t bytes) { Mark(core, operand, {at, at + bytes}, false); });
}

[[noreturn]] void Refuse(Core& core, Site site)
{
    core.Fatal("unsupported", site)
        .Says("this reads data that --timing-only skipped, and what the kernel does next may depend on it")
        .Help("run without --timing-only");
    core.Stop();
}

}  // namespace

bool Skips(Core& core, const Op& op)
{
    const auto unreal = [&](const Operand& operand) {
        return operand.region.bytes > kMaxRunBytes ||
               (operand.region.bytes != 0 && operand.Reads() && IsSkipped(core, operand));
    };
    const bool skips = std::any_of(op.begin(), op.end(), unreal);
    for (const Operand& operand : op) {
        if (!operand.Writes() || operand.region.bytes == 0) continue;
        if (skips) {
            Mark(core, operand, {operand.region.address, operand.end}, true);
        } else {
            MarkReal(core, operand);
        }
    }
    if (skips && op.pipe == Pipe::V) core.State<SkippedLocally>().vectorOps = true;
    return skips;
}

void NoteScalarAccess(Core& core, const Op& op)
{
    if (op.operands[0].Writes()) return MarkReal(core, op.operands[0]);
    if (IsSkipped(core, op.operands[0])) Refuse(core, op.site);
}

void RequireRealBytes(Core& core, const Region& ubRegion, Site site)
{
    if (core.State<SkippedLocally>().ub.Meets({ubRegion.address, ubRegion.End()})) Refuse(core, site);
}

void RequireRealRegisters(Core& core, Site site)
{
    if (core.settings().timingOnly && core.State<SkippedLocally>().vectorOps) Refuse(core, site);
}

}  // namespace glasscore
