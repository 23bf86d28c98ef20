#include "machine/launch.h"

#include <cstring>
#include <sstream>

#include "machine/core.h"
#include "machine/image.h"
#include "machine/scheduler.h"

namespace glasscore {
namespace {

std::atomic<uint64_t> launches{0};

TaskType TaskOf(const LaunchRequest& request)
{
    if (!request.settings->chip.splitCores) return TaskType::Unstated;
    const TaskType task = request.task != TaskType::Unstated ? request.task : request.kernel->task;
    return task != TaskType::Unstated ? task : TaskType::AivOnly;
}

void Refuse(const LaunchRequest& request, const std::string& reason, const char* help, LaunchResult& result)
{
    result.complete = false;
    Finding& finding =
        result.findings.AddFatal("bad-parameter", request.site.file != nullptr ? request.site : request.kernel->site);
    finding
        .Says(Text(request.kernel->name, " is launched on ", request.blocks, " blocks, but ", reason), "nothing runs")
        .Help(help);
}

}  // namespace

LaunchResult RunLaunch(const LaunchRequest& request)
{
    if (request.blocks >= 1 && request.blocks <= kMaxBlocks) return Launch(request).Run();
    LaunchResult result;
    Refuse(request, Text("a launch takes from 1 to ", kMaxBlocks),
           "launch about as many blocks as the chip has cores, and let each loop over its share", result);
    return result;
}

Launch::Launch(const LaunchRequest& request) : request_(request), id_(++launches), task_(TaskOf(request))
{
    const bool mixed = task_ == TaskType::MixAic1To1 || task_ == TaskType::MixAic1To2;
    const bool cubeOnly = task_ == TaskType::AicOnly || task_ == TaskType::MixAic1To0;
    cubesPerBlock_ = mixed || cubeOnly ? 1 : 0;
    vectorsPerBlock_ = cubeOnly ? 0 : task_ == TaskType::MixAic1To2 ? 2 : 1;
    scheduler_ = std::make_unique<Scheduler>(*this);
    observers_ = MakeObservers(*this);
}

Launch::~Launch()
{
    if (!UsesRawPointers()) return;
    for (const auto& [key, allocation] : pinned_) {
        if (allocation->kind == Allocation::Kind::Device) ExposeGlobal(*allocation, false);
    }
}

bool Launch::UsesRawPointers() const { return request_.kernel->rawPointers || KernelOf(CoreKind::Cube).rawPointers; }

uint32_t Launch::ResidentBlocks() const
{
    return cubesPerBlock_ != 0 ? settings().chip.cubeCores : settings().chip.vectorCores;
}

CoreIdentity Launch::IdentityOf(uint32_t core) const
{
    const uint32_t block = core / CoresPerBlock(), place = core % CoresPerBlock();
    if (place < cubesPerBlock_) return {CoreKind::Cube, block, Blocks(), 0, 1, request_.tilingKey};
    const CoreKind kind = settings().chip.splitCores ? CoreKind::Vector : CoreKind::Coupled;
    return {kind, block, Blocks(), place - cubesPerBlock_, vectorsPerBlock_, request_.tilingKey};
}

std::string Launch::NameOf(uint32_t core) const
{
    const CoreIdentity identity = IdentityOf(core);
    if (CoresPerBlock() == 1) return Text("block ", identity.block);
    if (identity.kind == CoreKind::Cube) return Text("the cube core of block ", identity.block);
    return Text("vector core ", identity.subBlock, " of block ", identity.block);
}

const KernelInfo& Launch::KernelOf(CoreKind kind) const
{
    return kind == CoreKind::Cube && request_.cubeKernel != nullptr ? *request_.cubeKernel : *request_.kernel;
}

void Launch::Update(const std::function<void()>& change) { scheduler_->Update(change); }

bool Launch::Await(Core& core, Site site, const std::function<bool()>& ready,
                   const std::function<void(Finding&)>& explain, const std::function<bool()>& alternative)
{
    core.scalars.Commit();
    core.polling.Forget();
    return scheduler_->Await(site, ready, explain, alternative);
}

bool Launch::HasEnded(uint32_t core) const { return scheduler_->HasEnded(core); }

Site Launch::WaitsAt(uint32_t core) const { return scheduler_->WaitsAt(core); }

Allocation* Launch::Pin(AllocationPtr allocation)
{
    const auto [entry, added] = pinned_.emplace(allocation.get(), allocation);
    if (added && allocation->kind == Allocation::Kind::HostVisible && settings().check) allocation->FindHostWrites();
    if (added && allocation->kind == Allocation::Kind::Device && UsesRawPointers()) ExposeGlobal(*allocation, true);
    return allocation.get();
}

AllocationPtr Launch::NearestBorrowed(uint64_t address) const
{
    // Made-up addresses are far apart. A host address further than this from its array may be anything.
    uint64_t least = IsDeviceAddress(address) ? ~0ULL : 4096;
    AllocationPtr nearest;
    for (const AllocationPtr& array : request_.borrowed) {
        const ByteRange range = array->Range();
        // Overruns are more common than underruns.
        const uint64_t distance = address < range.begin ? 4 * (range.begin - address)
                                  : address < range.end ? 0
                                                        : address - range.end + 1;
        if (distance < least) {
            least = distance;
            nearest = array;
        }
    }
    return nearest;
}

Allocation* Launch::AllocationAt(uint64_t address)
{
    const std::lock_guard lock(mutex_);
    if (AllocationPtr array = NearestBorrowed(address)) return Pin(std::move(array));
    if (IsDeviceAddress(address)) {
        AllocationPtr allocation = FindGlobalNear(address);
        return allocation ? Pin(std::move(allocation)) : nullptr;
    }
    for (const auto& [key, allocation] : pinned_) {
        if (allocation->Range().Overlaps({address, address + 1})) return allocation.get();
    }
    const Segment segment = SegmentAt(address);
    if (segment.range.Empty()) return nullptr;
    const Allocation::Layout layout{Allocation::Kind::Image, segment.range.begin, segment.range.Bytes(), 0,
                                    reinterpret_cast<uint8_t*>(segment.range.begin)};
    const auto image = std::make_shared<Allocation>(layout, true, Site::None());
    image->readOnly = !segment.writable;
    return Pin(image);
}

AllocationPtr Launch::Share(const Allocation& allocation)
{
    const std::lock_guard lock(mutex_);
    return pinned_.at(&allocation);
}

void Launch::PrepareArguments()
{
    const KernelInfo& kernel = *request_.kernel;
    std::istringstream names(kernel.parameterNames);
    for (uint32_t i = 0; i < kernel.parameterCount; i++) {
        std::string name;
        std::getline(names >> std::ws, name, ',');
        if (kernel.parameters[i].kind != ParameterKind::Pointer) continue;
        uint64_t address = 0;
        std::memcpy(&address, request_.arguments[i], sizeof address);
        if (Allocation* allocation = address != 0 ? AllocationAt(address) : nullptr) allocation->NameAfter(name);
    }
}

std::vector<std::unique_ptr<CoreObserver>> Launch::WatchCore()
{
    std::vector<std::unique_ptr<CoreObserver>> watchers;
    watchers.reserve(observers_.size());
    for (const auto& observer : observers_) watchers.push_back(observer->WatchCore());
    return watchers;
}

LaunchResult Launch::Run()
{
    LaunchResult result;
    if (CoresPerBlock() > 1 && Blocks() > ResidentBlocks()) {
        Refuse(
            request_,
            Text("it uses cube and vector cores together, and ", settings().chip.name, " has ", ResidentBlocks(),
                 " such groups"),
            "the block count of a MIX kernel counts cube cores: take it from `GetCoreNumAic()` or `CalcTschBlockDim`",
            result);
        return result;
    }
    PrepareArguments();
    scheduler_->Run(result);
    if (result.timedOut || result.interrupted) result.complete = false;
    if (result.timedOut && !result.findings.HasError()) {
        result.findings.AddFatal("timeout", request_.kernel->site)
            .Says("the launch was still running when the time limit ran out");
    }
    for (const auto& [type, state] : states_) state->OnLaunchEnd(result);
    for (const auto& observer : observers_) observer->OnEnd(result);
    result.findings.Sort();
    return result;
}

}  // namespace glasscore
