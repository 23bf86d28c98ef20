#include "units/rearrange/raw_address.h"

#include "glasscore/abi/gather.h"

namespace glasscore {

Local TensorAt(const Core& core, uint32_t address, DType type)
{
    const uint16_t holder = core.buffers.At(Space::UB, address);
    const uint16_t buffer = holder != 0 ? holder : Buffers::Whole(Space::UB);
    return {address, 0, buffer, Position::VECCALC, type, core.buffers[buffer].lease};
}

// The offsets may lead from the base into any buffer, so only the size of UB bounds them.
OffsetTable rt::TableAt(uint32_t address, DType type, Local offsets, Site site)
{
    Core& core = Core::Current(site);
    const auto fromPointer =
        static_cast<uint32_t>(address - reinterpret_cast<uintptr_t>(core.memory.Base(Space::UB, 0)));
    const uint32_t base = fromPointer < core.memory.Capacity(Space::UB) ? fromPointer : address;
    return {{0, 0, Buffers::Whole(Space::UB), Position::VECCALC, type}, offsets, base};
}

}  // namespace glasscore
