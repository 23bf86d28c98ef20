#include "profile/timeline.h"

#include <cmath>

#include "profile/json.h"

namespace glasscore::profile {
namespace {

// A step makes at most three slices: its issue, its wait and itself.
constexpr uint64_t kWholeSteps = 30000, kSlicesOfFirstBlock = 24000, kSlicesOfOthers = 24000;
constexpr size_t kBinsOfAllUnits = 24000, kLeastBins = 400, kMostBins = 4000;

}  // namespace

Timeline::Timeline(uint32_t units, uint32_t unitsPerBlock, double cycles, uint64_t steps)
    : lanes_(units * kPipeCount), room_(units, UINT64_MAX)
{
    if (steps <= kWholeSteps) return;
    for (uint32_t unit = 0; unit < units; unit++)
        room_[unit] = unit < unitsPerBlock ? kSlicesOfFirstBlock / unitsPerBlock : kSlicesOfOthers / units;
    bins_ = std::clamp(kBinsOfAllUnits / units, kLeastBins, kMostBins);
    binCycles_ = cycles / static_cast<double>(bins_);
}

void Timeline::Add(uint32_t unit, Pipe pipe, const Slice& slice)
{
    if (slice.end <= slice.begin) return;
    Lane& lane = lanes_[unit * kPipeCount + static_cast<size_t>(pipe)];
    if (bins_ != 0) Summarise(lane, slice);
    Slice* const last = lane.slices.empty() || lane.cut ? nullptr : &lane.slices.back();
    if (last != nullptr && last->kind == Slice::Kind::Issue && slice.kind == last->kind && slice.begin <= last->end) {
        last->end = slice.end;
    } else if (room_[unit] != 0) {
        room_[unit]--;
        lane.slices.push_back(slice);
    } else {
        lane.cut = true;
    }
}

void Timeline::Summarise(Lane& lane, const Slice& slice) const
{
    lane.bins.resize(bins_);
    for (auto index = static_cast<size_t>(slice.begin / binCycles_); index < bins_; index++) {
        const double begin = static_cast<double>(index) * binCycles_;
        if (begin >= slice.end) break;
        const auto part = static_cast<float>(std::min(slice.end, begin + binCycles_) - std::max(slice.begin, begin));
        Bin& bin = lane.bins[index];
        (slice.kind == Slice::Kind::Wait ? bin.waiting : bin.busy) += part;
        if (slice.kind != Slice::Kind::Op) continue;
        // A majority vote, in one pass.
        bin.lead += bin.call == slice.call ? part : -part;
        if (bin.lead < 0) bin = {bin.busy, bin.waiting, slice.call, -bin.lead};
    }
}

std::string Timeline::JsonOf(const Lane& lane) const
{
    const auto sliceJson = [](const Slice& slice) {
        return JsonRow(static_cast<int>(slice.kind), std::llround(slice.begin), std::llround(slice.end), slice.block,
                       slice.call, slice.detail);
    };
    const auto binJson = [&](const Bin& bin) {
        return JsonRow(std::lround(100 * bin.busy / binCycles_), std::lround(100 * bin.waiting / binCycles_), bin.call);
    };
    return Text(R"({"slices":)", JsonList(lane.slices, sliceJson), R"(,"bins":)",
                lane.cut ? JsonList(lane.bins, binJson) : "[]", "}");
}

std::string Timeline::Json() const
{
    return Text(R"({"bin_cycles":)", binCycles_, R"(,"lanes":)",
                JsonList(lanes_, [&](const Lane& lane) { return JsonOf(lane); }), "}");
}

}  // namespace glasscore::profile
