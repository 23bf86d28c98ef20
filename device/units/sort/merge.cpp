// MrgSort and MrgSort4: merge up to four sorted lists.
#include "units/rearrange/apart.h"
#include "units/sort/records.h"

namespace glasscore {
namespace {

constexpr int64_t kMaxLength = 4095;
constexpr const char* kListNames[kMergeLists] = {"src1", "src2", "src3", "src4"};

using Lengths = std::array<uint32_t, kMergeLists>;

struct MergeRegister : CoreState {
    Lengths taken{};
    Site site = Site::None();
    bool stops = false;      // The merge had ifExhaustedSuspension, without which the counts mean nothing
    bool unwritten = false;  // It compared a score that nothing wrote
};

struct Plan {
    RecordLayout layout;
    Lengths lengths;  // Of the lists as read
    uint32_t lists;
    uint32_t total;  // Records that a repeat writes
    MergeRegister& last;
};

// Takes records from the heads of the lists, highest first, and of equals the one from the earliest list.
class Merger {
public:
    // Operand k + 1 of `data` is list k.
    Merger(const Plan& plan, const Packed& data, uint32_t repeat) : plan_(plan), data_(data), repeat_(repeat)
    {
        for (uint32_t list = 0; list < kMergeLists; list++) LoadHead(list);
    }

    const Lengths& Taken() const { return taken_; }
    bool Exhausted(uint32_t list) const { return taken_[list] == plan_.lengths[list]; }
    uint32_t Best() const
    {
        return static_cast<uint32_t>(std::max_element(keys_.begin(), keys_.end()) - keys_.begin());
    }

    // The head of a list in the data, or in its shadow.
    const uint8_t* Head(const Packed& in, uint32_t list) const
    {
        return in.operand[list + 1] + (size_t{repeat_} * plan_.lengths[list] + taken_[list]) * plan_.layout.bytes;
    }

    void Pop(uint32_t list)
    {
        taken_[list]++;
        LoadHead(list);
    }

private:
    void LoadHead(uint32_t list) { keys_[list] = Exhausted(list) ? INT32_MIN : plan_.layout.Key(Head(data_, list)); }

    const Plan& plan_;
    const Packed& data_;
    uint32_t repeat_;
    Lengths taken_{};
    std::array<int32_t, kMergeLists> keys_{};
};

void ComputeMerge(const Op& op, const Packed& data)
{
    const auto& plan = op.Parameters<Plan>();
    uint8_t* dst = data.operand[0];
    for (uint32_t repeat = 0; repeat < op.repeats; repeat++) {
        Merger merger(plan, data, repeat);
        for (uint32_t i = 0; i < plan.total; i++) {
            const uint32_t list = merger.Best();
            const uint8_t* record = merger.Head(data, list);
            for (uint32_t at = 0; at < plan.layout.bytes; at += kScoredRecordBytes, dst += kScoredRecordBytes) {
                std::memcpy(dst, record + at, kScoredRecordBytes);
            }
            merger.Pop(list);
        }
    }
}

// From the moment that an unwritten score heads a list, the order rests on it.
void TaintMerge(const Op& op, const Packed& unwritten, const Packed& data)
{
    const auto& plan = op.Parameters<Plan>();
    const uint32_t size = plan.layout.bytes;
    uint8_t* dst = unwritten.operand[0];
    for (uint32_t repeat = 0; repeat < op.repeats; repeat++) {
        Merger merger(plan, data, repeat);
        bool spoiled = false;
        for (uint32_t i = 0; i < plan.total; i++) {
            for (uint32_t list = 0; list < plan.lists; list++) {
                spoiled |= !merger.Exhausted(list) && plan.layout.ScoreBits(merger.Head(unwritten, list)) != 0;
            }
            const uint32_t list = merger.Best();
            dst = spoiled ? std::fill_n(dst, size, 0xFF) : std::copy_n(merger.Head(unwritten, list), size, dst);
            merger.Pop(list);
        }
        plan.last.unwritten |= spoiled;
    }
}

// Cuts the plan down to what is written before a list runs out, and to the records that are looked at until then.
void StopAtFirstEnd(Core& core, Plan& plan, const MergeLists& src, Site site)
{
    Scratch::Scope scope(core.scratch);
    Packed data{};
    for (uint32_t list = 0; list < plan.lists; list++) {
        if (plan.lengths[list] == 0) core.Unsupported(site, "a merge with ifExhaustedSuspension and an empty list");
        const Region region = Region::Run(src.list[list].address, uint64_t{plan.lengths[list]} * plan.layout.bytes);
        data.operand[list + 1] = scope.Take<uint8_t>(region.bytes);
        core.Peek(src.list[list], region, data.operand[list + 1], site);
    }
    Merger merger(plan, data, 0);
    plan.total = 0;
    for (bool ended = false; !ended; plan.total++) {
        const uint32_t list = merger.Best();
        merger.Pop(list);
        ended = merger.Exhausted(list);
    }
    plan.last.taken = merger.Taken();
    for (uint32_t list = 0; list < plan.lists; list++)
        plan.lengths[list] = std::min(plan.lengths[list], plan.last.taken[list] + 1);
}

uint32_t ListsOf(Core& core, const Op& op, int64_t validBit)
{
    if (validBit == 3 || validBit == 7 || validBit == 15) return static_cast<uint32_t>(__builtin_popcountll(validBit));
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, op.site)) {
        finding->Says(Text(op.name, ": validBit is ", validBit))
            .Help("pass 3, 7 or 15, to merge the first two, three or four lists; copy a single list with DataCopy");
    }
    return 0;
}

// More than one repeat takes effect only for four equal lists that lie end to end.
bool CanRepeat(Core& core, const Op& op, const Plan& plan, const MergeLists& src, bool stops)
{
    bool regular = plan.lists == kMergeLists && !stops;
    for (uint32_t list = 1; list < kMergeLists; list++) {
        regular &= plan.lengths[list] == plan.lengths[0] &&
                   src.list[list].address == src.list[list - 1].address + plan.lengths[0] * plan.layout.bytes;
    }
    if (regular) return true;
    if (Finding* finding = core.Report("bad-parameter", Severity::Warning, op.site)) {
        finding->Says(Text(op.name, ": repeatTimes is ", op.repeats, ", but only one merge is done"))
            .Help(
                "repeats need four lists of one length that lie end to end, validBit = 15 and no "
                "ifExhaustedSuspension");
    }
    return false;
}

}  // namespace

namespace rt {

void Merge(SortRecord record, Local dst, const MergeLists& src, const MrgSort4Info& params, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V)) return;
    const bool scored = record == SortRecord::Scored, stops = params.ifExhaustedSuspension;
    Op op(scored ? "MrgSort" : "MrgSort4", Pipe::V, site);
    if (!core.InRange(params.repeatTimes.given, scored ? 0 : 1, UINT8_MAX, op.name, "repeatTimes", site)) return;
    op.repeats = params.repeatTimes;
    if (op.repeats == 0) return;
    Plan plan{RecordLayout::Of(record, dst.type),
              {},
              ListsOf(core, op, params.validBit.given),
              0,
              core.State<MergeRegister>()};
    for (uint32_t list = 0; list < plan.lists; list++) {
        if (!core.InRange(params.elementLengths[list].given, 0, kMaxLength, op.name, "elementLengths", site)) return;
        plan.lengths[list] = params.elementLengths[list];
        plan.total += plan.lengths[list];
    }
    if (plan.total == 0) return;
    if (op.repeats > 1 && !CanRepeat(core, op, plan, src, stops)) op.repeats = 1;
    plan.last.site = site;
    plan.last.stops = stops;
    plan.last.unwritten = false;
    if (stops) StopAtFirstEnd(core, plan, src, site);

    const auto size = static_cast<uint16_t>(plan.layout.bytes);
    const uint64_t step = uint64_t{plan.total} * size;
    op.Add("dst", Access::Write, dst, Region::Run(dst.address, op.repeats * step)).alignment =
        scored ? kBlockBytes : size;
    for (uint32_t list = 0; list < plan.lists; list++) {
        // An empty list is never read, so it need not be a tensor.
        const Local tensor = plan.lengths[list] != 0 ? src.list[list] : dst;
        Region region = Region::Run(tensor.address, uint64_t{plan.lengths[list]} * size);
        op.Add(kListNames[list], Access::Read, tensor, region.Repeat(op.repeats, step)).alignment = size;
    }
    CheckApart(core, op, 0, op.operandCount);
    op.compute = ComputeMerge;
    op.taint = TaintMerge;
    op.parameters = &plan;
    core.Issue(op);
}

MergeCounts LastMerge(Site site)
{
    Core& core = Core::Current(site);
    MergeCounts counts{};
    if (!core.Has(Pipe::V)) return counts;
    const auto& last = core.State<MergeRegister>();
    if (!last.stops) {
        if (Finding* finding = core.Report("bad-parameter", Severity::Error, site)) {
            finding->Says("GetMrgSortResult does not follow a merge with ifExhaustedSuspension")
                .Help("set `ifExhaustedSuspension = true` in the merge; without it every list is taken whole");
        }
    } else if (last.unwritten) {
        if (Finding* finding = core.Report("uninitialized", Severity::Error, site, last.site)) {
            finding->Says("a value that nothing wrote reaches a scalar, through GetMrgSortResult")
                .Also(last.site, "compares a score that nothing wrote")
                .Help("make elementLengths match the records that were written, or pad the lists with -inf");
        }
    }
    std::copy(last.taken.begin(), last.taken.end(), counts.taken);
    return counts;
}

}  // namespace rt
}  // namespace glasscore
