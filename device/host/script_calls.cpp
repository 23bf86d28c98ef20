// What pyACL needs beyond ACL itself. glasscore/runtime/acl_binding.py calls these.
#include "host/acl_call.h"

using namespace glasscore;

extern "C" {

// This thread's calls come from that line, until it names another. The text must last.
ACL_FUNC_VISIBILITY void glasscore_acl_called_from(const char* file, uint32_t line)
{
    AclCall::ScriptSite() = Site(file, line);
}

// Python is about to read these bytes.
ACL_FUNC_VISIBILITY aclError glasscore_acl_host_reads(const void* data, size_t bytes)
{
    const auto read = [&](AclCall& call) {
        call.process.Use(call.OnHost(), {AddressOf(data), AddressOf(data) + bytes}, Usage::Read);
    };
    return AclCall::Run(read, "the host");
}
}
