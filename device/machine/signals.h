// The process's fault and interrupt signals.
#pragma once

#include "glasscore/abi/types.h"

namespace glasscore {

struct Fault {
    int signal = 0;
    uint64_t address = 0;        // That the instruction touched
    const void* code = nullptr;  // The instruction
};

// `handler` runs in the signal handler, for a fault outside any kernel. If it returns, the handler that was there
// before ours takes over.
void OnHostFault(void (*handler)(const Fault& fault));

// Ends the process, for a call into the device model from outside any kernel. `handler` may report it first.
void OnDeviceCallOnHost(void (*handler)(Site site));
[[noreturn]] void DeviceCallOnHost(Site site);

// Idempotent. A fault in a kernel abandons its fiber.
void InstallFaultHandlers();

// While one lives, Ctrl-C is noted as well as handled as before.
class InterruptWatch {
public:
    InterruptWatch();
    InterruptWatch(const InterruptWatch&) = delete;
    InterruptWatch& operator=(const InterruptWatch&) = delete;
    ~InterruptWatch();

    bool Interrupted() const;

private:
    uint64_t seen_;
};

// Sent to a worker thread, it abandons the fiber there if that is in the kernel's own code.
int PreemptSignal();

}  // namespace glasscore
