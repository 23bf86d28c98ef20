// What every ACL function does around its own work: the lock, the caller's site, and errors as return codes.
#pragma once

#include <array>
#include <functional>

#include "acl/acl.h"
#include "host/process.h"
#include "machine/text.h"

namespace glasscore {

class AclCall {
public:
    // The thread's last failure, for aclGetRecentErrMsg and aclrtGetLastError.
    struct Failure {
        aclError code = ACL_SUCCESS;
        bool read = true;
        std::array<char, 512> message{};  // No destructor, since static destructors make ACL calls too
    };
    static Failure& LastFailure();

    // The line of a Python script that this thread is calling from, or Site::None().
    static Site& ScriptSite();

    // Call it straight from the ACL function, so that the defaults describe that function.
    static aclError Run(const std::function<void(AclCall&)>& body, const char* name = __builtin_FUNCTION(),
                        const void* caller = __builtin_return_address(0));

    // Ends the call with an error code. Programs often drop these, so it leaves a note too.
    [[noreturn]] void Refuse(aclError code, const std::string& why, const std::string& help = "") const;

    // The same, for a fault that has been reported as a finding.
    [[noreturn]] void Fail(aclError code, const std::string& why) const;

    void Require(bool condition, const char* why) const
    {
        if (!condition) Refuse(ACL_ERROR_INVALID_PARAM, why);
    }

    template <typename T>
    T& Output(T* pointer) const
    {
        Require(pointer != nullptr, "the pointer for its result is null");
        return *pointer;
    }

    // Each of these refuses the call if there is no such thing.
    Context& CurrentContext() const;
    Stream& StreamOf(aclrtStream handle) const;
    Event& EventOf(aclrtEvent handle) const;

    // This call as a task of the host itself, or of a stream.
    Task OnHost() const { return {name, site}; }
    Task OnStream(aclrtStream handle) const { return process.order.Submit(StreamOf(handle).id, name, site); }

    Process& process;
    const char* name;
    Site site;
};

}  // namespace glasscore
