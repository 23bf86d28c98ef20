#include "observers/core_races.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

#include "machine/calls.h"
#include "machine/text.h"
#include "observers/data_cache.h"

namespace glasscore {
namespace {

// Footprints of one allocation whose spans overlap, in an order that happens-before agrees with.
using Cluster = std::vector<const Footprint*>;
using Uses = uint32_t;

constexpr Uses Only(Use use) { return 1U << static_cast<uint32_t>(use); }
bool Among(const Footprint& footprint, Uses uses) { return (Only(footprint.use) & uses) != 0; }

// Which footprint last covered each byte of an allocation.
class Owners {
public:
    explicit Owners(uint64_t start) : start_(start) {}

    void Assign(ByteRange range, uint32_t owner)
    {
        ForEachPage(range.begin - start_, range.end - start_,
                    [&](uint64_t page, uint32_t begin, uint32_t end) { Page(page).Assign(begin, end, owner); });
    }

    template <typename Visit>
    void ForEach(ByteRange range, Visit&& visit)
    {
        ForEachPage(range.begin - start_, range.end - start_, [&](uint64_t page, uint32_t begin, uint32_t end) {
            const uint64_t base = start_ + page * kPageBytes;
            Page(page).ForEach(begin, end, [&](uint32_t from, uint32_t to, uint32_t owner) {
                visit({base + from, base + to}, owner);
            });
        });
    }

private:
    IntervalMap& Page(uint64_t index)
    {
        if (last_ == nullptr || index != lastIndex_) last_ = &pages_[lastIndex_ = index];
        return *last_;
    }

    uint64_t start_;
    std::unordered_map<uint64_t, IntervalMap> pages_;
    IntervalMap* last_ = nullptr;
    uint64_t lastIndex_ = 0;
};

class Comparison {
public:
    Comparison(Launch& launch, Findings& findings) : launch_(launch), findings_(findings) {}

    void Check(const Cluster& cluster)
    {
        constexpr Uses kWrites = Only(Use::Write) | Only(Use::Atomic);
        Sweep(cluster, Only(Use::Write), kWrites | Only(Use::Read), false, &Comparison::ReportRace);
        CheckAtomicsAgainstReads(cluster);
        if (OnOneCore()) return;
        Sweep(cluster, Only(Use::Dirty), kWrites | Only(Use::Dirty), true, &Comparison::ReportSharedLine);
        Sweep(cluster, Only(Use::Dirty), Only(Use::Read), false, &Comparison::ReportUnflushed);
        Sweep(cluster, Only(Use::CachedRead), kWrites, false, &Comparison::ReportStale);
    }

private:
    using Reporter = void (Comparison::*)(const Footprint& owner, const Footprint& probe, ByteRange bytes);

    bool OnOneCore() const { return launch_.ResidentBlocks() == 1 && launch_.CoresPerBlock() == 1; }

    // Compares each probe with the owners just before it and just after it. If the owners are ordered among
    // themselves, that finds every unordered pair.
    void Sweep(const Cluster& cluster, Uses owners, Uses probes, bool wholeLines, Reporter report)
    {
        const auto any = [&](Uses uses) {
            return std::any_of(cluster.begin(), cluster.end(), [&](auto* one) { return Among(*one, uses); });
        };
        if (!any(owners) || !any(probes)) return;
        const Allocation& allocation = *cluster.front()->allocation;
        for (const bool backwards : {false, true}) {
            const Uses asking = backwards ? probes & ~owners : probes;
            if (!any(asking)) continue;
            Owners map(allocation.address);
            for (size_t step = 0; step < cluster.size(); step++) {
                const auto index = static_cast<uint32_t>(backwards ? cluster.size() - 1 - step : step);
                const Footprint& footprint = *cluster[index];
                if (!Among(footprint, asking | owners)) continue;
                footprint.ForEachRun([&](uint64_t begin, uint64_t end) {
                    ByteRange run = allocation.Range().Within({begin, end});
                    if (run.Empty()) return;
                    if (wholeLines) run = WholeLines(allocation, run);
                    if (Among(footprint, asking)) {
                        map.ForEach(run, [&](ByteRange shared, uint32_t owner) {
                            if (!footprint.OrderedWith(*cluster[owner]))
                                (this->*report)(*cluster[owner], footprint, shared);
                        });
                    }
                    if (Among(footprint, owners)) map.Assign(run, index);
                });
            }
        }
    }

    // Atomics are not ordered among themselves, so the nearest one does not speak for the rest.
    void CheckAtomicsAgainstReads(const Cluster& cluster)
    {
        Cluster reads;
        std::copy_if(cluster.begin(), cluster.end(), std::back_inserter(reads),
                     [](auto* one) { return one->use == Use::Read; });
        for (const Footprint* atomic : cluster) {
            if (atomic->use != Use::Atomic) continue;
            Cluster rivals{atomic};
            for (const Footprint* read : reads) {
                if (!atomic->OrderedWith(*read) && !Raced(*atomic, *read)) rivals.push_back(read);
            }
            Sweep(rivals, Only(Use::Atomic), Only(Use::Read), false, &Comparison::ReportRace);
        }
    }

    bool Raced(const Footprint& first, const Footprint& second) const
    {
        return raced_.count(std::minmax(first.call, second.call)) != 0;
    }

    // The finding stands at `here`, and names both cores.
    Finding* Add(const char* code, Severity severity, const Footprint& here, const Footprint& there)
    {
        Finding* finding = findings_.Add(code, severity, CallOf(here).site, CallOf(there).site);
        if (finding != nullptr) finding->core = launch_.NameOf(here.core);
        return finding;
    }

    const Call& CallOf(const Footprint& footprint) { return calls_.At(footprint.call); }

    std::string Deed(const Footprint& footprint, const char* verb)
    {
        return Text(launch_.NameOf(footprint.core), " ", verb, " here");
    }

    static std::string Where(const Allocation& allocation, ByteRange bytes)
    {
        return Text("bytes ", bytes.begin - allocation.address, " to ", bytes.end - allocation.address - 1, " of ",
                    allocation.Label());
    }

    void ReportRace(const Footprint& owner, const Footprint& probe, ByteRange bytes)
    {
        raced_.insert(std::minmax(owner.call, probe.call));
        const Allocation& allocation = *owner.allocation;
        const bool reads = probe.use == Use::Read;
        const bool equalValues = owner.use == Use::Write && probe.use == Use::Write &&
                                 !allocation.contents.Changed(
                                     {bytes.begin - allocation.address, bytes.end - allocation.address}, launch_.Id());
        const bool swap = !reads && CallOf(owner).site.line > CallOf(probe).site.line;
        const Footprint &here = swap ? owner : probe, &there = swap ? probe : owner;
        Finding* finding =
            Add("core-race", equalValues || OnOneCore() ? Severity::Warning : Severity::Error, here, there);
        if (finding == nullptr) return;
        const auto verb = [](const Footprint& one) {
            return one.use == Use::Read ? "reads" : one.use == Use::Atomic ? "updates atomically" : "writes";
        };
        const std::string first = launch_.NameOf(there.core), second = launch_.NameOf(here.core);
        finding
            ->Says(reads ? Text(second, " reads ", Where(allocation, bytes), " while ", first, " may be writing them")
                         : Text(first, " and ", second, " both write ", Where(allocation, bytes),
                                equalValues ? " (with equal values)" : ""),
                   Deed(here, verb(here)))
            .Also(CallOf(there).site, Deed(there, verb(there)));
        if (OnOneCore()) {
            finding->Help(
                Text("blocks take turns on ", launch_.settings().chip.name,
                     ", in no documented order, and run together on larger chips: give each block its own bytes"));
        } else if (reads || owner.use != probe.use) {
            finding->Help(
                "put `SyncAll()` between the two, or a `CrossCoreSetFlag<0, PIPE_MTE3>` and its `CrossCoreWaitFlag`");
        } else {
            finding->Help(
                "give each block its own range: offset by `GetBlockIdx()`, in the pointer's own element type, and "
                "store "
                "a tail with `DataCopyPad`; for a sum, use `SetAtomicAdd`");
        }
    }

    void ReportSharedLine(const Footprint& dirty, const Footprint& other, ByteRange lines)
    {
        if (Raced(dirty, other)) return;
        if (Finding* finding = Add("scalar-cache", Severity::Error, dirty, other)) {
            finding
                ->Says(Text(launch_.NameOf(dirty.core), " and ", launch_.NameOf(other.core),
                            " both store into the 64-byte line at byte ", lines.begin - dirty.allocation->address,
                            " of ", dirty.allocation->Label(), ", and can undo each other"),
                       Deed(dirty, "stores through its data cache, which writes back whole lines,"))
                .Also(CallOf(other).site, Deed(other, "stores"))
                .Help(
                    "give each core whole 64-byte lines, or store with `DataCopyPad` or `WriteGmByPassDCache`; "
                    "flushing does not help");
        }
    }

    void ReportUnflushed(const Footprint& dirty, const Footprint& read, ByteRange bytes)
    {
        if (Raced(dirty, read)) return;
        if (Finding* finding = Add("scalar-cache", Severity::Error, dirty, read)) {
            finding
                ->Says(Text(launch_.NameOf(read.core), " reads ", Where(*dirty.allocation, bytes),
                            " while they may still be in the data cache of ", launch_.NameOf(dirty.core)),
                       Deed(dirty, "stores"))
                .Also(CallOf(read).site, Deed(read, "reads"))
                .Help("call `DataCacheCleanAndInvalid` after the store and before the cores synchronise");
        }
    }

    void ReportStale(const Footprint& read, const Footprint& write, ByteRange bytes)
    {
        if (Raced(read, write)) return;
        if (Finding* finding = Add("scalar-cache", Severity::Error, read, write)) {
            finding
                ->Says(Text(launch_.NameOf(read.core), " may read old values of ", Where(*read.allocation, bytes),
                            ": it cached the line before the cores synchronised"),
                       Deed(read, "reads"))
                .Also(CallOf(write).site, Deed(write, "writes"))
                .Help("call `DataCacheCleanAndInvalid` after the cores synchronise and before reading");
        }
    }

    Launch& launch_;
    Findings& findings_;
    std::set<std::pair<uint32_t, uint32_t>> raced_;
    CallCache calls_;
};

struct Placed {
    const Footprint* footprint;
    ByteRange span;
};

// In order of address.
void ListTouches(Launch& launch, const std::vector<Placed>& placed, LaunchResult& result)
{
    for (const Use use : {Use::Read, Use::Write, Use::Atomic}) {
        const size_t first = result.touched.size();
        for (const auto& [footprint, span] : placed) {
            const Allocation& allocation = *footprint->allocation;
            if (footprint->use != use) continue;
            const ByteRange offsets{span.begin - allocation.address, span.end - allocation.address};
            Touch* const last = result.touched.size() > first ? &result.touched.back() : nullptr;
            if (last != nullptr && last->allocation.get() == &allocation && offsets.begin <= last->range.end) {
                last->range.Include(offsets);
            } else {
                result.touched.push_back({launch.Share(allocation), offsets, use != Use::Read, use == Use::Atomic,
                                          CallAt(footprint->call).site});
            }
        }
    }
}

}  // namespace

void CompareCores(Launch& launch, std::vector<Footprint>& footprints, LaunchResult& result)
{
    // Cores end in any order, but each one's footprints keep theirs.
    std::stable_sort(footprints.begin(), footprints.end(), [](const Footprint& a, const Footprint& b) {
        return std::tie(a.follows->depth, a.core) < std::tie(b.follows->depth, b.core);
    });
    std::vector<Placed> placed;
    for (const Footprint& footprint : footprints) {
        const ByteRange span = footprint.Span().Within(footprint.allocation->Range());
        const bool reads = footprint.use == Use::Read || footprint.use == Use::CachedRead;
        if (!span.Empty() && !(reads && launch.flags.IsPoll(footprint.call))) placed.push_back({&footprint, span});
    }
    std::stable_sort(placed.begin(), placed.end(),
                     [](const Placed& a, const Placed& b) { return a.span.begin < b.span.begin; });
    ListTouches(launch, placed, result);

    Comparison comparison(launch, result.findings);
    for (auto next = placed.begin(); next != placed.end();) {
        const Footprint& first = *next->footprint;
        Cluster cluster;
        bool severalCores = false;
        for (uint64_t end = next->span.end;
             next != placed.end() && next->footprint->allocation == first.allocation && next->span.begin < end;
             ++next) {
            cluster.push_back(next->footprint);
            severalCores |= next->footprint->core != first.core;
            end = std::max(end, WholeLines(*first.allocation, next->span).end);
        }
        std::sort(cluster.begin(), cluster.end());
        if (severalCores) comparison.Check(cluster);
    }
}

}  // namespace glasscore
