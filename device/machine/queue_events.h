// The part of Pipes that every queue call runs, where those calls can inline it.
#pragma once

#include "machine/core.h"

namespace glasscore {

[[gnu::always_inline]] inline void Pipes::Raise(QueueEvent& event, Pipe from, Pipe to, Site site)
{
    const uint32_t both = PipeBit(from) | PipeBit(to);
    if (from == to || (core_.PipeSet() & both) != both) return;
    core_.scalars.Commit();
    const int32_t id = TakeId(from, to);
    event.clock = After(from);
    event.from = from;
    event.to = to;
    event.id = static_cast<int8_t>(id);
    event.raised = true;
    if (__builtin_expect(id < 0, 0)) return ReportNoFreeId(from, to, site);
    Ids& ids = ids_[Pair(from, to)];
    ids.setByQueue |= IdBit(id);
    if (__builtin_expect((ids.setByUser & IdBit(id)) != 0, 0))
        ReportClash(from, to, id, flags_[Pair(from, to)][id].site);
    core_.Notify({SyncEvent::Kind::Set, from, to, static_cast<uint8_t>(id), true, site});
}

[[gnu::always_inline]] inline void Pipes::Await(QueueEvent& event, Site site)
{
    if (!event.raised) return;
    core_.scalars.Commit();
    event.raised = false;
    Follow(event.to, event.clock);
    if (event.id < 0) return;
    Ids& ids = ids_[Pair(event.from, event.to)];
    ids.taken &= ~IdBit(event.id);
    ids.setByQueue &= ~IdBit(event.id);
    core_.Notify({SyncEvent::Kind::Wait, event.from, event.to, static_cast<uint8_t>(event.id), true, site});
}

}  // namespace glasscore
