#include "profile/experiments.h"

#include <numeric>
#include <optional>

#include "profile/resizing.h"

namespace glasscore::profile {
namespace {

using timing::Costs;
using timing::LaunchLogs;
using Result = std::optional<Outcome>;

constexpr uint64_t kSmallCopyBytes = 2 << 10, kGoodCopyBytes = 16 << 10, kShortRowBytes = 128;
constexpr uint64_t kLeastTiles = 4;         // Fewer would leave nothing to overlap
constexpr uint64_t kLoopingAccesses = 128;  // By one line of one core
constexpr size_t kMaxRememberedLoads = 1 << 16;
constexpr double kUneven = 1.1;

double Real(uint64_t count) { return static_cast<double>(count); }

double Cycles(const Subject& subject, const Costs& costs, const LaunchLogs& logs)
{
    timing::L2Cache l2 = subject.l2;
    return Replay(costs, logs, l2).cycles;
}

// `edit(log, core)` returns the new log of each core.
template <typename Edit>
double CyclesWithLogs(const Subject& subject, Edit&& edit)
{
    const LaunchLogs& old = subject.logs;
    LaunchLogs logs{{}, old.coresPerBlock, old.residentBlocks, old.cold};
    for (size_t core = 0; core < old.cores.size(); core++) logs.cores.push_back(edit(old.cores[core], core));
    return Cycles(subject, subject.costs, logs);
}

double CyclesWithSchedule(const Subject& subject, Schedule CoreSchedules::* which)
{
    LogEditor editor;
    return CyclesWithLogs(subject, [&](const StepLog& log, size_t core) {
        return Rescheduled(log, subject.facts.schedules[core].*which, editor);
    });
}

template <typename Test>
std::set<uint32_t> CallsWhere(const Subject& subject, Test&& test)
{
    std::set<uint32_t> calls;
    for (const StepLog& log : subject.logs.cores) {
        for (const Shape& shape : log.shapes) {
            if (test(shape)) calls.insert(shape.call);
        }
    }
    return calls;
}

// Changes the shapes that pass the test.
template <typename Test, typename Change>
Result WithShapes(const char* name, const Subject& subject, Test&& test, Change&& change)
{
    const std::set<uint32_t> calls = CallsWhere(subject, test);
    if (calls.empty()) return {};
    const double cycles = CyclesWithLogs(subject, [&](StepLog log, size_t /*core*/) {
        for (Shape& shape : log.shapes) {
            if (test(shape)) change(shape);
        }
        return log;
    });
    return Outcome{name, cycles, calls, {}, {}};
}

uint64_t CapacityOf(const Subject& subject, Space space)
{
    return subject.launch.settings().chip.capacity[static_cast<size_t>(space)];
}

uint64_t ReachIn(const Subject& subject, Space space) { return subject.facts.reach[static_cast<size_t>(space)]; }

Result DoubleBuffers(const Subject& subject)
{
    const Facts& facts = subject.facts;
    if (facts.refills.empty()) return {};
    Outcome outcome{"double_buffers", CyclesWithSchedule(subject, &CoreSchedules::doubleBuffered), {}, {}, {}};
    outcome.calls.insert(facts.refills.begin(), facts.refills.end());
    std::array<uint64_t, kSpaceCount> needed = facts.reach;
    bool fits = true;
    for (const auto& [extent, buffer] : facts.singleBuffers) {
        outcome.sites.push_back(buffer.site);
        fits &= (needed[static_cast<size_t>(buffer.space)] += buffer.end - buffer.begin) <=
                CapacityOf(subject, buffer.space);
    }
    outcome.figures = {{"cycles_without_twins", CyclesWithSchedule(subject, &CoreSchedules::byData)}, {"fits", fits}};
    return outcome;
}

Result FewerBarriers(const Subject& subject)
{
    std::vector<Site> spare;
    for (const auto& [key, use] : subject.facts.barriers) {
        if (!use.needed) spare.push_back(use.site);
    }
    if (spare.empty()) return {};
    return Outcome{"fewer_barriers", CyclesWithSchedule(subject, &CoreSchedules::withoutSpareBarriers), {}, spare, {}};
}

Result LargerCopies(const Subject& subject)
{
    const auto& cores = subject.logs.cores;
    const StepLog& longest =
        *std::max_element(cores.begin(), cores.end(), [](auto& one, auto& other) { return one.length < other.length; });
    const std::map<uint32_t, uint64_t> counts = StepsByCall(longest);
    Outcome outcome{"larger_copies", 0, {}, {}, {}};
    uint64_t allBytes = 0, smallBytes = 0, largest = 0, factor = kGoodCopyBytes;
    ForEachStep(longest, [&](const Step& /*step*/, const Shape& shape, uint64_t /*offset*/) {
        if (!IsCopy(shape)) return;
        allBytes += shape.bytes;
        const uint64_t count = counts.at(shape.call);
        if (shape.bytes > kSmallCopyBytes || count < 2 * kLeastTiles) return;
        smallBytes += shape.bytes;
        largest = std::max(largest, shape.bytes);
        outcome.calls.insert(shape.call);
        factor = std::min({factor, kGoodCopyBytes / largest, count / kLeastTiles});
        const Space local = shape.writes ? shape.from : shape.to;
        if (subject.facts.calls.at(shape.call).fillsBuffer)
            factor = std::min(factor, CapacityOf(subject, local) / std::max<uint64_t>(ReachIn(subject, local), 1));
    });
    if (factor < 2 || 2 * smallBytes <= allBytes) return {};
    factor = uint64_t{1} << (63 - __builtin_clzll(factor));
    LogEditor editor;
    outcome.cycles = CyclesWithLogs(
        subject, [&](const StepLog& log, size_t /*core*/) { return WithLargerTiles(log, factor, editor); });
    outcome.figures = {{"bytes", Real(largest)}, {"factor", Real(factor)}};
    return outcome;
}

Result LongerRows(const Subject& subject)
{
    uint64_t shortest = kShortRowBytes;
    const std::set<uint32_t> calls = CallsWhere(subject, [&](const Shape& shape) {
        if (!IsCopy(shape) || shape.rows == 1 || shape.bytes / shape.rows >= kShortRowBytes) return false;
        shortest = std::min(shortest, shape.bytes / shape.rows);
        return true;
    });
    if (calls.empty()) return {};
    Costs costs = subject.costs;
    costs.perRow = costs.bypassRowBytes = 0;
    costs.misalignedFactor = 1;
    // Short rows hit the lines that their neighbours fetched; long ones would fetch them themselves.
    if (subject.logs.cold) costs.hitRate = costs.missRate;
    return Outcome{"longer_rows", Cycles(subject, costs, subject.logs), calls, {}, {{"bytes", Real(shortest)}}};
}

Result AlignedCopies(const Subject& subject)
{
    std::set<uint32_t> calls;
    for (const StepLog& log : subject.logs.cores) {
        ForEachStep(log, [&](const Step& /*step*/, const Shape& shape, uint64_t offset) {
            // A row shorter than a sector cannot be aligned without being made longer.
            if (IsCopy(shape) && (offset | shape.stride) % kSectorBytes != 0 &&
                shape.bytes / shape.rows >= kSectorBytes)
                calls.insert(shape.call);
        });
    }
    if (calls.empty()) return {};
    Costs costs = subject.costs;
    costs.misalignedFactor = 1;
    return Outcome{"aligned_copies", Cycles(subject, costs, subject.logs), calls, {}, {}};
}

Result NoBankConflicts(const Subject& subject)
{
    return WithShapes(
        "no_bank_conflicts", subject, [](const Shape& shape) { return shape.conflict > 0; },
        [](Shape& shape) { shape.cycles -= shape.conflict; });
}

Result VectorForScalar(const Subject& subject)
{
    const auto loops = [&](const Shape& shape) {
        return IsOp(shape) && subject.facts.calls.at(shape.call).scalarAccesses >= kLoopingAccesses;
    };
    return WithShapes("vector_for_scalar", subject, loops, [&](Shape& shape) {
        // What a copy, or a vector instruction, would take for the same bytes.
        const double copying = Real(shape.bytes) / subject.costs.missRate;
        const double computing = Real(uint64_t{shape.repeats} * BitsOf(shape.type) / 8) / kRepeatBytes;
        shape.cycles = static_cast<float>(shape.allocation != nullptr ? copying : computing);
        shape.kind = Kind::Work;
    });
}

// Makes free each load of bytes that the core has loaded before, if there is room to keep all that its call reloads.
class Reloads {
public:
    explicit Reloads(const Subject& subject) : subject_(subject)
    {
        for (const StepLog& log : subject.logs.cores) {
            for (const Shape& shape : log.shapes) {
                if (shape.writes) written_.insert(shape.allocation);
            }
        }
    }

    StepLog Without(const StepLog& log)
    {
        const std::set<uint32_t> keepable = KeepableCalls(log);
        if (keepable.empty()) return log;
        calls.insert(keepable.begin(), keepable.end());
        std::set<Load> loaded;
        editor_.From(log);
        ForEachStep(log, [&](const Step& step, const Shape& shape, uint64_t offset) {
            const bool known = Counts(shape) && loads_.count(LoadOf(shape, offset)) != 0;
            const bool again = known && !loaded.insert(LoadOf(shape, offset)).second && keepable.count(shape.call) != 0;
            savedBytes += again ? shape.bytes : 0;
            editor_.Add(step, offset, again ? 0 : 1);
        });
        return editor_.Finish();
    }

    std::set<uint32_t> calls;
    uint64_t savedBytes = 0;

private:
    using Load = std::tuple<const Allocation*, uint64_t, uint64_t, uint64_t>;

    static Load LoadOf(const Shape& shape, uint64_t offset)
    {
        return {shape.allocation, offset, shape.bytes, shape.stride};
    }
    bool Counts(const Shape& shape) const { return IsCopy(shape) && written_.count(shape.allocation) == 0; }

    std::set<uint32_t> KeepableCalls(const StepLog& log)
    {
        struct Reloaded {
            uint64_t bytes = 0;
            const Shape* shape = nullptr;
        };
        std::map<uint32_t, Reloaded> byCall;
        loads_.clear();
        ForEachStep(log, [&](const Step& /*step*/, const Shape& shape, uint64_t offset) {
            if (!Counts(shape) || loads_.size() == kMaxRememberedLoads || ++loads_[LoadOf(shape, offset)] != 2) return;
            Reloaded& reloaded = byCall[shape.call];
            reloaded = {reloaded.bytes + shape.bytes, &shape};
        });
        std::vector<Reloaded> smallestFirst;
        for (const auto& [call, reloaded] : byCall) smallestFirst.push_back(reloaded);
        std::sort(smallestFirst.begin(), smallestFirst.end(), [](const Reloaded& one, const Reloaded& other) {
            return std::tie(one.bytes, one.shape) < std::tie(other.bytes, other.shape);
        });
        std::set<uint32_t> keepable;
        std::array<uint64_t, kSpaceCount> used = subject_.facts.reach;
        for (const auto& [bytes, shape] : smallestFirst) {
            // The call's own buffer holds one of its loads already.
            if ((used[static_cast<size_t>(shape->to)] += bytes - shape->bytes) <= CapacityOf(subject_, shape->to))
                keepable.insert(shape->call);
        }
        return keepable;
    }

    const Subject& subject_;
    std::set<const Allocation*> written_;
    std::map<Load, uint32_t> loads_;
    LogEditor editor_;
};

Result LoadOnce(const Subject& subject)
{
    Reloads reloads(subject);
    const double cycles =
        CyclesWithLogs(subject, [&](const StepLog& log, size_t /*core*/) { return reloads.Without(log); });
    if (reloads.calls.empty()) return {};
    return Outcome{"load_once", cycles, reloads.calls, {}, {{"bytes", Real(reloads.savedBytes)}}};
}

double CyclesOn(uint32_t blocks, const Subject& subject, const std::vector<double>& work)
{
    return Cycles(subject, subject.costs, SpreadOver(blocks, subject.logs, work));
}

bool NeverSignals(const LaunchLogs& logs)
{
    const auto alone = [](const StepLog& log) { return log.needs.empty() && log.releases.empty(); };
    return std::all_of(logs.cores.begin(), logs.cores.end(), alone);
}

Result EqualShares(const Subject& subject)
{
    if (!NeverSignals(subject.logs)) return {};
    const std::vector<double> work = WorkOfBlocks(subject.costs, subject.logs);
    const uint32_t blocks = std::min(subject.launch.Blocks(), subject.logs.residentBlocks);
    const double most = *std::max_element(work.begin(), work.end());
    const double mean = std::accumulate(work.begin(), work.end(), 0.0) / Real(work.size());
    if (blocks == work.size() && most <= kUneven * mean) return {};
    return Outcome{"equal_shares", CyclesOn(blocks, subject, work), {}, {}, {{"blocks", blocks}}};
}

// Each core takes time to start, so all of them are not always the best number.
Result MoreBlocks(const Subject& subject)
{
    if (!NeverSignals(subject.logs)) return {};
    const std::vector<double> work = WorkOfBlocks(subject.costs, subject.logs);
    Result best;
    for (uint32_t blocks = subject.logs.residentBlocks; blocks > subject.launch.Blocks(); blocks /= 2) {
        const double cycles = CyclesOn(blocks, subject, work);
        if (best && cycles > best->cycles) break;
        best = Outcome{"more_blocks", cycles, {}, {}, {{"blocks", blocks}}};
    }
    return best;
}

}  // namespace

uint64_t Subject::Steps() const
{
    uint64_t steps = 0;
    for (const StepLog& log : logs.cores) steps += log.length;
    return steps;
}

std::vector<Outcome> RunExperiments(const Subject& subject)
{
    std::vector<Outcome> outcomes;
    for (const auto experiment : {DoubleBuffers, FewerBarriers, LargerCopies, LongerRows, AlignedCopies,
                                  NoBankConflicts, VectorForScalar, LoadOnce, EqualShares, MoreBlocks}) {
        if (Result outcome = experiment(subject)) outcomes.push_back(std::move(*outcome));
    }
    return outcomes;
}

}  // namespace glasscore::profile
