#include "machine/scheduler.h"

#include <pthread.h>

#include <cfenv>
#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

#include "machine/launch.h"
#include "machine/seat.h"

namespace glasscore {
namespace {

using State = Seat::State;
using namespace std::chrono_literals;

// After this many polls in vain a core counts as waiting; after the second number, as waiting for ever.
constexpr uint64_t kIdlePolls = 64, kEndlessPolls = 20000;

// Where a signal handler runs when a kernel has used up its own stack.
class SignalStack {
public:
    SignalStack() { Install(0); }
    SignalStack(const SignalStack&) = delete;
    SignalStack& operator=(const SignalStack&) = delete;
    ~SignalStack() { Install(SS_DISABLE); }

private:
    static constexpr uint64_t kBytes = 128 * 1024;

    void Install(int flags)
    {
        const stack_t stack{memory_.begin(), flags, kBytes};
        sigaltstack(&stack, nullptr);
    }

    PooledMapping<kBytes> memory_;
};

void Suspend(State wanted, Site site)
{
    Seat& seat = CurrentSeat();
    seat.wanted = wanted;
    seat.waitsAt = site;
    Fiber::Suspend();
}

}  // namespace

Scheduler::Scheduler(Launch& launch) : launch_(launch), ended_(launch.Cores()) {}

void Scheduler::Run(LaunchResult& result)
{
    InstallFaultHandlers();
    result_ = &result;
    std::vector<std::thread> threads;
    std::vector<pthread_t> handles;
    workers_ = std::min({launch_.settings().jobs, launch_.Cores(), launch_.ResidentBlocks() * launch_.CoresPerBlock()});
    for (uint32_t left = workers_; left != 0; left--)
        handles.push_back(threads.emplace_back([this] { Work(); }).native_handle());
    Supervise(handles);
    for (std::thread& thread : threads) thread.join();
    for (const auto& [core, text] : printed_) result.printed += text;
}

void Scheduler::Supervise(const std::vector<pthread_t>& threads)
{
    const InterruptWatch watch;
    const auto start = std::chrono::steady_clock::now();
    const std::chrono::duration<double> limit(launch_.settings().timeoutSeconds);
    std::unique_lock lock(mutex_);
    while (!workersDone_.wait_for(lock, result_->interrupted || result_->timedOut ? 100us : 20ms,
                                  [&] { return workers_ == 0; })) {
        if (!abandoning_) {
            result_->interrupted = watch.Interrupted();
            result_->timedOut = limit.count() > 0 && std::chrono::steady_clock::now() - start > limit;
        }
        if (!result_->interrupted && !result_->timedOut) continue;
        abandoning_ = true;
        changed_.notify_all();
        for (const pthread_t thread : threads) pthread_kill(thread, PreemptSignal());
    }
}

void Scheduler::Work()
{
    // Another library may have switched the caller's thread to flush subnormals.
    std::fesetenv(FE_DFL_ENV);
    const SignalStack signalStack;
    Seats seats;
    const auto occupied = [](const std::unique_ptr<Seat>& seat) { return seat->state != State::Empty; };
    std::unique_lock lock(mutex_);
    while (!abandoning_ && (next_ < launch_.Cores() || std::any_of(seats.begin(), seats.end(), occupied))) {
        Seat* const seat = Pick(seats);
        if (seat == nullptr) {
            if (!abandoning_) changed_.wait(lock);
            continue;
        }
        const bool fresh = seat->state == State::Empty;
        const uint32_t index = fresh ? next_++ : seat->core.Index();
        live_[index] = seat;
        seat->state = State::Running;
        lock.unlock();
        if (fresh) seat->Start(index);
        const bool live = seat->Resume();
        lock.lock();
        live ? Suspended(*seat) : Retire(*seat, lock);
    }
    for (const auto& seat : seats) {
        if (occupied(seat)) Retire(*seat, lock);
    }
    if (--workers_ == 0) workersDone_.notify_one();
}

bool Scheduler::CanStart() const
{
    return next_ < launch_.Cores() && live_.size() < launch_.ResidentBlocks() * launch_.CoresPerBlock();
}

bool Scheduler::CanResume(const Seat& seat) const
{
    if (seat.state == State::Waiting) return seat.gaveUp || (*seat.ready)();
    if (seat.state != State::WantsTurn) return false;
    return turn_ == seat.core.Index() || (turn_ == kNobody && seat.core.Index() == lowestUnfinished_);
}

// An empty seat in the result stands for the next core.
Seat* Scheduler::Pick(Seats& seats)
{
    BreakStandstill();
    if (abandoning_) return nullptr;
    Seat *resumable = nullptr, *empty = nullptr, *poller = nullptr;
    for (const auto& seat : seats) {
        if (seat->state == State::Empty) empty = seat.get();
        if (seat->state == State::Polling && (poller == nullptr || seat->resumedAt < poller->resumedAt))
            poller = seat.get();
        if ((resumable == nullptr || seat->core.Index() < resumable->core.Index()) && CanResume(*seat))
            resumable = seat.get();
    }
    if (resumable != nullptr) {
        if (resumable->state == State::WantsTurn) turn_ = resumable->core.Index();
        return resumable;
    }
    if (CanStart()) return empty != nullptr ? empty : seats.emplace_back(std::make_unique<Seat>(launch_)).get();
    if (poller != nullptr) poller->resumedAt = ++resumptions_;
    return poller;
}

bool Scheduler::AllIdle(uint64_t polls) const
{
    return !CanStart() && !live_.empty() && std::all_of(live_.begin(), live_.end(), [&](const auto& entry) {
        const Seat& seat = *entry.second;
        if (seat.state == State::Waiting || seat.state == State::WantsTurn) return !CanResume(seat);
        return seat.pollsSince == progress_ && seat.polls >= polls;
    });
}

bool Scheduler::TakeAlternatives()
{
    bool any = false;
    for (const auto& [index, seat] : live_) {
        if (seat->state == State::Waiting && *seat->alternative && (*seat->alternative)()) any = seat->gaveUp = true;
    }
    return any;
}

void Scheduler::BreakStandstill()
{
    if (!AllIdle(kIdlePolls)) return;
    if (TakeAlternatives()) return changed_.notify_all();
    const auto waiter =
        std::find_if(live_.begin(), live_.end(), [](auto& entry) { return entry.second->state == State::WantsTurn; });
    if (waiter != live_.end() && turn_ == kNobody) {
        turn_ = waiter->first;
    } else if (AllIdle(kEndlessPolls)) {
        // What waits for a core that has stopped is no news.
        deadlocked_ = result_->complete;
        if (deadlocked_) ExplainDeadlock();
        abandoning_ = true;
    } else {
        return;
    }
    changed_.notify_all();
}

void Scheduler::ExplainDeadlock()
{
    for (const auto& [index, seat] : live_) {
        if (seat->state == State::Waiting) (*seat->explain)(seat->core.Fatal("deadlock", seat->waitsAt));
    }
}

void Scheduler::Suspended(Seat& seat)
{
    seat.state = seat.wanted;
    if (seat.state != State::Polling || seat.startsPolling) progress_++;
    if (seat.state == State::Polling) {
        seat.polls = seat.pollsSince == progress_ ? seat.polls + 1 : 0;
        seat.pollsSince = progress_;
    }
    if (seat.state != State::WantsTurn && turn_ == seat.core.Index()) turn_ = kNobody;
    changed_.notify_all();
}

void Scheduler::Retire(Seat& seat, std::unique_lock<std::mutex>& lock)
{
    Core& core = seat.core;
    if (deadlocked_ && seat.state == State::Polling) {
        core.Fatal("deadlock", seat.waitsAt)
            .Says("this loop reads GM until a value changes, and no core is left to change it", "polls here for ever")
            .Help(
                "check that another core stores the awaited value, and that the launch has no more blocks than the "
                "chip has cores");
    }
    const bool cutShort = seat.state != State::Running || seat.fiber.fault.signal == PreemptSignal();
    seat.state = State::Running;
    seat.polls = 0;
    lock.unlock();
    seat.End();
    lock.lock();
    if (result_->timedOut && cutShort && !timeoutReported_) {
        timeoutReported_ = true;
        core.Fatal("timeout", seat.waitsAt)
            .Says("the kernel was still running when the time limit ran out", "it was here")
            .Help("look for a loop that never ends, or raise the limit");
    }
    result_->findings.Merge(core.findings);
    result_->complete &= seat.returned;
    if (!core.printed.empty()) printed_[core.Index()] = std::move(core.printed);
    seat.state = State::Empty;
    live_.erase(core.Index());
    ended_[core.Index()] = true;
    while (lowestUnfinished_ < ended_.size() && ended_[lowestUnfinished_]) lowestUnfinished_++;
    if (turn_ == core.Index()) turn_ = kNobody;
    progress_++;
    changed_.notify_all();
}

void Scheduler::Update(const std::function<void()>& change)
{
    const std::lock_guard lock(mutex_);
    change();
    progress_++;
    changed_.notify_all();
}

bool Scheduler::Await(Site site, const std::function<bool()>& ready, const std::function<void(Finding&)>& explain,
                      const std::function<bool()>& alternative)
{
    Seat& seat = CurrentSeat();
    // The turn goes back even if there is no need to wait, since that need depends on the threads.
    if (!std::exchange(seat.hasTurn, false)) {
        const std::lock_guard lock(mutex_);
        if (ready()) return true;
    }
    seat.ready = &ready;
    seat.explain = &explain;
    seat.alternative = &alternative;
    seat.gaveUp = false;
    Suspend(State::Waiting, site);
    return !seat.gaveUp;
}

Site Scheduler::WaitsAt(uint32_t core) const
{
    const auto entry = live_.find(core);
    return entry != live_.end() && entry->second->state != State::Running ? entry->second->waitsAt : Site::None();
}

void Scheduler::Poll(Site site, bool first)
{
    Seat& seat = CurrentSeat();
    seat.hasTurn = false;
    seat.startsPolling = first;
    Suspend(State::Polling, site);
}

void Scheduler::TakeTurn(Site site)
{
    Seat& seat = CurrentSeat();
    if (!seat.hasTurn) Suspend(State::WantsTurn, site);
    seat.hasTurn = true;
}

}  // namespace glasscore
