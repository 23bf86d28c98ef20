// What pyACL needs beyond ACL itself. glasscore/runtime/acl_binding.py calls these.
#include <cstring>

#include "host/acl_call.h"

using namespace glasscore;

extern "C" {

// This thread's calls come from that line, until it names another. The text must last.
ACL_FUNC_VISIBILITY void glasscore_acl_called_from(const char* file, uint32_t line)
{
    AclCall::ScriptSite() = Site(file, line);
}

// A read by Python, which is checked against the streams. `copy` may be null.
ACL_FUNC_VISIBILITY aclError glasscore_acl_host_reads(const void* data, size_t bytes, void* copy)
{
    const auto read = [&](AclCall& call) {
        call.process.Use(call.OnHost(), {AddressOf(data), AddressOf(data) + bytes}, Usage::Read);
        if (copy != nullptr && bytes != 0) std::memcpy(copy, data, bytes);
    };
    return AclCall::Run(read, "the host");
}
}
