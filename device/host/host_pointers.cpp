#include "host/host_pointers.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "machine/text.h"

namespace glasscore {
namespace {

// Not merely "no device address": programs pass numbers and unset pointers too.
bool IsHostMemory(uint64_t address)
{
    unsigned char resident = 0;
    return !IsDeviceAddress(address) && mincore(PointerTo(address - address % getpagesize()), 1, &resident) == 0;
}

}  // namespace

HostPointers::HostPointers(const Kernel& kernel, void* const* arguments, Site launch)
    : launch_(launch), arguments_(arguments, arguments + kernel.parameters.size())
{
    for (size_t i = 0; i < arguments_.size(); i++) {
        if (kernel.parameters[i].kind != ParameterKind::Pointer) continue;
        uint64_t address = 0;
        std::memcpy(&address, arguments_[i], sizeof(address));
        if (address == 0 || !IsHostMemory(address)) continue;
        const AllocationPtr empty = AllocateGlobal(Allocation::Kind::Device, 0, 0, UINT64_MAX, launch);
        if (empty) arguments_[i] = &standIns_.emplace_back(StandIn{empty, empty->address}).address;
    }
}

HostPointers::~HostPointers()
{
    for (const StandIn& standIn : standIns_) FreeGlobal(*standIn.allocation);
}

Findings HostPointers::Explain(const Findings& findings, Allocator wanted) const
{
    Findings explained;
    for (const Finding& original : findings.All()) {
        Finding* finding = original.fatal
                               ? &explained.AddFatal(original.code, original.site, original.other)
                               : explained.Add(original.code, original.severity, original.site, original.other);
        if (finding == nullptr) continue;
        *finding = original;
        for (const StandIn& standIn : standIns_) {
            const std::string name = standIn.allocation->Label();
            if (std::strcmp(original.code, "gm-out-of-bounds") != 0 || original.message.find(name) == std::string::npos)
                continue;
            finding->locations.resize(1, original.locations.front());
            finding->Says(name + " points to host memory, which the chip cannot reach", "used here");
            finding->Also(launch_, "passed here")
                .Help(Text("allocate it with `", wanted, "`, and copy the data there"));
        }
    }
    return explained;
}

}  // namespace glasscore
