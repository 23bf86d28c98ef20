#include "profile/barriers.h"

namespace glasscore::profile {
namespace {

size_t IndexOf(Pipe pipe) { return static_cast<size_t>(pipe); }
SiteKey KeyOf(Site site) { return {site.file, site.line}; }

uint32_t FlagOf(const SyncEvent& event)
{
    return IndexOf(event.from) << 24 | IndexOf(event.to) << 16 | uint32_t{event.id} << 8 | uint32_t{event.byQueue};
}

}  // namespace

void BarrierAudit::Reset() { *this = {}; }

Clock BarrierAudit::After(Pipe pipe) const
{
    if (pipe == Pipe::All) return issued_;
    Clock clock = clocks_[IndexOf(pipe)];
    clock[pipe] = issued_[pipe];
    return clock;
}

void BarrierAudit::Follow(Pipe pipe, const Clock& finished)
{
    for (size_t index = 0; index < kPipeCount; index++) {
        if (pipe == Pipe::S || pipe == Pipe::All || index == IndexOf(pipe)) clocks_[index].Join(finished);
    }
}

void BarrierAudit::Keep(Pipe drained)
{
    const Barrier& barrier = latest_[IndexOf(drained)];
    if (barrier.use == nullptr) return;
    barrier.use->needed = true;
    Follow(drained, barrier.finished);
}

void BarrierAudit::KeepLatestBarriers()
{
    for (size_t index = 0; index < latest_.size(); index++) Keep(static_cast<Pipe>(index));
}

void BarrierAudit::OnSync(const SyncEvent& event)
{
    switch (event.kind) {
        case SyncEvent::Kind::Set: flags_[FlagOf(event)] = After(event.from); break;
        case SyncEvent::Kind::Wait: Follow(event.to, flags_[FlagOf(event)]); break;
        case SyncEvent::Kind::AutoSync: Follow(event.to, After(event.from)); break;
        case SyncEvent::Kind::Interlock: break;  // The op's needs say the same
        case SyncEvent::Kind::Barrier: {
            BarrierUse& use = uses_.try_emplace(KeyOf(event.site), BarrierUse{event.site}).first->second;
            latest_[IndexOf(event.from)] = {&use, After(event.from)};
            // On a line with ops it is a library's own, which the user cannot remove.
            if (use.needed || KeyOf(event.site) == lastOpSite_) Keep(event.from);
        }
    }
}

Clock BarrierAudit::OnOp(const Op& op, const Clock& needs, bool autoSync)
{
    lastOpSite_ = KeyOf(op.site);
    for (const Pipe drained : {op.pipe, Pipe::All}) {
        const BarrierUse* const use = latest_[IndexOf(drained)].use;
        if (use != nullptr && KeyOf(use->site) == lastOpSite_) Keep(drained);
    }
    // The mode of atomics is a register, whose changes need the stores to have drained.
    if (op.atomic != Atomic::None) KeepLatestBarriers();

    Clock& clock = clocks_[IndexOf(op.pipe)];
    for (size_t index = 0; index < kPipeCount; index++) {
        const auto from = static_cast<Pipe>(index);
        const auto tick = static_cast<uint32_t>(needs[from]);
        if (clock.Covers(from, tick)) continue;
        const auto orders = [&](Pipe drained) { return latest_[IndexOf(drained)].finished.Covers(from, tick); };
        const bool interlocked = (op.interlocks & PipeBit(from)) != 0;
        const bool compilerWould = autoSync && from == Pipe::V && op.pipe == Pipe::V;
        if (!interlocked && orders(op.pipe)) {
            Keep(op.pipe);
        } else if (!interlocked && !compilerWould && orders(Pipe::All)) {
            Keep(Pipe::All);
        } else if (!interlocked && !compilerWould) {
            KeepLatestBarriers();
        }
        clock[from] = std::max(clock[from], needs[from]);
    }
    issued_[op.pipe] = static_cast<int32_t>(op.tick);
    return clock;
}

}  // namespace glasscore::profile
