#include "library/toolkit/workspace.h"

#include "units/resources/resources.h"

namespace glasscore::library {
namespace {

// It is no buffer of the kernel's, so that it never hides one from a raw pointer.
Local UnallocatedUb(Core& core)
{
    const uint32_t begin = resources::FirstUnallocated(core, Space::UB);
    return {begin, core.memory.Capacity(Space::UB) - begin, Buffers::Whole(Space::UB), Position::VECCALC};
}

}  // namespace

Workspace::Workspace(const Steps& steps, TmpBuffer tmp) : steps_(&steps), given_(tmp.given)
{
    Local tensor = given_ ? tmp.tensor : UnallocatedUb(steps.core());
    tensor.type = DType::UInt8;
    // An offset or a SetSize may leave a tensor claiming more than its buffer has.
    const Buffers& buffers = steps.core().buffers;
    if (buffers.Knows(tensor.buffer)) {
        const uint32_t end = buffers[tensor.buffer].end;
        tensor.bytes = std::min<uint64_t>(RoundUpToBlock(tensor.bytes), end - std::min(end, tensor.address));
    }
    all_ = rest_ = {tensor, tensor.bytes / kBlockBytes * kBlockBytes};
}

Span Workspace::Take(DType type, uint32_t count)
{
    const uint64_t bytes = RoundUpToBlock(BytesOf(type, count));
    Require(bytes);
    const Span taken = rest_.First(bytes);
    if (given_ && rest_.count == all_.count) steps_->Usable("sharedTmpBuffer", taken);
    rest_ = rest_.From(bytes);
    return taken.As(type).First(count);
}

uint32_t Workspace::Fit(uint32_t total, uint64_t bytesEach, uint32_t unit, uint64_t fixedBytes) const
{
    Require(fixedBytes + bytesEach * unit);
    const uint64_t wanted = std::max<uint64_t>(RoundUp(total, unit), unit);
    return bytesEach == 0 ? wanted : std::min(wanted, (Left() - fixedBytes) / bytesEach / unit * unit);
}

bool Workspace::Apart(const char* name, Span operand) const
{
    return !given_ || steps_->Apart("sharedTmpBuffer", all_.First(all_.count - rest_.count), name, operand);
}

void Workspace::Require(uint64_t bytes) const
{
    if (bytes <= Left()) return;
    const uint64_t needed = all_.count - rest_.count + bytes;
    Core& core = steps_->core();
    core.Fatal("capacity-exceeded", steps_->site())
        .Says(Text(steps_->api(), " needs at least ", needed, " bytes of scratch space, but ",
                   given_ ? "sharedTmpBuffer has " : "the kernel's buffers leave ", all_.count,
                   given_ ? "" : " bytes of UB free"))
        .Help(Text(given_ ? "pass a larger sharedTmpBuffer" : "make the buffers smaller, or pass a sharedTmpBuffer",
                   ": on the host, the function's `Get...TmpSize` says how much it needs"));
    core.Stop();
}

}  // namespace glasscore::library
