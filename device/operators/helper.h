// The Python process that does for a C program whatever needs the operator registry or a compiler. It is started by
// the first request, and ends with the program. glasscore/operators/server.py answers.
#pragma once

#include "host/acl_call.h"
#include "operators/channel.h"

namespace glasscore::operators {

// Sends `{"service": service, "soc": ..., members}`, and reports the findings that come back. If there is an error
// among them it ends the call with the service's error code. Otherwise the result is ready to read from the channel.
Channel& AskHelper(const AclCall& call, const char* service, const std::string& members);

}  // namespace glasscore::operators
