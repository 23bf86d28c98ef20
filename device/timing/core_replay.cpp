#include "timing/core_replay.h"

namespace glasscore::timing {

void Signals::Post(uint32_t core, Pipe pipe, uint32_t tick, double time)
{
    posted_.resize(cores_);
    count_++;
    std::vector<Signal>& signals = posted_[core][static_cast<size_t>(pipe)];
    if (signals.empty() || signals.back().tick < tick) signals.push_back({tick, time});
}

double Signals::TimeOf(const Need& need) const
{
    if (posted_.empty()) return kNever;
    const std::vector<Signal>& signals = posted_[need.core][static_cast<size_t>(need.pipe)];
    const auto first =
        std::partition_point(signals.begin(), signals.end(), [&](const Signal& one) { return one.tick < need.tick; });
    return first != signals.end() ? first->time : kNever;
}

CoreReplay::CoreReplay(const Costs& costs, const StepLog& log, uint32_t core, double start, MemorySystem& memory,
                       Signals* signals, ReplayListener* listener)
    : costs_(costs),
      log_(log),
      reader_(log, /*grows=*/signals == nullptr),
      core_(core),
      memory_(memory),
      signals_(signals),
      listener_(listener),
      scalar_(start),
      frontier_(start)
{
}

double CoreReplay::End() const
{
    double end = scalar_;
    for (const PipeState& pipe : pipes_) end = std::max(end, pipe.finish);
    return end;
}

inline double CoreReplay::Ready(const Step& step, Pipe pipe, Pipe& awaited) const
{
    double ready = 0;
    for (Lags left = step.lags; left != 0;) {
        const uint32_t index = __builtin_ctzll(left) / 8, lag = (left >> 8 * index & 0xFF) - 1;
        left &= ~(Lags{0xFF} << 8 * index);
        const PipeState& other = pipes_[index];
        const auto from = static_cast<Pipe>(index);
        const double time = other.finishes[(other.ticks - lag) % kKept] + (from != pipe ? costs_.flagLatency : 0);
        if (time > ready) awaited = from;
        ready = std::max(ready, time);
    }
    return ready;
}

inline CoreReplay::Cursor& CoreReplay::Advance(const Step& step, const Shape& shape)
{
    Cursor& cursor = cursors_[step.shape];
    cursor.offset += step.advance;
    if (__builtin_expect(cursor.stamps == nullptr, 0)) cursor.stamps = memory_.l2().StampsOf(*shape.allocation);
    return cursor;
}

inline bool CoreReplay::RunOnPipe(const Step& step, const Shape& shape, double horizon)
{
    PipeState& pipe = StateOf(shape.pipe);
    const bool isNew = !shape.continues || pipe.ticks == 0;
    const uint32_t tick = pipe.ticks + (isNew ? 1 : 0);
    // A full queue holds up the scalar unit.
    const double issued = std::max(scalar_, pipe.starts[(tick - costs_.queueDepth) % kKept]);
    Pipe awaited = shape.pipe;
    const double unhindered = std::max(issued, pipe.free);
    const double start = std::max(unhindered, Ready(step, shape.pipe, awaited));

    double cycles = shape.cycles, latency = shape.latency;
    Passage passage;  // NOLINT(*-member-init)
    uint64_t offset = 0;
    if (shape.kind == Kind::Transfer) {
        // A load that comes later in the program may start before a store does.
        const double earliest = shape.writes ? std::min(start, std::max(issued, StateOf(Pipe::MTE2).free)) : start;
        frontier_ = std::max(frontier_, earliest);
        if (frontier_ > horizon) return false;
        memory_.AdvanceTo(frontier_);
        const Cursor& cursor = Advance(step, shape);
        offset = cursor.offset;
        passage = memory_.Copy(shape, cursor.stamps, offset, core_, start);
        const double carried =
            link_.Serve(frontier_, start, static_cast<double>(static_cast<int64_t>(shape.bytes)) / costs_.linkRate);
        cycles = std::max(passage.cycles, carried - start);
        latency = passage.latency;
    }

    const double finish = std::max(start + cycles + latency, pipe.finish);
    const double busy = finish - std::max(start, pipe.finish);
    if (__builtin_expect(listener_ != nullptr, 0)) {
        const double waited = awaited != shape.pipe ? std::max(0.0, start - std::max(unhindered, pipe.finish)) : 0;
        listener_->OnStep({core_, reader_.Position(), shape, issued, start, finish, busy, waited, awaited, offset,
                           shape.kind == Kind::Transfer ? &passage : nullptr});
    }
    scalar_ = issued;
    pipe.ticks = tick;
    pipe.free = start + cycles;
    pipe.busy += busy;
    pipe.finishes[tick % kKept] = pipe.finish = finish;
    if (isNew) pipe.starts[tick % kKept] = start;
    return true;
}

void CoreReplay::RunOnScalar(const Step& step, const Shape& shape)
{
    Pipe awaited = Pipe::S;
    const double issued = scalar_, start = std::max(scalar_, Ready(step, Pipe::S, awaited));
    Passage passage{};
    uint64_t offset = 0;
    if (shape.kind == Kind::Transfer) {
        const Cursor& cursor = Advance(step, shape);
        offset = cursor.offset;
        passage = memory_.Fetch(shape, cursor.stamps, offset);
    }
    const double busy = shape.cycles + passage.cycles;
    scalar_ = start + busy;
    StateOf(Pipe::S).busy += busy;
    if (listener_ == nullptr) return;
    listener_->OnStep({core_, reader_.Position(), shape, issued, start, scalar_, busy, start - issued, awaited, offset,
                       shape.kind == Kind::Transfer ? &passage : nullptr});
}

// Alone, a core needs its clock to run on, or a loop with a time limit would never end.
void CoreReplay::Poll()
{
    polls_++;
    if (signals_ == nullptr || spins_ == log_.spins.size()) return;
    const Spin& spin = log_.spins[spins_];
    spinning_ = polls_ >= spin.first && polls_ < spin.last;
    if (polls_ == spin.last) spins_++;
}

// Later steps count their lags and addresses from this one.
void CoreReplay::PassOver(const Step& step, const Shape& shape)
{
    if (shape.kind == Kind::Poll) return Poll();
    if (shape.kind == Kind::Transfer) Advance(step, shape);
    if (shape.pipe == Pipe::S || shape.continues) return;
    PipeState& pipe = StateOf(shape.pipe);
    pipe.starts[(pipe.ticks + 1) % kKept] = std::min(scalar_, pipe.starts[pipe.ticks % kKept]);
    pipe.finishes[++pipe.ticks % kKept] = pipe.finish;
}

void CoreReplay::Release()
{
    const Clock& finished = log_.releases[releases_++];
    if (signals_ == nullptr) return;
    for (size_t index = 0; index < kPipeCount; index++) {
        const auto pipe = static_cast<Pipe>(index);
        const auto tick = static_cast<uint32_t>(finished[pipe]);
        const PipeState& state = pipes_[index];
        const bool recent = pipe != Pipe::S && state.ticks - tick < kKept;
        if (tick != 0) signals_->Post(core_, pipe, tick, std::max(scalar_, recent ? state.finishes[tick % kKept] : 0));
    }
}

bool CoreReplay::Acquire(const Shape& shape)
{
    double ready = 0;
    size_t next = needs_;
    for (; log_.needs[next].pipe != Pipe::All; next++) {
        const double time = signals_ != nullptr ? signals_->TimeOf(log_.needs[next]) : 0;
        if (time == kNever && !impatient_) return false;
        if (time != kNever) ready = std::max(ready, time + costs_.crossCoreLatency);
    }
    needs_ = next + 1;
    impatient_ = false;
    const double issued = scalar_;
    scalar_ = std::max(scalar_, ready);
    if (listener_ != nullptr)
        listener_->OnStep(
            {core_, reader_.Position(), shape, issued, scalar_, scalar_, 0, scalar_ - issued, Pipe::All, 0, nullptr});
    return true;
}

CoreReplay::State CoreReplay::Run(double horizon)
{
    cursors_.resize(log_.shapes.size());
    const Shape* const shapes = log_.shapes.data();
    for (;; pending_ = nullptr) {
        if (pending_ == nullptr) {
            if (reader_.Done()) return State::Done;
            pending_ = &reader_.Next();
            if (__builtin_expect(spinning_, 0)) {
                const Shape& shape = shapes[pending_->shape];
                if (shape.kind != Kind::Release && shape.kind != Kind::Acquire) {
                    PassOver(*pending_, shape);
                    continue;
                }
            }
            const double cycles = shapes[pending_->shape].issue + pending_->queueCalls * costs_.queueCall +
                                  pending_->flagCalls * costs_.flagCall;
            scalar_ += cycles;
            StateOf(Pipe::S).busy += cycles;
        }
        const Shape& shape = shapes[pending_->shape];
        if (__builtin_expect(shape.pipe != Pipe::S, 1)) {
            if (!RunOnPipe(*pending_, shape, horizon)) return State::Running;
        } else if (shape.kind == Kind::Release) {
            Release();
        } else if (shape.kind != Kind::Acquire) {
            RunOnScalar(*pending_, shape);
            if (shape.kind == Kind::Poll) Poll();
        } else if (!Acquire(shape)) {
            return State::Waiting;
        }
    }
}

}  // namespace glasscore::timing
