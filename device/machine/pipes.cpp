#include "machine/pipes.h"

#include "machine/core.h"
#include "machine/fiber.h"
#include "machine/queue_events.h"

namespace glasscore {
namespace {

using Kind = SyncEvent::Kind;

std::string FlagCall(const char* api, Pipe from, Pipe to, int32_t id)
{
    return Text("`", api, "<HardEvent::", EventName(from, to), ">(", id, ")`");
}

}  // namespace

std::string EventName(Pipe from, Pipe to) { return Text(from, "_", to); }

void Pipes::Reset()
{
    clocks_.fill({});
    issued_ = {};
    idCount_ = static_cast<int32_t>(core_.chip().eventIds);
    ids_.fill({});
    earlyWaits_.clear();
}

void Pipes::FollowOnAllPipes(const Clock& finished)
{
    if (finished[Pipe::All] != 0) StopBehind(finished[Pipe::All]);
    for (Clock& clock : clocks_) clock.Join(finished);
    scalarWaits_++;
}

bool Pipes::Admit(const char* api, Pipe from, Pipe to, int32_t id, Site site)
{
    core_.scalars.Commit();
    core_.bookkeeping.flagCalls++;
    if (from >= Pipe::All || to >= Pipe::All) {
        if (Finding* finding = core_.Report("bad-parameter", Severity::Error, site)) {
            finding->Says(Text(api, " needs two single pipes")).Help("`PipeBarrier<PIPE_ALL>()` waits for every pipe");
        }
        return false;
    }
    if (!core_.Has(from) || !core_.Has(to)) return false;
    return core_.InRange(id, 0, core_.chip().eventIds - 1, api, "eventID", site);
}

void Pipes::Set(Pipe from, Pipe to, int32_t id, Site site)
{
    if (!Admit("SetFlag", from, to, id, site)) return;
    Ids& ids = ids_[Pair(from, to)];
    Flag& flag = flags_[Pair(from, to)][id];
    if ((ids.setByQueue & IdBit(id)) != 0) ReportClash(from, to, id, site);
    if ((ids.setByUser & IdBit(id)) != 0) {
        if (Finding* finding = core_.Report("flag-misuse", Severity::Error, site, flag.site)) {
            finding->Says(Text(FlagCall("SetFlag", from, to, id), " sets a flag that is set already"), "set again here")
                .Also(flag.site, "first set here")
                .Help(Text("a flag is one bit, and a second set can hang the core: put ",
                           FlagCall("WaitFlag", from, to, id), " between the two, or use another event id"));
        }
    }
    core_.Notify({Kind::Set, from, to, static_cast<uint8_t>(id), false, site});
    if (!earlyWaits_.empty() && ResolveEarlyWait(from, to, id, site)) return;
    flag = {After(from), site};
    ids.setByUser |= IdBit(id);
}

void Pipes::Wait(Pipe from, Pipe to, int32_t id, Site site)
{
    if (!Admit("WaitFlag", from, to, id, site)) return;
    Ids& ids = ids_[Pair(from, to)];
    if ((ids.setByUser & IdBit(id)) != 0) {
        ids.setByUser &= ~IdBit(id);
        core_.Notify({Kind::Wait, from, to, static_cast<uint8_t>(id), false, site});
        return Follow(to, flags_[Pair(from, to)][id].clock);
    }
    earlyWaits_.push_back({from, to, id, ++serial_, Before(to)[Pipe::All], Issued(to), site});
    if (to == Pipe::S || earlyWaits_.size() > kMaxEarlyWaits) StopBehind(serial_);
    ClockOf(to)[Pipe::All] = serial_;
}

// True if a wait was standing there for this set.
bool Pipes::ResolveEarlyWait(Pipe from, Pipe to, int32_t id, Site site)
{
    const auto wait = std::find_if(earlyWaits_.begin(), earlyWaits_.end(), [&](const EarlyWait& one) {
        return one.from == from && one.to == to && one.id == id;
    });
    if (wait == earlyWaits_.end()) return false;
    const Clock finished = After(from);
    if (finished[Pipe::All] >= wait->serial) {
        NeverEnds(*wait).Also(site, Text("this set comes too late: ", from, " is itself waiting for ", to));
        core_.Stop();
    }
    const auto behind = [&](const Clock& clock) { return clock[Pipe::All] >= wait->serial; };
    bool passedOn = Issued(to) != wait->issued || std::count_if(clocks_.begin(), clocks_.end(), behind) > 1 ||
                    Before(to)[Pipe::All] != wait->serial;
    for (size_t other = 0; other < kPipeCount; other++) {
        const size_t pair = Pair(to, static_cast<Pipe>(other));
        for (int32_t i = 0; i < kMaxIds; i++)
            passedOn |= (ids_[pair].setByUser & IdBit(i)) != 0 && behind(flags_[pair][i].clock);
    }
    if (passedOn) {
        core_.Fatal("unsupported", wait->site)
            .Says(
                "glasscore does not model work that stands behind a WaitFlag whose SetFlag comes later in the program",
                "nothing has set this flag yet")
            .Also(site, "this is the next set")
            .Help(Text("if that set is meant for a later wait, the chip hangs: add ", FlagCall("SetFlag", from, to, id),
                       " before this one"));
        core_.Stop();
    }
    core_.Notify({Kind::Wait, from, to, static_cast<uint8_t>(id), false, wait->site});
    ClockOf(to)[Pipe::All] = wait->earlierSerial;
    earlyWaits_.erase(wait);
    Follow(to, finished);
    return true;
}

Finding& Pipes::NeverEnds(const EarlyWait& wait)
{
    return core_.Fatal("deadlock", wait.site)
        .Says(Text(FlagCall("WaitFlag", wait.from, wait.to, wait.id), " never ends: nothing sets that flag first"),
              Text("the ", wait.to, " pipe waits here for ever"))
        .Help(Text("add ", FlagCall("SetFlag", wait.from, wait.to, wait.id),
                   " before it; in a loop, set the flag once before the first iteration and wait once after the last"));
}

void Pipes::StopBehind(int32_t serial)
{
    if (earlyWaits_.empty())
        core_.Unsupported(core_.LastSite(), "a queue call between a WaitFlag and its later SetFlag");
    const auto named =
        std::find_if(earlyWaits_.begin(), earlyWaits_.end(), [&](auto& one) { return one.serial == serial; });
    const EarlyWait& blamed = named != earlyWaits_.end() && named->to == Pipe::S ? *named : earlyWaits_.front();
    NeverEnds(blamed);
    core_.Stop();
}

void Pipes::Barrier(Pipe pipe, Site site)
{
    core_.scalars.Commit();
    if (pipe == Pipe::S || pipe > Pipe::All) {
        if (Finding* finding = core_.Report("bad-parameter", Severity::Error, site)) {
            finding->Says(Text("PipeBarrier cannot take PIPE_", pipe))
                .Help("the scalar pipe is always in order: remove the call");
        }
        return;
    }
    if (!core_.Has(pipe)) return;
    core_.Notify({Kind::Barrier, pipe, pipe, 0, false, site});
    Follow(pipe == Pipe::All ? Pipe::S : pipe, After(pipe));
}

void Pipes::Order(Pipe from, Pipe to, Site site)
{
    if (!core_.Has(from) || !core_.Has(to)) return;
    if (from == to) return Barrier(from, site);
    core_.scalars.Commit();
    AutoSync(from, to, site);
}

void Pipes::AutoSync(Pipe from, Pipe to, Site site)
{
    core_.Notify({Kind::AutoSync, from, to, 0, false, site});
    Clock finished = After(from);
    // The pipe's latest instruction is the one that waits.
    if (from == to) finished[from]--;
    for (size_t pipe = 0; pipe < kPipeCount; pipe++) {
        if (to == Pipe::S || static_cast<Pipe>(pipe) == to) clocks_[pipe].Join(finished);
    }
    if (to == Pipe::S) scalarWaits_++;
    if (to == Pipe::S && finished[Pipe::All] != 0 && Fiber::Running()) StopBehind(finished[Pipe::All]);
}

void Pipes::Interlock(Pipe from, uint32_t tick, Pipe to, Site site)
{
    core_.Notify({Kind::Interlock, from, to, 0, false, site});
    ClockOf(to)[from] = std::max(ClockOf(to)[from], static_cast<int32_t>(tick));
}

bool Pipes::ReleaseId(Pipe from, Pipe to, int32_t id)
{
    uint8_t& taken = ids_[Pair(from, to)].taken;
    if (id < 0 || id >= kMaxIds || (taken & IdBit(id)) == 0) return false;
    taken &= ~IdBit(id);
    return true;
}

void Pipes::ReleaseAllIds()
{
    for (Ids& ids : ids_) ids.taken = ids.setByQueue = 0;
}

void Pipes::ReportClash(Pipe from, Pipe to, int32_t id, Site site)
{
    if (Finding* finding = core_.Report("flag-misuse", Severity::Warning, site)) {
        finding
            ->Says(Text("a queue has flag ", id, " of ", EventName(from, to), " set at the same time as this call"),
                   "shares its id with a queue")
            .Help(Text("ask for a free id: `GetTPipePtr()->AllocEventID<HardEvent::", EventName(from, to), ">()`"));
    }
}

void Pipes::ReportNoFreeId(Pipe from, Pipe to, Site site)
{
    if (Finding* finding = core_.Report("queue-misuse", Severity::Error, site)) {
        finding
            ->Says(Text("this call needs one more ", EventName(from, to), " event, and all ", core_.chip().eventIds,
                        " are in use"),
                   "no event id is free")
            .Help(
                "each queued or freed buffer holds an id: use fewer buffers at this position, or call `FreeAllEvent` "
                "on "
                "a queue that is done");
    }
}

void Pipes::KernelReturned()
{
    if (!earlyWaits_.empty()) StopBehind(0);
    for (size_t pair = 0; pair < ids_.size(); pair++) {
        const auto from = static_cast<Pipe>(pair / kPipeCount), to = static_cast<Pipe>(pair % kPipeCount);
        for (uint32_t left = ids_[pair].setByUser; left != 0; left &= left - 1) {
            const int32_t id = __builtin_ctz(left);
            if (Finding* finding = core_.Report("flag-misuse", Severity::Error, flags_[pair][id].site)) {
                finding
                    ->Says(Text(FlagCall("SetFlag", from, to, id), " is never waited for"),
                           "still set when the kernel ends")
                    .Help(Text("the flag would release a wait in the next kernel too early: add ",
                               FlagCall("WaitFlag", from, to, id), " before the end"));
            }
        }
    }
}

}  // namespace glasscore
