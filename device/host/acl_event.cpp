// ACL: events. Their times are the stream's estimated times on the chip.
#include "host/acl_call.h"

using namespace glasscore;

namespace {

constexpr uint32_t kEveryUse = ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE;

void CreateEvent(const AclCall& call, aclrtEvent* event, uint32_t flags, bool completeAtFirst)
{
    aclrtEvent& result = call.Output(event);
    call.CurrentContext();
    result = call.process.device.events.Add({flags, completeAtFirst, {}});
}

// Whether the event counts as complete. All that it marks has been run, so asking is as good as waiting.
bool Synchronize(const AclCall& call, aclrtEvent handle)
{
    const Event& event = call.EventOf(handle);
    if (event.mark) call.process.order.HostWaits(*event.mark);
    return event.mark || event.completeAtFirst;
}

double Microseconds(const AclCall& call, aclrtEvent handle)
{
    const Event& event = call.EventOf(handle);
    if (!event.mark || (event.flags & ACL_EVENT_TIME_LINE) == 0) {
        call.Refuse(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, event.mark
                                                              ? "the event was created without ACL_EVENT_TIME_LINE"
                                                              : "the event has not been recorded");
    }
    return event.mark->microseconds;
}

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event)
{
    return AclCall::Run([&](AclCall& call) { CreateEvent(call, event, kEveryUse, false); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag)
{
    return AclCall::Run([&](AclCall& call) { CreateEvent(call, event, flag, false); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag)
{
    // The manual sets no condition on waiting for one of these.
    return AclCall::Run([&](AclCall& call) { CreateEvent(call, event, flag | ACL_EVENT_SYNC, true); });
}

aclError aclrtDestroyEvent(aclrtEvent event)
{
    return AclCall::Run([&](AclCall& call) {
        call.EventOf(event);
        call.process.device.events.Remove(event);
    });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream)
{
    return AclCall::Run(
        [&](AclCall& call) { call.EventOf(event).mark = call.process.order.Mark(call.StreamOf(stream).id); });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream)
{
    return AclCall::Run([&](AclCall& call) {
        call.StreamOf(stream);
        call.EventOf(event).mark.reset();
    });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event)
{
    return AclCall::Run([&](AclCall& call) {
        const uint32_t waiter = call.StreamOf(stream).id;
        const Event& awaited = call.EventOf(event);
        if ((awaited.flags & ACL_EVENT_SYNC) == 0) {
            call.Refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the event was created without ACL_EVENT_SYNC");
        }
        if (awaited.mark) call.process.order.StreamWaits(waiter, *awaited.mark);
    });
}

aclError aclrtSynchronizeEvent(aclrtEvent event)
{
    return AclCall::Run([&](AclCall& call) { Synchronize(call, event); });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t /*timeout*/)
{
    return AclCall::Run([&](AclCall& call) { Synchronize(call, event); });
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status)
{
    return AclCall::Run([&](AclCall& call) {
        call.Output(status) = Synchronize(call, event) ? ACL_EVENT_STATUS_COMPLETE : ACL_EVENT_STATUS_NOT_READY;
    });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status)
{
    return AclCall::Run([&](AclCall& call) {
        call.Output(status) =
            Synchronize(call, event) ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
    });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent)
{
    return AclCall::Run([&](AclCall& call) {
        const double elapsed = Microseconds(call, endEvent) - Microseconds(call, startEvent);
        if (elapsed < 0)
            call.Refuse(ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "the end event comes before the start event");
        call.Output(ms) = static_cast<float>(elapsed / 1000);
    });
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp)
{
    return AclCall::Run(
        [&](AclCall& call) { call.Output(timestamp) = static_cast<uint64_t>(Microseconds(call, event)); });
}
