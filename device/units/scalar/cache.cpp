#include <cstring>

#include "glasscore/abi/scalar.h"
#include "machine/core.h"

namespace glasscore {
namespace {

enum FlushTarget : uint8_t { kAll, kUb, kOut, kAtomic };

uint8_t* ReachUncached(const Global& element, Access access, Site site)
{
    const auto bytes = static_cast<uint32_t>(BytesOf(element.type));
    const ScalarAccess scalar{AddressOf(element), bytes, access, Route::Uncached, site};
    return Core::Current(site).scalars.ToGlobal(element.base, scalar);
}

}  // namespace

uint64_t rt::ReadUncached(const Global& element, Site site)
{
    uint64_t bits = 0;
    std::memcpy(&bits, ReachUncached(element, Access::Read, site), BytesOf(element.type));
    return bits;
}

void rt::WriteUncached(const Global& element, uint64_t bits, Site site)
{
    std::memcpy(ReachUncached(element, Access::Write, site), &bits, BytesOf(element.type));
}

void rt::FlushDataCache(const volatile void* address, uint64_t entire, uint64_t target, Site site)
{
    Core& core = Core::Current(site);
    if (!core.InRange(static_cast<int64_t>(entire), 0, 1, "dcci", "entire", site)) return;
    if (!core.InRange(static_cast<int64_t>(target), kAll, kAtomic, "dcci", "type", site)) return;
    if (entire == 0) {
        const auto byte = reinterpret_cast<uint64_t>(address);
        core.FlushCache({byte, byte + 1}, site);
    } else if (target == kAll || target == kOut) {
        core.FlushCache({0, ~uint64_t{0}}, site);
    }
}

void rt::PreloadInstructions(int64_t length, Site site)
{
    Core& core = Core::Current(site);
    // Coupled cores ignore the length. It counts 2 KiB, of 32 KiB on a cube core and 16 KiB on a vector core.
    const CoreKind kind = core.Identity().kind;
    const int64_t most = kind == CoreKind::Cube ? 16 : 8;
    if (kind == CoreKind::Coupled || (length >= 0 && length <= most)) return;
    if (Finding* finding = core.Report("bad-parameter", Severity::Warning, site)) {
        finding->Says(Text("ICachePreLoad asks for ", length, " units of 2 KiB, but this core's cache holds ", most))
            .Help(Text("pass less than ", most));
    }
}

}  // namespace glasscore
