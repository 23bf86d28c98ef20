// The vendor's compiler adds no auto-sync to a function that it does not inline.
#pragma once

#include "glasscore/abi/types.h"

namespace glasscore {
namespace rt {

// Neither does anything on the host.
GLASSCORE_EXPORT void EnterUninlined();
GLASSCORE_EXPORT void LeaveUninlined();

}  // namespace rt

// The rewriter puts one at the start of each device function that is declared noinline.
struct UninlinedScope {
    UninlinedScope() { rt::EnterUninlined(); }
    UninlinedScope(const UninlinedScope&) = delete;
    UninlinedScope& operator=(const UninlinedScope&) = delete;
    ~UninlinedScope() { rt::LeaveUninlined(); }
};

}  // namespace glasscore
