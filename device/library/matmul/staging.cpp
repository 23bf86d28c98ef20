#include "library/matmul/staging.h"

#include "library/matmul/service.h"
#include "machine/launch.h"
#include "units/transfer/atomic_mode.h"

namespace glasscore::matmul {
namespace {

constexpr uint64_t kSystemWorkspaceBytes = 16 << 20;
constexpr uint64_t kStagingUnit = 512;

// For a launch that brings no system workspace.
class SpareWorkspace : public LaunchState {
public:
    SpareWorkspace() : memory(AllocateGlobal(Allocation::Kind::Device, kSystemWorkspaceBytes, 0, ~0ULL, Site::None()))
    {
    }
    SpareWorkspace(const SpareWorkspace&) = delete;
    SpareWorkspace& operator=(const SpareWorkspace&) = delete;
    ~SpareWorkspace() override
    {
        if (memory) FreeGlobal(*memory);
    }

    AllocationPtr memory;
};

// What is wrong with the workspace, or nothing.
std::string FaultOf(Core& core, uint8_t* workspace)
{
    const auto address = reinterpret_cast<uint64_t>(workspace);
    const Allocation* allocation = address != 0 ? core.AllocationAt(address) : nullptr;
    if (allocation == nullptr) return address == 0 ? "is null" : "is not in device memory";
    const uint64_t room = allocation->Range().Within({address, ~0ULL}).Empty() ? 0 : allocation->Range().end - address;
    return room >= kSystemWorkspaceBytes ? "" : Text("has only ", room);
}

}  // namespace

void Staging::Open(Core& core, uint8_t* workspace, bool required, Site site)
{
    const std::string fault = FaultOf(core, workspace);
    Finding* finding = fault.empty() || !required ? nullptr : core.Report("bad-parameter", Severity::Error, site);
    if (finding != nullptr) {
        finding
            ->Says(Text("REGIST_MATMUL_OBJ needs a system workspace of ", kSystemWorkspaceBytes,
                        " bytes, but this one ", fault))
            .Help(
                workspace != nullptr
                    ? "allocate `GetLibApiWorkSpaceSize()` bytes, plus what the kernel uses itself"
                    : "pass the kernel `GetLibApiWorkSpaceSize()` bytes, and mark that parameter `__kfc_workspace__`, "
                      "build with HAVE_WORKSPACE, or call `SetSysWorkspace`");
    }
    base_ = workspace;
    if (!fault.empty()) {
        const AllocationPtr& spare = core.launch().State<SpareWorkspace>().memory;
        if (!spare) core.Unsupported(site, "a Matmul when the host has no memory left");
        base_ = reinterpret_cast<uint8_t*>(spare->address);  // NOLINT(*-no-int-to-ptr)
    }
    const CoreIdentity& identity = core.Identity();
    const uint64_t bytes = kSystemWorkspaceBytes / identity.blocks / identity.subBlocks / kStagingUnit * kStagingUnit;
    const uint64_t begin = (uint64_t{identity.block} * identity.subBlocks + identity.subBlock) * bytes;
    share_ = {begin, begin + bytes};
}

Global Staging::Take(Core& core, const void* owner, int64_t bytes, DType type, Site site)
{
    const auto size = static_cast<uint64_t>(RoundUp(bytes, kStagingUnit));
    ByteRange room = taken_[owner];
    if (room.Bytes() < size) {
        taken_.erase(owner);
        room = {share_.begin, share_.begin + size};
        const auto inTheWay = [&](const auto& entry) { return entry.second.Overlaps(room); };
        for (auto other = taken_.end(); (other = std::find_if(taken_.begin(), taken_.end(), inTheWay)) != taken_.end();)
            room = {other->second.end, other->second.end + size};
        if (room.end > share_.end)
            core.Unsupported(site,
                             Text("Matmul operands and results in UB that total more than ", share_.Bytes(), " bytes"));
        taken_[owner] = room;
    }
    return Advanced(Global{base_, base_, type}, static_cast<int64_t>(room.begin));
}

Global Staging::Put(Core& core, const void* owner, Local tensor, int64_t bytes, Site site)
{
    // The cube core may still be reading what is there, or an earlier copy writing it.
    Client::Of(core).AwaitAll(site);
    core.pipes.Barrier(Pipe::MTE3, site);
    core.pipes.Order(Pipe::V, Pipe::MTE3, site);
    const Global staged = Take(core, owner, bytes, tensor.type, site);
    auto& mode = core.State<AtomicMode>();
    const DType atomicType = std::exchange(mode.type, DType::Other);
    rt::CopyBytes("DataCopy", Retyped(staged, DType::UInt8), Retyped(tensor, DType::UInt8), {1, bytes, 0, 0, 0}, {},
                  site);
    mode.type = atomicType;
    return staged;
}

PlacedInL1 PlaceInL1(Core& core, Local tensor, Site site)
{
    const Buffer& buffer = core.buffers[tensor.buffer];
    const CoreIdentity& identity = core.Identity();
    const int64_t fromTop = int64_t{identity.subBlocks} * buffer.end,
                  capacity = core.chip().capacity[static_cast<size_t>(Space::L1)];
    if (fromTop > capacity) {
        core.Fatal("capacity-exceeded", site)
            .Says(Text("the TSCM buffers of ", identity.subBlocks, " vector cores take ", fromTop,
                       " bytes, but L1 has ", capacity))
            .Help("each vector core has buffers of its own in the cube core's L1: make them smaller");
        core.Stop();
    }
    const int64_t begin = capacity - fromTop + int64_t{identity.subBlock} * (buffer.end - buffer.begin);
    Local placed = LocalAt(Space::L1, begin + tensor.address - buffer.begin, tensor.type);
    placed.bytes = tensor.bytes;
    return {placed, fromTop};
}

void ForwardCopy(Core& core, const Op& op)
{
    Client& client = Client::Of(core);
    Op copy(op.name, Pipe::MTE2, op.site);
    copy.repeats = op.repeats;
    copy.compute = op.compute;
    copy.taint = op.taint;
    copy.parameters = op.parameters;

    const Operand &dst = op.operands[0], &src = op.operands[1];
    const Buffer& buffer = core.buffers[dst.local.buffer];
    if (dst.region.address < buffer.begin || dst.region.End() > buffer.end) {
        if (Finding* finding = core.Report("local-out-of-bounds", Severity::Error, op.site)) {
            finding->Says(Text(op.name, " writes up to byte ", dst.region.End() - buffer.begin, " of ",
                               buffer.NameIn(*finding), ", which has ", buffer.end - buffer.begin));
        }
        return;
    }
    const PlacedInL1 placed = PlaceInL1(core, dst.local, op.site);
    copy.Add(dst.name, Access::Write, placed.tensor, dst.region).region.address +=
        uint64_t{placed.tensor.address} - dst.local.address;
    Global from{reinterpret_cast<uint8_t*>(src.region.address), src.base, src.type,
                src.hint};  // NOLINT(*-no-int-to-ptr)
    if (!src.global) {
        const auto bytes = static_cast<int64_t>(src.region.End() - src.local.address);
        from = Staging::Of(core).Put(core, &client, src.local, bytes, op.site);
    }
    Operand& source = copy.Add(src.name, Access::Read, from, src.region);
    source.region.address = AddressOf(from);
    source.alignment = 1;

    // The op refers to this core's stack, so this core waits.
    const Work work = [&](Engine& engine, const Reply& reply) {
        Core& cube = Core::Current(op.site);
        engine.ReserveAllBut(placed.bytesFromTop);
        cube.pipes.Order(Pipe::MTE1, Pipe::MTE2, op.site);
        cube.pipes.Barrier(Pipe::MTE2, op.site);
        Op own = copy;
        cube.Issue(own);
        cube.pipes.Order(Pipe::MTE2, Pipe::MTE1, op.site);
        reply(Pipe::MTE2);
    };
    client.Await(client.Post(work, 1, client.holds ? Turn::Holds : Turn::Ends, op.site), op.site);
}

}  // namespace glasscore::matmul
