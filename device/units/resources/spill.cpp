// The SPM buffer, where a kernel parks data that UB has no room for.
#include "units/resources/resources.h"

namespace glasscore {
namespace {

struct Spill : CoreState {
    Global inGm;
    Local inL1;
    int64_t bytes = -1;
};

Region Bursts(uint64_t address, const rt::SpillCopy& copy, int64_t gap)
{
    return Region::Run(address, copy.burstBytes).Repeat(copy.bursts, copy.burstBytes + gap);
}

}  // namespace

namespace rt {

void InitSpill(Pool& pipe, const Global& workspace, int64_t bytes, Site site)
{
    Core& core = Core::Current(site);
    if (!core.InRange(bytes, 0, INT32_MAX, "InitSpmBuffer", "bufferSize", site)) return;
    auto& spill = core.State<Spill>();
    spill.bytes = bytes;
    spill.inGm = workspace;
    if (workspace.address != nullptr) return;
    const uint64_t rounded = RoundUpToBlock(bytes);
    const uint64_t address = resources::ClaimMemory(core, pipe, {&pipe, Space::L1, 1, rounded, site});
    spill.inL1 = resources::PlaceTensor(core, Position::A1, BufferKind::Plain, address, rounded, site);
}

void CopySpill(bool out, Local tensor, const SpillCopy& given, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Space::UB)) return;
    const char* api = out ? "WriteSpmBuffer" : "ReadSpmBuffer";
    const auto& spill = core.State<Spill>();
    if (spill.bytes < 0) {
        core.Fatal("queue-misuse", site).Says(Text(api, " has no SPM buffer")).Help("call `pipe.InitSpmBuffer` first");
        core.Stop();
    }
    SpillCopy copy = given;
    copy.burstBytes = RoundUpToBlock(copy.burstBytes);
    if (!core.InRange(copy.burstBytes, 0, spill.bytes + kBlockBytes - 1, api, "the length in bytes", site)) return;
    const int64_t spillGap = out ? copy.destinationGapBytes : copy.sourceGapBytes;
    const int64_t end = copy.offset + (copy.bursts - 1) * (copy.burstBytes + spillGap) + given.burstBytes;
    if (!core.InRange(copy.offset, 0, spill.bytes, api, "the offset", site)) return;
    if (!core.InRange(end, 0, spill.bytes, api, "the end of the copy in the SPM buffer", site)) return;

    const bool inGm = spill.inGm.address != nullptr;
    const Pipe pipe = out ? Pipe::MTE3 : inGm ? Pipe::MTE2 : Pipe::MTE1;
    Op op(api, pipe, site);
    op.repeats = static_cast<uint32_t>(copy.bursts);
    const auto addTensor = [&](Access access, int64_t gap) {
        op.Add(out ? "writeBuffer" : "readBuffer", access, tensor, Bursts(tensor.address, copy, gap));
    };
    const auto addSpill = [&](Access access) {
        const uint64_t start = (inGm ? AddressOf(spill.inGm) : AddressOf(spill.inL1)) + copy.offset;
        if (inGm) op.Add("workspace", access, spill.inGm, Bursts(start, copy, spillGap));
        if (!inGm) op.Add("workspace", access, spill.inL1, Bursts(start, copy, spillGap));
    };
    if (out) {
        addSpill(Access::Write);
        addTensor(Access::Read, copy.sourceGapBytes);
    } else {
        addTensor(Access::Write, copy.destinationGapBytes);
        addSpill(Access::Read);
    }
    // The manual's examples put no synchronisation around these calls.
    core.pipes.Barrier(Pipe::All, site);
    core.Issue(op);
    core.pipes.Barrier(Pipe::All, site);
}

}  // namespace rt
}  // namespace glasscore
