#include "observers/hazards.h"

#include "machine/allocation.h"
#include "observers/uninlined_work.h"

namespace glasscore {
namespace {

// A pipe holds no more instructions than this at once, so those further apart do not overlap in practice.
constexpr uint32_t kPipeDepth = 16;

bool OnVectorCore(Pipe pipe) { return pipe == Pipe::S || pipe == Pipe::V || pipe == Pipe::MTE2 || pipe == Pipe::MTE3; }

bool CompilerCouldOrder(Pipe first, Pipe second)
{
    if (first == second) return first == Pipe::V;
    return (first == Pipe::S || second == Pipe::S) && OnVectorCore(first) && OnVectorCore(second);
}

bool BeyondAutoSync(Core& core, const EarlierAccess& earlier)
{
    const UninlinedWork* const uninlined = core.StateIfMade<UninlinedWork>();
    return uninlined != nullptr && uninlined->Concerns(earlier.pipe, earlier.tick);
}

std::string FixFor(const Core& core, Pipe from, Pipe to)
{
    std::string fix = from == to ? Text("add `PipeBarrier<PIPE_", to, ">();` between the two")
                                 : Text("add `SetFlag<HardEvent::", EventName(from, to),
                                        ">(id);` after the first and `WaitFlag<HardEvent::", EventName(from, to),
                                        ">(id);` before the second");
    if (!CompilerCouldOrder(from, to) || core.Identity().kind == CoreKind::Cube) return fix;
    return fix + (core.AutoSyncs() ? ", or make the function `inline`: auto-sync leaves out one that is `noinline`"
                                   : ", or build with auto-sync on");
}

// What the queue's own events do order, since users take them to cover everything.
std::string QueueAdvice(const Core& core, const Operand& operand)
{
    if (operand.global || core.buffers[operand.local.buffer].kind != BufferKind::QueueSlot) return "";
    if (operand.local.position == Position::VECIN) {
        return "; a VECIN queue orders only loads against vector calls, through `EnQue`/`DeQue` and "
               "`FreeTensor`/`AllocTensor`";
    }
    if (operand.local.position == Position::VECOUT) {
        return "; a VECOUT queue orders only vector calls against stores, through `EnQue`/`DeQue` and "
               "`FreeTensor`/`AllocTensor`";
    }
    return "; or pass the tensor through `EnQue` and `DeQue`";
}

const char* Verb(bool writes) { return writes ? "writes" : "reads"; }

}  // namespace

void Precedence::Conflict(const Operand& operand, const EarlierAccess& earlier, ByteRange bytes) const
{
    const bool interlocked = (op_.interlocks & PipeBit(earlier.pipe)) != 0;
    if (interlocked && earlier.pipe == op_.pipe) return;
    if (interlocked) return core_.pipes.Interlock(earlier.pipe, earlier.tick, op_.pipe, op_.site);
    if (core_.AutoSyncs() && CompilerCouldOrder(earlier.pipe, op_.pipe) && !BeyondAutoSync(core_, earlier))
        return core_.pipes.AutoSync(earlier.pipe, op_.pipe, op_.site);
    if (core_.Checks() && !core_.pipes.Stalled(op_.pipe)) Report(operand, earlier, bytes);
}

void Precedence::Report(const Operand& operand, const EarlierAccess& earlier, ByteRange bytes) const
{
    const uint64_t start = operand.valid.begin;
    const bool equalValues =
        earlier.comparable && operand.Writes() && op_.atomic == Atomic::None &&
        !operand.allocation->contents.Changed({bytes.begin - start, bytes.end - start}, core_.CurrentPhase().launch);
    const bool farApart = earlier.pipe == op_.pipe && op_.tick - earlier.tick > kPipeDepth;
    const Call other = core_.CallWithId(earlier.call);
    const Severity severity = farApart ? Severity::Note : equalValues ? Severity::Warning : Severity::Error;
    Finding* finding = core_.Report("pipe-race", severity, op_.site, other.site);
    if (finding == nullptr) return;

    finding->Also(other.site, Text("first ", other.name, " ", Verb(earlier.writes), " them on pipe ", earlier.pipe));
    const Buffer* const buffer = operand.global ? nullptr : &core_.buffers[operand.local.buffer];
    const std::string name = operand.global ? operand.allocation->Label() : buffer->NameIn(*finding);
    finding
        ->Says(Text(op_.name, " ", Verb(operand.Writes()), " bytes ", static_cast<int64_t>(bytes.begin - start), " to ",
                    static_cast<int64_t>(bytes.end - start - 1), " of ", name, " while ", other.name, " may still be ",
                    earlier.writes ? "writing" : "reading", " them", equalValues ? " (the values are equal)" : ""),
               Text("then ", op_.name, " ", Verb(operand.Writes()), " them on pipe ", op_.pipe, ", without waiting"))
        .Help(FixFor(core_, earlier.pipe, op_.pipe) + (earlier.pipe != op_.pipe ? QueueAdvice(core_, operand) : ""));
    if (farApart) {
        finding->help += Text("; they are ", op_.tick - earlier.tick,
                              " instructions apart on one pipe, so the chip is unlikely to overlap them");
    }
}

}  // namespace glasscore
