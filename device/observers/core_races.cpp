#include "observers/core_races.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "machine/calls.h"
#include "machine/text.h"
#include "observers/data_cache.h"
#include "observers/owners.h"

namespace glasscore {
namespace {

// Footprints of one allocation whose spans overlap, in an order that happens-before agrees with.
using Cluster = std::vector<const Footprint*>;
using Uses = uint32_t;

constexpr Uses Only(Use use) { return 1U << static_cast<uint32_t>(use); }
bool Among(const Footprint& footprint, Uses uses) { return (Only(footprint.use) & uses) != 0; }

class Comparison {
public:
    Comparison(Launch& launch, Findings& findings) : launch_(launch), findings_(findings) {}

    void Check(const Cluster& cluster)
    {
        constexpr Uses kWrites = Only(Use::Write) | Only(Use::Atomic);
        Sweep(cluster, Only(Use::Write), kWrites | Only(Use::Read), false, &Comparison::ReportRace);
        Sweep(cluster, kWrites, Only(Use::Poll), false, &Comparison::ReportPollOfData);
        CheckAtomicsAgainstReads(cluster);
        if (OnOneCore()) return;
        CheckOrderOfSums(cluster);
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

    // Two additions commute, but three round differently in different orders.
    void CheckOrderOfSums(const Cluster& cluster)
    {
        const Allocation& allocation = *cluster.front()->allocation;
        Owners latest(allocation.address), secondOfTwo(allocation.address);
        for (uint32_t index = 0; index < cluster.size(); index++) {
            const Footprint& sum = *cluster[index];
            if (!sum.addsFloats) continue;
            ByteRange contested;
            sum.ForEachRun([&](uint64_t begin, uint64_t end) {
                const ByteRange run = allocation.Range().Within({begin, end});
                if (run.Empty()) return;
                secondOfTwo.ForEach(run, [&](ByteRange shared, uint32_t owner) {
                    if (contested.Empty() && !sum.OrderedWith(*cluster[owner])) contested = shared;
                });
                latest.ForEach(run, [&](ByteRange shared, uint32_t owner) {
                    if (!sum.OrderedWith(*cluster[owner])) secondOfTwo.Assign(shared, index);
                });
                latest.Assign(run, index);
            });
            if (!contested.Empty()) return ReportOrderOfSum(sum, contested);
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
        const bool reads = probe.use == Use::Read || probe.use == Use::Poll;
        // Values are compared only within a phase.
        const bool samePhase = owner.follows->depth == probe.follows->depth;
        const bool equalValues = owner.use == Use::Write && probe.use == Use::Write && samePhase &&
                                 !allocation.contents.Changed(
                                     {bytes.begin - allocation.address, bytes.end - allocation.address}, launch_.Id());
        const bool swap = !reads && CallOf(owner).site.line > CallOf(probe).site.line;
        const Footprint &here = swap ? owner : probe, &there = swap ? probe : owner;
        Finding* finding =
            Add("core-race", equalValues || OnOneCore() ? Severity::Warning : Severity::Error, here, there);
        if (finding == nullptr) return;
        const auto verb = [](const Footprint& one) {
            return one.use == Use::Write ? "writes" : one.use == Use::Atomic ? "updates atomically" : "reads";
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
        } else if (reads || owner.use != probe.use || !samePhase) {
            finding->Help(
                "put `SyncAll()` between the two, or a `CrossCoreSetFlag<0, PIPE_MTE3>` and its `CrossCoreWaitFlag`");
        } else {
            finding->Help(
                "give each block its own range: offset by `GetBlockIdx()`, in the pointer's own element type, and "
                "store a tail with `DataCopyPad`; for a sum, use `SetAtomicAdd`");
        }
    }

    // A loop may race with the flag that it waits for, but a long copy is no flag.
    void ReportPollOfData(const Footprint& write, const Footprint& poll, ByteRange bytes)
    {
        if (write.pipe != Pipe::S && write.longest > FlagBoard::kMaxFlagBytes) ReportRace(write, poll, bytes);
    }

    void ReportOrderOfSum(const Footprint& sum, ByteRange bytes)
    {
        if (Finding* finding = Add("atomic-order", Severity::Note, sum, sum)) {
            finding
                ->Says(Text("three or more cores add into ", Where(*sum.allocation, bytes),
                            " in no fixed order, so on the chip the last bits may differ from run to run"),
                       Deed(sum, "adds"))
                .Help("if the bits must repeat, store each core's part in a workspace and add the parts on one core");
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
    for (Footprint& footprint : footprints) {
        const ByteRange span = footprint.Span().Within(footprint.allocation->Range());
        const bool reads = footprint.use == Use::Read || footprint.use == Use::CachedRead;
        if (reads && launch.flags.IsPoll(footprint.call)) {
            if (footprint.use == Use::CachedRead) continue;
            footprint.use = Use::Poll;
        }
        if (!span.Empty()) placed.push_back({&footprint, span});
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
