// Finds the memory that an operand names, and checks its bounds and alignment.
#pragma once

#include "machine/allocation.h"
#include "machine/core.h"

namespace glasscore {

// Off the hot path. Each may stop the core.
[[noreturn, gnu::cold]] void StopForNoStorage(Core& core, const Op& op, const Operand& operand);
[[gnu::cold]] void ReportLocalFaults(Core& core, const Op& op, const Operand& operand, uint32_t alignment);
[[gnu::cold]] void ResolveStrayGlobal(Core& core, const Op& op, Operand& operand);

inline uint32_t UsualAlignment(Space space)
{
    static constexpr std::array<uint32_t, kSpaceCount> kAlignments{1, 32, 32, 512, 512, 64, 64, 64};
    return kAlignments[static_cast<size_t>(space)];
}

inline bool Reaches(Pipe pipe, Space space)
{
    return space == Space::UB || pipe > Pipe::V || (pipe == Pipe::V && space == Space::L0C);
}

inline void ResolveLocal(Core& core, const Op& op, Operand& operand)
{
    if (!core.buffers.Knows(operand.local.buffer)) StopForNoStorage(core, op, operand);
    const Buffer& buffer = core.buffers[operand.local.buffer];
    const uint64_t address = operand.region.address;
    const uint32_t alignment = operand.alignment != 0 ? operand.alignment : UsualAlignment(buffer.space);
    operand.space = buffer.space;
    operand.valid = {buffer.begin, buffer.end};
    operand.strays = address < buffer.begin || operand.end > buffer.end;
    if (__builtin_expect(operand.strays || operand.end > core.memory.Capacity(buffer.space) ||
                             (address & (alignment - 1)) != 0 || !core.buffers.Leases(operand.local) ||
                             !Reaches(op.pipe, buffer.space),
                         0)) {
        ReportLocalFaults(core, op, operand, alignment);
    }
    operand.host = core.memory.Base(buffer.space, operand.end);
}

inline void PlaceInAllocation(Operand& operand, Allocation& allocation)
{
    operand.allocation = &allocation;
    operand.valid = allocation.Range();
    operand.host = allocation.host - allocation.address;
    operand.strays = operand.region.address < operand.valid.begin || operand.end > operand.valid.end ||
                     operand.end < operand.region.address;
}

inline bool Misaligned(uint64_t address, const Operand& global)
{
    return global.alignment != 0 && (address & (global.alignment - 1)) != 0;
}

inline void ResolveGlobal(Core& core, const Op& op, Operand& operand)
{
    operand.space = Space::GM;
    operand.allocation = core.AllocationAt(reinterpret_cast<uint64_t>(operand.base));
    if (operand.allocation != nullptr) PlaceInAllocation(operand, *operand.allocation);
    if (operand.allocation == nullptr || operand.strays || (operand.allocation->readOnly && operand.Writes()) ||
        Misaligned(operand.region.address, operand)) {
        ResolveStrayGlobal(core, op, operand);
    }
}

inline void Resolve(Core& core, const Op& op, Operand& operand)
{
    operand.end = operand.region.End();
    if (operand.region.bytes == 0) {
        operand.space = Space::UB;
        operand.strays = operand.global = false;
        operand.host = nullptr;
    } else if (operand.global) {
        ResolveGlobal(core, op, operand);
    } else {
        ResolveLocal(core, op, operand);
    }
}

}  // namespace glasscore
