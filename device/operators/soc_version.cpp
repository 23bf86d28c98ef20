// Old operator projects' scripts load the runtime library from Python to learn the chip's name. No header declares it.
#include <cstring>

#include "host/acl_call.h"

extern "C" GLASSCORE_EXPORT int64_t rtGetSocVersion(char* name, uint32_t capacity)
{
    return glasscore::AclCall::Run([&](glasscore::AclCall& call) {
        const std::string& chip = call.process.settings.chip.name;
        call.Require(name != nullptr && chip.size() < capacity, "the buffer is too small for the chip's name");
        std::memcpy(name, chip.c_str(), chip.size() + 1);
    });
}
