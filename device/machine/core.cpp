#include "machine/core.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "machine/executor.h"
#include "machine/fiber.h"
#include "machine/launch.h"
#include "machine/operands.h"
#include "machine/skipped_data.h"

namespace glasscore {

__thread Core* currentCore __attribute__((tls_model("initial-exec"))) = nullptr;

namespace {

constexpr size_t kMaxPrintedBytes = 16 << 20;
// The vendor's compiler gives a kernel 32 KiB. Host frames are larger, hence the margin.
constexpr uintptr_t kChipStackBytes = 32 * 1024, kStackMargin = 32 * 1024;

constexpr uint32_t SpaceBit(Space space) { return 1U << static_cast<uint32_t>(space); }

void TrapForDebugger(const char* code, Site site)
{
    std::fprintf(stderr, "glasscore: stopped at error[%s]", code);
    if (site.line != 0) std::fprintf(stderr, ", %s:%lu", site.file, site.line);
    std::fputc('\n', stderr);
    std::raise(SIGTRAP);
}

}  // namespace

Core::Core(Launch& launch)
    : pipes(*this),
      memory(launch.settings().chip),
      scalars(*this),
      definedness(*this),
      polling(*this),
      launch_(launch),
      settings_(launch.settings()),
      checks_(settings_.check),
      launchId_(launch.Id()),
      observers_(launch.WatchCore())
{
    for (const auto& observer : observers_) {
        if (observer->WantsSyncEvents()) syncObservers_.push_back(observer.get());
    }
}

size_t Core::NewStateSlot()
{
    static std::atomic<size_t> next{0};
    const size_t slot = next++;
    if (slot >= kMaxStates) std::abort();
    return slot;
}

Core& Core::CalledFromHost(Site site) { DeviceCallOnHost(site); }

std::string Core::Name() const { return launch_.NameOf(index_); }

void Core::Start(uint32_t index, const void* stackTop)
{
    static const auto& kNothingAcquired = *new SharedClock(std::make_shared<LaunchClock>());
    index_ = index;
    identity_ = launch_.IdentityOf(index);
    const bool cube = identity_.kind != CoreKind::Vector, vector = identity_.kind != CoreKind::Cube;
    pipeSet_ = PipeBit(Pipe::S) | PipeBit(Pipe::MTE2) | PipeBit(Pipe::MTE3) | PipeBit(Pipe::All);
    if (vector) pipeSet_ |= PipeBit(Pipe::V);
    if (cube) pipeSet_ |= PipeBit(Pipe::M) | PipeBit(Pipe::MTE1) | PipeBit(Pipe::FIX);
    const uint32_t vectorSpaces = SpaceBit(Space::UB);
    spaceSet_ = SpaceBit(Space::GM) | (vector ? vectorSpaces : 0) | (cube ? ~vectorSpaces : 0);
    autoSyncs_ = vector && launch_.KernelOf(identity_.kind).autoSync;
    findingsMade_ = 0;
    lastSite_ = Site::None();
    stackTop_ = reinterpret_cast<uintptr_t>(stackTop);
    stackLimit_ = stackTop_ - kChipStackBytes - kStackMargin;
    acquired_ = kNothingAcquired;
    for (auto& state : states_) state.reset();
    bookkeeping = {};
    pipes.Reset();
    buffers.Reset(chip());
    memory.Reset();
    scalars.Reset();
    definedness.Reset();
    polling.Reset();
    recurring.Reset();
    scratch.Reset();
    findings.Clear();
    printed.clear();
    observers_.resize(launchObservers_);
    for (const auto& observer : observers_) observer->OnStart(*this);
}

void Core::KernelReturned()
{
    scalars.Commit();
    for (auto& state : states_) {
        if (state) state->OnKernelEnd(*this);
    }
    pipes.KernelReturned();
}

void Core::End(bool stopped)
{
    scalars.Commit();
    for (auto& state : states_) {
        if (state && stopped) state->OnStop(*this);
    }
    for (const auto& observer : observers_) observer->OnEnd(*this);
}

void Core::Prepare(Op& op)
{
    lastSite_ = op.site;
    op.call = calls_.Id(op.name, op.site);
    if (__builtin_expect(reinterpret_cast<uintptr_t>(&op) < stackLimit_, 0)) ReportDeepStack(op.site);
    for (uint32_t i = 0; i < op.operandCount; i++) Resolve(*this, op, op.operands[i]);
}

[[gnu::always_inline]] inline void Core::Run(Op& op, const Operand* global)
{
    if (global != nullptr && polling.Concerns(*global)) return polling.Issue(op, *global);
    Execute(*this, op);
    Observe(op);
}

[[gnu::flatten]] void Core::Issue(Op& op)
{
    const Operand* global = nullptr;
    uint64_t bytes = 0;
    for (const Operand& operand : op) {
        bytes |= operand.region.bytes;
        if (operand.global) global = &operand;
    }
    if (bytes == 0 && op.operandCount != 0) return;
    scalars.Commit();
    Prepare(op);
    op.direct = !settings_.timingOnly && CanRunDirectly(op);
    op.definedAsOf = 0;
    Run(op, global != nullptr && global->global ? global : nullptr);
}

[[gnu::flatten]] void Core::Reissue(Op& op)
{
    scalars.Commit();
    lastSite_ = op.site;
    Run(op, nullptr);
}

[[gnu::flatten]] bool Core::Reissue(Op& op, Operand& operand, const Global& tensor)
{
    const uint64_t address = AddressOf(tensor), span = operand.end - operand.region.address;
    const uint64_t begin = operand.valid.begin, bytes = operand.valid.Bytes();
    if (reinterpret_cast<uint64_t>(tensor.base) - begin >= bytes || address - begin > bytes - span ||
        Misaligned(address, operand)) {
        return false;
    }
    operand.base = tensor.base;
    operand.region.address = address;
    operand.end = address + span;
    scalars.Commit();
    lastSite_ = op.site;
    Run(op, &operand);
    return true;
}

void Core::Peek(Local tensor, const Region& region, void* packed, Site site)
{
    Op op("an operand", Pipe::V, site);
    Operand& operand = op.Add("operand", Access::Read, tensor, region);
    operand.end = region.End();
    // The op that follows reports what is wrong with the region.
    if (!buffers.Knows(tensor.buffer) || operand.end > memory.Capacity(buffers[tensor.buffer].space)) {
        std::memset(packed, 0, region.bytes);
        return;
    }
    if (settings_.timingOnly) RequireRealBytes(*this, region, site);
    operand.strays = false;
    operand.host = memory.Base(buffers[tensor.buffer].space, operand.end);
    Pack(operand, static_cast<uint8_t*>(packed));
}

[[gnu::noinline]] Allocation* Core::FindAllocation(uint64_t address)
{
    Allocation* const allocation = launch_.AllocationAt(address);
    // A pointer may also lie just outside the allocation that it belongs to.
    const bool inside = allocation != nullptr && allocation->Range().Overlaps({address, address + 1});
    knownRanges_[rangesFound_++ % knownRanges_.size()] =
        inside ? KnownRange{allocation->address, allocation->bytes, allocation} : KnownRange{address, 1, allocation};
    return allocation;
}

void Core::Stamp(Finding& finding)
{
    finding.core = Name();
    finding.order = static_cast<uint64_t>(index_) << 32 | findingsMade_++;
    if (settings_.stopAtError && finding.severity == Severity::Error) TrapForDebugger(finding.code, finding.site);
}

Finding* Core::Report(const char* code, Severity severity, Site site, Site other)
{
    recurring.NoteFault();
    Finding* const finding = checks_ ? findings.Add(code, severity, site, other) : nullptr;
    if (finding != nullptr) Stamp(*finding);
    return finding;
}

Finding& Core::Fatal(const char* code, Site site, Site other)
{
    Finding& finding = findings.AddFatal(code, site, other);
    Stamp(finding);
    return finding;
}

void Core::Stop()
{
    if (!findings.MakeLastErrorFatal()) {
        Fatal("crash", lastSite_).Says("the core cannot go on after this call").Help("run with checks on to see why");
    }
    Fiber::Abandon();
}

void Core::Unsupported(Site site, const std::string& what)
{
    Fatal("unsupported", site).Says(Text("glasscore does not model ", what));
    Stop();
}

void Core::ReportRange(int64_t value, int64_t least, int64_t most, const char* api, const char* parameter, Site site)
{
    if (Finding* finding = Report("bad-parameter", Severity::Error, site)) {
        finding->Says(Text("`", parameter, "` of ", api, " is ", value, ", but must be ",
                           least == most ? Text(least) : Text("from ", least, " to ", most)),
                      Text(parameter, " = ", value));
    }
}

void Core::ReportWrap(int64_t given, int64_t kept, size_t bits, const char* api, const char* parameter, Site site)
{
    if (Finding* finding = Report("bad-parameter", Severity::Error, site)) {
        finding
            ->Says(Text("`", parameter, "` of ", api, " has ", bits, " bits, so ", given, " wraps to ", kept),
                   Text("the chip receives ", kept))
            .Help("split the work into several calls whose values fit");
    }
}

[[gnu::noinline]] void Core::ReportDeepStack(Site site)
{
    const uintptr_t used = stackTop_ - reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    stackLimit_ = 0;
    if (Finding* finding = Report("capacity-exceeded", Severity::Warning, site)) {
        finding
            ->Says(Text("the kernel's stack holds about ", used / 1024, " KiB here, and the chip gives it ",
                        kChipStackBytes / 1024, " KiB"))
            .Help("move large local arrays into a `TBuf`");
    }
}

void Core::Print(std::string_view text)
{
    if (printed.size() >= kMaxPrintedBytes) return;
    printed += text;
    if (printed.size() >= kMaxPrintedBytes) printed += "\n[glasscore: a core may print 16 MiB; the rest is dropped]\n";
}

void Core::NotifyObservers(SyncEvent event)
{
    for (CoreObserver* observer : syncObservers_) observer->OnSync(*this, event);
}

void Core::Announce(const Clock& finished)
{
    for (const auto& observer : observers_) observer->OnRelease(*this, finished);
}

LaunchClock Core::Release(Pipe pipe)
{
    scalars.Commit();
    Clock finished = pipes.After(pipe);
    // The scalar unit issues the signal, after its own earlier accesses.
    finished[Pipe::S] = static_cast<int32_t>(pipes.Issued(Pipe::S));
    Announce(finished);
    return acquired_->With(index_, finished);
}

void Core::Acquire(const LaunchClock& released)
{
    scalars.Commit();
    for (const auto& observer : observers_) observer->OnAcquire(*this, released);
    auto joined = std::make_shared<LaunchClock>(*acquired_);
    joined->Join(released);
    joined->depth++;
    acquired_ = std::move(joined);
    // Work of this core that the others waited for is done by now.
    pipes.FollowOnAllPipes(released.Of(index_));
}

void Core::NotePoll(bool again, bool learns)
{
    for (const auto& observer : observers_) observer->OnPoll(*this, again, learns);
}

void Core::FlushCache(ByteRange range, Site site)
{
    scalars.Commit();
    polling.CacheFlushed();
    for (const auto& observer : observers_) observer->OnCacheFlush(*this, range, site);
}

}  // namespace glasscore
