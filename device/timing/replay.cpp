#include "timing/replay.h"

#include <queue>

namespace glasscore::timing {
namespace {

// A core may run this far ahead of the others, which saves most switches and is short beside a copy's latency.
constexpr double kLeadCycles = 256;
// A core that is alone is stopped this often, to see whether its loop can be skipped.
constexpr double kLoneCycles = 16384;
constexpr uint64_t kSampleSteps = 512;

class LaunchReplay {
public:
    LaunchReplay(const Costs& costs, const LaunchLogs& logs, L2Cache& l2, ReplayListener* listener)
        : costs_(costs),
          logs_(logs),
          listener_(listener),
          memory_(costs, l2),
          signals_(logs.cores.size()),
          cores_(logs.cores.size()),
          blocks_(static_cast<uint32_t>(logs.cores.size() / logs.coresPerBlock)),
          seats_(std::min(blocks_, logs.residentBlocks))
    {
        times_.cores.resize(cores_.size());
    }

    LaunchTimes Run()
    {
        for (uint32_t seat = 0; seat < seats_.size(); seat++)
            StartBlock(seat, costs_.launch + seat * costs_.launchPerCore, logs_.cold ? costs_.coldStart : 0);
        while (!ready_.empty() || !waiting_.empty()) {
            // Only a log that was cut short can leave every core waiting.
            if (ready_.empty()) cores_[waiting_.front()]->GiveUpWaiting();
            if (!ready_.empty()) {
                const uint32_t core = ready_.top().second;
                ready_.pop();
                if (core >= cores_.size()) {
                    const auto seat = static_cast<uint32_t>(core - cores_.size());
                    if (nextBlock_ < blocks_) StartBlock(seat, seats_[seat].free, 0);
                } else {
                    Resume(core,
                           ready_.empty() ? cores_[core]->Frontier() + kLoneCycles : ready_.top().first + kLeadCycles);
                    if (cores_[core] && cores_[core]->SampledSteps() >= kSampleSteps && listener_ == nullptr)
                        SkipLoops();
                }
            }
            if (!waiting_.empty() && (ready_.empty() || signals_.Posted() != postedSeen_)) WakeWaiting();
        }
        return std::move(times_);
    }

private:
    struct Seat {
        uint32_t running = 0;
        double free = 0;
    };

    // A time, and the core that may use GM then; past the cores, the seat that is free then.
    using Turn = std::pair<double, uint32_t>;

    void StartBlock(uint32_t seat, double time, double fetching)
    {
        const uint32_t first = nextBlock_++ * logs_.coresPerBlock;
        const double startUp = costs_.blockStart + fetching;
        seats_[seat].running = logs_.coresPerBlock;
        for (uint32_t core = first; core < first + logs_.coresPerBlock; core++) {
            cores_[core] = std::make_unique<CoreReplay>(costs_, logs_.cores[core], core, time + startUp, memory_,
                                                        &signals_, listener_);
            times_.cores[core] = {seat, time, 0, {startUp}};
            ready_.emplace(time + startUp, core);
            if (listener_ != nullptr) listener_->OnBlockStart(core, seat, time, startUp);
        }
    }

    void Resume(uint32_t core, double horizon)
    {
        switch (cores_[core]->Run(horizon)) {
            case CoreReplay::State::Running: ready_.emplace(cores_[core]->Frontier(), core); break;
            case CoreReplay::State::Waiting: waiting_.push_back(core); break;
            case CoreReplay::State::Done: Finish(core);
        }
    }

    // If every running core is in a long loop, they all go on for a while at the pace that they have just had.
    void SkipLoops()
    {
        std::vector<uint32_t> running;
        double cycles = waiting_.empty() ? kNever : 0;
        for (; !ready_.empty() && ready_.top().second < cores_.size(); ready_.pop())
            running.push_back(ready_.top().second);
        // A block is about to start.
        if (!ready_.empty()) cycles = 0;
        for (const uint32_t core : running) cycles = std::min(cycles, cores_[core]->SkippableCycles());
        if (cycles > 0) memory_.Postpone(cycles);
        for (const uint32_t core : running) {
            if (cycles > 0) cores_[core]->Skip(cycles);
            cores_[core]->StartSample();
            ready_.emplace(cores_[core]->Frontier(), core);
        }
        for (const uint32_t core : waiting_) cores_[core]->StartSample();
    }

    // Each runs up to its next use of GM, which may post what another is waiting for.
    void WakeWaiting()
    {
        do {
            postedSeen_ = signals_.Posted();
            std::vector<uint32_t> woken;
            woken.swap(waiting_);
            for (const uint32_t core : woken) Resume(core, 0);
        } while (signals_.Posted() != postedSeen_);
    }

    void Finish(uint32_t core)
    {
        CoreTimes& times = times_.cores[core];
        const double scale = logs_.cores[core].Stretch();
        const double working = times.start + times.busy[0];
        times.end = working + (cores_[core]->End() - working) * scale;
        for (size_t pipe = 0; pipe < kPipeCount; pipe++)
            times.busy[pipe] += cores_[core]->Busy(static_cast<Pipe>(pipe)) * scale;
        cores_[core].reset();
        times_.cycles = std::max(times_.cycles, times.end);

        Seat& seat = seats_[times.seat];
        seat.free = std::max(seat.free, times.end);
        if (--seat.running == 0) ready_.emplace(seat.free, cores_.size() + times.seat);
    }

    const Costs& costs_;
    const LaunchLogs& logs_;
    ReplayListener* listener_;
    MemorySystem memory_;
    Signals signals_;
    uint64_t postedSeen_ = 0;
    std::vector<std::unique_ptr<CoreReplay>> cores_;
    uint32_t blocks_;
    uint32_t nextBlock_ = 0;
    std::vector<Seat> seats_;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> ready_;
    std::vector<uint32_t> waiting_;
    LaunchTimes times_{};
};

}  // namespace

LaunchTimes Replay(const Costs& costs, const LaunchLogs& logs, L2Cache& l2, ReplayListener* listener)
{
    return LaunchReplay(costs, logs, l2, listener).Run();
}

}  // namespace glasscore::timing
