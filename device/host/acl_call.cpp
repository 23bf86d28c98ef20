#include "host/acl_call.h"

namespace glasscore {

AclCall::Failure& AclCall::LastFailure()
{
    static thread_local Failure failure;
    return failure;
}

Site& AclCall::ScriptSite()
{
    static thread_local Site site = Site::None();
    return site;
}

aclError AclCall::Run(const std::function<void(AclCall&)>& body, const char* name, const void* caller)
{
    const Process::Turn turn;
    AclCall call{turn.process, name, ScriptSite().file != nullptr ? ScriptSite() : Site::AtCode(caller)};
    try {
        body(call);
        return ACL_SUCCESS;
    } catch (const Failure& failure) {
        LastFailure() = failure;
        return failure.code;
    }
}

void AclCall::Refuse(aclError code, const std::string& why, const std::string& help) const
{
    if (Finding* finding = process.Report("acl-error", Severity::Note, site)) {
        finding->Says(Text(name, " returned error ", code, ": ", why)).Help(help);
    }
    Fail(code, why);
}

void AclCall::Fail(aclError code, const std::string& why) const
{
    Failure failure{code, false};
    Text(name, ": ", why).copy(failure.message.data(), failure.message.size() - 1);
    throw Failure(failure);
}

Context& AclCall::CurrentContext() const
{
    Context* context = process.device.Current();
    if (context == nullptr) Refuse(ACL_ERROR_RT_CONTEXT_NULL, kNoContext, kHowToGetAContext);
    return *context;
}

Stream& AclCall::StreamOf(aclrtStream handle) const
{
    Stream* stream = process.device.streams.Find(handle != nullptr ? handle : CurrentContext().defaultStream);
    if (stream == nullptr) Refuse(ACL_ERROR_RT_STREAM_CONTEXT, kNoStream);
    return *stream;
}

Event& AclCall::EventOf(aclrtEvent handle) const
{
    Require(handle != nullptr, "the event is null");
    Event* event = process.device.events.Find(handle);
    if (event == nullptr) Refuse(ACL_ERROR_RT_INVALID_HANDLE, "the event was never created, or has been destroyed");
    return *event;
}

}  // namespace glasscore
