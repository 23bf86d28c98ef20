#include "observers/ordering.h"

#include <climits>
#include <mutex>

#include "observers/core_races.h"
#include "observers/data_cache.h"
#include "observers/local_history.h"

namespace glasscore {
namespace {

class LaunchOrdering final : public LaunchObserver {
public:
    explicit LaunchOrdering(Launch& launch) : launch_(launch) {}

    std::unique_ptr<CoreObserver> WatchCore() override;

    void Collect(Footprints& footprints)
    {
        const std::lock_guard lock(mutex_);
        footprints.MoveTo(footprints_);
    }

    void OnEnd(LaunchResult& result) override { CompareCores(launch_, footprints_, result); }

private:
    Launch& launch_;
    std::mutex mutex_;
    std::vector<Footprint> footprints_;
};

class CoreOrdering final : public CoreObserver {
public:
    explicit CoreOrdering(LaunchOrdering& launch) : launch_(launch), global_(footprints_), cache_(footprints_, global_)
    {
    }

    void OnStart(Core& core) override
    {
        // With no checks to make, only auto-sync needs the history, and a cube core has none.
        idle_ = core.settings().timingOnly && !core.Has(Pipe::V);
        started_ = 0;
        footprints_.Reset(core.Index());
        global_.Reset();
    }

    // Most ops are the next turn of a loop, in order. For them this makes no call but its last.
    void OnOp(Core& core, const Op& op) override
    {
        if (op.serial == 0 || !op.direct) return OnAnyOp(core, op);
        const Precedence order(core, op);
        const Operand &target = op.operands[0], &source = op.operands[1];
        if (op.compute != nullptr) {
            for (const Operand* each = op.end(); --each != &target;) {
                if (!ReadInOrder(order, *each)) return OnAnyOp(core, op);
            }
            if (!WriteInOrder(order, target)) OnAnyOp(core, op);
        } else if (source.global && !cache_.MayHold(source) && WriteInOrder(order, target)) {
            global_.AccessAgain(core, op, source);
        } else if (target.global && !cache_.MayHold(target) && ReadInOrder(order, source)) {
            global_.AccessAgain(core, op, target);
        } else {
            OnAnyOp(core, op);
        }
    }

    void OnRelease(Core& /*core*/, const Clock& finished) override
    {
        global_.Publish(finished);
        footprints_.Seal(finished);
    }

    void OnCacheFlush(Core& core, ByteRange range, Site /*site*/) override
    {
        cache_.Flush(range, core.pipes.NextTick(Pipe::S));
    }

    void OnEnd(Core& core) override
    {
        Clock everything;
        everything.ticks.fill(INT_MAX);
        // The compiler flushes the cache when the kernel ends.
        cache_.Flush({0, ~0ULL}, core.pipes.NextTick(Pipe::S));
        global_.Publish(everything);
        launch_.Collect(footprints_);
    }

private:
    [[gnu::always_inline]] bool ReadInOrder(const Precedence& order, const Operand& operand)
    {
        return local_[static_cast<size_t>(operand.space)].ReadInOrder(order, operand.region.address, operand.end);
    }

    [[gnu::always_inline]] bool WriteInOrder(const Precedence& order, const Operand& operand)
    {
        return local_[static_cast<size_t>(operand.space)].WriteInOrder(order, operand.region.address, operand.end);
    }

    [[gnu::noinline]] void OnAnyOp(Core& core, const Op& op)
    {
        if (idle_) return;
        const Precedence order(core, op);
        // Sources first, so that an op which works in place leaves its write as the last word.
        for (uint32_t i = op.operandCount; i-- > 0;) {
            const Operand& operand = op.operands[i];
            if (operand.region.bytes == 0) continue;
            if (!operand.global) {
                AccessLocal(core, order, operand);
            } else if (operand.allocation != nullptr && !operand.valid.Empty()) {
                global_.Access(core, order, operand);
                if (core.Checks()) cache_.Access(core, order, operand);
            }
        }
    }

    [[gnu::always_inline]] void AccessLocal(Core& core, const Precedence& order, const Operand& operand)
    {
        const auto space = static_cast<uint32_t>(operand.space);
        LocalHistory& history = local_[space];
        if (__builtin_expect((started_ >> space & 1U) == 0, 0)) {
            started_ |= 1U << space;
            history.Reset(core.memory.Capacity(operand.space));
        }
        if (!operand.region.Contiguous()) return AccessRuns(history, order, operand);
        AccessRun(history, order, operand, {operand.region.address, operand.end});
    }

    [[gnu::noinline]] static void AccessRuns(LocalHistory& history, const Precedence& order, const Operand& operand)
    {
        operand.region.ForEachRun(
            [&](uint64_t at, uint64_t bytes) { AccessRun(history, order, operand, {at, at + bytes}); });
    }

    [[gnu::always_inline]] static void AccessRun(LocalHistory& history, const Precedence& order, const Operand& operand,
                                                 ByteRange run)
    {
        if (operand.Writes()) return history.Write(order, operand, run.begin, run.end);
        // Lanes from outside the buffer count as unwritten, whoever is writing there.
        const ByteRange own = operand.strays ? operand.valid.Within(run) : run;
        history.Read(order, operand, own.begin, own.end);
    }

    LaunchOrdering& launch_;
    bool idle_ = false;
    uint32_t started_ = 0;
    std::array<LocalHistory, kSpaceCount> local_;
    Footprints footprints_;
    GlobalHistory global_;
    DataCache cache_;
};

std::unique_ptr<CoreObserver> LaunchOrdering::WatchCore() { return std::make_unique<CoreOrdering>(*this); }

}  // namespace

std::unique_ptr<LaunchObserver> WatchOrdering(Launch& launch) { return std::make_unique<LaunchOrdering>(launch); }

}  // namespace glasscore
