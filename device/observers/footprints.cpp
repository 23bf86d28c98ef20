#include "observers/footprints.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

namespace glasscore {
namespace {

constexpr size_t kFirstCompaction = 256;

// Scattered or repeated accesses often fill whole ranges in the end.
void Compact(std::vector<Stripe>& stripes)
{
    std::sort(stripes.begin(), stripes.end());
    auto kept = stripes.begin();
    for (auto next = kept + 1; next != stripes.end(); ++next) {
        if (!kept->Join(*next)) *++kept = *next;
    }
    stripes.erase(kept + 1, stripes.end());
}

bool Before(const Footprint* a, const Footprint* b)
{
    const auto key = [](const Footprint* one) {
        return std::tie(one->call, one->allocation, one->use, one->pipe, one->follows, one->longest, one->stripes);
    };
    return key(a) < key(b);
}

// What races with an access also races with a later one of the same bytes in the same epoch, so the last will do.
void DropRepeats(std::vector<Footprint>& footprints)
{
    std::set<const Footprint*, decltype(&Before)> seen(Before);
    for (auto each = footprints.rbegin(); each != footprints.rend(); ++each) {
        if (!seen.insert(&*each).second) each->stripes.clear();
    }
    const auto dropped = [](const Footprint& one) { return one.stripes.empty(); };
    footprints.erase(std::remove_if(footprints.begin(), footprints.end(), dropped), footprints.end());
}

}  // namespace

bool Stripe::Join(const Stripe& next)
{
    const uint64_t shift = next.address - address;
    if (count == next.count && (count == 1 || stride == next.stride) && shift <= run) {
        run = std::max(run, shift + next.run);
        if (count > 1 && run >= stride) *this = {address, End() - address, 0, 1};
        return true;
    }
    if (count == 1 && next.address >= address && next.End() <= End()) return true;
    if (run != next.run || next.address < address) return false;
    const uint64_t pitch = count > 1 ? stride : shift;
    if (next.count > 1 && next.stride != pitch) return false;
    if (shift != count * pitch) return next.End() <= End() && shift % pitch == 0;
    stride = pitch;
    count += next.count;
    return true;
}

ByteRange Footprint::Span() const
{
    ByteRange span;
    for (const Stripe& stripe : stripes) span.Include({stripe.address, stripe.End()});
    return span;
}

void Footprints::Reset(uint32_t core)
{
    core_ = core;
    epochs_.clear();
    dropRepeatsAt_ = kFirstCompaction;
}

inline void Footprints::AddStripe(Trail& trail, const Stripe& stripe)
{
    std::vector<Stripe>& stripes = trail.footprint.stripes;
    if (!stripes.empty() && stripes.back().Join(stripe)) return;
    // The last one is whole now, and may complete its neighbour.
    if (stripes.size() > 1 && stripes[stripes.size() - 2].Join(stripes.back())) stripes.pop_back();
    stripes.push_back(stripe);
    if (stripes.size() < trail.compactAt) return;
    Compact(stripes);
    trail.compactAt = std::max(kFirstCompaction, 2 * stripes.size());
}

void Footprints::Open(Trail& trail, uint32_t epoch)
{
    Close(trail);
    const Accessor& by = trail.by;
    trail.footprint = {by.allocation, by.use, by.pipe, by.addsFloats, by.call, core_, 0, epochs_[epoch], {}};
    trail.epoch = epoch;
    trail.compactAt = kFirstCompaction;
    if (!std::exchange(trail.listed, true)) open_.push_back(&trail);
}

void Footprints::Add(Trail& trail, Moment moment, const Region& region)
{
    Footprint& footprint = trail.footprint;
    if (trail.epoch != moment.epoch || footprint.stripes.empty()) Open(trail, moment.epoch);
    footprint.lastTick = std::max(footprint.lastTick, moment.tick);
    footprint.longest = std::max(footprint.longest, region.bytes);
    AddStripes(trail, region);
}

inline void Footprints::AddStripes(Trail& trail, const Region& region)
{
    if (region.Contiguous()) return AddStripe(trail, {region.address, region.bytes, 0, 1});

    const Axis inner = region.AxisOrUnit(0), middle = region.AxisOrUnit(1), outer = region.AxisOrUnit(2);
    if (region.pieces != nullptr || inner.stride <= region.run ||
        region.bytes != region.run * inner.count * middle.count * outer.count) {
        return region.ForEachRun([&](uint64_t at, uint64_t bytes) { AddStripe(trail, {at, bytes, 0, 1}); });
    }
    for (uint64_t k = 0; k < outer.count; k++) {
        for (uint64_t j = 0; j < middle.count; j++) {
            AddStripe(trail,
                      {region.address + k * outer.stride + j * middle.stride, region.run, inner.stride, inner.count});
        }
    }
}

void Footprints::Close(Trail& trail)
{
    if (trail.footprint.stripes.empty()) return;
    closed_.push_back(std::move(trail.footprint));
    trail.footprint = {};
    if (closed_.size() < dropRepeatsAt_) return;
    DropRepeats(closed_);
    dropRepeatsAt_ = std::max(kFirstCompaction, 4 * closed_.size());
}

void Footprints::Seal(const Clock& finished)
{
    const auto sealed = [&](Trail* trail) {
        if (!finished.Covers(trail->footprint.pipe, trail->footprint.lastTick)) return false;
        Close(*trail);
        trail->listed = false;
        return true;
    };
    open_.erase(std::remove_if(open_.begin(), open_.end(), sealed), open_.end());
}

void Footprints::MoveTo(std::vector<Footprint>& all)
{
    for (Trail* trail : open_) {
        Close(*trail);
        trail->listed = false;
    }
    open_.clear();
    all.insert(all.end(), std::make_move_iterator(closed_.begin()), std::make_move_iterator(closed_.end()));
    closed_.clear();
}

}  // namespace glasscore
