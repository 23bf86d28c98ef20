// GatherMask: packs together the elements that a pattern of bits keeps.
#include "units/rearrange/picks.h"
#include "units/vector/lanes.h"
#include "units/vector/number_modes.h"

namespace glasscore {
namespace {

// Bit i keeps element i of every eight.
constexpr uint8_t kBuiltInPatterns[] = {0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};

// The most that whole repeats can hold. A count for each repeat could ask for far more than any UB has.
constexpr int64_t kMaxElements = int64_t{UINT16_MAX} * Lanes::kMaxWidth;

struct KeptRegister : CoreState {
    uint64_t count = 0;
};

// The elements that the instruction looks at.
struct Rows {
    uint32_t repeats;
    uint32_t width;
    uint64_t total;          // The last repeat may be short
    uint32_t blockStride;    // Of src0, in blocks
    uint32_t repeatStride;   // Of src0, in blocks
    uint32_t patternStride;  // In bytes

    uint32_t WidthOf(uint32_t repeat) const
    {
        return static_cast<uint32_t>(std::min<uint64_t>(width, total - uint64_t{repeat} * width));
    }
    // Repeats that share a pattern pack it only once.
    uint32_t PatternRows() const { return patternStride == 0 ? 1 : repeats; }
    uint32_t PatternRowBytes() const { return (width + 7) / 8; }
    size_t PatternAt(uint32_t repeat) const { return patternStride == 0 ? 0 : size_t{repeat} * PatternRowBytes(); }

    Region PatternIn(Local bits) const
    {
        const uint32_t last = PatternRows() - 1;
        Region region = Region::Run(bits.address, PatternRowBytes());
        return region.Repeat(PatternRows(), patternStride).Truncate(PatternAt(last) + (WidthOf(last) + 7) / 8);
    }
};

struct Plan {
    Core& core;
    const Rows& rows;
    const Picks& picks;
};

void ComputeKept(const Op& op, const Packed& data) { op.Parameters<Plan>().picks.Take(data); }

// A compare writes only as many bits as it has lanes, so the rest of a pattern's last byte is often junk.
void TaintKept(const Op& op, const Packed& unwritten, const Packed& /*data*/)
{
    ComputeKept(op, unwritten);
    const auto& [core, rows, picks] = op.Parameters<Plan>();
    for (uint32_t repeat = 0; repeat < rows.PatternRows(); repeat++) {
        const uint8_t* bits = unwritten.operand[2] + rows.PatternAt(repeat);
        for (uint32_t lane = 0; lane < rows.WidthOf(repeat); lane++) {
            if ((bits[lane / 8] >> lane % 8 & 1U) == 0) continue;
            if (Finding* finding = core.Report("uninitialized", Severity::Error, op.site)) {
                finding
                    ->Says(Text(op.name, ": bit ", lane, " of repeat ", repeat,
                                " in src1Pattern rests on a value that nothing wrote"),
                           "it decides how many elements are kept")
                    .Help(
                        "pass `reduceMode = true` and the number of valid elements as `mask`, or write the whole "
                        "pattern");
            }
            return;
        }
    }
}

Rows RowsOf(Core& core, const char* api, uint32_t width, bool counted, uint32_t count, const GatherMaskParams& params,
            Site site)
{
    Rows rows{core.Fit(params.repeatTimes, api, "repeatTimes", site),
              width,
              0,
              core.Fit(params.src0BlockStride, api, "src0BlockStride", site),
              core.Fit(params.src0RepeatStride, api, "src0RepeatStride", site),
              core.Fit(params.src1RepeatStride, api, "src1RepeatStride", site) * kBlockBytes};
    if (counted && !NumberModes::Of(core).Supports(core, "GatherMask.traits", "count_per_repeat")) {
        rows.repeats = CeilDiv(count, width);
        rows.total = count;
        return rows;
    }
    if (counted) rows.width = count;
    rows.total = uint64_t{rows.repeats} * rows.width;
    return rows;
}

bool CheckBuiltIn(Core& core, const char* api, int64_t number, Site site)
{
    constexpr auto kLast = static_cast<int64_t>(std::size(kBuiltInPatterns));
    const bool lacksLast = number >= kLast && !NumberModes::Of(core).Supports(core, "GatherMask.traits", "keep_all");
    return core.InRange(number, 1, lacksLast ? kLast - 1 : kLast, api, "src1Pattern", site);
}

void ReportOverwritten(Core& core, const char* api, uint64_t address, Site site)
{
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, site)) {
        finding
            ->Says(Text(api, ": a repeat reads through src0 what an earlier repeat wrote to dst, at UB byte ", address))
            .Help("write the result to another tensor, or start dst where src0 starts");
    }
}

// Lists the kept elements of src0, and for each how many the earlier repeats kept. It stops one past `limit`, and at
// the first that no UB could hold: the op is then out of bounds, and reported as such.
uint32_t ListKept(const Rows& rows, const uint8_t* pattern, bool builtIn, uint32_t perBlock, uint32_t limit,
                  uint32_t* units, uint32_t* keptBefore)
{
    const auto shift = static_cast<uint32_t>(__builtin_ctz(perBlock));
    uint32_t kept = 0;
    for (uint32_t repeat = 0; repeat < rows.repeats; repeat++) {
        const uint8_t* bits = builtIn ? pattern : pattern + rows.PatternAt(repeat);
        const uint32_t width = rows.WidthOf(repeat), before = kept;
        for (uint32_t first = 0; first < width; first += 8) {
            const uint64_t block = uint64_t{repeat} * rows.repeatStride + uint64_t{first >> shift} * rows.blockStride;
            const uint64_t start = (block << shift) + (first & (perBlock - 1));
            uint32_t left = bits[builtIn ? 0 : first / 8] & ((1U << std::min(width - first, 8U)) - 1);
            for (; left != 0; left &= left - 1) {
                keptBefore[kept] = before;
                units[kept++] = static_cast<uint32_t>(std::min<uint64_t>(start + __builtin_ctz(left), limit));
                if (kept > limit || start >= limit) return kept;
            }
        }
    }
    return kept;
}

uint32_t Keep(Core& core, const char* api, Local dst, Local src, const KeepPattern& pattern, bool counted,
              uint64_t count, const GatherMaskParams& params, Site site)
{
    const uint32_t size = BitsOf(src.type) / 8, capacity = core.memory.Capacity(Space::UB);
    const uint32_t limit = capacity / size;
    if (pattern.builtIn && !CheckBuiltIn(core, api, pattern.number, site)) return 0;
    if (counted && !core.InRange(static_cast<int64_t>(count), 0, limit, api, "mask", site)) return 0;
    const Rows rows = RowsOf(core, api, kRepeatBytes / size, counted, static_cast<uint32_t>(count), params, site);
    if (rows.total == 0) return 0;
    if (!core.InRange(static_cast<int64_t>(rows.total), 0, kMaxElements, api, "repeatTimes * mask", site)) return 0;

    Scratch::Scope scope(core.scratch);
    const Region patternRegion = rows.PatternIn(pattern.bits);
    auto* const bits = scope.Take<uint8_t>(pattern.builtIn ? 1 : patternRegion.bytes);
    if (pattern.builtIn) {
        bits[0] = kBuiltInPatterns[pattern.number - 1];
    } else {
        core.Peek(pattern.bits, patternRegion, bits, site);
    }
    const size_t most = std::min<uint64_t>(rows.total, limit + 1);
    auto* const units = scope.Take<uint32_t>(most);
    auto* const keptBefore = scope.Take<uint32_t>(most);
    const uint32_t kept = ListKept(rows, bits, pattern.builtIn, kBlockBytes / size, limit, units, keptBefore);
    for (uint32_t i = 0; i < kept; i++) {
        const uint64_t address = src.address + uint64_t{units[i]} * size;
        if (address - dst.address >= uint64_t{keptBefore[i]} * size) continue;
        ReportOverwritten(core, api, address, site);
        break;
    }
    const Picks picks(scope, units, kept, size);

    Op op(api, Pipe::V, site);
    op.repeats = static_cast<uint32_t>(rows.repeats * CeilDiv(uint64_t{rows.width} * size, kRepeatBytes));
    op.Add("dst", Access::Write, dst, Region::Run(dst.address, uint64_t{kept} * size));
    Operand& source = op.Add("src0", Access::Read, src, picks.In(src));
    source.blockStride = static_cast<uint16_t>(rows.blockStride);
    source.repeatStride = static_cast<uint16_t>(rows.repeatStride);
    if (!pattern.builtIn) op.Add("src1Pattern", Access::Read, pattern.bits, patternRegion).laneBits = 1;
    const Plan plan{core, rows, picks};
    op.compute = ComputeKept;
    op.taint = pattern.builtIn ? TaintByMoving : TaintKept;
    op.parameters = &plan;
    core.Issue(op);
    return kept;
}

}  // namespace

namespace rt {

uint64_t GatherMask(Local dst, Local src, const KeepPattern& pattern, bool counted, uint32_t count,
                    const GatherMaskParams& params, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V)) return 0;
    core.State<MaskRegisters>().Reset();
    return core.State<KeptRegister>().count = Keep(core, "GatherMask", dst, src, pattern, counted, count, params, site);
}

void KeepByPattern(Local dst, Local src, const KeepPattern& pattern, const GatherMaskParams& params, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V)) return;
    const auto& mask = core.State<MaskRegisters>();
    core.State<KeptRegister>().count = Keep(core, "vreducev2", dst, src, pattern, mask.counter, mask.low, params, site);
}

uint64_t KeptCount(Site site) { return Core::Current(site).State<KeptRegister>().count; }

}  // namespace rt
}  // namespace glasscore
