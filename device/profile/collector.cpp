#include "profile/collector.h"

namespace glasscore::profile {

Collector::Collector(const Subject& subject, double cycles, bool withTimeline)
    : subject_(subject),
      units_(std::min(subject.launch.Blocks(), subject.logs.residentBlocks) * subject.logs.coresPerBlock),
      cores_(subject.logs.cores.size())
{
    if (withTimeline) timeline.emplace(units_, subject.logs.coresPerBlock, cycles, subject.Steps());
    timing::L2Cache l2 = subject.l2;
    times = Replay(subject.costs, subject.logs, l2, this);
}

uint32_t Collector::UnitOf(uint32_t core) const
{
    return times.cores[core].seat * subject_.logs.coresPerBlock + core % subject_.logs.coresPerBlock;
}

void Collector::OnBlockStart(uint32_t core, uint32_t seat, double time, double startUp)
{
    const uint32_t perBlock = subject_.logs.coresPerBlock;
    cores_[core] = std::make_unique<Progress>(subject_.logs.cores[core]);
    cores_[core]->unit = seat * perBlock + core % perBlock;
    cores_[core]->scalar = time + startUp;
    if (timeline)
        timeline->Add(cores_[core]->unit, Pipe::S, {Slice::Kind::StartUp, time, time + startUp, core / perBlock});
}

void Collector::OnStep(const timing::Timed& timed)
{
    const timing::Costs& costs = subject_.costs;
    const Shape& shape = timed.shape;
    const std::vector<Shape>& shapes = subject_.logs.cores[timed.core].shapes;
    Progress& core = *cores_[timed.core];
    double issue = shape.issue;
    const Step* step = nullptr;
    do {
        step = &core.reader.Next();
        // Releases are not reported, and neither are the steps of a spin, which take no time.
        if (core.reader.Position() == timed.position || shapes[step->shape].kind == Kind::Release)
            issue += step->queueCalls * costs.queueCall + step->flagCalls * costs.flagCall;
    } while (core.reader.Position() < timed.position);

    Tally*& tally = core.tallies[step->shape];
    if (tally == nullptr) tally = &tallies[{core.unit, shape.call, shape.pipe, shape.type, shape.from, shape.to}];
    Count(timed, *tally, issue);
    if (timeline) Draw(timed, core, issue);
    core.scalar = shape.pipe == Pipe::S ? timed.finish : timed.issued;
    if (core.reader.Done()) cores_[timed.core].reset();
}

void Collector::Count(const timing::Timed& timed, Tally& tally, double issue) const
{
    const Shape& shape = timed.shape;
    const double weight = subject_.logs.cores[timed.core].Stretch(), bytes = weight * static_cast<double>(shape.bytes);
    tally.count += IsOp(shape) && !shape.continues ? weight : 0;
    tally.busy += weight * timed.busy;
    tally.issue += weight * issue;
    tally.waited += weight * timed.waited;
    tally.conflict += weight * shape.conflict;
    tally.repeats += shape.continues ? 0 : weight * shape.repeats;
    tally.bytes += bytes;
    if (timed.passage == nullptr) return;
    tally.missedBytes += bytes * timed.passage->missedShare;
    tally.memoryBytes += weight * timed.passage->memoryBytes;
}

void Collector::Draw(const timing::Timed& timed, const Progress& core, double issue)
{
    const Shape& shape = timed.shape;
    const uint32_t block = timed.core / subject_.logs.coresPerBlock;
    timeline->Add(core.unit, Pipe::S, {Slice::Kind::Issue, core.scalar, core.scalar + issue, block});
    timeline->Add(core.unit, shape.pipe,
                  {Slice::Kind::Wait, timed.start - timed.waited, timed.start, block, shape.call,
                   static_cast<uint64_t>(timed.waitedFor)});
    // Ops of one pipe overlap by their latency: each is drawn from where the one before it ended.
    timeline->Add(core.unit, shape.pipe,
                  {Slice::Kind::Op, timed.finish - timed.busy, timed.finish, block, shape.call, shape.bytes});
}

}  // namespace glasscore::profile
