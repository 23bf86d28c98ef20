#include "timing/recorder.h"

#include <utility>

#include "machine/core.h"

namespace glasscore::timing {
namespace {

constexpr size_t kLaunchRoom = 32 << 20, kLeastRoom = 2 << 10;

struct CurrentRecorder : CoreState {
    Recorder* recorder = nullptr;
};

uint64_t Mix(uint64_t hash, uint64_t value) { return ((hash << 29 | hash >> 35) + value) * 0x9E3779B97F4A7C15U; }

Recorder::Ticks Shortened(const Clock& clock)
{
    using Whole = uint32_t __attribute__((vector_size(sizeof(Clock)), aligned(alignof(Clock))));
    return __builtin_convertvector(*reinterpret_cast<const Whole*>(&clock), Recorder::Ticks);
}

// Ops with the same signature have the same Shape.
[[gnu::always_inline]] inline uint64_t SignatureOf(const Op& op, const Costs& costs, const Operand*& global)
{
    // Only the bank group and the set of banks matter in UB, and then whether two operands are the same.
    const uint32_t bankBits = (costs.bankGroups - 1) * kBlockBytes | -costs.bankSetBytes;
    uint64_t hash =
        Mix(op.call, uint64_t{op.repeats} << 32 | static_cast<uint64_t>(op.pipe) << 1 | uint64_t{op.continues});
    uint64_t previous = ~0ULL;
    for (const Operand& operand : op) {
        const Region& region = operand.region;
        hash = Mix(hash,
                   region.bytes << 8 | static_cast<uint64_t>(operand.type) << 4 | static_cast<uint64_t>(operand.space));
        if (operand.global) {
            global = &operand;
            hash = Mix(hash, reinterpret_cast<uint64_t>(operand.allocation) + static_cast<uint64_t>(operand.hint));
            if (region.rank != 0) hash = Mix(Mix(hash, region.run), operand.end - region.address);
        } else if (op.pipe == Pipe::V) {
            hash = Mix(hash, (region.address & bankBits) + (region.address == previous ? 1 : 0) +
                                 (uint64_t{operand.blockStride} << 32) + (uint64_t{operand.repeatStride} << 48));
            previous = region.address;
        }
    }
    return hash;
}

// Whether a round of a loop issued more than it takes to load flags and sum them.
bool DoesWork(Recorder::Ticks issued)
{
    constexpr uint16_t kVectorOpsOnFlags = 4;
    const auto on = [&](Pipe pipe) { return issued[static_cast<size_t>(pipe)]; };
    return on(Pipe::V) > kVectorOpsOnFlags || (on(Pipe::M) | on(Pipe::MTE1) | on(Pipe::MTE3) | on(Pipe::FIX)) != 0;
}

Lags WithWaitForLatest(Lags lags, Pipe pipe)
{
    const uint32_t shift = 8 * static_cast<uint32_t>(pipe);
    return (lags & ~(Lags{0xFF} << shift)) | Lags{1} << shift;
}

}  // namespace

Recorder::Recorder(const Costs& costs, LaunchLogs& logs)
    : costs_(costs), logs_(logs), room_(std::max(kLaunchRoom / logs.cores.size(), kLeastRoom)), pricer_(costs)
{
}

Recorder& Recorder::Of(Core& core) { return *core.State<CurrentRecorder>().recorder; }

void Recorder::OnStart(Core& core)
{
    core.State<CurrentRecorder>().recorder = this;
    log_ = &logs_.cores[core.Index()];
    full_ = false;
    guessesInterlocks_ = core.settings().timingOnly && !core.Has(Pipe::V);
    queueCalls_ = flagCalls_ = 0;
    scalarWaits_ = core.pipes.ScalarWaits();
    ticks_ = Ticks{};
    seen_.fill(Ticks{});
    slots_.assign(32, {});
    offsets_.clear();
    cachedLines_.clear();
    polls_ = {};
    alone_.reset();
    writer_.Start(*log_);
}

inline Recorder::Slot& Recorder::SlotOf(uint64_t signature)
{
    const size_t mask = slots_.size() - 1;
    size_t index = signature >> 40 & mask;
    while (slots_[index].signature != signature && slots_[index].signature != 0) index = (index + 1) & mask;
    return slots_[index];
}

Recorder::Slot& Recorder::AddShape(uint64_t signature, const Shape& shape)
{
    if (2 * log_->shapes.size() >= slots_.size()) {
        std::vector<Slot> old(2 * slots_.size());
        old.swap(slots_);
        for (const Slot& slot : old) {
            if (slot.signature != 0) SlotOf(slot.signature) = slot;
        }
    }
    log_->shapes.push_back(shape);
    offsets_.push_back(0);
    return SlotOf(signature) = {signature, static_cast<uint32_t>(log_->shapes.size() - 1)};
}

[[gnu::always_inline]] inline Lags Recorder::NewLags(const Core& core, Pipe pipe)
{
    // Sixteen bits of each tick tell what is new and recent, and fit one register.
    Ticks& seen = seen_[static_cast<size_t>(pipe)];
    const Ticks now = Shortened(core.pipes.Before(pipe)), lag = ticks_ - now;
    const auto lags = (lag + 1) & (now != seen) & (lag < kMaxLag);
    seen = now;
    // The scalar unit issues everything, so no pipe has to wait for it.
    constexpr Lags kRealPipes = 0x00FFFFFFFFFFFF00;
    using Bytes = uint8_t __attribute__((vector_size(sizeof(Lags))));
    return reinterpret_cast<Lags>(__builtin_convertvector(lags, Bytes)) & kRealPipes;
}

[[gnu::always_inline]] inline void Recorder::Add(Core& core, uint32_t shape, Lags lags, int64_t advance)
{
    const auto since = [](uint32_t count, uint32_t& last) {
        const auto calls = static_cast<uint16_t>(std::min<uint32_t>(count - last, UINT16_MAX));
        last += calls;
        return calls;
    };
    const Step step{shape, since(core.bookkeeping.queueCalls, queueCalls_),
                    since(core.bookkeeping.flagCalls, flagCalls_), lags, advance};
    if (!writer_.Repeat(step)) AddNew(step.shape, step.queueCalls, step.flagCalls, lags, advance);
}

// Takes a step in parts, so that its caller can keep them in registers and end with a jump.
[[gnu::noinline]] void Recorder::AddNew(uint32_t shape, uint16_t queueCalls, uint16_t flagCalls, Lags lags,
                                        int64_t advance)
{
    writer_.AddNew({shape, queueCalls, flagCalls, lags, advance});
    full_ = log_->Bytes() > room_;
}

void Recorder::AddEvent(Core& core, Kind kind, Lags lags)
{
    const auto signature = static_cast<uint64_t>(kind);
    const Slot* slot = &SlotOf(signature);
    if (slot->signature == 0) slot = &AddShape(signature, {kind});
    Add(core, slot->shape, lags, 0);
}

inline void Recorder::NoteScalarWait(Core& core)
{
    if (core.pipes.ScalarWaits() == scalarWaits_) return;
    scalarWaits_ = core.pipes.ScalarWaits();
    if (const Lags lags = NewLags(core, Pipe::S)) AddEvent(core, Kind::Wait, lags);
}

uint32_t Recorder::FetchLines(const Op& op)
{
    const Operand& operand = op.operands[0];
    if (op.uncached) return op.repeats;
    cachedLines_.resize(kCacheLines);
    // Lines are counted from the allocation's start, and the table by its size, since host addresses vary.
    const uint64_t start = operand.valid.begin, skew = operand.valid.Bytes() / kCacheLineBytes * 197;
    uint32_t fetched = 0;
    operand.region.ForEachRun([&](uint64_t at, uint64_t bytes) {
        for (uint64_t line = (at - start) / kCacheLineBytes; line * kCacheLineBytes < at - start + bytes; line++) {
            const uint64_t tag = start + line * kCacheLineBytes;
            // Several ways, so that arrays of one size do not drive each other out.
            uint64_t* const set = &cachedLines_[(line + skew) * kWays % kCacheLines];
            if (std::find(set, set + kWays, tag) != set + kWays) continue;
            std::copy_backward(set, set + kWays - 1, set + kWays);
            set[0] = tag;
            fetched++;
        }
    });
    return fetched;
}

inline Recorder::Known Recorder::Classify(const Op& op)
{
    const Operand* global = nullptr;
    uint64_t signature = SignatureOf(op, costs_, global);
    uint32_t fetched = 0;
    if (op.pipe == Pipe::S && global != nullptr) signature = Mix(signature, fetched = FetchLines(op));
    signature |= 1ULL << 63;  // Neither an empty slot nor an event
    const Slot* slot = &SlotOf(signature);
    if (__builtin_expect(slot->signature == 0, 0)) slot = &AddShape(signature, pricer_.ShapeOf(op, fetched));
    return {op.serial, slot->shape, global};
}

// Adds the waits that the pipes' clocks do not show.
inline Lags Recorder::ImpliedLags(const Core& core, const Op& op, Lags lags) const
{
    const bool localScalar = op.pipe == Pipe::S && op.operandCount != 0 && !op.operands[0].global;
    if (localScalar && core.AutoSyncs() && costs_.scalarWaitsForVector) lags = WithWaitForLatest(lags, Pipe::V);
    for (uint32_t left = guessesInterlocks_ ? op.interlocks & ~PipeBit(op.pipe) : 0; left != 0; left &= left - 1)
        lags = WithWaitForLatest(lags, static_cast<Pipe>(__builtin_ctz(left)));
    return lags;
}

[[gnu::always_inline]] inline void Recorder::AddOp(Core& core, const Op& op, const Known& known, Lags lags)
{
    constexpr Ticks kPipes{0, 1, 2, 3, 4, 5, 6, 7};
    ticks_ = kPipes == static_cast<uint16_t>(op.pipe) ? Ticks{} + static_cast<uint16_t>(op.tick) : ticks_;
    int64_t advance = 0;
    if (const Operand* const global = known.global) {
        const uint64_t offset = global->strays ? 0 : global->region.address - global->valid.begin;
        advance = static_cast<int64_t>(offset - std::exchange(offsets_[known.shape], offset));
    }
    Add(core, known.shape, lags, advance);
}

[[gnu::noinline]] void Recorder::OnNewOp(Core& core, const Op& op)
{
    if (full_) return static_cast<void>(log_->dropped++);
    if (op.pipe != Pipe::S) NoteScalarWait(core);
    const Known known = Classify(op);
    if (op.serial != 0 && op.pipe != Pipe::S && op.interlocks == 0) recurring_[op.serial % recurring_.size()] = known;
    AddOp(core, op, known, ImpliedLags(core, op, NewLags(core, op.pipe)));
}

void Recorder::OnOp(Core& core, const Op& op)
{
    const Known& known = recurring_[op.serial % recurring_.size()];
    if (op.serial == 0 || known.serial != op.serial || full_ || core.pipes.ScalarWaits() != scalarWaits_)
        return OnNewOp(core, op);
    AddOp(core, op, known, NewLags(core, op.pipe));
}

void Recorder::OnRelease(Core& core, const Clock& finished)
{
    if (full_) return;
    NoteScalarWait(core);
    log_->releases.push_back(finished);
    AddEvent(core, Kind::Release, 0);
    full_ = log_->Bytes() > room_;
}

void Recorder::OnAcquire(Core& core, const LaunchClock& released)
{
    if (full_) return;
    NoteScalarWait(core);
    released.ForEach([&](uint32_t other, const Clock& clock) {
        const Clock known = core.Acquired()->Of(other);
        for (size_t index = 0; index < kPipeCount && other != core.Index(); index++) {
            const auto pipe = static_cast<Pipe>(index);
            if (clock[pipe] > known[pipe]) log_->needs.push_back({other, pipe, static_cast<uint32_t>(clock[pipe])});
        }
    });
    log_->needs.push_back({0, Pipe::All, 0});
    AddEvent(core, Kind::Acquire, 0);
    full_ = log_->Bytes() > room_;
}

void Recorder::OnPoll(Core& core, bool again, bool learns)
{
    if (full_) return;
    NoteScalarWait(core);
    AddEvent(core, Kind::Poll, 0);
    polls_.count++;
    const Ticks issued = ticks_ - std::exchange(polls_.ticks, ticks_);
    if (!again || DoesWork(issued)) {
        polls_.first = polls_.count;
        polls_.waited = false;
    }
    // A loop that learns of no other core's store is no wait: it only reads one value many times.
    polls_.waited |= learns;
    if (!polls_.waited || polls_.first == polls_.count) return;
    std::vector<Spin>& spins = log_->spins;
    if (spins.empty() || spins.back().first != polls_.first) spins.push_back({polls_.first, 0});
    spins.back().last = polls_.count;
}

void Recorder::OnCacheFlush(Core& /*core*/, ByteRange range, Site /*site*/)
{
    for (uint64_t& line : cachedLines_) {
        if (range.Overlaps({line, line + kCacheLineBytes})) line = 0;
    }
}

void Recorder::OnEnd(Core& core)
{
    // For the calls since the last op.
    if (!full_) AddEvent(core, Kind::Wait, 0);
}

double Recorder::UncontendedCycles(Core& core)
{
    core.scalars.Commit();
    if (!full_) AddEvent(core, Kind::Wait, NewLags(core, Pipe::S));
    if (!alone_) alone_ = std::make_unique<Alone>(costs_, *log_);
    alone_->replay.Run(kNever);
    return alone_->replay.ScalarTime() * log_->Stretch();
}

}  // namespace glasscore::timing
