// ACL: streams, and host functions on them.
#include <pthread.h>

#include <algorithm>
#include <condition_variable>

#include "host/acl_call.h"

using namespace glasscore;

namespace {

constexpr size_t kMaxStreams = 2048;

// Callbacks run where they are launched. This tells a thread in aclrtProcessReport that one of its own has.
class Reports {
public:
    static Reports& Get()
    {
        static auto* const reports = new Reports;  // Never destroyed: a thread may wait on it at exit.
        return *reports;
    }

    void Post(uint64_t thread)
    {
        const std::lock_guard lock(mutex_);
        unseen_[thread]++;
        posted_.notify_all();
    }

    bool Take(uint64_t thread, int32_t milliseconds)
    {
        std::unique_lock lock(mutex_);
        const auto ready = [&] { return unseen_[thread] != 0; };
        if (milliseconds < 0) posted_.wait(lock, ready);
        if (!posted_.wait_for(lock, std::chrono::milliseconds(milliseconds), ready)) return false;
        unseen_[thread]--;
        return true;
    }

private:
    std::mutex mutex_;
    std::condition_variable posted_;
    std::map<uint64_t, uint64_t> unseen_;
};

void CreateStream(const AclCall& call, aclrtStream* stream)
{
    Device& device = call.process.device;
    aclrtStream& result = call.Output(stream);
    call.CurrentContext();
    if (device.streams.All().size() >= kMaxStreams) {
        call.Refuse(ACL_ERROR_RT_NO_STREAM_RESOURCE, Text("all ", kMaxStreams, " streams are in use"));
    }
    result = device.CreateStream(device.CurrentHandle());
}

void DestroyStream(const AclCall& call, aclrtStream stream)
{
    Device& device = call.process.device;
    call.Require(stream != nullptr && device.contexts.Find(call.StreamOf(stream).context)->defaultStream != stream,
                 "the default stream cannot be destroyed");
    device.DestroyStream(stream);
}

void Synchronize(const AclCall& call, aclrtStream stream)
{
    StreamOrder& order = call.process.order;
    order.HostWaits(order.Mark(call.StreamOf(stream).id));
}

// A host function may tell any thread that the stream has got this far, in ways that cannot be seen from here. So it
// counts as a wait by the host.
void ReachHostFunction(const AclCall& call, aclrtStream stream, aclrtHostFunc function)
{
    call.Require(function != nullptr, "the function is null");
    Synchronize(call, stream);
}

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream)
{
    return AclCall::Run([&](AclCall& call) { CreateStream(call, stream); });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t /*flag*/)
{
    return AclCall::Run([&](AclCall& call) { CreateStream(call, stream); });
}

aclError aclrtDestroyStream(aclrtStream stream)
{
    return AclCall::Run([&](AclCall& call) { DestroyStream(call, stream); });
}

aclError aclrtDestroyStreamForce(aclrtStream stream)
{
    return AclCall::Run([&](AclCall& call) { DestroyStream(call, stream); });
}

aclError aclrtSynchronizeStream(aclrtStream stream)
{
    return AclCall::Run([&](AclCall& call) { Synchronize(call, stream); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*timeout*/)
{
    return AclCall::Run([&](AclCall& call) { Synchronize(call, stream); });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status)
{
    return AclCall::Run([&](AclCall& call) {
        Synchronize(call, stream);
        call.Output(status) = ACL_STREAM_STATUS_COMPLETE;
    });
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId)
{
    return AclCall::Run([&](AclCall& call) { call.Output(streamId) = static_cast<int32_t>(call.StreamOf(stream).id); });
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode)
{
    return AclCall::Run([&](AclCall& call) {
        call.StreamOf(stream);
        call.Require(mode == ACL_CONTINUE_ON_FAILURE || mode == ACL_STOP_ON_FAILURE, "there is no such mode");
    });
}

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args)
{
    const aclError status = AclCall::Run([&](AclCall& call) { ReachHostFunction(call, stream, fn); });
    if (status == ACL_SUCCESS) fn(args);
    return status;
}

aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream)
{
    return AclCall::Run([&](AclCall& call) {
        std::optional<uint64_t>& thread = call.StreamOf(stream).callbackThread;
        if (thread) call.Refuse(ACL_ERROR_RT_STREAM_SUBSCRIBE, "the stream has a callback thread already");
        thread = threadId;
    });
}

aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream)
{
    return AclCall::Run([&](AclCall& call) {
        std::optional<uint64_t>& thread = call.StreamOf(stream).callbackThread;
        if (thread != threadId) call.Refuse(ACL_ERROR_RT_STREAM_SUBSCRIBE, "that is not the stream's callback thread");
        thread.reset();
    });
}

aclError aclrtLaunchCallback(aclrtCallback fn, void* userData, aclrtCallbackBlockType /*blockType*/, aclrtStream stream)
{
    std::optional<uint64_t> thread;
    const aclError status = AclCall::Run([&](AclCall& call) {
        thread = call.StreamOf(stream).callbackThread;
        if (!thread) {
            call.Refuse(ACL_ERROR_RT_STREAM_NO_CB_REG, "the stream has no callback thread",
                        "call aclrtSubscribeReport first");
        }
        ReachHostFunction(call, stream, fn);
    });
    if (status == ACL_SUCCESS && thread) {
        fn(userData);
        Reports::Get().Post(*thread);
    }
    return status;
}

aclError aclrtProcessReport(int32_t timeout)
{
    if (timeout == 0 || timeout < -1) return ACL_ERROR_INVALID_PARAM;
    return Reports::Get().Take(pthread_self(), timeout) ? ACL_SUCCESS : ACL_ERROR_RT_REPORT_TIMEOUT;
}
