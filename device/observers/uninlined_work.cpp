#include "observers/uninlined_work.h"

#include "glasscore/abi/inlining.h"

namespace glasscore {
namespace {

// Far more calls than a pipe can lag behind.
constexpr size_t kMaxStays = 256;

Clock IssuedSoFar(const Pipes& pipes)
{
    Clock issued;
    for (size_t pipe = 0; pipe < kPipeCount; pipe++)
        issued.ticks[pipe] = static_cast<int32_t>(pipes.Issued(static_cast<Pipe>(pipe)));
    return issued;
}

}  // namespace

void UninlinedWork::Enter(const Pipes& pipes)
{
    if (depth_++ == 0) stays_.push_back({IssuedSoFar(pipes), {}});
}

void UninlinedWork::Leave(const Pipes& pipes)
{
    if (--depth_ != 0) return;
    stays_.back().after = IssuedSoFar(pipes);
    if (stays_.back().after.ticks == stays_.back().before.ticks) stays_.pop_back();
    if (stays_.size() > kMaxStays) stays_.pop_front();
}

bool UninlinedWork::Concerns(Pipe pipe, uint32_t tick) const
{
    if (depth_ != 0) return true;
    const auto stay = std::partition_point(stays_.begin(), stays_.end(),
                                           [&](const Stay& one) { return !one.after.Covers(pipe, tick); });
    return stay != stays_.end() && !stay->before.Covers(pipe, tick);
}

void rt::EnterUninlined()
{
    if (currentCore == nullptr) return;
    currentCore->scalars.Commit();
    currentCore->State<UninlinedWork>().Enter(currentCore->pipes);
}

void rt::LeaveUninlined()
{
    if (currentCore == nullptr) return;
    currentCore->scalars.Commit();
    currentCore->State<UninlinedWork>().Leave(currentCore->pipes);
}

}  // namespace glasscore
