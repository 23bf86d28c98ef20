// Gives each step of one core its time: in-order issue, a queue for each pipe, and the waits between them.
#pragma once

#include <limits>

#include "timing/memory_system.h"

namespace glasscore::timing {

constexpr double kNever = std::numeric_limits<double>::infinity();

// When one step ran. Times are cycles since the launch began.
struct Timed {
    uint32_t core;
    uint64_t position;  // In the core's log, from 1
    const Shape& shape;
    double issued;           // By the scalar unit
    double start;            // After the pipe's earlier work and what the step waits for
    double finish;           // Its latency included
    double busy;             // Its part of the pipe's busy time
    double waited;           // How long its pipe stood idle for another pipe or core
    Pipe waitedFor;          // Pipe::All: for another core
    uint64_t offset;         // Of a Transfer, in its allocation
    const Passage* passage;  // Of a Transfer
};

class ReplayListener {
public:
    virtual ~ReplayListener() = default;
    // For each core of the block. Its first step comes `startUp` cycles after `time`.
    virtual void OnBlockStart(uint32_t core, uint32_t seat, double time, double startUp) = 0;
    virtual void OnStep(const Timed& step) = 0;
};

// What each core has told the others, and when.
class Signals {
public:
    explicit Signals(size_t cores) : cores_(cores) {}

    void Post(uint32_t core, Pipe pipe, uint32_t tick, double time);
    // kNever if it is yet to be posted.
    double TimeOf(const Need& need) const;
    uint64_t Posted() const { return count_; }

private:
    struct Signal {
        uint32_t tick;
        double time;
    };

    size_t cores_;
    uint64_t count_ = 0;
    std::vector<std::array<std::vector<Signal>, kPipeCount>> posted_;
};

class CoreReplay {
public:
    // Without `signals` the core is alone and still running: it waits for no other, and its log grows.
    CoreReplay(const Costs& costs, const StepLog& log, uint32_t core, double start, MemorySystem& memory,
               Signals* signals, ReplayListener* listener);

    enum class State : uint8_t { Running, Waiting, Done };

    // Goes on until it would use GM later than `horizon`, or must wait for a signal that is not posted yet.
    State Run(double horizon);

    // The earliest time at which it may next use GM.
    double Frontier() const { return frontier_; }
    // Lets it pass the wait that it stands at.
    void GiveUpWaiting() { impatient_ = true; }

    // For a core in a long loop: starts to measure its pace, says how many cycles that pace can stand in for, and
    // moves on by that much.
    void StartSample();
    uint64_t SampledSteps() const { return reader_.Position() - sample_.position; }
    double SkippableCycles() const;
    void Skip(double cycles);

    double ScalarTime() const { return scalar_; }
    double End() const;
    double Busy(Pipe pipe) const { return pipes_[static_cast<size_t>(pipe)].busy; }

private:
    static constexpr uint32_t kKept = kMaxLag + 1;

    struct PipeState {
        uint32_t ticks = 0;
        double free = 0;
        double finish = 0;
        double busy = 0;
        std::array<double, kKept> starts{};
        std::array<double, kKept> finishes{};
    };

    struct Cursor {
        uint64_t offset = 0;
        L2Cache::Stamps stamps = nullptr;
    };

    struct Sample {
        uint64_t position = 0;
        double time = 0;
        std::array<double, kPipeCount> busy{};
    };

    double SampledTurns() const { return static_cast<double>(SampledSteps()) / static_cast<double>(reader_.Period()); }
    void TouchL2(uint64_t turns);

    PipeState& StateOf(Pipe pipe) { return pipes_[static_cast<size_t>(pipe)]; }
    double Ready(const Step& step, Pipe pipe, Pipe& awaited) const;
    Cursor& Advance(const Step& step, const Shape& shape);
    bool RunOnPipe(const Step& step, const Shape& shape, double horizon);
    void RunOnScalar(const Step& step, const Shape& shape);
    void Poll();
    void PassOver(const Step& step, const Shape& shape);
    void Release();
    bool Acquire(const Shape& shape);

    const Costs& costs_;
    const StepLog& log_;
    StepReader reader_;
    const Step* pending_ = nullptr;
    uint32_t core_;
    MemorySystem& memory_;
    Signals* signals_;
    ReplayListener* listener_;
    double scalar_;
    double frontier_;
    bool impatient_ = false;
    size_t releases_ = 0;
    size_t needs_ = 0;
    size_t spins_ = 0;
    uint64_t polls_ = 0;
    bool spinning_ = false;
    Sample sample_;
    Channel link_;
    std::vector<Cursor> cursors_;  // By shape
    std::array<PipeState, kPipeCount> pipes_;
};

}  // namespace glasscore::timing
