// The part of Pipes that every queue call runs, where those calls can inline it.
#pragma once

#include "machine/core.h"

namespace glasscore {

[[gnu::always_inline]] inline void Pipes::Raise(QueueEvent& event, const Channel& channel, int32_t id)
{
    Clock clock = *channel.setter;
    clock.Include(channel.setterMask, issued_);
    Ids& ids = *channel.ids;
    event = {clock, channel.from, channel.to, static_cast<int8_t>(id), true};
    if (id < 0) return;
    ids.taken |= IdBit(id);
    ids.setByQueue |= IdBit(id);
}

[[gnu::always_inline]] inline void Pipes::Lower(QueueEvent& event, Ids& ids)
{
    event.raised = false;
    if (event.id < 0) return;
    const auto others = static_cast<uint8_t>(~IdBit(event.id));
    ids.taken &= others;
    ids.setByQueue &= others;
}

inline void Pipes::Raise(QueueEvent& event, Pipe from, Pipe to, Site site)
{
    if (from == to || !core_.Has(from) || !core_.Has(to)) return;
    core_.scalars.Commit();
    const int32_t id = FreeId(from, to);
    Raise(event, ChannelOf(from, to), id);
    if (id < 0) return ReportNoFreeId(from, to, site);
    if ((ids_[Pair(from, to)].setByUser & IdBit(id)) != 0) ReportClash(from, to, id, flags_[Pair(from, to)][id].site);
    core_.Notify({SyncEvent::Kind::Set, from, to, static_cast<uint8_t>(id), true, site});
}

inline void Pipes::Await(QueueEvent& event, Site site)
{
    if (!event.raised) return;
    core_.scalars.Commit();
    Lower(event, ids_[Pair(event.from, event.to)]);
    Follow(event.to, event.clock);
    if (event.id >= 0)
        core_.Notify({SyncEvent::Kind::Wait, event.from, event.to, static_cast<uint8_t>(event.id), true, site});
}

[[gnu::always_inline]] inline bool Pipes::RaiseQuietly(QueueEvent& event, const Channel& channel)
{
    const int32_t id = FreeId(*channel.ids);
    if (id < 0 || channel.ids->setByUser != 0) return false;
    Raise(event, channel, id);
    return true;
}

[[gnu::always_inline]] inline bool Pipes::AwaitQuietly(QueueEvent& event, const Channel& channel)
{
    if (!event.raised) return true;
    if (event.from != channel.from || event.to != channel.to) return false;
    channel.waiter->Join(event.clock);
    Lower(event, *channel.ids);
    return true;
}

}  // namespace glasscore
