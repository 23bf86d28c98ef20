// TopK: sorts whole rows, padding and all, and keeps the head of each.
#include "glasscore/abi/full_sort.h"
#include "library/rows/regroup.h"
#include "library/sort/sorter.h"

namespace glasscore {
namespace {

using namespace library;

constexpr int32_t kSmallInner = 32;
constexpr int32_t kMaxInner = 4096;
constexpr int32_t kMaxHalfProposalIndex = 2048;

// The heads of the sorted rows, and the scratch space that they leave free.
struct Heads {
    Grid scores;
    Grid indices;
    Span unused;
};

// Sorts some rows at once, to and fro between two buffers of records.
class RowSorter {
public:
    RowSorter(RowSteps& steps, TmpBuffer tmp, DType type, uint32_t count) : steps_(steps), sorter_(steps, type)
    {
        Workspace workspace(steps, tmp);
        workspace.Fit(1, 2 * BytesOf(type, sorter_.Elements(count)));
        first_ = workspace.Take(type, sorter_.Elements(count));
        second_ = workspace.Take(type, sorter_.Elements(count));
        steps.CheckApartFrom(workspace);
    }

    // `given` is the indices, or is empty.
    Heads Sort(Grid rows, Span given, const TopKOptions& options)
    {
        SortGroups(rows, given, options.largest);
        Span sorted = first_, spare = second_;
        bool swapped = false;
        for (uint32_t row = 0; row < rows.rows; row++) {
            const uint32_t at = sorter_.Elements(row * rows.columns);
            const Span merged = sorter_.MergeGroups(sorted.From(at), spare.From(at), rows.columns);
            swapped = merged.tensor.address != sorted.From(at).tensor.address;
        }
        if (swapped) std::swap(sorted, spare);

        const auto k = static_cast<uint32_t>(options.k);
        const auto count = static_cast<uint32_t>((rows.rows - 1) * rows.columns + RoundUp(k, kSmallInner));
        const Span indices = spare.As(DType::Int32).First(count);
        const Span scores = spare.As(DType::Int32).From(count).As(rows.Type()).First(count);
        sorter_.Extract(scores, indices, sorted);
        if (!options.largest) steps_.Mul(scores, scores, -1);
        return {{scores.tensor, rows.rows, k, rows.columns}, {indices.tensor, rows.rows, k, rows.columns}, sorted};
    }

private:
    // Into the first buffer. The second holds what is prepared for it: indices, negated scores and spare bytes.
    void SortGroups(Grid rows, Span given, bool largest)
    {
        const uint32_t count = rows.Flat().count;
        const Span words = second_.As(DType::Int32);
        Span indices = given, scores = rows.Flat();
        if (given.count == 0) {
            indices = words.First(count);
            const Grid numbers = Grid::Dense(indices, rows.rows, rows.columns);
            rt::CreateVecIndex(steps_.Counted("CreateVecIndex", rows.columns), {indices.tensor}, 0);
            if (rows.rows > 1) steps_.Convert(numbers.Rows(1, rows.rows - 1), Grid::EveryRow(numbers.Row(0)));
        }
        if (!largest) {
            scores = words.From(count).As(rows.Type()).First(count);
            steps_.Mul(scores, rows.Flat(), -1);
        }
        if (sorter_.UsesProposals()) {
            sorter_.PutScores(first_, scores);
            sorter_.PutIndices(first_, indices, words.From(2 * count));
        }
        sorter_.SortGroups(first_, sorter_.UsesProposals() ? first_ : scores, indices);
    }

    RowSteps& steps_;
    Sorter sorter_;
    Span first_;
    Span second_;
};

bool CheckShape(RowSteps& steps, DType type, const TopKInfo& shape, const TopKOptions& options,
                const AscendC::tiling::TopkTiling& tiling)
{
    if (!steps.InRange(shape.outter, 0, INT32_MAX, "topKInfo.outter") ||
        !steps.InRange(shape.inner, kSmallInner, options.small ? kSmallInner : kMaxInner, "topKInfo.inner") ||
        !steps.MultipleOf(shape.inner, kSmallInner, "topKInfo.inner") ||
        !steps.InRange(shape.n, 1, shape.inner, "topKInfo.n") || !steps.InRange(options.k, 1, shape.n, "k")) {
        return false;
    }
    if (Sorter(steps, type).UsesProposals() && type == DType::Half && !options.hasIndices) {
        steps.InRange(shape.inner, kSmallInner, kMaxHalfProposalIndex, "topKInfo.inner");
    }
    if (options.small && options.hasFinished) steps.Refuse("TOPK_NSMALL cannot have isHasfinish", "use TOPK_NORMAL");
    if (tiling.tmpLocalSize == 0) {
        steps.Refuse("the tiling is empty", "fill it in with `TopKTilingFunc`, and check that this returns true");
    }
    return steps.Ready();
}

}  // namespace

void rt::TopK(const TopKTensors& tensors, const TopKInfo& shape, const TopKOptions& options,
              const AscendC::tiling::TopkTiling& tiling, TmpBuffer tmp, Site site)
{
    RowSteps steps("TopK", site);
    const DType type = tensors.src.type;
    if (!steps.Runs() || !CheckShape(steps, type, shape, options, tiling) || shape.outter == 0) return;
    const auto rows = static_cast<uint32_t>(shape.outter), inner = static_cast<uint32_t>(shape.inner);
    const auto results = [&](const char* name, Local tensor) {
        const uint64_t stride = RoundUp(options.k, options.small ? 1 : LanesPerBlock(tensor.type));
        return steps.Output(name, tensor, rows, static_cast<uint32_t>(stride)).Left(options.k);
    };
    const Grid values = results("dstValueLocal", tensors.values), indices = results("dstIndexLocal", tensors.indices);
    const Grid src = steps.Input("srcLocal", tensors.src, rows, inner);
    const uint32_t sortedAtOnce = options.small ? src.Flat().count : inner;
    const Span given = steps.Input("srcIndexLocal", tensors.srcIndices, options.hasIndices ? sortedAtOnce : 0);
    const Span finished = steps.Input("finishLocal", tensors.finished, options.hasFinished ? rows : 0);
    if (!steps.Ready()) return;
    steps.Apart("dstValueLocal", values.Flat(), "srcLocal", src.Flat());
    steps.Apart("dstIndexLocal", indices.Flat(), "srcIndexLocal", given);

    RowSorter sorter(steps, tmp, type, sortedAtOnce);
    if (options.small) {
        const Heads heads = sorter.Sort(src, given, options);
        const Workspace unused(steps, heads.unused.tensor);
        PackRows(steps, unused, values.Flat(), heads.scores);
        PackRows(steps, unused, indices.Flat(), heads.indices);
        return;
    }
    if (options.hasFinished) steps.Order(Pipe::V, Pipe::S);
    for (uint32_t row = 0; row < rows; row++) {
        const Heads heads = sorter.Sort(src.Rows(row, 1), given, options);
        steps.Copy(values.Row(row), heads.scores.Row(0));
        if (options.hasFinished && steps.ReadBits(finished, row) != 0) {
            steps.Fill(indices.Row(row), shape.n);
        } else {
            steps.Copy(indices.Row(row), heads.indices.Row(0));
        }
    }
    if (options.hasFinished) steps.Order(Pipe::S, Pipe::V);
}

}  // namespace glasscore
