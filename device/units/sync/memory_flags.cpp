// Synchronisation through a workspace in GM. The library's own accesses to it are not shown to the checks, since they
// race by design: the workspace is checked for its size and its zeros, and the order is modelled directly.
#include <algorithm>
#include <map>
#include <tuple>

#include "glasscore/abi/sync.h"
#include "units/sync/rendezvous.h"

namespace glasscore {
namespace sync {
namespace {

enum class Use : uint8_t { Barrier, BlockSignal, Turn, Group };

// Names a channel, and says how many cores send and receive on it.
struct Route {
    Use use;
    uint64_t address;
    int64_t block;
    int64_t id;
    uint32_t senders;
    uint32_t receivers;

    bool operator<(const Route& other) const
    {
        return std::tie(use, address, block, id, senders, receivers) <
               std::tie(other.use, other.address, other.block, other.id, other.senders, other.receivers);
    }
};

struct Channel {
    explicit Channel(const Route& route) : rendezvous(route.senders), inboxes(route.receivers) {}

    Rendezvous rendezvous;
    std::vector<Inbox> inboxes;
};

struct Channels : LaunchState {
    Channel& operator[](const Route& route) { return byRoute.try_emplace(route, route).first->second; }

    std::map<Route, Channel> byRoute;
};

struct Turns : CoreState {
    bool initialised = false;
};

// One call of a vector core.
class MemorySync {
public:
    MemorySync(const char* api, Site site) : core(Core::Current(site)), launch_(core.launch()), api_(api), site_(site)
    {
    }

    // Cube cores skip these calls.
    bool Begin() const
    {
        if (!core.Has(Pipe::V)) return false;
        RequireResident(core, api_, site_);
        core.pipes.Barrier(Pipe::All, site_);
        return true;
    }

    uint32_t Vectors() const { return launch_.Blocks() * launch_.VectorsPerBlock(); }
    uint32_t Self() const { return core.Identity().block * launch_.VectorsPerBlock() + core.Identity().subBlock; }
    uint32_t CoreOf(uint32_t vector) const
    {
        const uint32_t block = vector / launch_.VectorsPerBlock();
        return block * launch_.CoresPerBlock() + launch_.CubesPerBlock() + vector % launch_.VectorsPerBlock();
    }

    void Require(int64_t value, int64_t least, int64_t most, const char* parameter) const
    {
        if (!core.InRange(value, least, most, api_, parameter, site_)) core.Stop();
    }

    // The library overwrites the UB workspace.
    void Stage(Local staging, uint64_t bytes) const
    {
        Op op(api_, Pipe::V, site_);
        op.Add("ubWorkspace", Access::Write, staging, Region::Run(staging.address, bytes)).role = Role::Scratch;
        op.compute = [](const Op& /*op*/, const Packed& /*data*/) {};
        op.taint = TaintAll;
        core.Issue(op);
        core.pipes.Barrier(Pipe::All, site_);
    }

    // The workspace's bytes, or null if it is too small.
    const uint8_t* Workspace(const Global& flags, uint64_t bytes) const
    {
        const Allocation* allocation = launch_.AllocationAt(reinterpret_cast<uint64_t>(flags.base));
        const uint64_t offset = allocation != nullptr ? AddressOf(flags) - allocation->address : 0;
        const uint64_t room = allocation != nullptr && offset <= allocation->bytes ? allocation->bytes - offset : 0;
        if (allocation != nullptr && bytes <= room) return allocation->host + offset;
        if (Finding* finding = core.Report("gm-out-of-bounds", Severity::Error, site_)) {
            finding->Says(Text(api_, " needs a GM workspace of ", bytes, " bytes, but this one has ", room))
                .Help("each core's flag takes a block of its own: allocate that much, and fill it with zeros");
        }
        return nullptr;
    }

    void RequireZeros(const uint8_t* workspace, uint64_t begin, uint64_t end) const
    {
        if (workspace == nullptr) return;
        for (uint64_t at = begin; at < end; at += kBlockBytes) {
            if (std::all_of(workspace + at, workspace + at + sizeof(int32_t), [](uint8_t byte) { return byte == 0; })) {
                continue;
            }
            if (Finding* finding = core.Report("flag-misuse", Severity::Error, site_)) {
                finding->Says(Text("the GM workspace of ", api_, " is not zero at byte ", at), "may pass too early")
                    .Help("fill it with zeros first, on the host (aclrtMemset) or on every core");
            }
            return;
        }
    }

    void Send(const Route& route, uint32_t sender) const
    {
        auto& channels = launch_.State<Channels>();
        const Signal signal{Moment::Now(core, site_)};
        const LaunchClock finished = core.Release(Pipe::All);
        launch_.Update([&] {
            Channel& channel = channels[route];
            const RoundPtr round = channel.rendezvous.Add(sender, signal, finished);
            if (!round) return;
            for (Inbox& inbox : channel.inboxes) inbox.push_back(round);
        });
    }

    // Sender n is vector core firstSender + n, where that is known.
    void Receive(const Route& route, uint32_t receiver, int64_t firstSender, const char* help) const
    {
        auto& channels = launch_.State<Channels>();
        Channel* channel = nullptr;
        launch_.Update([&] { channel = &channels[route]; });
        Inbox& inbox = channel->inboxes[receiver];
        const auto explain = [&](Finding& finding) {
            std::vector<uint32_t> missing = channel->rendezvous.Missing();
            finding.Help(help);
            std::string why = Text("index ", missing.front(), " never arrives");
            if (firstSender >= 0) {
                for (uint32_t& sender : missing) sender = CoreOf(firstSender + sender);
                why = ExplainAbsence(finding, launch_, missing);
            }
            finding.Says(Text(core.Name(), " waits in ", api_, ", but ", why), "waits for ever");
        };
        launch_.Await(core, site_, [&] { return !inbox.empty(); }, explain);
        RoundPtr round;
        launch_.Update([&] {
            round = inbox.front();
            inbox.pop_front();
        });
        core.Acquire(round->clock);
    }

    Core& core;

private:
    Launch& launch_;
    const char* api_;
    Site site_;
};

Route RouteOf(const rt::Group& group)
{
    return {Use::Group, reinterpret_cast<uint64_t>(group.workspace), 0, 0, group.arrivals, group.waiters};
}

bool BeginGroup(const MemorySync& call, const rt::Group& group)
{
    if (!call.Begin()) return false;
    call.Require(group.arrivals, 1, call.Vectors(), "arriveSizeIn");
    call.Require(group.waiters, 1, call.Vectors(), "waitSizeIn");
    return true;
}

}  // namespace
}  // namespace sync

namespace rt {

using sync::MemorySync;
using sync::Route;
using sync::Use;

void SyncThroughMemory(const Global& flags, Local staging, int64_t cores, Site site)
{
    const MemorySync call("SyncAll", site);
    if (!call.Begin()) return;
    call.Require(cores, 0, call.Vectors(), "usedCores");
    const uint32_t count = cores == 0 ? call.Vectors() : static_cast<uint32_t>(cores);
    // A core beyond those that are counted waits for them, but nobody waits for it.
    const Route route{Use::Barrier, AddressOf(flags), 0, 0, count, call.Vectors()};
    const uint64_t bytes = uint64_t{count} * kBlockBytes;
    call.Stage(staging, bytes);
    if (call.Self() < count) call.Send(route, call.Self());
    call.Receive(route, call.Self(), 0, "each of the `usedCores` cores must call SyncAll equally often");
    call.RequireZeros(call.Workspace(flags, bytes), 0, bytes);
}

void SignalBlock(bool set, bool vectorsOnly, const Global& flags, Local staging, int64_t block, int64_t id, Site site)
{
    const MemorySync call(set ? "IBSet" : "IBWait", site);
    if (!call.Begin()) return;
    call.Require(block, 0, call.Vectors() - 1, "blockIdx");
    call.Require(id, 0, INT32_MAX, "eventID");
    const int64_t slotsOfEvent = int64_t{call.core.Identity().blocks} * (vectorsOnly ? 1 : 2);
    const uint64_t offset = (id * slotsOfEvent + block) * kBlockBytes;
    const uint8_t* workspace = call.Workspace(flags, offset + kBlockBytes);
    const Route route{Use::BlockSignal, AddressOf(flags) + offset, block, id, 1, 1};
    call.Stage(staging, kBlockBytes);
    if (set) return call.Send(route, 0);
    call.Receive(route, 0, block,
                 "each IBWait takes one IBSet with the same isAIVOnly, workspace, blockIdx and eventID");
    call.RequireZeros(workspace, offset, offset + kBlockBytes);
}

void TakeTurns(TurnStep step, const Global& flags, Local staging, Site site)
{
    constexpr const char* kNames[] = {"InitDetermineComputeWorkspace", "WaitPreBlock", "NotifyNextBlock"};
    const char* api = kNames[static_cast<size_t>(step)];
    const MemorySync call(api, site);
    if (!call.Begin()) return;
    const uint64_t bytes = uint64_t{call.core.Identity().blocks} * kBlockBytes;
    call.Workspace(flags, bytes);
    call.Stage(staging, bytes + kBlockBytes);
    bool& initialised = call.core.State<sync::Turns>().initialised;
    initialised = initialised || step == TurnStep::Init;
    if (!initialised) {
        if (Finding* finding = call.core.Report("flag-misuse", Severity::Error, site)) {
            finding->Says(Text(api, " uses a workspace that has not been initialised"))
                .Help("call `InitDetermineComputeWorkspace` first, on every core");
        }
    }
    const uint32_t self = call.Self();
    if (step == TurnStep::Notify && self + 1 < call.Vectors())
        call.Send({Use::Turn, AddressOf(flags), self, 0, 1, 1}, 0);
    if (step == TurnStep::Wait && self != 0) {
        call.Receive({Use::Turn, AddressOf(flags), self - 1, 0, 1, 1}, 0, self - 1,
                     "every core must call NotifyNextBlock once for each WaitPreBlock");
    }
}

void GroupArrive(const Group& group, uint32_t index, Site site)
{
    const MemorySync call("GroupBarrier::Arrive", site);
    if (!sync::BeginGroup(call, group)) return;
    call.Require(index, 0, group.arrivals - 1, "arriveIndex");
    call.Send(sync::RouteOf(group), index);
}

void GroupWait(const Group& group, uint32_t index, Site site)
{
    const MemorySync call("GroupBarrier::Wait", site);
    if (!sync::BeginGroup(call, group)) return;
    call.Require(index, 0, group.waiters - 1, "waitIndex");
    call.Receive(sync::RouteOf(group), index, -1, "call Arrive once with each index below arriveSizeIn for each Wait");
    const uint64_t bytes = uint64_t{std::max(group.arrivals, group.waiters)} * kGroupMessageBytes;
    call.RequireZeros(call.Workspace({group.workspace, group.workspace}, bytes), 0, bytes);
}

}  // namespace rt
}  // namespace glasscore
