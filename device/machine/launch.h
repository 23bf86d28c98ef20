// One launch of a kernel: its cores, and what they share.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <typeindex>

#include "glasscore/abi/core.h"
#include "glasscore/abi/kernel.h"
#include "machine/flag_board.h"
#include "machine/global_memory.h"
#include "machine/observer.h"

namespace glasscore {

class Core;
class Scheduler;

constexpr int64_t kMaxBlocks = 65535;

struct LaunchRequest {
    const Settings* settings = nullptr;
    const KernelInfo* kernel = nullptr;      // For vector and coupled cores
    const KernelInfo* cubeKernel = nullptr;  // Null: the same
    TaskType task = TaskType::Unstated;      // Overrides the kernel's own, as SetKernelMode does
    int64_t blocks = 0;                      // RunLaunch reports a count out of range
    Site site = Site::None();
    void* const* arguments = nullptr;
    uint64_t tilingKey = 0;
    std::vector<AllocationPtr> borrowed;
};

// A stretch of GM that covers some accesses of a launch.
struct Touch {
    AllocationPtr allocation;
    ByteRange range;  // Offsets
    bool writes;
    bool atomic;
    Site site;  // Of one of the accesses
};

struct LaunchResult {
    Findings findings;
    std::string printed;
    bool complete = true;      // Every core ran to its end; if not, what is unwritten says nothing
    bool interrupted = false;  // By Ctrl-C
    bool timedOut = false;
    double microseconds = 0;
    std::string timing;          // More members for the JSON of the launch, each after a comma
    std::vector<Touch> touched;  // Empty with checks off
};

// Runs every block. It names each argument's allocation after its parameter, and finds the host's writes to
// host-visible memory. What the host then reads is for the caller to report: see Allocation::HostReads.
LaunchResult RunLaunch(const LaunchRequest& request);

// State that a unit shares between the cores of a launch: see Launch::State.
struct LaunchState {
    virtual ~LaunchState() = default;
    // Every core has ended: report what they left behind.
    virtual void OnLaunchEnd(LaunchResult& /*result*/) {}
};

class Launch {
public:
    explicit Launch(const LaunchRequest& request);
    ~Launch();

    const LaunchRequest& request() const { return request_; }
    const Settings& settings() const { return *request_.settings; }
    uint64_t Id() const { return id_; }
    TaskType Task() const { return task_; }  // Unstated on a chip with coupled cores
    uint32_t Blocks() const { return static_cast<uint32_t>(request_.blocks); }

    // Cores are numbered block by block, the cube core first. Coupled cores count as vector cores here.
    uint32_t CubesPerBlock() const { return cubesPerBlock_; }
    uint32_t VectorsPerBlock() const { return vectorsPerBlock_; }
    uint32_t CoresPerBlock() const { return cubesPerBlock_ + vectorsPerBlock_; }
    uint32_t Cores() const { return Blocks() * CoresPerBlock(); }
    // How many blocks the chip runs at once.
    uint32_t ResidentBlocks() const;
    CoreIdentity IdentityOf(uint32_t core) const;
    std::string NameOf(uint32_t core) const;
    const KernelInfo& KernelOf(CoreKind kind) const;

    // One for the launch. Touch it only inside Update, or in the functions given to Await.
    template <typename State_>
    State_& State()
    {
        const std::lock_guard lock(mutex_);
        std::unique_ptr<LaunchState>& state = states_[typeid(State_)];
        if (!state) state = std::make_unique<State_>();
        return static_cast<State_&>(*state);
    }

    // Runs `change` under the launch's lock, then lets waiting cores look again. It must not stop the core.
    void Update(const std::function<void()>& change);

    // Blocks the core until `ready`, which runs under that lock, on any thread, and must change nothing. If that can
    // never be, `explain` describes the `deadlock` finding at `site`, and the core stops.
    // If the whole launch stands still while `alternative` holds, the wait ends instead, and gives false.
    bool Await(Core& core, Site site, const std::function<bool()>& ready, const std::function<void(Finding&)>& explain,
               const std::function<bool()>& alternative = nullptr);

    // For `explain`: whether a core has returned, and where it waits (Site::None() if it does not).
    bool HasEnded(uint32_t core) const;
    Site WaitsAt(uint32_t core) const;

    // The allocation that a pointer belongs to, even if it strays from it, or null. It lasts as long as the launch.
    Allocation* AllocationAt(uint64_t address);
    AllocationPtr Share(const Allocation& allocation);

    Scheduler& scheduler() { return *scheduler_; }
    std::vector<std::unique_ptr<CoreObserver>> WatchCore();

    LaunchResult Run();

    FlagBoard flags;

private:
    void PrepareArguments();
    bool UsesRawPointers() const;
    AllocationPtr NearestBorrowed(uint64_t address) const;
    Allocation* Pin(AllocationPtr allocation);

    const LaunchRequest& request_;
    uint64_t id_;
    TaskType task_;
    uint32_t cubesPerBlock_ = 0;
    uint32_t vectorsPerBlock_ = 1;
    std::mutex mutex_;
    std::map<std::type_index, std::unique_ptr<LaunchState>> states_;
    std::map<const Allocation*, AllocationPtr> pinned_;
    std::vector<std::unique_ptr<LaunchObserver>> observers_;
    std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace glasscore
