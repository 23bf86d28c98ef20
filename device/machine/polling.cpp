#include "machine/polling.h"

#include <cstring>
#include <utility>

#include "machine/core.h"
#include "machine/executor.h"
#include "machine/launch.h"
#include "machine/scheduler.h"

namespace glasscore {
namespace {

// A line that stores to more addresses than this is storing data. Only the first cores of a launch run together.
constexpr size_t kMaxFlagsPerCall = 64;
constexpr uint32_t kMaxSignallingCores = 256;
constexpr uint32_t kLongestLoop = 256;

ByteRange SpanOf(const Operand& operand) { return {operand.region.address, operand.end}; }

}  // namespace

void Polling::Reset()
{
    Forget();
    polls_.clear();
    flagsByCall_.clear();
}

[[gnu::always_inline]] inline void Polling::Step(const Op& op, uint64_t address)
{
    const uint64_t key = address ^ static_cast<uint64_t>(op.call) << 48;
    Loop& loop = loop_;
    loop.polled &= loop.rounds != 0;
    loop.steps++;
    loop.trail = (loop.trail + key) * 0x9E3779B97F4A7C15U;
    if (key == loop.anchor) {
        // A loop that waits must look at what it loads.
        const bool again = loop.trail == loop.lastTrail && (op.pipe == Pipe::S || loop.looked);
        loop.rounds = again ? loop.rounds + 1 : 0;
        loop.flushes = loop.flushed;
        loop.lastTrail = loop.trail;
        loop.period = loop.steps;
        loop.trail = loop.steps = 0;
        loop.flushed = loop.looked = false;
        // An access that recurs among changing ones must not stay the anchor for ever.
        if (!again && ++loop.misses > 2) loop.anchor = 0;
        return;
    }
    if (loop.steps >= loop.period) loop.rounds = 0;
    if (loop.steps <= loop.patience) return;
    const uint32_t patience = loop.patience < kLongestLoop ? 2 * loop.patience + 1 : 1;
    loop = {key, 0, patience};
}

[[gnu::noinline]] bool Polling::WillStore(const Op& op, const Operand& operand)
{
    Step(op, operand.region.address);
    Launch& launch = core_.launch();
    if (launch.Cores() == 1 || launch.ResidentBlocks() == 1 || core_.Index() >= kMaxSignallingCores) return false;
    if (!operand.region.Contiguous() || operand.region.bytes > FlagBoard::kMaxFlagBytes) return false;
    if (op.continues) return false;  // The tail of a larger store is data, and has no tick of its own
    std::vector<uint64_t>& flags = flagsByCall_[op.call];
    if (flags.size() > kMaxFlagsPerCall) return false;
    if (std::find(flags.begin(), flags.end(), operand.region.address) == flags.end())
        flags.push_back(operand.region.address);

    core_.scalars.Commit();
    const uint32_t tick = core_.pipes.Issued(op.pipe) + 1;
    FlagBoard::Store store{
        core_.Index(),    op.pipe, tick, tick, static_cast<uint32_t>(operand.region.bytes), core_.pipes.After(op.pipe),
        core_.Acquired(), {}};
    store.finished[Pipe::S] = static_cast<int32_t>(core_.pipes.Issued(Pipe::S));
    store.finished[op.pipe] = static_cast<int32_t>(tick);
    Pack(operand, store.before.data());
    core_.Announce(store.finished);
    launch.flags.Post(operand.allocation, operand.region.address, std::move(store));
    return true;
}

bool Polling::WillRead(const Op& op, const Operand& operand, bool certain)
{
    Step(op, operand.region.address);
    throughCache_ = false;
    return (certain || loop_.rounds != 0 || !polls_.empty()) && Polls(op, certain);
}

[[gnu::noinline]] bool Polling::Polls(const Op& op, bool certain)
{
    const bool spinning = loop_.rounds != 0;
    const bool known = std::find(polls_.begin(), polls_.end(), op.call) != polls_.end();
    throughCache_ = spinning && op.pipe == Pipe::S && !op.uncached && !loop_.flushes;
    if (!spinning && !certain) return known;
    if (!known) {
        polls_.push_back(op.call);
        core_.launch().flags.AddPoll(op.call);
    }
    if (spinning && loop_.steps == 0) {
        core_.scalars.Commit();
        core_.launch().scheduler().Poll(op.site, loop_.rounds == 1);
    }
    return true;
}

bool Polling::Follows(const FlagBoard::Store& store) const
{
    return store.core == core_.Index() || core_.Acquired()->Covers(store.core, store.pipe, store.lastTick);
}

[[gnu::noinline]] void Polling::Polled(ByteRange range, Site site)
{
    LaunchClock released;
    core_.launch().flags.ForEach(range, [&](uint64_t address, const std::vector<FlagBoard::Store>& stores) {
        for (const FlagBoard::Store& store : stores) {
            if (!range.Overlaps({address, address + store.bytes}) || Follows(store)) continue;
            released.Join(store.acquired->With(store.core, store.finished));
        }
        return true;
    });
    if (loop_.rounds != 0) core_.NotePoll(std::exchange(loop_.polled, true), !released.Empty());
    if (released.Empty()) return;
    core_.Acquire(released);
    if (!throughCache_) return;
    if (Finding* finding = core_.Report("scalar-cache", Severity::Error, site)) {
        finding
            ->Says("this loop waits for another core's store, but reads the same cached line each time",
                   "may never see the new value")
            .Help(
                "call `DataCacheCleanAndInvalid` on the flag inside the loop, or read it with `ReadGmByPassDCache`; "
                "if the loop is not meant to wait, put `SyncAll()` before it");
    }
}

bool Polling::MakeStale(const Operand& operand, uint8_t* values)
{
    return core_.launch().flags.Version(operand.allocation) != 0 && operand.region.Contiguous() &&
           UndoUnordered(SpanOf(operand), values);
}

[[gnu::noinline]] bool Polling::UndoUnordered(ByteRange range, uint8_t* values) const
{
    bool stale = false;
    core_.launch().flags.ForEach(range, [&](uint64_t address, const std::vector<FlagBoard::Store>& stores) {
        // A store that this core knows of hides all before it.
        uint64_t known = 0;
        for (const FlagBoard::Store& store : stores) known = Follows(store) ? std::max(known, store.last) : known;
        const FlagBoard::Store* oldest = nullptr;
        for (const FlagBoard::Store& store : stores) {
            if (!Follows(store) && store.last > known && (oldest == nullptr || store.first < oldest->first))
                oldest = &store;
        }
        const ByteRange part = oldest != nullptr ? range.Within({address, address + oldest->bytes}) : ByteRange{};
        if (part.Empty()) return true;
        std::memcpy(values + (part.begin - range.begin), &oldest->before[part.begin - address], part.Bytes());
        return stale = true;
    });
    return stale;
}

[[gnu::flatten]] void Polling::Issue(Op& op, const Operand& operand)
{
    if (operand.Writes()) {
        // So that the flag is posted when it is stored, and not while the core waits for its turn.
        if (NeedsTurn(op)) core_.launch().scheduler().TakeTurn(op.site);
        WillStore(op, operand);
        Execute(core_, op);
        return core_.Observe(op);
    }
    const bool polls = WillRead(op, operand, false);
    Execute(core_, op);
    const Operand& target = op.operands[0];
    const bool plainLoad = !target.global && target.region.Contiguous() && target.region.bytes >= operand.region.bytes;
    if (!polls && plainLoad && op.compute == nullptr) MakeStale(operand, target.host + target.region.address);
    core_.Observe(op);
    if (polls) Polled(SpanOf(operand), op.site);
}

}  // namespace glasscore
