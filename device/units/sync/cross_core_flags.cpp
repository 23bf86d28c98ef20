// The hardware's flags between cores, and SyncAll, which is built on them.
#include "units/sync/cross_core_flags.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "glasscore/abi/sync.h"
#include "units/sync/rendezvous.h"

namespace glasscore {
namespace sync {
namespace {

constexpr uint32_t kUserFlags = 16;
constexpr uint32_t kCounterLimit = 15;
constexpr uint32_t kFirstSyncAllFlag = 11;
constexpr uint32_t kLastSyncAllFlag = 14;

// The manual does not say which of its four ids SyncAll uses for what, so here it has flags of its own.
enum SyncAllFlag : uint32_t { kVectorsMeet = kUserFlags, kVectorsArrive, kCubesMeet, kVectorsLeave };

enum class Mode : uint8_t { AllOfKind, VectorPair, CubeAndVectors };

// Who must set a flag, and whose counters then go up.
struct Party {
    std::vector<uint32_t> senders;
    std::vector<uint32_t> receivers;
};

Party PartyOf(const Launch& launch, Mode mode, uint32_t sender)
{
    const auto cores = [&](bool cubes, uint32_t firstBlock, uint32_t endBlock) {
        std::vector<uint32_t> found;
        for (uint32_t i = firstBlock * launch.CoresPerBlock(); i < endBlock * launch.CoresPerBlock(); i++) {
            if ((i % launch.CoresPerBlock() < launch.CubesPerBlock()) == cubes) found.push_back(i);
        }
        return found;
    };
    const CoreIdentity identity = launch.IdentityOf(sender);
    const bool cube = identity.kind == CoreKind::Cube;
    if (mode == Mode::AllOfKind) return {cores(cube, 0, launch.Blocks()), cores(cube, 0, launch.Blocks())};
    const bool toCubes = mode == Mode::CubeAndVectors ? !cube : cube;
    return {cores(cube, identity.block, identity.block + 1), cores(toCubes, identity.block, identity.block + 1)};
}

struct Channel {
    explicit Channel(Party members) : party(std::move(members)), rendezvous(party.senders.size()) {}

    Party party;
    Rendezvous rendezvous;
};

// One flag of one core.
struct Counter {
    Inbox inbox;
    uint64_t sets = 0;  // Of its own that come back to it
    uint64_t waits = 0;
    std::array<Moment, kCounterLimit> recentWaits;  // Wait n is at n % kCounterLimit
};

// Overflow is judged by order, not by what the host's threads happened to do, and is reported when the launch ends.
class Flags : public LaunchState {
public:
    void Set(const Launch& launch, Mode mode, uint32_t flag, const Moment& moment, const LaunchClock& finished)
    {
        const CoreIdentity identity = launch.IdentityOf(moment.core);
        const ChannelKey key{flag, mode, identity.kind, mode == Mode::AllOfKind ? 0 : identity.block};
        auto entry = channels_.find(key);
        if (entry == channels_.end()) entry = channels_.emplace(key, PartyOf(launch, mode, moment.core)).first;
        Channel& channel = entry->second;

        Signal signal{moment};
        Counter& own = counters_[{moment.core, flag}];
        if (mode != Mode::CubeAndVectors && own.sets++ >= own.waits) signal.backlog = own.sets - 1 - own.waits;
        const auto& senders = channel.party.senders;
        const auto sender = std::lower_bound(senders.begin(), senders.end(), moment.core) - senders.begin();
        const RoundPtr round = channel.rendezvous.Add(sender, signal, finished);
        if (!round) return;
        for (const uint32_t receiver : channel.party.receivers) Deliver(counters_[{receiver, flag}], flag, round);
    }

    bool Ready(uint32_t core, uint32_t flag) const
    {
        const auto counter = counters_.find({core, flag});
        return counter != counters_.end() && !counter->second.inbox.empty();
    }

    RoundPtr Take(uint32_t flag, const Moment& moment, const SharedClock& known)
    {
        Counter& counter = counters_[{moment.core, flag}];
        if (counter.inbox.size() > kCounterLimit && known) {
            const Round& excess = *counter.inbox[kCounterLimit];
            const auto earlier = [&](const Signal& signal) { return signal.moment.KnownTo(*known); };
            if (std::all_of(excess.signals.begin(), excess.signals.end(), earlier)) NoteOverflow(flag, excess, true);
        }
        counter.recentWaits[counter.waits++ % kCounterLimit] = moment;
        RoundPtr round = std::move(counter.inbox.front());
        counter.inbox.pop_front();
        return round;
    }

    // The cores whose set this core's wait lacks. With no set so far, the flag's mode is unknown.
    std::vector<uint32_t> Missing(const Launch& launch, uint32_t core, uint32_t flag) const
    {
        for (const auto& [key, channel] : channels_) {
            const auto& receivers = channel.party.receivers;
            if (std::get<0>(key) != flag || std::count(receivers.begin(), receivers.end(), core) == 0) continue;
            std::vector<uint32_t> missing = channel.rendezvous.Missing();
            for (uint32_t& sender : missing) sender = channel.party.senders[sender];
            return missing;
        }
        return flag < kUserFlags ? std::vector<uint32_t>() : PartyOf(launch, Mode::CubeAndVectors, core).receivers;
    }

    void OnLaunchEnd(LaunchResult& result) override
    {
        if (!check) return;
        if (result.complete) ReportLeftovers(result.findings);
        for (const auto& [flag, overflow] : overflows_) {
            const Severity severity = overflow.certain ? Severity::Error : Severity::Warning;
            Finding* finding = result.findings.Add("flag-misuse", severity, overflow.site);
            if (finding == nullptr) continue;
            finding
                ->Says(overflow.certain ? Text("cross-core flag ", flag, " is set more than 15 times before a wait, ",
                                               "and its counter holds at most 15")
                                        : Text("nothing keeps cross-core flag ", flag, " from being set more than 15 ",
                                               "times before a wait, and its counter holds at most 15"),
                       overflow.certain ? "the chip faults or hangs" : "overflows if the waiting core falls behind")
                .Help("wait at least once in every 15 sets, or have the waiting core answer on a second flag");
        }
    }

    bool check = true;

private:
    using ChannelKey = std::tuple<uint32_t, Mode, CoreKind, uint32_t>;  // Flag, mode, the senders' kind, block

    struct Overflow {
        Site site;
        bool certain;
    };

    void Deliver(Counter& counter, uint32_t flag, const RoundPtr& round)
    {
        const uint64_t number = counter.waits + counter.inbox.size();
        counter.inbox.push_back(round);
        if (number < kCounterLimit || flag >= kUserFlags) return;
        // There is room only after the wait for the round 15 before this one.
        if (counter.inbox.size() <= kCounterLimit &&
            counter.recentWaits[number % kCounterLimit].KnownTo(round->clock)) {
            return;
        }
        const auto farAhead = [](const Signal& signal) { return signal.backlog >= kCounterLimit; };
        NoteOverflow(flag, *round, std::all_of(round->signals.begin(), round->signals.end(), farAhead));
    }

    void NoteOverflow(uint32_t flag, const Round& round, bool certain)
    {
        const Overflow found{round.signals.front().moment.site, certain};
        Overflow& kept = overflows_.try_emplace(flag, found).first->second;
        if (certain != kept.certain ? certain : found.site.line < kept.site.line) kept = found;
    }

    void ReportLeftovers(Findings& findings)
    {
        const auto report = [&](uint32_t flag, const Round& round) {
            const auto sent = [](const Signal& signal) { return signal.moment.site.file != nullptr; };
            const Site site = std::find_if(round.signals.begin(), round.signals.end(), sent)->moment.site;
            if (Finding* finding = findings.Add("flag-misuse", Severity::Warning, site)) {
                finding->Says(Text("cross-core flag ", flag, " is set, but no wait takes this set"))
                    .Help(
                        "pair every CrossCoreSetFlag with a CrossCoreWaitFlag: a set that is left over may release "
                        "a wait of the next kernel");
            }
        };
        for (const auto& [key, counter] : counters_) {
            if (counter.inbox.size() > kCounterLimit) {
                NoteOverflow(key.second, *counter.inbox[kCounterLimit], true);
            } else if (!counter.inbox.empty()) {
                report(key.second, *counter.inbox.front());
            }
        }
        for (const auto& [key, channel] : channels_) {
            if (const Round* open = channel.rendezvous.Open()) report(std::get<0>(key), *open);
        }
    }

    std::map<ChannelKey, Channel> channels_;
    std::map<std::pair<uint32_t, uint32_t>, Counter> counters_;  // By core and flag
    std::map<uint32_t, Overflow> overflows_;                     // By flag
};

// Where this core last used SyncAll, and one of the ids that SyncAll reserves; and the ids that a library has taken.
struct ReservedUse : CoreState {
    Site syncAll = Site::None();
    Site byUser = Site::None();
    uint32_t libraryFlags = 0;
    const char* library = nullptr;
    Site librarySite = Site::None();

    void OnKernelEnd(Core& core) override
    {
        if (syncAll.file == nullptr || byUser.file == nullptr) return;
        if (Finding* finding = core.Report("flag-misuse", Severity::Warning, byUser, syncAll)) {
            finding->Says("this cross-core flag is among ids 11 to 14, which SyncAll uses too")
                .Also(syncAll, "either may release the other's wait")
                .Help("choose an id from 0 to 10");
        }
    }
};

void CheckLibraryFlags(Core& core, uint32_t flag, Site site)
{
    const auto& reserved = core.State<ReservedUse>();
    if (flag >= reserved.libraryFlags) return;
    if (Finding* finding = core.Report("flag-misuse", Severity::Warning, site, reserved.librarySite)) {
        finding
            ->Says(Text("cross-core flag ", flag, " is among ids 0 to ", reserved.libraryFlags - 1, ", which ",
                        reserved.library, " uses too"))
            .Also(reserved.librarySite, "either may release the other's wait")
            .Help(Text("choose an id from ", reserved.libraryFlags, " to 10"));
    }
}

void RequireMixKernel(Core& core, const char* api, Site site)
{
    const TaskType stated = core.launch().request().kernel->task;
    if (stated != TaskType::AivOnly && stated != TaskType::AicOnly) return;
    const bool vector = stated == TaskType::AivOnly;
    core.Fatal("deadlock", site)
        .Says(Text(api, " does not work in a ", vector ? "vector" : "cube",
                   "-only kernel, for which the chip leaves its cross-core scheduler off"))
        .Help(vector ? "declare the kernel `__mix__(0, 1)`, or use KERNEL_TYPE_MIX_AIV_1_0"
                     : "declare the kernel `__mix__(1, 0)`, or use KERNEL_TYPE_MIX_AIC_1_0");
    core.Stop();
}

uint32_t UserFlag(Core& core, const char* api, int64_t id, Site site)
{
    RequireMixKernel(core, api, site);
    const auto flag = static_cast<uint32_t>(id) % kUserFlags;
    if (flag != id) {
        if (Finding* finding = core.Report("bad-parameter", Severity::Warning, site)) {
            finding->Says(Text("flagId of ", api, " is ", id, ", which the chip cuts to ", flag))
                .Help("use an id from 0 to 15");
        }
    }
    if (flag >= kFirstSyncAllFlag && flag <= kLastSyncAllFlag) core.State<ReservedUse>().byUser = site;
    CheckLibraryFlags(core, flag, site);
    return flag;
}

void Set(Core& core, Mode mode, Pipe pipe, uint32_t flag, Site site)
{
    Launch& launch = core.launch();
    auto& flags = launch.State<Flags>();
    const Moment moment = Moment::Now(core, site);
    const LaunchClock finished = core.Release(pipe);
    launch.Update([&] {
        flags.check = core.settings().check;
        flags.Set(launch, mode, flag, moment, finished);
    });
}

void Wait(Core& core, uint32_t flag, Site site)
{
    Launch& launch = core.launch();
    auto& flags = launch.State<Flags>();
    const Moment moment = Moment::Now(core, site);
    const auto explain = [&](Finding& finding) {
        const std::string why = ExplainAbsence(finding, launch, flags.Missing(launch, moment.core, flag));
        if (flag < kUserFlags) {
            finding.Says(Text(core.Name(), " waits for cross-core flag ", flag, ", but ", why), "waits for ever");
            finding.Help(
                "every core of the flag's mode must call CrossCoreSetFlag once for each wait: all cores of "
                "one kind in mode 0, both vector cores in mode 1, the other side in mode 2");
        } else {
            finding.Says(Text(core.Name(), " waits in SyncAll, but ", why), "waits for ever");
            finding.Help("every core must call SyncAll equally often, even one that has no work: do not return early");
        }
    };
    launch.Await(core, site, [&] { return flags.Ready(moment.core, flag); }, explain);
    RoundPtr round;
    launch.Update([&] { round = flags.Take(flag, moment, core.Acquired()); });
    core.Acquire(round->clock);
}

}  // namespace

void ReserveFlags(Core& core, uint32_t count, const char* library, Site site)
{
    auto& reserved = core.State<ReservedUse>();
    reserved.libraryFlags = count;
    reserved.library = library;
    reserved.librarySite = site;
}

}  // namespace sync

namespace rt {

using sync::Mode;

void CrossCoreSet(uint32_t mode, Pipe pipe, int64_t id, Site site)
{
    Core& core = Core::Current(site);
    const char* api = "CrossCoreSetFlag";
    const uint32_t flag = sync::UserFlag(core, api, id, site);
    if (!core.InRange(mode, 0, 2, api, "modeId", site)) core.Stop();
    if (pipe == Pipe::S || pipe == Pipe::All || !core.Has(pipe)) {
        if (Finding* finding = core.Report("bad-parameter", Severity::Error, site)) {
            finding->Says(Text(api, " cannot be issued on pipe ", pipe, " of this core"))
                .Help(
                    "name the pipe whose work the other core needs: PIPE_MTE3 after a vector core's store, "
                    "PIPE_FIX after a cube core's");
        }
        pipe = Pipe::All;
    }
    if (static_cast<Mode>(mode) == Mode::AllOfKind) sync::RequireResident(core, api, site);
    sync::Set(core, static_cast<Mode>(mode), pipe, flag, site);
}

void CrossCoreWait(int64_t id, Site site)
{
    Core& core = Core::Current(site);
    sync::Wait(core, sync::UserFlag(core, "CrossCoreWaitFlag", id, site), site);
}

void SyncAllCores(bool vectorOnly, Site site)
{
    Core& core = Core::Current(site);
    const Launch& launch = core.launch();
    sync::RequireMixKernel(core, "SyncAll", site);
    sync::RequireResident(core, "SyncAll", site);
    if (!vectorOnly && (launch.CubesPerBlock() == 0 || launch.VectorsPerBlock() == 0)) {
        core.Fatal("deadlock", site)
            .Says("SyncAll<false> waits for both cube and vector cores, but this kernel runs on only one kind")
            .Help("in a vector kernel, call `SyncAll()`");
        core.Stop();
    }
    core.State<sync::ReservedUse>().syncAll = site;
    core.pipes.Barrier(Pipe::All, site);
    const auto set = [&](Mode mode, uint32_t flag) { sync::Set(core, mode, Pipe::All, flag, site); };
    if (core.Identity().kind != CoreKind::Cube) {
        set(vectorOnly ? Mode::AllOfKind : Mode::CubeAndVectors,
            vectorOnly ? sync::kVectorsMeet : sync::kVectorsArrive);
        sync::Wait(core, vectorOnly ? sync::kVectorsMeet : sync::kVectorsLeave, site);
    } else if (!vectorOnly) {
        sync::Wait(core, sync::kVectorsArrive, site);
        set(Mode::AllOfKind, sync::kCubesMeet);
        sync::Wait(core, sync::kCubesMeet, site);
        set(Mode::CubeAndVectors, sync::kVectorsLeave);
    }
}

}  // namespace rt
}  // namespace glasscore
