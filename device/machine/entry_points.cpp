// What abi/core.h declares, and the on-chip pointers of abi/kernel.h.
#include "glasscore/abi/core.h"
#include "glasscore/abi/kernel.h"
#include "machine/core.h"

namespace glasscore::rt {
namespace {

void* Hand(Core& core, uint8_t* element)
{
    core.scalars.handed = element;
    return element;
}

template <Access kAccess>
[[gnu::noinline]] void* ToAnyLocal(Local tensor, uint32_t address, uint32_t bytes, Site site)
{
    Core& core = Core::Current(site);
    return Hand(core, core.scalars.ToLocal(tensor, {address, bytes, kAccess, Route::Tensor, site}));
}

template <Access kAccess>
[[gnu::always_inline]] inline void* ToLocal(Local tensor, uint64_t offset, uint32_t bytes, Site site)
{
    Core* const core = currentCore;
    const auto address = static_cast<uint32_t>(tensor.address + offset);
    if (core != nullptr) {
        uint8_t* const element = core->scalars.NextLocal(tensor, {address, bytes, kAccess, Route::Tensor, site});
        if (element != nullptr) return Hand(*core, element);
    }
    return ToAnyLocal<kAccess>(tensor, address, bytes, site);
}

void* ToGlobal(uint8_t* base, uint8_t* address, uint32_t bytes, Access access, Site site)
{
    Core& core = Core::Current(site);
    return Hand(core,
                core.scalars.ToGlobal(base, {reinterpret_cast<uint64_t>(address), bytes, access, Route::Tensor, site}));
}

}  // namespace

const CoreIdentity& Identity(Site site) { return Core::Current(site).Identity(); }

const void* ReadLocal(Local tensor, uint64_t offset, uint32_t bytes, Site site)
{
    return ToLocal<Access::Read>(tensor, offset, bytes, site);
}

void* WriteLocal(Local tensor, uint64_t offset, uint32_t bytes, Site site)
{
    return ToLocal<Access::Write>(tensor, offset, bytes, site);
}

const void* ReadGlobal(uint8_t* base, uint8_t* address, uint32_t bytes, Site site)
{
    return ToGlobal(base, address, bytes, Access::Read, site);
}

void* WriteGlobal(uint8_t* base, uint8_t* address, uint32_t bytes, Site site)
{
    return ToGlobal(base, address, bytes, Access::Write, site);
}

void* LocalPointer(Position position, uint64_t address)
{
    if (address >= LocalMemory::kSpan) return reinterpret_cast<void*>(address);
    Core& core = Core::Current(Site::AtCode(__builtin_return_address(0)));
    return core.memory.Base(SpaceOf(position, core.chip()), 0) + address;
}

Local LocalAt(const volatile void* pointer, DType type, Site site)
{
    static constexpr std::array<Position, kSpaceCount> kPositions{Position::GM, Position::VECCALC,  Position::A1,
                                                                  Position::A2, Position::B2,       Position::CO1,
                                                                  Position::C2, Position::C2PIPE2GM};
    Core& core = Core::Current(site);
    const auto value = reinterpret_cast<uint64_t>(pointer);
    Space space = Space::UB;
    auto address = static_cast<uint32_t>(value);
    if (value >= LocalMemory::kSpan && !core.memory.Locate(value, space, address)) {
        core.Fatal("bad-parameter", site)
            .Says("this pointer does not point into the core's local memory")
            .Help("take it from `GetPhyAddr()` of a LocalTensor");
        core.Stop();
    }
    const uint32_t capacity = core.memory.Capacity(space);
    return {address, capacity - std::min(address, capacity), Buffers::Whole(space),
            kPositions[static_cast<size_t>(space)], type};
}

void SetFlag(Pipe from, Pipe to, int32_t id, Site site) { Core::Current(site).pipes.Set(from, to, id, site); }
void WaitFlag(Pipe from, Pipe to, int32_t id, Site site) { Core::Current(site).pipes.Wait(from, to, id, site); }
void PipeBarrier(Pipe pipe, Site site) { Core::Current(site).pipes.Barrier(pipe, site); }

void Unsupported(const char* what, Site site) { Core::Current(site).Unsupported(site, what); }

}  // namespace glasscore::rt
