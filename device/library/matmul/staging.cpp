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

int64_t BytesInGm(const DataCopyExtParams& rows)
{
    return rows.blockCount == 0
               ? 0
               : (rows.blockCount - int64_t{1}) * (int64_t{rows.blockLen} + rows.dstStride) + rows.blockLen;
}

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
    core.pipes.Order(Pipe::V, Pipe::MTE3, site);
    return Retyped(PutRows(core, owner, Retyped(tensor, DType::UInt8), {1, bytes, 0, 0, 0}, site), tensor.type);
}

Global Staging::PutRows(Core& core, const void* owner, Local tensor, const DataCopyExtParams& rows, Site site)
{
    // The cube core may still be reading what is there, or an earlier copy writing it.
    Client::Of(core).AwaitAll(site);
    core.pipes.Barrier(Pipe::MTE3, site);
    const Global staged = Take(core, owner, BytesInGm(rows), tensor.type, site);
    auto& mode = core.State<AtomicMode>();
    const DType atomicType = std::exchange(mode.type, DType::Other);
    rt::CopyBytes("DataCopy", staged, tensor, rows, {}, site);
    mode.type = atomicType;
    return staged;
}

}  // namespace glasscore::matmul
