#include "timing/estimate.h"

#include <mutex>

#include "glasscore/abi/scalar.h"
#include "machine/core.h"
#include "machine/launch.h"
#include "profile/capture.h"
#include "timing/recorder.h"

namespace glasscore::timing {
namespace {

struct PipeKey {
    const char* name;
    Pipe pipe;
    bool onCube;
    bool onVector;
};

constexpr std::array<PipeKey, kPipeCount> kPipeKeys{{{"scalar", Pipe::S, true, true},
                                                     {"vector", Pipe::V, false, true},
                                                     {"mte2", Pipe::MTE2, true, true},
                                                     {"mte3", Pipe::MTE3, true, true},
                                                     {"mte1", Pipe::MTE1, true, false},
                                                     {"cube", Pipe::M, true, false},
                                                     {"fixpipe", Pipe::FIX, true, false}}};

// L2 as the last launch left it.
struct KeptL2 {
    std::mutex mutex;
    std::unique_ptr<L2Cache> cache;
};

class Estimator final : public LaunchObserver {
public:
    explicit Estimator(Launch& launch)
        : launch_(launch),
          costs_(launch.settings()),
          logs_{std::vector<StepLog>(launch.Cores()), launch.CoresPerBlock(), launch.ResidentBlocks(),
                !launch.settings().warmL2}
    {
    }

    std::unique_ptr<CoreObserver> WatchCore() override { return std::make_unique<Recorder>(costs_, logs_); }

    void OnEnd(LaunchResult& result) override
    {
        if (!result.complete) return;
        const LaunchTimes times = ReplayOnKept(result);
        result.microseconds = times.cycles / costs_.cyclesPerMicrosecond;
        const bool cut =
            std::any_of(logs_.cores.begin(), logs_.cores.end(), [](auto& log) { return log.dropped != 0; });
        result.timing +=
            Text(R"(, "pipes_us": {)", PipesJson(times), R"(}, "standing": )",
                 JsonString(costs_.values.String("cost.standing")), R"(, "extrapolated": )", cut ? "true" : "false");
    }

private:
    LaunchTimes ReplayOn(L2Cache& l2, LaunchResult& result) const
    {
        if (!launch_.settings().profile) return Replay(costs_, logs_, l2);
        const L2Cache before = l2;
        LaunchTimes times = Replay(costs_, logs_, l2);
        result.timing +=
            profile::Capture({launch_, launch_.State<profile::Facts>(), costs_, logs_, before}, times.cycles);
        return times;
    }

    LaunchTimes ReplayOnKept(LaunchResult& result)
    {
        // Launches that empty L2 leave that of the others alone.
        static auto& both = *new std::array<KeptL2, 2>;
        KeptL2& kept = both[logs_.cold ? 0 : 1];
        const std::lock_guard lock(kept.mutex);
        if (!kept.cache || !kept.cache->Holds(costs_.l2Bytes)) {
            kept.cache = std::make_unique<L2Cache>(costs_.l2Bytes);
            logs_.cold = true;
        }
        kept.cache->Tidy();
        if (logs_.cold) kept.cache->Empty();
        return ReplayOn(*kept.cache, result);
    }

    // Each pipe's busy time, averaged over the physical cores that have it.
    std::string PipesJson(const LaunchTimes& times) const
    {
        const bool coupled = !launch_.settings().chip.splitCores;
        const uint32_t seats = std::min(launch_.Blocks(), launch_.ResidentBlocks());
        std::string json;
        for (const PipeKey& key : kPipeKeys) {
            const uint32_t perSeat =
                coupled ? 1
                        : (key.onCube ? launch_.CubesPerBlock() : 0) + (key.onVector ? launch_.VectorsPerBlock() : 0);
            double cycles = 0;
            for (const CoreTimes& core : times.cores) cycles += core.busy[static_cast<size_t>(key.pipe)];
            const double mean = perSeat == 0 ? 0 : cycles / (seats * perSeat) / costs_.cyclesPerMicrosecond;
            json += Text(json.empty() ? "\"" : ", \"", key.name, "\": ", mean);
        }
        return json;
    }

    Launch& launch_;
    Costs costs_;
    LaunchLogs logs_;
};

}  // namespace

std::unique_ptr<LaunchObserver> WatchTime(Launch& launch) { return std::make_unique<Estimator>(launch); }

}  // namespace glasscore::timing

int64_t glasscore::rt::SystemCycle(Site site)
{
    Core& core = Core::Current(site);
    const KeyValues& values = core.settings().values;
    const double microseconds = timing::Recorder::Of(core).UncontendedCycles(core) / values.Number("chip.clock_mhz");
    return static_cast<int64_t>(microseconds * values.Number("cost.system_counter_mhz"));
}
