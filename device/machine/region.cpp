#include "machine/region.h"

#include <cassert>
#include <vector>

namespace glasscore {

Region Region::Pieces(uint64_t address, const Piece* pieces, uint32_t count)
{
    if (count == 0) return Run(address, 0);
    // The address stays the operand's own, since that is what must be aligned.
    if (count == 1 && pieces[0].offset == 0) return Run(address, pieces[0].bytes);
    Region region = Run(address, 0);
    for (uint32_t i = 0; i < count; i++) region.run += pieces[i].bytes;
    region.bytes = region.run;
    region.pieces = pieces;
    region.pieceCount = count;
    return region;
}

Region& Region::Repeat(uint64_t count, uint64_t stride)
{
    if (count == 1) return *this;
    if (count == 0 || bytes == 0) return *this = Run(address, 0);
    bytes *= count;
    if (Contiguous() && stride == run) {
        run = bytes;
    } else if (rank != 0 && stride == axes[rank - 1].count * axes[rank - 1].stride) {
        axes[rank - 1].count *= count;
    } else {
        assert(rank < kMaxAxes);
        axes[rank++] = {count, stride};
    }
    return *this;
}

Region& Region::Truncate(uint64_t packedBytes)
{
    bytes = std::min(bytes, packedBytes);
    if (Contiguous() || (pieces == nullptr && bytes <= run)) *this = Run(address, bytes);
    return *this;
}

uint64_t Region::ScatteredEnd() const
{
    uint64_t whole = run, end = address, reach = pieces == nullptr ? run : 0;
    for (uint32_t axis = 0; axis < rank; axis++) {
        whole *= axes[axis].count;
        end += (axes[axis].count - 1) * axes[axis].stride;
    }
    for (uint32_t i = 0; i < pieceCount; i++) reach = std::max<uint64_t>(reach, pieces[i].offset + pieces[i].bytes);
    if (whole == bytes) return end + reach;
    end = address;
    ForEachRun([&](uint64_t at, uint64_t length) { end = std::max(end, at + length); });
    return end;
}

namespace {

// The region's runs that meet `window`, in order of address.
std::vector<ByteRange> SortedRuns(const Region& region, ByteRange window)
{
    std::vector<ByteRange> runs;
    region.ForEachRun([&](uint64_t at, uint64_t length) {
        if (window.Overlaps({at, at + length})) runs.push_back({at, at + length});
    });
    const auto lower = [](const ByteRange& a, const ByteRange& b) { return a.begin < b.begin; };
    if (!std::is_sorted(runs.begin(), runs.end(), lower)) std::sort(runs.begin(), runs.end(), lower);
    return runs;
}

// Column slices of one matrix, the usual strided neighbours, are told apart without walking their rows.
bool InSeparateColumns(const Region& first, const Region& second)
{
    if (first.rank != 1 || second.rank != 1 || first.pieces != nullptr || second.pieces != nullptr) return false;
    const uint64_t pitch = first.axes[0].stride;
    if (pitch == 0 || pitch != second.axes[0].stride) return false;
    const uint64_t shift = (second.address % pitch + pitch - first.address % pitch) % pitch;
    return shift >= first.run && shift + second.run <= pitch;
}

}  // namespace

ByteRange SharedBytes(const Region& first, const Region& second)
{
    const ByteRange window = ByteRange{first.address, first.End()}.Within({second.address, second.End()});
    if (window.Empty() || InSeparateColumns(first, second)) return {};
    if (first.Contiguous() && second.Contiguous()) return window;
    const std::vector<ByteRange> left = SortedRuns(first, window), right = SortedRuns(second, window);
    for (size_t i = 0, j = 0; i < left.size() && j < right.size();) {
        if (left[i].Overlaps(right[j])) return left[i].Within(right[j]);
        (left[i].end <= right[j].begin ? i : j)++;
    }
    return {};
}

}  // namespace glasscore
