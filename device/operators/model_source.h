// Where an .om file's bytes are, as a member of a request to the helper.
#pragma once

#include <filesystem>

#include "host/acl_call.h"
#include "operators/json.h"

namespace glasscore::operators {

// Absolute, since the program may have changed its folder after the helper started.
inline std::string ModelAtPath(const AclCall& call, const char* path)
{
    call.Require(path != nullptr && *path != '\0', "the path is null or empty");
    std::error_code ignored;
    return Text(R"("path": )", JsonString(std::filesystem::absolute(path, ignored).string()));
}

inline std::string ModelInMemory(const AclCall& call, const void* data, size_t bytes)
{
    call.Require(data != nullptr && bytes != 0, "the model is null or empty");
    return Text(R"("content": )", JsonBytes(data, bytes));
}

}  // namespace glasscore::operators
