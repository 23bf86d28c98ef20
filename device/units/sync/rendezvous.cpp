#include "units/sync/rendezvous.h"

namespace glasscore::sync {

Moment Moment::Now(Core& core, Site site)
{
    core.scalars.Commit();
    return {core.Index(), core.pipes.NextTick(Pipe::S), site};
}

RoundPtr Rendezvous::Add(uint32_t sender, const Signal& signal, const LaunchClock& finished)
{
    const uint64_t index = sent_[sender]++ - completed_;
    if (index == open_.size()) open_.emplace_back().signals.resize(Senders());
    Round& round = open_[index];
    round.clock.Join(finished);
    round.signals[sender] = signal;
    if (++round.arrived < Senders()) return nullptr;
    auto complete = std::make_shared<const Round>(std::move(round));
    open_.pop_front();
    completed_++;
    return complete;
}

std::vector<uint32_t> Rendezvous::Missing() const
{
    std::vector<uint32_t> missing;
    for (uint32_t sender = 0; sender < Senders(); sender++) {
        if (sent_[sender] == completed_) missing.push_back(sender);
    }
    return missing;
}

void RequireResident(Core& core, const char* api, Site site)
{
    const Launch& launch = core.launch();
    if (launch.Blocks() <= launch.ResidentBlocks()) return;
    core.Fatal("deadlock", site)
        .Says(Text(api, " needs all ", launch.Blocks(), " blocks to run at once, but the ", core.chip().name,
                   " runs only ", launch.ResidentBlocks()),
              "the blocks that wait here keep the others from starting")
        .Help(Text("launch at most ", launch.ResidentBlocks(), " blocks, and loop over the work inside each"));
    core.Stop();
}

std::string ExplainAbsence(Finding& finding, const Launch& launch, const std::vector<uint32_t>& cores)
{
    if (cores.empty()) return "no core sends it";
    const uint32_t first = cores.front();
    const std::string name = launch.NameOf(first);
    const std::string others = cores.size() > 1 ? Text(" (", cores.size(), " cores are missing in all)") : "";
    const Site waitsAt = launch.WaitsAt(first);
    if (launch.HasEnded(first) || waitsAt.file == nullptr) return Text(name, " has ended without signalling", others);
    finding.Also(waitsAt, Text(name, " waits here"));
    return Text(name, " is itself waiting", others);
}

}  // namespace glasscore::sync
