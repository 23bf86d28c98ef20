// One AI Core while it runs one block: what an API function works with.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "glasscore/abi/core.h"
#include "machine/buffers.h"
#include "machine/calls.h"
#include "machine/finding.h"
#include "machine/local_memory.h"
#include "machine/observer.h"
#include "machine/op.h"
#include "machine/pipes.h"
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
};

extern __thread Core* currentCore __attribute__((tls_model("initial-exec")));

class Core {
public:
    Core(Launch& launch, std::vector<std::unique_ptr<CoreObserver>> observers);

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

    // Copies the packed bytes of a local region, unobserved, to steer an op that is yet to be issued with that region
    // as an operand.
    void Peek(Local tensor, const Region& region, void* packed, Site site);

    // The unit's state, new for each block.
    template <typename State_>
    State_& State()
    {
        static_assert(std::is_base_of_v<CoreState, State_>);
        const size_t slot = kStateSlot<State_>;
        if (__builtin_expect(!states_[slot], 0)) states_[slot] = std::make_unique<State_>();
        return static_cast<State_&>(*states_[slot]);
    }

    // A finding to describe, or null if the fault is known already or checks are off:
    //     if (Finding* finding = core.Report("misaligned", Severity::Error, site)) finding->Says(...).Help(...);
    Finding* Report(const char* code, Severity severity, Site site, Site other = Site::None());

    // An error after which the core cannot go on, reported even with checks off. Describe it, then call Stop.
    Finding& Fatal(const char* code, Site site, Site other = Site::None());

    // Abandons the block without unwinding its stack.
    [[noreturn]] void Stop();
    [[noreturn]] void Unsupported(Site site, const std::string& what);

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
        if (static_cast<int64_t>(kept) != value.given) ReportWrap(value.given, kept, 8 * sizeof(T), api, parameter, site);
        return kept;
    }

    // A kernel's own output. It appears in block order, whatever the threads do.
    void Print(std::string_view text);

    // Tells other cores what `pipe` has finished (Pipe::All: everything), and takes in what they have told.
    LaunchClock Release(Pipe pipe);
    void Acquire(const LaunchClock& released);
    const SharedClock& Acquired() const { return acquired_; }

    void FlushCache(ByteRange range, Site site);
    void Notify(const SyncEvent& event)
    {
        for (CoreObserver* observer : syncObservers_) observer->OnSync(*this, event);
    }

    // For the scheduler.
    void Start(uint32_t index, const CoreIdentity& identity);
    void KernelReturned();
    void End();
    bool Stopped() const { return stopped_; }
    Site LastSite() const { return lastSite_; }

    Pipes pipes;
    Buffers buffers;
    LocalMemory memory;
    ScalarPort scalars;
    Scratch scratch;
    Findings findings;
    std::string printed;

private:
    static constexpr size_t kMaxStates = 32;
    static size_t NewStateSlot();
    template <typename State_>
    static inline const size_t kStateSlot = NewStateSlot();

    [[noreturn]] static Core& CalledFromHost(Site site);
    void ReportRange(int64_t value, int64_t least, int64_t most, const char* api, const char* parameter, Site site);
    void ReportWrap(int64_t given, int64_t kept, size_t bits, const char* api, const char* parameter, Site site);
    Finding* Record(const char* code, Severity severity, Site site, Site other);

    Launch& launch_;
    const Settings& settings_;
    CoreIdentity identity_{};
    uint32_t index_ = 0;
    uint32_t pipeSet_ = 0;
    uint32_t spaceSet_ = 0;
    bool stopped_ = false;
    Site lastSite_ = Site::None();
    CallCache calls_;
    SharedClock acquired_;
    std::array<std::unique_ptr<CoreState>, kMaxStates> states_;
    std::vector<std::unique_ptr<CoreObserver>> observers_;
    std::vector<CoreObserver*> syncObservers_;
};

}  // namespace glasscore
