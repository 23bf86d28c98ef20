#include "machine/operands.h"

#include "machine/global_memory.h"

namespace glasscore {
namespace {

const char* VerbFor(const Operand& operand) { return operand.Writes() ? " writes " : " reads "; }

// As offsets from `start`, which may be negative.
std::string BytesOf(const Operand& operand, uint64_t start)
{
    return Text("bytes ", static_cast<int64_t>(operand.region.address - start), " to ",
                static_cast<int64_t>(operand.end - start - 1));
}

void DescribeOverrun(Finding& finding, const Op& op, const Operand& operand, const Buffer& buffer)
{
    const std::string name = buffer.NameIn(finding);
    finding
        .Says(Text(op.name, VerbFor(operand), BytesOf(operand, buffer.begin), " of ", name, ", which has ",
                   buffer.end - buffer.begin, " bytes"),
              Text("`", operand.name, "` leaves its buffer"))
        .Help("make the buffer larger, or the offset or count smaller: `InitBuffer` takes bytes, not elements");
}

[[noreturn]] void StopPastCapacity(Core& core, const Op& op, const Operand& operand, const Buffer& buffer)
{
    const uint32_t capacity = core.memory.Capacity(buffer.space);
    if (operand.strays && buffer.end <= capacity && buffer.kind != BufferKind::Whole) {
        DescribeOverrun(core.Fatal("local-out-of-bounds", op.site), op, operand, buffer);
        core.Stop();
    }
    Finding& finding = core.Fatal("capacity-exceeded", op.site);
    finding
        .Says(Text(op.name, VerbFor(operand), BytesOf(operand, 0), " of ", buffer.space, ", which has ", capacity,
                   " bytes on ", core.chip().name),
              Text("`", operand.name, "` lies past the end of ", buffer.space))
        .Help("use smaller tiles or fewer buffers");
    buffer.NameIn(finding);
    core.Stop();
}

void ReportMisaligned(Core& core, const Op& op, const Operand& operand, uint32_t alignment)
{
    if (Finding* finding = core.Report("misaligned", Severity::Error, op.site)) {
        const std::string name =
            operand.global ? operand.allocation->Label() : core.buffers[operand.local.buffer].NameIn(*finding);
        const uint64_t past = operand.region.address % alignment;
        finding
            ->Says(
                Text(op.name, " needs `", operand.name, "` on a ", alignment, "-byte boundary, but it starts at byte ",
                     operand.region.address - operand.valid.begin, " of ", name),
                Text(past, past == 1 ? " byte" : " bytes", " past a boundary"))
            .Help(Text("keep this tensor's offset a multiple of ", alignment * 8 / BitsOf(operand.type), " elements",
                       operand.global ? "" : ", by padding each row or part up to that"));
    }
}

void ReportNoAllocation(Core& core, const Op& op, const Operand& operand)
{
    Finding* finding = core.Report("gm-out-of-bounds", Severity::Error, op.site);
    if (finding == nullptr) return;
    const uint64_t address = operand.region.address;
    const std::string label = Text("`", operand.name, "` names no device memory");
    if (operand.base == nullptr) {
        finding->Says(Text(op.name, VerbFor(operand), "through a null GM pointer"), label)
            .Help("call `SetGlobalBuffer` before using the tensor, and check that the kernel's argument is not null");
    } else if (IsDeviceAddress(address)) {
        finding
            ->Says(Text(op.name, VerbFor(operand), "device address ", Hex(address), ", which is in no allocation"),
                   label)
            .Help("check the offset, and that the memory has not been freed");
    } else {
        finding->Says(Text(op.name, VerbFor(operand), "an address that is not device memory"), label)
            .Help("check the offset, and that the pointer came from `aclrtMalloc` and not from the host");
    }
}

const char* AdviceForOverrun(const Operand& operand)
{
    constexpr uint64_t kFar = uint64_t{1} << 31;
    if (operand.end > operand.valid.end + kFar || operand.region.address + kFar / 2 < operand.valid.begin)
        return "this is so far out that a 32-bit offset may have overflowed or gone below zero: compute it in "
               "`int64_t`";
    return "check each block's offset, and shorten the last tile to what remains";
}

void ReportOutside(Core& core, const Op& op, const Operand& operand)
{
    const Allocation& allocation = *operand.allocation;
    const bool inPadding = operand.region.address >= operand.valid.begin && operand.end >= operand.region.address &&
                           operand.end <= operand.valid.end + allocation.padding;
    if (inPadding && !operand.Writes()) return;
    Finding* finding = core.Report("gm-out-of-bounds", inPadding ? Severity::Warning : Severity::Error, op.site);
    if (finding == nullptr) return;
    finding
        ->Says(Text(op.name, VerbFor(operand), BytesOf(operand, allocation.address), " of ", allocation.Label(),
                    ", which has ", allocation.bytes, " bytes"),
               operand.end > operand.valid.end ? Text(operand.end - operand.valid.end, " bytes past the end")
                                               : "before the start")
        .Also(allocation.site, "allocated here")
        .Help(inPadding ? "this lands in the allocator's padding, which a view of a larger tensor does not have: store "
                          "the tail with `DataCopyPad`"
                        : AdviceForOverrun(operand));
}

}  // namespace

void StopForNoStorage(Core& core, const Op& op, const Operand& operand)
{
    core.Fatal("queue-misuse", op.site)
        .Says(Text(op.name, " is given a tensor with no storage as `", operand.name, "`"), "this tensor has no buffer")
        .Help("take the tensor from `AllocTensor`, `DeQue` or `TBuf::Get` before using it");
    core.Stop();
}

void ReportLocalFaults(Core& core, const Op& op, const Operand& operand, uint32_t alignment)
{
    const Buffer& buffer = core.buffers[operand.local.buffer];
    if (!Reaches(op.pipe, buffer.space) || buffer.space == Space::GM) {
        Finding& finding = core.Fatal("bad-parameter", op.site);
        const std::string name = buffer.NameIn(finding);
        finding
            .Says(Text(op.name, " cannot reach ", name, ", which is in ", buffer.space),
                  Text("`", operand.name, "` must be in UB"))
            .Help("use a tensor at position VECIN, VECCALC or VECOUT");
        core.Stop();
    }
    if (operand.end > core.memory.Capacity(buffer.space) || operand.end < operand.region.address) {
        StopPastCapacity(core, op, operand, buffer);
    }
    if (operand.region.address % alignment != 0) ReportMisaligned(core, op, operand, alignment);
    // A read past the buffer matters only if its lanes are used.
    if (operand.strays && operand.Writes()) {
        if (Finding* finding = core.Report("local-out-of-bounds", Severity::Error, op.site)) {
            DescribeOverrun(*finding, op, operand, buffer);
        }
    }
    if (core.buffers.Leases(operand.local)) return;
    if (Finding* finding = core.Report("queue-misuse", Severity::Warning, op.site, buffer.freedAt)) {
        finding->Also(buffer.freedAt, "freed here");
        const std::string name = buffer.NameIn(*finding);
        finding
            ->Says(Text(op.name, " uses a tensor of ", name, " after `FreeTensor`"),
                   Text("`", operand.name, "` has been freed"))
            .Help("call `FreeTensor` after the tensor's last use: from then on its buffer may be filled again");
    }
}

void ResolveStrayGlobal(Core& core, const Op& op, Operand& operand)
{
    if (operand.allocation == nullptr) {
        // The base alone may lie outside, and an index bring it back.
        Allocation* const allocation = core.AllocationAt(operand.region.address);
        if (allocation == nullptr) {
            operand.valid = {};
            operand.strays = true;
            operand.host = nullptr;
            return ReportNoAllocation(core, op, operand);
        }
        PlaceInAllocation(operand, *allocation);
    }
    if (operand.strays) ReportOutside(core, op, operand);
    if (operand.alignment != 0 && (operand.region.address - operand.valid.begin) % operand.alignment != 0) {
        ReportMisaligned(core, op, operand, operand.alignment);
    }
    if (!operand.allocation->readOnly || !operand.Writes()) return;
    operand.valid = {};
    operand.strays = true;
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, op.site)) {
        finding
            ->Says(Text(op.name, " writes to ", operand.allocation->Label(), ", which is read-only"),
                   "this store is dropped")
            .Help("store to an output, or pass a writable array");
    }
}

}  // namespace glasscore
