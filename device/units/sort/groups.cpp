// Sort32 and RpSort16, which sort each repeat by itself, and the calls that fill and empty region proposals.
#include "units/sort/records.h"
#include "units/vector/lanes.h"
#include "units/vector/simd.h"

namespace glasscore {
namespace {

constexpr uint32_t kScoresPerRepeat = 32;
constexpr uint32_t kProposalsPerRepeat = 16;
constexpr int64_t kLastNamedField = 5;

// Where each of `count` records goes: after the higher scores, and after the equal ones that stood before it.
template <size_t count>
std::array<uint32_t, count> Places(const RecordLayout& layout, const uint8_t* records)
{
    std::array<int32_t, count> keys{};
    for (size_t i = 0; i < count; i++) keys[i] = layout.Key(records + i * layout.bytes);
    return Vectorized([=] {
        std::array<uint32_t, count> places{};
        for (uint32_t other = 0; other < count; other++) {
            for (uint32_t i = 0; i < count; i++) places[i] += keys[other] > keys[i] - (other < i ? 1 : 0) ? 1 : 0;
        }
        return places;
    });
}

// Orders `moved`, which is the data or its shadow, by the scores in `data`.
void MoveScored(const Op& op, const Packed& moved, const Packed& data)
{
    const auto& scores = op.Parameters<RecordLayout>();
    for (size_t first = 0; first < size_t{op.repeats} * kScoresPerRepeat; first += kScoresPerRepeat) {
        const auto places = Places<kScoresPerRepeat>(scores, data.operand[1] + first * scores.bytes);
        for (size_t i = 0; i < kScoresPerRepeat; i++) {
            auto* const record = moved.As<uint32_t>(0) + 2 * (first + places[i]);
            record[0] = scores.bytes == 2 ? moved.As<uint16_t>(1)[first + i] : moved.As<uint32_t>(1)[first + i];
            record[1] = moved.As<uint32_t>(2)[first + i];
        }
    }
}

void MoveProposals(const Op& op, const Packed& moved, const Packed& data)
{
    const auto& layout = op.Parameters<RecordLayout>();
    const size_t size = layout.bytes;
    for (size_t first = 0; first < size_t{op.repeats} * kProposalsPerRepeat; first += kProposalsPerRepeat) {
        const auto places = Places<kProposalsPerRepeat>(layout, data.operand[1] + first * size);
        for (size_t i = 0; i < kProposalsPerRepeat; i++) {
            std::memcpy(moved.operand[0] + (first + places[i]) * size, moved.operand[1] + (first + i) * size, size);
        }
    }
}

// An unwritten score could land anywhere in its repeat, and shift all the rest. Other fields only travel.
template <Taint move>
void TaintSorted(const Op& op, const Packed& unwritten, const Packed& data)
{
    move(op, unwritten, data);
    const auto& layout = op.Parameters<RecordLayout>();
    const size_t dstBytes = op.operands[0].region.bytes / op.repeats,
                 srcBytes = op.operands[1].region.bytes / op.repeats;
    for (size_t at = 0; at < op.operands[1].region.bytes; at += layout.bytes) {
        if (layout.ScoreBits(unwritten.operand[1] + at) == 0) continue;
        std::fill_n(unwritten.operand[0] + at / srcBytes * dstBytes, dstBytes, 0xFF);
    }
}

Sweep EachRepeat(const Op& op, Local tensor, uint32_t bytes)
{
    return Sweep::Dense(tensor.address, uint64_t{op.repeats} * bytes, bytes);
}

// Adds a source of `bytes` for each repeat to an op that has its dst.
void AddSource(Core& core, Op& op, const char* name, Local tensor, uint32_t bytes)
{
    const Sweep source = EachRepeat(op, tensor, bytes);
    op.Add(name, Access::Read, tensor, source.Whole());
    const Operand& dst = op.operands[0];
    const Overlap overlap =
        OverlapOf(EachRepeat(op, dst.local, static_cast<uint32_t>(dst.region.bytes / op.repeats)), source);
    if (overlap == Overlap::AcrossRepeats) ReportOverlap(core, op, op.operandCount - 1, overlap);
}

template <Taint move>
void IssueSort(Core& core, Op& op, const RecordLayout& layout)
{
    op.compute = [](const Op& issued, const Packed& data) { move(issued, data, data); };
    op.taint = TaintSorted<move>;
    op.parameters = &layout;
    core.Issue(op);
}

// False if the op is to do nothing.
bool SetRepeats(Core& core, Op& op, int64_t repeats)
{
    if (!core.Has(Pipe::V)) return false;
    op.repeats = Fit(core, {repeats, 8}, op.name, "repeatTime", op.site);
    return op.repeats != 0;
}

void MoveField(const char* api, bool intoProposals, Local dst, Local src, int64_t repeats, int64_t field, Site site)
{
    Core& core = Core::Current(site);
    Op op(api, Pipe::V, site);
    if (!SetRepeats(core, op, repeats) || !core.InRange(field, 0, kLastNamedField, api, "modeNumber", site)) return;
    const uint32_t size = BitsOf(src.type) / 8, count = op.repeats * kProposalsPerRepeat;
    const Piece piece{static_cast<uint32_t>(field) * size, size};
    const auto regionOf = [&](Local tensor, bool proposals) {
        if (!proposals) return Region::Run(tensor.address, uint64_t{count} * size);
        return Region::Pieces(tensor.address, &piece, 1).Repeat(count, uint64_t{kProposalFields} * size);
    };
    op.Add("dst", Access::Write, dst, regionOf(dst, intoProposals));
    op.Add("src", Access::Read, src, regionOf(src, !intoProposals));
    core.Issue(op);
}

}  // namespace

namespace rt {

void Sort32(Local dst, Local scores, Local indices, int64_t repeats, Site site)
{
    Core& core = Core::Current(site);
    Op op("Sort32", Pipe::V, site);
    if (!SetRepeats(core, op, repeats)) return;
    const auto layout = RecordLayout::OfScores(scores.type);
    op.Add("dst", Access::Write, dst, EachRepeat(op, dst, kScoresPerRepeat * kScoredRecordBytes).Whole());
    AddSource(core, op, "src0", scores, kScoresPerRepeat * layout.bytes);
    AddSource(core, op, "src1", indices, kScoresPerRepeat * sizeof(uint32_t));
    IssueSort<MoveScored>(core, op, layout);
}

void SortProposals(Local dst, Local src, int64_t repeats, Site site)
{
    Core& core = Core::Current(site);
    Op op("RpSort16", Pipe::V, site);
    if (!SetRepeats(core, op, repeats)) return;
    const auto layout = RecordLayout::Of(SortRecord::Proposal, src.type);
    op.Add("dst", Access::Write, dst, EachRepeat(op, dst, kProposalsPerRepeat * layout.bytes).Whole());
    AddSource(core, op, "src", src, kProposalsPerRepeat * layout.bytes);
    IssueSort<MoveProposals>(core, op, layout);
}

void FillProposalField(Local dst, Local src, int64_t repeats, int64_t field, Site site)
{
    MoveField("ProposalConcat", true, dst, src, repeats, field, site);
}

void TakeProposalField(Local dst, Local src, int64_t repeats, int64_t field, Site site)
{
    MoveField("ProposalExtract", false, dst, src, repeats, field, site);
}

}  // namespace rt
}  // namespace glasscore
