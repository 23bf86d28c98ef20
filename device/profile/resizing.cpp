#include "profile/resizing.h"

#include <cmath>
#include <numeric>

namespace glasscore::profile {
namespace {

constexpr double kNegligible = 1e-3;

// The part of a log between two fractions of it. Each call is cut by itself, so one large tile becomes a smaller one.
void AddPart(const StepLog& log, double from, double to, LogEditor& editor)
{
    const std::map<uint32_t, uint64_t> counts = StepsByCall(log);
    std::map<uint32_t, double> seen;
    editor.From(log);
    ForEachStep(log, [&](const Step& step, const Shape& shape, uint64_t offset) {
        const double index = seen[shape.call]++, count = static_cast<double>(counts.at(shape.call));
        const double begin = std::max(0.0, from * count - index), end = std::min(1.0, to * count - index);
        if (end - begin < kNegligible) return;
        // Whole lines, so that cutting misaligns nothing.
        const uint64_t unit = shape.rows > 1 ? shape.stride : timing::L2Cache::kLineBytes;
        const uint64_t units = shape.rows > 1 ? shape.rows : shape.bytes / unit;
        editor.Add(step, offset + unit * std::llround(begin * static_cast<double>(units)), end - begin);
    });
}

}  // namespace

StepLog WithLargerTiles(const StepLog& log, uint64_t factor, LogEditor& editor)
{
    struct Progress {
        uint64_t left;
        uint64_t firstOffset;
    };
    const std::map<uint32_t, uint64_t> counts = StepsByCall(log);
    std::map<uint32_t, Progress> calls;
    editor.From(log);
    ForEachStep(log, [&](const Step& step, const Shape& shape, uint64_t offset) {
        if (!IsOp(shape) && shape.kind != Kind::Wait) return editor.Add(step, offset);
        Progress& call = calls.try_emplace(shape.call, Progress{counts.at(shape.call), offset}).first->second;
        const uint64_t merged = std::min(call.left, factor);
        call.left -= merged;
        if (merged != 0)
            editor.Add(step, call.firstOffset + (offset - call.firstOffset) * factor, static_cast<double>(merged));
    });
    return editor.Finish();
}

std::vector<double> WorkOfBlocks(const timing::Costs& costs, const timing::LaunchLogs& logs)
{
    std::vector<double> work(logs.cores.size() / logs.coresPerBlock);
    for (size_t core = 0; core < logs.cores.size(); core++) {
        std::array<double, kPipeCount> busy{};
        ForEachStep(logs.cores[core], [&](const Step& step, const Shape& shape, uint64_t /*offset*/) {
            const double copying = IsCopy(shape) ? static_cast<double>(shape.bytes) / costs.missRate : 0;
            busy[static_cast<size_t>(shape.pipe)] += shape.cycles + copying;
            busy[static_cast<size_t>(Pipe::S)] += shape.issue + step.queueCalls * costs.queueCall;
        });
        double& block = work[core / logs.coresPerBlock];
        block = std::max(block, *std::max_element(busy.begin(), busy.end()) * logs.cores[core].Stretch());
    }
    return work;
}

timing::LaunchLogs SpreadOver(uint32_t blocks, const timing::LaunchLogs& logs, const std::vector<double>& work)
{
    const double share = std::accumulate(work.begin(), work.end(), 0.0) / blocks;
    timing::LaunchLogs spread{{}, logs.coresPerBlock, logs.residentBlocks, logs.cold};
    LogEditor editor;
    for (uint32_t core = 0; core < blocks * logs.coresPerBlock; core++) {
        const uint32_t block = core / logs.coresPerBlock, place = core % logs.coresPerBlock;
        const double begin = share * block;
        double before = 0;
        for (size_t old = 0; old < work.size(); before += work[old++]) {
            if (work[old] == 0) continue;
            const double from = std::max(0.0, (begin - before) / work[old]);
            const double to = std::min(1.0, (begin + share - before) / work[old]);
            if (to > from) AddPart(logs.cores[old * logs.coresPerBlock + place], from, to, editor);
        }
        spread.cores.push_back(editor.Finish());
    }
    return spread;
}

}  // namespace glasscore::profile
