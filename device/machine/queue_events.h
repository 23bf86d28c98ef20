// The part of Pipes that every queue call runs, where those calls can inline it.
#pragma once

#include "machine/core.h"

namespace glasscore {

[[gnu::always_inline]] inline void Pipes::Raise(QueueEvent& event, Pipe from, Pipe to, int32_t id)
{
    event.clock = Before(from);
    event.clock.Include(from, issued_);
    event.from = from;
    event.to = to;
    event.id = static_cast<int8_t>(id);
    event.raised = true;
    if (id < 0) return;
    Ids& ids = ids_[Pair(from, to)];
    ids.taken |= IdBit(id);
    ids.setByQueue |= IdBit(id);
}

[[gnu::always_inline]] inline void Pipes::Lower(QueueEvent& event)
{
    event.raised = false;
    if (event.id < 0) return;
    Ids& ids = ids_[Pair(event.from, event.to)];
    const auto others = static_cast<uint8_t>(~IdBit(event.id));
    ids.taken &= others;
    ids.setByQueue &= others;
}

inline void Pipes::Raise(QueueEvent& event, Pipe from, Pipe to, Site site)
{
    if (from == to || !core_.Has(from) || !core_.Has(to)) return;
    core_.scalars.Commit();
    const int32_t id = FreeId(from, to);
    Raise(event, from, to, id);
    if (id < 0) return ReportNoFreeId(from, to, site);
    if ((ids_[Pair(from, to)].setByUser & IdBit(id)) != 0) ReportClash(from, to, id, flags_[Pair(from, to)][id].site);
    core_.Notify({SyncEvent::Kind::Set, from, to, static_cast<uint8_t>(id), true, site});
}

inline void Pipes::Await(QueueEvent& event, Site site)
{
    if (!event.raised) return;
    core_.scalars.Commit();
    Lower(event);
    Follow(event.to, event.clock);
    if (event.id >= 0)
        core_.Notify({SyncEvent::Kind::Wait, event.from, event.to, static_cast<uint8_t>(event.id), true, site});
}

[[gnu::always_inline]] inline bool Pipes::RaiseQuietly(QueueEvent& event, Pipe from, Pipe to)
{
    const int32_t id = FreeId(from, to);
    if (id < 0 || ids_[Pair(from, to)].setByUser != 0) return false;
    Raise(event, from, to, id);
    return true;
}

[[gnu::always_inline]] inline bool Pipes::AwaitQuietly(QueueEvent& event)
{
    if (!event.raised) return true;
    if (event.to == Pipe::S) return false;
    ClockOf(event.to).Join(event.clock);
    Lower(event);
    return true;
}

}  // namespace glasscore
