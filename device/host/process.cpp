#include "host/process.h"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <iostream>

#include "host/stream_race.h"
#include "machine/text.h"

namespace glasscore {
namespace {

std::atomic<Process*> started{nullptr};

void FlushOutput()
{
    std::cout.flush();
    std::fflush(stdout);
}

[[noreturn]] void Refuse(const std::string& why)
{
    FlushOutput();
    std::fprintf(stderr, "glasscore: %s\n", why.c_str());
    _exit(kRejected);
}

// A run whose findings cannot be kept must not look like a pass.
template <typename Action>
void OrRefuse(Action action)
{
    try {
        action();
    } catch (const std::exception& error) {
        Refuse(error.what());
    }
}

// The library's destructors run after the program's own, which may still free memory.
__attribute__((destructor)) void EndProcess()
{
    if (Process* process = Process::Started()) process->AtExit();
}

}  // namespace

Process::Process(const Companion& companion)
    : settings(companion.settings),
      companion_(companion),
      record_(companion.recordPath, settings.chip.name),
      timeLimit_(settings.timeoutSeconds)
{
}

Process& Process::Start()
{
    static std::once_flag once;
    std::call_once(once, [] {
        OrRefuse([] { started = new Process(Companion()); });
        pthread_atfork(nullptr, nullptr, [] { OrRefuse([] { Started()->record_.Restart(); }); });
    });
    return *started;
}

Process* Process::Started() { return started; }

Process::Turn::Turn() : process(Start()) { process.mutex_.lock(); }

Process::Turn::~Turn()
{
    process.guard.Update();
    process.Publish();
    process.mutex_.unlock();
}

Finding* Process::Report(const char* code, Severity severity, Site site, Site other)
{
    return settings.check ? findings.Add(code, severity, site, other) : nullptr;
}

Finding& Process::Fatal(const char* code, Site site, Site other)
{
    Publish();
    return findings.AddFatal(code, site, other);
}

void Process::RecordLaunch(const std::string& kernel, int64_t blocks, const std::string& json, const Findings& found)
{
    OrRefuse([&] {
        record_.AddLaunch(kernel, blocks, json);
        record_.AddFindings(found);
    });
}

void Process::Use(const Task& task, ByteRange bytes, Usage usage, const char* verb)
{
    if (!settings.check) return;
    guard.Open(bytes);
    const std::optional<StreamConflict> conflict = order.Use(task, bytes, usage);
    if (!conflict) return;
    if (Finding* finding = Report("stream-race", Severity::Error, task.site, conflict->earlier.site)) {
        if (verb == nullptr) verb = usage == Usage::Read ? "reads" : "writes";
        DescribeRace(*finding, task, verb, *conflict, memories.Describe(conflict->bytes));
    }
}

double Process::SecondsLeft() const
{
    // A little early, so that a launch can say where it hangs before the whole program is stopped from outside.
    constexpr double kMargin = 0.05;
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    return timeLimit_ > 0 ? std::max(timeLimit_ - spent.count() - kMargin, kMargin) : 0;
}

void Process::Publish()
{
    const bool stop = settings.stopAtError && findings.HasError();
    OrRefuse([&] { record_.AddFindings(findings); });
    findings.Clear();
    if (stop) {
        settings.stopAtError = false;
        std::raise(SIGTRAP);
    }
}

int Process::Close()
{
    Publish();
    OrRefuse([&] { record_.End(); });
    FlushOutput();
    return companion_.Finish();
}

void Process::AtExit()
{
    // Another thread may be in a launch that never ends.
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return;
    guard.OpenAll();
    if (settings.check) memories.ReportAtExit(findings);
    if (const int status = Close()) {
        std::fflush(nullptr);
        _exit(status);
    }
}

void Process::Abort() { _exit(std::max(Close(), kFailed)); }

void Process::Unsupported(Site site, const std::string& what)
{
    Fatal("unsupported", site).Says("glasscore does not model " + what);
    Abort();
}

}  // namespace glasscore
