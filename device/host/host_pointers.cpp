#include "host/host_pointers.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "machine/text.h"

namespace glasscore {
namespace {

// Not merely "no device address": programs pass numbers and unset pointers too.
bool IsHostMemory(uint64_t address)
{
    unsigned char resident = 0;
    return !IsDeviceAddress(address) && mincore(PointerTo(address - address % getpagesize()), 1, &resident) == 0;
}

// The object's size is unknown, so this goes to the end of its mapping.
uint64_t ReadableBytesAt(uint64_t address)
{
    constexpr uint64_t kMostCopied = uint64_t{64} << 20;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        uint64_t begin = 0;
        uint64_t end = 0;
        char dash = 0;
        char readable = 0;
        std::istringstream(line) >> std::hex >> begin >> dash >> end >> readable;
        if (begin <= address && address < end && readable == 'r') return std::min(end - address, kMostCopied);
    }
    return 0;
}

bool IsAboutAccess(const Finding& finding)
{
    return std::strcmp(finding.code, "gm-out-of-bounds") == 0 || finding.message.find("read-only") != std::string::npos;
}

}  // namespace

HostPointers::HostPointers(const Kernel& kernel, void* const* arguments, Site launch, Allocator wanted)
    : launch_(launch), wanted_(wanted), arguments_(arguments, arguments + kernel.parameters.size())
{
    for (size_t i = 0; i < arguments_.size(); i++) {
        if (kernel.parameters[i].kind != ParameterKind::Pointer) continue;
        uint64_t address = 0;
        std::memcpy(&address, arguments_[i], sizeof(address));
        if (address == 0 || !IsHostMemory(address)) continue;
        const uint64_t bytes = wanted == Allocator::CpuDebug ? ReadableBytesAt(address) : 0;
        const AllocationPtr copy = AllocateGlobal(Allocation::Kind::Device, bytes, 0, UINT64_MAX, launch);
        if (!copy) continue;
        if (bytes != 0) {
            std::memmove(copy->host, PointerTo(address), bytes);
            copy->HostWrote({0, bytes});
            copy->readOnly = true;
        }
        arguments_[i] = &standIns_.emplace_back(StandIn{copy, copy->address}).address;
    }
}

HostPointers::~HostPointers()
{
    for (const StandIn& standIn : standIns_) FreeGlobal(*standIn.allocation);
}

Findings HostPointers::Explain(const Findings& findings) const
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
            if (!IsAboutAccess(original) || original.message.find(name) == std::string::npos) continue;
            finding->locations.resize(1, original.locations.front());
            finding->Says(name + " points to host memory, which the chip cannot reach", "used here");
            finding->Also(launch_, "passed here")
                .Help(Text("allocate it with `", wanted_, "`, and copy the data there"));
        }
    }
    return explained;
}

}  // namespace glasscore
