#include "profile/capture.h"

#include <unistd.h>

#include <cstdio>

#include "machine/calls.h"
#include "machine/place.h"
#include "profile/collector.h"
#include "profile/json.h"

namespace glasscore::profile {
namespace {

constexpr size_t kMaxCaptures = 1000;  // As many launches as have a line of their own in the record
constexpr uint64_t kMaxStepsForExperiments = 20'000'000;
constexpr size_t kDetailedLaunches = 6;
constexpr double kAlike = 1.05;

struct Earlier {
    std::mutex mutex;
    std::map<std::tuple<std::string, uint32_t, double>, std::string> files;  // By kernel, blocks and cycles
    std::map<std::string, std::set<double>> detailedCycles;                  // By kernel
};

class CaptureWriter {
public:
    CaptureWriter(const Subject& subject, double cycles, bool detailed)
        : subject_(subject), collector_(subject, cycles, detailed), detailed_(detailed)
    {
    }

    std::string Json()
    {
        const Facts& facts = subject_.facts;
        const auto bufferJson = [&](const auto& entry) {
            const Buffer& buffer = entry.second;
            return JsonRow(Quoted(buffer.space), buffer.begin, buffer.end, IndexOf(buffer.site));
        };
        const auto callJson = [&](const auto& entry) {
            const Call call = CallAt(entry.first);
            return JsonRow(entry.first, JsonString(call.name), IndexOf(call.site));
        };
        std::string json = Text(R"({"launch_site":)", IndexOf(subject_.launch.request().site));
        json += Text(R"(,"resident_blocks":)", subject_.logs.residentBlocks);
        json += Text(R"(,"units":)", UnitsJson());
        json += Text(R"(,"calls":)", JsonList(facts.calls, callJson));
        json += Text(R"(,"tallies":)", JsonList(collector_.tallies, TallyJson));
        json += Text(R"(,"buffers":)", JsonList(facts.buffers, bufferJson));
        json += Text(R"(,"reach":)", JsonNumbers(facts.reach));
        json += Text(R"(,"timeline":)", detailed_ ? collector_.timeline->Json() : "null");
        const bool experiments = detailed_ && subject_.Steps() <= kMaxStepsForExperiments;
        const auto outcomeJson = [&](const Outcome& outcome) { return OutcomeJson(outcome); };
        json += Text(R"(,"outcomes":)", experiments ? JsonList(RunExperiments(subject_), outcomeJson) : "null");
        return json + "}";
    }

    std::string SitesJson() const
    {
        return JsonList(sites_, [](Site site) { return Text("{", PlaceJson(site), R"("label":""})"); });
    }

private:
    template <typename Enum>
    static std::string Quoted(Enum value)
    {
        return JsonString(NameOf(value));
    }

    size_t IndexOf(Site site)
    {
        const auto [known, added] = indices_.try_emplace({site.file, site.line}, sites_.size());
        if (added) sites_.push_back(site);
        return known->second;
    }

    static std::string TallyJson(const std::pair<const TallyKey, Tally>& entry)
    {
        const auto& [key, sum] = entry;
        return JsonRow(key.unit, key.call, static_cast<int>(key.pipe), Quoted(key.type), Quoted(key.from),
                       Quoted(key.to), sum.count, sum.busy, sum.issue, sum.waited, sum.conflict, sum.repeats, sum.bytes,
                       sum.missedBytes, sum.memoryBytes);
    }

    std::string UnitsJson() const
    {
        struct Unit {
            CoreIdentity identity{};
            uint32_t blocks = 0;
            timing::CoreTimes times{};
        };
        std::vector<Unit> units(collector_.Units());
        for (uint32_t core = 0; core < collector_.times.cores.size(); core++) {
            const timing::CoreTimes& times = collector_.times.cores[core];
            Unit& unit = units[collector_.UnitOf(core)];
            if (unit.blocks++ == 0) unit = {subject_.launch.IdentityOf(core), 1, {times.seat, times.start, 0, {}}};
            unit.times.end = times.end;
            for (size_t pipe = 0; pipe < kPipeCount; pipe++) unit.times.busy[pipe] += times.busy[pipe];
        }
        return JsonList(units, [](const Unit& unit) {
            const CoreKind kind = unit.identity.kind;
            const char* name = kind == CoreKind::Cube ? "cube" : kind == CoreKind::Vector ? "vector" : "coupled";
            return JsonRow(JsonString(name), unit.times.seat, unit.identity.subBlock, unit.blocks, unit.times.start,
                           unit.times.end, JsonNumbers(unit.times.busy));
        });
    }

    std::string OutcomeJson(const Outcome& outcome)
    {
        const auto figureJson = [](const auto& figure) { return JsonRow(JsonString(figure.first), figure.second); };
        return JsonRow(JsonString(outcome.name), outcome.cycles, JsonNumbers(outcome.calls),
                       JsonList(outcome.sites, [&](Site site) { return IndexOf(site); }),
                       JsonList(outcome.figures, figureJson));
    }

    const Subject& subject_;
    Collector collector_;
    bool detailed_;
    std::vector<Site> sites_;
    std::map<SiteKey, size_t> indices_;
};

// A timeline and experiments are for a kernel's first launches of each length, and for any that is the slowest yet.
bool DeservesDetail(double cycles, const std::set<double>& detailed)
{
    const auto next = detailed.lower_bound(cycles / kAlike);
    return next == detailed.end() || (*next > cycles * kAlike && detailed.size() < kDetailedLaunches);
}

// A failure shows when Python reads the file, or finds that it is not there.
std::string Save(const std::string& folder, const std::string& json)
{
    std::string path = folder + "/launch-XXXXXX";
    const int descriptor = mkstemp(path.data());
    if (FILE* const file = descriptor < 0 ? nullptr : fdopen(descriptor, "w")) {
        std::fwrite(json.data(), 1, json.size(), file);
        std::fclose(file);
    }
    return path;
}

}  // namespace

std::string Capture(const Subject& subject, double cycles)
{
    static auto& earlier = *new Earlier;
    const std::lock_guard lock(earlier.mutex);
    const Settings& settings = subject.launch.settings();
    const std::string& folder = settings.values.String("profile_folder");
    const std::string kernel = Text(folder, "/", settings.chip.name, "/", subject.launch.request().kernel->name);
    const std::tuple key{kernel, subject.launch.Blocks(), cycles};
    if (const auto known = earlier.files.find(key); known != earlier.files.end())
        return Text(R"(, "profile": )", JsonString(known->second));

    std::set<double>& detailedCycles = earlier.detailedCycles[kernel];
    if (earlier.files.size() >= kMaxCaptures && !detailedCycles.empty()) return "";
    const bool detailed = DeservesDetail(cycles, detailedCycles);
    if (detailed) detailedCycles.insert(cycles);
    CaptureWriter writer(subject, cycles, detailed);
    const std::string& path = earlier.files[key] = Save(folder, writer.Json());
    return Text(R"(, "profile": )", JsonString(path), R"(, "detailed": )", detailed ? "true" : "false",
                R"(, "sites": )", writer.SitesJson());
}

}  // namespace glasscore::profile
