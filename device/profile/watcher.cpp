#include "profile/watcher.h"

#include <unordered_map>
#include <utility>

#include "machine/core.h"
#include "profile/dependencies.h"

namespace glasscore::profile {
namespace {

constexpr size_t kLaunchRoom = 16 << 20, kLeastRoom = 1 << 10;  // For each kind of schedule
constexpr size_t kMaxBuffers = 512;

void Note(BufferMap& buffers, const Buffer& buffer)
{
    if (buffer.kind != BufferKind::Whole && buffers.size() < kMaxBuffers)
        buffers.try_emplace({buffer.space, buffer.begin, buffer.end}, buffer);
}

// Drops what the kernel itself does not wait for: there the ranges overlapped, but the bytes did not.
Clock Confirmed(Clock clock, const Core& core, const Op& op)
{
    const Clock& before = core.pipes.Before(op.pipe);
    for (size_t index = 0; index < kPipeCount; index++) {
        const auto pipe = static_cast<Pipe>(index);
        const bool interlocked = (op.interlocks & PipeBit(pipe)) != 0;
        if (pipe == op.pipe && (interlocked || pipe == Pipe::S)) clock[pipe] = 0;
        if (!interlocked) clock[pipe] = std::min(clock[pipe], before[pipe]);
    }
    return clock;
}

class Watcher final : public CoreObserver {
public:
    explicit Watcher(Facts& facts) : facts_(facts) {}

    bool WantsSyncEvents() const override { return true; }

    void OnStart(Core& core) override
    {
        CoreSchedules& schedules = facts_.schedules[core.Index()];
        const size_t room = std::max(kLaunchRoom / facts_.schedules.size(), kLeastRoom);
        withoutSpareBarriers_.Start(schedules.withoutSpareBarriers, room);
        byData_.Start(schedules.byData, room);
        doubleBuffered_.Start(schedules.doubleBuffered, room);
        scalarWaitsForVector_ = core.AutoSyncs() && core.settings().values.Number("cost.scalar_waits_for_vector") != 0;
        history_.Reset();
        audit_.Reset();
        calls_.clear();
        reach_ = {};
    }

    void OnSync(Core& /*core*/, const SyncEvent& event) override { audit_.OnSync(event); }
    void OnRelease(Core& /*core*/, const Clock& /*finished*/) override { audit_.KeepLatestBarriers(); }
    void OnAcquire(Core& /*core*/, const LaunchClock& /*released*/) override { audit_.KeepLatestBarriers(); }
    void OnCacheFlush(Core& /*core*/, ByteRange /*range*/, Site /*site*/) override { audit_.KeepLatestBarriers(); }

    void OnOp(Core& core, const Op& op) override
    {
        CallState& call = calls_[op.call];
        Measure(op, call.facts);
        const Dependencies found = history_.Add(op);
        Clock producers = Confirmed(found.producers, core, op);
        const Clock occupants = Confirmed(found.occupants, core, op);
        if (op.pipe == Pipe::S && op.operandCount != 0 && !op.operands[0].global && scalarWaitsForVector_)
            producers[Pipe::V] = static_cast<int32_t>(core.pipes.Issued(Pipe::V));

        Clock needs = producers;
        needs.Join(occupants);
        const Clock lean = audit_.OnOp(op, needs, core.AutoSyncs());
        withoutSpareBarriers_.HoldScalar(audit_.BeforeScalar());
        withoutSpareBarriers_.Add(op, lean);
        byData_.Add(op, needs);
        producers.Join(WithTwinBuffer(op, occupants, call));
        doubleBuffered_.Add(op, producers);
    }

    void OnEnd(Core& core) override
    {
        const std::lock_guard lock(facts_.mutex);
        const bool first = core.Identity().block == 0;
        for (const auto& [id, call] : calls_) {
            CallFacts& all = facts_.calls[id];
            all.scalarAccesses = std::max(all.scalarAccesses, call.facts.scalarAccesses);
            all.fillsBuffer |= call.facts.fillsBuffer;
            if (!first || call.refills <= call.moves) continue;
            facts_.refills.push_back(id);
            Note(facts_.singleBuffers, core.buffers[call.buffer]);
        }
        for (const auto& [key, use] : audit_.Uses())
            facts_.barriers.try_emplace(key, use).first->second.needed |= use.needed;
        for (size_t space = 0; space < kSpaceCount; space++)
            facts_.reach[space] = std::max(facts_.reach[space], reach_[space]);
        for (uint16_t id = 1; first && core.buffers.Knows(id); id++) Note(facts_.buffers, core.buffers[id]);
    }

private:
    struct CallState {
        CallFacts facts;
        uint64_t destination = ~0ULL;
        Clock occupants;       // Of the destination, when the call last wrote it
        uint64_t refills = 0;  // Writes to the same place as before, which had to wait for another pipe
        uint64_t moves = 0;    // Writes to another place than before
        uint16_t buffer = 0;
    };

    void Measure(const Op& op, CallFacts& facts)
    {
        if (op.pipe == Pipe::S && op.operandCount != 0) facts.scalarAccesses += op.repeats;
        for (const Operand& operand : op) {
            if (operand.global || operand.region.bytes == 0) continue;
            uint64_t& reach = reach_[static_cast<size_t>(operand.space)];
            reach = std::max(reach, operand.end);
            facts.fillsBuffer |= 2 * operand.region.bytes > operand.valid.Bytes();
        }
    }

    // With two buffers in turn, a call that always writes one place would wait only for what it waited for last time.
    static Clock WithTwinBuffer(const Op& op, const Clock& occupants, CallState& call)
    {
        const Operand& destination = op.operands[0];
        if (op.pipe == Pipe::S || op.operandCount == 0 || destination.global || op.continues) return occupants;
        Clock earlier = std::exchange(call.occupants, occupants);
        const uint64_t previous = std::exchange(call.destination, destination.region.address);
        if (previous != call.destination) {
            call.moves += previous != ~0ULL ? 1 : 0;
            return occupants;
        }
        if (op.pipe == Pipe::V) earlier[Pipe::V] = occupants[Pipe::V];
        for (size_t index = 1; index < kPipeCount; index++) {
            if (static_cast<Pipe>(index) == op.pipe || occupants.ticks[index] <= earlier.ticks[index]) continue;
            call.refills++;
            call.buffer = destination.local.buffer;
            break;
        }
        return earlier;
    }

    Facts& facts_;
    bool scalarWaitsForVector_ = false;
    AccessHistory history_;
    BarrierAudit audit_;
    std::unordered_map<uint32_t, CallState> calls_;
    std::array<uint64_t, kSpaceCount> reach_{};
    ScheduleWriter withoutSpareBarriers_;
    ScheduleWriter byData_;
    ScheduleWriter doubleBuffered_;
};

class LaunchWatcher final : public LaunchObserver {
public:
    explicit LaunchWatcher(Launch& launch) : facts_(launch.State<Facts>()) { facts_.schedules.resize(launch.Cores()); }

    std::unique_ptr<CoreObserver> WatchCore() override { return std::make_unique<Watcher>(facts_); }

private:
    Facts& facts_;
};

}  // namespace

std::unique_ptr<LaunchObserver> WatchForProfile(Launch& launch) { return std::make_unique<LaunchWatcher>(launch); }

}  // namespace glasscore::profile
