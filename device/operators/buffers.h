// The data buffers that a program gives to a single operator or a model.
#pragma once

#include "host/acl_call.h"
#include "host/acl_types.h"

namespace glasscore::operators {

// Refuses the call unless the buffer holds this many bytes. `subject` is such as "input 0".
inline void* DataOf(const AclCall& call, const aclDataBuffer* buffer, uint64_t bytes, const std::string& subject)
{
    if (buffer == nullptr || (buffer->data == nullptr && bytes != 0)) {
        call.Refuse(ACL_ERROR_INVALID_PARAM, Text("the buffer of ", subject, " is null"));
    }
    if (buffer->size < bytes) {
        call.Refuse(ACL_ERROR_INVALID_PARAM,
                    Text("the buffer of ", subject, " has ", buffer->size, " bytes, and its tensor needs ", bytes));
    }
    return buffer->data;
}

}  // namespace glasscore::operators
