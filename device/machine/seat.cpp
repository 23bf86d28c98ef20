#include "machine/seat.h"

#include <csignal>
#include <cstring>

#include "machine/image.h"
#include "machine/launch.h"

namespace glasscore {
namespace {

__thread Seat* currentSeat = nullptr;

Site SiteOf(const Fault& fault) { return Site::AtCode(static_cast<const char*>(fault.code) + 1); }

bool InOwnCode(const Fiber& fiber)
{
    const auto code = reinterpret_cast<uint64_t>(fiber.fault.code);
    return code >= fiber.ownCodeBegin && code < fiber.ownCodeEnd;
}

void ReportFault(Core& core, const Fiber& fiber)
{
    const Fault& fault = fiber.fault;
    Site site = InOwnCode(fiber) ? SiteOf(fault) : core.LastSite();
    if (site.file == nullptr) site = core.launch().request().kernel->site;
    const bool badAddress = fault.signal == SIGSEGV || fault.signal == SIGBUS;
    if (badAddress && IsDeviceAddress(fault.address)) {
        const Allocation* allocation = core.AllocationAt(fault.address);
        if (allocation != nullptr && allocation->Range().Overlaps({fault.address, fault.address + 1})) {
            core.Fatal("unsupported", site)
                .Says("glasscore does not model this way of reaching GM through a raw pointer")
                .Help("declare the pointer `__gm__` where it is dereferenced, or use a GlobalTensor");
        } else {
            core.Fatal("gm-out-of-bounds", site).Says("a raw pointer reaches device memory outside every allocation");
        }
        return;
    }
    Finding& finding = core.Fatal("crash", site);
    if (badAddress && fiber.Overflowed()) {
        finding.Says("the kernel overflowed its stack").Help("look for endless recursion or a huge local array");
    } else if (badAddress) {
        finding.Says(fault.address < 4096 ? "the kernel dereferenced a null pointer"
                                          : "the kernel touched an invalid address");
    } else if (fault.signal == SIGFPE) {
        finding.Says("the kernel divided an integer by zero");
    } else {
        finding.Says(Text("the kernel crashed: ", strsignal(fault.signal)));
    }
    if (!InOwnCode(fiber)) finding.locations.front().label = "at or after this line";
}

}  // namespace

Seat& CurrentSeat() { return *currentSeat; }

void Seat::Start(uint32_t index)
{
    core.Start(index, fiber.StackTop());
    returned = hasTurn = false;
    polls = 0;
    const KernelInfo& kernel = core.launch().KernelOf(core.Identity().kind);
    const auto entry = reinterpret_cast<uint64_t>(kernel.invoke);
    if (entry < fiber.ownCodeBegin || entry >= fiber.ownCodeEnd) {
        const ByteRange code = SegmentAt(entry).range;
        fiber.ownCodeBegin = code.begin;
        fiber.ownCodeEnd = code.end;
    }
    fiber.Start([this, &kernel] {
        try {
            kernel.invoke(core.launch().request().arguments);
            core.KernelReturned();
            returned = true;
        } catch (const std::exception& error) {
            core.Fatal("crash", core.LastSite()).Says(Text("the host could not go on: ", error.what()));
        }
    });
}

bool Seat::Resume()
{
    currentSeat = this;
    currentCore = &core;
    const bool live = fiber.Resume() == Fiber::State::Live;
    currentCore = nullptr;
    return live;
}

void Seat::End()
{
    if (fiber.fault.signal == PreemptSignal()) {
        waitsAt = SiteOf(fiber.fault);
    } else if (fiber.fault.signal != 0) {
        ReportFault(core, fiber);
    }
    core.End(!returned);
}

}  // namespace glasscore
