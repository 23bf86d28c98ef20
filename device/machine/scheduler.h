// Runs a launch's cores on host threads.
#pragma once

#include <pthread.h>

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "machine/finding.h"

namespace glasscore {

class Launch;
struct LaunchResult;
struct Seat;

// Cores start in order, no more at once than the chip has. One that waits gives up its thread, and says what it waits
// for, so a deadlock is known as soon as nothing can run.
class Scheduler {
public:
    explicit Scheduler(Launch& launch);

    void Run(LaunchResult& result);

    // See the functions of Launch with these names.
    void Update(const std::function<void()>& change);
    bool Await(Site site, const std::function<bool()>& ready, const std::function<void(Finding&)>& explain,
               const std::function<bool()>& alternative);
    bool HasEnded(uint32_t core) const { return ended_[core]; }
    Site WaitsAt(uint32_t core) const;

    // Lets other cores run, for one that has read GM in vain. `first` marks the start of a wait.
    void Poll(Site site, bool first);

    // Waits for the right to make atomic updates, which lasts until the core ends or waits. Cores get it in an order
    // that does not depend on the threads.
    void TakeTurn(Site site);

private:
    using Seats = std::vector<std::unique_ptr<Seat>>;
    static constexpr uint32_t kNobody = ~0U;

    void Supervise(const std::vector<pthread_t>& threads);
    void Work();
    Seat* Pick(Seats& seats);
    bool CanStart() const;
    bool CanResume(const Seat& seat) const;
    bool AllIdle(uint64_t polls) const;
    void BreakStandstill();
    bool TakeAlternatives();
    void ExplainDeadlock();
    void Suspended(Seat& seat);
    void Retire(Seat& seat, std::unique_lock<std::mutex>& lock);

    Launch& launch_;
    LaunchResult* result_ = nullptr;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::condition_variable workersDone_;
    uint32_t workers_ = 0;
    uint32_t next_ = 0;
    uint32_t lowestUnfinished_ = 0;
    uint32_t turn_ = kNobody;
    uint64_t progress_ = 0;  // Grows whenever a poll might get a new answer
    uint64_t resumptions_ = 0;
    bool abandoning_ = false;
    bool deadlocked_ = false;
    bool timeoutReported_ = false;
    std::vector<bool> ended_;
    std::map<uint32_t, Seat*> live_;
    std::map<uint32_t, std::string> printed_;
};

}  // namespace glasscore
