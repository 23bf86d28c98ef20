// Launches by a program: <<<>>> and ICPU_RUN_KF.
#include <cstdio>
#include <iostream>

#include "glasscore/abi/cpu_debug.h"
#include "host/freeing.h"
#include "host/host_pointers.h"
#include "host/launches.h"
#include "machine/core.h"

namespace glasscore {
namespace {

struct Configuration {
    int64_t blocks;
    std::optional<void*> stream;  // None for CPU debugging
    Site site;
    Configuration* outer;  // A launch's arguments may be worked out by code that launches too
};

thread_local Configuration* configured = nullptr;

std::atomic<TaskType> debugTask{TaskType::Unstated};
std::atomic<uint64_t> debugTilingKey{0};

[[noreturn]] void Refuse(Process& process, Site site, const std::string& why, const std::string& help)
{
    process.Fatal("bad-parameter", site).Says(why).Help(help);
    process.Abort();
}

// After all that the program has printed, through either library.
void Print(const std::string& text)
{
    if (text.empty()) return;
    std::cout.flush();
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
}

Task SubmitTask(Process& process, const Kernel& kernel, const Configuration& launch)
{
    if (!launch.stream) return {kernel.name.c_str(), launch.site};
    const std::string refused = kernel.name + " cannot be launched: ";
    const Context* context = process.device.Current();
    if (context == nullptr) Refuse(process, launch.site, refused + kNoContext, kHowToGetAContext);
    const Stream* stream =
        process.device.streams.Find(*launch.stream != nullptr ? *launch.stream : context->defaultStream);
    if (stream == nullptr) {
        Refuse(process, launch.site, refused + kNoStream, "pass a stream from `aclrtCreateStream`, or nullptr");
    }
    return process.order.Submit(stream->id, kernel.name.c_str(), launch.site);
}

void NoteTouches(Process& process, const Task& task, const std::vector<Touch>& touches)
{
    for (const bool writes : {true, false}) {
        for (const Touch& touch : touches) {
            Block* block = process.memories.Find(touch.allocation->address);
            if (block == nullptr || touch.writes != writes) continue;
            const uint64_t base = block->range.begin;
            const Usage write = touch.atomic ? Usage::Atomic : Usage::Write;
            process.Use(task, {base + touch.range.begin, std::min(base + touch.range.end, block->range.end)},
                        writes ? write : Usage::Read);
            block->unread = writes;
            if (writes) block->writtenAt = task.site;
        }
    }
}

// The host packs each argument as its own compilation lays it out.
void RequireSameLayout(Process& process, const Kernel& kernel, const KernelInfo& device, Site site)
{
    const KernelInfo* const host = kernel.For(Pass::Host);
    for (uint32_t i = 0; host != nullptr && i < std::min(host->parameterCount, device.parameterCount); i++) {
        if (host->parameters[i].bytes == device.parameters[i].bytes) continue;
        Refuse(process, site,
               Text("`", kernel.parameters[i].name, "` of ", kernel.name, " has ", host->parameters[i].bytes,
                    " bytes in the host's compilation and ", device.parameters[i].bytes, " in the device's"),
               "keep its type free of `__CCE_AICORE__`, `__NPU_ARCH__` and the like, which host code does not see");
    }
}

void RunConfigured(const Kernel& kernel, const Configuration& launch, void* const* arguments)
{
    const Process::Turn turn;
    Process& process = turn.process;
    LaunchRequest request = RequestFor(kernel, process.settings, launch.blocks, launch.site);
    if (request.kernel == nullptr) {
        Refuse(process, launch.site, kernel.name + " has no device code for this chip",
               "look for an #if that hides the kernel from the device's compilation");
    }
    RequireSameLayout(process, kernel, *request.kernel, launch.site);
    if (!launch.stream) {
        request.task = debugTask;
        request.tilingKey = debugTilingKey;
    }
    const Task task = SubmitTask(process, kernel, launch);
    const Allocator allocator = launch.stream ? Allocator::Device : Allocator::CpuDebug;
    const HostPointers hostPointers(kernel, arguments, launch.site, allocator);
    request.arguments = hostPointers.Arguments();

    if (process.settings.chip.hostSharesMemory) process.guard.OpenAll();
    process.settings.timeoutSeconds = process.SecondsLeft();
    const LaunchResult result = RunLaunch(request);
    Print(result.printed);
    process.RecordLaunch(kernel.name, launch.blocks, LaunchJson(request, result),
                         hostPointers.Explain(result.findings));
    // What the program would go on to read is not a result.
    if (!result.complete) process.Abort();

    NoteTouches(process, task, result.touched);
    if (launch.stream) process.order.Spend(task.stream, result.microseconds);
}

}  // namespace

void rt::ConfigureLaunch(int64_t blocks, void* stream, Site site)
{
    configured = new Configuration{blocks, stream, site, configured};
}
void rt::ConfigureDebugLaunch(int64_t blocks, Site site)
{
    configured = new Configuration{blocks, std::nullopt, site, configured};
}

void rt::SetDebugTask(TaskType task) { debugTask = task; }
void rt::SetDebugTilingKey(uint64_t key) { debugTilingKey = key; }

void rt::EnterKernel(const KernelInfo& kernel, void* const* arguments)
{
    if (currentCore != nullptr) {
        kernel.invoke(arguments);
        return;
    }
    const std::unique_ptr<Configuration> launch(configured);
    if (!launch) {
        Refuse(Process::Turn().process, kernel.site,
               Text("the kernel ", kernel.name, " was called like an ordinary function"),
               Text("launch it: `", kernel.name, "<<<blocks, nullptr, stream>>>(...)`"));
    }
    configured = launch->outer;
    RunConfigured(Kernels::Loaded().Add(kernel), *launch, arguments);
}

void* rt::GmAlloc(size_t bytes, Site site)
{
    const Process::Turn turn;
    const Chip& chip = turn.process.settings.chip;
    const Block* block = turn.process.memories.AllocateGlobalBlock(Allocator::CpuDebug, Allocation::Kind::HostVisible,
                                                                   bytes, UsualPadding(bytes), chip.memoryBytes, site);
    if (block == nullptr) {
        Refuse(turn.process, site, Text("GmAlloc cannot find ", bytes, " bytes"),
               Text(chip.name, " has ", chip.memoryBytes - AllocatedBytes(),
                    " bytes free, and this machine must hold them too"));
    }
    return PointerTo(block->range.begin);
}

void rt::GmFree(void* pointer, Site site)
{
    if (pointer != nullptr) FreeBlock(Process::Turn().process, Allocator::CpuDebug, pointer, site);
}

}  // namespace glasscore
