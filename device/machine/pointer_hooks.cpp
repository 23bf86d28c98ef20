// Device code that dereferences __gm__ or __ubuf__ pointers is built with -fsanitize=thread, which makes the compiler
// announce each memory access. These stand in for the sanitizer's library, and turn such accesses into scalar ops.

#include "machine/core.h"
#include "machine/fiber.h"
#include "machine/global_memory.h"

namespace glasscore {
namespace {

void Touch(Core& core, const ScalarAccess& element)
{
    Space space = Space::UB;
    uint32_t local = 0;
    if (core.memory.Locate(element.address, space, local)) {
        const Local whole{local, 0, Buffers::Whole(space), Position::VECCALC, DType::UInt8};
        core.scalars.ToLocal(whole, {local, element.bytes, element.access, element.route, element.site});
        return;
    }
    const Allocation* const allocation = core.AllocationAt(element.address);
    if (allocation != nullptr && allocation->kind == Allocation::Kind::Image) return;
    // The runtime hands out pointers into its heap, which are far from any array.
    if (allocation == nullptr && !IsDeviceAddress(element.address)) return;
    core.scalars.ToGlobal(reinterpret_cast<uint8_t*>(allocation != nullptr ? allocation->address : element.address),
                          element);
}

inline void Announce(const volatile void* pointer, uint64_t bytes, Access access, Route route, const void* code)
{
    Core* const core = currentCore;
    const auto address = reinterpret_cast<uint64_t>(pointer);
    if (core == nullptr || Fiber::Running()->OnStack(address) ||
        address - reinterpret_cast<uint64_t>(core) < sizeof(Core))
        return;
    if (pointer == core->scalars.handed) {
        core->scalars.handed = nullptr;
        return;
    }
    if (bytes != 0) Touch(*core, {address, static_cast<uint32_t>(bytes), access, route, Site::AtCode(code)});
}

}  // namespace
}  // namespace glasscore

using glasscore::Access;
using glasscore::Route;

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler chooses these names.
#define GLASSCORE_HOOK(name, bytes, access, route)                                                      \
    GLASSCORE_EXPORT void __tsan_##name(void* pointer)                                                  \
    {                                                                                                   \
        glasscore::Announce(pointer, bytes, Access::access, Route::route, __builtin_return_address(0)); \
    }
#define GLASSCORE_HOOKS(bytes)                                                   \
    GLASSCORE_HOOK(read##bytes, bytes, Read, Pointer)                            \
    GLASSCORE_HOOK(write##bytes, bytes, Write, Pointer)                          \
    GLASSCORE_HOOK(unaligned_read##bytes, bytes, Read, Pointer)                  \
    GLASSCORE_HOOK(unaligned_write##bytes, bytes, Write, Pointer)                \
    GLASSCORE_HOOK(volatile_read##bytes, bytes, Read, VolatilePointer)           \
    GLASSCORE_HOOK(volatile_write##bytes, bytes, Write, Pointer)                 \
    GLASSCORE_HOOK(unaligned_volatile_read##bytes, bytes, Read, VolatilePointer) \
    GLASSCORE_HOOK(unaligned_volatile_write##bytes, bytes, Write, Pointer)

extern "C" {
GLASSCORE_HOOKS(1)
GLASSCORE_HOOKS(2)
GLASSCORE_HOOKS(4)
GLASSCORE_HOOKS(8)
GLASSCORE_HOOKS(16)

GLASSCORE_EXPORT void __tsan_read_range(void* pointer, size_t bytes)
{
    glasscore::Announce(pointer, bytes, Access::Read, Route::Pointer, __builtin_return_address(0));
}

GLASSCORE_EXPORT void __tsan_write_range(void* pointer, size_t bytes)
{
    glasscore::Announce(pointer, bytes, Access::Write, Route::Pointer, __builtin_return_address(0));
}

GLASSCORE_EXPORT void* __tsan_memmove(void* to, const void* from, size_t bytes)
{
    glasscore::Announce(from, bytes, Access::Read, Route::Pointer, __builtin_return_address(0));
    glasscore::Announce(to, bytes, Access::Write, Route::Pointer, __builtin_return_address(0));
    return __builtin_memmove(to, from, bytes);
}

GLASSCORE_EXPORT void* __tsan_memcpy(void* to, const void* from, size_t bytes) __attribute__((alias("__tsan_memmove")));

GLASSCORE_EXPORT void* __tsan_memset(void* to, int value, size_t bytes)
{
    glasscore::Announce(to, bytes, Access::Write, Route::Pointer, __builtin_return_address(0));
    return __builtin_memset(to, value, bytes);
}

GLASSCORE_EXPORT void __tsan_init() {}
GLASSCORE_EXPORT void __tsan_func_entry(void* /*caller*/) {}
GLASSCORE_EXPORT void __tsan_func_exit() {}
GLASSCORE_EXPORT void __tsan_vptr_read(void* /*pointer*/) {}
GLASSCORE_EXPORT void __tsan_vptr_update(void* /*pointer*/, void* /*value*/) {}
}
// NOLINTEND(bugprone-reserved-identifier)
