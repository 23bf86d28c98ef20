#include "machine/executor.h"

#include <cstring>
#include <mutex>

#include "machine/core.h"
#include "machine/host_simd.h"
#include "machine/launch.h"
#include "machine/scheduler.h"
#include "machine/skipped_data.h"

namespace glasscore {
namespace {

// The region's bytes are already packed in memory, and all there.
bool IsPlain(const Operand& operand) { return operand.region.Contiguous() && !(operand.global && operand.strays); }

uint8_t* InPlace(const Operand& operand) { return operand.host + operand.region.address; }

inline void Store(Core& core, const Operand& operand, ByteRange range, const uint8_t* values)
{
    if (!operand.global || !core.Checks())
        return CopyToStream(operand.host + range.begin, values, range.Bytes(), operand.valid.Bytes());
    const uint64_t offset = range.begin - operand.allocation->address;
    operand.allocation->contents.Store({offset, offset + range.Bytes()}, values, core.CurrentPhase());
}

void Unpack(Core& core, const Operand& operand, const uint8_t* packed)
{
    operand.region.ForEachRun([&](uint64_t at, uint64_t bytes) {
        const ByteRange part =
            operand.strays && operand.global ? operand.valid.Within({at, at + bytes}) : ByteRange{at, at + bytes};
        if (!part.Empty()) Store(core, operand, part, packed + (part.begin - at));
        packed += bytes;
    });
}

bool Meet(const Operand& first, const Operand& second)
{
    return first.host == second.host && first.region.address < second.end && second.region.address < first.end;
}

// Whether `target`, if it is written in place, could overwrite this source too early.
bool Endangers(const Op& op, const Operand& target, const Operand& source)
{
    const bool same = target.region.address == source.region.address && target.end == source.end;
    return Meet(target, source) && !(op.lanewise && same);
}

bool IsEndangered(const Op& op, const Operand& source)
{
    return std::any_of(op.begin(), op.end(), [&](const Operand& target) {
        return target.Writes() && &target != &source && Endangers(op, target, source);
    });
}

bool IsCopy(const Op& op)
{
    return op.compute == nullptr && op.operandCount == 2 && op.operands[0].Writes() &&
           op.operands[0].region.bytes == op.operands[1].region.bytes;
}

// False, with nothing done, if both ends are scattered or they share bytes.
bool CopyInOnePass(Core& core, const Op& op)
{
    const Operand &target = op.operands[0], &source = op.operands[1];
    if (Meet(target, source)) return false;
    if (!target.global && target.region.Contiguous()) {
        Pack(source, InPlace(target));
    } else if (IsPlain(source)) {
        Unpack(core, target, InPlace(source));
    } else {
        return false;
    }
    return true;
}

void Run(Core& core, const Op& op, bool suspect)
{
    Scratch::Scope scope(core.scratch);
    Packed data;  // NOLINT(*-member-init)
    uint32_t staged = 0;
    for (uint32_t i = 0; i < op.operandCount; i++) {
        const Operand& operand = op.operands[i];
        if (IsPlain(operand) && (operand.Writes() ? !operand.global : !IsEndangered(op, operand))) {
            data.operand[i] = InPlace(operand);
            continue;
        }
        data.operand[i] = scope.Take<uint8_t>(operand.region.bytes);
        if (operand.Reads() || operand.role == Role::Scratch || (op.compute == nullptr && op.operandCount == 1)) {
            Pack(operand, data.operand[i]);
        }
        if (operand.Writes()) staged |= 1U << i;
    }

    Definedness::Verdict verdict;  // NOLINT(*-member-init)
    const bool tainted = suspect && core.definedness.Trace(op, data, scope, verdict);
    if (op.compute != nullptr) {
        op.compute(op, data);
    } else if (op.operandCount > 1 && op.operands[0].Writes()) {
        std::memmove(data.operand[0], data.operand[1],
                     std::min(op.operands[0].region.bytes, op.operands[1].region.bytes));
    }
    for (uint32_t i = 0; staged >> i != 0; i++) {
        if ((staged >> i & 1U) != 0) Unpack(core, op.operands[i], data.operand[i]);
    }
    if (tainted) {
        core.definedness.Apply(op, verdict);
    } else if (core.Checks()) {
        core.definedness.Define(op);
    }
}

[[gnu::noinline]] bool LocalOperandsDefined(Core& core, Op& op)
{
    for (const Operand& operand : op) {
        if (!operand.global && core.definedness.Shadow(operand.space).Suspect(operand.region.address, operand.end))
            return false;
    }
    op.definedAsOf = core.definedness.Version();
    return true;
}

inline bool AllDefined(Core& core, Op& op)
{
    if (op.definedAsOf != core.definedness.Version() && !LocalOperandsDefined(core, op)) return false;
    return op.compute != nullptr || !op.operands[1].global || op.operands[1].allocation->contents.AllDefined();
}

inline void RunDirectly(Core& core, const Op& op)
{
    if (op.compute != nullptr) {
        Packed data;  // NOLINT(*-member-init)
        for (uint32_t i = 0; i < op.operandCount; i++) data.operand[i] = InPlace(op.operands[i]);
        return op.compute(op, data);
    }
    const Operand& target = op.operands[0];
    const uint8_t* const source = InPlace(op.operands[1]);
    target.global ? Store(core, target, {target.region.address, target.end}, source)
                  : CopyFromStream(InPlace(target), source, target.region.bytes);
}

[[gnu::noinline]] void ComputeAtomically(Core& core, const Op& op)
{
    const Operand& target = op.operands[0];
    if (NeedsTurn(op)) core.launch().scheduler().TakeTurn(op.site);
    std::unique_lock<std::mutex> lock;
    if (target.global && target.allocation != nullptr) lock = std::unique_lock(target.allocation->atomicUpdate);
    Run(core, op, core.Checks() && core.definedness.Suspect(op));
}

[[gnu::noinline]] void RunAny(Core& core, const Op& op)
{
    if (core.settings().timingOnly && Skips(core, op)) return;
    if (op.atomic != Atomic::None) return ComputeAtomically(core, op);
    const bool suspect = core.Checks() && core.definedness.Suspect(op);
    if (suspect || !IsCopy(op) || !CopyInOnePass(core, op)) return Run(core, op, suspect);
    if (core.Checks()) core.definedness.Define(op);
}

}  // namespace

bool CanRunDirectly(const Op& op)
{
    bool global = false;
    for (const Operand& operand : op) {
        if (!operand.region.Contiguous() || operand.strays || operand.role == Role::Scratch || operand.host == nullptr)
            return false;
        global |= operand.global;
    }
    if (op.taint == TaintAll || op.atomic != Atomic::None) return false;
    if (op.compute == nullptr) return IsCopy(op) && op.operands[0].space != op.operands[1].space;
    const auto safe = [&](const Operand& source) { return !source.Writes() && !Endangers(op, op.operands[0], source); };
    return !global && op.lanewise && std::all_of(op.begin() + 1, op.end(), safe);
}

void Pack(const Operand& operand, uint8_t* packed)
{
    const Region& region = operand.region;
    // Between short rows lie bytes that the op never reads.
    const bool shortRows = operand.global && region.rank != 0 && region.run < kLookAhead;
    const size_t ahead = shortRows ? kLookAhead / region.run * region.axes[0].stride : kLookAhead;
    region.ForEachRun([&](uint64_t at, uint64_t bytes) {
        ByteRange part{at, at + bytes};
        if (operand.strays && operand.global) {
            FillPoison(packed, bytes, at);
            part = part.Within(operand.valid);
        }
        if (!part.Empty()) CopyFromStream(packed + (part.begin - at), operand.host + part.begin, part.Bytes(), ahead);
        packed += bytes;
    });
}

void Execute(Core& core, Op& op)
{
    op.direct && (!core.Checks() || AllDefined(core, op)) ? RunDirectly(core, op) : RunAny(core, op);
}

}  // namespace glasscore
