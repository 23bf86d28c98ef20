#include "machine/signals.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <mutex>

#include "machine/fiber.h"

namespace glasscore {
namespace {

using Action = struct sigaction;

std::array<Action, NSIG> earlierActions{};
std::atomic<void (*)(const Fault&)> hostFaultHandler{nullptr};
std::atomic<void (*)(Site)> deviceCallHandler{nullptr};
std::atomic<uint64_t> interrupts{0};
std::mutex watchMutex;
uint32_t watches = 0;

const void* InstructionOf(const void* context)
{
    const mcontext_t& machine = static_cast<const ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
    return reinterpret_cast<const void*>(machine.gregs[REG_RIP]);
#elif defined(__aarch64__)
    return reinterpret_cast<const void*>(machine.pc);
#else
#error "glasscore runs on x86-64 and aarch64"
#endif
}

void PassOn(int signal, siginfo_t* info, void* context)
{
    const Action& earlier = earlierActions[signal];
    if ((earlier.sa_flags & SA_SIGINFO) != 0) return earlier.sa_sigaction(signal, info, context);
    if (earlier.sa_handler == SIG_IGN) return;
    if (earlier.sa_handler != SIG_DFL) return earlier.sa_handler(signal);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void OnFault(int signal, siginfo_t* info, void* context)
{
    const Fault fault{signal, reinterpret_cast<uint64_t>(info->si_addr), InstructionOf(context)};
    if (Fiber* fiber = Fiber::Running()) {
        fiber->fault = fault;
        Fiber::Abandon();
    }
    if (const auto handler = hostFaultHandler.load()) handler(fault);
    PassOn(signal, info, context);
}

void OnPreempt(int /*signal*/, siginfo_t* /*info*/, void* context)
{
    Fiber* const fiber = Fiber::Running();
    const auto code = reinterpret_cast<uint64_t>(InstructionOf(context));
    if (fiber == nullptr || code < fiber->ownCodeBegin || code >= fiber->ownCodeEnd) return;
    fiber->fault = {PreemptSignal(), 0, InstructionOf(context)};
    Fiber::Abandon();
}

void OnInterrupt(int signal, siginfo_t* info, void* context)
{
    if (earlierActions[signal].sa_handler != SIG_IGN) interrupts++;
    PassOn(signal, info, context);
}

// Does nothing if the handler is ours already.
void Handle(int signal, void (*handler)(int, siginfo_t*, void*))
{
    Action action{}, earlier{};
    sigaction(signal, nullptr, &earlier);
    if (earlier.sa_sigaction == handler) return;
    earlierActions[signal] = earlier;
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | (signal == SIGINT ? earlier.sa_flags & SA_RESTART : SA_RESTART);
    sigaction(signal, &action, nullptr);
}

}  // namespace

int PreemptSignal() { return SIGRTMAX - 3; }

void OnHostFault(void (*handler)(const Fault& fault)) { hostFaultHandler = handler; }

void InstallFaultHandlers()
{
    static std::once_flag once;
    std::call_once(once, [] {
        for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) Handle(signal, OnFault);
        Handle(PreemptSignal(), OnPreempt);
    });
}

void OnDeviceCallOnHost(void (*handler)(Site site)) { deviceCallHandler = handler; }

void DeviceCallOnHost(Site site)
{
    if (const auto handler = deviceCallHandler.load()) handler(site);
    std::fprintf(stderr, "glasscore: device code was called outside a kernel");
    if (site.line != 0) std::fprintf(stderr, ", at %s:%lu", site.file, site.line);
    std::fputc('\n', stderr);
    std::fflush(nullptr);
    _exit(1);
}

InterruptWatch::InterruptWatch() : seen_(interrupts)
{
    const std::lock_guard lock(watchMutex);
    if (watches++ == 0) Handle(SIGINT, OnInterrupt);
}

InterruptWatch::~InterruptWatch()
{
    const std::lock_guard lock(watchMutex);
    if (--watches == 0) sigaction(SIGINT, &earlierActions[SIGINT], nullptr);
}

bool InterruptWatch::Interrupted() const { return interrupts != seen_; }

}  // namespace glasscore
