// Lays buffers out back to back, and explains a memory that is full.
#include "units/resources/resources.h"

namespace glasscore::resources {
namespace {

uint64_t Capacity(const Core& core, Space space) { return core.chip().capacity[static_cast<size_t>(space)]; }
bool IsPipe(const Pool& pool) { return pool.position == Position::MAX; }

std::string Size(uint64_t bytes)
{
    return bytes != 0 && bytes % 1024 == 0 ? Text(bytes, " bytes (", bytes / 1024, " KiB)") : Text(bytes, " bytes");
}

}  // namespace

bool Fits(const Core& core, const Pool& pool, Space space, uint64_t end)
{
    return !core.Has(space) || space == Space::GM ||
           (end <= Capacity(core, space) && (IsPipe(pool) || end <= pool.end));
}

uint64_t ClaimMemory(Core& core, Pool& pool, const Claim& claim)
{
    auto& resources = core.State<Resources>();
    uint32_t& next = pool.next[static_cast<size_t>(claim.space)];
    const uint64_t begin = next, end = begin + claim.count * claim.bytes;
    next = static_cast<uint32_t>(std::min<uint64_t>(end, UINT32_MAX));
    resources.claims.push_back(claim);
    if (!Fits(core, pool, claim.space, end) && !resources.overflow) {
        resources.overflow = IsPipe(pool) ? Overflow{claim, Capacity(core, claim.space), Site::None()}
                                          : Overflow{claim, pool.end - pool.begin, pool.site};
    }
    return begin;
}

void ReportOverflow(Core& core, Resources& resources)
{
    if (!resources.overflow) return;
    const Overflow overflow = *resources.overflow;
    resources.overflow.reset();

    // Claims of one size from one line, as a loop makes them, share a row.
    std::vector<Claim> rows;
    uint64_t total = 0;
    for (const Claim& claim : resources.claims) {
        if (claim.pool != overflow.claim.pool || claim.space != overflow.claim.space) continue;
        total += claim.count * claim.bytes;
        if (!rows.empty() && rows.back().site.line == claim.site.line && rows.back().bytes == claim.bytes) {
            rows.back().count += claim.count;
        } else {
            rows.push_back(claim);
        }
    }

    Finding& finding = core.Fatal("capacity-exceeded", overflow.claim.site);
    const std::string holder = overflow.poolSite.file != nullptr
                                   ? Text("the pool ", finding.NameAt(overflow.poolSite, "the pool's size is set here"))
                                   : Text(overflow.claim.space, " on the ", core.chip().name);
    finding.Says(Text("the buffers need ", Size(total), ", but ", holder, " holds ", Size(overflow.limit)),
                 "the first that does not fit");
    std::string table;
    for (const Claim& row : rows) {
        const uint64_t bytes = row.count * row.bytes;
        const std::string sum = Text(row.count, " x ", row.bytes, " = ", Size(bytes));
        table += Text("\n  ", finding.NameAt(row.site, sum), ": ", sum, ", ", bytes * 100 / total, "%");
    }
    finding.Help(Text("free ", Size(total - overflow.limit),
                      " by using smaller tiles or fewer buffers for each queue. Lengths are in bytes, rounded up to "
                      "32. What fills it:",
                      table));
}

Local PlaceTensor(Core& core, Position position, BufferKind kind, uint32_t address, uint64_t bytes, Site site)
{
    const Space space = SpaceOf(position, core.chip());
    if (position >= Position::MAX || space == Space::GM) {
        core.Fatal("bad-parameter", site)
            .Says("a LocalTensor needs a position in on-chip memory")
            .Help("use TPosition::VECIN, VECOUT or VECCALC for vector work, and a GlobalTensor for GM");
        core.Stop();
    }
    const uint64_t capacity = Capacity(core, space);
    // A length of 0 is how kernels make a tensor whose size they do not track.
    uint64_t end = bytes == 0 ? capacity : RoundUpToBlock(address + bytes);
    if (core.Has(space) && address + bytes > capacity) {
        core.Fatal("capacity-exceeded", site)
            .Says(Text("this tensor ends at byte ", address + bytes, ", but ", space, " on the ", core.chip().name,
                       " holds ", Size(capacity)),
                  Text(Size(bytes), " at address ", address))
            .Help("use a lower address or fewer elements: the address is in bytes, the size in elements");
        core.Stop();
    }
    end = std::min(end, capacity);
    uint32_t& placedEnd = core.State<Resources>().placedEnd[static_cast<size_t>(space)];
    if (bytes != 0) placedEnd = std::max(placedEnd, static_cast<uint32_t>(end));

    Local tensor;
    tensor.address = address;
    tensor.bytes = static_cast<uint32_t>(bytes);
    tensor.position = position;
    tensor.buffer = core.buffers.Add({space, kind, address, static_cast<uint32_t>(end), site});
    if (tensor.buffer == 0) tensor.buffer = Buffers::Whole(space);
    return tensor;
}

}  // namespace glasscore::resources
