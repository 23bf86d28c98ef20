// How a compiled kernel makes itself known to the runtime, and how it is launched.
#pragma once

#include "glasscore/abi/types.h"

namespace glasscore {

// Which cores run a kernel on a chip with separate cube and vector cores.
enum class TaskType : uint8_t { Unstated, AivOnly, AicOnly, MixAiv1To0, MixAic1To0, MixAic1To1, MixAic1To2 };

// Which compilation of a source file a function came from. `Only` serves the host and every core.
enum class Pass : uint8_t { Only, Host, Vector, Cube };

enum class ParameterKind : uint8_t { Pointer, Scalar, Struct };

struct Parameter {
    ParameterKind kind;
    DType type;  // Of the scalar, or of what the pointer points to
    uint32_t bytes;
};

struct KernelInfo {
    const char* unit;  // Names the source file's build; with `key`, it pairs a kernel's passes
    const char* key;   // Unique in the unit: the signature, with any template arguments
    const char* name;
    Site site;
    Pass pass;
    TaskType task;
    bool rawPointers;  // Device code may dereference __gm__ or __ubuf__ pointers itself
    bool autoSync;
    const char* parameterNames;  // Separated by commas
    const Parameter* parameters;
    uint32_t parameterCount;
    void (*invoke)(void* const* arguments);  // Runs the body on copies of the arguments
};

namespace rt {

// Called while the program or module loads, once for each pass. The runtime keeps a copy of `kernel`.
GLASSCORE_EXPORT void RegisterKernel(const KernelInfo& kernel);

// The values between <<< and >>>, for this thread's next EnterKernel.
GLASSCORE_EXPORT void ConfigureLaunch(int64_t blocks, void* stream, Site site);

// Runs the configured launch to its end. On a core it just calls the body.
GLASSCORE_EXPORT void EnterKernel(const KernelInfo& kernel, void* const* arguments);

// The host pointer for a cast to a __ubuf__ (or other on-chip) pointer. `address` may be a host pointer already.
GLASSCORE_EXPORT void* LocalPointer(Position position, uint64_t address);

}  // namespace rt
}  // namespace glasscore
