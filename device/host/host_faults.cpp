// Turns a crash of a program's host code into a finding at the user's line.
#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "host/process.h"
#include "host/stream_race.h"
#include "machine/signals.h"
#include "machine/text.h"

namespace glasscore {
namespace {

constexpr int kMaxFrames = 32;
constexpr uint64_t kNullPageBytes = 4096;
constexpr size_t kSignalStackBytes = 256 << 10;
constexpr unsigned kSecondsToReport = 10;

// Code sites are return addresses, which lie just past their instruction.
Site SiteOf(const Fault& fault) { return Site::AtCode(static_cast<const char*>(fault.code) + 1); }

// The fault may be inside a library function, so the callers are needed to get to the user's line.
void AddCallers(Finding& finding, const Fault& fault)
{
    std::array<void*, kMaxFrames> frames{};
    void** const end = frames.data() + backtrace(frames.data(), kMaxFrames);
    void** const top = std::find(frames.data(), end, fault.code);
    auto place = finding.locations.begin();
    for (void** frame = top == end ? frames.data() : top + 1; frame != end; frame++) {
        place = finding.locations.insert(place + 1, {Site::AtCode(*frame), "called from here"});
    }
}

Finding* DescribeEarlyTouch(Process& process, const Fault& fault)
{
    const Task host{"the host", SiteOf(fault)};
    const ByteRange byte{fault.address, fault.address + 1};
    // Pages that a stream only reads can still be read, so then this was a write.
    const std::optional<StreamConflict> conflict = process.order.Use(host, byte, Usage::Write);
    if (!conflict) return nullptr;
    Finding& finding = process.Fatal("stream-race", host.site);
    const char* verb = conflict->usage == Usage::Read ? "writes" : "uses";
    DescribeRace(finding, host, verb, *conflict, process.memories.Describe(byte));
    return &finding;
}

Finding& DescribeBadAddress(Process& process, const Fault& fault)
{
    const Block* block = process.memories.Find(fault.address);
    const bool hostMayTouch = block != nullptr && (!block->global || block->global->kind != Allocation::Kind::Device);
    if (Finding* race = hostMayTouch ? DescribeEarlyTouch(process, fault) : nullptr) return *race;

    Finding& finding = process.Fatal("crash", SiteOf(fault));
    if (block != nullptr && !hostMayTouch) {
        finding.Says(Text("the host touched ", process.memories.Describe({fault.address, fault.address + 1}),
                          ", but on ", process.settings.chip.name, " it cannot reach device memory"));
        return finding.Also(block->site, "allocated here")
            .Help("move the data with `aclrtMemcpy`, and use a host buffer here");
    }
    if (const Memories::Freed* freed = process.memories.FindFreed(fault.address)) {
        return finding.Says("the host touched memory that has been freed").Also(freed->freedAt, "freed here");
    }
    if (fault.address < kNullPageBytes) return finding.Says("the host's code followed a null pointer");
    return finding.Says(Text("the host's code touched the address ", Hex(fault.address), ", where it has no memory"));
}

void ReportFault(const Fault& fault)
{
    // The crash may have left a lock held or the heap broken. Then the alarm ends the program instead.
    alarm(kSecondsToReport);
    const Process::Turn turn;
    Process& process = turn.process;
    Finding& finding =
        fault.signal == SIGSEGV || fault.signal == SIGBUS
            ? DescribeBadAddress(process, fault)
            : process.Fatal("crash", SiteOf(fault)).Says(Text("the host's code crashed: ", strsignal(fault.signal)));
    AddCallers(finding, fault);
    process.Abort();
}

void ReportDeviceCall(Site site)
{
    const Process::Turn turn;
    Finding& finding = turn.process.Fatal("compile-error", site);
    finding.Says("the host called device code, which runs only inside a kernel");
    finding.Help("move the call into a `__global__` function, and launch that with `<<<>>>`");
    turn.process.Abort();
}

// Before main, so that a crash ahead of the first ACL call has its line too.
__attribute__((constructor)) void WatchForFaults()
{
    if (!Companion::IsOffered()) return;
    OnHostFault(ReportFault);
    OnDeviceCallOnHost(ReportDeviceCall);
    InstallFaultHandlers();

    // So that the main thread's stack overflow can be reported.
    static std::array<char, kSignalStackBytes> memory;
    const stack_t stack{memory.data(), 0, memory.size()};
    sigaltstack(&stack, nullptr);
}

}  // namespace
}  // namespace glasscore
