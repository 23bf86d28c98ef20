#include "observers/global_history.h"

namespace glasscore {
namespace {

bool AddsFloats(const Op& op, const Operand& operand)
{
    return op.atomic == Atomic::Add &&
           (operand.type == DType::Float || operand.type == DType::Half || operand.type == DType::BFloat16);
}

}  // namespace

void GlobalHistory::Reset()
{
    for (PipeHistory& pipe : pipes_) pipe.added = pipe.published = 0;
    extents_.Clear();
}

template <typename Visit>
void GlobalHistory::ForEachInFlight(const Precedence& order, const Allocation* allocation, ByteRange range,
                                    Visit&& visit) const
{
    for (size_t index = 0; index < kPipeCount; index++) {
        const auto pipe = static_cast<Pipe>(index);
        const PipeHistory& history = pipes_[index];
        for (uint64_t i = history.added; i-- > history.added - std::min<uint64_t>(history.added, kKept);) {
            const Entry& entry = history.ring->entries[i % kRoom];
            if (order.Follows(pipe, entry.moment.tick)) {
                // Parts of the op's own instruction hide nothing older.
                if (pipe == order.op().pipe && entry.moment.tick == order.op().tick && pipe != Pipe::S) continue;
                break;
            }
            if (range.Overlaps(entry.span) && entry.trail->by.allocation == allocation &&
                visit(entry, history.ring->RegionAt(i % kRoom)))
                break;
        }
    }
}

void GlobalHistory::Check(const Precedence& order, const Operand& operand, Use use, uint32_t epoch) const
{
    const auto check = [&](const Entry& entry, const Region& region) {
        const Accessor& earlier = entry.trail->by;
        if (use == earlier.use && use != Use::Write) return false;
        const ByteRange shared = SharedBytes(operand.region, region).Within(operand.valid);
        if (shared.Empty()) return false;
        const bool comparable = earlier.use == Use::Write && entry.moment.epoch == epoch;
        order.Conflict(operand, {earlier.pipe, earlier.use != Use::Read, entry.moment.tick, earlier.call, comparable},
                       shared);
        return false;
    };
    ForEachInFlight(order, operand.allocation, {operand.region.address, operand.end}, check);
}

[[gnu::always_inline]] inline void GlobalHistory::PublishNext(PipeHistory& pipe)
{
    const uint32_t index = pipe.published++ % kRoom;
    const Entry& entry = pipe.ring->entries[index];
    if (entry.moment.epoch == kPrivate) return;
    if (entry.scattered || !Footprints::Extend(*entry.trail, entry.moment, entry.span))
        footprints_.Add(*entry.trail, entry.moment, pipe.ring->RegionAt(index));
}

[[gnu::noinline]] void GlobalHistory::MakeRoom(PipeHistory& pipe)
{
    for (uint32_t left = kRoom - kKept; left != 0; left--) PublishNext(pipe);
}

void GlobalHistory::Access(Core& core, const Precedence& order, const Operand& operand)
{
    const Op& op = order.op();
    const Use use = op.atomic != Atomic::None ? Use::Atomic : operand.Writes() ? Use::Write : Use::Read;
    const ByteRange span{operand.region.address, operand.end};
    const uint32_t epoch = core.Checks() ? footprints_.Epoch(core.Acquired()) : kPrivate;
    Extent& extent = extents_.At(operand.allocation, 0);
    if (extent.MayConflict(use, span)) Check(order, operand, use, epoch);
    extent.Include(use, span);
    Trail& trail = footprints_.TrailOf({operand.allocation, use, op.pipe, op.call, AddsFloats(op, operand)});
    PipeHistory& pipe = pipes_[static_cast<size_t>(op.pipe)];
    if (op.serial != 0)
        recurring_[op.serial % recurring_.size()] = {op.serial, &trail, &extent, &pipe, core.Acquired().get(), epoch};

    if (!pipe.ring) pipe.ring.reset(new Ring);  // Not make_unique, which would clear it
    if (pipe.Full()) MakeRoom(pipe);
    const uint32_t index = pipe.added++ % kRoom;
    pipe.ring->entries[index] = {&trail, span, {op.tick, epoch}, !operand.region.Contiguous()};
    if (!operand.region.Contiguous()) pipe.ring->regions[index].CopyFrom(operand.region);
}

[[gnu::noinline]] void GlobalHistory::AccessAnew(Core& core, const Op& op, const Operand& operand)
{
    Access(core, Precedence(core, op), operand);
}

// It calls nothing, but to pass on, untouched, what is not the next tile of a loop.
void GlobalHistory::AccessAgain(Core& core, const Op& op, const Operand& operand)
{
    const Known& known = recurring_[op.serial % recurring_.size()];
    const Use use = operand.Writes() ? Use::Write : Use::Read;
    const ByteRange span{operand.region.address, operand.end};
    if (known.serial != op.serial || known.acquired != core.Acquired().get() || known.pipe->Full() ||
        known.extent->MayConflict(use, span)) {
        return AccessAnew(core, op, operand);
    }
    known.pipe->ring->entries[known.pipe->added++ % kRoom] = {known.trail, span, {op.tick, known.epoch}, false};
    known.extent->Include(use, span);
}

uint32_t GlobalHistory::CopyInFlight(const Precedence& order, const Allocation& allocation, ByteRange range)
{
    uint32_t call = 0;
    if (!range.Overlaps(extents_.At(&allocation, 0).written)) return call;
    ForEachInFlight(order, &allocation, range, [&](const Entry& entry, const Region& region) {
        if (entry.trail->by.use == Use::Read || SharedBytes(Region::Run(range.begin, range.Bytes()), region).Empty())
            return false;
        call = entry.trail->by.call;
        return true;
    });
    return call;
}

void GlobalHistory::Publish(const Clock& finished)
{
    for (size_t index = 0; index < kPipeCount; index++) {
        PipeHistory& pipe = pipes_[index];
        while (pipe.published < pipe.added &&
               finished.Covers(static_cast<Pipe>(index), pipe.ring->entries[pipe.published % kRoom].moment.tick)) {
            PublishNext(pipe);
        }
    }
}

}  // namespace glasscore
