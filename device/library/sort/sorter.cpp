#include "library/sort/sorter.h"

#include "glasscore/abi/gather.h"
#include "glasscore/tiling/row_scratch.h"
#include "units/sort/records.h"

namespace glasscore::library {
namespace {

// A proposal keeps its index in its first four bytes.
constexpr uint32_t kIndexField = 0;

constexpr int64_t kFirstOfTwo = 1, kSecondOfTwo = 2, kFirstOfFour = 3;

}  // namespace

Sorter::Sorter(RowSteps& steps, DType type)
    : steps_(steps),
      type_(type),
      record_(steps.ChipHas("Sort32", "float") ? SortRecord::Scored : SortRecord::Proposal),
      recordElements_(static_cast<uint32_t>(scratch::RecordBytes(UsesProposals(), BytesOf(type, 1)) / BytesOf(type, 1)))
{
}

void Sorter::Pick(Span dst, Span src, int64_t pattern)
{
    steps_.Begin();
    rt::GatherMask(dst.tensor, src.tensor, {true, pattern, {}}, true, src.count, {1, 1, 8, 0}, steps_.site());
}

void Sorter::FillField(Span proposals, Span values, uint32_t field)
{
    ForEachPart(values.count, kMaxRepeats * GroupSize(), [&](uint32_t first, uint32_t count) {
        steps_.Begin();
        rt::FillProposalField(proposals.From(Elements(first)).tensor, values.From(first).tensor, count / GroupSize(),
                              field, steps_.site());
    });
}

void Sorter::TakeField(Span values, Span proposals, uint32_t field)
{
    ForEachPart(values.count, kMaxRepeats * GroupSize(), [&](uint32_t first, uint32_t count) {
        steps_.Begin();
        rt::TakeProposalField(values.From(first).tensor, proposals.From(Elements(first)).tensor, count / GroupSize(),
                              field, steps_.site());
    });
}

void Sorter::PutScores(Span proposals, Span scores) { FillField(proposals, scores, kScoreField); }

void Sorter::PutIndices(Span proposals, Span indices, Span spare)
{
    if (type_ == DType::Float) return FillField(proposals, indices.As(type_), kIndexField);
    const Span words = spare.As(type_).First(indices.count);
    for (const uint32_t word : {0, 1}) {
        Pick(words, indices.As(type_), kFirstOfTwo + word);
        FillField(proposals, words, kIndexField + word);
    }
}

void Sorter::SortGroups(Span sorted, Span source, Span indices)
{
    ForEachPart(indices.count, kMaxRepeats * GroupSize(), [&](uint32_t first, uint32_t count) {
        const Local dst = sorted.From(Elements(first)).tensor;
        steps_.Begin();
        if (UsesProposals()) {
            rt::SortProposals(dst, source.From(Elements(first)).tensor, count / GroupSize(), steps_.site());
        } else {
            rt::Sort32(dst, source.From(first).tensor, indices.From(first).tensor, count / GroupSize(), steps_.site());
        }
    });
}

// Merges every four runs into one. Those that are whole share an instruction.
void Sorter::MergeRuns(Span dst, Span src, uint32_t records, uint32_t run)
{
    const auto merge = [&](uint32_t first, uint32_t count, uint32_t repeats) {
        if (count <= run) return steps_.Copy(dst.Slice(Elements(first), Elements(count)), src.From(Elements(first)));
        MergeLists lists;
        uint32_t lengths[kMergeLists] = {};
        ForEachPart(count, run, [&](uint32_t at, uint32_t length) {
            lists.list[at / run] = src.From(Elements(first + at)).tensor;
            lengths[at / run] = length;
        });
        steps_.Begin();
        rt::Merge(record_, dst.From(Elements(first)).tensor, lists,
                  {lengths, false, (1U << CeilDiv(count, run)) - 1, repeats}, steps_.site());
    };
    const uint32_t merged = kMergeLists * run, whole = records / merged;
    if (whole != 0) merge(0, merged, whole);
    if (records % merged != 0) merge(whole * merged, records % merged, 1);
}

Span Sorter::MergeGroups(Span sorted, Span spare, uint32_t records)
{
    for (uint32_t run = GroupSize(); run < records; run *= kMergeLists) {
        MergeRuns(spare, sorted, records, run);
        std::swap(sorted, spare);
    }
    return sorted;
}

void Sorter::Extract(Span scores, Span indices, Span sorted)
{
    const Span records = sorted.First(Elements(scores.count)), words = records.As(DType::UInt32);
    if (!UsesProposals()) {
        Pick(scores, records, type_ == DType::Float ? kFirstOfTwo : kFirstOfFour);
        Pick(indices.As(DType::UInt32), words, kSecondOfTwo);
        return;
    }
    TakeField(scores, records, kScoreField);
    if (type_ == DType::Float) {
        TakeField(indices.As(type_), records, kIndexField);
    } else {
        Pick(indices.As(DType::UInt32), words, kFirstOfFour);
    }
}

}  // namespace glasscore::library
