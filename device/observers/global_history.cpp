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
    for (Ring& ring : rings_) ring.added = ring.published = 0;
    extents_.Clear();
}

template <typename Visit>
void GlobalHistory::ForEachInFlight(const Precedence& order, const Allocation* allocation, ByteRange range,
                                    Visit&& visit) const
{
    for (const Ring& ring : rings_) {
        for (uint64_t i = ring.added; i-- > ring.added - std::min<uint64_t>(ring.added, kKept);) {
            const Entry& entry = ring.entries[i % kKept];
            if (order.Follows(entry.access.pipe, entry.access.tick)) {
                // Parts of the op's own instruction hide nothing older.
                if (entry.access.pipe == order.op().pipe && entry.access.tick == order.op().tick &&
                    entry.access.pipe != Pipe::S)
                    continue;
                break;
            }
            if (entry.access.allocation == allocation && range.Overlaps({entry.region.address, entry.end}) &&
                visit(entry))
                break;
        }
    }
}

void GlobalHistory::Check(const Precedence& order, const Operand& operand, Use use, uint32_t epoch) const
{
    ForEachInFlight(order, operand.allocation, {operand.region.address, operand.end}, [&](const Entry& entry) {
        const FootprintAccess& earlier = entry.access;
        if (use == earlier.use && use != Use::Write) return false;
        const ByteRange shared = SharedBytes(operand.region, entry.region).Within(operand.valid);
        if (shared.Empty()) return false;
        const bool comparable = earlier.use == Use::Write && earlier.epoch == epoch;
        order.Conflict(operand, {earlier.pipe, earlier.use != Use::Read, earlier.tick, earlier.call, comparable},
                       shared);
        return false;
    });
}

[[gnu::always_inline]] inline void GlobalHistory::PublishNext(Ring& ring)
{
    const Entry& entry = ring.entries[ring.published++ % kKept];
    if (entry.access.epoch != kPrivate) footprints_.Add(entry.access, entry.region);
}

void GlobalHistory::Access(Core& core, const Precedence& order, const Operand& operand)
{
    const Op& op = order.op();
    const Use use = op.atomic != Atomic::None ? Use::Atomic : operand.Writes() ? Use::Write : Use::Read;
    const ByteRange span{operand.region.address, operand.end};
    const uint32_t epoch = op.signals || !core.Checks() ? kPrivate : footprints_.Epoch(core.Acquired());
    Extent& extent = extents_.At(operand.allocation, 0);
    if (span.Overlaps(extent.written) || (use != Use::Read && span.Overlaps(extent.read)))
        Check(order, operand, use, epoch);
    ByteRange& used = use == Use::Read ? extent.read : extent.written;
    used = {std::min(used.begin, span.begin), std::max(used.end, span.end)};

    Ring& ring = rings_[static_cast<size_t>(op.pipe)];
    if (!ring.entries) ring.entries.reset(new Entry[kKept]);
    if (ring.added - ring.published == kKept) PublishNext(ring);
    Entry& entry = ring.entries[ring.added++ % kKept];
    entry.access = {operand.allocation, use, op.pipe, op.call, op.tick, epoch, AddsFloats(op, operand)};
    entry.end = operand.end;
    entry.region.CopyFrom(operand.region);
    // The oldest entry has left the host's nearest cache by now.
    __builtin_prefetch(&ring.entries[ring.added % kKept]);
    __builtin_prefetch(&ring.entries[ring.added % kKept].region.pieces);
}

uint32_t GlobalHistory::CopyInFlight(const Precedence& order, const Allocation& allocation, ByteRange range)
{
    uint32_t call = 0;
    if (!range.Overlaps(extents_.At(&allocation, 0).written)) return call;
    ForEachInFlight(order, &allocation, range, [&](const Entry& entry) {
        if (entry.access.use == Use::Read || SharedBytes(Region::Run(range.begin, range.Bytes()), entry.region).Empty())
            return false;
        call = entry.access.call;
        return true;
    });
    return call;
}

void GlobalHistory::Publish(const Clock& finished)
{
    for (size_t pipe = 0; pipe < kPipeCount; pipe++) {
        Ring& ring = rings_[pipe];
        while (ring.published < ring.added &&
               finished.Covers(static_cast<Pipe>(pipe), ring.entries[ring.published % kKept].access.tick)) {
            PublishNext(ring);
        }
    }
}

}  // namespace glasscore
