// Writes the log of each block that one host thread runs.
#pragma once

#include "machine/observer.h"
#include "machine/recurring_ops.h"
#include "timing/pricing.h"
#include "timing/replay.h"

namespace glasscore::timing {

// It needs no event for a flag: the pipes' clocks already say which instructions an op waits for.
class Recorder final : public CoreObserver {
public:
    using Ticks = uint16_t __attribute__((vector_size(16)));  // A Clock, modulo 65536

    Recorder(const Costs& costs, LaunchLogs& logs);

    void OnStart(Core& core) override;
    void OnOp(Core& core, const Op& op) override;
    void OnRelease(Core& core, const Clock& finished) override;
    void OnAcquire(Core& core, const LaunchClock& released) override;
    void OnPoll(Core& core, bool again, bool learns) override;
    void OnCacheFlush(Core& core, ByteRange range, Site site) override;
    void OnEnd(Core& core) override;

    // Of the block that the core is running.
    static Recorder& Of(Core& core);

    // The cycles since its start, if it had the chip to itself and L2 were cold.
    double UncontendedCycles(Core& core);

private:
    static constexpr size_t kWays = 4;

    struct Slot {
        uint64_t signature = 0;
        uint32_t shape = 0;
    };

    // What follows from all of an op but its address in GM.
    struct Known {
        uint64_t serial = 0;
        uint32_t shape = 0;
        const Operand* global = nullptr;
    };

    struct Polls {
        uint64_t count = 0;
        uint64_t first = 0;  // Of the loop in hand
        bool waited = false;
        Ticks ticks{};  // At the latest
    };

    struct Alone {
        Alone(const Costs& costs, const StepLog& log)
            : l2(costs.l2Bytes), memory(costs, l2), replay(costs, log, 0, costs.blockStart, memory, nullptr, nullptr)
        {
        }

        L2Cache l2;
        MemorySystem memory;
        CoreReplay replay;
    };

    Slot& SlotOf(uint64_t signature);
    Slot& AddShape(uint64_t signature, const Shape& shape);
    Known Classify(const Op& op);
    void OnNewOp(Core& core, const Op& op);
    Lags ImpliedLags(const Core& core, const Op& op, Lags lags) const;
    void AddOp(Core& core, const Op& op, const Known& known, Lags lags);
    Lags NewLags(const Core& core, Pipe pipe);
    void NoteScalarWait(Core& core);
    void Add(Core& core, uint32_t shape, Lags lags, int64_t advance);
    void AddNew(uint32_t shape, uint16_t queueCalls, uint16_t flagCalls, Lags lags, int64_t advance);
    void AddEvent(Core& core, Kind kind, Lags lags);
    uint32_t FetchLines(const Op& op);

    const Costs& costs_;
    LaunchLogs& logs_;
    size_t room_;  // Bytes for one core's log
    Pricer pricer_;
    StepLog* log_ = nullptr;
    bool full_ = false;
    // Nothing follows the bytes of this core, so an interlock waits for the whole pipe.
    bool guessesInterlocks_ = false;
    uint32_t queueCalls_ = 0;
    uint32_t flagCalls_ = 0;
    uint32_t scalarWaits_ = 0;
    Ticks ticks_{};                         // Of the ops logged so far
    std::array<Ticks, kPipeCount> seen_{};  // What each pipe has been made to wait for
    std::vector<Slot> slots_;               // A hash table
    std::vector<uint64_t> offsets_;         // By shape: where in GM its last step was
    std::array<Known, RecurringOps::kMaxOps> recurring_{};
    std::vector<uint64_t> cachedLines_;
    Polls polls_;
    std::unique_ptr<Alone> alone_;
    StepWriter writer_;
};

}  // namespace glasscore::timing
