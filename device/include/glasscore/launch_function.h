// What the generated aclrtlaunch_KERNEL.h headers share.
#pragma once

#include "acl/acl.h"

#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel

namespace glasscore {

// Stands for a parameter whose type the header cannot name, such as a tiling struct. It travels as a pointer.
struct ByAddress {
    template <typename T>
    ByAddress(T* value) : address(value)
    {
    }
    template <typename T>
    ByAddress(const T& value) : address(&value)
    {
    }

    const void* address;
};

}  // namespace glasscore
