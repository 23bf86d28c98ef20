// Concat, Sort and Extract.
#include "glasscore/abi/full_sort.h"
#include "library/sort/sorter.h"

namespace glasscore {
namespace {

using namespace library;

// 0 if there is nothing to do.
uint32_t RecordsIn(RowSteps& steps, const Sorter& sorter, int32_t repeats)
{
    return steps.Runs() && steps.InRange(repeats, 0, UINT8_MAX, "repeatTime") ? repeats * sorter.GroupSize() : 0;
}

}  // namespace

Local rt::ConcatForSort(Local src, Local tmp, int32_t repeats, Site site)
{
    RowSteps steps("Concat", site);
    Sorter sorter(steps, src.type);
    if (!sorter.UsesProposals()) return src;
    const uint32_t count = RecordsIn(steps, sorter, repeats);
    const Span proposals = steps.Output("tmp", tmp, sorter.Elements(count)), scores = steps.Input("src", src, count);
    if (steps.Ready()) sorter.PutScores(proposals, scores);
    return tmp;
}

void rt::Sort(Local dst, Local concat, Local indices, Local tmp, int32_t repeats, bool whole, Site site)
{
    RowSteps steps("Sort", site);
    Sorter sorter(steps, dst.type);
    const uint32_t count = RecordsIn(steps, sorter, repeats), elements = sorter.Elements(count);
    if (count == 0) return;
    const bool merges = whole && repeats > 1, splits = sorter.UsesProposals() && dst.type == DType::Half;
    const Span sorted = steps.Output("dst", dst, elements), numbers = steps.Input("index", indices, count);
    const Span source = steps.Input("concat", concat, sorter.UsesProposals() ? elements : count);
    const Span spare = steps.Output("tmp", tmp, merges ? elements : splits ? count : 0);
    if (!steps.Ready() || !steps.Apart("tmp", spare, "dst", sorted)) return;

    if (sorter.UsesProposals()) sorter.PutIndices(source, numbers, spare);
    sorter.SortGroups(sorted, source, numbers);
    if (!merges) return;
    const Span merged = sorter.MergeGroups(sorted, spare, count);
    if (merged.tensor.address != dst.address) steps.Copy(sorted, merged);
}

void rt::ExtractSorted(Local values, Local indices, Local sorted, int32_t repeats, Site site)
{
    RowSteps steps("Extract", site);
    Sorter sorter(steps, sorted.type);
    const uint32_t count = RecordsIn(steps, sorter, repeats);
    if (count == 0) return;
    const Span scores = steps.Output("dstValue", values, count), numbers = steps.Output("dstIndex", indices, count);
    const Span records = steps.Input("sorted", sorted, sorter.Elements(count));
    if (steps.Ready()) sorter.Extract(scores, numbers, records);
}

}  // namespace glasscore
