// One AI Core while it runs one block: what an API function works with.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "glasscore/abi/core.h"
#include "machine/buffers.h"
#include "machine/calls.h"
#include "machine/contents.h"
#include "machine/definedness.h"
#include "machine/finding.h"
#include "machine/local_memory.h"
#include "machine/observer.h"
#include "machine/op.h"
#include "machine/pipes.h"
#include "machine/polling.h"
#include "machine/recurring_ops.h"
#include "machine/scalar_port.h"
#include "machine/scratch.h"
#include "machine/text.h"

namespace glasscore {

class Launch;
class Core;

// Registers or bookkeeping that one unit keeps for a core: see Core::State.
struct CoreState {
    virtual ~CoreState() = default;
    // The kernel has returned: report what it left behind.
    virtual void OnKernelEnd(Core& /*core*/) {}
    // A fault has stopped the core instead.
    virtual void OnStop(Core& /*core*/) {}
};

// Running counts of the library calls that make no op but keep the scalar unit busy.
struct Bookkeeping {
    uint32_t queueCalls = 0;
    uint32_t flagCalls = 0;
};

extern __thread Core* currentCore __attribute__((tls_model("initial-exec")));

class Core {
public:
    explicit Core(Launch& launch);

    // The calling thread's core. Device code that the host calls ends the program with a finding.
    static Core& Current(Site site) { return currentCore != nullptr ? *currentCore : CalledFromHost(site); }

    const CoreIdentity& Identity() const { return identity_; }
    uint32_t Index() const { return index_; }  // Among all the cores of the launch
    std::string Name() const;
    const Settings& settings() const { return settings_; }
    const Chip& chip() const { return settings_.chip; }
    Launch& launch() const { return launch_; }

    // On a chip with separate cores, calls meant for the other kind of core do nothing, as in the vendor's library.
    bool Has(Pipe pipe) const { return (pipeSet_ >> static_cast<uint32_t>(pipe) & 1U) != 0; }
    bool Has(Space space) const { return (spaceSet_ >> static_cast<uint32_t>(space) & 1U) != 0; }

    // Checks the operands' addresses, shows the op to the observers, and runs it. An op with no bytes does nothing.
    void Issue(Op& op);

    // The same for one of the `recurring` ops, with its parameters filled in.
    void Reissue(Op& op);
    // For one whose `operand` in GM now starts at `tensor`. False, with nothing done, if that could be a fault.
    bool Reissue(Op& op, Operand& operand, const Global& tensor);

    // Copies the packed bytes of a local region, unobserved, to steer an op that is yet to be issued with that region
    // as an operand.
    void Peek(Local tensor, const Region& region, void* packed, Site site);

    // The unit's state, new for each block.
    template <typename State_>
    State_& State()
    {
        static_assert(std::is_base_of_v<CoreState, State_>);
        const size_t slot = kStateSlot<State_>;
        if (__builtin_expect(!states_[slot], 0)) MakeState<State_>();
        return static_cast<State_&>(*states_[slot]);
    }

    // Null if nothing has asked for it in this block.
    template <typename State_>
    State_* StateIfMade()
    {
        return static_cast<State_*>(states_[kStateSlot<State_>].get());
    }

    // A finding to describe, or null if the fault is known already or checks are off:
    //     if (Finding* finding = core.Report("misaligned", Severity::Error, site)) finding->Says(...).Help(...);
    [[gnu::cold]] Finding* Report(const char* code, Severity severity, Site site, Site other = Site::None());

    // An error after which the core cannot go on, reported even with checks off. Describe it, then call Stop.
    [[gnu::cold]] Finding& Fatal(const char* code, Site site, Site other = Site::None());

    // Abandons the block without unwinding its stack.
    [[noreturn, gnu::cold]] void Stop();
    [[noreturn, gnu::cold]] void Unsupported(Site site, const std::string& what);

    // Reports `bad-parameter` unless least <= value <= most.
    bool InRange(int64_t value, int64_t least, int64_t most, const char* api, const char* parameter, Site site)
    {
        if (value >= least && value <= most) return true;
        ReportRange(value, least, most, api, parameter, site);
        return false;
    }

    // The value as the chip receives it; reports `bad-parameter` if that is not the value given.
    template <typename T>
    T Fit(Narrow<T> value, const char* api, const char* parameter, Site site)
    {
        const T kept = value;
        if (static_cast<int64_t>(kept) != value.given)
            ReportWrap(value.given, kept, 8 * sizeof(T), api, parameter, site);
        return kept;
    }

    // A kernel's own output. It appears in block order, whatever the threads do.
    void Print(std::string_view text);

    // Tells other cores what `pipe` has finished (Pipe::All: everything), and takes in what they have told.
    LaunchClock Release(Pipe pipe);
    void Acquire(const LaunchClock& released);
    void NotePoll(bool again, bool learns);
    const SharedClock& Acquired() const { return acquired_; }

    // Adds an observer of ops until the block ends.
    void WatchThisBlock(std::unique_ptr<CoreObserver> observer) { observers_.push_back(std::move(observer)); }

    void FlushCache(ByteRange range, Site site);
    [[gnu::always_inline]] void Notify(const SyncEvent& event)
    {
        if (__builtin_expect(!syncObservers_.empty(), 0)) NotifyObservers(event);
    }

    // No scalar access waits to be committed, and no observer wants to hear of flags.
    bool Quiet() const { return scalars.Idle() && syncObservers_.empty(); }

    // The steps of Issue, for the scalar port. Prepare checks the operands' addresses and fills in the op.
    void Prepare(Op& op);
    [[gnu::always_inline]] void Observe(Op& op)
    {
        op.tick = op.continues && pipes.Issued(op.pipe) != 0 ? pipes.Issued(op.pipe) : pipes.NextTick(op.pipe);
        for (const auto& observer : observers_) observer->OnOp(*this, op);
    }
    const Call& CallWithId(uint32_t id) { return calls_.At(id); }
    Allocation* AllocationAt(uint64_t address)
    {
        for (const KnownRange& known : knownRanges_) {
            if (address - known.begin < known.bytes) return known.allocation;
        }
        return FindAllocation(address);
    }
    Phase CurrentPhase() const { return {launchId_, acquired_->depth}; }
    bool Checks() const { return checks_; }
    bool AutoSyncs() const { return autoSyncs_; }

    // Tells the observers that other cores may now learn of this work.
    void Announce(const Clock& finished);

    // For the scheduler.
    void Start(uint32_t index, const void* stackTop);
    void KernelReturned();
    void End(bool stopped);
    Site LastSite() const { return lastSite_; }

    Bookkeeping bookkeeping;
    Pipes pipes;
    Buffers buffers;
    LocalMemory memory;
    ScalarPort scalars;
    Definedness definedness;
    Polling polling;
    RecurringOps recurring;
    Scratch scratch;
    Findings findings;
    std::string printed;

private:
    static constexpr size_t kMaxStates = 64;
    static size_t NewStateSlot();
    template <typename State_>
    static inline const size_t kStateSlot = NewStateSlot();

    template <typename State_>
    [[gnu::cold, gnu::noinline]] void MakeState()
    {
        states_[kStateSlot<State_>] = std::make_unique<State_>();
    }

    [[noreturn, gnu::cold]] static Core& CalledFromHost(Site site);
    [[gnu::cold]] void ReportRange(int64_t value, int64_t least, int64_t most, const char* api, const char* parameter,
                                   Site site);
    [[gnu::cold]] void ReportWrap(int64_t given, int64_t kept, size_t bits, const char* api, const char* parameter,
                                  Site site);
    void Run(Op& op, const Operand* global);
    void Stamp(Finding& finding);
    [[gnu::cold]] void NotifyObservers(SyncEvent event);

    [[gnu::cold]] Allocation* FindAllocation(uint64_t address);
    [[gnu::cold]] void ReportDeepStack(Site site);

    struct KnownRange {
        uint64_t begin;
        uint64_t bytes;
        Allocation* allocation;
    };

    Launch& launch_;
    const Settings& settings_;
    CoreIdentity identity_{};
    uint32_t index_ = 0;
    uint32_t pipeSet_ = 0;
    uint32_t spaceSet_ = 0;
    bool checks_;
    bool autoSyncs_ = false;
    uint64_t launchId_;
    uint64_t findingsMade_ = 0;
    uintptr_t stackTop_ = 0;
    uintptr_t stackLimit_ = 0;
    std::array<KnownRange, 16> knownRanges_{};
    size_t rangesFound_ = 0;
    Site lastSite_ = Site::None();
    CallCache calls_;
    SharedClock acquired_;
    std::array<std::unique_ptr<CoreState>, kMaxStates> states_;
    std::vector<std::unique_ptr<CoreObserver>> observers_;
    size_t launchObservers_ = observers_.size();  // The first of them, which stay from block to block
    std::vector<CoreObserver*> syncObservers_;
};

}  // namespace glasscore
